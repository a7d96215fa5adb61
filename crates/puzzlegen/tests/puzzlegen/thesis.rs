//! The three experiments of the Botrix thesis, on its maze.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use waysmith_bots::{Ending, GameLoop, GameSetup, InteractiveGame, Phrasebook, STEP_LIMIT, StepRefusal};
use waysmith_level::{Level, MapConfig};
use waysmith_map::MapFile;
use waysmith_mapgen::Spec;
use waysmith_planner::{Action, Budget, Formula, Puzzle, PuzzleGoal, Solver};
use waysmith_puzzle::ExtractOptions;
use waysmith_puzzlegen::{PuzzleLayout, WirableParts};

use crate::levels::level_of_map;

static MAZE: LazyLock<PuzzleLayout> = LazyLock::new(|| {
    let level = level_of_spec(include_str!("../../../../examples/thesis-maze/spec.toml"));
    WirableParts::of(&level).unwrap().layout(&level, ExtractOptions::default()).unwrap()
});
const AS_BUILT: &str = "0,5 1,3 6 2,7 0,8 6,9 0,7 1,4 5,7 0,9";

fn level_of_spec(text: &str) -> Level {
    let built = waysmith_mapgen::build(&Spec::from_toml(text).unwrap()).unwrap();
    let map = MapFile::from_bytes(Path::new("scene.bsp"), built.vmf.to_bsp().unwrap()).parse().unwrap();
    let profile = MapConfig::from_toml(&built.config_text).unwrap().game.unwrap().into_inner();
    level_of_map(&map, &profile, &built.config_text)
}

fn maze(wiring: &str) -> GameSetup {
    GameSetup::new(MAZE.task(&MAZE.parse_wirings(wiring).unwrap()[0]).puzzle(), &Phrasebook::english())
        .unwrap()
}

/// The person is Bruno, in respawn2. Ada starts in respawn1.
fn join_game(setup: &GameSetup, reports_steps: bool) -> InteractiveGame<'_> {
    InteractiveGame::new(GameLoop::new(setup, 1, STEP_LIMIT), 1, reports_steps)
}

/// What Ada says in answer, in lower case.
fn answer(game: &mut InteractiveGame, line: &str) -> String {
    let before = game.record().chat.len();
    game.say(line);
    said_since(game, before)
}

fn said_since(game: &InteractiveGame, line: usize) -> String {
    let lines = game.record().chat[line..].iter().filter(|line| line.player == 0);
    Vec::from_iter(lines.map(|line| line.text.to_lowercase())).join("\n")
}

fn comply_to_the_end(game: &mut InteractiveGame) {
    while !game.is_over() && game.comply().is_ok() {}
}

#[test]
fn with_no_button_for_the_last_door_two_bots_discover_all_that_can_be_reached_and_stop() {
    let wiring = AS_BUILT.replace("0,8", "0");
    let setup = maze(&wiring);
    let (puzzle, record) = (&setup.puzzle, GameLoop::new(&setup, 1, STEP_LIMIT).play());
    assert_eq!(record.ending, Ending::Stuck);
    let last_words = |player| &record.chat.iter().rfind(|line| line.player == player).unwrap().text;
    assert!((0..2).all(|player| last_words(player).contains("stuck")));

    let can_be_reached = |region: &usize| {
        let goal = PuzzleGoal { formula: Formula::someone_in(2, &[*region]), conditions: Vec::new() };
        Solver::new(&Puzzle { goal, ..puzzle.clone() })
            .shortest_plan(&Budget::default())
            .unwrap()
            .plan()
            .is_some()
    };
    let entered = record.steps.iter().filter_map(|step| match step.action {
        Action::Pass { passage } | Action::Climb { passage, .. } => Some(puzzle.passages[passage].to),
        _ => None,
    });
    let entered = BTreeSet::from_iter(entered.chain(puzzle.players.iter().map(|player| player.region)));
    assert_eq!(entered, (0..puzzle.regions.len()).filter(can_be_reached).collect());
    assert_eq!(entered.len(), puzzle.regions.len() - 1);

    // Button 6 is in the goal's room.
    let told = record
        .chat
        .iter()
        .map(|line| line.text.to_lowercase().replace("so ", ""))
        .filter(|text| text.contains(" works ") && text.ends_with('.'));
    let toggles = MAZE
        .parse_wirings(&wiring)
        .unwrap()
        .remove(0)
        .toggles
        .into_iter()
        .enumerate()
        .filter(|(button, _)| *button != 6);
    let true_pairs = toggles.flat_map(|(button, doors)| {
        doors.into_iter().map(move |door| format!("button {button} works door {door}."))
    });
    assert_eq!(BTreeSet::from_iter(told), BTreeSet::from_iter(true_pairs));
}

#[test]
fn a_liar_leads_a_bot_to_a_plan_that_fails_and_it_recovers() {
    let setup = maze(AS_BUILT);
    let mut game = join_game(&setup, true);
    // Button 7 works doors 1 and 4. Ada sees doors 4, 5 and 6.
    answer(&mut game, "wait");
    for lie in ["button 7 opens door 6", "button 7 doesn't affect door 4", "button 7 doesn't affect door 5"] {
        answer(&mut game, lie);
    }
    assert!(answer(&mut game, "go on").contains("area-crossbow"));
    game.comply().unwrap();
    let before = game.record().chat.len();
    game.comply().unwrap();
    let said = said_since(&game, before);
    assert!(
        said.contains("door 6")
            && ["plan is off", "never mind", "cancel"].iter().any(|words| said.contains(words)),
        "{said}"
    );
    assert!(answer(&mut game, "what does button 7 do?").contains("works door 4"));
    comply_to_the_end(&mut game);
    assert_eq!(game.record().ending, Ending::Finished);
}

#[test]
fn a_lie_that_no_plan_exposes_is_found_by_looking_again() {
    let setup = maze(AS_BUILT);
    let mut game = join_game(&setup, true);
    answer(&mut game, "wait");
    for door in 0..10 {
        answer(&mut game, &format!("button 7 does not work door {door}"));
    }
    assert!(answer(&mut game, "go on").contains("look again"));
    comply_to_the_end(&mut game);
    assert_eq!(game.record().ending, Ending::Finished);
}

#[test]
fn a_scripted_person_and_a_bot_reach_the_goal() {
    let setup = maze(AS_BUILT);
    let mut game = join_game(&setup, false);
    for line in [
        "hi Ada",
        "wait",
        "i'm at area-respawn2",
        "i see closed door 0",
        "door 1 is shut",
        "gate 2 is closed",
    ] {
        answer(&mut game, line);
    }
    assert!(answer(&mut game, "there's a big red buton 7 here").contains("did you mean"));
    answer(&mut game, "yes");
    assert!(answer(&mut game, "blorp").contains('?'));
    answer(&mut game, "lets try button 7");
    game.act("press button 7").unwrap();
    assert!(answer(&mut game, "i presed button 7").contains("button 7 works door 4"));
    assert!(answer(&mut game, "Ada, go to area-button4 please").contains("area-button4"));
    assert!(answer(&mut game, "go to area-goal").contains(" not"));
    assert_eq!(game.act("go to area-goal"), Err(StepRefusal::Impossible));
    game.set_narrating(true);
    answer(&mut game, "your turn");
    comply_to_the_end(&mut game);
    assert_eq!(game.record().ending, Ending::Finished, "{:#?}", game.record().transcript(&setup.puzzle));
}

#[test]
fn a_bot_refuses_a_drop_with_no_way_back_until_it_is_told_again() {
    let spec = "goal = 'high'\nrooms = [{ name = 'low' }, { name = 'high' }, { name = 'top' }]\nspawns = [{ room = 'top' }, { room = 'top' }]
        walls = [{ low = 'low', high = 'top' }]\ndoors = [{ name = 'd', between = ['top', 'high'] }]\nbuttons = [{ room = 'top', toggles = ['d'] }]";
    let extracted =
        waysmith_puzzle::LevelPuzzle::of(&level_of_spec(spec), ExtractOptions::default()).unwrap();
    let setup = GameSetup::new(&extracted.puzzle, &Phrasebook::english()).unwrap();
    let mut game = join_game(&setup, true);
    assert!(
        answer(&mut game, "go to area-low").contains("could not get back") && game.record().steps.is_empty()
    );
    assert!(answer(&mut game, "do it anyway").contains("area-low") && game.record().steps.len() == 1);
}
