//! SARIF 2.1.0, for code scanning.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::common::{details, portable};
use crate::{CheckReport, Finding, MapReport, Rule};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn location(path: &str, line: Option<u32>) -> Value {
    let encoded = utf8_percent_encode(&portable(path), ESCAPED_IN_PATHS).to_string();
    let uri = if std::path::Path::new(path).is_absolute() {
        format!("file:///{}", encoded.trim_start_matches('/'))
    } else {
        encoded
    };
    // Code scanning shows only results that have a line.
    json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line.unwrap_or(1)}}})
}

/// Square brackets would be read as links.
fn message(text: &str) -> Value {
    json!({"text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")})
}

fn result(map: &MapReport, finding: &Finding) -> Value {
    let mut result = json!({
        "ruleId": finding.code.code(),
        "ruleIndex": Rule::ALL.iter().position(|rule| *rule == finding.code),
        "level": finding.severity.name(),
        "message": message(&format!("{}\n{}", finding.message, details(finding).join("\n"))),
        "locations": [location(finding.file.as_ref().unwrap_or(&map.path), finding.line)],
        "properties": {"map": map.path, "position": finding.position, "setpos": finding.setpos},
    });
    if let Some(reason) = &finding.waived_because {
        result["suppressions"] = json!([{"kind": "external", "justification": reason}]);
    }
    result
}

/// Waived findings are marked as suppressed, and those that the baseline has as unchanged.
pub fn sarif(report: &CheckReport) -> String {
    let rules = Rule::ALL.iter().map(|rule| {
        json!({
            "id": rule.code(),
            "shortDescription": {"text": rule.summary()},
            "help": {"text": rule.page(), "markdown": rule.page()},
            "defaultConfiguration": {"level": rule.severity().name()},
        })
    });
    let results = report.maps.iter().flat_map(|map| {
        let known = map.known.iter().map(|finding| {
            let mut result = result(map, finding);
            result["baselineState"] = json!("unchanged");
            result
        });
        map.findings.iter().chain(&map.waived).map(|finding| result(map, finding)).chain(known)
    });
    let failures = report.failures.iter().map(|failure| {
        json!({"level": "error", "message": message(&failure.message), "locations": [location(&failure.path, None)]})
    });
    super::common::json(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "level-check", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules)}},
            "invocations": [{"executionSuccessful": report.failures.is_empty(), "toolExecutionNotifications": Vec::from_iter(failures)}],
            "results": Vec::from_iter(results),
        }],
    }))
}
