//! The engine's names for inputs and outputs, in the terms of each mechanism.

use waysmith_level::{Cause, Input, Means, Mechanism, State};
use waysmith_map::{Entity, Names, leading_number};

use super::{Description, classes, doors};

const SPINS: [&str; 8] =
    ["start", "startforward", "startbackward", "reverse", "stop", "stopatstartpos", "toggle", "setspeed"];

/// What an input comes to.
pub enum Meaning {
    /// The class lacks it, or it changes nothing about the way.
    Nothing,
    Input(Input),
    Unknown(Cause),
}

pub fn input(names: &Names, entity: &Entity, description: &Description, name: &str, value: &str) -> Meaning {
    let unknown = Meaning::Unknown;
    let (class, mechanism) = (entity.class(), &description.mechanism);
    let is_part_way = || !value.is_empty() && ![0.0, 1.0].contains(&leading_number(value));
    match (mechanism, name) {
        (_, "kill" | "killhierarchy") => Meaning::Input(Input::Kill),
        (_, "fireuser1" | "fireuser2" | "fireuser3" | "fireuser4") => Meaning::Input(Input::FireUser),
        (_, "addoutput") => unknown(Cause::AddOutput),
        (_, "runscriptcode" | "runscriptfile" | "callscriptfunction" | "runcode" | "runpassedcode") => {
            unknown(Cause::Script)
        }
        (_, "command") if class == "point_servercommand" || value.contains("ent_fire") => {
            unknown(Cause::Script)
        }
        (Mechanism::Passive, _) => unknown(Cause::Class),
        (Mechanism::Case { .. }, "pickrandom" | "pickrandomshuffle") => unknown(Cause::Random),
        (Mechanism::Door { .. }, "setposition") if is_part_way() => unknown(Cause::Input),
        (Mechanism::Door { .. }, "movetofloor") if class == "func_elevator" => {
            match names.find(value).and_then(|floor| doors::end_at(entity, floor.origin().z)) {
                Some(end) => Meaning::Input(if end == State::Open { Input::Open } else { Input::Close }),
                None => unknown(Cause::Input),
            }
        }
        (Mechanism::Counter { .. }, "sethitmax" | "sethitmin")
        | (Mechanism::Train { .. }, "teleporttopathtrack") => unknown(Cause::Input),
        (Mechanism::Door { .. } | Mechanism::Switch | Mechanism::Breakable, "setparent" | "clearparent") => {
            unknown(Cause::Input)
        }
        (Mechanism::Switch, _)
            if class == "func_rotating" && !entity.has_flag(64) && SPINS.contains(&name) =>
        {
            unknown(Cause::Input)
        }
        _ => known_input(entity, description, name, value).map_or(Meaning::Nothing, Meaning::Input),
    }
}

fn known_input(entity: &Entity, description: &Description, name: &str, value: &str) -> Option<Input> {
    use Mechanism as M;
    let class = entity.class();
    let is_usable = description.offer.by.iter().any(|(means, _)| *means == Means::Use);
    let has_lock = !matches!(class, "func_movelinear" | "momentary_door" | "func_plat" | "func_elevator");
    let is_switched_by_name = matches!(class, "func_useableladder" | "func_wall_toggle")
        || (class == "func_brush" && entity.number("solidity") == 0.0);
    Some(match (&description.mechanism, name) {
        (M::Door { .. }, "open" | "openawayfrom" | "goup") => Input::Open,
        (M::Door { .. }, "close" | "godown") => Input::Close,
        (M::Door { .. }, "toggle") if class != "func_movelinear" => Input::Toggle,
        (M::Door { .. }, "setposition") if !has_lock => Input::SetPosition,
        (M::Door { .. } | M::Button { .. }, "lock") if has_lock => Input::Lock,
        (M::Door { .. } | M::Button { .. }, "unlock") if has_lock => Input::Unlock,
        (M::Door { .. } | M::Button { .. }, "use") if is_usable => Input::Use,
        (M::Button { .. }, "press") => Input::Press,
        (M::Button { .. }, "pressin") => Input::PressIn,
        (M::Button { .. }, "pressout") => Input::PressOut,
        (M::Button { .. }, "setposition" | "setpositionimmediately") => {
            if leading_number(value) >= 0.5 {
                Input::PressIn
            } else {
                Input::PressOut
            }
        }
        (M::Train { .. }, "startforward") => Input::Forward,
        (M::Train { .. }, "startbackward") => Input::Backward,
        (M::Train { .. }, "stop") => Input::Stop,
        (M::Train { .. }, "resume") => Input::Resume,
        (M::Train { .. }, "reverse") => Input::Reverse,
        (M::Train { .. }, "toggle") => Input::Toggle,
        (M::Train { .. }, "setspeeddir") if leading_number(value) > 0.0 => Input::Forward,
        (M::Train { .. }, "setspeed" | "setspeeddir" | "setspeedreal") => Input::SetSpeed,
        (M::Switch, "enablecollision") => Input::Enable,
        (M::Switch, "disablecollision") => Input::Disable,
        (M::Switch, "break") if class.starts_with("prop_") => Input::Kill,
        (M::Switch, "turnon") if class.starts_with("env_") => Input::Enable,
        (M::Switch, "turnoff") if class.starts_with("env_") => Input::Disable,
        (M::Switch, "toggle") if class.starts_with("env_") => Input::Toggle,
        (M::Switch, "use") if class == "func_wall_toggle" => Input::Toggle,
        (M::Switch, "enable" | "disable") if class == "func_wall_toggle" => return None,
        (M::Switch, _) if !is_switched_by_name => return None,
        (
            M::Switch | M::Trigger { .. } | M::Exit | M::Relay { .. } | M::Timer { .. } | M::Counter { .. },
            _,
        ) if matches!(name, "enable" | "disable" | "toggle") => match name {
            "enable" => Input::Enable,
            "disable" => Input::Disable,
            _ => Input::Toggle,
        },
        (M::Trigger { .. }, "touchtest") => Input::Test,
        (M::Exit, "changelevel" | "endgame") => Input::Finish,
        (M::Breakable, "break" | "shatter" | "enablemotion") => Input::Break,
        (M::Breakable, "removehealth") if leading_number(value) >= entity.number("health") => Input::Break,
        (M::Breakable, "sethealth") if leading_number(value) <= 0.0 => Input::Break,
        (M::Relay { .. }, "trigger") | (M::Timer { .. }, "firetimer") | (M::Template, "forcespawn") => {
            Input::Trigger
        }
        (M::Relay { .. }, "cancelpending") => Input::CancelPending,
        (M::Branch, "toggle") => Input::Toggle,
        (M::Branch, "toggletest") => Input::ToggleAndTest,
        (M::Branch | M::Compare, "setvalue") | (M::Counter { .. }, "setvaluenofire") => Input::Set,
        (M::Branch, "setvaluetest") | (M::Compare, "setvaluecompare") | (M::Counter { .. }, "setvalue") => {
            Input::SetAndTest
        }
        (M::Branch | M::Listener { .. }, "test")
        | (M::Compare, "compare")
        | (M::Case { .. }, "invalue")
        | (M::Counter { .. }, "getvalue")
        | (M::Filter { .. }, "testactivator") => Input::Test,
        (M::Compare, "setcomparevalue") => Input::SetReference,
        (M::Counter { .. }, "add") => Input::Add,
        (M::Counter { .. }, "subtract") => Input::Subtract,
        (M::Counter { .. }, "multiply") => Input::Multiply,
        (M::Counter { .. }, "divide") => Input::Divide,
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
pub fn telling_inputs(mechanism: &Mechanism) -> &'static [Input] {
    match mechanism {
        Mechanism::Door { .. } => &[Input::Unlock, Input::Open, Input::Close],
        Mechanism::Train { .. } => &[Input::Forward, Input::Backward],
        Mechanism::Button { .. } => &[Input::Unlock, Input::Press],
        Mechanism::Trigger { .. } | Mechanism::Switch | Mechanism::Timer { .. } => {
            &[Input::Enable, Input::Disable]
        }
        Mechanism::Exit => &[Input::Finish],
        Mechanism::Breakable => &[Input::Break],
        Mechanism::Relay { .. } => &[Input::Enable, Input::Trigger],
        Mechanism::Template => &[Input::Trigger],
        Mechanism::Branch => &[Input::ToggleAndTest],
        _ => &[],
    }
}
