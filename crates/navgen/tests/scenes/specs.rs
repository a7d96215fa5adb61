//! Round trips: a map is built from a spec, and the level that is generated from it must agree with that spec.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use waysmith_level::{
    Activation, AreaConfig, DeviceInput, DeviceState, Level, Lifter, LinkKind, MapConfig, Need, Place, Tag,
    WaypointId,
};
use waysmith_mapgen::{ItemSpec, Spec, build};

use crate::support::{SceneMap, game};

#[derive(Clone, Copy, PartialEq)]
enum MapFormat {
    Vmf,
    Bsp,
}

/// Whether the generator is given the area names of the built `MAP.toml`, or must find the rooms unaided.
#[derive(Clone, Copy, PartialEq)]
enum AreaNames {
    Given,
    Withheld,
}

fn generate(spec: &Spec, format: MapFormat, names: AreaNames) -> (Level, MapConfig) {
    let built = build(spec).unwrap();
    let config = MapConfig::from_toml(&built.config_text).unwrap();
    let profile = game(config.game.as_ref().unwrap().get_ref());
    let mut map = match format {
        MapFormat::Bsp => SceneMap::of_file("a.bsp", built.vmf.to_bsp().unwrap(), &profile),
        MapFormat::Vmf => SceneMap::of_file("a.vmf", built.vmf.to_string().into(), &profile),
    };
    map.config = config.clone();
    if names == AreaNames::Withheld {
        map.config.areas.clear();
    }
    (map.generate().unwrap(), config)
}

/// Builds the map of a spec, generates its level, and asserts that the two agree.
fn check(text: &str, format: MapFormat, names: AreaNames) -> Level {
    println!("{text}");
    let written = Spec::from_toml(text).unwrap();
    let spec = build(&written).unwrap().spec.unwrap();
    let (level, config) = generate(&written, format, names);
    assert_eq!((level.areas.len(), &level.omissions), (spec.rooms.len(), &Default::default()));

    let area_and_name = |room: &AreaConfig| {
        let Place::Position(middle) = room.at.get_ref() else { panic!() };
        let nearest = level.waypoints.iter().min_by_key(|at| at.position.distance(*middle).to_bits());
        (nearest.unwrap().area, room.name.as_ref().unwrap().get_ref().clone())
    };
    let rooms: BTreeMap<u32, String> = config.areas.iter().map(area_and_name).collect();
    assert_eq!(rooms.len(), spec.rooms.len());

    let comparison = SpecComparison { spec: &spec, level: &level, rooms };
    comparison.assert_doors_and_walls();
    comparison.assert_buttons();
    comparison.assert_items();
    level
}

struct SpecComparison<'a> {
    spec: &'a Spec,
    level: &'a Level,
    /// The spec's name for each area.
    rooms: BTreeMap<u32, String>,
}

impl SpecComparison<'_> {
    fn room(&self, id: WaypointId) -> &str {
        &self.rooms[&self.level.waypoint(id).area]
    }

    /// The links between rooms must be exactly those that the doors and walls allow.
    fn assert_doors_and_walls(&self) {
        let Self { spec, level, .. } = self;
        assert_eq!(level.doors.len(), spec.doors.len());
        let mut expected = BTreeSet::new();
        for (door, wanted) in level.doors.iter().zip(&spec.doors) {
            let [a, b] = wanted.between.0.each_ref().map(|name| name.get_ref().as_str());
            assert_eq!(BTreeSet::from(door.sides.unwrap().map(|id| self.room(id))), [a, b].into());
            assert_eq!(
                (door.start == DeviceState::Open, !door.by.is_empty(), door.closes_after),
                (wanted.open, wanted.by_hand, None)
            );
            expected.extend([(a, b, "door"), (b, a, "door")]);
        }
        for wall in &spec.walls {
            let [low, high] = [&wall.low, &wall.high].map(|name| name.get_ref().as_str());
            expected.insert((high, low, "drop"));
            if !spec.boxes.is_empty() {
                expected.insert((low, high, "climb"));
            }
        }
        let found =
            level.links.iter().filter(|link| self.room(link.from) != self.room(link.to)).map(|link| {
                let is_door =
                    matches!(link.needs.as_slice(), [Need::Door { .. }]) && link.kind == LinkKind::Walk;
                (self.room(link.from), self.room(link.to), if is_door { "door" } else { link.kind.name() })
            });
        assert_eq!(&BTreeSet::from_iter(found) ^ &expected, BTreeSet::new());
    }

    fn assert_buttons(&self) {
        let Self { spec, level, .. } = self;
        assert_eq!(level.buttons.len(), spec.buttons.len());
        for (button, wanted) in level.buttons.iter().zip(&spec.buttons) {
            let room = wanted.room.as_ref().or(wanted.shot_from.as_ref()).unwrap();
            let found_rooms = BTreeSet::from_iter(button.waypoints.iter().map(|id| self.room(*id)));
            assert_eq!(found_rooms, [room.get_ref().as_str()].into());
            let activation = if wanted.room.is_some() { Activation::Use } else { Activation::Shoot };
            assert_eq!((&button.by[..], button.once), (&[activation][..], wanted.once));

            let found_effects = button
                .effects
                .iter()
                .map(|effect| (level.doors[effect.door.unwrap() as usize].label.name.clone(), effect.input));
            let doors_by_input = [
                (&wanted.toggles, DeviceInput::Toggle),
                (&wanted.opens, DeviceInput::Open),
                (&wanted.closes, DeviceInput::Close),
            ];
            let wanted_effects = doors_by_input
                .into_iter()
                .flat_map(|(doors, input)| doors.iter().map(move |door| (door.to_string(), input)));
            assert_eq!(BTreeSet::from_iter(found_effects), BTreeSet::from_iter(wanted_effects));
        }
    }

    /// Spawns, boxes, the goal and weapons must be in their rooms.
    fn assert_items(&self) {
        let Self { spec, level, .. } = self;
        let rooms_of = |items: &[ItemSpec]| Vec::from_iter(items.iter().map(|item| item.room.to_string()));
        assert_eq!(
            Vec::from_iter(level.players.starts.iter().map(|id| self.room(*id))),
            Vec::from_iter(spec.spawns.iter().map(|spawn| spawn.room.to_string()))
        );
        assert_eq!(
            Vec::from_iter(level.boxes.iter().map(|loose| self.room(loose.waypoint.unwrap()))),
            rooms_of(&spec.boxes)
        );
        assert_eq!(
            level.goal.as_ref().map(|goal| self.room(goal.waypoint.unwrap()).to_owned()),
            spec.goal.as_ref().map(|goal| goal.to_string())
        );
        let pickups = level.waypoints.iter().flat_map(|at| {
            let classes = at.tags.iter().filter_map(Tag::pickup_class);
            classes.map(|class| (class.to_owned(), self.rooms[&at.area].clone()))
        });
        let weapons = spec.weapons.iter().map(|weapon| (weapon.class.to_string(), weapon.room.to_string()));
        assert_eq!(BTreeSet::from_iter(pickups), BTreeSet::from_iter(weapons));
    }
}

#[test]
fn the_thesis_maze_is_found_in_its_source_and_in_its_compiled_map() {
    for format in [MapFormat::Vmf, MapFormat::Bsp] {
        let level =
            check(include_str!("../../../../examples/thesis-maze/spec.toml"), format, AreaNames::Withheld);
        let climbs = level.links.iter().filter(|link| link.kind == LinkKind::Climb).count();
        assert_eq!(
            [level.areas.len(), level.doors.len(), level.buttons.len(), climbs, level.boxes.len()],
            [13, 10, 10, 2, 2]
        );
        assert!(level.players.needs_scope && level.players.weapons.is_empty());
        assert!(level.boxes.iter().all(|loose| loose.lifted_by == Some(Lifter::GravityGun)));
    }
}

#[test]
fn no_jump_leads_from_one_ledge_of_a_room_to_another() {
    for size in ["[1, 1]", "[2, 1]"] {
        let rooms: String = (0..4).map(|room| format!("{{name = 'r{room}'}},")).collect();
        let walls: String = (0..4).map(|room| format!("{{low = 'pit', high = 'r{room}'}},")).collect();
        let header = "game = 'hl2dm'\nspawns = [{room = 'pit'}]\nboxes = [{room = 'pit'}]";
        check(
            &format!("{header}\nrooms = [{{name = 'pit', size = {size}}}, {rooms}]\nwalls = [{walls}]"),
            MapFormat::Vmf,
            AreaNames::Given,
        );
    }
}

#[test]
fn every_wall_is_climbed_though_other_walls_lead_around_it() {
    check("[maze]\nseed = 6\nrooms = 9\nwalls = 12", MapFormat::Vmf, AreaNames::Withheld);
}

/// Whether one player reaches the goal, who carries the first room's box and opens each door once its button is
/// reached. Each door of a maze's spanning tree has one button, so closing a door never helps.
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
        let usable =
            level.links.iter().filter(|link| reached.contains(&link.from) && link.needs.iter().all(is_met));
        let new: Vec<WaypointId> = usable.map(|link| link.to).filter(|to| !reached.contains(to)).collect();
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
        let format = if seed % 2 == 0 { MapFormat::Bsp } else { MapFormat::Vmf };
        let level = check(&text, format, AreaNames::Withheld);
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
            let (key, room) =
                (if random.u8(..5) == 0 && door == 0 { "shot_from" } else { "room" }, random.usize(..count));
            let input = if open { "closes" } else { random.choice(["toggles", "opens"]).unwrap() };
            text += &format!("[[doors]]\nbetween = ['r{a}', 'r{b}']\nopen = {open}\nby_hand = {by_hand}\n");
            text += &format!("[[buttons]]\n{key} = 'r{room}'\n{input} = ['door{door}']\nonce = {once}\n");
        }
        check(&text, MapFormat::Vmf, AreaNames::Given);
    }
}

#[test]
fn on_an_island_the_teams_have_bases_and_walk_to_each_other() {
    for (seed, game) in ["hl2dm", "css", "tf2"].into_iter().enumerate() {
        let spec =
            Spec::from_toml(&format!("game = '{game}'\n[arena]\nseed = {seed}\nsize = 3072\nteam_size = 3"))
                .unwrap();
        let format = if seed == 0 { MapFormat::Bsp } else { MapFormat::Vmf };
        let (level, _) = generate(&spec, format, AreaNames::Withheld);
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
        let [first, second] = [2, 3].map(of_team);
        let mut reached = BTreeSet::new();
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
