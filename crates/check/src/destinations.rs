//! The entities that players are meant to reach: objectives, buttons and pickups.

use std::collections::BTreeSet;

use glam::Vec3;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use waysmith_entity_io::IoFault;
use waysmith_game::{EntityClass, EntityRole, TouchEffect};
use waysmith_level::{EntityRef, SkipReason, Tag, WaypointId};
use waysmith_map::{Bounds, Entity, NameIndex};

use crate::context::CheckContext;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DestinationKind {
    Objective,
    Button,
    Pickup,
}

pub struct Destination {
    pub label: EntityRef,
    pub kind: DestinationKind,
    /// The waypoints from which it is touched or used.
    pub waypoints: Vec<WaypointId>,
}

impl Destination {
    pub fn is_reachable(&self, context: &CheckContext) -> bool {
        self.waypoints.iter().any(|id| context.is_reachable(*id))
    }
}

pub fn all(context: &CheckContext) -> Vec<Destination> {
    let level = context.level;
    let key = |class: &str, position: Vec3| (class.to_owned(), position.to_array().map(f32::to_bits));
    let unreached = level.omissions.unreached_pickups.iter().chain(&level.omissions.unreached_objectives);
    let unreached = FxHashSet::from_iter(unreached.map(|it| key(&it.class, it.position)));
    let tagged = context
        .routes
        .ids()
        .flat_map(|id| level.waypoint(id).tags.iter().filter_map(move |tag| Some((class_of(tag)?, id))));
    let (tagged, elsewhere) = (tagged.into_group_map(), placed_elsewhere(context));
    let mut destinations = Vec::new();
    for (index, entity) in
        context.map.entities.iter().enumerate().filter(|(index, _)| !elsewhere.contains(index))
    {
        let role = context.input.profile.role(entity.class());
        let (kind, class) = if role.is_objective() {
            (DestinationKind::Objective, entity.class())
        } else if role.charger().is_some() {
            (DestinationKind::Pickup, CHARGER)
        } else if role.is_pickup() {
            (DestinationKind::Pickup, entity.class())
        } else {
            continue;
        };
        let label = context.map_world.label(index);
        let is_unreached =
            [entity.origin(), label.position].iter().any(|at| unreached.contains(&key(&label.class, *at)));
        let own = tagged.get(class).filter(|_| !is_unreached).into_iter().flatten().copied();
        let mut nearest = own.min_by_key(|id| context.position(*id).distance(label.position).to_bits());
        let is_loose = kind == DestinationKind::Pickup && class != CHARGER;
        if is_unreached && is_loose {
            nearest = touched_in_passing(context, label.position);
        }
        if is_unreached || nearest.is_some() {
            destinations.push(Destination { label, kind, waypoints: Vec::from_iter(nearest) });
        }
    }
    let is_idle = |(_, io_fault): &&(_, IoFault)| matches!(io_fault, IoFault::IdleButton { .. });
    let idle =
        BTreeSet::from_iter(context.io_faults.iter().filter(is_idle).map(|(mark, _)| mark.entity as u32));
    let for_players =
        level.buttons.iter().filter(|it| matches!(it.untagged, None | Some(SkipReason::OutOfReach)));
    let buttons = for_players
        .filter(|it| !idle.contains(&it.label.entity) && !elsewhere.contains(&(it.label.entity as usize)));
    destinations.extend(buttons.map(|it| Destination {
        label: it.label.clone(),
        kind: DestinationKind::Button,
        waypoints: it.waypoints.clone(),
    }));
    destinations
}

/// The waypoint from which a pickup is touched in a jump, or while riding a push trigger. The generator gives such
/// a pickup no waypoint of its own.
fn touched_in_passing(context: &CheckContext, position: Vec3) -> Option<WaypointId> {
    let (height, point) = (context.level.player.standing_height, Bounds::around([position]));
    let touching = point.grown(Vec3::new(JUMP_REACH, JUMP_REACH, 0.0));
    let below = Bounds { min: touching.min - Vec3::Z * (height + context.jump.height), ..touching };
    let is_touched = |(feet, _): &(Vec3, WaypointId)| {
        let head = feet.with_z(position.z.max(feet.z + height / 2.0) + 8.0);
        context.survey.is_line_free(*feet + Vec3::Z, head)
            && context.survey.is_line_free(head, position.move_towards(head, 12.0))
    };
    let pushes =
        context.map.entities.iter().positions(|entity| EntityClass::of(entity).touch == TouchEffect::Push);
    let pushes =
        pushes.map(|index| context.map_world.bounds(index)).filter(|push| push.touches(&point)).collect_vec();
    let jumped = context.survey.floor_within(below).find(is_touched).map(|(_, id)| id);
    let beside = || {
        pushes.iter().find_map(|push| context.survey.floor_within(push.grown(Vec3::splat(JUMP_REACH))).next())
    };
    jumped.or_else(|| beside().map(|(_, id)| id))
}

/// How far to the side of the floor a player who jumps touches a pickup.
const JUMP_REACH: f32 = 80.0;
/// Stands for the class of any charger, since their tags do not record it.
const CHARGER: &str = "charger";

fn class_of(tag: &Tag) -> Option<&str> {
    match tag {
        Tag::Objective { class, .. } => Some(class),
        Tag::HealthCharger { .. } | Tag::ArmorCharger { .. } => Some(CHARGER),
        _ => tag.pickup_class(),
    }
}

/// The entities that the map keeps in storage until a maker or a teleport puts them somewhere, and their children.
fn placed_elsewhere(context: &CheckContext) -> BTreeSet<usize> {
    let (map, names) = (context.map, NameIndex::new(&context.map.entities));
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
