//! The follower that goes by an `.rcw` as RCBot2's bots do. `pack` has its routing and its choice of goals, and `steering`
//! takes it from one waypoint to the next.

mod pack;
mod steering;

use waysmith_level::EdgeMove;
use waysmith_packs::rcw::flags::{CROUCH, JUMP, LADDER, SPRINT};

pub use self::pack::RcbotPack;
use self::steering::{LinkOutcome, RcBot, Target};
use super::body::Body;
use super::trip::{Destination, Purpose, TripOutcome};

/// A trip ends when this many routes have failed. A real bot would then have picked another task.
const MAX_ROUTE_FAILURES: u32 = 4;

pub fn travel(pack: &RcbotPack, body: &mut Body, destination: Destination) -> TripOutcome {
    let Some(end) = pack.goal_of(destination, body.team) else { return TripOutcome::NoRoute };
    let mut bot = RcBot::new(pack, body);
    // Only the link that failed last is left out of the next route, and only if there is another.
    let mut failed = None;
    for _ in 0..MAX_ROUTE_FAILURES {
        let Some(start) = pack.locate(bot.body.feet(), bot.body.team) else { return TripOutcome::Lost };
        let plan = |without| {
            let routes = pack.routes(start, Some(end), bot.body.team, bot.body.simulation.world(), without);
            routes.route(end).zip(routes.cost(end))
        };
        let Some((route, length)) = plan(failed).or_else(|| plan(None)) else {
            return bot.body.without_route();
        };
        bot.body.allow_time_for(length);
        match follow(&mut bot, &route) {
            Ok(()) if destination.purpose == Purpose::Place => return TripOutcome::Finished,
            Ok(())
                if bot.go_to(&Target::at_feet(destination.feet), [None, Some(end)])
                    == LinkOutcome::Touched =>
            {
                return TripOutcome::Finished;
            }
            Ok(()) => failed = None,
            Err(link) => failed = link,
        }
        if let Some(fate) = bot.body.fate() {
            return fate;
        }
    }
    TripOutcome::Stuck
}

pub fn try_route(pack: &RcbotPack, body: &mut Body, route: &[u32]) -> TripOutcome {
    match follow(&mut RcBot::new(pack, body), route) {
        Ok(()) => TripOutcome::Finished,
        Err(_) => body.fate().unwrap_or(TripOutcome::Stuck),
    }
}

pub fn can_take(
    pack: &RcbotPack,
    body: &mut Body,
    [from, to]: [u32; 2],
    motion: Option<&EdgeMove>,
    sprints: bool,
) -> bool {
    let [mut start, mut end] = [from, to].map(|id| Target::of(pack, id, None));
    if let Some(motion) = motion {
        let with = |flags: u32, flag: u32, is_set: bool| if is_set { flags | flag } else { flags & !flag };
        start.flags = with(start.flags, JUMP, motion.jump_at.is_some());
        end.flags = with(
            with(end.flags, CROUCH, motion.crouches),
            LADDER,
            end.flags & LADDER != 0 && motion.climbs_ladder,
        );
    }
    if sprints && start.flags & SPRINT == 0 {
        return false;
    }
    let mut bot = RcBot::new(pack, body);
    bot.touch(&start, &end);
    bot.go_to(&end, [Some(from), Some(to)]) == LinkOutcome::Touched && body.failure_count() == 0
}

/// Fails with the link that the bot gave up on, if it was on one.
fn follow(bot: &mut RcBot, route: &[u32]) -> Result<(), Option<[u32; 2]>> {
    let mut previous: Option<(u32, Target)> = None;
    for &id in route {
        let target = Target::of(bot.pack, id, Some(&mut bot.body.random));
        if let Some((_, touched)) = &previous {
            bot.touch(touched, &target);
        }
        let from = previous.map(|(from, _)| from);
        if bot.go_to(&target, [from, Some(id)]) == LinkOutcome::Failed {
            return Err(from.map(|from| [from, id]));
        }
        if let Some(from) = from {
            bot.body.note_passed([from, id]);
        }
        previous = Some((id, target));
    }
    Ok(())
}
