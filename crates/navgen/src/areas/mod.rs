//! Splitting the graph into the places that a person would call rooms.
//!
//! [`watershed`] gives each waypoint the floor that drains towards it, so that borders come to lie in
//! the narrows. [`merge`] merges those until only doors, one-way moves and chokepoints divide them,
//! [`split`] splits what is left too large, and [`names`] calls each after what is in it.
//! After edits, waypoints [`inherit`](mod@inherit) the areas that they had.

mod inherit;
mod merge;
mod names;
mod split;
mod watershed;

use glam::Vec3;
pub use inherit::inherit;
use merge::Regions;
use waysmith_game::Profile;
use waysmith_level::{Level, LinkKind, MOST_AREAS, Need, Tag};
use waysmith_map::Bounds;
use waysmith_sim::Medium;

use crate::anchors::AreaWish;
use crate::sparsify::Thinned;
use crate::survey::{Lattice, NodeId, Survey};

/// How far an author's position may be from the floor that it means: aside, below, and above.
const WISH_REACH: (f32, f32, f32) = (64.0, 512.0, 24.0);

#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub survey: &'a Survey,
    pub thinned: &'a Thinned,
    /// For each waypoint.
    pub nodes: &'a [NodeId],
}

/// Fills in the level's areas, and returns for each lattice node the index of the waypoint that has it.
pub fn assign(
    level: &mut Level,
    ground: Ground,
    barred: &[bool],
    wishes: &[AreaWish],
    profile: &Profile,
) -> Vec<u32> {
    let owners = watershed::owners(level, ground);
    let mut regions = Regions::new(level.waypoints.len());
    watershed::measure(ground, &owners, &mut regions);
    for (link, is_barred) in level.links.iter().zip(barred) {
        let [from, to] = [link.from, link.to].map(|end| ground.survey.zones.zone(ground.nodes[end.index()]));
        let is_withheld =
            |need: &Need| matches!(need, Need::Team { .. }) || (from != to && !level.is_met_at_start(need));
        let separates_areas = match link.kind {
            LinkKind::Teleport | LinkKind::Lift | LinkKind::Climb => true,
            LinkKind::Walk
            | LinkKind::Crouch
            | LinkKind::Jump
            | LinkKind::CrouchJump
            | LinkKind::Drop
            | LinkKind::Ladder
            | LinkKind::Swim
            | LinkKind::Push => false,
        };
        let is_cut = *is_barred || separates_areas || link.needs.iter().any(is_withheld);
        regions.link(link.from.index(), link.to.index(), !is_cut);
        let media =
            [link.from, link.to].map(|end| ground.survey.lattice[ground.nodes[end.index()]].spot.medium);
        if media == [Medium::Afloat, Medium::Submerged] && !is_cut {
            regions.mark_dive(link.from.index(), link.to.index());
        }
    }
    for [a, b] in level.doors.iter().filter_map(|door| door.sides) {
        regions.keep_apart(a.index(), b.index());
    }
    for (index, _) in level.waypoints.iter().enumerate().filter(|(_, at)| at.tags.iter().any(is_worth_a_room))
    {
        regions.mark_worthy(index);
    }
    let floors: Vec<Vec<NodeId>> = wishes.iter().map(|wish| floors_at(level, ground, &wish.places)).collect();
    let split = |merged: Regions, groups: &[Vec<usize>]| match split::of(level, &merged.numbers(), groups) {
        Some(claims) => regions.clone().with_claims(claims).merged(MOST_AREAS),
        None => merged,
    };
    let rooms = regions.clone().merged(MOST_AREAS);
    let sites = split::sites(level, &rooms.numbers());
    let rooms = split(rooms, &sites);
    let room_of = rooms.numbers();
    // One waypoint's share may reach into every corner of its room.
    let nearest = |node: &NodeId| {
        let (owner, place) = (owners[node.index()] as usize, ground.survey.lattice[*node].spot.position);
        let in_room = (0..room_of.len()).filter(|waypoint| room_of[*waypoint] == room_of[owner]);
        in_room.min_by_key(|waypoint| level.waypoints[*waypoint].position.distance(place).to_bits())
    };
    let wished: Vec<Vec<usize>> =
        floors.iter().map(|nodes| nodes.iter().filter_map(nearest).collect()).collect();
    let mut regions = split(rooms, &wished);
    wished.iter().flat_map(|waypoints| waypoints.windows(2)).for_each(|pair| regions.unite(pair[0], pair[1]));

    let numbers = regions.numbers();
    level.waypoints.iter_mut().zip(&numbers).for_each(|(waypoint, area)| waypoint.area = *area);
    let drops = level.links.iter().filter(|link| link.kind == LinkKind::Drop).map(|link| link.from.index());
    let ledges = drops.filter(|from| regions.is_in_scrap(*from)).map(|from| numbers[from]);
    let chosen = (wished.iter().zip(wishes))
        .filter_map(|(waypoints, wish)| Some((numbers[*waypoints.first()?], wish.name.as_deref()?)));
    level.areas = names::areas(level, profile, ledges, chosen);
    owners
}

fn is_worth_a_room(tag: &Tag) -> bool {
    use Tag::{Button, Exit, Goal, Objective, Spawn};
    tag.pickup_class().is_some()
        || matches!(tag, Spawn { .. } | Goal | Exit { .. } | Objective { .. } | Button { .. })
}

/// Places with no floor are noted in the level.
fn floors_at(level: &mut Level, ground: Ground, places: &[Vec3]) -> Vec<NodeId> {
    let floor = |place: &Vec3| {
        let node =
            floor_at(&ground.survey.lattice, *place, |node| ground.thinned.floor.binary_search(node).is_ok());
        level.omissions.unmatched_areas.extend(node.is_none().then_some(*place));
        node
    };
    places.iter().filter_map(floor).collect()
}

/// The node that an author means by a position.
pub fn floor_at(lattice: &Lattice, place: Vec3, is_floor: impl Fn(&NodeId) -> bool) -> Option<NodeId> {
    let (aside, below, above) = WISH_REACH;
    let space =
        Bounds { min: place - Vec3::new(aside, aside, below), max: place + Vec3::new(aside, aside, above) };
    let floor = lattice.within(space).filter(is_floor);
    // Floor straight below counts before a ledge to one side.
    floor.min_by_key(|node| {
        ((lattice[*node].spot.position - place) * Vec3::new(4.0, 4.0, 1.0)).length().to_bits()
    })
}
