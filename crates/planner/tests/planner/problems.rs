//! Problems of `bots-domain` as people write them, their goals, and other planners' plans.

use waysmith_planner::{Budget, NamedGoal, PddlTask, PlanError, Puzzle, Solver};

const PROBLEM: &str = "; Two rooms, and a ledge behind the second.
(define (problem ledge) (:domain bots-domain)
  (:objects ann bob - bot hall yard top - area gate - door knob target - button gun bow - weapon crate - box)
  (:init (at ann hall) (empty ann) (at bob hall) (empty bob) ; both start here
    (physcannon gun) (weapon-at gun hall) (sniper-weapon bow) (weapon-at bow yard) (box-at crate hall)
    (between gate hall yard) (wall yard top)
    (button-at knob hall) (toggle knob gate gate) (can-shoot target top))
  (:goal (and (at ann top) (at bob top))))
";
const GOAL: &str = "(and (at ann top) (at bob top))";

fn shortest_length(puzzle: &Puzzle) -> Option<usize> {
    Solver::new(puzzle).shortest_plan(&Budget::default()).unwrap().plan().map(|plan| plan.len())
}

/// The length of the shortest plan, which must be the same after the problem is written and read again.
fn solved_length(text: &str) -> Option<usize> {
    let task = PddlTask::read(text).unwrap();
    let length = shortest_length(task.puzzle());
    assert_eq!(
        shortest_length(PddlTask::read(&task.problem()).unwrap().puzzle()),
        length,
        "{}",
        task.problem()
    );
    length
}

#[test]
fn the_way_that_a_problem_is_typed_does_not_matter() {
    let clean = PddlTask::read(PROBLEM).unwrap();
    assert_eq!(solved_length(PROBLEM), Some(8));
    for text in [
        PROBLEM.to_uppercase().replace('\n', "\r\n"),
        PROBLEM.replace('\n', "\r").replace(' ', "\t \u{a0}"),
        PROBLEM
            .replace("ann bob - bot", "ann, bob -bot")
            .replace("(:objects", "(:requirements :adl) (:objects"),
        PROBLEM.replace("(wall yard top)", "(wall yard top) (wall yard top) (not (can-move hall yard))"),
        clean.domain() + PROBLEM,
    ] {
        assert_eq!(PddlTask::read(&text).unwrap().problem(), clean.problem());
    }
}

#[test]
fn goals_may_be_any_formula() {
    for (goal, length) in [
        ("(at ann hall)", Some(0)),
        ("(forall (?b - bot) (at ?b top))", Some(8)),
        ("(exists (?x - box) (box-at ?x top))", Some(8)),
        ("(or (at ann top) (has bob bow))", Some(3)),
        ("(not (exists (?b - bot) (at ?b hall)))", Some(3)),
        ("(and (at ann yard) (not (can-move yard hall)))", Some(3)),
        ("(exists (?a ?b - bot) (and (not (= ?a ?b)) (at ?a yard) (carry ?b crate)))", Some(4)),
        ("(imply (weapon-at gun hall) (at ann top))", Some(1)),
        ("(and (has ann gun) (has bob gun))", None),
        ("(and (can-move hall yard) (not (can-move yard hall)))", None),
        ("(wall top yard)", None),
    ] {
        assert_eq!(solved_length(&PROBLEM.replace(GOAL, goal)), length, "{goal}");
    }
}

#[test]
fn doors_mean_what_the_domain_says() {
    let with = |facts: &str| {
        PROBLEM
            .replace(GOAL, "(at ann yard)")
            .replace("gate - door", "gate twin - door")
            .replace("(toggle knob gate gate)", facts)
    };
    assert_eq!(solved_length(&with("")), None);
    assert_eq!(solved_length(&with("(can-move hall yard)")), Some(1));
    assert_eq!(
        solved_length(&with("(toggle knob gate twin)")),
        None,
        "a door that is nowhere stops its button"
    );
    assert_eq!(
        solved_length(&with("(between twin yard hall) (toggle knob gate twin)")),
        Some(2),
        "one way flips once"
    );
    assert_eq!(solved_length(&with("(can-move yard hall) (toggle knob gate gate)")), Some(2));
    assert_eq!(
        solved_length(&with("(between twin yard hall) (can-move yard hall) (toggle knob twin twin)")),
        Some(3)
    );
}

#[test]
fn errors_point_at_their_place() {
    let deep = format!("{}(at ann top){}", "(and ".repeat(70), ")".repeat(70));
    let wide = "(forall (?a ?b ?c ?d ?e ?f ?g ?h ?i ?j - area) (at ann ?a))";
    for (old, new, place, message) in [
        ("(at ann hall)", "(at ann hal)", "hal", "no such object"),
        ("(at ann hall)", "(at hall ann)", "hall", "of type area, not bot"),
        ("(at ann hall)", "(at ann)", "(at ann)", "number of arguments"),
        ("(at ann hall)", "(in ann hall)", "(in ann hall)", "not a fact"),
        ("(at ann hall)", "(at ann hall) (at ann top)", "(at ann top)", "contradicts (at ann hall)"),
        ("(empty ann)", "(carry ann crate)", "(box-at crate hall)", "contradicts (carry ann crate)"),
        ("(empty ann)", "", "(:init", "ann neither carries"),
        ("(at ann hall)", "", "(:init", "ann is nowhere"),
        ("crate - box", "crate - crate", "crate", "not a type"),
        ("crate - box", "crate", "crate", "has no type"),
        ("crate - box", "crate ann - box", "ann", "declared twice"),
        ("crate - box", "crate 2nd - box", "2nd", "not a valid PDDL name"),
        ("bots-domain", "blocks", "(:domain blocks)", "only problems of"),
        ("top))))", "top)))", "(", "never closed"),
        ("top))))", "top)))))", ")", "closes nothing"),
        ("(:goal", "(:gaol", "(:gaol (and (at ann top) (at bob top)))", "not a section"),
        (GOAL, "(or (can-move hall yard) (at ann top))", "(can-move hall yard)", "one of several"),
        (GOAL, &deep, "(", "nested more than"),
        (GOAL, wide, "(at ann ?a)", "more than 10000 parts"),
    ] {
        let text = PROBLEM.replace(old, new);
        let error = PddlTask::read(&text).unwrap_err();
        assert!(
            error.to_string().contains(message) && text[error.span.clone()] == *place,
            "{new}: {error} at {}",
            &text[error.span.clone()]
        );
    }
    assert!(
        PddlTask::read(&PddlTask::read(PROBLEM).unwrap().domain())
            .unwrap_err()
            .to_string()
            .contains("is a domain")
    );
    for end in 0..PROBLEM.len() - 1 {
        assert!(PddlTask::read(&PROBLEM[..end]).is_err(), "{end}");
    }
}

#[test]
fn named_goals_replace_the_goal() {
    let watch = |button: &str| NamedGoal::Watch { button: button.into(), door: "GATE".into() };
    for (goal, length) in [
        (NamedGoal::Gather("yard".into()), 3),
        (NamedGoal::BringBox("yard".into()), 5),
        (watch("knob"), 0),
        (watch("target"), 6),
    ] {
        let mut task = PddlTask::read(PROBLEM).unwrap();
        task.set_goal(&goal).unwrap();
        assert_eq!(solved_length(&task.problem()), Some(length), "{goal:?}");
    }
    assert!(
        PddlTask::read(PROBLEM)
            .unwrap()
            .set_goal(&watch("gate"))
            .unwrap_err()
            .to_string()
            .contains("no button")
    );
}

#[test]
fn plans_are_replayed_as_planners_print_them() {
    let task = PddlTask::read(&PROBLEM.replace(GOAL, "(at ann yard)")).unwrap();
    let press = "push-button bob knob gate gate hall hall yard hall yard";
    for text in [
        format!("({press})\n(move ann yard hall)\n; cost = 2 (unit cost)\n"),
        format!(
            "ff: found legal plan as follows\r\nstep    0: {}\r\n        1: MOVE ANN YARD HALL\r\n   2: REACH-GOAL\r\ntime spent: 0.00 seconds",
            press.to_uppercase()
        ),
        format!("0.000: ({press}) [1]\n1.000: ( move ann  yard hall ) [1]"),
    ] {
        assert_eq!(
            task.plan_to_pddl(&task.replay(&text).unwrap()),
            [format!("({press})"), "(move ann yard hall)".into()]
        );
    }
    assert_eq!(
        task.replay("(move ann yard hall)"),
        Err(PlanError::Impossible(1, "(move ann yard hall)".into()))
    );
    assert_eq!(task.replay(&format!("({press})")), Err(PlanError::Unfinished(1)));
}
