//! Filling the gaps of a nav mesh with the areas of a generated one.

use glam::{Vec2, Vec3, Vec3Swizzles};
use itertools::{Itertools, iproduct};
use waysmith_level::{EdgeMove, GraphEdge, WaypointGraph};
use waysmith_packs::nav::{NavArea, NavFile};

use super::builder::RepairBuilder;
use crate::audit::area_index::AreaIndex;
use crate::audit::components::Components;

const SAMPLE_SPACING: f32 = 16.0;
/// The games' own meshes end up to a cell of 25 before a wall, and that is no gap.
const MARGIN: f32 = 28.0;
const STEP: f32 = 18.0;

/// The areas of a mesh that stay. They are the first nodes of the repaired graph.
pub struct KeptAreas<'a> {
    pub mesh: &'a AreaIndex<'a>,
    /// In ascending order.
    pub indices: &'a [usize],
}

impl KeptAreas<'_> {
    /// The distance to the nearest kept area, and its node.
    fn nearest(&self, feet: Vec3) -> Option<(f32, usize)> {
        let near = self
            .mesh
            .around(feet)
            .filter_map(|(index, distance)| Some((distance, self.indices.binary_search(&index).ok()?)));
        near.min_by_key(|(distance, own)| (distance.to_bits(), *own))
    }

    pub fn at(&self, feet: Vec3) -> Option<usize> {
        self.nearest(feet).map(|(_, own)| own)
    }

    /// Cuts each area of `filler` that is added down to what it adds. `filling` is its graph.
    pub(super) fn fill(&self, builder: &mut RepairBuilder, filler: &mut NavFile, filling: &WaypointGraph) {
        let parts = Components::new(self.indices.len(), builder.graph.edges.iter().map(|edge| edge.ends))
            .component_of;
        let are_apart =
            |[a, b]: [usize; 2]| a != b && parts.get(a).is_none_or(|part| parts.get(b) != Some(part));
        let (whole, mut added) = (filler.areas.clone(), Vec::new());
        for (index, area) in filler.areas.iter_mut().enumerate() {
            let (gap, overlapping) = self.lay_over(area);
            if let Some(gap) = gap {
                area.shrink(gap);
            }
            added.push(gap.map(|_| builder.add(filling, index)));
            // Areas that lie on one rectangle of floor can be walked between.
            let overlapping = overlapping.into_iter().map(|own| (own, self.mesh.areas[self.indices[own]]));
            for [(a, from), (b, to)] in overlapping
                .chain(added[index].map(|new| (new, &*area)))
                .permutations(2)
                .map(|it| [it[0], it[1]])
            {
                if are_apart([a, b]) && adjoin(from, to) {
                    builder.graph.edges.push(GraphEdge { ends: [a, b], motion: EdgeMove::default() });
                }
            }
        }
        for edge in &filling.edges {
            let [from, to] = edge.ends.map(|end| &whole[end]);
            let crossing = from.portal_to(to);
            let place = |end: usize| {
                let (index, inwards) =
                    (edge.ends[end], crossing.outwards * [-SAMPLE_SPACING, SAMPLE_SPACING][end]);
                let feet = whole[index].nearest(crossing.ends[end].xy() + inwards);
                let is_on_new = |_: &usize| filler.areas[index].nearest(feet.xy()).distance(feet) < 1.0;
                added[index].filter(is_on_new).or_else(|| self.at(feet))
            };
            if let Some(ends) = place(0).zip(place(1)).map(<[usize; 2]>::from).filter(|ends| are_apart(*ends))
            {
                if edge.motion.climbs_ladder {
                    for end in 0..2 {
                        builder.points[ends[end]][1] = Some(whole[edge.ends[end]].id);
                    }
                }
                builder.graph.edges.push(GraphEdge { ends, ..*edge });
            }
        }
    }

    /// The bounds of an area's uncovered part, unless that is a mere margin, and the kept areas that overlap it.
    fn lay_over(&self, area: &NavArea) -> (Option<[Vec2; 2]>, Vec<usize>) {
        let [min, max] = area.corners();
        let counts = ((max - min) / SAMPLE_SPACING).as_uvec2();
        let samples = iproduct!(0..counts.x, 0..counts.y)
            .map(|(x, y)| min + (Vec2::new(x as f32, y as f32) + 0.5) * SAMPLE_SPACING);
        let samples = samples.map(|point| (point, self.nearest(area.nearest(point)))).collect_vec();
        let beyond = |floor: f32| {
            samples.iter().filter(move |(_, near)| near.is_none_or(|(distance, _)| distance > floor))
        };
        let around = |[low, high]: [Vec2; 2], (point, _): &(Vec2, _)| [low.min(*point), high.max(*point)];
        let gap = beyond(MARGIN).next().map(|_| {
            let [low, high] = beyond(0.0).fold([Vec2::MAX, Vec2::MIN], around);
            [low - SAMPLE_SPACING / 2.0, high + SAMPLE_SPACING / 2.0]
        });
        (
            gap,
            samples
                .iter()
                .filter_map(|(_, near)| near.filter(|(distance, _)| *distance == 0.0))
                .map(|(_, own)| own)
                .unique()
                .collect(),
        )
    }
}

fn adjoin(from: &NavArea, to: &NavArea) -> bool {
    // The two may be of different meshes, in which ids mean different areas.
    let mut unlisted = to.clone();
    unlisted.id = 0;
    let crossing = from.portal_to(&unlisted);
    let offset = crossing.ends[1] - crossing.ends[0];
    crossing.width > 0.0 && offset.xy().length() <= MARGIN && offset.z.abs() <= STEP
}
