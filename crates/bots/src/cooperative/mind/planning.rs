//! Asking the solver about a model, and whether a step of its answer can be undone.

use fastrand::Rng;
use waysmith_planner::{
    Action, Budget, Formula, Limit, Puzzle, PuzzleGoal, PuzzleState, RegionId, Solver, Step, Tools,
};

use super::beliefs::{Beliefs, Whereabouts};
use super::model::Means;
use crate::cooperative::deed::Deed;

/// Budgets count states and never time, so that a game is the same everywhere.
const FIRST_STATES: usize = 2_000;
const MOST_STATES: usize = 200_000;

fn budget(states: usize) -> Budget {
    Budget { states, bytes: 256 << 20, ..Budget::default() }
}

/// Most plans are short, and found before a table for a long one would be filled.
pub fn solve(puzzle: &Puzzle) -> Option<Vec<Step>> {
    let mut solver = Solver::new(puzzle);
    let verdict = solver.nearest(&budget(FIRST_STATES)).or_else(|_| solver.shortest(&budget(MOST_STATES)));
    verdict.or_else(|_: Limit| solver.quick(&budget(MOST_STATES / 10))).ok()?.plan()
}

/// For a goal that tables are no guide to.
pub fn solve_blindly(puzzle: &Puzzle) -> Option<Vec<Step>> {
    Solver::new(puzzle).nearest(&budget(MOST_STATES)).ok()?.plan()
}

pub fn goal_of(places: Formula) -> PuzzleGoal {
    PuzzleGoal { places, tests: Vec::new() }
}

impl Beliefs<'_> {
    /// The first passage of a plan after which its player has no known way back.
    pub fn point_of_no_return(&self, puzzle: &Puzzle, plan: &[Step]) -> Option<usize> {
        let passage_of = |step: &Step| match step.action {
            Action::Pass { passage } | Action::Climb { passage, .. } => Some(passage),
            _ => None,
        };
        let is_doubtful = |passage: &usize| !self.is_two_way(&puzzle.passages[*passage]);
        plan.iter().filter_map(passage_of).find(is_doubtful)?;
        let mut game = PuzzleState::new(puzzle);
        plan.iter().find_map(|step| {
            game.take(*step);
            passage_of(step).filter(is_doubtful).filter(|passage| {
                let home =
                    Formula::Is(waysmith_planner::Fact::At(step.player, puzzle.passages[*passage].from));
                solve(&Puzzle { goal: goal_of(home), ..game.rest() }).is_none()
            })
        })
    }

    /// Whether a player who did this now would be known to be stuck beyond it.
    pub fn strands(&self, player: usize, deed: Deed, random: &mut Rng) -> bool {
        let mut ways = self.known_layout.blank.passages.iter();
        let is_it = |way: &&waysmith_planner::Passage| {
            (Some(way.from), Some(way.to)) == (self.places[player], deed.destination())
        };
        if !ways.find(is_it).is_some_and(|way| way.dash.is_none() && !self.is_two_way(way)) {
            return false;
        }
        let players = Vec::from_iter((0..self.places.len()).filter(|other| self.places[*other].is_some()));
        let puzzle = self.model(
            Means { players: &players, presses: true, moves_boxes: true, takes: Tools(!0), banned: &[] },
            random,
        );
        let is_deed = |step: &Step| {
            players[step.player] == player && Deed::of(step.action, &puzzle, self.known_layout) == deed
        };
        PuzzleState::new(&puzzle)
            .steps()
            .into_iter()
            .find(is_deed)
            .is_some_and(|step| self.point_of_no_return(&puzzle, &[step]).is_some())
    }

    /// A deed, after the walk to where it can be done, if it has to be one.
    pub fn errand(&self, player: usize, deed: Deed, random: &mut Rng) -> Option<Vec<Deed>> {
        let here = self.places[player]?;
        let regions = self.regions_for(deed, here);
        let is_next_door = |way: &waysmith_planner::Passage| {
            (way.from, Some(way.to)) == (here, deed.destination()) && self.is_open(way)
        };
        if self.known_layout.blank.passages.iter().any(is_next_door)
            || (regions.contains(&here) && deed.destination().is_none())
        {
            return Some(vec![deed]);
        }
        let means =
            Means { players: &[player], presses: false, moves_boxes: false, takes: Tools::NONE, banned: &[] };
        let puzzle = Puzzle { goal: goal_of(Formula::someone_in(1, &regions)), ..self.model(means, random) };
        let walk = solve(&puzzle)?.into_iter().map(|step| Deed::of(step.action, &puzzle, self.known_layout));
        Some(walk.chain(deed.destination().is_none().then_some(deed)).collect())
    }

    fn regions_for(&self, deed: Deed, here: RegionId) -> Vec<RegionId> {
        let all = 0..self.is_visited.len();
        match deed {
            Deed::Go(region) | Deed::Cross(region, _) => vec![region],
            Deed::Press(button) => all.filter(|region| self.buttons.contains(&(button, *region))).collect(),
            Deed::Take(weapon) => Vec::from_iter(self.weapons[weapon]),
            Deed::Lift(load) => all.filter(|region| self.is_in_sight(self.boxes[load], *region)).collect(),
            Deed::Load(_, plate) => {
                all.filter(|region| self.is_in_sight(Whereabouts::On(plate), *region)).collect()
            }
            Deed::Drop(_) => vec![here],
        }
    }
}
