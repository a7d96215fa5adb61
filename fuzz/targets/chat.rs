//! A person's chat lines and `/` commands. If the input has a zero byte, what precedes it is a file of phrases.
#![no_main]

use std::sync::LazyLock;

use waysmith_bots::{GameLoop, GameSetup, InteractiveGame, Phrasebook};
use waysmith_fuzz::{fixture, write_seeds};
use waysmith_planner::PddlTask;

const STEP_LIMIT: usize = 30;
static TASK: LazyLock<PddlTask> = LazyLock::new(|| {
    PddlTask::read(&String::from_utf8_lossy(&fixture("examples/four-rooms.pddl")))
        .expect("the example is valid PDDL")
});
static ENGLISH: LazyLock<GameSetup> = LazyLock::new(|| setup(&Phrasebook::english()));

fn setup(phrasebook: &Phrasebook) -> GameSetup {
    GameSetup::new(TASK.puzzle(), phrasebook).expect("the puzzle is small")
}

fn seeds() -> [Vec<u8>; 2] {
    let game = GameLoop::new(&ENGLISH, 1, STEP_LIMIT).play();
    let chat = String::from_iter(game.chat.iter().take(20).map(|line| line.text.clone() + "\n"));
    [
        chat.into_bytes(),
        [fixture("fixtures/format-1/phrases.toml"), b"\0wait\n/press button 0\n".into()].concat(),
    ]
}

fn play(setup: &GameSetup, lines: &str) {
    let mut game = InteractiveGame::new(GameLoop::new(setup, 1, STEP_LIMIT), 0, true);
    for line in lines.lines().take(20) {
        match line.strip_prefix('/') {
            Some(command) => _ = game.act(command).or_else(|_| game.comply()),
            None => game.say(line),
        }
    }
}

fn read(text: &str) {
    match text.split_once('\0') {
        Some((phrases, lines)) => {
            if let Ok(phrasebook) = Phrasebook::from_toml(phrases) {
                play(&setup(&phrasebook), lines);
            }
        }
        None => play(&ENGLISH, text),
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds("chat", seeds()), |bytes: &[u8]| read(&String::from_utf8_lossy(bytes)));
