//! What levels know of each game mode, and the bits by which RCBot2 learns of it.

use glam::{Vec3, Vec3Swizzles, vec3};
use itertools::Itertools;
use waysmith_level::{Level, ObjectiveKind, SpotKind};
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_packs::nav::Layout;
use waysmith_packs::rcw::RcwWaypoint;
use waysmith_packs::{Pack, PackTarget, export};

use crate::support::{level_of, reloaded};

const FLAG: u32 = 1 << 4;
const POINT: u32 = 1 << 5;
const NO_TEAM_3: u32 = 1 << 6;
const NO_TEAM_2: u32 = 1 << 7;
const TEAM_BITS: u32 = NO_TEAM_2 | NO_TEAM_3;
const RESUPPLY: u32 = 1 << 13;
const SENTRY: u32 = 1 << 14;

/// A long yard with some cover. Team 2 lives in the west, and team 3 in the east.
fn yard() -> Scene {
    let crates = [700, 1200, 1700, 2200].map(|x| {
        cuboid(
            [x, if x % 1000 == 700 { 0 } else { 560 }, 0],
            [x + 96, if x % 1000 == 700 { 200 } else { 768 }, 160],
        )
    });
    crates.into_iter().fold(Scene::default().room(cuboid([0, 0, 0], [3000, 768, 320])), Scene::block)
}

fn fortress() -> Scene {
    let spawn = |team: u8| Entity::new("info_player_teamspawn").with("TeamNum", team);
    yard().entity(spawn(2), [64, 384, 1]).entity(spawn(3), [2936, 384, 1])
}

fn zone(x: i32) -> waysmith_map::Bounds {
    cuboid([x - 128, 256, 0], [x + 128, 512, 128])
}

fn rcw(level: &Level) -> Vec<RcwWaypoint> {
    let Pack::Rcw(file) = reloaded(level, PackTarget::Rcbot2).0 else { panic!() };
    file.waypoints
}

/// From west to east.
fn flagged(waypoints: &[RcwWaypoint], flag: u32) -> Vec<&RcwWaypoint> {
    waypoints.iter().filter(|it| it.flags & flag != 0).sorted_by_key(|it| it.position[0] as i32).collect()
}

/// The points are listed out of their order.
pub fn three_points() -> Scene {
    [(1500, 1, 0), (2500, 2, 3), (500, 0, 2)].into_iter().fold(fortress(), |scene, (x, index, owner)| {
        let name = format!("point{index}");
        let point = Entity::new("team_control_point").with("targetname", &name).with("point_index", index);
        let area = Entity::new("trigger_capture_area").with("area_cap_point", &name).with("team_cancap_2", 1);
        scene
            .entity(point.with("point_default_owner", owner), [x, 384, 0])
            .trigger(area.with("team_cancap_3", 1), zone(x))
    })
}

#[test]
fn control_points_have_their_order_owners_and_area_numbers_and_a_plain_way_in() {
    let level = level_of(&three_points(), "tf2");
    let owners = level.mode.objectives.iter().map(|it| it.owner).collect_vec();
    assert_eq!(
        (owners, level.mode.capture_order(2), level.mode.capture_order(3)),
        (vec![Some(2), None, Some(3)], vec![1, 2], vec![1, 0])
    );
    let waypoints = rcw(&level);
    let points = flagged(&waypoints, POINT);
    assert_eq!(
        points.iter().map(|it| (it.area, it.flags)).collect_vec(),
        [(1, POINT), (2, POINT), (3, POINT)]
    );
    for (point, x) in points.into_iter().zip([500.0, 1500.0, 2500.0]) {
        let id = waypoints.iter().position(|it| std::ptr::eq(it, point)).unwrap() as u32;
        assert!(Vec3::from(point.position).distance(vec3(x, 384.0, 32.0)) < 32.0 && point.radius >= 32.0);
        assert!(waypoints.iter().any(|it| it.flags == 0 && it.links.0.contains(&id)));
    }
}

#[test]
fn each_team_gets_spots_of_each_kind_that_look_at_what_they_watch() {
    let level = level_of(&three_points(), "tf2");
    let kinds = [
        SpotKind::Sentry,
        SpotKind::TeleporterEntrance,
        SpotKind::TeleporterExit,
        SpotKind::Defend,
        SpotKind::Sniper,
    ];
    for (team, kind) in itertools::iproduct!([2, 3], kinds) {
        assert!(level.mode.spots.iter().any(|it| (it.team, it.kind) == (team, kind)), "{team} {kind:?}");
    }
    for spot in &level.mode.spots {
        let line = (spot.watches - level.waypoint(spot.waypoint).position).xy().normalize();
        assert!(spot.aim.direction().xy().normalize().dot(line) > 0.99, "{spot:?}");
    }
    let waypoints = rcw(&level);
    let sentries = flagged(&waypoints, SENTRY);
    assert!(sentries.iter().all(|it| (1..=3).contains(&it.area) && (it.flags & TEAM_BITS).count_ones() == 1));
    // Red guards its home point against those who come from the east.
    let at_home = sentries.iter().filter(|it| it.area == 1 && it.flags & NO_TEAM_3 != 0).collect_vec();
    assert!(!at_home.is_empty() && at_home.iter().all(|it| it.position[0] < 1700.0));
}

#[test]
fn flags_zones_and_lockers_are_told_apart_by_team_bits() {
    let scene = [(400, 2), (2600, 3)].into_iter().fold(fortress(), |scene, (x, team)| {
        let of_team = |class: &str| Entity::new(class).with("TeamNum", team);
        let locker = cuboid([x - 32, 700, 0], [x + 32, 768, 96]);
        scene
            .entity(of_team("item_teamflag"), [x, 384, 8])
            .trigger(of_team("func_capturezone"), zone(x))
            .trigger(of_team("func_regenerate"), locker)
    });
    let waypoints = rcw(&level_of(&scene, "tf2"));
    let bits = |flag| flagged(&waypoints, flag).iter().map(|it| (it.flags & !flag, it.area)).collect_vec();
    assert_eq!(bits(FLAG), [(NO_TEAM_2, 0), (NO_TEAM_3, 0)]);
    assert_eq!(bits(POINT), [(NO_TEAM_3, 0), (NO_TEAM_2, 0)]);
    assert_eq!(bits(RESUPPLY), [(NO_TEAM_3, 0), (NO_TEAM_2, 0)]);
}

#[test]
fn a_payload_map_has_its_track_and_numbered_checkpoints() {
    let node = |number: i32| {
        Entity::new("path_track")
            .with("targetname", format!("node{number}"))
            .with("target", format!("node{}", number + 1))
    };
    let point = |number: i32| {
        Entity::new("team_control_point")
            .with("targetname", format!("cp{number}"))
            .with("point_index", number - 1)
    };
    let mut watcher = Entity::new("team_train_watcher")
        .with("TeamNum", 3)
        .with("start_node", "node0")
        .with("goal_node", "node2");
    let mut scene = fortress().entity(node(0), [2600, 384, 16]);
    for (number, x) in [(1, 1500), (2, 400)] {
        watcher = watcher
            .with(&format!("linked_cp_{number}"), format!("cp{number}"))
            .with(&format!("linked_pathtrack_{number}"), format!("node{number}"));
        scene = scene.entity(node(number), [x, 384, 16]).entity(point(number), [x, 384, 0]);
    }
    let level = level_of(&scene.entity(watcher, [100, 100, 100]), "tf2");
    let [track] = &level.mode.tracks[..] else { panic!() };
    assert_eq!((track.team, track.nodes.len(), &track.checkpoints[..]), (3, 3, &[(0, 1), (1, 2)][..]));
    assert_eq!(flagged(&rcw(&level), POINT).iter().map(|it| it.area).collect_vec(), [2, 1]);
}

#[test]
fn a_setup_gate_is_known_and_a_summary_stage_is_no_spawn() {
    let leaf = cuboid([2700, 0, 0], [2716, 768, 320]);
    let gate = Entity::new("func_door")
        .with("targetname", "gate")
        .with("movedir", "-90 0 0")
        .with("wait", -1)
        .with("spawnflags", 0);
    let stage = Entity::new("info_player_teamspawn").with("TeamNum", 2).with("MatchSummary", 1);
    let scene = three_points()
        .brush_entity(gate, leaf)
        .entity(Entity::new("team_round_timer").with("OnSetupFinished", "gate,Open,,0,-1"), [100, 100, 100])
        .entity(stage, [1500, 64, 1]);
    let level = level_of(&scene, "tf2");
    assert_eq!((&level.mode.setup_gates[..], level.spawns().count()), (&[0][..], 2));
    let waypoints = rcw(&level);
    let x = |id: u32| waypoints[id as usize].position[0];
    assert!(
        waypoints.iter().any(|it| it.position[0] > 2716.0 && it.links.0.iter().any(|to| x(*to) < 2700.0))
    );
}

#[test]
fn counter_strike_has_numbered_bomb_sites_and_its_team_bits_the_other_way_round() {
    let scene = yard()
        .point("info_player_terrorist", [64, 384, 1])
        .point("info_player_counterterrorist", [2936, 384, 1]);
    let bombs = [1900, 2500]
        .into_iter()
        .fold(scene.clone(), |scene, x| scene.trigger(Entity::new("func_bomb_target"), zone(x)));
    let waypoints = rcw(&level_of(&bombs, "css"));
    assert_eq!(flagged(&waypoints, POINT).iter().map(|it| it.area).dedup().collect_vec(), [1, 2]);
    let defenders = flagged(&waypoints, 1 << 18);
    assert!(
        !defenders.is_empty() && defenders.iter().all(|it| it.flags & TEAM_BITS == 1 << 6 && it.area > 0)
    );

    let level = level_of(&scene.point("hostage_entity", [400, 384, 1]), "css");
    assert_eq!(
        level.mode.objectives.iter().map(|it| it.kind).collect_vec(),
        [ObjectiveKind::Hostage, ObjectiveKind::RescueZone]
    );
    assert!(matches!(flagged(&rcw(&level), FLAG)[..], [zone] if zone.position[0] > 2800.0));
}

#[test]
fn day_of_defeat_counts_its_points_from_0_and_has_machine_guns_and_dispensers() {
    let scene = yard().point("info_player_allies", [64, 384, 1]).point("info_player_axis", [2936, 384, 1]);
    let scene = [(1000, 0), (2000, 1)].into_iter().fold(scene, |scene, (x, index)| {
        let point = Entity::new("dod_control_point")
            .with("targetname", format!("p{index}"))
            .with("point_index", index);
        scene
            .entity(point, [x, 384, 0])
            .trigger(Entity::new("dod_capture_area").with("area_cap_point", format!("p{index}")), zone(x))
    });
    let waypoints = rcw(&level_of(
        &scene.trigger(Entity::new("dod_bomb_dispenser").with("dispense_team", 2), zone(300)),
        "dods",
    ));
    assert_eq!(flagged(&waypoints, POINT).iter().map(|it| it.area).collect_vec(), [0, 1]);
    assert_eq!(
        flagged(&waypoints, RESUPPLY).iter().map(|it| it.flags & TEAM_BITS).collect_vec(),
        [NO_TEAM_3]
    );
    let guns = flagged(&waypoints, SENTRY);
    assert_eq!([guns[0], guns[guns.len() - 1]].map(|it| it.flags & TEAM_BITS), [NO_TEAM_3, NO_TEAM_2]);
}

#[test]
fn a_bot_that_does_not_run_in_the_game_or_a_layout_that_it_would_misread_is_an_error() {
    let level = level_of(&yard().point("info_player_terrorist", [64, 384, 1]), "css");
    for (target, words) in [
        (PackTarget::Botrix, "Botrix does not run"),
        (PackTarget::Nav(Layout::TeamFortress), "would misread"),
    ] {
        assert!(export(&level, target).err().unwrap().to_string().contains(words));
    }
}
