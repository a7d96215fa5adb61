//! Text for a terminal or a log.

use itertools::Itertools;
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};
use waysmith_files::count;
use waysmith_map::Excerpt;

use super::common::{detail_lines, details};
use crate::wording::{entity, printable, quoted};
use crate::{
    Assumption, AssumptionKind, Chain, CheckReport, Finding, MapReport, ReportedGoal, ReportedStart,
    Severity, StartChoice, Verdict, WhyAnswer,
};

/// Some lines out of a longer text.
struct Snippet {
    name: String,
    text: String,
    lines_before: usize,
}

impl SourceCode for Snippet {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let part = self.text.read_span(span, before, after)?;
        let (line, column) = (part.line() + self.lines_before, part.column());
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            part.data(),
            *part.span(),
            line,
            column,
            part.line_count(),
        )))
    }
}

fn snippet(
    map: &MapReport,
    finding: &Finding,
    Excerpt { file, line, parts }: &Excerpt,
    is_coloured: bool,
) -> String {
    let clean = |part: &String| {
        part.split('\n').map(|line| printable(&line.replace('\t', "  ").replace('\x1b', ","))).join("\n")
    };
    let [before, marked, after] = parts.each_ref().map(clean);
    let name = file.as_ref().map_or(format!("{} (entities)", map.path), |file| waysmith_files::slashed(file));
    let own = finding
        .mark
        .as_ref()
        .and_then(|mark| finding.entities.iter().find(|it| it.entity as usize == mark.entity));
    let label = LabeledSpan::new(own.map(|own| printable(&entity(own))), before.len(), marked.len());
    let lines_before = (*line as usize).saturating_sub(1 + before.matches('\n').count());
    let source = Snippet { name: printable(&name), text: [before, marked, after].concat(), lines_before };
    let report = miette::Report::new(MietteDiagnostic::new("").with_label(label)).with_source_code(source);
    let (theme, mut text) =
        (if is_coloured { GraphicalTheme::unicode() } else { GraphicalTheme::none() }, String::new());
    _ = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .render_report(&mut text, report.as_ref());
    text.lines().filter(|line| !line.trim().is_empty()).map(|line| format!("{line}\n")).collect()
}

fn painted(text: &str, code: u8, is_coloured: bool) -> String {
    if is_coloured { format!("\x1b[1;{code}m{text}\x1b[0m") } else { text.into() }
}

/// One map's findings, and its verdict.
pub fn human(map: &MapReport, is_coloured: bool) -> String {
    let findings = human_findings(map, &map.findings, is_coloured);
    if map.graph.is_some() {
        findings + &human_verdict(map, is_coloured)
    } else {
        findings + &ends(map) + &assumptions(map) + &human_verdict(map, is_coloured)
    }
}

/// Some findings of a map.
pub fn human_findings(map: &MapReport, findings: &[Finding], is_coloured: bool) -> String {
    let mut text = String::new();
    for finding in findings {
        let colour = match finding.severity {
            Severity::Error => 31,
            Severity::Warning => 33,
            Severity::Note => 36,
        };
        let heading =
            painted(&format!("{}[{}]", finding.severity.name(), finding.code.code()), colour, is_coloured);
        text += &format!("{heading}: {}\n", finding.message);
        text += &match &finding.excerpt {
            Some(excerpt) => snippet(map, finding, excerpt, is_coloured),
            None => format!("  in: {}\n", printable(finding.file.as_ref().unwrap_or(&map.path))),
        };
        text += &(details(finding).iter().map(|line| format!("  {line}\n")).join("") + "\n");
    }
    text
}

/// The line with a map's verdict.
pub fn human_verdict(map: &MapReport, is_coloured: bool) -> String {
    if let Some(graph) = &map.graph {
        return printable(&format!("{graph} on {}: {}", map.path, tally(std::slice::from_ref(map)))) + "\n";
    }
    let length = map
        .solution
        .as_ref()
        .filter(|solution| map.verdict == Verdict::Solvable && !solution.plan.is_empty());
    let length = length.map(|it| {
        format!(" in {}{}", if it.shortest { "" } else { "at most " }, count(it.plan.len(), "step"))
    });
    let conditions = match map.verdict {
        Verdict::Solvable if !map.assumptions.is_empty() => {
            format!(", if {}", conditions(map).join(" and "))
        }
        _ => String::new(),
    };
    let verdict = painted(map.verdict.name(), 39, is_coloured);
    format!(
        "{}: {verdict}{}{conditions}; {}\n",
        printable(&map.path),
        length.unwrap_or_default(),
        tally(std::slice::from_ref(map))
    )
}

/// How a verdict words one and several assumptions of a kind, if it only counts them.
const fn counted_as(kind: AssumptionKind) -> Option<[&'static str; 2]> {
    Some(match kind {
        AssumptionKind::Scene => ["scene plays out", "scenes play out"],
        AssumptionKind::Enemy => ["enemy is killed", "enemies are killed"],
        AssumptionKind::Awaited => ["awaited output fires", "awaited outputs fire"],
        AssumptionKind::Hanging => ["hanging object holds still", "hanging objects hold still"],
        AssumptionKind::Fight => ["fight goes well", "fights go well"],
        AssumptionKind::GlobalName => ["entity is as the map has it", "entities are as the map has them"],
        AssumptionKind::Given => ["assumption of MAP.toml holds", "assumptions of MAP.toml hold"],
        _ => return None,
    })
}

fn conditions(map: &MapReport) -> Vec<String> {
    let clause = |own: &Assumption| {
        let Some(words) = counted_as(own.kind) else { return own.message.clone() };
        let number = map.assumptions.iter().filter(|it| it.kind == own.kind).count();
        format!("{number} {}", words[usize::from(number > 1)])
    };
    map.assumptions.iter().map(clause).unique().collect()
}

/// The assumptions that the verdict only counts.
fn assumptions(map: &MapReport) -> String {
    let counted = map.assumptions.iter().filter(|it| counted_as(it.kind).is_some()).dedup_with_count();
    let line = |(times, Assumption { message, reason, .. }): (usize, &Assumption)| {
        let times = if times > 1 { format!(", {times} times") } else { String::new() };
        let reason = reason.as_ref().map(|reason| format!(" ({})", printable(reason))).unwrap_or_default();
        format!("assumed: {message}{times}{reason}\n")
    };
    counted.map(line).collect()
}

/// The start and the goal of a verdict. A map that is only an arena needs neither.
fn ends(map: &MapReport) -> String {
    let is_arrival = map.start.as_ref().is_some_and(|start| start.kind == StartChoice::Arrival);
    if map.goal.is_none() && !is_arrival {
        return String::new();
    }
    let start = map.start.as_ref().map_or("none".into(), ReportedStart::describe);
    let goal = map.goal.as_ref().map_or("none, since no exit leads on".into(), ReportedGoal::describe);
    let later = map.later_visits.iter().zip(2..).map(|(visit, number)| {
        let (start, goal) = (
            visit.start.as_ref().map(ReportedStart::describe),
            visit.goal.as_ref().map(ReportedGoal::describe),
        );
        let ends = start.into_iter().chain(goal).join("; then ");
        format!("visit {number}: {}: {}\n", printable(&ends), visit.verdict.name())
    });
    format!(
        "start: {}\ngoal: {}\n  help: to choose others, set `starts` and `goal` in MAP.toml\n{}",
        printable(&start),
        printable(&goal),
        String::from_iter(later)
    )
}

fn tally(maps: &[MapReport]) -> String {
    let sum = |of: &dyn Fn(&MapReport) -> usize| maps.iter().map(of).sum::<usize>();
    let counted = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| (sum(&|map| map.count(severity)), severity));
    let counted = counted
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, severity)| count(number, severity.name()));
    let excused =
        [(sum(&|map| map.waived.len()), "waived"), (sum(&|map| map.known.len()), "known from the baseline")];
    let parts = counted.chain(
        excused.iter().filter(|(number, _)| *number > 0).map(|(number, why)| format!("{number} {why}")),
    );
    let text = parts.format(", ").to_string();
    if text.is_empty() { "no findings".into() } else { text }
}

/// The end of a run over several maps: each campaign's maps in order, and the totals.
pub fn human_summary(report: &CheckReport) -> String {
    let verdicts = [Verdict::Solvable, Verdict::Unsolvable, Verdict::Unknown, Verdict::NoGoal].into_iter();
    let verdicts = verdicts
        .map(|verdict| (report.maps.iter().filter(|map| map.verdict == verdict).count(), verdict.name()));
    let parts = verdicts.chain([(report.failures.len(), "not checked")]).filter(|(number, _)| *number > 0);
    let parts = parts.map(|(number, name)| format!("{number} {name}")).join(", ");
    let chain = |Chain { maps, goes_on_to }: &Chain| {
        let rest = goes_on_to.as_ref().map(|map| format!(", and on to {}, which is not here", quoted(map)));
        printable(&format!("campaign: {}{}", maps.join(" -> "), rest.unwrap_or_default())) + "\n"
    };
    format!(
        "{}{}: {parts}; {}\n",
        String::from_iter(report.campaigns.iter().map(chain)),
        count(report.maps.len() + report.failures.len(), "map"),
        tally(&report.maps)
    )
}

/// What `--why` prints.
pub fn human_answer(WhyAnswer { message, setpos, plan, notes, doubt, remedy, .. }: &WhyAnswer) -> String {
    let lines = detail_lines(setpos, plan, notes, doubt.as_deref(), remedy.as_deref());
    format!("{message}\n{}", lines.iter().map(|line| format!("  {line}\n")).join(""))
}
