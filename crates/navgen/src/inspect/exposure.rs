//! Lower bounds on what it costs, in health or in air, to get from a safe place over a link to a safe place.
//!
//! Dijkstra's search spreads from the edge of the exposed floor inwards. It steps between neighbouring cells whatever
//! their heights, and along every link, so that no player has a shorter way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use waysmith_level::{Link, LinkKind};

use super::inspection::Inspection;
use crate::survey::{NodeId, SPACING, cells_around};

/// A path in eight directions is at most this much longer than the straight line.
const GRID_DETOUR: f32 = 1.09;
/// Floors in neighbouring cells count as joined up to this difference in height.
const HIGHEST_STEP: f32 = 128.0;

pub struct ExposureSearch<'a> {
    inspection: &'a Inspection<'a>,
    /// The other ends of the links at each waypoint's node, each with the distance that the player has to cover.
    linked: FxHashMap<NodeId, Vec<(NodeId, f32)>>,
}

impl<'a> ExposureSearch<'a> {
    pub fn new(inspection: &'a Inspection<'a>) -> Self {
        let mut linked = FxHashMap::<_, Vec<_>>::default();
        for link in &inspection.level.links {
            let [from, to] = [link.from, link.to].map(|end| inspection.waypoint_nodes[end.index()]);
            let distance = distance_covered(inspection, link);
            linked.entry(from).or_default().push((to, distance));
            linked.entry(to).or_default().push((from, distance));
        }
        Self { inspection, linked }
    }

    /// One bound for each link. `cost_at` gives the least cost of a unit of distance, which is 0 in safe places.
    pub fn least_costs(&self, links: &[&Link], cost_at: impl Fn(Vec3) -> f32) -> Vec<f32> {
        let ends = |link: &Link| [link.from, link.to].map(|end| self.inspection.waypoint_nodes[end.index()]);
        let rates = self.flood(links.iter().flat_map(|link| ends(link)).collect(), &cost_at);
        let to_safety = self.costs_to_safety(&rates);
        let of_link = |link: &&Link| {
            let (from, to) = self.inspection.level.ends(link);
            let distance = distance_covered(self.inspection, link);
            let samples = (distance / SPACING).ceil().max(1.0);
            let rate_sum: f32 =
                (0..samples as u32).map(|it| cost_at(from.lerp(to, (it as f32 + 0.5) / samples))).sum();
            let at_ends: f32 = ends(link).iter().filter_map(|node| to_safety.get(node)).sum();
            (at_ends + rate_sum * distance / samples) / GRID_DETOUR
        };
        links.iter().map(of_link).collect()
    }

    /// The cost of a unit of distance at each exposed node that is joined to `open`, and at the safe ones round them.
    fn flood(&self, mut open: Vec<NodeId>, cost_at: impl Fn(Vec3) -> f32) -> FxHashMap<NodeId, f32> {
        let mut rates = FxHashMap::default();
        while let Some(node) = open.pop() {
            if rates.contains_key(&node) {
                continue;
            }
            let rate = cost_at(self.inspection.survey.lattice[node].spot.position);
            rates.insert(node, rate);
            if rate > 0.0 {
                open.extend(
                    self.neighbours(node).map(|(next, _)| next).filter(|next| !rates.contains_key(next)),
                );
            }
        }
        rates
    }

    fn costs_to_safety(&self, rates: &FxHashMap<NodeId, f32>) -> FxHashMap<NodeId, f32> {
        let safe = rates.iter().filter(|(_, rate)| **rate == 0.0);
        // Floats that are not negative sort as their bits do.
        let mut open = BinaryHeap::from_iter(safe.map(|(node, _)| Reverse((0, *node))));
        let mut costs = FxHashMap::default();
        while let Some(Reverse((cost, node))) = open.pop() {
            if costs.contains_key(&node) {
                continue;
            }
            let cost = f32::from_bits(cost);
            costs.insert(node, cost);
            for (next, distance) in self.neighbours(node).filter(|(next, _)| !costs.contains_key(next)) {
                if let Some(rate) = rates.get(&next) {
                    open.push(Reverse(((cost + distance * rate.min(rates[&node])).to_bits(), next)));
                }
            }
        }
        costs
    }

    fn neighbours(&self, node: NodeId) -> impl Iterator<Item = (NodeId, f32)> {
        let lattice = &self.inspection.survey.lattice;
        let offset = move |other: NodeId| lattice[other].spot.position - lattice[node].spot.position;
        let around = cells_around(lattice[node].cell, 1).flat_map(|cell| lattice.in_cell(cell));
        let near = around
            .filter(move |other| offset(*other).z.abs() <= HIGHEST_STEP)
            .chain(lattice[node].neighbours());
        let linked = self.linked.get(&node).into_iter().flatten().copied();
        near.map(move |other| (other, offset(other).xy().length())).chain(linked)
    }
}

/// A player who is teleported, thrown or carried may take next to no time.
fn distance_covered(inspection: &Inspection, link: &Link) -> f32 {
    let (from, to) = inspection.level.ends(link);
    match link.kind {
        LinkKind::Teleport | LinkKind::Push | LinkKind::Lift => 0.0,
        _ => from.xy().distance(to.xy()),
    }
}
