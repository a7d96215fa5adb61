//! Where a link needs something that players cannot bring about.

use waysmith_level::{
    Ability, Control, DeviceId, Input, Label, Link, Means, Mechanism, Need, Places, Reason, Role, State, Tag,
    WaypointId,
};

use super::{Blockage, Opening, Stuck, first_link, route};
use crate::case::{Case, team_at};
use crate::causes::Cause;
use crate::words::{entity, list};

const MOST_CONTROLS_TOLD: usize = 3;

/// Why a control does not help.
enum Failing {
    OutOfReach,
    /// By this device, if one is to blame.
    Behind(Option<DeviceId>),
    OfTeam(u8),
    Unarmed,
    Locked,
    Held,
    /// Seconds until it closes, and those that the run takes.
    Timed(f32, f32),
    /// The lift that it sends goes without the player.
    Early,
    Outdone,
}

impl Blockage {
    pub fn of_link(case: &Case, attained: &Places, link: &Link) -> Self {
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
            _ => ("players cannot all get on from here".into(), "check what the way sets off"),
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
    fn or_on_the_way_back(mut self, case: &Case, attained: &Places, door: WaypointId) -> Self {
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
        attained: &Places,
        (id, states): (DeviceId, &[State]),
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
        let entities: Vec<Label> =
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

fn culprit<'a>(case: &Case, link: &'a Link) -> Option<&'a Need> {
    let unmet = link.needs.iter().find(|need| !case.level.is_met_at_start(need));
    unmet.or(link.needs.first().filter(|_| link.ride.is_none()))
}

fn may_bring_about(input: Input, states: &[State]) -> bool {
    match input {
        Input::Lock => false,
        Input::Close => states.contains(&State::Closed),
        Input::Open => states != [State::Closed],
        _ => true,
    }
}

fn state_words(mechanism: &Mechanism, states: &[State]) -> &'static str {
    match (mechanism, states.first()) {
        (Mechanism::Exit, _) => "set off",
        (Mechanism::Breakable, Some(State::Gone)) => "broken",
        (_, Some(State::Open | State::OpenBack | State::Ajar)) => "open",
        (_, Some(State::Closed)) => "closed",
        (_, Some(State::Node(_))) => "moved",
        (_, Some(State::On)) => "enabled",
        _ => "out of the way",
    }
}

/// From which it is set off.
fn places_of(case: &Case, control: &Control) -> Vec<WaypointId> {
    let index = case.level.triggers.iter().position(|trigger| trigger.device == control.device);
    let passing = case
        .level
        .links
        .iter()
        .filter(|link| index.is_some_and(|index| link.touches.contains(&(index as u32))));
    control.waypoints.iter().copied().chain(passing.map(|link| link.to)).collect()
}

fn failing(
    case: &Case,
    attained: &Places,
    control: &Control,
    device: DeviceId,
    beyond: WaypointId,
) -> Failing {
    let level = case.level;
    let places = places_of(case, control);
    let own = Vec::from_iter(places.iter().copied().filter(|id| attained[id.index()]));
    let effects = || control.effects.iter().filter(|effect| effect.device == device);
    let is_at_hand = |team: u8| {
        case.starts.iter().any(|id| attained[id.index()] && team_at(level, *id).is_none_or(|own| own == team))
    };
    if let Some(team) = control.team.filter(|team| !is_at_hand(*team)) {
        Failing::OfTeam(team)
    } else if control.untagged == Some(Reason::OutOfReach) || places.is_empty() {
        Failing::OutOfReach
    } else if own.is_empty() {
        let need = first_link(case, attained, &places).and_then(|link| culprit(case, link));
        Failing::Behind(need.and_then(|need| level.states_needed(need)).map(|(device, _)| device))
    } else if control.by == [Means::Shoot] && !is_armed(case, attained) {
        Failing::Unarmed
    } else if control.locked {
        Failing::Locked
    } else if effects().any(|effect| effect.on_leaving && effect.delay < 0.5) {
        Failing::Held
    } else if let Some((closes, run)) =
        closing_time(case, control, device).zip(case.routes.ways(own, |_| Some(0.0)).cost(beyond))
    {
        let (run, is_ridden) = (
            run / level.players.speed,
            level.doors.iter().any(|it| it.device == device && it.role == Some(Role::Lift)),
        );
        if is_ridden && run < closes { Failing::Early } else { Failing::Timed(closes, run) }
    } else {
        Failing::Outdone
    }
}

fn is_armed(case: &Case, attained: &Places) -> bool {
    let players = &case.level.players;
    let shoots = |tag: &Tag| matches!(tag, Tag::Weapon { ability, .. } if *ability == Some(Ability::Scope) || (ability.is_none() && !players.needs_scope));
    let has_own = players.scope || (!players.needs_scope && !players.weapons.is_empty());
    has_own
        || case.routes.ids().any(|id| attained[id.index()] && case.level.waypoint(id).tags.iter().any(shoots))
}

/// Seconds from setting the control off until the device begins to go back, if it does.
fn closing_time(case: &Case, control: &Control, device: DeviceId) -> Option<f32> {
    let mut effects = control
        .effects
        .iter()
        .filter(|it| it.device == device && !matches!(it.input, Input::Unlock | Input::Lock));
    let first = effects.next()?;
    let by_itself = match case.level.devices[device.index()].mechanism {
        Mechanism::Door { seconds, returns_after, .. } => {
            returns_after.map(|wait| first.delay + seconds + wait)
        }
        _ => None,
    };
    let by_wire = effects.find(|later| {
        later.delay > first.delay && (later.input != first.input || later.input == Input::Toggle)
    });
    by_wire.map(|effect| effect.delay).into_iter().chain(by_itself).reduce(f32::min)
}

fn failing_words(case: &Case, control: &Control, failing: &Failing, device: DeviceId) -> String {
    let name = if control.device == device { "it".into() } else { entity(&control.label) };
    match failing {
        Failing::OutOfReach if control.untagged == Some(Reason::NotForPlayers) => {
            format!("players cannot press {name}")
        }
        Failing::OutOfReach | Failing::Behind(None) => format!("{name} is out of reach"),
        Failing::Behind(Some(other)) if *other == device => {
            format!("{name}, which sees to that, is behind it")
        }
        Failing::Behind(Some(other)) => {
            format!("{name} is behind {}", entity(&case.level.devices[other.index()].label))
        }
        Failing::OfTeam(team) => format!("{name} is only for team {team}"),
        Failing::Unarmed => format!("{name} must be shot, and players get no weapon for that"),
        Failing::Locked => format!("{name} is locked or disabled"),
        Failing::Held => format!("{name} holds it so only while someone or something is on it"),
        Failing::Timed(closes, run) => format!(
            "it goes back {closes:.1} s after {name} is set off, and the run from there takes {run:.1} s"
        ),
        Failing::Early => format!("it leaves before a player gets on it from {name}"),
        Failing::Outdone => format!("players cannot use {name} and then find it so"),
    }
}

fn remedy(failing: &Failing) -> &'static str {
    match failing {
        Failing::OutOfReach | Failing::Behind(_) => {
            "move the button to where players get to first, or add another"
        }
        Failing::OfTeam(_) => "check the team of its filter",
        Failing::Unarmed => "put a weapon before it, or let the button be used",
        Failing::Locked => "unlock or enable the button from somewhere that players get to",
        Failing::Held => "add a box to put on it, or keep the way open",
        Failing::Timed(..) => "keep it open for longer, or move the button nearer",
        Failing::Early => "put a button on it, or delay its start",
        Failing::Outdone => "check what else its buttons do, and what shuts on the way to them",
    }
}
