//! The engine's names for inputs and outputs, in the terms of each mechanism.

use waysmith_map::{Entity, Names, leading_number};

use super::{Description, classes, doors};
use crate::device::{Activation, DeviceInput, DeviceState, Mechanism, UnmodelledReason};

const SPINS: [&str; 8] =
    ["start", "startforward", "startbackward", "reverse", "stop", "stopatstartpos", "toggle", "setspeed"];

/// What an input comes to.
pub enum Meaning {
    /// The class lacks it, or it changes nothing about the way.
    Nothing,
    Input(DeviceInput),
    Unknown(UnmodelledReason),
}

pub fn input(names: &Names, entity: &Entity, description: &Description, name: &str, value: &str) -> Meaning {
    let unknown = Meaning::Unknown;
    let (class, mechanism) = (entity.class(), &description.mechanism);
    let is_part_way = || !value.is_empty() && ![0.0, 1.0].contains(&leading_number(value));
    match (mechanism, name) {
        (_, "kill" | "killhierarchy") => Meaning::Input(DeviceInput::Kill),
        (_, "fireuser1" | "fireuser2" | "fireuser3" | "fireuser4") => Meaning::Input(DeviceInput::FireUser),
        (_, "addoutput") => unknown(UnmodelledReason::AddOutput),
        (_, "runscriptcode" | "runscriptfile" | "callscriptfunction" | "runcode" | "runpassedcode") => {
            unknown(UnmodelledReason::Script)
        }
        (_, "command") if class == "point_servercommand" || value.contains("ent_fire") => {
            unknown(UnmodelledReason::Script)
        }
        (Mechanism::Passive, _) => unknown(UnmodelledReason::Class),
        (Mechanism::Case { .. }, "pickrandom" | "pickrandomshuffle") => unknown(UnmodelledReason::Random),
        (Mechanism::Door { .. }, "setposition") if is_part_way() => unknown(UnmodelledReason::Input),
        (Mechanism::Door { .. }, "movetofloor") if class == "func_elevator" => {
            match names.find(value).and_then(|floor| doors::end_at(entity, floor.origin().z)) {
                Some(end) => Meaning::Input(if end == DeviceState::Open {
                    DeviceInput::Open
                } else {
                    DeviceInput::Close
                }),
                None => unknown(UnmodelledReason::Input),
            }
        }
        (Mechanism::Counter { .. }, "sethitmax" | "sethitmin")
        | (Mechanism::Train { .. }, "teleporttopathtrack") => unknown(UnmodelledReason::Input),
        (Mechanism::Door { .. } | Mechanism::Switch | Mechanism::Breakable, "setparent" | "clearparent") => {
            unknown(UnmodelledReason::Input)
        }
        (Mechanism::Switch, _)
            if class == "func_rotating" && !entity.has_flag(64) && SPINS.contains(&name) =>
        {
            unknown(UnmodelledReason::Input)
        }
        _ => known_input(entity, description, name, value).map_or(Meaning::Nothing, Meaning::Input),
    }
}

fn known_input(entity: &Entity, description: &Description, name: &str, value: &str) -> Option<DeviceInput> {
    use Mechanism as M;
    let class = entity.class();
    let is_usable = description.offer.by.iter().any(|(means, _)| *means == Activation::Use);
    let has_lock = !matches!(class, "func_movelinear" | "momentary_door" | "func_plat" | "func_elevator");
    let is_switched_by_name = matches!(class, "func_useableladder" | "func_wall_toggle")
        || (class == "func_brush" && entity.number("solidity") == 0.0);
    Some(match (&description.mechanism, name) {
        (M::Door { .. }, "open" | "openawayfrom" | "goup") => DeviceInput::Open,
        (M::Door { .. }, "close" | "godown") => DeviceInput::Close,
        (M::Door { .. }, "toggle") if class != "func_movelinear" => DeviceInput::Toggle,
        (M::Door { .. }, "setposition") if !has_lock => DeviceInput::SetPosition,
        (M::Door { .. } | M::Button { .. }, "lock") if has_lock => DeviceInput::Lock,
        (M::Door { .. } | M::Button { .. }, "unlock") if has_lock => DeviceInput::Unlock,
        (M::Door { .. } | M::Button { .. }, "use") if is_usable => DeviceInput::Use,
        (M::Button { .. }, "press") => DeviceInput::Press,
        (M::Button { .. }, "pressin") => DeviceInput::PressIn,
        (M::Button { .. }, "pressout") => DeviceInput::PressOut,
        (M::Button { .. }, "setposition" | "setpositionimmediately") => {
            if leading_number(value) >= 0.5 {
                DeviceInput::PressIn
            } else {
                DeviceInput::PressOut
            }
        }
        (M::Train { .. }, "startforward") => DeviceInput::Forward,
        (M::Train { .. }, "startbackward") => DeviceInput::Backward,
        (M::Train { .. }, "stop") => DeviceInput::Stop,
        (M::Train { .. }, "resume") => DeviceInput::Resume,
        (M::Train { .. }, "reverse") => DeviceInput::Reverse,
        (M::Train { .. }, "toggle") => DeviceInput::Toggle,
        (M::Train { .. }, "setspeeddir") if leading_number(value) > 0.0 => DeviceInput::Forward,
        (M::Train { .. }, "setspeed" | "setspeeddir" | "setspeedreal") => DeviceInput::SetSpeed,
        (M::Switch, "enablecollision") => DeviceInput::Enable,
        (M::Switch, "disablecollision") => DeviceInput::Disable,
        (M::Switch, "break") if class.starts_with("prop_") => DeviceInput::Kill,
        (M::Switch, "turnon") if class.starts_with("env_") => DeviceInput::Enable,
        (M::Switch, "turnoff") if class.starts_with("env_") => DeviceInput::Disable,
        (M::Switch, "toggle") if class.starts_with("env_") => DeviceInput::Toggle,
        (M::Switch, "use") if class == "func_wall_toggle" => DeviceInput::Toggle,
        (M::Switch, "enable" | "disable") if class == "func_wall_toggle" => return None,
        (M::Switch, _) if !is_switched_by_name => return None,
        (
            M::Switch | M::Trigger { .. } | M::Exit | M::Relay { .. } | M::Timer { .. } | M::Counter { .. },
            _,
        ) if matches!(name, "enable" | "disable" | "toggle") => match name {
            "enable" => DeviceInput::Enable,
            "disable" => DeviceInput::Disable,
            _ => DeviceInput::Toggle,
        },
        (M::Trigger { .. }, "touchtest") => DeviceInput::Test,
        (M::Exit, "changelevel" | "endgame") => DeviceInput::Finish,
        (M::Breakable, "break" | "shatter" | "enablemotion") => DeviceInput::Break,
        (M::Breakable, "removehealth") if leading_number(value) >= entity.number("health") => {
            DeviceInput::Break
        }
        (M::Breakable, "sethealth") if leading_number(value) <= 0.0 => DeviceInput::Break,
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
        _ => return None,
    })
}

/// The outputs of the mechanism that stand for one of the entity's; `None` if it is not modelled.
pub fn outputs<'a>(entity: &Entity, mechanism: &Mechanism, name: &'a str) -> Option<Vec<&'a str>> {
    use Mechanism as M;
    let is_wheel = entity.class() == "momentary_rot_button";
    let renamed: &[&str] = match (mechanism, name) {
        (_, "onuser1" | "onuser2" | "onuser3" | "onuser4") => &[name],
        (M::Door { .. }, "onfullyopen") if doors::swaps_outputs(entity) => &["onfullyclosed"],
        (M::Door { .. }, "onfullyclosed") if doors::swaps_outputs(entity) => &["onfullyopen"],
        (M::Door { .. }, "onreachedtop") => &["onfullyopen"],
        (M::Door { .. }, "onreachedbottom") => &["onfullyclosed"],
        (M::Door { .. }, "onopen" | "onclose" | "onfullyopen" | "onfullyclosed" | "onlockeduse") => &[name],
        (M::Train { .. }, "onstart") => &[name],
        (M::Button { .. }, "position" | "onreachedposition") if is_wheel => &["onin", "onout"],
        (M::Button { .. }, "onfullyclosed" | "onunpressed") if is_wheel => &["onin"],
        (M::Button { .. }, "onfullyopen") if is_wheel => &["onout"],
        (M::Button { .. }, "onpressed" | "onin" | "onout" | "onuselocked" | "ondamaged") => &[name],
        (M::Trigger { .. }, "ontrigger") if classes::acts_on_touch(entity) => &[],
        (M::Trigger { .. }, "onstarttouch" | "onstarttouchall" | "ontrigger" | "onhurtplayer")
        | (M::Trigger { .. }, "onplayertouch" | "onplayerpickup") => &["onstarttouch"],
        (M::Trigger { .. }, "onendtouch" | "onendtouchall") => &["onendtouch"],
        (M::Trigger { .. }, "ontouching" | "onnottouching") | (M::Exit, "onchangelevel") => &[name],
        (M::Breakable, "onbreak" | "onhealthchanged") => &["onbreak"],
        // These depend on what happened in the map before.
        (M::Start, _) if name == "onmaptransition" || !entity.text("globalstate").is_empty() => return None,
        (M::Start, "onmapspawn" | "onnewgame" | "onmultinewmap" | "onmultinewround") => &["start"],
        (M::Start, _) => &[],
        // Outputs of other classes, which these are known to lack.
        (M::Door { .. } | M::Button { .. }, "ontrigger" | "onstarttouch")
        | (M::Door { .. } | M::Trigger { .. }, "onpressed")
        | (M::Button { .. } | M::Trigger { .. }, "onopen" | "onclose") => &[],
        (M::Door { .. } | M::Train { .. } | M::Button { .. } | M::Trigger { .. }, _) => return None,
        (M::Exit | M::Switch | M::Breakable | M::Passive, _) => return None,
        _ => &[name],
    };
    Some(renamed.to_vec())
}

/// All that something unknown could usefully tell a device.
pub fn telling_inputs(mechanism: &Mechanism) -> &'static [DeviceInput] {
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
        Mechanism::Template => &[DeviceInput::Trigger],
        Mechanism::Branch => &[DeviceInput::ToggleAndTest],
        _ => &[],
    }
}
