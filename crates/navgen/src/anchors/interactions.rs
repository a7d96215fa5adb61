//! Interaction spots: where a player stands to use, shoot or touch a button, door, trigger, charger or box.
//! A target gets one spot in each room that has it in reach, and each spot is proved.

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use waysmith_level::Activation;
use waysmith_map::Bounds;
use waysmith_physics::{BaseStates, SightCache, World};
use waysmith_sim::{DEEPEST_FALL, GroundProbe, JumpEnvelope, MapWorld, Medium, Spot, Target};

use super::anchor::{Anchor, AnchorKind};
use crate::ends::feet_touching;
use crate::survey::{LatticeNode, Leap, NodeId, SPACING, StraightFall, Survey, falls_from};

/// A zone with fewer nodes is a ledge or a table, and gets a spot only if no room does.
const SMALLEST_ROOM: u32 = 40;
const MAX_SPOTS_IN_EXIT: usize = 16;
/// So many of the nodes nearest to a goal in mid-air are tried for a running jump.
const MAX_TAKE_OFFS: usize = 4000;
/// When every spot needs some state, this many are compared for the one that needs least.
const MAX_COMPARED: usize = 16;

/// The spots of all targets that want a waypoint, each with the index of its target.
pub fn spots(
    map_world: &MapWorld,
    survey: &Survey,
    targets: &[Target],
    placed: &[Anchor],
) -> Vec<(usize, Spot)> {
    targets
        .par_iter()
        .enumerate()
        .filter(|(_, target)| target.wants_waypoint)
        .flat_map_iter(|(index, target)| {
            let spots = SpotSearch::new(map_world.world(), survey, target).run(placed);
            spots.into_iter().map(move |spot| (index, spot))
        })
        .collect()
}

/// For a trigger with no floor in it, the nearest spot from which a player jumps or falls into it alive.
pub fn take_off(map_world: &MapWorld, survey: &Survey, target: &Target) -> Option<Spot> {
    if !target.is_volume() {
        return None;
    }
    let (world, lattice) = (map_world.world(), &survey.lattice);
    let probe = GroundProbe::new(world);
    let rise = JumpEnvelope::new(&world.profile, false).rise;
    let jumps_into_it = |feet: Vec3| {
        let apex = world.sweep(probe.standing, feet, Vec3::Z * (rise - probe.crouched.height() / 2.0)).end;
        target.is_touched(probe.standing, &[feet, apex])
    };
    let falls_into_it = |StraightFall { start, landing }| {
        let depth = (start.z - target.bounds.max.z).max(0.0);
        target.is_touched(probe.crouched, &[start, landing.position])
            && !world.effects(probe.crouched, start, Vec3::NEG_Z * depth).is_lethal()
    };
    let gets_there = |node: &&LatticeNode| {
        jumps_into_it(node.spot.position)
            || node.boundary_sides().flat_map(|side| falls_from(&probe, node, side)).any(falls_into_it)
    };
    let at_start = world.based_on(BaseStates::Start);
    let leap = Leap {
        world: &at_start,
        envelope: JumpEnvelope::new(&world.profile, true),
        volume: target.bounds,
        reach: 0.0,
    };
    let leaps_there = |node: &&LatticeNode| {
        node.boundary_sides().next().is_some()
            && leap.works_from(node.spot.position, |rise| leap.envelope.reach(rise))
    };
    let mut bounds = target.surroundings(world).grown(Vec3::splat(rise)).union(leap.surroundings());
    bounds.max.z += DEEPEST_FALL;
    let mut nodes = Vec::from_iter(
        lattice.nodes.iter().filter(|it| bounds.nearest(it.spot.position) == it.spot.position),
    );
    nodes.sort_by_key(|node| node.spot.position.distance(target.bounds.centre()).to_bits());
    let nodes = nodes.iter().copied();
    nodes
        .clone()
        .find(gets_there)
        .or_else(|| nodes.take(MAX_TAKE_OFFS).find(leaps_there))
        .map(|node| node.spot)
}

/// The search for one target's spots.
struct SpotSearch<'a> {
    probe: GroundProbe<'a>,
    survey: &'a Survey,
    target: &'a Target,
    /// Every spot from which the target is in reach lies in this box.
    bounds: Bounds,
    spots: Vec<Spot>,
    /// The zones that have a spot.
    served: FxHashSet<u32>,
}

impl<'a> SpotSearch<'a> {
    fn new(world: &'a World, survey: &'a Survey, target: &'a Target) -> Self {
        Self {
            probe: GroundProbe::new(world),
            survey,
            target,
            bounds: target.surroundings(world),
            spots: Vec::new(),
            served: FxHashSet::default(),
        }
    }

    fn run(mut self, placed: &[Anchor]) -> Vec<Spot> {
        if self.target.means != Activation::Shoot {
            self.reuse_anchors(placed);
        }
        // Both sides of a door are all that it needs.
        if self.target.is_door && self.spots.len() > 1 {
            return self.spots;
        }
        let nodes = self.ranked_nodes();
        self.add_one_for_each_room(&nodes);
        if self.target.is_volume() && self.target.means == Activation::Touch {
            self.add_spots_at_walls();
        }
        if self.spots.is_empty() {
            self.spots.extend(self.spot_with_fewest_needs(&nodes));
        }
        self.spots
    }

    fn is_in_bounds(&self, spot: &Spot) -> bool {
        self.bounds.touches(&Bounds::around([spot.position]))
    }

    /// Whether the target is proved from a spot, and needs no state beyond those in which both exist.
    fn is_proved_from(&self, spot: &Spot, node: NodeId) -> bool {
        self.target
            .prove(self.probe.world, spot)
            .is_some_and(|(_, needs)| self.survey.zones.needs(node).and(&self.target.when).implies(&needs))
    }

    /// Takes the spots that will get a waypoint anyway.
    fn reuse_anchors(&mut self, placed: &[Anchor]) {
        let mut near: Vec<&Anchor> =
            placed.iter().filter(|anchor| anchor.is_essential && self.is_in_bounds(&anchor.spot)).collect();
        near.sort_by_key(|anchor| anchor.spot.position.distance(self.target.bounds.centre()).to_bits());
        for anchor in near {
            let Some(node) = self.survey.node_under(&self.probe, &anchor.spot) else { continue };
            if !self.is_proved_from(&anchor.spot, node) {
                continue;
            }
            let is_side_of_door = self.target.is_door
                && matches!(anchor.kind, AnchorKind::PairStart { ride: None } | AnchorKind::PairEnd);
            if self.served.insert(self.survey.zones.zone(node)) || is_side_of_door {
                self.spots.push(anchor.spot);
            }
        }
    }

    /// The nodes from which the target may be in reach, best first.
    fn ranked_nodes(&self) -> Vec<NodeId> {
        let Survey { lattice, zones, first_beyond_boxes, .. } = self.survey;
        let is_floor = |id: &NodeId| lattice[*id].spot.medium != Medium::Ladder;
        let mut nodes: Vec<NodeId> = if self.target.means == Activation::Shoot {
            // A gun's range is so large that `Lattice::within` would only sample it.
            let clear = self.probe.world.based_on(BaseStates::Clear);
            let mut cache = SightCache::default();
            lattice
                .ids()
                .filter(|id| self.is_in_bounds(&lattice[*id].spot) && is_floor(id))
                .filter(|id| self.target.may_be_seen(&clear, &lattice[*id].spot, &mut cache))
                .collect()
        } else {
            lattice.within(self.bounds).filter(is_floor).collect()
        };
        nodes.sort_by_cached_key(|id| {
            let node = &lattice[*id];
            let blocked_sides = node.adjacent.iter().filter(|side| side.is_none()).count() as f32;
            let distance = (self.target.bounds.centre() - node.spot.position).xy().length();
            let penalty = (distance - self.target.best_distance()).abs()
                + 12.0 * blocked_sides
                + 32.0 * f32::from(node.spot.is_low);
            (
                id >= first_beyond_boxes,
                zones.zone_size(*id) < SMALLEST_ROOM,
                zones.needs(*id).entries().len(),
                penalty as u32,
            )
        });
        nodes
    }

    fn add_one_for_each_room(&mut self, nodes: &[NodeId]) {
        let Survey { lattice, zones, .. } = self.survey;
        for &node in nodes {
            let spot = lattice[node].spot;
            // The only part of an exit that players get to may be the smallest.
            let is_part_of_exit = self.target.is_exit && self.spots.len() < MAX_SPOTS_IN_EXIT;
            let wants_own_spot = (zones.zone_size(node) >= SMALLEST_ROOM || is_part_of_exit)
                && zones.is_unconditional(node)
                && self.target.is_control();
            if (self.spots.is_empty() || wants_own_spot)
                && !self.served.contains(&zones.zone(node))
                && self.is_proved_from(&spot, node)
                && self.probe.with_support(&spot, |probe| probe.has_floor_under_centre(&spot))
            {
                self.served.insert(zones.zone(node));
                self.spots.push(spot);
            }
        }
    }

    /// A trigger that stands only a little out of a wall or a door lies between that and the last row of nodes.
    fn add_spots_at_walls(&mut self) {
        let Survey { lattice, zones, .. } = self.survey;
        let at_start = self.probe.world.based_on(BaseStates::Start);
        let probe = GroundProbe::new(&at_start);
        let wanted = feet_touching(self.target.bounds, probe.standing);
        let mut nodes = Vec::from_iter(lattice.within(wanted.grown(Vec3::new(SPACING, SPACING, 0.0))));
        nodes.sort_by_key(|id| lattice[*id].spot.position.distance(self.target.bounds.centre()).to_bits());
        for node in nodes {
            let wants_spot =
                self.spots.is_empty() || (self.target.is_control() && zones.zone_size(node) >= SMALLEST_ROOM);
            if !wants_spot || !zones.is_unconditional(node) || self.served.contains(&zones.zone(node)) {
                continue;
            }
            let from = lattice[node].spot;
            let way = (wanted.grown(Vec3::splat(-4.0)).nearest(from.position) - from.position).with_z(0.0);
            let wall = at_start.sweep(probe.hull(&from), from.position + Vec3::Z, way).end;
            if let Ok(spot) = probe.stride(&from, wall.move_towards(from.position, 0.25).xy())
                && self.is_proved_from(&spot, node)
            {
                self.served.insert(zones.zone(node));
                self.spots.push(spot);
            }
        }
    }

    fn spot_with_fewest_needs(&self, nodes: &[NodeId]) -> Option<Spot> {
        nodes
            .iter()
            .map(|node| self.survey.lattice[*node].spot)
            .filter_map(|spot| Some((spot, self.target.prove(self.probe.world, &spot)?.1)))
            .take(MAX_COMPARED)
            .min_by_key(|(_, needs)| needs.entries().len())
            .map(|(spot, _)| spot)
    }
}
