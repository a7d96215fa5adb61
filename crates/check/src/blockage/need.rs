//! A link with a need that players cannot meet.

use waysmith_files::list;
use waysmith_level::{
    Control, DeviceId, DeviceInput, DeviceState, EntityRef, Link, Mechanism, Need, WaypointId, WaypointSet,
    Wire,
};

use super::controls::{ControlFailure, describe_failure, doubt_in_doorway, failure_of, places_of, remedy};
use super::diagnosis::Diagnosis;
use super::route::{intended_route, unmet_need};
use super::{Blockage, Opening};
use crate::causes::Cause;
use crate::context::CheckContext;
use crate::doubts;
use crate::wording::{entity, located};

const MAX_CONTROLS_LISTED: usize = 3;

impl Blockage {
    pub fn of_link(context: &CheckContext, reachable: &WaypointSet, link: &Link) -> Self {
        let (level, (from, to)) = (context.level, context.level.ends(link));
        let (description, remedy): (String, _) = match unmet_need(context, link) {
            Some(need) if let Some((device, states)) = level.states_needed(need) => {
                return Self::of_device(context, reachable, (device, states), [link.from, link.to])
                    .or_on_the_way_back(context, reachable, link.from);
            }
            Some(Need::Box { .. }) => (
                format!(
                    "the ledge is {:.0} high; a crouch-jump clears {:.0}, and players cannot bring a box to it",
                    to.z - from.z,
                    context.jump.height
                ),
                "put a box, and what lifts it, where players can carry it here",
            ),
            Some(Need::Team { team }) => {
                (format!("the route is only for team {team}"), "check the team of the filter or spawn room")
            }
            None if let Some(ride) = &link.ride => {
                return Self::of_device(context, reachable, (ride.device, &[ride.to]), [link.from, link.to]);
            }
            Some(Need::Door { .. } | Need::Break { .. } | Need::Device { .. }) | None => {
                ("not all players can get past this point".into(), "check the triggers on this route")
            }
        };
        Self {
            cause: Cause::Move(from),
            position: from,
            beyond: Some(to),
            description,
            notes: Vec::new(),
            entities: Vec::new(),
            remedy: remedy.into(),
            doubt: doubts::at_climb(context, from, to).filter(|_| to.z > from.z + context.jump.height),
            opening: Opening::Never,
            mark: None,
            brush: None,
            openers: Vec::new(),
        }
    }

    /// Where players get to a control and it works, the fault may lie between that and the door.
    fn or_on_the_way_back(
        mut self,
        context: &CheckContext,
        reachable: &WaypointSet,
        door: WaypointId,
    ) -> Self {
        let places = self.openers.iter().flat_map(|(_, places)| places).filter(|id| reachable[id.index()]);
        let back =
            intended_route(context, places.copied().filter(|_| self.opening == Opening::Never), &[door]);
        let others = back.into_iter().filter_map(|link| {
            let need = context.level.states_needed(unmet_need(context, link)?)?;
            Some(Self::of_device(context, reachable, need, [link.from, link.to]))
                .filter(|it| !it.cause.is_same_as(&self.cause))
        });
        let others = Vec::from_iter(others.take(MAX_CONTROLS_LISTED));
        let names = list(others.iter().map(|other| entity(&other.entities[0])));
        if !others.is_empty() {
            self.notes.push(format!("the way back from its controls leads through {names}"));
        }
        others.into_iter().find(|other| other.opening == Opening::Timed).unwrap_or(self)
    }

    /// `ends` are those of the link that needs the device in one of the states.
    pub fn of_device(
        context: &CheckContext,
        reachable: &WaypointSet,
        (id, states): (DeviceId, &[DeviceState]),
        ends: [WaypointId; 2],
    ) -> Self {
        let (level, device) = (context.level, &context.level.devices[id.index()]);
        let (name, state) = (located(&device.label), state_words(&device.mechanism, states));
        let helps = |control: &&Control| {
            control.effects.iter().any(|it| it.device == id && may_cause(it.input, states))
        };
        let controls = level.buttons.iter().chain(&level.triggers).filter(helps);
        let mut failures = Vec::from_iter(
            controls.map(|control| (control, failure_of(context, reachable, control, id, ends[1]))),
        );
        // A door that opens with the use key is listed among its own controls, and is of no use while it is locked.
        failures
            .retain(|(control, failure)| control.device != id || !matches!(failure, ControlFailure::Locked));
        failures.sort_by_key(|(_, failure)| match failure {
            ControlFailure::Timed(..) | ControlFailure::Held => 0,
            ControlFailure::Undone => 2,
            _ => 1,
        });
        let clauses = failures
            .iter()
            .take(MAX_CONTROLS_LISTED)
            .map(|(control, failure)| describe_failure(context, control, failure, id));
        let clauses = Vec::from_iter(clauses);
        let undoes = |wire: &&Wire| {
            let is_modelled = context
                .map_world
                .entity_io()
                .device_of(level.devices[wire.from.index()].label.entity as usize)
                == Some(wire.from);
            wire.to == id
                && is_modelled
                && level.devices[wire.from.index()].label.class != waysmith_game::WORLD_CLASS
                && wire.input != DeviceInput::Lock
                && !may_cause(wire.input, states)
                && device.states.len() > 1
        };
        let (reason, remedy) = match (failures.first(), &device.mechanism) {
            (Some((_, failure)), _) => (clauses.join("; "), remedy(failure)),
            (None, Mechanism::Breakable) => {
                ("players get no weapon for that".into(), "put a weapon before it, or wire a button to it")
            }
            (None, _) if let Some(wire) = level.wires.iter().find(undoes) => {
                let sender = entity(&level.devices[wire.from.index()].label);
                (
                    format!("nothing that players can do causes that, and {sender} undoes it"),
                    "wire a button or a trigger to it",
                )
            }
            (None, _) => {
                ("nothing that players can do causes that".into(), "wire a button or a trigger to it")
            }
        };
        let is_unexplained = doubts::at_entity(context, &device.label).is_none()
            && failures
                .iter()
                .all(|(_, failure)| matches!(failure, ControlFailure::Undone | ControlFailure::Withdrawn(_)));
        let cause = if is_unexplained {
            Diagnosis::misdirected_output(context, &device.label)
                .or_else(|| Diagnosis::upstream_of(level, id))
        } else {
            None
        };
        let stuck = match cause {
            Some(cause) if !failures.is_empty() => cause,
            cause => Diagnosis::new(reason, remedy).with_cause(cause),
        };
        let gaps = failures
            .iter()
            .take(MAX_CONTROLS_LISTED)
            .filter(|(_, failure)| matches!(failure, ControlFailure::OutOfReach));
        let gaps = Vec::from_iter(gaps.map(|(it, _)| {
            let bounds = context.map_world.bounds(it.label.entity as usize);
            (it, Self::of_gap(context, context.gap(bounds), bounds))
        }));
        let gaps_brush = gaps.iter().find_map(|(_, gap)| gap.brush.clone());
        let entities: Vec<EntityRef> =
            std::iter::once(&device.label).chain(failures.iter().map(|(it, _)| &it.label)).cloned().collect();
        let doubt =
            entities.iter().take(1 + MAX_CONTROLS_LISTED).find_map(|label| doubts::at_entity(context, label));
        let doubt = doubt.or_else(|| {
            let mut listed = failures.iter().take(MAX_CONTROLS_LISTED).filter(|(it, _)| it.team.is_none());
            listed.find_map(|(control, _)| doubt_in_doorway(context, control, id, ends[0]))
        });
        Self {
            cause: Cause::Entity(device.label.entity),
            position: context.position(ends[0]),
            beyond: Some(context.position(ends[1])).filter(|_| ends[0] != ends[1]),
            description: format!("{name} must be {state}, but {}", stuck.description),
            notes: gaps
                .iter()
                .map(|(control, gap)| {
                    format!("on the way to {}, {}", entity(&control.label), gap.description)
                })
                .collect(),
            doubt: doubt.or_else(|| gaps.iter().find_map(|(_, gap)| gap.doubt.clone())),
            entities: entities
                .into_iter()
                .chain(gaps.into_iter().flat_map(|(_, gap)| gap.entities))
                .chain(stuck.entities)
                .collect(),
            remedy: stuck.remedy.into(),
            mark: stuck.mark,
            brush: gaps_brush,
            openers: failures.iter().map(|(it, _)| (it.label.clone(), places_of(context, it))).collect(),
            opening: match failures.first() {
                Some((_, ControlFailure::Timed(..))) => Opening::Timed,
                Some((_, ControlFailure::Held)) => Opening::Held,
                _ => Opening::Never,
            },
        }
    }
}

fn may_cause(input: DeviceInput, states: &[DeviceState]) -> bool {
    match input {
        DeviceInput::Lock => false,
        DeviceInput::Close => states.contains(&DeviceState::Closed),
        DeviceInput::Open => states != [DeviceState::Closed],
        _ => true,
    }
}

fn state_words(mechanism: &Mechanism, states: &[DeviceState]) -> &'static str {
    match (mechanism, states.first()) {
        (Mechanism::Exit, _) => "triggered",
        (Mechanism::Breakable, Some(DeviceState::Gone)) => "broken",
        (_, Some(DeviceState::Open | DeviceState::OpenBack | DeviceState::Ajar)) => "open",
        (_, Some(DeviceState::Closed)) => "closed",
        (_, Some(DeviceState::Node(_))) => "moved",
        (_, Some(DeviceState::On)) => "enabled",
        _ => "out of the way",
    }
}
