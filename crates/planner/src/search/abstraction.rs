//! An abstraction of the graph of placements, in which no plan is longer than the real one.
//!
//! Boxes account for most placements, so the abstraction forgets where they are as soon as one is lifted.
//! From then on, a single step in a region that lacks a box for its climb provides a box at every climb.

use super::budget::{Budget, Limit};
use super::graph::{PlacementGraph, PlacementId};
use super::pattern_database::ReversedGraph;
use super::space::SearchSpace;
use super::symmetry::SymmetryReduction;
use crate::model::{Fact, Tools};
use crate::placement::{BoxPlacement, PlayerPlacement, PuzzlePlacement};
use crate::step::{Action, Step};
use crate::successors::PLAIN_OPERATOR;

/// Stands in for the boxes once one has been lifted, while none lies at a climb that had none at the start.
const BOX_LIFTED: [BoxPlacement; 1] = [BoxPlacement::Carried];
/// Stands in for the boxes once every climb is taken to have one.
const BOX_DELIVERED: [BoxPlacement; 1] = [BoxPlacement::Nowhere];

pub struct Abstraction {
    pub graph: PlacementGraph,
    pub reversed: ReversedGraph,
    mapping: AbstractionMapping,
}

impl Abstraction {
    pub const INITIAL_NODE: PlacementId = 0;

    /// Builds the whole abstract graph. Returns `None` if it has more than `max_nodes` nodes, or takes too
    /// much memory.
    pub fn new(space: &SearchSpace, max_nodes: usize, budget: &Budget) -> Result<Option<Self>, Limit> {
        let mut initial = space.successors.initial_placement();
        space.symmetry.canonicalise(&mut initial);
        let mapping = AbstractionMapping::new(space, &initial);
        let mut graph = PlacementGraph::default();
        graph.insert(&space.successors, &initial);
        if !graph.expand_all(max_nodes, budget, |graph, node| mapping.expand(space, graph, node))? {
            return Ok(None);
        }
        let reversed = ReversedGraph::new(&graph, space.puzzle().goal.conditions.is_empty());
        Ok(Some(Self { graph, reversed, mapping }))
    }

    /// The abstract node of a concrete placement in canonical form.
    pub fn node_of(&self, symmetry: &SymmetryReduction, placement: &PuzzlePlacement) -> Option<PlacementId> {
        let mut placement = placement.clone();
        self.mapping.apply(symmetry, &mut placement);
        if let Some(node) = self.graph.find(&placement) {
            return Some(node);
        }
        // The abstraction never takes a delivered box away again, so it may lack a placement in which that
        // was done.
        self.mapping.forget_boxes(&mut placement, BOX_DELIVERED);
        symmetry.canonicalise_except_boxes(&mut placement);
        self.graph.find(&placement)
    }
}

/// Maps concrete placements to abstract ones.
struct AbstractionMapping {
    /// Empty if the mapping is the identity, because plates or the goal depend on where the boxes are.
    initial_boxes: Vec<BoxPlacement>,
    /// For each region, whether a climb from it has no box at the start.
    lacks_box: Vec<bool>,
    /// For each passage, whether it is a climb that has a box at the start.
    has_box: Vec<bool>,
    /// For each weapon, whether it is of no use but for lifting boxes.
    only_lifts: Vec<bool>,
}

impl AbstractionMapping {
    fn new(SearchSpace { successors, symmetry, .. }: &SearchSpace, initial: &PuzzlePlacement) -> Self {
        let puzzle = &successors.puzzle;
        let names_an_item = |fact: &Fact| fact.is_about_boxes() || matches!(fact, Fact::Untaken(_));
        let can_forget_boxes = symmetry.boxes_matter
            && puzzle.plates.is_empty()
            && !puzzle.goal.formula.facts().iter().any(names_an_item)
            && initial.boxes.iter().all(|place| matches!(place, BoxPlacement::In(_)));
        let has_box = Vec::from_iter(puzzle.passages.iter().map(|passage| {
            passage
                .on_boxes
                .iter()
                .any(|box_id| initial.boxes[*box_id] == BoxPlacement::In(passage.from as u32))
        }));
        let lacks_box = successors.regions.iter().map(|region| {
            region.passages.iter().any(|&passage| puzzle.passages[passage].is_climb() && !has_box[passage])
        });
        let only_lifts =
            puzzle.weapons.iter().map(|weapon| Tools::GRAVITY_GUN.has(weapon.tools & symmetry.useful_tools));
        Self {
            initial_boxes: if can_forget_boxes { initial.boxes.clone() } else { Vec::new() },
            lacks_box: lacks_box.collect(),
            only_lifts: only_lifts.collect(),
            has_box,
        }
    }

    fn forgets_boxes_of(&self, placement: &PuzzlePlacement) -> bool {
        !self.initial_boxes.is_empty() && placement.boxes != self.initial_boxes
    }

    /// Also forgets the gravity guns, which only serve to move boxes.
    fn forget_boxes(&self, placement: &mut PuzzlePlacement, stand_in: [BoxPlacement; 1]) {
        placement.boxes.clear();
        placement.boxes.extend(stand_in);
        for player in &mut placement.players {
            player.carries = None;
            player.tools = player.tools & Tools(!Tools::GRAVITY_GUN.0);
        }
        for (is_untaken, only_lifts) in placement.weapons.iter_mut().zip(&self.only_lifts) {
            *is_untaken &= !only_lifts;
        }
    }

    /// Turns a concrete placement in canonical form into an abstract one.
    fn apply(&self, symmetry: &SymmetryReduction, placement: &mut PuzzlePlacement) {
        if !self.forgets_boxes_of(placement) {
            return;
        }
        let is_delivered = (placement.boxes.iter())
            .any(|place| matches!(place, BoxPlacement::In(region) if self.lacks_box[*region as usize]));
        self.forget_boxes(placement, if is_delivered { BOX_DELIVERED } else { BOX_LIFTED });
        symmetry.canonicalise_except_boxes(placement);
    }

    fn expand(&self, space: &SearchSpace, graph: &mut PlacementGraph, node: PlacementId) {
        let SearchSpace { successors, symmetry, .. } = space;
        graph.expand_with(successors, node, |placement, next, add_transition| {
            let has_forgotten_boxes = self.forgets_boxes_of(placement);
            let mut add_step = |step: Step| {
                next.clone_from(placement);
                successors.apply(next, step);
                if has_forgotten_boxes {
                    symmetry.canonicalise_except_boxes(next);
                } else {
                    symmetry.canonicalise(next);
                    self.apply(symmetry, next);
                }
                add_transition(successors.operator_id(step.action), next);
            };
            successors.for_each_step(placement, |step| {
                if symmetry.is_relevant(step.action) {
                    add_step(step);
                }
            });
            if !has_forgotten_boxes {
                return;
            }
            for (player, PlayerPlacement { region, .. }) in placement.players.iter().enumerate() {
                for &passage in &successors.regions[*region as usize].passages {
                    if successors.puzzle.passages[passage].is_climb()
                        && (placement.boxes == BOX_DELIVERED || self.has_box[passage])
                    {
                        add_step(Step { player, action: Action::Pass { passage } });
                    }
                }
            }
            if placement.boxes == BOX_LIFTED
                && placement.players.iter().any(|player| self.lacks_box[player.region as usize])
            {
                next.clone_from(placement);
                self.forget_boxes(next, BOX_DELIVERED);
                add_transition(PLAIN_OPERATOR, next);
            }
        });
    }
}
