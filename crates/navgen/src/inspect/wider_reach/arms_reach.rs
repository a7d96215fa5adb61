//! An upper bound on what players touch, use or shoot from the floor that they reach, or in a jump from it. The level
//! has only what can be done from a waypoint.

use std::collections::BTreeMap;

use glam::Vec3;
use waysmith_game::Hull;
use waysmith_level::{Activation, DeviceId, DeviceState, WaypointSet};
use waysmith_map::{Bounds, Contents, Solid};
use waysmith_physics::{BaseStates, World};
use waysmith_sim::{DEEPEST_FALL, GroundProbe, JumpEnvelope, USE_RADIUS};

use super::{Lead, leads};
use crate::anchors::{HARMLESS_OVERLAP, free_position_near, resting_spot};
use crate::inspect::{Inspection, Inspector};
use crate::survey::{Leap, NodeId, Survey};

/// So many of the nearest places are tried for one target.
const MAX_TAKE_OFFS: usize = 2000;
/// So many of an entity's brushes, in all its places, are tried.
const MAX_SOLIDS: usize = 16;

pub struct ArmsReach {
    /// Only what is stuck stands in the way.
    world: World,
    stuck: BTreeMap<DeviceId, DeviceState>,
    floor: Vec<NodeId>,
    /// What loose objects add to each take-off.
    step: f32,
}

impl ArmsReach {
    /// The `stuck` devices stay in the given states, and all others are out of the way.
    pub fn new(
        inspection: &Inspection,
        reached: &WaypointSet,
        stuck: &BTreeMap<DeviceId, DeviceState>,
        step: f32,
    ) -> Self {
        let world = inspection
            .map_world
            .world()
            .based_on(BaseStates::Absent)
            .with_solids(leads::stuck_solids(inspection, stuck));
        let Survey { lattice, zones, .. } = &inspection.survey;
        let is_reached = |id: &NodeId| {
            inspection.waypoint_of(*id).is_some_and(|it| reached[it.index()])
                && (zones.is_unconditional(*id)
                    || world.fits(world.profile.body.hull(true), lattice[*id].spot.position))
        };
        // The floor that is nearest to a waypoint may lie behind a door.
        let waypoints = inspection.waypoint_nodes.iter().zip(reached).filter(|(_, is_reached)| **is_reached);
        let mut floor = Vec::from_iter(waypoints.map(|(node, _)| *node).filter(is_reached));
        let mut is_known = vec![false; lattice.nodes.len()];
        let mut followed = 0;
        while let Some(&node) = floor.get(followed) {
            is_known[node.index()] = true;
            let unknown =
                lattice[node].neighbours().filter(|it| !std::mem::replace(&mut is_known[it.index()], true));
            floor.extend(unknown.filter(is_reached));
            followed += 1;
        }
        Self { floor, world, stuck: stuck.clone(), step }
    }

    /// How players may activate the entity with this index.
    pub fn lead_to(&self, inspection: &Inspection, entity: usize, by: Activation) -> Option<Lead> {
        let (map_world, shapes) = (inspection.map_world, inspection.map_world.shapes());
        let placements = leads::placements(map_world, &self.stuck, entity).into_iter();
        let solids = placements.flat_map(|placement| shapes.solids(&shapes.map.entities[entity], placement));
        solids.take(MAX_SOLIDS).find_map(|Solid { bounds, .. }| match by {
            // Something solid is touched from outside.
            Activation::Touch | Activation::Stay => {
                self.leap_at(inspection, bounds.grown(Vec3::splat(0.25)), 0.0)
            }
            Activation::Use => self.leap_at(inspection, bounds, USE_RADIUS),
            Activation::Shoot => self.shot_at(inspection, bounds),
            Activation::Box => None,
        })
    }

    fn leap_at(&self, inspection: &Inspection, volume: Bounds, reach: f32) -> Option<Lead> {
        let (profile, Survey { lattice, modifiers, .. }) = (&self.world.profile, &inspection.survey);
        let leap = |modifiers| Leap {
            world: &self.world,
            envelope: JumpEnvelope::under(profile, modifiers, true),
            volume,
            reach,
        };
        let works = |node: &NodeId| {
            let feet = lattice[*node].spot.position;
            let on_step = || self.world.sweep(profile.body.hull(true), feet, Vec3::Z * self.step).end;
            modifiers.at(*node).into_iter().map(leap).any(|leap| {
                let mut take_offs = std::iter::once(feet).chain((self.step > 0.0).then(on_step));
                let range = |rise| leap.envelope.longest_jump(rise);
                take_offs.any(|feet| leap.works_from(feet, range) || leap.works_off_edge(feet, range))
            })
        };
        let mut space = leap(modifiers.best()).surroundings();
        space.min.z -= self.step;
        let mut floor = self.nearest_floor(inspection, space, volume).into_iter().take(MAX_TAKE_OFFS);
        floor.find(works).map(|node| Lead::Move(lattice[node].spot.position))
    }

    /// Looks at a volume from a crouch, from standing, and from the top of a jump.
    fn shot_at(&self, inspection: &Inspection, volume: Bounds) -> Option<Lead> {
        let body = &self.world.profile.body;
        let top = body.standing_eye + JumpEnvelope::new(&self.world.profile, true).apex;
        let sees = |eye: Vec3| {
            [volume.centre(), volume.nearest(eye)].into_iter().any(|point| {
                let end = self.world.trace(Hull::POINT, eye, point - eye, Contents::BLOCKS_SHOTS).end;
                volume.nearest(end).distance(end) < 0.25
            })
        };
        let works = |feet: &Vec3| {
            let eye =
                |height: f32| self.world.sweep(Hull::POINT, *feet + Vec3::Z, Vec3::Z * height).end - Vec3::Z;
            [body.crouched_eye, body.standing_eye, top].into_iter().any(|height| sees(eye(height)))
        };
        let mut near = self.nearest_floor(inspection, Bounds::WORLD, volume);
        let far = near.split_off(near.len().min(MAX_TAKE_OFFS));
        let nodes = near.iter().chain(far.iter().step_by(far.len() / MAX_TAKE_OFFS + 1));
        nodes.map(|node| inspection.survey.lattice[*node].spot.position).find(works).map(Lead::Move)
    }

    /// The floor within a space, nearest to a volume first.
    fn nearest_floor(&self, inspection: &Inspection, space: Bounds, volume: Bounds) -> Vec<NodeId> {
        let feet = |node: &NodeId| inspection.survey.lattice[*node].spot.position;
        let mut floor =
            Vec::from_iter(self.floor.iter().copied().filter(|it| space.nearest(feet(it)) == feet(it)));
        floor.sort_by_cached_key(|node| volume.nearest(feet(node)).distance(feet(node)).to_bits());
        floor
    }

    /// The teleports that players may get into and that lead to unsurveyed floor or into the air, each with its destination.
    pub(super) fn teleports_onwards(&self, inspection: &Inspection) -> Vec<(Lead, Vec3)> {
        let leads_on_in = |probe: GroundProbe, end: Vec3| {
            // Whoever is crouched on the way in is crouched on the way out.
            if free_position_near(probe.world, probe.crouched, end, HARMLESS_OVERLAP).is_none() {
                return false;
            }
            // A player may touch something, or steer aside, before a fall ends.
            let fall = end.z - probe.sweep_down(probe.crouched, end, DEEPEST_FALL).position.z;
            fall > probe.standing.height()
                || (resting_spot(&probe, end).is_some() && inspection.waypoint_below(end).is_none())
        };
        let is_new = |end: Vec3| {
            leads_on_in(inspection.probe(), end) || leads_on_in(GroundProbe::new(&self.world), end)
        };
        let teleporters = Inspector::new(inspection.map_world).teleporters().into_iter();
        let jumped_into = teleporters.filter_map(|teleporter| {
            let end = teleporter.destination.filter(|end| is_new(end.position))?;
            Some((
                self.lead_to(inspection, teleporter.label.entity as usize, Activation::Touch)?,
                end.position,
            ))
        });
        jumped_into.collect()
    }
}
