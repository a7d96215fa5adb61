//! The places at which the game puts a player without asking whether there is room: spawns, and teleports' ends.

use glam::Vec3;
use waysmith_entity_io::{PlayerFilter, admission};
use waysmith_game::{EntityClass, Hull, TouchEffect};
use waysmith_level::{EntityRef, MapConfig};
use waysmith_physics::{BaseStates, World};
use waysmith_sim::{DEEPEST_FALL, GroundProbe, MapWorld};

use crate::GenerateError;
use crate::anchors::{Choices, arrival, room_near};
use crate::survey::is_survivable;

/// The games free a player who is this far in a wall, or twice as far in a floor, without a hitch.
const HARMLESS_OVERLAP: f32 = 4.5;

/// How a player fits at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// With room to stand.
    Free,
    /// Only crouched, or after a shove.
    Wedged,
    /// Not at all.
    Buried,
}

/// What becomes of a player who appears at a spawn and touches no key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpawnFault {
    /// Stuck.
    InSolid(Fit),
    /// Killed by a trigger.
    Hazard,
    /// Killed by a fall of this depth.
    Fall(f32),
    /// Falling for ever.
    Void,
    /// Sliding, with no floor found to end on.
    Slope,
}

/// One spawn that the level is made from.
#[derive(Clone, Debug)]
pub struct SpawnCheck {
    /// Its entity.
    pub label: EntityRef,
    /// In a game with teams.
    pub team: Option<u8>,
    /// Where the player comes to rest, if anywhere.
    pub landing: Option<Vec3>,
    /// What is wrong with it.
    pub fault: Option<SpawnFault>,
}

/// A `trigger_teleport` that takes players.
#[derive(Clone, Debug)]
pub struct Teleporter {
    /// The trigger.
    pub label: EntityRef,
    /// The entity that it names, unless there is none.
    pub destination: Option<EntityRef>,
    /// At the destination. With a landmark, players arrive elsewhere, and are taken to fit.
    pub fit: Fit,
}

fn fit(world: &World, origin: Vec3) -> Fit {
    let body = &world.profile.body;
    // A cage of exactly the player's size is made to hold them.
    let standing = Hull::new(body.width - 0.25, body.standing_height - 0.25);
    if room_near(world, standing, origin, HARMLESS_OVERLAP).is_some() {
        Fit::Free
    } else if room_near(world, body.hull(true), origin, f32::INFINITY).is_some() {
        Fit::Wedged
    } else {
        Fit::Buried
    }
}

/// Those that are entities.
pub fn spawns(field: &MapWorld, author: &MapConfig) -> Result<Vec<SpawnCheck>, GenerateError> {
    let starts = Choices::resolve(field, author)?.spawns(field)?;
    let spawns = starts.iter().filter_map(|start| {
        let (world, origin) = (start.world(field), start.entity.position);
        let ground_probe = GroundProbe::new(&world);
        let landing = arrival(&ground_probe, origin).map(|spot| spot.position);
        let stuck = Some(fit(&world, origin)).filter(|fit| *fit != Fit::Free).map(SpawnFault::InSolid);
        let stuck = stuck.or(landing.is_none().then_some(SpawnFault::InSolid(Fit::Wedged)));
        let fault = fall(&ground_probe, origin, landing.is_some()).or(stuck);
        Some(SpawnCheck { label: field.label(start.index?), team: start.team, landing, fault })
    });
    Ok(spawns.collect())
}

fn fall(ground_probe: &GroundProbe, origin: Vec3, comes_to_rest: bool) -> Option<SpawnFault> {
    let (world, hull) = (ground_probe.world, ground_probe.crouched);
    let free = room_near(world, hull, origin, f32::INFINITY)?;
    let landing = ground_probe.sweep_down(hull, free, DEEPEST_FALL);
    let (depth, effects) = (free.z - landing.position.z, world.effects(hull, free, landing.position - free));
    // A trigger deals half a second's damage at the first touch.
    let kills_in_passing = effects.damage_rate / 2.0 >= world.profile.body.health;
    match ground_probe.spot(landing) {
        _ if comes_to_rest && ground_probe.is_displaced_by(&effects) => None,
        _ if kills_in_passing || (effects.is_lethal() && !comes_to_rest) => Some(SpawnFault::Hazard),
        Some(spot) if comes_to_rest => {
            (!is_survivable(ground_probe, &spot, depth)).then_some(SpawnFault::Fall(depth))
        }
        _ if comes_to_rest => None,
        _ if depth > DEEPEST_FALL - 1.0 => Some(SpawnFault::Void),
        _ => Some(SpawnFault::Slope),
    }
}

/// In the order of the map.
pub fn teleporters(field: &MapWorld) -> Vec<Teleporter> {
    let (names, entities) = (field.names(), &field.shapes().map.entities);
    let worlds = [BaseStates::Start, BaseStates::Clear].map(|base| field.world().based_on(base));
    let triggers = entities
        .iter()
        .enumerate()
        .filter(|(_, entity)| EntityClass::of(entity).touch == TouchEffect::Teleport);
    let for_players = triggers.filter(|(_, trigger)| admission(names, trigger) != PlayerFilter::Nobody);
    let teleporters = for_players.map(|(index, trigger)| {
        let target = names.first(trigger.text("target"));
        let origin = target.filter(|_| names.first(trigger.text("landmark")).is_none());
        let fits = origin
            .into_iter()
            .flat_map(|at| worlds.iter().map(move |world| fit(world, entities[at].origin())));
        let destination = target.map(|target| field.label(target));
        Teleporter { label: field.label(index), destination, fit: fits.min().unwrap_or(Fit::Free) }
    });
    teleporters.collect()
}
