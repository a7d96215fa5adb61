//! `unsolvable` takes an obstacle that nothing can affect, and a doubt comes only from what can affect it.

use std::path::Path;

use glam::Vec3;
use waysmith_check::Verdict::{self, Solvable, Unknown};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{BoxBrush, Entity, MapFile, VmfBuilder};

use crate::support::*;

const UNDECIDED: &[&str] = &["?undecided"];

/// The exit is on a ledge of 100 that begins at x = 2700.
fn long_hall() -> Scene {
    with_exit(hall(3000, 256).block(cuboid([2700, 0, 0], [3000, 256, 100])), [2900, 128, 100])
}

fn with_output(scene: Scene, output: &str, x: i32) -> Scene {
    let sender =
        named("func_button", "sender").with("spawnflags", 1025).with("OnPressed", format!("{output},0,-1"));
    scene.brush_entity(sender, panel(x))
}

fn with_command(scene: Scene, command: &str, x: i32) -> Scene {
    let scene = scene.entity(named("point_servercommand", "server"), [9, 9, 9]);
    with_output(scene, &format!("server,Command,{command}"), x)
}

#[test]
fn a_change_of_gravity_reaches_every_ledge_but_opens_no_wall() {
    check(&with_command(long_hall(), "sv_gravity 100", 100)).is(Unknown, UNDECIDED).says("sv_gravity");
    check(&with_command(walled(), "sv_gravity 100", 100)).is_blocked("a wall");
}

#[test]
fn a_command_excuses_a_wall_only_if_it_can_move_players() {
    check(&with_command(walled(), "r_flashlightfov 60", 100)).is_blocked("a wall");
    check(&with_command(walled(), "noclip", 100)).is(Unknown, UNDECIDED).says("noclip");
}

#[test]
fn what_is_behind_a_door_does_not_excuse_that_door() {
    let with_console_at = |x| check(&with_command(with_door(door("gate")), "ent_fire gate open", x));
    with_console_at(100).is(Unknown, UNDECIDED);
    with_console_at(700).is_blocked("`gate`");
}

#[test]
fn a_character_that_can_only_shut_a_door_does_not_excuse_it() {
    let guarded = |input: &str| {
        let guard = named("npc_citizen", "guard").with("OnDeath", format!("gate,{input},,0,-1"));
        check(&with_door(door("gate")).entity(guard, [200, 300, 1]))
    };
    guarded("Open").is(Unknown, UNDECIDED).says("`guard`");
    guarded("Close").is_blocked("`gate`");
    guarded("Lock").is_blocked("`gate`");
}

#[test]
fn a_missing_escalator_reaches_further_than_a_missing_chair() {
    let with_prop = |model| check(&long_hall().prop(model, [1800, 128, 0], 0.0));
    with_prop("models/mall/escalator.mdl").is(Unknown, UNDECIDED).says("escalator.mdl");
    with_prop("models/mall/chair.mdl").is_blocked("the ledge");
}

#[test]
fn the_proof_covers_a_way_round_that_begins_far_from_the_cheapest_gap() {
    // A gallery, 300 up, runs along the hall to above the exit.
    let scene = || long_hall().block(cuboid([600, 0, 284], [2800, 64, 300]));
    check(&scene()).is_blocked("the ledge");
    check(&scene().prop("models/container.mdl", [560, 64, 0], 0.0))
        .is(Unknown, UNDECIDED)
        .says("container.mdl");
    let cut = long_hall().block(cuboid([600, 0, 284], [1200, 64, 300]));
    check(&cut.prop("models/container.mdl", [560, 64, 0], 0.0)).is_blocked("the ledge");
}

#[test]
fn a_prop_excuses_a_shut_door_only_if_there_is_a_way_over_it() {
    let scene = || {
        let behind = with_door(door("gate")).brush_entity(button("opener", "gate,Open"), panel(700));
        behind.prop("models/missing.mdl", [340, 300, 0], 0.0)
    };
    check(&scene()).is_blocked("`gate`");
    check(&scene().carve(cuboid([384, 280, 200], [400, 344, 280]))).is(Unknown, UNDECIDED);
}

#[test]
fn nothing_that_moves_characters_or_players_excuses_an_exit_that_is_filled() {
    let filled = with_exit(hall(784, 384), [720, 128, 0]).block(cuboid([640, 48, 0], [784, 208, 448]));
    let scene = filled.entity(named("aiscripted_schedule", "plan"), [600, 128, 8]).prop(
        "models/missing.mdl",
        [560, 128, 0],
        0.0,
    );
    check(&with_output(scene, "plan,StartSchedule,", 100))
        .is_blocked("inside something solid")
        .says("the brush from");
}

#[test]
fn a_class_with_no_row_reaches_everywhere_once_it_is_set_off() {
    let idle = || walled().entity(named("mymod_gadget", "gadget"), [64, 300, 8]);
    check(&idle()).is_blocked("a wall");
    check(&with_output(idle(), "gadget,Activate,", 100)).is(Unknown, UNDECIDED).says("`gadget`");
}

#[test]
fn a_key_that_is_not_known_leaves_its_door_in_doubt() {
    check(&with_door(door("gate").with("opens_at_dawn", 1))).is(Unknown, UNDECIDED).says("opens_at_dawn");
    check(&with_door(door("gate").with("opens_at_dawn", 0).with("renderamt", 100))).is_blocked("`gate`");
}

#[test]
fn a_map_that_needs_portals_says_so() {
    let with_gun = |place| check(&walled().entity(Entity::new("weapon_portalgun"), place));
    with_gun([200, 128, 16]).is(Unknown, UNDECIDED).says("portals");
    with_gun([600, 128, 16]).is_blocked("a wall");
}

#[test]
fn a_pit_is_weakened_by_what_lasts_and_not_by_what_cannot_help() {
    let pit = || with_exit(hall(1600, 512), [1500, 64, 0]).carve(cuboid([300, 300, -128], [428, 428, 0]));
    check(&with_command(pit(), "hurtme 1", 100)).is(Solvable, &["pit"]);
    check(&with_command(pit(), "sv_gravity 100", 100)).is(Solvable, &["?pit"]);
}

#[test]
fn a_message_names_the_goal_and_the_brush_with_its_line_and_id() {
    let mut vmf = VmfBuilder::default();
    let brush = |min, max| BoxBrush::new(cuboid(min, max), "dev/dev_measuregeneric01");
    let mut brushes = vec![brush([0, 0, -16], [784, 384, 0]), brush([0, 0, 448], [784, 384, 464])];
    brushes.extend([-16, 384, 784].map(|x| brush([x, 0, 0], [x + 16, 384, 448])));
    brushes.extend([-16, 384].map(|y| brush([0, y, 0], [784, y + 16, 448])));
    vmf.world = brushes;
    vmf.add_point_entity(Entity::new("info_player_start"), Vec3::new(64.0, 128.0, 1.0));
    vmf.add_brush_entity(named("func_illusionary", "exit"), brush([696, 104, 0], [744, 152, 72]));
    let text = vmf.to_string();
    let map = MapFile::from_bytes(Path::new("scene.vmf"), text.clone().into_bytes()).parse().unwrap();
    let checked = check_map(&map, "goal = 'exit'", AMPLE);
    checked.is_blocked("func_illusionary `exit`").says("the brush from 384 0 0 to 400 384 448 (scene.vmf:");
    assert!((checked.first().position.x - 368.0).abs() <= 16.0, "{checked}");
    let (_, place) = checked.first().message.split_once("scene.vmf:").unwrap();
    let (line, id) = place.trim_end_matches(')').split_once(", Hammer id ").unwrap();
    let mut block = text.lines().skip(line.parse::<usize>().unwrap() - 1).take(3);
    assert!(block.any(|line| line.contains(&format!("\"id\" \"{id}\""))), "{checked}");
}

#[test]
fn a_trigger_that_touches_its_door_is_not_said_to_be_too_far_from_it() {
    let with_trigger = |x: i32| {
        let opener = Entity::new("trigger_multiple").with("OnStartTouch", "gate,Open,,0,-1");
        let scene = with_door(door("gate").with("wait", 4));
        check(&scene.trigger(opener, cuboid([x, 96, 24], [x + 2, 160, 48]))).0.verdict
    };
    assert_ne!(with_trigger(380), Verdict::Unsolvable);
    assert_eq!(with_trigger(404), Verdict::Unsolvable);
}

#[test]
fn a_key_of_a_multi_manager_may_name_a_door() {
    let with_key = |key| {
        let scene = with_door(door("gate")).entity(named("multi_manager", "manager").with(key, 2), [9, 9, 9]);
        check(&with_output(scene, "manager,Trigger,", 100))
    };
    with_key("gate").is(Unknown, UNDECIDED).says("`manager`");
    with_key("other").is_blocked("`gate`");
}

#[test]
fn beyond_the_survey_a_lift_is_taken_to_move_out_of_the_way() {
    // The exit is in a cellar under the ledge, and the lift fills the shaft to it.
    let shaft = cuboid([2800, 96, -200], [2896, 192, 100]);
    let cellar = hall(3000, 256).block(cuboid([2700, 0, 0], [3000, 256, 100])).carve(shaft);
    let scene = with_exit(cellar.carve(cuboid([2896, 96, -200], [2990, 192, -100])), [2950, 144, -200]);
    let lift = door("lift").with("movedir", "90 0 0");
    let scene = scene.brush_entity(lift, shaft).prop("models/missing.mdl", [2650, 128, 0], 0.0);
    check(&scene.clone().brush_entity(button("call", "lift,Open"), cuboid([2950, 0, 148], [2966, 2, 164])))
        .is(Unknown, UNDECIDED);
    assert_eq!(check(&scene).0.verdict, Verdict::Unsolvable);
}

#[test]
fn on_a_large_floor_a_step_leaves_a_doubt_at_a_ledge_and_none_at_a_wall() {
    let with_block = |height: i32| {
        let field = hall(5120, 5120).block(cuboid([4800, 4800, 0], [5120, 5120, height]));
        field.brush_entity(
            named("func_physbox", "anvil").with("massScale", 100),
            cuboid([300, 300, 0], [364, 364, 64]),
        )
    };
    check(&with_exit(with_block(100), [5000, 5000, 100])).is(Unknown, UNDECIDED).says("`anvil`");
    let sealed = with_block(448).carve(cuboid([4900, 4900, 0], [5100, 5100, 128]));
    check(&with_exit(sealed, [5000, 5000, 0])).is_blocked("a wall");
}

#[test]
fn a_teleport_may_drop_players_through_an_exit_in_the_air() {
    let dropped_from = |height: i32| {
        let scene = hall(2000, 256).block(cuboid([600, 0, 0], [632, 256, 448]));
        let scene = scene.trigger(
            Entity::new("trigger_teleport").with("target", "sky"),
            cuboid([400, 0, 0], [464, 256, 128]),
        );
        let scene = scene.entity(named("info_teleport_destination", "sky"), [1500, 128, height]);
        with_exit_in(scene, exit(), cuboid([1350, 0, 220], [1650, 256, 290]))
    };
    for height in [230, 360] {
        check(&dropped_from(height)).passes();
        let over_a_hazard = dropped_from(height).trigger(hurt(), cuboid([632, 0, 0], [2000, 256, 64]));
        assert_eq!(check(&over_a_hazard).0.verdict, Unknown);
    }
    assert_eq!(check(&dropped_from(8)).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_trigger_that_is_passed_in_a_fall_is_not_out_of_reach() {
    let once = |output: &str| Entity::new("trigger_once").with("OnTrigger", format!("{output},,0,-1"));
    let teleport = named("point_teleport", "send").with("target", "!player");
    let cliff = Scene::default()
        .room(cuboid([0, 0, 0], [2000, 512, 1500]))
        .block(cuboid([0, 0, 0], [500, 512, 1000]));
    let cliff =
        cliff.point("info_player_start", [64, 256, 1001]).block(cuboid([1500, 0, 0], [1516, 512, 1500]));
    let layer = cuboid([500, 0, 800], [1500, 512, 816]);
    let rescued =
        cliff.clone().entity(teleport.clone(), [1800, 256, 8]).trigger(once("send,Teleport"), layer);
    let by_output =
        with_exit_in(cliff.clone(), exit().with("spawnflags", 2), cuboid([1900, 0, 0], [1932, 32, 32]));
    let dropped = hall(2000, 256)
        .block(cuboid([600, 0, 0], [632, 256, 448]))
        .block(cuboid([1500, 0, 128], [1516, 256, 448]))
        .brush_entity(door("gate"), cuboid([1500, 0, 0], [1516, 256, 128]))
        .entity(teleport, [1000, 128, 300])
        .brush_entity(button("go", "send,Teleport"), panel(200))
        .trigger(once("gate,Open"), cuboid([632, 0, 220], [1500, 256, 236]));
    let exit_place = [1940, 128, 0];
    for scene in [
        with_exit(rescued, exit_place),
        by_output.trigger(once("exit,ChangeLevel"), layer),
        with_exit(dropped, exit_place),
    ] {
        assert_ne!(check(&scene).0.verdict, Verdict::Unsolvable);
    }
    check(&with_exit(cliff, exit_place)).is(Verdict::Unsolvable, &["goal-unreachable"]);
}
