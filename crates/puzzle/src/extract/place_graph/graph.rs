//! The data of the place graph.

use waysmith_level::{DeviceId, DeviceState};
use waysmith_planner::{EarlierPress, EventId, Name, Passage, PassageKind, Tools};

use crate::extract::settling::Stimulus;
use crate::extract::tables::Stimuli;

pub struct PlaceGraph {
    /// The waypoint of each place.
    pub waypoints: Vec<usize>,
    pub edges: Vec<PlaceEdge>,
    pub controls: Vec<PlaceControl>,
    pub stimuli: Stimuli,
    /// What the players set off by being where they start.
    pub initial_stimulus: Stimulus,
}

impl PlaceGraph {
    /// For each place, the edges that leave it.
    pub fn outgoing(&self) -> Vec<Vec<&PlaceEdge>> {
        let mut outgoing = vec![Vec::new(); self.waypoints.len()];
        for edge in &self.edges {
            outgoing[edge.passage.from].push(edge);
        }
        outgoing
    }

    /// Each way to set off an event: the event, the place where the player then is, and how far from there
    /// the event began.
    pub fn event_places(&self) -> impl Iterator<Item = (EventId, usize, f32)> {
        let of_controls = self.controls.iter().flat_map(|control| {
            let events = [Some(control.event), control.unload_event].into_iter().flatten();
            events.map(|event| (event, control.place, control.distance_left))
        });
        of_controls.chain(self.edges.iter().filter_map(|PlaceEdge { passage, trigger, .. }| {
            Some((passage.event?, passage.to, trigger.as_ref().map_or(0.0, |trigger| trigger.distance_left)))
        }))
    }

    /// Takes the events that have no lasting effect off the edges that are walked, and makes a control of
    /// each. Their triggers then no longer cut a room in two, and a player who wants the event steps back
    /// into the trigger.
    pub fn turn_triggers_into_controls(&mut self, has_no_lasting_effect: impl Fn(EventId) -> bool) {
        for PlaceEdge { passage, requirements, trigger, .. } in &mut self.edges {
            if matches!(passage.kind, PassageKind::Walk | PassageKind::Crouch)
                && let Some(event) = passage.event.take_if(|event| has_no_lasting_effect(*event))
                && let Some(CrossedTrigger { name, distance_left }) = trigger.take()
            {
                self.controls.push(PlaceControl {
                    name,
                    place: passage.to,
                    tool: Tools::NONE,
                    requirements: requirements.clone(),
                    team: passage.precondition.team,
                    event,
                    unload_event: None,
                    distance_left,
                    lead_up: Vec::new(),
                });
            }
        }
    }
}

/// A device must be in one of some states.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DeviceRequirement {
    pub device: DeviceId,
    pub states: Vec<DeviceState>,
}

#[derive(Clone)]
pub struct PlaceEdge {
    /// Its precondition has no conditions yet. They are made from `requirements` once the variables are
    /// known.
    pub passage: Passage,
    pub requirements: Vec<DeviceRequirement>,
    /// The distance, in map units, that a player runs in the same time. It is 0 for a ride, which takes as
    /// long as its lift.
    pub length: f32,
    pub trigger: Option<CrossedTrigger>,
}

impl PlaceEdge {
    /// An edge that takes no time.
    pub fn instant(passage: Passage, requirements: Vec<DeviceRequirement>) -> Self {
        Self { passage, requirements, length: 0.0, trigger: None }
    }
}

/// The first relevant trigger on an edge.
#[derive(Clone)]
pub struct CrossedTrigger {
    pub name: Name,
    /// How far the end of the edge may be from the trigger.
    pub distance_left: f32,
}

/// A control that can be set off from a place or, if it has an `unload_event`, a plate.
#[derive(Clone)]
pub struct PlaceControl {
    pub name: Name,
    pub place: usize,
    pub tool: Tools,
    pub requirements: Vec<DeviceRequirement>,
    pub team: Option<u8>,
    pub event: EventId,
    pub unload_event: Option<EventId>,
    /// How far the player still is from the place when the event begins.
    pub distance_left: f32,
    /// The earlier presses, if this is the last of a race. Their partners are at places.
    pub lead_up: Vec<EarlierPress>,
}
