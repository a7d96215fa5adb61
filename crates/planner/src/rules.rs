//! The steps that players can take. A state has two halves: the [`Placement`] of players and things, and
//! the values of the wiring. This file moves the first, and says what each step asks of the second.

use crate::{Condition, EventId, Fact, PassageKind, Precondition, Puzzle, RegionId, TimedRun, Tools};

/// One player's action. Every step costs the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// An index into the players.
    pub player: usize,
    /// What is done.
    pub action: Action,
}

/// What a player does. The fields are indices into the puzzle's lists; `load` is one into its boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields mean the same in every action")]
pub enum Action {
    /// Goes to another region.
    Pass { passage: usize },
    /// The same by way of a box.
    Climb { passage: usize, load: usize },
    /// Takes a weapon.
    Take { weapon: usize },
    /// Picks a box up.
    Lift { load: usize },
    /// Pulls a box up from the foot of a climb.
    Hoist { passage: usize, load: usize },
    /// Puts a box down.
    Drop { load: usize },
    /// Sets something off.
    Press { control: usize },
    /// Puts a box on a plate.
    Load { plate: usize, load: usize },
    /// Takes it off.
    Unload { plate: usize, load: usize },
}

/// Where players and things are.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Placement {
    pub players: Vec<Stance>,
    pub boxes: Vec<Spot>,
    /// Whether each weapon still lies there.
    pub weapons: Vec<bool>,
}

impl Clone for Placement {
    fn clone(&self) -> Self {
        Self { players: self.players.clone(), boxes: self.boxes.clone(), weapons: self.weapons.clone() }
    }

    /// Without allocating, which a derived one would.
    fn clone_from(&mut self, other: &Self) {
        self.players.clone_from(&other.players);
        self.boxes.clone_from(&other.boxes);
        self.weapons.clone_from(&other.weapons);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stance {
    pub region: u32,
    pub tools: Tools,
    pub carries: Option<u32>,
    /// The run that is still open to the player in this window.
    pub dash: Option<TimedRun>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spot {
    /// Sorts first, so that the first box of a kind is carried whenever one is.
    Carried,
    In(u32),
    OnPlate(u32),
    Nowhere,
}

/// What a step asks of the wiring and does to it.
pub struct Gate<'a> {
    pub tests: &'a [Condition],
    pub event: Option<EventId>,
    pub keeps_window: bool,
}

/// What there is to do in one region, as indices into the puzzle's lists.
#[derive(Clone, Default)]
pub struct Choices {
    pub passages: Vec<usize>,
    /// The climbs that end here.
    pub ledges: Vec<usize>,
    pub weapons: Vec<usize>,
    pub controls: Vec<usize>,
    pub plates: Vec<usize>,
}

pub struct Rules {
    pub puzzle: Puzzle,
    pub choices: Vec<Choices>,
    /// For each event.
    opens_window: Vec<bool>,
}

impl Rules {
    pub fn new(puzzle: Puzzle) -> Self {
        let mut choices = vec![Choices::default(); puzzle.regions.len()];
        for (index, passage) in puzzle.passages.iter().enumerate() {
            choices[passage.from].passages.push(index);
            choices[passage.to].ledges.extend((passage.kind == PassageKind::Climb).then_some(index));
        }
        for (index, weapon) in puzzle.weapons.iter().enumerate() {
            weapon.region.into_iter().for_each(|region| choices[region].weapons.push(index));
        }
        puzzle.controls.iter().zip(0..).for_each(|(it, index)| choices[it.region].controls.push(index));
        puzzle.plates.iter().zip(0..).for_each(|(it, index)| choices[it.region].plates.push(index));
        let opens_window = (puzzle.events.iter())
            .map(|event| event.iter().any(|change| Some(change.variable) == puzzle.window))
            .collect();
        Self { puzzle, choices, opens_window }
    }

    pub fn start(&self) -> Placement {
        let puzzle = &self.puzzle;
        let is_window_open = puzzle.window.is_some_and(|window| puzzle.variables[window].start != 0);
        let players = puzzle.players.iter().map(|player| Stance {
            region: player.region as u32,
            tools: puzzle.tools_of(player),
            carries: player.carries.map(|load| load as u32),
            dash: Some(if is_window_open { TimedRun::Starter } else { TimedRun::Bystander }),
        });
        let mut boxes: Vec<Spot> = puzzle
            .boxes
            .iter()
            .map(|load| load.plate.map(|it| self.spot_on(it)).or(load.region.map(|at| Spot::In(at as u32))))
            .map(|spot| spot.unwrap_or(Spot::Nowhere))
            .collect();
        puzzle
            .players
            .iter()
            .filter_map(|player| player.carries)
            .for_each(|load| boxes[load] = Spot::Carried);
        let weapons = puzzle.weapons.iter().map(|weapon| weapon.region.is_some()).collect();
        Placement { players: players.collect(), boxes, weapons }
    }

    /// Every step that the placement allows, whatever the wiring.
    pub fn steps(&self, placement: &Placement, mut visit: impl FnMut(Step)) {
        for player in 0..placement.players.len() {
            self.actions(placement, player, &mut |action| visit(Step { player, action }));
        }
    }

    fn actions(&self, placement: &Placement, player: usize, visit: &mut impl FnMut(Action)) {
        let (puzzle, stance) = (&self.puzzle, placement.players[player]);
        let choices = &self.choices[stance.region as usize];
        let admits = |needs: &Precondition| needs.admit(&puzzle.players[player]);
        let lying =
            |spot: Spot| (0..placement.boxes.len()).filter(move |load| placement.boxes[*load] == spot);
        for &passage in &choices.passages {
            let way = &puzzle.passages[passage];
            if !admits(&way.needs)
                || (way.bare_handed && stance.carries.is_some())
                || way.dash.is_some_and(|dash| stance.dash != Some(dash))
            {
                continue;
            }
            if way.kind == PassageKind::Climb {
                let steps = lying(Spot::In(stance.region)).filter(|load| way.on_boxes.contains(load));
                steps.for_each(|load| visit(Action::Climb { passage, load }));
            } else {
                visit(Action::Pass { passage });
            }
        }
        let weapons = choices.weapons.iter().filter(|weapon| placement.weapons[**weapon]);
        weapons.for_each(|&weapon| visit(Action::Take { weapon }));
        let plates = choices.plates.iter().copied().filter(|plate| admits(&puzzle.plates[*plate].needs));
        if let Some(load) = stance.carries.map(|load| load as usize) {
            visit(Action::Drop { load });
            let clear = plates.filter(|plate| lying(self.spot_on(*plate)).next().is_none());
            return clear.for_each(|plate| visit(Action::Load { plate, load }));
        }
        for &control in &choices.controls {
            if stance.tools.has(puzzle.controls[control].tool) && admits(&puzzle.controls[control].needs) {
                visit(Action::Press { control });
            }
        }
        let liftable = |spot: Spot| lying(spot).filter(|load| stance.tools.has(puzzle.boxes[*load].tool));
        liftable(Spot::In(stance.region)).for_each(|load| visit(Action::Lift { load }));
        plates.for_each(|plate| {
            liftable(self.spot_on(plate)).for_each(|load| visit(Action::Unload { plate, load }))
        });
        for &passage in choices.ledges.iter().filter(|_| stance.tools.has(Tools::GRAVITY)) {
            let way = &puzzle.passages[passage];
            let below = lying(Spot::In(way.from as u32)).filter(|_| admits(&way.needs));
            below.for_each(|load| visit(Action::Hoist { passage, load }));
        }
    }

    /// Entries for one plate from several regions share the place of the first.
    pub fn spot_on(&self, plate: usize) -> Spot {
        let plates = &self.puzzle.plates;
        let first = plates.iter().position(|other| other.name.symbol == plates[plate].name.symbol);
        Spot::OnPlate(first.unwrap_or(plate) as u32)
    }

    /// Takes a step that [`Rules::steps`] has offered.
    pub fn take(&self, placement: &mut Placement, Step { player, action }: Step) {
        let (puzzle, stance) = (&self.puzzle, &mut placement.players[player]);
        match action {
            Action::Pass { passage } | Action::Climb { passage, .. } => {
                stance.region = puzzle.passages[passage].to as u32;
            }
            Action::Take { weapon } => {
                (stance.tools, placement.weapons[weapon]) =
                    (stance.tools | puzzle.weapons[weapon].tools, false);
            }
            Action::Lift { load } | Action::Hoist { load, .. } | Action::Unload { load, .. } => {
                (stance.carries, placement.boxes[load]) = (Some(load as u32), Spot::Carried);
            }
            Action::Drop { load } => {
                (stance.carries, placement.boxes[load]) = (None, Spot::In(stance.region))
            }
            Action::Load { plate, load } => {
                (stance.carries, placement.boxes[load]) = (None, self.spot_on(plate))
            }
            Action::Press { .. } => {}
        }
        if puzzle.window.is_none() {
            return;
        }
        let gate = self.gate(self.gate_of(action));
        if gate.keeps_window {
            stance.dash = None;
        } else {
            placement.players.iter_mut().for_each(|other| other.dash = Some(TimedRun::Bystander));
            if gate.event.is_some_and(|event| self.opens_window[event]) {
                placement.players[player].dash = Some(TimedRun::Starter);
            }
        }
    }

    /// The number of an action's gate. Gate 0 asks nothing, and sets nothing off.
    pub fn gate_of(&self, action: Action) -> usize {
        let (ways, controls) = (2 * self.puzzle.passages.len(), self.puzzle.controls.len());
        match action {
            Action::Take { .. } | Action::Lift { .. } | Action::Drop { .. } => 0,
            Action::Pass { passage } | Action::Climb { passage, .. } => 1 + 2 * passage,
            Action::Hoist { passage, .. } => 2 + 2 * passage,
            Action::Press { control } => 1 + ways + control,
            Action::Load { plate, .. } => 1 + ways + controls + 2 * plate,
            Action::Unload { plate, .. } => 2 + ways + controls + 2 * plate,
        }
    }

    pub fn gate(&self, number: usize) -> Gate<'_> {
        let Puzzle { passages, controls, plates, .. } = &self.puzzle;
        let plain = |tests, event| Gate { tests, event, keeps_window: false };
        let Some(index) = number.checked_sub(1) else { return plain(&[], None) };
        if let Some(way) = passages.get(index / 2) {
            let event = way.event.filter(|_| index.is_multiple_of(2));
            return Gate {
                tests: &way.needs.tests,
                event,
                keeps_window: way.dash.is_some() && event.is_none(),
            };
        }
        let index = index - 2 * passages.len();
        if let Some(control) = controls.get(index) {
            return plain(&control.needs.tests, Some(control.event));
        }
        let index = index - controls.len();
        let plate = &plates[index / 2];
        plain(&plate.needs.tests, Some([plate.loaded, plate.unloaded][index % 2]))
    }

    pub fn gates(&self) -> impl Iterator<Item = Gate<'_>> {
        let Puzzle { passages, controls, plates, .. } = &self.puzzle;
        (0..=2 * passages.len() + controls.len() + 2 * plates.len()).map(|number| self.gate(number))
    }

    /// Whether the goal holds, as far as the placement decides that.
    pub fn is_goal(&self, placement: &Placement) -> bool {
        let stances = &placement.players;
        self.puzzle.goal.places.holds(&|fact| match fact {
            Fact::At(player, region) => stances[player].region as RegionId == region,
            Fact::BoxAt(load, region) => placement.boxes[load] == Spot::In(region as u32),
            Fact::Has(player, mark) => stances[player].tools.has(mark),
            Fact::Lies(weapon) => placement.weapons[weapon],
            Fact::Carries(player, load) => stances[player].carries == Some(load as u32),
            Fact::Empty(player) => stances[player].carries.is_none(),
        })
    }
}
