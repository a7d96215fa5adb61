//! Saying a puzzle in `bots-domain`, or why that cannot be done.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{Facts, Predicate, Type};
use crate::{Name, Passage, PassageKind, Puzzle, RegionId, Tools};

/// What `bots-domain` has no words for.
type Misfit = String;

fn unless(is_so: bool, misfit: impl FnOnce() -> Misfit) -> Result<(), Misfit> {
    if is_so { Err(misfit()) } else { Ok(()) }
}

/// Doors are the puzzle's variables, in their order.
pub fn facts_of(puzzle: &Puzzle) -> Result<Facts, Misfit> {
    if let Some(plate) = puzzle.plates.first() {
        return Err(format!("{} is weighed down with a box", plate.name));
    }
    if let Some(window) = puzzle.window {
        return Err(format!("some ways are open only for a time ({})", puzzle.variables[window].name.about));
    }
    unless(puzzle.all_needs().any(|needs| needs.team.is_some()), || "some ways are for one team".into())?;
    unless(!puzzle.goal.tests.is_empty(), || "the level ends by its wiring, not at a place".into())?;
    let mut facts = Facts { name: puzzle.name.clone(), ..Facts::default() };
    facts.objects[Type::Area as usize] = puzzle.regions.clone();
    add_buttons(puzzle, &mut facts)?;
    add_ways(puzzle, &mut facts)?;
    add_things(puzzle, &mut facts)?;
    Ok(facts)
}

fn add_things(puzzle: &Puzzle, facts: &mut Facts) -> Result<(), Misfit> {
    let has_gun = |player| puzzle.tools_of(player).has(Tools::GRAVITY);
    for (index, load) in puzzle.boxes.iter().enumerate() {
        unless(load.tool != Tools::GRAVITY && !puzzle.players.iter().all(has_gun), || {
            format!("{} is lifted by hand", load.name)
        })?;
        facts.objects[Type::Box as usize].push(load.name.clone());
        facts.init.extend(load.region.map(|region| (Predicate::BoxAt, [index, region, 0])));
    }
    for (index, weapon) in puzzle.weapons.iter().enumerate() {
        facts.objects[Type::Weapon as usize].push(weapon.name.clone());
        facts.init.extend(weapon.region.map(|region| (Predicate::WeaponAt, [index, region, 0])));
        for (tool, predicate) in
            [(Tools::GRAVITY, Predicate::Physcannon), (Tools::SHOT, Predicate::SniperWeapon)]
        {
            facts.init.extend(weapon.tools.has(tool).then_some((predicate, [index, 0, 0])));
        }
    }
    for (index, player) in puzzle.players.iter().enumerate() {
        facts.objects[Type::Bot as usize].push(player.name.clone());
        facts.add(Predicate::At, [index, player.region, 0]);
        facts.add(
            player.carries.map_or(Predicate::Empty, |_| Predicate::Carry),
            [index, player.carries.unwrap_or(0), 0],
        );
        facts.init.extend(player.weapons.iter().map(|weapon| (Predicate::Has, [index, *weapon, 0])));
    }
    Ok(())
}

fn add_buttons(puzzle: &Puzzle, facts: &mut Facts) -> Result<(), Misfit> {
    let mut buttons: BTreeMap<&str, (usize, Vec<usize>)> = BTreeMap::new();
    for control in &puzzle.controls {
        let (name, event) = (&control.name, &puzzle.events[control.event]);
        if let Some(change) = event.iter().find(|change| !change.is_flip()) {
            return Err(format!(
                "{name} does more to {} than flip it",
                puzzle.variables[change.variable].name
            ));
        }
        let doors = Vec::from_iter(event.iter().map(|change| change.variable));
        unless(doors.len() > 2, || format!("{name} flips more than two doors"))?;
        unless(!control.needs.tests.is_empty(), || format!("{name} is within reach only at times"))?;
        unless(control.tool == Tools::BLOW, || format!("{name} must be broken"))?;
        let names: &mut Vec<Name> = &mut facts.objects[Type::Button as usize];
        let (button, known) = buttons.entry(&name.symbol).or_insert_with(|| {
            names.push(name.clone());
            (names.len() - 1, doors.clone())
        });
        unless(*known != doors, || format!("what {name} does depends on how it is pressed"))?;
        let predicate = if control.tool == Tools::NONE { Predicate::ButtonAt } else { Predicate::CanShoot };
        facts.add(predicate, [*button, control.region, 0]);
        facts.init.extend(
            doors.first().zip(doors.last()).map(|(one, other)| (Predicate::Toggle, [*button, *one, *other])),
        );
    }
    Ok(())
}

fn add_ways(puzzle: &Puzzle, facts: &mut Facts) -> Result<(), Misfit> {
    let described =
        |way: &Passage| format!("the way from {} to {}", puzzle.regions[way.from], puzzle.regions[way.to]);
    let (mut free, mut walls) = (BTreeSet::new(), Vec::new());
    let mut through: Vec<BTreeSet<(RegionId, RegionId, usize)>> =
        vec![BTreeSet::new(); puzzle.variables.len()];
    for way in &puzzle.passages {
        unless(way.event.is_some(), || format!("{} sets something off", described(way)))?;
        match (way.kind == PassageKind::Climb, way.needs.tests.as_slice()) {
            (true, []) if way.on_boxes.len() == puzzle.boxes.len() => walls.push(way),
            (true, []) => return Err(format!("only some boxes will do for {}", described(way))),
            (false, _) if way.bare_handed && !puzzle.boxes.is_empty() => {
                return Err(format!("no box can be carried along {}", described(way)));
            }
            (false, []) => _ = free.insert([way.from, way.to, 0]),
            (false, [test]) if test.values.len() == 1 => {
                _ = through[test.variable].insert((way.from, way.to, test.values[0]))
            }
            _ => return Err(format!("{} depends on more than one door", described(way))),
        }
    }
    let mut joined = BTreeSet::from_iter(free.iter().map(|[a, b, _]| [*a.min(b), *a.max(b)]));
    for (door, (variable, ways)) in puzzle.variables.iter().zip(through).enumerate() {
        let is_plain = |(a, b, open): &(usize, usize, usize)| {
            variable.values.len() == 2 && ways.len() == 2 && ways.contains(&(*b, *a, *open))
        };
        let Some((a, b, open)) = ways.first().copied().filter(is_plain) else {
            return Err(format!("{} is no plain door between two areas", variable.name));
        };
        let (one, other) = (&puzzle.regions[a], &puzzle.regions[b]);
        unless(!joined.insert([a, b]), || format!("there is more than one way between {one} and {other}"))?;
        facts.objects[Type::Door as usize].push(variable.name.clone());
        facts.add(Predicate::Between, [door, a, b]);
        if variable.start == open {
            facts.init.extend([[a, b, 0], [b, a, 0]].map(|way| (Predicate::CanMove, way)));
        }
    }
    for way in &walls {
        unless(!free.contains(&[way.to, way.from, 0]), || {
            format!("{} is a climb with no drop back", described(way))
        })?;
        facts.add(Predicate::Wall, [way.from, way.to, 0]);
    }
    free.retain(|[from, to, _]| !facts.holds(Predicate::Wall, [*to, *from, 0]));
    facts.init.extend(free.into_iter().map(|way| (Predicate::CanMove, way)));
    Ok(())
}
