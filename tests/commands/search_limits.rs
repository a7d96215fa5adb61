//! A search that runs out passes nothing, and runs out at the same point on every machine.

use crate::support::*;

#[test]
fn a_check_whose_search_for_soft_locks_runs_out_is_undecided() {
    let dir = TestDir::new();
    dir.build_maze("maze.bsp");
    let short = "maze.bsp --work-limit 0.05";
    let report = dir.check_report(short, 3);
    assert_eq!(findings(&report), ["warning search-limit"]);
    assert_eq!(dir.check_report(&format!("{short} --threads 1"), 3), report);
    assert_eq!(findings(&dir.check_report("maze.bsp", 1)), ["error soft-lock"]);

    dir.write("old.json", report.to_string());
    dir.run(LEVEL_CHECK, &format!("{short} --baseline old.json"), 3);
    dir.run(LEVEL_CHECK, &format!("{short} --allow warnings"), 3);
    dir.run(LEVEL_CHECK, &format!("{short} --allow search-limit"), 0);
}

#[test]
fn the_other_searches_name_the_limit_that_stopped_them() {
    let dir = TestDir::new();
    dir.build_maze("maze.bsp");
    for flag in ["--work-limit", "--time-limit"] {
        assert!(
            dir.run(PDDL_GEN, &format!("maze.bsp --solve -o p {flag} 0"), 3).contains(&format!("the {flag}"))
        );
        let printed = dir.run(BOT_PLAYTEST, &format!("maze.bsp --games 1 --bots-only {flag} 0"), 0);
        assert!(printed.contains("whether it has a plan is unknown"), "{printed}");
    }
}
