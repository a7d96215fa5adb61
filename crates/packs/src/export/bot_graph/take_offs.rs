//! Giving each jump a waypoint of its own where it leaves the ground.
//!
//! A jump is proved from rest, with a run-up of some tenths of a second. A bot arrives at any speed and from any side,
//! and its jump timer does not wait for it to brake. So it is told where to jump instead of when.

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{Level, LinkKind, Technique};

use super::graph::{BotGraph, BotLink, BotNode};

/// With no run-up at all, a bot would touch both waypoints at once.
const MIN_RUN_UP: f32 = 2.0;
/// How far a bot runs between touching a waypoint and jumping.
const REACTION_DISTANCE: f32 = 4.0;
/// A run-up that descends no further than this can be walked back.
const STEP_HEIGHT: f32 = 18.0;

/// Splits each jump into a run-up and the jump itself, and returns how many nodes that added.
///
/// A take-off lies `lead` units further on, for bots that touch a waypoint from that far away. None is put at a
/// position that `is_reserved`.
pub fn add_take_offs(
    level: &Level,
    graph: &mut BotGraph,
    lead: f32,
    is_reserved: impl Fn(Vec3) -> bool,
) -> usize {
    let is_jump = |link: &BotLink| link.kind.is_jump() && !link.breaks;
    // In reverse, because removing an edge renumbers the last one.
    let jumps = Vec::from_iter(graph.edge_indices().rev().filter(|edge| is_jump(&graph[*edge])));
    let count_before = graph.node_count();
    for edge in jumps {
        let Some((from, to)) = graph.edge_endpoints(edge) else { continue };
        let jump = graph[edge];
        let run_up = jump.take_off.map_or(Vec3::ZERO, |feet| feet - level.waypoint(jump.ends.0).position);
        let offset = (graph[to].position - graph[from].position).xy();
        let distance = (run_up.xy().length() - REACTION_DISTANCE).max(MIN_RUN_UP) + lead;
        let position = graph[from].position + (offset.normalize_or_zero() * distance).extend(run_up.z);
        if distance + lead + MIN_RUN_UP >= offset.length() || is_reserved(position) {
            continue;
        }

        let technique = Technique { jump_at: None, air_jump_at: None, ..jump.technique };
        let run = BotLink { kind: LinkKind::Walk, technique, damage: 0, starts_at_rest: true, ..jump };
        let air_jump_at =
            jump.technique.air_jump_at.zip(jump.technique.jump_at).map(|(second, first)| second - first);
        let technique = Technique { jump_at: Some(0.0), air_jump_at, ..jump.technique };
        let airborne = BotLink { technique, starts_at_rest: false, mover: None, press: None, ..jump };

        let take_off = graph.add_node(BotNode { position, is_added: true, ..graph[from] });
        graph.remove_edge(edge);
        graph.add_edge(from, take_off, run);
        graph.add_edge(take_off, to, airborne);
        // A way back, for a bot that finds itself there. RCBot2, which has no lead, would jump on this link too.
        if lead > 0.0 && run_up.z >= -STEP_HEIGHT && jump.mover.is_none() {
            graph.add_edge(take_off, from, BotLink { starts_at_rest: false, ..run });
        }
    }
    graph.node_count() - count_before
}
