//! The level's links and controls, with what each requires of the devices and which event it sets off.
//!
//! The nodes are *places*: one for each waypoint, followed by one for each boarding of a lift that is flush
//! with a floor.

mod controls;
mod edges;
mod graph;

use std::collections::{BTreeMap, BTreeSet};

pub use graph::{DeviceRequirement, PlaceControl, PlaceEdge, PlaceGraph};
use itertools::Itertools;
use waysmith_level::{Activation, Control, DeviceId, DeviceInput, Level, Link, Mechanism, Need, Tag};
use waysmith_planner::{EventId, Name};

use super::causal_graph::CausalGraph;
use super::initial_state::StartPoint;
use super::names;
use super::plates::triggers_held_by;
use super::settling::{DeviceAction, Stimulus};
use super::tables::Stimuli;

/// The outputs of a trigger that depend on whether anyone is still in it.
const OCCUPANCY_OUTPUTS: [&str; 3] = ["onendtouch", "ontouching", "onnottouching"];

impl PlaceGraph {
    pub fn new(causal_graph: &CausalGraph, starts: &[StartPoint]) -> Self {
        let level = causal_graph.level;
        let mut incident_links = vec![Vec::new(); level.waypoints.len()];
        // Teleports by outputs are no moves of their own.
        let moves = || level.links.iter().filter(|link| link.sent_by().is_none());
        for link in moves() {
            incident_links[link.from.index()].push(link);
            incident_links[link.to.index()].push(link);
        }
        let mut builder = PlaceGraphBuilder::new(causal_graph, starts, &incident_links);
        builder.count_occupants_of_switched_triggers(starts);
        for waypoint in 0..level.waypoints.len() {
            builder.add_controls_at(waypoint);
        }
        let mut floors = Vec::from_iter(incident_links.iter().map(|links| builder.floor_requirements(links)));
        for start in starts {
            // Players start here whatever state the floor is in.
            floors[start.waypoint].clear();
            let inside = &builder.enclosing_triggers[start.waypoint];
            let actions = builder.trigger_actions(&BTreeSet::new(), &[], inside, start.team);
            builder.graph.initial_stimulus.actions.extend(actions);
        }
        for index in level.boxes.iter().flat_map(|loose| triggers_held_by(level, loose)) {
            let device = level.triggers[*index as usize].device;
            builder.graph.initial_stimulus.actions.push((device, DeviceAction::Enter));
        }
        for link in moves() {
            builder.add_link(link, &floors);
            builder.add_breakable_controls(link);
        }
        builder.graph
    }
}

struct PlaceGraphBuilder<'a> {
    causal_graph: &'a CausalGraph<'a>,
    level: &'a Level,
    /// The players' teams, each once.
    teams: Vec<Option<u8>>,
    /// For each waypoint, the triggers that it lies in.
    enclosing_triggers: Vec<BTreeSet<u32>>,
    /// For each trigger, whether leaving it matters, so that its occupants must be counted.
    counts_occupants: Vec<bool>,
    /// The breakables that have a variable.
    breakables: BTreeMap<DeviceId, Name>,
    graph: PlaceGraph,
}

impl<'a> PlaceGraphBuilder<'a> {
    fn new(causal_graph: &'a CausalGraph<'a>, starts: &[StartPoint], incident_links: &[Vec<&Link>]) -> Self {
        let level = causal_graph.level;
        let counting: BTreeSet<DeviceId> = (level.wires.iter())
            .filter(|wire| {
                causal_graph.relevant.contains(&wire.to) && OCCUPANCY_OUTPUTS.contains(&&*wire.output)
            })
            .map(|wire| wire.from)
            .collect();
        let is_breakable =
            |device: &DeviceId| level.devices[device.index()].mechanism == Mechanism::Breakable;
        let breakables = causal_graph.queried.iter().copied().filter(is_breakable).collect_vec();
        Self {
            causal_graph,
            level,
            teams: starts.iter().map(|start| start.team).unique().collect(),
            enclosing_triggers: (level.waypoints.iter().zip(incident_links))
                .map(|(waypoint, links)| Self::triggers_enclosing(level, &waypoint.tags, links))
                .collect(),
            counts_occupants: level
                .triggers
                .iter()
                .map(|trigger| counting.contains(&trigger.device))
                .collect(),
            breakables: breakables.iter().copied().zip(names::device_names(level, &breakables)).collect(),
            graph: PlaceGraph {
                waypoints: (0..level.waypoints.len()).collect(),
                edges: Vec::new(),
                controls: Vec::new(),
                stimuli: Stimuli::default(),
                initial_stimulus: Stimulus::default(),
            },
        }
    }

    /// Who is in a trigger also matters if it may be switched on round a player.
    fn count_occupants_of_switched_triggers(&mut self, starts: &[StartPoint]) {
        use DeviceInput::{Enable, Spawn, Toggle, Unlock};
        let level = self.level;
        let switches = |input| matches!(input, Enable | Spawn | Toggle | Unlock);
        for control in level.buttons.iter().chain(&level.triggers) {
            for index in control.waypoints.iter().flat_map(|id| &self.enclosing_triggers[id.index()]) {
                let device = level.triggers[*index as usize].device;
                self.counts_occupants[*index as usize] |=
                    control.effects.iter().any(|effect| effect.device == device && switches(effect.input));
            }
        }
        for index in starts.iter().flat_map(|start| &self.enclosing_triggers[start.waypoint]) {
            let device = level.triggers[*index as usize].device;
            self.counts_occupants[*index as usize] |=
                level.wires.iter().any(|wire| wire.to == device && switches(wire.input));
        }
    }

    /// Whether a control is a volume that players walk into, and not something solid that they touch.
    fn is_volume(level: &Level, control: &Control) -> bool {
        matches!(level.devices[control.device.index()].mechanism, Mechanism::Trigger { .. } | Mechanism::Exit)
    }

    /// A waypoint lies in the triggers that it is tagged for, and in those that all its links touch. The
    /// latter does not hold with only one neighbour, since the waypoint may then lie beyond the trigger.
    fn triggers_enclosing(level: &Level, tags: &[Tag], links: &[&Link]) -> BTreeSet<u32> {
        let mut triggers = BTreeSet::new();
        let has_one_neighbour =
            links.iter().map(|link| (link.from.min(link.to), link.from.max(link.to))).all_equal();
        if !has_one_neighbour {
            let is_on_all_links = |trigger: &&u32| links.iter().all(|link| link.touches.contains(trigger));
            triggers.extend(links[0].touches.iter().filter(is_on_all_links));
        }
        for tag in tags {
            if let Tag::Trigger { trigger, by: Activation::Touch, from_outside: false, .. } = *tag
                && Self::is_volume(level, &level.triggers[trigger as usize])
            {
                triggers.insert(trigger);
            }
        }
        triggers
    }

    /// The needs that are about queried devices.
    fn requirements(&self, needs: &[Need]) -> Vec<DeviceRequirement> {
        (needs.iter().filter_map(|need| self.level.states_needed(need)))
            .map(|(device, states)| DeviceRequirement {
                device: self.causal_graph.leader(device),
                states: states.to_vec(),
            })
            .filter(|requirement| self.causal_graph.queried.contains(&requirement.device))
            .unique()
            .collect()
    }

    /// Interns the stimulus of a player at a waypoint, for each team. Returns each team with its event, or
    /// one entry without a team if the events are all the same.
    fn events_by_team(
        &mut self,
        waypoint: usize,
        actions_of: impl Fn(&Self, Option<u8>) -> Vec<(DeviceId, DeviceAction)>,
    ) -> Vec<(Option<u8>, Option<EventId>)> {
        let position = Some(self.level.waypoints[waypoint].position);
        let mut events = Vec::new();
        for &team in &self.teams {
            let stimulus =
                Stimulus { actions: actions_of(self, team), team, position, ..Stimulus::default() };
            events.push((team, self.graph.stimuli.intern(self.causal_graph, stimulus)));
        }
        match events.iter().map(|(_, event)| *event).all_equal_value() {
            Ok(event) => vec![(None, event)],
            Err(_) => events,
        }
    }
}
