//! Questions to the planner. A rule asks "what if" by changing a copy of the level, and extracting its puzzle.

use waysmith_level::{Level, WaypointId, WaypointSet};
use waysmith_planner::{Budget, Formula, Limit, Name, Solver, Step, describe_plan};
use waysmith_puzzle::{ExtractOptions, LevelPuzzle, Optimism};

/// A level's puzzle, with its players named for messages.
pub struct PlannerQuery {
    pub model: LevelPuzzle,
}

impl PlannerQuery {
    pub fn new(level: &Level, optimism: Optimism) -> Self {
        Self::extract(level, ExtractOptions { optimism, ..ExtractOptions::default() })
    }

    /// Skips the reduction that drops regions, so that every reachable waypoint has one.
    pub fn with_all_regions(level: &Level, optimism: Optimism) -> Self {
        Self::extract(level, ExtractOptions { optimism, keeps_regions: true, ..ExtractOptions::default() })
    }

    /// Gives the goal a region of its own, so that players who could walk to it may still do something else first.
    pub fn with_goal_region(level: &Level, optimism: Optimism) -> Self {
        Self::extract(level, ExtractOptions { optimism, sets_goal_apart: true, ..ExtractOptions::default() })
    }

    fn extract(level: &Level, options: ExtractOptions) -> Self {
        let mut model = LevelPuzzle::of(level, options).expect("a level that was generated has a spawn");
        let is_alone = model.puzzle.players.len() == 1;
        for (player, number) in model.puzzle.players.iter_mut().zip(1..) {
            player.name =
                Name::plain(if is_alone { "the player".into() } else { format!("player {number}") });
        }
        Self { model }
    }

    pub fn solver(&self) -> Solver {
        Solver::new(&self.model.puzzle)
    }

    /// Any plan, or `None` if there is none.
    pub fn plan(&self, budget: &Budget) -> Result<Option<Vec<Step>>, Limit> {
        Ok(self.solver().greedy_plan(budget)?.plan())
    }

    pub fn is_solved(&self, budget: &Budget) -> bool {
        matches!(self.plan(budget), Ok(Some(_)))
    }

    pub fn is_refuted(&self, budget: &Budget) -> bool {
        matches!(self.plan(budget), Ok(None))
    }

    /// For each player, the waypoints that it reaches in the delete relaxation, where no step undoes anything.
    pub fn reach(&self) -> Vec<WaypointSet> {
        let places = |regions: Vec<bool>| {
            self.model.waypoint_regions.iter().map(|region| region.is_some_and(|it| regions[it])).collect()
        };
        self.solver().relaxed_reachability().into_iter().map(places).collect()
    }

    pub fn reach_of_anyone(&self) -> WaypointSet {
        let reach = self.reach();
        (0..self.model.waypoint_regions.len()).map(|id| reach.iter().any(|own| own[id])).collect()
    }

    pub fn region_of(&self, id: WaypointId) -> Option<usize> {
        self.model.waypoint_regions[id.index()]
    }

    /// Replaces the puzzle's whole goal.
    pub fn set_goal(&mut self, places: Formula) {
        self.model.puzzle.goal.formula = places;
        self.model.puzzle.goal.conditions.clear();
    }

    pub fn describe(&self, steps: &[Step]) -> Vec<String> {
        describe_plan(&self.model.puzzle, steps)
    }
}
