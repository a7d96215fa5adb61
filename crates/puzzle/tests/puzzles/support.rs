//! Scenes as levels, and small problems.

use std::path::Path;

use waysmith_game::Profile;
use waysmith_level::{Level, MapConfig};
use waysmith_map::testing::Scene;
use waysmith_map::{GameFiles, Map, MapFile, PropModels, SavedHulls};
use waysmith_mapgen::Spec;
use waysmith_navgen::{GenerateInput, generate};
use waysmith_physics::props_needed;
use waysmith_planner::{Budget, PddlTask, Puzzle, Solver, tell};
use waysmith_puzzlegen::PuzzleLayout;

pub fn on_map<T>(map: &Map, game: &str, author: &str, job: impl FnOnce(GenerateInput, Level) -> T) -> T {
    let (profile, author) = (&Profile::named(game).unwrap(), &MapConfig::from_toml(author).unwrap());
    let models = &PropModels::load(
        &props_needed(map, profile),
        &map.pakfile,
        &GameFiles::default(),
        &SavedHulls::default(),
    );
    let source = GenerateInput { name: "scene", map, map_fingerprint: 0, models, profile, author };
    job(source, Level::from_json(&generate(source, &mut |_| {}).unwrap().to_json()).unwrap())
}

fn level_of_map(map: &Map, game: &str, author: &str) -> Level {
    on_map(map, game, author, |_, level| level)
}

pub fn level_of_spec(text: &str) -> Level {
    let built = waysmith_mapgen::build(&Spec::from_toml(text).unwrap()).unwrap();
    let map = MapFile::from_bytes(Path::new("scene.bsp"), built.source.to_bsp().unwrap()).parse().unwrap();
    let game = MapConfig::from_toml(&built.author_file).unwrap().game.unwrap().into_inner();
    level_of_map(&map, &game, &built.author_file)
}

pub fn level_of(scene: &Scene, game: &str, author: &str) -> Level {
    level_of_map(
        &MapFile::from_bytes(Path::new("scene.bsp"), scene.to_bsp().unwrap()).parse().unwrap(),
        game,
        author,
    )
}

/// The shortest plan in words.
pub fn solution(puzzle: &Puzzle) -> Option<Vec<String>> {
    Solver::new(puzzle).shortest(&Budget::default()).unwrap().plan().map(|plan| tell(puzzle, &plan))
}

/// Rooms `r0`, `r1` and so on. Doors are pairs of rooms, and buttons and bots are given by their rooms.
pub fn problem(doors: &[[usize; 2]], buttons: &[usize], bots: &[usize], goal: usize) -> String {
    let names =
        |prefix: &str, count: usize| (0..count).map(|it| format!("{prefix}{it} ")).collect::<String>();
    let rooms = doors.as_flattened().iter().max().unwrap() + 1;
    let objects = [
        ("bot", bots.len(), "bot"),
        ("r", rooms, "area"),
        ("d", doors.len(), "door"),
        ("b", buttons.len(), "button"),
    ];
    let objects = objects.map(|(prefix, count, kind)| format!("{}- {kind}", names(prefix, count))).join("\n");
    let facts: String = (doors.iter().zip(0..).map(|([a, b], it)| format!("(between d{it} r{a} r{b})\n")))
        .chain(buttons.iter().zip(0..).map(|(room, it)| format!("(button-at b{it} r{room})\n")))
        .chain(bots.iter().zip(0..).map(|(room, it)| format!("(at bot{it} r{room}) (empty bot{it})\n")))
        .collect();
    format!(
        "(define (problem p) (:domain bots-domain)\n(:objects {objects})\n(:init {facts})\n(:goal (forall (?b - bot) (at ?b r{goal}))))"
    )
}

pub fn layout(doors: &[[usize; 2]], buttons: &[usize], bots: &[usize], goal: usize) -> PuzzleLayout {
    PuzzleLayout::of_problem(&PddlTask::read(&problem(doors, buttons, bots, goal)).unwrap()).unwrap()
}
