//! Small maps made of random rows of the entity table, with random flags, keys and wires. No verdict may contradict
//! the search of `playthrough`, which knows neither the level nor the planner.

use fastrand::Rng;
use glam::Vec3;
use rayon::prelude::*;
use waysmith_check::Verdict;
use waysmith_game::{Coverage, EntityClass, EntityRole, Spawnflag, TouchEffect, listed_classes};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};

use crate::mutations::cases;
use crate::playthrough::{Outcome, Stations, search};
use crate::support::{AMPLE, check_map, named, with_exit, with_input};

/// The rooms lie in a row along x, and the way through them is at this y.
const AISLE: i32 = 64;
const ROOM: i32 = 256;
const KEYS: [(&str, &[&str]); 14] = [
    ("wait", &["-1", "-1", "1", "4"]),
    ("speed", &["200", "400"]),
    ("movedir", &["-90 0 0"]),
    ("movedistance", &["112"]),
    ("distance", &["90"]),
    ("startdisabled", &["0", "0", "1"]),
    ("health", &["0", "1", "50"]),
    ("damage", &["20", "1000"]),
    ("max", &["1", "2"]),
    ("initialvalue", &["0", "1"]),
    ("comparevalue", &["0", "1"]),
    ("case01", &["1"]),
    ("refiretime", &["2"]),
    ("solidity", &["0", "0", "2"]),
];

type ClassTest = fn(&EntityClass) -> bool;

fn is_obstacle(class: &EntityClass) -> bool {
    use EntityRole::{Breakable, Brush, LinearMover, RotatingDoor, SlidingDoor, Wall};
    matches!(class.role, Breakable | Brush | LinearMover | RotatingDoor | SlidingDoor | Wall)
        || class.touch == TouchEffect::Hurt
}

fn is_control(class: &EntityClass) -> bool {
    let is_trigger = matches!(class.role, EntityRole::Trigger | EntityRole::TriggerOnce);
    class.role.is_button() || (is_trigger && class.touch == TouchEffect::Nothing)
}

fn is_logic(class: &EntityClass) -> bool {
    class.role.only_passes_signals_on() || matches!(class.role, EntityRole::Auto | EntityRole::Timer)
}

/// One in eight is of any class that `fits`, and the others of one that is modelled or inert.
fn random_entity(random: &mut Rng, name: String, fits: ClassTest) -> Entity {
    let may_be_any = random.u8(..8) == 0;
    let is_wanted = |name: &&str| {
        let class = EntityClass::named(name);
        fits(&class) && (may_be_any || class.coverage != Coverage::Unmodelled)
    };
    let class_name = random.choice(Vec::from_iter(listed_classes().filter(is_wanted))).unwrap();
    let class = EntityClass::named(class_name);
    let modelled_bits = (0..u32::BITS)
        .map(|place| 1 << place)
        .filter(|bit| class.flag_mark(*bit) == Some(Coverage::Modelled));
    let mut flags: u32 = modelled_bits.filter(|_| random.u8(..6) == 0).sum();
    if !is_obstacle(&class) || class.touch == TouchEffect::Hurt {
        flags |= class.spawnflags(&[Spawnflag::Clients, Spawnflag::UseActivates]);
    }
    let keys = KEYS.into_iter().filter(|(key, _)| class.key_mark(key) == Some(Coverage::Modelled));
    keys.fold(named(class_name, &name).with("spawnflags", flags), |entity, (key, values)| {
        entity.with(key, random.choice(values).unwrap())
    })
}

fn random_wire(random: &mut Rng, sender: &Entity, receiver: &Entity) -> Option<(&'static str, String)> {
    let output = random.choice(Vec::from_iter(EntityClass::of(sender).modelled_outputs()))?;
    let inputs = EntityClass::of(receiver).inputs().unwrap_or_default().iter().take(6).map(String::as_str);
    let input = random.choice(Vec::from_iter(inputs.chain(["kill"])))?;
    let (delay, times) = (random.choice([0, 0, 0, 2])?, random.choice([-1, -1, 1])?);
    Some((output, format!("{},{input},1,{delay},{times}", receiver.text("targetname"))))
}

fn doorway(index: usize) -> Bounds {
    let x = ROOM * (index as i32 + 1);
    cuboid([x - 4, AISLE - 32, 0], [x + 4, AISLE + 32, 112])
}

fn random_map(random: &mut Rng) -> (Scene, Stations) {
    let counts = [random.usize(1..=2), random.usize(1..=3), random.usize(0..=2), random.usize(0..=1)];
    let kinds: [(&str, ClassTest); 4] = [
        ("obstacle", is_obstacle),
        ("control", is_control),
        ("logic", is_logic),
        ("other", |class| class.role == EntityRole::Passive),
    ];
    let mut entities = Vec::new();
    for ((kind, fits), count) in kinds.into_iter().zip(counts) {
        entities.extend((0..count).map(|number| random_entity(random, format!("{kind}{number}"), fits)));
    }
    let (obstacles, controls) = (counts[0], counts[1]);
    for sender in 0..entities.len() {
        for _ in 0..if sender < obstacles { random.usize(0..=1) } else { random.usize(2..=4) } {
            let receiver =
                if random.bool() { random.usize(..obstacles) } else { random.usize(..entities.len()) };
            if let Some((output, text)) = random_wire(random, &entities[sender], &entities[receiver]) {
                entities[sender] = entities[sender].clone().with(output, text);
            }
        }
    }

    let length = ROOM * (obstacles as i32 + 1);
    let shell = Scene::default()
        .room(cuboid([0, 0, 0], [length, ROOM, 256]))
        .point("info_player_start", [40, AISLE, 1]);
    let mut scene = with_exit(shell, [length - 24, AISLE, 0]).point("weapon_crowbar", [40, AISLE, 8]);
    let mut stations = Stations {
        aisle: AISLE as f32,
        exit: Vec3::new((length - 24) as f32, AISLE as f32, 0.0),
        ..Stations::default()
    };
    for (index, entity) in entities.into_iter().enumerate() {
        if index < obstacles {
            let way = doorway(index);
            let wall = Bounds { min: way.min.with_y(0.0), max: Vec3::new(way.max.x, ROOM as f32, 256.0) };
            let hinged = entity.with_vector("origin", way.centre().with_y(way.min.y));
            scene = scene.block(wall).carve(way).brush_entity(hinged, way);
            stations.obstacles.push(way);
        } else if index < obstacles + controls {
            let x = ROOM * random.i32(0..=obstacles as i32 - 1) + 24 + 80 * (index - obstacles) as i32;
            let is_button = EntityRole::of(&entity).is_button();
            let place = if is_button {
                cuboid([x, ROOM - 2, 48], [x + 16, ROOM, 64])
            } else {
                cuboid([x, ROOM - 24, 0], [x + 16, ROOM, 128])
            };
            scene = scene.brush_entity(entity, place);
            stations.controls.push(place);
        } else {
            scene = scene.entity(entity, [ROOM / 2, ROOM / 2, 200]);
        }
    }
    (scene, stations)
}

#[test]
fn no_verdict_contradicts_a_search_over_the_simulator() {
    let judge = |seed: u64| {
        let (scene, stations) = random_map(&mut Rng::with_seed(seed));
        let map = scene.to_map().unwrap();
        let checked = check_map(&map, "", AMPLE);
        let outcome = with_input(&map, "", |input| search(&input.map_world().unwrap(), &stations));
        let is_contradicted = matches!(
            (checked.0.verdict, &outcome),
            (Verdict::Unsolvable, Outcome::Won(_)) | (Verdict::Solvable, Outcome::Exhausted)
        );
        let entities =
            Vec::from_iter(map.entities.iter().map(|entity| format!("{:?}", Vec::from_iter(entity.pairs()))));
        assert!(!is_contradicted, "seed {seed}: {outcome:?}\n{checked}\n{}", entities.join("\n"));
        (checked.0.verdict, outcome)
    };
    let results: Vec<_> = (0..cases(100)).into_par_iter().map(judge).collect();
    let won = results.iter().filter(|it| matches!(it, (Verdict::Solvable, Outcome::Won(_)))).count();
    let blocked = results.iter().filter(|it| matches!(it, (Verdict::Unsolvable, Outcome::Exhausted))).count();
    println!("of {} maps, both agree that {won} can be finished and that {blocked} cannot", results.len());
    assert!(won.min(blocked) * 6 >= results.len(), "too few are decided for the test to show anything");
}
