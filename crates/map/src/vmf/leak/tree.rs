//! A binary partition of space along the sides of brushes.

use glam::{DVec3, Vec3};

use super::polygons::{Fragment, Polygon, flipped, is_crack, sides};
use crate::polyhedron::{clip, height, section};
use crate::{Bounds, Plane, Problem, Solid};

/// The cell that is all of the void beyond the brushes.
pub const OUTSIDE: usize = 0;
const ROOT: usize = 1;
const MARGIN: f32 = 32.0;
/// With more brushes than this in a cell, it is halved before it is cut along any one's side.
const CROWD: usize = 8;
/// Fragments and polygons sorted in all.
const MOST_STEPS: usize = 40_000_000;

enum Kind {
    Open,
    Solid,
    /// The cell in front, and the one behind.
    Cut(Plane, [usize; 2]),
}

struct Cell {
    kind: Kind,
    /// The cell that it was cut from, and the plane that it then lay behind.
    origin: Option<(usize, Plane)>,
}

pub struct Tree {
    cells: Vec<Cell>,
}

fn spend(steps: &mut usize, more: usize) -> Result<(), Problem> {
    *steps += more;
    Problem::check_limit("steps in the search for leaks", *steps, MOST_STEPS)
}

impl Tree {
    pub fn new(solids: &[Solid]) -> Result<Self, Problem> {
        let mut tree = Self { cells: Vec::from([(); 2].map(|()| Cell { kind: Kind::Open, origin: None })) };
        let whole = if solids.is_empty() { Bounds::around([Vec3::ZERO]) } else { Bounds::of_solids(solids) };
        let mut inside = ROOT;
        for plane in whole.grown(Vec3::splat(MARGIN)).planes() {
            let behind = tree.add(inside, plane);
            tree.cells[inside].kind = Kind::Cut(plane, [OUTSIDE, behind]);
            inside = behind;
        }
        let (mut pending, mut steps) =
            (vec![(inside, Vec::from_iter(solids.iter().filter_map(Fragment::of)))], 0);
        while let Some((cell, fragments)) = pending.pop() {
            spend(&mut steps, fragments.len())?;
            let Some(sides) = fragments.iter().map(Fragment::unused_side).collect::<Option<Vec<_>>>() else {
                tree.cells[cell].kind = Kind::Solid;
                continue;
            };
            let Some(plane) = halving(&fragments).or(sides.get(sides.len() / 2).copied()) else { continue };
            let mut halves = [Vec::new(), Vec::new()];
            for parts in fragments.into_iter().map(|fragment| fragment.split(plane)) {
                halves.iter_mut().zip(parts).for_each(|(half, part)| half.extend(part));
            }
            let children = [tree.add(cell, flipped(plane)), tree.add(cell, plane)];
            tree.cells[cell].kind = Kind::Cut(plane, children);
            pending.extend(children.into_iter().zip(halves));
        }
        Ok(tree)
    }

    fn add(&mut self, parent: usize, behind: Plane) -> usize {
        self.cells.push(Cell { kind: Kind::Open, origin: Some((parent, behind)) });
        self.cells.len() - 1
    }

    pub fn cell_at(&self, point: Vec3) -> usize {
        let mut cell = ROOT;
        while let Kind::Cut(plane, children) = &self.cells[cell].kind {
            cell = children[usize::from(height(plane, point.as_dvec3()) < 0.0)];
        }
        cell
    }

    /// For each open cell, its open neighbours with the middle of the face that they share.
    pub fn openings(&self) -> Result<Vec<Vec<(usize, Vec3)>>, Problem> {
        let (mut openings, mut steps) = (vec![Vec::new(); self.cells.len()], 0);
        for cell in &self.cells {
            let Kind::Cut(plane, [front, back]) = cell.kind else { continue };
            let walls = || std::iter::successors(cell.origin, |(parent, _)| self.cells[*parent].origin);
            spend(&mut steps, walls().count())?;
            let (face, normal) = (section(&plane, walls().map(|(_, wall)| wall)), plane.normal);
            for (before, part) in self.open_parts(face, front, normal, &mut steps)? {
                for (behind, shared) in self.open_parts(part, back, -normal, &mut steps)? {
                    let middle = (shared.iter().sum::<DVec3>() / shared.len() as f64).as_vec3();
                    openings[before].push((behind, middle));
                    openings[behind].push((before, middle));
                }
            }
        }
        Ok(openings)
    }

    /// Shares a polygon on a cell's surface out among the open cells in it, which lie `inwards`.
    fn open_parts(
        &self,
        polygon: Polygon,
        cell: usize,
        inwards: Vec3,
        steps: &mut usize,
    ) -> Result<Vec<(usize, Polygon)>, Problem> {
        let (mut parts, mut pending) = (Vec::new(), vec![(cell, polygon)]);
        while let Some((cell, polygon)) = pending.pop() {
            spend(steps, 1)?;
            match &self.cells[cell].kind {
                Kind::Open if !is_crack(&polygon) => parts.push((cell, polygon)),
                Kind::Open | Kind::Solid => {}
                Kind::Cut(plane, [front, back]) => match sides(plane, &polygon) {
                    [true, true] => pending
                        .extend([(*front, clip(&polygon, &flipped(*plane))), (*back, clip(&polygon, plane))]),
                    [is_front, false] if is_front || plane.normal.dot(inwards) > 0.0 => {
                        pending.push((*front, polygon))
                    }
                    _ => pending.push((*back, polygon)),
                },
            }
        }
        Ok(parts)
    }

    /// Whether a line passes through no solid cell.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let mut pending = vec![(ROOT, from.as_dvec3(), to.as_dvec3())];
        while let Some((cell, from, to)) = pending.pop() {
            match &self.cells[cell].kind {
                Kind::Open => {}
                Kind::Solid => return false,
                Kind::Cut(plane, children) => {
                    let [start, end] = [from, to].map(|point| height(plane, point));
                    let [near, far] = [start, end].map(|height| children[usize::from(height < 0.0)]);
                    let cut = if near == far { to } else { from.lerp(to, start / (start - end)) };
                    pending.push((near, from, cut));
                    pending.extend((near != far).then_some((far, cut, to)));
                }
            }
        }
        true
    }
}

/// An upright or level plane that leaves clearly fewer fragments on each side, if there is one.
fn halving(fragments: &[Fragment]) -> Option<Plane> {
    (fragments.len() > CROWD).then_some(())?;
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
