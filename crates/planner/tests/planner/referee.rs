//! A brute-force referee: the rules written a second time, as plainly as possible, and a breadth-first search
//! of every state. It shares no code with the solver. The tests of later crates include this file.

use std::collections::HashMap;

use waysmith_planner::{Action, Fact, PassageKind, Precondition, Puzzle, Step, TimedRun, Tools};

#[derive(Clone, PartialEq, Eq, Hash)]
enum BoxLocation {
    In(usize),
    With(usize),
    On(String),
    Nowhere,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RefereeState {
    pub regions: Vec<usize>,
    owners: Vec<Vec<usize>>,
    is_taken: Vec<bool>,
    boxes: Vec<BoxLocation>,
    values: Vec<usize>,
    timed_runs: Vec<Option<TimedRun>>,
}

pub fn start(puzzle: &Puzzle) -> RefereeState {
    let players = || puzzle.players.iter().enumerate();
    let location = |box_id: usize| {
        let carrier = players()
            .find(|(_, player)| player.carries == Some(box_id))
            .map(|(index, _)| BoxLocation::With(index));
        carrier.or(puzzle.boxes[box_id].region.map(BoxLocation::In)).unwrap_or(BoxLocation::Nowhere)
    };
    let owners = |weapon| {
        players().filter(|(_, player)| player.weapons.contains(&weapon)).map(|(index, _)| index).collect()
    };
    RefereeState {
        regions: players().map(|(_, player)| player.region).collect(),
        owners: (0..puzzle.weapons.len()).map(owners).collect(),
        is_taken: puzzle.weapons.iter().map(|weapon| weapon.region.is_none()).collect(),
        boxes: (0..puzzle.boxes.len()).map(location).collect(),
        values: puzzle.variables.iter().map(|variable| variable.start).collect(),
        timed_runs: vec![None; puzzle.players.len()],
    }
}

impl RefereeState {
    fn has(&self, puzzle: &Puzzle, player: usize, tool: Tools) -> bool {
        let is_it =
            |weapon: usize| self.owners[weapon].contains(&player) && puzzle.weapons[weapon].tools.has(tool);
        tool == Tools::NONE || (0..self.owners.len()).any(is_it)
    }

    pub fn is_goal(&self, puzzle: &Puzzle) -> bool {
        puzzle
            .goal
            .conditions
            .iter()
            .all(|condition| condition.values.contains(&self.values[condition.variable]))
            && puzzle.goal.formula.holds(&|fact| match fact {
                Fact::At(player, region) => self.regions[player] == region,
                Fact::BoxAt(box_id, region) => self.boxes[box_id] == BoxLocation::In(region),
                Fact::Has(player, marker) => self.has(puzzle, player, marker),
                Fact::Untaken(weapon) => !self.is_taken[weapon],
                Fact::Carries(player, box_id) => self.boxes[box_id] == BoxLocation::With(player),
                Fact::EmptyHanded(player) => !self.boxes.contains(&BoxLocation::With(player)),
            })
    }

    /// The successor state, or `None` if the step is not applicable.
    pub fn after(&self, puzzle: &Puzzle, Step { player, action }: Step) -> Option<Self> {
        let here = self.regions[player];
        let in_hand = BoxLocation::With(player);
        let mut next = self.clone();
        let is_empty = !self.boxes.contains(&in_hand);
        let holds = |precondition: &Precondition| {
            precondition
                .conditions
                .iter()
                .all(|condition| condition.values.contains(&self.values[condition.variable]))
                && (precondition.team.is_none() || precondition.team == puzzle.players[player].team)
        };
        let lifts = |box_id: usize| is_empty && self.has(puzzle, player, puzzle.boxes[box_id].tool);
        let mut event = None;
        let mut is_timed_run = false;
        let is_allowed = match action {
            Action::Pass { passage } | Action::Climb { passage, .. } => {
                let taken = &puzzle.passages[passage];
                next.regions[player] = taken.to;
                event = taken.event;
                is_timed_run = taken.timed_run.is_some();
                let has_step = match action {
                    Action::Climb { box_id, .. } => {
                        taken.on_boxes.contains(&box_id) && self.boxes[box_id] == BoxLocation::In(here)
                    }
                    _ => taken.kind != PassageKind::Climb,
                };
                let is_in_time = taken.timed_run.is_none() || taken.timed_run == self.timed_runs[player];
                taken.from == here
                    && holds(&taken.precondition)
                    && (is_empty || !taken.bare_handed)
                    && has_step
                    && is_in_time
            }
            Action::Take { weapon } => {
                next.owners[weapon].push(player);
                next.is_taken[weapon] = true;
                !self.is_taken[weapon] && puzzle.weapons[weapon].region == Some(here)
            }
            Action::Lift { box_id } => {
                next.boxes[box_id] = in_hand;
                lifts(box_id) && self.boxes[box_id] == BoxLocation::In(here)
            }
            Action::Hoist { passage, box_id } => {
                let taken = &puzzle.passages[passage];
                next.boxes[box_id] = in_hand;
                (taken.kind, taken.to, &self.boxes[box_id])
                    == (PassageKind::Climb, here, &BoxLocation::In(taken.from))
                    && is_empty
                    && self.has(puzzle, player, Tools::GRAVITY_GUN)
                    && holds(&taken.precondition)
            }
            Action::Drop { box_id } => {
                next.boxes[box_id] = BoxLocation::In(here);
                self.boxes[box_id] == in_hand
            }
            Action::Press { control } => {
                let control = &puzzle.controls[control];
                event = Some(control.event);
                let mut idle = Vec::from_iter(
                    (0..self.regions.len())
                        .filter(|other| *other != player && !self.boxes.contains(&BoxLocation::With(*other)))
                        .map(|other| self.regions[other]),
                );
                let has_partners = control.partner_regions().all(|region| {
                    idle.iter().position(|own| *own == region).map(|index| idle.remove(index)).is_some()
                });
                control.region == here
                    && has_partners
                    && is_empty
                    && self.has(puzzle, player, control.tool)
                    && holds(&control.precondition)
            }
            Action::Load { plate, box_id } => {
                let plate = &puzzle.plates[plate];
                let on = BoxLocation::On(plate.name.symbol.clone());
                event = Some(plate.loaded);
                next.boxes[box_id] = on.clone();
                plate.region == here
                    && holds(&plate.precondition)
                    && self.boxes[box_id] == in_hand
                    && !self.boxes.contains(&on)
            }
            Action::Unload { plate, box_id } => {
                let plate = &puzzle.plates[plate];
                event = Some(plate.unloaded);
                next.boxes[box_id] = in_hand;
                plate.region == here
                    && holds(&plate.precondition)
                    && lifts(box_id)
                    && self.boxes[box_id] == BoxLocation::On(plate.name.symbol.clone())
            }
        };
        if !is_allowed {
            return None;
        }
        if is_timed_run && event.is_none() {
            next.timed_runs[player] = None;
            return Some(next);
        }
        if let Some(window) = puzzle.window {
            next.values[window] = 0;
        }
        for effect in event.into_iter().flat_map(|event| &puzzle.events[event]) {
            let row =
                effect.reads.iter().fold(0, |row, (variable, count)| row * count + self.values[*variable]);
            next.values[effect.variable] = effect.outcomes[row];
        }
        let is_open = puzzle.window.is_some_and(|window| next.values[window] != 0);
        let role = |other: usize| {
            is_open.then_some(if other == player { TimedRun::Starter } else { TimedRun::Bystander })
        };
        next.timed_runs = (0..puzzle.players.len()).map(role).collect();
        Some(next)
    }
}

fn every_step(puzzle: &Puzzle) -> Vec<Step> {
    let mut actions = Vec::from_iter((0..puzzle.passages.len()).map(|passage| Action::Pass { passage }));
    actions.extend((0..puzzle.weapons.len()).map(|weapon| Action::Take { weapon }));
    actions.extend((0..puzzle.controls.len()).map(|control| Action::Press { control }));
    for box_id in 0..puzzle.boxes.len() {
        actions.extend([Action::Lift { box_id }, Action::Drop { box_id }]);
        for passage in
            (0..puzzle.passages.len()).filter(|index| puzzle.passages[*index].kind == PassageKind::Climb)
        {
            actions.extend([Action::Climb { passage, box_id }, Action::Hoist { passage, box_id }]);
        }
        for plate in 0..puzzle.plates.len() {
            actions.extend([Action::Load { plate, box_id }, Action::Unload { plate, box_id }]);
        }
    }
    (0..puzzle.players.len())
        .flat_map(|player| actions.iter().map(move |action| Step { player, action: *action }))
        .collect()
}

pub fn replay(puzzle: &Puzzle, plan: &[Step]) -> RefereeState {
    plan.iter().fold(start(puzzle), |state, step| {
        state.after(puzzle, *step).expect("a step of the plan is not allowed")
    })
}

/// Every state that can be reached before the game ends.
pub struct Exploration {
    /// Each state has its distance from the start, and whether the goal can be reached from it.
    pub states: HashMap<RefereeState, (usize, bool)>,
    pub shortest: Option<usize>,
    pub shortest_trap: Option<usize>,
}

/// Returns `None` if there are more than `max_states` states.
pub fn explore(puzzle: &Puzzle, max_states: usize) -> Option<Exploration> {
    let steps = every_step(puzzle);
    let mut order = vec![(start(puzzle), 0)];
    let mut ids = HashMap::from([(start(puzzle), 0)]);
    let mut parents = vec![Vec::new()];
    let mut goals = Vec::new();
    let mut id = 0;
    while let Some((state, depth)) = order.get(id).cloned() {
        if order.len() > max_states {
            return None;
        }
        if state.is_goal(puzzle) {
            goals.push(id);
            id += 1;
            continue;
        }
        for next in steps.iter().filter_map(|step| state.after(puzzle, *step)) {
            let child = *ids.entry(next.clone()).or_insert_with(|| {
                order.push((next, depth + 1));
                parents.push(Vec::new());
                order.len() - 1
            });
            parents[child].push(id);
        }
        id += 1;
    }
    let shortest = goals.first().map(|id| order[*id].1);
    let mut is_solvable = vec![false; order.len()];
    while let Some(id) = goals.pop() {
        if !std::mem::replace(&mut is_solvable[id], true) {
            goals.extend(&parents[id]);
        }
    }
    let shortest_trap = is_solvable.iter().position(|is_solvable| !is_solvable).map(|id| order[id].1);
    let states =
        order.into_iter().zip(is_solvable).map(|((state, depth), is_solvable)| (state, (depth, is_solvable)));
    Some(Exploration { states: states.collect(), shortest, shortest_trap })
}
