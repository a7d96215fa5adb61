//! Filling the gaps of a mesh with the areas of a generated one.

use glam::{Vec2, Vec3, Vec3Swizzles};
use itertools::{Itertools, iproduct};
use waysmith_level::{EdgeMove, GraphEdge, WaypointGraph};
use waysmith_packs::nav::{Area, NavFile};

use super::Draft;
use crate::audit::mesh::Mesh;
use crate::audit::parts::Parts;

const SAMPLE_SPACING: f32 = 16.0;
/// The games' own meshes end up to a cell of 25 before a wall, and that is no gap.
const MARGIN: f32 = 28.0;
const STEP: f32 = 18.0;

/// The areas of a mesh that stay. They are the draft's first points.
pub struct Kept<'a> {
    pub mesh: &'a Mesh<'a>,
    /// Rising.
    pub indices: &'a [usize],
}

impl Kept<'_> {
    /// The nearest, with its distance.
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

    /// Cuts each area of `filler` that is added down to what it adds. `filling` is its outline.
    pub(super) fn fill(&self, draft: &mut Draft, filler: &mut NavFile, filling: &WaypointGraph) {
        let parts = Parts::new(self.indices.len(), draft.graph.legs.iter().map(|leg| leg.ends)).part_of;
        let are_apart =
            |[a, b]: [usize; 2]| a != b && parts.get(a).is_none_or(|part| parts.get(b) != Some(part));
        let (whole, mut added) = (filler.areas.clone(), Vec::new());
        for (index, area) in filler.areas.iter_mut().enumerate() {
            let (gap, owns) = self.lay_over(area);
            gap.into_iter().for_each(|gap| area.shrink(gap));
            added.push(gap.map(|_| draft.add(filling, index)));
            // What lies on one rectangle of floor is a walk apart.
            let owns = owns.into_iter().map(|own| (own, self.mesh.areas[self.indices[own]]));
            for [(a, from), (b, to)] in
                owns.chain(added[index].map(|new| (new, &*area))).permutations(2).map(|it| [it[0], it[1]])
            {
                if are_apart([a, b]) && adjoin(from, to) {
                    draft.graph.legs.push(GraphEdge { ends: [a, b], motion: EdgeMove::default() });
                }
            }
        }
        for leg in &filling.legs {
            let [from, to] = leg.ends.map(|end| &whole[end]);
            let crossing = from.crossing(to);
            let place = |end: usize| {
                let (index, inwards) =
                    (leg.ends[end], crossing.outwards * [-SAMPLE_SPACING, SAMPLE_SPACING][end]);
                let feet = whole[index].nearest(crossing.ends[end].xy() + inwards);
                let is_on_new = |_: &usize| filler.areas[index].nearest(feet.xy()).distance(feet) < 1.0;
                added[index].filter(is_on_new).or_else(|| self.at(feet))
            };
            if let Some(ends) = place(0).zip(place(1)).map(<[usize; 2]>::from).filter(|ends| are_apart(*ends))
            {
                if leg.motion.climbs_ladder {
                    (0..2).for_each(|end| draft.points[ends[end]][1] = Some(whole[leg.ends[end]].id));
                }
                draft.graph.legs.push(GraphEdge { ends, ..*leg });
            }
        }
    }

    /// The span of what of an area is not covered, unless that is a mere margin, and the kept ones that lie on it.
    fn lay_over(&self, area: &Area) -> (Option<[Vec2; 2]>, Vec<usize>) {
        let [min, max] = area.span();
        let counts = ((max - min) / SAMPLE_SPACING).as_uvec2();
        let samples = iproduct!(0..counts.x, 0..counts.y)
            .map(|(x, y)| min + (Vec2::new(x as f32, y as f32) + 0.5) * SAMPLE_SPACING);
        let samples = samples.map(|point| (point, self.nearest(area.nearest(point)))).collect_vec();
        let beyond = |reach: f32| {
            samples.iter().filter(move |(_, near)| near.is_none_or(|(distance, _)| distance > reach))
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

fn adjoin(from: &Area, to: &Area) -> bool {
    // The two may be of different meshes, in which ids mean different areas.
    let mut unlisted = to.clone();
    unlisted.id = 0;
    let crossing = from.crossing(&unlisted);
    let offset = crossing.ends[1] - crossing.ends[0];
    crossing.width > 0.0 && offset.xy().length() <= MARGIN && offset.z.abs() <= STEP
}
