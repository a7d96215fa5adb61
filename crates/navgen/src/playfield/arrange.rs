//! Giving each state of each device its place in the world.

use waysmith_level::{DeviceId, Mechanism, State};
use waysmith_map::{Bounds, Contents, Entity, Names, Placement};
use waysmith_physics::{Appearance, Arrangement, Effects, Gate, GateId, Setting, Shapes, States};
use waysmith_wiring::{Admission, Wiring};

use super::gates::{Barrier, Gates, Lift, Look, TEAM, Trip};
use super::outline::Outline;
use crate::GenerateError;

/// Four times the entities that the engine can hold.
const MOST_GATES: usize = 8192;
/// Parents of parents are followed this far, which also ends a loop of them.
const DEEPEST_FAMILY: usize = 16;
/// A thicker door is more of a room, and gets no pair of waypoints.
const THICKEST_BARRIER: f32 = 96.0;

struct Arranger<'a> {
    shapes: Shapes<'a>,
    names: &'a Names<'a>,
    wiring: &'a Wiring,
    /// By device.
    looks: Vec<Vec<Look>>,
    gates: Gates,
}

pub fn arrange(
    shapes: Shapes,
    names: &Names,
    wiring: &Wiring,
) -> Result<(Gates, Arrangement), GenerateError> {
    let ids = || (0..wiring.devices.len() as u32).map(DeviceId);
    let doors = ids().filter(|id| matches!(wiring.devices[id.index()].mechanism, Mechanism::Door { .. }));
    let (of_device, barriers, lifts) = Default::default();
    let gates = Gates { devices: vec![None], of_device, doors: doors.zip(0..).collect(), barriers, lifts };
    let looks: Vec<Vec<Look>> = ids().map(|id| looks(shapes, wiring, id)).collect();
    if looks.iter().filter(|looks| looks.len() > 1).count() > MOST_GATES {
        return Err(GenerateError::TooManyMovers(MOST_GATES));
    }
    let mut arranger = Arranger { shapes, names, wiring, looks, gates };
    for id in ids().filter(|id| arranger.looks[id.index()].len() > 1).collect::<Vec<_>>() {
        arranger.gates.of_device.insert(id, arranger.gates.devices.len() as GateId);
        arranger.gates.devices.push(Some((id, arranger.looks[id.index()].clone())));
    }

    let mut arrangement = Arrangement::default();
    let mut parts = vec![Vec::new(); arranger.gates.devices.len()];
    for (index, entity) in shapes.map.entities.iter().enumerate() {
        if let Some(appearances) = arranger.appearances(index, entity) {
            for appearance in &appearances {
                appearance
                    .when
                    .iter()
                    .flatten()
                    .for_each(|(gate, _)| parts[usize::from(*gate)].push((entity, *appearance)));
            }
            arrangement.appearances.insert(index, appearances);
        }
    }
    arrangement.gates = parts.iter().zip(0..).map(|(parts, gate)| arranger.finish(gate, parts)).collect();
    Ok((arranger.gates, arrangement))
}

fn looks(shapes: Shapes, wiring: &Wiring, id: DeviceId) -> Vec<Look> {
    let (device, poses) = (&wiring.devices[id.index()], &wiring.facts[id.index()].poses);
    let stored = shapes.map.entities[device.label.entity as usize].placement();
    let resting = poses.iter().filter(|pose| pose.rests && device.states.contains(&pose.state)).count();
    let mut looks: Vec<Look> = Vec::new();
    for state in std::iter::once(device.start)
        .chain(device.states.iter().copied().filter(|state| *state != device.start))
    {
        let pose = poses.iter().find(|pose| pose.state == state);
        let placement = match (state, pose, &device.mechanism) {
            (State::Gone, ..) | (State::Off, _, Mechanism::Switch | Mechanism::Trigger { .. }) => None,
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
    looks.truncate(States::BITS as usize);
    looks
}

/// Where an entity is, and the state of its own gate that puts it there.
type OwnLook = (Placement, Option<(GateId, States)>);

impl Arranger<'_> {
    fn own(&self, entity: usize) -> Option<Vec<OwnLook>> {
        let device = self.wiring.device_of(entity)?;
        let gate = self.gates.of_device.get(&device);
        let looks = self.looks[device.index()].iter().enumerate();
        Some(
            looks
                .filter_map(|(bit, look)| Some((look.placement?, gate.map(|gate| (*gate, 1 << bit)))))
                .collect(),
        )
    }

    /// Whom a trigger or a team's barrier acts on.
    fn admission(&self, entity: &Entity) -> Admission {
        if entity.class() == "func_respawnroomvisualizer" {
            return match self
                .names
                .find(entity.text("respawnroomname"))
                .map(|room| room.number("teamnum") as u8)
            {
                Some(team @ (2 | 3)) => Admission::Team(team ^ 1),
                _ => Admission::Nobody,
            };
        }
        let is_filtered = entity.class().starts_with("trigger_") && entity.class() != "trigger_waterydeath";
        let Some(effects) = Effects::of(self.names, entity).filter(|_| is_filtered) else {
            return Admission::All;
        };
        match waysmith_wiring::admission(self.names, entity) {
            // In doubt a hazard is avoided and a ride is not counted on.
            Admission::Doubtful if effects.damage_rate > 0.0 => Admission::All,
            Admission::Doubtful => Admission::Nobody,
            admission => admission,
        }
    }

    /// `None` if it is always where the map has it.
    fn appearances(&self, index: usize, entity: &Entity) -> Option<Vec<Appearance>> {
        let entities = &self.shapes.map.entities;
        let team = match self.admission(entity) {
            Admission::Team(team) => Gates::of_team(team),
            Admission::All if self.wiring.device_of(index).is_some() || !entity.starts_disabled() => None,
            Admission::All if !entity.class().starts_with("trigger_") => None,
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

    fn finish(&mut self, id: GateId, parts: &[(&Entity, Appearance)]) -> Gate {
        let (mut helps, mut bears, mut is_only_solid) = (false, false, true);
        let looks = self.gates.devices[usize::from(id)].clone();
        for (entity, appearance) in parts {
            let effects = Effects::of(self.names, entity).unwrap_or_default();
            helps |= effects.teleport.is_some()
                || effects.push != glam::Vec3::ZERO
                || entity.class().contains("ladder");
            let is_solid = self.shapes.is_obstacle(entity);
            let is_wet = || {
                self.shapes
                    .map
                    .brushes_of(entity)
                    .iter()
                    .any(|brush| brush.contents.intersects(Contents::LIQUID))
            };
            let acts = entity.class().starts_with("trigger_") || entity.class().starts_with("env_");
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
            return Gate { every: 0b11, start: 0, clear: 0, only_obstructs: !helps, is_only_solid };
        };
        let those = |is_wanted: fn(&Look) -> bool| {
            Some(looks.iter().enumerate().filter(|(_, look)| is_wanted(look)).map(|(bit, _)| 1 << bit).sum())
                .filter(|bits| *bits != 0)
        };
        let open = those(|look| look.states.contains(&State::Open) || look.states.contains(&State::OpenBack));
        let clear = open.or(those(|look| look.placement.is_none())).unwrap_or(1);
        if bears {
            self.note_lift(id, device, &looks);
        }
        Gate {
            every: those(|_| true).unwrap_or(1),
            start: 1,
            clear,
            only_obstructs: !helps && !bears,
            is_only_solid,
        }
    }

    fn note_barrier(&mut self, gate: GateId, entity: &Entity, appearance: &Appearance, outline: Outline) {
        let (Some((own, bit)), Some((device, looks))) =
            (appearance.when[0], &self.gates.devices[usize::from(gate)])
        else {
            return;
        };
        let is_itself = std::ptr::eq(
            entity,
            &self.shapes.map.entities[self.wiring.devices[device.index()].label.entity as usize],
        );
        if own != gate || !is_itself {
            return;
        }
        // An open leaf stands beside the way and not across it.
        let is_leaf = entity.class().contains("rotating")
            && !looks[bit.trailing_zeros() as usize].states.contains(&State::Closed);
        // Nobody goes through a crate, although it can be broken.
        let is_thin =
            outline.is_slab() || (outline.thickness <= THICKEST_BARRIER && !entity.class().contains("break"));
        if !is_leaf && is_thin && outline.bounds.size().z >= outline.thickness.max(24.0) {
            let conditions = appearance.when.into_iter().flatten();
            let when = conditions
                .fold(Setting::EMPTY, |when, (gate, states)| when.with(gate, states).unwrap_or(when));
            self.gates.barriers.push(Barrier { gate, when, outline });
        }
    }

    fn note_lift(&mut self, gate: GateId, device: DeviceId, looks: &[Look]) {
        let (facts, entity) =
            (&self.wiring.facts[device.index()], self.wiring.devices[device.index()].label.entity);
        let entity = &self.shapes.map.entities[entity as usize];
        let pose = |state: State| facts.poses.iter().find(|pose| pose.state == state);
        let bit =
            |state: State| looks.iter().position(|look| look.states.contains(&state)).map(|bit| 1 << bit);
        let trip = |(from, first): &(State, State)| {
            let mut states = vec![*from, *first];
            while !pose(states[states.len() - 1])?.rests {
                let is_onward =
                    |(at, next): &&(State, State)| *at == states[states.len() - 1] && !states.contains(next);
                states.push(facts.changes.iter().find(is_onward)?.1);
            }
            let path: Vec<Placement> =
                states.iter().map(|state| Some(pose(*state)?.placement)).collect::<Option<_>>()?;
            let is_worth_it =
                path[0].origin.distance(path[path.len() - 1].origin) > self.shapes.profile.server.step_height;
            (pose(*from)?.rests && is_worth_it).then_some(())?;
            let spaces =
                path.iter().map(|place| Bounds::of_solids(&self.shapes.solids(entity, *place))).collect();
            Some(Trip { from: bit(*from)?, to: bit(states[states.len() - 1])?, path, spaces })
        };
        let trips: Vec<Trip> = facts.changes.iter().filter_map(trip).collect();
        if !trips.is_empty() {
            self.gates.lifts.push(Lift { gate, device, trips });
        }
    }
}
