//! The puzzle as it would be if no step undid anything. What cannot be reached there cannot be reached at
//! all, and the length of a plan there is a fair guess at the distance to the goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Likeness;
use crate::rules::{Placement, Rules, Spot};
use crate::{Condition, Effect, Fact, Formula, PassageKind, Precondition, Puzzle, Tools, VariableId};

const UNREACHED: u32 = u32::MAX;

/// Numbers for what can come true.
struct Atoms {
    regions: usize,
    /// Where each player's atoms begin: regions, named tools, and boxes to carry.
    players: Vec<usize>,
    /// Where each box's begin: regions, then plates. Like boxes share theirs.
    boxes: Vec<usize>,
    /// For each box, the number of its kind.
    kinds: Vec<usize>,
    values: Vec<usize>,
    count: usize,
}

impl Atoms {
    fn new(puzzle: &Puzzle, likeness: &Likeness) -> Self {
        let (regions, mut count) = (puzzle.regions.len(), 0);
        let mut reserve = |atoms: usize| {
            count += atoms;
            count - atoms
        };
        let firsts = Vec::from_iter((0..puzzle.boxes.len()).filter(|load| likeness.boxes[*load] == *load));
        let kinds =
            Vec::from_iter(likeness.boxes.iter().map(|first| firsts.partition_point(|other| other < first)));
        let players =
            puzzle.players.iter().map(|_| reserve(regions + Tools::NAMED.len() + firsts.len())).collect();
        let of_kinds = Vec::from_iter(firsts.iter().map(|_| reserve(regions + puzzle.plates.len())));
        let values = puzzle.variables.iter().map(|variable| reserve(variable.values.len())).collect();
        Self {
            regions,
            players,
            boxes: kinds.iter().map(|kind| of_kinds[*kind]).collect(),
            kinds,
            values,
            count,
        }
    }

    fn at(&self, player: usize, region: usize) -> usize {
        self.players[player] + region
    }

    fn tools(&self, player: usize, tools: Tools) -> impl Iterator<Item = usize> + use<> {
        let first = self.players[player] + self.regions;
        (0..Tools::NAMED.len())
            .filter(move |tool| tools.has(Tools::NAMED[*tool]))
            .map(move |tool| first + tool)
    }

    fn carries(&self, player: usize, load: usize) -> usize {
        self.players[player] + self.regions + Tools::NAMED.len() + self.kinds[load]
    }

    fn lies(&self, load: usize, spot: Spot) -> Option<usize> {
        match spot {
            Spot::In(region) => Some(self.boxes[load] + region as usize),
            Spot::OnPlate(plate) => Some(self.boxes[load] + self.regions + plate as usize),
            Spot::Carried | Spot::Nowhere => None,
        }
    }

    fn value(&self, variable: VariableId, value: usize) -> usize {
        self.values[variable] + value
    }
}

struct Operator {
    /// Where its conditions end in the list of all.
    end: usize,
    effect: usize,
    cost: u32,
}

pub struct Relaxation {
    atoms: Atoms,
    operators: Vec<Operator>,
    conditions: Vec<usize>,
    /// For each atom, where the operators that ask for it begin in `users`.
    first_user: Vec<usize>,
    users: Vec<usize>,
    goal: usize,
    costs: Vec<u32>,
    /// For each atom, the operator that made it true most cheaply.
    makers: Vec<Option<usize>>,
    /// For each operator, how many conditions are missing, and what the others cost.
    waiting: Vec<(u32, u32)>,
    /// The atoms of the last relaxed plan, from the goal back.
    used: Vec<usize>,
}

impl Relaxation {
    pub fn new(rules: &Rules, likeness: &Likeness) -> Self {
        let (operators, conditions, first_user, users, costs, makers, waiting, used) = Default::default();
        let atoms = Atoms::new(&rules.puzzle, likeness);
        let mut this =
            Self { atoms, operators, conditions, first_user, users, goal: 0, costs, makers, waiting, used };
        let puzzle = &rules.puzzle;
        let events: Vec<usize> = puzzle.events.iter().map(|event| this.add_event(event)).collect();
        for player in 0..puzzle.players.len() {
            this.add_moves(rules, likeness, &events, player);
            let kinds = (0..puzzle.boxes.len())
                .filter(|load| likeness.boxes_matter && likeness.boxes[*load] == *load);
            kinds.for_each(|load| this.add_carrying(rules, &events, player, load));
        }
        let mut parts = this.atoms_for(&puzzle.goal.tests);
        parts.push(this.add_formula(&puzzle.goal.places));
        this.goal = this.joined([parts]);
        this.index_users();
        this
    }

    fn add(&mut self, conditions: impl IntoIterator<Item = usize>, effect: usize, cost: u32) {
        self.conditions.extend(conditions);
        self.operators.push(Operator { end: self.conditions.len(), effect, cost });
    }

    /// A new atom that holds, at no cost, when all of any one set do.
    fn joined<Set: IntoIterator<Item = usize>>(&mut self, sets: impl IntoIterator<Item = Set>) -> usize {
        let atom = self.atoms.count;
        self.atoms.count += 1;
        sets.into_iter().for_each(|set| self.add(set, atom, 0));
        atom
    }

    fn atoms_for(&mut self, tests: &[Condition]) -> Vec<usize> {
        let atom = |test: &Condition| {
            let first = self.atoms.value(test.variable, 0);
            match test.values[..] {
                [value] => first + value,
                _ => self.joined(test.values.iter().map(|value| [first + value])),
            }
        };
        tests.iter().map(atom).collect()
    }

    fn add_event(&mut self, event: &[Effect]) -> usize {
        let happens = self.joined::<[usize; 0]>([]);
        for change in event {
            for (row, outcome) in change.active_rows() {
                self.conditions
                    .extend(change.row(row).map(|(variable, value)| self.atoms.value(variable, value)));
                self.add([happens], self.atoms.value(change.variable, outcome), 0);
            }
        }
        happens
    }

    fn add_formula(&mut self, formula: &Formula) -> usize {
        let mut of_parts =
            |parts: &[Formula]| Vec::from_iter(parts.iter().map(|part| self.add_formula(part)));
        match formula {
            Formula::All(parts) => {
                let parts = of_parts(parts);
                self.joined([parts])
            }
            Formula::Any(parts) => {
                let parts = of_parts(parts);
                self.joined(parts.into_iter().map(|part| [part]))
            }
            Formula::Is(Fact::At(player, region)) => self.atoms.at(*player, *region),
            Formula::Is(Fact::BoxAt(load, region)) => self.atoms.boxes[*load] + region,
            Formula::Is(Fact::Carries(player, load)) => self.atoms.carries(*player, *load),
            _ => self.joined([[]]),
        }
    }

    /// The conditions of being in a region with some needs met, if the player's team allows that.
    fn conditions(
        &mut self,
        puzzle: &Puzzle,
        player: usize,
        region: usize,
        needs: &Precondition,
    ) -> Option<Vec<usize>> {
        needs.admit(&puzzle.players[player]).then(|| {
            let mut conditions = self.atoms_for(&needs.tests);
            conditions.push(self.atoms.at(player, region));
            conditions
        })
    }

    fn add_moves(&mut self, rules: &Rules, likeness: &Likeness, events: &[usize], player: usize) {
        let puzzle = &rules.puzzle;
        for way in &puzzle.passages {
            let Some(mut conditions) = self.conditions(puzzle, player, way.from, &way.needs) else {
                continue;
            };
            if way.kind == PassageKind::Climb {
                let kinds = way.on_boxes.iter().filter(|load| likeness.boxes[**load] == **load);
                let steps = Vec::from_iter(kinds.map(|load| [self.atoms.boxes[*load] + way.from]));
                conditions.push(self.joined(steps));
            }
            for effect in
                [self.atoms.at(player, way.to)].into_iter().chain(way.event.map(|event| events[event]))
            {
                self.add(conditions.iter().copied(), effect, 1);
            }
        }
        for control in &puzzle.controls {
            if let Some(conditions) = self.conditions(puzzle, player, control.region, &control.needs) {
                let tools = self.atoms.tools(player, control.tool);
                self.add(conditions.into_iter().chain(tools), events[control.event], 1);
            }
        }
        for (weapon, region) in puzzle.weapons.iter().filter_map(|weapon| Some((weapon, weapon.region?))) {
            for tool in self.atoms.tools(player, weapon.tools) {
                self.add([self.atoms.at(player, region)], tool, 1);
            }
        }
    }

    fn add_carrying(&mut self, rules: &Rules, events: &[usize], player: usize, load: usize) {
        let (puzzle, carries) = (&rules.puzzle, self.atoms.carries(player, load));
        let tool = self.atoms.tools(player, puzzle.boxes[load].tool).next();
        for region in 0..puzzle.regions.len() {
            let (at, lies) = (self.atoms.at(player, region), self.atoms.boxes[load] + region);
            self.add([at, lies].into_iter().chain(tool), carries, 1);
            self.add([at, carries], lies, 1);
        }
        for way in puzzle.passages.iter().filter(|way| way.kind == PassageKind::Climb) {
            if let Some(mut conditions) = self.conditions(puzzle, player, way.to, &way.needs) {
                conditions.extend(self.atoms.tools(player, Tools::GRAVITY));
                self.add(conditions.into_iter().chain([self.atoms.boxes[load] + way.from]), carries, 1);
            }
        }
        for (index, plate) in puzzle.plates.iter().enumerate() {
            let conditions = self.conditions(puzzle, player, plate.region, &plate.needs);
            let Some((conditions, lies)) = conditions.zip(self.atoms.lies(load, rules.spot_on(index))) else {
                continue;
            };
            for effect in [lies, events[plate.loaded]] {
                self.add(conditions.iter().copied().chain([carries]), effect, 1);
            }
            for effect in [carries, events[plate.unloaded]] {
                self.add(conditions.iter().copied().chain([lies]).chain(tool), effect, 1);
            }
        }
    }

    fn span_of(&self, operator: usize) -> Range<usize> {
        operator.checked_sub(1).map_or(0, |before| self.operators[before].end)..self.operators[operator].end
    }

    fn index_users(&mut self) {
        let mut ends = vec![0; self.atoms.count + 1];
        self.conditions.iter().for_each(|atom| ends[*atom] += 1);
        (1..ends.len()).for_each(|atom| ends[atom] += ends[atom - 1]);
        let mut users = vec![0; self.conditions.len()];
        for operator in (0..self.operators.len()).rev() {
            for atom in &self.conditions[self.span_of(operator)] {
                ends[*atom] -= 1;
                users[ends[*atom]] = operator;
            }
        }
        (self.first_user, self.users) = (ends, users);
    }

    /// That of finding one distance, in the units of a budget.
    pub fn work(&self) -> usize {
        20 * self.atoms.count + 4 * self.conditions.len()
    }

    /// How many atoms there are.
    pub fn len(&self) -> usize {
        self.atoms.count
    }

    pub fn true_atoms(&self, placement: &Placement, values: &[usize]) -> Vec<usize> {
        let atoms = &self.atoms;
        let mut holding =
            Vec::from_iter(values.iter().enumerate().map(|(it, value)| atoms.value(it, *value)));
        for (player, stance) in placement.players.iter().enumerate() {
            holding.push(atoms.at(player, stance.region as usize));
            holding.extend(atoms.tools(player, stance.tools));
            holding.extend(stance.carries.map(|load| atoms.carries(player, load as usize)));
        }
        holding.extend(placement.boxes.iter().enumerate().filter_map(|(load, spot)| atoms.lies(load, *spot)));
        holding
    }

    /// The length of a relaxed plan from a state. With none, the goal is lost.
    pub fn distance(&mut self, placement: &Placement, values: &[usize]) -> Option<u32> {
        self.spread(&self.true_atoms(placement, values));
        (self.costs[self.goal] != UNREACHED).then_some(())?;
        let (mut steps, mut next) = (0, 0);
        self.used.clear();
        self.used.push(self.goal);
        while let Some(atom) = self.used.get(next).copied() {
            if let Some(operator) = self.makers[atom].take() {
                steps += self.operators[operator].cost;
                self.used.extend_from_slice(&self.conditions[self.span_of(operator)]);
            }
            next += 1;
        }
        Some(steps)
    }

    /// Each atom costs its cheapest operator and all of that one's conditions.
    fn spread(&mut self, holding: &[usize]) {
        let mut open = BinaryHeap::with_capacity(self.atoms.count);
        self.costs.clear();
        self.costs.resize(self.atoms.count, UNREACHED);
        self.makers.clear();
        self.makers.resize(self.atoms.count, None);
        self.waiting.clear();
        let (mut start, mut given) = (0, Vec::new());
        for operator in &self.operators {
            self.waiting.push(((operator.end - start) as u32, operator.cost));
            given.extend((operator.end == start).then_some(operator.effect));
            start = operator.end;
        }
        for &atom in holding.iter().chain(&given) {
            if std::mem::replace(&mut self.costs[atom], 0) != 0 {
                open.push(Reverse((0, atom as u32)));
            }
        }
        while let Some(Reverse((cost, atom))) = open.pop() {
            let atom = atom as usize;
            if cost > self.costs[atom] {
                continue;
            }
            for &operator in &self.users[self.first_user[atom]..self.first_user[atom + 1]] {
                let (missing, total) = &mut self.waiting[operator];
                (*missing, *total) = (*missing - 1, total.saturating_add(cost).min(UNREACHED - 1));
                let effect = self.operators[operator].effect;
                if *missing == 0 && *total < self.costs[effect] {
                    (self.costs[effect], self.makers[effect]) = (*total, Some(operator));
                    open.push(Reverse((*total, effect as u32)));
                }
            }
        }
    }

    /// For each player and region, as the last call of [`Relaxation::distance`] found.
    pub fn regions_reached(&self) -> Vec<Vec<bool>> {
        let of_player =
            |first: &usize| self.costs[*first..][..self.atoms.regions].iter().map(|cost| *cost != UNREACHED);
        self.atoms.players.iter().map(|first| of_player(first).collect()).collect()
    }

    /// All variables, with those first that the last relaxed plan asks about.
    pub fn variables_by_weight(&self, puzzle: &Puzzle) -> Vec<VariableId> {
        let mut is_used = vec![false; self.atoms.count];
        self.used.iter().for_each(|atom| is_used[*atom] = true);
        let mut variables = Vec::from_iter(0..puzzle.variables.len());
        variables.sort_by_key(|&variable| {
            !is_used[self.atoms.value(variable, 0)..][..puzzle.variables[variable].values.len()]
                .contains(&true)
        });
        variables
    }
}
