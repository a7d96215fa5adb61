//! Spawns and teleport destinations: the places where the game puts a player without checking for room.

use glam::Vec3;
use waysmith_entity_io::PlayerFilter;
use waysmith_game::{EntityClass, Hull, TouchEffect};
use waysmith_level::EntityRef;
use waysmith_physics::{BaseStates, World};
use waysmith_sim::{DEEPEST_FALL, GroundProbe, MapWorld};

use super::inspector::Inspector;
use crate::anchors::{HARMLESS_OVERLAP, ResolvedConfig, SpawnPoint, free_position_near, resting_spot};
use crate::error::GenerateError;
use crate::input::GenerateInput;
use crate::survey::{StraightFall, is_survivable};

/// How well a player's hull fits at a position, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PlayerFit {
    /// There is room to stand.
    Free,
    /// There is room only when crouched, or some way off.
    Wedged,
    /// There is no room anywhere near.
    Buried,
}

/// What goes wrong for a player who appears at a spawn and presses no key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpawnFault {
    InSolid(PlayerFit),
    /// A trigger kills the player.
    Hazard,
    /// A fall of this depth kills the player.
    Fall(f32),
    /// The player falls for ever.
    Void,
    /// The player slides, and comes to no floor.
    Slope,
}

/// A spawn entity that the level is generated from.
#[derive(Clone, Debug)]
pub struct SpawnCheck {
    pub label: EntityRef,
    pub team: Option<u8>,
    /// Where the player comes to rest, if anywhere.
    pub landing: Option<Vec3>,
    pub fault: Option<SpawnFault>,
}

/// A teleport trigger that takes players.
#[derive(Clone, Debug)]
pub struct Teleporter {
    pub label: EntityRef,
    /// The trigger's target, if the map has one of that name.
    pub destination: Option<EntityRef>,
    /// The fit at the destination. With a landmark, players arrive elsewhere and are assumed to fit.
    pub fit: PlayerFit,
}

impl Inspector<'_> {
    /// Checks each spawn that the level would be generated from, except an arrival and starts that are only a position.
    pub fn spawns(self, input: GenerateInput) -> Result<Vec<SpawnCheck>, GenerateError> {
        let spawns = ResolvedConfig::new(self.map_world, input)?.spawns(self.map_world)?;
        Ok(spawns.iter().filter_map(|spawn| check_spawn(self.map_world, spawn)).collect())
    }

    /// What goes wrong for a player who comes from another map to a position, perhaps crouched.
    pub fn arrival_fault(self, feet: Vec3) -> Option<SpawnFault> {
        let world = self.map_world.world().based_on(BaseStates::Start);
        let probe = GroundProbe::new(&world);
        let has_room =
            |world: &World| free_position_near(world, probe.crouched, feet, HARMLESS_OVERLAP).is_some();
        if !has_room(&world) {
            // A door may come over open from the map before.
            return (!has_room(&world.based_on(BaseStates::Clear)))
                .then(|| SpawnFault::InSolid(fit_at(&world, feet)));
        }
        fall_fault(&probe, feet, resting_spot(&probe, feet).is_some())
    }

    /// Lists the teleporters in the order of the map's entities.
    pub fn teleporters(self) -> Vec<Teleporter> {
        let map_world = self.map_world;
        let (names, entities) = (map_world.names(), &map_world.shapes().map.entities);
        let [at_start, clear] =
            [BaseStates::Start, BaseStates::Clear].map(|base| map_world.world().based_on(base));
        let mut teleporters = Vec::new();
        for (index, trigger) in entities.iter().enumerate() {
            if EntityClass::of(trigger).touch != TouchEffect::Teleport
                || map_world.entity_io().players_admitted(names, trigger) == PlayerFilter::Nobody
            {
                continue;
            }
            let target = names.first(trigger.text("target"));
            let fit = if let Some(target) = target
                && names.first(trigger.text("landmark")).is_none()
            {
                let origin = entities[target].origin();
                fit_at(&at_start, origin).min(fit_at(&clear, origin))
            } else {
                PlayerFit::Free
            };
            let destination = target.map(|target| map_world.label(target));
            teleporters.push(Teleporter { label: map_world.label(index), destination, fit });
        }
        teleporters
    }
}

fn check_spawn(map_world: &MapWorld, spawn: &SpawnPoint) -> Option<SpawnCheck> {
    let label = map_world.label(spawn.index?);
    let world = spawn.world(map_world);
    let probe = GroundProbe::new(&world);
    let origin = spawn.entity.position;
    let landing = resting_spot(&probe, origin).map(|spot| spot.position);
    let stuck = match fit_at(&world, origin) {
        PlayerFit::Free if landing.is_some() => None,
        PlayerFit::Free | PlayerFit::Wedged => Some(SpawnFault::InSolid(PlayerFit::Wedged)),
        PlayerFit::Buried => Some(SpawnFault::InSolid(PlayerFit::Buried)),
    };
    let fault = fall_fault(&probe, origin, landing.is_some()).or(stuck);
    Some(SpawnCheck { label, team: spawn.team, landing, fault })
}

fn fit_at(world: &World, origin: Vec3) -> PlayerFit {
    let body = &world.profile.body;
    // A cage of exactly the player's size is meant to hold the player.
    let standing = Hull::new(body.width - 0.25, body.standing_height - 0.25);
    if free_position_near(world, standing, origin, HARMLESS_OVERLAP).is_some() {
        PlayerFit::Free
    } else if free_position_near(world, body.hull(true), origin, f32::INFINITY).is_some() {
        PlayerFit::Wedged
    } else {
        PlayerFit::Buried
    }
}

/// What goes wrong on the way down from a spawn.
fn fall_fault(probe: &GroundProbe, origin: Vec3, comes_to_rest: bool) -> Option<SpawnFault> {
    let (world, hull) = (probe.world, probe.crouched);
    let start = free_position_near(world, hull, origin, f32::INFINITY)?;
    let fall = StraightFall { start, landing: probe.sweep_down(hull, start, DEEPEST_FALL) };
    let effects = world.effects(hull, start, fall.landing.position - start);
    let kills_in_passing = effects.kills_on_touch(world.profile.body.health);
    if comes_to_rest && probe.is_displaced_by(&effects) {
        None
    } else if kills_in_passing || (effects.is_lethal() && !comes_to_rest) {
        Some(SpawnFault::Hazard)
    } else if comes_to_rest {
        let is_fatal =
            probe.spot(fall.landing).is_some_and(|spot| !is_survivable(probe, &spot, fall.depth()));
        is_fatal.then_some(SpawnFault::Fall(fall.depth()))
    } else if fall.is_endless() {
        Some(SpawnFault::Void)
    } else {
        Some(SpawnFault::Slope)
    }
}
