//! Laying out the dynamic entities: where each map entity is in each state, and what each mover is to a player.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use waysmith_entity_io::{EntityIo, PlayerFilter};
use waysmith_game::{ClassFamily, ClassTrait, EntityClass, EntityRole, starts_disabled};
use waysmith_level::{DeviceId, DeviceState, Mechanism};
use waysmith_map::{Bounds, Contents, Entity, NameIndex, Placement};
use waysmith_physics::{Appearance, Dynamic, DynamicId, DynamicLayout, Shapes, StateSet, TriggerEffects};

use super::barrier::{Barrier, Outline};
use super::device_map::{DeviceMap, TEAM, team_state};
use super::error::WorldError;
use super::lift::{Lift, LiftTrip, ways_between_rests};
use super::poses::{PoseGroup, set_of};
use super::wired_effects;

/// Parents of parents are followed this far, which also ends a loop of them.
const DEEPEST_HIERARCHY: usize = 16;
/// A thicker door is more of a room, and gets no pair of waypoints.
const THICKEST_BARRIER: f32 = 96.0;
const LOWEST_BARRIER: f32 = 24.0;

/// All that is known of the entities that move, appear or disappear.
pub struct Movers {
    pub layout: DynamicLayout,
    pub devices: DeviceMap,
    pub barriers: Vec<Barrier>,
    pub lifts: Vec<Lift>,
}

pub fn build(shapes: Shapes, names: &NameIndex, io: &EntityIo) -> Result<Movers, WorldError> {
    let devices = DeviceMap::new(shapes, io)?;
    let wired_effects = wired_effects::find(shapes, io);
    let mut builder = LayoutBuilder {
        wired_effects: &wired_effects,
        shapes,
        names,
        io,
        devices: &devices,
        barriers: Vec::new(),
        lifts: Vec::new(),
    };
    let mut layout = DynamicLayout::default();
    let mut parts = vec![Vec::new(); devices.dynamic_count()];
    for (index, entity) in shapes.map.entities.iter().enumerate() {
        let Some(appearances) = builder.appearances(index, entity) else { continue };
        for appearance in &appearances {
            for (dynamic, _) in appearance.when.into_iter().flatten() {
                parts[usize::from(dynamic)].push((index, *appearance));
            }
        }
        layout.appearances.insert(index, appearances);
    }
    for (parts, dynamic) in parts.iter().zip(0..) {
        layout.dynamics.push(builder.classify(dynamic, parts));
    }
    let LayoutBuilder { barriers, lifts, .. } = builder;
    layout.wired_effects = wired_effects;
    let fall_filter = io.devices.iter().position(|device| device.mechanism == Mechanism::FallFilter);
    layout.fall_filter =
        fall_filter.and_then(|index| devices.dynamic_states(DeviceId(index as u32), &[DeviceState::On]));
    if let Some((dynamic, _)) = layout.fall_filter {
        let dynamic = &mut layout.dynamics[usize::from(dynamic)];
        *dynamic = Dynamic { only_obstructs: false, is_only_solid: false, ..*dynamic };
    }
    Ok(Movers { layout, devices, barriers, lifts })
}

struct LayoutBuilder<'a> {
    shapes: Shapes<'a>,
    names: &'a NameIndex<'a>,
    io: &'a EntityIo,
    devices: &'a DeviceMap,
    wired_effects: &'a BTreeMap<usize, TriggerEffects>,
    barriers: Vec<Barrier>,
    lifts: Vec<Lift>,
}

/// Where an entity is, and the state of its own dynamic entity that puts it there, if it has one.
type OwnPlace = (Placement, Option<(DynamicId, StateSet)>);

impl LayoutBuilder<'_> {
    /// The places of an entity, apart from what its parents do. `None` if it is not a device.
    fn own_places(&self, entity: usize) -> Option<Vec<OwnPlace>> {
        let device = self.io.device_of(entity)?;
        let dynamic = self.devices.dynamic_of(device);
        let groups = self.devices.groups(device).iter().enumerate();
        let places = groups
            .filter_map(|(bit, group)| Some((group.placement?, dynamic.map(|dynamic| (dynamic, 1 << bit)))));
        Some(places.collect())
    }

    /// Which players a trigger or a team's barrier acts on.
    fn affected_players(&self, index: usize, entity: &Entity) -> PlayerFilter {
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
        let own = TriggerEffects::of(self.names, entity).filter(|_| class.touch.is_filtered());
        let Some(effects) = self.wired_effects.get(&index).copied().or(own) else {
            return PlayerFilter::All;
        };
        match self.io.players_admitted(self.names, entity) {
            // When in doubt, a hazard is avoided, and a push or teleport is not relied on.
            PlayerFilter::Doubtful if effects.damage_rate > 0.0 => PlayerFilter::All,
            PlayerFilter::Doubtful => PlayerFilter::Nobody,
            admission => admission,
        }
    }

    /// The ancestors of an entity that move, nearest first.
    fn moving_parents(&self, index: usize, entity: &Entity) -> Vec<usize> {
        let ancestors = std::iter::successors(self.names.parent_of(entity), |parent| {
            self.names.parent_of(&self.shapes.map.entities[*parent])
        });
        let moves = |parent: usize| {
            self.io.device_of(parent).is_some_and(|id| !self.io.facts[id.index()].poses.is_empty())
        };
        ancestors.take(DEEPEST_HIERARCHY).filter(|&parent| parent != index && moves(parent)).collect()
    }

    /// Every place of an entity, for each combination of its own state, its parents' and the player's team.
    /// `None` if it is always where the map has it.
    fn appearances(&self, index: usize, entity: &Entity) -> Option<Vec<Appearance>> {
        let team = match self.affected_players(index, entity) {
            PlayerFilter::Team(team) => team_state(team),
            PlayerFilter::All if self.io.device_of(index).is_some() || !starts_disabled(entity) => None,
            PlayerFilter::All if EntityClass::of(entity).family != ClassFamily::Trigger => None,
            // A trigger that nothing ever enables, or something that acts on no player.
            PlayerFilter::All | PlayerFilter::Nobody | PlayerFilter::Doubtful => return Some(Vec::new()),
        };
        let own_places = self.own_places(index);
        let parents = self.moving_parents(index, entity);
        if own_places.is_none() && team.is_none() && parents.is_empty() {
            return None;
        }
        let mut appearances: Vec<Appearance> = own_places
            .unwrap_or_else(|| vec![(entity.placement(), None)])
            .into_iter()
            .map(|(placement, state)| Appearance { placement, when: [state.or(team), state.and(team)] })
            .collect();
        for parent in parents {
            let stored = self.shapes.map.entities[parent].placement();
            let places = self.own_places(parent).unwrap_or_default();
            for Appearance { placement, when: [first, second] } in std::mem::take(&mut appearances) {
                // An appearance has room for two conditions. With both in use, it stays where its parent starts.
                for (place, state) in places.iter().take(if second.is_some() { 1 } else { usize::MAX }) {
                    appearances.push(Appearance {
                        placement: placement.moved_with_parent(&stored, place),
                        when: [first.or(*state), second.or(first.and(*state))],
                    });
                }
            }
        }
        Some(appearances)
    }

    /// Works out what a dynamic entity is to a player, from `parts`: the map entities that depend on its state.
    /// Records it as a barrier or a lift if it is one.
    fn classify(&mut self, dynamic: DynamicId, parts: &[(usize, Appearance)]) -> Dynamic {
        // It has a teleport, a push, a ladder or water.
        let mut transports = false;
        let mut floors = BTreeSet::new();
        let mut is_only_solid = true;
        for (index, appearance) in parts {
            let entity = &self.shapes.map.entities[*index];
            let class = EntityClass::of(entity);
            let wired = self.wired_effects.get(index).copied();
            let effects = wired.or_else(|| TriggerEffects::of(self.names, entity)).unwrap_or_default();
            transports |= effects.teleport.is_some()
                || effects.push != Vec3::ZERO
                || effects.launch.is_some()
                || class.has_trait(ClassTrait::Ladder);
            let acts = matches!(class.family, ClassFamily::Trigger | ClassFamily::Effect);
            let brushes = self.shapes.map.brushes_of(entity);
            let is_liquid = brushes.iter().any(|brush| brush.contents.intersects(Contents::LIQUID));
            transports |= is_liquid;
            is_only_solid &= !acts && !transports;
            if self.shapes.is_obstacle(entity)
                && !is_liquid
                && let Some(outline) = Outline::of(&self.shapes.solids(entity, appearance.placement))
            {
                floors.extend((!outline.is_slab() && dynamic != TEAM).then_some(*index));
                if self.is_barrier(dynamic, *index, appearance, &outline) {
                    let when = appearance.when.into_iter().flatten().collect();
                    self.barriers.push(Barrier { dynamic, when, outline });
                }
            }
        }
        let has_floor = !floors.is_empty();
        let only_obstructs = !transports && !has_floor;
        let Some(device) = self.devices.device_of(dynamic) else {
            // Until a team is chosen, the player is in neither.
            return Dynamic { every: 0b11, start: 0, clear: 0, only_obstructs, is_only_solid };
        };
        if has_floor {
            // Its buttons and other small parts are nothing to ride on.
            let own = self.io.devices[device.index()].label.entity as usize;
            let is_large = |index: &usize| {
                self.shapes.model_bounds(&self.shapes.map.entities[*index]).size().truncate().min_element()
                    >= self.shapes.profile.body.width
            };
            floors.retain(is_large);
            floors.insert(own);
            let trips = Vec::from_iter(
                ways_between_rests(self.io, device)
                    .iter()
                    .filter_map(|way| self.lift_trip(device, way, &floors)),
            );
            if !trips.is_empty() {
                self.lifts.push(Lift { dynamic, device, trips });
            }
        }
        let groups = self.devices.groups(device);
        let start = 1;
        let open = set_of(groups, |group| {
            group.states.contains(&DeviceState::Open) || group.states.contains(&DeviceState::OpenBack)
        });
        let absent = set_of(groups, |group| group.placement.is_none());
        let clear = [open, absent].into_iter().find(|states| *states != 0).unwrap_or(start);
        Dynamic { every: set_of(groups, |_| true), start, clear, only_obstructs, is_only_solid }
    }

    /// Whether a part is the dynamic entity itself, and not something that it carries, and stands across a way.
    fn is_barrier(
        &self,
        dynamic: DynamicId,
        entity: usize,
        appearance: &Appearance,
        outline: &Outline,
    ) -> bool {
        let (Some((owner, state)), Some(device)) = (appearance.when[0], self.devices.device_of(dynamic))
        else {
            return false;
        };
        if owner != dynamic || self.io.devices[device.index()].label.entity as usize != entity {
            return false;
        }
        let class = EntityClass::of(&self.shapes.map.entities[entity]);
        let group = &self.devices.groups(device)[state.trailing_zeros() as usize];
        // A door that has swung open stands beside the way and not across it.
        let has_swung_open =
            matches!(class.role, EntityRole::RotatingDoor | EntityRole::PropDoor | EntityRole::Rotator)
                && !group.states.contains(&DeviceState::Closed);
        // Nobody goes through a crate, although it can be broken.
        let is_thin = outline.is_slab()
            || (outline.thickness <= THICKEST_BARRIER && !class.has_trait(ClassTrait::Breakable));
        !has_swung_open && is_thin && outline.bounds.size().z >= outline.thickness.max(LOWEST_BARRIER)
    }

    /// The trip through these states. `floors` are the entities that riders may stand on. `None` if it ends no more than a step away.
    fn lift_trip(
        &self,
        device: DeviceId,
        states: &[DeviceState],
        floors: &BTreeSet<usize>,
    ) -> Option<LiftTrip> {
        let facts = &self.io.facts[device.index()];
        let pose = |state: DeviceState| facts.poses.iter().find(|pose| pose.state == state);
        let (from, last) = (*states.first()?, *states.last()?);
        let path: Vec<Placement> =
            states.iter().map(|state| Some(pose(*state)?.placement)).collect::<Option<_>>()?;
        let goes_far =
            path[0].origin.distance(path[path.len() - 1].origin) > self.shapes.profile.server.step_height;
        if !goes_far {
            return None;
        }
        let entity = &self.shapes.map.entities[self.io.devices[device.index()].label.entity as usize];
        let space_at = |place: &Placement| {
            let floors = floors.iter().map(|index| &self.shapes.map.entities[*index]);
            let solids = floors.flat_map(|it| {
                self.shapes.solids(it, it.placement().moved_with_parent(&entity.placement(), place))
            });
            Bounds::of_solids(&Vec::from_iter(solids))
        };
        let spaces = path.iter().map(space_at).collect();
        let bit_of = |state: DeviceState| {
            let has_it = |group: &PoseGroup| group.states.contains(&state);
            self.devices.groups(device).iter().position(has_it).map(|bit| 1 << bit)
        };
        Some(LiftTrip { from: bit_of(from)?, to: bit_of(last)?, path, spaces })
    }
}
