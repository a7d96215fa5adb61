//! Encodes a puzzle as the facts of a `bots-domain` problem, or says what that domain cannot express.
//!
//! The reason is written into the extended domain as a comment, so its wording is part of that file.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{ObjectType, Predicate, ProblemFacts, WEAPON_ABILITIES};
use crate::model::{Passage, Puzzle, RegionId, Tools};

/// The doors of the result are the puzzle's variables, in the same order.
pub fn encode(puzzle: &Puzzle) -> Result<ProblemFacts, String> {
    if let Some(plate) = puzzle.plates.first() {
        return Err(format!("{} is weighed down with a box", plate.name));
    }
    if let Some(window) = puzzle.window {
        return Err(format!(
            "some ways are open only for a time ({})",
            puzzle.variables[window].name.description
        ));
    }
    if puzzle.teams_matter() {
        return Err("some ways are for one team".into());
    }
    if !puzzle.goal.conditions.is_empty() {
        return Err("the level ends by its wiring, not at a place".into());
    }
    let mut facts = ProblemFacts::new(&puzzle.name);
    for region in &puzzle.regions {
        facts.declare(ObjectType::Area, region.clone());
    }
    add_buttons(puzzle, &mut facts)?;
    let passages = ClassifiedPassages::new(puzzle)?;
    add_doors(puzzle, &passages, &mut facts)?;
    add_walls_and_openings(puzzle, &passages, &mut facts)?;
    add_players_and_items(puzzle, &mut facts)?;
    Ok(facts)
}

fn add_buttons(puzzle: &Puzzle, facts: &mut ProblemFacts) -> Result<(), String> {
    // By its symbol, the index of each button and the doors that it flips.
    let mut buttons: BTreeMap<&str, (usize, Vec<usize>)> = BTreeMap::new();
    for control in &puzzle.controls {
        let (name, event) = (&control.name, &puzzle.events[control.event]);
        if let Some(earlier) = control.lead_up.last() {
            return Err(format!("{name} does more just after {}", earlier.name));
        }
        if let Some(effect) = event.iter().find(|effect| !effect.is_flip()) {
            return Err(format!(
                "{name} does more to {} than flip it",
                puzzle.variables[effect.variable].name
            ));
        }
        let doors = Vec::from_iter(event.iter().map(|effect| effect.variable));
        if doors.len() > 2 {
            return Err(format!("{name} flips more than two doors"));
        }
        if !control.precondition.conditions.is_empty() {
            return Err(format!("{name} is within reach only at times"));
        }
        if control.tool == Tools::BREAKING {
            return Err(format!("{name} must be broken"));
        }
        let (button, known_doors) = buttons
            .entry(&name.symbol)
            .or_insert_with(|| (facts.declare(ObjectType::Button, name.clone()), doors.clone()));
        if *known_doors != doors {
            return Err(format!("what {name} does depends on how it is pressed"));
        }
        let predicate = if control.tool == Tools::NONE { Predicate::ButtonAt } else { Predicate::CanShoot };
        facts.add(predicate, [*button, control.region, 0]);
        if let (Some(first), Some(last)) = (doors.first(), doors.last()) {
            facts.add(Predicate::Toggle, [*button, *first, *last]);
        }
    }
    Ok(())
}

/// A puzzle's passages, by the kind of fact that each can become.
struct ClassifiedPassages<'a> {
    always_open: BTreeSet<[RegionId; 2]>,
    climbs: Vec<&'a Passage>,
    /// For each variable, the passages that depend on it: from where, to where, and at which value.
    through_door: Vec<BTreeSet<(RegionId, RegionId, usize)>>,
}

impl<'a> ClassifiedPassages<'a> {
    fn new(puzzle: &'a Puzzle) -> Result<Self, String> {
        let mut classified = Self {
            always_open: BTreeSet::new(),
            climbs: Vec::new(),
            through_door: vec![BTreeSet::new(); puzzle.variables.len()],
        };
        for passage in &puzzle.passages {
            if passage.event.is_some() {
                return Err(format!("{} sets something off", describe(puzzle, passage)));
            }
            match (passage.is_climb(), passage.precondition.conditions.as_slice()) {
                (true, []) if passage.on_boxes.len() == puzzle.boxes.len() => classified.climbs.push(passage),
                (true, []) => {
                    return Err(format!("only some boxes will do for {}", describe(puzzle, passage)));
                }
                (false, _) if passage.bare_handed && !puzzle.boxes.is_empty() => {
                    return Err(format!("no box can be carried along {}", describe(puzzle, passage)));
                }
                (false, []) => {
                    classified.always_open.insert([passage.from, passage.to]);
                }
                (false, [condition]) if condition.values.len() == 1 => {
                    classified.through_door[condition.variable].insert((
                        passage.from,
                        passage.to,
                        condition.values[0],
                    ));
                }
                _ => return Err(format!("{} depends on more than one door", describe(puzzle, passage))),
            }
        }
        Ok(classified)
    }
}

fn describe(puzzle: &Puzzle, passage: &Passage) -> String {
    format!("the way from {} to {}", puzzle.regions[passage.from], puzzle.regions[passage.to])
}

fn add_doors(puzzle: &Puzzle, passages: &ClassifiedPassages, facts: &mut ProblemFacts) -> Result<(), String> {
    let mut connected = BTreeSet::from_iter(passages.always_open.iter().map(|&[a, b]| [a.min(b), a.max(b)]));
    for (variable, through) in puzzle.variables.iter().zip(&passages.through_door) {
        let is_two_way_door = |&(a, b, open): &(RegionId, RegionId, usize)| {
            variable.values.len() == 2 && through.len() == 2 && through.contains(&(b, a, open))
        };
        let Some((a, b, open)) = through.first().copied().filter(is_two_way_door) else {
            return Err(format!("{} is no plain door between two areas", variable.name));
        };
        if !connected.insert([a, b]) {
            return Err(format!(
                "there is more than one way between {} and {}",
                puzzle.regions[a], puzzle.regions[b]
            ));
        }
        let door = facts.declare(ObjectType::Door, variable.name.clone());
        facts.add(Predicate::Between, [door, a, b]);
        if variable.start == open {
            facts.add(Predicate::CanMove, [a, b, 0]);
            facts.add(Predicate::CanMove, [b, a, 0]);
        }
    }
    Ok(())
}

/// A `wall` stands for both a climb and the drop back.
fn add_walls_and_openings(
    puzzle: &Puzzle,
    passages: &ClassifiedPassages,
    facts: &mut ProblemFacts,
) -> Result<(), String> {
    for climb in &passages.climbs {
        if !passages.always_open.contains(&[climb.to, climb.from]) {
            return Err(format!("{} is a climb with no drop back", describe(puzzle, climb)));
        }
        facts.add(Predicate::Wall, [climb.from, climb.to, 0]);
    }
    for &[from, to] in &passages.always_open {
        if !facts.holds(Predicate::Wall, [to, from, 0]) {
            facts.add(Predicate::CanMove, [from, to, 0]);
        }
    }
    Ok(())
}

fn add_players_and_items(puzzle: &Puzzle, facts: &mut ProblemFacts) -> Result<(), String> {
    let all_have_gravity_guns =
        puzzle.players.iter().all(|player| puzzle.tools_of(player).has(Tools::GRAVITY_GUN));
    for start in &puzzle.boxes {
        if start.tool != Tools::GRAVITY_GUN && !all_have_gravity_guns {
            return Err(format!("{} is lifted by hand", start.name));
        }
        let box_id = facts.declare(ObjectType::Box, start.name.clone());
        if let Some(region) = start.region {
            facts.add(Predicate::BoxAt, [box_id, region, 0]);
        }
    }
    for start in &puzzle.weapons {
        let weapon = facts.declare(ObjectType::Weapon, start.name.clone());
        if let Some(region) = start.region {
            facts.add(Predicate::WeaponAt, [weapon, region, 0]);
        }
        for (predicate, tool) in WEAPON_ABILITIES {
            if start.tools.has(tool) {
                facts.add(predicate, [weapon, 0, 0]);
            }
        }
    }
    for player in &puzzle.players {
        let bot = facts.declare(ObjectType::Bot, player.name.clone());
        facts.add(Predicate::At, [bot, player.region, 0]);
        match player.carries {
            Some(box_id) => facts.add(Predicate::Carry, [bot, box_id, 0]),
            None => facts.add(Predicate::Empty, [bot, 0, 0]),
        }
        for &weapon in &player.weapons {
            facts.add(Predicate::Has, [bot, weapon, 0]);
        }
    }
    Ok(())
}
