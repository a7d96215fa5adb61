//! The numbering of the propositions of the delete relaxation.

use std::ops::Range;

use crate::model::{Puzzle, RegionId, Tools, VariableId};
use crate::placement::{BoxPlacement, PuzzlePlacement};
use crate::search::symmetry::SymmetryReduction;

pub type PropositionId = usize;

/// Interchangeable boxes share their propositions.
pub struct Propositions {
    regions: usize,
    /// Where each player's propositions begin: being in each region, having each named tool, carrying each
    /// class of box.
    first_of_player: Vec<PropositionId>,
    /// Where each box's propositions begin: lying in each region, and on each plate.
    first_of_box: Vec<PropositionId>,
    /// For each box, the index of its class of interchangeable boxes.
    box_classes: Vec<usize>,
    /// Where each variable's propositions begin, one for each value.
    first_of_variable: Vec<PropositionId>,
    count: usize,
}

impl Propositions {
    pub fn new(puzzle: &Puzzle, symmetry: &SymmetryReduction) -> Self {
        let regions = puzzle.regions.len();
        let representatives =
            Vec::from_iter((0..puzzle.boxes.len()).filter(|id| symmetry.is_representative_box(*id)));
        let box_classes = Vec::from_iter(
            symmetry
                .box_representatives
                .iter()
                .map(|own| representatives.partition_point(|other| other < own)),
        );
        let per_player = regions + Tools::NAMED.len() + representatives.len();
        let per_box_class = regions + puzzle.plates.len();
        let first_box = puzzle.players.len() * per_player;
        let mut count = first_box + representatives.len() * per_box_class;
        let mut first_of_variable = Vec::with_capacity(puzzle.variables.len());
        for variable in &puzzle.variables {
            first_of_variable.push(count);
            count += variable.values.len();
        }
        Self {
            regions,
            first_of_player: (0..puzzle.players.len()).map(|player| player * per_player).collect(),
            first_of_box: box_classes.iter().map(|class| first_box + class * per_box_class).collect(),
            box_classes,
            first_of_variable,
            count,
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Adds a proposition that no state contains, for a derived predicate or an event.
    pub fn add_auxiliary(&mut self) -> PropositionId {
        self.count += 1;
        self.count - 1
    }

    pub fn at(&self, player: usize, region: RegionId) -> PropositionId {
        self.first_of_player[player] + region
    }

    /// For each player, the propositions of being in each region.
    pub fn player_locations(&self) -> impl Iterator<Item = Range<PropositionId>> {
        self.first_of_player.iter().map(|&first| first..first + self.regions)
    }

    /// One proposition for each named tool of a set.
    pub fn has_tools(&self, player: usize, tools: Tools) -> impl Iterator<Item = PropositionId> + use<> {
        let first = self.first_of_player[player] + self.regions;
        (0..Tools::NAMED.len())
            .filter(move |tool| tools.has(Tools::NAMED[*tool]))
            .map(move |tool| first + tool)
    }

    pub fn carries(&self, player: usize, box_id: usize) -> PropositionId {
        self.first_of_player[player] + self.regions + Tools::NAMED.len() + self.box_classes[box_id]
    }

    pub fn box_in(&self, box_id: usize, region: RegionId) -> PropositionId {
        self.first_of_box[box_id] + region
    }

    /// Returns `None` unless the box is in a region or on a plate.
    pub fn box_at(&self, box_id: usize, place: BoxPlacement) -> Option<PropositionId> {
        match place {
            BoxPlacement::In(region) => Some(self.box_in(box_id, region as RegionId)),
            BoxPlacement::OnPlate(plate) => Some(self.first_of_box[box_id] + self.regions + plate as usize),
            BoxPlacement::Carried | BoxPlacement::Nowhere => None,
        }
    }

    pub fn value(&self, variable: VariableId, value: usize) -> PropositionId {
        self.first_of_variable[variable] + value
    }

    pub fn true_in(&self, placement: &PuzzlePlacement, values: &[usize]) -> Vec<PropositionId> {
        let mut propositions =
            Vec::from_iter(values.iter().enumerate().map(|(variable, value)| self.value(variable, *value)));
        for (player, own) in placement.players.iter().enumerate() {
            propositions.push(self.at(player, own.region as RegionId));
            propositions.extend(self.has_tools(player, own.tools));
            if let Some(box_id) = own.carries {
                propositions.push(self.carries(player, box_id as usize));
            }
        }
        propositions
            .extend(placement.boxes.iter().enumerate().filter_map(|(id, place)| self.box_at(id, *place)));
        propositions
    }
}
