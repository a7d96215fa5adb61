//! Graphs that are drawn here, with one sort of fault each, and their repair.

use glam::IVec3;
use waysmith_check::{Finding, Verdict, audit, repair};
use waysmith_level::{EdgeMove, GraphEdge, GraphNode, Level, NodeFlag, WaypointGraph};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_navgen::generate;
use waysmith_packs::nav::Layout;
use waysmith_packs::{Pack, PackTarget, build_pack, convert};

use crate::support::{Checked, hall, with_input};

const GAME: &str = "game = 'hl2dm'";
const COLUMNS: usize = 11;

/// A wall from 560 to 576 that is open above y = 400, and a crate of 80 in a corner.
fn yard() -> Scene {
    hall(1150, 700).block(cuboid([560, 0, 0], [576, 400, 448])).block(cuboid([1050, 0, 0], [1150, 100, 80]))
}

struct Drawn(WaypointGraph);

impl Drawn {
    /// A grid over the whole yard, with no fault.
    fn sound() -> Self {
        let mut drawn = Self(WaypointGraph::default());
        for (row, column) in itertools::iproduct!(0..6, 0..COLUMNS) {
            let id = drawn.add([20 + 100 * column as i32, 150 + 100 * row, 0]);
            if let Some(south) = id.checked_sub(COLUMNS) {
                drawn.join(south, id);
            }
            if column > 0 && (column != 6 || row > 2) {
                drawn.join(id - 1, id);
            }
        }
        drawn
    }

    fn add(&mut self, feet: [i32; 3]) -> usize {
        let id = self.0.nodes.len();
        self.0.nodes.push(GraphNode {
            id: id as u32,
            feet: IVec3::from(feet).as_vec3(),
            ..GraphNode::default()
        });
        id
    }

    fn link(&mut self, from: usize, to: usize) -> &mut EdgeMove {
        self.0.edges.push(GraphEdge { ends: [from, to], motion: EdgeMove::default() });
        &mut self.0.edges.last_mut().unwrap().motion
    }

    fn join(&mut self, a: usize, b: usize) {
        self.link(a, b);
        self.link(b, a);
    }

    fn named(&self, map: &str, target: PackTarget) -> Pack {
        let level = Level { map: map.into(), ..Level::default() };
        let export = with_input(&yard().to_map().unwrap(), GAME, |input| {
            convert(self.0.clone(), &level, target, input.map_world().unwrap().world(), |_| Vec::new())
        });
        Pack::read(&export.unwrap().bytes).unwrap()
    }

    fn way(&self) -> Pack {
        self.named("scene", PackTarget::Botrix)
    }
}

fn audited(scene: &Scene, pack: &Pack) -> Checked {
    Checked(with_input(&scene.to_map().unwrap(), GAME, |input| audit(input, pack, "graph")).unwrap())
}

fn repaired(scene: &Scene, pack: &Pack) -> Pack {
    let pack = with_input(&scene.to_map().unwrap(), GAME, |input| repair(input, pack, &mut |_| {})).unwrap();
    Pack::read(&pack.to_bytes()).unwrap()
}

fn generated(scene: &Scene, target: PackTarget) -> Pack {
    let export = with_input(&scene.to_map().unwrap(), GAME, |input| {
        let level = generate(input, &mut |_| {}).unwrap();
        build_pack(&level, target, &Default::default())
            .unwrap()
            .finish(&level, Some(input.map_world().unwrap().world()))
    });
    Pack::read(&export.bytes).unwrap()
}

/// These are its findings, and its repaired copy has none.
#[track_caller]
fn has(scene: &Scene, pack: &Pack, codes: &[&str]) -> Vec<Finding> {
    let checked = audited(scene, pack);
    checked.is(Verdict::NoGoal, codes);
    audited(scene, &repaired(scene, pack)).is(Verdict::NoGoal, &[]);
    checked.0.findings
}

#[test]
fn a_faulty_hand_made_graph_has_three_findings_and_may_leave_the_crate() {
    let mut drawn = Drawn::sound();
    let island = [[100, 40, 0], [200, 40, 0]].map(|feet| drawn.add(feet));
    let top = drawn.add([1090, 50, 80]);
    for [a, b] in [island, [5, 6], [10, top]] {
        drawn.join(a, b);
    }
    for target in [PackTarget::Botrix, PackTarget::Rcbot2] {
        let found = has(
            &yard(),
            &drawn.named("scene", target),
            &["impossible-link", "impossible-link", "?graph-island"],
        );
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| it.waypoints.clone())),
            [vec![5, 6], vec![10, 68], vec![66, 67]]
        );
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| it.position.to_array())),
            [[570.0, 150.0, 0.0], [1055.0, 100.0, 40.0], [100.0, 40.0, 0.0]]
        );
        assert!(found[0].message.contains("between waypoints 5 and 6 cannot be made: a wall"));
        assert!(found[1].message.contains("from waypoint 10 to 68 cannot be made: it rises 80"));
    }
}

#[test]
fn sound_graphs_and_generated_packs_have_no_findings() {
    has(&yard(), &Drawn::sound().way(), &[]);
    let scene = yard().block(cuboid([0, 500, 0], [200, 700, 48])).point("item_battery", [100, 600, 56]);
    for target in [
        PackTarget::Botrix,
        PackTarget::Rcbot2,
        PackTarget::Nav(Layout::Plain),
        PackTarget::Nav(Layout::TeamFortress),
    ] {
        has(&scene, &generated(&scene, target), &[]);
    }
}

#[test]
fn a_waypoint_in_solid_or_in_the_air_is_one_finding_with_its_links() {
    for (feet, code) in [([568, 200, 0], "waypoint-in-solid"), ([470, 200, 120], "?waypoint-in-air")] {
        let mut drawn = Drawn::sound();
        let misfit = drawn.add(feet);
        for other in [5, 16] {
            drawn.join(other, misfit);
        }
        assert_eq!(has(&yard(), &drawn.way(), &[code])[0].waypoints, [66]);
    }
}

#[test]
fn a_link_is_told_which_flag_it_lacks() {
    let step = (cuboid([200, 0, 0], [340, 90, 44]), 44, "must jump");
    for (block, height, words) in [step, (cuboid([200, 0, 48], [340, 90, 448]), 0, "must crouch")] {
        let mut drawn = Drawn::sound();
        let inside = drawn.add([240, 50, height]);
        drawn.link(2, inside);
        drawn.link(inside, 2).crouches = height == 0;
        let found = has(&yard().block(block), &drawn.way(), &["?wrong-link-flag"]);
        assert!(found[0].message.contains(words) && found[0].waypoints == [2, 66], "{found:?}");
    }
}

#[test]
fn a_pit_is_a_trap_and_a_spawn_room_that_is_left_for_good_is_none() {
    let mut drawn = Drawn::sound();
    let [bottom, room] = [[240, 40, -100], [1100, 50, 80]].map(|feet| drawn.add(feet));
    drawn.link(2, bottom);
    drawn.link(room, 10);
    let scene =
        yard().carve(cuboid([180, 0, -100], [300, 100, 0])).point("info_player_start", [1100, 50, 81]);
    assert_eq!(has(&scene, &drawn.way(), &["?one-way-trap"])[0].waypoints, [66]);
}

#[test]
fn a_wing_with_no_waypoints_leaves_its_spawn_its_pickup_and_its_floor_uncovered() {
    let wing = hall(1900, 700).block(cuboid([560, 0, 0], [576, 400, 448]));
    let scene = wing.point("info_player_start", [1800, 300, 1]).point("item_battery", [1700, 600, 8]);
    has(&scene, &Drawn::sound().way(), &["uncovered-spawn", "?uncovered-pickup", "?uncovered-floor"]);
    let smaller = hall(1150, 700).block(cuboid([560, 0, 0], [576, 400, 448]));
    let mesh = generated(&smaller, PackTarget::Nav(Layout::Plain));
    has(&scene, &mesh, &["uncovered-spawn", "?uncovered-pickup", "?uncovered-floor"]);
}

#[test]
fn a_mesh_is_held_against_what_was_built_since() {
    let rooms = hall(1150, 700).block(cuboid([560, 0, 0], [576, 700, 448]));
    let [south, north] = [100, 500].map(|y| cuboid([560, y, 0], [576, y + 96, 112]));
    let mesh = generated(&rooms.clone().carve(south).carve(north), PackTarget::Nav(Layout::CounterStrike));
    let walled = rooms.carve(north);
    let found = audited(&walled, &mesh).0.findings;
    assert!(
        !found.is_empty() && found.iter().all(|it| it.position.distance(south.centre()) < 100.0),
        "{found:?}"
    );
    audited(&walled, &repaired(&walled, &mesh)).is(Verdict::NoGoal, &[]);
}

#[test]
fn a_file_for_another_map_is_one_finding() {
    has(&yard(), &Drawn::sound().named("scene_b1", PackTarget::Botrix), &["?wrong-map-version"]);
    has(&yard(), &Drawn::sound().named("scene_b1", PackTarget::Rcbot2), &["wrong-map-version"]);
    let mut lifted = Drawn::sound();
    lifted.0.nodes.iter_mut().for_each(|station| station.feet.z += 200.0);
    assert!(has(&yard(), &lifted.way(), &["wrong-map-version"])[0].message.contains("66 of its 66"));
}

#[test]
fn what_the_loader_trips_over_is_found() {
    let mut drawn = Drawn::sound();
    drawn.link(0, 1);
    has(&yard(), &drawn.way(), &["?loader-quirk"]);
    let mut drawn = Drawn::sound();
    drawn.0.retain(|index| index < 64);
    has(&yard(), &drawn.way(), &["loader-fault"]);
}

#[test]
fn a_repair_keeps_the_persons_waypoints_and_flags_to_the_bit() {
    let mut drawn = Drawn::sound();
    drawn.0.nodes[20].flags.insert(NodeFlag::Health);
    drawn.join(5, 6);
    let (before, after) = (drawn.way(), repaired(&yard(), &drawn.way()));
    let points = 80..80 + 19 * 66;
    assert_eq!(before.to_bytes()[points.clone()], after.to_bytes()[points]);
    let legs = after.stored_graph(&Default::default()).edges;
    assert!(Drawn::sound().0.edges.iter().all(|leg| legs.contains(leg)));
}

#[test]
fn a_repair_adds_only_what_the_gaps_need() {
    let size_of = |pack: &Pack| {
        let graph = pack.stored_graph(&Default::default());
        [graph.nodes.len(), graph.edges.len()]
    };
    for target in [PackTarget::Botrix, PackTarget::Rcbot2] {
        let mut drawn = Drawn::sound();
        let sound = drawn.named("scene", target);
        assert_eq!(size_of(&repaired(&yard(), &sound)), size_of(&sound));
        drawn.add([100, 40, 0]);
        let [nodes, links] = size_of(&repaired(&yard(), &drawn.named("scene", target)));
        assert_eq!([nodes, links], [size_of(&sound)[0] + 1, size_of(&sound)[1] + 2]);
    }
}

#[test]
fn a_repair_adds_no_second_waypoint_for_an_objective() {
    let site = cuboid([900, 400, 0], [1000, 500, 64]);
    let scene = yard()
        .point("info_player_terrorist", [64, 64, 1])
        .point("info_player_counterterrorist", [700, 64, 1])
        .brush_entity(waysmith_map::Entity::new("func_bomb_target"), site);
    let mut drawn = Drawn::sound();
    let beside = drawn.add([920, 420, 0]);
    drawn.join(beside, 3 * COLUMNS + 9);
    let mut count_after_repair = |is_marked: bool| {
        if is_marked {
            drawn.0.nodes[beside].flags.insert(NodeFlag::Point);
            drawn.0.nodes[beside].objective = 1;
        }
        let pack = drawn.named("scene", PackTarget::Rcbot2);
        let copy =
            with_input(&scene.to_map().unwrap(), "game = 'css'", |input| repair(input, &pack, &mut |_| {}));
        let nodes = copy.unwrap().stored_graph(&Default::default()).nodes;
        nodes.iter().filter(|node| node.flags.contains(&NodeFlag::Point)).count()
    };
    assert_eq!([false, true].map(&mut count_after_repair), [1, 1]);
}

#[test]
fn packs_with_take_offs_in_the_air_and_off_mesh_links_pass_their_own_audit() {
    let scene = yard().block(cuboid([700, 500, 0], [900, 700, 48])).point("item_battery", [800, 600, 56]);
    for target in [PackTarget::Rcbot2, PackTarget::NavBot] {
        has(&scene, &generated(&scene, target), &[]);
    }
}

#[test]
fn a_link_from_inside_a_teleport_to_its_far_end_is_no_fault() {
    let teleport = |target: &str| waysmith_map::Entity::new("trigger_teleport").with("target", target);
    let destination =
        |name: &str| waysmith_map::Entity::new("info_teleport_destination").with("targetname", name);
    let scene = hall(2400, 700)
        .block(cuboid([1100, 0, 0], [1300, 700, 448]))
        .trigger(teleport("east"), cuboid([20, 600, 0], [100, 680, 96]))
        .trigger(teleport("west"), cuboid([2300, 600, 0], [2380, 680, 96]))
        .entity(destination("east"), [2000, 200, 1])
        .entity(destination("west"), [400, 200, 1]);
    let found = audited(&scene, &generated(&scene, PackTarget::Botrix)).0.findings;
    assert!(found.iter().all(|it| it.code.code() != "impossible-link"), "{found:?}");
}
