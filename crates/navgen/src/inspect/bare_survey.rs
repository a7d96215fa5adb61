//! A survey that has no waypoints yet. They take most of a level's time, and some questions do without.

use glam::Vec3;
use waysmith_level::Goal;
use waysmith_map::Bounds;
use waysmith_sim::{JumpEnvelope, MapWorld};

use super::crossings::avoids_survivable_hazard;
use super::inspector::Inspector;
use crate::anchors::{Anchors, ResolvedConfig};
use crate::error::GenerateError;
use crate::input::GenerateInput;
use crate::level_build::survey_from_spawns;
use crate::survey::{LinkCandidate, NodeId, Survey};

pub struct BareSurvey<'a> {
    pub(super) map_world: &'a MapWorld<'a>,
    pub(super) config: ResolvedConfig,
    pub(super) survey: Survey,
    pub(super) anchors: Anchors,
}

impl<'a> Inspector<'a> {
    /// `input` must be the one that the map world was built from.
    pub fn survey(self, input: GenerateInput) -> Result<BareSurvey<'a>, GenerateError> {
        let config = ResolvedConfig::new(self.map_world, input)?;
        let (survey, anchors) = survey_from_spawns(self.map_world, &config)?;
        Ok(BareSurvey { map_world: self.map_world, config, survey, anchors })
    }
}

impl BareSurvey<'_> {
    /// Whether the floor keeps away from a hazard that a player might get through.
    pub fn avoids_survivable_hazard(&self) -> bool {
        avoids_survivable_hazard(self.map_world, |space| self.survey.lattice.within(space).next().is_some())
    }

    /// Whether players must go to the goal, and nothing that was surveyed comes near it.
    pub fn is_far_from_goal(&self) -> bool {
        let goal = self.config.goal(self.map_world, |ending| !self.is_far_from(&ending.goal()));
        goal.is_some_and(|goal| self.is_far_from(&goal))
    }

    fn is_far_from(&self, goal: &Goal) -> bool {
        let (map_world, Survey { lattice, candidates, arrivals, modifiers, .. }) =
            (self.map_world, &self.survey);
        let is_fired = map_world.entity_io().wires.iter().any(|wire| Some(wire.to) == goal.device);
        let may_move =
            goal.entity.as_ref().is_some_and(|it| !map_world.entity(it).text("parentname").is_empty());
        if is_fired || may_move {
            return false;
        }
        let volume = match &goal.entity {
            Some(label) => map_world.bounds(label.entity as usize).union(Bounds::around([goal.position])),
            None => Bounds::around([goal.position]),
        };
        let profile = &map_world.world().profile;
        let jump = JumpEnvelope::under(profile, modifiers.best(), true);
        // Players may fall through the goal from any height, and a trigger may throw or drop them from any depth.
        let column = volume.grown(Vec3::new(jump.reach(0.0), jump.reach(0.0), f32::INFINITY));
        let lowest = volume.min.z
            - profile.body.standing_height
            - jump.highest_ledge()
            - map_world.box_steps().iter().map(|step| step.height).sum::<f32>();
        let near = Bounds { min: column.min.with_z(lowest), ..column };
        let space_of = |ends: [NodeId; 2]| Bounds::around(ends.map(|end| lattice[end].spot.position));
        let passes_near = |it: &LinkCandidate<NodeId>| {
            space_of([it.from, it.to]).touches(if it.via.is_some() { &column } else { &near })
        };
        !lattice.ids().any(|node| space_of([node, node]).touches(&near))
            && !candidates.iter().any(passes_near)
            && !arrivals.iter().any(|(_, landing)| Bounds::around([landing.position]).touches(&column))
    }
}
