//! Breakables and their health.

use waysmith_entity_io::DeviceState::{Closed, Gone, On, Open};
use waysmith_entity_io::{Activation, Activator, DeviceInput};
use waysmith_map::Entity;

use crate::support::{IoFixture, button, door, named};

fn boards(health: u32, flags: u32) -> Entity {
    named("func_breakable", "boards").with("health", health).with("spawnflags", flags)
}

#[test]
fn health_is_worn_down_and_restored_by_inputs() {
    let inputs = [button("hit", "boards,RemoveHealth,50,0,-1"), button("mend", "boards,AddHealth,50,0,-1")];
    let fixture = IoFixture::new(inputs.into_iter().chain([boards(100, 1)]));
    assert_eq!(fixture.states_after("boards", &["hit", "hit"]), [On, Gone]);
    assert_eq!(fixture.states_after("boards", &["hit", "mend", "hit"]), [On; 3]);
    assert_eq!(fixture.device("boards").states, [On, Gone]);
}

#[test]
fn a_touch_must_do_all_the_damage() {
    for (health, is_touched, is_in_doubt) in [(1, true, false), (3, false, true), (100, false, false)] {
        let fixture = IoFixture::new([boards(health, 2)]);
        let by = &fixture.0.facts[fixture.id("boards").index()].activations;
        assert_eq!(
            (by.contains(&Activation::Touch), !fixture.in_doubt().is_empty()),
            (is_touched, is_in_doubt)
        );
    }
}

#[test]
fn pressure_breaks_it_after_its_delay() {
    let fixture = IoFixture::new([boards(100, 4).with("PressureDelay", 2)]);
    let mut running = fixture.started();
    running.send(fixture.id("boards"), DeviceInput::Touch, Activator::default());
    let states = [1.9, 0.2].map(|seconds| {
        running.run(seconds);
        running.state(fixture.id("boards"))
    });
    assert_eq!(states, [On, Gone]);
}

#[test]
fn each_hit_fires_its_output_but_only_a_crowbar_wears_much_health_down() {
    let cases =
        [(6000, "weapon_crowbar", Gone), (6000, "weapon_pistol", On), (999_999, "weapon_crowbar", On)];
    for (health, weapon, state) in cases {
        let sensor = boards(health, 0).with("OnHealthChanged", "gate,Open,,0,-1");
        let fixture = IoFixture::new([door("gate"), sensor, Entity::new(weapon)]);
        let mut running = fixture.started();
        assert_eq!(running.state(fixture.id("gate")), Closed);
        running.send(fixture.id("boards"), DeviceInput::Damage, Activator::default());
        running.run(1.0);
        assert_eq!(["boards", "gate"].map(|name| running.state(fixture.id(name))), [state, Open]);
        assert_eq!(fixture.in_doubt().contains(&"boards"), state == On);
    }
}

#[test]
fn without_a_weapon_in_the_map_its_toughness_raises_no_doubt() {
    assert!(IoFixture::new([boards(999_999, 0)]).in_doubt().is_empty());
}

#[test]
fn it_is_sheltered_unless_something_could_be_thrown_at_it() {
    for (other, sheltered) in [("info_player_start", true), ("prop_physics", false)] {
        assert_eq!(IoFixture::new([boards(10, 0), Entity::new(other)]).device("boards").sheltered, sheltered);
    }
}
