//! What each kind of entity I/O means as a puzzle. Every scene is also tried turned and shifted.

use glam::vec3;
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_planner::{Budget, PddlTask, Puzzle, Solver, describe_plan};
use waysmith_puzzle::{ExtractOptions, LevelPuzzle};

use crate::levels::level_of;
use crate::referee;
use crate::scenes::SceneOutcome::{self, Plan, Trap, Undecided, Unsolvable};
use crate::scenes::{
    LEAF, SceneCase, button_with, buttons, door, heights, on_wall, rooms_from, timers, triggers,
};

/// The sentences of a shortest plan.
fn solution(puzzle: &Puzzle) -> Option<Vec<String>> {
    Solver::new(puzzle)
        .shortest_plan(&Budget::default())
        .unwrap()
        .plan()
        .map(|plan| describe_plan(puzzle, &plan))
}

fn sorted_verbs(sentences: &[String]) -> &'static str {
    let mut sorted_verbs =
        Vec::from_iter(sentences.iter().map(|sentence| sentence.split(' ').nth(1).unwrap()));
    // A plan may have its steps in any of several orders.
    sorted_verbs.sort_unstable();
    sorted_verbs.join(" ").leak()
}

fn with_sorted_verbs(outcome: SceneOutcome) -> SceneOutcome {
    let sorted =
        |text: &str| sorted_verbs(&Vec::from_iter(text.split_whitespace().map(|verb| format!("bot {verb}"))));
    match outcome {
        Plan(plan) => Plan(sorted(plan)),
        Trap(plan, trap) => Trap(sorted(plan), sorted(trap)),
        other => other,
    }
}

fn outcome_of(pessimistic: &Puzzle, optimistic: &Puzzle) -> SceneOutcome {
    let (plan, explored) = (solution(pessimistic), referee::explore(pessimistic, 10_000).unwrap());
    assert_eq!(plan.as_ref().map(Vec::len), explored.shortest);
    match (plan, solution(optimistic)) {
        (None, None) => Unsolvable,
        (None, Some(_)) => Undecided,
        (Some(plan), optimistic) => {
            assert!(optimistic.is_some(), "optimism must not make a level unsolvable");
            let trap = Solver::new(pessimistic).trap(&Budget::default()).unwrap();
            trap.map_or(Plan(sorted_verbs(&plan)), |trap| {
                Trap(sorted_verbs(&plan), sorted_verbs(&describe_plan(pessimistic, &trap)))
            })
        }
    }
}

fn check(cases: Vec<SceneCase>) {
    let mut failures = Vec::new();
    for case in cases {
        for scene in [case.scene.clone(), case.scene.clone().moved(90.0, vec3(-1001.0, 333.0, -77.0))] {
            let [pessimistic, optimistic] = case.extract(&scene).map(|extracted| extracted.puzzle);
            let (outcome, task) = (outcome_of(&pessimistic, &optimistic), PddlTask::of(pessimistic));
            if outcome != with_sorted_verbs(case.outcome)
                || task.extended_domain_reason().is_none() != case.is_in_bots_domain
            {
                failures.push(format!(
                    "{}: {outcome:?}, {:?}, {:?}",
                    case.name,
                    task.extended_domain_reason(),
                    solution(task.puzzle())
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn buttons_locks_counters_and_weapons() {
    check(buttons());
}

#[test]
fn races_between_buttons() {
    let raced = |players: usize, x: i32, outcome: SceneOutcome| {
        let sum = Entity::new("math_counter").with("targetname", "sum").with("max", 2);
        let counts = || button_with(&["sum,Add,1,0,-1", "sum,Subtract,1,3,-1"]).with("wait", 4);
        let scene = (rooms_from(-2000).brush_entity(door("gate"), LEAF))
            .entity(sum.with("OnHitMax", "gate,Open,,0,-1"), [32, 32, 32])
            .brush_entity(counts(), on_wall(200))
            .brush_entity(counts(), on_wall(x));
        let is_in_bots_domain = !matches!(outcome, Plan(_));
        SceneCase {
            name: "two buttons within three seconds",
            scene,
            game: "hl2",
            players,
            outcome,
            is_in_bots_domain,
        }
    };
    check(vec![
        raced(1, 20, Plan("presses goes")),
        raced(1, -850, Undecided),
        raced(1, -1900, Unsolvable),
        raced(2, -1900, Plan("presses goes goes")),
    ]);
}

#[test]
fn doors_on_timers() {
    check(timers());
}

#[test]
fn triggers_plates_and_traps() {
    check(triggers());
}

#[test]
fn boxes_lifts_and_teams() {
    check(heights());
}

#[test]
fn an_exit_with_inputs_must_be_set_off() {
    let exit = || Entity::new("trigger_changelevel").with("map", "next").with("targetname", "out");
    let hall =
        || Scene::default().room(cuboid([0, 0, 0], [800, 384, 256])).point("info_player_start", [64, 128, 1]);
    let place = cuboid([700, 0, 0], [800, 384, 256]);
    let solved = |scene: Scene| {
        solution(&LevelPuzzle::of(&level_of(&scene, "hl2", ""), ExtractOptions::default()).unwrap().puzzle)
    };
    assert_eq!(solved(hall().trigger(exit(), place)), Some(Vec::new()));
    let enabled = hall()
        .trigger(exit().with("StartDisabled", 1), place)
        .brush_entity(button_with(&["out,Enable,,0,-1"]), on_wall(20));
    assert_eq!(solved(enabled).as_deref().map(sorted_verbs), Some("goes presses"));
    let by_output = hall()
        .trigger(exit().with("spawnflags", 2), place)
        .brush_entity(button_with(&["out,ChangeLevel,,0,-1"]), on_wall(20));
    assert_eq!(solved(by_output).as_deref().map(sorted_verbs), Some("presses"));
}

#[test]
fn names_from_a_map_stay_in_comments() {
    let name = "g\u{e4}te) (:goal (and)) ;x";
    let scene = rooms_from(0).brush_entity(door(name).with("spawnflags", 32), LEAF);
    let mut level = level_of(
        &scene.brush_entity(button_with(&[&format!("{name},Toggle,,0,-1")]), on_wall(20)),
        "hl2",
        "goal = 'end'",
    );
    level.map = "1 (odd) map".into();
    for area in &mut level.areas {
        area.name = "Wall\n(x)".into();
    }
    let problem = PddlTask::of(LevelPuzzle::of(&level, ExtractOptions::default()).unwrap().puzzle).problem();
    assert!(problem.is_ascii() && problem.contains("door0 - door  ; func_door \"g?te) (:goal"), "{problem}");
    let read = PddlTask::read(&problem).unwrap();
    assert_eq!(
        Vec::from_iter(read.puzzle().regions.iter().map(|region| region.symbol.as_str())),
        ["area-wall-x", "area-wall-x-2"]
    );
    assert_eq!(solution(read.puzzle()).map(|plan| plan.len()), Some(2));
}
