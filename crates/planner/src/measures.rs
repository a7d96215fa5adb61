//! What a plan asks of its players, apart from its length.

use crate::model::{Puzzle, RegionId, Tools, VariableId};
use crate::state::PuzzleState;
use crate::step::{Action, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlanShape {
    /// How often a player has to wait for another, if each goes on for as long as they can.
    pub handovers: usize,
    /// The presses and moves of boxes that put something back as it was before.
    pub undos: usize,
    /// The longest chain of actions of which each makes the next possible. Walks do not count.
    pub depth: usize,
    /// The steps that only take a player to another region.
    pub walks: usize,
}

/// What one step of a plan touches.
struct Footprint {
    step: Step,
    /// The region in which it leaves its player.
    region: RegionId,
    /// The player, and the partners of a race.
    players: Vec<usize>,
    reads: Vec<VariableId>,
    /// Each variable that it changes, with the new value. The end of a time window is left out.
    writes: Vec<(VariableId, usize)>,
}

impl Footprint {
    fn writes_to(&self, variable: VariableId) -> bool {
        self.writes.iter().any(|(written, _)| *written == variable)
    }

    fn depends_on(&self, earlier: &Self) -> bool {
        self.players.iter().any(|player| earlier.players.contains(player))
            || self.step.action.box_id().is_some_and(|own| earlier.step.action.box_id() == Some(own))
            || self.reads.iter().any(|variable| earlier.writes_to(*variable))
            || self
                .writes
                .iter()
                .any(|(variable, _)| earlier.writes_to(*variable) || earlier.reads.contains(variable))
    }
}

impl PlanShape {
    pub fn of(puzzle: &Puzzle, plan: &[Step]) -> Self {
        let footprints = footprints(puzzle, plan);
        Self {
            handovers: (0..puzzle.players.len())
                .map(|first| handovers(&footprints, first))
                .min()
                .unwrap_or(0),
            undos: undos(puzzle, &footprints),
            depth: depth(puzzle, &footprints),
            walks: plan.iter().filter(|step| puzzle.is_walk(step.action)).count(),
        }
    }
}

fn footprints(puzzle: &Puzzle, plan: &[Step]) -> Vec<Footprint> {
    let mut state = PuzzleState::new(puzzle);
    let footprint = |&step: &Step| {
        let players =
            state.lead_up(step).into_iter().map(|(presser, _)| presser).chain([step.player]).collect();
        let reads = state.operator_of(step).conditions.iter().map(|condition| condition.variable).collect();
        let before = state.values().to_vec();
        state.apply(step);
        let is_news = |&(variable, value): &(VariableId, usize)| {
            value != before[variable] && (Some(variable) != puzzle.window || value != 0)
        };
        let writes = state.values().iter().copied().enumerate().filter(is_news).collect();
        Footprint { step, region: state.region_of(step.player), players, reads, writes }
    };
    plan.iter().map(footprint).collect()
}

/// Reorders the plan so that each player, beginning with `player`, goes on until another's step must come first.
fn handovers(footprints: &[Footprint], mut player: usize) -> usize {
    let (mut left, mut count) = (Vec::from_iter(footprints), 0);
    while let Some(oldest) = left.first() {
        let own = left.iter().position(|it| it.step.player == player);
        match own.filter(|own| !left[..*own].iter().any(|earlier| left[*own].depends_on(earlier))) {
            Some(own) => _ = left.remove(own),
            None => {
                count += usize::from(left.len() < footprints.len());
                player = oldest.step.player;
            }
        }
    }
    count
}

fn undos(puzzle: &Puzzle, footprints: &[Footprint]) -> usize {
    let mut seen = Vec::from_iter(puzzle.initial_values().into_iter().enumerate());
    let (mut is_placed, mut count) = (vec![false; puzzle.boxes.len()], 0);
    for Footprint { step, writes, .. } in footprints {
        let restores = writes.iter().any(|write| Some(write.0) != puzzle.window && seen.contains(write));
        count += usize::from(match step.action {
            Action::Press { .. } => restores,
            Action::Lift { box_id } | Action::Hoist { box_id, .. } | Action::Unload { box_id, .. } => {
                std::mem::replace(&mut is_placed[box_id], true)
            }
            _ => false,
        });
        seen.extend(writes);
    }
    count
}

/// A step depends on what it reads, on its box and tool, and on what opened the way to it, with the loops of that way
/// left out.
fn depth(puzzle: &Puzzle, footprints: &[Footprint]) -> usize {
    let mut ways = Vec::from_iter(puzzle.players.iter().map(|player| vec![(player.region, 0)]));
    let (mut of_variables, mut of_boxes) = (vec![0; puzzle.variables.len()], vec![0; puzzle.boxes.len()]);
    let (mut of_tools, mut deepest) = (vec![0; puzzle.players.len()], 0);
    for Footprint { step: Step { player, action }, region, players, reads, writes } in footprints {
        let tool = match *action {
            Action::Press { control } => puzzle.controls[control].tool,
            Action::Lift { box_id } | Action::Unload { box_id, .. } => puzzle.boxes[box_id].tool,
            Action::Hoist { .. } => Tools::GRAVITY_GUN,
            _ => Tools::NONE,
        };
        let before = (players.iter().filter_map(|player| Some(ways[*player].last()?.1)))
            .chain(reads.iter().map(|variable| of_variables[*variable]))
            .chain(action.box_id().map(|box_id| of_boxes[box_id]))
            .chain((tool != Tools::NONE).then_some(of_tools[*player]));
        let before = before.max().unwrap_or(0);
        let own = before + usize::from(!puzzle.is_walk(*action));
        for (variable, _) in writes {
            of_variables[*variable] = own;
        }
        match (*action, action.box_id()) {
            (Action::Take { .. }, _) => of_tools[*player] = own,
            (Action::Climb { .. }, _) | (_, None) => {}
            (_, Some(box_id)) => of_boxes[box_id] = own,
        }
        let way = &mut ways[*player];
        match way.iter().position(|(visited, _)| visited == region) {
            Some(index) => way.truncate(index + 1),
            None => way.push((*region, before)),
        }
        deepest = deepest.max(if writes.is_empty() { before } else { own });
    }
    deepest
}
