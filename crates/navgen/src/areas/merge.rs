//! Greedy merging on a region adjacency graph. In: one region for each waypoint's basin. Out: areas.
//!
//! A priority queue merges across the most open border first, until only chokepoints, doors and one-way moves
//! are left between regions. If there are then more than a level can have, the rules are relaxed in steps.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use crate::sparsify::MAX_CLEARANCE;
use crate::survey::SPACING;

/// A region with fewer lattice nodes is a recess or the top of a crate.
const SMALLEST_ROOM: u32 = 130;
/// A border is a chokepoint if it is shorter than this fraction of the side of the smaller region.
const CHOKEPOINT_RATIO: f32 = 0.5;
/// A room has at least this many times the floor of a wall top that is part of it.
const ROOM_TO_WALL_TOP: u32 = 8;
/// A region with less clearance than this is narrow.
const NARROW_CLEARANCE: f32 = 0.9 * MAX_CLEARANCE;

/// How one region meets another. An open link is one that needs no door, teleport, lift or box.
#[derive(Clone, Copy, Default)]
struct Adjacency {
    /// In lattice edges.
    border_length: u32,
    /// The greatest clearance on the border.
    border_clearance: f32,
    has_link_out: bool,
    has_link_in: bool,
    has_open_link_out: bool,
    has_open_link_in: bool,
    /// One region is the bottom of the other's water.
    is_dive: bool,
}

impl Adjacency {
    fn absorb(&mut self, other: Self) {
        self.border_length += other.border_length;
        self.border_clearance = self.border_clearance.max(other.border_clearance);
        self.has_link_out |= other.has_link_out;
        self.has_link_in |= other.has_link_in;
        self.has_open_link_out |= other.has_open_link_out;
        self.has_open_link_in |= other.has_open_link_in;
        self.is_dive |= other.is_dive;
    }

    fn is_open_both_ways(&self) -> bool {
        self.has_open_link_out && self.has_open_link_in
    }
}

#[derive(Clone, Default)]
struct Region {
    /// In lattice nodes.
    size: u32,
    /// The greatest clearance in each of its basins, averaged over its floor.
    clearance: f32,
    has_point_of_interest: bool,
    /// It merges only with regions in the same part of the partition.
    part: usize,
    neighbours: BTreeMap<usize, Adjacency>,
    /// The regions on the other side of its doors.
    behind_doors: BTreeSet<usize>,
}

impl Region {
    /// Whether it is narrow, empty, and only jumped onto from one other region.
    fn is_wall_top(&self) -> bool {
        let is_island =
            self.neighbours.len() == 1 && self.neighbours.values().all(|it| it.border_length == 0);
        is_island && !self.has_point_of_interest && self.clearance < NARROW_CLEARANCE
    }

    /// Whether it is too small for a room, and neither a pit nor a place that is worth opening a door to.
    fn is_fragment(&self) -> bool {
        let neighbours = || self.neighbours.values();
        let is_closet = || {
            (self.has_point_of_interest || !self.behind_doors.is_empty())
                && !neighbours().any(|it| it.has_open_link_in)
        };
        self.size < SMALLEST_ROOM && !is_closet() && neighbours().any(|it| it.has_link_out)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum MergePass {
    /// Merges across open borders that are crossed in both directions.
    Rooms,
    /// There are too many areas, so any link will do.
    AnyLink,
    /// There are still too many, so a door may end up inside one.
    AcrossDoors,
}

/// Regions are identified by the index of the waypoint that they began with.
#[derive(Clone)]
pub struct RegionGraph {
    /// A region is empty once it has been merged into another.
    regions: Vec<Region>,
    /// The parents of a union-find forest.
    merged_into: Vec<usize>,
    /// How many regions are left.
    count: usize,
}

impl RegionGraph {
    pub fn new(waypoints: usize) -> Self {
        Self {
            regions: vec![Region::default(); waypoints],
            merged_into: (0..waypoints).collect(),
            count: waypoints,
        }
    }

    /// Counts one lattice node of a region's floor.
    pub fn add_node(&mut self, region: usize, clearance: f32) {
        let region = &mut self.regions[region];
        region.size += 1;
        region.clearance = region.clearance.max(clearance);
    }

    fn adjacency(&mut self, from: usize, to: usize) -> &mut Adjacency {
        self.regions[from].neighbours.entry(to).or_default()
    }

    /// Counts one lattice edge between two regions.
    pub fn add_border(&mut self, a: usize, b: usize, clearance: f32) {
        for (from, to) in [(a, b), (b, a)] {
            let adjacency = self.adjacency(from, to);
            adjacency.border_length += 1;
            adjacency.border_clearance = adjacency.border_clearance.max(clearance);
        }
    }

    pub fn add_link(&mut self, from: usize, to: usize, is_open: bool) {
        let forward = self.adjacency(from, to);
        forward.has_link_out = true;
        forward.has_open_link_out |= is_open;
        let backward = self.adjacency(to, from);
        backward.has_link_in = true;
        backward.has_open_link_in |= is_open;
    }

    pub fn mark_dive(&mut self, a: usize, b: usize) {
        self.adjacency(a, b).is_dive = true;
        self.adjacency(b, a).is_dive = true;
    }

    /// Records that a door is between two regions.
    pub fn keep_apart(&mut self, a: usize, b: usize) {
        self.regions[a].behind_doors.insert(b);
        self.regions[b].behind_doors.insert(a);
    }

    pub fn mark_point_of_interest(&mut self, region: usize) {
        self.regions[region].has_point_of_interest = true;
    }

    /// Keeps regions from merging unless they have the same number in `parts`.
    pub fn with_partition(mut self, parts: Vec<usize>) -> Self {
        for (region, part) in self.regions.iter_mut().zip(parts) {
            region.part = part;
        }
        self
    }

    /// Runs all the passes, and leaves at most `max_areas` regions.
    pub fn merged(mut self, max_areas: usize) -> Self {
        self.run_pass(MergePass::Rooms, 1);
        self.absorb_fragments();
        self.run_pass(MergePass::Rooms, 1);
        self.run_pass(MergePass::AnyLink, max_areas);
        self.run_pass(MergePass::AcrossDoors, max_areas);
        // Any surplus is of regions that no link joins. They share the last area.
        let roots =
            Vec::from_iter((0..self.regions.len()).filter(|region| self.merged_into[*region] == *region));
        for &region in roots.iter().skip(max_areas) {
            self.unite(roots[max_areas - 1], region);
        }
        self
    }

    /// For each waypoint, the number of its region. Regions are numbered in the order of their first waypoints.
    pub fn area_numbers(&self) -> Vec<u32> {
        let mut number_of_root = BTreeMap::new();
        let mut numbers = Vec::with_capacity(self.regions.len());
        for waypoint in 0..self.regions.len() {
            let next = number_of_root.len() as u32;
            numbers.push(*number_of_root.entry(self.find(waypoint)).or_insert(next));
        }
        numbers
    }

    /// Whether a waypoint is in a region that is too small for a room, and yet is part of none.
    pub fn is_in_fragment(&self, waypoint: usize) -> bool {
        self.regions[self.find(waypoint)].is_fragment()
    }

    fn find(&self, mut region: usize) -> usize {
        while self.merged_into[region] != region {
            region = self.merged_into[region];
        }
        region
    }

    /// Of two regions, the one that a merge keeps and the one that it empties.
    fn larger_first(&self, a: usize, b: usize) -> (usize, usize) {
        if self.regions[a].size >= self.regions[b].size { (a, b) } else { (b, a) }
    }

    /// Merges the regions that two waypoints are in.
    pub fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        if a == b {
            return;
        }
        let (kept, emptied) = self.larger_first(a, b);
        let old = std::mem::take(&mut self.regions[emptied]);
        self.merged_into[emptied] = kept;
        self.count -= 1;
        for (other, forward) in old.neighbours {
            let backward = self.regions[other].neighbours.remove(&emptied).unwrap_or_default();
            if other != kept {
                self.adjacency(kept, other).absorb(forward);
                self.adjacency(other, kept).absorb(backward);
            }
        }
        for other in old.behind_doors {
            self.regions[other].behind_doors.remove(&emptied);
            if other != kept {
                self.keep_apart(kept, other);
            }
        }
        let region = &mut self.regions[kept];
        region.size += old.size;
        region.clearance += (old.clearance - region.clearance) * old.size as f32 / region.size.max(1) as f32;
        region.has_point_of_interest |= old.has_point_of_interest;
    }

    /// Merges in order of priority, until `min_count` regions are left or none may merge.
    fn run_pass(&mut self, pass: MergePass, min_count: usize) {
        let mut queue = BinaryHeap::new();
        for (a, region) in self.regions.iter().enumerate() {
            queue.extend(region.neighbours.keys().flat_map(|b| self.queue_entries(a, *b, pass)));
        }
        while self.count > min_count
            && let Some((queued, a, b)) = queue.pop()
        {
            // Entries are not updated in place, so one that is stale is queued again.
            let Some(priority) = self.priority(a, b, pass) else { continue };
            if priority != queued {
                queue.push((priority, a, b));
                continue;
            }
            let (kept, emptied) = self.larger_first(a, b);
            let changed = Vec::from_iter(self.regions[emptied].neighbours.keys().copied());
            self.unite(a, b);
            queue.extend(changed.into_iter().flat_map(|other| self.queue_entries(kept, other, pass)));
        }
    }

    /// Priorities are not symmetric, so a pair is queued in both orders.
    fn queue_entries(
        &self,
        a: usize,
        b: usize,
        pass: MergePass,
    ) -> impl Iterator<Item = (u32, usize, usize)> {
        [(a, b), (b, a)].into_iter().filter_map(move |(a, b)| Some((self.priority(a, b, pass)?, a, b)))
    }

    /// The priority of merging two regions, as the bits of a positive float; `None` if the pass keeps them apart.
    fn priority(&self, a: usize, b: usize, pass: MergePass) -> Option<u32> {
        let (here, there) = (&self.regions[a], &self.regions[b]);
        let adjacency = here.neighbours.get(&b).filter(|it| it.has_link_out || it.has_link_in)?;
        let is_divided = here.behind_doors.contains(&b) || here.part != there.part;
        if is_divided && pass != MergePass::AcrossDoors {
            return None;
        }
        // The border's length, relative to the side of the smaller region if that were square.
        let openness =
            (adjacency.border_length + 1) as f32 / (here.size.min(there.size).max(1) as f32).sqrt();
        match pass {
            MergePass::Rooms => are_one_room(here, there, adjacency, openness).then_some(openness.to_bits()),
            MergePass::AnyLink | MergePass::AcrossDoors => {
                let bonus = 4.0 * f32::from(adjacency.is_open_both_ways())
                    + 2.0 * f32::from(adjacency.has_open_link_out);
                Some((openness.min(1.0) + bonus).to_bits())
            }
        }
    }

    /// Merges each fragment into the largest region that has a round trip through it.
    fn absorb_fragments(&mut self) {
        let mut largest_first: Vec<usize> = (0..self.regions.len()).collect();
        largest_first.sort_by_key(|region| Reverse(self.regions[*region].size));
        for start in largest_first {
            let outward = self.fragments_linked_to(start, |it| it.has_link_out);
            let inward = self.fragments_linked_to(start, |it| it.has_link_in);
            let mut round_trip = &outward & &inward;
            round_trip.insert(start);
            let may_merge = |region: &Region| {
                region.part == self.regions[start].part && region.behind_doors.is_disjoint(&round_trip)
            };
            if round_trip.iter().all(|region| may_merge(&self.regions[*region])) {
                for region in round_trip {
                    self.unite(start, region);
                }
            }
        }
    }

    /// The fragments that a search from `start` finds through other fragments, across the adjacencies that
    /// it `follows`.
    fn fragments_linked_to(&self, start: usize, follows: impl Fn(&Adjacency) -> bool) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        let mut open = vec![start];
        while let Some(at) = open.pop() {
            for (&other, adjacency) in &self.regions[at].neighbours {
                if follows(adjacency)
                    && other != start
                    && self.regions[other].is_fragment()
                    && found.insert(other)
                {
                    open.push(other);
                }
            }
        }
        found
    }
}

fn are_one_room(here: &Region, there: &Region, adjacency: &Adjacency, openness: f32) -> bool {
    let width = |clearance: f32| clearance + SPACING;
    let border_width = width(adjacency.border_clearance);
    let (wider, narrower) = (here.clearance.max(there.clearance), here.clearance.min(there.clearance));
    // A corridor is equally narrow everywhere, and so has no chokepoint.
    let is_corridor = wider < NARROW_CLEARANCE && border_width >= 0.85 * width(wider);
    // Several doorways side by side make a long border, but are still doorways.
    let is_wide_open = openness * (border_width / width(narrower)).min(1.0) > CHOKEPOINT_RATIO;
    let is_small = here.size.min(there.size) < SMALLEST_ROOM;
    let is_its_wall_top = here.is_wall_top() && here.size * ROOM_TO_WALL_TOP < there.size;
    adjacency.is_open_both_ways()
        && (is_small || is_wide_open || is_corridor || adjacency.is_dive || is_its_wall_top)
}
