//! Symmetry reduction and relevance pruning of placements.
//!
//! Players, boxes and weapons that nothing tells apart are interchangeable, and sorting them gives a
//! placement's canonical form. Picking up an item that no step or goal needs is pruned.

use crate::model::{Fact, Formula, Puzzle, Tools};
use crate::placement::PuzzlePlacement;
use crate::step::Action;

pub struct SymmetryReduction {
    /// For each box, the first that is interchangeable with it.
    pub box_representatives: Vec<usize>,
    // The classes of interchangeable objects that have more than one member.
    player_classes: Vec<Vec<usize>>,
    box_classes: Vec<Vec<usize>>,
    weapon_classes: Vec<Vec<usize>>,
    pub useful_tools: Tools,
    pub boxes_matter: bool,
    is_useful_weapon: Vec<bool>,
}

impl SymmetryReduction {
    pub fn new(puzzle: &Puzzle) -> Self {
        let goal_facts = puzzle.goal.formula.facts();
        let sorted_goal = puzzle.goal.formula.map_sorted(&|fact| fact);
        // With time windows even a useless step matters, because it closes the window.
        let is_timed = puzzle.window.is_some();
        let boxes_matter = !puzzle.boxes.is_empty()
            && (is_timed
                || puzzle.passages.iter().any(|passage| passage.is_climb())
                || !puzzle.plates.is_empty()
                || goal_facts.iter().any(|fact| fact.is_about_boxes())
                || puzzle.players.iter().any(|player| player.carries.is_some()));
        let markers = goal_facts
            .iter()
            .filter_map(|fact| if let Fact::Has(_, marker) = fact { Some(*marker) } else { None });
        let useful_tools: Tools = (puzzle.controls.iter().map(|control| control.tool))
            .chain(markers)
            .chain(boxes_matter.then_some(Tools::GRAVITY_GUN))
            .collect();

        let is_in_goal = |weapon: usize| goal_facts.contains(&Fact::Untaken(weapon));
        let use_of = |weapon: usize| puzzle.weapons[weapon].tools & useful_tools;
        let weapon_representatives = representatives(puzzle.weapons.len(), |a, b| {
            (puzzle.weapons[a].region, use_of(a)) == (puzzle.weapons[b].region, use_of(b))
                && !is_in_goal(a)
                && !is_in_goal(b)
        });
        let is_useful = |weapon| {
            is_timed
                || is_in_goal(weapon)
                || !puzzle.players.iter().all(|player| puzzle.tools_of(player).has(use_of(weapon)))
        };
        let box_representatives = box_representatives(puzzle, &sorted_goal, &goal_facts);
        Self {
            player_classes: nontrivial_classes(&player_representatives(puzzle, &sorted_goal)),
            box_classes: nontrivial_classes(&box_representatives),
            weapon_classes: nontrivial_classes(&weapon_representatives),
            is_useful_weapon: (0..puzzle.weapons.len()).map(is_useful).collect(),
            box_representatives,
            useful_tools,
            boxes_matter,
        }
    }

    pub fn is_relevant(&self, action: Action) -> bool {
        match action {
            Action::Take { weapon } => self.is_useful_weapon[weapon],
            Action::Lift { .. } | Action::Hoist { .. } => self.boxes_matter,
            _ => true,
        }
    }

    pub fn is_representative_box(&self, box_id: usize) -> bool {
        self.box_representatives[box_id] == box_id
    }

    /// Brings a placement into its canonical form.
    pub fn canonicalise(&self, placement: &mut PuzzlePlacement) {
        for player in &mut placement.players {
            player.carries = player.carries.map(|box_id| self.box_representatives[box_id as usize] as u32);
        }
        sort_within_classes(&mut placement.boxes, &self.box_classes);
        self.canonicalise_except_boxes(placement);
    }

    pub fn canonicalise_except_boxes(&self, placement: &mut PuzzlePlacement) {
        for player in &mut placement.players {
            player.tools = player.tools & self.useful_tools;
        }
        sort_within_classes(&mut placement.players, &self.player_classes);
        sort_within_classes(&mut placement.weapons, &self.weapon_classes);
    }
}

fn player_representatives(puzzle: &Puzzle, sorted_goal: &Formula) -> Vec<usize> {
    let teams_matter = puzzle.teams_matter();
    representatives(puzzle.players.len(), |a, b| {
        (!teams_matter || puzzle.players[a].team == puzzle.players[b].team)
            && *sorted_goal == sorted_goal.map_sorted(&|fact| fact.map_player(|player| swapped(player, a, b)))
    })
}

fn box_representatives(puzzle: &Puzzle, sorted_goal: &Formula, goal_facts: &[Fact]) -> Vec<usize> {
    let climbs = Vec::from_iter(puzzle.passages.iter().filter(|passage| passage.is_climb()));
    representatives(puzzle.boxes.len(), |a, b| {
        let carries_either =
            |fact: &Fact| matches!(fact, Fact::Carries(_, box_id) if [a, b].contains(box_id));
        let swap_boxes = |fact| match fact {
            Fact::BoxAt(box_id, region) => Fact::BoxAt(swapped(box_id, a, b), region),
            _ => fact,
        };
        puzzle.boxes[a].tool == puzzle.boxes[b].tool
            && climbs.iter().all(|climb| climb.on_boxes.contains(&a) == climb.on_boxes.contains(&b))
            && puzzle.plates.iter().all(|plate| plate.refuses.contains(&a) == plate.refuses.contains(&b))
            && !goal_facts.iter().any(carries_either)
            && *sorted_goal == sorted_goal.map_sorted(&swap_boxes)
    })
}

/// Applies the transposition of `a` and `b`.
fn swapped(index: usize, a: usize, b: usize) -> usize {
    if index == a {
        b
    } else if index == b {
        a
    } else {
        index
    }
}

/// For each of `count` objects, the first that is interchangeable with it.
fn representatives(count: usize, are_interchangeable: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut representatives: Vec<usize> = Vec::with_capacity(count);
    for index in 0..count {
        let earlier =
            (0..index).find(|&other| representatives[other] == other && are_interchangeable(other, index));
        representatives.push(earlier.unwrap_or(index));
    }
    representatives
}

fn nontrivial_classes(representatives: &[usize]) -> Vec<Vec<usize>> {
    let mut classes = vec![Vec::new(); representatives.len()];
    for (index, &representative) in representatives.iter().enumerate() {
        classes[representative].push(index);
    }
    classes.retain(|class| class.len() > 1);
    classes
}

/// Uses insertion sort, since a step leaves at most one member of a class out of place.
fn sort_within_classes<T: Ord>(items: &mut [T], classes: &[Vec<usize>]) {
    for class in classes {
        for last in 1..class.len() {
            for pair in class[..=last].windows(2).rev() {
                if items[pair[0]] <= items[pair[1]] {
                    break;
                }
                items.swap(pair[0], pair[1]);
            }
        }
    }
}
