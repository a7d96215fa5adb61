//! Both domains before outside judges. `.ci/run` installs them; `python3` must find their packages.

use std::fs;
use std::path::Path;
use std::process::Command;

use rayon::prelude::*;
use waysmith_planner::{Budget, PddlTask, Solver};

use crate::{random, scenes};

fn output_of(folder: &Path, program: &str, arguments: &[&str]) -> (Option<i32>, String) {
    let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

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
    let (_, said) = output_of(folder, "up", &arguments);
    assert!(said.contains("VALID"), "{said}");
    !said.contains("INVALID")
}

/// Returns whether the task is in `bots-domain`, and whether it has a plan.
fn check(name: &str, task: &PddlTask) -> (bool, bool) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("domain.pddl"), task.domain()).unwrap();
    fs::write(folder.join("problem.pddl"), task.problem()).unwrap();
    let ours =
        Solver::new(task.puzzle()).shortest(&Budget::default()).unwrap().plan().map(|plan| task.spell(&plan));

    let (_, package) = output_of(
        folder,
        "python3",
        &[
            "-c",
            "import importlib.util as u; print(u.find_spec('up_fast_downward').submodule_search_locations[0])",
        ],
    );
    let script = format!("{}/downward/fast-downward.py", package.trim());
    let (status, said) =
        output_of(folder, "python3", &[&script, "domain.pddl", "problem.pddl", "--search", "astar(hmax())"]);
    assert!(matches!(status, Some(0 | 10 | 11)), "{name}: {said}");
    let theirs =
        fs::read_to_string(folder.join("sas_plan")).ok().map(|plan| task.replay(&plan).expect(name).len());
    assert_eq!(ours.as_ref().map(Vec::len), theirs, "{name}");
    if let Some(plan) = ours.as_ref().filter(|plan| !plan.is_empty()) {
        assert!(is_valid(folder, plan), "{name}");
        assert!(
            !name.ends_with('0') || !is_valid(folder, &plan[1..]),
            "{name}: the validator takes anything"
        );
    }
    (task.misfit().is_none(), ours.is_some())
}

#[test]
#[ignore = "needs up-fast-downward and unified-planning"]
fn fast_downward_finds_the_same_lengths_and_our_plans_validate() {
    let drawn = (0..80).map(|seed| (format!("seed {seed}"), random::puzzle(seed)));
    let built = scenes::cases()
        .into_iter()
        .map(|case| (case.name.to_owned(), case.models(&case.scene)[0].puzzle.clone()));
    let kinds: Vec<_> = Vec::from_iter(drawn.chain(built))
        .into_par_iter()
        .map(|(name, puzzle)| check(&name, &PddlTask::of(puzzle)))
        .collect();
    for kind in [(true, true), (true, false), (false, true), (false, false)] {
        let count = kinds.iter().filter(|other| **other == kind).count();
        println!("in bots-domain: {}, solvable: {}: {count}", kind.0, kind.1);
        assert!(count >= 5);
    }
}
