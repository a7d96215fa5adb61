//! Unmodelled entity I/O that could have stopped a plan: it was active in time, and may undo what the plan relied on.

use std::collections::BTreeSet;

use itertools::Itertools;
use waysmith_bots::PlanExecutor;
use waysmith_game::{EntityClass, EntityRole};
use waysmith_level::{
    Device, DeviceId, DeviceInput, DeviceState, Level, Link, Mechanism, UnmodelledEntity, UnmodelledReason,
    Wire,
};
use waysmith_map::Bounds;

use super::restriction::Restriction;
use super::{Setback, danger_on_the_way};
use crate::blind_spots::describe_unmodelled;
use crate::context::CheckContext;
use crate::variants::lenient;
use crate::wording::TRY_IT;

/// The wires of a level, by their senders.
pub struct Threats {
    wires_from: Vec<Vec<Wire>>,
}

/// All that one unmodelled entity may send, directly or not.
struct Threat<'a> {
    unknown: &'a UnmodelledEntity,
    /// Its index among the level's unmodelled entities.
    index: u32,
    active_since: f32,
    inputs: BTreeSet<(DeviceId, DeviceInput)>,
    /// The devices that it may silence, but whose whole work it then does itself.
    replaced: BTreeSet<DeviceId>,
}

impl Threats {
    pub fn of(context: &CheckContext) -> Self {
        let mut wires_from = vec![Vec::new(); context.level.devices.len()];
        for wire in &context.level.wires {
            wires_from[wire.from.index()].push(wire.clone());
        }
        Self { wires_from }
    }

    fn inputs_from(&self, device: DeviceId) -> BTreeSet<(DeviceId, DeviceInput)> {
        let (mut reached, mut inputs) = (BTreeSet::from([device]), BTreeSet::new());
        let mut open = vec![device];
        while let Some(from) = open.pop() {
            for wire in &self.wires_from[from.index()] {
                inputs.insert((wire.to, wire.input));
                if may_fire_outputs(wire.input) && reached.insert(wire.to) {
                    open.push(wire.to);
                }
            }
        }
        inputs
    }

    /// Maps start a sequence from several places, and the first to fire removes the others.
    fn replaced_by(
        &self,
        level: &Level,
        sender: DeviceId,
        inputs: &BTreeSet<(DeviceId, DeviceInput)>,
    ) -> BTreeSet<DeviceId> {
        const MAX_COMPARED: usize = 64;
        let only_passes_on = |id: DeviceId| {
            use Mechanism::{Relay, Scene, Trigger, Unknown};
            let device = &level.devices[id.index()];
            match device.mechanism {
                Trigger { .. } => !EntityClass::named(&device.label.class).touch.acts_on_players(),
                Relay { .. } | Scene { .. } | Unknown { .. } => true,
                _ => false,
            }
        };
        if !self.wires_from[sender.index()].iter().map(|wire| &wire.output).all_equal() {
            return BTreeSet::new();
        }
        let silenced = inputs.iter().filter(|(id, input)| may_silence(*input) && only_passes_on(*id));
        let is_replaced = |id: &DeviceId| {
            let mut effects =
                self.inputs_from(*id).into_iter().filter(|(to, _)| !only_passes_on(*to)).peekable();
            effects.peek().is_some()
                && effects.all(|effect| inputs.contains(&effect) && effect.1.is_idempotent())
        };
        silenced.map(|(id, _)| *id).take(MAX_COMPARED).filter(is_replaced).collect()
    }

    fn active<'a>(&self, level: &'a Level, executor: &PlanExecutor) -> Vec<Threat<'a>> {
        let threat = |(unknown, index): (&'a UnmodelledEntity, u32)| {
            let active_since = match level.devices[unknown.device.index()].mechanism {
                Mechanism::Unknown { unprompted: true } => 0.0,
                _ => executor.simulation().input_times(unknown.device)?.first,
            };
            let inputs = self.inputs_from(unknown.device);
            Some(Threat {
                unknown,
                index,
                active_since,
                replaced: self.replaced_by(level, unknown.device, &inputs),
                inputs,
            })
        };
        let end = executor
            .simulation()
            .fired_exits()
            .iter()
            .find(|exit| level.goal.as_ref().is_some_and(|goal| goal.device == Some(exit.device)));
        let is_in_time = |threat: &Threat| {
            threat.active_since == 0.0 || end.is_none_or(|end| threat.active_since < end.seconds)
        };
        level.unknowns.iter().zip(0..).filter_map(threat).filter(is_in_time).collect()
    }

    /// The fights and the states from earlier maps that could have stopped the players.
    pub fn assumed_quiet<'a>(&self, level: &'a Level, executor: &PlanExecutor) -> Vec<&'a UnmodelledEntity> {
        let mut threats = self.active(level, executor);
        threats.retain(|threat| is_assumed_quiet(threat.unknown) && threat.may_have_stopped(level, executor));
        threats.into_iter().map(|threat| threat.unknown).collect()
    }

    pub fn on_route(
        &self,
        context: &CheckContext,
        level: &Level,
        executor: &PlanExecutor,
    ) -> Option<Setback> {
        let mut threats = self.active(level, executor);
        // A trigger that works once, and that the plan has a character set off, has nothing left to do.
        let events = (0..)
            .map(DeviceId)
            .zip(&level.devices)
            .filter(|(id, _)| executor.simulation().input_times(*id).is_some());
        let spent = events
            .filter_map(|(_, it)| Some(lenient::source_of(context.map_world.entity(&it.label))?.0 as u32))
            .collect_vec();
        let is_harmless = |threat: &Threat| {
            let label = &level.devices[threat.unknown.device.index()].label;
            context.harmless.has(label.entity)
                || (spent.contains(&label.entity)
                    && EntityClass::named(&label.class).role == EntityRole::TriggerOnce)
        };
        threats.retain(|threat| {
            !is_assumed_quiet(threat.unknown)
                && !is_harmless(threat)
                && threat.may_have_stopped(level, executor)
        });
        let first = threats.first()?;
        let mut worst_case = Restriction::without_links(
            level.links.iter().filter(|link| threats.iter().any(|threat| threat.may_block(level, link))),
        );
        worst_case.silenced.extend(threats.iter().flat_map(|threat| threat.may_silence(level)));
        let controls = level.buttons.iter().chain(&level.triggers);
        let activators = controls.filter(|control| control.unknowns.contains(&first.index));
        let untriggered =
            Restriction { controls: activators.map(|it| it.device).collect(), ..Restriction::default() };
        // No restriction makes up for an exit that may be switched off.
        let spoils_exit = |device: &DeviceId| level.devices[device.index()].mechanism == Mechanism::Exit;
        let mut remedies = Vec::from_iter((!untriggered.controls.is_empty()).then_some(untriggered));
        remedies.extend((!worst_case.silenced.iter().any(spoils_exit)).then_some(worst_case));

        let label = &level.devices[first.unknown.device.index()].label;
        let description = describe_unmodelled(context.level, first.unknown);

        let finding =
            danger_on_the_way(label.position, &description, TRY_IT).settled_if_harmless(context, Some(label));
        let finding =
            threats.iter().fold(finding, |finding, threat| finding.noting_pick(context, threat.unknown));
        Some(Setback::risk(finding.with_entities([label.clone()]), remedies))
    }
}

impl Threat<'_> {
    fn may_have_stopped(&self, level: &Level, executor: &PlanExecutor) -> bool {
        let mut later_links =
            executor.taken_links().iter().filter(|taken| taken.seconds >= self.active_since);
        let is_used_later = |device: DeviceId| {
            executor.simulation().input_times(device).is_some_and(|times| times.last > self.active_since)
        };
        let is_in_reach = |device: &Device| {
            let Mechanism::Harm { radius: Some(radius), .. } = device.mechanism else { return true };
            executor.taken_links().iter().filter(|taken| taken.seconds >= self.active_since).any(|taken| {
                let centre = device.label.position;
                Bounds::around(<[_; 2]>::from(level.ends(taken.link))).nearest(centre).distance(centre)
                    <= radius
            })
        };
        let acts_on_player = |(device, input): &(DeviceId, DeviceInput)| {
            *input == DeviceInput::Trigger
                && self.unknown.affects.contains(device)
                && level.devices[device.index()].mechanism.acts_on_player()
                && is_in_reach(&level.devices[device.index()])
        };
        self.inputs.iter().any(acts_on_player)
            || later_links.any(|taken| self.may_block(level, taken.link))
            || self.may_silence(level).any(is_used_later)
    }

    fn may_block(&self, level: &Level, link: &Link) -> bool {
        link.needs.iter().filter_map(|need| level.states_needed(need)).any(|(device, states)| {
            let mut inputs =
                self.inputs.range((device, DeviceInput::Use)..).take_while(|(to, _)| *to == device);
            self.unknown.affects.contains(&device) && inputs.any(|(_, input)| may_undo(*input, states))
        })
    }

    /// The devices that it may keep from firing their outputs as they did.
    fn may_silence(&self, level: &Level) -> impl Iterator<Item = DeviceId> {
        let is_silenced = |(device, input): &&(DeviceId, DeviceInput)| {
            let passes_inputs_on = level.devices[device.index()].mechanism == Mechanism::Exit
                || level.wires.iter().any(|wire| wire.from == *device);
            may_silence(*input) && passes_inputs_on && !self.replaced.contains(device)
        };
        self.inputs.iter().filter(is_silenced).map(|(device, _)| *device)
    }
}

/// Fights are not played, and no map tells what an earlier one has done to an entity.
fn is_assumed_quiet(unknown: &UnmodelledEntity) -> bool {
    matches!(unknown.cause, UnmodelledReason::Combat | UnmodelledReason::GlobalName)
}

fn may_fire_outputs(input: DeviceInput) -> bool {
    !matches!(
        input,
        DeviceInput::Lock | DeviceInput::Unlock | DeviceInput::Disable | DeviceInput::CancelPending
    )
}

fn may_silence(input: DeviceInput) -> bool {
    use DeviceInput::{
        Damage, Enable, FireUser, Leave, Open, Press, Spawn, Test, Touch, Trigger, Unlock, Use,
    };
    !matches!(
        input,
        Damage
            | Enable
            | FireUser
            | Leave
            | Open
            | Press
            | Spawn
            | Test
            | Touch
            | Trigger
            | Unlock
            | Use
            | DeviceInput::Finish
    )
}

fn may_undo(input: DeviceInput, states: &[DeviceState]) -> bool {
    match input {
        DeviceInput::Unlock | DeviceInput::FireUser => false,
        DeviceInput::Open => states == [DeviceState::Closed],
        DeviceInput::Close => !states.contains(&DeviceState::Closed),
        DeviceInput::Enable | DeviceInput::Spawn => !states.contains(&DeviceState::On),
        DeviceInput::Disable => !states.contains(&DeviceState::Off),
        DeviceInput::Break | DeviceInput::Kill => !states.contains(&DeviceState::Gone),
        _ => true,
    }
}
