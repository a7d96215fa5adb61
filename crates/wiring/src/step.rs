//! What one device does with one input.

use std::borrow::Cow;

use glam::Vec3;
use waysmith_level::{Device, Input, Mechanism, Memory, State};
use waysmith_map::leading_number;

/// The player who began a chain of events, as far as that is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activator {
    /// Doors swing away from here.
    pub position: Option<Vec3>,
    /// Filters test this.
    pub team: Option<u8>,
}

pub struct Step {
    pub memory: Memory,
    /// Outputs, with their values.
    pub fired: Vec<(Cow<'static, str>, Option<f32>)>,
    /// What the device tells itself after some seconds, in place of whatever it was waiting for.
    pub later: Option<(Input, Option<f32>, f32)>,
    /// It no longer waits for anything.
    pub stops_waiting: bool,
}

pub fn step(device: &Device, memory: Memory, input: Input, value: Option<&str>, who: Activator) -> Step {
    let mut step = Step { memory, fired: Vec::new(), later: None, stops_waiting: false };
    let number = value.map_or(0.0, leading_number);
    match (input, &device.mechanism) {
        (Input::Spawn, _) if memory.state == State::Gone => step.memory = device.loaded,
        _ if memory.state == State::Gone => {}
        (Input::Kill, _) => step.remove(),
        (Input::FireUser, _) => step.fire(format!("onuser{number}")),
        (Input::Lock | Input::Unlock, _) => step.memory.locked = input == Input::Lock,
        (_, Mechanism::Door { .. }) => step.door(device, input, number, who),
        (_, Mechanism::Train { legs, loops }) => step.train(legs, *loops, input, number),
        (_, Mechanism::Button { .. }) => step.button(&device.mechanism, input),
        (_, Mechanism::Branch) => step.branch(input, number),
        (Input::Enable, Mechanism::Timer { seconds }) => step.wind(*seconds),
        (Input::Toggle, Mechanism::Timer { seconds }) if memory.state == State::Off => step.wind(*seconds),
        (Input::Enable | Input::Disable | Input::Toggle, _) => {
            let is_on = input == Input::Enable || (input == Input::Toggle && memory.state == State::Off);
            step.memory.state = if is_on { State::On } else { State::Off };
        }
        (Input::Arrive, Mechanism::Relay { .. }) | (Input::CancelPending, _) => step.memory.busy = false,
        (Input::Finish, Mechanism::Exit) => step.finish(),
        _ if memory.state == State::Off => {}
        (_, mechanism) => step.enabled(mechanism, input, value.unwrap_or_default(), who),
    }
    step
}

/// Whether a parameter makes any difference to the input.
pub fn takes_value(input: Input) -> bool {
    use Input::{
        Add, Divide, Multiply, Set, SetAndTest, SetPosition, SetReference, SetSpeed, Subtract, Test,
    };
    matches!(
        input,
        Add | Divide | Multiply | Set | SetAndTest | SetPosition | SetReference | SetSpeed | Subtract | Test
    )
}

impl Step {
    fn fire(&mut self, output: impl Into<Cow<'static, str>>) {
        self.fired.push((output.into(), None));
    }

    fn fire_value(&mut self, output: &'static str, value: f32) {
        self.fired.push((output.into(), Some(value)));
    }

    fn wait(&mut self, input: Input, value: Option<f32>, seconds: f32) {
        (self.later, self.stops_waiting) = (Some((input, value, seconds)), true);
    }

    fn remove(&mut self) {
        (self.memory, self.stops_waiting) = (State::Gone.into(), true);
        self.fire("removed");
    }

    fn finish(&mut self) {
        self.memory.value = 1.0;
        self.fire("onchangelevel");
    }

    fn wind(&mut self, seconds: f32) {
        self.memory.state = State::On;
        self.wait(Input::Arrive, None, seconds);
    }

    fn door(&mut self, device: &Device, input: Input, number: f32, who: Activator) {
        let Mechanism::Door { seconds, returns_after, toggles, front } = device.mechanism else { return };
        let Memory { state, locked, busy, .. } = self.memory;
        let is_open = matches!(state, State::Open | State::OpenBack);
        let opens = match input {
            Input::Use if locked && (!is_open || toggles) => return self.fire("onlockeduse"),
            Input::Open | Input::Toggle | Input::Use | Input::Touch if locked => return,
            Input::Toggle | Input::Use | Input::Touch if busy => return,
            Input::Use | Input::Touch if is_open && !toggles => return,
            Input::Toggle | Input::Use | Input::Touch => !is_open,
            Input::Open => true,
            Input::Close | Input::Return => false,
            Input::SetPosition => number >= 0.5,
            Input::Arrive if busy && is_open == (number == 1.0) => {
                self.memory.busy = false;
                if let Some(seconds) = returns_after.filter(|_| is_open) {
                    self.wait(Input::Return, None, seconds);
                }
                return self.fire(if is_open { "onfullyopen" } else { "onfullyclosed" });
            }
            _ => return,
        };
        if opens != is_open || state == State::Ajar {
            let is_in_front = |(front, at): (Vec3, Vec3)| front.dot(at - device.label.position) > 0.0;
            let open =
                if front.zip(who.position).is_some_and(is_in_front) { State::OpenBack } else { State::Open };
            (self.memory.state, self.memory.busy) = (if opens { open } else { State::Closed }, true);
            self.fire(if opens { "onopen" } else { "onclose" });
            self.wait(Input::Arrive, Some(f32::from(u8::from(opens))), seconds);
        }
    }

    fn train(&mut self, legs: &[f32], loops: bool, input: Input, number: f32) {
        let State::Node(at) = self.memory.state else { return };
        // The node that comes next, and the time that it takes.
        let leg = |at: u32, direction: f32| {
            let count = legs.len() as u32;
            let leg = if direction < 0.0 {
                at.checked_sub(1).or(count.checked_sub(1).filter(|_| loops))?
            } else {
                at
            };
            let seconds = *legs.get(leg as usize)?;
            Some((if direction < 0.0 { leg } else { (at + 1) % (count + u32::from(!loops)) }, seconds))
        };
        let (is_moving, direction) = (self.memory.busy, if self.memory.value < 0.0 { -1.0 } else { 1.0 });
        let (at, goes, direction) = match input {
            Input::Forward => (at, true, 1.0),
            Input::Backward => (at, true, -1.0),
            Input::Stop => (at, false, direction),
            Input::Resume => (at, true, direction),
            Input::Toggle => (at, !is_moving, direction),
            Input::Reverse => (at, is_moving, -direction),
            Input::SetSpeed => (at, number != 0.0, if number < 0.0 { -1.0 } else { direction }),
            Input::Arrive
                if is_moving && leg(at, direction).is_some_and(|(next, _)| next as f32 == number) =>
            {
                self.fire(format!("onpass{number}"));
                (number as u32, true, direction)
            }
            _ => return,
        };
        let next = leg(at, direction).filter(|_| goes);
        // A train that is started against the end of its track arrives there again.
        if goes && !is_moving && next.is_none() && !legs.is_empty() {
            self.fire(format!("onpass{at}"));
        }
        let moved = Memory { state: State::Node(at), busy: next.is_some(), value: direction, ..self.memory };
        if std::mem::replace(&mut self.memory, moved) != moved {
            self.stops_waiting = true;
            self.later = next.map(|(node, seconds)| (Input::Arrive, Some(node as f32), seconds));
            self.fired.extend((next.is_some() && !is_moving).then(|| ("onstart".into(), None)));
        }
    }

    fn button(&mut self, mechanism: &Mechanism, input: Input) {
        let Mechanism::Button { seconds, returns_after, toggles, shot_presses } = *mechanism else { return };
        let is_in = self.memory.state == State::On;
        if input == Input::Damage {
            self.fire("ondamaged");
        }
        match input {
            Input::Arrive if self.memory.busy => {
                self.memory.busy = false;
                if let Some(seconds) = returns_after.filter(|_| is_in) {
                    self.wait(Input::Return, None, seconds);
                }
                return self.fire_value(if is_in { "onin" } else { "onout" }, f32::from(u8::from(is_in)));
            }
            Input::Return if is_in => {}
            Input::Use if self.memory.locked => return self.fire("onuselocked"),
            _ if self.memory.locked || self.memory.busy => return,
            Input::Damage if !shot_presses => return,
            Input::Use | Input::Touch | Input::Damage if !is_in || toggles => self.fire("onpressed"),
            Input::Press => self.fire("onpressed"),
            Input::PressIn | Input::PressOut if is_in == (input == Input::PressOut) => self.fire("onpressed"),
            _ => return,
        }
        (self.memory.state, self.memory.busy) = (if is_in { State::Off } else { State::On }, true);
        self.wait(Input::Arrive, None, seconds);
    }

    fn branch(&mut self, input: Input, number: f32) {
        let before = self.memory.value;
        self.memory.value = match input {
            Input::Set | Input::SetAndTest => f32::from(u8::from(number != 0.0)),
            Input::Toggle | Input::ToggleAndTest => 1.0 - before,
            _ => before,
        };
        let is_true = self.memory.value != 0.0;
        if self.memory.value != before {
            self.fire(if is_true { "raised" } else { "lowered" });
        }
        if matches!(input, Input::Test | Input::SetAndTest | Input::ToggleAndTest) {
            self.fire(if is_true { "ontrue" } else { "onfalse" });
        }
    }

    fn counter(&mut self, min: f32, max: f32, input: Input, number: f32) {
        let before = self.memory.value;
        let value = match input {
            Input::Add => before + number,
            Input::Subtract => before - number,
            Input::Multiply => before * number,
            Input::Divide if number != 0.0 => before / number,
            Input::Set | Input::SetAndTest => number,
            Input::Test => return self.fire_value("ongetvalue", before),
            _ => return,
        };
        let has_limits = min != 0.0 || max != 0.0;
        let (lowest, highest) = if has_limits { (min, max) } else { (f32::MIN, f32::MAX) };
        self.memory.value = value.min(highest).max(lowest);
        if input == Input::Set {
            return;
        }
        // Its reference has a bit for each limit that it has reported and not left since.
        let reached = if has_limits { u8::from(value >= max) | (u8::from(value <= min) << 1) } else { 0 };
        let news = reached & !(std::mem::replace(&mut self.memory.reference, reached.into()) as u8);
        let hits = [(1, "onhitmax"), (2, "onhitmin")].into_iter().filter(|(bit, _)| news & bit != 0);
        hits.for_each(|(_, output)| self.fire(output));
        self.fire_value("outvalue", self.memory.value);
    }

    fn compare(&mut self, input: Input, number: f32) {
        match input {
            Input::Set | Input::SetAndTest => self.memory.value = number,
            Input::SetReference => self.memory.reference = number,
            _ => {}
        }
        let Memory { value, reference, .. } = self.memory;
        let outputs: &[&'static str] = match input {
            Input::Test | Input::SetAndTest if value == reference => &["onequalto"],
            Input::Test | Input::SetAndTest if value < reference => &["onnotequalto", "onlessthan"],
            Input::Test | Input::SetAndTest => &["onnotequalto", "ongreaterthan"],
            _ => &[],
        };
        outputs.iter().for_each(|output| self.fire_value(output, value));
    }

    fn listener(&mut self, branches: u32, input: Input, number: f32) {
        let verdict = |bits: u32| match bits.count_ones() {
            0 => "onallfalse",
            raised if raised == branches => "onalltrue",
            _ => "onmixed",
        };
        let (before, bit) = (self.memory.value as u32, 1 << (number as u32 % 16));
        let after = match input {
            Input::Add => before | bit,
            Input::Subtract => before & !bit,
            _ => before,
        };
        self.memory.value = after as f32;
        if input == Input::Test || verdict(before) != verdict(after) {
            self.fire(verdict(after));
        }
    }

    /// The devices that do nothing while they are off.
    fn enabled(&mut self, mechanism: &Mechanism, input: Input, value: &str, who: Activator) {
        let number = leading_number(value);
        match (mechanism, input) {
            (Mechanism::Counter { min, max }, _) => self.counter(*min, *max, input, number),
            (Mechanism::Compare, _) => self.compare(input, number),
            (Mechanism::Listener { branches }, _) => self.listener(*branches, input, number),
            (Mechanism::Exit, Input::Touch) => self.finish(),
            (Mechanism::Trigger { once }, Input::Touch) => {
                self.memory.busy = true;
                self.fire("onstarttouch");
                if *once {
                    self.remove();
                }
            }
            (Mechanism::Trigger { .. }, Input::Leave) if self.memory.busy => {
                self.memory.busy = false;
                self.fire("onendtouch");
            }
            (Mechanism::Trigger { .. }, Input::Test) => {
                self.fire(if self.memory.busy { "ontouching" } else { "onnottouching" });
            }
            (Mechanism::Breakable, Input::Break | Input::Damage | Input::Touch) => {
                self.fire("onbreak");
                self.remove();
            }
            (Mechanism::Relay { once, deaf_for }, Input::Trigger) if !self.memory.busy => {
                self.fire("ontrigger");
                if *once {
                    self.remove();
                } else if *deaf_for > 0.0 {
                    self.memory.busy = true;
                    self.wait(Input::Arrive, None, *deaf_for);
                }
            }
            (Mechanism::Case { cases }, Input::Test) => {
                let case = cases.iter().position(|case| !case.is_empty() && case.eq_ignore_ascii_case(value));
                self.fire(case.map_or("ondefault".into(), |case| format!("oncase{:02}", case + 1)));
            }
            (Mechanism::Timer { seconds }, Input::Arrive | Input::Trigger) => {
                self.memory.value = 1.0 - self.memory.value;
                self.fire("ontimer");
                self.fire(if self.memory.value == 1.0 { "ontimerlow" } else { "ontimerhigh" });
                self.wind(*seconds);
            }
            (Mechanism::Filter { passes, team }, Input::Test) => {
                let is_in_team = team.is_none() || *team == who.team;
                self.fire(if *passes && is_in_team { "onpass" } else { "onfail" });
            }
            (Mechanism::Template, Input::Trigger) => self.fire("onentityspawned"),
            (Mechanism::Start, Input::Trigger) => self.fire("start"),
            _ => {}
        }
    }
}
