//! Ladders that players get near and cannot use.

use glam::{IVec2, Vec3, Vec3Swizzles};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};
use waysmith_game::{EntityRole, Hull};
use waysmith_level::{EntityRef, WaypointId};
use waysmith_map::{Bounds, Contents};
use waysmith_sim::{Medium, Spot};

use super::{Inspection, JumpReach};
use crate::survey::{NodeId, cells_around, ladders};

/// Round a line that climbers follow. Lines whose spaces touch are the sides or lengths of one ladder.
const ROOM: Vec3 = Vec3::new(24.0, 24.0, 8.0);
/// Floor this near to a ladder is meant to lead onto it.
const APPROACH: Vec3 = Vec3::new(32.0, 32.0, 160.0);
/// A ladder that is no longer than this need not lead anywhere.
const SHORTEST: f32 = 64.0;
const LONGEST_HOP: f32 = 96.0;

/// What is wrong with a ladder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LadderFault {
    /// There is no room for a player on it.
    Blocked,
    /// No move gets onto it. It begins this far above the floor.
    NoWayOn(f32),
    /// No floor lies beside it anywhere above its foot.
    NoWayOff,
}

/// A ladder with a fault.
#[derive(Clone, Debug)]
pub struct FaultyLadder {
    /// Unless it is a brush of the world.
    pub entity: Option<EntityRef>,
    /// The end that has the fault.
    pub position: Vec3,
    /// Of floor beside it.
    pub waypoint: WaypointId,
    /// What it is.
    pub fault: LadderFault,
}

impl Inspection<'_> {
    /// In the order of the map.
    pub fn faulty_ladders(&self) -> Vec<FaultyLadder> {
        let ground_probe = self.ground_probe();
        let lines = Vec::from_iter(ladders::lines(&ground_probe).map(|(bottom, top, _)| [bottom, top]));
        let spaces = lines.iter().enumerate().map(|(index, line)| {
            let Bounds { min, max } = Bounds::around(*line).grown(ROOM);
            GeomWithData::new(Rectangle::from_corners(min.to_array(), max.to_array()), index)
        });
        let (spaces, mut groups) = (RTree::bulk_load(spaces.collect()), UnionFind::new(lines.len()));
        for space in &spaces {
            for other in spaces.locate_in_envelope_intersecting(space.envelope()) {
                groups.union(space.data, other.data);
            }
        }
        let mut members = vec![Vec::new(); lines.len()];
        lines.iter().enumerate().for_each(|(index, line)| members[groups.find(index)].push(*line));
        members.iter().filter(|lines| !lines.is_empty()).filter_map(|lines| self.faulty(lines)).collect()
    }

    /// Players also strafe and jump off a ladder, which the pilot does not. So any floor counts that a crouched box
    /// gets to from it, and so does a teleport.
    fn has_way_off(&self, [bottom, top]: [Vec3; 2], lowest: f32) -> bool {
        let ground_probe = self.ground_probe();
        let (world, hull) = (ground_probe.world, ground_probe.crouched);
        let apex = world.sweep(hull, top, Vec3::Z * JumpReach::of(&world.profile).height).end;
        let heights =
            (0..=8).map(|step| bottom.lerp(top, step as f32 / 8.0)).chain([top.midpoint(apex), apex]);
        let ways = cells_around(IVec2::ZERO, 1)
            .flat_map(|way| [24.0, 48.0, LONGEST_HOP].map(|far| way.as_vec2().extend(0.0) * far));
        let mut overs = heights
            .filter(|at| at.z > lowest)
            .cartesian_product(ways.collect_vec())
            .map(|(at, way)| world.sweep(hull, at, way).end);
        // The top of the ladder's own brush is no way off it.
        let is_off_it = |spot: &Spot| {
            ground_probe.has_floor_under_centre(spot)
                || spot.position.xy().distance(top.xy()) > LONGEST_HOP / 2.0
        };
        overs.any(|over| {
            ground_probe.spot_below(over, over.z - lowest).is_some_and(|spot| is_off_it(&spot))
                || ground_probe.is_displaced_by(&world.effects(ground_probe.standing, over, Vec3::ZERO))
        })
    }

    fn faulty(&self, lines: &[[Vec3; 2]]) -> Option<FaultyLadder> {
        let (ground_probe, lattice) = (self.ground_probe(), &self.survey.lattice);
        let space = Bounds::around(lines.as_flattened().iter().copied()).grown(ROOM);
        let waist = Vec3::Z * ground_probe.crouched.height();
        let is_beside = |feet: Vec3, [bottom, top]: &[Vec3; 2]| {
            let point =
                bottom.lerp(*top, ((feet.z - bottom.z) / (top.z - bottom.z).max(1.0)).clamp(0.0, 1.0));
            // The line itself may lie in a clip or a little way in a wall, which is a fault to be found.
            let way = point.move_towards(feet, ROOM.x) - feet;
            feet.z <= top.z + ground_probe.step
                && !ground_probe.world.trace(Hull::POINT, feet + waist, way, Contents::SOLID).hit()
        };
        let beside = self
            .floor_within(space.grown(APPROACH))
            .filter(|(feet, _)| lines.iter().any(|it| is_beside(*feet, it)));
        let foot = space.centre().with_z(space.min.z + ROOM.z);
        let (feet, waypoint) = beside.min_by_key(|(feet, _)| feet.distance(foot).to_bits())?;
        let is_rung = |node: &NodeId| lattice[*node].spot.medium == Medium::Ladder;
        let is_climbed = lattice.within(space.grown(ROOM)).any(|node| is_rung(&node));
        let head = foot.with_z(space.max.z - ROOM.z);
        (head.z - feet.z.max(foot.z) > SHORTEST).then_some(())?;
        let stretches = Vec::from_iter(
            lines.iter().flat_map(|[bottom, top]| ladders::stretches(&ground_probe, *bottom, *top)),
        );
        let (position, fault) = if stretches.is_empty() {
            (foot, LadderFault::Blocked)
        } else if !is_climbed {
            (foot, LadderFault::NoWayOn(foot.z - feet.z))
        } else {
            let mut lengths = stretches.iter().flat_map(|rungs| rungs.windows(2));
            let is_left = lengths
                .any(|ends| self.has_way_off([0, 1].map(|end| ends[end].spot.position), foot.z + SHORTEST));
            (!is_left).then_some((head, LadderFault::NoWayOff))?
        };
        let is_it = |entity: &waysmith_map::Entity| {
            EntityRole::of(entity) == EntityRole::Ladder
                && space.touches(&Bounds::around([entity.vector("point0")]))
        };
        let entity =
            self.field.shapes().map.entities.iter().position(is_it).map(|index| self.field.label(index));
        Some(FaultyLadder { entity, position, waypoint, fault })
    }
}
