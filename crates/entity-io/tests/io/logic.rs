//! Logic entities between a button and its door.

use waysmith_entity_io::DeviceState::{Closed, Gone, Off, On, Open};
use waysmith_entity_io::{Activator, DeviceInput};
use waysmith_map::Entity;

use crate::support::{IoFixture, button, door, named, relay};

#[test]
fn a_target_matches_every_name_in_any_case_and_else_a_class() {
    let changed = |target: &str| {
        let doors = ["gate_a", "Gate_B", "hatch"].map(door);
        let fixture = IoFixture::new(doors.into_iter().chain([button("b", &format!("{target},Open,,0,-1"))]));
        fixture.changed_by("b").join(" ")
    };
    assert_eq!(changed("GATE_b"), "Gate_B");
    assert_eq!(changed("gate*_a"), "Gate_B gate_a");
    assert_eq!(changed("func_door"), "Gate_B gate_a hatch");
    assert_eq!(changed("gate"), "");
}

#[test]
fn commas_are_data_where_escapes_separate() {
    let fixture = IoFixture::new([door("a,b"), button("b", "a,b\x1bOpen\x1b\x1b2\x1b0")]);
    assert_eq!(fixture.states_after("a,b", &["b"]), [Open]);
    assert_eq!(fixture.control("b").effects[0].delay, 2.0);
}

#[test]
fn outputs_that_are_due_together_arrive_last_first() {
    let opens = |first, second| {
        let press = button("b", first).with("OnPressed", second);
        IoFixture::new([door("gate").with("spawnflags", 2048), press]).states_after("gate", &["b"]) == [Open]
    };
    assert!(opens("gate,Open,,0,-1", "gate,Unlock,,0,-1"));
    assert!(!opens("gate,Unlock,,0,-1", "gate,Open,,0,-1"));
    assert!(opens("gate,Unlock,,0,-1", "gate,Open,,0.1,-1"));
}

#[test]
fn a_relay_passes_on_only_while_it_is_enabled() {
    let fixture = IoFixture::new([
        door("gate"),
        relay("relay", "gate,Open,,0,-1").with("StartDisabled", 1),
        button("go", "relay,Trigger,,0,-1"),
        button("power", "relay,Enable,,0,-1"),
    ]);
    assert_eq!(fixture.states_after("gate", &["go", "power", "go"]), [Closed, Closed, Open]);
    assert!(fixture.control("go").effects[0].conditional);
}

#[test]
fn what_a_relay_has_queued_can_be_cancelled() {
    let fixture = IoFixture::new([
        door("gate"),
        relay("relay", "gate,Open,,15,-1"),
        button("go", "relay,Trigger,,0,-1"),
        button("abort", "relay,CancelPending,,0,-1"),
    ]);
    assert_eq!(fixture.states_after("gate", &["go", "abort", "go", "go"]), [Closed, Closed, Closed, Open]);
}

#[test]
fn a_counter_needs_every_press() {
    let counter = named("math_counter", "count").with("max", 3).with("OnHitMax", "gate,Open,,0,-1");
    let fixture = IoFixture::new([door("gate"), counter.clone(), button("b", "count,Add,1,0,-1")]);
    assert_eq!(fixture.states_after("gate", &["b"; 3]), [Closed, Closed, Open]);
    assert!(fixture.control("b").effects[0].conditional);

    let without_limits =
        IoFixture::new([door("gate"), counter.with("max", 0), button("b", "count,Add,1,0,-1")]);
    assert_eq!(without_limits.states_after("gate", &["b"; 3]), [Closed; 3]);
}

#[test]
fn a_counters_value_picks_a_case_and_is_compared() {
    let counter = named("math_counter", "count").with("max", 9);
    let case = named("logic_case", "judge").with("Case03", 2).with("OnCase03", "gate,Open,,0,-1");
    let compare =
        named("logic_compare", "judge").with("CompareValue", 1).with("OnGreaterThan", "gate,Open,,0,-1");
    for (judge, output) in [(case, "judge,InValue,,0,-1"), (compare, "judge,SetValueCompare,,0,-1")] {
        let counter = counter.clone().with("OutValue", output);
        let fixture = IoFixture::new([door("gate"), judge, counter, button("b", "count,Add,1,0,-1")]);
        assert_eq!(fixture.states_after("gate", &["b"; 2]), [Closed, Open]);
    }
}

#[test]
fn a_branch_is_silent_until_it_is_tested() {
    let fixture = IoFixture::new([
        door("gate"),
        named("logic_branch", "bit").with("OnTrue", "gate,Open,,0,-1").with("OnFalse", "gate,Close,,0,-1"),
        button("flip", "bit,Toggle,,0,-1"),
        button("test", "bit,Test,,0,-1"),
    ]);
    let states = fixture.states_after("gate", &["test", "flip", "test", "flip", "test"]);
    assert_eq!(states, [Closed, Closed, Open, Open, Closed]);
}

#[test]
fn a_listener_waits_for_all_of_its_branches() {
    let listener = named("logic_branch_listener", "both").with("Branch01", "x").with("Branch02", "y");
    let fixture = IoFixture::new([
        door("gate"),
        listener.with("OnAllTrue", "gate,Open,,0,-1"),
        named("logic_branch", "x"),
        named("logic_branch", "y"),
        button("a", "x,Toggle,,0,-1"),
        button("b", "y,SetValue,1,0,-1"),
    ]);
    assert_eq!(fixture.states_after("gate", &["a", "a", "b", "a"]), [Closed, Closed, Closed, Open]);
}

#[test]
fn a_filter_tests_the_player_who_pressed() {
    let filter =
        named("filter_activator_team", "red").with("filterteam", 2).with("OnPass", "gate,Open,,0,-1");
    let fixture = IoFixture::new([door("gate"), filter, button("b", "red,TestActivator,,0,-1")]);
    for (team, state) in [(2, Open), (3, Closed)] {
        let mut running = fixture.started();
        running.send(fixture.id("b"), DeviceInput::Use, Activator { team: Some(team), position: None });
        running.run(1.0);
        assert_eq!(running.state(fixture.id("gate")), state);
    }
}

#[test]
fn a_timer_fires_until_it_is_disabled() {
    let timer = named("logic_timer", "clock").with("RefireTime", 10).with("OnTimer", "wall,Toggle,,0,-1");
    let entities =
        [named("func_brush", "wall"), timer, button("idle", ""), button("b", "clock,Disable,,0,-1")];
    let states = IoFixture::new(entities).states_after("wall", &["idle", "idle", "idle", "b", "idle"]);
    assert_eq!(states, [Off, On, Off, Off, Off]);
}

#[test]
fn an_oscillator_fires_its_own_outputs_in_place_of_the_usual_one() {
    for (flags, output, state) in
        [(0, "OnTimer", Open), (1, "OnTimer", Closed), (1, "OnTimerHigh", Open), (0, "OnTimerLow", Closed)]
    {
        let timer = named("logic_timer", "t")
            .with("spawnflags", flags)
            .with("RefireTime", 2)
            .with(output, "gate,Open,,0,-1");
        let fixture = IoFixture::new([door("gate"), timer, button("idle", "")]);
        assert_eq!(fixture.states_after("gate", &["idle"]), [state], "{flags} {output}");
    }
}

#[test]
fn a_timer_can_be_reset_and_given_another_time() {
    let timer = named("logic_timer", "t").with("RefireTime", 15).with("OnTimer", "gate,Open,,0,-1");
    let buttons =
        [button("idle", ""), button("reset", "t,ResetTimer,,0,-1"), button("hurry", "t,RefireTime,1,0,-1")];
    let fixture = IoFixture::new(buttons.into_iter().chain([door("gate"), timer]));
    assert_eq!(fixture.states_after("gate", &["idle", "reset", "idle"]), [Closed, Closed, Open]);
    assert_eq!(fixture.states_after("gate", &["hurry"]), [Open]);
}

#[test]
fn players_meet_the_map_as_its_start_up_events_leave_it() {
    let auto = Entity::new("logic_auto")
        .with("OnMapSpawn", "gate,Open,,0,-1")
        .with("OnLoadGame", "saved,Open,,0,-1")
        .with("OnMultiNewRound", "saved,Open,,0,-1")
        .with("OnNewGame", "late,Open,,30,-1");
    let spawner = named("logic_relay", "relay").with("OnSpawn", "wall,Kill,,0,-1");
    let fixture = IoFixture::new([
        door("gate"),
        door("saved"),
        door("late"),
        named("func_wall", "wall"),
        auto,
        spawner,
    ]);
    let states = |name| (fixture.device(name).start, fixture.device(name).states.clone());
    assert_eq!(states("gate"), (Open, vec![Open]));
    assert_eq!(states("saved"), (Closed, vec![Closed]));
    assert_eq!(states("late"), (Closed, vec![Closed, Open]));
    assert_eq!(states("wall"), (Gone, vec![Gone]));
}

#[test]
fn a_template_keeps_its_members_away_until_it_is_triggered() {
    let template = named("point_template", "maker").with("Template01", "wall");
    let fixture =
        IoFixture::new([named("func_brush", "wall"), template, button("b", "maker,ForceSpawn,,0,-1")]);
    assert_eq!((fixture.device("wall").start, fixture.states_after("wall", &["b"])), (Gone, vec![On]));
}

#[test]
fn a_loop_ends_whether_or_not_it_takes_time() {
    for (delay, settles) in [("0", false), ("0.5", true)] {
        let ping = relay("ping", &format!("pong,Trigger,,{delay},-1")).with("OnTrigger", "gate,Open,,0,-1");
        let relays = [ping, relay("pong", "ping,Trigger,,0,-1")].map(|relay| relay.with("spawnflags", 2));
        let fixture =
            IoFixture::new(relays.into_iter().chain([door("gate"), button("b", "ping,Trigger,,0,-1")]));
        assert_eq!(fixture.changed_by("b"), ["gate"]);
        let mut running = fixture.started();
        running.send(fixture.id("b"), DeviceInput::Use, Activator::default());
        assert_eq!((running.run(10.0), running.state(fixture.id("gate"))), (settles, Open));
    }
}

#[test]
fn a_counter_that_feeds_itself_ends_too() {
    let counter = named("math_counter", "count")
        .with("max", 1_000_000)
        .with("OutValue", "count,Add,1,1,-1")
        .with("OnHitMax", "gate,Open,,0,-1");
    let fixture = IoFixture::new([door("gate"), counter, button("b", "count,Add,1,0,-1")]);
    assert_eq!(fixture.device("gate").states, [Closed, Open]);
}
