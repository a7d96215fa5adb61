//! An upper bound on where players get beyond the floor that they are known to reach.
//!
//! A way out of that floor begins with a [`Lead`]: an [`Aid`] that the caller knows of, or one of the `leads` that
//! the map has. From there a `flood` covers the open space, with every jump as long and as high as ballistics allow.
//! So what the flood does not get to, no player gets to.

mod arms_reach;
mod flood;
mod leads;

use std::collections::BTreeMap;

use glam::Vec3;
use waysmith_level::{DeviceId, DeviceState, WaypointSet};
use waysmith_map::{Bounds, Contents};
use waysmith_physics::BaseStates;
use waysmith_physics::Collider;

pub use self::arms_reach::ArmsReach;
use self::flood::Flood;
use super::inspection::Inspection;
use super::spans::Spans;
use crate::survey::SPACING;

/// So many places are tried for a shot at one target.
const MAX_SIGHT_LINES: usize = 2000;
/// How far a flood round a gap reaches beyond it, and the largest share of the floor that it may cover.
const NEARBY: f32 = 512.0;
const MAX_NEARBY_SHARE: f32 = 0.125;

/// Something that may help players, in a way that the survey knows nothing of.
#[derive(Clone, Copy, Debug)]
pub enum Aid {
    /// They may jump from any point of this volume.
    Foothold(Bounds),
    /// They may jump from this high above any floor.
    Step(f32),
    /// It may take them from this volume to that position.
    Teleport(Bounds, Vec3),
}

/// How players may leave the floor that they reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lead {
    /// By the aid with this index.
    Aid(usize),
    /// On the lift or train with this entity index.
    Mover(usize),
    /// By a jump or a climb from this position, which may be possible but was not proved.
    Move(Vec3),
}

pub struct WiderReach {
    spans: Spans,
    /// For each span, the highest that feet get in it by way of a lead.
    heights: Vec<Option<(f32, Lead)>>,
    /// The floor that is gained.
    floor: Vec<(Vec3, Lead)>,
    body_height: f32,
    /// The first lead to floor that has waypoints, but none of those that are reached.
    pub to_other_waypoints: Option<Lead>,
    /// The lead that was being followed when the flood reached its limit. Any place may then be in reach.
    pub cut_short: Option<Lead>,
}

impl Inspection<'_> {
    /// Floods the map from the floor of the `reached` waypoints. The `stuck` devices stay in the given states,
    /// and all others do whatever helps. `objects` is the height of the loose objects at hand.
    pub fn wider_reach(
        &self,
        reached: &WaypointSet,
        stuck: &BTreeMap<DeviceId, DeviceState>,
        aids: &[Aid],
        objects: f32,
    ) -> (WiderReach, ArmsReach) {
        let mut flood = self.flood_within(self.world_bounds(), reached, stuck, aids);
        for (lead, landing) in leads::unproved_moves(self, reached) {
            flood.start_at(landing, lead);
        }
        let arms = ArmsReach::new(self, reached, stuck, objects);
        for (lead, destination) in arms.teleports_onwards(self) {
            flood.start_at(destination, lead);
        }
        (flood.run(), arms)
    }

    /// The index of an aid that may get players from the floor at `from` to a target, by a flood round those two alone.
    /// `None` proves nothing. It is not tried unless it is much quicker than a flood of the whole map.
    pub fn aid_nearby(&self, aids: &[Aid], from: Vec3, target: Bounds) -> Option<usize> {
        let world = self.world_bounds();
        let near = target.union(Bounds::around([from])).grown(Vec3::new(NEARBY, NEARBY, f32::INFINITY));
        let near = Bounds { min: near.min.max(world.min), max: near.max.min(world.max) };
        let cells = (near.size().truncate() / SPACING).element_product();
        if aids.is_empty() || cells > MAX_NEARBY_SHARE * self.survey.lattice.nodes.len() as f32 {
            return None;
        }
        let reached = vec![true; self.level.waypoints.len()];
        match self.flood_within(near, &reached, &BTreeMap::new(), aids).run().lead_to(target)? {
            Lead::Aid(index) => Some(index),
            Lead::Mover(_) | Lead::Move(_) => None,
        }
    }

    fn world_bounds(&self) -> Bounds {
        self.map_world.shapes().map.models.first().map_or(Bounds::WORLD, |world| Bounds::of_solids(world))
    }

    /// A flood that has been started from the reached floor.
    fn flood_within<'f>(
        &'f self,
        limits: Bounds,
        reached: &'f WaypointSet,
        stuck: &BTreeMap<DeviceId, DeviceState>,
        aids: &[Aid],
    ) -> Flood<'f> {
        let world = self.map_world.world().based_on(BaseStates::Absent);
        let spans = Spans::new(world, Collider::new(leads::stuck_solids(self, stuck)), limits);
        let mut flood = Flood::new(self, reached, spans, leads::passages(self, reached, stuck, aids));
        let step = aids.iter().enumerate().find_map(|(index, aid)| match aid {
            Aid::Step(height) => Some((*height, Lead::Aid(index))),
            Aid::Foothold(_) | Aid::Teleport(..) => None,
        });
        flood.start_on_reached_floor(step);
        flood
    }
}

impl WiderReach {
    /// How players may get near enough to a volume to touch or use it.
    pub fn lead_to(&self, target: Bounds) -> Option<Lead> {
        if target == Bounds::EMPTY {
            return None;
        }
        let near = target.grown(Vec3::splat(2.0 * SPACING));
        self.spans.under(near).find_map(|index| {
            let (span, (height, lead)) = (self.spans.all[index], (*self.heights.get(index)?)?);
            let head = (height + self.body_height).min(span.top + 2.0 * SPACING);
            let eye = span.at(target.centre().z.min(head).max(span.bottom + 1.0));
            (near.nearest(eye) == eye && self.spans.sees(eye, target, Contents::BLOCKS_USE)).then_some(lead)
        })
    }

    /// How players may get to new floor from which they can shoot at a volume.
    pub fn lead_in_sight_of(&self, target: Bounds) -> Option<Lead> {
        let mut samples = self.floor.iter().step_by(self.floor.len() / MAX_SIGHT_LINES + 1);
        let sees =
            |feet: Vec3| self.spans.sees(feet + Vec3::Z * 2.0 * SPACING, target, Contents::BLOCKS_SHOTS);
        samples.find(|(feet, _)| sees(*feet)).map(|(_, lead)| *lead)
    }
}
