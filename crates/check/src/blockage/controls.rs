//! Why a button or a trigger does not open a way.

use waysmith_level::{
    Ability, Activation, Control, DeviceId, DeviceInput, DoorRole, Mechanism, SkipReason, Tag, WaypointId,
    WaypointSet,
};

use super::first_link;
use super::need::culprit;
use crate::case::{Case, team_at};
use crate::words::entity;

pub enum Failing {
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

/// From which it is set off.
pub fn places_of(case: &Case, control: &Control) -> Vec<WaypointId> {
    let index = case.level.triggers.iter().position(|trigger| trigger.device == control.device);
    let passing = case
        .level
        .links
        .iter()
        .filter(|link| index.is_some_and(|index| link.touches.contains(&(index as u32))));
    control.waypoints.iter().copied().chain(passing.map(|link| link.to)).collect()
}

pub fn failing(
    case: &Case,
    attained: &WaypointSet,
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
    } else if control.untagged == Some(SkipReason::OutOfReach) || places.is_empty() {
        Failing::OutOfReach
    } else if own.is_empty() {
        let need = first_link(case, attained, &places).and_then(|link| culprit(case, link));
        Failing::Behind(need.and_then(|need| level.states_needed(need)).map(|(device, _)| device))
    } else if control.by == [Activation::Shoot] && !is_armed(case, attained) {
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
            level.doors.iter().any(|it| it.device == device && it.role == Some(DoorRole::Lift)),
        );
        if is_ridden && run < closes { Failing::Early } else { Failing::Timed(closes, run) }
    } else {
        Failing::Outdone
    }
}

fn is_armed(case: &Case, attained: &WaypointSet) -> bool {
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
        .filter(|it| it.device == device && !matches!(it.input, DeviceInput::Unlock | DeviceInput::Lock));
    let first = effects.next()?;
    let by_itself = match case.level.devices[device.index()].mechanism {
        Mechanism::Door { seconds, returns_after, .. } => {
            returns_after.map(|wait| first.delay + seconds + wait)
        }
        _ => None,
    };
    let by_wire = effects.find(|later| {
        later.delay > first.delay && (later.input != first.input || later.input == DeviceInput::Toggle)
    });
    by_wire.map(|effect| effect.delay).into_iter().chain(by_itself).reduce(f32::min)
}

pub fn failing_words(case: &Case, control: &Control, failing: &Failing, device: DeviceId) -> String {
    let name = if control.device == device { "it".into() } else { entity(&control.label) };
    match failing {
        Failing::OutOfReach if control.untagged == Some(SkipReason::NotForPlayers) => {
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

pub fn remedy(failing: &Failing) -> &'static str {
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
