//! How a level describes a map's pickups, objectives and spawns.

use glam::Vec3;
use waysmith_game::{PickupKind, Profile};
use waysmith_level::{Ability, Tag, UnplacedEntity};
use waysmith_map::{COORDINATE_LIMIT, Entity};

/// The waypoint tag for a pickup or an objective.
pub fn tag_of(profile: &Profile, entity: &Entity) -> Tag {
    let role = profile.role(entity.class());
    let class = entity.class().to_owned();
    if role.is_objective() {
        return objective_tag(profile, entity);
    }
    match role.pickup() {
        Some(PickupKind::Ammo) => Tag::Ammo { class },
        Some(PickupKind::Health) => Tag::Health { class },
        Some(PickupKind::Armor) => Tag::Armor { class },
        Some(PickupKind::Item) => Tag::Item { class },
        Some(PickupKind::Weapon) | None if role.is_gravity_gun() => {
            Tag::Weapon { class, ability: Some(Ability::GravityGun) }
        }
        Some(PickupKind::Weapon) | None => {
            Tag::Weapon { class, ability: role.has_scope().then_some(Ability::Scope) }
        }
    }
}

/// A capture area goes by the name of its control point.
pub fn objective_tag(profile: &Profile, entity: &Entity) -> Tag {
    let names = ["area_cap_point", "targetname"].map(|key| entity.text(key));
    let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().into();
    Tag::Objective { class: entity.class().to_owned(), name, team: profile.team_of(entity) }
}

/// Describes an entity for the level's lists of what got no waypoint.
pub fn unplaced(entity: &Entity) -> UnplacedEntity {
    let position = entity.origin().clamp(Vec3::splat(-COORDINATE_LIMIT), Vec3::splat(COORDINATE_LIMIT));
    UnplacedEntity {
        class: entity.class().to_owned(),
        position,
        source: waysmith_entity_io::source_location(entity),
    }
}
