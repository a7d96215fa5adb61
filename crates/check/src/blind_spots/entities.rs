//! The blind spots of entities: those of unmodelled classes, and modelled ones with an unmodelled key, flag or input.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use waysmith_entity_io::{SideEffect, named_by_keys};
use waysmith_game::{
    ClassTrait, Coverage, EntityClass, EntityRole, Influence, Onset, PickupKind, missing_model_reach,
    starts_disabled,
};
use waysmith_level::{DeviceId, Mechanism, UnmodelledReason};
use waysmith_map::{Bounds, Entity};

use super::{BlindSpot, BlindSpotKind, Cue, describe_unmodelled, throws};
use crate::context::CheckContext;
use crate::player_doubts::{chained_teleports, unfollowed_teleports};
use crate::wording::entity;

/// How far something solid reaches that names no model.
const BODY_RADIUS: f32 = 64.0;
/// The size of a loose object whose model is missing.
const LOOSE_SIZE: f32 = 96.0;
/// In degrees.
const SMALL_SWING: f32 = 20.0;
const MAX_PATH_NODES: usize = 256;

/// A physics object that players might move, and stand on.
pub struct LooseObject {
    pub entity: usize,
    pub bounds: Bounds,
    /// Its longest side.
    pub size: f32,
    /// The planner already carries it to where it makes a step.
    pub is_carried: bool,
    pub description: String,
}

pub fn all(context: &CheckContext) -> Vec<BlindSpot> {
    let level = context.level;
    let mut class_unknowns = BTreeMap::new();
    for (index, unknown) in level.unknowns.iter().enumerate() {
        if unknown.cause == UnmodelledReason::Class {
            class_unknowns.insert(level.devices[unknown.device.index()].label.entity as usize, index);
        }
    }
    let mut spots = Vec::new();
    for index in 0..context.map.entities.len() {
        spots.extend(of_class(context, index, class_unknowns.get(&index).copied()));
        spots.extend(throws::of_entity(context, index));
        spots.extend(of_weapon_holder(context, index));
    }
    spots.extend((0..level.unknowns.len()).filter_map(|index| of_unknown(context, index)));
    spots.extend(brought_along(context));
    let unfollowed = unfollowed_teleports(level).filter(|label| !context.is_floor_reachable(label.position));
    for label in unfollowed.chain(chained_teleports(context)) {
        let what = "takes players elsewhere at a time that is not modelled";
        spots.push(spot_at(context, label.entity as usize, &[Influence::Relocate], what));
    }
    spots
}

/// The equipment that players may have from an earlier map, although this one has none.
fn brought_along(context: &CheckContext) -> Vec<BlindSpot> {
    if !context.survey.ends.is_entered_from_another_map {
        return Vec::new();
    }
    let spot = |name: &String| {
        let class = EntityClass::named(name);
        let what = class.why.unwrap_or("is not modelled");
        BlindSpot {
            kind: BlindSpotKind::Entity,
            influences: class.influences(),
            reach: Bounds::WORLD,
            cue: Cue::Start,
            thrown_from: None,
            position: context.default_position(),
            entity: None,
            description: format!("players may bring {name} from the map before, and it {what}"),
        }
    };
    context
        .input
        .profile
        .entities
        .brought_along
        .iter()
        .filter(|class| context.belongings.may_have(class))
        .map(spot)
        .collect()
}

pub(super) fn spot_at(
    context: &CheckContext,
    index: usize,
    influences: &'static [Influence],
    what: &str,
) -> BlindSpot {
    let label = context.map_world.label(index);
    BlindSpot {
        kind: BlindSpotKind::Entity,
        influences,
        reach: Bounds::WORLD,
        cue: Cue::Start,
        thrown_from: None,
        position: label.position,
        description: format!("{} {what}", entity(&label)),
        entity: Some(label),
    }
}

/// `unknown` is the one that the entity's inputs lead to, if it gets any.
fn of_class(context: &CheckContext, index: usize, unknown: Option<usize>) -> Vec<BlindSpot> {
    let (own, profile) = (&context.map.entities[index], context.input.profile);
    let class = EntityClass::of(own);
    let is_in_profile = class.may_do_anything() && profile.role(own.class()).is_known();
    if class.coverage != Coverage::Unmodelled
        || class.influences().iter().all(|influence| *influence == Influence::Operate)
        || !class.acts(own, profile)
        || is_in_profile
    {
        return Vec::new();
    }
    let volume = own_volume(context, index, &class);
    let is_switched_off = starts_disabled(own) && !class.influences().contains(&Influence::Solid);
    let cue = match (class.onset_of(own), unknown) {
        (Onset::Input, None) => return Vec::new(),
        (_, None) if is_switched_off => return Vec::new(),
        (Onset::Input, Some(unknown)) => Cue::Input(unknown),
        (Onset::Touch, _) => Cue::Touch(volume),
        (Onset::Always, _) => Cue::Start,
    };
    let spot =
        spot_at(context, index, class.influences(), class.why.unwrap_or_else(|| what_it_may_do(&class)));
    let lacks_model = class.influences() == [Influence::Solid]
        && own.text("model").ends_with(".mdl")
        && context.map_world.bounds(index).size() == Vec3::ZERO;
    let kind = if lacks_model { BlindSpotKind::MissingModel } else { spot.kind };
    let mut spots = vec![BlindSpot { kind, reach: reach_of(context, index, &class), cue, ..spot.clone() }];
    // Whatever a class with no row does once it is set off may last, and so reach everywhere.
    if class.may_do_anything() {
        let cues = [own.brush_model().map(|_| Cue::Touch(volume)), unknown.map(Cue::Input)];
        let influences = &[Influence::Relocate, Influence::Hinder];
        spots.extend(cues.into_iter().flatten().map(|cue| BlindSpot { influences, cue, ..spot.clone() }));
    }
    spots
}

fn what_it_may_do(class: &EntityClass) -> &'static str {
    match class.influences()[0] {
        _ if class.may_do_anything() => "is of a class that is not known",
        Influence::Solid => "is solid, and is not modelled",
        Influence::Carry => "changes how players move, which is not modelled",
        Influence::Hinder => "may hold players back, which is not modelled",
        Influence::Hurt => "does damage, which is not modelled",
        Influence::Teleport | Influence::Relocate => "takes players elsewhere, which is not modelled",
        Influence::Disarm => "may take players' weapons, which is not modelled",
        Influence::Operate | Influence::Arm => "is not modelled",
    }
}

fn of_unknown(context: &CheckContext, index: usize) -> Option<BlindSpot> {
    use Influence::{Arm, Carry, Hinder, Relocate, Solid};
    let unknown = &context.level.unknowns[index];
    let device = &context.level.devices[unknown.device.index()];
    let own_index = device.label.entity as usize;
    let own = &context.map.entities[own_index];
    let class = EntityClass::of(own);
    let side_effect = context.map_world.entity_io().facts[unknown.device.index()].side_effect;
    let is_speed_mod = |id: &DeviceId| context.level.devices[id.index()].mechanism == Mechanism::SpeedMod;
    let (influences, reach): (&'static [Influence], _) = match side_effect {
        Some(SideEffect::RedirectsTeleport) => (&[Relocate, Hinder], context.map_world.bounds(own_index)),
        Some(SideEffect::RelocatesPlayers) => (&[Relocate, Hinder], Bounds::WORLD),
        Some(SideEffect::BoostsPlayers) => (&[Carry, Hinder], Bounds::WORLD),
        Some(SideEffect::HindersPlayers) => (&[Hinder], Bounds::WORLD),
        Some(SideEffect::StopsBetweenNodes) => {
            let io = context.map_world.entity_io();
            let poses = &io.facts[io.device_of(own_index)?.index()].poses;
            let track = Bounds::around(poses.iter().map(|pose| pose.placement.origin));
            (&[Hinder], track.grown(context.map_world.bounds(own_index).size()))
        }
        Some(SideEffect::LeavesCopy) => (&[Hinder], context.map_world.bounds(own_index)),
        None if class.role == EntityRole::PointTeleport => {
            let moved = context.map_world.names().all(own.text("target")).into_iter();
            let mut walls =
                moved.filter(|it| context.map_world.shapes().is_obstacle(&context.map.entities[*it]));
            let wall = walls.next()?;
            let (bounds, offset) =
                (context.map_world.bounds(wall), own.origin() - context.map.entities[wall].origin());
            (&[Solid], Bounds { min: bounds.min + offset, max: bounds.max + offset })
        }
        Some(SideEffect::ArmsPlayers) => (&[Arm], Bounds::WORLD),
        None if unknown.affects.iter().any(is_speed_mod) => (&[Hinder], Bounds::WORLD),
        None if matches!(
            unknown.cause,
            UnmodelledReason::Script
                | UnmodelledReason::Random
                | UnmodelledReason::Combat
                | UnmodelledReason::GlobalName
        ) =>
        {
            return None;
        }
        // Such an unknown only stands for the outputs of the entity.
        None if unknown.cause == UnmodelledReason::Class && class.onset_of(own) != Onset::Input => {
            return None;
        }
        // Their solids turn or animate, and have no states for that.
        None if matches!(class.role, EntityRole::Rotator | EntityRole::DynamicProp) => {
            (&[Solid], turning_volume(own, context.map_world.bounds(own_index)))
        }
        None if class.coverage == Coverage::Modelled && !class.influences().is_empty() => {
            (class.influences(), reach_of(context, own_index, &class))
        }
        None => return None,
    };
    let is_unprompted = device.mechanism == Mechanism::Unknown { unprompted: true };
    Some(BlindSpot {
        reach,
        cue: if is_unprompted { Cue::Start } else { Cue::Input(index) },
        description: describe_unmodelled(context.level, unknown),
        ..spot_at(context, own_index, influences, "")
    })
}

/// A character that drops its weapon, or a crate that holds one.
fn of_weapon_holder(context: &CheckContext, index: usize) -> Option<BlindSpot> {
    let own = &context.map.entities[index];
    let names_weapon =
        |key: &str| context.input.profile.role(own.text(key)).pickup() == Some(PickupKind::Weapon);
    let holds_one = EntityClass::of(own).has_trait(ClassTrait::HoldsWeapon)
        || ["additionalequipment", "itemclass"].into_iter().any(names_weapon);
    holds_one.then(|| {
        spot_at(context, index, &[Influence::Arm], "may give players a weapon, which is not modelled")
    })
}

fn own_volume(context: &CheckContext, index: usize, class: &EntityClass) -> Bounds {
    let (own, bounds) = (&context.map.entities[index], context.map_world.bounds(index));
    if bounds.size() != Vec3::ZERO || !class.influences().contains(&Influence::Solid) {
        return bounds;
    }
    let radius = match own.get("model") {
        Some(model) => missing_model_reach(&model.to_ascii_lowercase()),
        None => BODY_RADIUS,
    };
    bounds.grown(Vec3::splat(radius))
}

/// All that a volume covers as it turns about the entity's origin.
fn turning_volume(own: &Entity, volume: Bounds) -> Bounds {
    let furthest = (volume.min - own.origin()).abs().max((volume.max - own.origin()).abs());
    Bounds::around([own.origin()]).grown(Vec3::splat(furthest.length()))
}

fn reach_of(context: &CheckContext, index: usize, class: &EntityClass) -> Bounds {
    let (own, names, reach) = (&context.map.entities[index], context.map_world.names(), class.reach());
    if reach.everywhere {
        return Bounds::WORLD;
    }
    let mut volume = own_volume(context, index, class);
    if reach.turns {
        let whole_turn = turning_volume(own, volume);
        let swing = reach.swing(own).filter(|degrees| *degrees <= SMALL_SWING);
        volume =
            swing.map_or(whole_turn, |degrees| volume.grown(whole_turn.size() / 2.0 * degrees.to_radians()));
    }
    if reach.path {
        let path =
            std::iter::successors(names.find(own.text("target")), |node| names.find(node.text("target")));
        volume =
            volume.union(Bounds::around(path.take(MAX_PATH_NODES).map(Entity::origin)).grown(volume.size()));
    }
    if reach.named {
        let named = named_by_keys(names, own).into_iter().map(|other| context.map_world.bounds(other));
        volume = named.fold(volume, Bounds::union);
        // Such as `!player`, who may be anywhere.
        if own.pairs().any(|(_, value)| value.starts_with('!')) {
            return Bounds::WORLD;
        }
    }
    volume.grown(Vec3::splat(reach.radius(own)))
}

pub fn loose_objects(context: &CheckContext) -> Vec<LooseObject> {
    let map_world = context.map_world;
    let carried = context.level.boxes.iter().filter(|it| it.lifted_by.is_some() && !it.no_step);
    let carried = BTreeSet::from_iter(carried.map(|it| it.label.entity as usize));
    let object = |object: &waysmith_sim::LooseObject| LooseObject {
        entity: object.entity,
        bounds: object.space.unwrap_or(Bounds::around([object.placement.origin])),
        size: object.space.map_or(LOOSE_SIZE, |space| space.size().max_element()),
        is_carried: carried.contains(&object.entity),
        description: format!("{} is loose, and may serve as a step", entity(&map_world.label(object.entity))),
    };
    map_world.objects().iter().filter(|object| !object.is_passable).map(object).collect()
}
