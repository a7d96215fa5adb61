//! The survey: a flood fill that finds all the floor that players can reach from the spawns.
//!
//! In: the map's collision and the spawn spots. Out: a [`Survey`], which is a [`Lattice`] of walkable spots
//! (what Recast's compact heightfield is, but sampled with the player's hull) and the [`LinkCandidate`]s for
//! every move other than walking.
//!
//! [`flood`] spreads over walkable floor. Where it stops, [`ledges`] and [`triggers`] look for candidates,
//! and [`ladders`] supplies more. A candidate that ends on new floor is proved at once, and the flood goes on
//! from its landing. The others are proved only if sparsification needs them, and most never are. When no
//! candidate is left, the survey tries [`lifts`], jumps with the lower gravity that [`modifiers`] finds, jumps from
//! [`corners`], climbs from boxes and, in a map with a goal, [`last_resorts`].

mod arrivals;
mod candidate;
pub mod corners;
mod expand;
mod falls;
mod flood;
mod in_the_air;
pub mod ladders;
mod last_resorts;
mod lattice;
mod ledge_queue;
pub mod ledges;
pub mod lifts;
mod modifiers;
mod narrows;
mod triggers;
mod zones;

use glam::{IVec2, Vec3};
use itertools::Itertools;
use rayon::prelude::*;
use waysmith_game::Modifiers;
use waysmith_level::DeviceId;
use waysmith_sim::{GroundProbe, MapWorld, Medium, Spot, dynamic_states};

pub use self::candidate::LinkCandidate;
pub use self::expand::{Expansion, NodeExpander};
pub use self::falls::{StraightFall, falls_from, is_survivable, move_over};
use self::flood::Flood;
pub use self::in_the_air::Leap;
pub use self::last_resorts::slope_below;
pub use self::lattice::{
    AXES, CellSpot, Lattice, LatticeNode, NodeId, SPACING, cell_at, cell_centre, cells_around, cells_towards,
    most_clearance_first,
};
pub use self::ledges::Ledge;
pub use self::lifts::LiftRide;
pub use self::modifiers::ModifierSets;
use self::modifiers::Passage;
pub use self::narrows::narrow_step;
pub use self::zones::Zones;
use crate::error::GenerateError;

pub struct Survey {
    pub lattice: Lattice,
    pub zones: Zones,
    pub candidates: Vec<LinkCandidate<NodeId>>,
    pub rides: Vec<LiftRide>,
    /// Each teleport device that players can set off, with a spot at which they land.
    pub arrivals: Vec<(DeviceId, Spot)>,
    pub modifiers: ModifierSets,
    /// This node and all later ones can only be reached with a box.
    pub first_beyond_boxes: NodeId,
    /// In a map that leaks, the first position outside it at which the flood was stopped.
    pub first_outside: Option<Vec3>,
    /// The ends of the last resorts that were not proved, and lead to floor that the lattice lacks.
    pub unproved: Vec<[Vec3; 2]>,
}

impl Survey {
    /// Surveys the floor that can be reached from `spawns`, and then that from `seeds`. Seeds come last so
    /// that they change nothing in what the spawns reach.
    pub fn run(
        map_world: &MapWorld,
        spawns: impl Iterator<Item = Spot>,
        seeds: &[Spot],
        has_goal: bool,
    ) -> Result<Self, GenerateError> {
        let mut surveyor = Surveyor::new(map_world, &Vec::from_iter(spawns))?;
        surveyor.edges = has_goal.then(Vec::new);
        surveyor.explore()?;
        for seed in seeds {
            surveyor.flood.spread_from(CellSpot::nearest(*seed))?;
            surveyor.explore()?;
        }
        Ok(surveyor.finish())
    }

    /// The node that is within a stride of a spot.
    pub fn node_under(&self, probe: &GroundProbe, spot: &Spot) -> Option<NodeId> {
        let lattice = &self.lattice;
        let own = CellSpot::nearest(*spot);
        let mut nodes: Vec<NodeId> =
            cells_around(own.cell, 1).flat_map(|cell| lattice.in_cell(cell)).collect();
        // Nodes with the spot's own needs come first, so that a spot beside a door gets no node in the doorway.
        let needs = dynamic_states::required_at(probe.world, spot);
        nodes.sort_by_key(|node| {
            (*self.zones.needs(*node) != needs, lattice[*node].spot.distance(spot).to_bits())
        });
        let first_joined =
            |probe: &GroundProbe| nodes.into_iter().find(|node| probe.joins(spot, &lattice[*node].spot));
        probe.with_support(spot, first_joined).or_else(|| lattice.find(&own))
    }
}

/// A survey in progress.
struct Surveyor<'a> {
    map_world: &'a MapWorld<'a>,
    probe: GroundProbe<'a>,
    flood: Flood<'a>,
    /// Ladder moves whose start the flood has not reached yet.
    ladder_moves: Vec<LinkCandidate<CellSpot>>,
    /// Climbs from a box, which wait until nothing else leads on.
    climbs: Vec<LinkCandidate<CellSpot>>,
    /// Those that have been followed to any new floor.
    candidates: Vec<LinkCandidate<CellSpot>>,
    rides: Vec<LiftRide>,
    spawns: Vec<Spot>,
    arrivals: Vec<(DeviceId, Spot)>,
    first_beyond_boxes: Option<NodeId>,
    modifiers: ModifierSets,
    /// In a map that lowers gravity, each ledge with the lowest at which it has been scanned.
    scanned_ledges: Vec<(Ledge, f32)>,
    /// The ledges that may be corners, which wait until little else leads on.
    corners: Vec<Ledge>,
    /// This node and all later ones were found after a jump from a corner.
    first_beyond_corners: Option<NodeId>,
    /// In a map with a goal, the ledges that have not been tried for last resorts.
    edges: Option<Vec<Ledge>>,
    last_resorts: Vec<LinkCandidate<CellSpot>>,
}

impl<'a> Surveyor<'a> {
    /// Floods the floor that can be walked to from the spawns.
    fn new(map_world: &'a MapWorld<'a>, spawns: &[Spot]) -> Result<Self, GenerateError> {
        let probe = GroundProbe::new(map_world.world());
        let mut flood = Flood::new(probe);
        // A map whose spawns are outside has no shell yet, and so no inside to keep to.
        flood.keeps_inside = map_world.shapes().map.leak.is_some()
            && !spawns.iter().any(|spawn| flood.is_outside_shell(spawn));
        for spawn in spawns {
            flood.spread_from(CellSpot::nearest(*spawn))?;
        }
        Ok(Self {
            map_world,
            probe,
            flood,
            modifiers: ModifierSets::new(map_world.modifier_sources()),
            scanned_ledges: Vec::new(),
            corners: Vec::new(),
            first_beyond_corners: None,
            edges: None,
            last_resorts: Vec::new(),
            ladder_moves: ladders::candidates(&probe),
            climbs: Vec::new(),
            candidates: Vec::new(),
            rides: Vec::new(),
            spawns: spawns.to_vec(),
            arrivals: Vec::new(),
            first_beyond_boxes: None,
        })
    }

    /// Follows candidates of ever rarer kinds, until none is left.
    fn explore(&mut self) -> Result<(), GenerateError> {
        loop {
            let mut open = self.new_candidates();
            if open.is_empty() {
                if self.ride_new_lifts()? || self.follow_new_teleports()? {
                    continue;
                }
                open = self.lighter_candidates();
            }
            if open.is_empty() {
                open = self.corner_candidates();
            }
            if open.is_empty() {
                self.first_beyond_boxes.get_or_insert(NodeId::new(self.flood.lattice.nodes.len()));
                open = std::mem::take(&mut self.climbs);
            }
            if open.is_empty() {
                open = self.last_resort_candidates();
            }
            if open.is_empty() {
                return Ok(());
            }
            let mut rest = &open[..];
            while let Some(index) = self.first_to_new_floor(rest) {
                self.flood.spread_from(rest[index].to)?;
                rest = &rest[index + 1..];
            }
            self.candidates.append(&mut open);
        }
    }

    /// The candidates that start on the floor flooded since the last call. Climbs from boxes are set aside.
    fn new_candidates(&mut self) -> Vec<LinkCandidate<CellSpot>> {
        let mut queue = std::mem::take(&mut self.flood.ledge_queue);
        let (probe, lattice) = (&self.probe, &self.flood.lattice);
        let mut found = queue.take_candidates(probe, lattice);
        found.extend(self.ladder_moves.extract_if(.., |candidate| lattice.find(&candidate.from).is_some()));
        let steps = self.map_world.box_steps();
        if !steps.is_empty() {
            let ledges = queue.ledges.par_iter().with_min_len(64);
            self.climbs.par_extend(ledges.filter_map(|ledge| ledges::box_climb(probe, ledge, steps)));
        }
        if let Some(edges) = &mut self.edges {
            edges.extend(&queue.ledges);
        }
        self.corners.extend(queue.ledges.iter().filter(|ledge| ledge.direction.abs() == IVec2::ONE));
        if self.modifiers.best().gravity < 1.0 {
            self.scanned_ledges.extend(queue.ledges.iter().map(|ledge| (*ledge, 1.0)));
        }
        found
    }

    /// Brings the modifiers up to date, and scans each ledge again at which players may now have less gravity.
    fn lighter_candidates(&mut self) -> Vec<LinkCandidate<CellSpot>> {
        if !self.modifiers.sources.matter() {
            return Vec::new();
        }
        let (world, lattice) = (self.probe.world, &self.flood.lattice);
        let passage = |[from, to]: [CellSpot; 2], via| {
            Some(Passage { ends: [lattice.find(&from)?, lattice.find(&to)?], via })
        };
        let moves = self.candidates.iter().filter_map(|it| passage([it.from, it.to], it.via));
        let rides = self.rides.iter().filter_map(|ride| passage(ride.ends.map(CellSpot::nearest), None));
        let node = |spot: &Spot| lattice.find(&CellSpot::nearest(*spot));
        let spawns = Vec::from_iter(self.spawns.iter().filter_map(node));
        let arrivals = Vec::from_iter(self.arrivals.iter().filter_map(|(_, spot)| node(spot)));
        self.modifiers.update(world, lattice, &spawns, &arrivals, moves.chain(rides));
        let modifiers = &self.modifiers;
        let scan_again = |(ledge, scanned): &mut (Ledge, f32)| {
            let possible = lattice.find(&ledge.from).map(|node| modifiers.at(node)).unwrap_or_default();
            let gravity = possible.iter().map(|it| it.gravity).fold(*scanned, f32::min);
            if std::mem::replace(scanned, gravity) == gravity {
                return Vec::new();
            }
            let lighter = world.with_modifiers(Modifiers { gravity, ..Modifiers::NONE });
            ledges::candidates(&GroundProbe::new(&lighter), ledge, &|_, _| true)
        };
        self.scanned_ledges.par_iter_mut().flat_map_iter(scan_again).collect()
    }

    /// The jumps from corners to or from posts, and floor that nothing else leads to. Other floor has no need of them.
    fn corner_candidates(&mut self) -> Vec<LinkCandidate<CellSpot>> {
        let (probe, lattice) = (&self.probe, &self.flood.lattice);
        let first_new = *self.first_beyond_corners.get_or_insert(NodeId::new(lattice.nodes.len()));
        let matters = |end: &CellSpot| {
            lattice
                .find(end)
                .is_none_or(|node| node.index() >= first_new.index() || corners::is_on_post(lattice, node))
        };
        let corners = std::mem::take(&mut self.corners);
        let found =
            corners.par_iter().with_min_len(16).flat_map_iter(|ledge| corners::candidates(probe, ledge));
        found.filter(|candidate| matters(&candidate.from) || matters(&candidate.to)).collect()
    }

    fn last_resort_candidates(&mut self) -> Vec<LinkCandidate<CellSpot>> {
        let (probe, lattice) = (&self.probe, &self.flood.lattice);
        let edges = self.edges.as_mut().map(std::mem::take).unwrap_or_default();
        let mut found: Vec<_> = edges
            .par_iter()
            .with_min_len(64)
            .filter_map(|ledge| last_resorts::candidate(probe, lattice, ledge))
            .collect();
        self.last_resorts.extend(&found);
        let rungs = self.ladder_moves.iter().map(|it| it.from).filter(|it| it.spot.medium == Medium::Ladder);
        let rungs = Vec::from_iter(rungs.unique_by(|it| it.spot.position.as_ivec3()));
        found.par_extend(rungs.par_iter().flat_map_iter(|rung| last_resorts::leaps_to(probe, &edges, *rung)));
        let steps = self.map_world.box_steps();
        found.par_extend(
            rungs.par_iter().filter_map(|rung| last_resorts::climbs_to(probe, &edges, *rung, steps)),
        );
        found
    }

    /// Floods from the end of each lift trip that can now be boarded. Returns whether there was any.
    fn ride_new_lifts(&mut self) -> Result<bool, GenerateError> {
        let new = lifts::new_rides(self.map_world, &self.flood.lattice, &self.rides);
        for ride in &new {
            self.flood.spread_from(CellSpot::nearest(ride.ends[1]))?;
        }
        self.rides.extend(&new);
        Ok(!new.is_empty())
    }

    /// Floods from the landing of each teleport device that can now be set off. Returns whether there was any.
    fn follow_new_teleports(&mut self) -> Result<bool, GenerateError> {
        let new = arrivals::new_arrivals(self.map_world, &self.flood.lattice, &self.spawns, &self.arrivals);
        for (_, landing) in &new {
            self.flood.spread_from(CellSpot::nearest(*landing))?;
        }
        self.arrivals.extend(&new);
        Ok(!new.is_empty())
    }

    /// The index of the first candidate that is proved to reach new floor. Few candidates end on new floor
    /// and most of those fail, so they are proved in parallel, in batches of growing size.
    fn first_to_new_floor(&self, candidates: &[LinkCandidate<CellSpot>]) -> Option<usize> {
        const LARGEST_BATCH: usize = 64;
        let (map_world, lattice) = (self.map_world, &self.flood.lattice);
        let is_proved = |&(index, from): &(usize, NodeId)| {
            let modifiers = self.modifiers.at(from);
            candidates[index].is_possible(map_world, lattice, &modifiers, from, &candidates[index].to.spot)
        };
        let mut to_new_floor = candidates
            .iter()
            .enumerate()
            .filter(|(_, candidate)| lattice.find(&candidate.to).is_none())
            .filter_map(|(index, candidate)| Some((index, lattice.find(&candidate.from)?)));
        let mut batch_size = 1;
        loop {
            let batch = Vec::from_iter(to_new_floor.by_ref().take(batch_size));
            if batch.is_empty() {
                return None;
            }
            if let Some((index, _)) = batch.into_par_iter().find_first(is_proved) {
                return Some(index);
            }
            batch_size = (2 * batch_size).min(LARGEST_BATCH);
        }
    }

    fn finish(self) -> Survey {
        let lattice = self.flood.lattice;
        let (zones, candidates) = rayon::join(
            || Zones::new(self.map_world.world(), &lattice),
            || self.candidates.iter().filter_map(|candidate| candidate.on_lattice(&lattice)).collect(),
        );
        let unproved = self.last_resorts.iter().filter(|candidate| lattice.find(&candidate.to).is_none());
        Survey {
            unproved: unproved.map(|it| [it.from.spot.position, it.to.spot.position]).collect(),
            zones,
            candidates,
            rides: self.rides,
            arrivals: self.arrivals,
            modifiers: self.modifiers,
            first_beyond_boxes: self.first_beyond_boxes.unwrap_or(NodeId::new(lattice.nodes.len())),
            first_outside: self.flood.first_outside,
            lattice,
        }
    }
}
