//! What seals a map, and the path out of one that leaks.

use std::collections::BTreeSet;

use glam::{IVec3, Vec3};

use crate::support::*;

/// A room of 256 units, without its east wall.
fn open_room() -> String {
    let slabs = [
        ([-16, 0, 0], [0, 256, 256]),
        ([0, -16, 0], [256, 0, 256]),
        ([0, 256, 0], [256, 272, 256]),
        ([0, 0, -16], [256, 256, 0]),
        ([0, 0, 256], [256, 256, 272]),
    ];
    slabs.map(|(min, max)| block(min, max, WALL)).concat()
}

fn east_wall(material: &str) -> String {
    block([256, 0, 0], [272, 256, 256], material)
}

fn spawn() -> String {
    entity("info_player_start", &[("origin", "64 64 0")], "")
}

#[test]
fn only_solid_brushes_of_the_world_seal() {
    let leaks = |in_world: &str, entities: &str| {
        parse(&(world(&(open_room() + in_world)) + &spawn() + entities)).leak.is_some()
    };
    assert!(!leaks(&east_wall(WALL), "") && !leaks(&east_wall("tools/toolsskybox"), ""));
    assert!(
        ["tools/toolsclip", "tools/toolsinvisible", "dev/dev_water2"]
            .iter()
            .all(|material| leaks(&east_wall(material), ""))
    );
    assert!(
        ["func_detail", "func_door"].iter().all(|class| leaks("", &entity(class, &[], &east_wall(WALL))))
    );
}

#[test]
fn a_leak_is_traced_through_a_gap_of_one_unit() {
    let wall = block([256, 0, 0], [272, 200, 256], WALL) + &block([256, 201, 0], [272, 256, 256], WALL);
    let lamp = entity("light", &[("origin", "250 200 100")], "");
    let leak = parse(&(world(&(open_room() + &wall)) + &lamp + &spawn())).leak.unwrap();
    assert_eq!(leak.entity.class(), "info_player_start");
    assert!(
        leak.way.iter().any(|corner| (256.0..=272.0).contains(&corner.x) && corner.y == 200.5),
        "{:?}",
        leak.way
    );
    assert!(
        leak.way.len() <= 4 && (leak.way[leak.way.len() - 1] - 128.0).abs().max_element() > 144.0,
        "{:?}",
        leak.way
    );
}

#[test]
fn an_entity_in_the_void_leaks_and_one_in_a_wall_does_not() {
    let leaking_class = |origin| {
        let text =
            world(&(open_room() + &east_wall(WALL))) + &spawn() + &entity("light", &[("origin", origin)], "");
        parse(&text).leak.map(|leak| leak.entity.class().to_owned())
    };
    assert_eq!([leaking_class("900 0 0"), leaking_class("264 8 8")], [Some("light".into()), None]);
}

#[test]
fn a_sealed_room_stays_sealed_at_any_angle() {
    let mut random = fastrand::Rng::with_seed(1);
    for (wall, leaks) in [(east_wall(WALL), false), (String::new(), true)].iter().cycle().take(40) {
        let [angles, origin] =
            [360, 9000].map(|most| [(); 3].map(|()| random.i32(-most..most).to_string()).join(" "));
        let instance =
            entity("func_instance", &[("file", "room"), ("angles", &angles), ("origin", &origin)], "");
        let room = world(&(open_room() + wall)) + &entity("light", &[("origin", "99 99 99")], "");
        let map = read(&[("a.vmf", &(world("") + &instance)), ("room.vmf", &room)]).unwrap();
        assert_eq!(map.leak.is_some(), *leaks, "{angles} at {origin}");
    }
}

#[test]
fn the_leak_check_agrees_with_a_flood_fill_on_random_cubes() {
    let (mut random, mut sealed) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..60 {
        let cells = (0..125).map(|index| [index % 5 - 2, index / 5 % 5 - 2, index / 25 - 2]);
        let solid: BTreeSet<[i32; 3]> =
            cells.filter(|cell| *cell != [0; 3] && random.u8(..100) < 62).collect();
        let (mut seen, mut open) = (BTreeSet::new(), vec![IVec3::ZERO]);
        while let Some(cell) = open.pop() {
            if cell.abs().max_element() <= 3
                && !solid.contains(&cell.to_array())
                && seen.insert(cell.to_array())
            {
                open.extend(IVec3::AXES.into_iter().flat_map(|axis| [cell + axis, cell - axis]));
            }
        }
        let brushes: String = solid
            .iter()
            .map(|cell| block(cell.map(|at| at * 64), cell.map(|at| at * 64 + 64), WALL))
            .collect();
        let leak = parse(&(world(&brushes) + &entity("light", &[("origin", "32 32 32")], ""))).leak;
        assert_eq!(leak.is_some(), seen.contains(&[3; 3]));
        sealed += usize::from(leak.is_none());
        let is_buried = |point: Vec3| {
            [-0.5, 0.5]
                .iter()
                .all(|off| solid.contains(&((point + *off) / 64.0).floor().as_ivec3().to_array()))
                && (point.rem_euclid(Vec3::splat(64.0)) - 32.0).abs().max_element() < 31.0
        };
        for segment in leak.iter().flat_map(|leak| leak.way.windows(2)) {
            assert!(
                !(0..=50).any(|step| is_buried(segment[0].lerp(segment[1], step as f32 / 50.0))),
                "{segment:?}"
            );
        }
    }
    assert!((5..55).contains(&sealed), "{sealed}");
}
