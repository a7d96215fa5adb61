//! Batches against the referee, and against each other.

use std::collections::BTreeSet;

use waysmith_planner::{Budget, Formula, PddlTask};
use waysmith_puzzlegen::{
    Batch, BatchError, BatchProgress, BatchRequest, BatchSource, BatchStrategy, Design, PuzzleLayout,
    Rejection, Shard, Wiring,
};

use crate::maze::problem;
use crate::referee::{self, Exploration};

const RING: [[usize; 2]; 4] = [[0, 1], [1, 2], [2, 3], [0, 2]];

fn layout(doors: &[[usize; 2]], buttons: &[usize], bots: &[usize], goal: usize) -> PuzzleLayout {
    PuzzleLayout::of_problem(&PddlTask::read(&problem(doors, buttons, bots, goal)).unwrap()).unwrap()
}

/// A layout with too many wirings to enumerate.
fn corridor() -> PuzzleLayout {
    layout(&[[0, 1], [1, 2], [2, 3], [1, 4], [3, 5]], &[0, 1, 2, 3, 4], &[0, 0], 5)
}

#[derive(Clone, Debug, PartialEq)]
struct AcceptedWiring {
    place: usize,
    wiring: Wiring,
    merit: usize,
}

fn run(
    layout: &PuzzleLayout,
    request: &BatchRequest,
    shard: Shard,
) -> Result<Vec<AcceptedWiring>, BatchError> {
    let (batch, mut progress) =
        (Batch::new(BatchSource::Wirings(layout), request, Budget::default()), BatchProgress::default());
    batch.run(shard, &mut progress, |_| {}).unwrap()?;
    let places = batch.positions(shard).unwrap();
    progress.found.retain(|found| places.contains(&found.place));
    progress.found.sort_by_key(|found| found.place);
    let as_wiring = |found: waysmith_puzzlegen::AcceptedDesign| AcceptedWiring {
        place: found.place,
        wiring: found.design.wiring().unwrap().clone(),
        merit: found.merit,
    };
    Ok(progress.found.into_iter().map(as_wiring).collect())
}

fn run_whole(layout: &PuzzleLayout, request: &BatchRequest) -> Vec<AcceptedWiring> {
    let found = run(layout, request, Shard::WHOLE).unwrap();
    assert_eq!(BTreeSet::from_iter(found.iter().map(|found| &found.wiring)).len(), request.count);
    found
}

fn explore(layout: &PuzzleLayout, wiring: &Wiring) -> Exploration {
    referee::explore(layout.task(wiring).puzzle(), usize::MAX).unwrap()
}

#[test]
fn every_constraint_holds_by_the_referee() {
    let (layout, base) = (corridor(), BatchRequest { count: 12, seed: 3, ..BatchRequest::default() });
    for AcceptedWiring { wiring, merit, .. } in run_whole(
        &layout,
        &BatchRequest { steps: "13..15".parse().unwrap(), trap_free: true, ..base.clone() },
    ) {
        let explored = explore(&layout, &wiring);
        assert!(
            (13..=15).contains(&merit)
                && explored.shortest == Some(merit)
                && explored.shortest_trap.is_none()
        );
    }
    for AcceptedWiring { wiring, merit, .. } in
        run_whole(&layout, &BatchRequest { cooperation: true, every_button: true, ..base.clone() })
    {
        let mut alone = layout.task(&wiring).puzzle().clone();
        alone.players.pop();
        alone.goal.formula = Formula::everyone_in(1, 5);
        assert_eq!(referee::explore(&alone, usize::MAX).unwrap().shortest, None);
        for button in 0..5 {
            let mut without = wiring.clone();
            without.toggles[button].clear();
            assert!(explore(&layout, &without).shortest.is_none_or(|steps| steps > merit));
        }
    }
    let (doors_per_button, open_doors) = ("3".parse().unwrap(), "1..2".parse().ok());
    let request = BatchRequest { doors_per_button, open_doors, presses: "3".parse().unwrap(), ..base };
    for AcceptedWiring { place, wiring, merit } in run_whole(&layout, &request) {
        let (batch, task) =
            (Batch::new(BatchSource::Wirings(&layout), &request, Budget::default()), layout.task(&wiring));
        let entry = batch.entry(place, &Design::Wiring(wiring.clone()), &task, true).unwrap();
        assert!(wiring.toggles.iter().all(|doors| doors.len() == 3) && (1..=2).contains(&wiring.open.len()));
        assert_eq!((entry.presses, explore(&layout, &wiring).shortest), (Some(3), Some(merit)));
        assert_eq!(entry.trap.map(|steps| steps.len()), explore(&layout, &wiring).shortest_trap);
        assert_eq!(task.replay(&entry.plan.unwrap().join("\n")).unwrap().len(), merit);
        assert!(
            task.extended_domain_reason().unwrap().contains("more than two doors")
                && layout.parse_wirings(&entry.wiring).unwrap() == [wiring]
        );
    }
}

#[test]
fn shards_make_the_puzzles_of_one_run() {
    let small = layout(&RING, &[0, 1, 2], &[0], 3);
    let base = BatchRequest { count: 50, seed: 9, ..BatchRequest::default() };
    let hardest = BatchRequest { count: 5, strategy: BatchStrategy::Hardest, tries: 500, ..base.clone() };
    for (layout, request) in [(&corridor(), &base), (&small, &base), (&corridor(), &hardest)] {
        for of in [2, 5, 7] {
            let mut joined = Vec::from_iter(
                (1..=of).flat_map(|number| run(layout, request, Shard { number, of }).unwrap()),
            );
            joined.sort_by_key(|found| found.place);
            assert_eq!(joined, run_whole(layout, request));
        }
    }
    assert_ne!(
        run_whole(&corridor(), &base),
        run_whole(&corridor(), &BatchRequest { seed: 10, ..base.clone() })
    );
}

#[test]
fn a_batch_resumes_from_any_round() {
    let (layout, base) = (corridor(), BatchRequest { count: 30, tries: 1500, ..BatchRequest::default() });
    for strategy in [BatchStrategy::Draw, BatchStrategy::Hardest, BatchStrategy::Unsolvable] {
        let request = BatchRequest { strategy, ..base.clone() };
        let (batch, mut progress, mut saved) = (
            Batch::new(BatchSource::Wirings(&layout), &request, Budget::default()),
            BatchProgress::default(),
            Vec::new(),
        );
        batch
            .run(Shard::WHOLE, &mut progress, |round| saved.push(serde_json::to_string(round).unwrap()))
            .unwrap()
            .unwrap();
        assert!(saved.len() > 3);
        for text in [&saved[1], &saved[saved.len() - 1]] {
            let mut resumed: BatchProgress = serde_json::from_str(text).unwrap();
            Batch::new(BatchSource::Wirings(&layout), &request, Budget::default())
                .run(Shard::WHOLE, &mut resumed, |_| {})
                .unwrap()
                .unwrap();
            assert_eq!(resumed.found, progress.found);
        }
    }
}

#[test]
fn isomorphic_wirings_count_once() {
    let distinct = |layout: &PuzzleLayout| {
        let request =
            |count| BatchRequest { count, doors_per_button: "1".parse().unwrap(), ..BatchRequest::default() };
        (1..).take_while(|count| run(layout, &request(*count), Shard::WHOLE).is_ok()).last()
    };
    // Two buttons in one room, for the two doors in a row: either way round is the same puzzle.
    assert_eq!(distinct(&layout(&[[0, 1], [1, 2]], &[0, 0], &[0], 2)), Some(1));
    // A diamond with a button at the start and one in each wing. Either wing is taken, with 4 ways to wire
    // the other button, or the first wing's button opens the second and is followed there.
    let (diamond, buttons) = ([[0, 1], [0, 2], [1, 3], [2, 3]], [0, 1, 2]);
    assert_eq!(distinct(&layout(&diamond, &buttons, &[0], 3)), Some(6));
    // A dead end off one wing breaks the mirror.
    let mut lopsided = problem(&diamond, &buttons, &[0], 3).replace("r3 - area", "r3 r4 - area");
    lopsided = lopsided.replace("(:init", "(:init (can-move r1 r4)");
    assert_eq!(distinct(&PuzzleLayout::of_problem(&PddlTask::read(&lopsided).unwrap()).unwrap()), Some(12));
}

#[test]
fn tempering_beats_random_draws() {
    let (layout, base) = (
        corridor(),
        BatchRequest { count: 3, tries: 3000, min_distance: Some(0), ..BatchRequest::default() },
    );
    let best_drawn = run_whole(&layout, &BatchRequest { count: 100, ..base.clone() })
        .iter()
        .map(|found| found.merit)
        .max();
    for found in run_whole(&layout, &BatchRequest { strategy: BatchStrategy::Hardest, ..base.clone() }) {
        assert!(
            Some(found.merit) > best_drawn && explore(&layout, &found.wiring).shortest == Some(found.merit),
            "{found:?} {best_drawn:?}"
        );
    }
    for found in run_whole(&layout, &BatchRequest { strategy: BatchStrategy::Unsolvable, ..base }) {
        let explored = explore(&layout, &found.wiring);
        let regions = BTreeSet::from_iter(explored.states.keys().flat_map(|state| &state.regions));
        assert!(explored.shortest.is_none() && regions.len() == found.merit && found.merit >= 5, "{found:?}");
    }
}

#[test]
fn draws_are_repaired_where_none_would_be_solvable() {
    let doors = Vec::from_iter((0..12).map(|room| [room, room + 1]));
    let (layout, request) = (
        layout(&doors, &Vec::from_iter(0..12), &[0], 12),
        BatchRequest { count: 16, tries: 500, ..BatchRequest::default() },
    );
    let found = run_whole(&layout, &request);
    assert!(found.iter().all(|found| explore(&layout, &found.wiring).shortest == Some(found.merit)));
    assert_eq!(run(&layout, &request, Shard { number: 2, of: 2 }).unwrap()[0], found[1]);
}

#[test]
fn a_request_that_cannot_be_met_names_its_constraint() {
    let (pair, large, base) = (layout(&[[0, 1]], &[0], &[0], 1), corridor(), BatchRequest::default());
    let apart = layout(&[[0, 1], [2, 3], [0, 4], [4, 1], [2, 5]], &[0; 6], &[0], 3);
    let range = |text: &str| text.parse().unwrap();
    for (layout, request, constraint) in [
        (&pair, BatchRequest { presses: range("10.."), ..base.clone() }, Rejection::Presses),
        (&pair, BatchRequest { count: 2, ..base.clone() }, Rejection::Duplicate),
        (&pair, BatchRequest { doors_per_button: range("2"), ..base.clone() }, Rejection::DoorsPerButton),
        (&pair, BatchRequest { cooperation: true, ..base.clone() }, Rejection::Cooperation),
        (&pair, BatchRequest { strategy: BatchStrategy::Unsolvable, ..base.clone() }, Rejection::Solvable),
        (&large, BatchRequest { steps: range("..7"), ..base.clone() }, Rejection::Steps),
        (&large, BatchRequest { open_doors: Some(range("6")), ..base.clone() }, Rejection::OpenDoors),
        (&apart, base.clone(), Rejection::Unsolvable),
    ] {
        let outcome = run(layout, &request, Shard::WHOLE);
        assert!(
            matches!(&outcome, Err(BatchError::Impossible(named, _)) if *named == constraint),
            "{constraint:?}: {outcome:?}"
        );
    }
    let unlikely = BatchRequest { steps: range("500.."), tries: 300, ..base };
    assert_eq!(run(&large, &unlikely, Shard::WHOLE), Err(BatchError::GaveUp(Rejection::Steps)));
}

#[test]
fn wirings_are_read_as_people_type_them() {
    let layout = layout(&RING, &[0, 1, 2], &[0], 3);
    let wirings = layout.parse_wirings("# two\r\n 2,0\t1,1 - \r\n\r\n0 1 2 OPEN=3,1 # last").unwrap();
    assert_eq!(
        Vec::from_iter(wirings.iter().map(|wiring| layout.format_wiring(wiring))),
        ["0,2 1 -", "0 1 2 open=1,3"]
    );
    for (text, place) in
        [("0 1 2\n0 4 2", "4"), ("0, 1 2 3", "0,"), ("0 x 2", "x"), ("0 1", "0 1"), ("0 1 -2", "-2")]
    {
        assert_eq!(&text[layout.parse_wirings(text).unwrap_err().span], place);
    }
}
