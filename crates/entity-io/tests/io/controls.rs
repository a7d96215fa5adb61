//! The effects of each button and trigger.

use waysmith_entity_io::DeviceState::{Closed, Open};
use waysmith_entity_io::{Activation, DeviceInput};
use waysmith_map::Entity;

use crate::support::{IoFixture, button, door, named, relay, try_read};

#[test]
fn delays_add_up_along_the_way() {
    let fixture = IoFixture::new([
        door("first").with("OnFullyOpen", "second,Open,,0.25,-1"),
        door("second"),
        relay("relay", "first,Open,,2,-1"),
        button("b", "relay,Trigger,,0.5,-1"),
    ]);
    let effects = fixture.control("b").effects.iter().map(|effect| (effect.door, effect.input, effect.delay));
    assert_eq!(
        Vec::from_iter(effects),
        [(Some(0), DeviceInput::Open, 2.5), (Some(1), DeviceInput::Open, 3.75)]
    );
}

#[test]
fn an_input_that_is_sent_twice_is_listed_twice() {
    let fixture = IoFixture::new([
        door("gate"),
        button("b", "gate,Toggle,,3,-1").with("OnPressed", "gate,Toggle,,0,-1"),
    ]);
    assert_eq!(Vec::from_iter(fixture.control("b").effects.iter().map(|effect| effect.delay)), [0.0, 3.0]);
}

#[test]
fn every_way_of_firing_only_once_is_kept() {
    let again = || button("b", "relay,Trigger,,0,-1");
    let toggle = || relay("relay", "gate,Toggle,,0,0");
    let cases = [
        (again(), toggle(), false),
        (again().with("wait", -1), toggle(), true),
        (button("b", "relay,Trigger,,0,1"), toggle(), true),
        (again(), toggle().with("spawnflags", 1), true),
    ];
    for (press, relay, once) in cases {
        let fixture = IoFixture::new([door("gate"), press, relay]);
        assert_eq!(fixture.control("b").once || fixture.control("b").effects[0].once, once);
        assert_eq!(fixture.states_after("gate", &["b", "b"]), [Open, if once { Open } else { Closed }]);
    }
}

#[test]
fn each_control_says_how_it_is_activated() {
    let opens = |class, flags: u32, output| {
        named(class, "it").with("spawnflags", flags).with(output, "gate,Open,,0,-1")
    };
    let cases = [
        (opens("func_button", 1024 | 256, "OnPressed"), &[Activation::Use, Activation::Touch][..]),
        (opens("func_button", 512, "OnPressed"), &[Activation::Shoot]),
        (opens("func_rot_button", 0, "OnIn").with("health", 1), &[Activation::Shoot]),
        (opens("momentary_rot_button", 1024, "OnFullyClosed"), &[Activation::Use]),
        (opens("func_breakable", 0, "OnBreak").with("health", 20), &[Activation::Shoot]),
        (opens("trigger_once", 1, "OnTrigger"), &[Activation::Touch]),
        (opens("trigger_multiple", 8, "OnStartTouch"), &[Activation::Box]),
        (opens("item_battery", 0, "OnPlayerTouch"), &[Activation::Touch]),
    ];
    for (entity, means) in cases {
        let fixture = IoFixture::new([door("gate"), entity.clone()]);
        assert_eq!(
            (&fixture.control("it").by[..], fixture.changed_by("it")),
            (means, vec!["gate"]),
            "{entity:?}"
        );
    }
}

#[test]
fn a_plate_holds_its_door_only_while_it_is_weighed_down() {
    let plate = named("trigger_multiple", "plate")
        .with("spawnflags", 1 | 8)
        .with("OnStartTouchAll", "gate,Open,,0,-1")
        .with("OnEndTouchAll", "gate,Close,,0,-1");
    let fixture = IoFixture::new([door("gate"), plate]);
    let effects = fixture.control("plate").effects.iter().map(|effect| (effect.input, effect.on_leaving));
    assert_eq!(Vec::from_iter(effects), [(DeviceInput::Open, false), (DeviceInput::Close, true)]);
}

#[test]
fn a_triggers_filter_decides_who_counts() {
    let who = |filter: Entity| {
        let trigger = named("trigger_multiple", "it").with("spawnflags", 1).with("filtername", "f");
        let red = named("filter_activator_tfteam", "red").with("TeamNum", 2);
        let entities = [door("gate"), trigger.with("OnTrigger", "gate,Open,,0,-1"), filter, red];
        let io = crate::support::try_read_in("css", entities).unwrap();
        io.triggers.first().map(|trigger| trigger.team)
    };
    let of_class = |class| named("filter_activator_class", "f").with("filterclass", class);
    assert_eq!(who(named("filter_activator_team", "f").with("filterteam", 3)), Some(Some(3)));
    assert_eq!(who(named("filter_multi", "f").with("Filter01", "red").with("Negated", 1)), Some(Some(3)));
    assert_eq!(who(of_class("play*").with("Negated", "Allow entities that match")), Some(None));
    assert_eq!(who(of_class("npc_zombie")), None);
    assert_eq!(who(named("filter_multi", "other")), Some(None));
}

#[test]
fn entity_io_that_multiplies_without_bound_is_refused() {
    let relays = (0..1000).map(|_| relay("r", "r,Trigger,,0,-1"));
    let error = try_read(relays).err().unwrap();
    assert_eq!(error.to_string(), "the entity I/O has more than 500000 connections");
}
