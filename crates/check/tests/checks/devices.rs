//! Levels that depend on how one kind of entity works, each with its control.

use waysmith_check::Verdict;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Contents, Entity};

use crate::support::{DOORWAY, button, check, door, hall, named, panel, with_door, with_exit};

#[test]
fn a_door_waits_for_its_master() {
    let scene = |master: Entity| {
        with_door(door("gate").with("spawnflags", 256).with("master", "power"))
            .entity(master, [32, 32, 32])
            .brush_entity(button("b", "power,Use").with("target", "power"), panel(128))
    };
    check(&scene(named("multisource", "power"))).passes();
    check(&scene(named("multisource", "power").with("globalstate", "mains"))).is_blocked("has a master");
}

#[test]
fn a_master_that_is_on_for_a_while_lets_a_near_door_be_used() {
    let source =
        button("b", "power,Use").with("OnOut", "power,Use,,0,-1").with("target", "power").with("wait", 8);
    let scene = with_door(door("gate").with("spawnflags", 256).with("master", "power"));
    let scene = scene.entity(named("multisource", "power"), [32, 32, 32]).brush_entity(source, panel(128));
    assert_eq!(check(&scene).0.verdict, Verdict::Solvable);
}

#[test]
fn a_button_that_locks_itself_too_soon_opens_nothing() {
    let scene = |output: &str| {
        let press = named("func_button", "b").with("spawnflags", 1024).with("speed", 10);
        let press = press.with("OnIn", "gate,Open,,0,-1").with(output, "!self,Lock,,0,-1");
        with_door(door("gate")).brush_entity(press, panel(128))
    };
    check(&scene("OnIn")).passes();
    check(&scene("OnPressed")).is_blocked("on its way in");
}

#[test]
fn an_output_misses_a_copy_that_its_template_renames() {
    let scene = |flags: u32| {
        let template = named("point_template", "mould").with("Template01", "gate").with("spawnflags", flags);
        with_door(door("gate").with("OnUser1", "gate,Close,,0,-1"))
            .entity(template, [32, 32, 32])
            .entity(Entity::new("logic_auto").with("OnMapSpawn", "mould,ForceSpawn,,0,-1"), [32, 32, 32])
            .brush_entity(button("b", "gate,Open"), panel(128))
    };
    check(&scene(2)).passes();
    let renamed = check(&scene(0));
    renamed.says("its template changes");
    assert_eq!(renamed.0.verdict, Verdict::Unsolvable);
}

#[test]
fn boards_break_to_a_touch_only_if_they_are_weak() {
    let scene = |health: u32| {
        with_door(named("func_breakable", "boards").with("spawnflags", 2).with("health", health))
    };
    check(&scene(1)).passes();
    check(&scene(100)).is_blocked("boards");
}

#[test]
fn a_wall_that_breaks_under_pressure_is_not_walked_through() {
    check(&with_door(named("func_breakable", "boards").with("spawnflags", 4).with("health", 100)))
        .is_blocked("boards");
}

#[test]
fn a_gate_sinks_as_its_wheel_turns_back() {
    let scene = |return_speed: u32| {
        let doorway = cuboid([1600, 96, 0], [1616, 160, 112]);
        let gate = named("func_movelinear", "gate")
            .with("movedir", "-90 0 0")
            .with("MoveDistance", 108)
            .with("speed", 200);
        let wheel = named("momentary_rot_button", "wheel").with("spawnflags", 1024).with("distance", 360);
        with_exit(hall(1900, 256), [1850, 128, 0])
            .block(cuboid([1600, 0, 0], [1616, 256, 448]))
            .carve(doorway)
            .brush_entity(gate, doorway)
            .brush_entity(
                wheel.with("returnspeed", return_speed).with("Position", "gate,SetPosition,,0,-1"),
                panel(128),
            )
    };
    check(&scene(0)).passes();
    check(&scene(5)).passes();
    assert_eq!(check(&scene(360)).0.verdict, Verdict::Unsolvable);
}

/// The exit is on a ledge that is 300 high, and begins at x = 400.
fn below_ledge() -> Scene {
    with_exit(hall(640, 256).block(cuboid([400, 0, 0], [640, 256, 300])), [580, 128, 300])
}

#[test]
fn rising_water_takes_players_up() {
    let scene = |class: &str, rise: i32| {
        let water = named(class, "pool").with("movedir", "-90 0 0").with("wait", -1);
        let water = if class == "func_water" {
            water.with("lip", 316 - rise)
        } else {
            water.with("MoveDistance", rise)
        };
        below_ledge()
            .brush_entity_of(water, cuboid([0, 0, -320], [400, 256, -4]), Contents::WATER)
            .brush_entity(button("b", "pool,Open"), panel(128))
    };
    for class in ["func_water_analog", "func_water"] {
        check(&scene(class, 300)).passes();
        assert_eq!(check(&scene(class, 120)).0.verdict, Verdict::Unsolvable, "{class}");
    }
}

fn with_car(car: Entity, [lower, middle, upper]: [Entity; 3]) -> Scene {
    below_ledge()
        .brush_entity(car.with("target", "lower"), cuboid([272, 64, 0], [400, 192, 8]))
        .entity(lower.with("target", "middle"), [336, 128, 4])
        .entity(middle, [336, 128, 40])
        .entity(upper, [336, 128, 296])
}

fn with_call(scene: Scene, input: &str) -> Scene {
    let call = button("go", &format!("car,{input}")).with("parentname", "car");
    scene.brush_entity(call, cuboid([380, 120, 40], [384, 136, 56]))
}

fn track(middle: impl Fn(Entity) -> Entity) -> [Entity; 3] {
    let [lower, plain, upper] = ["lower", "middle", "upper"].map(|name| named("path_track", name));
    [lower, middle(plain), upper]
}

fn car(flags: u32) -> Entity {
    named("func_tracktrain", "car").with("spawnflags", flags)
}

#[test]
fn a_lift_needs_its_track_switched() {
    let disabled = track(|node| node.with("target", "upper").with("spawnflags", 1));
    let branching = track(|node| node.with("altpath", "upper"));
    for (nodes, input) in [(disabled, "middle,EnablePath"), (branching, "middle,EnableAlternatePath")] {
        let scene = with_call(with_car(car(18), nodes), "StartForward");
        assert_eq!(check(&scene).0.verdict, Verdict::Unsolvable, "{input}");
        assert_eq!(
            check(&scene.brush_entity(button("points", input), panel(128))).0.verdict,
            Verdict::Solvable,
            "{input}"
        );
    }
}

#[test]
fn a_player_drives_a_train_from_on_top_of_it() {
    let scene = |flags| with_car(car(flags), track(|node| node.with("target", "upper")));
    // A driver who jumps off on the way has no means to call it back.
    check(&scene(16)).is(Verdict::Solvable, &["soft-lock"]);
    assert_eq!(check(&with_call(scene(16), "StartForward")).0.verdict, Verdict::Solvable);
    assert_eq!(check(&scene(18)).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_train_on_corners_blocks_the_way_until_it_is_started() {
    let middle = DOORWAY.centre().as_ivec3();
    let scene = with_door(named("func_train", "slab").with("target", "down"))
        .entity(named("path_corner", "down").with("target", "up"), middle.to_array())
        .entity(named("path_corner", "up"), middle.with_z(200).to_array());
    check(&scene).is_blocked("slab");
    check(&scene.brush_entity(button("b", "slab,Start"), panel(128))).passes();
}

#[test]
fn a_train_on_corners_serves_as_a_lift() {
    let [lower, middle, upper] = ["lower", "middle", "upper"].map(|name| named("path_corner", name));
    let scene = with_car(named("func_train", "car"), [lower, middle.with("target", "upper"), upper]);
    assert_eq!(check(&scene).0.verdict, Verdict::Unsolvable);
    assert_eq!(check(&with_call(scene, "Start")).0.verdict, Verdict::Solvable);
}
