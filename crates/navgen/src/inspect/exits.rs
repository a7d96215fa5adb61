//! Why the game would ignore an exit.

use glam::Vec3;
use waysmith_game::{EntityRole, Hull, StartRule};
use waysmith_level::{
    Activation, Control, DeviceId, DeviceInput, EntityRef, LinkKind, Mechanism, WaypointId,
};
use waysmith_map::{Bounds, Contents, Solid};
use waysmith_physics::Collider;
use waysmith_sim::{MapWorld, USE_REACH};

use super::inspection::Inspection;
use crate::ends::{Ending, EndingKind, feet_touching, landmark_of, transition_volumes};
use crate::survey::{NodeId, SPACING};

/// How far from a landmark floor is looked for that has it in sight.
const LANDMARK_SURROUNDINGS: f32 = 256.0;
/// In bytes.
const LONGEST_NAME: usize = 31;
/// A running player is found in a trigger up to a tick's run past its edge.
const RUN_PER_TICK: f32 = 8.0;
/// In units a second.
const TOP_SPEED: f32 = 1000.0;
/// In seconds. With more time, something may carry a player anywhere.
const LONGEST_DELAY: f32 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub enum ExitFault {
    NoMap,
    NoLandmark,
    /// The game cuts the value of this key short, and so does not find what it names.
    TooLong(&'static str),
    /// A player who fires it at `feet` touches none of its transition volumes. The game tries only once.
    OutsideVolume {
        volume: EntityRef,
        feet: Vec3,
        /// False if it can also be fired from inside.
        is_always: bool,
    },
}

struct Volume(Collider);

impl Volume {
    fn of(map_world: &MapWorld, entities: &[usize]) -> Self {
        let shapes = map_world.shapes();
        let entities = entities.iter().map(|index| &shapes.map.entities[*index]);
        let solids = entities.flat_map(|entity| shapes.solids(entity, entity.placement()));
        Self(Collider::new(solids.map(|solid| Solid { contents: Contents::SOLID, ..solid })))
    }

    fn is_touched(&self, hull: Hull, feet: Vec3) -> bool {
        self.0.sweep(hull, feet, Vec3::ZERO, Contents::SOLID).started_solid
    }

    /// Where a player first touches it on the way between two places.
    fn entry(&self, hull: Hull, from: Vec3, to: Vec3) -> Option<Vec3> {
        let trace = self.0.sweep(hull, from, to - from, Contents::SOLID);
        (trace.hit() && !trace.started_solid).then_some(trace.end)
    }
}

impl Inspection<'_> {
    pub fn exit_fault(&self, exit: &Ending) -> Option<ExitFault> {
        let entity = self.map_world.entity(&exit.label);
        // In a game without level transitions, a bare exit only marks the goal.
        let is_only_a_mark = self.map_world.shapes().profile.start_rule() == StartRule::AnySpawn
            && entity.text("landmark").is_empty();
        if exit.kind != EndingKind::Exit || is_only_a_mark {
            None
        } else if entity.text("map").is_empty() {
            Some(ExitFault::NoMap)
        } else if let Some(key) =
            ["map", "landmark"].into_iter().find(|key| entity.text(key).len() > LONGEST_NAME)
        {
            Some(ExitFault::TooLong(key))
        } else if landmark_of(self.map_world, entity).is_none() {
            Some(ExitFault::NoLandmark)
        } else {
            self.outside_volume(exit.device, &self.fixed_volumes(&exit.label))
        }
    }

    /// The landmark of an exit without a transition volume, if it has no way or line of sight to the exit.
    pub fn hidden_landmark(&self, exit: &Ending) -> Option<EntityRef> {
        let entity = self.map_world.entity(&exit.label);
        let landmark = self
            .map_world
            .label(landmark_of(self.map_world, entity).filter(|_| exit.kind == EndingKind::Exit)?);
        let around = Bounds::around([landmark.position]).grown(Vec3::splat(LANDMARK_SURROUNDINGS));
        let is_seen = |feet: Vec3| {
            let eye = feet + Vec3::Z * self.probe().crouched.height();
            self.is_line_free(eye, landmark.position.move_towards(eye, 2.0))
        };
        let is_hidden = transition_volumes(self.map_world, entity).is_empty()
            && self.waypoint_below(landmark.position).is_none()
            && !is_seen(exit.label.position)
            && !self.floor_within(around).any(|(feet, _)| is_seen(feet));
        is_hidden.then_some(landmark)
    }

    /// The transition volume that a player who fires an exit here should be in, and is not.
    pub fn missed_volume(&self, exit: &EntityRef, feet: Vec3) -> Option<EntityRef> {
        let volumes = self.fixed_volumes(exit);
        let first = self.map_world.label(*volumes.first()?);
        (!Volume::of(self.map_world, &volumes).is_touched(self.running_hull(), feet)).then_some(first)
    }

    /// The waypoints of the floor from which a standing player touches a box.
    pub fn waypoints_in(&self, bounds: Bounds) -> impl Iterator<Item = WaypointId> {
        self.floor_within(feet_touching(bounds, self.probe().standing)).map(|(_, waypoint)| waypoint)
    }

    fn running_hull(&self) -> Hull {
        let standing = self.probe().standing;
        Hull::new((standing.half.x + RUN_PER_TICK) * 2.0, standing.height())
    }

    fn has_parent(&self, entity: usize) -> bool {
        self.map_world.names().parent_of(&self.map_world.shapes().map.entities[entity]).is_some()
    }

    /// An exit's transition volumes, or none if one of them may move.
    fn fixed_volumes(&self, exit: &EntityRef) -> Vec<usize> {
        let volumes = transition_volumes(self.map_world, self.map_world.entity(exit));
        let is_fixed = |index: &usize| !self.has_parent(*index);
        if EntityRole::of(self.map_world.entity(exit)) == EntityRole::ChangeLevel
            && volumes.iter().all(is_fixed)
        {
            volumes
        } else {
            Vec::new()
        }
    }

    fn outside_volume(&self, exit: DeviceId, volumes: &[usize]) -> Option<ExitFault> {
        let level = &self.level;
        let label = self.map_world.label(*volumes.first()?);
        let volume = Volume::of(self.map_world, volumes);
        let mut may_be_inside = level.unknowns.iter().any(|unknown| unknown.affects.contains(&exit));
        let has_teleport = level.links.iter().any(|link| link.kind == LinkKind::Teleport);
        let mut outside = None;
        for control in level.buttons.iter().chain(&level.triggers) {
            let mut firings = control.effects.iter().filter(|it| {
                it.device == exit && matches!(it.input, DeviceInput::Finish | DeviceInput::Touch)
            });
            let Some(first) = firings.next() else { continue };
            // Otherwise nothing says where the player is by then.
            let delay = firings.clone().map(|it| it.delay).fold(first.delay, f32::max);
            let is_soon = (delay == 0.0 || (delay <= LONGEST_DELAY && !has_teleport))
                && !first.on_leaving
                && firings.all(|it| !it.on_leaving)
                && control.by.iter().all(|by| matches!(by, Activation::Touch | Activation::Use))
                && !self.has_parent(control.label.entity as usize);
            if !is_soon {
                may_be_inside = true;
                continue;
            }
            let entries = if delay == 0.0 { self.entries(control) } else { Vec::new() };
            if entries.is_empty() {
                let reach = self.reach_of(control).grown(Vec3::splat(delay * TOP_SPEED));
                let meets = |it: &usize| {
                    feet_touching(self.map_world.bounds(*it), self.running_hull()).touches(&reach)
                };
                if volumes.iter().any(meets) {
                    may_be_inside = true;
                } else {
                    outside.get_or_insert(control.label.position);
                }
            }
            for feet in entries {
                if volume.is_touched(self.running_hull(), feet) {
                    may_be_inside = true;
                } else {
                    outside.get_or_insert(feet);
                }
            }
        }
        Some(ExitFault::OutsideVolume { volume: label, feet: outside?, is_always: !may_be_inside })
    }

    /// The space in which the feet are of a player who works a control.
    fn reach_of(&self, control: &Control) -> Bounds {
        // The game allows a little more than the generator counts on.
        let reach = if control.by.contains(&Activation::Use) { USE_REACH + RUN_PER_TICK } else { 0.0 };
        let bounds = self.map_world.bounds(control.label.entity as usize);
        feet_touching(bounds.grown(Vec3::splat(reach)), self.probe().standing)
    }

    /// Where players who walk on the surveyed floor first touch a trigger. Empty for other controls, and for a
    /// trigger that may be enabled round a player.
    fn entries(&self, control: &Control) -> Vec<Vec3> {
        let (level, lattice, probe) = (&self.level, &self.survey.lattice, self.probe());
        let is_volume = matches!(
            level.devices[control.device.index()].mechanism,
            Mechanism::Trigger { .. } | Mechanism::Exit
        );
        let is_switched =
            || level.wires.iter().any(|wire| wire.to == control.device && wire.input != DeviceInput::Finish);
        if !is_volume || is_switched() {
            return Vec::new();
        }
        let shape = Volume::of(self.map_world, &[control.label.entity as usize]);
        let near = lattice.within(self.reach_of(control).grown(Vec3::splat(2.0 * SPACING)));
        let steps = near.flat_map(|from| lattice[from].neighbours().map(move |to| (from, to)));
        let entry = |(from, to): (NodeId, NodeId)| {
            let (from, to) = (&lattice[from].spot, &lattice[to].spot);
            shape.entry(probe.hull(from), from.position, to.position)
        };
        steps.filter_map(entry).collect()
    }
}
