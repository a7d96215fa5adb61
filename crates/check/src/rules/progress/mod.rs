//! The verdict. With a plan, `hazards` asks whether it depends on what is not modelled, and `traps` and `boxes`
//! whether it can be spoilt. Without one, `no_plan` finds where the way is blocked.

mod boxes;
mod hazards;
mod no_plan;
mod soft_lock;
mod traps;

use waysmith_level::{Level, WaypointId};
use waysmith_planner::{Limit, Step};
use waysmith_puzzle::Optimism;

use super::pits::DeadEnds;
use crate::case::Case;
use crate::causes::Causes;
use crate::solving::Attempt;
use crate::{Finding, Rule, Solution, Verdict};

/// No more separate spawns than this are each solved from.
const MOST_STARTS_TRIED: usize = 8;

pub struct Progress {
    pub verdict: Verdict,
    pub solution: Option<Solution>,
    /// Spawns that have a way to the goal, and no plan, while others have both.
    pub hopeless_starts: Vec<WaypointId>,
}

pub fn judge(case: &Case, dead_ends: &DeadEnds, causes: &mut Causes) -> Progress {
    let mut progress = Progress { verdict: Verdict::NoGoal, solution: None, hopeless_starts: Vec::new() };
    if case.level.goal.is_none() {
        traps::in_play(case, &dead_ends.fenced_off(case.level))
            .into_iter()
            .for_each(|finding| causes.add(None, finding));
        return progress;
    }
    let openings = Vec::from_iter(openings(case).into_iter().map(|level| {
        let attempt = Attempt::new(&level, Optimism::Cautious);
        (attempt.plan(&case.budget), attempt, level)
    }));
    let best = openings.iter().find(|(plan, ..)| matches!(plan, Ok(Some(_))));
    let (plan, attempt, level) =
        best.or(openings.iter().find(|(plan, ..)| plan.is_err())).unwrap_or(&openings[0]);
    progress.verdict = match plan {
        Err(limit) => {
            causes.add(None, out_of_budget(case, Rule::Undecided, "whether the goal can be reached", *limit));
            Verdict::Unknown
        }
        Ok(None) => no_plan::explain(case, level, causes),
        Ok(Some(plan)) => {
            let hazard = hazards::on_plan(case, level).unwrap_or_else(|limit| {
                let question = "whether what is not modelled can block the way";
                Some(out_of_budget(case, Rule::Undecided, question, limit))
            });
            let verdict = if hazard.is_some() { Verdict::Unknown } else { Verdict::Solvable };
            let is_hopeless = |level: &Level| Attempt::new(level, Optimism::Hopeful).is_refuted(&case.budget);
            let hopeless = openings.iter().filter(|(plan, _, level)| *plan == Ok(None) && is_hopeless(level));
            progress.hopeless_starts = hopeless.map(|(.., level)| level.players.starts[0]).collect();
            progress.solution = Some(shortened(case, level, attempt, plan));
            let trap = traps::on_the_way(case, &dead_ends.fenced_off(level));
            hazard.into_iter().chain(trap).for_each(|finding| causes.add(None, finding));
            verdict
        }
    };
    progress
}

/// The level with each choice of starts that is to be solved. A lone player may appear at any spawn.
fn openings(case: &Case) -> Vec<Level> {
    let level = case.level;
    let leads_there =
        level.goal.as_ref().and_then(|goal| goal.waypoint).map(|goal| case.routes.before([goal], |_| true));
    let is_of_use = |id: &WaypointId| leads_there.as_ref().is_none_or(|leads| leads[id.index()]);
    let choices = if !level.players.starts.is_empty() {
        vec![level.players.starts.clone()]
    } else if level.players.count == 1 {
        case.starts
            .iter()
            .copied()
            .filter(is_of_use)
            .take(MOST_STARTS_TRIED)
            .map(|start| vec![start])
            .collect()
    } else {
        vec![case.routes.ids().filter(|id| level.waypoint(*id).is_spawn()).filter(is_of_use).collect()]
    };
    let with_starts = |starts| Level {
        players: waysmith_level::Players { starts, ..level.players.clone() },
        ..level.clone()
    };
    choices.into_iter().map(with_starts).collect()
}

fn shortened(case: &Case, level: &Level, attempt: &Attempt, plan: &[Step]) -> Solution {
    let shortest = attempt.solver().shortest(&case.budget.share(4)).ok().and_then(|verdict| verdict.plan());
    let steps = shortest.as_deref().unwrap_or(plan);
    Solution {
        plan: attempt.words(steps),
        shortest: shortest.is_some(),
        replay: case.replay(level, attempt, steps),
    }
}

fn out_of_budget(case: &Case, rule: Rule, question: &str, limit: Limit) -> Finding {
    let message = format!("{question} is not known: the search reached its {}", limit.flag());
    Finding::new(rule, case.home(), message, format!("raise {}", limit.flag()))
}
