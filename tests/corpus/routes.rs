//! Routes, lanes and matches on the maps that have a game mode.

use std::path::PathBuf;

use itertools::Itertools;
use waysmith_api::{LoadOptions, Loader};
use waysmith_level::{Place, WaypointId};
use waysmith_navgen::route::{LaneFinder, LaneSearch, Moves, find_route};
use waysmith_paintball::{Agent, Field, Rules, Series};

use crate::support::{corpus, name_of};

const ROUTES: usize = 12;

fn maps() -> Vec<PathBuf> {
    let folders = ["css", "tf2"].map(|game| corpus().join("objectives").join(game));
    let files =
        folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|it| it == "bz2")).sorted().collect()
}

fn median(values: &[f32]) -> f32 {
    values.iter().copied().sorted_by(f32::total_cmp).nth(values.len() / 2).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn routes_are_found_and_short_lanes_by_penalties_are_no_fewer_and_the_agents_rank() {
    println!(
        "\n| Map | Routes found | Median length | Longest | Lanes by penalties | By ants | Heuristic over basic | Basic over random |"
    );
    let (loader, mut random) = (Loader::new(LoadOptions::default()).unwrap(), fastrand::Rng::with_seed(1));
    let (mut all, mut lanes, mut wins) = (Vec::new(), [0, 0], [0, 0]);
    for path in maps() {
        let map = loader.open_map(&path).unwrap();
        let (level, map_world) = (map.generate().unwrap(), map.map_world().unwrap());
        let spawns = level.spawns().map(|(id, _)| id).collect_vec();
        // Every other route begins at a spawn.
        let pairs = (0..).filter_map(|draw| {
            let [from, to] = [(); 2].map(|()| WaypointId(random.u32(..level.waypoints.len() as u32)));
            let from = if draw % 2 == 0 { *random.choice(&spawns)? } else { from };
            Some(([from, to], level.route(from, to).filter(|_| from != to)?.length))
        });
        let ratios = Vec::from_iter(pairs.take(ROUTES).filter_map(|(ends, length)| {
            let [from, to] = ends.map(|id| Place::Position(level.waypoint(id).position));
            Some(find_route(map.input(), &map_world, &from, &to, Moves::Plain).ok()?.length? / length)
        }));
        let found = [LaneSearch::Penalties, LaneSearch::Ants]
            .map(|search| LaneFinder::new(&level, search).to_objectives().len());
        let (field, rules) = (Field::new(&level, map_world.world()).unwrap(), Rules::default());
        let won = [[&Agent::Heuristic, &Agent::Basic], [&Agent::Basic, &Agent::Random]].map(|agents| {
            Series { field: &field, rules: &rules, agents, seed: 1, swaps_sides: true }
                .play(20, &|| {})
                .agents[0]
                .results
                .wins
        });
        let (name, longest) = (name_of(&path), ratios.iter().copied().fold(0.0, f32::max));
        println!(
            "| {name} | {} of {ROUTES} | {:.2} | {longest:.2} | {} | {} | {} of 20 | {} of 20 |",
            ratios.len(),
            median(&ratios),
            found[0],
            found[1],
            won[0],
            won[1]
        );
        all.extend(ratios);
        (lanes, wins) = ([0, 1].map(|at| lanes[at] + found[at]), [0, 1].map(|at| wins[at] + won[at]));
    }
    println!("{} routes at a median of {:.3}; lanes {lanes:?}; wins {wins:?}", all.len(), median(&all));
    assert!(all.len() * 100 >= 95 * ROUTES * maps().len() && median(&all) <= 1.05);
    assert!(lanes[0] >= lanes[1] && wins.iter().all(|wins| *wins > 15 * maps().len()));
}

#[test]
#[ignore = "needs the corpus"]
fn the_lanes_of_dust2_are_catwalk_and_long() {
    let path = corpus().join("objectives/css/de_dust2_2x2_source_v1.bsp.bz2");
    let level = Loader::new(LoadOptions::default()).unwrap().open_map(path).unwrap().generate().unwrap();
    let landmarks = [("catwalk", [-180.0, 1100.0]), ("long doors", [640.0, 500.0])];
    let by = level.mode.lanes.iter().filter(|lane| lane.team == Some(2)).map(|lane| {
        let passes = |at: [f32; 2]| {
            lane.waypoints
                .iter()
                .any(|id| level.waypoint(*id).position.truncate().distance(at.into()) < 160.0)
        };
        landmarks.iter().filter(|(_, at)| passes(*at)).map(|(name, _)| *name).join(" and ")
    });
    assert_eq!(by.collect_vec(), ["catwalk", "long doors"]);
}
