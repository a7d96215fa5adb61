//! The tick against the figures that follow from each game's constants.

use glam::{Vec3, Vec3Swizzles, vec3};
use waysmith_game::Profile;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Contents, PropModels};
use waysmith_physics::{DynamicLayout, Player, Shapes, UserCommand, WaterLevel, World};

const START: Vec3 = vec3(0.0, 0.0, 0.03125);
const FORWARD: UserCommand = UserCommand {
    speed: None,
    view: Vec3::X,
    forward: true,
    jump: false,
    crouch: false,
    sprint: false,
    prone: false,
    mount: false,
};
const IDLE: UserCommand = UserCommand { forward: false, ..FORWARD };

fn hall() -> Scene {
    Scene::default().room(cuboid([-256, -256, 0], [4096, 256, 2048]))
}

fn world(scene: Scene, game: &str) -> World {
    let (map, profile) = (scene.to_map().unwrap(), Profile::named(game).unwrap());
    World::new(
        Shapes { map: &map, models: &PropModels::default(), profile: &profile },
        &DynamicLayout::default(),
    )
}

fn play(world: &World, start: Vec3, ticks: u32, keys: impl Fn(u32) -> UserCommand) -> Vec<Player> {
    let mut player = world.player_at(start, false);
    let step = |tick| {
        world.tick(&mut player, keys(tick));
        player
    };
    (0..ticks).map(step).collect()
}

fn apex(game: &str, keys: impl Fn(u32) -> UserCommand) -> f32 {
    play(&world(hall(), game), START, 60, keys)
        .iter()
        .map(|player| player.position.z - START.z)
        .fold(0.0, f32::max)
}

#[test]
fn jumps_reach_the_heights_of_the_games() {
    for (game, plain, begun_crouching, lift) in
        [("hl2dm", 20.1, 21.3, 36.0), ("tf2", 50.0, 52.2, 20.0), ("css", 54.7, 57.0, 8.5)]
    {
        let jump = |tick| UserCommand { jump: tick == 0, ..IDLE };
        assert!((apex(game, jump) - plain).abs() < 0.1, "{game}");
        assert!(
            (apex(game, |tick| UserCommand { crouch: tick > 5, ..jump(tick) }) - plain - lift).abs() < 0.1,
            "{game}"
        );
        assert!(
            (apex(game, |tick| UserCommand { crouch: tick == 0, ..jump(tick) }) - begun_crouching).abs()
                < 0.1,
            "{game}"
        );
    }
}

#[test]
fn the_single_player_game_crouches_a_jumping_player_by_itself() {
    assert!((apex("hl2", |tick| UserCommand { jump: tick == 0, ..IDLE }) - 56.1).abs() < 0.1);
}

#[test]
fn a_held_jump_key_jumps_once() {
    let run = play(&world(hall(), "hl2dm"), START, 120, |_| UserCommand { jump: true, ..IDLE });
    assert!(!run[10].on_ground && run[60..].iter().all(|player| player.on_ground));
}

#[test]
fn running_settles_at_the_games_speeds() {
    let cases = [
        ("hl2dm", FORWARD, 190.0),
        ("hl2dm", UserCommand { sprint: true, ..FORWARD }, 320.0),
        ("hl2dm", UserCommand { crouch: true, ..FORWARD }, 63.33),
        ("css", UserCommand { sprint: true, ..FORWARD }, 250.0),
        ("tf2", FORWARD, 230.0),
    ];
    for (game, keys, speed) in cases {
        let run = play(&world(hall(), game), START, 200, |_| keys);
        assert!((run[199].velocity.length() - speed).abs() < 0.1, "{game}: {}", run[199].velocity);
    }
}

#[test]
fn air_control_builds_no_more_than_30() {
    let run = play(&world(hall(), "hl2dm"), Vec3::Z * 1000.0, 60, |_| FORWARD);
    assert!((run[59].velocity.xy().length() - 30.0).abs() < 0.01);
}

#[test]
fn a_fall_hurts_from_the_games_safe_height_on() {
    for (game, safe) in [("hl2", 231.0), ("hl2dm", 231.0), ("css", 210.0), ("tf2", 264.0)] {
        let damage = |height: f32| play(&world(hall(), game), Vec3::Z * height, 200, |_| IDLE)[199].damage;
        assert!(damage(safe - 2.0) == 0.0 && damage(safe + 14.0) > 0.0, "{game}");
    }
}

#[test]
fn a_wall_met_at_an_angle_is_slid_along() {
    let run =
        play(&world(hall(), "hl2dm"), START, 400, |_| UserCommand { view: vec3(0.6, 0.8, 0.0), ..FORWARD });
    assert!(
        run[399].touched_wall && (run[399].position.y - 240.0).abs() < 0.1 && run[399].position.x > 500.0
    );
}

#[test]
fn a_crouched_player_cannot_stand_up_under_a_low_ceiling() {
    let world = world(hall().block(cuboid([64, -256, 40], [4096, 256, 64])), "hl2dm");
    let run = play(&world, START, 300, |tick| UserCommand { crouch: tick < 150, ..FORWARD });
    assert!(!run[20].crouched && run[30].crouched && run[299].crouched && run[299].position.x > 200.0);
}

#[test]
fn a_swimmer_moves_at_four_fifths_and_sinks_when_idle() {
    let world = world(hall().brush(cuboid([-256, -256, 0], [4096, 256, 1024]), Contents::WATER), "hl2dm");
    let swum = play(&world, Vec3::Z * 512.0, 100, |_| FORWARD)[99];
    assert!(swum.water == WaterLevel::Eyes && swum.velocity.distance(Vec3::X * 152.0) < 0.1);
    assert!(play(&world, Vec3::Z * 512.0, 100, |_| IDLE)[99].velocity.distance(Vec3::NEG_Z * 48.0) < 0.1);
}

#[test]
fn a_ladder_brush_turns_forward_into_upward_at_200() {
    let world =
        world(hall().brush(cuboid([32, -32, 0], [36, 32, 1024]), Contents::LADDER | Contents::GRATE), "css");
    let climber = play(&world, START, 100, |_| FORWARD)[99];
    assert!(climber.grip.is_some() && climber.velocity.distance(Vec3::Z * 200.0) < 0.1);
}
