//! What bots know of a puzzle in advance: its regions, where things stand and what they are called, but not
//! what works what. A pack tells a real bot as much.
//!
//! Every condition that a step can have counts as a *door*, which is open or closed. So a lift is a door for
//! each place where it is needed. Everything that can change a door is a *cause*. Causes are numbered:
//! buttons first, then triggers, then the loading and unloading of each plate.

use itertools::Itertools;
use waysmith_planner::{Condition, Name, Passage, PassageKind, Precondition, Puzzle, RegionId, Variable};

use super::chat::{Slot, ThingLabel, ThingLabels};

/// A set of causes, as bits.
pub type CauseSet = u128;
/// The most buttons, triggers and plates, with each plate counting twice.
pub const MAX_CAUSES: usize = CauseSet::BITS as usize;

pub struct KnownLayout {
    /// The puzzle with a variable for each door, an empty event for each cause, and no start positions.
    pub blank: Puzzle,
    /// For each door, whether it is open only for a moment.
    pub is_timed: Vec<bool>,
    /// By region.
    pub contents: Vec<RegionContents>,
    /// How many buttons and triggers there are.
    pub buttons: usize,
    triggers: usize,
    /// For each plate, the first of its entries in the puzzle.
    pub plates: Vec<usize>,
}

/// What is seen from one region.
#[derive(Clone, Default)]
pub struct RegionContents {
    pub doors: Vec<usize>,
    /// The regions that a passage without a door connects it with, in either direction.
    pub neighbours: Vec<RegionId>,
    pub buttons: Vec<usize>,
    pub plates: Vec<usize>,
    /// The regions in which boxes can be seen: this one, and those at the foot of a wall that leads up to it.
    pub floors: Vec<RegionId>,
    /// It is the inside of a trigger, such as a plate to stand on.
    pub is_plate: bool,
}

/// How the known layout relates to the real puzzle. Bots never see it.
pub struct LayoutLegend {
    /// For each door, the condition of the real puzzle in which it is open.
    pub door_conditions: Vec<Condition>,
    pub labels: ThingLabels,
    /// For each thing whose label does not say so, what it is in the puzzle.
    pub notes: Vec<(Slot, usize, String)>,
}

fn index_in<T: PartialEq>(list: &[T], item: &T) -> usize {
    list.iter().position(|other| other == item).unwrap_or_default()
}

impl KnownLayout {
    /// The error is the number of causes, if there are too many.
    pub fn of(puzzle: &Puzzle) -> Result<(Self, LayoutLegend), usize> {
        let needs = (puzzle.passages.iter().map(|it| &it.precondition))
            .chain(puzzle.controls.iter().map(|it| &it.precondition))
            .chain(puzzle.plates.iter().map(|it| &it.precondition));
        let conditions = needs
            .flat_map(|it| &it.conditions)
            .chain(&puzzle.goal.conditions)
            .cloned()
            .sorted()
            .dedup()
            .collect_vec();
        let buttons = puzzle.controls.iter().map(|it| &it.name).unique_by(|it| &it.symbol).collect_vec();
        let triggers = puzzle.passages.iter().filter_map(|passage| passage.event).unique().collect_vec();
        let plates =
            (0..puzzle.plates.len()).unique_by(|plate| &puzzle.plates[*plate].name.symbol).collect_vec();
        let causes = buttons.len() + triggers.len() + 2 * plates.len();
        if causes > MAX_CAUSES {
            return Err(causes);
        }
        let of_doors = |own: &[Condition]| {
            own.iter().map(|condition| Condition::is(index_in(&conditions, condition), 1)).collect()
        };
        let renumber = |needs: &mut Precondition| needs.conditions = of_doors(&needs.conditions);
        let mut blank = Puzzle { events: vec![Vec::new(); causes], window: None, ..puzzle.clone() };
        blank.goal.conditions = of_doors(&puzzle.goal.conditions);
        blank.variables = vec![variable(2, 0); conditions.len()];
        for passage in &mut blank.passages {
            renumber(&mut passage.precondition);
            passage.event = passage.event.map(|event| buttons.len() + index_in(&triggers, &event));
        }
        for control in &mut blank.controls {
            renumber(&mut control.precondition);
            control.event =
                buttons.iter().position(|it| it.symbol == control.name.symbol).unwrap_or_default();
        }
        for plate in &mut blank.plates {
            renumber(&mut plate.precondition);
            let own = plates.iter().position(|first| puzzle.plates[*first].name.symbol == plate.name.symbol);
            plate.loaded = buttons.len() + triggers.len() + 2 * own.unwrap_or_default();
            plate.unloaded = plate.loaded + 1;
        }
        erase_start_state(&mut blank);
        let is_timed = conditions
            .iter()
            .map(|it| Some(it.variable) == puzzle.window && !it.values.contains(&0))
            .collect();
        let legend = LayoutLegend::new(puzzle, conditions, &buttons, triggers.len(), &plates);
        let mut known_layout = Self {
            blank,
            is_timed,
            contents: Vec::new(),
            buttons: buttons.len(),
            triggers: triggers.len(),
            plates,
        };
        known_layout.contents = (0..puzzle.regions.len())
            .map(|region| known_layout.contents_of(region, !puzzle.regions[region].label.is_empty()))
            .collect();
        Ok((known_layout, legend))
    }

    fn contents_of(&self, region: RegionId, is_plate: bool) -> RegionContents {
        let Puzzle { passages, controls, plates, goal, .. } = &self.blank;
        let adjacent = || passages.iter().filter(|passage| passage.from == region || passage.to == region);
        let (controls, plates) = (
            controls.iter().filter(|it| it.region == region),
            plates.iter().filter(|it| it.region == region),
        );
        let needs = adjacent()
            .map(|it| &it.precondition)
            .chain(controls.clone().map(|it| &it.precondition))
            .chain(plates.clone().map(|it| &it.precondition));
        let is_wall = |passage: &&Passage| passage.kind == PassageKind::Climb && passage.to == region;
        RegionContents {
            doors: needs
                .flat_map(|it| &it.conditions)
                .chain(&goal.conditions)
                .map(|condition| condition.variable)
                .unique()
                .collect(),
            neighbours: adjacent()
                .filter(|passage| passage.precondition.conditions.is_empty())
                .map(|passage| passage.from + passage.to - region)
                .unique()
                .collect(),
            buttons: controls.map(|control| control.event).unique().collect(),
            plates: plates.map(|plate| self.plate_of(plate.loaded)).unique().collect(),
            floors: adjacent().filter(is_wall).map(|passage| passage.from).chain([region]).unique().collect(),
            is_plate,
        }
    }

    /// Whether where a passage leads tells what it sets off.
    pub fn is_only_way(&self, passage: &Passage) -> bool {
        let mut parallel =
            self.blank.passages.iter().filter(|it| (it.from, it.to) == (passage.from, passage.to));
        passage.from != passage.to && parallel.all(|other| other.event == passage.event)
    }

    /// The plate that a cause loads or unloads.
    pub fn plate_of(&self, cause: usize) -> usize {
        (cause - self.buttons - self.triggers) / 2
    }

    /// The cause that is putting a box on a plate. Taking it off again is the next cause.
    pub fn loading(&self, plate: usize) -> usize {
        self.buttons + self.triggers + 2 * plate
    }
}

/// A variable without names, since bots copy it for each plan.
pub fn variable(values: usize, start: usize) -> Variable {
    Variable { name: Name::default(), values: vec![String::new(); values], start }
}

/// Removes names and start positions. Players keep only the weapons that all of them have. Plates keep their
/// names, which tell one from another.
fn erase_start_state(puzzle: &mut Puzzle) {
    let players = &puzzle.players;
    let common_weapons = (0..puzzle.weapons.len())
        .filter(|weapon| players.iter().all(|it| it.weapons.contains(weapon)))
        .collect_vec();
    for player in &mut puzzle.players {
        player.name = Name::default();
        player.region = 0;
        player.carries = None;
        player.weapons.clone_from(&common_weapons);
    }
    for load in &mut puzzle.boxes {
        load.name = Name::default();
        load.region = None;
        load.plate = None;
    }
    for weapon in &mut puzzle.weapons {
        weapon.name = Name::default();
        weapon.region = None;
    }
    puzzle.regions.fill(Name::default());
    for control in &mut puzzle.controls {
        control.name = Name::default();
    }
}

impl LayoutLegend {
    fn new(
        puzzle: &Puzzle,
        conditions: Vec<Condition>,
        buttons: &[&Name],
        triggers: usize,
        plates: &[usize],
    ) -> Self {
        let door = |condition: &Condition| {
            let Variable { name, values, .. } = &puzzle.variables[condition.variable];
            let mut values = condition.values.iter().map(|it| &values[*it]);
            // A timed door is a value of the window, whose symbol begins with the door's.
            let first = values.clone().next();
            let is_timed =
                |door: &&Name| first.is_some_and(|value| value.starts_with(&format!("{}-is-", door.symbol)));
            (
                name.mentions.iter().find(is_timed).unwrap_or(name).clone(),
                format!("{name} being {}", values.join(" or ")),
            )
        };
        let named = |name: &Name| (name.clone(), name.to_string());
        let numbered = [
            (Slot::Door, "door", conditions.iter().map(door).collect_vec()),
            (Slot::Button, "button", buttons.iter().copied().map(named).collect()),
            (Slot::Box, "box", puzzle.boxes.iter().map(|load| named(&load.name)).collect()),
            (Slot::Plate, "plate", plates.iter().map(|plate| named(&puzzle.plates[*plate].name)).collect()),
            (
                Slot::Trigger,
                "",
                (0..triggers).map(|number| named(&Name::plain(number.to_string()))).collect(),
            ),
        ];
        let (mut labels, mut notes) = (ThingLabels::new(), Vec::new());
        // A thing keeps the number in its symbol, as in `door3`. Any other gets the next unused number.
        for (slot, prefix, things) in numbered {
            let number_in = |text: &str| text.strip_prefix(prefix)?.parse::<u32>().ok();
            let own = |name: &Name| number_in(&name.label).or_else(|| number_in(&name.symbol));
            let mut spare =
                things.iter().filter_map(|(name, _)| own(name)).max().map_or(0, |it| u64::from(it) + 1)..;
            let list = labels.entry(slot).or_default();
            for (index, (name, words)) in things.into_iter().enumerate() {
                let id = own(&name)
                    .map(|number| number.to_string())
                    .filter(|id| list.iter().all(|it| it.id != *id));
                let is_named = !name.label.is_empty() && number_in(&name.label).is_none();
                let is_first = list.iter().all(|it| it.own_name.as_ref() != Some(&name.label));
                if if is_named { !is_first } else { id.is_none() } {
                    notes.push((slot, index, words));
                }
                let id = id.or_else(|| spare.next().map(|number| number.to_string())).unwrap_or_default();
                list.push(ThingLabel { id, own_name: is_named.then_some(name.label) });
            }
        }
        let without = |prefix: &str, name: &str| {
            let rest = name.strip_prefix(prefix).map(|rest| rest.trim_start_matches(['-', '_']));
            rest.filter(|rest| !rest.is_empty()).unwrap_or(name).to_owned()
        };
        let area = |Name { symbol, label, .. }: &Name| ThingLabel {
            id: without("area", symbol),
            own_name: (!label.is_empty()).then(|| label.clone()),
        };
        let weapon = |Name { symbol, alias, .. }: &Name| ThingLabel {
            id: if alias.is_empty() { symbol.clone() } else { without("weapon", alias) },
            own_name: None,
        };
        labels.insert(Slot::Area, puzzle.regions.iter().map(area).collect());
        labels.insert(Slot::Weapon, puzzle.weapons.iter().map(|it| weapon(&it.name)).collect());
        Self { door_conditions: conditions, labels, notes }
    }
}
