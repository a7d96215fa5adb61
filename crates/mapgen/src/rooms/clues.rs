//! Shows what works each door, if the spec asks for that. Nothing here is solid, so the puzzle stays the same.

use std::collections::{HashMap, VecDeque};

use glam::{IVec2, Vec3, vec3};
use waysmith_map::{Bounds, BoxBrush, VmfBuilder};

use super::dimensions::{CELL_SIZE, CellSide, HALF_WALL, floor_centre};
use super::signs::{self, LIGHT};
use crate::entities;
use crate::grid::adjacent;
use crate::layout::RoomLayout;
use crate::resolved::{PassageKind, ResolvedSpec};
use crate::spec::Clue;

/// The rows of one mount, one for each door, share this height.
const MOUNT_HEIGHT: f32 = 80.0;
const MAX_ROW_HEIGHT: f32 = 24.0;
/// Lines run side by side in this many lanes, this far apart.
const LANES: usize = 12;
const LANE_WIDTH: f32 = 6.0;

/// Where the clues of one button, key or plate go.
pub struct ClueMount {
    pub cell: IVec2,
    pub side: CellSide,
    pub middle: f32,
    pub bottom: f32,
    /// The indices of the passages that it works.
    pub doors: Vec<usize>,
}

impl ClueMount {
    pub fn numbers_of<'a>(spec: &ResolvedSpec, doors: impl IntoIterator<Item = &'a String>) -> Vec<usize> {
        let number = |name: &String| spec.passages.iter().position(|passage| passage.name() == Some(name));
        doors.into_iter().filter_map(number).collect()
    }
}

pub fn draw(vmf: &mut VmfBuilder, spec: &ResolvedSpec, layout: &RoomLayout, mounts: &[ClueMount]) {
    let floors = Floors::new(spec, layout);
    let (mut numbers, mut coloured) = (Vec::new(), vec![Vec::new(); spec.passages.len()]);
    for mount @ ClueMount { side, middle, doors, .. } in mounts {
        let row_height = MAX_ROW_HEIGHT.min(MOUNT_HEIGHT / doors.len() as f32);
        for (row, &door) in doors.iter().enumerate() {
            let (bottom, unit) = (mount.bottom + row as f32 * row_height, row_height / 6.0);
            if spec.clues.contains(&Clue::Signs) {
                numbers.extend(signs::number_of_size(door, *side, middle + 12.0, bottom, unit));
            }
            if spec.clues.contains(&Clue::Colours) {
                let patch = side.part(
                    [middle - 36.0, middle - 16.0],
                    [bottom, bottom + 5.0 * unit],
                    [HALF_WALL, HALF_WALL + 1.0],
                );
                coloured[door].push(BoxBrush::new(patch, LIGHT));
            }
            if spec.clues.contains(&Clue::Lines) {
                coloured[door].extend(floors.line(mount, door, layout.openings[door]));
            }
        }
    }
    if !numbers.is_empty() {
        vmf.entities.push((entities::marking(), numbers));
    }
    for (door, brushes) in coloured.into_iter().enumerate().filter(|(_, brushes)| !brushes.is_empty()) {
        vmf.entities.push((entities::tinted(entities::marking(), door), brushes));
    }
}

/// The cells that lines run through.
struct Floors {
    /// Each cell's room and storey.
    owners: HashMap<IVec2, (usize, i32)>,
    openings: Vec<[IVec2; 2]>,
}

impl Floors {
    fn new(spec: &ResolvedSpec, layout: &RoomLayout) -> Self {
        let mut owners = HashMap::new();
        for (room, cells) in layout.cells.iter().enumerate() {
            owners.extend(cells.iter().map(|cell| (*cell, (room, layout.storeys[room]))));
        }
        let passable = layout
            .openings
            .iter()
            .zip(&spec.passages)
            .filter(|(_, it)| !matches!(it.kind, PassageKind::Window));
        Self { owners, openings: passable.flat_map(|(&[a, b], _)| [[a, b], [b, a]]).collect() }
    }

    /// The fewest cells from `start` through an opening, by breadth-first search. `None` if only a teleporter leads there.
    fn path(&self, start: IVec2, opening: [IVec2; 2]) -> Option<Vec<IVec2>> {
        let mut next_cells = HashMap::from([(opening[0], opening[1]), (opening[1], opening[0])]);
        let mut open = VecDeque::from(opening);
        while !next_cells.contains_key(&start) {
            let cell = open.pop_front()?;
            for other in adjacent(cell) {
                let is_joined = self.owners.get(&other) == self.owners.get(&cell)
                    || self.openings.contains(&[cell, other]);
                if is_joined && !next_cells.contains_key(&other) {
                    next_cells.insert(other, cell);
                    open.push_back(other);
                }
            }
        }
        let mut path = vec![start];
        while !opening.iter().all(|cell| path.contains(cell)) {
            path.push(next_cells[&path[path.len() - 1]]);
        }
        Some(path)
    }

    fn line(&self, mount: &ClueMount, door: usize, opening: [IVec2; 2]) -> Vec<BoxBrush> {
        let lane = ((door % LANES) as f32 - (LANES - 1) as f32 / 2.0) * LANE_WIDTH;
        let middle = |cell: IVec2| floor_centre(cell, self.owners[&cell].1) + vec3(lane, lane, 0.0);
        let edge = |cell: IVec2, next: IVec2| {
            let direction = (next - cell).as_vec2().extend(0.0);
            middle(cell) + direction * (CELL_SIZE / 2.0 - direction.element_sum() * lane)
        };
        let foot = mount.side.part([mount.middle; 2], [0.0; 2], [HALF_WALL; 2]).centre();
        let bend = foot + (middle(mount.cell) - foot) * mount.side.outwards.abs();
        let mut segments = vec![[foot, bend], [bend, middle(mount.cell)]];
        let path = self.path(mount.cell, opening).unwrap_or_default();
        for (index, pair) in path.windows(2).enumerate() {
            segments.push([middle(pair[0]), edge(pair[0], pair[1])]);
            if index + 2 < path.len() {
                segments.push([edge(pair[1], pair[0]), middle(pair[1])]);
            }
        }
        let strip = |[from, to]: [Vec3; 2]| {
            let flat = Bounds::around([from, to]).grown(vec3(1.0, 1.0, 0.0));
            BoxBrush::new(Bounds { max: flat.max + Vec3::Z, ..flat }, LIGHT)
        };
        segments.into_iter().map(strip).collect()
    }
}
