//! What a map does to players: it arms, renames, teleports, kills and protects them.

use waysmith_check::Verdict;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};

use crate::support::*;

const HIGH_PANEL: Bounds = cuboid([192, 0, 280], [224, 2, 312]);
const OUT_OF_THE_WAY: [i32; 3] = [32, 32, 32];

/// It fills the hall from wall to wall.
fn curtain(x: i32) -> Bounds {
    cuboid([x, 0, 0], [x + 32, 384, 448])
}

fn trigger(output: &str) -> Entity {
    Entity::new("trigger_multiple").with("OnStartTouch", format!("{output},0,-1"))
}

fn open_hall() -> Scene {
    with_exit(hall(784, 384), [720, 128, 0])
}

fn gate_to_shoot_open(place: Bounds) -> Scene {
    let target = named("func_button", "target").with("spawnflags", 513).with("OnPressed", "gate,Open,,0,-1");
    with_door(door("gate")).brush_entity(target, place)
}

#[test]
fn a_crowbar_presses_a_button_that_is_within_its_reach() {
    let with_crowbar = |place| gate_to_shoot_open(place).point("weapon_crowbar", [128, 128, 8]);
    check(&with_crowbar(panel(192))).passes();
    check(&with_crowbar(HIGH_PANEL)).is_blocked("`gate`");
    check(&gate_to_shoot_open(panel(192))).is_blocked("no weapon");
}

#[test]
fn players_shoot_with_what_they_start_with_or_are_given() {
    let scene = gate_to_shoot_open(HIGH_PANEL);
    check_with(&scene, "game = 'css'\ngoal = 'exit'").passes();
    let kit = |weapon| named("game_player_equip", "kit").with("spawnflags", 1).with(weapon, 1);
    let equipped = |weapon| {
        scene.clone().entity(kit(weapon), OUT_OF_THE_WAY).brush_entity(button("arm", "kit,Use"), panel(128))
    };
    check(&equipped("weapon_pistol")).passes();
    check(&equipped("weapon_crowbar")).is_blocked("`gate`");
}

#[test]
fn a_player_who_is_stripped_at_the_spawn_needs_another_gun() {
    let config = "game = 'hl2dm'\ngoal = 'exit'";
    let stripped =
        gate_to_shoot_open(HIGH_PANEL).entity(named("player_weaponstrip", "strip"), OUT_OF_THE_WAY).trigger(
            Entity::new("trigger_once").with("OnTrigger", "strip,Strip,,0,-1"),
            cuboid([0, 0, 0], [128, 384, 448]),
        );
    check_with(&stripped, config).is_blocked("`gate`");
    check_with(&stripped.point("weapon_pistol", [256, 256, 8]), config).passes();
}

#[test]
fn a_filter_passes_a_player_who_has_been_given_its_name() {
    let renamed = |name: &str| {
        with_door(door("gate"))
            .trigger(trigger(&format!("!activator,AddOutput,targetname {name}")), curtain(128))
    };
    let filter = || named("filter_activator_name", "keyed").with("filtername", "haskey");
    let by_trigger = |name| {
        renamed(name)
            .entity(filter(), OUT_OF_THE_WAY)
            .trigger(trigger("gate,Open,").with("filtername", "keyed"), curtain(256))
    };
    let by_test = |name| {
        renamed(name)
            .entity(filter().with("OnPass", "gate,Open,,0,-1"), OUT_OF_THE_WAY)
            .brush_entity(button("test", "keyed,TestActivator"), panel(256))
    };
    for (right, wrong) in [(by_trigger("haskey"), by_trigger("other")), (by_test("haskey"), by_test("other"))]
    {
        check(&right).passes();
        check(&wrong).is_blocked("`gate`");
    }
}

#[test]
fn the_flag_for_players_on_foot_implies_players() {
    let with_flags = |flags: u32| {
        with_door(door("gate")).brush_entity(trigger("gate,Open,").with("spawnflags", flags), curtain(256))
    };
    check(&with_flags(512)).passes();
    check(&with_flags(2)).is_blocked("`gate`");
    check(&with_flags(2).point("npc_citizen", [128, 256, 1])).is(Verdict::Unknown, &["?undecided"]);
}

#[test]
fn a_trigger_that_is_enabled_touches_whoever_is_in_it() {
    let room = cuboid([0, 0, 0], [384, 384, 448]);
    let off = |class: &str| named(class, "room").with("StartDisabled", 1);
    let opening =
        with_door(door("gate")).trigger(off("trigger_once").with("OnTrigger", "gate,Open,,0,-1"), room);
    let cabin = walled()
        .trigger(off("trigger_teleport").with("target", "there"), room)
        .entity(named("info_teleport_destination", "there"), [500, 128, 8]);
    for scene in [opening, cabin] {
        assert_eq!(check(&scene).0.verdict, Verdict::Unsolvable);
        check(&scene.brush_entity(button("start", "room,Enable"), panel(128))).passes();
    }
}

#[test]
fn a_point_teleport_takes_its_activator_on_or_back() {
    let teleport = || named("point_teleport", "send").with("target", "!activator");
    let onward = walled().entity(teleport(), [500, 128, 8]);
    check(&onward.clone().brush_entity(button("go", "send,Teleport"), panel(128))).passes();
    check(&onward.clone().trigger(trigger("send,Teleport,"), curtain(256))).passes();
    let later = Entity::new("trigger_once").with("OnTrigger", "send,Teleport,,5,-1");
    check(&onward.trigger(later, curtain(256))).passes();

    let back = open_hall().entity(teleport(), SPAWN).trigger(trigger("send,Teleport,"), curtain(384));
    check(&back).is_blocked("teleports whoever touches it");
}

#[test]
fn an_output_that_kills_bars_the_way_unless_there_is_room_to_pass() {
    let with_health =
        |health: i32, place| open_hall().trigger(trigger(&format!("!activator,SetHealth,{health}")), place);
    check(&with_health(0, curtain(384))).is_blocked("kills whoever touches it");
    check(&with_health(10, curtain(384))).passes();
    check(&with_health(0, cuboid([384, 0, 0], [416, 256, 448]))).passes();
}

#[test]
fn a_player_with_more_than_full_health_may_get_through_a_hazard() {
    let scene = open_hall().trigger(hurt(), cuboid([256, 0, 0], [600, 384, 448]));
    assert_eq!(check(&scene).0.verdict, Verdict::Unsolvable);
    let toughened = scene.trigger(trigger("!activator,AddOutput,health 9000"), curtain(128));
    check(&toughened).is(Verdict::Unknown, &["?undecided"]).says("take more damage");
}

#[test]
fn a_trigger_that_only_enables_a_relay_is_touched() {
    let scene = with_door(door("gate"))
        .entity(
            named("logic_relay", "relay").with("StartDisabled", 1).with("OnTrigger", "gate,Open,,0,-1"),
            OUT_OF_THE_WAY,
        )
        .brush_entity(button("try", "relay,Trigger"), panel(256));
    check(&scene).is_blocked("`gate`");
    check(&scene.trigger(trigger("relay,Enable,"), curtain(128))).passes();
}

#[test]
fn a_damage_filter_that_refuses_falls_makes_a_deadly_drop_safe() {
    let drop_with = |damage_type: u32| {
        let shaft = Scene::default().room(cuboid([0, 0, -1200], [784, 384, 448]));
        let filter = named("filter_damage_type", "shield").with("damagetype", damage_type).with("negated", 1);
        with_exit(shaft.block(cuboid([0, 0, -1200], [384, 384, 0])), [720, 128, -1200])
            .point("info_player_start", SPAWN)
            .entity(filter, OUT_OF_THE_WAY)
            .trigger(trigger("!activator,SetDamageFilter,shield"), curtain(128))
    };
    check(&drop_with(32)).passes();
    assert_ne!(check(&drop_with(8)).0.verdict, Verdict::Solvable);
}
