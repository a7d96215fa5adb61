//! Moves by which a player leaves the map: off an edge into the void, or under the terrain.

use glam::Vec3;
use rayon::prelude::*;
use waysmith_physics::BaseStates;
use waysmith_sim::GroundProbe;

use super::inspection::Inspection;
use crate::survey::{LatticeNode, NodeId, StraightFall, falls_from};

/// Where players are not meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OutOfBounds {
    /// Falling, with nothing below.
    Void,
    /// Under a displacement, with no route back.
    UnderTerrain,
}

#[derive(Clone, Copy, Debug)]
pub struct OutOfBoundsMove {
    pub to: OutOfBounds,
    /// The floor from which the move starts.
    pub from: Vec3,
    /// A dynamic entity prevents the move when the map starts.
    pub is_blocked_at_start: bool,
}

impl Inspection<'_> {
    /// Lists one move into the void for each lattice node that has any, and then the moves under the terrain.
    pub fn out_of_bounds_moves(&self) -> Vec<OutOfBoundsMove> {
        let (probe, lattice) = (self.probe(), &self.survey.lattice);
        let at_start = probe.world.based_on(BaseStates::Start);
        let into_void = lattice
            .nodes
            .par_iter()
            .enumerate()
            .with_min_len(1024)
            .filter(|(index, node)| {
                self.waypoint_of(NodeId::new(*index)).is_some() && borders_void(&probe, node)
            })
            .map(|(_, node)| OutOfBoundsMove {
                to: OutOfBounds::Void,
                from: node.spot.position,
                is_blocked_at_start: !node.spot.is_stable(&at_start)
                    || !borders_void(&GroundProbe::new(&at_start), node),
            });
        // A swimmer who gets under the terrain may swim back, which the lattice does not show.
        let is_dry = |from: &&Vec3| !probe.world.is_in_liquid(**from + Vec3::Z);
        let under_terrain = self.falls_under_terrain.par_iter().filter(is_dry).map(|from| OutOfBoundsMove {
            to: OutOfBounds::UnderTerrain,
            from: *from,
            is_blocked_at_start: false,
        });
        into_void.chain(under_terrain).collect()
    }
}

/// Whether a player can step off the node into an endless fall, in which no trigger kills or moves them.
fn borders_void(probe: &GroundProbe, node: &LatticeNode) -> bool {
    let is_caught = |fall: &StraightFall| {
        let effects = probe.world.effects(probe.crouched, fall.start, fall.landing.position - fall.start);
        effects.is_lethal() || probe.is_displaced_by(&effects)
    };
    node.boundary_sides()
        .flat_map(|side| falls_from(probe, node, side))
        .any(|fall| fall.is_endless() && !is_caught(&fall))
}
