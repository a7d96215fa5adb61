//! What a `bots-domain` problem means as a puzzle, and how that domain spells each step.

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};

use super::facts::{Facts, Predicate, Type};
use super::text::{goal_text, objects_text, problem_text};
use crate::{
    Action, BoxStart, Condition, Effect, Event, Passage, PassageKind, PlayerStart, Precondition, Puzzle,
    PuzzleControl, PuzzleState, RegionId, Step, Tools, Variable, VariableId, WeaponStart,
};

pub const DOMAIN: &str = include_str!("bots-domain.pddl");

/// The domain knows only whether players can move between two areas, so all doors between the same two
/// share a variable. It has four values if the way is open in one direction at the start.
#[derive(Clone, Debug)]
pub struct Classic {
    pub facts: Facts,
    /// For each variable, its areas in ascending order.
    pairs: IndexSet<[RegionId; 2]>,
    /// For each control.
    presses: Vec<Press>,
}

#[derive(Clone, Debug)]
struct Press {
    button: usize,
    doors: [usize; 2],
    sides: [[RegionId; 2]; 2],
}

fn ascending([a, b]: [RegionId; 2]) -> [RegionId; 2] {
    [a.min(b), a.max(b)]
}

/// The values of a variable, of so many, in which the way from one area to the other is open.
fn open_values(count: usize, [from, to]: [RegionId; 2]) -> Vec<usize> {
    if count == 2 { vec![1] } else { vec![1, if from < to { 2 } else { 3 }] }
}

impl Classic {
    /// The puzzle has no goal yet.
    pub fn new(facts: Facts) -> (Self, Puzzle) {
        let pairs = facts.all(Predicate::Between).map(|[_, a, b]| ascending([a, b])).collect();
        let mut classic = Self { facts, pairs, presses: Vec::new() };
        let mut puzzle = classic.things();
        puzzle.variables = classic.variables();
        puzzle.passages = classic.passages(&puzzle);
        classic.add_controls(&mut puzzle);
        (classic, puzzle)
    }

    fn things(&self) -> Puzzle {
        let facts = &self.facts;
        let named = |kind: Type| facts.of_type(kind).iter().cloned().enumerate();
        let players = named(Type::Bot).map(|(bot, name)| PlayerStart {
            name,
            region: facts.place(Predicate::At, bot).unwrap_or_default(),
            team: None,
            weapons: facts.about(Predicate::Has, bot).map(|[weapon, _]| weapon).collect(),
            carries: facts.place(Predicate::Carry, bot),
        });
        let boxes = named(Type::Box).map(|(index, name)| BoxStart {
            name,
            region: facts.place(Predicate::BoxAt, index),
            plate: None,
            tool: Tools::GRAVITY,
        });
        let weapons = named(Type::Weapon).map(|(index, name)| {
            let given =
                |predicate, tool| if facts.holds(predicate, [index, 0, 0]) { tool } else { Tools::NONE };
            let tools =
                given(Predicate::Physcannon, Tools::GRAVITY) | given(Predicate::SniperWeapon, Tools::SHOT);
            WeaponStart { name, region: facts.place(Predicate::WeaponAt, index), tools }
        });
        Puzzle {
            name: facts.name.clone(),
            regions: facts.of_type(Type::Area).to_vec(),
            players: players.collect(),
            boxes: boxes.collect(),
            weapons: weapons.collect(),
            ..Puzzle::default()
        }
    }

    fn variables(&self) -> Vec<Variable> {
        let facts = &self.facts;
        let first_doors = facts.all(Predicate::Between).unique_by(|[_, a, b]| ascending([*a, *b]));
        let variable = |[door, a, b]: [usize; 3]| {
            let [low, high] = ascending([a, b]);
            let start = match [[low, high, 0], [high, low, 0]].map(|way| facts.holds(Predicate::CanMove, way))
            {
                [false, false] => 0,
                [true, true] => 1,
                [true, false] => 2,
                [false, true] => 3,
            };
            let values =
                &["closed", "open", "open-forwards", "open-backwards"][..if start < 2 { 2 } else { 4 }];
            let name = facts.of_type(Type::Door)[door].clone();
            Variable { name, values: values.iter().map(ToString::to_string).collect(), start }
        };
        first_doors.map(variable).collect()
    }

    pub fn variable_between(&self, areas: [RegionId; 2]) -> Option<VariableId> {
        self.pairs.get_index_of(&ascending(areas))
    }

    /// What `can-move` asks of the doors, if there is one between the areas.
    pub fn test(&self, puzzle: &Puzzle, way: [RegionId; 2]) -> Option<Condition> {
        let variable = self.variable_between(way)?;
        Some(Condition { variable, values: open_values(puzzle.variables[variable].values.len(), way) })
    }

    fn passages(&self, puzzle: &Puzzle) -> Vec<Passage> {
        let by_doors = self.pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
        let ways = by_doors.chain(self.facts.all(Predicate::CanMove).map(|[a, b, _]| [a, b])).unique();
        let moves = ways.map(|[from, to]| {
            let needs =
                Precondition { tests: self.test(puzzle, [from, to]).into_iter().collect(), team: None };
            Passage { needs, ..Passage::free(from, to) }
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

    fn add_controls(&mut self, puzzle: &mut Puzzle) {
        let facts = &self.facts;
        for [button, first, second] in facts.all(Predicate::Toggle) {
            let sides = |door: usize| facts.about(Predicate::Between, door);
            let stations =
                |predicate, tool| facts.about(predicate, button).map(move |[region, _]| (region, tool));
            for (one, other) in iproduct!(sides(first), sides(second)) {
                for (region, tool) in stations(Predicate::ButtonAt, Tools::NONE)
                    .chain(stations(Predicate::CanShoot, Tools::SHOT))
                {
                    let name = facts.of_type(Type::Button)[button].clone();
                    puzzle.controls.push(PuzzleControl {
                        name,
                        region,
                        tool,
                        needs: Precondition::default(),
                        event: puzzle.events.len(),
                    });
                    self.presses.push(Press { button, doors: [first, second], sides: [one, other] });
                }
                puzzle.events.push(self.flipping(puzzle, [one, other]));
            }
        }
    }

    /// Where one door would open a way and the other close it, it opens: in PDDL, adding wins.
    fn flipping(&self, puzzle: &Puzzle, doors: [[RegionId; 2]; 2]) -> Event {
        let tests = Vec::from_iter(doors.into_iter().filter_map(|sides| self.test(puzzle, sides)));
        let change = |variable: VariableId| {
            let count = puzzle.variables[variable].values.len();
            let opens = |old: usize| {
                tests.iter().any(|test| test.variable == variable && !test.values.contains(&old))
            };
            Effect {
                variable,
                reads: vec![(variable, count)],
                outcomes: (0..count).map(|old| opens(old).into()).collect(),
            }
        };
        tests.iter().map(|test| test.variable).unique().map(change).collect()
    }

    pub fn problem(&self, puzzle: &Puzzle) -> String {
        let facts = &self.facts;
        let objects = Type::ALL.map(|kind| objects_text(facts.of_type(kind), kind.name())).concat();
        let init = facts.init.iter().map(|(predicate, arguments)| facts.text(*predicate, *arguments));
        let door_tests = puzzle.goal.tests.iter().flat_map(|test| {
            let [a, b] = self.pairs[test.variable];
            let asked = [[a, b], [b, a]].into_iter().filter_map(move |way| {
                let open = self.test(puzzle, way)?.values;
                let text = facts.text(Predicate::CanMove, [way[0], way[1], 0]);
                let answer = test.values.iter().map(|value| open.contains(value)).all_equal_value().ok()?;
                Some(if answer { text } else { format!("(not {text})") })
            });
            asked.chain(test.values.is_empty().then(|| "(or)".into()))
        });
        problem_text(&facts.name, "bots-domain", &objects, init, &goal_text(puzzle, door_tests))
    }

    /// Every way to write a step. They differ in the weapon that is used.
    pub fn spellings(&self, game: &PuzzleState, Step { player, action }: Step) -> Vec<String> {
        let (facts, puzzle) = (&self.facts, &game.rules.puzzle);
        let (bot, area) = (facts.symbol(Type::Bot, player), |region| facts.symbol(Type::Area, region));
        let (here, crate_) = (area(game.region_of(player)), |load| facts.symbol(Type::Box, load));
        let with = |tool: Tools, text: &dyn Fn(&str) -> String| {
            let fitting =
                game.weapons[player].iter().filter(|weapon| puzzle.weapons[**weapon].tools.has(tool));
            fitting.map(|weapon| text(facts.symbol(Type::Weapon, *weapon))).collect()
        };
        match action {
            Action::Pass { passage } => {
                let way = &puzzle.passages[passage];
                let verb = if way.kind == PassageKind::Drop { "fall" } else { "move" };
                vec![format!("({verb} {bot} {} {here})", area(way.to))]
            }
            Action::Climb { passage, load } => {
                vec![format!(
                    "(climb-box {bot} {} {here} {})",
                    crate_(load),
                    area(puzzle.passages[passage].to)
                )]
            }
            Action::Take { weapon } => {
                vec![format!("(take-weapon {bot} {} {here})", facts.symbol(Type::Weapon, weapon))]
            }
            Action::Lift { load } => {
                with(Tools::GRAVITY, &|gun| format!("(carry-box {bot} {} {here} {gun})", crate_(load)))
            }
            Action::Hoist { passage, load } => {
                let low = area(puzzle.passages[passage].from);
                with(Tools::GRAVITY, &|gun| {
                    format!("(carry-box-far {bot} {} {gun} {here} {low})", crate_(load))
                })
            }
            Action::Drop { load } => vec![format!("(drop-box {bot} {} {here})", crate_(load))],
            Action::Press { control } => {
                let Press { button, doors, sides } = &self.presses[control];
                let doors = doors.map(|door| facts.symbol(Type::Door, door)).join(" ");
                let what = format!("{bot} {} {doors}", facts.symbol(Type::Button, *button));
                let places =
                    format!("{here} {}", sides.as_flattened().iter().map(|side| area(*side)).join(" "));
                match puzzle.controls[control].tool {
                    Tools::NONE => vec![format!("(push-button {what} {places})")],
                    tool => with(tool, &|rifle| format!("(shoot-button {what} {rifle} {places})")),
                }
            }
            Action::Load { .. } | Action::Unload { .. } => Vec::new(),
        }
    }
}
