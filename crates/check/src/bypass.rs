//! The last step of the proof that a place is out of reach: nothing unmodelled, anywhere on the boundary of the floor
//! that players reach, leads round the obstacle.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use waysmith_entity_io::named_by_keys;
use waysmith_game::Influence;
use waysmith_level::{
    Activation, Control, Device, DeviceId, DeviceState, Level, Link, Mechanism, Need, SkipReason,
    WaypointSet, coordinates,
};
use waysmith_map::Bounds;
use waysmith_navgen::inspect::{Aid, ArmsReach, Lead, WiderReach};

use crate::blind_spots::{BlindSpot, Cue, LooseObject};
use crate::blockage::{is_armed, places_of};
use crate::context::CheckContext;
use crate::wording::entity;
use crate::{doubts, skilled};

/// Where players might get from some floor with the help of all that is not modelled.
pub struct Bypasses {
    reach: WiderReach,
    arms: ArmsReach,
    reached: WaypointSet,
    /// A clause for each aid.
    descriptions: Vec<String>,
}

/// The loose objects that players get to, and have not lost in `level`.
fn objects_at_hand<'a>(context: &'a CheckContext, level: &Level) -> Vec<&'a LooseObject> {
    let boxes = context.level.boxes.iter().zip(&level.boxes);
    let lost = boxes.filter(|(first, now)| first.waypoint.is_some() && now.waypoint.is_none());
    let lost = BTreeSet::from_iter(lost.map(|(first, _)| first.label.entity as usize));
    context.blind_spots().loose_objects.iter().filter(|it| !lost.contains(&it.entity)).collect()
}

/// A clause about the objects at hand, if they may make a step. The planner knows what a single box is good for.
fn pile(objects: &[&LooseObject]) -> Option<String> {
    let named = objects.iter().find(|loose| !loose.is_carried).or(objects.get(1))?;
    Some(named.description.clone())
}

/// The state of each device that these links, which players cannot take, wait for. That is its first state, except for a
/// door that is open at first and is all that a link waits for.
fn stuck_states<'a>(level: &Level, links: impl Iterator<Item = &'a Link>) -> BTreeMap<DeviceId, DeviceState> {
    let mut stuck = BTreeMap::new();
    for link in links {
        let needs = Vec::from_iter(link.needs.iter().filter_map(|need| level.states_needed(need)));
        for id in needs.iter().map(|(id, _)| *id).chain(link.ride.as_ref().map(|ride| ride.device)) {
            stuck.entry(id).or_insert(level.devices[id.index()].start);
        }
        if let [(id, needed)] = needs[..]
            && matches!(link.needs[..], [Need::Door { .. }])
            && link.ride.is_none()
            && needed.contains(&level.devices[id.index()].start)
        {
            let mut states = level.devices[id.index()].states.iter();
            stuck.extend(states.find(|state| !needed.contains(state)).map(|state| (id, *state)));
        }
    }
    stuck
}

/// All that is not modelled and may help players.
struct Aids {
    all: Vec<Aid>,
    /// A clause for each.
    descriptions: Vec<String>,
    /// The height of the loose objects at hand.
    objects: f32,
}

impl Aids {
    fn of(context: &CheckContext, level: &Level) -> Self {
        let (mut all, mut descriptions) = (Vec::new(), Vec::new());
        for spot in context.blind_spots().live() {
            all.extend(aids_of(context, spot));
            descriptions.resize(all.len(), spot.description.clone());
        }
        for object in context.map_world.objects().iter().filter(|it| !it.is_passable) {
            let Some(space) = object.space.filter(|it| !context.is_near_floor(&context.reachable, *it))
            else {
                continue;
            };
            all.push(Aid::Foothold(space));
            descriptions.push(format!(
                "{} may serve as a stepping stone",
                entity(&context.map_world.label(object.entity))
            ));
        }
        let objects = objects_at_hand(context, level);
        let height = objects.iter().map(|loose| loose.size).sum();
        if let Some(description) = pile(&objects) {
            all.push(Aid::Step(height));
            descriptions.push(description);
        }
        Self { all, descriptions, objects: height }
    }
}

impl Bypasses {
    /// The entities that the links out of `reached` wait for stay in the way.
    pub fn from_floor(context: &CheckContext, level: &Level, reached: &WaypointSet) -> Self {
        let Aids { all, descriptions, objects } = Aids::of(context, level);
        let leaving =
            level.links.iter().filter(|link| reached[link.from.index()] && !reached[link.to.index()]);
        let stuck = stuck_states(level, leaving);

        let (reach, arms) = context.survey.wider_reach(reached, &stuck, &all, objects);
        Self { reach, arms, reached: reached.clone(), descriptions }
    }

    /// What might take players to a volume, or to something dormant that might take them on.
    pub fn to(&self, context: &CheckContext, target: Bounds) -> Option<String> {
        let blows_through =
            |spot: &&BlindSpot| spot.thrown_from.is_some_and(|volume| volume.touches(&target));
        if let Some(push) = context.blind_spots().live().find(blows_through) {
            return Some(push.description.clone());
        }
        let wakes = |spot: &BlindSpot| match spot.cue {
            _ if !spot.may_move_players() => None,
            Cue::Touch(volume) => self.reach.lead_to(volume),
            Cue::Start | Cue::Input(_) => None,
        };
        let is_target = |control: &Control| {
            control.by.contains(&Activation::Touch)
                && context.map_world.bounds(control.label.entity as usize) == target
        };
        let relocating = context.blind_spots().live().filter(|spot| spot.may(Influence::Relocate));
        let lead = (self.reach.lead_to(target))
            .or_else(|| self.lead_to_goal(context, target))
            .or_else(|| context.blind_spots().dormant().find_map(wakes))
            .or_else(|| relocating.map(|spot| spot.reach).find_map(|reach| self.reach.lead_to(reach)))
            .or_else(|| self.lead_to_control(context, |control| sets_off_a_mover(context, control)))
            .or_else(|| self.lead_to_control(context, is_target))
            .or(self.reach.cut_short)?;
        let doubt = self.describe(context, lead);
        let Lead::Move(from) = lead else { return Some(doubt) };
        let is_nearer = |feet: Vec3| {
            target.nearest(feet).distance(feet)
                < target.nearest(from).distance(from) - 2.0 * context.level.player.width
        };
        Some(skilled::tested(context, doubt, &self.reached, [from, target.nearest(from)], &is_nearer))
    }

    /// What might take players to waypoints that are not reached, or to a control that they lack.
    pub fn onward(&self, context: &CheckContext) -> Option<String> {
        let has_effect = |control: &Control| !control.effects.is_empty() || !control.unknowns.is_empty();
        let lacked = context.level.boxes.iter().filter(|it| it.waypoint.is_none() && it.lifted_by.is_some());
        let mut lacked = lacked.map(|it| context.map_world.bounds(it.label.entity as usize));
        let lead = (self.reach.to_other_waypoints)
            .or_else(|| self.lead_to_control(context, has_effect))
            .or_else(|| lacked.find_map(|bounds| self.reach.lead_to(bounds)))?;
        Some(self.describe(context, lead))
    }

    /// How players may touch the goal from the floor that they reach, if `target` is its volume and has no waypoint.
    fn lead_to_goal(&self, context: &CheckContext, target: Bounds) -> Option<Lead> {
        let index =
            context.level.goal.as_ref().filter(|goal| goal.waypoint.is_none())?.entity.as_ref()?.entity
                as usize;
        (context.map_world.bounds(index) == target)
            .then(|| self.arms.lead_to(context.survey, index, Activation::Touch))?
    }

    fn lead_to_control(&self, context: &CheckContext, matters: impl Fn(&Control) -> bool) -> Option<Lead> {
        let controls = context.level.buttons.iter().chain(&context.level.triggers);
        let is_lacked =
            |control: &&Control| places_of(context, control).iter().all(|id| !self.reached[id.index()]);
        controls.filter(|it| matters(it)).filter(is_lacked).find_map(|control| {
            let bounds = context.map_world.bounds(control.label.entity as usize);
            let is_shot = control.by.contains(&Activation::Shoot);
            let from_new_floor = || {
                self.reach.lead_to(bounds).or_else(|| self.reach.lead_in_sight_of(bounds).filter(|_| is_shot))
            };
            let is_unsurveyed = control.untagged == Some(SkipReason::OutOfReach);
            is_unsurveyed
                .then(from_new_floor)
                .flatten()
                .or_else(|| self.lead_from_reached_floor(context, control))
        })
    }

    fn lead_from_reached_floor(&self, context: &CheckContext, control: &Control) -> Option<Lead> {
        let (map_world, survey, index) = (context.map_world, context.survey, control.label.entity as usize);
        // The use key passes from a child on to its parent.
        let children = || {
            (0..context.map.entities.len())
                .filter(|it| map_world.names().parent_of(&context.map.entities[*it]) == Some(index))
        };
        control.by.iter().find_map(|by| match by {
            Activation::Use => children().chain([index]).find_map(|it| self.arms.lead_to(survey, it, *by)),
            Activation::Shoot if !is_armed(context, &self.reached) => None,
            _ => self.arms.lead_to(survey, index, *by),
        })
    }

    fn describe(&self, context: &CheckContext, lead: Lead) -> String {
        match lead {
            Lead::Aid(index) => self.descriptions[index].clone(),
            Lead::Mover(index) => {
                format!(
                    "{} may carry players further than was proved",
                    entity(&context.map_world.label(index))
                )
            }
            Lead::Move(from) => {
                format!("a better player than the simulated one may find a way on from {}", coordinates(from))
            }
        }
    }
}

/// What might take players to a place that has no waypoint, however far from it they leave the floor. They get
/// nearest to it at `nearest`. A flood of the whole map is slow, and so comes last.
pub fn to_unsurveyed(context: &CheckContext, nearest: Vec3, target: Bounds) -> Option<String> {
    let by_aid_nearby = || {
        let mut aids = (!context.has_bypasses()).then(|| Aids::of(context, context.level))?;
        Some(aids.descriptions.swap_remove(context.survey.aid_nearby(&aids.all, nearest, target)?))
    };
    doubts::in_trial(context)
        .or_else(|| doubts::anywhere(context))
        .or_else(by_aid_nearby)
        .or_else(|| context.bypasses().to(context, target))
        .or_else(|| doubts::unread_props(context))
}

fn sets_off_a_mover(context: &CheckContext, control: &Control) -> bool {
    let is_set_off = |spot: &BlindSpot| match spot.cue {
        Cue::Input(unknown) => control.unknowns.contains(&(unknown as u32)),
        Cue::Start | Cue::Touch(_) => false,
    };
    let mut affected = control.effects.iter().map(|effect| &context.level.devices[effect.device.index()]);
    let leads_to_new_floor = |device: &Device| {
        device.mechanism == Mechanism::Teleport
            && context.survey.waypoint_below(device.label.position).is_none()
    };
    affected.any(leads_to_new_floor)
        || (!control.unknowns.is_empty()
            && context.blind_spots().dormant().any(|spot| spot.may_move_players() && is_set_off(spot)))
}

fn aids_of(context: &CheckContext, spot: &BlindSpot) -> Vec<Aid> {
    let mut aids = Vec::new();
    if spot.may(Influence::Solid) || spot.may(Influence::Carry) {
        aids.push(Aid::Foothold(spot.reach));
    }
    if let Some(volume) = spot.thrown_from {
        let far_side = spot.reach.centre();
        let floor = context.survey.floor_below(far_side.with_z(volume.centre().z.max(spot.reach.max.z)));
        aids.push(Aid::Teleport(volume, floor.unwrap_or(far_side)));
    }
    if let Some(label) = spot.entity.as_ref().filter(|_| spot.may(Influence::Teleport)) {
        let named = named_by_keys(context.map_world.names(), context.map_world.entity(label));
        let ends = named.into_iter().map(|index| context.map.entities[index].origin());
        aids.extend(ends.chain([spot.position]).map(|to: Vec3| Aid::Teleport(spot.reach, to)));
    }
    aids
}
