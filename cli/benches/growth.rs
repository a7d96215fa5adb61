//! How time and memory grow with a map, how quickly what is too large is refused, and the rate of sweeps. It fails if a goal is
//! missed, and needs no corpus. `docs/performance.md` has the method.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod measuring;

use std::fs::{self, File};
use std::hint::black_box;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use glam::{Vec3, vec3};
use measuring::{BenchResult, Measurement, Rounds, best_of, floor_of, measure};
use waysmith_game::Profile;
use waysmith_level::Level;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Entity, GameFiles, MapFile, PropModels, SavedHulls};
use waysmith_physics::{DynamicLayout, Shapes, World};

const MAX_GROWTH: f64 = 12.0;
const MAX_SECONDS_TO_REFUSE: f64 = 1.0;
const MAX_MEGABYTES_TO_REFUSE: f64 = 200.0;
const ROOM: i32 = 1024;

/// Rooms in rows, each with crates and a doorway to the next in both directions.
fn town(columns: i32, rows: i32) -> Scene {
    let cells = (0..columns).flat_map(|x| (0..rows).map(move |y| (x * ROOM - 8192, y * ROOM - 8192)));
    let hall =
        Scene::default().room(cuboid([-8192, -8192, 0], [columns * ROOM - 8192, rows * ROOM - 8192, 256]));
    let furnish = |scene: Scene, (x, y): (i32, i32)| {
        let block = |scene: Scene, [left, near, right, far, top]: [i32; 5]| {
            scene.block(cuboid([x + left, y + near, 0], [x + right, y + far, top]))
        };
        let walls =
            [[0, 0, 16, 400, 256], [0, 500, 16, ROOM, 256], [0, 0, 700, 16, 256], [800, 0, ROOM, 16, 256]];
        walls.into_iter().chain([[200, 200, 300, 300, 40], [600, 500, 900, 700, 100]]).fold(scene, block)
    };
    cells.fold(hall, furnish).point("info_player_deathmatch", [-8100, -8100, 1])
}

/// A town with this many sets of a door, its button, a relay, a pickup and six lights.
fn busy_town(sets: i32) -> Scene {
    (0..sets).fold(town(10, 10), |scene, set| {
        let (x, y, turn) = (set % 10 * ROOM - 8192, set / 10 % 10 * ROOM - 8192, set / 100);
        let door = Entity::new("func_door").with("targetname", format!("door{set}")).with("wait", -1);
        let relay = Entity::new("logic_relay").with("targetname", format!("relay{set}"));
        let button = Entity::new("func_button")
            .with("spawnflags", 1025)
            .with("OnPressed", format!("relay{set},Trigger,,0,-1"));
        let (at, wall) = (y + 780, x + 100 + 160 * turn);
        let scene = scene
            .brush_entity(door.with("movedir", "-90 0 0"), cuboid([wall, at, 0], [wall + 64, at + 8, 100]))
            .brush_entity(button, cuboid([wall, y + 16, 48], [wall + 16, y + 20, 64]))
            .entity(relay.with("OnTrigger", format!("door{set},Toggle,,0,-1")), [x + 64, y + 64, 8])
            .point("item_battery", [wall, y + 420, 8]);
        (0..6).fold(scene, |scene, light| scene.point("light", [wall, y + 100 * light + 100, 200]))
    })
}

fn waypoint_gen(map: &Path) -> Command {
    // An output that is there already would be read first.
    _ = fs::remove_file(map.with_extension("json"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_waypoint-gen"));
    command.arg(map).args(["--threads", "1", "-o"]).arg(map.with_extension("json"));
    command
}

/// The runs on the two scenes are interleaved, so that a change in the host's load affects both alike.
fn growth(folder: &Path, what: &str, scenes: [Scene; 2]) -> BenchResult<bool> {
    let maps = ["small.bsp", "large.bsp"].map(|name| folder.join(name));
    for (map, scene) in maps.iter().zip(scenes) {
        fs::write(map, scene.to_bsp()?)?;
    }
    let (mut rounds, mut smalls, mut larges) = (Rounds::default(), Vec::new(), Vec::new());
    while !rounds.are_enough() {
        let [small, large] = maps.each_ref().map(|map| measure(&mut waypoint_gen(map), &[0]));
        let (small, large) = (small?, large?);
        rounds.record(&[small.cpu_seconds, large.cpu_seconds]);
        smalls.push(small);
        larges.push(large);
    }
    let best =
        |runs: Vec<Measurement>| runs.into_iter().min_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds));
    let (small, large) = best(smalls).zip(best(larges)).ok_or("no run")?;
    println!("  {} turns", rounds.taken());
    let (time, memory) = (large.cpu_seconds / small.cpu_seconds, large.megabytes / small.megabytes);
    for (map, run) in maps.iter().zip([&small, &large]) {
        let level = Level::from_json(&fs::read_to_string(map.with_extension("json"))?)?;
        let floor = floor_of(&level);
        println!(
            "  {floor:.1} million square units, {} doors: {:.2} s, {:.0} MB",
            level.doors.len(),
            run.cpu_seconds,
            run.megabytes
        );
    }
    println!(
        "Ten times the {what}: {time:.1} times the time, {memory:.1} times the memory (goal: at most {MAX_GROWTH})"
    );
    Ok(time.max(memory) <= MAX_GROWTH)
}

/// Times the refusal of inputs that exceed a limit. Each is written in pieces, since a child's peak memory starts at its
/// parent's.
fn refusals(folder: &Path) -> BenchResult<bool> {
    let instance = |file: &str| format!("entity {{ classname func_instance file {file} }}\n");
    for depth in 1..9 {
        fs::write(
            folder.join(format!("{depth}.vmf")),
            "world {}\n".to_owned() + &instance(&(depth + 1).to_string()).repeat(40),
        )?;
    }
    fs::write(folder.join("yard.bsp"), town(1, 1).to_bsp()?)?;
    let relay = "entity { classname logic_relay targetname a connections { OnSpawn \"a,Trigger,,0,-1\" } }\n";
    let cases = [
        ("waypoint-gen", "a map of 2 GiB", "huge.bsp", "", String::new(), 0),
        ("waypoint-gen", "a source of 2 GiB", "huge.vmf", "", String::new(), 0),
        ("waypoint-gen", "18 million words", "words.vmf", "world {}\n", "a{}".repeat(1000), 6000),
        ("waypoint-gen", "blocks a million deep", "deep.vmf", "", "a{".repeat(1000), 1000),
        ("waypoint-gen", "an instance of itself", "self.vmf", "world {}\n", instance("self"), 1),
        ("waypoint-gen", "instances that multiply", "many.vmf", "world {}\n", instance("1"), 1),
        ("waypoint-gen", "4 million wires", "wires.vmf", "world {}\n", relay.into(), 2000),
        ("pddl-gen", "a problem a million deep", "deep.pddl", "", "(".repeat(1000), 1000),
        (
            "pddl-gen",
            "a level file a million deep",
            "deep.json",
            "{\"format\": 1, \"x\": ",
            "[".repeat(1000),
            1000,
        ),
        ("level-build", "a spec a million deep", "deep.toml", "rooms = ", "[".repeat(1000), 1000),
        ("level-check", "a pack of 2 GiB", "huge.nav", "", String::new(), 0),
    ];
    let mut is_quick = true;
    for (program, what, name, head, piece, count) in cases {
        let mut file = File::create(folder.join(name))?;
        file.write_all(head.as_bytes())?;
        for _ in 0..count {
            file.write_all(piece.as_bytes())?;
        }
        if count == 0 {
            file.set_len(2 << 30)?;
        }
        let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_waypoint-gen")).with_file_name(program));
        let arguments = match program {
            "level-check" => ["yard.bsp", "--graph", name],
            "level-build" => [name, "-o", "out.vmf"],
            _ => [name, "-o", "out"],
        };
        let run = best_of(command.current_dir(folder).args(arguments), &[2])?;
        if !run.stderr.starts_with(&format!("error: {name}")) {
            return Err(format!("{what}: refused for another reason: {}", run.stderr).into());
        }
        let printed = String::from_iter(run.stderr.lines().next().unwrap_or_default().chars().take(100));
        println!("| {what} | {:.2} s | {:.0} MB | {printed} |", run.cpu_seconds, run.megabytes);
        is_quick &= run.cpu_seconds < MAX_SECONDS_TO_REFUSE && run.megabytes < MAX_MEGABYTES_TO_REFUSE;
    }
    Ok(is_quick)
}

/// Times a sweep forwards and a sweep down of a standing player's hull, at random places on the floor of the courtyard.
fn sweeps() -> BenchResult<()> {
    const SWEEPS: usize = 4_000_000;
    let map =
        MapFile::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/courtyard.bsp"))?.parse()?;
    let models = PropModels::load(&map.props, &map.pakfile, &GameFiles::default(), &SavedHulls::default());
    let profile = Profile::detect(&map, None);
    let world =
        World::new(Shapes { map: &map, models: &models, profile: &profile }, &DynamicLayout::default());
    let (hull, mut random) = (profile.body.hull(false), fastrand::Rng::with_seed(1));
    let above = |_| vec3(random.f32() * 2048.0, random.f32() * 1536.0, 500.0);
    let places =
        Vec::from_iter((0..1000).map(above).map(|at| world.sweep(hull, at, Vec3::NEG_Z * 1000.0).end));
    let start = Instant::now();
    for place in places.iter().cycle().take(SWEEPS / 2) {
        black_box(world.sweep(hull, world.sweep(hull, *place, Vec3::X * 16.0).end, Vec3::NEG_Z * 40.0));
    }
    println!(
        "{:.1} million sweeps a second on one thread",
        SWEEPS as f64 / start.elapsed().as_secs_f64() / 1e6
    );
    Ok(())
}

fn main() -> BenchResult<()> {
    let scratch = tempfile::tempdir()?;
    let is_met = refusals(scratch.path())?
        & growth(scratch.path(), "floor", [town(5, 5), town(10, 25)])?
        & growth(scratch.path(), "entities", [busy_town(40), busy_town(400)])?;
    sweeps()?;
    if is_met { Ok(()) } else { Err("a goal was missed".into()) }
}
