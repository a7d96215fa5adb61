//! The follower that goes by a nav mesh. The games' own bots and NavBot descend from the same code of Valve's, and differ
//! only in their [`Habits`].
//!
//! `pack` has the routing, and `path` turns a route into the points to steer at. `steering` follows those, `climbing` and
//! `elevators` take over where the bot does not walk, and `senses` has the traces that it goes by.

mod climbing;
mod elevators;
mod pack;
mod path;
mod senses;
mod steering;

use glam::Vec3;
use waysmith_level::Access;
use waysmith_packs::nav::Layout;

pub use self::pack::MeshPack;
use self::steering::{MeshBot, PathOutcome};
use super::body::Body;
use super::round::Round;
use super::trip::{Destination, TripOutcome};

/// A trip ends when the bot has had to plan again so many times.
const MAX_PATHS: u32 = 8;

/// What differs between the programs.
#[derive(Clone, Copy)]
struct Habits {
    /// The bot jumps when it is this near to the foot of a ledge.
    climb_range: f32,
    /// The bot refuses a connection that rises by this much.
    max_rise: f32,
    /// Areas that are further apart are joined by a jump.
    min_gap: f32,
    /// The most that it does to get past something.
    access: Access,
    crouches: bool,
    /// It shuns areas with the avoid attribute, and cuts no corners in precise ones.
    heeds_attributes: bool,
    /// It jumps in areas with the jump attribute.
    jumps_in_jump_areas: bool,
    /// Its program blocks the areas under closed doors that do not open for it.
    knows_closed_doors: bool,
}

impl Habits {
    fn of_game(layout: Layout, width: f32) -> Self {
        let is_tf2 = layout == Layout::TeamFortress;
        Self {
            // No game has bots for a plain mesh. Those of mods jump when NavBot does.
            climb_range: if layout == Layout::Plain { 25.0 + width / 2.0 } else { 75.0 },
            max_rise: 72.0,
            min_gap: 47.5,
            access: if is_tf2 { Access::ByTouch } else { Access::ByUse },
            crouches: !is_tf2,
            heeds_attributes: !is_tf2,
            jumps_in_jump_areas: layout == Layout::CounterStrike,
            knows_closed_doors: is_tf2,
        }
    }

    fn of_navbot(width: f32) -> Self {
        Self {
            min_gap: width,
            jumps_in_jump_areas: false,
            knows_closed_doors: true,
            ..Self::of_game(Layout::Plain, width)
        }
    }
}

pub fn travel(pack: &MeshPack, body: &mut Body, round: &Round, destination: Destination) -> TripOutcome {
    go_to(&mut MeshBot::new(pack, body, round), destination.feet)
}

/// The bot plans again only after it has pressed a button.
pub fn try_route(pack: &MeshPack, body: &mut Body, round: &Round, ids: &[u32]) -> TripOutcome {
    let route = Vec::from_iter(ids.iter().filter_map(|id| pack.index_of(*id)));
    let Some(goal) = route.last().map(|last| pack.areas[*last as usize].centre()) else {
        return TripOutcome::NoRoute;
    };
    let mut bot = MeshBot::new(pack, body, round);
    match bot.follow(&route, goal) {
        PathOutcome::Arrived => TripOutcome::Finished,
        PathOutcome::Failed => bot.body.fate().unwrap_or(TripOutcome::Stuck),
        PathOutcome::MustPress(stance, button) => {
            press(&mut bot, stance, button);
            go_to(&mut bot, goal)
        }
    }
}

fn go_to(bot: &mut MeshBot, goal: Vec3) -> TripOutcome {
    let pack = bot.pack;
    let Some(end) = pack.locate(goal) else { return TripOutcome::NoRoute };
    for _ in 0..MAX_PATHS {
        let Some(start) = pack.locate(bot.body.feet()) else { return TripOutcome::Lost };
        let routes = pack.routes(start, Some(end), &bot.blocked);
        let Some(route) = routes.route(end) else { return bot.body.without_route() };
        bot.body.allow_time_for(pack.length_of(&route));
        match bot.follow(&route, goal) {
            PathOutcome::Arrived => return TripOutcome::Finished,
            PathOutcome::Failed => {}
            PathOutcome::MustPress(stance, button) => press(bot, stance, button),
        }
        if let Some(fate) = bot.body.fate() {
            return fate;
        }
    }
    TripOutcome::Stuck
}

/// Carries out a prerequisite.
fn press(bot: &mut MeshBot, stance: Vec3, button: Vec3) {
    bot.has_task = true;
    if go_to(bot, stance) == TripOutcome::Finished {
        bot.body.go_and_use(button);
        bot.body.wait(0.2);
    }
    bot.has_task = false;
}
