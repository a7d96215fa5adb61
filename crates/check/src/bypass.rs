//! The last step of the proof that a place is out of reach: nothing unmodelled, anywhere on the boundary of the floor
//! that players reach, leads round the obstacle.

use std::collections::BTreeSet;

use glam::Vec3;
use waysmith_entity_io::named_by_keys;
use waysmith_game::Influence;
use waysmith_level::{Activation, Control, Level, SkipReason, WaypointSet, coordinates};
use waysmith_map::Bounds;
use waysmith_navgen::inspect::{Aid, Lead, WiderReach};

use crate::blind_spots::{BlindSpot, Cue};
use crate::context::CheckContext;
use crate::doubts;
use crate::wording::entity;

/// Where players might get from some floor with the help of all that is not modelled.
pub struct Bypasses {
    reach: WiderReach,
    /// A clause for each aid.
    descriptions: Vec<String>,
}

/// The height of all the loose objects that players get to and have not lost in `level`, and a clause about them. The planner knows what a
/// single box is good for.
fn pile(context: &CheckContext, level: &Level) -> Option<(f32, String)> {
    let boxes = context.level.boxes.iter().zip(&level.boxes);
    let lost = boxes.filter(|(first, now)| first.waypoint.is_some() && now.waypoint.is_none());
    let lost = BTreeSet::from_iter(lost.map(|(first, _)| first.label.entity as usize));
    let objects =
        Vec::from_iter(context.blind_spots().loose_objects.iter().filter(|it| !lost.contains(&it.entity)));
    let named = objects.iter().find(|loose| !loose.is_carried).or(objects.get(1))?;
    Some((objects.iter().map(|loose| loose.size).sum(), named.description.clone()))
}

impl Bypasses {
    /// The entities that the links out of `reached` wait for stay as they are at the start of `level`.
    pub fn from_floor(context: &CheckContext, level: &Level, reached: &WaypointSet) -> Self {
        let (mut aids, mut descriptions) = (Vec::new(), Vec::new());
        for spot in context.blind_spots().live() {
            aids.extend(aids_of(context, spot));
            descriptions.resize(aids.len(), spot.description.clone());
        }
        if let Some((height, description)) = pile(context, level) {
            aids.push(Aid::Step(height));
            descriptions.push(description);
        }
        let leaving =
            level.links.iter().filter(|link| reached[link.from.index()] && !reached[link.to.index()]);
        let mut stuck = BTreeSet::new();
        for link in leaving {
            stuck.extend(
                link.needs.iter().filter_map(|need| level.states_needed(need)).map(|(device, _)| device),
            );
            stuck.extend(link.ride.as_ref().map(|ride| ride.device));
        }
        let stuck = stuck.into_iter().map(|id| (id, level.devices[id.index()].start)).collect();
        Self { reach: context.survey.wider_reach(reached, &stuck, &aids), descriptions }
    }

    /// What might take players to a volume, or to something dormant that might take them on.
    pub fn to(&self, context: &CheckContext, target: Bounds) -> Option<String> {
        let wakes = |spot: &BlindSpot| match spot.cue {
            _ if !spot.may_move_players() => None,
            Cue::Touch(volume) => self.reach.lead_to(volume),
            Cue::Start | Cue::Input(_) => None,
        };
        let relocating = context.blind_spots().live().filter(|spot| spot.may(Influence::Relocate));
        let lead = (self.reach.lead_to(target))
            .or_else(|| context.blind_spots().dormant().find_map(wakes))
            .or_else(|| relocating.map(|spot| spot.reach).find_map(|reach| self.reach.lead_to(reach)))
            .or_else(|| self.lead_to_control(context, |control| sets_off_a_mover(context, control)))
            .or(self.reach.cut_short)?;
        Some(self.describe(context, lead))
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

    fn lead_to_control(&self, context: &CheckContext, matters: impl Fn(&Control) -> bool) -> Option<Lead> {
        let controls = context.level.buttons.iter().chain(&context.level.triggers);
        controls.filter(|it| it.untagged == Some(SkipReason::OutOfReach) && matters(it)).find_map(|control| {
            let bounds = context.map_world.bounds(control.label.entity as usize);
            let is_shot = control.by.contains(&Activation::Shoot);
            self.reach.lead_to(bounds).or_else(|| self.reach.lead_in_sight_of(bounds).filter(|_| is_shot))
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

/// What might take players to a place that has no waypoint, however far from it they leave the floor.
pub fn to_unsurveyed(context: &CheckContext, target: Bounds) -> Option<String> {
    context.bypasses().to(context, target).or_else(|| doubts::unread_props(context))
}

fn sets_off_a_mover(context: &CheckContext, control: &Control) -> bool {
    let is_set_off = |spot: &BlindSpot| match spot.cue {
        Cue::Input(unknown) => control.unknowns.contains(&(unknown as u32)),
        Cue::Start | Cue::Touch(_) => false,
    };
    !control.unknowns.is_empty()
        && context.blind_spots().dormant().any(|spot| spot.may_move_players() && is_set_off(spot))
}

fn aids_of(context: &CheckContext, spot: &BlindSpot) -> Vec<Aid> {
    let mut aids = Vec::new();
    if spot.may(Influence::Solid) || spot.may(Influence::Carry) {
        aids.push(Aid::Foothold(spot.reach));
    }
    if let Some(label) = spot.entity.as_ref().filter(|_| spot.may(Influence::Teleport)) {
        let named = named_by_keys(context.map_world.names(), context.map_world.entity(label));
        let ends = named.into_iter().map(|index| context.map.entities[index].origin());
        aids.extend(ends.chain([spot.position]).map(|to: Vec3| Aid::Teleport(spot.reach, to)));
    }
    aids
}
