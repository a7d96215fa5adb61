//! A smaller graph in which no plan is longer than the real one. Boxes make most placements, so it forgets
//! where they are: once one has been lifted, one is at hand for every climb, for the price of one drop.

use super::graph::Graph;
use super::table::Inflow;
use super::{Budget, Likeness, Limit};
use crate::rules::{Placement, Rules, Spot};
use crate::{Action, PassageKind, Step, Tools};

/// In place of the boxes: one has been lifted, and none lies at a climb that had none at the start.
const UNDER_WAY: [Spot; 1] = [Spot::Carried];
/// In place of the boxes: every climb has one.
const DELIVERED: [Spot; 1] = [Spot::Nowhere];

pub struct Sketch {
    pub graph: Graph,
    pub inflow: Inflow,
    blur: Blur,
}

struct Blur {
    /// The boxes as they start. Empty if plates or the goal need to know where they are.
    homes: Vec<Spot>,
    /// For each region, whether a climb from it has no box at the start.
    wants_box: Vec<bool>,
    /// For each passage, whether it is a climb that has one.
    has_box: Vec<bool>,
    /// For each weapon, whether it is good for nothing but lifting.
    only_lifts: Vec<bool>,
}

impl Blur {
    fn of(rules: &Rules, likeness: &Likeness, start: &Placement) -> Self {
        let puzzle = &rules.puzzle;
        let is_plain = likeness.boxes_matter
            && puzzle.plates.is_empty()
            && !puzzle
                .goal
                .places
                .facts()
                .iter()
                .any(|fact| fact.is_about_boxes() || matches!(fact, crate::Fact::Lies(_)))
            && start.boxes.iter().all(|spot| matches!(spot, Spot::In(_)));
        let has_box = Vec::from_iter(
            puzzle
                .passages
                .iter()
                .map(|way| way.on_boxes.iter().any(|load| start.boxes[*load] == Spot::In(way.from as u32))),
        );
        let wants_box = rules.choices.iter().map(|choices| {
            choices
                .passages
                .iter()
                .any(|way| puzzle.passages[*way].kind == PassageKind::Climb && !has_box[*way])
        });
        let only_lifts =
            puzzle.weapons.iter().map(|weapon| Tools::GRAVITY.has(weapon.tools & likeness.useful_tools));
        Self {
            homes: if is_plain { start.boxes.clone() } else { Vec::new() },
            wants_box: wants_box.collect(),
            only_lifts: only_lifts.collect(),
            has_box,
        }
    }

    fn is_blurred(&self, placement: &Placement) -> bool {
        !self.homes.is_empty() && placement.boxes != self.homes
    }

    fn forget_boxes(&self, placement: &mut Placement, stage: [Spot; 1]) {
        placement.boxes.clear();
        placement.boxes.extend(stage);
        for stance in &mut placement.players {
            (stance.carries, stance.tools) = (None, stance.tools & Tools(!Tools::GRAVITY.0));
        }
        placement
            .weapons
            .iter_mut()
            .zip(&self.only_lifts)
            .for_each(|(lies, only_lifts)| *lies &= !only_lifts);
    }

    /// From a real placement in its normal form.
    fn apply(&self, likeness: &Likeness, placement: &mut Placement) {
        if self.is_blurred(placement) {
            let is_delivered =
                |spot: &Spot| matches!(spot, Spot::In(region) if self.wants_box[*region as usize]);
            self.forget_boxes(
                placement,
                if placement.boxes.iter().any(is_delivered) { DELIVERED } else { UNDER_WAY },
            );
            likeness.order_players(placement);
        }
    }

    fn expand(&self, rules: &Rules, likeness: &Likeness, graph: &mut Graph, node: u32) {
        graph.expand_with(rules, node, |placement, next, visit| {
            let is_blurred = self.is_blurred(placement);
            let mut take = |step: Step| {
                next.clone_from(placement);
                rules.take(next, step);
                if is_blurred {
                    likeness.order_players(next);
                } else {
                    likeness.normalise(next);
                    self.apply(likeness, next);
                }
                visit(rules.gate_of(step.action), next);
            };
            rules.steps(placement, |step| {
                if likeness.may_matter(step.action) {
                    take(step);
                }
            });
            if !is_blurred {
                return;
            }
            for (player, stance) in placement.players.iter().enumerate() {
                let ways = rules.choices[stance.region as usize].passages.iter().copied();
                let climbs = ways.filter(|way| rules.puzzle.passages[*way].kind == PassageKind::Climb);
                let possible = climbs.filter(|way| placement.boxes == DELIVERED || self.has_box[*way]);
                possible.for_each(|passage| take(Step { player, action: Action::Pass { passage } }));
            }
            if placement.boxes == UNDER_WAY
                && placement.players.iter().any(|it| self.wants_box[it.region as usize])
            {
                next.clone_from(placement);
                self.forget_boxes(next, DELIVERED);
                visit(0, next);
            }
        });
    }
}

impl Sketch {
    /// `None` if it has more nodes than that.
    pub fn new(
        rules: &Rules,
        likeness: &Likeness,
        most_nodes: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let (mut start, mut graph) = (rules.start(), Graph::default());
        likeness.normalise(&mut start);
        let blur = Blur::of(rules, likeness, &start);
        graph.node(rules, &start);
        let is_whole =
            graph.complete(most_nodes, budget, |graph, node| blur.expand(rules, likeness, graph, node))?;
        Ok(is_whole.then(|| Self {
            inflow: Inflow::of(&graph, rules.puzzle.goal.tests.is_empty()),
            graph,
            blur,
        }))
    }

    /// The node that stands for a real placement in its normal form.
    pub fn node_for(&self, likeness: &Likeness, placement: &Placement) -> Option<u32> {
        let mut blurred = placement.clone();
        self.blur.apply(likeness, &mut blurred);
        // The sketch never takes a box back, so it may lack a placement in which one was.
        self.graph.find(&blurred).or_else(|| {
            self.blur.forget_boxes(&mut blurred, DELIVERED);
            likeness.order_players(&mut blurred);
            self.graph.find(&blurred)
        })
    }
}
