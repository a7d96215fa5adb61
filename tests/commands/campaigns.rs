//! A folder of maps as one campaign, and as a real repository has it.

use serde_json::{Value, json};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};

use crate::support::*;

const BARRIER: Bounds = cuboid([512, 0, 0], [528, 64, 256]);

fn named(class: &str, name: &str) -> Entity {
    Entity::new(class).with("targetname", name)
}

/// A corridor with no room to pass a pickup in.
fn corridor() -> Scene {
    Scene::default().room(cuboid([0, 0, 0], [1024, 64, 256]))
}

fn with_exit(scene: Scene, map: &str, landmark: &str, x: i32) -> Scene {
    let exit = Entity::new("trigger_changelevel").with("map", map).with("landmark", landmark);
    scene.brush_entity(exit, cuboid([x, 0, 0], [x + 8, 64, 128]))
}

/// Players leave it 24 past the landmark.
fn first() -> Scene {
    let start = corridor().point("info_player_start", [64, 32, 1]);
    with_exit(start.entity(named("info_landmark", "seam"), [900, 32, 8]), "mill_02", "seam", 940)
}

fn second_by(landmark: &str, at: [i32; 3]) -> Scene {
    let back = with_exit(corridor().entity(named("info_landmark", landmark), at), "mill_01", landmark, 16);
    with_exit(back.entity(named("info_landmark", "tower"), [900, 32, 8]), "mill_03", "tower", 940)
}

fn second() -> Scene {
    second_by("seam", [128, 32, 8])
}

fn boarded() -> Scene {
    second().brush_entity(Entity::new("func_breakable").with("health", 10), BARRIER)
}

fn folder(first: &Scene, second: &Scene) -> TestDir {
    let dir = TestDir::new();
    dir.write_map("maps/mill_01.bsp", first);
    dir.write_map("maps/mill_02.bsp", second);
    dir
}

fn codes(map: &Value) -> Vec<&str> {
    map["findings"].as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap()).collect()
}

#[test]
fn maps_are_linked_and_players_arrive_where_they_left() {
    let dir = folder(&first(), &second());
    let report = dir.check_report("maps", 0);
    assert_eq!(
        report["campaigns"],
        json!([{ "maps": ["maps/mill_01.bsp", "maps/mill_02.bsp"], "goes_on_to": "mill_03" }])
    );
    let x: f32 =
        report["maps"][1]["start"]["setpos"].as_str().unwrap().split(' ').nth(1).unwrap().parse().unwrap();
    assert!((148.0..160.0).contains(&x), "{x}");
    assert_eq!(codes(&report["maps"][1]), ["next-map-missing"]);
    assert!(
        dir.run(LEVEL_CHECK, "maps", 0)
            .contains("campaign: maps/mill_01.bsp -> maps/mill_02.bsp, and on to `mill_03`")
    );
}

#[test]
fn landmarks_that_do_not_pair_up_and_a_bad_arrival_are_errors() {
    let unpaired = folder(&first(), &second_by("seem", [128, 32, 8])).check_report("maps", 1);
    assert_eq!(findings(&unpaired), ["error unpaired-landmark"]);
    assert!(unpaired["maps"][0]["findings"][0]["remedy"].as_str().unwrap().contains("`seem`"));
    let pillar = second().block(cuboid([140, 0, 0], [220, 64, 100]));
    let buried = folder(&first(), &pillar).check_report("maps", 1);
    assert!(codes(&buried["maps"][1]).contains(&"bad-arrival"), "{buried}");
    let high = Scene::default()
        .room(cuboid([0, 0, 0], [1024, 64, 2048]))
        .entity(named("info_landmark", "seam"), [128, 32, 1900]);
    let fall = folder(&first(), &with_exit(high, "mill_01", "seam", 16)).run(LEVEL_CHECK, "maps", 1);
    assert!(fall.contains("the fall kills"), "{fall}");
}

#[test]
fn players_bring_the_weapons_that_they_cannot_miss() {
    let sure = folder(&first().point("weapon_crowbar", [400, 32, 8]), &boarded()).check_report("maps", 0);
    assert_eq!(
        (&sure["maps"][1]["verdict"], &sure["maps"][1]["assumptions"]),
        (&json!("solvable"), &json!([]))
    );

    let room = cuboid([300, -400, 0], [364, 0, 128]);
    let side_room = first()
        .room(cuboid([300, -400, 0], [364, -16, 128]))
        .carve(room)
        .point("weapon_crowbar", [332, -360, 8]);
    let missable = folder(&side_room, &boarded()).check_report("maps", 1);
    assert!(codes(&missable["maps"][1]).contains(&"missable-pickup"), "{missable}");

    let unarmed = folder(&first(), &boarded());
    assert_ne!(
        unarmed.run(LEVEL_CHECK, "maps -A undecided -A goal-unreachable", 0).matches(": solvable").count(),
        2
    );
    let alone = unarmed.check_report("maps/mill_02.bsp", 0);
    assert_eq!(alone["maps"][0]["assumptions"][0]["kind"], "equipment");
}

#[test]
fn a_weapon_that_is_taken_away_or_never_spawned_is_not_brought() {
    let with_crowbar = || first().entity(named("weapon_crowbar", "bar"), [200, 32, 8]);
    let search = Entity::new("trigger_once").with("OnTrigger", "guard,Strip,,0,-1");
    let stripped = with_crowbar()
        .entity(named("player_weaponstrip", "guard"), [32, 32, 8])
        .trigger(search, cuboid([600, 0, 0], [632, 64, 256]));
    folder(&stripped, &boarded()).run(LEVEL_CHECK, "maps", 1);
    let unspawned =
        with_crowbar().entity(named("point_template", "store").with("Template01", "bar"), [32, 32, 8]);
    folder(&unspawned, &boarded()).run(LEVEL_CHECK, "maps", 3);
}

#[test]
fn nothing_is_said_of_the_landmarks_of_a_map_that_cannot_be_read() {
    let dir = folder(&first(), &second());
    dir.write("maps/mill_02.toml", "gaol = 'x'");
    assert!(!codes(&dir.check_report("maps", 2)["maps"][0]).contains(&"unpaired-landmark"));
}

#[test]
fn a_global_state_is_carried_over() {
    let power = || named("env_global", "power").with("globalstate", "mill_power");
    let switch = Entity::new("trigger_once").with("OnTrigger", "power,TurnOn,,0,-1");
    let powered = first().entity(power(), [32, 32, 8]).trigger(switch, BARRIER);
    let auto =
        Entity::new("logic_auto").with("globalstate", "mill_power").with("OnMapSpawn", "gate,Kill,,0,-1");
    let gated = second().entity(auto, [32, 32, 8]).brush_entity(named("func_wall", "gate"), BARRIER);
    assert_eq!(folder(&powered, &gated).check_report("maps", 0)["maps"][1]["verdict"], "solvable");
    assert_eq!(folder(&first(), &gated).check_report("maps", 1)["maps"][1]["verdict"], "unsolvable");
}

#[test]
fn a_map_that_is_visited_twice_is_checked_for_each_visit() {
    let wing = |hub: Scene| {
        let hub = hub
            .room(cuboid([0, 512, 0], [1024, 576, 256]))
            .entity(named("info_landmark", "return"), [128, 544, 8]);
        let exit = |map: &str, landmark: &str| {
            Entity::new("trigger_changelevel").with("map", map).with("landmark", landmark)
        };
        let hub = hub.brush_entity(exit("mill_02", "return"), cuboid([16, 512, 0], [24, 576, 128]));
        hub.entity(named("info_landmark", "roof"), [900, 544, 8])
            .brush_entity(exit("mill_03", "roof"), cuboid([940, 512, 0], [948, 576, 128]))
    };
    let detour =
        with_exit(corridor().entity(named("info_landmark", "seam"), [128, 32, 8]), "mill_01", "seam", 16);
    let detour =
        with_exit(detour.entity(named("info_landmark", "return"), [900, 32, 8]), "mill_01", "return", 940);
    let detour = detour.point("info_player_start", [160, 32, 1]);
    let report = folder(&wing(first()), &detour).check_report("maps", 0);
    assert_eq!(report["campaigns"][0]["maps"].as_array().unwrap().len(), 3, "{report}");
    assert_eq!(report["maps"][0]["later_visits"][0]["goal"]["map"], "mill_03");
    let walled = wing(first()).block(cuboid([512, 512, 0], [528, 576, 256]));
    assert_ne!(
        folder(&walled, &detour).check_json("maps --format json -A undecided -A goal-unreachable", 0)["maps"]
            [0]["verdict"],
        "solvable"
    );
}

#[test]
fn a_verdict_that_gets_worse_fails_even_if_undecided_is_waived() {
    let dir = TestDir::new();
    dir.write_map("old/mill_01.bsp", &first());
    dir.write_map("new/mill_01.bsp", &first().point("mod_forcefield", [512, 32, 32]));
    dir.write("level-check.toml", "[[waivers]]\nrule = 'undecided'\nreason = 'tried in the game'");
    dir.run(LEVEL_CHECK, "new", 0);
    assert_eq!(findings(&dir.check_report("new --baseline old", 1))[0], "error worse-verdict");
    dir.run(LEVEL_CHECK, "old --baseline new", 0);
}

#[test]
fn patterns_leave_maps_out_of_a_folder() {
    let dir = TestDir::new();
    dir.write_map("maps/mill_01.bsp", &first());
    for broken in ["maps/Scratch/a.bsp", "maps/mill_old.bsp"] {
        dir.write_map(broken, &first().block(BARRIER));
    }
    let count =
        |arguments: &str, status| dir.check_report(arguments, status)["maps"].as_array().unwrap().len();
    assert_eq!(count("maps --exclude scratch", 1), 2);
    assert_eq!(count("maps --exclude maps/scratch/** --exclude *_old.*", 0), 1);
    dir.write("level-check.toml", "exclude = ['maps/scratch/', '*_old.bsp']");
    assert_eq!(count("maps", 0), 1);
    assert_eq!(count("maps/mill_old.bsp", 1), 1);
    assert!(dir.run(LEVEL_CHECK, "maps --exclude=*", 2).contains("all its maps are excluded"));
}

#[test]
fn a_source_and_its_compiled_map_report_a_finding_once() {
    let dir = TestDir::new();
    dir.write("spec.toml", TWO_ROOMS);
    dir.edit("spec.toml", "opens = [\"gate\"]", "opens = []");
    for map in ["maps/a.vmf", "maps/a.bsp"] {
        dir.run(LEVEL_BUILD, &format!("spec.toml --force -o {map}"), 0);
    }
    let printed = dir.run(LEVEL_CHECK, "maps", 1);
    assert_eq!(printed.matches("error[goal-unreachable]").count(), 1, "{printed}");
    assert!(printed.contains("a.vmf: unsolvable") && printed.contains("a.bsp: unsolvable"), "{printed}");
}

#[test]
fn instances_and_prefabs_are_known_by_their_use() {
    let dir = TestDir::new();
    let part = |more: &str| format!("versioninfo {{ {more} }}\nworld {{ \"classname\" \"worldspawn\" }}\n");
    dir.build_two_rooms("maps/a.vmf", "gate,Open");
    dir.write(
        "maps/a.vmf",
        dir.text("maps/a.vmf") + "entity { \"classname\" \"func_instance\" \"file\" \"bits/lamp.vmf\" }\n",
    );
    dir.write("maps/bits/lamp.vmf", part(""));
    dir.write("maps/bits/spare.vmf", part(""));
    dir.write("maps/chair.vmf", part("\"prefab\" \"1\""));
    assert_eq!(dir.check_report("maps", 0)["maps"].as_array().unwrap().len(), 1);
    let printed = dir.run(PROP_HULLS, "maps", 0);
    assert!(["lamp", "spare", "chair"].iter().all(|part| !printed.contains(part)), "{printed}");
}

#[test]
fn the_games_fgd_says_which_inputs_a_mods_class_has() {
    let dir = TestDir::new();
    let auto = Entity::new("logic_auto")
        .with("OnMapSpawn", "siren,Wail,,0,-1")
        .with("OnMapSpawn", "siren,Wial,,0,-1");
    let map = room(512).entity(auto, [32, 32, 8]).entity(named("mod_siren", "siren"), [400, 400, 200]);
    dir.write_map("mod/maps/a.bsp", &map);
    dir.write("mod/gameinfo.txt", "GameInfo { FileSystem { SearchPaths { Game |gameinfo_path|. } } }");
    assert!(!dir.run(LEVEL_CHECK, "mod/maps", 0).contains("unknown-input"));
    let fgd = "\u{feff}// Ours\r\n@BaseClass = Loud [ input Wail(void) : \"Starts it\" ]\r\n@PointClass base(Loud) = Mod_Siren : \"A siren\" []";
    dir.write("mod/mod.fgd", fgd);
    let printed = dir.run(LEVEL_CHECK, "mod/maps", 0);
    assert!(
        printed.matches("[unknown-input]").count() == 1 && printed.contains("did you mean `wail`?"),
        "{printed}"
    );
}

/// Two rooms with no door, whose doorway the newest brush closes.
fn with_new_wall(more: &str) -> TestDir {
    let dir = TestDir::new();
    let rooms = r#"goal = "far"
rooms = [{ name = "near" }, { name = "far" }]
spawns = [{ room = "near" }]
doors = [{ name = "gate", between = ["near", "far"] }]
buttons = [{ name = "opener", room = "near", opens = ["gate"] }]"#;
    dir.write("spec.toml", rooms);
    dir.run(LEVEL_BUILD, "spec.toml -o a.vmf", 0);
    let text = dir.text("a.vmf").replace("func_door", "func_detail");
    let (before, door) = text.split_once("func_detail").unwrap();
    let (head, solid) = door.split_once("solid").unwrap();
    dir.write(
        "a.vmf",
        format!(
            "{before}func_detail{head}solid{}{more}",
            solid.replacen("\"id\" \"", "\"id\" \"900000\" \"was\" \"", 1)
        ),
    );
    dir
}

#[test]
fn the_newest_wall_is_named_if_the_map_works_without_it() {
    let printed = with_new_wall("").run(LEVEL_CHECK, "a.vmf", 1);
    assert!(printed.contains("error[goal-unreachable]") && printed.contains("Hammer id 900000"), "{printed}");
}

#[test]
fn a_renamed_target_on_the_only_known_way_is_an_error_even_if_the_verdict_is_unknown() {
    let dir = TestDir::new();
    let gate = named("func_door", "gate_old").with("movedir", "-90 0 0").with("wait", -1);
    let opener = Entity::new("trigger_once").with("OnTrigger", "gate,Open,,0,-1");
    let map = first()
        .brush_entity(gate, cuboid([512, 0, 0], [528, 64, 100]))
        .trigger(opener, cuboid([200, 0, 0], [216, 64, 128]));
    dir.write_map("mill_01.bsp", &map.prop("models/mod/stairs.mdl", [470, 32, 0], 0.0));
    let report = dir.check_report("mill_01.bsp --ignore-missing-models", 1);
    assert_eq!(
        (&report["maps"][0]["verdict"], &*findings(&report)[0]),
        (&json!("unknown"), "error blocked-way")
    );
}

#[test]
fn a_last_map_that_has_lost_its_ending_does_not_pass() {
    let dir = TestDir::new();
    let last =
        with_exit(corridor().entity(named("info_landmark", "seam"), [128, 32, 8]), "mill_01", "seam", 16);
    let last = last.point("info_player_start", [160, 32, 1]);
    let ending = |target: &str| {
        Entity::new("trigger_once").with("OnTrigger", format!("{target},Command,disconnect,0,-1"))
    };
    let with_command = last.clone().entity(named("point_clientcommand", "console"), [32, 32, 8]);
    let maps = [
        (last, 0),
        (with_command.clone().trigger(ending("console"), BARRIER), 0),
        (with_command.clone(), 3),
        (with_command.trigger(ending("consol"), BARRIER), 1),
    ];
    for (map, status) in maps {
        dir.write_map("mill_02.bsp", &map);
        dir.run(LEVEL_CHECK, "mill_02.bsp", status);
    }
}

#[test]
fn a_map_with_no_walls_gets_one_finding_for_that() {
    let dir = TestDir::new();
    let slab = Scene::default()
        .block(cuboid([0, 0, -16], [4096, 4096, 0]))
        .point("info_player_deathmatch", [64, 64, 1]);
    dir.write_map("slab.bsp", &slab);
    assert_eq!(findings(&dir.check_report("slab.bsp", 1)), ["error out-of-map"]);
}
