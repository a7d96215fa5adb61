//! Why a button or a trigger does not open a route.

use waysmith_level::{
    Ability, Activation, Control, DeviceId, DeviceInput, DoorRole, Level, Link, Mechanism, SkipReason, Tag,
    WaypointId, WaypointSet, Wire,
};

use super::route::{first_link, unmet_need};
use crate::context::{CheckContext, team_at};
use crate::wording::entity;

pub enum ControlFailure {
    OutOfReach,
    /// It lies behind this device, if one is to blame.
    Behind(Option<DeviceId>),
    OfTeam(u8),
    /// It must be shot, and players have no weapon for that.
    Unarmed,
    Locked,
    /// It works only while something stands on it.
    Held,
    /// Seconds until it closes, and those that the run takes.
    Timed(f32, f32),
    /// The lift that it sends goes without the player.
    Early,
    /// This device may remove, lock or disable it first.
    Withdrawn(DeviceId),
    /// It must be shot, and this device takes players' weapons away.
    Disarmed(DeviceId),
    /// It works, but something else undoes or blocks it.
    Undone,
}

/// The waypoints from which a control is activated.
pub fn places_of(context: &CheckContext, control: &Control) -> Vec<WaypointId> {
    let index = context.level.triggers.iter().position(|trigger| trigger.device == control.device);
    let passing = context
        .level
        .links
        .iter()
        .filter(|link| index.is_some_and(|index| link.touches.contains(&(index as u32))));
    control.waypoints.iter().copied().chain(passing.map(|link| link.to)).collect()
}

pub fn failure_of(
    context: &CheckContext,
    reachable: &WaypointSet,
    control: &Control,
    device: DeviceId,
    beyond: WaypointId,
) -> ControlFailure {
    let level = context.level;
    let places = places_of(context, control);
    let own = Vec::from_iter(places.iter().copied().filter(|id| reachable[id.index()]));
    let effects = || control.effects.iter().filter(|effect| effect.device == device);
    let is_team_present = |team: u8| {
        context
            .starts
            .iter()
            .any(|id| reachable[id.index()] && team_at(level, *id).is_none_or(|own| own == team))
    };
    if let Some(team) = control.team.filter(|team| !is_team_present(*team)) {
        ControlFailure::OfTeam(team)
    } else if control.untagged == Some(SkipReason::OutOfReach) || places.is_empty() {
        ControlFailure::OutOfReach
    } else if own.is_empty() {
        let need = first_link(context, reachable, &places).and_then(|link| unmet_need(context, link));
        ControlFailure::Behind(need.and_then(|need| level.states_needed(need)).map(|(device, _)| device))
    } else if control.by == [Activation::Shoot] && !is_armed(context, reachable) {
        ControlFailure::Unarmed
    } else if control.locked
        && !matches!(level.devices[control.device.index()].mechanism, Mechanism::Characters { .. })
    {
        ControlFailure::Locked
    } else if effects().any(|effect| effect.on_leaving && effect.delay < 0.5) {
        ControlFailure::Held
    } else if let Some((closes, run)) = closing_time(context, control, device)
        .zip(context.routes.shortest_paths(own, |_| Some(0.0)).cost(beyond))
    {
        let run = level.players.seconds_to_run(run);
        let is_ridden = level.doors.iter().any(|it| it.device == device && it.role == Some(DoorRole::Lift));
        if is_ridden && run < closes { ControlFailure::Early } else { ControlFailure::Timed(closes, run) }
    } else if let Some(strip) = weapon_strip(level).filter(|_| control.by == [Activation::Shoot]) {
        ControlFailure::Disarmed(strip)
    } else if let Some(wire) = level.wires.iter().find(|wire| withdraws(wire, control.device)) {
        ControlFailure::Withdrawn(wire.from)
    } else {
        ControlFailure::Undone
    }
}

fn weapon_strip(level: &Level) -> Option<DeviceId> {
    let disarms = |wire: &&Wire| {
        wire.input == DeviceInput::Disable
            && matches!(level.devices[wire.to.index()].mechanism, Mechanism::Armed { .. })
    };
    level.wires.iter().find(disarms).map(|wire| wire.from)
}

fn withdraws(wire: &Wire, control: DeviceId) -> bool {
    wire.to == control
        && wire.from != control
        && matches!(wire.input, DeviceInput::Kill | DeviceInput::Lock | DeviceInput::Disable)
}

pub fn is_armed(context: &CheckContext, reachable: &WaypointSet) -> bool {
    let players = &context.level.players;
    let shoots = |tag: &Tag| matches!(tag, Tag::Weapon { ability, .. } if *ability == Some(Ability::Scope) || (ability.is_none() && !players.needs_scope));
    let has_own = players.scope || (!players.needs_scope && !players.weapons.is_empty());
    has_own
        || context
            .routes
            .ids()
            .any(|id| reachable[id.index()] && context.level.waypoint(id).tags.iter().any(shoots))
}

/// Seconds from activating the control until the device begins to return, if it does.
fn closing_time(context: &CheckContext, control: &Control, device: DeviceId) -> Option<f32> {
    let mut effects = control
        .effects
        .iter()
        .filter(|it| it.device == device && !matches!(it.input, DeviceInput::Unlock | DeviceInput::Lock));
    let first = effects.next()?;
    let by_itself = match context.level.devices[device.index()].mechanism {
        Mechanism::Door { seconds, returns_after, .. } => {
            returns_after.map(|wait| first.delay + seconds + wait)
        }
        _ => None,
    };
    let by_wheel = match context.level.devices[control.device.index()].mechanism {
        Mechanism::Button { wheel: Some(wheel), returns_after: Some(_), .. } => wheel.unwinds,
        _ => None,
    };
    let by_wire = effects.find(|later| {
        later.delay > first.delay && (later.input != first.input || later.input == DeviceInput::Toggle)
    });
    by_wire.map(|effect| effect.delay).into_iter().chain(by_itself).reduce(f32::min).or(by_wheel)
}

pub fn describe_failure(
    context: &CheckContext,
    control: &Control,
    failure: &ControlFailure,
    device: DeviceId,
) -> String {
    let name = if control.device == device { "it".into() } else { entity(&control.label) };
    match failure {
        ControlFailure::OutOfReach if control.untagged == Some(SkipReason::NotForPlayers) => {
            format!("players cannot press {name}")
        }
        ControlFailure::OutOfReach | ControlFailure::Behind(None) => format!("{name} is out of reach"),
        ControlFailure::Behind(Some(other)) if *other == device => {
            format!("{name}, which operates it, is behind it")
        }
        ControlFailure::Behind(Some(other)) => {
            format!("{name} is behind {}", entity(&context.level.devices[other.index()].label))
        }
        ControlFailure::OfTeam(team) => format!("{name} is only for team {team}"),
        ControlFailure::Unarmed => format!("{name} must be shot, and players get no weapon for that"),
        ControlFailure::Locked => format!("{name} is locked or disabled"),
        ControlFailure::Held => format!("{name} keeps it that way only while someone or something is on it"),
        ControlFailure::Timed(closes, run) => format!(
            "it returns {closes:.1} s after {name} is activated, and the run from there takes {run:.1} s"
        ),
        ControlFailure::Early => format!("it leaves before a player gets on it from {name}"),
        ControlFailure::Withdrawn(by) => {
            format!(
                "{} may remove, lock or disable {name} first",
                entity(&context.level.devices[by.index()].label)
            )
        }
        ControlFailure::Disarmed(by) => {
            format!(
                "{name} must be shot, and {} takes the weapons away",
                entity(&context.level.devices[by.index()].label)
            )
        }
        ControlFailure::Undone => format!("players who use {name} cannot then get through"),
    }
}

pub fn remedy(failure: &ControlFailure) -> &'static str {
    match failure {
        ControlFailure::OutOfReach | ControlFailure::Behind(_) => {
            "move that to where players get to first, or add another"
        }
        ControlFailure::OfTeam(_) => "check the team of its filter",
        ControlFailure::Unarmed | ControlFailure::Disarmed(_) => {
            "put a weapon before it, or let the button be used"
        }
        ControlFailure::Locked => "unlock or enable it from somewhere that players get to",
        ControlFailure::Held => "add a box that its filter admits, or keep the way open",
        ControlFailure::Timed(..) => "keep it open for longer, or move the button nearer",
        ControlFailure::Early => "put a button on it, or delay its start",
        ControlFailure::Withdrawn(_) => "remove that output, or have it fire later",
        ControlFailure::Undone => "check what else its buttons do, and what shuts on the way to them",
    }
}

/// A doubt about a trigger so near to its door that the level only has links which touch it on the way through.
pub fn doubt_in_doorway(
    context: &CheckContext,
    control: &Control,
    door: DeviceId,
    before: WaypointId,
) -> Option<String> {
    let level = context.level;
    let index = level.triggers.iter().position(|trigger| trigger.device == control.device)? as u32;
    if !control.by.contains(&Activation::Touch) || control.locked || level.devices[door.index()].loaded.locked
    {
        return None;
    }
    let is_free = |link: &Link| link.needs.is_empty() && link.touches.contains(&index);
    let is_modelled = control.waypoints.iter().any(|id| context.survey.is_always_free(*id))
        || level.links.iter().any(is_free);
    let volume = context.map_world.bounds(control.label.entity as usize);
    (!is_modelled && context.survey.can_walk_into(context.position(before), volume))
        .then(|| format!("a player who walks right up to it may touch {}", entity(&control.label)))
}
