//! A solid-leaf BSP tree over the sides of brushes, and the portals between its open leaves.

use glam::{DVec3, Vec3};

use super::fragment::{BrushFragment, Winding, classify, is_tiny};
use crate::geometry::winding::{clip, section, signed_distance};
use crate::{Bounds, MapProblem, Plane, Solid};

/// The leaf that is all of the void beyond the brushes.
pub const OUTSIDE: usize = 0;
const ROOT: usize = 1;
const MARGIN: f32 = 32.0;
/// A node with more fragments than this is halved along an axis before it is split along any side.
const MEDIAN_SPLIT_THRESHOLD: usize = 8;
/// Limits the total of fragments and polygons that are sorted into nodes.
const MAX_STEPS: usize = 40_000_000;

enum BspNodeKind {
    Open,
    Solid,
    /// An inner node, with its front child and its back child.
    Split(Plane, [usize; 2]),
}

struct BspNode {
    kind: BspNodeKind,
    /// Its parent, and the parent's plane turned so that this node lies behind it.
    parent: Option<(usize, Plane)>,
}

pub struct BspTree {
    nodes: Vec<BspNode>,
}

fn count_steps(steps: &mut usize, more: usize) -> Result<(), MapProblem> {
    *steps += more;
    MapProblem::check_limit("steps in the search for leaks", *steps, MAX_STEPS)
}

impl BspTree {
    pub fn new(solids: &[Solid]) -> Result<Self, MapProblem> {
        let open_leaf = || BspNode { kind: BspNodeKind::Open, parent: None };
        let mut tree = Self { nodes: vec![open_leaf(), open_leaf()] };
        // The first six splits cut off the outside, along a box around all the brushes.
        let whole = if solids.is_empty() { Bounds::around([Vec3::ZERO]) } else { Bounds::of_solids(solids) };
        let mut inside = ROOT;
        for plane in whole.grown(Vec3::splat(MARGIN)).planes() {
            let behind = tree.add(inside, plane);
            tree.nodes[inside].kind = BspNodeKind::Split(plane, [OUTSIDE, behind]);
            inside = behind;
        }
        let mut pending = vec![(inside, Vec::from_iter(solids.iter().filter_map(BrushFragment::of)))];
        let mut steps = 0;
        while let Some((node, fragments)) = pending.pop() {
            count_steps(&mut steps, fragments.len())?;
            let Some(sides) = fragments.iter().map(BrushFragment::unused_side).collect::<Option<Vec<_>>>()
            else {
                tree.nodes[node].kind = BspNodeKind::Solid;
                continue;
            };
            let Some(plane) = median_plane(&fragments).or(sides.get(sides.len() / 2).copied()) else {
                continue;
            };
            let mut halves = [Vec::new(), Vec::new()];
            for fragment in fragments {
                let [front, back] = fragment.split(plane);
                halves[0].extend(front);
                halves[1].extend(back);
            }
            let children = [tree.add(node, plane.flipped()), tree.add(node, plane)];
            tree.nodes[node].kind = BspNodeKind::Split(plane, children);
            pending.extend(children.into_iter().zip(halves));
        }
        Ok(tree)
    }

    fn add(&mut self, parent: usize, behind: Plane) -> usize {
        self.nodes.push(BspNode { kind: BspNodeKind::Open, parent: Some((parent, behind)) });
        self.nodes.len() - 1
    }

    pub fn leaf_at(&self, point: Vec3) -> usize {
        let mut node = ROOT;
        while let BspNodeKind::Split(plane, children) = &self.nodes[node].kind {
            node = children[usize::from(signed_distance(plane, point.as_dvec3()) < 0.0)];
        }
        node
    }

    /// For each open leaf, its open neighbours, each with the centre of the portal to it.
    pub fn portals(&self) -> Result<Vec<Vec<(usize, Vec3)>>, MapProblem> {
        let mut portals = vec![Vec::new(); self.nodes.len()];
        let mut steps = 0;
        for node in &self.nodes {
            let BspNodeKind::Split(plane, [front, back]) = node.kind else { continue };
            let boundaries = || std::iter::successors(node.parent, |(parent, _)| self.nodes[*parent].parent);
            count_steps(&mut steps, boundaries().count())?;
            let face = section(&plane, boundaries().map(|(_, boundary)| boundary));
            for (before, part) in self.open_parts(face, front, plane.normal, &mut steps)? {
                for (behind, shared) in self.open_parts(part, back, -plane.normal, &mut steps)? {
                    let middle = (shared.iter().sum::<DVec3>() / shared.len() as f64).as_vec3();
                    portals[before].push((behind, middle));
                    portals[behind].push((before, middle));
                }
            }
        }
        Ok(portals)
    }

    /// Divides a polygon on a node's boundary among the open leaves below that node, which lie `inwards` of it.
    fn open_parts(
        &self,
        polygon: Winding,
        node: usize,
        inwards: Vec3,
        steps: &mut usize,
    ) -> Result<Vec<(usize, Winding)>, MapProblem> {
        let mut parts = Vec::new();
        let mut pending = vec![(node, polygon)];
        while let Some((node, polygon)) = pending.pop() {
            count_steps(steps, 1)?;
            match &self.nodes[node].kind {
                BspNodeKind::Open if !is_tiny(&polygon) => parts.push((node, polygon)),
                BspNodeKind::Open | BspNodeKind::Solid => {}
                BspNodeKind::Split(plane, [front, back]) => match classify(plane, &polygon) {
                    [true, true] => pending
                        .extend([(*front, clip(&polygon, &plane.flipped())), (*back, clip(&polygon, plane))]),
                    [is_front, false] if is_front || plane.normal.dot(inwards) > 0.0 => {
                        pending.push((*front, polygon))
                    }
                    _ => pending.push((*back, polygon)),
                },
            }
        }
        Ok(parts)
    }

    /// Whether a segment passes through no solid leaf.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let mut pending = vec![(ROOT, from.as_dvec3(), to.as_dvec3())];
        while let Some((node, from, to)) = pending.pop() {
            match &self.nodes[node].kind {
                BspNodeKind::Open => {}
                BspNodeKind::Solid => return false,
                BspNodeKind::Split(plane, children) => {
                    let [start, end] = [from, to].map(|point| signed_distance(plane, point));
                    let [near, far] = [start, end].map(|distance| children[usize::from(distance < 0.0)]);
                    let cut = if near == far { to } else { from.lerp(to, start / (start - end)) };
                    pending.push((near, from, cut));
                    if near != far {
                        pending.push((far, cut, to));
                    }
                }
            }
        }
        true
    }
}

/// An axial plane through the median that leaves clearly fewer fragments on each side, if there is one.
fn median_plane(fragments: &[BrushFragment]) -> Option<Plane> {
    if fragments.len() <= MEDIAN_SPLIT_THRESHOLD {
        return None;
    }
    let through_middle = |axis: usize| {
        let mut ends: Vec<f32> = fragments.iter().map(|fragment| fragment.bounds.min[axis]).collect();
        let distance = *ends.select_nth_unstable_by(fragments.len() / 2, f32::total_cmp).1;
        let front = fragments.iter().filter(|fragment| fragment.bounds.max[axis] > distance).count();
        let back = ends.iter().filter(|end| **end < distance).count();
        (front.max(back), Plane { normal: Vec3::AXES[axis], distance })
    };
    let (larger, plane) = (0..3).map(through_middle).min_by_key(|(larger, _)| *larger)?;
    (larger * 8 <= fragments.len() * 7).then_some(plane)
}
