//! Games of puzzles, in words.

use std::path::Path;

use waysmith_bots::{
    Ending, Estimate, GameRecord, Games, Learning, MoveFailure, Performance, Solvability, UnfinishedGame,
    WiringsReport,
};

use crate::summary::count;

const MOST_TOLD: usize = 5;

/// `12.3 (11.0 to 13.6)`.
fn figure(Estimate { value, interval }: Estimate, times: f64, unit: &str) -> String {
    let number = |it: f64| format!("{:.*}{unit}", usize::from(value * times < 100.0), it * times);
    number(value)
        + &interval.map(|[low, high]| format!(" ({} to {})", number(low), number(high))).unwrap_or_default()
}

fn plain(estimate: Estimate) -> String {
    figure(estimate, 1.0, "")
}

fn percent(estimate: Estimate) -> String {
    figure(estimate, 100.0, "%")
}

pub fn of_games(path: &Path, games: &Games, is_of_plan: bool) -> Vec<String> {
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
    lines.extend(of_player(
        if is_of_plan { "bodies on that plan" } else { "bots" },
        &games.bots,
        games.games,
    ));
    lines.extend(games.seconds.map(|seconds| format!("  {} seconds, moving one at a time", plain(seconds))));
    lines.extend(of_shares(&games.bots));
    let failures =
        games.failures.iter().filter(|it| games.verdict == Solvability::Solvable || it.cause.is_some());
    lines.extend(failures.take(MOST_TOLD).map(|it| format!("  --seed {}: {}", it.seed, failure(it))));
    lines.extend(games.random.iter().flat_map(|random| of_player("a random player", random, games.games)));
    lines.extend(games.learner.iter().flat_map(of_learners));
    lines
}

fn of_player(who: &str, own: &Performance, games: usize) -> Vec<String> {
    let mut lines = vec![format!(
        "{who} finished {} of {}: {}",
        own.finished,
        count(games, "game"),
        percent(own.finishing_rate)
    )];
    let times = own
        .steps_over_shortest
        .map(|times| format!(", {} times the shortest plan", plain(times)))
        .unwrap_or_default();
    lines.extend(
        own.mean_steps.zip(own.mean_presses).map(|(steps, presses)| {
            format!("  {} steps{times}, with {} presses", plain(steps), plain(presses))
        }),
    );
    if own.stuck + own.out_of_steps > 0 {
        let undecided = if own.undecided > 0 {
            format!(", and {} too large to tell", own.undecided)
        } else {
            String::new()
        };
        let (stuck, late, trapped) = (own.stuck, own.out_of_steps, percent(own.trapped));
        lines.push(format!("  {stuck} stuck and {late} out of steps; trapped in {trapped}{undecided}"));
    }
    let traps = own.traps.iter().take(MOST_TOLD);
    lines.extend(
        traps.map(|trap| {
            format!("  lost {} in {}, where {}", count(trap.games, "game"), trap.area, trap.step)
        }),
    );
    lines
}

fn of_shares(own: &Performance) -> Vec<String> {
    let shares = own.shares.iter().filter_map(|share| {
        let presses =
            share.of_presses.map(|it| format!(" and {} of the presses", percent(it))).unwrap_or_default();
        Some(format!(
            "    {} from {}: {} of the steps{presses}",
            share.player,
            share.start,
            percent(share.of_steps?)
        ))
    });
    let shares = Vec::from_iter(shares);
    let verdict = format!("  the work is {}shared fairly", if own.is_fair { "" } else { "not " });
    if shares.len() > 1 { [vec![verdict], shares].concat() } else { Vec::new() }
}

fn of_learners(Learning { learners, reliable, games_to_learn, games_in_vain }: &Learning) -> Vec<String> {
    let first = format!("{reliable} of {learners} tabular learners came to finish reliably");
    let learnt = games_to_learn.map(|games| format!("  after {} games", plain(games)));
    let in_vain = games_in_vain.map(|games| format!("  the others gave up after {} games", plain(games)));
    [Some(first), learnt, in_vain].into_iter().flatten().collect()
}

fn failure(UnfinishedGame { ending, steps, cause, .. }: &UnfinishedGame) -> String {
    let how = match ending {
        Ending::Finished => "finished",
        Ending::Stuck => "stuck",
        Ending::OutOfSteps => "given up",
        Ending::Mishap => "a body failed",
    };
    format!(
        "{how} after {}{}",
        count(*steps, "step"),
        cause.as_ref().map(|it| format!("; {it}")).unwrap_or_default()
    )
}

pub fn ending(record: &GameRecord, mishap: Option<&MoveFailure>) -> String {
    let cause = mishap.map(super::games::in_words);
    format!(
        "The game is over: {}",
        failure(&UnfinishedGame { seed: 0, ending: record.ending, steps: record.steps.len(), cause })
    )
}

pub fn of_wirings(file: &Path, all: &WiringsReport, is_of_plans: bool) -> Vec<String> {
    let (who, games) =
        (if is_of_plans { "bodies on the shortest plans" } else { "bots" }, count(all.games, "game"));
    let mut lines = vec![
        format!(
            "{}: {}, and {} with no plan left out",
            file.display(),
            count(all.wirings.len(), "wiring"),
            all.unsolvable
        ),
        format!("{who} finished {} of {games} in simulation: {}", all.finished, percent(all.finishing_rate)),
    ];
    lines.extend(
        all.steps_over_shortest
            .map(|times| format!("  {} times the steps of the shortest plan", plain(times))),
    );
    let failures =
        all.wirings.iter().flat_map(|wired| wired.games.failures.iter().map(move |it| (&wired.wiring, it)));
    lines.extend(failures.map(|(wiring, it)| format!("  {wiring}, --seed {}: {}", it.seed, failure(it))));
    lines
}
