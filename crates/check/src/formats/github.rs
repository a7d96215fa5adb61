//! Workflow commands, which GitHub Actions shows on the lines of a pull request.

use super::common::{details, portable};
use crate::{CheckReport, Severity};

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

fn annotation(level: &str, file: &str, line: Option<u32>, title: &str, text: &str) -> String {
    let line = line.map(|line| format!(",line={line}")).unwrap_or_default();
    format!("::{level} file={}{line},title={}::{}\n", property(&portable(file)), property(title), data(text))
}

/// One line for each finding and each failure.
pub fn github(report: &CheckReport) -> String {
    let failures = report.failures.iter().map(|it| {
        annotation("error", &it.path, None, "not checked", &format!("{}\nhelp: {}", it.message, it.remedy))
    });
    let findings = report.maps.iter().flat_map(|map| {
        map.findings.iter().map(|finding| {
            let level = if finding.severity == Severity::Note { "notice" } else { finding.severity.name() };
            let text = format!("{}\n{}", finding.message, details(finding).join("\n"));
            annotation(
                level,
                finding.file.as_ref().unwrap_or(&map.path),
                finding.line,
                finding.code.code(),
                &text,
            )
        })
    });
    failures.chain(findings).collect()
}
