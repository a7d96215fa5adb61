//! A puzzle without its secrets: what stands where, and what it is called. That is what a pack tells a bot.
//!
//! Whatever a step tests is a *door*, which is open or closed: a lift is a door for each place where it is needed.
//! Whatever sets something off is a *cause*: buttons first, then triggers, then the two ways to work each plate.

use itertools::Itertools;
use waysmith_planner::{Condition, Name, Passage, PassageKind, Precondition, Puzzle, RegionId, Variable};

use crate::cooperative::chat::{Labels, Slot};

/// A set of causes, as bits.
pub type Causes = u128;
/// The most buttons, triggers and plates, with each plate counting twice.
pub const MOST_CAUSES: usize = Causes::BITS as usize;

pub struct KnownLayout {
    /// It has a variable for each door and an empty event for each cause, and nothing is anywhere yet.
    pub blank: Puzzle,
    /// For each door, whether it is open only for a moment.
    pub is_timed: Vec<bool>,
    /// For each region.
    pub sights: Vec<Sights>,
    pub buttons: usize,
    pub triggers: usize,
    /// For each plate, the first of its entries in the puzzle.
    pub plates: Vec<usize>,
}

/// What is seen from one region.
#[derive(Clone, Default)]
pub struct Sights {
    pub doors: Vec<usize>,
    /// The regions to or from which a way leads that has no door.
    pub ways: Vec<RegionId>,
    pub buttons: Vec<usize>,
    pub plates: Vec<usize>,
    /// Itself, and the feet of the walls that it is the top of.
    pub floors: Vec<RegionId>,
}

/// What only the referee knows of the atlas.
pub struct Legend {
    /// For each door, when it is open.
    pub tests: Vec<Condition>,
    pub labels: Labels,
    /// For each thing whose label does not say so, what it is in the puzzle.
    pub notes: Vec<(Slot, usize, String)>,
}

fn index_in<T: PartialEq>(list: &[T], item: &T) -> usize {
    list.iter().position(|other| other == item).unwrap_or_default()
}

impl KnownLayout {
    /// The error is the number of causes, if there are too many.
    pub fn of(puzzle: &Puzzle) -> Result<(Self, Legend), usize> {
        let needs = (puzzle.passages.iter().map(|it| &it.needs))
            .chain(puzzle.controls.iter().map(|it| &it.needs))
            .chain(puzzle.plates.iter().map(|it| &it.needs));
        let tests =
            needs.flat_map(|it| &it.tests).chain(&puzzle.goal.tests).cloned().sorted().dedup().collect_vec();
        let buttons = puzzle.controls.iter().map(|it| &it.name).unique_by(|it| &it.symbol).collect_vec();
        let triggers = puzzle.passages.iter().filter_map(|way| way.event).unique().collect_vec();
        let plates =
            (0..puzzle.plates.len()).unique_by(|plate| &puzzle.plates[*plate].name.symbol).collect_vec();
        let causes = buttons.len() + triggers.len() + 2 * plates.len();
        if causes > MOST_CAUSES {
            return Err(causes);
        }
        let of_doors =
            |own: &[Condition]| own.iter().map(|test| Condition::is(index_in(&tests, test), 1)).collect();
        let renumber = |needs: &mut Precondition| needs.tests = of_doors(&needs.tests);
        let mut blank = Puzzle { events: vec![Vec::new(); causes], window: None, ..puzzle.clone() };
        blank.goal.tests = of_doors(&puzzle.goal.tests);
        blank.variables = vec![variable(2, 0); tests.len()];
        for way in &mut blank.passages {
            renumber(&mut way.needs);
            way.event = way.event.map(|event| buttons.len() + index_in(&triggers, &event));
        }
        for control in &mut blank.controls {
            renumber(&mut control.needs);
            control.event =
                buttons.iter().position(|it| it.symbol == control.name.symbol).unwrap_or_default();
        }
        for plate in &mut blank.plates {
            renumber(&mut plate.needs);
            let own = plates.iter().position(|first| puzzle.plates[*first].name.symbol == plate.name.symbol);
            plate.loaded = buttons.len() + triggers.len() + 2 * own.unwrap_or_default();
            plate.unloaded = plate.loaded + 1;
        }
        forget_the_start(&mut blank);
        let is_timed =
            tests.iter().map(|it| Some(it.variable) == puzzle.window && !it.values.contains(&0)).collect();
        let legend = Legend::new(puzzle, tests, &buttons, triggers.len(), &plates);
        let mut known_layout = Self {
            blank,
            is_timed,
            sights: Vec::new(),
            buttons: buttons.len(),
            triggers: triggers.len(),
            plates,
        };
        known_layout.sights =
            (0..puzzle.regions.len()).map(|region| known_layout.sights_in(region)).collect();
        Ok((known_layout, legend))
    }

    fn sights_in(&self, region: RegionId) -> Sights {
        let Puzzle { passages, controls, plates, goal, .. } = &self.blank;
        let ways = || passages.iter().filter(|way| way.from == region || way.to == region);
        let (controls, plates) = (
            controls.iter().filter(|it| it.region == region),
            plates.iter().filter(|it| it.region == region),
        );
        let needs = ways()
            .map(|it| &it.needs)
            .chain(controls.clone().map(|it| &it.needs))
            .chain(plates.clone().map(|it| &it.needs));
        let is_wall = |way: &&Passage| way.kind == PassageKind::Climb && way.to == region;
        Sights {
            doors: needs
                .flat_map(|it| &it.tests)
                .chain(&goal.tests)
                .map(|test| test.variable)
                .unique()
                .collect(),
            ways: ways()
                .filter(|way| way.needs.tests.is_empty())
                .map(|way| way.from + way.to - region)
                .unique()
                .collect(),
            buttons: controls.map(|control| control.event).unique().collect(),
            plates: plates.map(|plate| self.plate_of(plate.loaded)).unique().collect(),
            floors: ways().filter(is_wall).map(|way| way.from).chain([region]).unique().collect(),
        }
    }

    pub fn plate_of(&self, cause: usize) -> usize {
        (cause - self.buttons - self.triggers) / 2
    }

    /// Taking the box off again is the next cause.
    pub fn loading(&self, plate: usize) -> usize {
        self.buttons + self.triggers + 2 * plate
    }
}

/// With no names, since bots copy it for each plan.
pub fn variable(values: usize, start: usize) -> Variable {
    Variable { name: Name::default(), values: vec![String::new(); values], start }
}

/// Only the weapons that every player has stay. Plates keep their names, which tell one from another.
fn forget_the_start(puzzle: &mut Puzzle) {
    let players = &puzzle.players;
    let kit = (0..puzzle.weapons.len())
        .filter(|weapon| players.iter().all(|it| it.weapons.contains(weapon)))
        .collect_vec();
    for player in &mut puzzle.players {
        (player.name, player.region, player.carries) = Default::default();
        player.weapons.clone_from(&kit);
    }
    puzzle.boxes.iter_mut().for_each(|load| (load.name, load.region, load.plate) = Default::default());
    puzzle.weapons.iter_mut().for_each(|weapon| (weapon.name, weapon.region) = Default::default());
    puzzle
        .regions
        .iter_mut()
        .chain(puzzle.controls.iter_mut().map(|it| &mut it.name))
        .for_each(|it| *it = Name::default());
}

impl Legend {
    fn new(
        puzzle: &Puzzle,
        tests: Vec<Condition>,
        buttons: &[&Name],
        triggers: usize,
        plates: &[usize],
    ) -> Self {
        let door = |test: &Condition| {
            let Variable { name, values, .. } = &puzzle.variables[test.variable];
            (
                name.symbol.clone(),
                format!("{name} being {}", test.values.iter().map(|it| &values[*it]).join(" or ")),
            )
        };
        let named = |name: &Name| (name.symbol.clone(), name.to_string());
        let numbered = [
            (Slot::Door, "door", tests.iter().map(door).collect_vec()),
            (Slot::Button, "button", buttons.iter().copied().map(named).collect()),
            (Slot::Box, "box", puzzle.boxes.iter().map(|load| named(&load.name)).collect()),
            (Slot::Plate, "trigger", plates.iter().map(|plate| named(&puzzle.plates[*plate].name)).collect()),
            (Slot::Trigger, "", (0..triggers).map(|number| (number.to_string(), String::new())).collect()),
        ];
        let (mut labels, mut notes) = (Labels::new(), Vec::new());
        for (slot, prefix, things) in numbered {
            let own = |symbol: &str| symbol.strip_prefix(prefix)?.parse::<u32>().ok();
            let mut spare =
                things.iter().filter_map(|(symbol, _)| own(symbol)).max().map_or(0, |it| u64::from(it) + 1)..;
            let list = labels.entry(slot).or_default();
            for (index, (symbol, words)) in things.into_iter().enumerate() {
                let label =
                    own(&symbol).map(|number| number.to_string()).filter(|label| !list.contains(label));
                notes.extend(label.is_none().then_some((slot, index, words)));
                list.extend(label.or_else(|| spare.next().map(|number| number.to_string())));
            }
        }
        let without = |prefix: &str, name: &str| {
            let rest = name.strip_prefix(prefix).map(|rest| rest.trim_start_matches(['-', '_']));
            rest.filter(|rest| !rest.is_empty()).unwrap_or(name).to_owned()
        };
        let weapon = |Name { symbol, alias, .. }: &Name| {
            if alias.is_empty() { symbol.clone() } else { without("weapon", alias) }
        };
        labels.insert(
            Slot::Area,
            puzzle.regions.iter().map(|region| without("area", &region.symbol)).collect(),
        );
        labels.insert(Slot::Weapon, puzzle.weapons.iter().map(|it| weapon(&it.name)).collect());
        Self { tests, labels, notes }
    }
}
