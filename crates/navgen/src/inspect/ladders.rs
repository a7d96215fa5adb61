//! Ladders that players get near and cannot use. Climbing lines that touch are grouped into one ladder with
//! union-find, and each ladder is checked for room, for a move onto it, and for floor to get off to.

use glam::{IVec2, Vec3, Vec3Swizzles};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};
use waysmith_game::{EntityRole, Hull};
use waysmith_level::{EntityRef, WaypointId};
use waysmith_map::{Bounds, Contents, Entity};
use waysmith_sim::{JumpReach, Medium, Spot};

use super::inspection::Inspection;
use crate::survey::{cells_around, ladders};

/// The margin around a climbing line. Lines whose margins touch are sides or sections of one ladder.
const MARGIN: Vec3 = Vec3::new(24.0, 24.0, 8.0);
/// Floor that is this near to a ladder is meant to lead onto it.
const APPROACH: Vec3 = Vec3::new(32.0, 32.0, 160.0);
/// A ladder that is no longer than this need not lead anywhere.
const SHORTEST_LADDER: f32 = 64.0;
/// How far a player gets by jumping off a ladder.
const LONGEST_DISMOUNT: f32 = 96.0;

/// The bottom and top of a climbing line.
type Segment = [Vec3; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LadderFault {
    /// There is no room for a player on the ladder.
    Blocked,
    /// No move gets onto the ladder, which begins this far above the floor.
    NoWayOn(f32),
    /// There is no floor beside the ladder anywhere above its foot.
    NoWayOff,
}

#[derive(Clone, Debug)]
pub struct FaultyLadder {
    /// `None` for a world brush.
    pub entity: Option<EntityRef>,
    /// The end that has the fault.
    pub position: Vec3,
    /// The waypoint of the floor beside the ladder.
    pub waypoint: WaypointId,
    pub fault: LadderFault,
}

impl Inspection<'_> {
    /// Lists the faulty ladders in the order of the map.
    pub fn faulty_ladders(&self) -> Vec<FaultyLadder> {
        let lines = Vec::from_iter(self.probe().climbing_lines().map(|line| [line.bottom, line.top]));
        group_touching(&lines).iter().filter_map(|ladder| self.check_ladder(ladder)).collect()
    }

    fn check_ladder(&self, lines: &[Segment]) -> Option<FaultyLadder> {
        let (probe, lattice) = (self.probe(), &self.survey.lattice);
        let bounds = Bounds::around(lines.as_flattened().iter().copied()).grown(MARGIN);
        let foot = bounds.centre().with_z(bounds.min.z + MARGIN.z);
        let head = foot.with_z(bounds.max.z - MARGIN.z);
        let (floor, waypoint) = self
            .floor_within(bounds.grown(APPROACH))
            .filter(|(feet, _)| lines.iter().any(|line| self.is_beside(*feet, *line)))
            .min_by_key(|(feet, _)| feet.distance(foot).to_bits())?;
        if head.z - floor.z.max(foot.z) <= SHORTEST_LADDER {
            return None;
        }

        let sections = Vec::from_iter(
            lines.iter().flat_map(|[bottom, top]| ladders::usable_sections(&probe, *bottom, *top)),
        );
        let is_reached =
            lattice.within(bounds.grown(MARGIN)).any(|node| lattice[node].spot.medium == Medium::Ladder);
        let mut between_rungs = sections
            .iter()
            .flat_map(|rungs| rungs.windows(2))
            .map(|pair| [pair[0].spot.position, pair[1].spot.position]);
        let (position, fault) = if sections.is_empty() {
            (foot, LadderFault::Blocked)
        } else if !is_reached {
            (foot, LadderFault::NoWayOn(foot.z - floor.z))
        } else if !between_rungs.any(|segment| self.can_dismount(segment, foot.z + SHORTEST_LADDER)) {
            (head, LadderFault::NoWayOff)
        } else {
            return None;
        };
        Some(FaultyLadder { entity: self.ladder_entity(bounds), position, waypoint, fault })
    }

    /// Whether a player at `feet` is beside a climbing line, and not above it or behind a wall.
    fn is_beside(&self, feet: Vec3, [bottom, top]: Segment) -> bool {
        let probe = self.probe();
        let level = bottom.lerp(top, ((feet.z - bottom.z) / (top.z - bottom.z).max(1.0)).clamp(0.0, 1.0));
        // The ray stops short, since the line itself may lie in a wall, which is a fault to be found.
        let ray = level.move_towards(feet, MARGIN.x) - feet;
        let waist = feet + Vec3::Z * probe.crouched.height();
        feet.z <= top.z + probe.step && !probe.world.trace(Hull::POINT, waist, ray, Contents::SOLID).hit()
    }

    /// Whether a climber gets off to floor above `min_z`. Players also strafe and jump off ladders, which the
    /// prover does not. So any floor counts that a crouched hull can be swept to, and so does a teleport.
    fn can_dismount(&self, [bottom, top]: Segment, min_z: f32) -> bool {
        let probe = self.probe();
        let (world, hull) = (probe.world, probe.crouched);
        let apex = world.sweep(hull, top, Vec3::Z * JumpReach::of(&world.profile).height).end;
        let starts =
            (0..=8).map(|step| bottom.lerp(top, step as f32 / 8.0)).chain([top.midpoint(apex), apex]);
        let offsets = cells_around(IVec2::ZERO, 1).flat_map(|direction| {
            [24.0, 48.0, LONGEST_DISMOUNT].map(|distance| direction.as_vec2().extend(0.0) * distance)
        });
        // The top of the ladder's own brush does not count.
        let is_off_ladder = |spot: Spot| {
            probe.has_floor_under_centre(&spot)
                || spot.position.xy().distance(top.xy()) > LONGEST_DISMOUNT / 2.0
        };
        starts
            .filter(|start| start.z > min_z)
            .cartesian_product(offsets.collect_vec())
            .map(|(start, offset)| world.sweep(hull, start, offset).end)
            .any(|end| {
                probe.spot_below(end, end.z - min_z).is_some_and(is_off_ladder)
                    || probe.is_displaced_by(&world.effects(probe.standing, end, Vec3::ZERO))
            })
    }

    fn ladder_entity(&self, bounds: Bounds) -> Option<EntityRef> {
        let is_it = |entity: &Entity| {
            EntityRole::of(entity) == EntityRole::Ladder
                && bounds.touches(&Bounds::around([entity.vector("point0")]))
        };
        self.map_world.shapes().map.entities.iter().position(is_it).map(|index| self.map_world.label(index))
    }
}

fn group_touching(lines: &[Segment]) -> Vec<Vec<Segment>> {
    let entry = |(index, line): (usize, &Segment)| {
        let Bounds { min, max } = Bounds::around(*line).grown(MARGIN);
        GeomWithData::new(Rectangle::from_corners(min.to_array(), max.to_array()), index)
    };
    let tree = RTree::bulk_load(lines.iter().enumerate().map(entry).collect());
    let mut sets = UnionFind::new(lines.len());
    for line in &tree {
        for other in tree.locate_in_envelope_intersecting(line.envelope()) {
            sets.union(line.data, other.data);
        }
    }
    let mut groups = vec![Vec::new(); lines.len()];
    for (index, line) in lines.iter().enumerate() {
        groups[sets.find(index)].push(*line);
    }
    groups.retain(|group| !group.is_empty());
    groups
}
