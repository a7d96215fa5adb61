//! From the engine's names for inputs and outputs to those of devices.
//!
//! The inputs of every entity and those of each mechanism are here. What is particular to a class is in the
//! `on_input` and `outputs` columns of the entity table.

use waysmith_game::{EntityClass, EntityRole, InputEffect, OutputEffect, Spawnflag};
use waysmith_map::{Entity, NameIndex, leading_number};

use super::doors;
use super::node::{Behaviour, IoNode};
use crate::connection::Connection;
use crate::device::{Activation, DeviceInput, DeviceState, Mechanism, UnmodelledReason};

pub enum InputMeaning {
    /// The class lacks the input, or it changes no route.
    Nothing,
    Input(DeviceInput),
    Unmodelled(UnmodelledReason),
}

pub enum OutputMeaning<'a> {
    /// It fires whenever the device fires one of these, and so never if there are none.
    FiresWith(Vec<&'a str>),
    AtSpawn,
    Unmodelled,
}

/// What the input of a connection does to one of its targets.
pub fn input(names: &NameIndex, entity: &Entity, node: &IoNode, connection: &Connection) -> InputMeaning {
    let (name, parameter) = (connection.input.as_str(), connection.parameter);
    if let Some(meaning) = input_of_every_entity(name, parameter) {
        return meaning;
    }
    let class = EntityClass::of(entity);
    if let Some(effect) = class.input_effect(name)
        && (effect == InputEffect::Script || responds_to_inputs(entity, node))
    {
        return effect.into();
    }
    match (&node.mechanism, name) {
        (Mechanism::Passive, "break") if class.is_physical() => InputMeaning::Input(DeviceInput::Kill),
        (Mechanism::Passive, _) => InputMeaning::Unmodelled(UnmodelledReason::Class),
        (Mechanism::Case { .. }, "pickrandom" | "pickrandomshuffle") => {
            InputMeaning::Unmodelled(UnmodelledReason::Random)
        }
        (Mechanism::Door { .. }, "setposition") if is_part_way(parameter) => {
            InputMeaning::Unmodelled(UnmodelledReason::Input)
        }
        (Mechanism::Door { .. }, "movetofloor") if class.role == EntityRole::Elevator => {
            match names.find(parameter).and_then(|floor| doors::elevator_state_at(entity, floor.origin().z)) {
                Some(DeviceState::Open) => InputMeaning::Input(DeviceInput::Open),
                Some(_) => InputMeaning::Input(DeviceInput::Close),
                None => InputMeaning::Unmodelled(UnmodelledReason::Input),
            }
        }
        (Mechanism::Counter { .. }, "sethitmax" | "sethitmin")
        | (Mechanism::Train { .. }, "teleporttopathtrack")
        | (Mechanism::Door { .. } | Mechanism::Switch | Mechanism::Breakable, "setparent" | "clearparent") => {
            InputMeaning::Unmodelled(UnmodelledReason::Input)
        }
        _ => input_of_mechanism(entity, node, name, parameter)
            .map_or(InputMeaning::Nothing, InputMeaning::Input),
    }
}

fn input_of_every_entity(name: &str, parameter: &str) -> Option<InputMeaning> {
    Some(match name {
        "kill" | "killhierarchy" => InputMeaning::Input(DeviceInput::Kill),
        "fireuser1" | "fireuser2" | "fireuser3" | "fireuser4" => InputMeaning::Input(DeviceInput::FireUser),
        "addoutput" => InputMeaning::Unmodelled(UnmodelledReason::AddOutput),
        "runscriptcode" | "runscriptfile" | "callscriptfunction" | "runcode" | "runpassedcode" => {
            InputMeaning::Unmodelled(UnmodelledReason::Script)
        }
        "command" if parameter.contains("ent_fire") => InputMeaning::Unmodelled(UnmodelledReason::Script),
        _ => return None,
    })
}

/// Whether the inputs that are particular to an entity's class can change its part in routes.
fn responds_to_inputs(entity: &Entity, node: &IoNode) -> bool {
    node.behaviour == Behaviour::OfClass
        && match EntityRole::of(entity) {
            EntityRole::Brush => entity.number("solidity") == 0.0,
            EntityRole::Rotator => !Spawnflag::NotSolid.is_set(entity),
            _ => true,
        }
}

impl From<InputEffect> for InputMeaning {
    fn from(effect: InputEffect) -> Self {
        match effect {
            InputEffect::Enable => Self::Input(DeviceInput::Enable),
            InputEffect::Disable => Self::Input(DeviceInput::Disable),
            InputEffect::Toggle => Self::Input(DeviceInput::Toggle),
            InputEffect::Trigger => Self::Input(DeviceInput::Trigger),
            InputEffect::Kill => Self::Input(DeviceInput::Kill),
            InputEffect::Script => Self::Unmodelled(UnmodelledReason::Script),
            InputEffect::EndsGame => Self::Input(DeviceInput::Finish),
            InputEffect::Inert => Self::Nothing,
            InputEffect::Unmodelled => Self::Unmodelled(UnmodelledReason::Input),
        }
    }
}

/// Whether a position is neither closed nor open.
fn is_part_way(position: &str) -> bool {
    !position.is_empty() && ![0.0, 1.0].contains(&leading_number(position))
}

fn input_of_mechanism(entity: &Entity, node: &IoNode, name: &str, parameter: &str) -> Option<DeviceInput> {
    use Mechanism as M;
    let role = EntityRole::of(entity);
    let has_lock = role.is_lockable_door() || role.is_button();
    let number = leading_number(parameter);
    Some(match (&node.mechanism, name) {
        (M::Door { .. }, "open" | "openawayfrom" | "goup") => DeviceInput::Open,
        (M::Door { .. }, "close" | "godown") => DeviceInput::Close,
        (M::Door { .. }, "toggle") => DeviceInput::Toggle,
        (M::Door { .. }, "setposition") if !has_lock => DeviceInput::SetPosition,
        (M::Door { .. } | M::Button { .. }, "lock") if has_lock => DeviceInput::Lock,
        (M::Door { .. } | M::Button { .. }, "unlock") if has_lock => DeviceInput::Unlock,
        (M::Door { .. } | M::Button { .. }, "use") if node.player_inputs.allows(Activation::Use) => {
            DeviceInput::Use
        }

        (M::Button { .. }, "press") => DeviceInput::Press,
        (M::Button { .. }, "pressin") => DeviceInput::PressIn,
        (M::Button { .. }, "setposition" | "setpositionimmediately") if number >= 0.5 => DeviceInput::PressIn,
        (M::Button { .. }, "pressout" | "setposition" | "setpositionimmediately") => DeviceInput::PressOut,

        (M::Train { .. }, "startforward") => DeviceInput::Forward,
        (M::Train { .. }, "startbackward") => DeviceInput::Backward,
        (M::Train { .. }, "stop") => DeviceInput::Stop,
        (M::Train { .. }, "resume") => DeviceInput::Resume,
        (M::Train { .. }, "reverse") => DeviceInput::Reverse,
        (M::Train { .. }, "toggle") => DeviceInput::Toggle,
        (M::Train { .. }, "setspeeddir") if number > 0.0 => DeviceInput::Forward,
        (M::Train { .. }, "setspeed" | "setspeeddir" | "setspeedreal") => DeviceInput::SetSpeed,

        (M::Switch, "enablecollision") => DeviceInput::Enable,
        (M::Switch, "disablecollision") => DeviceInput::Disable,
        (M::Trigger { .. }, "touchtest") => DeviceInput::Test,
        (M::Trigger { .. }, "disableandendtouch") => DeviceInput::Disable,
        (M::Exit, "changelevel" | "endgame" | "endsection" | "forcefinalestart") => DeviceInput::Finish,
        (M::Breakable, "break" | "shatter" | "enablemotion") => DeviceInput::Break,
        (M::Breakable, "removehealth") if number >= entity.number("health") => DeviceInput::Break,
        (M::Breakable, "sethealth") if number <= 0.0 => DeviceInput::Break,

        (M::Relay { .. }, "trigger") | (M::Timer { .. }, "firetimer") | (M::Template, "forcespawn") => {
            DeviceInput::Trigger
        }
        (M::Relay { .. }, "cancelpending") => DeviceInput::CancelPending,
        (M::Branch, "toggle") => DeviceInput::Toggle,
        (M::Branch, "toggletest") => DeviceInput::ToggleAndTest,
        (M::Branch | M::Compare, "setvalue") | (M::Counter { .. }, "setvaluenofire") => DeviceInput::Set,
        (M::Branch, "setvaluetest") | (M::Compare, "setvaluecompare") | (M::Counter { .. }, "setvalue") => {
            DeviceInput::SetAndTest
        }
        (M::Branch | M::Listener { .. }, "test")
        | (M::Compare, "compare")
        | (M::Case { .. }, "invalue")
        | (M::Counter { .. }, "getvalue")
        | (M::Filter { .. }, "testactivator") => DeviceInput::Test,
        (M::Compare, "setcomparevalue") => DeviceInput::SetReference,
        (M::Counter { .. }, "add") => DeviceInput::Add,
        (M::Counter { .. }, "subtract") => DeviceInput::Subtract,
        (M::Counter { .. }, "multiply") => DeviceInput::Multiply,
        (M::Counter { .. }, "divide") => DeviceInput::Divide,

        (M::Trigger { .. } | M::Exit | M::Relay { .. } | M::Timer { .. } | M::Counter { .. }, _) => {
            match name {
                "enable" => DeviceInput::Enable,
                "disable" => DeviceInput::Disable,
                "toggle" => DeviceInput::Toggle,
                _ => return None,
            }
        }
        _ => return None,
    })
}

/// When one of an entity's outputs fires.
pub fn output<'a>(entity: &Entity, node: &IoNode, name: &'a str) -> OutputMeaning<'a> {
    let fires_with = |output| OutputMeaning::FiresWith(vec![output]);
    match name {
        "onuser1" | "onuser2" | "onuser3" | "onuser4" => return fires_with(name),
        "onfullyopen" if doors::swaps_outputs(entity) => return fires_with("onfullyclosed"),
        "onfullyclosed" if doors::swaps_outputs(entity) => return fires_with("onfullyopen"),
        _ => {}
    }
    // A global state depends on what happened in earlier maps.
    if node.mechanism == Mechanism::Start && !entity.text("globalstate").is_empty() {
        return OutputMeaning::Unmodelled;
    }
    let effect = match node.behaviour {
        Behaviour::OfClass => EntityClass::of(entity).output_effect(name),
        Behaviour::OfPickup => EntityClass::pickup().output_effect(name),
        Behaviour::Fallback => None,
    };
    match effect {
        Some(OutputEffect::Modelled) => fires_with(name),
        Some(OutputEffect::As(outputs)) => {
            OutputMeaning::FiresWith(outputs.iter().map(String::as_str).collect())
        }
        Some(OutputEffect::AtSpawn) => OutputMeaning::AtSpawn,
        Some(OutputEffect::Inert) => OutputMeaning::FiresWith(Vec::new()),
        Some(OutputEffect::Unmodelled) | None => OutputMeaning::Unmodelled,
    }
}

/// The inputs by which something unmodelled could change a device's part in routes.
pub fn inputs_that_matter(mechanism: &Mechanism) -> &'static [DeviceInput] {
    match mechanism {
        Mechanism::Door { .. } => &[DeviceInput::Unlock, DeviceInput::Open, DeviceInput::Close],
        Mechanism::Train { .. } => &[DeviceInput::Forward, DeviceInput::Backward],
        Mechanism::Button { .. } => &[DeviceInput::Unlock, DeviceInput::Press],
        Mechanism::Trigger { .. } | Mechanism::Switch | Mechanism::Timer { .. } => {
            &[DeviceInput::Enable, DeviceInput::Disable]
        }
        Mechanism::Exit => &[DeviceInput::Finish],
        Mechanism::Breakable => &[DeviceInput::Break],
        Mechanism::Relay { .. } => &[DeviceInput::Enable, DeviceInput::Trigger],
        Mechanism::Template | Mechanism::Teleport | Mechanism::Harm { .. } => &[DeviceInput::Trigger],
        Mechanism::Branch => &[DeviceInput::ToggleAndTest],
        Mechanism::Listener { .. }
        | Mechanism::Case { .. }
        | Mechanism::Compare
        | Mechanism::Counter { .. }
        | Mechanism::Filter { .. }
        | Mechanism::Armed { .. }
        | Mechanism::FallFilter
        | Mechanism::Start
        | Mechanism::Passive
        | Mechanism::Unknown { .. } => &[],
    }
}
