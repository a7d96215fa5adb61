//! Ladders that players get near and cannot use.

use glam::Vec3;
use petgraph::unionfind::UnionFind;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};
use rustc_hash::FxHashSet;
use waysmith_level::{Label, WaypointId};
use waysmith_map::Bounds;

use super::Inspection;
use crate::footing::Medium;
use crate::survey::{NodeId, ladders};

/// Round a line that climbers follow. Lines whose spaces touch are the sides or lengths of one ladder.
const ROOM: Vec3 = Vec3::new(24.0, 24.0, 8.0);
/// Floor this near to a ladder is meant to lead onto it.
const APPROACH: Vec3 = Vec3::new(32.0, 32.0, 160.0);
/// A ladder that is no longer than this need not lead anywhere.
const SHORTEST: f32 = 64.0;

/// What is wrong with a ladder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LadderFault {
    /// There is no room for a player on it.
    Blocked,
    /// No move gets onto it. It begins this far above the floor.
    NoWayOn(f32),
    /// No move gets off it anywhere above its foot.
    NoWayOff,
}

/// A ladder with a fault.
#[derive(Clone, Debug)]
pub struct Ladder {
    /// Unless it is a brush of the world.
    pub entity: Option<Label>,
    /// The end that has the fault.
    pub position: Vec3,
    /// Of floor beside it.
    pub waypoint: WaypointId,
    /// What it is.
    pub fault: LadderFault,
}

impl Inspection<'_> {
    /// In the order of the map.
    pub fn faulty_ladders(&self) -> Vec<Ladder> {
        let footing = self.footing();
        let lines = Vec::from_iter(ladders::lines(&footing).map(|(bottom, top, _)| [bottom, top]));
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

    fn faulty(&self, lines: &[[Vec3; 2]]) -> Option<Ladder> {
        let (footing, lattice) = (self.footing(), &self.survey.lattice);
        let space = Bounds::around(lines.as_flattened().iter().copied()).grown(ROOM);
        let waist = Vec3::Z * footing.crouched.height();
        let is_beside = |feet: Vec3, [bottom, top]: &[Vec3; 2]| {
            let point =
                bottom.lerp(*top, ((feet.z - bottom.z) / (top.z - bottom.z).max(1.0)).clamp(0.0, 1.0));
            feet.z <= top.z + footing.step && self.is_line_free(feet + waist, point + waist)
        };
        let beside = self
            .floor_within(space.grown(APPROACH))
            .filter(|(feet, _)| lines.iter().any(|it| is_beside(*feet, it)));
        let foot = space.centre().with_z(space.min.z + ROOM.z);
        let (feet, waypoint) = beside.min_by_key(|(feet, _)| feet.distance(foot).to_bits())?;
        let is_rung = |node: &NodeId| lattice[*node].spot.medium == Medium::Ladder;
        let rungs = FxHashSet::from_iter(lattice.within(space.grown(ROOM)).filter(is_rung));
        let head = foot.with_z(space.max.z - ROOM.z);
        (head.z - feet.z.max(foot.z) > SHORTEST).then_some(())?;
        let (position, fault) = if !rungs.is_empty() {
            let mut ways_off =
                self.survey.leaps.iter().filter(|leap| rungs.contains(&leap.from) && !is_rung(&leap.to));
            let leads_up = ways_off.any(|leap| {
                let to = &lattice[leap.to].spot;
                to.position.z > foot.z + SHORTEST && leap.is_possible(self.field, lattice, leap.from, to)
            });
            (!leads_up).then_some((head, LadderFault::NoWayOff))?
        } else if lines.iter().all(|[bottom, top]| ladders::stretches(&footing, *bottom, *top).is_empty()) {
            (foot, LadderFault::Blocked)
        } else {
            (foot, LadderFault::NoWayOn(foot.z - feet.z))
        };
        let is_it = |entity: &waysmith_map::Entity| {
            entity.class() == "func_useableladder"
                && space.touches(&Bounds::around([entity.vector("point0")]))
        };
        let entity =
            self.field.shapes.map.entities.iter().position(is_it).map(|index| self.field.label(index));
        Some(Ladder { entity, position, waypoint, fault })
    }
}
