//! `--interactive`: a person plays in the terminal.

use std::io::{self, BufRead};

use miette::{Result, miette};
use waysmith_bots::{GameSetup, InteractiveGame, StepRefusal};
use waysmith_files::decode;

use super::games::Contest;
use super::summary;
use crate::console::{self, Status};

const HELP: &str = "\
Type to talk to the bots. A line that begins with / is for the game:
  /press button 3   does that; any order will do, such as /go to area-hall
  /ok               agrees to what is proposed, or does what is asked; so does an empty line
  /look             shows what you see and can do
  /quiet, /tell     stops telling the bots what you do and see, or starts again
  /help, /quit";

/// `player` counts from 1.
pub fn run(contest: &Contest, player: usize) -> Result<Status> {
    let (setting, players) = (&contest.setting, contest.setting.puzzle.players.len());
    if !(1..=players).contains(&player) {
        return Err(miette!(
            help = format!("choose from 1 to {players}"),
            "--interactive: there is no player {player}"
        ));
    }
    let opening = vec![format!("You are {}. All is simulated.\n{HELP}", setting.name(player - 1))];
    console::answer(&[opening, setting.glossary()].concat())?;
    let mut outcome = Ok(());
    let played = contest.with_table(contest.arguments.seed, |table| {
        let mut seat = InteractiveGame::new(table, player - 1, true);
        outcome = converse(&mut seat, setting);
        seat.record().clone()
    });
    outcome?;
    console::answer(&[summary::ending(&played.record, played.mishap.as_ref())])?;
    Ok(if played.mishap.is_some() { Status::No } else { Status::Done })
}

/// Only the chat is shown, since the steps would give the wiring away.
fn converse(seat: &mut InteractiveGame, setting: &GameSetup) -> Result<()> {
    let (mut lines, mut shown) = (io::stdin().lock().split(b'\n'), 0);
    loop {
        let chat = &seat.record().chat[shown..];
        console::answer(&Vec::from_iter(
            chat.iter().map(|line| format!("{}: {}", setting.name(line.player), line.text)),
        ))?;
        shown += chat.len();
        let Some(Ok(line)) = (!seat.is_over()).then(|| lines.next()).flatten() else { return Ok(()) };
        let line = decode(&line);
        let line = line.trim();
        let reply = match line.strip_prefix('/').map(|order| order.trim().to_lowercase()).as_deref() {
            Some("quit") => return Ok(()),
            Some("help") => vec![HELP.into()],
            Some("look") => [seat.sights(), choices(seat)].concat(),
            Some(word @ ("quiet" | "tell")) => {
                seat.set_telling(word == "tell");
                Vec::new()
            }
            Some("ok") => excuse(seat.comply(), seat),
            Some(order) => excuse(seat.act(order), seat),
            None if line.is_empty() => excuse(seat.comply(), seat),
            None => {
                seat.say(line);
                Vec::new()
            }
        };
        console::answer(&Vec::from_iter(reply.iter().map(|line| format!("  {line}"))))?;
    }
}

fn choices(seat: &InteractiveGame) -> Vec<String> {
    let all = Vec::from_iter(
        seat.choices().iter().map(|order| format!("/{}", order.trim_end_matches('.').to_lowercase())),
    );
    vec![if all.is_empty() {
        "You can do nothing here now.".into()
    } else {
        format!("You can {}", all.join(", "))
    }]
}

fn excuse(result: Result<(), StepRefusal>, seat: &InteractiveGame) -> Vec<String> {
    let words = match result {
        Ok(()) => return Vec::new(),
        Err(StepRefusal::NoDeed) => "That is no order that the game knows.",
        Err(StepRefusal::Impossible) => "You cannot do that from here now.",
        Err(StepRefusal::NoRequest) => "Nothing is asked of you. Say \"go on\" to let the bots lead.",
    };
    [vec![words.into()], choices(seat)].concat()
}
