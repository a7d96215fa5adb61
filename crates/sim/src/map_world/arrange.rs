//! Giving each state of each device its place in the world.

use waysmith_entity_io::{EntityIo, PlayerFilter};
use waysmith_game::{ClassFamily, ClassTrait, EntityClass, EntityRole};
use waysmith_level::{DeviceId, DeviceState, Mechanism};
use waysmith_map::{Bounds, Contents, Entity, Names, Placement};
use waysmith_physics::{
    Appearance, Dynamic, DynamicId, DynamicLayout, Shapes, StateAssignment, StateSet, TriggerEffects,
};

use super::dynamics::{Barrier, Dynamics, Look, TEAM, team_state};
use super::error::WorldError;
use super::lift::{Lift, LiftTrip};
use super::outline::Outline;

/// Four times the entities that the engine can hold.
const MOST_DYNAMICS: usize = 8192;
/// Parents of parents are followed this far, which also ends a loop of them.
const DEEPEST_FAMILY: usize = 16;
/// A thicker door is more of a room, and gets no pair of waypoints.
const THICKEST_BARRIER: f32 = 96.0;

struct Arranger<'a> {
    shapes: Shapes<'a>,
    names: &'a Names<'a>,
    wiring: &'a EntityIo,
    /// By device.
    looks: Vec<Vec<Look>>,
    dynamics: Dynamics,
}

pub fn arrange(
    shapes: Shapes,
    names: &Names,
    wiring: &EntityIo,
) -> Result<(Dynamics, DynamicLayout), WorldError> {
    let ids = || (0..wiring.devices.len() as u32).map(DeviceId);
    let doors = ids().filter(|id| matches!(wiring.devices[id.index()].mechanism, Mechanism::Door { .. }));
    let (of_device, barriers, lifts) = Default::default();
    let dynamics =
        Dynamics { devices: vec![None], of_device, doors: doors.zip(0..).collect(), barriers, lifts };
    let looks: Vec<Vec<Look>> = ids().map(|id| looks(shapes, wiring, id)).collect();
    if looks.iter().filter(|looks| looks.len() > 1).count() > MOST_DYNAMICS {
        return Err(WorldError::TooManyMovers(MOST_DYNAMICS));
    }
    let mut arranger = Arranger { shapes, names, wiring, looks, dynamics };
    for id in ids().filter(|id| arranger.looks[id.index()].len() > 1).collect::<Vec<_>>() {
        arranger.dynamics.of_device.insert(id, arranger.dynamics.devices.len() as DynamicId);
        arranger.dynamics.devices.push(Some((id, arranger.looks[id.index()].clone())));
    }

    let mut arrangement = DynamicLayout::default();
    let mut parts = vec![Vec::new(); arranger.dynamics.devices.len()];
    for (index, entity) in shapes.map.entities.iter().enumerate() {
        if let Some(appearances) = arranger.appearances(index, entity) {
            for appearance in &appearances {
                appearance
                    .when
                    .iter()
                    .flatten()
                    .for_each(|(dynamic, _)| parts[usize::from(*dynamic)].push((entity, *appearance)));
            }
            arrangement.appearances.insert(index, appearances);
        }
    }
    arrangement.dynamics =
        parts.iter().zip(0..).map(|(parts, dynamic)| arranger.finish(dynamic, parts)).collect();
    Ok((arranger.dynamics, arrangement))
}

fn looks(shapes: Shapes, wiring: &EntityIo, id: DeviceId) -> Vec<Look> {
    let (device, poses) = (&wiring.devices[id.index()], &wiring.facts[id.index()].poses);
    let stored = shapes.map.entities[device.label.entity as usize].placement();
    let resting = poses.iter().filter(|pose| pose.rests && device.states.contains(&pose.state)).count();
    let mut looks: Vec<Look> = Vec::new();
    for state in std::iter::once(device.start)
        .chain(device.states.iter().copied().filter(|state| *state != device.start))
    {
        let pose = poses.iter().find(|pose| pose.state == state);
        let placement = match (state, pose, &device.mechanism) {
            (DeviceState::Gone, ..)
            | (DeviceState::Off, _, Mechanism::Switch | Mechanism::Trigger { .. }) => None,
            // A train that never rests again is still not always where it began.
            (_, Some(pose), _) if !pose.rests && !looks.is_empty() && (resting > 1 || looks.len() > 1) => {
                continue;
            }
            (_, pose, _) => Some(pose.map_or(stored, |pose| pose.placement)),
        };
        match looks.iter_mut().find(|look| look.placement == placement) {
            Some(look) => look.states.push(state),
            None => looks.push(Look { states: vec![state], placement }),
        }
    }
    looks.truncate(StateSet::BITS as usize);
    looks
}

/// Where an entity is, and the state of its own gate that puts it there.
type OwnLook = (Placement, Option<(DynamicId, StateSet)>);

impl Arranger<'_> {
    fn own(&self, entity: usize) -> Option<Vec<OwnLook>> {
        let device = self.wiring.device_of(entity)?;
        let dynamic = self.dynamics.of_device.get(&device);
        let looks = self.looks[device.index()].iter().enumerate();
        Some(
            looks
                .filter_map(|(bit, look)| {
                    Some((look.placement?, dynamic.map(|dynamic| (*dynamic, 1 << bit))))
                })
                .collect(),
        )
    }

    /// Whom a trigger or a team's barrier acts on.
    fn admission(&self, entity: &Entity) -> PlayerFilter {
        let class = EntityClass::of(entity);
        if class.role == EntityRole::TeamBarrier {
            return match self
                .names
                .find(entity.text("respawnroomname"))
                .map(|room| room.number("teamnum") as u8)
            {
                Some(team @ (2 | 3)) => PlayerFilter::Team(team ^ 1),
                _ => PlayerFilter::Nobody,
            };
        }
        let Some(effects) = TriggerEffects::of(self.names, entity).filter(|_| class.touch.is_filtered())
        else {
            return PlayerFilter::All;
        };
        match waysmith_entity_io::admission(self.names, entity) {
            // In doubt a hazard is avoided and a ride is not counted on.
            PlayerFilter::Doubtful if effects.damage_rate > 0.0 => PlayerFilter::All,
            PlayerFilter::Doubtful => PlayerFilter::Nobody,
            admission => admission,
        }
    }

    /// `None` if it is always where the map has it.
    fn appearances(&self, index: usize, entity: &Entity) -> Option<Vec<Appearance>> {
        let entities = &self.shapes.map.entities;
        let team = match self.admission(entity) {
            PlayerFilter::Team(team) => team_state(team),
            PlayerFilter::All if self.wiring.device_of(index).is_some() || !entity.starts_disabled() => None,
            PlayerFilter::All if EntityClass::of(entity).family != ClassFamily::Trigger => None,
            _ => return Some(Vec::new()),
        };
        let own = self.own(index);
        let family = std::iter::successors(self.names.parent_of(entity), |parent| {
            self.names.parent_of(&entities[*parent])
        });
        let is_mover = |parent: &usize| {
            *parent != index
                && self
                    .wiring
                    .device_of(*parent)
                    .is_some_and(|id| !self.wiring.facts[id.index()].poses.is_empty())
        };
        let carriers: Vec<usize> = family.take(DEEPEST_FAMILY).filter(is_mover).collect();
        if own.is_none() && team.is_none() && carriers.is_empty() {
            return None;
        }
        let own = own.unwrap_or_else(|| vec![(entity.placement(), None)]);
        let mut all: Vec<Appearance> = own
            .into_iter()
            .map(|(placement, state)| Appearance { placement, when: [state.or(team), state.and(team)] })
            .collect();
        for carrier in carriers {
            let (stored, places) = (entities[carrier].placement(), self.own(carrier).unwrap_or_default());
            let carry = |appearance: &Appearance| {
                // With two conditions already, it stays where its carrier starts.
                let places = places.iter().take(if appearance.when[1].is_some() { 1 } else { usize::MAX });
                let (appearance, [first, second]) = (*appearance, appearance.when);
                places.map(move |(place, state)| Appearance {
                    placement: appearance.placement.carried(&stored, place),
                    when: [first.or(*state), second.or(first.and(*state))],
                })
            };
            all = all.iter().flat_map(carry).collect();
        }
        Some(all)
    }

    fn finish(&mut self, id: DynamicId, parts: &[(&Entity, Appearance)]) -> Dynamic {
        let (mut helps, mut bears, mut is_only_solid) = (false, false, true);
        let looks = self.dynamics.devices[usize::from(id)].clone();
        for (entity, appearance) in parts {
            let effects = TriggerEffects::of(self.names, entity).unwrap_or_default();
            let class = EntityClass::of(entity);
            helps |= effects.teleport.is_some()
                || effects.push != glam::Vec3::ZERO
                || class.has_trait(ClassTrait::Ladder);
            let is_solid = self.shapes.is_obstacle(entity);
            let is_wet = || {
                self.shapes
                    .map
                    .brushes_of(entity)
                    .iter()
                    .any(|brush| brush.contents.intersects(Contents::LIQUID))
            };
            let acts = matches!(class.family, ClassFamily::Trigger | ClassFamily::Effect);
            is_only_solid &= !acts && !helps && !is_wet();
            let Some(outline) =
                is_solid.then(|| Outline::of(&self.shapes.solids(entity, appearance.placement))).flatten()
            else {
                continue;
            };
            bears |= !outline.is_slab() && id != TEAM;
            self.note_barrier(id, entity, appearance, outline);
        }
        let Some((device, looks)) = looks else {
            return Dynamic { every: 0b11, start: 0, clear: 0, only_obstructs: !helps, is_only_solid };
        };
        let those = |is_wanted: fn(&Look) -> bool| {
            Some(looks.iter().enumerate().filter(|(_, look)| is_wanted(look)).map(|(bit, _)| 1 << bit).sum())
                .filter(|bits| *bits != 0)
        };
        let open = those(|look| {
            look.states.contains(&DeviceState::Open) || look.states.contains(&DeviceState::OpenBack)
        });
        let clear = open.or(those(|look| look.placement.is_none())).unwrap_or(1);
        if bears {
            self.note_lift(id, device, &looks);
        }
        Dynamic {
            every: those(|_| true).unwrap_or(1),
            start: 1,
            clear,
            only_obstructs: !helps && !bears,
            is_only_solid,
        }
    }

    fn note_barrier(
        &mut self,
        dynamic: DynamicId,
        entity: &Entity,
        appearance: &Appearance,
        outline: Outline,
    ) {
        let (Some((own, bit)), Some((device, looks))) =
            (appearance.when[0], &self.dynamics.devices[usize::from(dynamic)])
        else {
            return;
        };
        let is_itself = std::ptr::eq(
            entity,
            &self.shapes.map.entities[self.wiring.devices[device.index()].label.entity as usize],
        );
        if own != dynamic || !is_itself {
            return;
        }
        let class = EntityClass::of(entity);
        // An open leaf stands beside the way and not across it.
        let is_leaf =
            matches!(class.role, EntityRole::RotatingDoor | EntityRole::PropDoor | EntityRole::Rotator)
                && !looks[bit.trailing_zeros() as usize].states.contains(&DeviceState::Closed);
        // Nobody goes through a crate, although it can be broken.
        let is_thin = outline.is_slab()
            || (outline.thickness <= THICKEST_BARRIER && !class.has_trait(ClassTrait::Breakable));
        if !is_leaf && is_thin && outline.bounds.size().z >= outline.thickness.max(24.0) {
            let conditions = appearance.when.into_iter().flatten();
            let when = conditions.fold(StateAssignment::EMPTY, |when, (dynamic, states)| {
                when.with(dynamic, states).unwrap_or(when)
            });
            self.dynamics.barriers.push(Barrier { dynamic, when, outline });
        }
    }

    fn note_lift(&mut self, dynamic: DynamicId, device: DeviceId, looks: &[Look]) {
        let (facts, entity) =
            (&self.wiring.facts[device.index()], self.wiring.devices[device.index()].label.entity);
        let entity = &self.shapes.map.entities[entity as usize];
        let pose = |state: DeviceState| facts.poses.iter().find(|pose| pose.state == state);
        let bit = |state: DeviceState| {
            looks.iter().position(|look| look.states.contains(&state)).map(|bit| 1 << bit)
        };
        let trip = |(from, first): &(DeviceState, DeviceState)| {
            let mut states = vec![*from, *first];
            while !pose(states[states.len() - 1])?.rests {
                let is_onward = |(at, next): &&(DeviceState, DeviceState)| {
                    *at == states[states.len() - 1] && !states.contains(next)
                };
                states.push(facts.changes.iter().find(is_onward)?.1);
            }
            let path: Vec<Placement> =
                states.iter().map(|state| Some(pose(*state)?.placement)).collect::<Option<_>>()?;
            let is_worth_it =
                path[0].origin.distance(path[path.len() - 1].origin) > self.shapes.profile.server.step_height;
            (pose(*from)?.rests && is_worth_it).then_some(())?;
            let spaces =
                path.iter().map(|place| Bounds::of_solids(&self.shapes.solids(entity, *place))).collect();
            Some(LiftTrip { from: bit(*from)?, to: bit(states[states.len() - 1])?, path, spaces })
        };
        let trips: Vec<LiftTrip> = facts.changes.iter().filter_map(trip).collect();
        if !trips.is_empty() {
            self.dynamics.lifts.push(Lift { dynamic, device, trips });
        }
    }
}
