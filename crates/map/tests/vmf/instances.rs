//! `func_instance` and its fixup.

use glam::vec3;
use waysmith_map::{Bounds, Entity, Map, NameIndex};

use crate::support::*;

fn gate() -> String {
    let outputs = connections(&[
        ("OnPressed", "door,Open,,$wait,-1"),
        ("OnPressed", "@alarm,Trigger,,0,-1"),
        ("OnPressed", "!self,Lock,,0,-1"),
    ]);
    let keys = [("targetname", "door"), ("origin", "32 32 32"), ("movedir", "0 0 0"), ("speed", "$Speed")];
    world(&block([0; 3], [100, 10, 10], WALL))
        + &entity("func_door", &keys, &cube(WALL))
        + &entity("func_button", &[("targetname", "button"), ("parentname", "door")], &outputs)
}

fn gate_instance(keys: &[(&str, &str)], inside: &str) -> String {
    entity("func_instance", &[&[("file", "Instances\\Gate.vmf")], keys].concat(), inside)
}

fn with_gate(entities: &str) -> Map {
    read(&[("maps/a.vmf", &(world("") + entities)), ("maps/instances/gate.vmf", &gate())]).unwrap()
}

fn outputs(entity: &Entity) -> Vec<&str> {
    entity.pairs().filter(|(key, _)| key.starts_with("on")).map(|(_, value)| value).collect()
}

#[test]
fn an_instance_is_moved_turned_renamed_and_given_its_variables() {
    let keys = [
        ("targetname", "north"),
        ("origin", "1000 0 8"),
        ("angles", "0 90 0"),
        ("replace01", "$speed 25"),
        ("replace02", "$wait 2"),
    ];
    let map = with_gate(&gate_instance(&keys, ""));
    assert_eq!(
        map.models[0][0].bounds,
        Bounds { min: vec3(990.0, 0.0, 8.0), max: vec3(1000.0, 100.0, 18.0) }
    );
    let [_, door, button] = map.entities.as_slice() else { panic!("{:?}", map.entities) };
    assert_eq!(["targetname", "speed", "movedir"].map(|key| door.text(key)), ["north-door", "25", "0 90 0"]);
    assert_eq!(map.brushes_of(door)[0].placed(&door.placement()).unwrap().bounds.min, vec3(936.0, 0.0, 8.0));
    assert_eq!(button.text("parentname"), "north-door");
    assert_eq!(outputs(button), ["north-door,Open,,2,-1", "@alarm,Trigger,,0,-1", "!self,Lock,,0,-1"]);
    assert_eq!(&*button.site.as_ref().unwrap().file, "instances/gate.vmf");
}

#[test]
fn names_get_a_prefix_a_suffix_or_nothing() {
    let styles = ["0", "1", "2"].map(|style| gate_instance(&[("fixup_style", style)], ""));
    let map = with_gate(&styles.concat());
    let names = Vec::from_iter(map.entities_of("func_door").map(|door| door.text("targetname")));
    assert_eq!(names, ["InstanceAuto1-door", "door-InstanceAuto2", "door"]);
}

#[test]
fn outputs_pass_through_the_proxy_both_ways() {
    let out = connections(&[("instance:button;OnIn", "bell,Trigger,,0,-1")]);
    let into = connections(&[("OnTrigger", "North,instance:door;Close,,1,-1")]);
    let map = with_gate(
        &(gate_instance(&[("targetname", "north")], &out)
            + &entity("logic_relay", &[("targetname", "bell")], &into)),
    );
    let names = NameIndex::new(&map.entities);
    assert_eq!(outputs(names.find("bell").unwrap()), ["north-door,Close,,1,-1"]);
    assert_eq!(names.find("north-button").unwrap().text("onin"), "bell,Trigger,,0,-1");
}

#[test]
fn nested_instances_add_up_and_are_found_under_the_maps_folder() {
    let outer = [
        ("file", "../parts/hall"),
        ("targetname", "hall"),
        ("origin", "0 0 100"),
        ("angles", "0 90 0"),
        ("replace01", "$fast 9"),
    ];
    let inner = gate_instance(
        &[("targetname", "east"), ("origin", "500 0 0"), ("angles", "0 90 0"), ("replace01", "$speed $fast")],
        "",
    );
    let map = read(&[
        ("maps/sub/a.vmf", &(world("") + &entity("func_instance", &outer, ""))),
        ("maps/parts/hall.vmf", &(world("") + &inner)),
        ("maps/instances/gate.vmf", &gate()),
    ]);
    let door = &map.unwrap().entities[1];
    assert_eq!((door.text("targetname"), door.text("speed")), ("hall-east-door", "9"));
    assert_eq!(door.origin(), vec3(-32.0, 468.0, 132.0));
    assert_eq!(&*door.site.as_ref().unwrap().file, "../instances/gate.vmf");
}

#[test]
fn an_instance_that_loops_or_multiplies_is_refused() {
    let of = |file: &str| entity("func_instance", &[("id", "9"), ("file", file)], "");
    let error_of = |files: &[(&str, &str)]| read(files).unwrap_err().to_string();
    let looped = error_of(&[("a.vmf", &(world("") + &of("b"))), ("b.vmf", &(world("") + &of("a")))]);
    assert!(looped.ends_with("b.vmf: line 6, Hammer id 9: the instance `a` includes itself"), "{looped}");

    let files = Vec::from_iter(
        (0..8).map(|level| (format!("{level}.vmf"), world("") + &of(&(level + 1).to_string()).repeat(40))),
    );
    assert!(
        error_of(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text))))
            .contains("more than 100000 entities")
    );
}

#[test]
fn an_instance_is_also_sought_in_the_game_and_is_listed_if_it_is_nowhere() {
    let map = world("") + &gate_instance(&[], "") + &entity("func_instance", &[("file", "lost")], "");
    let map = read(&[("work/a.vmf", &map), ("mapsrc/instances/gate.vmf", &gate())]).unwrap();
    assert_eq!(map.entities_of("func_door").count(), 1);
    assert_eq!(Vec::from_iter(map.missing_instances.iter().map(|instance| instance.text("file"))), ["lost"]);
}

#[test]
fn an_instance_outside_the_game_is_an_error_whether_it_is_there_or_not() {
    let with_instance = |file: &str| {
        let map = world("") + &entity("func_instance", &[("file", file)], "");
        let folder = folder(&[("game/maps/a.vmf", &map), ("game/b.vmf", &world("")), ("b.vmf", &world(""))]);
        waysmith_map::MapFile::read(&folder.path().join("game/maps/a.vmf")).unwrap().parse()
    };
    assert!(with_instance("../b.vmf").unwrap().missing_instances.is_empty());
    for file in ["../../b.vmf", "x/../../../c.vmf", "C:\\maps\\b.vmf"] {
        assert!(
            with_instance(file).unwrap_err().to_string().contains("leads out of the game's folder"),
            "{file}"
        );
    }
}
