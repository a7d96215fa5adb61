//! A jump is proved from rest, with a run-up of some tenths of a second. A bot comes to it at any speed and from any
//! side, and its timer does not wait for it to brake. So the jump gets a waypoint of its own where it leaves the ground.

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{Level, LinkKind, Technique};

use super::{Graph, Path, Stop};

/// Those of all the games.
const ACCELERATION: f32 = 10.0;
const FRICTION: f32 = 4.0;
const STOP_SPEED: f32 = 100.0;
const TICK_SECONDS: f32 = 0.015;

fn run_up(top_speed: f32, seconds: f32) -> f32 {
    let tick = |(speed, distance): (f32, f32), _| {
        let slowed = (speed - speed.max(STOP_SPEED) * FRICTION * TICK_SECONDS).max(0.0);
        let speed = (slowed + ACCELERATION * top_speed * TICK_SECONDS).min(top_speed);
        (speed, distance + speed * TICK_SECONDS)
    };
    (0..(seconds.min(2.0) / TICK_SECONDS).ceil() as u32).fold((0.0, 0.0), tick).1
}

/// The waypoint lies `lead` further on, for a bot that touches it from so far off. None is put at a place that
/// `is_reserved`. Returns how many were added.
pub fn add_take_offs(
    level: &Level,
    graph: &mut Graph,
    lead: f32,
    is_reserved: impl Fn(Vec3) -> bool,
) -> usize {
    /// With no run-up at all, a bot would touch both waypoints at once.
    const SHORTEST_RUN: f32 = 2.0;
    let is_jump = |path: &Path| matches!(path.kind, LinkKind::Jump | LinkKind::CrouchJump) && !path.breaks;
    let jumps = Vec::from_iter(graph.edge_indices().rev().filter(|edge| is_jump(&graph[*edge])));
    let before = graph.node_count();
    for edge in jumps {
        let (Some((from, to)), jump) = (graph.edge_endpoints(edge), graph[edge]) else { continue };
        let (delay, way) = (jump.technique.jump_at.unwrap_or(0.0), (graph[to].eye - graph[from].eye).xy());
        let speed = if jump.technique.sprint { level.players.speed } else { level.players.run_speed };
        let distance =
            run_up(speed / if jump.technique.crouch { 3.0 } else { 1.0 }, delay).max(SHORTEST_RUN) + lead;
        let eye = graph[from].eye + (way.normalize_or_zero() * distance).extend(0.0);
        if distance + lead + SHORTEST_RUN < way.length() && !is_reserved(eye) {
            let take_off = graph.add_node(Stop { eye, is_added: true, ..graph[from] });
            let (kind, technique) =
                (LinkKind::Walk, Technique { jump_at: None, air_jump_at: None, ..jump.technique });
            let air_jump_at = jump.technique.air_jump_at.map(|at| at - delay);
            graph.remove_edge(edge);
            graph.add_edge(from, take_off, Path { kind, technique, damage: 0, starts_at_rest: true, ..jump });
            let technique = Technique { jump_at: Some(0.0), air_jump_at, ..jump.technique };
            graph.add_edge(
                take_off,
                to,
                Path { technique, starts_at_rest: false, mover: None, press: None, ..jump },
            );
        }
    }
    graph.node_count() - before
}
