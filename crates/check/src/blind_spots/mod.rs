//! All that a map has which is not modelled, with what each thing may do, where, and from when.
//!
//! `entities` finds those that the entity table describes, and `missing` the files that were not found. `live` tells
//! which parts of the entity I/O can come about at all.

mod entities;
mod live;
mod missing;
mod throws;

use std::collections::BTreeMap;

use glam::Vec3;
use waysmith_game::{EntityClass, Influence};
use waysmith_level::{EntityRef, Level, UnmodelledEntity};
use waysmith_map::Bounds;

pub use self::entities::LooseObject;
pub use self::missing::missing_models;
use crate::context::CheckContext;
use crate::wording::{entity, quoted};

#[derive(Clone, Copy, PartialEq)]
pub enum BlindSpotKind {
    /// A solid prop whose model is missing.
    MissingModel,
    MissingInstance,
    /// An entity, or one of its keys or inputs.
    Entity,
}

/// What sets a blind spot off. It stays active from then on.
#[derive(Clone, Copy, PartialEq)]
pub enum Cue {
    /// It is active from the start.
    Start,
    /// A player touches this volume.
    Touch(Bounds),
    /// The one of the level's `unknowns` with this index gets an input.
    Input(usize),
}

#[derive(Clone)]
pub struct BlindSpot {
    pub kind: BlindSpotKind,
    pub influences: &'static [Influence],
    /// Where it may act on players. [`Bounds::WORLD`] stands for everywhere.
    pub reach: Bounds,
    pub cue: Cue,
    /// For a push, its own volume. Whoever gets into that is carried to the reach.
    pub thrown_from: Option<Bounds>,
    pub position: Vec3,
    pub entity: Option<EntityRef>,
    /// A clause that names it, and says what is not known.
    pub description: String,
}

impl BlindSpot {
    pub fn may(&self, influence: Influence) -> bool {
        self.influences.contains(&influence)
    }

    /// Whether it may keep a player from following a route through its reach.
    fn may_stop_players(&self) -> bool {
        use Influence::{Disarm, Hinder, Hurt, Solid, Teleport};
        [Solid, Hinder, Hurt, Teleport, Disarm].into_iter().any(|influence| self.may(influence))
    }

    /// Whether it may take players to where they could not get otherwise.
    pub fn may_move_players(&self) -> bool {
        use Influence::{Carry, Relocate, Solid, Teleport};
        [Solid, Carry, Teleport, Relocate].into_iter().any(|influence| self.may(influence))
    }
}

pub struct BlindSpots {
    spots: Vec<BlindSpot>,
    /// For each spot, whether players or the map can set it off.
    is_live: Vec<bool>,
    /// The same for each of the level's `unknowns`.
    live_unknowns: Vec<bool>,
    /// For an entity, the first live unknown that may change it for the better.
    helpers: BTreeMap<u32, usize>,
    /// Those that players get to.
    pub loose_objects: Vec<LooseObject>,
}

/// A clause that names an unmodelled part of the entity I/O.
pub fn describe_unmodelled(level: &Level, unknown: &UnmodelledEntity) -> String {
    let detail =
        if unknown.detail.is_empty() { String::new() } else { format!(" ({})", quoted(&unknown.detail)) };
    let label = &level.devices[unknown.device.index()].label;
    format!("{} is not modelled: {}{detail}", entity(label), unknown.cause.description())
}

impl BlindSpots {
    pub fn of(context: &CheckContext) -> Self {
        let mut spots = entities::all(context);
        spots.extend(missing::instances(context.level));
        spots.extend(missing_models(context.input));
        spots.extend(missing::loose_models(context.map_world));
        let live_unknowns = live::unknowns(context);
        let is_live = |spot: &BlindSpot| match spot.cue {
            Cue::Start => true,
            Cue::Touch(volume) => context.is_near_floor(&context.reachable, volume),
            Cue::Input(unknown) => live_unknowns[unknown],
        };
        let (level, mut helpers) = (context.level, BTreeMap::new());
        let helped = live::helped_devices(level, &live_unknowns);
        for (index, unknown) in level.unknowns.iter().enumerate().filter(|(index, _)| live_unknowns[*index]) {
            for device in unknown.affects.iter().filter(|device| helped.contains(device)) {
                helpers.entry(level.devices[device.index()].label.entity).or_insert(index);
            }
        }
        let mut loose_objects = entities::loose_objects(context);
        loose_objects.retain(|loose| context.is_near_floor(&context.reachable, loose.bounds));
        Self { is_live: spots.iter().map(is_live).collect(), spots, live_unknowns, helpers, loose_objects }
    }

    /// Those that players or the map can set off.
    pub fn live(&self) -> impl Iterator<Item = &BlindSpot> {
        self.spots.iter().zip(&self.is_live).filter(|(_, is_live)| **is_live).map(|(spot, _)| spot)
    }

    /// All that could stop a player, each with its reach and its cue.
    pub fn blockers(&self) -> impl Iterator<Item = &BlindSpot> {
        self.spots.iter().filter(|spot| spot.may_stop_players())
    }

    /// Those that wait for a touch or an input which players, as modelled, cannot give.
    pub fn dormant(&self) -> impl Iterator<Item = &BlindSpot> {
        self.spots.iter().zip(&self.is_live).filter(|(_, is_live)| !**is_live).map(|(spot, _)| spot)
    }

    /// The index of an unknown that may move or activate an entity.
    pub fn unknown_helping(&self, entity: &EntityRef) -> Option<usize> {
        self.helpers.get(&entity.entity).copied()
    }

    /// A copy of a level in which the unknowns that nothing sets off affect nothing.
    pub fn without_dormant_unknowns(&self, level: &Level) -> Level {
        live::restricted(level, &self.live_unknowns)
    }

    /// The clauses for what the game's maps are built round, such as portals.
    pub fn missing_features(&self) -> impl Iterator<Item = &str> {
        let is_feature = |label: &EntityRef| EntityClass::named(&label.class).why.is_some();
        let features = self.spots.iter().filter(move |spot| spot.entity.as_ref().is_some_and(is_feature));
        features.map(|spot| spot.description.as_str())
    }

    /// Each solid prop of unknown shape.
    pub fn props(&self) -> impl Iterator<Item = &BlindSpot> {
        self.spots
            .iter()
            .filter(|spot| spot.kind == BlindSpotKind::MissingModel && spot.may(Influence::Solid))
    }

    /// The words for the first live blind spot that has an influence somewhere in a space.
    pub fn acting_in(&self, influence: Influence, space: Bounds) -> Option<String> {
        let spot = self.live().find(|spot| spot.may(influence) && spot.reach.touches(&space))?;
        Some(spot.description.clone())
    }

    /// What might be solid at a place.
    pub fn solid_near(&self, position: Vec3) -> Option<String> {
        self.acting_in(Influence::Solid, Bounds::around([position]))
    }
}
