//! Volumes that hurt, push or teleport a player who touches them.

use glam::Vec3;
use waysmith_map::{Bounds, Contents, Entity, Map, Names, Placement, Solid};

use crate::{Collider, Hull};

/// Health a second from which a trigger is a hazard rather than a nuisance.
const LETHAL_DAMAGE_RATE: f32 = 25.0;
/// Each level can hold five filters, and filters can name each other.
const DEEPEST_FILTER: u32 = 3;

/// Where a teleport sends the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Teleport {
    /// To this place.
    To(Vec3),
    /// By this much, as a teleport with a landmark does.
    By(Vec3),
}

/// What some triggers do together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effects {
    /// Health lost each second.
    pub damage_rate: f32,
    /// Horizontally a velocity; vertically an acceleration.
    pub push: Vec3,
    /// The first of the teleports.
    pub teleport: Option<Teleport>,
}

impl Effects {
    /// Whether the damage is too much to walk through.
    pub fn is_lethal(&self) -> bool {
        self.damage_rate >= LETHAL_DAMAGE_RATE
    }
}

pub(crate) struct Triggers {
    collider: Collider,
    /// For each piece, an index into `effects`.
    owners: Vec<usize>,
    effects: Vec<Effects>,
}

impl Triggers {
    pub fn new(map: &Map, names: &Names) -> Self {
        let (mut solids, mut owners, mut effects) = (Vec::new(), Vec::new(), Vec::new());
        for (entity, effect) in
            map.entities.iter().filter_map(|entity| Some((entity, effect_of(names, entity)?)))
        {
            let placed = map.placed_solids(entity).into_iter();
            solids.extend(placed.map(|solid| Solid { contents: Contents::SOLID, ..solid }));
            owners.resize(solids.len(), effects.len());
            effects.push(effect);
        }
        Self { collider: Collider::new(solids), owners, effects }
    }

    #[inline]
    pub fn effects(&self, hull: Hull, start: Vec3, delta: Vec3) -> Effects {
        let mut total = Effects::default();
        if !Bounds::around([start, start + delta]).grown(hull.half * 2.0).touches(&self.collider.bounds()) {
            return total;
        }
        let mut touched = arrayvec::ArrayVec::<usize, 16>::new();
        self.collider.for_each_touched(hull, start, delta, Contents::SOLID, |piece| {
            // A trigger of several brushes acts once.
            let owner = self.owners[piece];
            if !touched.contains(&owner) {
                _ = touched.try_push(owner);
                let effect = self.effects[owner];
                total.damage_rate += effect.damage_rate;
                total.push += effect.push;
                total.teleport = total.teleport.or(effect.teleport);
            }
        });
        total
    }
}

fn effect_of(names: &Names, entity: &Entity) -> Option<Effects> {
    const PLAYERS_OR_EVERYTHING: u32 = 1 | 64;
    const PUSHES_ONCE: u32 = 128;
    let mut effects = Effects::default();
    match entity.class() {
        "trigger_waterydeath" => effects.damage_rate = LETHAL_DAMAGE_RATE,
        _ if !entity.has_flag(PLAYERS_OR_EVERYTHING) => return None,
        "trigger_hurt" => {
            let doubles = entity.number("damagemodel") == 1.0 && entity.number("damage") > 0.0;
            let cap = if doubles { entity.number("damagecap") } else { 0.0 };
            effects.damage_rate = entity.number("damage").max(cap);
        }
        "trigger_push" if !entity.has_flag(PUSHES_ONCE) => {
            let speed = Some(entity.number("speed")).filter(|speed| *speed != 0.0).unwrap_or(100.0);
            effects.push = Placement::rotation(entity.vector("pushdir")) * Vec3::X * speed.clamp(-1e5, 1e5);
        }
        "trigger_teleport" => {
            let target = names.find(entity.text("target"))?.origin();
            effects.teleport = Some(match names.find(entity.text("landmark")) {
                Some(landmark) => Teleport::By(target - landmark.origin()),
                None => Teleport::To(target),
            });
        }
        _ => return None,
    }
    let acts = effects != Effects::default() && !entity.starts_disabled();
    // In doubt a hazard is avoided and a ride is not counted on.
    let in_doubt = effects.damage_rate > 0.0;
    let admits = admits_players(names, entity.text("filtername"), 0).unwrap_or(in_doubt);
    (acts && admits).then_some(effects)
}

/// Whether a filter lets an unnamed player through, or `None` if that cannot be told.
fn admits_players(names: &Names, filter_name: &str, depth: u32) -> Option<bool> {
    let Some(filter) = names.find(filter_name) else { return Some(true) };
    let passes = match filter.class() {
        "filter_activator_name" => filter.text("filtername").eq_ignore_ascii_case("!player"),
        "filter_activator_class" => {
            Entity::default().with("targetname", "player").is_named(filter.text("filterclass"))
        }
        // One team passes whether or not the filter is negated.
        "filter_activator_team" | "filter_activator_tfteam" => return Some(true),
        "filter_multi" if depth < DEEPEST_FILTER => {
            let slots =
                (1..=5).map(|slot| filter.text(&format!("filter0{slot}"))).filter(|name| !name.is_empty());
            let parts: Vec<bool> =
                slots.map(|name| admits_players(names, name, depth + 1)).collect::<Option<_>>()?;
            if filter.number("filtertype") == 0.0 { !parts.contains(&false) } else { parts.contains(&true) }
        }
        _ => return None,
    };
    Some(passes != (filter.number("negated") == 1.0))
}
