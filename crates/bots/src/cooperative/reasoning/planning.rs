//! Planning in a bot's model of the puzzle, and finding steps that cannot be undone.

use fastrand::Rng;
use waysmith_planner::{
    Action, Budget, Fact, Formula, Limit, Passage, Puzzle, PuzzleGoal, PuzzleState, RegionId, Solver, Step,
    Tools,
};

use super::beliefs::{Beliefs, BoxPlace};
use super::model::PlanScope;
use crate::cooperative::action::BotAction;

/// Budgets count states and never time, so that a game is the same everywhere.
const FIRST_STATES: usize = 2_000;
const MAX_STATES: usize = 200_000;

fn budget(states: usize) -> Budget {
    Budget { states, bytes: 256 << 20, ..Budget::default() }
}

/// Tries blind search first, since most plans are short and found before a pattern database would be built.
/// Then it tries optimal heuristic search, and then any plan.
pub fn solve(puzzle: &Puzzle) -> Option<Vec<Step>> {
    let mut solver = Solver::new(puzzle);
    let result = solver
        .shortest_plan_without_pdb(&budget(FIRST_STATES))
        .or_else(|_| solver.shortest_plan(&budget(MAX_STATES)));
    result.or_else(|_: Limit| solver.greedy_plan(&budget(MAX_STATES / 10))).ok()?.plan()
}

/// Blind search only, for a goal that pattern databases are no guide to.
pub fn solve_blindly(puzzle: &Puzzle) -> Option<Vec<Step>> {
    Solver::new(puzzle).shortest_plan_without_pdb(&budget(MAX_STATES)).ok()?.plan()
}

pub fn goal_of(places: Formula) -> PuzzleGoal {
    PuzzleGoal { formula: places, conditions: Vec::new() }
}

impl Beliefs<'_> {
    /// The first passage of a plan after which its player has no known way back.
    pub fn point_of_no_return(&self, puzzle: &Puzzle, plan: &[Step]) -> Option<usize> {
        let passage_of = |step: &Step| match step.action {
            Action::Pass { passage } | Action::Climb { passage, .. } => Some(passage),
            _ => None,
        };
        let is_doubtful = |passage: &usize| !self.is_two_way(&puzzle.passages[*passage]);
        if !plan.iter().filter_map(passage_of).any(|passage| is_doubtful(&passage)) {
            return None;
        }
        let mut game = PuzzleState::new(puzzle);
        for step in plan {
            game.apply(*step);
            if let Some(passage) = passage_of(step).filter(is_doubtful) {
                let is_back = Formula::Is(Fact::At(step.player, puzzle.passages[passage].from));
                if solve(&Puzzle { goal: goal_of(is_back), ..game.remaining_puzzle() }).is_none() {
                    return Some(passage);
                }
            }
        }
        None
    }

    /// Whether a player who took this action now would have no known way back.
    pub fn would_strand(&self, player: usize, action: BotAction, random: &mut Rng) -> bool {
        let mut passages = self.known_layout.blank.passages.iter();
        let is_match = |passage: &&Passage| {
            (Some(passage.from), Some(passage.to)) == (self.places[player], action.destination())
        };
        if !passages
            .find(is_match)
            .is_some_and(|passage| passage.timed_run.is_none() && !self.is_two_way(passage))
        {
            return false;
        }
        let players = Vec::from_iter((0..self.places.len()).filter(|other| self.places[*other].is_some()));
        let puzzle = self.model(
            PlanScope { players: &players, presses: true, moves_boxes: true, takes: Tools(!0), banned: &[] },
            random,
        );
        let is_the_action = |step: &Step| {
            players[step.player] == player && BotAction::of(step.action, &puzzle, self.known_layout) == action
        };
        PuzzleState::new(&puzzle)
            .applicable_steps()
            .into_iter()
            .find(is_the_action)
            .is_some_and(|step| self.point_of_no_return(&puzzle, &[step]).is_some())
    }

    /// The actions that carry out an order: the walk to where it can be done, if one is needed, and then the
    /// action itself.
    pub fn actions_for(&self, player: usize, action: BotAction, random: &mut Rng) -> Option<Vec<BotAction>> {
        let here = self.places[player]?;
        let regions = self.regions_for(action, here);
        let is_adjacent = |passage: &Passage| {
            (passage.from, Some(passage.to)) == (here, action.destination()) && self.is_open(passage)
        };
        if self.known_layout.blank.passages.iter().any(is_adjacent)
            || (regions.contains(&here) && action.destination().is_none())
        {
            return Some(vec![action]);
        }
        let scope = PlanScope {
            players: &[player],
            presses: false,
            moves_boxes: false,
            takes: Tools::NONE,
            banned: &[],
        };
        let puzzle = Puzzle { goal: goal_of(Formula::someone_in(1, &regions)), ..self.model(scope, random) };
        let walk =
            solve(&puzzle)?.into_iter().map(|step| BotAction::of(step.action, &puzzle, self.known_layout));
        Some(walk.chain(action.destination().is_none().then_some(action)).collect())
    }

    fn regions_for(&self, action: BotAction, here: RegionId) -> Vec<RegionId> {
        let all = 0..self.is_visited.len();
        match action {
            BotAction::Go(region) | BotAction::Cross(region, _) => vec![region],
            BotAction::Press(button) => {
                all.filter(|region| self.buttons.contains(&(button, *region))).collect()
            }
            BotAction::Take(weapon) => Vec::from_iter(self.weapons[weapon]),
            BotAction::Lift(load) => {
                all.filter(|region| self.is_in_sight(self.boxes[load], *region)).collect()
            }
            BotAction::Load(_, plate) => {
                all.filter(|region| self.is_in_sight(BoxPlace::On(plate), *region)).collect()
            }
            BotAction::Drop(_) => vec![here],
        }
    }
}
