//! Entities that depend on others, on who set them off, or on how the map was entered.

use waysmith_check::Verdict;
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::*;

const LOGIC: [i32; 3] = [32, 32, 32];

fn auto(scene: Scene, output: &str, connection: &str) -> Scene {
    scene.entity(Entity::new("logic_auto").with(output, connection), LOGIC)
}

#[test]
fn what_fires_at_the_start_depends_on_how_players_come_in() {
    let with = |output: &str, has_way_back: bool| {
        let scene = auto(with_door(door("gate")), output, "gate,Open,,0,-1");
        let back = Entity::new("trigger_changelevel")
            .with("map", "before")
            .with("landmark", "entry")
            .with("spawnflags", 2);
        let scene =
            if has_way_back { with_exit_in(scene, back, cuboid([96, 96, 0], [160, 160, 72])) } else { scene };
        check(&scene).0.verdict
    };
    assert_eq!([false, true].map(|it| with("OnNewGame", it)), [Verdict::Solvable, Verdict::Unsolvable]);
    assert_eq!([false, true].map(|it| with("OnMapTransition", it)), [Verdict::Unsolvable, Verdict::Solvable]);
}

#[test]
fn a_destination_or_a_landmark_that_is_killed_is_not_relied_on() {
    let scene = walled()
        .trigger(
            Entity::new("trigger_teleport").with("target", "beyond"),
            cuboid([200, 0, 0], [232, 384, 128]),
        )
        .entity(named("info_target", "beyond"), [500, 128, 8]);
    check(&scene).passes();
    for name in ["beyond", "seam"] {
        check(&auto(scene.clone(), "OnMapSpawn", &format!("{name},Kill,,0,-1")))
            .is(Verdict::Unknown, &["?undecided"]);
    }
}

#[test]
fn a_filter_tests_the_door_whose_output_asks_it() {
    let with = |output: &str| {
        let filter = named("filter_activator_class", "players")
            .with("filterclass", "player")
            .with(output, "gate,Open,,0,-1");
        let hatch = door("hatch").with("spawnflags", 256).with("OnFullyOpen", "players,TestActivator,,0,-1");
        check(&with_door(door("gate")).entity(filter, LOGIC).brush_entity(hatch, panel(200))).0.verdict
    };
    assert_eq!(["OnPass", "OnFail"].map(with), [Verdict::Unsolvable, Verdict::Solvable]);
}

#[test]
fn an_output_that_is_added_fires_from_then_on() {
    let scene = with_door(door("gate"))
        .brush_entity(button("second", "lamp,Use"), panel(200))
        .entity(named("light", "lamp"), LOGIC);
    let first = named("func_button", "first")
        .with("spawnflags", 1025)
        .with("OnPressed", "second,AddOutput,OnPressed gate:Open::0:-1,0,-1");
    let checked = check(&scene.brush_entity(first, panel(100)));
    assert_eq!(checked.0.verdict, Verdict::Solvable);
    assert!(checked.steps()[0].contains("`first`") && checked.steps()[1].contains("`second`"), "{checked}");
}

#[test]
fn a_trigger_that_works_once_takes_its_children_along() {
    let with = |class| {
        let scene = with_door(Entity::new("func_brush").with("parentname", "wire"));
        check(&scene.trigger(named(class, "wire").with("wait", 1), cuboid([200, 0, 0], [232, 384, 128])))
            .0
            .verdict
    };
    assert_eq!(["trigger_once", "trigger_multiple"].map(with), [Verdict::Solvable, Verdict::Unsolvable]);
}

#[test]
fn a_box_is_not_carried_through_what_destroys_it() {
    let plate = Entity::new("trigger_multiple").with("spawnflags", 8).with("OnStartTouch", "gate,Open,,0,-1");
    let scene = crate_at(with_door(door("gate")), "crate", [100, 250])
        .brush_entity(plate, cuboid([300, 260, 0], [364, 324, 16]));
    check(&scene).passes();
    let shredder =
        Entity::new("trigger_multiple").with("spawnflags", 8).with("OnStartTouch", "!activator,Kill,,0,-1");
    let checked = check(&scene.brush_entity(shredder, cuboid([200, 0, 0], [216, 384, 448])));
    assert_ne!(checked.0.verdict, Verdict::Solvable, "{checked}");
}

#[test]
fn the_use_key_does_nothing_in_team_fortress() {
    let scene = with_door(door("gate")).point("info_player_teamspawn", SPAWN);
    let with = |flags: u32| {
        let scene =
            scene.clone().brush_entity(button("opener", "gate,Open").with("spawnflags", flags), panel(200));
        check_with(&scene, "game = 'tf2'").0.verdict
    };
    assert_eq!([1025, 513].map(with), [Verdict::Unsolvable, Verdict::Solvable]);
}

#[test]
fn a_landmark_whose_name_the_game_cuts_short_is_not_found() {
    let with = |length: usize| {
        let exit = exit().with("landmark", "x".repeat(length));
        check(&with_exit_in(hall(784, 256), exit, cuboid([700, 0, 0], [732, 256, 128])))
    };
    with(31).passes();
    with(32).is(Verdict::Unsolvable, &["broken-exit"]);
}

#[test]
fn a_goal_that_is_given_inside_an_exit_is_reached_by_that_exit() {
    check_with(&with_exit(hall(784, 256), [720, 128, 0]), "goal = [720, 128, 36]").passes();
}
