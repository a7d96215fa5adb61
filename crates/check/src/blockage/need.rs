//! Where a link needs something that players cannot bring about.

use waysmith_level::{
    Control, DeviceId, DeviceInput, DeviceState, EntityRef, Link, Mechanism, Need, WaypointId, WaypointSet,
};

use super::controls::{Failing, failing, failing_words, places_of, remedy};
use super::{Blockage, Opening, Stuck, route};
use crate::case::Case;
use crate::causes::Cause;
use crate::words::{entity, list};

const MOST_CONTROLS_TOLD: usize = 3;

impl Blockage {
    pub fn of_link(case: &Case, attained: &WaypointSet, link: &Link) -> Self {
        let (level, (from, to)) = (case.level, case.level.ends(link));
        let (words, remedy): (String, _) = match culprit(case, link) {
            Some(need) if let Some((device, states)) = level.states_needed(need) => {
                return Self::of_device(case, attained, (device, states), [link.from, link.to])
                    .or_on_the_way_back(case, attained, link.from);
            }
            Some(Need::Box { .. }) => (
                format!(
                    "the ledge is {:.0} high; a crouch-jump clears {:.0}, and players cannot bring a box to it",
                    to.z - from.z,
                    case.jump.height
                ),
                "put a box, and what lifts it, where players can carry it here",
            ),
            Some(Need::Team { team }) => {
                (format!("the way is only for team {team}"), "check the team of the filter or spawn room")
            }
            None if let Some(ride) = &link.ride => {
                return Self::of_device(case, attained, (ride.device, &[ride.to]), [link.from, link.to]);
            }
            Some(Need::Door { .. } | Need::Break { .. } | Need::Device { .. }) | None => {
                ("players cannot all get on from here".into(), "check what the way sets off")
            }
        };
        Self {
            cause: Cause::Move(from),
            position: from,
            words,
            notes: Vec::new(),
            entities: Vec::new(),
            remedy: remedy.into(),
            doubt: case.limits().at_move(case, from, to.z - from.z),
            opening: Opening::Never,
            mark: None,
            openers: Vec::new(),
        }
    }

    /// Where players get to a control and it works, the fault may lie between that and the door.
    fn or_on_the_way_back(mut self, case: &Case, attained: &WaypointSet, door: WaypointId) -> Self {
        let places = self.openers.iter().flat_map(|(_, places)| places).filter(|id| attained[id.index()]);
        let back = route(case, places.copied().filter(|_| self.opening == Opening::Never), &[door]);
        let others = back.into_iter().filter_map(|link| {
            let need = case.level.states_needed(culprit(case, link)?)?;
            Some(Self::of_device(case, attained, need, [link.from, link.to]))
                .filter(|it| !it.cause.is(&self.cause))
        });
        let others = Vec::from_iter(others.take(MOST_CONTROLS_TOLD));
        let names = list(others.iter().map(|other| entity(&other.entities[0])));
        self.notes.extend(
            (!others.is_empty()).then(|| format!("the way back from its controls leads through {names}")),
        );
        others.into_iter().find(|other| other.opening == Opening::Timed).unwrap_or(self)
    }

    /// `ends` are those of the move that needs it in one of the states.
    pub fn of_device(
        case: &Case,
        attained: &WaypointSet,
        (id, states): (DeviceId, &[DeviceState]),
        ends: [WaypointId; 2],
    ) -> Self {
        let (level, device) = (case.level, &case.level.devices[id.index()]);
        let (name, state) = (entity(&device.label), state_words(&device.mechanism, states));
        let helps = |control: &&Control| {
            control.effects.iter().any(|it| it.device == id && may_bring_about(it.input, states))
        };
        let controls = level.buttons.iter().chain(&level.triggers).filter(helps);
        let mut failings =
            Vec::from_iter(controls.map(|control| (control, failing(case, attained, control, id, ends[1]))));
        // A door that opens by hand is listed among its own controls, and is of no use while it is locked.
        failings.retain(|(control, failing)| control.device != id || !matches!(failing, Failing::Locked));
        failings.sort_by_key(|(_, failing)| !matches!(failing, Failing::Timed(..) | Failing::Held));
        let clauses = failings
            .iter()
            .take(MOST_CONTROLS_TOLD)
            .map(|(control, failing)| failing_words(case, control, failing, id));
        let clauses = Vec::from_iter(clauses);
        let (reason, remedy) = match (failings.first(), &device.mechanism) {
            (Some((_, failing)), _) => (clauses.join("; "), remedy(failing)),
            (None, Mechanism::Breakable) => {
                ("players get no weapon for that".into(), "put a weapon before it, or wire a button to it")
            }
            (None, _) => ("nothing that players do sees to that".into(), "wire a button or a trigger to it"),
        };
        let is_unexplained = case.limits().at_entity(case, &device.label).is_none()
            && failings.iter().all(|(_, failing)| matches!(failing, Failing::Outdone));
        let cause = is_unexplained
            .then(|| Stuck::misfire(case, &device.label).or_else(|| Stuck::upstream_of(level, id)));
        let stuck = match cause.flatten() {
            Some(cause) if !failings.is_empty() => cause,
            cause => Stuck::new(reason, remedy).with_cause(cause),
        };
        let gaps = failings
            .iter()
            .take(MOST_CONTROLS_TOLD)
            .filter(|(_, failing)| matches!(failing, Failing::OutOfReach));
        let gaps =
            Vec::from_iter(gaps.map(|(it, _)| {
                (it, Self::of_gap(case, case.gap(case.field.bounds(it.label.entity as usize))))
            }));
        let entities: Vec<EntityRef> =
            std::iter::once(&device.label).chain(failings.iter().map(|(it, _)| &it.label)).cloned().collect();
        let doubt = entities
            .iter()
            .take(1 + MOST_CONTROLS_TOLD)
            .find_map(|label| case.limits().at_entity(case, label));
        Self {
            cause: Cause::Entity(device.label.entity),
            position: case.position(ends[0]),
            words: format!("{name} must be {state}, but {}", stuck.words),
            notes: gaps
                .iter()
                .map(|(control, gap)| format!("on the way to {}, {}", entity(&control.label), gap.words))
                .collect(),
            doubt: doubt.or_else(|| gaps.iter().find_map(|(_, gap)| gap.doubt.clone())),
            entities: entities
                .into_iter()
                .chain(gaps.into_iter().flat_map(|(_, gap)| gap.entities))
                .chain(stuck.entities)
                .collect(),
            remedy: stuck.remedy.into(),
            mark: stuck.mark,
            openers: failings.iter().map(|(it, _)| (it.label.clone(), places_of(case, it))).collect(),
            opening: match failings.first() {
                Some((_, Failing::Timed(..))) => Opening::Timed,
                Some((_, Failing::Held)) => Opening::Held,
                _ => Opening::Never,
            },
        }
    }
}

pub fn culprit<'a>(case: &Case, link: &'a Link) -> Option<&'a Need> {
    let unmet = link.needs.iter().find(|need| !case.level.is_met_at_start(need));
    unmet.or(link.needs.first().filter(|_| link.ride.is_none()))
}

fn may_bring_about(input: DeviceInput, states: &[DeviceState]) -> bool {
    match input {
        DeviceInput::Lock => false,
        DeviceInput::Close => states.contains(&DeviceState::Closed),
        DeviceInput::Open => states != [DeviceState::Closed],
        _ => true,
    }
}

fn state_words(mechanism: &Mechanism, states: &[DeviceState]) -> &'static str {
    match (mechanism, states.first()) {
        (Mechanism::Exit, _) => "set off",
        (Mechanism::Breakable, Some(DeviceState::Gone)) => "broken",
        (_, Some(DeviceState::Open | DeviceState::OpenBack | DeviceState::Ajar)) => "open",
        (_, Some(DeviceState::Closed)) => "closed",
        (_, Some(DeviceState::Node(_))) => "moved",
        (_, Some(DeviceState::On)) => "enabled",
        _ => "out of the way",
    }
}
