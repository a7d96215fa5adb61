//! Reading profiles, and choosing one for a map.

use waysmith_game::{PickupKind, Profile};
use waysmith_map::BspLayout;
use waysmith_map::testing::Scene;

fn edited(old: &str, new: &str) -> Result<Profile, String> {
    let text = Profile::text_of("HL2DM").unwrap();
    assert!(text.contains(old));
    Profile::from_toml(&text.replace(old, new)).map_err(|error| error.to_string())
}

#[test]
fn the_game_is_told_by_folder_then_header_then_entities_then_version() {
    let detect = |classes: &[&str], version, left_4_dead_2, folder| {
        let scene = classes.iter().fold(Scene::default(), |scene, class| scene.point(class, [0; 3]));
        Profile::detect(
            &scene.layout(BspLayout { version, left_4_dead_2, compressed: false }).to_map().unwrap(),
            folder,
        )
        .id
    };
    assert_eq!(detect(&["info_player_start"], 20, false, None), "hl2");
    assert_eq!(detect(&["info_player_start"], 21, false, None), "csgo");
    assert_eq!(detect(&["info_player_start"], 21, true, None), "l4d2");
    assert_eq!(detect(&["info_player_start"], 20, false, Some("GarrysMod")), "gmod");
    assert_eq!(detect(&["info_player_start", "Info_Player_Deathmatch"], 19, false, None), "hl2dm");
    assert_eq!(detect(&["info_player_terrorist"], 20, false, None), "css");
    assert_eq!(detect(&["info_player_terrorist"], 21, false, None), "csgo");
    assert_eq!(
        detect(&["info_player_deathmatch", "info_player_teamspawn", "team_control_point"], 20, false, None),
        "tf2"
    );
    assert_eq!(
        detect(&["info_player_deathmatch", "npc_seagull", "npc_seagull", "npc_crow"], 20, false, None),
        "hl2dm"
    );
    assert_eq!(detect(&["info_player_axis"], 20, false, Some("unheard-of")), "dods");
    let campaign =
        |class| detect(&["trigger_changelevel", "trigger_changelevel", "item_suit", class], 20, false, None);
    assert_eq!(
        ["monster_generic", "multi_manager", "prop_portal"].map(campaign),
        ["hl2", "hl1source", "portal"]
    );
}

#[test]
fn the_default_class_is_the_one_that_can_do_least() {
    let tf2 = Profile::named("tf2").unwrap();
    assert_eq!(tf2.clone().with_class("heavy").unwrap().fingerprint, tf2.fingerprint);
    assert!(
        tf2.classes.len() == 9 && tf2.classes.values().all(|class| class.run_speed >= tf2.body.run_speed)
    );
    assert!(tf2.clone().with_class("scout").unwrap().body.air_jump_impulse.is_some());
    assert_eq!(tf2.with_class("wizard").unwrap_err().to_string(), "Team Fortress 2 has no class `wizard`");
}

#[test]
fn line_endings_comments_and_case_leave_the_fingerprint_alone() {
    let plain = Profile::named("hl2dm").unwrap().fingerprint;
    for (old, new) in [
        ("\n", "\r\n"),
        ("# The figures", "\u{feff}# The figures"),
        ("info_player", "Info_Player"),
        ("600", "600.0 # note"),
    ] {
        assert_eq!(edited(old, new).unwrap().fingerprint, plain, "{new}");
    }
    assert_ne!(edited("600", "300").unwrap().fingerprint, plain);
}

#[test]
fn a_faulty_profile_names_the_place() {
    assert!(edited("gravity =", "gravty =").unwrap_err().contains("unknown field `gravty`"));
    assert!(edited("format = 1", "format = ").unwrap_err().starts_with("line 2: "));
    assert!(edited("format = 1", "format = 2\nnovelty = 1").unwrap_err().contains("format 2"));
    assert!(
        edited("\nacceleration = 10", "\nacceleration = 2")
            .unwrap_err()
            .contains("against `server.friction`")
    );
    let scout = Profile::text_of("tf2").unwrap().replace("class = \"heavy\"", "class = \"scout\"");
    assert!(
        Profile::from_toml(&scout).unwrap_err().to_string().contains("does not have that class's figures")
    );
    for gravity in ["0", "nan", "inf"] {
        assert!(edited("600", gravity).unwrap_err().starts_with("`server.gravity` is "));
    }
}

#[test]
fn a_printed_profile_is_complete_and_keeps_the_comments_of_its_bases() {
    for id in Profile::ids() {
        let text = Profile::text_of(id).unwrap();
        assert_eq!(Profile::from_toml(text).unwrap().fingerprint, Profile::named(id).unwrap().fingerprint);
        assert!(text.starts_with("# ") && text.contains("\n# Loose things are mostly hollow"), "{text}");
        let starts =
            ["[detect]", "[entities]", "[server]", "[body]", "[fall]", "[movement]", "[stock.models]"]
                .map(|section| text.find(&format!("\n{section}\n")).unwrap());
        assert!(starts.is_sorted(), "{text}");
    }
}

#[test]
fn a_built_in_profile_overrides_its_bases_key_by_key() {
    let borzh = Profile::named("borzh").unwrap();
    // From the file itself, and from each base above it.
    assert!(borzh.body.needs_scope && borzh.body.weapons.is_empty());
    assert_eq!((borzh.teams.len(), borzh.body.sprint_speed, borzh.body.width), (2, Some(320.0), 32.0));
}

#[test]
fn a_users_own_profile_cannot_have_a_base() {
    assert!(
        edited("format = 1", "format = 1\nbase = 'source'").unwrap_err().contains("unknown field `base`")
    );
}

#[test]
fn a_class_in_two_lists_of_pickups_is_not_a_weapon() {
    let l4d2 = Profile::named("l4d2").unwrap();
    let kinds = ["weapon_ammo_spawn", "weapon_smg", "light"].map(|class| l4d2.role(class).pickup());
    assert_eq!(kinds, [Some(PickupKind::Ammo), Some(PickupKind::Weapon), None]);
}

#[test]
fn an_error_knows_the_keys_that_it_is_about() {
    let error_with = |change: fn(&mut Profile)| {
        let mut profile = Profile::named("hl2").unwrap();
        change(&mut profile);
        profile.validated().unwrap_err()
    };
    let out_of_range = error_with(|profile| profile.server.gravity = 0.0);
    assert!(out_of_range.is_about("server.gravity") && !out_of_range.is_about("server.friction"));
    let conflict = error_with(|profile| profile.server.friction = 20.0);
    assert!(conflict.is_about("server.friction") && !conflict.is_about("server.gravity"));
}
