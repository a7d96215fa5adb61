//! Areas and connections. The games' bots steer round what is in their way, so only what no steering helps counts.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use waysmith_game::Hull;
use waysmith_level::{EdgeMove, GraphEdge};
use waysmith_packs::nav::{Area, CROUCH, Crossing, NavFile};
use waysmith_sim::{JumpReach, NodeFit, Tolerance};

use super::{Audit, Obstacle, Passage, Trial};

/// Meshes are made with a thin probe, so their areas reach up to walls.
const LEEWAY: Tolerance = Tolerance { horizontal: 24.0, vertical: 48.0 };
/// The same for a place on an area: the games' own meshes end up to a cell of 25 before a wall.
const COVERED: Tolerance = Tolerance { horizontal: 30.0, vertical: 48.0 };
/// An area's edge may be this much higher or lower than the floor there.
const HEIGHT_SLACK: f32 = 18.0;

/// The sound areas, in the order of the outline's stations.
pub struct Mesh<'a> {
    pub areas: Vec<&'a Area>,
    index: RTree<GeomWithData<Rectangle<[f32; 2]>, usize>>,
}

impl<'a> Mesh<'a> {
    pub fn new(nav: &'a NavFile) -> Self {
        let areas = Vec::from_iter(nav.areas.iter().filter(|area| area.is_sound()));
        let entries = areas.iter().enumerate().map(|(index, area)| {
            GeomWithData::new(Rectangle::from_corners(area.span()[0].into(), area.span()[1].into()), index)
        });
        Self { index: RTree::bulk_load(entries.collect()), areas }
    }

    /// Those that lie at a place or beside it, with their distances in plan.
    pub fn around(&self, feet: Vec3) -> impl Iterator<Item = (usize, f32)> {
        let space = AABB::from_corners(
            (feet.xy() - COVERED.horizontal).into(),
            (feet.xy() + COVERED.horizontal).into(),
        );
        self.index.locate_in_envelope_intersecting(space).filter_map(move |entry| {
            let offset = self.areas[entry.data].nearest(feet.xy()) - feet;
            (offset.z.abs() <= COVERED.vertical).then_some((entry.data, offset.xy().length()))
        })
    }

    pub fn under(&self, feet: Vec3) -> Option<usize> {
        self.around(feet).min_by_key(|(index, distance)| (distance.to_bits(), *index)).map(|(index, _)| index)
    }

    pub fn crossing(&self, ends: [usize; 2]) -> Crossing {
        self.areas[ends[0]].crossing(self.areas[ends[1]])
    }

    pub(super) fn trial(&self, audit: &Audit) -> Trial {
        let seats: Vec<NodeFit> = self.areas.par_iter().map(|area| best_seat(audit, area)).collect();
        let passage = |leg: &GraphEdge| match leg.ends.map(|end| seats[end]) {
            [NodeFit::Supported(_), NodeFit::Supported(to)] if !leg.motion.climbs_ladder => {
                match self.obstacle(audit, leg) {
                    Some(obstacle) => Passage::Impossible(obstacle),
                    None if to.is_low && self.areas[leg.ends[1]].attributes & CROUCH == 0 => {
                        Passage::Needs(EdgeMove { crouches: true, ..leg.motion })
                    }
                    None => Passage::Open,
                }
            }
            _ => Passage::Open,
        };
        // A slit may have room for a player at a place that was not tried.
        let misfit = |(seat, area): (&NodeFit, &&Area)| match seat {
            NodeFit::Supported(_) => None,
            NodeFit::InSolid
                if audit.field.world().fits(Hull::new(8.0, 16.0), area.centre() + Vec3::Z * HEIGHT_SLACK) =>
            {
                None
            }
            _ => Some(*seat),
        };
        Trial {
            passages: audit.sketch.legs.par_iter().map(passage).collect(),
            misfits: seats.iter().zip(&self.areas).map(misfit).collect(),
        }
    }

    fn obstacle(&self, audit: &Audit, leg: &GraphEdge) -> Option<Obstacle> {
        let Crossing { ends: [near, far], outwards, width } = self.crossing(leg.ends);
        let ([from, to], jump) = (leg.ends.map(|end| self.areas[end]), JumpReach::of(audit.source.profile));
        let lanes = [0.0, -0.25, 0.25, -0.45, 0.45].map(|share| {
            let aside = outwards.perp() * width * share;
            [from.nearest(near.xy() + aside - outwards * 8.0), to.nearest(far.xy() + aside + outwards * 8.0)]
        });
        let rise = lanes.iter().map(|[a, b]| b.z - a.z).fold(far.z - near.z, f32::min);
        let is_shut = |[a, b]: &[Vec3; 2]| {
            [20.0, 34.0, 66.0].into_iter().all(|height| {
                let z = a.z.max(b.z) + height;
                audit.field.has_wall_between(a.with_z(z), b.with_z(z))
            })
        };
        let is_afloat =
            || audit.field.world().is_in_liquid(near + Vec3::Z * audit.field.player().crouched_height);
        let obstacle = if rise > jump.height + HEIGHT_SLACK && !is_afloat() {
            Obstacle::Ledge(rise)
        } else {
            // Areas that lie apart or meet at a corner have no one line between them.
            let is_open_across =
                || (width == 0.0 || near.xy() != far.xy()) && !is_shut(&[from.centre(), to.centre()]);
            (lanes.iter().all(is_shut) && !is_open_across()).then_some(Obstacle::Wall)?
        };
        (!audit.field.has_mover_between([near, far])).then_some(obstacle)
    }
}

/// Of its middle and four more places.
fn best_seat(audit: &Audit, area: &Area) -> NodeFit {
    let [min, max] = area.span();
    let shares = [[0.5, 0.5], [0.2, 0.2], [0.8, 0.8], [0.2, 0.8], [0.8, 0.2]].map(Vec2::from);
    let mut best = NodeFit::InSolid;
    for share in shares {
        match (audit.field.fit_node(area.nearest(min + (max - min) * share), LEEWAY), best) {
            (NodeFit::Supported(stand), _) if !stand.is_low => return NodeFit::Supported(stand),
            (held @ NodeFit::Supported(_), _) | (held @ NodeFit::InAir(_), NodeFit::InSolid) => best = held,
            _ => {}
        }
    }
    best
}
