//! Scenes, characters, explosions, random picks, and the logic of other games and mods.

use waysmith_check::AssumptionKind::{Awaited, Enemy, Hanging, Scene as Played};
use waysmith_check::Verdict;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Contents, Entity};

use crate::support::*;

const STRIP: Bounds = cuboid([160, 0, 0], [192, 384, 128]);
const NEAR: [i32; 3] = [256, 300, 1];
const FAR: [i32; 3] = [600, 300, 1];
const OPEN: &str = "gate,Open,,0,-1";

fn gated() -> Scene {
    with_door(door("gate"))
}

/// Players set an output off as they cross the first room.
fn starting(output: &str) -> Scene {
    gated().trigger(Entity::new("trigger_once").with("OnTrigger", format!("{output},,0,-1")), STRIP)
}

fn scene(name: &str) -> Entity {
    named("logic_choreographed_scene", name)
}

fn armed(scene: Scene) -> Scene {
    scene.point("weapon_pistol", [96, 64, 8])
}

#[test]
fn a_scene_that_is_started_plays_out_and_one_that_is_not_is_the_fault() {
    for output in ["OnCompletion", "OnTrigger3"] {
        let checked = check(&starting("talk,Start").entity(scene("talk").with(output, OPEN), NEAR));
        checked.passes().assumes(&[Played]);
        assert!(checked.steps().iter().any(|step| step.ends_with("`talk` plays out")), "{checked}");
        assert!(checked.to_string().contains("if 1 scene plays out"), "{checked}");
    }
    check(&gated().entity(scene("talk").with("OnCompletion", OPEN), NEAR)).is_blocked("nothing starts");
}

#[test]
fn a_paused_scene_ends_only_if_it_is_resumed() {
    let talk = scene("talk").with("OnCompletion", OPEN).with("OnStart", "talk,Pause,,0.5,-1");
    assert_eq!(check(&starting("talk,Start").entity(talk.clone(), NEAR)).0.verdict, Verdict::Unsolvable);
    check(&starting("talk,Start").entity(talk.with("OnStart", "talk,Resume,,9,-1"), NEAR)).passes();
}

#[test]
fn nothing_plays_for_an_actor_who_is_missing_or_removed() {
    let sequence = named("scripted_sequence", "act").with("m_iszEntity", "guard").with("OnEndSequence", OPEN);
    let sentence = named("scripted_sentence", "act").with("entity", "guard").with("OnEndSentence", OPEN);
    for (act, output) in [(sequence, "act,BeginSequence"), (sentence, "act,BeginSentence")] {
        let empty = starting(output).entity(act, NEAR);
        assert_eq!(check(&empty).0.verdict, Verdict::Unsolvable);
        let staffed = empty.entity(named("npc_citizen", "guard"), NEAR);
        check(&staffed).passes();
        let removal = Entity::new("logic_auto").with("OnMapSpawn", "guard,Kill,,0,-1");
        assert_eq!(check(&staffed.entity(removal, NEAR)).0.verdict, Verdict::Unsolvable);
    }
}

#[test]
fn a_long_chain_of_scenes_is_followed_to_its_end() {
    let link = |number: u32| {
        let next = if number == 29 { OPEN.into() } else { format!("talk{},Start,,0,1", number + 1) };
        scene(&format!("talk{number}")).with("OnCompletion", next)
    };
    let chain = (0..30).fold(starting("talk0,Start"), |all, number| all.entity(link(number), NEAR));
    check(&chain).passes().assumes(&[Played; 30]);
}

#[test]
fn a_sequence_needs_its_actor_who_sets_off_the_triggers_where_it_goes() {
    let walk = named("scripted_sequence", "walk").with("m_iszEntity", "guard").with("m_fMoveTo", 1);
    let scanner = Entity::new("trigger_once").with("spawnflags", 2).with("OnTrigger", OPEN);
    let map = starting("walk,BeginSequence")
        .entity(walk.clone(), [700, 340, 1])
        .brush_entity(scanner, cuboid([680, 320, 0], [720, 360, 80]));
    check(&map.entity(named("npc_citizen", "guard"), FAR)).passes().assumes(&[Played]);
    let unmanned = starting("walk,BeginSequence").entity(walk.with("OnEndSequence", OPEN), FAR);
    assert_eq!(check(&unmanned).0.verdict, Verdict::Unsolvable);
}

#[test]
fn an_enemy_is_killed_by_an_armed_player_who_gets_at_it() {
    let zombie = || named("npc_zombie", "zombie").with("OnDeath", OPEN);
    let checked = check(&armed(gated()).entity(zombie(), NEAR));
    checked.passes().assumes(&[Enemy]);
    assert!(checked.steps().iter().any(|step| step.contains("kills npc_zombie `zombie`")), "{checked}");
    assert_eq!(check(&gated().entity(zombie(), NEAR)).0.verdict, Verdict::Unsolvable);
    assert_eq!(check(&armed(gated()).entity(zombie(), FAR)).0.verdict, Verdict::Unsolvable);
}

#[test]
fn an_enemy_round_a_corner_behind_a_player_clip_may_come_out() {
    let closet = hall(784, 768)
        .block(cuboid([0, 384, 0], [784, 768, 448]))
        .block(cuboid([384, 0, 0], [400, 384, 448]));
    let closet =
        closet.carve(cuboid([64, 384, 0], [128, 704, 96])).carve(cuboid([64, 640, 0], [700, 704, 96]));
    let closet = closet.brush(cuboid([64, 384, 0], [128, 400, 96]), Contents::PLAYER_CLIP);
    let map = with_exit(closet.carve(DOORWAY).brush_entity(door("gate"), DOORWAY), [720, 128, 0]);
    let map = armed(map).entity(named("npc_zombie", "zombie").with("OnDeath", OPEN), [660, 672, 1]);
    check(&map).is(Verdict::Unknown, &["?undecided"]).says("may come to players");
}

#[test]
fn all_that_a_maker_spawns_are_killed_unless_it_never_stops() {
    let maker = |flags: u32| {
        let maker = named("npc_maker", "nest")
            .with("NPCType", "npc_headcrab")
            .with("MaxNPCCount", 3)
            .with("MaxLiveChildren", 1);
        maker.with("StartDisabled", 1).with("spawnflags", flags).with("OnAllSpawnedDead", OPEN)
    };
    check(&armed(starting("nest,Enable")).entity(maker(0), NEAR)).passes().assumes(&[Enemy; 3]);
    assert_eq!(check(&armed(starting("nest,Enable")).entity(maker(32), NEAR)).0.verdict, Verdict::Unsolvable);
    assert_eq!(check(&armed(gated()).entity(maker(0), NEAR)).0.verdict, Verdict::Unsolvable);
    let striders = maker(0).replacing("npctype", "npc_strider");
    assert_eq!(check(&armed(starting("nest,Enable")).entity(striders, NEAR)).0.verdict, Verdict::Unknown);
}

#[test]
fn a_target_on_a_track_is_shot_once_it_is_started() {
    let target =
        named("func_guntarget", "target").with("target", "up").with("health", 5).with("OnDeath", OPEN);
    let with_target = |map: Scene| {
        let map = armed(map).entity(named("path_corner", "up"), [300, 340, 200]);
        map.brush_entity(
            target.clone().with("origin", "300 340 -100"),
            cuboid([298, 320, -120], [302, 360, -80]),
        )
    };
    check(&with_target(starting("target,Start"))).passes().assumes(&[Enemy]);
    assert_ne!(check(&with_target(gated())).0.verdict, Verdict::Solvable);
}

#[test]
fn a_look_takes_its_target_and_a_timed_button_its_time() {
    let look = |target| {
        Entity::new("trigger_look").with("target", target).with("LookTime", 2).with("OnTrigger", OPEN)
    };
    check(&gated().trigger(look("gate"), STRIP)).passes();
    assert_eq!(check(&gated().trigger(look(""), STRIP)).0.verdict, Verdict::Unsolvable);
    let timed = named("func_button_timed", "crank").with("use_time", 5).with("OnTimeUp", OPEN);
    check(&gated().brush_entity(timed, panel(200))).passes();
}

#[test]
fn a_manager_uses_what_its_keys_name_and_mapbase_logic_is_followed() {
    let manager =
        gated().entity(Entity::new("trigger_auto").with("OnTrigger", "manager,Trigger,,0,-1"), NEAR);
    check(&manager.entity(named("multi_manager", "manager").with("gate", 0.5), NEAR)).passes();
    let lock =
        named("logic_sequence", "lock").with("Case01", 2).with("Case02", 1).with("OnSequenceComplete", OPEN);
    let key = |number: i32| {
        named("func_button", "key")
            .with("spawnflags", 1025)
            .with("wait", 1)
            .with("OnPressed", format!("lock,InValue,{number},0,-1"))
    };
    let keypad = gated().entity(lock, NEAR).brush_entity(key(1), panel(100));
    assert_eq!(check(&keypad).0.verdict, Verdict::Unsolvable);
    check(&keypad.brush_entity(key(2), panel(260))).passes();
}

#[test]
fn a_panic_event_is_lived_through() {
    let director = named("info_director", "director").with("OnPanicEventFinished", OPEN);
    check(&starting("director,ForcePanicEvent").entity(director, NEAR)).passes().assumes(&[Played]);
}

#[test]
fn script_conditions_are_met_once_they_are_enabled() {
    let conditions =
        || named("ai_script_conditions", "cue").with("StartDisabled", 1).with("OnConditionsSatisfied", OPEN);
    check(&starting("cue,Enable").entity(conditions(), NEAR)).passes().assumes(&[Awaited]);
    assert_ne!(check(&gated().entity(conditions(), NEAR)).0.verdict, Verdict::Solvable);
}

#[test]
fn a_guard_whom_players_get_to_is_led_to_the_scanner() {
    let scanner = Entity::new("trigger_once").with("spawnflags", 2).with("OnStartTouch", OPEN);
    let map = gated().brush_entity(scanner, cuboid([320, 180, 0], [380, 240, 80]));
    let verdict = |at| check_with(&map.clone().point("monster_barney", at), "game = 'hl1source'");
    verdict([64, 320, 1]).passes().assumes(&[Awaited]);
    assert_eq!(verdict(FAR).0.verdict, Verdict::Unknown);
}

#[test]
fn each_random_pick_is_tried() {
    let picking = |first: &str, second: &str| {
        let dice = named("logic_case", "dice").with("OnCase01", first).with("OnCase02", second);
        check(
            &starting("dice,PickRandom")
                .entity(dice, NEAR)
                .entity(named("logic_relay", "slow").with("OnTrigger", OPEN), NEAR),
        )
    };
    picking(OPEN, "slow,Trigger,,0,-1").passes();
    picking(OPEN, "gate,Close,,0,-1").is(Verdict::Solvable, &["soft-lock"]).says("picks OnCase02");
}

fn mined(magnitude: u32, at: [i32; 3]) -> Scene {
    let wall = named("func_breakable", "wall").with("health", 50).with("material", 4);
    let bomb = named("env_explosion", "bomb").with("iMagnitude", magnitude).with("iRadiusOverride", 200);
    let fuse = named("func_button", "fuse").with("spawnflags", 1025).with("OnPressed", "bomb,Explode,,4,1");
    with_door(wall).entity(bomb, at).brush_entity(fuse, cuboid([382, 176, 48], [384, 192, 64]))
}

#[test]
fn an_explosion_breaks_the_wall_beside_it_and_players_step_back_from_it() {
    check(&mined(400, [370, 128, 40])).passes();
    check(&mined(400, [240, 128, 40])).is(Verdict::Unknown, &["?undecided"]).says("`bomb` does damage");
}

#[test]
fn an_explosion_that_kills_whoever_sets_it_off_is_no_way() {
    let trapped = |magnitude: u32| {
        let bomb = named("env_explosion", "bomb").with("iMagnitude", magnitude).with("iRadiusOverride", 2000);
        let map = with_exit(hall(784, 384), [720, 128, 0]).entity(bomb, [176, 192, 40]);
        check(&map.trigger(
            Entity::new("trigger_once").with("OnTrigger", "bomb,Explode,,0,-1"),
            cuboid([160, 0, 0], [192, 384, 448]),
        ))
    };
    trapped(20).passes();
    assert_ne!(trapped(500).0.verdict, Verdict::Solvable);
}

#[test]
fn a_crate_that_hangs_over_a_pit_bears_a_player() {
    let pit = with_exit(hall(1024, 256).carve(cuboid([256, 0, -600], [704, 256, 0])), [960, 128, 0]);
    let pit = pit.trigger(hurt(), cuboid([256, 0, -600], [704, 256, -500]));
    let pit = pit.brush_entity(named("func_physbox", "crate"), cuboid([368, 64, -96], [592, 192, 0]));
    let hung_from = |hook: Entity| check(&pit.clone().entity(hook.with("attach1", "crate"), [480, 128, 400]));
    hung_from(Entity::new("phys_ballsocket")).passes().assumes(&[Hanging]);
    let inactive = Entity::new("phys_ballsocket").with("spawnflags", 4);
    for hook in [inactive, Entity::new("phys_lengthconstraint").with("addlength", 900)] {
        assert_eq!(hung_from(hook).0.verdict, Verdict::Unknown);
    }
}

#[test]
fn a_camera_stops_players_only_if_it_never_lets_go() {
    let filmed = |flags: u32, more: &str| {
        let cue =
            Entity::new("trigger_once").with("OnTrigger", "camera,Enable,,0,-1").with("OnTrigger", more);
        let map = with_exit(hall(784, 384), [720, 128, 0]).trigger(cue, STRIP);
        check(
            &map.entity(named("point_viewcontrol", "camera").with("spawnflags", flags).with("wait", 3), NEAR),
        )
        .0
        .verdict
    };
    assert_eq!(filmed(4, ""), Verdict::Solvable);
    assert_eq!(filmed(12, "camera,Disable,,0.5,-1"), Verdict::Solvable);
    assert_eq!(filmed(12, ""), Verdict::Unknown);
}
