//! The gravity, the speed and the keys that a player has at the start of a route, and along it.

use glam::Vec3;
use itertools::Itertools;
use waysmith_game::{Hull, Modifiers};
use waysmith_sim::{GroundProbe, MapWorld, ModifierSources, Occasion, Spot};

use crate::anchors::ResolvedConfig;
use crate::input::GenerateInput;
use crate::level_build::survey_from_spawns;
use crate::survey::Survey;

pub struct RouteModifiers<'a> {
    map_world: &'a MapWorld<'a>,
    sources: ModifierSources,
    /// Only in a map that changes where players get to.
    survey: Option<Survey>,
    hull: Hull,
}

impl<'a> RouteModifiers<'a> {
    /// `input` must be the one that the map world was built from.
    pub fn new(input: GenerateInput, map_world: &'a MapWorld<'a>) -> Self {
        let sources = map_world.modifier_sources();
        let survey =
            || Some(survey_from_spawns(map_world, &ResolvedConfig::new(map_world, input).ok()?).ok()?.0);
        let survey = sources.matter().then(survey).flatten();
        Self { map_world, sources, survey, hull: map_world.world().profile.body.hull(false) }
    }

    /// All that a player may have who has come to a spot from a spawn, the plainest first. There is at least one.
    pub(super) fn possible_at(&self, spot: &Spot) -> Vec<Modifiers> {
        let world = self.map_world.world();
        let surveyed = self
            .survey
            .as_ref()
            .and_then(|survey| Some(survey.modifiers.at(survey.node_under(&GroundProbe::new(world), spot)?)));
        surveyed.unwrap_or_else(|| self.sources.outcomes_at(world, spot, self.sources.outcomes_at_start()[0]))
    }

    /// The `wanted` modifiers if the map still lets a player come to a position with them, and otherwise what it gives.
    pub fn nearest_possible(&self, feet: Vec3, wanted: Modifiers) -> Modifiers {
        let probe = GroundProbe::new(self.map_world.world());
        let Some(spot) = probe.spot_below(feet + Vec3::Z, probe.step) else { return wanted };
        let possible = self.possible_at(&spot);
        if possible.iter().any(|it| it.of_movement() == wanted.of_movement()) { wanted } else { possible[0] }
    }

    /// The indices of the changes whose triggers lie on a straight line.
    pub(super) fn met(&self, [from, to]: [Vec3; 2]) -> Vec<usize> {
        if self.sources.all.is_empty() {
            Vec::new()
        } else {
            self.sources.touched(self.hull, from, to - from)
        }
    }

    /// What a player has who has gone along a straight line. A change that is not sure is not made.
    pub(super) fn after(&self, before: Modifiers, line: [Vec3; 2]) -> Modifiers {
        let met = self.met(line).into_iter().map(|index| self.sources.all[index]);
        met.filter(|source| source.is_sure).fold(before, |now, source| now.after(source.change))
    }

    /// The indices of the entities whose changes are not sure, and may be made to a player on these lines.
    pub(super) fn unsure(&self, lines: impl Iterator<Item = [Vec3; 2]>) -> Vec<usize> {
        let anywhere = self.sources.all.iter().positions(|source| source.occasion == Occasion::Anywhere);
        let possible =
            anywhere.chain(lines.flat_map(|line| self.met(line))).map(|index| self.sources.all[index]);
        let unsure = possible.filter(|it| !it.is_sure && Modifiers::NONE.after(it.change) != Modifiers::NONE);
        unsure.map(|source| source.entity).sorted().dedup().collect()
    }
}

pub fn can_get_to(spot: &Spot, modifiers: Modifiers) -> bool {
    modifiers.speed > 0.0 && !(spot.is_low && modifiers.disabled.crouch)
}

/// Whether a player can do less after a change.
pub fn is_setback(before: Modifiers, after: Modifiers) -> bool {
    let lost = |it: Modifiers| {
        [it.disabled.jump, it.disabled.crouch, it.disabled.sprint].map(u8::from).iter().sum::<u8>()
    };
    after.gravity > before.gravity.max(1.0) || lost(after) > lost(before)
}
