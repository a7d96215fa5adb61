//! `--interactive`: a person plays with the bots in the terminal.

use std::io::{self, BufRead};

use itertools::Itertools;
use miette::{Result, miette};
use waysmith_bots::{GameRunner, GameSetup, InteractiveGame, StepRefusal};
use waysmith_files::decode;

use super::games_report;
use crate::console::{self, Status};

const HELP: &str = "\
Type to talk to the bots. A line that begins with / is for the game:
  /press button 3   does that; any order will do, such as /go to area-hall
  /ok               agrees to what is proposed, or does what is asked; so does an empty line
  /look             shows what you see and can do
  /quiet, /tell     stops telling the bots what you do and see, or starts again
  /help, /quit";

/// `player` counts from 1.
pub fn run(runner: &GameRunner, seed: u64, player: usize) -> Result<Status> {
    let setup = runner.setup;
    let players = setup.puzzle.players.len();
    if !(1..=players).contains(&player) {
        let help = format!("choose from 1 to {players}");
        return Err(miette!(help = help, "--interactive: there is no player {player}"));
    }
    console::answer(&[format!("You are {}. All is simulated.\n{HELP}", setup.name(player - 1))])?;
    console::answer(&setup.glossary())?;
    let mut game = InteractiveGame::new(runner.start(seed), player - 1, true);
    read_eval_print(&mut game, setup)?;
    let result = game.finish();
    console::answer(&[games_report::ending(&result)])?;
    Ok(if result.failure.is_some() { Status::No } else { Status::Done })
}

/// Only the chat is shown, since the bots' steps would give the wiring away.
fn read_eval_print(game: &mut InteractiveGame, setup: &GameSetup) -> Result<()> {
    let mut input = io::stdin().lock().split(b'\n');
    let mut shown = 0;
    loop {
        let chat = &game.record().chat[shown..];
        console::answer(
            &chat.iter().map(|line| format!("{}: {}", setup.name(line.player), line.text)).collect_vec(),
        )?;
        shown += chat.len();
        if game.is_over() {
            return Ok(());
        }
        let Some(Ok(line)) = input.next() else { return Ok(()) };
        let line = decode(&line);
        let line = line.trim();
        let reply = match line.strip_prefix('/').map(|command| command.trim().to_lowercase()).as_deref() {
            Some("quit") => return Ok(()),
            Some("help") => vec![HELP.into()],
            Some("look") => [game.observations(), vec![choices(game)]].concat(),
            Some(command @ ("quiet" | "tell")) => {
                game.set_narrating(command == "tell");
                Vec::new()
            }
            Some("ok") => explain_refusal(game.comply(), game),
            Some(order) => explain_refusal(game.act(order), game),
            None if line.is_empty() => explain_refusal(game.comply(), game),
            None => {
                game.say(line);
                Vec::new()
            }
        };
        console::answer(&reply.iter().map(|line| format!("  {line}")).collect_vec())?;
    }
}

fn choices(game: &InteractiveGame) -> String {
    let orders = game.choices();
    if orders.is_empty() {
        return "You can do nothing here now.".into();
    }
    let mut commands = orders.iter().map(|order| format!("/{}", order.trim_end_matches('.').to_lowercase()));
    format!("You can {}", commands.join(", "))
}

fn explain_refusal(result: Result<(), StepRefusal>, game: &InteractiveGame) -> Vec<String> {
    let reason = match result {
        Ok(()) => return Vec::new(),
        Err(StepRefusal::NotAnOrder) => "That is no order that the game knows.",
        Err(StepRefusal::Impossible) => "You cannot do that from here now.",
        Err(StepRefusal::NoRequest) => "Nothing is asked of you. Say \"go on\" to let the bots lead.",
    };
    vec![reason.into(), choices(game)]
}
