//! The links and tags of a level, with what each asks of the wiring and sets off in it.

mod stations;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use waysmith_level::{
    Activation, Control, DeviceId, DeviceState, DoorRole, Level, Link, LinkKind, Mechanism, Need, Tag,
};
use waysmith_planner::{EventId, Name, Passage, PassageKind, Tools};

use super::circuit::Circuit;
use super::names;
use super::play::{Deed, Stimulus};
use super::tables::Stimuli;
use crate::passage_kind;

/// Crouching, climbing and swimming take about so many times as long as running.
const SLOW: f32 = 3.0;

/// A device, and the states of which it must be in one.
pub type Ask = (DeviceId, Vec<DeviceState>);

/// A passage between places that has no tests yet.
#[derive(Clone)]
pub struct Way {
    pub passage: Passage,
    pub asks: Vec<Ask>,
    /// In map units. A ride has none, since it takes as long as its lift does.
    pub length: f32,
    /// A trigger that it sets off, and how far from that it may end.
    pub tripwire: Option<(Name, f32)>,
}

impl Way {
    pub fn instant(passage: Passage, asks: Vec<Ask>) -> Self {
        Self { passage, asks, length: 0.0, tripwire: None }
    }
}

/// A control or, with an event for `unloading`, a plate.
#[derive(Clone)]
pub struct Station {
    pub name: Name,
    pub place: usize,
    pub tool: Tools,
    pub asks: Vec<Ask>,
    pub team: Option<u8>,
    pub event: EventId,
    pub unloading: Option<EventId>,
    /// How far the player has still to go to the place when the event begins.
    pub lag: f32,
}

pub struct Ways {
    /// For each place, its waypoint. After the waypoints come places aboard lifts.
    pub places: Vec<usize>,
    pub ways: Vec<Way>,
    pub stations: Vec<Station>,
    pub stimuli: Stimuli,
    /// What the players set off by being where they start.
    pub arrival: Stimulus,
}

struct Builder<'a> {
    circuit: &'a Circuit<'a>,
    level: &'a Level,
    teams: Vec<Option<u8>>,
    /// For each waypoint, the triggers that it lies in.
    inside: Vec<BTreeSet<u32>>,
    /// For each trigger, whether it minds being left, so that those in it are counted.
    is_held: Vec<bool>,
    /// Those that matter.
    breakables: BTreeMap<DeviceId, Name>,
    result: Ways,
}

/// `starts` has each player's waypoint and team.
pub fn of(circuit: &Circuit, starts: &[(usize, Option<u8>)]) -> Ways {
    let level = circuit.level;
    let mut around = vec![Vec::new(); level.waypoints.len()];
    for link in &level.links {
        [link.from, link.to].into_iter().for_each(|end| around[end.index()].push(link));
    }
    let minding = level.wires.iter().filter(|wire| circuit.relevant.contains(&wire.to));
    let minding = BTreeSet::from_iter(
        minding
            .filter(|wire| ["onendtouch", "ontouching", "onnottouching"].contains(&&*wire.output))
            .map(|wire| wire.from),
    );
    let (ways, stations, stimuli, arrival) = Default::default();
    let is_breakable = |device: &DeviceId| level.devices[device.index()].mechanism == Mechanism::Breakable;
    let breakables = circuit.watched.iter().copied().filter(is_breakable).collect_vec();
    let mut builder = Builder {
        breakables: breakables.iter().copied().zip(names::of_devices(level, &breakables)).collect(),
        circuit,
        level,
        teams: starts.iter().map(|(_, team)| *team).unique().collect(),
        inside: around
            .iter()
            .enumerate()
            .map(|(waypoint, links)| triggers_round(level, waypoint, links))
            .collect(),
        is_held: level.triggers.iter().map(|trigger| minding.contains(&trigger.device)).collect(),
        result: Ways { places: (0..level.waypoints.len()).collect(), ways, stations, stimuli, arrival },
    };
    (0..level.waypoints.len()).for_each(|waypoint| builder.add_stations(waypoint));
    let mut floors = Vec::from_iter(around.iter().map(|links| builder.floor_under(links)));
    for (waypoint, team) in starts {
        floors[*waypoint].clear();
        let deeds = builder.crossing(&BTreeSet::new(), &[], &builder.inside[*waypoint], *team);
        builder.result.arrival.deeds.extend(deeds);
    }
    for link in &level.links {
        let mut asks = builder.asks(&link.needs);
        let mut from = link.from.index();
        if let Some(ride) = &link.ride {
            let boarding =
                asks.iter().position(|(device, _)| *device == ride.device).map(|place| asks.remove(place));
            if let Some(boarding) =
                boarding.filter(|_| floors[from].iter().all(|(device, _)| *device != ride.device))
            {
                from = builder.add_place_aboard(from, boarding);
            }
            asks.push((ride.device, vec![ride.to]));
        } else {
            asks.retain(|ask| ![link.from, link.to].iter().all(|end| floors[end.index()].contains(ask)));
        }
        builder.add_link(link, from, &asks);
        builder.add_blows(link);
    }
    builder.result
}

fn is_volume(level: &Level, trigger: &Control) -> bool {
    matches!(level.devices[trigger.device.index()].mechanism, Mechanism::Trigger { .. } | Mechanism::Exit)
}

/// Those that it is tagged for, and those that all its links touch, unless it is a dead end behind one.
fn triggers_round(level: &Level, waypoint: usize, links: &[&Link]) -> BTreeSet<u32> {
    let is_dead_end = links.iter().map(|link| link.from.0 ^ link.to.0).all_equal();
    let touched = links.first().filter(|_| !is_dead_end).into_iter().flat_map(|link| &link.touches);
    let tagged = level.waypoints[waypoint].tags.iter().filter_map(|tag| match tag {
        Tag::Trigger { trigger, by: Activation::Touch, .. }
            if is_volume(level, &level.triggers[*trigger as usize]) =>
        {
            Some(trigger)
        }
        _ => None,
    });
    touched
        .filter(|trigger| links.iter().all(|link| link.touches.contains(trigger)))
        .chain(tagged)
        .copied()
        .collect()
}

impl Builder<'_> {
    fn asks(&self, needs: &[Need]) -> Vec<Ask> {
        let all = needs.iter().filter_map(|need| self.level.states_needed(need));
        let all = all.map(|(device, states)| (self.circuit.leader(device), states.to_vec()));
        all.filter(|(device, _)| self.circuit.watched.contains(device)).unique().collect()
    }

    /// What a waypoint stands on or in, such as a bridge. Whoever is there has no need to ask for it again.
    fn floor_under(&self, links: &[&Link]) -> Vec<Ask> {
        let is_barrier = |need: &Need| match need {
            Need::Door { door, .. } => self.level.doors[*door as usize].role == Some(DoorRole::Passage),
            _ => false,
        };
        let mut on_foot = links.iter().filter(|link| link.ride.is_none());
        let mut common = on_foot.next().map(|link| link.needs.clone()).unwrap_or_default();
        common.retain(|need| !is_barrier(need) && on_foot.clone().all(|link| link.needs.contains(need)));
        self.asks(&common)
    }

    /// The event of each team, or one for all if they agree.
    fn events(
        &mut self,
        waypoint: usize,
        deeds: impl Fn(&Self, Option<u8>) -> Vec<(DeviceId, Deed)>,
    ) -> Vec<(Option<u8>, Option<EventId>)> {
        let position = Some(self.level.waypoints[waypoint].position);
        let mut events = Vec::new();
        for team in self.teams.clone() {
            let stimulus = Stimulus { deeds: deeds(self, team), team, position };
            events.push((team, self.result.stimuli.add(self.circuit, stimulus)));
        }
        events
            .iter()
            .map(|(_, event)| *event)
            .all_equal_value()
            .map_or(events.clone(), |event| vec![(None, event)])
    }

    fn crossing(
        &self,
        before: &BTreeSet<u32>,
        touches: &[u32],
        after: &BTreeSet<u32>,
        team: Option<u8>,
    ) -> Vec<(DeviceId, Deed)> {
        let all = before.iter().chain(touches).chain(after).unique();
        let deeds = all.flat_map(|index| {
            let trigger = &self.level.triggers[*index as usize];
            let deeds: &[Deed] =
                match (self.is_held[*index as usize], before.contains(index), after.contains(index)) {
                    _ if trigger.team.is_some_and(|own| Some(own) != team) => &[],
                    (_, true, true) | (false, true, _) => &[],
                    (false, false, _) => &[Deed::Brush],
                    (true, false, true) => &[Deed::Enter],
                    (true, true, false) => &[Deed::Leave],
                    (true, false, false) => &[Deed::Enter, Deed::Leave],
                };
            deeds.iter().map(|deed| (trigger.device, *deed))
        });
        deeds.collect()
    }

    fn add_link(&mut self, link: &Link, from: usize, asks: &[Ask]) {
        let (start, end) = self.level.ends(link);
        let mut passage = Passage::free(from, link.to.index());
        passage.bare_handed = !link.kind.allows_carrying();
        for need in &link.needs {
            match need {
                Need::Door { door, states } if !states.contains(&DeviceState::Closed) => {
                    let door = &self.level.doors[*door as usize];
                    let is_worked = door.role == Some(DoorRole::Passage) && !door.buttons.is_empty();
                    passage.is_doorway |= is_worked
                        && asks.iter().any(|(device, _)| *device == self.circuit.leader(door.device));
                }
                Need::Team { team } => passage.needs.team = Some(*team),
                Need::Box { boxes, .. } => {
                    passage.on_boxes = boxes.iter().map(|load| *load as usize).collect()
                }
                Need::Door { .. } | Need::Break { .. } | Need::Device { .. } => {}
            }
        }
        passage.kind = if passage.on_boxes.is_empty() {
            passage_kind(link.kind).min(PassageKind::Lift)
        } else {
            PassageKind::Climb
        };
        let length = match link.kind {
            LinkKind::Lift => 0.0,
            LinkKind::Teleport => start.distance(link.technique.via.unwrap_or(start)),
            LinkKind::Crouch | LinkKind::Ladder | LinkKind::Swim | LinkKind::Climb => {
                SLOW * start.distance(end)
            }
            LinkKind::Walk | LinkKind::Jump | LinkKind::CrouchJump | LinkKind::Drop | LinkKind::Push => {
                start.distance(end)
            }
        };
        let ends = [link.from, link.to].map(|end| end.index());
        let events = self.events(ends[0], |this, team| {
            this.crossing(&this.inside[ends[0]], &link.touches, &this.inside[ends[1]], team)
        });
        let is_relevant =
            |index: &&u32| self.circuit.relevant.contains(&self.level.triggers[**index as usize].device);
        let tripwire = link
            .touches
            .iter()
            .chain(&self.inside[ends[0]])
            .chain(&self.inside[ends[1]])
            .find(is_relevant)
            .map(|index| {
                let name =
                    names::of_entity("trigger", *index as usize, &self.level.triggers[*index as usize].label);
                (name, if ends.iter().any(|end| self.inside[*end].contains(index)) { 0.0 } else { length })
            });
        for (team, event) in events {
            if team.zip(passage.needs.team).is_none_or(|(one, other)| one == other) {
                let mut passage = Passage { event, ..passage.clone() };
                passage.needs.team = passage.needs.team.or(team);
                self.result.ways.push(Way {
                    passage,
                    asks: asks.to_vec(),
                    length,
                    tripwire: tripwire.clone(),
                });
            }
        }
    }

    /// For a lift that is flush with a floor, where standing at the waypoint does not mean being aboard.
    fn add_place_aboard(&mut self, waypoint: usize, boarding: Ask) -> usize {
        let (place, result) = (self.result.places.len(), &mut self.result);
        result.places.push(waypoint);
        let way = |(from, to)| Way::instant(Passage::free(from, to), vec![boarding.clone()]);
        result.ways.extend([(waypoint, place), (place, waypoint)].map(way));
        let in_reach = result.stations.iter().filter(|station| station.place == waypoint);
        result.stations.extend(in_reach.map(|station| Station { place, ..station.clone() }).collect_vec());
        place
    }
}
