//! Audits: the faults of a waypoint graph or nav mesh that was made elsewhere.
//!
//! `validate` tries each node and edge in the map, and `findings` puts the results into words. `components` looks for
//! islands and one-way traps, and `coverage` for floor that the graph leaves out. [`repair()`] fixes what they find.

mod area_index;
mod components;
mod coverage;
mod findings;
mod graph;
mod repair;
mod validate;

use graph::Audit;
use itertools::Itertools;
pub use repair::{RepairError, repair};
use waysmith_navgen::inspect::Inspector;
use waysmith_navgen::{GenerateError, GenerateInput};
use waysmith_packs::Pack;

use crate::{Finding, MapReport, Verdict};

/// Findings of one rule beyond this many are summed up in one.
const MAX_FINDINGS_PER_RULE: usize = 50;
/// With a greater share of its waypoints in solid or in the air, a graph is for another map.
const MAX_MISPLACED_SHARE: f32 = 0.4;
/// A few misplaced waypoints do not show that the file is for another map.
const MIN_MISPLACED: usize = 10;
/// Runs the rules for graphs. Each finding has its rule's default severity, and calls the file `name`.
pub fn audit(input: GenerateInput, pack: &Pack, name: &str) -> Result<MapReport, GenerateError> {
    let map_world = input.map_world()?;
    let audit = Audit::new(input, &map_world, pack);
    let (validation, floor) =
        rayon::join(|| validate::validate(&audit), || Inspector::new(&map_world).surveyed_floor(input));
    let (floor, misplaced) = (floor?, validation.misplaced.iter().flatten().count());
    let default_position = floor.spawns.first().map(|(_, feet)| *feet).unwrap_or_default();
    let is_for_another_map = misplaced >= MIN_MISPLACED
        && misplaced as f32 > MAX_MISPLACED_SHARE * validation.misplaced.len() as f32;
    let mut findings = findings::of_file(&audit, default_position, is_for_another_map.then_some(misplaced));
    // All else would follow from that one cause.
    if !is_for_another_map {
        findings.extend(findings::of_validation(&audit, &validation));
        findings.extend(components::findings(&audit, &validation, &floor));
        findings.extend(coverage::findings(&audit, &floor));
    }
    let findings = abridged(findings).map(|finding| Finding { file: Some(name.into()), ..finding });
    let verdict =
        if Inspector::new(&map_world).goal(input)?.is_some() { Verdict::Unknown } else { Verdict::NoGoal };
    let mut report =
        MapReport { graph: Some(name.into()), verdict, ..MapReport::new(input, findings.collect()) };
    report.sort();
    Ok(report)
}

fn abridged(mut findings: Vec<Finding>) -> impl Iterator<Item = Finding> {
    findings.sort_by_key(|finding| (finding.code, finding.doubt.is_some()));
    let rules = findings.chunk_by(|a, b| a.code == b.code).map(|all| {
        let (listed, rest) = all.split_at(if all.len() > MAX_FINDINGS_PER_RULE + 1 {
            MAX_FINDINGS_PER_RULE
        } else {
            all.len()
        });
        let summary = rest.first().map(|first| Finding {
            message: format!("{} more findings of this rule; the first: {}", rest.len(), first.message),
            waypoints: rest.iter().flat_map(|finding| finding.waypoints.clone()).unique().collect(),
            ..first.clone()
        });
        listed.iter().cloned().chain(summary)
    });
    rules.flatten().collect_vec().into_iter()
}
