//! What `puzzle-gen` says about a batch.

use std::path::Path;

use waysmith_planner::Name;
use waysmith_puzzlegen::{
    BatchEntry, BatchError, BatchProgress, BatchRequest, BatchStrategy, PuzzleLayout, Range, Rejection,
};

use crate::console::{self, Status};
use crate::summary::{self, count};

const MOST_BARS: usize = 16;
const LONGEST_BAR: usize = 40;

/// With the names, unless they go by their numbers.
pub fn layout(path: &Path, layout: &PuzzleLayout) -> String {
    let kinds = [("button", &layout.buttons), ("door", &layout.doors)];
    let counts = kinds.map(|(noun, names)| count(names.len(), noun)).join(" and ");
    let lists = kinds.into_iter().filter_map(|(noun, names)| {
        let is_numbered = |(name, number): (&Name, usize)| {
            name.alias.is_empty() && name.symbol == format!("{noun}{number}")
        };
        let list = Vec::from_iter(names.iter().zip(0..).map(|(name, number)| format!("{number} is {name}")));
        (!names.iter().zip(0..).all(is_numbered)).then(|| format!("\n  of the {noun}s, {}", list.join(", ")))
    });
    format!("{}: {counts} can be wired{}", path.display(), lists.collect::<String>())
}

/// What wirings with a fault are, and the constraint that they miss.
fn words(request: &BatchRequest, fault: Rejection) -> (&'static str, String) {
    match fault {
        Rejection::DoorsPerButton => {
            ("with too few doors", format!("--doors-per-button {}", request.doors_per_button))
        }
        Rejection::OpenDoors => {
            let constraint = request
                .open_doors
                .map_or("a button for each open door".into(), |range| format!("--open-doors {range}"));
            ("with an open door that nothing flips", constraint)
        }
        Rejection::Unsolvable => ("unsolvable", "the goal".into()),
        Rejection::Solvable => ("solvable", "--unsolvable".into()),
        Rejection::Undecided => {
            ("unknown", format!("--state-limit {} and the --memory-limit", request.state_limit))
        }
        Rejection::Steps => ("with other steps", format!("--steps {}", request.steps)),
        Rejection::Presses => ("with other presses", format!("--presses {}", request.presses)),
        Rejection::Cooperation => ("that one player can finish", "--cooperation".into()),
        Rejection::IdleButton => ("with an idle button", "--every-button".into()),
        Rejection::Trap => ("with a trap", "--trap-free".into()),
        Rejection::Played => {
            let ranges =
                request.played.iter().flat_map(|it| [("steps", it.steps), ("finished", it.finished_percent)]);
            let given = ranges.filter(|(_, range)| *range != Range::default());
            (
                "too easy or too hard for bots",
                Vec::from_iter(given.map(|(flag, range)| format!("--played-{flag} {range}"))).join(" with "),
            )
        }
        Rejection::Duplicate => ("like an earlier one", format!("--count {}", request.count)),
    }
}

pub fn tally(request: &BatchRequest, progress: &BatchProgress) -> String {
    let (accepted, tried) = (progress.accepted, progress.tried());
    let refused = progress.refused.iter().map(|(fault, number)| (words(request, *fault).0, *number as usize));
    let refused =
        if accepted == tried { String::new() } else { format!("; turned down {}", summary::tally(refused)) };
    format!(
        "  accepted {accepted} of {} ({:.2}%){refused}",
        count(tried as usize, if progress.mends { "mended wiring" } else { "wiring" }),
        100.0 * accepted as f64 / tried as f64
    )
}

pub fn so_far(request: &BatchRequest, progress: &BatchProgress) -> String {
    match (request.strategy, progress.found.first()) {
        (BatchStrategy::Hardest, Some(best)) => format!("with a best of {}", count(best.merit, "step")),
        _ => format!("with {} found", progress.found.len()),
    }
}

pub fn shortfall(request: &BatchRequest, shortfall: &BatchError, progress: &BatchProgress) -> Status {
    let (status, text) = match shortfall {
        BatchError::Impossible(Rejection::Unsolvable, why) => {
            (Status::No, format!("no wiring is solvable: {why}"))
        }
        BatchError::Impossible(fault, why) => {
            (Status::No, format!("cannot meet {}: {why}", words(request, *fault).1))
        }
        BatchError::GaveUp(fault) => {
            let search =
                if request.strategy == BatchStrategy::Draw { ", or search with --hardest" } else { "" };
            let remedy = match (fault, words(request, *fault).1) {
                (Rejection::Undecided, limits) => {
                    format!("shortest plans here take more than {limits}; raise both")
                }
                (Rejection::Unsolvable, _) => format!("hardly any wiring is solvable; raise --tries{search}"),
                (_, constraint) => format!("{constraint} is hard to meet; relax it, raise --tries{search}"),
            };
            (Status::Undecided, format!("gave up with {} found: {remedy}", progress.found.len()))
        }
    };
    console::say(&format!("  {text}\n  wrote no puzzle"));
    status
}

/// A histogram, and how many have traps.
pub fn contents(entries: &[BatchEntry], has_traps: bool) -> Vec<String> {
    let values = Vec::from_iter(entries.iter().filter_map(|entry| entry.steps.or(entry.explorable)));
    let Some((least, most)) = values.iter().min().zip(values.iter().max()) else { return Vec::new() };
    let width = (most - least) / values.len().clamp(5, MOST_BARS) + 1;
    let mut bars = vec![0usize; (most - least) / width + 1];
    values.iter().for_each(|value| bars[(value - least) / width] += 1);
    let tallest = bars.iter().copied().max().unwrap_or(1).max(LONGEST_BAR);
    let mut lines =
        vec![format!("  {:>9}  puzzles", if entries[0].steps.is_some() { "steps" } else { "areas" })];
    lines.extend(bars.iter().enumerate().map(|(index, bar)| {
        let first = least + index * width;
        let label = if width == 1 { first.to_string() } else { format!("{first}..{}", first + width - 1) };
        format!("  {label:>9}  {bar:>7} {}", "#".repeat((bar * LONGEST_BAR).div_ceil(tallest)))
            .trim_end()
            .to_owned()
    }));
    let trivial = entries.iter().filter(|entry| entry.presses == Some(0)).count();
    lines.extend((trivial > 0).then(|| {
        format!("  warning: {trivial} can be finished with no press; --presses 1.. rules that out")
    }));
    let played = entries.iter().filter_map(|entry| Some((entry.played?.steps, entry.number)));
    lines.extend(played.clone().min().zip(played.max()).map(|((least, easiest), (most, hardest))| {
        format!("  bots take from {least} steps, on number {easiest}, to {most}, on number {hardest}")
    }));
    let solvable = entries.iter().filter(|entry| has_traps && entry.steps.is_some());
    let kinds = [("with a trap", Some(true)), ("without", Some(false)), ("unknown", None)];
    let kinds =
        kinds.map(|(name, kind)| (name, solvable.clone().filter(|entry| entry.has_trap == kind).count()));
    lines.extend(
        (solvable.count() > 0)
            .then(|| format!("  {}", summary::tally(kinds.into_iter().filter(|(_, number)| *number > 0)))),
    );
    lines
}
