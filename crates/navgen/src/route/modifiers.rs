//! The gravity and the keys that a player has at the start of a route, and along it.

use glam::Vec3;
use waysmith_game::{Hull, Modifiers};
use waysmith_sim::{GroundProbe, MapWorld, ModifierSources, Spot};

use crate::anchors::ResolvedConfig;
use crate::input::GenerateInput;
use crate::level_build::survey_from_spawns;

pub struct RouteModifiers {
    pub at_start: Modifiers,
    sources: ModifierSources,
    hull: Hull,
}

impl RouteModifiers {
    /// The player has come to `start` from a spawn. Only in a map that changes modifiers does that take a survey.
    pub fn new(input: GenerateInput, map_world: &MapWorld, start: &Spot) -> Self {
        let (sources, world) = (map_world.modifier_sources(), map_world.world());
        let from_spawns = || {
            let (survey, _) =
                survey_from_spawns(map_world, &ResolvedConfig::new(map_world, input).ok()?).ok()?;
            survey.modifiers.at(survey.node_under(&GroundProbe::new(world), start)?).first().copied()
        };
        let put_there = || sources.outcomes_at(world, start, sources.outcomes_at_start()[0])[0];
        let at_start =
            if sources.matter() { from_spawns().unwrap_or_else(put_there) } else { Modifiers::NONE };
        Self { at_start: at_start.of_movement(), hull: world.profile.body.hull(false), sources }
    }

    /// What a player has who has gone straight from one position to another. A change that is not sure is not made.
    pub fn after(&self, before: Modifiers, [from, to]: [Vec3; 2]) -> Modifiers {
        if self.sources.all.is_empty() {
            return before;
        }
        let touched =
            self.sources.touched(self.hull, from, to - from).into_iter().map(|index| self.sources.all[index]);
        touched
            .filter(|source| source.is_sure)
            .fold(before, |now, source| now.after(source.change))
            .of_movement()
    }
}

/// A ladder gives the usual gravity back.
pub fn after_ladder(before: Modifiers) -> Modifiers {
    Modifiers { gravity: 1.0, ..before }
}
