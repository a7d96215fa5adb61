//! Templates: the names of their copies, and what the copies do as they are spawned.

use waysmith_entity_io::DeviceState::{Closed, Open};
use waysmith_map::Entity;

use crate::support::{IoFixture, at_start, button, door, named, relay};

fn template(members: &[&str]) -> Entity {
    let with = |template: Entity, (member, slot)| template.with(&format!("Template{slot:02}"), member);
    members.iter().zip(1..).fold(named("point_template", "mould"), with)
}

#[test]
fn a_copy_that_another_member_names_is_renamed() {
    let opens = |members: &[&str], flags: u32, output: &str| {
        let fixture = IoFixture::new([
            door("gate"),
            relay("opener", "gate,Open,,0,-1"),
            template(members).with("spawnflags", flags),
            at_start("mould,ForceSpawn,,0,-1"),
            button("b", output),
        ]);
        fixture.states_after("gate", &["b"]) == [Open]
    };
    assert!(!opens(&["gate", "opener"], 0, "gate,Open,,0,-1"));
    assert!(opens(&["gate", "opener"], 2, "gate,Open,,0,-1"));
    assert!(opens(&["gate"], 0, "gate,Open,,0,-1"));
    for output in ["gate*,Open,,0,-1", "gate&*,Open,,0,-1", "opener,Trigger,,0,-1"] {
        assert!(opens(&["gate", "opener"], 0, output), "{output}");
    }
}

#[test]
fn a_member_starts_when_it_is_spawned() {
    let open = "gate,Open,,0,-1";
    let members = [
        named("logic_relay", "m").with("OnSpawn", open),
        named("logic_timer", "m").with("RefireTime", 1).with("OnTimer", open),
        at_start(open).with("targetname", "m"),
    ];
    for member in members {
        let spawn = button("b", "mould,ForceSpawn,,0,-1");
        let fixture = IoFixture::new([door("gate"), member, template(&["m"]), spawn, button("idle", "")]);
        assert_eq!(fixture.states_after("gate", &["idle", "b"]), [Closed, Open]);
    }
}

#[test]
fn the_members_are_there_when_the_template_says_so() {
    let mould = template(&["gate"]).with("OnEntitySpawned", "gate,Open,,0,-1");
    let fixture = IoFixture::new([door("gate"), mould, button("b", "mould,ForceSpawn,,0,-1")]);
    assert_eq!(fixture.states_after("gate", &["b"]), [Open]);
}
