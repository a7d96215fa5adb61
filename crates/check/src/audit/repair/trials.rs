//! Choosing among the repairs of a waypoint graph by how its bots do on them.
//!
//! The first takes no more of a generated pack than the gaps need, since the rest would change routes that work. If bots
//! do worse on it than on that pack, the links at which their trips end are dropped, and then all of the pack is taken.

use std::collections::BTreeSet;

use waysmith_bots::{Trips, playtest, tried_pack};
use waysmith_level::Level;
use waysmith_navgen::inspect::Inspector;
use waysmith_packs::Pack;

use super::RepairError;
use super::builder::RepairBuilder;
use super::waypoints::{Extent, filled};
use crate::audit::graph::Audit;
use crate::audit::validate::{EdgeResult, validate};

const TRIPS: u32 = 400;
/// A repair that changes more must finish more than so many further trips.
const MARGIN: u32 = 8;
/// How often links are dropped, and how many trips must have ended at one.
const ROUNDS: usize = 3;
const MIN_ENDED: u32 = 2;
/// No playtest is likely to be run with it.
const SEED: u64 = 1 << 62;

/// `level` was generated on the `valid` part of the audited graph.
pub fn best_repair(audit: &Audit, valid: &RepairBuilder, level: &Level) -> Result<Pack, RepairError> {
    let (input, map_world) = (audit.input, audit.map_world);
    let generated = tried_pack(level, audit.pack.target(), map_world)?.pack;
    let (filler, floor) =
        (Audit::new(input, map_world, &generated), Inspector::new(map_world).surveyed_floor(input)?);
    let trips = Trips::from_spawns(level, map_world);
    let play = |pack: &Pack| playtest(pack, level, map_world, &trips, TRIPS, SEED);
    let to_beat = play(&generated).finished;

    let mut best: Option<(u32, Pack)> = None;
    // It serves if every repair has an impossible link.
    let mut first = None;
    for extent in [Extent::Gaps, Extent::All] {
        let mut dropped = BTreeSet::new();
        for _ in 0..ROUNDS {
            let builder = filled(valid, [audit, &filler], &floor, extent, &dropped);
            let pack = builder.to_pack(audit, &generated);
            let (report, impossible) = (play(&pack), impossible_links(&Audit::new(input, map_world, &pack)));
            let is_better = best.as_ref().is_none_or(|(finished, _)| report.finished > finished + MARGIN);
            if impossible.is_empty() && is_better {
                if report.finished + MARGIN >= to_beat {
                    return Ok(pack);
                }
                best = Some((report.finished, pack));
            } else {
                first.get_or_insert(pack);
            }
            let given_up = report.snags.iter().filter(|snag| snag.ended >= MIN_ENDED);
            let given_up = given_up.filter_map(|snag| <[u32; 2]>::try_from(&snag.waypoints[..]).ok());
            let count = dropped.len();
            dropped.extend(given_up.chain(impossible).map(|ends| ends.map(|id| builder.points[id as usize])));
            if dropped.len() == count {
                break;
            }
        }
    }
    Ok(best.map(|(_, pack)| pack).or(first).unwrap_or_else(|| generated.clone()))
}

/// The ids of the ends of each link that an audit would call an error.
fn impossible_links(audit: &Audit) -> Vec<[u32; 2]> {
    let results = audit.graph.edges.iter().zip(validate(audit).edges);
    let errors = results.filter(
        |(edge, result)| matches!(result, EdgeResult::Impossible(it) if it.doubt(audit, edge).is_none()),
    );
    errors.map(|(edge, _)| edge.ends.map(|end| audit.id(end))).collect()
}
