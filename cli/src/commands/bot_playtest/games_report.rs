//! The results of games, in words.

use std::path::Path;

use waysmith_bots::{
    Ending, Estimate, GameResult, Games, Learning, Performance, Solvability, UnfinishedGame, WiringsReport,
};
use waysmith_files::count;

/// How many failed games, and how many traps, are listed.
const MAX_LISTED: usize = 5;

/// Formats an estimate with its confidence interval, as in `12.3 (11.0 to 13.6)`.
fn figure(Estimate { value, interval }: Estimate, scale: f64, unit: &str) -> String {
    let decimals = usize::from(value * scale < 100.0);
    let number = |number: f64| format!("{:.decimals$}{unit}", number * scale);
    match interval {
        Some([low, high]) => format!("{} ({} to {})", number(value), number(low), number(high)),
        None => number(value),
    }
}

fn plain(estimate: Estimate) -> String {
    figure(estimate, 1.0, "")
}

fn percent(estimate: Estimate) -> String {
    figure(estimate, 100.0, "%")
}

pub fn games(path: &Path, games: &Games, follows_plan: bool) -> Vec<String> {
    let plan = match (games.verdict, games.shortest_steps) {
        (_, Some(steps)) => format!("the shortest plan has {}", count(steps, "step")),
        (Solvability::Solvable, None) => {
            "it has a plan, but the shortest was not found within the limits".into()
        }
        (Solvability::Unsolvable, None) => "it has no plan".into(),
        (Solvability::Unknown, None) => "whether it has a plan is unknown; level-check tells why".into(),
    };
    let mut lines =
        vec![format!("{}: {plan}. All is simulated; brackets hold 95% confidence intervals", path.display())];
    let who = if follows_plan { "bodies on that plan" } else { "bots" };
    lines.extend(performance(who, &games.bots, games.games));
    if let Some(seconds) = games.seconds {
        lines.push(format!("  {} seconds, moving one at a time", plain(seconds)));
    }
    lines.extend(work_shares(&games.bots));
    let is_surprising =
        |game: &&UnfinishedGame| games.verdict == Solvability::Solvable || game.cause.is_some();
    for game in games.failures.iter().filter(is_surprising).take(MAX_LISTED) {
        lines.push(format!("  {}", unfinished(game)));
    }
    if let Some(random) = &games.random {
        lines.extend(performance("a random player", random, games.games));
    }
    if let Some(learner) = &games.learner {
        lines.extend(learning(learner));
    }
    lines
}

fn performance(who: &str, result: &Performance, games: usize) -> Vec<String> {
    let (finished, rate) = (result.finished, percent(result.finishing_rate));
    let mut lines = vec![format!("{who} finished {finished} of {}: {rate}", count(games, "game"))];
    if let (Some(steps), Some(presses)) = (result.mean_steps, result.mean_presses) {
        let ratio = match result.steps_over_shortest {
            Some(ratio) => format!(", {} times the shortest plan", plain(ratio)),
            None => String::new(),
        };
        lines.push(format!("  {} steps{ratio}, with {} presses", plain(steps), plain(presses)));
    }
    if result.stuck + result.out_of_steps > 0 {
        let undecided = match result.undecided {
            0 => String::new(),
            games => format!(", and {games} too large to tell"),
        };
        let (stuck, late, trapped) = (result.stuck, result.out_of_steps, percent(result.trapped));
        lines.push(format!("  {stuck} stuck and {late} out of steps; trapped in {trapped}{undecided}"));
    }
    for trap in result.traps.iter().take(MAX_LISTED) {
        lines.push(format!("  lost {} in {}, where {}", count(trap.games, "game"), trap.area, trap.step));
    }
    lines
}

/// Empty unless several players had work to share.
fn work_shares(result: &Performance) -> Vec<String> {
    let mut lines = Vec::new();
    for share in &result.shares {
        let Some(steps) = share.of_steps else { continue };
        let presses = match share.of_presses {
            Some(presses) => format!(" and {} of the presses", percent(presses)),
            None => String::new(),
        };
        lines.push(format!(
            "    {} from {}: {} of the steps{presses}",
            share.player,
            share.start,
            percent(steps)
        ));
    }
    if lines.len() < 2 {
        return Vec::new();
    }
    lines.insert(0, format!("  the work is {}shared fairly", if result.is_fair { "" } else { "not " }));
    lines
}

fn learning(Learning { learners, reliable, games_to_learn, games_in_vain }: &Learning) -> Vec<String> {
    let mut lines = vec![format!("{reliable} of {learners} tabular learners came to finish reliably")];
    if let Some(games) = games_to_learn {
        lines.push(format!("  after {} games", plain(*games)));
    }
    if let Some(games) = games_in_vain {
        lines.push(format!("  the others gave up after {} games", plain(*games)));
    }
    lines
}

fn outcome(ending: Ending, steps: usize, cause: Option<&str>) -> String {
    let how = match ending {
        Ending::Finished => "finished",
        Ending::Stuck => "stuck",
        Ending::OutOfSteps => "given up",
        Ending::Mishap => "a body failed",
    };
    let cause = cause.map(|cause| format!("; {cause}")).unwrap_or_default();
    format!("{how} after {}{cause}", count(steps, "step"))
}

fn unfinished(game: &UnfinishedGame) -> String {
    format!("--seed {}: {}", game.seed, outcome(game.ending, game.steps, game.cause.as_deref()))
}

/// The last line of a transcript or an interactive game.
pub fn ending(game: &GameResult) -> String {
    let outcome = outcome(game.record.ending, game.record.steps.len(), game.failure_text().as_deref());
    format!("The game is over: {outcome}")
}

pub fn wirings(file: &Path, report: &WiringsReport, follows_plans: bool) -> Vec<String> {
    let who = if follows_plans { "bodies on the shortest plans" } else { "bots" };
    let (wirings, games) = (count(report.wirings.len(), "wiring"), count(report.games, "game"));
    let mut lines = vec![
        format!("{}: {wirings}, and {} with no plan left out", file.display(), report.unsolvable),
        format!(
            "{who} finished {} of {games} in simulation: {}",
            report.finished,
            percent(report.finishing_rate)
        ),
    ];
    if let Some(ratio) = report.steps_over_shortest {
        lines.push(format!("  {} times the steps of the shortest plan", plain(ratio)));
    }
    for played in &report.wirings {
        for game in &played.games.failures {
            lines.push(format!("  {}, {}", played.wiring, unfinished(game)));
        }
    }
    lines
}
