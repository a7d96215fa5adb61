//! Built maps: from geometry and entities alone, the level is what the spec says.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use waysmith_level::{
    Activation, DeviceInput, DeviceState, Level, LinkKind, MapConfig, Need, Tag, WaypointId,
};
use waysmith_mapgen::{ItemSpec, Spec, build};

use crate::support::{Built, game};

fn generate(spec: &Spec, as_bsp: bool, with_names: bool) -> (Level, MapConfig) {
    let built = build(spec).unwrap();
    let author = MapConfig::from_toml(&built.author_file).unwrap();
    let profile = game(author.game.as_ref().unwrap().get_ref());
    let mut map = match as_bsp {
        true => Built::of_file("a.bsp", built.source.to_bsp().unwrap(), &profile),
        false => Built::of_file("a.vmf", built.source.to_string().into(), &profile),
    };
    map.author =
        MapConfig { areas: if with_names { author.areas.clone() } else { Vec::new() }, ..author.clone() };
    (map.generate().unwrap(), author)
}

/// Without names, the areas must come out right unaided.
fn check(text: &str, as_bsp: bool, with_names: bool) -> Level {
    println!("{text}");
    let written = Spec::from_toml(text).unwrap();
    let (spec, (level, author)) =
        (build(&written).unwrap().spec.unwrap(), generate(&written, as_bsp, with_names));
    assert_eq!((level.areas.len(), &level.omissions), (spec.rooms.len(), &Default::default()));

    let area_of = |room: &waysmith_level::AreaChoice| {
        let waysmith_level::Place::Position(middle) = room.at.get_ref() else { panic!() };
        let nearest = level.waypoints.iter().min_by_key(|at| at.position.distance(*middle).to_bits());
        (nearest.unwrap().area, room.name.as_ref().unwrap().get_ref().clone())
    };
    let rooms: BTreeMap<u32, String> = author.areas.iter().map(area_of).collect();
    assert_eq!(rooms.len(), spec.rooms.len());
    let room = |id: WaypointId| rooms[&level.waypoint(id).area].as_str();
    let homes = |things: &[ItemSpec]| Vec::from_iter(things.iter().map(|thing| thing.room.to_string()));

    assert_eq!((level.doors.len(), level.buttons.len()), (spec.doors.len(), spec.buttons.len()));
    let mut crossings = BTreeSet::new();
    for (door, wanted) in level.doors.iter().zip(&spec.doors) {
        let [a, b] = wanted.between.0.each_ref().map(|name| name.get_ref().as_str());
        assert_eq!(BTreeSet::from(door.sides.unwrap().map(room)), [a, b].into());
        assert_eq!(
            (door.start == DeviceState::Open, !door.by.is_empty(), door.closes_after),
            (wanted.open, wanted.by_hand, None)
        );
        crossings.extend([(a, b, "door"), (b, a, "door")]);
    }
    for wall in &spec.walls {
        let [low, high] = [&wall.low, &wall.high].map(|name| name.get_ref().as_str());
        crossings.insert((high, low, "drop"));
        crossings.extend((!spec.boxes.is_empty()).then_some((low, high, "climb")));
    }
    let found = level.links.iter().filter(|link| room(link.from) != room(link.to)).map(|link| {
        let is_door = matches!(link.needs.as_slice(), [Need::Door { .. }]) && link.kind == LinkKind::Walk;
        (room(link.from), room(link.to), if is_door { "door" } else { link.kind.name() })
    });
    assert_eq!(&BTreeSet::from_iter(found) ^ &crossings, BTreeSet::new());

    for (button, wanted) in level.buttons.iter().zip(&spec.buttons) {
        let home = wanted.room.as_ref().or(wanted.shot_from.as_ref()).unwrap();
        assert_eq!(
            BTreeSet::from_iter(button.waypoints.iter().map(|id| room(*id))),
            [home.get_ref().as_str()].into()
        );
        assert_eq!(
            (&button.by[..], button.once),
            (&[if wanted.room.is_some() { Activation::Use } else { Activation::Shoot }][..], wanted.once)
        );
        let effects = button
            .effects
            .iter()
            .map(|effect| (level.doors[effect.door.unwrap() as usize].label.name.clone(), effect.input));
        let lists = [
            (&wanted.toggles, DeviceInput::Toggle),
            (&wanted.opens, DeviceInput::Open),
            (&wanted.closes, DeviceInput::Close),
        ];
        let wiring = lists
            .into_iter()
            .flat_map(|(doors, input)| doors.iter().map(move |door| (door.to_string(), input)));
        assert_eq!(BTreeSet::from_iter(effects), BTreeSet::from_iter(wiring));
    }

    assert_eq!(Vec::from_iter(level.players.starts.iter().map(|id| room(*id))), homes(&spec.spawns));
    assert_eq!(
        Vec::from_iter(level.boxes.iter().map(|loose| room(loose.waypoint.unwrap()))),
        homes(&spec.boxes)
    );
    assert_eq!(
        level.goal.as_ref().map(|goal| room(goal.waypoint.unwrap()).to_owned()),
        spec.goal.map(|goal| goal.to_string())
    );
    let pickups = level.waypoints.iter().flat_map(|at| {
        at.tags.iter().filter_map(Tag::pickup_class).map(|class| (class.to_owned(), rooms[&at.area].clone()))
    });
    let weapons = spec.weapons.iter().map(|weapon| (weapon.class.to_string(), weapon.room.to_string()));
    assert_eq!(BTreeSet::from_iter(pickups), BTreeSet::from_iter(weapons));
    level
}

#[test]
fn the_thesis_maze_is_found_in_its_source_and_in_its_compiled_map() {
    for as_bsp in [false, true] {
        let level = check(include_str!("../../../../examples/thesis-maze/spec.toml"), as_bsp, false);
        let climbs = level.links.iter().filter(|link| link.kind == LinkKind::Climb).count();
        assert_eq!(
            [level.areas.len(), level.doors.len(), level.buttons.len(), climbs, level.boxes.len()],
            [13, 10, 10, 2, 2]
        );
        assert!(level.players.needs_scope && level.players.weapons.is_empty());
        assert!(level.boxes.iter().all(|loose| loose.lifted_by == Some(waysmith_level::Lifter::GravityGun)));
    }
}

#[test]
fn no_jump_leads_from_one_ledge_of_a_room_to_another() {
    for size in ["[1, 1]", "[2, 1]"] {
        let rooms: String = (0..4).map(|room| format!("{{name = 'r{room}'}},")).collect();
        let walls: String = (0..4).map(|room| format!("{{low = 'pit', high = 'r{room}'}},")).collect();
        let things = "game = 'hl2dm'\nspawns = [{room = 'pit'}]\nboxes = [{room = 'pit'}]";
        check(
            &format!("{things}\nrooms = [{{name = 'pit', size = {size}}}, {rooms}]\nwalls = [{walls}]"),
            false,
            true,
        );
    }
}

#[test]
fn every_wall_is_climbed_though_other_walls_lead_round_it() {
    check("[maze]\nseed = 6\nrooms = 9\nwalls = 12", false, false);
}

/// Whether one player gets to the goal who opens a door once its button is reached, and who has the
/// first room's box with them. Each door of a maze's tree has one button, so this never gains by closing.
fn can_be_finished(level: &Level) -> bool {
    let mut reached = BTreeSet::from([level.players.starts[0]]);
    loop {
        let is_pressed =
            |button: &u32| level.buttons[*button as usize].waypoints.iter().any(|id| reached.contains(id));
        let is_met = |need: &Need| match need {
            Need::Door { door, .. } => {
                matches!(level.doors[*door as usize].buttons.as_slice(), [only] if is_pressed(only))
            }
            _ => true,
        };
        let ways =
            level.links.iter().filter(|link| reached.contains(&link.from) && link.needs.iter().all(is_met));
        let new: Vec<WaypointId> = ways.map(|link| link.to).filter(|to| !reached.contains(to)).collect();
        if new.is_empty() {
            return reached.contains(&level.goal.as_ref().unwrap().waypoint.unwrap());
        }
        reached.extend(new);
    }
}

fn cases(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("WAYSMITH_CASES").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn random_mazes_are_recovered_and_can_be_finished() {
    for seed in cases(40) {
        let mut random = Rng::with_seed(seed);
        let rooms = random.u32(2..=20);
        let (walls, loops) = (random.u32(..=rooms / 3), random.u32(..=rooms / 6));
        let (doors, boxes, shot) = (rooms - 1 - walls + loops, random.u32(..=2), random.u32(..=rooms / 4));
        let text = format!(
            "[maze]\nseed = {seed}\nrooms = {rooms}\ndoors = {doors}\nwalls = {walls}\nboxes = {boxes}\nshot_buttons = {shot}"
        );
        let level = check(&text, seed % 2 == 0, false);
        assert_eq!(
            [level.areas.len(), level.doors.len(), level.boxes.len()],
            [rooms, doors, boxes].map(|count| count as usize)
        );
        assert!(can_be_finished(&level));
    }
}

#[test]
fn random_specs_with_no_positions_are_laid_out_and_recovered() {
    for seed in cases(16) {
        let mut random = Rng::with_seed(seed);
        // Each room goes into a triangle of earlier ones, so no two doors need cross.
        let (count, mut triangles, mut doors) =
            (random.usize(3..=8), vec![[0, 1, 2]], vec![(0, 1), (1, 2), (0, 2)]);
        for room in 3..count {
            let [a, b, c] = triangles.swap_remove(random.usize(..triangles.len()));
            triangles.extend([[a, b, room], [b, c, room], [c, a, room]]);
            doors.extend([a, b, c].into_iter().take(random.usize(1..=2)).map(|other| (other, room)));
        }
        let mut text = String::from("game = 'hl2dm'\ngoal = 'r2'\nspawns = [{room = 'r0'}]\n");
        for room in 0..count {
            text += &format!(
                "[[rooms]]\nname = 'r{room}'\n{}",
                if random.u8(..5) == 0 { "size = [2, 2]\n" } else { "" }
            );
        }
        for (door, (a, b)) in doors.into_iter().enumerate() {
            let [open, by_hand, once] = [(); 3].map(|()| random.u8(..4) == 0);
            let (means, home) =
                (if random.u8(..5) == 0 && door == 0 { "shot_from" } else { "room" }, random.usize(..count));
            let input = if open { "closes" } else { random.choice(["toggles", "opens"]).unwrap() };
            text += &format!("[[doors]]\nbetween = ['r{a}', 'r{b}']\nopen = {open}\nby_hand = {by_hand}\n");
            text += &format!("[[buttons]]\n{means} = 'r{home}'\n{input} = ['door{door}']\nonce = {once}\n");
        }
        check(&text, false, true);
    }
}

#[test]
fn on_an_island_the_teams_have_bases_and_walk_to_each_other() {
    for (seed, game) in ["hl2dm", "css", "tf2"].into_iter().enumerate() {
        let spec =
            Spec::from_toml(&format!("game = '{game}'\n[arena]\nseed = {seed}\nsize = 3072\nteam_size = 3"))
                .unwrap();
        let (level, _) = generate(&spec, seed == 0, false);
        let of_team = |number| {
            let is_its_own = move |tag: &Tag| matches!(tag, Tag::Spawn { team, .. } if *team == Some(number));
            Vec::from_iter(
                (0..)
                    .map(WaypointId)
                    .zip(&level.waypoints)
                    .filter(|(_, at)| at.tags.iter().any(is_its_own))
                    .map(|(id, _)| id),
            )
        };
        let ([first, second], mut reached) = ([2, 3].map(of_team), BTreeSet::new());
        let mut open = vec![first[0]];
        while let Some(at) = open.pop() {
            let walks = level.links.iter().filter(|link| link.from == at && link.kind == LinkKind::Walk);
            open.extend(walks.map(|link| link.to).filter(|to| reached.insert(*to)));
        }
        assert!(
            first.len() == 3
                && second.len() == 3
                && first.iter().chain(&second).all(|id| reached.contains(id))
        );
        assert_ne!(level.waypoint(first[0]).area, level.waypoint(second[0]).area);
        assert!(
            level.links.iter().any(|link| link.kind == LinkKind::Swim)
                && level.omissions == Default::default()
        );
    }
}
