//! Floor that players never leave. This works on the survey and not on the waypoints, which leave small places out
//! and know nothing of dying. It hopes for the best in every leap out, and proves a way in.

use glam::Vec3;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use waysmith_level::WaypointId;
use waysmith_physics::BaseStates;
use waysmith_sim::{DEEPEST_FALL, Landing};

use super::Inspection;
use crate::survey::{LinkCandidate, NodeId, falls, is_survivable};

/// Of the leaps into one pit.
const MOST_TRIES: usize = 64;
/// A leap that is no longer than this is a mere step over the edge, which shows the way in best.
const STEP_OFF: f32 = 48.0;

/// Floor that players neither leave nor die on.
#[derive(Clone, Debug)]
pub struct Pit {
    /// All its places, 16 apart.
    pub floor: Vec<Vec3>,
    /// The waypoint of the floor that players come from.
    pub waypoint: WaypointId,
    /// Where they leave that, and where they land.
    pub way_in: [Vec3; 2],
    /// A teleport or a push takes them.
    pub is_by_trigger: bool,
}

impl Inspection<'_> {
    /// Those that have no way to a waypoint that is safe. `distance` tells how far players have to go to a waypoint,
    /// if they get there, and the nearest way in is given.
    pub fn pits(
        &self,
        is_safe: impl Fn(WaypointId) -> bool,
        distance: impl Fn(WaypointId) -> Option<f32>,
    ) -> Vec<Pit> {
        let (lattice, survey) = (&self.survey.lattice, &self.survey);
        let mut is_left = Vec::from_iter(self.owners.iter().map(|owner| owner.is_some_and(&is_safe)));
        let doubtful = lattice.ids().filter(|node| !is_left[node.index()]).collect_vec();
        let touching =
            survey.leaps.iter().filter(|leap| !is_left[leap.from.index()] || !is_left[leap.to.index()]);
        let inward: FxHashMap<NodeId, Vec<&LinkCandidate<NodeId>>> =
            FxHashMap::from_iter(touching.into_group_map_by(|leap| leap.to));
        let sources = |node: NodeId| {
            inward.get(&node).into_iter().flatten().map(|leap| leap.from).chain(lattice[node].neighbours())
        };
        let mark = |is_left: &mut [bool], mut open: Vec<NodeId>| {
            while let Some(node) = open.pop() {
                is_left[node.index()] = true;
                open.extend(
                    sources(node).filter(|source| !std::mem::replace(&mut is_left[source.index()], true)),
                );
            }
        };
        let beside = doubtful.iter().flat_map(|node| lattice[*node].neighbours());
        let rims = inward.keys().copied().chain(beside).filter(|node| is_left[node.index()]).collect();
        mark(&mut is_left, rims);
        for &node in &doubtful {
            if !is_left[node.index()] && self.offers_an_end(node) {
                mark(&mut is_left, vec![node]);
            }
        }
        let trapped = doubtful.into_iter().filter(|node| !is_left[node.index()]).collect_vec();
        let mut groups = petgraph::unionfind::UnionFind::new(is_left.len());
        for &node in &trapped {
            sources(node)
                .filter(|other| !is_left[other.index()])
                .for_each(|other| _ = groups.union(node.index(), other.index()));
        }
        let groups = trapped.into_iter().into_group_map_by(|node| groups.find(node.index()));
        // On or under something that moves, players are moved or crushed.
        let is_still = |nodes: &Vec<NodeId>| nodes.iter().any(|node| survey.zones.is_free(*node));
        let pits = groups.into_values().filter(is_still).sorted().filter_map(|nodes| {
            let ways_in = nodes
                .iter()
                .filter_map(|node| inward.get(node))
                .flatten()
                .filter(|leap| is_left[leap.from.index()]);
            let ways_in = ways_in.filter_map(|leap| {
                let waypoint = self.owners[leap.from.index()]?;
                let is_jump = lattice[leap.from].spot.flat_distance(&lattice[leap.to].spot) > STEP_OFF;
                Some(((is_jump, distance(waypoint)?.to_bits()), waypoint, *leap))
            });
            let mut ways_in = ways_in.sorted_by_key(|(rank, ..)| *rank).take(MOST_TRIES);
            let (_, waypoint, leap) = ways_in
                .find(|(.., it)| it.is_possible(self.field, lattice, it.from, &lattice[it.to].spot))?;
            let place = |node: NodeId| lattice[node].spot.position;
            let (floor, way_in) =
                (nodes.iter().copied().map(place).collect(), [leap.from, leap.to].map(place));
            Some(Pit { floor, waypoint, way_in, is_by_trigger: leap.via.is_some() })
        });
        pits.collect()
    }

    /// Whether a player can die on the floor of some waypoints, or be moved from there.
    pub fn offers_an_end_round(&self, is_among: impl Fn(WaypointId) -> bool) -> bool {
        let mut nodes =
            self.survey.lattice.ids().filter(|node| self.owners[node.index()].is_some_and(&is_among));
        nodes.any(|node| self.offers_an_end(node))
    }

    /// Whether a player can die at the node or beside it, or be moved from there, in any state of the wiring. Floor
    /// under the terrain is out of the map, which is another fault.
    fn offers_an_end(&self, node: NodeId) -> bool {
        let (ground_probe, own) = (self.ground_probe(), &self.survey.lattice[node]);
        let spot = &own.spot;
        let (world, every) = (ground_probe.world, ground_probe.world.based_on(BaseStates::Every));
        let acts = |from: Vec3, to: Vec3| {
            let effects = every.effects(ground_probe.standing, from, to - from);
            effects.damage_rate > 0.0 || ground_probe.is_displaced_by(&effects)
        };
        let is_fatal = |(over, landing): (Vec3, Landing)| {
            let depth = over.z - landing.position.z;
            let kills = |spot| !is_survivable(&ground_probe, &spot, depth);
            acts(over, landing.position)
                || depth > DEEPEST_FALL - 1.0
                || ground_probe.spot(landing).is_some_and(kills)
        };
        let is_on_a_lift = self.survey.rides.iter().any(|ride| ride.ends[0].distance(spot) < 32.0);
        is_on_a_lift
            || world.is_in_liquid(spot.position + Vec3::Z * world.profile.body.crouched_eye)
            || world.is_under_terrain(spot.position + Vec3::Z)
            || acts(spot.position, spot.position + Vec3::Z * ground_probe.step)
            || own.open_sides().flat_map(|side| falls(&ground_probe, own, side)).any(is_fatal)
    }
}
