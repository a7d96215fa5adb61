//! Turning beliefs into a puzzle that the solver can plan in.

use fastrand::Rng;
use itertools::Itertools;
use waysmith_planner::{
    Action, Condition, Effect, Name, PlayerStart, Precondition, Puzzle, PuzzleControl, PuzzleGoal, Tools,
};

use super::beliefs::{Beliefs, BoxPlace};
use super::door_belief::{is_odd, members};
use crate::cooperative::action::BotAction;
use crate::cooperative::known_layout::{CauseSet, variable};

/// What a plan may make use of.
#[derive(Clone, Copy)]
pub struct PlanScope<'a> {
    /// The players who take part.
    pub players: &'a [usize],
    pub presses: bool,
    pub moves_boxes: bool,
    /// The tools for which a weapon may be picked up. Taking one cannot be undone, so it must offer no
    /// others.
    pub takes: Tools,
    /// Actions that have been tried in vain.
    pub banned: &'a [BotAction],
}

/// A look at a door that would teach something.
#[derive(Clone, Copy, PartialEq)]
pub struct Experiment {
    pub door: usize,
    /// The cause that the experiment is about.
    pub cause: usize,
    /// An odd number of these must come between two looks.
    pub causes: CauseSet,
}

impl Beliefs<'_> {
    /// The puzzle as it is believed to be, with the players of `scope` in their order. Passages and controls
    /// are shuffled, which breaks ties between plans at random.
    pub fn model(&self, scope: PlanScope, random: &mut Rng) -> Puzzle {
        let known_layout = self.known_layout;
        let mut puzzle = known_layout.blank.clone();
        let is_allowed = |action: Action| {
            !scope.banned.contains(&BotAction::of(action, &known_layout.blank, known_layout))
        };
        let passages = std::mem::take(&mut puzzle.passages);
        for (index, passage) in passages.into_iter().enumerate() {
            if is_allowed(Action::Pass { passage: index })
                && self.knows_of(&passage)
                && (scope.presses || passage.event.is_none())
            {
                puzzle.passages.push(passage);
            }
        }
        puzzle.controls.retain(|it| {
            scope.presses
                && self.buttons.contains(&(it.event, it.region))
                && !scope.banned.contains(&BotAction::Press(it.event))
        });
        random.shuffle(&mut puzzle.passages);
        random.shuffle(&mut puzzle.controls);
        self.place_things(&mut puzzle, scope);
        self.add_door_effects(&mut puzzle);
        puzzle
    }

    /// Puts players, weapons and boxes where they are believed to be.
    fn place_things(&self, puzzle: &mut Puzzle, scope: PlanScope) {
        let known_layout = self.known_layout;
        puzzle.plates.retain(|it| {
            scope.moves_boxes && self.plates.contains(&(known_layout.plate_of(it.loaded), it.region))
        });
        let player = |&own: &usize| PlayerStart {
            region: self.places[own].unwrap_or_default(),
            weapons: self.inventory[own].clone(),
            carries: self.boxes.iter().position(|place| *place == BoxPlace::With(own)),
            ..known_layout.blank.players[own].clone()
        };
        puzzle.players = scope.players.iter().map(player).collect();
        for (index, weapon) in puzzle.weapons.iter_mut().enumerate() {
            let is_wanted = scope.takes != Tools::NONE && scope.takes.has(weapon.tools);
            weapon.region =
                self.weapons[index].filter(|_| is_wanted && !scope.banned.contains(&BotAction::Take(index)));
            // Boxes are pinned by making them all need a gravity gun, which no weapon then is.
            if !scope.moves_boxes {
                weapon.tools = weapon.tools & Tools(!Tools::GRAVITY_GUN.0);
            }
        }
        for (index, load) in
            puzzle.boxes.iter_mut().enumerate().filter(|it| !scope.banned.contains(&BotAction::Lift(it.0)))
        {
            if !scope.moves_boxes {
                load.tool = Tools::GRAVITY_GUN;
            }
            match self.boxes[index] {
                BoxPlace::In(region) => load.region = Some(region),
                BoxPlace::On(plate) => {
                    let entry = puzzle.plates.iter().find(|it| it.loaded == known_layout.loading(plate));
                    load.plate = entry.map(|entry| entry.name.symbol.clone());
                }
                BoxPlace::Unknown | BoxPlace::With(_) => {}
            }
        }
    }

    /// Gives each door its believed state, and each cause its believed effects.
    fn add_door_effects(&self, puzzle: &mut Puzzle) {
        for (door, door_belief) in
            self.doors.iter().enumerate().filter(|(door, _)| !self.known_layout.is_timed[*door])
        {
            puzzle.variables[door].start = door_belief.is_open().into();
            for cause in members(door_belief.flippers()) {
                puzzle.events[cause].push(Effect::flip(door));
            }
            for is_open in [false, true] {
                let effect = Effect { variable: door, reads: Vec::new(), outcomes: vec![is_open.into()] };
                for cause in members(door_belief.setters(is_open)) {
                    puzzle.events[cause].push(effect.clone());
                }
            }
        }
        if self.known_layout.is_timed.contains(&true) {
            self.add_window(puzzle);
        }
    }

    /// Models timed doors with a variable that holds the cause that has just come, counting from 1. Its last
    /// value stands for the doors that are open at this moment.
    fn add_window(&self, puzzle: &mut Puzzle) {
        let window = *puzzle.window.insert(puzzle.variables.len());
        let is_open =
            |door: usize| self.known_layout.is_timed[door] && self.doors[door].is_open() && !self.has_run;
        let now = puzzle.events.len() + 1;
        puzzle.variables.push(variable(now + 1, if (0..self.doors.len()).any(is_open) { now } else { 0 }));
        for (event, value) in puzzle.events.iter_mut().zip(1..) {
            event.push(Effect { variable: window, reads: Vec::new(), outcomes: vec![value] });
        }
        let retime = |conditions: &mut Vec<Condition>| {
            for condition in
                conditions.iter_mut().filter(|condition| self.known_layout.is_timed[condition.variable])
            {
                let values = members(self.doors[condition.variable].flippers()).map(|cause| cause + 1);
                *condition = Condition {
                    variable: window,
                    values: values.chain(is_open(condition.variable).then_some(now)).collect(),
                };
            }
            conditions.sort();
            conditions.iter().all(|condition| !condition.values.is_empty())
        };
        puzzle.passages.retain_mut(|passage| retime(&mut passage.precondition.conditions));
        puzzle.controls.retain_mut(|control| retime(&mut control.precondition.conditions));
        for plate in &mut puzzle.plates {
            retime(&mut plate.precondition.conditions);
        }
        retime(&mut puzzle.goal.conditions);
    }

    /// Replaces the goal with completing one of the experiments. Looking at a door becomes an extra control,
    /// appended to the others. Returns the experiment of each such control.
    pub fn aim_at_experiments(&self, puzzle: &mut Puzzle, experiments: &[Experiment]) -> Vec<Experiment> {
        let (answered, event) = (puzzle.variables.len(), puzzle.events.len());
        puzzle.variables.push(variable(2, 0));
        let untimed = experiments.iter().filter(|it| !self.known_layout.is_timed[it.door]);
        let parities = untimed.map(|it| it.causes).unique().collect_vec();
        for causes in &parities {
            for cause in members(*causes) {
                puzzle.events[cause].push(Effect::flip(puzzle.variables.len()));
            }
            puzzle.variables.push(variable(2, 0));
        }
        puzzle.events.push(vec![Effect { variable: answered, reads: Vec::new(), outcomes: vec![1] }]);
        puzzle.goal = PuzzleGoal { conditions: vec![Condition::is(answered, 1)], ..Default::default() };
        let regions =
            self.known_layout.contents.iter().enumerate().filter(|(region, _)| self.is_visited[*region]);
        let looks = regions
            .cartesian_product(experiments)
            .filter(|((_, contents), it)| contents.doors.contains(&it.door));
        let mut of_controls = Vec::new();
        for ((region, _), experiment) in looks {
            let condition = match puzzle.window.filter(|_| self.known_layout.is_timed[experiment.door]) {
                Some(window) => Condition::is(window, experiment.cause + 1),
                None => {
                    let parity =
                        parities.iter().position(|causes| *causes == experiment.causes).unwrap_or_default();
                    Condition::is(
                        answered + 1 + parity,
                        (!is_odd(self.doors[experiment.door].odd & experiment.causes)).into(),
                    )
                }
            };
            let precondition = Precondition { conditions: vec![condition], team: None };
            puzzle.controls.push(PuzzleControl {
                name: Name::default(),
                region,
                tool: Tools::NONE,
                precondition,
                event,
                lead_up: Vec::new(),
            });
            of_controls.push(*experiment);
        }
        of_controls
    }
}
