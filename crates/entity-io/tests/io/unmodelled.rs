//! What is not modelled is named, with all that it may change.

use waysmith_entity_io::DeviceState::{Closed, Open};
use waysmith_entity_io::{SideEffect, UnmodelledReason};
use waysmith_map::Entity;

use crate::support::{IoFixture, button, door, named, relay};

/// The unknowns that a button with this output sets off, among two doors and one more entity.
fn met(output: &str, between: Entity) -> Vec<(UnmodelledReason, String)> {
    let fixture = IoFixture::new([door("gate"), door("hatch"), between, button("b", output)]);
    let unknowns = fixture.control("b").unknowns.iter().map(|index| &fixture.0.unknowns[*index as usize]);
    let met: Vec<_> =
        unknowns.map(|unknown| (unknown.cause, fixture.names(unknown.affects.clone()).join(" "))).collect();
    // What may happen is no effect to count on, but the door's links are still worth proving.
    assert_eq!(fixture.control("b").effects, []);
    let may_open = met.iter().any(|(_, affected)| affected.contains("gate"));
    assert_eq!(fixture.device("gate").states == [Closed, Open], may_open);
    met
}

#[test]
fn a_random_pick_may_fire_any_case() {
    let case =
        named("logic_case", "dice").with("OnCase01", "gate,Open,,0,-1").with("OnCase07", "hatch,Open,,0,-1");
    assert_eq!(met("dice,PickRandom,,0,-1", case), [(UnmodelledReason::Random, "gate hatch".into())]);
}

#[test]
fn a_script_may_change_what_it_names_or_else_anything() {
    let script = || named("logic_script", "s");
    let names_gate = "s\x1bRunScriptCode\x1bEntFire(`gate`, `Open`)\x1b0\x1b-1";
    assert_eq!(met(names_gate, script()), [(UnmodelledReason::Script, "gate".into())]);
    let all =
        IoFixture::new([door("gate"), door("hatch"), script(), button("b", "s,CallScriptFunction,go,0,-1")]);
    assert_eq!(all.names(all.0.unknowns[0].affects.clone()), ["gate", "hatch", "b"]);
}

#[test]
fn a_console_command_counts_unless_it_only_talks() {
    let console = || named("point_servercommand", "c");
    assert_eq!(
        met("c,Command,ent_fire gate open,0,-1", console()),
        [(UnmodelledReason::Script, "gate".into())]
    );
    assert_eq!(met("c,Command,sv_gravity 100,0,-1", console()), [(UnmodelledReason::Script, String::new())]);
    assert_eq!(met("c,Command,say the gate is open,0,-1", console()), []);
}

#[test]
fn an_unknown_class_may_fire_its_outputs() {
    let lock = named("mymod_keypad", "pad").with("CodeAccepted", "hatch,Open,,0,-1");
    assert_eq!(met("pad,Enter,4,0,-1", lock), [(UnmodelledReason::Class, "hatch".into())]);
}

#[test]
fn an_output_that_is_added_to_an_unmodelled_one_may_reach_its_target() {
    let output = "it,AddOutput,OnTrigger gate:Open::0:-1,0,-1";
    assert_eq!(met(output, named("mymod_keypad", "it")), [(UnmodelledReason::AddOutput, "gate".into())]);
    assert_eq!(met(output, relay("it", "")), []);
}

#[test]
fn lights_sounds_and_colours_leave_a_button_fully_modelled() {
    assert_eq!(met("it,TurnOn,,0,-1", named("light_spot", "it")), []);
    assert_eq!(met("it,PlaySound,,0,-1", named("ambient_generic", "it")), []);
    assert_eq!(met("gate,AddOutput,rendercolor 0 0 0,0,-1", named("info_target", "it")), []);
}

#[test]
fn a_character_may_open_a_door_with_no_button_at_all() {
    let fixture =
        IoFixture::new([door("gate"), named("npc_citizen", "guard").with("OnDeath", "gate,Open,,0,-1")]);
    let [unknown] = &fixture.0.unknowns[..] else { panic!("one unknown") };
    assert_eq!((unknown.detail.as_str(), fixture.names(unknown.affects.clone())), ("ondeath", vec!["gate"]));
}

#[test]
fn every_change_to_a_spinning_brush_is_unknown() {
    for input in ["Start", "Reverse", "SetSpeed"] {
        let found = met(&format!("fan,{input},,0,-1"), named("func_rotating", "fan"));
        assert_eq!(found, [(UnmodelledReason::Input, "fan".into())]);
    }
}

#[test]
fn start_up_events_that_depend_on_an_earlier_map_may_or_may_not_fire() {
    let auto = Entity::new("logic_auto").with("globalstate", "g").with("OnMapSpawn", "gate,Open,,0,-1");
    let fixture = IoFixture::new([door("gate"), auto]);
    let gate = fixture.device("gate");
    assert_eq!((gate.start, &gate.states[..], fixture.0.unknowns.len()), (Closed, &[Closed, Open][..], 1));
}

#[test]
fn what_only_some_damage_breaks_is_not_counted_on_to_be_shot() {
    let wall = || named("func_breakable", "wall").with("health", 10);
    let cases = [
        (wall().with("minhealthdmg", 5), true),
        (wall().with("minhealthdmg", 9999), false),
        (wall().with("damagefilter", "blast"), false),
        (wall().with("damagefilter", "no such filter"), true),
    ];
    for (wall, is_shot) in cases {
        let filter = named("filter_damage_type", "blast").with("damagetype", 64);
        let fixture = IoFixture::new([wall, filter, Entity::new("weapon_pistol")]);
        let by = &fixture.0.facts[fixture.id("wall").index()].activations;
        assert_eq!((by.len(), fixture.0.unknowns.len()), if is_shot { (1, 0) } else { (0, 1) });
        assert_eq!(fixture.device("wall").states.len(), 2);
    }
}

#[test]
fn commands_and_added_keys_that_move_players_are_told_apart() {
    let side_effect = |output: &str| {
        let targets = [named("point_servercommand", "console"), named("trigger_teleport", "port")];
        let fixture = IoFixture::new(targets.into_iter().chain([button("b", output)]));
        fixture.0.facts.iter().find_map(|facts| facts.side_effect)
    };
    assert_eq!(side_effect("console,Command,sv_gravity 100,0,-1"), Some(SideEffect::BoostsPlayers));
    assert_eq!(side_effect("console,Command,sv_cheats 1;noclip,0,-1"), Some(SideEffect::RelocatesPlayers));
    assert_eq!(side_effect("!activator,AddOutput,origin 0 0 0,0,-1"), Some(SideEffect::RelocatesPlayers));
    assert_eq!(side_effect("port,AddOutput,target cellar,0,-1"), Some(SideEffect::RedirectsTeleport));
    assert_eq!(side_effect("console,Command,sv_cheats 1,0,-1"), None);
}
