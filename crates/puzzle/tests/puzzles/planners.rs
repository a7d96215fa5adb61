//! The PDDL domains, checked by Fast Downward, pyperplan and a plan validator. `.ci/run` installs them; `python3` must
//! find their packages.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use rayon::prelude::*;
use waysmith_planner::external::{FAST_DOWNWARD, PlanQuality, PlannerAnswer, run_planner};
use waysmith_planner::{Budget, PddlTask, Puzzle, Solver};

use crate::{random, scenes};

const TIME_LIMIT: Duration = Duration::from_secs(600);

fn is_valid(folder: &Path, plan: &[String]) -> bool {
    fs::write(folder.join("ours"), plan.join("\n")).unwrap();
    let arguments = [
        "plan-validation",
        "--pddl",
        "domain.pddl",
        "problem.pddl",
        "--plan",
        "ours",
        "-e",
        "sequential_plan_validator",
    ];
    let output = Command::new("up").args(arguments).current_dir(folder).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(said.contains("VALID"), "{said}");
    !said.contains("INVALID")
}

/// Returns whether the task is in `bots-domain`, and whether it has a plan.
fn check(name: &str, task: &PddlTask) -> (bool, bool) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let [domain, problem] = ["domain.pddl", "problem.pddl"].map(|name| folder.join(name));
    fs::write(&domain, task.domain()).unwrap();
    fs::write(&problem, task.problem()).unwrap();
    let ours = Solver::new(task.puzzle())
        .shortest_plan(&Budget::default())
        .unwrap()
        .plan()
        .map(|plan| task.plan_to_pddl(&plan));

    let answer = run_planner(FAST_DOWNWARD, [&domain, &problem], PlanQuality::Optimal, TIME_LIMIT);
    let theirs = match answer.expect(name) {
        PlannerAnswer::Plan(plan) => Some(task.replay(&plan).expect(name).len()),
        PlannerAnswer::Unsolvable => None,
        PlannerAnswer::Undecided(what) => panic!("{name}: Fast Downward {what}"),
    };
    assert_eq!(ours.as_ref().map(Vec::len), theirs, "{name}");
    if let Some(plan) = ours.as_ref().filter(|plan| !plan.is_empty()) {
        assert!(is_valid(folder, plan), "{name}");
        assert!(
            !name.ends_with('0') || !is_valid(folder, &plan[1..]),
            "{name}: the validator takes anything"
        );
    }
    (task.extended_domain_reason().is_none(), ours.is_some())
}

fn puzzles() -> Vec<(String, Puzzle)> {
    let drawn = (0..80).map(|seed| (format!("seed {seed}"), random::puzzle(seed)));
    let built = scenes::cases()
        .into_iter()
        .map(|case| (case.name.to_owned(), case.extract(&case.scene)[0].puzzle.clone()));
    drawn.chain(built).collect()
}

#[test]
#[ignore = "needs up-fast-downward and pyperplan"]
fn lmcut_and_pyperplan_find_plans_of_the_same_length_in_strips() {
    puzzles().into_par_iter().for_each(|(name, puzzle)| {
        let ours =
            Solver::new(&puzzle).shortest_plan(&Budget::default()).unwrap().plan().map(|plan| plan.len());
        let (task, folder) = (PddlTask::of(puzzle).into_strips().expect(&name), tempfile::tempdir().unwrap());
        let [domain, problem] = ["domain.pddl", "problem.pddl"].map(|name| folder.path().join(name));
        fs::write(&domain, task.domain()).unwrap();
        fs::write(&problem, task.problem()).unwrap();
        assert!(task.domain().contains("(:requirements :strips :typing)"));
        let by_lmcut =
            match run_planner(FAST_DOWNWARD, [&domain, &problem], PlanQuality::OptimalStrips, TIME_LIMIT)
                .expect(&name)
            {
                PlannerAnswer::Plan(plan) => Some(task.replay(&plan).expect(&name).len()),
                PlannerAnswer::Unsolvable => None,
                PlannerAnswer::Undecided(what) => panic!("{name}: Fast Downward {what}"),
            };
        let output =
            Command::new("pyperplan").args(["--search", "bfs"]).args([&domain, &problem]).output().unwrap();
        assert!(output.status.success(), "{name}: {output:?}");
        let solution = fs::read_to_string(folder.path().join("problem.pddl.soln")).ok();
        let by_pyperplan = solution.map(|text| task.replay(&text).expect(&name).len());
        assert_eq!([by_lmcut, by_pyperplan], [ours; 2], "{name}");
    });
}

#[test]
#[ignore = "needs up-fast-downward and unified-planning"]
fn fast_downward_finds_the_same_lengths_and_our_plans_validate() {
    let kinds: Vec<_> =
        puzzles().into_par_iter().map(|(name, puzzle)| check(&name, &PddlTask::of(puzzle))).collect();
    for kind in [(true, true), (true, false), (false, true), (false, false)] {
        let count = kinds.iter().filter(|other| **other == kind).count();
        println!("in bots-domain: {}, solvable: {}: {count}", kind.0, kind.1);
        assert!(count >= 5);
    }
}
