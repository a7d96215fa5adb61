//! What a person says to the bots and does, after a file of phrases if there is a zero byte.
#![no_main]

use std::sync::LazyLock;

use waysmith_bots::{GameLoop, GameSetup, InteractiveGame, Phrasebook};
use waysmith_fuzz::{fixture, sow};
use waysmith_planner::PddlTask;

const STEP_LIMIT: usize = 30;
static TASK: LazyLock<PddlTask> = LazyLock::new(|| {
    PddlTask::read(&String::from_utf8_lossy(&fixture("examples/four-rooms.pddl"))).expect("a test reads it")
});
static ENGLISH: LazyLock<GameSetup> = LazyLock::new(|| setting(&Phrasebook::english()));

fn setting(phrasebook: &Phrasebook) -> GameSetup {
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

fn talk(setting: &GameSetup, lines: &str) {
    let mut seat = InteractiveGame::new(GameLoop::new(setting, 1, STEP_LIMIT), 0, true);
    for line in lines.lines().take(20) {
        match line.strip_prefix('/') {
            Some(order) => _ = seat.act(order).or_else(|_| seat.comply()),
            None => seat.say(line),
        }
    }
}

fn read(text: &str) {
    match text.split_once('\0') {
        Some((phrases, lines)) => {
            Phrasebook::from_toml(phrases).iter().for_each(|book| talk(&setting(book), lines))
        }
        None => talk(&ENGLISH, text),
    }
}

libfuzzer_sys::fuzz_target!(init: sow("chat", seeds()), |bytes: &[u8]| read(&String::from_utf8_lossy(bytes)));
