//! A jump is proved from rest, with a run-up of some tenths of a second. A bot comes to it at any speed and from any
//! side, and its timer does not wait for it to brake. So the jump gets a waypoint of its own where it leaves the ground.

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{Level, LinkKind, Technique};

use super::{Graph, Path, Stop};

/// With no run-up at all, a bot would touch both waypoints at once.
const SHORTEST_RUN: f32 = 2.0;
/// How far a bot runs between touching a waypoint and jumping.
const LAG: f32 = 4.0;
/// A run-up that descends no further can be walked back.
const STEP: f32 = 18.0;

/// The waypoint lies `lead` further on, for a bot that touches it from so far off. None is put at a place that
/// `is_reserved`. Returns how many were added.
pub fn add_take_offs(
    level: &Level,
    graph: &mut Graph,
    lead: f32,
    is_reserved: impl Fn(Vec3) -> bool,
) -> usize {
    let is_jump = |path: &Path| matches!(path.kind, LinkKind::Jump | LinkKind::CrouchJump) && !path.breaks;
    let jumps = Vec::from_iter(graph.edge_indices().rev().filter(|edge| is_jump(&graph[*edge])));
    let before = graph.node_count();
    for edge in jumps {
        let (Some((from, to)), jump) = (graph.edge_endpoints(edge), graph[edge]) else { continue };
        let run_up = jump.take_off.map_or(Vec3::ZERO, |feet| feet - level.waypoint(jump.ends.0).position);
        let (way, distance) =
            ((graph[to].eye - graph[from].eye).xy(), (run_up.xy().length() - LAG).max(SHORTEST_RUN) + lead);
        let eye = graph[from].eye + (way.normalize_or_zero() * distance).extend(run_up.z);
        if distance + lead + SHORTEST_RUN >= way.length() || is_reserved(eye) {
            continue;
        }
        let take_off = graph.add_node(Stop { eye, is_added: true, ..graph[from] });
        let technique = Technique { jump_at: None, air_jump_at: None, ..jump.technique };
        let run = Path { kind: LinkKind::Walk, technique, damage: 0, starts_at_rest: true, ..jump };
        let air_jump_at =
            jump.technique.air_jump_at.zip(jump.technique.jump_at).map(|(second, first)| second - first);
        let technique = Technique { jump_at: Some(0.0), air_jump_at, ..jump.technique };
        graph.remove_edge(edge);
        graph.add_edge(from, take_off, run);
        graph.add_edge(
            take_off,
            to,
            Path { technique, starts_at_rest: false, mover: None, press: None, ..jump },
        );
        // For a bot that finds itself there. RCBot2's would jump on this link too.
        if lead > 0.0 && run_up.z >= -STEP && jump.mover.is_none() {
            graph.add_edge(take_off, from, Path { starts_at_rest: false, ..run });
        }
    }
    graph.node_count() - before
}
