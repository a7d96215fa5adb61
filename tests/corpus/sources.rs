//! Hammer sources against what Valve's compiler made of them, and the thesis maze against its facts.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{Ability, Activation, Level, LinkKind, SourceLocation, Tag, WaypointId};

use crate::support::{corpus, level_of, scratch, source_maps, succeed};

fn generated(map: &Path, folder: &Path) -> Level {
    let output = folder.join("level.json");
    succeed(Command::new(env!("CARGO_BIN_EXE_waypoint-gen")).arg(map).arg("-o").arg(&output));
    Level::from_json(&fs::read_to_string(output).unwrap()).unwrap()
}

/// The share of one level's waypoints that have one of the other's near them, as the judge counts it.
fn covered(of: &Level, by: &Level) -> f32 {
    let is_near = |offset: Vec3| offset.xy().length() <= 128.0 && offset.z.abs() <= 40.0;
    let near = of
        .waypoints
        .iter()
        .filter(|at| by.waypoints.iter().any(|other| is_near(other.position - at.position)));
    100.0 * near.count() as f32 / of.waypoints.len() as f32
}

fn take_control_corners(level: &mut Level) -> Vec<Vec3> {
    let controls = level.buttons.iter_mut().chain(&mut level.triggers);
    controls.filter_map(|control| control.bounds.take()).flatten().collect()
}

/// All of it, to a tenth of a unit, but for the lines that only a source knows.
fn entity_io(mut level: Level) -> String {
    let labels = level.devices.iter_mut().map(|device| &mut device.label);
    let labels = labels.chain(level.doors.iter_mut().map(|door| &mut door.label));
    for label in
        labels.chain(level.buttons.iter_mut().chain(&mut level.triggers).map(|control| &mut control.label))
    {
        label.source = SourceLocation { hammer_id: label.source.hammer_id, ..SourceLocation::default() };
    }
    format!(
        "{:#.1?}",
        (level.devices, level.wires, level.unknowns, level.doors, level.buttons, level.triggers)
    )
}

#[test]
#[ignore = "needs the corpus"]
fn a_source_gives_what_its_compiled_map_gives() {
    println!("\n| Map | Doors | Buttons | Wires | Source covered | Compiled map covered | Leaks |");
    let (folder, mut same) = (scratch("sources"), 0);
    for path in source_maps().into_iter().filter(|path| path.with_extension("vmf").exists()) {
        let (source, compiled) = (generated(&path.with_extension("vmf"), &folder), level_of(&path));
        let (shares, leaks) =
            ([covered(&source, &compiled), covered(&compiled, &source)], source.omissions.leak.is_some());
        let (doors, buttons, wires) = (source.doors.len(), source.buttons.len(), source.wires.len());
        println!(
            "| {} | {doors} | {buttons} | {wires} | {:.1}% | {:.1}% | {leaks} |",
            source.map, shares[0], shares[1]
        );

        // The compiler works out no visibility for a map that leaks.
        let (bytes, text) = (fs::read(&path).unwrap(), fs::read(path.with_extension("vmf")).unwrap());
        assert_eq!(leaks, bytes[8 + 4 * 16 + 4..][..4] == [0; 4], "{path:?}");
        let revision = u32::from_le_bytes(bytes[8 + 64 * 16..][..4].try_into().unwrap());
        if String::from_utf8_lossy(&text).contains(&format!("\"mapversion\" \"{revision}\"")) {
            assert!(shares.iter().all(|share| *share >= 98.0), "{path:?}");
            let (mut source, mut compiled) = (source, compiled);
            // The compiler's bevels give a slanted brush bounds that differ from its corners' by up to a unit.
            let corners =
                take_control_corners(&mut source).into_iter().zip(take_control_corners(&mut compiled));
            for (ours, theirs) in corners {
                assert!(ours.abs_diff_eq(theirs, 1.0), "{path:?}: {ours} {theirs}");
            }
            let (source, compiled) = (entity_io(source), entity_io(compiled));
            let difference =
                source.lines().zip(compiled.lines()).enumerate().find(|(_, (ours, theirs))| ours != theirs);
            assert!(source == compiled, "{path:?}: {difference:?}");
            same += 1;
        }
    }
    assert!(same >= 5, "{same}");
}

/// A level in the words of `bots-domain`, with the thesis's numbers for the areas.
fn facts(level: &Level) -> BTreeSet<String> {
    const AREAS: &str = "respawn1 respawn2 crossbow button5 button4 button3 gravity-gun button1 shoot-button wall1 high wall2 goal";
    let area = |id: WaypointId| {
        let name = &level.areas[level.waypoint(id).area as usize].name;
        format!("area{}", 1 + AREAS.split(' ').position(|known| format!("area-{known}") == *name).unwrap())
    };
    let mut facts = BTreeSet::new();
    for (number, start) in level.players.starts.iter().enumerate() {
        let goal = area(level.goal.as_ref().unwrap().waypoint.unwrap());
        facts.extend([format!("at bot{number} {}", area(*start)), format!("at bot{number} {goal}")]);
    }
    for (number, door) in level.doors.iter().enumerate() {
        facts.insert(format!("between door{number} {}", door.sides.unwrap().map(area).join(" ")));
    }
    for (number, button) in level.buttons.iter().enumerate() {
        let verb = if button.by == [Activation::Shoot] { "can-shoot" } else { "button-at" };
        facts.extend(button.waypoints.iter().map(|id| format!("{verb} button{number} {}", area(*id))));
        let doors: String =
            button.effects.iter().map(|effect| format!(" door{}", effect.door.unwrap())).collect();
        facts.insert(format!("toggle button{number}{doors}"));
    }
    facts.extend(
        level
            .boxes
            .iter()
            .zip(0..)
            .map(|(loose, number)| format!("box-at box{number} {}", area(loose.waypoint.unwrap()))),
    );
    let climbs = level.links.iter().filter(|link| link.kind == LinkKind::Climb);
    facts.extend(climbs.map(|link| format!("wall {} {}", area(link.from), area(link.to))));
    for (id, at) in (0..).map(WaypointId).zip(&level.waypoints) {
        for tag in &at.tags {
            if let Tag::Weapon { ability, .. } = tag {
                let (number, kind) =
                    if *ability == Some(Ability::Scope) { (0, "sniper-weapon") } else { (1, "physcannon") };
                facts.extend([
                    format!("{kind} weapon{number}"),
                    format!("weapon-at weapon{number} {}", area(id)),
                ]);
            }
        }
    }
    facts.iter().map(|fact| unordered(fact)).collect()
}

/// Only a wall has a direction.
fn unordered(fact: &str) -> String {
    let words = BTreeSet::from_iter(fact.split_whitespace());
    if words.contains("wall") { fact.into() } else { Vec::from_iter(words).join(" ") }
}

#[test]
#[ignore = "needs the corpus"]
fn the_thesis_maze_has_the_facts_of_appendix_d_and_no_others() {
    let problem = fs::read_to_string(corpus().join("thesis/appendix-d.pddl")).unwrap();
    let stated =
        problem.split_once("(:init").unwrap().1.split('(').filter_map(|part| Some(part.split_once(')')?.0));
    let stated: BTreeSet<String> = stated.filter(|fact| !fact.starts_with("empty")).map(unordered).collect();
    let (spec, folder) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/thesis-maze/spec.toml"), scratch("thesis"));
    for map in ["maze.vmf", "maze.bsp"].map(|name| folder.join(name)) {
        succeed(Command::new(env!("CARGO_BIN_EXE_level-build")).arg(&spec).arg("-o").arg(&map));
        assert_eq!(facts(&generated(&map, &folder)), stated);
    }
}
