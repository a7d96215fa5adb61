//! What the end of setup and each capture do to the map, found by firing their outputs into the event queue.

use waysmith_entity_io::IoState;
use waysmith_game::ModeRole;
use waysmith_level::{DeviceId, DeviceState, Level, ObjectiveKind, RoundEvent, TEAMS};

use super::{ModeEntities, Site};

type Outputs = Vec<(u32, String)>;

const SETUP_OUTPUTS: [&str; 3] = ["onsetupstart", "onroundstart", "onsetupfinished"];

pub(super) fn add(level: &mut Level, entities: &ModeEntities, sites: &[Site]) {
    if entities.all.is_empty() {
        return;
    }
    let mut events = Vec::new();
    let mut after_setup = IoState::start(&level.devices, &level.wires);
    let first_point = TEAMS.iter().find_map(|team| level.mode.capture_order(*team).first().copied());
    let outputs = [round_start(entities, sites, first_point), setup(entities)].concat();
    events.extend(play(level, &mut after_setup, None, outputs));
    for team in TEAMS {
        let (mut io, order) = (after_setup.clone(), level.mode.capture_order(team));
        // The last capture ends the round.
        for pair in order.windows(2) {
            let mut outputs = capture(&sites[pair[0] as usize], team);
            let next_round = round_start(entities, sites, Some(pair[1]));
            if next_round != round_start(entities, sites, Some(pair[0])) {
                outputs.extend([next_round, setup(entities)].concat());
            }
            events.extend(play(level, &mut io, Some((pair[0], team)), outputs));
        }
    }
    for (site, id) in
        sites.iter().zip(0..).filter(|(site, _)| site.objective.kind == ObjectiveKind::BombTarget)
    {
        let outputs = vec![(site.objective.label.entity, "onbombexploded".into())];
        events.extend(play(level, &mut after_setup.clone(), Some((id, site.objective.teams[0])), outputs));
    }

    let at_setup = events.iter().filter(|event| event.capture.is_none()).flat_map(|event| &event.changes);
    let opened = at_setup.filter(|(_, state)| *state != DeviceState::Closed);
    let gates = opened.filter_map(|(device, _)| level.doors.iter().position(|door| door.device == *device));
    level.mode.setup_gates = gates.map(|index| index as u32).collect();
    level.mode.events = events;
}

fn setup(entities: &ModeEntities) -> Outputs {
    let of_timers = |output: &'static str| {
        entities.with(ModeRole::RoundTimer).map(|(index, _)| (index as u32, output.into()))
    };
    SETUP_OUTPUTS.into_iter().flat_map(of_timers).collect()
}

/// The output that begins the stage in which a control point is played.
fn round_start(entities: &ModeEntities, sites: &[Site], point: Option<u32>) -> Outputs {
    let Some(point) = point else { return Vec::new() };
    let name = &sites[point as usize].objective.label.name;
    let mut rounds = entities.with(ModeRole::Round);
    let round = rounds
        .find(|(_, it)| it.text("cpr_cp_names").split_whitespace().any(|it| it.eq_ignore_ascii_case(name)));
    Vec::from_iter(round.map(|(index, _)| (index as u32, "onstart".into())))
}

fn capture(site: &Site, team: u8) -> Outputs {
    // These outputs count the playing teams from 1.
    let (number, side) = (team - 1, if team == TEAMS[0] { "allies" } else { "axis" });
    let outputs = [
        format!("oncapteam{number}"),
        format!("onownerchangedtoteam{number}"),
        "onendcap".into(),
        format!("on{side}cap"),
        format!("on{side}endcap"),
    ];
    itertools::iproduct!(&site.senders, outputs).map(|(entity, output)| (*entity as u32, output)).collect()
}

/// `None` if no output is connected to anything that affects a route.
fn play(
    level: &Level,
    io: &mut IoState,
    capture: Option<(u32, u8)>,
    mut outputs: Outputs,
) -> Option<RoundEvent> {
    outputs.retain(|(entity, output)| {
        level
            .wires
            .iter()
            .any(|wire| wire.output == *output && level.devices[wire.from.index()].label.entity == *entity)
    });
    if outputs.is_empty() {
        return None;
    }
    // What the map does by itself meanwhile is no effect of the event.
    let mut undisturbed = io.clone();
    for (entity, output) in &outputs {
        io.fire_output(*entity, output);
        io.run(RoundEvent::SECONDS_PER_OUTPUT);
        undisturbed.run(RoundEvent::SECONDS_PER_OUTPUT);
    }
    let devices = (0..level.devices.len() as u32).map(DeviceId);
    let changed = devices.filter(|device| io.state(*device) != undisturbed.state(*device));
    Some(RoundEvent { capture, outputs, changes: changed.map(|device| (device, io.state(device))).collect() })
}
