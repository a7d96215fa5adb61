//! Packs against an independent reader's list of what Botrix would trip over, and against its way of
//! tying doors to waypoints.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use glam::Vec3;
use waysmith_game::Profile;
use waysmith_level::{Level, LinkKind, MapConfig, Tag};
use waysmith_map::{Contents, Map, MapFile, PropModels};
use waysmith_navgen::GenerateInput;
use waysmith_packs::PackTarget;
use waysmith_packs::nav::Layout;
use waysmith_physics::SightCache;

use crate::support::{judge, level_file, level_of, pack_in, scratch, source_maps, succeed, tool};
use crate::way;

/// What a map can force: spawns that no way leads back to, and falls and lifts that are the only way.
const FORCED: [&str; 4] =
    ["warning: disconnected", "warning: fall", "warning: link-length", "warning: elevator"];
const BOTRIX_DOORS: [&str; 3] = ["prop_door_rotating", "func_door", "func_tracktrain"];

/// The maps of the games in which a target runs.
fn maps_for(target: PackTarget) -> Vec<PathBuf> {
    let runs = |level: Level| target.check_game(&level.game, &level.player).is_ok();
    source_maps().into_iter().filter(|map| runs(level_of(map))).collect()
}

fn levels_for(target: PackTarget) -> Vec<PathBuf> {
    maps_for(target).iter().map(|map| level_file(map)).collect()
}

fn pack_of(level: &Level) -> PathBuf {
    static PACKS: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = scratch("packs");
        let levels = levels_for(PackTarget::Botrix);
        let mut export = Command::new(env!("CARGO_BIN_EXE_pack-export"));
        succeed(export.args(levels).args(["--to", "botrix", "-o"]).arg(&folder));
        folder
    });
    PACKS.join(PackTarget::Botrix.file_name(&level.map))
}

#[test]
#[ignore = "needs the corpus"]
fn independent_readers_read_every_export_to_its_last_byte() {
    for (target, options, reader) in [
        (PackTarget::Botrix, "botrix", "way.py stats"),
        (PackTarget::Botrix2013, "botrix-2013", "way.py stats"),
        (PackTarget::Rcbot2, "rcbot2", "rcw.py"),
        (PackTarget::Nav(Layout::Plain), "nav --layout plain", "nav.py"),
        (PackTarget::Nav(Layout::CounterStrike), "nav --layout css", "nav.py"),
        (PackTarget::Nav(Layout::TeamFortress), "nav --layout tf2", "nav.py"),
    ] {
        let levels = levels_for(target);
        let (folder, mut export) = (scratch("exports"), Command::new(env!("CARGO_BIN_EXE_pack-export")));
        succeed(export.args(&levels).arg("--to").args(options.split(' ')).arg("-o").arg(&folder));
        let files = Vec::from_iter(fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()));
        let mut words = reader.split(' ');
        let tool = words.next().unwrap();
        let said = judge(
            tool,
            &Vec::from_iter(words.map(AsRef::as_ref).chain(files.iter().map(|file| file.as_os_str()))),
        );
        assert!(files.len() == levels.len() && said.lines().count() >= files.len(), "{options}: {said}");
        assert!(
            files.iter().all(|file| pack_in(file).faults().iter().all(|fault| !fault.is_severe)),
            "{options}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn packs_have_no_lint_findings_but_those_that_a_map_forces() {
    let mut faults = Vec::new();
    for level in maps_for(PackTarget::Botrix).iter().map(|map| level_of(map)) {
        let (game, pack) = (if level.game == "tf2" { "tf2" } else { "hl2dm" }, pack_of(&level));
        let lint = tool("way.py").args(["lint", "--game", game]).arg(&pack).output().unwrap();
        assert!(lint.stderr.is_empty(), "{lint:?}");
        for finding in String::from_utf8(lint.stdout).unwrap().lines() {
            println!("{finding}");
            let is_forced = FORCED.iter().any(|forced| finding.contains(forced));
            if !is_forced && !is_about_other_moves(finding, &level, &pack) {
                faults.push(finding.to_owned());
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// The reader takes every link for a walk. So a swim upwards is too steep or short for it, and a teleport, a flight
/// or a long fall too long.
fn is_about_other_moves(finding: &str, level: &Level, pack: &Path) -> bool {
    let way = way::read(&fs::read(pack).unwrap());
    let feet = |number: &str| {
        way.points[number.trim_end_matches([',', ')']).parse::<usize>().unwrap()].eye - 64.0 * Vec3::Z
    };
    let is_explained = |(source, target): (&str, &str)| {
        let (start, end) = (feet(source), feet(target));
        if finding.contains("error: link-length") {
            let mut sent =
                level.links.iter().filter(|it| matches!(it.kind, LinkKind::Teleport | LinkKind::Push));
            let is_fall = start.z - end.z > start.truncate().distance(end.truncate());
            return is_fall || sent.any(|link| level.waypoint(link.from).position.distance(start) < 256.0);
        }
        ["warning: climb", "warning: link-short"].iter().any(|it| finding.contains(it))
            && level.waypoint(level.nearest(start).unwrap()).tags.contains(&Tag::Water)
    };
    let links = Vec::from_iter(finding.split(' ').filter_map(|word| word.split_once('>')));
    !links.is_empty() && links.into_iter().all(is_explained)
}

#[test]
#[ignore = "needs the corpus"]
fn botrix_would_tie_each_door_to_a_link_through_it() {
    let [mut right, mut untied, mut wrong] = [0; 3];
    for path in maps_for(PackTarget::Botrix) {
        let (level, map) = (level_of(&path), MapFile::read(&path).unwrap().parse().unwrap());
        let way = way::read(&fs::read(pack_of(&level)).unwrap());
        // Its lines are stopped by the world alone.
        let bare = &Map { entities: Vec::new(), ..map.clone() };
        let (models, config) = (&PropModels::default(), &MapConfig::default());
        let profile = &Profile::named(&level.game).unwrap();
        let input = GenerateInput { name: "", map: bare, map_fingerprint: 0, models, profile, config };
        let world = input.map_world().unwrap().world().clone();

        let counted = map.entities.iter().filter(|entity| BOTRIX_DOORS.contains(&entity.class()));
        for (door, number) in counted.zip(1..=u8::MAX).filter(|(_, number)| !way.through(*number).is_empty())
        {
            let is_seen =
                |eye| world.is_line_clear(eye, door.origin(), Contents::SOLID, &mut SightCache::default());
            let is_through = |ends| way.through(number).contains(&ends);
            let verdict = match way.near(door.origin(), is_seen)[..] {
                [a, b, ..] if is_through([a, b]) || is_through([b, a]) => &mut right,
                [_, _, ..] => &mut wrong,
                _ => &mut untied,
            };
            *verdict += 1;
        }
    }
    println!("\ndoors tied to a link through them: {right}; to no pair: {untied}; to another pair: {wrong}");
    assert!(right > 0 && wrong == 0);
}
