//! The flags of waypoints. Links have none, so a move is described by the flags of its two ends.

use waysmith_level::{EdgeMove, GraphEdge, NodeFlag, PlayerSize};

use super::file::RcwWaypoint;
use crate::bot_params::is_tf2;
use crate::formats::binary::flags_where;

pub const JUMP: u32 = 1 << 0;
const CROUCH: u32 = 1 << 1;
/// The waypoint is only there for visibility.
pub const UNREACHABLE: u32 = 1 << 2;
const LADDER: u32 = 1 << 3;
const DOUBLE_JUMP: u32 = 1 << 15;
const LIFT: u32 = 1 << 23;
const FALL: u32 = 1 << 25;
const BREAKABLE: u32 = 1 << 26;
const SPRINT: u32 = 1 << 27;
/// The flags that describe only moves, and so have no [`NodeFlag`].
pub const MOVE_FLAGS: u32 = JUMP | DOUBLE_JUMP | FALL | BREAKABLE | SPRINT;

/// Each node flag with the number of its bit in Team Fortress 2. A bit that two share is read as the first.
const NODE_FLAGS: [(u32, NodeFlag); 17] = [
    (1, NodeFlag::Crouch),
    (3, NodeFlag::Ladder),
    (4, NodeFlag::Flag),
    (5, NodeFlag::Point),
    (6, NodeFlag::FirstTeam),
    (7, NodeFlag::SecondTeam),
    (8, NodeFlag::Health),
    (8, NodeFlag::HealthCharger),
    (9, NodeFlag::OpensLater),
    (11, NodeFlag::Sniper),
    (12, NodeFlag::Ammo),
    (16, NodeFlag::Armor),
    (16, NodeFlag::ArmorCharger),
    (18, NodeFlag::Camper),
    (23, NodeFlag::Lift),
    (30, NodeFlag::Use),
    (30, NodeFlag::Button),
];

/// The node flags that a game has, each with its mask.
///
/// In Team Fortress 2 the armor bit marks a teleporter's entrance. A team bit names the team that is kept out: bit 6
/// is blue (team 3) in that game, and the terrorists (team 2) in Counter-Strike.
pub fn node_flags(player: &PlayerSize) -> impl Iterator<Item = (u32, NodeFlag)> {
    let is_tf2 = is_tf2(player);
    NODE_FLAGS.into_iter().filter_map(move |(bit, flag)| match bit {
        16 if is_tf2 => None,
        6 | 7 if !is_tf2 => Some((1 << (13 - bit), flag)),
        _ => Some((1 << bit, flag)),
    })
}

/// The move that a bot makes between waypoints with these flags.
pub fn motion_between(from: u32, to: u32, player: &PlayerSize) -> EdgeMove {
    let jumps_twice = from & DOUBLE_JUMP != 0 && is_tf2(player);
    EdgeMove {
        jump_at: (from & JUMP != 0 || jumps_twice).then_some(0.0),
        jumps_twice,
        crouches: to & CROUCH != 0,
        sprints: from & SPRINT != 0,
        climbs_ladder: (from | to) & LADDER != 0,
        rides_lift: from & to & LIFT != 0,
        breaks: from & to & BREAKABLE != 0,
        hurts: to & FALL != 0,
        ..EdgeMove::default()
    }
}

/// Adds a link, and sets the flags that its move needs on both ends.
pub fn add_link(waypoints: &mut [RcwWaypoint], edge: &GraphEdge, player: &PlayerSize) {
    let GraphEdge { ends: [from, to], motion } = *edge;
    let on_both = flags_where([(motion.rides_lift, LIFT), (motion.breaks, BREAKABLE)]);
    let on_start = flags_where([
        (motion.jump_at.is_some(), JUMP),
        (motion.jumps_twice && is_tf2(player), DOUBLE_JUMP),
        (motion.sprints, SPRINT),
    ]);
    let on_end = flags_where([(motion.crouches, CROUCH), (motion.hurts, FALL)]);
    waypoints[from].flags |= on_both | on_start;
    waypoints[to].flags |= on_both | on_end;
    // A bot waits at a ladder waypoint until it is on the ladder, so the floor at the foot must not be one.
    if motion.climbs_ladder && (waypoints[from].flags | waypoints[to].flags) & LADDER == 0 {
        let upper = if waypoints[from].position[2] > waypoints[to].position[2] { from } else { to };
        waypoints[upper].flags |= LADDER;
    }
    waypoints[from].links.0.push(to as u32);
}
