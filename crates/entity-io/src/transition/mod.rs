//! The transition function: what one device does with one input.

mod breakables;
mod buttons;
mod doors;
mod story;
mod touch;
mod trains;

use std::borrow::Cow;

use glam::Vec3;
use waysmith_map::leading_number;

pub use self::breakables::MAX_TOUCHED_HEALTH;
pub use self::doors::{AWAY, BACK, PASSED_ON, PASSED_ON_AWAY};
pub use self::trains::AT_NODE;
use crate::device::{Device, DeviceInput, DeviceMemory, DeviceState, Mechanism};

/// The parameters of a filter's `Test` whose activator is no player, and whose result is known beforehand.
pub const PASSES: &str = "passes";
pub const FAILS: &str = "fails";

/// The player who began a chain of events, as far as that is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activator {
    /// Doors swing away from here.
    pub position: Option<Vec3>,
    /// Team filters test this.
    pub team: Option<u8>,
}

pub struct DeviceTransition {
    pub memory: DeviceMemory,
    /// Outputs, with their values.
    pub fired: Vec<(Cow<'static, str>, Option<f32>)>,
    /// An input that the device sends itself, with its value and its delay in seconds.
    pub think: Option<(DeviceInput, Option<f32>, f32)>,
    /// The input that it sent itself earlier is cancelled.
    pub cancels_think: bool,
}

pub fn transition(
    device: &Device,
    memory: DeviceMemory,
    input: DeviceInput,
    value: Option<&str>,
    activator: Activator,
) -> DeviceTransition {
    let mut transition = DeviceTransition { memory, fired: Vec::new(), think: None, cancels_think: false };
    let number = value.map_or(0.0, leading_number);
    match (input, &device.mechanism) {
        (_, Mechanism::Trigger { .. }) if !matches!(input, DeviceInput::Kill | DeviceInput::FireUser) => {
            transition.trigger(device, input)
        }
        (DeviceInput::Spawn, mechanism) => transition.spawn(device.loaded, mechanism),
        _ if memory.state == DeviceState::Gone => {}
        // The game refuses an input that needs a number and gets none.
        _ if value.is_none() && takes_value(input) && input != DeviceInput::Test => {}
        (DeviceInput::Kill, _) => transition.remove(),
        (DeviceInput::FireUser, _) => transition.fire(format!("onuser{number}")),
        (_, Mechanism::Button { wheel: Some(wheel), .. }) => {
            transition.wheel(&device.mechanism, *wheel, input, number)
        }
        (_, Mechanism::Scene { once }) => transition.scene(*once, input),
        (_, Mechanism::Characters { at_once, endless }) => transition.characters(*at_once, *endless, input),
        (DeviceInput::Lock | DeviceInput::Unlock, _) => transition.memory.locked = input == DeviceInput::Lock,
        (_, Mechanism::Door { .. }) => transition.door(device, input, value.unwrap_or_default(), activator),
        (_, Mechanism::Train { .. }) => transition.train(&device.mechanism, input, value.map(leading_number)),
        (_, Mechanism::Button { .. }) => transition.button(&device.mechanism, input),
        (_, Mechanism::Teleport | Mechanism::Harm { .. }) => transition.act_on_player(input),
        (DeviceInput::Test, Mechanism::Filter { .. }) if value == Some(PASSES) => transition.fire("onpass"),
        (DeviceInput::Test, Mechanism::Filter { .. })
            if memory.state == DeviceState::Off || value == Some(FAILS) =>
        {
            transition.fire("onfail")
        }
        (_, Mechanism::Branch) => transition.branch(input, number),
        (_, Mechanism::Master { sources }) => transition.master(*sources, input, number),
        (DeviceInput::Test, Mechanism::Counter { .. }) => transition.fire_value("ongetvalue", memory.value),
        (DeviceInput::SetReference, Mechanism::Timer { seconds }) => {
            transition.set_interval(*seconds, number)
        }
        (DeviceInput::Enable, Mechanism::Timer { seconds }) => transition.start_timer(*seconds),
        (DeviceInput::Toggle, Mechanism::Timer { seconds }) if memory.state == DeviceState::Off => {
            transition.start_timer(*seconds)
        }
        (DeviceInput::Enable | DeviceInput::Disable | DeviceInput::Toggle, _) => {
            let is_on = input == DeviceInput::Enable
                || (input == DeviceInput::Toggle && memory.state == DeviceState::Off);
            transition.memory.state = if is_on { DeviceState::On } else { DeviceState::Off };
        }
        (DeviceInput::Arrive, Mechanism::Relay { .. }) | (DeviceInput::CancelPending, _) => {
            transition.memory.busy = false
        }
        (DeviceInput::Finish, Mechanism::Exit) => transition.finish(),
        _ if memory.state == DeviceState::Off => {}
        (_, mechanism) => transition.enabled(mechanism, input, value.unwrap_or_default(), activator),
    }
    transition
}

/// Whether a parameter makes any difference to the input.
pub fn takes_value(input: DeviceInput) -> bool {
    use DeviceInput::{
        Add, Divide, Multiply, Set, SetAndTest, SetPosition, SetReference, SetSpeed, Subtract, Test,
    };
    matches!(
        input,
        Add | Divide | Multiply | Set | SetAndTest | SetPosition | SetReference | SetSpeed | Subtract | Test
    )
}

/// Whether an output stands for a call within the engine, which does not wait in the event queue.
pub fn is_direct_call(output: &str) -> bool {
    matches!(output, "raised" | "lowered" | "spawning" | "used" | "touched" | "swung" | "swungaway" | "shut")
}

/// How many flags one number of a device's memory holds.
pub const MAX_FLAGS: usize = 16;

/// Whether a flag is set in such a number.
fn has_flag(flags: f32, flag: u8) -> bool {
    flags as u32 & (1 << (usize::from(flag) % MAX_FLAGS)) != 0
}

/// Such a number after an input that sets, clears or toggles one of its flags.
fn with_flag_input(flags: f32, input: DeviceInput, flag: f32) -> f32 {
    let (flags, bit) = (flags as u32, 1 << (flag as usize % MAX_FLAGS));
    match input {
        DeviceInput::SetFlag => (flags | bit) as f32,
        DeviceInput::ClearFlag => (flags & !bit) as f32,
        _ => (flags ^ bit) as f32,
    }
}

impl DeviceTransition {
    fn fire(&mut self, output: impl Into<Cow<'static, str>>) {
        self.fired.push((output.into(), None));
    }

    fn fire_value(&mut self, output: &'static str, value: f32) {
        self.fired.push((output.into(), Some(value)));
    }

    fn think_after(&mut self, input: DeviceInput, value: Option<f32>, seconds: f32) {
        self.think = Some((input, value, seconds));
        self.cancels_think = true;
    }

    fn remove(&mut self) {
        self.memory = DeviceState::Gone.into();
        self.cancels_think = true;
        self.fire("removed");
    }

    fn finish(&mut self) {
        self.memory.value = 1.0;
        self.fire("onchangelevel");
    }

    /// A second copy of a door, a button or a wall stands where the first one began, and so takes its place. If the
    /// first has changed since, the two are no longer alike.
    fn spawn(&mut self, loaded: DeviceMemory, mechanism: &Mechanism) {
        let has_a_place = matches!(
            mechanism,
            Mechanism::Door { .. } | Mechanism::Button { .. } | Mechanism::Switch | Mechanism::Breakable
        );
        let (old, new) = ((self.memory.state, self.memory.locked), (loaded.state, loaded.locked));
        if has_a_place && old.0 != DeviceState::Gone && old != new {
            self.fire("doubled");
        }
        if self.memory.state == DeviceState::Gone || has_a_place {
            self.memory = loaded;
            self.cancels_think = true;
        }
        self.fire("spawned");
    }

    /// A timer's reference is its interval, once an input has changed that.
    fn timer_interval(&self, seconds: f32) -> f32 {
        if self.memory.reference > 0.0 { self.memory.reference } else { seconds }
    }

    fn start_timer(&mut self, seconds: f32) {
        self.memory.state = DeviceState::On;
        self.think_after(DeviceInput::Arrive, None, self.timer_interval(seconds));
    }

    fn set_interval(&mut self, seconds: f32, interval: f32) {
        let interval = interval.max(0.01);
        if interval != self.timer_interval(seconds) {
            self.memory.reference = interval;
            if self.memory.state == DeviceState::On {
                self.start_timer(seconds);
            }
        }
    }

    /// Its value has a flag for each source. It is held while its global state is off.
    fn master(&mut self, sources: u32, input: DeviceInput, number: f32) {
        let is_on = |memory: DeviceMemory| !memory.held && (memory.value as u32).count_ones() >= sources;
        let was_on = is_on(self.memory);
        match input {
            DeviceInput::Enable | DeviceInput::Disable => self.memory.held = input == DeviceInput::Disable,
            DeviceInput::ToggleFlag if sources > 0 => {
                self.memory.value = with_flag_input(self.memory.value, input, number);
            }
            _ => {}
        }
        if is_on(self.memory) != was_on {
            self.fire(if was_on { "lowered" } else { "raised" });
        }
        if input == DeviceInput::ToggleFlag && is_on(self.memory) {
            self.fire("ontrigger");
        }
    }

    fn branch(&mut self, input: DeviceInput, number: f32) {
        let before = self.memory.value;
        self.memory.value = match input {
            DeviceInput::Set | DeviceInput::SetAndTest => f32::from(u8::from(number.trunc() != 0.0)),
            DeviceInput::Toggle | DeviceInput::ToggleAndTest => 1.0 - before,
            _ => before,
        };
        let is_true = self.memory.value != 0.0;
        if self.memory.value != before {
            self.fire(if is_true { "raised" } else { "lowered" });
        }
        if matches!(input, DeviceInput::Test | DeviceInput::SetAndTest | DeviceInput::ToggleAndTest) {
            self.fire(if is_true { "ontrue" } else { "onfalse" });
        }
    }

    fn counter(&mut self, min: f32, max: f32, input: DeviceInput, number: f32) {
        let before = self.memory.value;
        let value = match input {
            DeviceInput::Add => before + number,
            DeviceInput::Subtract => before - number,
            DeviceInput::Multiply => before * number,
            DeviceInput::Divide if number != 0.0 => before / number,
            DeviceInput::Divide => before,
            DeviceInput::Set | DeviceInput::SetAndTest => number,
            _ => return,
        };
        let has_limits = min != 0.0 || max != 0.0;
        let (lowest, highest) = if has_limits { (min, max) } else { (f32::MIN, f32::MAX) };
        self.memory.value = value.min(highest).max(lowest);
        if input == DeviceInput::Set {
            return;
        }
        // Its reference has a bit for each limit that it has reported and not left since.
        let reached = if has_limits { u8::from(value >= max) | (u8::from(value <= min) << 1) } else { 0 };
        let newly_reached = reached & !(self.memory.reference as u8);
        self.memory.reference = reached.into();
        for (bit, limit, on_hit, on_leaving) in
            [(1, max, "onhitmax", "onchangedfrommax"), (2, min, "onhitmin", "onchangedfrommin")]
        {
            if newly_reached & bit != 0 {
                self.fire(on_hit);
            } else if has_limits && reached & bit == 0 && before == limit {
                self.fire(on_leaving);
            }
        }
        self.fire_value("outvalue", self.memory.value);
    }

    fn compare(&mut self, input: DeviceInput, number: f32) {
        match input {
            DeviceInput::Set | DeviceInput::SetAndTest => self.memory.value = number,
            DeviceInput::SetReference => self.memory.reference = number,
            _ => {}
        }
        let DeviceMemory { value, reference, .. } = self.memory;
        let outputs: &[&'static str] = match input {
            DeviceInput::Test | DeviceInput::SetAndTest if value == reference => &["onequalto"],
            DeviceInput::Test | DeviceInput::SetAndTest if value < reference => {
                &["onnotequalto", "onlessthan"]
            }
            DeviceInput::Test | DeviceInput::SetAndTest => &["onnotequalto", "ongreaterthan"],
            _ => &[],
        };
        for output in outputs {
            self.fire_value(output, value);
        }
    }

    fn combination(&mut self, cases: &[String], input: DeviceInput, value: &str) {
        match (input, cases.get(self.memory.value as usize)) {
            (DeviceInput::Restart, _) => self.memory.value = 0.0,
            (DeviceInput::Test, Some(case)) if case.eq_ignore_ascii_case(value) => {
                self.fire("oncasepass");
                self.memory.value += 1.0;
                if self.memory.value as usize == cases.len() {
                    self.fire("onsequencecomplete");
                }
            }
            (DeviceInput::Test, Some(_)) => return self.fire("oncasefail"),
            _ => return,
        }
        self.fire_value("outcurcase", self.memory.value + 1.0);
    }

    /// Its value has a flag for each branch, and its reference says which output it fired last.
    fn listener(&mut self, branches: u32, input: DeviceInput, number: f32) {
        let flag_input = match input {
            DeviceInput::Add => DeviceInput::SetFlag,
            DeviceInput::Subtract => DeviceInput::ClearFlag,
            DeviceInput::Test | DeviceInput::Trigger => {
                let (output, rank) = match (self.memory.value as u32).count_ones() {
                    0 if branches > 0 => ("onallfalse", 1.0),
                    raised @ 1.. if raised == branches => ("onalltrue", 2.0),
                    _ => ("onmixed", 3.0),
                };
                if input == DeviceInput::Test || self.memory.reference != rank {
                    self.fire(output);
                }
                return self.memory.reference = rank;
            }
            _ => return,
        };
        self.memory.value = with_flag_input(self.memory.value, flag_input, number);
        // It looks only when all the branches that change together have done so.
        self.think_after(DeviceInput::Trigger, None, 0.0);
    }

    /// The transitions of those devices that do nothing while they are off.
    fn enabled(&mut self, mechanism: &Mechanism, input: DeviceInput, value: &str, activator: Activator) {
        let number = leading_number(value);
        match (mechanism, input) {
            (Mechanism::Counter { min, max }, _) => self.counter(*min, *max, input, number),
            (Mechanism::SpeedMod, DeviceInput::Set) => self.memory.value = number,
            (Mechanism::Compare, _) => self.compare(input, number),
            (Mechanism::Listener { branches }, _) => self.listener(*branches, input, number),
            (Mechanism::Exit, DeviceInput::Touch | DeviceInput::Use) => self.finish(),
            (Mechanism::Breakable, _) => self.breakable(input, number),
            (Mechanism::Relay { once, deaf_for }, DeviceInput::Trigger | DeviceInput::Test)
                if !self.memory.busy =>
            {
                match input {
                    DeviceInput::Trigger => self.fire("ontrigger"),
                    _ => self.fired.push(("ontriggerparameter".into(), value.trim().parse().ok())),
                }
                if *once {
                    self.remove();
                } else if *deaf_for > 0.0 {
                    self.memory.busy = true;
                    self.think_after(DeviceInput::Arrive, None, *deaf_for);
                }
            }
            (Mechanism::Combination { cases }, _) => self.combination(cases, input, value),
            (Mechanism::Case { picks, .. }, DeviceInput::Trigger) if !picks.is_empty() => {
                let turn = self.memory.value as usize % picks.len();
                self.memory.value = ((turn + 1) % picks.len()) as f32;
                self.fire(format!("oncase{:02}", picks[turn]));
            }
            (Mechanism::Case { cases, .. }, DeviceInput::Test) => {
                self.fired.push(("onused".into(), value.trim().parse().ok()));
                let case = cases.iter().position(|case| !case.is_empty() && case.eq_ignore_ascii_case(value));
                match case {
                    Some(case) => self.fire(format!("oncase{:02}", case + 1)),
                    None => self.fired.push(("ondefault".into(), value.trim().parse().ok())),
                }
            }
            (Mechanism::Timer { seconds }, DeviceInput::Arrive | DeviceInput::Trigger) => {
                self.memory.value = 1.0 - self.memory.value;
                self.fire("ontimer");
                self.fire(if self.memory.value == 1.0 { "ontimerlow" } else { "ontimerhigh" });
                self.start_timer(*seconds);
            }
            (Mechanism::Timer { seconds }, DeviceInput::Restart) => self.start_timer(*seconds),
            (Mechanism::Filter { passes, team }, DeviceInput::Test) => {
                let is_in_team = team.is_none() || *team == activator.team;
                self.fire(if *passes && is_in_team { "onpass" } else { "onfail" });
            }
            (Mechanism::Template, DeviceInput::Trigger) => {
                self.fire("spawning");
                self.fire("onentityspawned");
            }
            (Mechanism::Start, DeviceInput::Trigger) => self.fire("start"),
            _ => {}
        }
    }
}
