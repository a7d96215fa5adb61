//! Merging waypoints into areas, most open border first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use crate::sparsify::AMPLE;
use crate::survey::SPACING;

/// Less floor than this, in nodes, is a nook or the top of a crate.
const SMALLEST_ROOM: u32 = 130;
/// A border is a chokepoint if it is shorter than this share of the side of the smaller region.
const NARROW: f32 = 0.5;
/// A room has at least this many times the floor of a wall top that is part of it.
const ROOM_TO_PERCH: u32 = 8;

/// How one region meets another.
#[derive(Clone, Copy, Default)]
struct Contact {
    /// In nodes.
    border: u32,
    /// The greatest clearance on the border.
    pass: f32,
    /// A link that is always open leads there.
    leads_out: bool,
    /// One leads here.
    leads_in: bool,
    /// Some link, open or not, leads there.
    has_exit: bool,
    /// One leads here.
    has_entry: bool,
    /// One is the bed of the other's water.
    is_dive: bool,
}

#[derive(Clone, Default)]
struct Region {
    nodes: u32,
    /// The greatest clearance in each waypoint's share, averaged over its floor.
    room: f32,
    is_worthy: bool,
    /// It merges only with those that have the same.
    claim: usize,
    contacts: BTreeMap<usize, Contact>,
    /// Those on the other side of its doors.
    apart: BTreeSet<usize>,
}

#[derive(Clone)]
pub struct Regions {
    /// Each is empty once it has been merged into another.
    regions: Vec<Region>,
    merged_into: Vec<usize>,
    count: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Round {
    /// Across open borders that are crossed both ways.
    Rooms,
    /// There are too many areas, so any link will do.
    Surplus,
    /// Still too many, so a door may end up inside one.
    Desperate,
}

impl Regions {
    pub fn new(waypoints: usize) -> Self {
        Self {
            regions: vec![Region::default(); waypoints],
            merged_into: (0..waypoints).collect(),
            count: waypoints,
        }
    }

    pub fn add_floor(&mut self, waypoint: usize, clearance: f32) {
        let region = &mut self.regions[waypoint];
        (region.nodes, region.room) = (region.nodes + 1, region.room.max(clearance));
    }

    fn contact(&mut self, from: usize, to: usize) -> &mut Contact {
        self.regions[from].contacts.entry(to).or_default()
    }

    pub fn add_border(&mut self, a: usize, b: usize, clearance: f32) {
        for (from, to) in [(a, b), (b, a)] {
            let contact = self.contact(from, to);
            (contact.border, contact.pass) = (contact.border + 1, contact.pass.max(clearance));
        }
    }

    pub fn link(&mut self, from: usize, to: usize, is_open: bool) {
        let out = self.contact(from, to);
        (out.leads_out, out.has_exit) = (out.leads_out || is_open, true);
        let back = self.contact(to, from);
        (back.leads_in, back.has_entry) = (back.leads_in || is_open, true);
    }

    pub fn mark_dive(&mut self, a: usize, b: usize) {
        self.contact(a, b).is_dive = true;
        self.contact(b, a).is_dive = true;
    }

    pub fn keep_apart(&mut self, a: usize, b: usize) {
        self.regions[a].apart.insert(b);
        self.regions[b].apart.insert(a);
    }

    pub fn mark_worthy(&mut self, waypoint: usize) {
        self.regions[waypoint].is_worthy = true;
    }

    pub fn with_claims(mut self, claims: Vec<usize>) -> Self {
        self.regions.iter_mut().zip(claims).for_each(|(region, claim)| region.claim = claim);
        self
    }

    fn find(&self, mut region: usize) -> usize {
        while self.merged_into[region] != region {
            region = self.merged_into[region];
        }
        region
    }

    /// Makes one region of those that two waypoints are in.
    pub fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        if a == b {
            return;
        }
        let (kept, gone) = if self.regions[a].nodes >= self.regions[b].nodes { (a, b) } else { (b, a) };
        let old = std::mem::take(&mut self.regions[gone]);
        (self.merged_into[gone], self.count) = (kept, self.count - 1);
        for (other, contact) in old.contacts {
            let mirror = self.regions[other].contacts.remove(&gone).unwrap_or_default();
            if other != kept {
                self.contact(kept, other).absorb(contact);
                self.contact(other, kept).absorb(mirror);
            }
        }
        for other in old.apart {
            self.regions[other].apart.remove(&gone);
            if other != kept {
                self.keep_apart(kept, other);
            }
        }
        let region = &mut self.regions[kept];
        region.nodes += old.nodes;
        region.room += (old.room - region.room) * old.nodes as f32 / region.nodes.max(1) as f32;
        region.is_worthy |= old.is_worthy;
    }

    /// How much two regions want to be one, if they do.
    fn pull(&self, a: usize, b: usize, round: Round) -> Option<u32> {
        let (here, there) = (&self.regions[a], &self.regions[b]);
        let contact = here.contacts.get(&b).filter(|contact| contact.has_exit || contact.has_entry)?;
        let smaller = here.nodes.min(there.nodes);
        let openness = (contact.border + 1) as f32 / (smaller.max(1) as f32).sqrt();
        let is_two_way = contact.leads_out && contact.leads_in;
        let wants = match round {
            Round::Rooms => {
                // A corridor is as narrow everywhere, and has no chokepoint.
                let width = |clearance: f32| clearance + SPACING;
                let (wider, narrower) = (here.room.max(there.room), here.room.min(there.room));
                let is_even = wider < 0.9 * AMPLE && width(contact.pass) >= 0.85 * width(wider);
                // Several doorways side by side are still doorways.
                let ease = (width(contact.pass) / width(narrower)).min(1.0);
                let is_perch = here.is_perch() && here.nodes * ROOM_TO_PERCH < there.nodes;
                let is_open = openness * ease > NARROW || is_even || contact.is_dive;
                is_two_way && (smaller < SMALLEST_ROOM || is_open || is_perch)
            }
            Round::Surplus | Round::Desperate => true,
        };
        let bonus = 4.0 * f32::from(is_two_way) + 2.0 * f32::from(contact.leads_out);
        let pull = if round == Round::Rooms { openness } else { openness.min(1.0) + bonus };
        let is_divided = here.apart.contains(&b) || here.claim != there.claim;
        (wants && (round == Round::Desperate || !is_divided)).then_some(pull.to_bits())
    }

    fn run(&mut self, round: Round, fewest: usize) {
        let offers = |this: &Self, a: usize| {
            let pairs = this.regions[a].contacts.keys().flat_map(|b| [(a, *b), (*b, a)]);
            pairs.filter_map(|(a, b)| Some((this.pull(a, b, round)?, a, b))).collect::<Vec<_>>()
        };
        let mut open: BinaryHeap<_> =
            (0..self.regions.len()).flat_map(|region| offers(self, region)).collect();
        while let Some((pull, a, b)) = open.pop().filter(|_| self.count > fewest) {
            match self.pull(a, b, round) {
                Some(now) if now == pull => {
                    // Only the borders of the region that goes have changed.
                    let gone = if self.regions[a].nodes >= self.regions[b].nodes { b } else { a };
                    let (kept, neighbours) =
                        (a + b - gone, Vec::from_iter(self.regions[gone].contacts.keys().copied()));
                    self.unite(a, b);
                    let pairs = neighbours.into_iter().flat_map(|other| [(kept, other), (other, kept)]);
                    open.extend(pairs.filter_map(|(a, b)| Some((self.pull(a, b, round)?, a, b))));
                }
                now => open.extend(now.map(|now| (now, a, b))),
            }
        }
    }

    /// The scraps that a region leads to, or that lead to it, through nothing but scraps.
    fn scraps_from(&self, home: usize, is_outwards: bool) -> BTreeSet<usize> {
        let (mut found, mut open) = (BTreeSet::new(), vec![home]);
        while let Some(at) = open.pop() {
            let contacts = self.regions[at].contacts.iter();
            let linked = contacts.filter(|(_, way)| if is_outwards { way.has_exit } else { way.has_entry });
            let scraps = linked.map(|(other, _)| *other).filter(|other| self.regions[*other].is_scrap());
            open.extend(scraps.filter(|scrap| *scrap != home && found.insert(*scrap)));
        }
        found
    }

    /// What is too small for a room joins the largest one that it lies on a round trip from.
    fn absorb_scraps(&mut self) {
        let mut homes: Vec<usize> = (0..self.regions.len()).collect();
        homes.sort_by_key(|home| Reverse(self.regions[*home].nodes));
        for home in homes {
            let mut trip = &self.scraps_from(home, true) & &self.scraps_from(home, false);
            trip.insert(home);
            let may_join =
                |region: &Region| region.claim == self.regions[home].claim && region.apart.is_disjoint(&trip);
            if trip.iter().all(|region| may_join(&self.regions[*region])) {
                trip.into_iter().for_each(|region| self.unite(home, region));
            }
        }
    }

    /// Whether a waypoint is in a place that is too small for a room, and yet is part of none.
    pub fn is_in_scrap(&self, waypoint: usize) -> bool {
        self.regions[self.find(waypoint)].is_scrap()
    }

    pub fn merged(mut self, most: usize) -> Self {
        self.run(Round::Rooms, 1);
        self.absorb_scraps();
        self.run(Round::Rooms, 1);
        self.run(Round::Surplus, most);
        self.run(Round::Desperate, most);
        // Parts that no link joins share the last area.
        let left: Vec<usize> =
            (0..self.regions.len()).filter(|region| self.merged_into[*region] == *region).collect();
        left.iter().skip(most).for_each(|region| self.unite(left[most - 1], *region));
        self
    }

    /// For each waypoint, the number of its region. They count up in the order of the waypoints.
    pub fn numbers(&self) -> Vec<u32> {
        let mut numbers = BTreeMap::new();
        let mut number = |waypoint: usize| {
            let next = numbers.len() as u32;
            *numbers.entry(self.find(waypoint)).or_insert(next)
        };
        (0..self.regions.len()).map(&mut number).collect()
    }
}

impl Contact {
    fn absorb(&mut self, other: Self) {
        self.border += other.border;
        self.pass = self.pass.max(other.pass);
        self.leads_out |= other.leads_out;
        self.leads_in |= other.leads_in;
        self.has_exit |= other.has_exit;
        self.has_entry |= other.has_entry;
        self.is_dive |= other.is_dive;
    }
}

impl Region {
    /// Narrow and bare, and only jumped onto from one other region, as the top of a wall is.
    fn is_perch(&self) -> bool {
        let is_an_island =
            self.contacts.len() == 1 && self.contacts.values().all(|contact| contact.border == 0);
        is_an_island && !self.is_worthy && self.room < 0.9 * AMPLE
    }

    /// Small, and neither a pit nor a place that is worth opening a way to.
    fn is_scrap(&self) -> bool {
        let contacts = || self.contacts.values();
        let is_shut_off =
            || (self.is_worthy || !self.apart.is_empty()) && !contacts().any(|contact| contact.leads_in);
        self.nodes < SMALLEST_ROOM && !is_shut_off() && contacts().any(|contact| contact.has_exit)
    }
}
