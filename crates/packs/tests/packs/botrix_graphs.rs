//! What a pack for Botrix keeps and leaves out, on small levels that are built in the tests.

use glam::{Vec3, vec3};
use waysmith_level::LinkKind::{self, Crouch, CrouchJump, Drop, Ladder, Swim, Teleport, Walk};
use waysmith_level::{Level, Link, Tag, Technique, Waypoint, WaypointId};
use waysmith_packs::{Export, PackError, PackOrigin, PackTarget, Unusable};

use crate::way::read;

/// Enough for a pack with no padding.
const ROW: u32 = 70;

fn export(level: &Level) -> Result<Export, PackError> {
    waysmith_packs::export(level, PackTarget::Botrix)
}

fn place(level: &mut Level, position: Vec3, tags: &[Tag]) -> u32 {
    level.waypoints.push(Waypoint { position, area: 0, tags: tags.to_vec() });
    level.waypoints.len() as u32 - 1
}

fn link(level: &mut Level, from: u32, to: u32, kind: LinkKind) -> &mut Link {
    level.links.push(Link::plain(WaypointId(from), WaypointId(to), kind));
    level.links.last_mut().unwrap()
}

fn both_ways(level: &mut Level, a: u32, b: u32, kind: LinkKind) {
    link(level, a, b, kind);
    link(level, b, a, kind);
}

fn spawn() -> [Tag; 1] {
    [Tag::Spawn { class: "info_player_start".into(), team: None }]
}

/// Waypoints 100 apart along X, with a spawn at the origin.
fn row(length: u32) -> Level {
    let mut level = Level { map: "DM_Row".into(), ..Level::default() };
    place(&mut level, Vec3::ZERO, &spawn());
    for id in 1..length {
        place(&mut level, Vec3::X * 100.0 * id as f32, &[]);
        both_ways(&mut level, id - 1, id, Walk);
    }
    level
}

#[test]
fn waypoints_are_at_the_games_eye_height() {
    for (width, standing, crouched) in [(32.0, 64.0, 36.0), (48.0, 68.0, 48.0)] {
        let mut level = row(ROW);
        level.player.width = width;
        level.waypoints[1].tags.push(Tag::Crouch);
        let bytes = export(&level).unwrap().bytes;
        assert!(bytes[4..].starts_with(b"dm_row\0"));
        assert_eq!((read(&bytes).points[0].eye.z, read(&bytes).points[1].eye.z), (standing, crouched));
    }
}

#[test]
fn moves_become_flags_and_a_jump_gets_a_waypoint_where_it_takes_off() {
    let mut level = row(ROW);
    let ledge = place(
        &mut level,
        vec3(0.0, 120.0, 48.0),
        &[Tag::Weapon { class: "weapon_357".into(), ability: None }],
    );
    let rung = place(&mut level, vec3(0.0, -40.0, 4.0), &[Tag::Ladder]);
    let jump = link(&mut level, 0, ledge, CrouchJump);
    jump.technique.jump_at = Some(0.3);
    jump.take_off = Some(vec3(0.0, 50.0, 0.0));
    link(&mut level, ledge, 0, Drop);
    link(&mut level, ledge, 1, Crouch);
    both_ways(&mut level, 0, rung, Ladder);
    let way = read(&export(&level).unwrap().bytes);
    let take_off = rung + 1;
    assert_eq!(way.points[take_off as usize].eye, vec3(0.0, 55.0, 64.0));
    for expected in [
        (0, 1, 0, 0),
        (0, take_off, 0, 0),
        (take_off, ledge, 0x2, 0x0A00),
        (ledge, 0, 0, 0),
        (ledge, 1, 0x1, 0),
        (0, rung, 0x10, 0),
    ] {
        assert!(way.links.contains(&expected), "{expected:?}");
    }
    assert_eq!((way.points[ledge as usize].flags, way.points[rung as usize].flags), (0x8, 0x2000));
}

#[test]
fn sight_becomes_a_symmetric_table_with_its_diagonal_set() {
    let mut level = row(ROW);
    level.sight = vec![vec![[WaypointId(8), WaypointId(9)]]];
    let table = read(&export(&level).unwrap().bytes).visibility;
    let sees = |from: usize, to: usize| table[from * 9 + to / 8] >> (to % 8) & 1 == 1;
    assert!(sees(0, 8) && sees(9, 0) && sees(69, 69));
    assert_eq!(table.iter().map(|byte| byte.count_ones()).sum::<u32>(), ROW + 4);
}

#[test]
fn what_only_impossible_moves_reach_is_left_out_and_reported() {
    let mut level = row(ROW);
    let [pool, vault, ledge, pit] =
        [0, 1, 2, 3].map(|index| place(&mut level, vec3(100.0 * index as f32, 100.0, 0.0), &[]));
    both_ways(&mut level, 0, pool, Swim);
    link(&mut level, 1, vault, Teleport);
    link(&mut level, 2, ledge, CrouchJump).technique =
        Technique { sprint: true, jump_at: Some(0.2), ..Technique::default() };
    link(&mut level, ledge, 2, Drop);
    link(&mut level, 3, pit, Drop);
    let report = export(&level).unwrap().report;
    assert_eq!(
        (report.waypoints, report.unreachable_waypoints, report.trapped_waypoints),
        (ROW as usize + 1, 1, 2)
    );
    assert_eq!(report.unusable_links, [(Unusable::Sprint, 1)].into());
}

#[test]
fn a_harmful_drop_stays_only_where_there_is_no_other_way_down() {
    let has_drop = |tags: &[Tag], has_way_up: bool, has_way_down: bool| {
        let mut level = row(ROW);
        let roof = place(&mut level, vec3(0.0, 60.0, 240.0), tags);
        link(&mut level, roof, 0, Drop).damage = 10;
        for (wanted, from, to) in [(has_way_up, 0, roof), (has_way_down, roof, 1)] {
            if wanted {
                link(&mut level, from, to, Ladder);
            }
        }
        // The ladder down must be no risk itself.
        level.waypoints[1].position = vec3(50.0, 60.0, 0.0);
        read(&export(&level).unwrap().bytes).links.iter().any(|(_, _, flags, _)| flags & 0x40 != 0)
    };
    assert!(has_drop(&spawn(), false, false) && has_drop(&[], true, false));
    assert!(!has_drop(&spawn(), false, true) && !has_drop(&[], true, true));
}

#[test]
fn a_spawn_room_may_be_left_for_good_but_a_large_play_area_is_not_given_up_for_a_pit() {
    for (upper, kept) in [(ROW, ROW + 300), (260, 260)] {
        let mut level = row(upper);
        for waypoint in &mut level.waypoints {
            waypoint.position /= 2.0;
        }
        for step in 0..300 {
            let id = place(&mut level, vec3(50.0 * step as f32, 50.0, -100.0), &[]);
            if step == 0 {
                link(&mut level, 0, id, Drop);
            } else {
                both_ways(&mut level, id - 1, id, Walk);
            }
        }
        assert_eq!(export(&level).unwrap().report.waypoints, kept as usize);
    }
}

#[test]
fn a_small_level_is_padded_to_65_along_its_own_links() {
    for length in [2, 5, 30, 64] {
        let way = read(&export(&row(length)).unwrap().bytes);
        assert_eq!(way.points.len(), 65);
        assert!(
            way.points
                .iter()
                .all(|point| point.eye.y == 0.0 && (0.0..=100.0 * (length - 1) as f32).contains(&point.eye.x))
        );
        assert!(
            (0..65)
                .all(|id| way.links.iter().any(|link| link.0 == id)
                    && way.links.iter().any(|link| link.1 == id))
        );
        assert!(
            way.links
                .iter()
                .all(|(from, to, ..)| way.points[*from as usize].eye.distance(way.points[*to as usize].eye)
                    > 12.25)
        );
    }
}

#[test]
fn a_level_with_no_route_is_an_error() {
    assert!(matches!(export(&row(1)), Err(PackError::NoRoute)));
}

#[test]
fn an_export_is_recognised_until_it_is_edited() {
    let mut level = row(ROW);
    level.set_fingerprint("first");
    let mut bytes = export(&level).unwrap().bytes;
    assert_eq!(
        (PackOrigin::of(&bytes, &waysmith_packs::untried("first")), PackOrigin::of(&bytes, "first")),
        (PackOrigin::ThisLevel, PackOrigin::AnotherLevel)
    );
    bytes[90] ^= 1;
    assert_eq!(
        (PackOrigin::of(&bytes, "first"), PackOrigin::of(b"BtxW", "first")),
        (PackOrigin::Unknown, PackOrigin::Unknown)
    );
}
