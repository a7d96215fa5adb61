//! How a level describes a map's pickups, objectives and spawns.

use glam::Vec3;
use waysmith_game::{Entities, Profile};
use waysmith_level::{Ability, Tag, Unplaced};
use waysmith_map::{COORDINATE_LIMIT, Entity};

pub fn team_of(profile: &Profile, entity: &Entity) -> Option<u8> {
    let by_class = profile.teams.iter().find(|team| Entities::matches(&team.spawns, entity.class()));
    let by_key = || profile.teams.iter().find(|team| f32::from(team.number) == entity.number("teamnum"));
    by_class.or_else(by_key).map(|team| team.number)
}

/// Of a pickup or an objective.
pub fn tag_of(profile: &Profile, entity: &Entity) -> Tag {
    let (classes, class) = (&profile.entities, entity.class().to_owned());
    let is = |patterns: &[String]| Entities::matches(patterns, entity.class());
    if is(&classes.objectives) {
        let names = ["area_cap_point", "targetname"].map(|key| entity.text(key));
        let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().into();
        Tag::Objective { class, name, team: team_of(profile, entity) }
    } else if is(&classes.ammo) {
        Tag::Ammo { class }
    } else if is(&classes.health) {
        Tag::Health { class }
    } else if is(&classes.armor) {
        Tag::Armor { class }
    } else if is(&classes.items) {
        Tag::Item { class }
    } else {
        let abilities =
            [(Ability::GravityGun, &classes.gravity_guns), (Ability::Scope, &classes.scoped_weapons)];
        Tag::Weapon {
            class,
            ability: abilities.into_iter().find(|(_, patterns)| is(patterns)).map(|(ability, _)| ability),
        }
    }
}

pub fn unplaced(entity: &Entity) -> Unplaced {
    let position = entity.origin().clamp(Vec3::splat(-COORDINATE_LIMIT), Vec3::splat(COORDINATE_LIMIT));
    Unplaced { class: entity.class().to_owned(), position, source: waysmith_entity_io::provenance(entity) }
}
