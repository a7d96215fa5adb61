//! Tags and hints.

use waysmith_level::{Ability, SkipReason, Tag};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Contents, Entity};

use crate::support::{
    BEYOND, DOORWAY, SPAWN, button, game, hall, hall_with_cellar, in_every_pose, try_generate, two_rooms,
};

fn all_tags(scene: &Scene, id: &str) -> Vec<Tag> {
    try_generate(scene, &game(id)).unwrap().waypoints.into_iter().flat_map(|waypoint| waypoint.tags).collect()
}

#[test]
fn a_button_out_of_reach_is_shot_from_where_it_is_seen() {
    const HIGH: Bounds = cuboid([400, 300, 300], [404, 324, 324]);
    let with_flags = |flags| two_rooms().brush_entity(button("a,Open,,0,-1").with("spawnflags", flags), HIGH);
    in_every_pose(&with_flags(1 | 512), &game("hl2dm"), |generated| {
        let spots = &generated.level.buttons[0].waypoints;
        assert!(!spots.is_empty());
        for spot in spots.iter().map(|id| generated.level.waypoint(*id)) {
            let hits = |tag: &Tag| matches!(tag, Tag::SeeButton { aim, .. } if generated.looks_at(spot.position, *aim, HIGH));
            assert!(spot.position.x > 400.0 && spot.tags.iter().any(hits), "{spot:?}");
        }
    });
    for (flags, reason) in [(1 | 1024, SkipReason::OutOfReach), (1, SkipReason::NotForPlayers)] {
        assert_eq!(
            try_generate(&with_flags(flags), &game("hl2dm")).unwrap().buttons[0].untagged,
            Some(reason)
        );
    }
}

#[test]
fn shots_pass_a_grate_and_no_window() {
    for (contents, is_seen) in [(Contents::GRATE, true), (Contents::WINDOW, false)] {
        let target = button("a,Open,,0,-1").with("spawnflags", 1 | 512);
        let scene =
            two_rooms().brush(DOORWAY, contents).brush_entity(target, cuboid([780, 116, 52], [784, 140, 76]));
        let tags = all_tags(&scene, "hl2dm");
        assert_eq!(tags.iter().any(|tag| matches!(tag, Tag::SeeButton { .. })), is_seen);
    }
}

#[test]
fn pickups_are_told_apart() {
    let classes =
        ["weapon_crossbow", "weapon_physcannon", "item_box_buckshot", "item_healthkit", "item_battery"];
    let placed = classes.iter().zip(0..);
    let scene =
        placed.fold(hall(768, 256), |scene, (class, index)| scene.point(class, [200 + 100 * index, 64, 8]));
    let tags = all_tags(&scene, "hl2dm");
    let [crossbow, gun, shells, kit, battery] = classes.map(String::from);
    for tag in [
        Tag::Weapon { class: crossbow, ability: Some(Ability::Scope) },
        Tag::Weapon { class: gun, ability: Some(Ability::GravityGun) },
        Tag::Ammo { class: shells },
        Tag::Health { class: kit },
        Tag::Armor { class: battery },
    ] {
        assert!(tags.contains(&tag), "{tag:?}");
    }
}

#[test]
fn a_charger_is_aimed_at() {
    const CHARGER: Bounds = cuboid([500, 248, 40], [524, 256, 72]);
    in_every_pose(
        &hall(768, 256).brush_entity(Entity::new("func_recharge"), CHARGER),
        &game("hl2dm"),
        |generated| {
            let is_aimed = |at: &waysmith_level::Waypoint| {
                let aims = |tag: &Tag| matches!(tag, Tag::ArmorCharger { aim } if generated.looks_at(at.position, *aim, CHARGER));
                at.tags.iter().any(aims) && at.position.distance(CHARGER.centre()) < 100.0
            };
            assert!(generated.level.waypoints.iter().any(is_aimed));
        },
    );
}

#[test]
fn teams_and_objectives_are_tagged() {
    let scene = two_rooms()
        .point("info_player_terrorist", SPAWN)
        .point("info_player_counterterrorist", [700, 300, 1])
        .point("hostage_entity", [200, 300, 1])
        .brush_entity(
            Entity::new("func_bomb_target").with("targetname", "A"),
            cuboid([500, 20, 0], [600, 90, 64]),
        );
    let tags = all_tags(&scene, "css");
    for tag in [
        Tag::Spawn { class: "info_player_terrorist".into(), team: Some(2) },
        Tag::Spawn { class: "info_player_counterterrorist".into(), team: Some(3) },
        Tag::Objective { class: "func_bomb_target".into(), name: "A".into(), team: None },
        Tag::Objective { class: "hostage_entity".into(), name: String::new(), team: None },
    ] {
        assert!(tags.contains(&tag), "{tag:?}");
    }
}

#[test]
fn the_goal_is_the_exit_that_does_not_lead_back() {
    let exit = |map| Entity::new("trigger_changelevel").with("map", map);
    let scene = two_rooms()
        .brush_entity(exit("next"), cuboid([760, 0, 0], [784, 384, 128]))
        .brush_entity(exit("last"), cuboid([0, 300, 0], [24, 384, 128]));
    in_every_pose(&scene, &game("hl2"), |generated| {
        let goal = generated.level.waypoint(generated.level.goal.as_ref().unwrap().waypoint.unwrap());
        assert!(goal.position.x > 743.0 && goal.has(&Tag::Exit { map: "next".into() }), "{goal:?}");
        assert_eq!(generated.area_at(BEYOND), "area-goal");
    });
}

#[test]
fn a_flashlight_is_used_in_the_dark_room_only() {
    let scene = two_rooms()
        .light(cuboid([0, 0, -1], [392, 384, 0]), 120)
        .light(cuboid([392, 0, -1], [784, 384, 0]), 1);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        for link in &generated.level.links {
            let (from, to) = generated.level.ends(link);
            let (is_dark, is_lit) = (from.x.min(to.x) > 394.0, from.x.max(to.x) < 390.0);
            assert!(if link.flashlight { !is_lit } else { !is_dark }, "{from} to {to}");
        }
    });
    assert!(try_generate(&two_rooms(), &game("hl2dm")).unwrap().links.iter().all(|link| !link.flashlight));
}

#[test]
fn bots_stop_before_a_narrow_ledge_but_not_a_wide_one() {
    for (width, is_narrow) in [(24, true), (160, false)] {
        let scene = hall_with_cellar(1024, 384)
            .carve(cuboid([256, 0, -256], [768, 384, 0]))
            .trigger(
                Entity::new("trigger_hurt").with("damage", 5000),
                cuboid([256, 0, -256], [768, 384, -64]),
            )
            .block(cuboid([256, 128, -16], [768, 128 + width, 0]));
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            let stops = generated.tagged(|tag| *tag == Tag::Stop);
            let has_both_ends = stops.iter().any(|at| at.x < 400.0) && stops.iter().any(|at| at.x > 624.0);
            assert!(if is_narrow { has_both_ends } else { stops.is_empty() }, "{width}: {stops:?}");
        });
    }
}

#[test]
fn a_sniper_looks_down_a_long_street_and_a_small_room_has_none() {
    let street = hall(2048, 512).point("item_battery", [24, 24, 8]);
    in_every_pose(&street, &game("hl2dm"), |generated| {
        let snipers =
            generated.level.waypoints.iter().flat_map(|at| at.tags.iter().map(move |tag| (at.position, tag)));
        let snipers: Vec<_> = snipers
            .filter_map(|(at, tag)| if let Tag::Sniper { aim } = tag { Some((at, *aim)) } else { None })
            .collect();
        assert!(!snipers.is_empty());
        for (at, aim) in snipers {
            let far = if at.x < 1024.0 { at.x as i32 + 800 } else { at.x as i32 - 800 };
            assert!(generated.looks_at(at, aim, cuboid([far, 0, 0], [far + 1, 512, 128])), "{at} {aim:?}");
        }
    });
    assert!(!all_tags(&two_rooms(), "hl2dm").iter().any(|tag| matches!(tag, Tag::Sniper { .. })));
}
