//! A level as a puzzle. Rules ask "what if" by changing a copy of the level, and reading that.

use waysmith_level::{Level, WaypointId, WaypointSet};
use waysmith_planner::{Budget, Formula, Limit, Name, Solver, Step, tell};
use waysmith_puzzle::{ExtractOptions, LevelPuzzle, Optimism};

pub struct Attempt {
    pub model: LevelPuzzle,
}

impl Attempt {
    pub fn new(level: &Level, outlook: Optimism) -> Self {
        Self::read(level, ExtractOptions { outlook, ..ExtractOptions::default() })
    }

    /// With a region for every waypoint in reach.
    pub fn in_detail(level: &Level, outlook: Optimism) -> Self {
        Self::read(level, ExtractOptions { outlook, keeps_regions: true, ..ExtractOptions::default() })
    }

    /// In which players may yet turn away from a goal that is free to walk to.
    pub fn to_the_very_end(level: &Level, outlook: Optimism) -> Self {
        Self::read(level, ExtractOptions { outlook, sets_goal_apart: true, ..ExtractOptions::default() })
    }

    fn read(level: &Level, reading: ExtractOptions) -> Self {
        let mut model = LevelPuzzle::of(level, reading).expect("a level that was generated has a spawn");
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
        Ok(self.solver().quick(budget)?.plan())
    }

    pub fn is_solved(&self, budget: &Budget) -> bool {
        matches!(self.plan(budget), Ok(Some(_)))
    }

    pub fn is_refuted(&self, budget: &Budget) -> bool {
        matches!(self.plan(budget), Ok(None))
    }

    /// For each player, where it would get to if no step undid anything.
    pub fn reach(&self) -> Vec<WaypointSet> {
        let places = |regions: Vec<bool>| {
            self.model.homes.iter().map(|home| home.is_some_and(|it| regions[it])).collect()
        };
        self.solver().may_reach().into_iter().map(places).collect()
    }

    pub fn reach_of_anyone(&self) -> WaypointSet {
        let reach = self.reach();
        (0..self.model.homes.len()).map(|id| reach.iter().any(|own| own[id])).collect()
    }

    pub fn home(&self, id: WaypointId) -> Option<usize> {
        self.model.homes[id.index()]
    }

    /// In place of all of its goal.
    pub fn aim_for(&mut self, places: Formula) {
        self.model.puzzle.goal.places = places;
        self.model.puzzle.goal.tests.clear();
    }

    pub fn words(&self, steps: &[Step]) -> Vec<String> {
        tell(&self.model.puzzle, steps)
    }
}
