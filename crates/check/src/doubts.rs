//! Whether something unmodelled might make a finding wrong. Each function returns a clause that names the first
//! such thing, or `None` if the finding is certain.

use glam::{Vec3, Vec3Swizzles};
use waysmith_entity_io::Prompts;
use waysmith_game::{ClassTrait, EntityClass, Influence};
use waysmith_level::{Activation, Control, DeviceState, EntityRef, Mechanism, Need, Tag, WaypointId};
use waysmith_map::Bounds;
use waysmith_navgen::inspect::{Gap, Obstruction};
use waysmith_sim::USE_REACH;

use crate::blind_spots::{BlindSpot, Cue, LooseObject, describe_unmodelled};
use crate::blockage::{Blockage, Opening};
use crate::causes::Cause;
use crate::context::CheckContext;
use crate::skilled;
use crate::wording::{entity, quoted};

/// A ladder's fault explains a gap that is this near to it.
const LADDER_DISTANCE: f32 = 160.0;

/// What might move, break or activate an entity.
pub fn at_entity(context: &CheckContext, label: &EntityRef) -> Option<String> {
    let (level, spots, index) = (context.level, context.blind_spots(), label.entity as usize);
    if let Some(unknown) = spots.unknown_helping(label) {
        return Some(describe_unmodelled(level, &level.unknowns[unknown]));
    }
    if let Some(doubt) = at_frozen_object(context, label) {
        return Some(doubt);
    }
    if let Some(doubt) = at_mover(context, label) {
        return Some(doubt);
    }
    let io = context.map_world.entity_io();
    let is_unseen_enemy = |control: &Control| {
        control.label == *label
            && matches!(level.devices[control.device.index()].mechanism, Mechanism::Characters { .. })
            && control.waypoints.iter().all(|id| !context.is_reachable(*id))
    };
    if level.triggers.iter().any(is_unseen_enemy)
        && context.survey.is_open_to_characters(label.position, &context.reachable)
    {
        return Some(format!("{} may come to players, or be hit out of sight", entity(label)));
    }
    let takes_damage = io.device_of(index).is_some_and(|id| {
        io.devices[id.index()].mechanism == Mechanism::Breakable
            || io.facts[id.index()].activations.contains(&Activation::Shoot)
    });
    if takes_damage {
        let damage = spots.acting_in(Influence::Hurt, context.map_world.bounds(index));
        if let Some(doubt) = damage.or_else(|| spots.acting_in(Influence::Arm, Bounds::WORLD)) {
            return Some(doubt);
        }
    }
    let instance = level.omissions.missing_instances.first().filter(|_| !label.name.is_empty())?;
    Some(format!("the instance {} was not found, and may send outputs to it", quoted(&instance.file)))
}

/// A door that is in the way at both its ends, by itself or with its children, may leave room between them.
fn at_mover(context: &CheckContext, label: &EntityRef) -> Option<String> {
    let (map_world, io) = (context.map_world, context.map_world.entity_io());
    let parent = map_world.names().parent_of(map_world.entity(label));
    let mover = parent.unwrap_or(label.entity as usize);
    let id = io.device_of(mover)?;
    let [closed, open, ..] = io.facts[id.index()].poses[..] else { return None };
    let has_parts = parent.is_some() || context.map.brushes_of(&context.map.entities[mover]).len() > 1;
    let is_slotted = has_parts && open.placement.origin != closed.placement.origin;
    let turns_past = closed.placement.angles.distance(open.placement.angles) >= 180.0;
    let is_needed = |need: &Need| context.level.states_needed(need).is_some_and(|(device, _)| device == id);
    let has_link = context.level.links.iter().flat_map(|link| &link.needs).any(is_needed);
    ((is_slotted || turns_past) && !has_link && io.devices[id.index()].states.len() > 1)
        .then(|| format!("{} may leave room on its way", entity(&map_world.label(mover))))
}

/// What might keep a door from closing, or let one player work two of its controls at once.
pub fn at_door(context: &CheckContext, blockage: &Blockage) -> Option<String> {
    let (level, map_world) = (context.level, context.map_world);
    let Cause::Entity(index) = blockage.cause else { return None };
    let door = level.doors.iter().find(|door| door.label.entity == index)?;
    let is_ever_open = blockage.opening == Opening::Timed
        || level.devices[door.device.index()].loaded.state != DeviceState::Closed;
    let doorway = map_world.bounds(index as usize).grown(Vec3::NEG_ONE);
    let may_jam =
        |loose: &&LooseObject| loose.size > level.player.crouched_height && loose.bounds.touches(&doorway);
    if let Some(loose) = context.blind_spots().loose_objects.iter().find(may_jam).filter(|_| is_ever_open) {
        return Some(format!("{} may keep it from closing", entity(&map_world.label(loose.entity))));
    }
    let is_reached = |control: &&Control| control.waypoints.iter().any(|id| context.is_reachable(*id));
    let is_held = |control: &&Control| {
        control.by.contains(&Activation::Touch)
            && level.wires.iter().any(|it| it.from == control.device && it.output == "onendtouch")
    };
    for plate in level.triggers.iter().filter(is_reached).filter(is_held) {
        let feet = context.feet_touching(map_world.bounds(plate.label.entity as usize));
        let is_in_reach = |other: &&Control| {
            let reach = if other.by.contains(&Activation::Use) { USE_REACH } else { 0.0 };
            let is_near =
                map_world.bounds(other.label.entity as usize).grown(Vec3::splat(reach)).touches(&feet);
            other.device != plate.device
                && other.effects.iter().any(|effect| effect.device == door.device)
                && (is_near || other.by.contains(&Activation::Shoot))
                && other.waypoints.iter().all(|id| !plate.waypoints.contains(id))
        };
        if let Some(other) = level.buttons.iter().chain(&level.triggers).filter(is_reached).find(is_in_reach)
        {
            return Some(format!(
                "a player in {} may also get at {}",
                entity(&plate.label),
                entity(&other.label)
            ));
        }
    }
    None
}

/// A frozen object without a device thaws when it is struck, and a prop's model may say that it breaks.
fn at_frozen_object(context: &CheckContext, label: &EntityRef) -> Option<String> {
    let (level, class) = (context.level, EntityClass::named(&label.class));
    if class.is_physical() && context.map_world.entity_io().device_of(label.entity as usize).is_none() {
        return Some(format!("physics may free {}", entity(label)));
    }
    let can_do_damage = || {
        let is_weapon = |tag: &Tag| matches!(tag, Tag::Weapon { .. });
        level.players.may_arrive_armed
            || !level.players.weapons.is_empty()
            || !context.blind_spots().loose_objects.is_empty()
            || level.devices.iter().any(|device| matches!(device.mechanism, Mechanism::Armed { .. }))
            || level.waypoints.iter().flat_map(|waypoint| &waypoint.tags).any(is_weapon)
    };
    (class.has_trait(ClassTrait::HealthFromModel) && can_do_damage())
        .then(|| format!("the model of {} may let players break it", entity(label)))
}

/// What might lift players from one position to another above it.
pub fn at_climb(context: &CheckContext, from: Vec3, to: Vec3) -> Option<String> {
    let (spots, jump) = (context.blind_spots(), context.jump);
    let top = Bounds::around([to]).grown(Vec3::new(jump.width, jump.width, jump.height));
    let lifts = |spot: &&BlindSpot| spot.may_move_players() && spot.reach.touches(&top);
    if let Some(spot) = spots.live().find(lifts) {
        return Some(spot.description.clone());
    }
    let is_below = |loose: &&LooseObject| !loose.is_carried && loose.bounds.min.z <= from.z + jump.height;
    let pile = Vec::from_iter(spots.loose_objects.iter().filter(is_below));
    let height: f32 = pile.iter().map(|loose| loose.size).sum();
    let step = pile.first().filter(|_| to.z - from.z <= height + jump.height)?;
    Some(step.description.clone())
}

/// Whether a better player might get past the obstruction of a gap.
pub fn at_gap(context: &CheckContext, gap: &Gap) -> Option<String> {
    let is_ladder_faulty = || {
        context.faulty_ladders.iter().any(|it| it.position.xy().distance(gap.nearest.xy()) <= LADDER_DISTANCE)
    };
    match gap.obstruction {
        Obstruction::Unproved => {
            let doubt = "a better player than the simulated one may make that move".into();
            let towards = gap.beyond.iter().copied().min_by_key(|feet| feet.distance(gap.nearest).to_bits());
            let is_beyond = |feet: Vec3| skilled::is_beyond(context, gap, feet);
            Some(skilled::tested(
                context,
                doubt,
                &context.reachable,
                [gap.nearest, towards.unwrap_or(gap.nearest)],
                &is_beyond,
            ))
        }
        Obstruction::Ladder if !is_ladder_faulty() => {
            Some("a better player than the simulated one may get on and off it".into())
        }
        Obstruction::Hazard(_) | Obstruction::Fall(_) | Obstruction::Deadly | Obstruction::Trigger(_) => {
            let sender = context.map_world.label(context.map_world.entity_io().toughens_players?);
            Some(format!("{} lets players take more damage, which is not modelled", entity(&sender)))
        }
        _ => skilled::past(context, gap),
    }
}

/// What might take players from the floor that they reach to any other place.
pub fn anywhere(context: &CheckContext) -> Option<String> {
    let relocates = |spot: &&BlindSpot| {
        spot.may(Influence::Relocate)
            && (spot.reach == Bounds::WORLD || context.is_near_floor(&context.reachable, spot.reach))
    };
    context.blind_spots().live().find(relocates).map(|spot| spot.description.clone())
}

/// What might get players off some floor, kill them there, or cover it. `is_on_floor` picks its waypoints.
pub fn on_floor(
    context: &CheckContext,
    floor: &[Vec3],
    is_on_floor: impl Fn(WaypointId) -> bool,
) -> Option<String> {
    let (level, spots, all) = (context.level, context.blind_spots(), Bounds::around(floor.iter().copied()));
    let is_near = |volume: Bounds| {
        let feet = context.feet_touching(volume);
        feet.touches(&all) && floor.iter().any(|at| feet.nearest(*at) == *at)
    };
    let is_in_reach = |control: &&Control| {
        control.waypoints.iter().copied().any(&is_on_floor)
            || is_near(context.map_world.bounds(control.label.entity as usize))
    };
    let controls = level.buttons.iter().chain(&level.triggers).filter(|control| !control.unknowns.is_empty());
    let set_off_here =
        Vec::from_iter(controls.filter(is_in_reach).flat_map(|it| &it.unknowns).map(|it| *it as usize));
    if let Some(unknown) =
        set_off_here.iter().map(|it| &level.unknowns[*it]).find(|it| !it.affects.is_empty())
    {
        return Some(describe_unmodelled(level, unknown));
    }
    let prompts = &context.map_world.entity_io().prompts;
    let helps = |spot: &&BlindSpot| {
        // A change to how players move lasts, but a teleport or a blow that was set off elsewhere is over.
        let is_in_time = match spot.cue {
            Cue::Input(unknown) if !spot.may(Influence::Carry) && !spot.may(Influence::Solid) => {
                let Prompts { by_map, by_unknowns } = &prompts[unknown];
                *by_map || !by_unknowns.is_empty() || set_off_here.contains(&unknown)
            }
            _ => true,
        };
        (spot.may_move_players() || spot.may(Influence::Hurt)) && is_in_time && is_near(spot.reach)
    };
    let is_touched_here = |spot: &&BlindSpot| match spot.cue {
        Cue::Touch(volume) => is_near(volume),
        Cue::Input(unknown) => set_off_here.contains(&unknown),
        Cue::Start => false,
    };
    if let Some(spot) = spots.live().chain(spots.dormant().filter(is_touched_here)).find(helps) {
        return Some(spot.description.clone());
    }
    let loose = spots.loose_objects.iter().find(|loose| !loose.is_carried && is_near(loose.bounds));
    loose.map(|loose| loose.description.clone()).or_else(|| unread_props(context))
}

/// A trial does not look for ways round, which is most of the work of a proof.
pub fn in_trial(context: &CheckContext) -> Option<String> {
    context.is_trial.then(|| "there may be a way round".into())
}

pub fn unread_props(context: &CheckContext) -> Option<String> {
    context.level.omissions.unread_prop_version.map(waysmith_map::unread_props_message)
}
