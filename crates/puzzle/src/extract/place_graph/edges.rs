//! Turns the level's links into edges.

use std::collections::BTreeSet;

use itertools::Itertools;
use waysmith_level::{DeviceId, DeviceState, DoorRole, Link, LinkKind, Need};
use waysmith_planner::{Passage, PassageKind};

use super::PlaceGraphBuilder;
use super::graph::{CrossedTrigger, DeviceRequirement, PlaceControl, PlaceEdge};
use crate::extract::names;
use crate::extract::settling::DeviceAction;
use crate::passage_kind::passage_kind;

/// Crouching, climbing and swimming take about this many times as long as running.
const SLOW_MOVE_FACTOR: f32 = 3.0;
/// No jump over level floor lasts longer.
const LONGEST_JUMP_SECONDS: f32 = 0.8;

impl PlaceGraphBuilder<'_> {
    /// What all of a waypoint's links need, apart from doors: the state of what it stands on or in, such as a
    /// bridge.
    pub(super) fn floor_requirements(&self, links: &[&Link]) -> Vec<DeviceRequirement> {
        let is_doorway = |need: &Need| matches!(need, Need::Door { door, .. } if self.level.doors[*door as usize].role == Some(DoorRole::Passage));
        let mut not_ridden = links.iter().filter(|link| link.ride.is_none());
        let mut common = not_ridden.next().map(|link| link.needs.clone()).unwrap_or_default();
        common.retain(|need| !is_doorway(need) && not_ridden.clone().all(|link| link.needs.contains(need)));
        self.requirements(&common)
    }

    /// `floors` has the [floor requirements](Self::floor_requirements) of each waypoint.
    pub(super) fn add_link(&mut self, link: &Link, floors: &[Vec<DeviceRequirement>]) {
        let mut requirements = self.requirements(&self.level.needs_beforehand(link));
        let mut from = link.from.index();
        if let Some(ride) = &link.ride {
            let is_about_lift = |requirement: &DeviceRequirement| requirement.device == ride.device;
            if let Some(index) = requirements.iter().position(is_about_lift) {
                let boarding = requirements.remove(index);
                if !floors[from].iter().any(is_about_lift) {
                    from = self.add_place_aboard(from, boarding);
                }
            }
            requirements.push(DeviceRequirement { device: ride.device, states: vec![ride.to] });
        } else {
            // A player who is on a bridge already can move about on it, whatever state it is in.
            let ends = [link.from, link.to];
            requirements
                .retain(|requirement| !ends.iter().all(|end| floors[end.index()].contains(requirement)));
        }
        self.add_edges(link, from, &requirements);
    }

    /// Adds the place of being aboard a lift that is flush with a floor, where being at the waypoint does not
    /// imply it.
    fn add_place_aboard(&mut self, waypoint: usize, boarding: DeviceRequirement) -> usize {
        let graph = &mut self.graph;
        let place = graph.waypoints.len();
        graph.waypoints.push(waypoint);
        graph.edges.push(PlaceEdge::instant(Passage::free(waypoint, place), vec![boarding.clone()]));
        graph.edges.push(PlaceEdge::instant(Passage::free(place, waypoint), vec![boarding]));
        let in_reach = graph.controls.iter().filter(|control| control.place == waypoint);
        graph
            .controls
            .extend(in_reach.map(|control| PlaceControl { place, ..control.clone() }).collect_vec());
        place
    }

    /// Adds one edge, or one for each team if they set off different events.
    fn add_edges(&mut self, link: &Link, from: usize, requirements: &[DeviceRequirement]) {
        let passage = self.passage_of(link, from, requirements);
        let length = self.running_length(link);
        let trigger = self.crossed_trigger(link, length);
        let events = self.events_by_team(link.from.index(), |builder, team| {
            let [before, after] = [link.from, link.to].map(|end| &builder.enclosing_triggers[end.index()]);
            builder.trigger_actions(before, &link.touches, after, team)
        });
        if self.causal_graph.is_optimistic && self.may_dodge(link) {
            let (passage, requirements) = (passage.clone(), requirements.to_vec());
            self.graph.edges.push(PlaceEdge { passage, requirements, length, trigger: None });
        }
        for (team, event) in events {
            if team.zip(passage.precondition.team).is_some_and(|(one, other)| one != other) {
                continue;
            }
            let mut passage = Passage { event, ..passage.clone() };
            passage.precondition.team = passage.precondition.team.or(team);
            self.graph.edges.push(PlaceEdge {
                passage,
                requirements: requirements.to_vec(),
                length,
                trigger: trigger.clone(),
            });
        }
    }

    /// Whether a link touches triggers, and a skilled player might jump over each of them or duck under it.
    fn may_dodge(&self, link: &Link) -> bool {
        let (level, (from, to)) = (self.level, self.level.ends(link));
        let longest_jump = level.players.hop_speed.unwrap_or(level.players.speed) * LONGEST_JUMP_SECONDS;
        let leaves_room = |index: &u32| {
            let Some([min, max]) = level.triggers[*index as usize].bounds else { return false };
            let is_low = max.z < from.z.max(to.z) + level.players.jump_height
                && (max - min).truncate().min_element() < longest_jump;
            let is_high = min.z > from.z.min(to.z) + level.player.crouched_height;
            !self.counts_occupants[*index as usize] && (is_low || is_high)
        };
        !link.touches.is_empty() && link.kind.is_on_foot() && link.touches.iter().all(leaves_room)
    }

    fn passage_of(&self, link: &Link, from: usize, requirements: &[DeviceRequirement]) -> Passage {
        let mut passage = Passage::free(from, link.to.index());
        passage.bare_handed = !link.kind.allows_carrying();
        for need in &link.needs {
            match need {
                Need::Door { door, states } if !states.contains(&DeviceState::Closed) => {
                    let door = &self.level.doors[*door as usize];
                    let leader = self.causal_graph.leader(door.device);
                    passage.is_doorway |= door.role == Some(DoorRole::Passage)
                        && !door.buttons.is_empty()
                        && requirements.iter().any(|requirement| requirement.device == leader);
                }
                Need::Team { team } => passage.precondition.team = Some(*team),
                Need::Box { in_place: true, .. } => {}
                Need::Box { boxes, .. } => {
                    passage.on_boxes = boxes.iter().map(|index| *index as usize).collect()
                }
                Need::Door { .. } | Need::Break { .. } | Need::Device { .. } => {}
            }
        }
        // Only a passage that has boxes may be a climb.
        passage.kind = if link.resting_box().is_some() {
            PassageKind::CrouchJump
        } else if passage.on_boxes.is_empty() {
            passage_kind(link.kind).min(PassageKind::Lift)
        } else {
            PassageKind::Climb
        };
        passage
    }

    fn running_length(&self, link: &Link) -> f32 {
        let (start, end) = self.level.ends(link);
        match link.kind {
            LinkKind::Lift => 0.0,
            LinkKind::Teleport => start.distance(link.technique.via.unwrap_or(start)),
            LinkKind::Crouch | LinkKind::Ladder | LinkKind::Swim | LinkKind::Climb => {
                SLOW_MOVE_FACTOR * start.distance(end)
            }
            LinkKind::Walk | LinkKind::Jump | LinkKind::CrouchJump | LinkKind::Drop | LinkKind::Push => {
                start.distance(end)
            }
        }
    }

    fn crossed_trigger(&self, link: &Link, length: f32) -> Option<CrossedTrigger> {
        let [before, after] = [link.from, link.to].map(|end| &self.enclosing_triggers[end.index()]);
        let is_relevant =
            |index: &&u32| self.causal_graph.relevant.contains(&self.level.triggers[**index as usize].device);
        let index = link.touches.iter().chain(before).chain(after).find(is_relevant)?;
        Some(CrossedTrigger {
            name: names::entity_name("trigger", *index as usize, &self.level.triggers[*index as usize].label),
            distance_left: if after.contains(index) { 0.0 } else { length },
        })
    }

    /// What a player of a team does to the triggers on a move that begins in those `before`, passes through
    /// those `touched`, and ends in those `after`.
    pub(super) fn trigger_actions(
        &self,
        before: &BTreeSet<u32>,
        touched: &[u32],
        after: &BTreeSet<u32>,
        team: Option<u8>,
    ) -> Vec<(DeviceId, DeviceAction)> {
        let mut actions = Vec::new();
        for index in before.iter().chain(touched).chain(after).unique() {
            let trigger = &self.level.triggers[*index as usize];
            if trigger.team.is_some() && trigger.team != team {
                continue;
            }
            let is_counted = self.counts_occupants[*index as usize];
            if !before.contains(index) {
                actions.push((
                    trigger.device,
                    if is_counted { DeviceAction::Enter } else { DeviceAction::PassThrough },
                ));
            }
            if is_counted && !after.contains(index) {
                actions.push((trigger.device, DeviceAction::Leave));
            }
        }
        actions
    }
}
