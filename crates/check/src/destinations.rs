//! The entities that players are meant to get to.

use std::collections::BTreeSet;

use glam::Vec3;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use waysmith_entity_io::IoFault;
use waysmith_game::{EntityClass, EntityRole, TouchEffect};
use waysmith_level::{EntityRef, SkipReason, Tag, WaypointId};
use waysmith_map::{Bounds, Entity, Names};

use crate::case::Case;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Objective,
    Button,
    Pickup,
}

pub struct Thing {
    pub label: EntityRef,
    pub kind: Kind,
    /// From which it is got at.
    pub waypoints: Vec<WaypointId>,
}

impl Thing {
    pub fn is_attained(&self, case: &Case) -> bool {
        self.waypoints.iter().any(|id| case.is_attained(*id))
    }
}

pub fn all(case: &Case) -> Vec<Thing> {
    let level = case.level;
    let key = |class: &str, position: Vec3| (class.to_owned(), position.to_array().map(f32::to_bits));
    let unreached = level.omissions.unreached_pickups.iter().chain(&level.omissions.unreached_objectives);
    let unreached = FxHashSet::from_iter(unreached.map(|it| key(&it.class, it.position)));
    let tagged = case
        .routes
        .ids()
        .flat_map(|id| level.waypoint(id).tags.iter().filter_map(move |tag| Some((class_of(tag)?, id))));
    let (tagged, elsewhere) = (tagged.into_group_map(), placed_elsewhere(case));
    let mut things = Vec::new();
    for (index, entity) in
        case.map.entities.iter().enumerate().filter(|(index, _)| !elsewhere.contains(index))
    {
        let role = case.source.profile.role(entity.class());
        let (kind, class) = if role.is_objective() {
            (Kind::Objective, entity.class())
        } else if role.charger().is_some() {
            (Kind::Pickup, CHARGER)
        } else if role.is_pickup() {
            (Kind::Pickup, entity.class())
        } else {
            continue;
        };
        let label = case.field.label(index);
        let is_unreached =
            [entity.origin(), label.position].iter().any(|at| unreached.contains(&key(&label.class, *at)));
        let own = tagged.get(class).filter(|_| !is_unreached).into_iter().flatten().copied();
        let nearest = own.min_by_key(|id| case.position(*id).distance(label.position).to_bits());
        let is_loose = kind == Kind::Pickup && class != CHARGER;
        let nearest = nearest
            .or_else(|| (is_unreached && is_loose).then(|| in_passing(case, label.position)).flatten());
        things.extend((is_unreached || nearest.is_some()).then(|| Thing {
            label,
            kind,
            waypoints: Vec::from_iter(nearest),
        }));
    }
    let is_idle = |(_, flaw): &&(_, IoFault)| matches!(flaw, IoFault::IdleButton { .. });
    let idle = BTreeSet::from_iter(case.flaws.iter().filter(is_idle).map(|(mark, _)| mark.entity as u32));
    let for_players =
        level.buttons.iter().filter(|it| matches!(it.untagged, None | Some(SkipReason::OutOfReach)));
    let buttons = for_players
        .filter(|it| !idle.contains(&it.label.entity) && !elsewhere.contains(&(it.label.entity as usize)));
    things.extend(buttons.map(|it| Thing {
        label: it.label.clone(),
        kind: Kind::Button,
        waypoints: it.waypoints.clone(),
    }));
    things
}

/// The floor from which a pickup is got by a jump, or by riding a push trigger. Neither earns it a waypoint.
fn in_passing(case: &Case, position: Vec3) -> Option<WaypointId> {
    let (height, point) = (case.level.player.standing_height, Bounds::around([position]));
    let touching = point.grown(Vec3::new(HOP, HOP, 0.0));
    let below = Bounds { min: touching.min - Vec3::Z * (height + case.jump.height), ..touching };
    let is_touched = |(feet, _): &(Vec3, WaypointId)| {
        let head = feet.with_z(position.z.max(feet.z + height / 2.0) + 8.0);
        case.survey.is_line_free(*feet + Vec3::Z, head)
            && case.survey.is_line_free(head, position.move_towards(head, 12.0))
    };
    let pushes =
        case.map.entities.iter().positions(|entity| EntityClass::of(entity).touch == TouchEffect::Push);
    let pushes =
        pushes.map(|index| case.field.bounds(index)).filter(|push| push.touches(&point)).collect_vec();
    let jumped = case.survey.floor_within(below).find(is_touched).map(|(_, id)| id);
    let beside =
        || pushes.iter().find_map(|push| case.survey.floor_within(push.grown(Vec3::splat(HOP))).next());
    jumped.or_else(|| beside().map(|(_, id)| id))
}

/// How far to the side of the floor a player who jumps touches a pickup.
const HOP: f32 = 80.0;
const CHARGER: &str = "charger";

fn class_of(tag: &Tag) -> Option<&str> {
    match tag {
        Tag::Objective { class, .. } => Some(class),
        Tag::HealthCharger { .. } | Tag::ArmorCharger { .. } => Some(CHARGER),
        _ => tag.pickup_class(),
    }
}

/// Those that the map keeps out of the way until a maker or a teleport puts them somewhere, and their children.
fn placed_elsewhere(case: &Case) -> BTreeSet<usize> {
    let (map, names) = (case.map, Names::new(&case.map.entities));
    let templates =
        EntityRole::EntityMaker.entities_in(map).filter_map(|maker| names.find(maker.text("entitytemplate")));
    let members = templates
        .flat_map(|it| it.pairs().filter(|(key, _)| key.starts_with("template")).map(|(_, name)| name));
    let moved = EntityRole::PointTeleport.entities_in(map).map(|teleport| teleport.text("target"));
    let mut found = BTreeSet::from_iter(members.chain(moved).flat_map(|name| names.all(name)));
    let is_carried = |entity: &Entity| {
        names.parent_of(entity).is_some_and(|parent| map.entities[parent].brush_model().is_none())
    };
    found.extend(map.entities.iter().positions(is_carried));
    found
}
