//! The messages of `puzzle-gen` about a batch.

use std::path::Path;

use itertools::Itertools;
use waysmith_files::count;
use waysmith_puzzlegen::{
    BatchEntry, BatchError, BatchProgress, BatchRequest, BatchStrategy, Measure, PuzzleLayout, Range,
    Rejection, correlations,
};

use crate::console::{self, Status};
use crate::summary::tally;

const MIN_BARS: usize = 5;
const MAX_BARS: usize = 16;
/// In characters.
const LONGEST_BAR: usize = 40;

/// How many buttons and doors there are, and which number is which, unless their names say so.
pub fn layout(path: &Path, layout: &PuzzleLayout) -> String {
    let kinds = [("button", &layout.buttons), ("door", &layout.doors)];
    let counts = kinds.map(|(noun, names)| count(names.len(), noun)).join(" and ");
    let mut text = format!("{}: {counts} can be wired", path.display());
    for (noun, names) in kinds {
        let numbered = || names.iter().enumerate();
        if !numbered().all(|(number, name)| name.to_string() == format!("{noun}{number}")) {
            let legend = numbered().map(|(number, name)| format!("{number} is {name}")).join(", ");
            text += &format!("\n  of the {noun}s, {legend}");
        }
    }
    text
}

/// Follows a number of wirings, as in "12 with a trap".
fn description(rejection: Rejection) -> &'static str {
    match rejection {
        Rejection::DoorsPerButton => "with too few doors",
        Rejection::OpenDoors => "with an open door that nothing flips",
        Rejection::NoMaze => "with no space for it all",
        Rejection::Unsolvable => "unsolvable",
        Rejection::Solvable => "solvable",
        Rejection::Undecided => "unknown",
        Rejection::Steps => "with other steps",
        Rejection::Presses => "with other presses",
        Rejection::Measures => "with other measures",
        Rejection::Cooperation => "that fewer players can finish",
        Rejection::IdleButton => "with an idle part",
        Rejection::Trap => "with a trap",
        Rejection::Played => "too easy or too hard for bots",
        Rejection::Duplicate => "like an earlier one",
        Rejection::Similar => "solved much like an earlier one",
    }
}

/// The option or requirement that a rejected wiring does not meet.
fn constraint(request: &BatchRequest, rejection: Rejection) -> String {
    match rejection {
        Rejection::DoorsPerButton => format!("--doors-per-button {}", request.doors_per_button),
        Rejection::OpenDoors => match request.open_doors {
            Some(range) => format!("--open-doors {range}"),
            None => "a button for each open door".into(),
        },
        Rejection::NoMaze => "all of this in so few rooms".into(),
        Rejection::Unsolvable => "the goal".into(),
        Rejection::Solvable => "--unsolvable".into(),
        Rejection::Undecided => format!("--state-limit {} and the --memory-limit", request.state_limit),
        Rejection::Steps => format!("--steps {}", request.steps),
        Rejection::Presses => format!("--presses {}", request.presses),
        Rejection::Measures => request
            .ranges
            .iter()
            .map(|(measure, range)| format!("--{} {range}", measure.name()))
            .join(" with "),
        Rejection::Cooperation if request.all_players => "--all-players".into(),
        Rejection::Cooperation => "--cooperation".into(),
        Rejection::IdleButton if request.every_element => "--every-element".into(),
        Rejection::IdleButton => "--every-button".into(),
        Rejection::Trap => "--trap-free".into(),
        Rejection::Played => request
            .played
            .iter()
            .flat_map(|played| [("steps", played.steps), ("finished", played.finished_percent)])
            .filter(|(_, range)| *range != Range::default())
            .map(|(flag, range)| format!("--played-{flag} {range}"))
            .join(" with "),
        Rejection::Duplicate => format!("--count {}", request.count),
        Rejection::Similar => format!("--min-distance {}", request.min_distance.unwrap_or(0)),
    }
}

/// How many wirings were accepted, and why the others were not.
pub fn acceptance(progress: &BatchProgress, noun: &str) -> String {
    let (accepted, tried) = (progress.accepted, progress.tried());
    let wirings = count(tried as usize, if progress.mends { "repaired wiring" } else { noun });
    let mut text =
        format!("  accepted {accepted} of {wirings} ({:.2}%)", 100.0 * accepted as f64 / tried as f64);
    if accepted != tried {
        let rejected = progress
            .refused
            .iter()
            .filter(|(_, number)| **number > 0)
            .map(|(rejection, number)| (description(*rejection), *number as usize));
        text += &format!("; turned down {}", tally(rejected));
    }
    text
}

pub fn so_far(request: &BatchRequest, progress: &BatchProgress) -> String {
    match (request.strategy, progress.found.first()) {
        (BatchStrategy::Hardest, Some(best)) => match request.objective {
            Some(objective) => {
                format!("with a best of {} for {}", objective.merit(best.merit), objective.measure.name())
            }
            None => format!("with a best of {}", count(best.merit, "step")),
        },
        _ => format!("with {} found", progress.found.len()),
    }
}

/// Says why there is no batch, and returns the exit status for that.
pub fn failure(request: &BatchRequest, error: &BatchError, progress: &BatchProgress) -> Status {
    let (status, text) = match error {
        BatchError::Impossible(Rejection::Unsolvable, why) => {
            (Status::No, format!("no wiring is solvable: {why}"))
        }
        BatchError::Impossible(rejection, why) => {
            (Status::No, format!("cannot meet {}: {why}", constraint(request, *rejection)))
        }
        BatchError::GaveUp(rejection) => {
            let constraint = constraint(request, *rejection);
            let search =
                if request.strategy == BatchStrategy::Draw { ", or search with --hardest" } else { "" };
            let remedy = match rejection {
                Rejection::Undecided if request.quick => {
                    format!("plans here take more than {constraint}; raise both")
                }
                Rejection::Undecided => {
                    format!("shortest plans here take more than {constraint}; raise both, or give --quick")
                }
                Rejection::Unsolvable => format!("hardly any wiring is solvable; raise --tries{search}"),
                _ => format!("{constraint} is hard to meet; relax it, raise --tries{search}"),
            };
            (Status::Undecided, format!("gave up with {} found: {remedy}", progress.found.len()))
        }
    };
    console::say(&format!("  {text}\n  wrote no puzzle"));
    status
}

/// A histogram of the puzzles' lengths, how bots fared on them, and how many have traps.
pub fn statistics(entries: &[BatchEntry], has_traps: bool) -> Vec<String> {
    let Some(first) = entries.first() else { return Vec::new() };
    let values = entries.iter().filter_map(|entry| entry.steps.or(entry.explorable)).collect_vec();
    let mut lines = histogram(if first.steps.is_some() { "steps" } else { "areas" }, &values);
    lines.extend(measures(entries));
    let trivial = entries.iter().filter(|entry| entry.presses == Some(0)).count();
    if trivial > 0 {
        lines.push(format!(
            "  warning: {trivial} can be finished with no press; --presses 1.. rules that out"
        ));
    }
    let played = entries.iter().filter_map(|entry| Some((entry.played?.steps, entry.number)));
    if let Some(((least, easiest), (most, hardest))) = played.minmax().into_option() {
        lines.push(format!(
            "  bots take from {least} steps, on number {easiest}, to {most}, on number {hardest}"
        ));
    }
    let correlations = correlations(entries)
        .into_iter()
        .map(|(measure, value)| format!("{} {value:+.2}", measure.name()))
        .join(", ");
    if !correlations.is_empty() {
        lines.push(format!("  rank correlation with the bots' steps: {correlations}"));
    }
    let traps = entries.iter().filter(|entry| entry.steps.is_some()).counts_by(|entry| entry.has_trap);
    if has_traps && !traps.is_empty() {
        let kinds = [("with a trap", Some(true)), ("without", Some(false)), ("unknown", None)];
        let counts = kinds.into_iter().filter_map(|(name, kind)| Some((name, *traps.get(&kind)?)));
        lines.push(format!("  {}", tally(counts)));
    }
    lines
}

/// The median of each measure, and with `--quick` of the bound on the shortest plans.
fn measures(entries: &[BatchEntry]) -> Option<String> {
    let median = |value: &dyn Fn(&BatchEntry) -> Option<usize>| {
        let values = entries.iter().filter_map(value).sorted().collect_vec();
        values.get(values.len() / 2).copied()
    };
    let of_measure = |measure: Measure| {
        let unit = if matches!(measure, Measure::WrongChoices | Measure::Walking) { "%" } else { "" };
        Some(format!("{} {}{unit}", measure.name(), median(&|entry| measure.of(entry))?))
    };
    let bound = median(&|entry| entry.min_steps).map(|steps| format!("shortest plan at least {steps}"));
    let medians = Measure::ALL.into_iter().filter_map(of_measure).chain(bound).join(", ");
    (!medians.is_empty()).then(|| format!("  medians: {medians}"))
}

fn histogram(heading: &str, values: &[usize]) -> Vec<String> {
    let Some((least, most)) = values.iter().minmax().into_option() else { return Vec::new() };
    let width = (most - least) / values.len().clamp(MIN_BARS, MAX_BARS) + 1;
    let mut bars = vec![0usize; (most - least) / width + 1];
    for value in values {
        bars[(value - least) / width] += 1;
    }
    let scale = bars.iter().copied().max().unwrap_or(1).max(LONGEST_BAR);
    let mut lines = vec![format!("  {heading:>9}  puzzles")];
    for (index, bar) in bars.into_iter().enumerate() {
        let first = least + index * width;
        let label = if width == 1 { first.to_string() } else { format!("{first}..{}", first + width - 1) };
        let line = format!("  {label:>9}  {bar:>7} {}", "#".repeat((bar * LONGEST_BAR).div_ceil(scale)));
        lines.push(line.trim_end().to_owned());
    }
    lines
}
