//! Beliefs as a puzzle for the solver.

use fastrand::Rng;
use itertools::Itertools;
use waysmith_planner::{Action, Condition, Effect, Name, Precondition, Puzzle, PuzzleControl, Tools};

use super::beliefs::{Beliefs, Whereabouts};
use super::door_belief::{each, is_odd};
use crate::cooperative::deed::Deed;
use crate::cooperative::known_layout::{Causes, variable};

/// What a plan may make use of.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    /// The others stay out of it.
    pub players: &'a [usize],
    pub presses: bool,
    pub moves_boxes: bool,
    /// A weapon is taken for good, so only one that is good for nothing but these.
    pub takes: Tools,
    /// What has been tried in vain.
    pub banned: &'a [Deed],
}

/// A look at a door that would teach something.
#[derive(Clone, Copy, PartialEq)]
pub struct Question {
    pub door: usize,
    /// What it is mainly about.
    pub cause: usize,
    /// An odd number of these must come between two looks.
    pub causes: Causes,
}

impl Beliefs<'_> {
    /// Its players are those of the means, in their order. The order of its steps is drawn, which breaks ties.
    pub fn model(&self, means: Means, random: &mut Rng) -> Puzzle {
        let (known_layout, mut puzzle) = (self.known_layout, self.known_layout.blank.clone());
        let is_allowed =
            |action: Action| !means.banned.contains(&Deed::of(action, &known_layout.blank, known_layout));
        let mut numbers = 0..;
        puzzle.passages.retain(|way| {
            numbers.next().is_some_and(|passage| is_allowed(Action::Pass { passage }))
                && self.knows_of(way)
                && (means.presses || way.event.is_none())
        });
        puzzle.controls.retain(|it| {
            means.presses
                && self.buttons.contains(&(it.event, it.region))
                && !means.banned.contains(&Deed::Press(it.event))
        });
        random.shuffle(&mut puzzle.passages);
        random.shuffle(&mut puzzle.controls);
        self.place_things(&mut puzzle, means);
        self.wire(&mut puzzle);
        puzzle
    }

    fn place_things(&self, puzzle: &mut Puzzle, means: Means) {
        let known_layout = self.known_layout;
        puzzle.plates.retain(|it| {
            means.moves_boxes && self.plates.contains(&(known_layout.plate_of(it.loaded), it.region))
        });
        let player = |&own: &usize| waysmith_planner::PlayerStart {
            region: self.places[own].unwrap_or_default(),
            weapons: self.arms[own].clone(),
            carries: self.boxes.iter().position(|place| *place == Whereabouts::With(own)),
            ..known_layout.blank.players[own].clone()
        };
        puzzle.players = means.players.iter().map(player).collect();
        for (index, weapon) in puzzle.weapons.iter_mut().enumerate() {
            let is_wanted = means.takes != Tools::NONE && means.takes.has(weapon.tools);
            weapon.region =
                self.weapons[index].filter(|_| is_wanted && !means.banned.contains(&Deed::Take(index)));
            weapon.tools = weapon.tools & Tools(if means.moves_boxes { !0 } else { !Tools::GRAVITY.0 });
        }
        for (index, load) in
            puzzle.boxes.iter_mut().enumerate().filter(|it| !means.banned.contains(&Deed::Lift(it.0)))
        {
            load.tool = if means.moves_boxes { load.tool } else { Tools::GRAVITY };
            match self.boxes[index] {
                Whereabouts::In(region) => load.region = Some(region),
                Whereabouts::On(plate) => {
                    load.plate = puzzle.plates.iter().position(|it| it.loaded == known_layout.loading(plate))
                }
                _ => {}
            }
        }
    }

    fn wire(&self, puzzle: &mut Puzzle) {
        for (door, door_belief) in
            self.doors.iter().enumerate().filter(|(door, _)| !self.known_layout.is_timed[*door])
        {
            puzzle.variables[door].start = door_belief.is_open().into();
            each(door_belief.flippers()).for_each(|cause| puzzle.events[cause].push(Effect::flip(door)));
            for is_open in [false, true] {
                let change = Effect { variable: door, reads: Vec::new(), outcomes: vec![is_open.into()] };
                each(door_belief.setters(is_open))
                    .for_each(|cause| puzzle.events[cause].push(change.clone()));
            }
        }
        if self.known_layout.is_timed.contains(&true) {
            self.add_window(puzzle);
        }
    }

    /// Its value is the cause that has just come, counting from 1. The last stands for what is open right now.
    fn add_window(&self, puzzle: &mut Puzzle) {
        let window = *puzzle.window.insert(puzzle.variables.len());
        let is_open =
            |door: usize| self.known_layout.is_timed[door] && self.doors[door].is_open() && !self.has_run;
        let now = puzzle.events.len() + 1;
        puzzle.variables.push(variable(now + 1, if (0..self.doors.len()).any(is_open) { now } else { 0 }));
        for (event, value) in puzzle.events.iter_mut().zip(1..) {
            event.push(Effect { variable: window, reads: Vec::new(), outcomes: vec![value] });
        }
        let retime = |tests: &mut Vec<Condition>| {
            for test in tests.iter_mut().filter(|test| self.known_layout.is_timed[test.variable]) {
                let values = each(self.doors[test.variable].flippers()).map(|cause| cause + 1);
                *test = Condition {
                    variable: window,
                    values: values.chain(is_open(test.variable).then_some(now)).collect(),
                };
            }
            tests.sort();
            tests.iter().all(|test| !test.values.is_empty())
        };
        puzzle.passages.retain_mut(|way| retime(&mut way.needs.tests));
        puzzle.controls.retain_mut(|control| retime(&mut control.needs.tests));
        puzzle.plates.iter_mut().for_each(|plate| _ = retime(&mut plate.needs.tests));
        retime(&mut puzzle.goal.tests);
    }

    /// Makes it the goal to have an answer to one of the questions. Looking becomes a control after all others, and
    /// the question of each is returned.
    pub fn ask(&self, puzzle: &mut Puzzle, questions: &[Question]) -> Vec<Question> {
        let (answered, event) = (puzzle.variables.len(), puzzle.events.len());
        puzzle.variables.push(variable(2, 0));
        let untimed = questions.iter().filter(|it| !self.known_layout.is_timed[it.door]);
        let parities = untimed.map(|it| it.causes).unique().collect_vec();
        for causes in &parities {
            each(*causes).for_each(|cause| puzzle.events[cause].push(Effect::flip(puzzle.variables.len())));
            puzzle.variables.push(variable(2, 0));
        }
        puzzle.events.push(vec![Effect { variable: answered, reads: Vec::new(), outcomes: vec![1] }]);
        puzzle.goal =
            waysmith_planner::PuzzleGoal { tests: vec![Condition::is(answered, 1)], ..Default::default() };
        let regions =
            self.known_layout.sights.iter().enumerate().filter(|(region, _)| self.is_visited[*region]);
        let looks =
            regions.cartesian_product(questions).filter(|((_, sights), it)| sights.doors.contains(&it.door));
        let look = |((region, _), question): ((usize, _), &Question)| {
            let test = match puzzle.window.filter(|_| self.known_layout.is_timed[question.door]) {
                Some(window) => Condition::is(window, question.cause + 1),
                None => {
                    let parity =
                        parities.iter().position(|causes| *causes == question.causes).unwrap_or_default();
                    Condition::is(
                        answered + 1 + parity,
                        (!is_odd(self.doors[question.door].odd & question.causes)).into(),
                    )
                }
            };
            let needs = Precondition { tests: vec![test], team: None };
            puzzle.controls.push(PuzzleControl {
                name: Name::default(),
                region,
                tool: Tools::NONE,
                needs,
                event,
            });
            *question
        };
        looks.map(look).collect()
    }
}
