//! Specs: their errors, their layouts, and the maps that they build.

use std::collections::BTreeSet;

use waysmith_map::{Entity, Map, MapFile, VmfBuilder};
use waysmith_mapgen::{Spec, build};

const THESIS: &str = include_str!("../../../examples/thesis-maze/spec.toml");
const TWO_ROOMS: &str = "rooms = [{name = 'hall'}, {name = 'vault'}]\nspawns = [{room = 'hall'}]\n";

fn source(text: &str) -> VmfBuilder {
    build(&Spec::from_toml(text).unwrap()).unwrap().vmf
}

fn map(source: &VmfBuilder) -> Map {
    MapFile::from_bytes("a.vmf".as_ref(), source.to_string().into()).parse().unwrap()
}

/// The text that a spec's error points at, and its message.
fn error_of(text: &str) -> (&str, String) {
    let error = Spec::from_toml(text).and_then(|spec| build(&spec)).err().unwrap();
    (&text[error.span.clone()], error.to_string())
}

#[test]
fn an_error_points_at_its_place_in_the_spec() {
    for (more, marked, message) in [
        ("goal = 'valt'", "'valt'", "no room is named `valt`"),
        ("gaol = 'vault'", "gaol", "unknown key"),
        ("game = 'quake'", "'quake'", "quake"),
        ("doors = [{between = ['hall', 'vault', 'hall']}]", "['hall'", "two values"),
        ("format = 2", "2", "format 2"),
        ("doors = [{between = ['hall', 'Hall']}]", "'Hall'", "to itself"),
        ("doors = [{name = 'a,b', between = ['hall', 'vault']}]", "'a,b'", "cannot use this name"),
        ("doors = [{name = 'goal', between = ['hall', 'vault']}]", "'goal'", "another entity"),
        ("buttons = [{room = 'hall', toggles = ['door0']}]", "'door0'", "no door is named"),
        ("buttons = [{room = 'hall', shot_from = 'vault'}]", "'vault'", "either pushed or shot"),
        ("weapons = [{class = 'crossbow', room = 'hall'}]", "'crossbow'", "not a pickup"),
        ("[maze]\nrooms = 4", "[maze]", "only one of these"),
    ] {
        let text = format!("{TWO_ROOMS}{more}");
        let found = error_of(&text);
        assert!(found.0.starts_with(marked) && found.1.contains(message), "{more}: {found:?}");
    }
    assert_eq!(error_of("[maze]\nrooms = 9\ndoors = 13"), ("13", "this must be from 8 to 12".into()));
    assert_eq!(error_of("[arena]\nsize = 1").0, "1");
    assert_eq!(error_of("rooms = [{name = 'a', at = [384, 0]}]\nspawns = [{room = 'a'}]").0, "[384, 0]");
}

fn joined(rooms: usize, doors: impl IntoIterator<Item = (usize, usize)>) -> String {
    let rooms: String = (0..rooms).map(|room| format!("{{name = 'r{room}'}},")).collect();
    let doors: String = doors.into_iter().map(|(a, b)| format!("{{between = ['r{a}', 'r{b}']}},")).collect();
    format!("rooms = [{rooms}]\nspawns = [{{room = 'r0'}}]\ndoors = [{doors}]\n")
}

#[test]
fn a_spec_that_cannot_be_laid_out_names_the_rooms() {
    let stacked = TWO_ROOMS
        .replace("'}, ", "', at = [0, 0], size = [2, 1]}, ")
        .replace("'vault'", "'vault', at = [1, 0]");
    assert_eq!(error_of(&stacked).1, "`hall` and `vault` are both in the cell [1, 0]");
    let inconsistent = joined(4, [(0, 1), (1, 2), (2, 3)]) + "walls = [{low = 'r1', high = 'r3'}]";
    let message = error_of(&inconsistent).1;
    assert!(
        ["heights", "`r1`", "`r2`", "`r3`"].iter().all(|word| message.contains(word))
            && !message.contains("r0"),
        "{message}"
    );
    let message = error_of(&joined(7, (0..3).flat_map(|house| (3..6).map(move |well| (house, well))))).1;
    assert!(
        message.starts_with("no layout") && message.matches('`').count() == 8 && !message.contains("r6"),
        "{message}"
    );
}

#[test]
fn the_thesis_maze_needs_no_corridor_and_its_placed_spec_builds_the_same_map() {
    let built = build(&Spec::from_toml(THESIS).unwrap()).unwrap();
    assert!(!built.config_text.contains("merge"));
    assert_eq!(source(&built.spec.unwrap().to_toml()).to_string(), built.vmf.to_string());
}

#[test]
fn the_largest_usual_maze_is_sealed_lit_and_within_the_compilers_limits() {
    let source = source("[maze]\nrooms = 200\ndoors = 200\nwalls = 20\nboxes = 10\nshot_buttons = 10");
    let map = map(&source);
    assert_eq!((source.exceeded_limit(), &map.leak), (None, &None));
    assert_eq!(["light", "func_door"].map(|class| map.entities_of(class).count()), [210, 200]);
    assert!(self::source("[maze]\nrooms = 254\ndoors = 470").exceeded_limit().unwrap().contains("brushes"));
}

#[test]
fn a_seed_always_gives_one_map_and_another_seed_another() {
    for table in ["[maze]\nrooms = 9", "[arena]\nsize = 3072"] {
        let texts = [1, 1, 2].map(|seed| source(&format!("{table}\nseed = {seed}")).to_string());
        assert!(texts[0] == texts[1] && texts[0] != texts[2]);
    }
}

#[test]
fn every_island_is_sealed_walkable_and_the_same_for_both_teams() {
    for seed in 0..12 {
        let (size, height) = ([3072, 5000, 8192][seed % 3], [64, 320, 1024, 600][seed % 4]);
        let map = map(&source(&format!(
            "[arena]\nseed = {seed}\nsize = {size}\nheight = {height}\nteam_size = 16"
        )));
        let triangles = Vec::from_iter(map.terrain.iter().flat_map(|terrain| terrain.triangles()));
        assert!(
            map.leak.is_none() && triangles.iter().all(|[a, b, c]| (c - a).cross(b - a).normalize().z > 0.7)
        );
        let turned = |points: Vec<glam::Vec3>| {
            BTreeSet::from_iter(points.iter().map(|at| [-at.x, -at.y, at.z].map(|part| part as i32)))
        };
        let kept =
            |points: Vec<glam::Vec3>| BTreeSet::from_iter(points.iter().map(|at| at.as_ivec3().to_array()));
        let middles = Vec::from_iter(triangles.iter().map(|[a, b, c]| a + b + c));
        let blocks = Vec::from_iter(
            map.models[0]
                .iter()
                .map(|solid| solid.bounds.centre())
                .filter(|at| at.truncate().length() > 1.0 && at.x.abs().max(at.y.abs()) < 1500.0),
        );
        assert!(
            turned(middles.clone()) == kept(middles.clone()) && turned(blocks.clone()) == kept(blocks),
            "{seed}"
        );
        assert!(middles.iter().any(|at| at.z < -100.0) && middles.iter().any(|at| at.z > 100.0));
        let [combine, rebel] = ["info_player_combine", "info_player_rebel"]
            .map(|class| Vec::from_iter(map.entities_of(class).map(Entity::origin)));
        assert!(
            combine.len() == 16 && combine.iter().all(|at| at.z > 16.0) && turned(combine) == kept(rebel),
            "{seed}"
        );
    }
}

#[test]
fn parts_that_no_player_can_use_get_a_warning() {
    let warnings = |text: &str| build(&Spec::from_toml(text).unwrap()).unwrap().warnings.join("\n");
    assert_eq!(warnings(THESIS), "");
    assert_eq!(warnings(TWO_ROOMS), "no door or wall leads to `vault`");
    assert!(warnings(&joined(2, [(0, 1)])).starts_with("nothing opens `door0`"));
    let unarmed =
        warnings(&THESIS.replace("weapon_crossbow", "weapon_357").replace("weapon_physcannon", "weapon_357"));
    assert!(unarmed.contains("add a weapon_physcannon") && unarmed.contains("add weapon_crossbow"));
}

#[test]
fn a_crowded_island_keeps_its_bases_clear_and_has_spawns_for_a_game_without_teams() {
    for seed in 0..6 {
        let map = map(&source(&format!("[arena]\nseed = {seed}\nsize = 3072\ncover = 200\nteam_size = 16")));
        let spawns = Vec::from_iter(map.entities_of("info_player_deathmatch").map(Entity::origin));
        let is_hemmed_in = |at: &glam::Vec3| {
            let space = waysmith_map::Bounds::around([*at]).grown(glam::vec3(40.0, 40.0, 0.0));
            map.models[0].iter().any(|solid| solid.bounds.touches(&space))
        };
        assert!(spawns.len() == 32 && !spawns.iter().any(is_hemmed_in), "{seed}");
    }
}
