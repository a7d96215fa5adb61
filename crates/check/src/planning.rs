//! Questions to the planner. A rule asks "what if" by changing a copy of the level, and extracting its puzzle.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use waysmith_files::list;
use waysmith_game::{EntityClass, EntityRole};
use waysmith_level::{Activation, Control, Level, Mechanism, WaypointId, WaypointSet, coordinates};
use waysmith_planner::{Action, Budget, Formula, Limit, Name, Puzzle, Solver, Step, describe_plan};
use waysmith_puzzle::{ExtractOptions, LevelPuzzle, Optimism, PlanMapper};

use crate::wording::{entity, printable};

/// A level's puzzle, with its players and entities named for messages.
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
        let is_nameless = model.puzzle.players.len() == 1 && level.players.names.is_empty();
        for player in &mut model.puzzle.players {
            player.name.label = if is_nameless { "the player".into() } else { printable(&player.name.label) };
        }
        for region in &mut model.puzzle.regions {
            region.label = printable(&region.label);
        }
        label_entities(level, &mut model.puzzle);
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

    /// Also names the triggers that steps set off on their way. `level` is the one that this was extracted from.
    pub fn describe_in(&self, level: &Level, steps: &[Step]) -> Vec<String> {
        let mut mapper = PlanMapper::new(level, &self.model);
        let with_triggers = |(step, sentence): (&Step, String)| {
            mapper.apply_lead_up(*step);
            let (_, links) = mapper.apply(*step);
            let has_event = matches!(step.action, Action::Pass { passage } if self.model.puzzle.passages[passage].event.is_some());
            let touched = links
                .iter()
                .flat_map(|link| &link.touches)
                .unique()
                .map(|index| &level.triggers[*index as usize]);
            let names = touched
                .filter(|it| has_event && level.devices[it.device.index()].mechanism != Mechanism::Exit);
            match list(names.map(|it| printable(&entity(&it.label)))) {
                names if names.is_empty() => sentence,
                names => format!("{sentence} (through {names})"),
            }
        };
        steps.iter().zip(self.describe(steps)).map(with_triggers).collect()
    }
}

fn verb_for(level: &Level, control: &Control) -> Option<&'static str> {
    match level.devices[control.device.index()].mechanism {
        Mechanism::Characters { .. }
            if EntityClass::named(&control.label.class).role == EntityRole::Enemy =>
        {
            Some("kills")
        }
        Mechanism::Characters { .. } => Some("kills an enemy from"),
        _ => control.by.contains(&Activation::Stay).then_some("waits for"),
    }
}

/// Has plans call entities what findings call them. Those that share a name are told apart by their positions.
fn label_entities(level: &Level, puzzle: &mut Puzzle) {
    let labels = level.devices.iter().map(|it| &it.label).chain(level.boxes.iter().map(|it| &it.label));
    let by_index = FxHashMap::from_iter(labels.map(|label| (label.entity, label)));
    let uses = by_index.values().map(|label| (&label.class, &label.name)).counts();
    let set_label = |name: &mut Name| {
        let Some(label) = name.entity.and_then(|index| by_index.get(&index)) else { return };
        name.label = printable(&entity(label));
        // Doors of one name are the leaves of one door.
        if !label.name.is_empty() && !name.is_door && uses[&(&label.class, &label.name)] > 1 {
            name.label += &format!(" at {}", coordinates(label.position));
        }
    };
    let names = (puzzle.variables.iter_mut().map(|it| &mut it.name))
        .chain(
            puzzle
                .controls
                .iter_mut()
                .flat_map(|it| it.lead_up.iter_mut().map(|press| &mut press.name).chain([&mut it.name])),
        )
        .chain(puzzle.plates.iter_mut().map(|it| &mut it.name))
        .chain(puzzle.boxes.iter_mut().map(|it| &mut it.name));
    for name in names {
        set_label(name);
        name.mentions.iter_mut().for_each(set_label);
    }
    let verbs = FxHashMap::from_iter(
        level.triggers.iter().filter_map(|it| Some((it.label.entity, verb_for(level, it)?))),
    );
    for control in &mut puzzle.controls {
        control.name.verb =
            control.name.entity.and_then(|index| verbs.get(&index)).copied().or(control.name.verb);
    }
    for weapon in &mut puzzle.weapons {
        weapon.name.label = printable(&weapon.name.alias);
    }
}
