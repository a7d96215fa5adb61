//! The flags of waypoints. Links have none, so a move is described by the flags of its two ends.

use waysmith_level::{EdgeMove, GraphEdge, NodeFlag, PlayerSize};

use super::file::RcwWaypoint;
use crate::bot_game::BotGame;
use crate::bot_params::is_tf2;
use crate::formats::binary::flags_where;

pub const JUMP: u32 = 1 << 0;
pub const CROUCH: u32 = 1 << 1;
/// The waypoint is only there for visibility.
pub const UNREACHABLE: u32 = 1 << 2;
pub const LADDER: u32 = 1 << 3;
/// In Team Fortress 2, where only scouts go to such a waypoint.
pub const DOUBLE_JUMP: u32 = 1 << 15;
pub const LIFT: u32 = 1 << 23;
const FALL: u32 = 1 << 25;
pub const SPRINT: u32 = 1 << 27;
/// The flags that describe only moves, and so have no [`NodeFlag`].
pub(super) const MOVE_FLAGS: u32 = JUMP | DOUBLE_JUMP | FALL | SPRINT;

/// The node flags of all games, each with the number of its bit. A bit that two share is read as the first.
const COMMON_FLAGS: [(u32, NodeFlag); 13] = [
    (1, NodeFlag::Crouch),
    (3, NodeFlag::Ladder),
    (4, NodeFlag::Flag),
    (5, NodeFlag::Point),
    (8, NodeFlag::Health),
    (8, NodeFlag::HealthCharger),
    (9, NodeFlag::OpensLater),
    (11, NodeFlag::Sniper),
    (12, NodeFlag::Ammo),
    (18, NodeFlag::Camper),
    (20, NodeFlag::Route),
    (23, NodeFlag::Lift),
    (30, NodeFlag::Use),
];

/// The node flags whose bit has another meaning in another game. A team bit names the team that is kept out.
const fn game_flags(game: BotGame) -> &'static [(u32, NodeFlag)] {
    match game {
        BotGame::HalfLife => &[(16, NodeFlag::Armor), (16, NodeFlag::ArmorCharger)],
        BotGame::TeamFortress => &[
            (6, NodeFlag::FirstTeam),
            (7, NodeFlag::SecondTeam),
            (13, NodeFlag::Resupply),
            (14, NodeFlag::Sentry),
            (16, NodeFlag::TeleporterEntrance),
            (17, NodeFlag::TeleporterExit),
        ],
        BotGame::CounterStrike => &[
            (6, NodeFlag::SecondTeam),
            (7, NodeFlag::FirstTeam),
            (10, NodeFlag::Door),
            (22, NodeFlag::NoHostages),
        ],
        BotGame::DayOfDefeat => &[
            (6, NodeFlag::FirstTeam),
            (7, NodeFlag::SecondTeam),
            (10, NodeFlag::BombWall),
            (13, NodeFlag::BombDispenser),
            (14, NodeFlag::MachineGun),
        ],
    }
}

/// The node flags that a game has, each with its mask.
pub(super) fn node_flags(player: &PlayerSize) -> impl Iterator<Item = (u32, NodeFlag)> {
    COMMON_FLAGS.iter().chain(game_flags(BotGame::of(player))).map(|(bit, flag)| (1 << bit, *flag))
}

/// The mask of a node flag, or 0 if the game has no such flag.
pub fn mask_of(flag: NodeFlag, player: &PlayerSize) -> u32 {
    node_flags(player).find(|(_, meaning)| *meaning == flag).map_or(0, |(mask, _)| mask)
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
        hurts: to & FALL != 0,
        ..EdgeMove::default()
    }
}

/// Adds a link, and sets the flags that its move needs on both ends.
pub(super) fn add_link(waypoints: &mut [RcwWaypoint], edge: &GraphEdge, player: &PlayerSize) {
    let GraphEdge { ends: [from, to], motion } = *edge;
    let on_both = flags_where([(motion.rides_lift, LIFT)]);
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
