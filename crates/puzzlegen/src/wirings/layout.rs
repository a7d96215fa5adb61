//! A puzzle whose wiring is yet to be chosen.

use itertools::Itertools;
use miette::Diagnostic;
use thiserror::Error;
use waysmith_planner::pddl::facts::{Facts, Predicate, Type};
use waysmith_planner::{Action, Effect, Event, EventId, Name, PddlTask, Puzzle, Solver, Step, VariableId};

use super::Wiring;

/// Why there is nothing to wire.
#[derive(Debug, Error, Diagnostic)]
#[error("{message}")]
pub struct NoLayout {
    pub(super) message: String,
    #[help]
    pub(super) help: &'static str,
}

/// A puzzle, and its buttons and doors that wirings are about.
#[derive(Clone, Debug)]
pub struct PuzzleLayout {
    /// With some wiring in which every button has an event.
    template: PddlTask,
    /// In the order in which wirings list them.
    pub buttons: Vec<Name>,
    /// In the order of their numbers.
    pub doors: Vec<Name>,
    /// The doors that are open unless a wiring says otherwise.
    pub open: Vec<usize>,
    /// For each button.
    pub(crate) events: Vec<Vec<EventId>>,
    /// For each door, its variable and the value in which it is open.
    pub(crate) variables: Vec<(VariableId, usize)>,
    /// For each button and for each door, its index among the objects, in `bots-domain`.
    objects: [Vec<usize>; 2],
}

impl PuzzleLayout {
    /// Of all buttons and doors of a `bots-domain` problem.
    pub fn of_problem(task: &PddlTask) -> Result<Self, NoLayout> {
        let refusal = |message: String, help| NoLayout { message, help };
        let classic =
            task.classic().ok_or_else(|| refusal("it is not in `bots-domain`".into(), "give the level"))?;
        let mut facts = classic.facts.clone();
        let [buttons, doors] = [Type::Button, Type::Door].map(|kind| facts.of_type(kind).to_vec());
        if buttons.is_empty() || doors.is_empty() {
            return Err(refusal("it has no button or no door".into(), "declare at least one of each"));
        }
        facts.init.retain(|(predicate, _)| *predicate != Predicate::Toggle);
        (0..buttons.len()).for_each(|button| facts.add(Predicate::Toggle, [button, 0, 0]));
        let variable = |(door, name): (usize, &Name)| {
            let variables =
                facts.about(Predicate::Between, door).map(|sides| classic.variable_between(sides));
            match variables.dedup().exactly_one().ok().flatten() {
                Some(variable) if task.puzzle().variables[variable].values.len() == 2 => Ok((variable, 1)),
                Some(_) => Err(refusal(
                    format!("{name} starts open in one direction only"),
                    "give `can-move` both ways, or neither",
                )),
                None => Err(refusal(
                    format!("{name} does not lie between exactly two areas"),
                    "give each door one `between`",
                )),
            }
        };
        let variables = doors.iter().enumerate().map(variable).try_collect()?;
        Ok(Self::new(PddlTask::of_facts(facts, task.puzzle()), buttons, doors, variables))
    }

    /// Of some buttons and doors of a level's puzzle.
    pub(super) fn of_puzzle(
        mut puzzle: Puzzle,
        buttons: Vec<Name>,
        doors: Vec<Name>,
        mut variables: Vec<(VariableId, usize)>,
    ) -> Self {
        for control in puzzle.controls.iter().filter(|control| buttons.contains(&control.name)) {
            puzzle.events[control.event] = vec![Effect::flip(variables[0].0)];
        }
        let template = PddlTask::of(puzzle);
        if template.classic().is_some() {
            // There the variables keep their order, and each is open at 1.
            variables.iter_mut().for_each(|(_, open)| *open = 1);
        }
        Self::new(template, buttons, doors, variables)
    }

    fn new(
        template: PddlTask,
        buttons: Vec<Name>,
        doors: Vec<Name>,
        variables: Vec<(VariableId, usize)>,
    ) -> Self {
        let puzzle = template.puzzle();
        let by_symbol = puzzle
            .controls
            .iter()
            .map(|control| (&control.name.symbol, control.event))
            .unique()
            .into_group_map();
        let events =
            buttons.iter().map(|button| by_symbol.get(&button.symbol).cloned().unwrap_or_default()).collect();
        let open = variables
            .iter()
            .positions(|(variable, open)| puzzle.variables[*variable].start == *open)
            .collect();
        let objects = [(Type::Button, &buttons), (Type::Door, &doors)].map(|(kind, names)| {
            let all = template.classic().map_or(&[][..], |classic| classic.facts.of_type(kind));
            names.iter().filter_map(|name| all.iter().position(|other| other.symbol == name.symbol)).collect()
        });
        Self { template, buttons, doors, open, events, variables, objects }
    }

    /// With some wiring. Steps that a solver of this finds are carried over by [`Layout::steps_for`].
    pub fn puzzle(&self) -> &Puzzle {
        self.template.puzzle()
    }

    fn events(&self, wiring: &Wiring) -> impl Iterator<Item = (EventId, Event)> {
        self.events.iter().zip(&wiring.toggles).flat_map(|(events, doors)| {
            let mut variables = doors.iter().map(|door| self.variables[*door].0).collect_vec();
            variables.sort_unstable();
            variables.dedup();
            events.iter().map(move |event| (*event, variables.iter().copied().map(Effect::flip).collect()))
        })
    }

    /// Open doors come last, since two doors may share a variable.
    fn starts(&self, wiring: &Wiring) -> impl Iterator<Item = (VariableId, usize)> {
        let closed = self.variables.iter().map(|(variable, open)| (*variable, 1 - open));
        closed.chain(wiring.open.iter().map(|door| self.variables[*door]))
    }

    /// Gives a wiring to a solver of [`Layout::puzzle`], or of that with other players or another goal.
    pub fn wire(&self, solver: &mut Solver, wiring: &Wiring) {
        solver.rewire(self.events(wiring), self.starts(wiring));
    }

    /// The puzzle with a wiring.
    pub fn task(&self, wiring: &Wiring) -> PddlTask {
        let busy = wiring.toggles.iter().position(|doors| doors.len() > 2);
        let reason = match (self.template.classic(), busy) {
            (Some(classic), None) => {
                return PddlTask::of_facts(self.facts(&classic.facts, wiring), self.puzzle());
            }
            (Some(_), Some(button)) => format!("{} flips more than two doors", self.buttons[button]),
            (None, _) => self.template.misfit().unwrap_or_default().to_owned(),
        };
        let mut puzzle = self.puzzle().clone();
        puzzle.rewire(self.events(wiring), self.starts(wiring));
        PddlTask::extended(puzzle, reason)
    }

    fn facts(&self, template: &Facts, wiring: &Wiring) -> Facts {
        let (mut facts, [buttons, doors]) = (template.clone(), &self.objects);
        let ways =
            |door: usize| template.about(Predicate::Between, door).flat_map(|[a, b]| [[a, b, 0], [b, a, 0]]);
        facts
            .init
            .retain(|(predicate, [first, ..])| *predicate != Predicate::Toggle || !buttons.contains(first));
        doors
            .iter()
            .flat_map(|door| ways(*door))
            .for_each(|way| _ = facts.init.remove(&(Predicate::CanMove, way)));
        wiring
            .open
            .iter()
            .flat_map(|door| ways(doors[*door]))
            .for_each(|way| facts.add(Predicate::CanMove, way));
        for (button, own) in buttons.iter().zip(&wiring.toggles) {
            let ends = own.first().zip(own.last());
            facts
                .init
                .extend(ends.map(|(one, other)| (Predicate::Toggle, [*button, doors[*one], doors[*other]])));
        }
        facts
    }

    /// Steps of [`Layout::puzzle`] as steps of a [`Layout::task`], whose controls are numbered otherwise.
    pub fn steps_for(&self, task: &PddlTask, plan: &[Step]) -> Vec<Step> {
        let carried = |step: &Step| {
            let Action::Press { control } = step.action else { return Some(*step) };
            let old = &self.puzzle().controls[control];
            let control = task.puzzle().controls.iter().position(|new| {
                (&new.name, new.region, new.tool, &new.needs) == (&old.name, old.region, old.tool, &old.needs)
            })?;
            Some(Step { action: Action::Press { control }, ..*step })
        };
        plan.iter().filter_map(carried).collect()
    }
}
