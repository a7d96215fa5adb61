//! A puzzle whose wiring is yet to be chosen.

use itertools::Itertools;
use miette::Diagnostic;
use thiserror::Error;
use waysmith_planner::{
    Action, Effect, Event, EventId, Name, ObjectType, PddlTask, Predicate, ProblemFacts, Puzzle, Solver,
    Step, VariableId,
};

use super::wiring::Wiring;

/// Why a problem or a level cannot be rewired.
#[derive(Debug, Error, Diagnostic)]
#[error("{message}")]
pub struct NoLayout {
    message: String,
    #[help]
    help: &'static str,
}

impl NoLayout {
    pub(super) fn new(message: impl Into<String>, help: &'static str) -> Self {
        Self { message: message.into(), help }
    }
}

/// The binary variable of a door.
#[derive(Clone, Copy, Debug)]
pub struct DoorVariable {
    pub variable: VariableId,
    pub open_value: usize,
}

/// In `bots-domain`, every door is open at this value.
const OPEN_IN_BOTS_DOMAIN: usize = 1;

/// A puzzle, and those of its buttons and doors that a [`Wiring`] connects.
#[derive(Clone, Debug)]
pub struct PuzzleLayout {
    /// The puzzle with a placeholder wiring, in which every button has an event.
    template: PddlTask,
    /// The buttons, in the order in which wirings list them.
    pub buttons: Vec<Name>,
    /// The doors, in the order of their numbers.
    pub doors: Vec<Name>,
    /// The doors that start open unless a wiring says otherwise.
    pub(crate) open: Vec<usize>,
    /// The events of each button. A button that no player can press has none.
    pub(crate) button_events: Vec<Vec<EventId>>,
    /// The variable of each door. In `bots-domain`, doors between the same two areas share one.
    pub(crate) door_variables: Vec<DoorVariable>,
    // The index of each button and each door among the objects of a `bots-domain` template.
    button_objects: Vec<usize>,
    door_objects: Vec<usize>,
}

impl PuzzleLayout {
    /// The layout with all buttons and doors of a `bots-domain` problem.
    pub fn of_problem(task: &PddlTask) -> Result<Self, NoLayout> {
        let problem = task
            .bots_problem()
            .ok_or_else(|| NoLayout::new("it is not in `bots-domain`", "give the level"))?;
        let mut facts = problem.facts().clone();
        let [buttons, doors] =
            [ObjectType::Button, ObjectType::Door].map(|kind| facts.objects_of(kind).to_vec());
        if buttons.is_empty() || doors.is_empty() {
            return Err(NoLayout::new("it has no button or no door", "declare at least one of each"));
        }
        facts.init.retain(|(predicate, _)| *predicate != Predicate::Toggle);
        for button in 0..buttons.len() {
            facts.add(Predicate::Toggle, [button, 0, 0]);
        }
        let mut door_variables = Vec::new();
        for (door, name) in doors.iter().enumerate() {
            let mut variables =
                facts.starting_with(Predicate::Between, door).map(|sides| problem.variable_between(sides));
            let Ok(Some(variable)) = variables.all_equal_value() else {
                let message = format!("{name} does not lie between exactly two areas");
                return Err(NoLayout::new(message, "give each door one `between`"));
            };
            if task.puzzle().variables[variable].values.len() != 2 {
                let message = format!("{name} starts open in one direction only");
                return Err(NoLayout::new(message, "give `can-move` both ways, or neither"));
            }
            door_variables.push(DoorVariable { variable, open_value: OPEN_IN_BOTS_DOMAIN });
        }
        Ok(Self::new(PddlTask::of_facts(facts, task.puzzle()), buttons, doors, door_variables))
    }

    /// The layout with some buttons and doors of a level's puzzle.
    pub(super) fn of_puzzle(
        mut puzzle: Puzzle,
        buttons: Vec<Name>,
        doors: Vec<Name>,
        mut door_variables: Vec<DoorVariable>,
    ) -> Self {
        for control in puzzle.controls.iter().filter(|control| buttons.contains(&control.name)) {
            puzzle.events[control.event] = vec![Effect::flip(door_variables[0].variable)];
        }
        let template = PddlTask::of(puzzle);
        if template.bots_problem().is_some() {
            // Encoding keeps the order of the variables, but not that of their values.
            for door in &mut door_variables {
                door.open_value = OPEN_IN_BOTS_DOMAIN;
            }
        }
        Self::new(template, buttons, doors, door_variables)
    }

    fn new(
        template: PddlTask,
        buttons: Vec<Name>,
        doors: Vec<Name>,
        door_variables: Vec<DoorVariable>,
    ) -> Self {
        let puzzle = template.puzzle();
        let events_by_symbol = puzzle
            .controls
            .iter()
            .map(|control| (&control.name.symbol, control.event))
            .unique()
            .into_group_map();
        let events_of = |button: &Name| events_by_symbol.get(&button.symbol).cloned().unwrap_or_default();
        let starts_open = |door: &DoorVariable| puzzle.variables[door.variable].start == door.open_value;
        let object_indices = |kind: ObjectType, names: &[Name]| {
            let objects = template.bots_problem().map_or(&[][..], |problem| problem.facts().objects_of(kind));
            names
                .iter()
                .filter_map(|name| objects.iter().position(|object| object.symbol == name.symbol))
                .collect()
        };
        Self {
            open: door_variables.iter().positions(starts_open).collect(),
            button_events: buttons.iter().map(events_of).collect(),
            button_objects: object_indices(ObjectType::Button, &buttons),
            door_objects: object_indices(ObjectType::Door, &doors),
            template,
            buttons,
            doors,
            door_variables,
        }
    }

    /// The puzzle with a placeholder wiring.
    pub fn puzzle(&self) -> &Puzzle {
        self.template.puzzle()
    }

    /// The button that sets off an event, if that is one of the layout's.
    pub(crate) fn button_of(&self, event: EventId) -> Option<usize> {
        self.button_events.iter().position(|events| events.contains(&event))
    }

    /// The first of the layout's doors that has a variable.
    pub(crate) fn door_of(&self, variable: VariableId) -> Option<usize> {
        self.door_variables.iter().position(|door| door.variable == variable)
    }

    fn events(&self, wiring: &Wiring) -> impl Iterator<Item = (EventId, Event)> {
        self.button_events.iter().zip(&wiring.toggles).flat_map(|(events, doors)| {
            let mut variables = doors.iter().map(|door| self.door_variables[*door].variable).collect_vec();
            variables.sort_unstable();
            variables.dedup();
            events.iter().map(move |event| (*event, variables.iter().copied().map(Effect::flip).collect()))
        })
    }

    /// Closes every door and then opens some, so that a shared variable is open if any of its doors is.
    fn initial_values(&self, wiring: &Wiring) -> impl Iterator<Item = (VariableId, usize)> {
        let closed = self.door_variables.iter().map(|door| (door.variable, 1 - door.open_value));
        let open = wiring
            .open
            .iter()
            .map(|door| self.door_variables[*door])
            .map(|door| (door.variable, door.open_value));
        closed.chain(open)
    }

    /// Gives a wiring to a solver of [`Self::puzzle`], or of that puzzle with other players or another goal.
    pub(crate) fn wire(&self, solver: &mut Solver, wiring: &Wiring) {
        solver.rewire(self.events(wiring), self.initial_values(wiring));
    }

    /// The puzzle with a wiring.
    pub fn task(&self, wiring: &Wiring) -> PddlTask {
        let overloaded_button = wiring.toggles.iter().position(|doors| doors.len() > 2);
        let reason = match (self.template.bots_problem(), overloaded_button) {
            (Some(problem), None) => {
                return PddlTask::of_facts(self.wired_facts(problem.facts(), wiring), self.puzzle());
            }
            (Some(_), Some(button)) => format!("{} flips more than two doors", self.buttons[button]),
            (None, _) => self.template.extended_domain_reason().unwrap_or_default().to_owned(),
        };
        let mut puzzle = self.puzzle().clone();
        puzzle.rewire(self.events(wiring), self.initial_values(wiring));
        PddlTask::extended(puzzle, reason)
    }

    fn wired_facts(&self, template: &ProblemFacts, wiring: &Wiring) -> ProblemFacts {
        let (buttons, doors) = (&self.button_objects, &self.door_objects);
        let both_directions = |door: usize| {
            template.starting_with(Predicate::Between, door).flat_map(|[a, b]| [[a, b, 0], [b, a, 0]])
        };
        let mut facts = template.clone();
        facts
            .init
            .retain(|(predicate, [first, ..])| *predicate != Predicate::Toggle || !buttons.contains(first));
        for areas in doors.iter().flat_map(|door| both_directions(*door)) {
            facts.init.remove(&(Predicate::CanMove, areas));
        }
        for areas in wiring.open.iter().flat_map(|door| both_directions(doors[*door])) {
            facts.add(Predicate::CanMove, areas);
        }
        for (button, flipped) in buttons.iter().zip(&wiring.toggles) {
            if let (Some(first), Some(last)) = (flipped.first(), flipped.last()) {
                facts.add(Predicate::Toggle, [*button, doors[*first], doors[*last]]);
            }
        }
        facts
    }

    /// Translates steps of [`Self::puzzle`] into steps of a [`Self::task`], whose controls are numbered
    /// differently.
    pub(crate) fn steps_for(&self, task: &PddlTask, plan: &[Step]) -> Vec<Step> {
        let translate = |step: &Step| {
            let Action::Press { control } = step.action else { return Some(*step) };
            let old = &self.puzzle().controls[control];
            let control = task.puzzle().controls.iter().position(|new| {
                (&new.name, new.region, new.tool, &new.precondition)
                    == (&old.name, old.region, old.tool, &old.precondition)
            })?;
            Some(Step { action: Action::Press { control }, ..*step })
        };
        plan.iter().filter_map(translate).collect()
    }
}
