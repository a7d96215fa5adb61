//! Areas: the parts of a level that a person would call rooms.
//!
//! In: the level's graph, the lattice with its distance field, and the areas that `MAP.toml` asks for. Out: an
//! area for each waypoint, and a name for each area.
//!
//! A [`watershed`] on the distance field gives each waypoint a basin. Basins are [`merge`]d until only doors,
//! one-way moves and chokepoints divide them. An area that holds places which should be apart is [`split`], and
//! [`names`] calls each after what is in it. After edits, waypoints [`inherit`](mod@inherit) their old areas.

mod inherit;
mod merge;
mod names;
mod split;
mod watershed;

use glam::Vec3;
use waysmith_game::Profile;
use waysmith_level::{Level, LinkKind, MAX_AREAS, Need, Tag};
use waysmith_map::Bounds;
use waysmith_sim::Medium;

pub use self::inherit::inherit;
use self::merge::RegionGraph;
use crate::anchors::AreaRequest;
use crate::floor_view::FloorView;
use crate::survey::{Lattice, NodeId};

/// Fills in the level's areas. Returns for each lattice node the index of the waypoint whose basin it is in.
pub fn assign(
    level: &mut Level,
    floor: FloorView,
    is_link_barred: &[bool],
    requests: &[AreaRequest],
    profile: &Profile,
) -> Vec<u32> {
    let basins = watershed::basins(level, floor);
    let unmerged = region_graph(level, floor, &basins, is_link_barred);
    // An area is split by merging again from the start, with a partition that no merge may cross.
    let split_between = |merged: RegionGraph, groups: &[Vec<usize>]| match split::partition(
        level,
        &merged.area_numbers(),
        groups,
    ) {
        Some(parts) => unmerged.clone().with_partition(parts).merged(MAX_AREAS),
        None => merged,
    };
    let rooms = unmerged.clone().merged(MAX_AREAS);
    let sites = split::key_sites(level, &rooms.area_numbers());
    let rooms = split_between(rooms, &sites);

    let (requested, unmatched) = requested_waypoints(level, floor, &basins, &rooms.area_numbers(), requests);
    let mut regions = split_between(rooms, &requested);
    for pair in requested.iter().flat_map(|waypoints| waypoints.windows(2)) {
        regions.unite(pair[0], pair[1]);
    }
    level.omissions.unmatched_areas.extend(unmatched);

    let numbers = regions.area_numbers();
    for (waypoint, area) in level.waypoints.iter_mut().zip(&numbers) {
        waypoint.area = *area;
    }
    let drops = level.links.iter().filter(|link| link.kind == LinkKind::Drop).map(|link| link.from.index());
    let ledges = drops.filter(|from| regions.is_in_fragment(*from)).map(|from| numbers[from]);
    let given_names = requested
        .iter()
        .zip(requests)
        .filter_map(|(waypoints, request)| Some((numbers[*waypoints.first()?], request.name.as_deref()?)));
    level.areas = names::name_areas(level, profile, ledges, given_names);
    basins
}

/// The region graph before any merge, with one region for each waypoint.
fn region_graph(level: &Level, floor: FloorView, basins: &[u32], is_link_barred: &[bool]) -> RegionGraph {
    let (lattice, zones) = (&floor.survey.lattice, &floor.survey.zones);
    let mut regions = RegionGraph::new(level.waypoints.len());
    watershed::measure(floor, basins, &mut regions);
    for (link, is_barred) in level.links.iter().zip(is_link_barred) {
        let (from, to) = (link.from.index(), link.to.index());
        let nodes = [from, to].map(|end| floor.waypoint_nodes[end]);
        let changes_zone = zones.zone(nodes[0]) != zones.zone(nodes[1]);
        let divides =
            |need: &Need| matches!(need, Need::Team { .. }) || (changes_zone && !level.is_met_at_start(need));
        let is_open = !is_barred && !separates_areas(link.kind) && !link.needs.iter().any(divides);
        regions.add_link(from, to, is_open);
        if is_open && nodes.map(|node| lattice[node].spot.medium) == [Medium::Afloat, Medium::Submerged] {
            regions.mark_dive(from, to);
        }
    }
    for [a, b] in level.doors.iter().filter_map(|door| door.sides) {
        regions.keep_apart(a.index(), b.index());
    }
    for (index, waypoint) in level.waypoints.iter().enumerate() {
        if waypoint.tags.iter().any(is_point_of_interest) {
            regions.mark_point_of_interest(index);
        }
    }
    regions
}

fn separates_areas(kind: LinkKind) -> bool {
    match kind {
        LinkKind::Teleport | LinkKind::Lift | LinkKind::Climb => true,
        LinkKind::Walk
        | LinkKind::Crouch
        | LinkKind::Jump
        | LinkKind::CrouchJump
        | LinkKind::Drop
        | LinkKind::Ladder
        | LinkKind::Swim
        | LinkKind::Push => false,
    }
}

fn is_point_of_interest(tag: &Tag) -> bool {
    use Tag::{Button, Exit, Goal, Objective, Spawn};
    tag.pickup_class().is_some()
        || matches!(tag, Spawn { .. } | Goal | Exit { .. } | Objective { .. } | Button { .. })
}

/// For each request, the indices of the waypoints at its positions. Also returns the positions that have no floor.
fn requested_waypoints(
    level: &Level,
    floor: FloorView,
    basins: &[u32],
    rooms: &[u32],
    requests: &[AreaRequest],
) -> (Vec<Vec<usize>>, Vec<Vec3>) {
    let lattice = &floor.survey.lattice;
    // One basin may reach into every corner of its room, so the room's nearest waypoint is taken.
    let nearest_in_room = |node: NodeId| {
        let (room, position) = (rooms[basins[node.index()] as usize], lattice[node].spot.position);
        (0..rooms.len())
            .filter(|waypoint| rooms[*waypoint] == room)
            .min_by_key(|waypoint| level.waypoints[*waypoint].position.distance(position).to_bits())
    };
    let mut requested = vec![Vec::new(); requests.len()];
    let mut unmatched = Vec::new();
    for (request, waypoints) in requests.iter().zip(&mut requested) {
        for &position in &request.positions {
            match node_meant_by(lattice, position, |node| floor.reached.binary_search(node).is_ok()) {
                Some(node) => waypoints.extend(nearest_in_room(node)),
                None => unmatched.push(position),
            }
        }
    }
    (requested, unmatched)
}

/// The floor that a mapper means by a position, which may be high above it.
pub fn node_meant_by(
    lattice: &Lattice,
    position: Vec3,
    is_floor: impl Fn(&NodeId) -> bool,
) -> Option<NodeId> {
    let bounds =
        Bounds { min: position - Vec3::new(64.0, 64.0, 512.0), max: position + Vec3::new(64.0, 64.0, 24.0) };
    // Floor straight below is preferred to a ledge to one side.
    let weighted_distance = |node: &NodeId| {
        ((lattice[*node].spot.position - position) * Vec3::new(4.0, 4.0, 1.0)).length().to_bits()
    };
    lattice.within(bounds).filter(is_floor).min_by_key(weighted_distance)
}
