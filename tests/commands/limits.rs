//! A search that runs out passes nothing, and runs out at the same point on every machine.

use crate::support::*;

#[test]
fn a_check_whose_search_for_soft_locks_runs_out_is_undecided() {
    let desk = Desk::new();
    desk.put_maze("maze.bsp");
    let short = "maze.bsp --work-limit 0.05";
    let report = desk.report(short, 3);
    assert_eq!(findings(&report), ["warning search-limit"]);
    assert_eq!(desk.report(&format!("{short} --threads 1"), 3), report);
    assert_eq!(findings(&desk.report("maze.bsp", 1)), ["error soft-lock"]);

    desk.put("old.json", report.to_string());
    desk.line(LEVEL_CHECK, &format!("{short} --baseline old.json"), 3);
    desk.line(LEVEL_CHECK, &format!("{short} --allow warnings"), 3);
    desk.line(LEVEL_CHECK, &format!("{short} --allow search-limit"), 0);
}

#[test]
fn the_other_searches_name_the_limit_that_stopped_them() {
    let desk = Desk::new();
    desk.put_maze("maze.bsp");
    for flag in ["--work-limit", "--time-limit"] {
        assert!(
            desk.line(PDDL_GEN, &format!("maze.bsp --solve -o p {flag} 0"), 3)
                .contains(&format!("the {flag}"))
        );
        let said = desk.line(BOT_PLAYTEST, &format!("maze.bsp --games 1 --bots-only {flag} 0"), 0);
        assert!(said.contains("whether it has a plan is unknown"), "{said}");
    }
}
