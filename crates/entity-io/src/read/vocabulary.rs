//! From the engine's names for inputs and outputs to those of devices.
//!
//! The inputs of every entity and those of each mechanism are here. What is particular to a class is in the
//! `on_input` and `outputs` columns of the entity table.

use glam::Vec3;
use waysmith_game::{ClassTrait, EntityClass, EntityRole, InputEffect, OutputEffect, Spawnflag};
use waysmith_map::{Entity, NameIndex, leading_number};

use super::node::{Behaviour, IoNode};
use super::{doors, scenes, trains};
use crate::connection::Connection;
use crate::device::{Activation, DeviceInput, DeviceState, Mechanism};
use crate::transition::{AWAY, BACK};
use crate::unmodelled::UnmodelledReason;

pub enum InputMeaning {
    /// The class lacks the input, or it changes no route.
    Nothing,
    Input(DeviceInput),
    /// With this parameter in place of the connection's.
    InputWith(DeviceInput, String),
    Unmodelled(UnmodelledReason),
}

pub enum OutputMeaning<'a> {
    /// It fires whenever the device fires one of these, and so never if there are none.
    FiresWith(Vec<&'a str>),
    AtSpawn,
    Combat,
    Unmodelled,
}

/// What the input of a connection does to one of its targets.
pub fn input(names: &NameIndex, entity: &Entity, node: &IoNode, connection: &Connection) -> InputMeaning {
    let (name, parameter) = (connection.input.as_str(), connection.parameter);
    if let Some(meaning) = input_of_every_entity(name, parameter) {
        return meaning;
    }
    let class = EntityClass::of(entity);
    if class.lacks_input(name) {
        return InputMeaning::Nothing;
    }
    if let Some(effect) = class.input_effect(name)
        && (effect == InputEffect::Script || responds_to_inputs(entity, node))
    {
        return effect.into();
    }
    if let Some(meaning) = translated_input(names, entity, node, name, parameter) {
        return meaning;
    }
    match (&node.mechanism, name) {
        (Mechanism::Characters { .. }, "sethealth") if leading_number(parameter) <= 0.0 => {
            InputMeaning::Input(DeviceInput::Damage)
        }
        (Mechanism::Characters { .. }, "setdamagefilter") => {
            InputMeaning::Unmodelled(UnmodelledReason::Input)
        }
        (Mechanism::Scene { .. }, "pause") => InputMeaning::Input(DeviceInput::Lock),
        (Mechanism::Scene { .. }, "resume") => InputMeaning::Input(DeviceInput::Unlock),
        (Mechanism::Scene { .. } | Mechanism::Characters { .. }, _) => InputMeaning::Nothing,
        (Mechanism::Passive, "break") if class.is_physical() => InputMeaning::Input(DeviceInput::Kill),
        (Mechanism::Passive, _) if class.is_inert_input(name) => InputMeaning::Nothing,
        (Mechanism::Passive, _) => InputMeaning::Unmodelled(UnmodelledReason::Class),
        (Mechanism::Case { picks, .. }, "pickrandom" | "pickrandomshuffle") if !picks.is_empty() => {
            InputMeaning::Input(DeviceInput::Trigger)
        }
        (Mechanism::Case { .. }, "pickrandom" | "pickrandomshuffle") => {
            InputMeaning::Unmodelled(UnmodelledReason::Random)
        }
        (Mechanism::Door { .. }, "movetofloor") if class.role == EntityRole::Elevator => {
            match names.find(parameter).and_then(|floor| doors::elevator_state_at(entity, floor.origin().z)) {
                Some(DeviceState::Open) => InputMeaning::Input(DeviceInput::Open),
                Some(_) => InputMeaning::Input(DeviceInput::Close),
                None => InputMeaning::Unmodelled(UnmodelledReason::Input),
            }
        }
        (Mechanism::Counter { .. }, "sethitmax" | "sethitmin")
        | (Mechanism::Timer { .. }, "addtotimer" | "subtractfromtimer")
        | (Mechanism::Train { .. }, "teleporttopathtrack")
        | (Mechanism::Door { .. } | Mechanism::Switch | Mechanism::Breakable, "setparent" | "clearparent") => {
            InputMeaning::Unmodelled(UnmodelledReason::Input)
        }
        _ => input_of_mechanism(entity, node, name)
            .map_or_else(|| unused_input(entity, node, name), InputMeaning::Input),
    }
}

/// An input that the entity's role has no use for is unmodelled, unless it is known to do nothing.
fn unused_input(entity: &Entity, node: &IoNode, name: &str) -> InputMeaning {
    let class = EntityClass::of(entity);
    if class.is_inert_input(name) || !responds_to_inputs(entity, node) {
        return InputMeaning::Nothing;
    }
    InputMeaning::Unmodelled(UnmodelledReason::Input)
}

fn input_of_every_entity(name: &str, parameter: &str) -> Option<InputMeaning> {
    Some(match name {
        "kill" | "killhierarchy" | "killwhennotvisible" => InputMeaning::Input(DeviceInput::Kill),
        "fireuser1" | "fireuser2" | "fireuser3" | "fireuser4" | "passuser1" | "passuser2" | "passuser3"
        | "passuser4" => InputMeaning::Input(DeviceInput::FireUser),
        "addoutput" => InputMeaning::Unmodelled(UnmodelledReason::AddOutput),
        "runscriptcode" | "runscriptfile" | "callscriptfunction" | "runcode" | "runpassedcode" => {
            InputMeaning::Unmodelled(UnmodelledReason::Script)
        }
        "command" if parameter.contains("ent_fire") => InputMeaning::Unmodelled(UnmodelledReason::Script),
        _ => return None,
    })
}

/// Whether the inputs that are particular to an entity's class can change its part in routes.
pub fn responds_to_inputs(entity: &Entity, node: &IoNode) -> bool {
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
            InputEffect::Cancel => Self::Input(DeviceInput::Stop),
            InputEffect::Kill => Self::Input(DeviceInput::Kill),
            InputEffect::Script => Self::Unmodelled(UnmodelledReason::Script),
            InputEffect::EndsGame => Self::Input(DeviceInput::Finish),
            InputEffect::Inert => Self::Nothing,
            InputEffect::Unmodelled => Self::Unmodelled(UnmodelledReason::Input),
        }
    }
}

/// The inputs whose parameter a device gets in other terms than the connection has.
fn translated_input(
    names: &NameIndex,
    entity: &Entity,
    node: &IoNode,
    name: &str,
    parameter: &str,
) -> Option<InputMeaning> {
    const UNMODELLED: InputMeaning = InputMeaning::Unmodelled(UnmodelledReason::Input);
    let number = leading_number(parameter);
    let with = |input, value: f32| InputMeaning::InputWith(input, value.to_string());
    Some(match (&node.mechanism, name) {
        (Mechanism::Door { seconds, .. }, "setspeed") if number > 0.0 => with(
            DeviceInput::SetSpeed,
            doors::travel_seconds(seconds * entity.number_or("speed", 100.0), number).max(0.01),
        ),
        (Mechanism::Door { .. }, "setspeed") => UNMODELLED,
        (Mechanism::Door { front, .. }, "openawayfrom") => {
            let is_in_front =
                |(front, from): (Vec3, &Entity)| front.dot(from.origin() - entity.origin()) > 0.0;
            match front.zip(names.find(parameter)) {
                _ if parameter.starts_with('!') => InputMeaning::InputWith(DeviceInput::Open, AWAY.into()),
                Some(found) if is_in_front(found) => InputMeaning::InputWith(DeviceInput::Open, BACK.into()),
                _ => InputMeaning::Input(DeviceInput::Open),
            }
        }

        (Mechanism::Train { .. }, "setspeed") if parameter.is_empty() => {
            InputMeaning::Input(DeviceInput::SetSpeed)
        }
        (Mechanism::Train { .. }, "setspeeddir" | "setspeedreal") if parameter.is_empty() => UNMODELLED,
        (Mechanism::Train { .. }, "setspeed") => with(DeviceInput::SetSpeed, number.max(0.0)),
        (Mechanism::Train { .. }, "setspeedreal") => {
            with(DeviceInput::SetSpeed, number.max(0.0) / trains::top_speed(entity))
        }
        (Mechanism::Train { .. }, "setspeeddir") if number > 0.0 => {
            with(DeviceInput::Forward, number.min(1.0))
        }
        (Mechanism::Train { .. }, "setspeeddir") => with(DeviceInput::SetSpeed, number),

        // Its health then comes from a file of the game.
        (Mechanism::Breakable, "addhealth" | "removehealth") if entity.number("propdata") > 0.0 => UNMODELLED,
        (Mechanism::Branch, "turnon") => with(DeviceInput::Set, 1.0),
        (Mechanism::Branch, "turnoff" | "remove") => with(DeviceInput::Set, 0.0),
        _ => return None,
    })
}

fn input_of_mechanism(entity: &Entity, node: &IoNode, name: &str) -> Option<DeviceInput> {
    use Mechanism as M;
    let role = EntityRole::of(entity);
    let has_lock = role.is_lockable_door() || role.is_button();
    Some(match (&node.mechanism, name) {
        (M::Door { .. }, "open" | "goup") => DeviceInput::Open,
        (M::Door { .. }, "close" | "godown") => DeviceInput::Close,
        (M::Door { .. }, "toggle") => DeviceInput::Toggle,
        (M::Door { .. }, "setposition") if !has_lock => DeviceInput::SetPosition,
        (M::Door { .. } | M::Button { .. }, "lock") if has_lock => DeviceInput::Lock,
        (M::Door { .. } | M::Button { .. }, "unlock") if has_lock => DeviceInput::Unlock,
        (M::Door { .. }, "use") if has_lock || role == EntityRole::Platform => DeviceInput::Use,

        (M::Button { .. }, "use")
            if role != EntityRole::Button || node.player_inputs.allows(Activation::Use) =>
        {
            DeviceInput::Use
        }
        (M::Button { .. }, "press") => DeviceInput::Press,
        (M::Button { .. }, "pressin") => DeviceInput::PressIn,
        (M::Button { .. }, "pressout") => DeviceInput::PressOut,
        (M::Button { .. }, "setposition") => DeviceInput::SetPosition,

        (M::Train { .. }, "startforward") => DeviceInput::Forward,
        (M::Train { .. }, "startbackward") => DeviceInput::Backward,
        (M::Train { .. }, "stop") => DeviceInput::Stop,
        (M::Train { .. }, "resume" | "start") => DeviceInput::Resume,
        (M::Train { .. }, "reverse") => DeviceInput::Reverse,
        (M::Train { .. }, "toggle") => DeviceInput::Toggle,

        (M::Switch, "enablecollision") => DeviceInput::Enable,
        (M::Switch, "disablecollision") => DeviceInput::Disable,
        (M::Trigger { .. }, "touchtest") => DeviceInput::Test,
        (M::Trigger { .. }, "disableandendtouch") => DeviceInput::Disable,
        (M::Exit, "changelevel" | "endgame" | "endsection" | "forcefinalestart") => DeviceInput::Finish,
        (M::Breakable, "break" | "shatter" | "enablemotion") => DeviceInput::Break,
        (M::Breakable, "addhealth") => DeviceInput::Add,
        (M::Breakable, "removehealth") => DeviceInput::Subtract,
        (M::Breakable, "sethealth") => DeviceInput::Set,

        (M::Relay { .. }, "trigger") | (M::Timer { .. }, "firetimer") | (M::Template, "forcespawn") => {
            DeviceInput::Trigger
        }
        (M::Timer { .. }, "resettimer") | (M::Combination { .. }, "resetsequence") => DeviceInput::Restart,
        (M::Timer { .. }, "refiretime") if entity.number("userandomtime") == 0.0 => DeviceInput::SetReference,
        (M::Master { .. }, "use") => DeviceInput::ToggleFlag,
        (M::Relay { .. }, "cancelpending") => DeviceInput::CancelPending,
        (M::Branch, "toggle") => DeviceInput::Toggle,
        (M::Branch, "toggletest") => DeviceInput::ToggleAndTest,
        (M::Branch | M::Compare, "setvalue") | (M::Counter { .. }, "setvaluenofire") => DeviceInput::Set,
        (M::Branch, "setvaluetest") | (M::Compare, "setvaluecompare") | (M::Counter { .. }, "setvalue") => {
            DeviceInput::SetAndTest
        }
        (M::Branch | M::Listener { .. }, "test")
        | (M::Compare, "compare")
        | (M::Case { .. } | M::Combination { .. }, "invalue")
        | (M::Relay { .. }, "triggerwithparameter")
        | (M::Counter { .. }, "getvalue")
        | (M::Filter { .. }, "testactivator") => DeviceInput::Test,
        (M::Compare, "setcomparevalue") => DeviceInput::SetReference,
        (M::SpeedMod, "modifyspeed") => DeviceInput::Set,
        (M::Counter { .. }, "add") => DeviceInput::Add,
        (M::Counter { .. }, "subtract") => DeviceInput::Subtract,
        (M::Counter { .. }, "multiply") => DeviceInput::Multiply,
        (M::Counter { .. }, "divide") => DeviceInput::Divide,

        (
            M::Trigger { .. }
            | M::Exit
            | M::Relay { .. }
            | M::Timer { .. }
            | M::Counter { .. }
            | M::Combination { .. },
            _,
        ) => match name {
            "enable" => DeviceInput::Enable,
            "disable" => DeviceInput::Disable,
            "toggle" => DeviceInput::Toggle,
            _ => return None,
        },
        _ => return None,
    })
}

/// When one of an entity's outputs fires.
pub fn output<'a>(entity: &Entity, node: &IoNode, name: &'a str) -> OutputMeaning<'a> {
    let fires_with = |output| OutputMeaning::FiresWith(vec![output]);
    match name {
        "onuser1" | "onuser2" | "onuser3" | "onuser4" => return fires_with(name),
        "outuser1" | "outuser2" | "outuser3" | "outuser4" => {
            const PLAIN: [&str; 4] = ["onuser1", "onuser2", "onuser3", "onuser4"];
            return OutputMeaning::FiresWith(
                PLAIN.into_iter().filter(|it| it.ends_with(&name[3..])).collect(),
            );
        }
        "onendsequence" if scenes::never_ends(entity) => return OutputMeaning::Unmodelled,
        "onfullyopen" if doors::swaps_outputs(entity) => return fires_with("onfullyclosed"),
        "onfullyclosed" if doors::swaps_outputs(entity) => return fires_with("onfullyopen"),
        _ => {}
    }
    // An oscillator has two outputs of its own, in place of the usual one.
    if matches!(node.mechanism, Mechanism::Timer { .. })
        && (name == "ontimer") == Spawnflag::Oscillator.is_set(entity)
    {
        return OutputMeaning::FiresWith(Vec::new());
    }
    let effect = match node.behaviour {
        Behaviour::OfClass => EntityClass::of(entity).output_effect(name),
        Behaviour::OfPickup => EntityClass::pickup().output_effect(name),
        Behaviour::Fallback if EntityClass::of(entity).has_trait(ClassTrait::Character) => {
            let is_in_a_fight = name == "ondeath"
                || matches!(
                    EntityClass::of(entity).output_effect(name),
                    Some(OutputEffect::Combat | OutputEffect::Awaited)
                );
            is_in_a_fight.then_some(&OutputEffect::Combat)
        }
        Behaviour::Fallback => {
            EntityClass::of(entity).output_effect(name).filter(|it| **it == OutputEffect::Combat)
        }
    };
    match effect {
        Some(OutputEffect::Modelled) => fires_with(name),
        Some(OutputEffect::As(outputs)) => {
            OutputMeaning::FiresWith(outputs.iter().map(String::as_str).collect())
        }
        Some(OutputEffect::Combat | OutputEffect::Awaited) => OutputMeaning::Combat,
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
        Mechanism::Button { .. } => &[DeviceInput::Lock, DeviceInput::Unlock, DeviceInput::Press],
        Mechanism::Trigger { .. } | Mechanism::Switch | Mechanism::Timer { .. } => {
            &[DeviceInput::Enable, DeviceInput::Disable]
        }
        Mechanism::Exit => &[DeviceInput::Finish],
        Mechanism::Breakable => &[DeviceInput::Break],
        Mechanism::Relay { .. } => &[DeviceInput::Enable, DeviceInput::Trigger],
        Mechanism::Characters { .. } => &[DeviceInput::Enable, DeviceInput::Damage],
        Mechanism::Template | Mechanism::Scene { .. } | Mechanism::Teleport | Mechanism::Harm { .. } => {
            &[DeviceInput::Trigger]
        }
        Mechanism::Branch => &[DeviceInput::ToggleAndTest],
        Mechanism::Listener { .. }
        | Mechanism::Master { .. }
        | Mechanism::Case { .. }
        | Mechanism::Combination { .. }
        | Mechanism::Compare
        | Mechanism::Counter { .. }
        | Mechanism::Filter { .. }
        | Mechanism::Armed { .. }
        | Mechanism::SpeedMod
        | Mechanism::FallFilter
        | Mechanism::Start
        | Mechanism::Passive
        | Mechanism::Unknown { .. } => &[],
    }
}
