//! The spots from which buttons, doors, triggers, chargers and boxes are got at.

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use waysmith_level::Activation;
use waysmith_physics::{BaseStates, SightCache};
use waysmith_sim::{DEEPEST_FALL, GroundProbe, JumpEnvelope, MapWorld, Medium, Spot, Target};

use super::{Anchor, Purpose};
use crate::survey::{Node, NodeId, Survey, falls};

/// A zone with fewer nodes is a ledge or a table, and gets a spot only if no room does.
const SMALLEST_ROOM: u32 = 40;
/// How many spots that need something are compared for the one that needs least.
const MOST_COMPARED: usize = 16;

/// Each spot with the index of its target.
pub fn spots(field: &MapWorld, survey: &Survey, targets: &[Target], placed: &[Anchor]) -> Vec<(usize, Spot)> {
    let wanted = targets.par_iter().enumerate().filter(|(_, target)| target.wants_waypoint);
    wanted
        .flat_map_iter(|(index, target)| {
            for_target(field, survey, target, placed).into_iter().map(move |spot| (index, spot))
        })
        .collect()
}

/// For a volume with no floor in it: the spot from which a player jumps or falls through it alive.
pub fn take_off(field: &MapWorld, survey: &Survey, target: &Target) -> Option<Spot> {
    let (ground_probe, lattice) = (GroundProbe::new(field.world()), &survey.lattice);
    let (hull, rise) = (ground_probe.crouched, JumpEnvelope::new(&field.world().profile, false).rise);
    let mut space = target.surroundings(field.world()).grown(Vec3::splat(rise));
    space.max.z += DEEPEST_FALL;
    let is_made = |node: &Node| {
        let feet = node.spot.position;
        let jump =
            ground_probe.world.sweep(ground_probe.standing, feet, Vec3::Z * (rise - hull.height() / 2.0)).end;
        let falls = node.open_sides().flat_map(|side| falls(&ground_probe, node, side));
        let is_survived = |from: Vec3| {
            let depth = (from.z - target.bounds.max.z).max(0.0);
            !ground_probe.world.effects(hull, from, Vec3::NEG_Z * depth).is_lethal()
        };
        target.is_touched(ground_probe.standing, &[feet, jump])
            || falls
                .into_iter()
                .any(|(over, end)| target.is_touched(hull, &[over, end.position]) && is_survived(over))
    };
    let mut nodes =
        Vec::from_iter(lattice.within(space).filter(|_| target.is_volume()).map(|id| &lattice[id]));
    nodes.sort_by_key(|node| node.spot.position.distance(target.bounds.centre()).to_bits());
    nodes.into_iter().find(|node| is_made(node)).map(|node| node.spot)
}

/// One for each room that has the target in reach. Waypoints that there will be anyway come first.
fn for_target(field: &MapWorld, survey: &Survey, target: &Target, placed: &[Anchor]) -> Vec<Spot> {
    let (world, Survey { lattice, zones, .. }) = (field.world(), survey);
    let (ground_probe, space) = (GroundProbe::new(world), target.surroundings(world));
    let asks_nothing = |spot: &Spot, node: NodeId| {
        target
            .prove(world, spot)
            .is_some_and(|(_, needs)| zones.needs(node).and(&target.when).implies(&needs))
    };
    let (mut spots, mut served) = (Vec::new(), FxHashSet::default());

    let is_near = |anchor: &&Anchor| space.touches(&waysmith_map::Bounds::around([anchor.spot.position]));
    let mut anchors: Vec<&Anchor> = placed
        .iter()
        .filter(|anchor| anchor.is_essential && target.means != Activation::Shoot)
        .filter(is_near)
        .collect();
    anchors.sort_by_key(|anchor| anchor.spot.position.distance(target.bounds.centre()).to_bits());
    for anchor in anchors {
        let Some(node) =
            survey.node_under(&ground_probe, &anchor.spot).filter(|node| asks_nothing(&anchor.spot, *node))
        else {
            continue;
        };
        let is_at_a_door =
            target.is_door && matches!(anchor.purpose, Purpose::Before { ride: None } | Purpose::After);
        if served.insert(zones.zone(node)) || is_at_a_door {
            spots.push(anchor.spot);
        }
    }
    if spots.len() > 1 && target.is_door {
        return spots;
    }

    let mut nodes: Vec<NodeId> = match target.means {
        Activation::Shoot => lattice
            .ids()
            .filter(|id| space.touches(&waysmith_map::Bounds::around([lattice[*id].spot.position])))
            .collect(),
        _ => lattice.within(space).collect(),
    };
    nodes.retain(|id| lattice[*id].spot.medium != Medium::Ladder);
    if target.means == Activation::Shoot {
        let (clear, mut cache) = (world.based_on(BaseStates::Clear), SightCache::default());
        nodes.retain(|id| target.may_be_seen(&clear, &lattice[*id].spot, &mut cache));
    }
    nodes.sort_by_cached_key(|id| {
        let node = &lattice[*id];
        let hemmed_in = node.beside.iter().filter(|side| side.is_none()).count() as f32;
        let offset: Vec3 = target.bounds.centre() - node.spot.position;
        let awkwardness = (offset.xy().length() - target.best_distance()).abs()
            + 12.0 * hemmed_in
            + 32.0 * f32::from(node.spot.is_low);
        (
            *id >= survey.first_beyond_boxes,
            zones.size(*id) < SMALLEST_ROOM,
            zones.needs(*id).entries().len(),
            awkwardness as u32,
        )
    });
    for &node in &nodes {
        let spot = lattice[node].spot;
        let is_room = zones.size(node) >= SMALLEST_ROOM && zones.is_free(node) && target.is_control();
        let is_wanted = (spots.is_empty() || is_room) && !served.contains(&zones.zone(node));
        if is_wanted
            && asks_nothing(&spot, node)
            && ground_probe.with_support(&spot, |ground_probe| ground_probe.has_floor_under_centre(&spot))
        {
            served.insert(zones.zone(node));
            spots.push(spot);
        }
    }
    if spots.is_empty() {
        let proved = nodes
            .iter()
            .filter_map(|node| Some((target.prove(world, &lattice[*node].spot)?.1, lattice[*node].spot)));
        spots.extend(
            proved.take(MOST_COMPARED).min_by_key(|(needs, _)| needs.entries().len()).map(|(_, spot)| spot),
        );
    }
    spots
}
