//! Cooperating bots and the plan executor on every scene, and the bots on random puzzles.

use glam::vec3;
use waysmith_bots::{
    Ending, GameJudge, GameLoop, GameRecord, GameSetup, Learning, Performance, Phrasebook, PlanExecutor,
};
use waysmith_planner::{Budget, PddlTask, Puzzle, PuzzleState, Solver};
use waysmith_puzzle::{ExtractOptions, LevelPuzzle};
use waysmith_sim::SimulationSetup;

use crate::levels::{level_of, on_map};
use crate::scenes::{SceneOutcome, cases};
use crate::{maze, random, referee};

fn setup_of(puzzle: &Puzzle) -> GameSetup {
    GameSetup::new(puzzle, &Phrasebook::english()).unwrap()
}

/// A problem of [`maze::problem`] in which each button flips one door or two.
fn wired(problem: &str, toggles: &[&[usize]]) -> PddlTask {
    let fact = |(button, doors): (usize, &&[usize])| {
        format!("(toggle b{button} d{} d{})", doors[0], doors[doors.len() - 1])
    };
    let facts: String = toggles.iter().enumerate().map(fact).collect();
    PddlTask::read(&problem.replace("(:init", &format!("(:init {facts}"))).unwrap()
}

fn asks_for_clarification(record: &GameRecord) -> bool {
    record.chat.iter().any(|line| ["you mean", "another way"].iter().any(|words| line.text.contains(words)))
}

#[test]
fn the_executor_carries_out_each_scenes_shortest_plan_and_the_steps_of_bots() {
    let mut failures = Vec::new();
    for case in cases()
        .into_iter()
        .filter(|case| matches!(case.outcome, SceneOutcome::Plan(_) | SceneOutcome::Trap(..)))
    {
        for scene in [case.scene.clone(), case.scene.clone().moved(90.0, vec3(-1001.0, 333.0, -77.0))] {
            on_map(&scene.to_map().unwrap(), case.game, "goal = 'end'", |input, level| {
                let model = LevelPuzzle::of(
                    &level,
                    ExtractOptions { players: Some(case.players), ..ExtractOptions::default() },
                )
                .unwrap();
                let (map_world, setup) = (input.map_world().unwrap(), setup_of(&model.puzzle));
                let plan =
                    Solver::new(&model.puzzle).shortest_plan(&Budget::default()).unwrap().plan().unwrap();
                let (simulation, game) =
                    (SimulationSetup::new(&map_world), GameLoop::new(&setup, 1, 500).play());
                for (whose, steps) in [("the plan", &plan), ("the bots", &game.steps)] {
                    let mut executor = PlanExecutor::new(&simulation, &level, &model);
                    let result = steps
                        .iter()
                        .try_for_each(|step| executor.take(*step))
                        .and_then(|()| executor.finish());
                    failures
                        .extend(result.err().map(|failure| format!("{}, {whose}: {failure:?}", case.name)));
                }
                if game.ending != Ending::Finished && matches!(case.outcome, SceneOutcome::Plan(_)) {
                    failures.push(format!("{}: {:#?}", case.name, game.transcript(&setup.puzzle)));
                }
            });
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_executor_fails_where_the_puzzle_is_wrong_about_the_map() {
    let case = cases().into_iter().find(|case| case.name == "wired door").unwrap();
    let level = level_of(&case.scene, case.game, "goal = 'end'");
    let model = LevelPuzzle::of(&level, ExtractOptions::default()).unwrap();
    let plan = Solver::new(&model.puzzle).shortest_plan(&Budget::default()).unwrap().plan().unwrap();
    let walled = case.scene.clone().block(waysmith_map::testing::cuboid([420, 0, 0], [430, 384, 256]));
    on_map(&walled.to_map().unwrap(), case.game, "goal = 'end'", |input, _| {
        let map_world = input.map_world().unwrap();
        let simulation = SimulationSetup::new(&map_world);
        let mut executor = PlanExecutor::new(&simulation, &level, &model);
        let failure = plan
            .iter()
            .try_for_each(|step| executor.take(*step))
            .and_then(|()| executor.finish())
            .unwrap_err();
        assert!((380.0..420.0).contains(&failure.position.x), "{failure:?}");
    });
}

#[test]
fn every_game_of_a_random_puzzle_ends_keeps_the_rules_and_is_the_same_again() {
    let (mut safe, mut finished, mut endless) = (0, 0, 0);
    for seed in 0..600 {
        let puzzle = random::puzzle(seed);
        let setup = setup_of(&puzzle);
        let record = GameLoop::new(&setup, seed, 300).play();
        assert_eq!(record, GameLoop::new(&setup, seed, 300).play(), "{seed}");
        assert!(!asks_for_clarification(&record), "{seed}");
        let mut game = PuzzleState::new(&puzzle);
        for step in &record.steps {
            assert!(game.applicable_steps().contains(step) && !game.is_goal(), "{seed}");
            game.apply(*step);
        }
        assert_eq!(game.is_goal(), record.ending == Ending::Finished, "{seed}");
        endless += usize::from(record.ending == Ending::OutOfSteps);
        if referee::explore(&puzzle, 6000)
            .is_some_and(|it| it.shortest.is_some() && it.shortest_trap.is_none())
        {
            (safe, finished) = (safe + 1, finished + usize::from(game.is_goal()));
        }
    }
    println!(
        "{finished} of {safe} with a plan and no trap were finished, and {endless} of all ran out of steps"
    );
    assert!(safe > 100 && finished * 100 >= safe * 90 && endless < 30);
}

#[test]
fn what_no_player_can_see_changes_nothing_that_bots_say_or_do() {
    let problem = maze::problem(&[[0, 1], [1, 2], [2, 3], [3, 4]], &[0, 1, 3], &[0, 0], 4);
    let chat = |toggles: [&[usize]; 3]| {
        let task = wired(&problem, &toggles);
        GameLoop::new(&setup_of(task.puzzle()), 5, 500).play().chat
    };
    assert_eq!(chat([&[0], &[1], &[2]]), chat([&[0, 3], &[1], &[0, 3]]));
    assert_ne!(chat([&[0], &[1], &[2]]), chat([&[0], &[1, 2], &[2]]));
}

#[test]
fn any_number_of_bots_finish_together() {
    for bots in [1, 2, 3, 5, 9] {
        let problem = maze::problem(&[[0, 1], [1, 2]], &[0, 1], &vec![0; bots], 2);
        let task = wired(&problem, &[&[0], &[1]]);
        let record = GameLoop::new(&setup_of(task.puzzle()), 1, 500).play();
        assert!(record.ending == Ending::Finished && !asks_for_clarification(&record), "{bots}");
    }
}

#[test]
fn a_random_player_falls_into_the_pit_that_bots_keep_out_of_and_a_learner_learns_to() {
    let case = cases().into_iter().find(|case| case.name == "a pit").unwrap();
    let [LevelPuzzle { puzzle, .. }, _] = case.extract(&case.scene);
    let (setup, seeds) = (setup_of(&puzzle), Vec::from_iter(0..400));
    let random = Performance::at_random(&puzzle, true, Some(2), &seeds, 100);
    // It must press and then pass: with 2 choices at a closed door and 3 at an open one, that is 1 in 5.
    let [low, high] = random.finishing_rate.interval.unwrap();
    assert!((low..high).contains(&0.2) && random.traps[0].step.contains("drops"), "{random:?}");
    assert_eq!(random.finished + random.traps.iter().map(|trap| trap.games).sum::<usize>(), 400);

    let games = seeds[..20]
        .iter()
        .map(|seed| GameJudge::new(&puzzle, true).judge(&GameLoop::new(&setup, *seed, 100).play()));
    assert_eq!(Performance::of(&puzzle, Some(2), &Vec::from_iter(games)).finished, 20);
    let learning = Learning::of(&puzzle, 1, 100);
    assert!(
        learning.reliable == learning.learners && learning.games_to_learn.unwrap().value < 4.0,
        "{learning:?}"
    );
}
