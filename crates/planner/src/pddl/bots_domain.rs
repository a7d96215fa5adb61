//! The meaning of a `bots-domain` problem as a puzzle, and the domain's ground actions for the puzzle's
//! steps.

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};

use super::facts::{ObjectType, Predicate, ProblemFacts, WEAPON_ABILITIES};
use super::text::{goal_text, objects_text, problem_text};
use crate::model::{
    BoxStart, Condition, Effect, Event, Passage, PassageKind, PlayerStart, Precondition, Puzzle,
    PuzzleControl, RegionId, Tools, Variable, VariableId, WeaponStart,
};
use crate::state::PuzzleState;
use crate::step::{Action, Step};

pub const DOMAIN: &str = include_str!("bots-domain.pddl");

/// The values of a door's variable. It has the last two only if it starts open in one direction, where
/// "forwards" is from the area with the lower index.
const DOOR_VALUES: [&str; 4] = ["closed", "open", "open-forwards", "open-backwards"];
const CLOSED: usize = 0;
const OPEN: usize = 1;
const OPEN_FORWARDS: usize = 2;
const OPEN_BACKWARDS: usize = 3;

/// The facts of a `bots-domain` problem, and how they correspond to the variables and controls of its puzzle.
///
/// The domain only knows whether players can move between two areas, so all doors between the same two share
/// a variable.
#[derive(Clone, Debug)]
pub struct BotsProblem {
    facts: ProblemFacts,
    /// For each variable, its two areas in ascending order.
    area_pairs: IndexSet<[RegionId; 2]>,
    /// For each control, the arguments of its action.
    presses: Vec<PressArguments>,
}

#[derive(Clone, Debug)]
struct PressArguments {
    button: usize,
    doors: [usize; 2],
    sides: [[RegionId; 2]; 2],
}

fn ascending([a, b]: [RegionId; 2]) -> [RegionId; 2] {
    [a.min(b), a.max(b)]
}

impl BotsProblem {
    /// Also returns the puzzle that the facts describe, which has no goal yet.
    pub(super) fn new(facts: ProblemFacts) -> (Self, Puzzle) {
        let area_pairs = facts.all(Predicate::Between).map(|[_, a, b]| ascending([a, b])).collect();
        let mut problem = Self { facts, area_pairs, presses: Vec::new() };
        let mut puzzle = problem.players_and_items();
        puzzle.variables = problem.variables();
        puzzle.passages = problem.passages(&puzzle);
        problem.add_controls(&mut puzzle);
        (problem, puzzle)
    }

    pub fn facts(&self) -> &ProblemFacts {
        &self.facts
    }

    /// The variable of the doors between two areas, if there are any.
    pub fn variable_between(&self, areas: [RegionId; 2]) -> Option<VariableId> {
        self.area_pairs.get_index_of(&ascending(areas))
    }

    /// The condition that `(can-move from to)` stands for, or `None` if no door is between the areas.
    pub(super) fn can_move(&self, puzzle: &Puzzle, [from, to]: [RegionId; 2]) -> Option<Condition> {
        let variable = self.variable_between([from, to])?;
        let mut values = vec![OPEN];
        if puzzle.variables[variable].values.len() > 2 {
            values.push(if from < to { OPEN_FORWARDS } else { OPEN_BACKWARDS });
        }
        Some(Condition { variable, values })
    }

    fn players_and_items(&self) -> Puzzle {
        let facts = &self.facts;
        let objects = |kind: ObjectType| facts.objects_of(kind).iter().cloned().enumerate();
        let players = objects(ObjectType::Bot).map(|(bot, name)| PlayerStart {
            name,
            region: facts.value_of(Predicate::At, bot).unwrap_or_default(),
            team: None,
            weapons: facts.starting_with(Predicate::Has, bot).map(|[weapon, _]| weapon).collect(),
            carries: facts.value_of(Predicate::Carry, bot),
        });
        let boxes = objects(ObjectType::Box).map(|(box_id, name)| BoxStart {
            name,
            region: facts.value_of(Predicate::BoxAt, box_id),
            plate: None,
            tool: Tools::GRAVITY_GUN,
        });
        let weapons = objects(ObjectType::Weapon).map(|(weapon, name)| {
            let abilities =
                WEAPON_ABILITIES.into_iter().filter(|(predicate, _)| facts.holds(*predicate, [weapon, 0, 0]));
            let tools = abilities.map(|(_, tool)| tool).collect();
            WeaponStart { name, region: facts.value_of(Predicate::WeaponAt, weapon), tools }
        });
        Puzzle {
            name: facts.name.clone(),
            regions: facts.objects_of(ObjectType::Area).to_vec(),
            players: players.collect(),
            boxes: boxes.collect(),
            weapons: weapons.collect(),
            ..Puzzle::default()
        }
    }

    /// Each variable is named after the first door between its areas.
    fn variables(&self) -> Vec<Variable> {
        let facts = &self.facts;
        let first_doors = facts.all(Predicate::Between).unique_by(|[_, a, b]| ascending([*a, *b]));
        let variable = |[door, a, b]: [usize; 3]| {
            let [low, high] = ascending([a, b]);
            let is_open = |from, to| facts.holds(Predicate::CanMove, [from, to, 0]);
            let (start, domain_size) = match (is_open(low, high), is_open(high, low)) {
                (false, false) => (CLOSED, 2),
                (true, true) => (OPEN, 2),
                (true, false) => (OPEN_FORWARDS, 4),
                (false, true) => (OPEN_BACKWARDS, 4),
            };
            let values = DOOR_VALUES[..domain_size].iter().map(ToString::to_string).collect();
            Variable { name: facts.objects_of(ObjectType::Door)[door].clone(), values, start }
        };
        first_doors.map(variable).collect()
    }

    fn passages(&self, puzzle: &Puzzle) -> Vec<Passage> {
        let through_doors = self.area_pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
        let initially_open = self.facts.all(Predicate::CanMove).map(|[a, b, _]| [a, b]);
        let moves = through_doors.chain(initially_open).unique().map(|[from, to]| {
            let precondition =
                Precondition { conditions: Vec::from_iter(self.can_move(puzzle, [from, to])), team: None };
            Passage { precondition, ..Passage::free(from, to) }
        });
        let walls = self.facts.all(Predicate::Wall).flat_map(|[low, high, _]| {
            let on_boxes = (0..puzzle.boxes.len()).collect();
            [
                Passage { kind: PassageKind::Climb, on_boxes, bare_handed: true, ..Passage::free(low, high) },
                Passage { kind: PassageKind::Drop, ..Passage::free(high, low) },
            ]
        });
        moves.chain(walls).collect()
    }

    /// Adds one control for each grounding of `push-button` and `shoot-button`, apart from the bot and the
    /// weapon.
    fn add_controls(&mut self, puzzle: &mut Puzzle) {
        let facts = &self.facts;
        for [button, first, second] in facts.all(Predicate::Toggle) {
            let sides_of = |door: usize| facts.starting_with(Predicate::Between, door);
            let places = |predicate, tool| {
                facts.starting_with(predicate, button).map(move |[region, _]| (region, tool))
            };
            for sides in iproduct!(sides_of(first), sides_of(second)).map(<[_; 2]>::from) {
                let by_hand = places(Predicate::ButtonAt, Tools::NONE);
                for (region, tool) in by_hand.chain(places(Predicate::CanShoot, Tools::SHOOTING)) {
                    puzzle.controls.push(PuzzleControl {
                        name: facts.objects_of(ObjectType::Button)[button].clone(),
                        region,
                        tool,
                        precondition: Precondition::default(),
                        event: puzzle.events.len(),
                        lead_up: Vec::new(),
                    });
                    self.presses.push(PressArguments { button, doors: [first, second], sides });
                }
                puzzle.events.push(self.toggle_event(puzzle, sides));
            }
        }
    }

    /// If one door would open what the other closes, it opens, because PDDL applies add effects after delete
    /// effects.
    fn toggle_event(&self, puzzle: &Puzzle, doors: [[RegionId; 2]; 2]) -> Event {
        let open_conditions =
            Vec::from_iter(doors.into_iter().filter_map(|sides| self.can_move(puzzle, sides)));
        let effect = |variable: VariableId| {
            let size = puzzle.variables[variable].values.len();
            let outcome = |old: usize| {
                let was_closed = |open: &Condition| open.variable == variable && !open.values.contains(&old);
                if open_conditions.iter().any(was_closed) { OPEN } else { CLOSED }
            };
            Effect { variable, reads: vec![(variable, size)], outcomes: (0..size).map(outcome).collect() }
        };
        open_conditions.iter().map(|condition| condition.variable).unique().map(effect).collect()
    }

    /// The text of the problem, with the puzzle's goal.
    pub(super) fn text(&self, puzzle: &Puzzle) -> String {
        let facts = &self.facts;
        let objects = ObjectType::ALL.map(|kind| objects_text(facts.objects_of(kind), kind.name())).concat();
        let init = facts.init.iter().map(|(predicate, arguments)| facts.atom_text(*predicate, *arguments));
        let door_goals =
            puzzle.goal.conditions.iter().flat_map(|condition| self.condition_literals(puzzle, condition));
        problem_text(&facts.name, "bots-domain", &objects, init, &goal_text(puzzle, door_goals))
    }

    /// The `can-move` literals that a condition on a door's variable implies.
    fn condition_literals(&self, puzzle: &Puzzle, condition: &Condition) -> Vec<String> {
        if condition.values.is_empty() {
            return vec!["(or)".into()];
        }
        let [a, b] = self.area_pairs[condition.variable];
        let literal = |[from, to]: [RegionId; 2]| {
            let open = self.can_move(puzzle, [from, to])?.values;
            let is_open = condition.values.iter().map(|value| open.contains(value)).all_equal_value().ok()?;
            let atom = self.facts.atom_text(Predicate::CanMove, [from, to, 0]);
            Some(if is_open { atom } else { format!("(not {atom})") })
        };
        [[a, b], [b, a]].into_iter().filter_map(literal).collect()
    }

    /// Every ground action for a step. There is one for each of the player's weapons that will do.
    pub(super) fn ground_actions(&self, state: &PuzzleState, Step { player, action }: Step) -> Vec<String> {
        let (facts, puzzle) = (&self.facts, state.puzzle());
        let bot = facts.symbol(ObjectType::Bot, player);
        let area = |region| facts.symbol(ObjectType::Area, region);
        let box_symbol = |box_id| facts.symbol(ObjectType::Box, box_id);
        let here = area(state.region_of(player));
        let weapons_with = |tool: Tools| {
            let weapons = state
                .weapons_of(player)
                .iter()
                .filter(move |weapon| puzzle.weapons[**weapon].tools.has(tool));
            weapons.map(|weapon| facts.symbol(ObjectType::Weapon, *weapon))
        };
        match action {
            Action::Pass { passage } => {
                let passage = &puzzle.passages[passage];
                let verb = if passage.kind == PassageKind::Drop { "fall" } else { "move" };
                vec![format!("({verb} {bot} {} {here})", area(passage.to))]
            }
            Action::Climb { passage, box_id } => {
                let high = area(puzzle.passages[passage].to);
                vec![format!("(climb-box {bot} {} {here} {high})", box_symbol(box_id))]
            }
            Action::Take { weapon } => {
                vec![format!("(take-weapon {bot} {} {here})", facts.symbol(ObjectType::Weapon, weapon))]
            }
            Action::Lift { box_id } => weapons_with(Tools::GRAVITY_GUN)
                .map(|gun| format!("(carry-box {bot} {} {here} {gun})", box_symbol(box_id)))
                .collect(),
            Action::Hoist { passage, box_id } => {
                let low = area(puzzle.passages[passage].from);
                weapons_with(Tools::GRAVITY_GUN)
                    .map(|gun| format!("(carry-box-far {bot} {} {gun} {here} {low})", box_symbol(box_id)))
                    .collect()
            }
            Action::Drop { box_id } => vec![format!("(drop-box {bot} {} {here})", box_symbol(box_id))],
            Action::Press { control } => {
                let PressArguments { button, doors, sides } = &self.presses[control];
                let button = facts.symbol(ObjectType::Button, *button);
                let doors = doors.map(|door| facts.symbol(ObjectType::Door, door)).join(" ");
                let sides = sides.as_flattened().iter().map(|side| area(*side)).join(" ");
                match puzzle.controls[control].tool {
                    Tools::NONE => vec![format!("(push-button {bot} {button} {doors} {here} {sides})")],
                    tool => weapons_with(tool)
                        .map(|rifle| format!("(shoot-button {bot} {button} {doors} {rifle} {here} {sides})"))
                        .collect(),
                }
            }
            Action::Load { .. } | Action::Unload { .. } => Vec::new(),
        }
    }
}
