//! The two ends of a map: where the game puts the players, and what finishes it.
//!
//! Nothing in a map says which of its level [`transitions`] leads on and which leads back. [`direction`] weighs the
//! evidence, part of which is in [`map_names`]. [`start`] then places the players, and [`endings`] ranks what is
//! left. Only the map itself is read, unless the check of a campaign says how players arrive.

mod direction;
mod endings;
mod map_names;
mod start;
mod transitions;

use glam::Vec3;
use waysmith_game::StartRule;
use waysmith_level::{Arrival, DeviceId, EntityRef};
use waysmith_sim::MapWorld;

pub use self::endings::{Ending, EndingKind};
pub use self::map_names::name_in_game;
pub use self::start::{Start, StartKind, feet_touching};
pub use self::transitions::{landmark_of, transition_volumes};

/// What `MAP.toml` settles.
#[derive(Clone, Copy)]
pub struct GivenEnds<'a> {
    pub start: Option<Vec3>,
    pub goal: Option<&'a (Vec3, Option<EntityRef>)>,
    pub players: u32,
    pub arrival: Option<&'a Arrival>,
}

/// The start and the goal that a map has by itself.
#[derive(Clone, Debug, Default)]
pub struct Ends {
    /// `None` if players use every spawn, or the starts of `MAP.toml`.
    pub start: Option<Start>,
    /// Whether players come from another map, with the health and the weapons that they had there.
    pub is_entered_from_another_map: bool,
    /// All that may finish the map, the likeliest first. Exits that lead back are left out.
    pub endings: Vec<Ending>,
    /// Why the map may be played the other way round.
    pub doubt: Option<String>,
    /// A landmark at which players may arrive after all, or which may be a leftover.
    pub spare_landmark: Option<EntityRef>,
}

impl Ends {
    pub(crate) fn of(map_world: &MapWorld, map_name: &str, given: GivenEnds) -> Self {
        let rule = map_world.shapes().profile.start_rule();
        let spawn = start::picked_spawn(map_world, rule);
        let origin = spawn.map(|spawn| map_world.label(spawn).position).or(given.start);
        let others = endings::without_transition(map_world, map_name, rule);

        let mut transitions = transitions::all(map_world, map_name, rule);
        let is_given = |it: &mut transitions::Transition| {
            given.goal.is_some_and(|(position, entity)| it.is_at(*position, entity.as_ref()))
        };
        let mut onward = Vec::from_iter(transitions.extract_if(.., is_given));
        let has_other_goal = !onward.is_empty() || !others.is_empty();
        let ways = match given.arrival {
            Some(arrival) => direction::after(map_world, transitions, arrival, has_other_goal),
            None => direction::divide(map_world, transitions, origin, has_other_goal),
        };
        onward.extend(ways.onward);

        let has_goal = given.goal.is_some() || !onward.is_empty() || !others.is_empty();
        let is_entered_from_another_map = ways.back.is_some() && rule != StartRule::AnySpawn;
        let start = if given.start.is_some() || rule == StartRule::AnySpawn {
            None
        } else {
            // A map that nothing finishes is an arena, and a game for one has no rule for placing several.
            let uses_one_spawn = has_goal && (given.players == 1 || rule == StartRule::SafeRoom);
            let arrival = ways.back.and_then(|back| match given.arrival {
                Some(known) => start::at_known_arrival(map_world, &back, known, spawn),
                None => start::at_arrival(map_world, &back, spawn),
            });
            arrival
                .or_else(|| spawn.filter(|_| uses_one_spawn).map(|spawn| Start::at_spawn(map_world, spawn)))
        };

        let origin = start.as_ref().map(|start| start.origin).or(given.start).or(origin).unwrap_or_default();
        let is_settled = given.goal.is_some() || rule == StartRule::AnySpawn;
        let endings = endings::ranked(map_world, &onward, others, origin);
        let spare_landmark = ways.spare_landmark.filter(|_| start.is_some());
        Self {
            start,
            spare_landmark,
            is_entered_from_another_map,
            endings,
            doubt: ways.doubt.filter(|_| !is_settled),
        }
    }

    /// `None` for an exit that leads back.
    pub fn ending(&self, exit: DeviceId) -> Option<&Ending> {
        self.endings.iter().find(|ending| ending.device == exit)
    }
}
