//! The brushes of each model. Only a model's tree says which brushes are its own.

use zerocopy::little_endian::U16;

use super::lumps::{Lumps, Table};
use super::records::{Lump, RawBrush, RawBrushSide, RawLeaf, RawLitLeaf, RawModel, RawNode, RawPlane};
use crate::bytes::vector;
use crate::{COORDINATE_LIMIT, Contents, Plane, Problem, Solid};

/// The compiler allows 128.
const MOST_SIDES_OF_A_BRUSH: usize = 1024;
/// Sides and leaf entries visited in all. Real maps stay below a million.
const MOST_REFERENCES: usize = 8_000_000;

pub fn read(lumps: &Lumps) -> Result<Vec<Vec<Solid>>, Problem> {
    let models = lumps.table::<RawModel>(Lump::Models)?;
    models.get(0)?;
    let nodes = lumps.table::<RawNode>(Lump::Nodes)?;
    let mut reader = BrushReader {
        planes: lumps.table(Lump::Planes)?,
        leaves: match lumps.version(Lump::Leaves) {
            0 => lumps.table::<RawLitLeaf>(Lump::Leaves)?.map(|lit| lit.leaf),
            _ => lumps.table(Lump::Leaves)?,
        },
        leaf_brushes: lumps.table(Lump::LeafBrushes)?,
        brushes: lumps.table(Lump::Brushes)?,
        sides: lumps.table(Lump::BrushSides)?,
        visited: vec![false; nodes.records.len()],
        nodes,
        references: 0,
    };
    models.records.iter().map(|model| reader.model(model.head_node.get())).collect()
}

struct BrushReader {
    planes: Table<RawPlane>,
    nodes: Table<RawNode>,
    leaves: Table<RawLeaf>,
    leaf_brushes: Table<U16>,
    brushes: Table<RawBrush>,
    sides: Table<RawBrushSide>,
    visited: Vec<bool>,
    references: usize,
}

impl BrushReader {
    fn model(&mut self, head_node: i32) -> Result<Vec<Solid>, Problem> {
        let mut numbers = Vec::new();
        let mut pending = vec![head_node];
        while let Some(child) = pending.pop() {
            if let Ok(node) = usize::try_from(child) {
                pending.extend(self.nodes.get(node)?.children.map(|child| child.get()));
                if std::mem::replace(&mut self.visited[node], true) {
                    return Err(Problem::damaged(Lump::Nodes, format!("the tree loops at node {node}")));
                }
            } else {
                let leaf = *self.leaves.get(!child as usize)?;
                let count = leaf.brush_count.get().into();
                self.spend(count)?;
                if count > 0 {
                    let listed = self.leaf_brushes.range(leaf.first_brush.get().into(), count)?;
                    numbers.extend(listed.iter().map(|number| number.get()));
                }
            }
        }
        numbers.sort_unstable();
        numbers.dedup();
        numbers.into_iter().filter_map(|number| self.brush(number.into()).transpose()).collect()
    }

    fn brush(&mut self, number: usize) -> Result<Option<Solid>, Problem> {
        let brush = *self.brushes.get(number)?;
        let count = brush.side_count.get() as usize;
        Problem::check_limit("sides on a brush", count, MOST_SIDES_OF_A_BRUSH)?;
        self.spend(count)?;
        let sides = self.sides.range(brush.first_side.get() as usize, count)?;
        let planes =
            sides.iter().map(|side| self.plane(side.plane.get().into())).collect::<Result<Vec<_>, _>>()?;
        Ok(Solid::from_sides(&planes, Contents(brush.contents.get())))
    }

    fn plane(&self, number: usize) -> Result<Plane, Problem> {
        let raw = self.planes.get(number)?;
        let plane = Plane { normal: vector(raw.normal), distance: raw.distance.get() };
        if (plane.normal.length() - 1.0).abs() < 0.01 && plane.distance.abs() <= 2.0 * COORDINATE_LIMIT {
            Ok(plane)
        } else {
            Err(Problem::damaged(Lump::Planes, format!("plane {number} has no valid normal and distance")))
        }
    }

    fn spend(&mut self, references: usize) -> Result<(), Problem> {
        self.references += references;
        Problem::check_limit("references to brushes and their sides", self.references, MOST_REFERENCES)
    }
}
