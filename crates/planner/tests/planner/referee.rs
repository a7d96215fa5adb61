//! The rules once more, as plainly as they can be put, and a search of every state. It shares no code with
//! the solver.

use std::collections::HashMap;

use waysmith_planner::{Action, Fact, PassageKind, Precondition, Puzzle, Step, TimedRun, Tools};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Lies {
    In(usize),
    With(usize),
    On(String),
    Nowhere,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub regions: Vec<usize>,
    owners: Vec<Vec<usize>>,
    is_taken: Vec<bool>,
    boxes: Vec<Lies>,
    values: Vec<usize>,
    dashes: Vec<Option<TimedRun>>,
}

pub fn start(puzzle: &Puzzle) -> State {
    let players = || puzzle.players.iter().enumerate();
    let lies = |load: usize| {
        let carrier =
            players().find(|(_, player)| player.carries == Some(load)).map(|(it, _)| Lies::With(it));
        carrier.or(puzzle.boxes[load].region.map(Lies::In)).unwrap_or(Lies::Nowhere)
    };
    let owners =
        |weapon| players().filter(|(_, it)| it.weapons.contains(&weapon)).map(|(it, _)| it).collect();
    State {
        regions: players().map(|(_, player)| player.region).collect(),
        owners: (0..puzzle.weapons.len()).map(owners).collect(),
        is_taken: puzzle.weapons.iter().map(|weapon| weapon.region.is_none()).collect(),
        boxes: (0..puzzle.boxes.len()).map(lies).collect(),
        values: puzzle.variables.iter().map(|variable| variable.start).collect(),
        dashes: vec![None; puzzle.players.len()],
    }
}

impl State {
    fn has(&self, puzzle: &Puzzle, player: usize, tool: Tools) -> bool {
        let is_it =
            |weapon: usize| self.owners[weapon].contains(&player) && puzzle.weapons[weapon].tools.has(tool);
        tool == Tools::NONE || (0..self.owners.len()).any(is_it)
    }

    pub fn is_won(&self, puzzle: &Puzzle) -> bool {
        puzzle.goal.tests.iter().all(|test| test.values.contains(&self.values[test.variable]))
            && puzzle.goal.places.holds(&|fact| match fact {
                Fact::At(player, region) => self.regions[player] == region,
                Fact::BoxAt(load, region) => self.boxes[load] == Lies::In(region),
                Fact::Has(player, mark) => self.has(puzzle, player, mark),
                Fact::Lies(weapon) => !self.is_taken[weapon],
                Fact::Carries(player, load) => self.boxes[load] == Lies::With(player),
                Fact::Empty(player) => !self.boxes.contains(&Lies::With(player)),
            })
    }

    pub fn after(&self, puzzle: &Puzzle, Step { player, action }: Step) -> Option<Self> {
        let (here, mine, mut next) = (self.regions[player], Lies::With(player), self.clone());
        let is_empty = !self.boxes.contains(&mine);
        let met = |needs: &Precondition| {
            needs.tests.iter().all(|test| test.values.contains(&self.values[test.variable]))
                && (needs.team.is_none() || needs.team == puzzle.players[player].team)
        };
        let lifts = |load: usize| is_empty && self.has(puzzle, player, puzzle.boxes[load].tool);
        let (mut event, mut is_dash) = (None, false);
        let is_allowed = match action {
            Action::Pass { passage } | Action::Climb { passage, .. } => {
                let way = &puzzle.passages[passage];
                (next.regions[player], event, is_dash) = (way.to, way.event, way.dash.is_some());
                let has_step = match action {
                    Action::Climb { load, .. } => {
                        way.on_boxes.contains(&load) && self.boxes[load] == Lies::In(here)
                    }
                    _ => way.kind != PassageKind::Climb,
                };
                let is_in_time = way.dash.is_none() || way.dash == self.dashes[player];
                way.from == here
                    && met(&way.needs)
                    && (is_empty || !way.bare_handed)
                    && has_step
                    && is_in_time
            }
            Action::Take { weapon } => {
                next.owners[weapon].push(player);
                next.is_taken[weapon] = true;
                !self.is_taken[weapon] && puzzle.weapons[weapon].region == Some(here)
            }
            Action::Lift { load } => {
                next.boxes[load] = mine;
                lifts(load) && self.boxes[load] == Lies::In(here)
            }
            Action::Hoist { passage, load } => {
                let way = &puzzle.passages[passage];
                next.boxes[load] = mine;
                (way.kind, way.to, &self.boxes[load]) == (PassageKind::Climb, here, &Lies::In(way.from))
                    && is_empty
                    && self.has(puzzle, player, Tools::GRAVITY)
                    && met(&way.needs)
            }
            Action::Drop { load } => {
                next.boxes[load] = Lies::In(here);
                self.boxes[load] == mine
            }
            Action::Press { control } => {
                let control = &puzzle.controls[control];
                event = Some(control.event);
                control.region == here
                    && is_empty
                    && self.has(puzzle, player, control.tool)
                    && met(&control.needs)
            }
            Action::Load { plate, load } => {
                let (plate, on) = (&puzzle.plates[plate], Lies::On(puzzle.plates[plate].name.symbol.clone()));
                (event, next.boxes[load]) = (Some(plate.loaded), on.clone());
                plate.region == here
                    && met(&plate.needs)
                    && self.boxes[load] == mine
                    && !self.boxes.contains(&on)
            }
            Action::Unload { plate, load } => {
                let plate = &puzzle.plates[plate];
                (event, next.boxes[load]) = (Some(plate.unloaded), mine);
                plate.region == here
                    && met(&plate.needs)
                    && lifts(load)
                    && self.boxes[load] == Lies::On(plate.name.symbol.clone())
            }
        };
        is_allowed.then_some(())?;
        if is_dash && event.is_none() {
            next.dashes[player] = None;
            return Some(next);
        }
        puzzle.window.into_iter().for_each(|window| next.values[window] = 0);
        for change in event.into_iter().flat_map(|event| &puzzle.events[event]) {
            let row =
                change.reads.iter().fold(0, |row, (variable, count)| row * count + self.values[*variable]);
            next.values[change.variable] = change.outcomes[row];
        }
        let is_open = puzzle.window.is_some_and(|window| next.values[window] != 0);
        let role = |other: usize| {
            is_open.then_some(if other == player { TimedRun::Starter } else { TimedRun::Bystander })
        };
        next.dashes = (0..puzzle.players.len()).map(role).collect();
        Some(next)
    }
}

fn every_step(puzzle: &Puzzle) -> Vec<Step> {
    let mut actions = Vec::from_iter((0..puzzle.passages.len()).map(|passage| Action::Pass { passage }));
    actions.extend((0..puzzle.weapons.len()).map(|weapon| Action::Take { weapon }));
    actions.extend((0..puzzle.controls.len()).map(|control| Action::Press { control }));
    for load in 0..puzzle.boxes.len() {
        actions.extend([Action::Lift { load }, Action::Drop { load }]);
        for passage in (0..puzzle.passages.len()).filter(|it| puzzle.passages[*it].kind == PassageKind::Climb)
        {
            actions.extend([Action::Climb { passage, load }, Action::Hoist { passage, load }]);
        }
        (0..puzzle.plates.len())
            .for_each(|plate| actions.extend([Action::Load { plate, load }, Action::Unload { plate, load }]));
    }
    (0..puzzle.players.len())
        .flat_map(|player| actions.iter().map(move |action| Step { player, action: *action }))
        .collect()
}

pub fn replay(puzzle: &Puzzle, plan: &[Step]) -> State {
    plan.iter().fold(start(puzzle), |state, step| {
        state.after(puzzle, *step).expect("a step of the plan is not allowed")
    })
}

/// Every state that can be reached before the game ends.
pub struct Ruling {
    /// Each with its distance from the start, and whether the goal can be reached from it.
    pub states: HashMap<State, (usize, bool)>,
    pub shortest: Option<usize>,
    pub nearest_trap: Option<usize>,
}

/// `None` if there are too many states.
pub fn rule(puzzle: &Puzzle, most_states: usize) -> Option<Ruling> {
    let (steps, mut order) = (every_step(puzzle), vec![(start(puzzle), 0)]);
    let (mut ids, mut parents, mut won) = (HashMap::from([(start(puzzle), 0)]), vec![Vec::new()], Vec::new());
    let mut id = 0;
    while let Some((state, depth)) = order.get(id).cloned() {
        (order.len() <= most_states).then_some(())?;
        won.extend(state.is_won(puzzle).then_some(id));
        for next in
            steps.iter().filter(|_| won.last() != Some(&id)).filter_map(|step| state.after(puzzle, *step))
        {
            let child = *ids.entry(next.clone()).or_insert_with(|| {
                order.push((next, depth + 1));
                parents.push(Vec::new());
                order.len() - 1
            });
            parents[child].push(id);
        }
        id += 1;
    }
    let (shortest, mut is_alive) = (won.first().map(|id| order[*id].1), vec![false; order.len()]);
    while let Some(id) = won.pop() {
        if !std::mem::replace(&mut is_alive[id], true) {
            won.extend(&parents[id]);
        }
    }
    let nearest_trap = is_alive.iter().position(|is_alive| !is_alive).map(|id| order[id].1);
    let states = order.into_iter().zip(is_alive).map(|((state, depth), is_alive)| (state, (depth, is_alive)));
    Some(Ruling { states: states.collect(), shortest, nearest_trap })
}
