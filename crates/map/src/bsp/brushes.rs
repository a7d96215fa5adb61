//! The brushes of each model. Only the leaves of a model's BSP tree say which brushes are its own.

use vbsp::data::{Brush, BrushSide, LeafBrush, LeafV1, Model, Node};

use super::ladder_materials;
use super::lumps::{Lumps, RecordTable};
use super::records::{LEAF_V0_BYTES, Lump, to_vec3};
use crate::{COORDINATE_LIMIT, Contents, MapProblem, Plane, Solid};

/// The compiler allows 128.
const MAX_BRUSH_SIDES: usize = 1024;
/// Each of a brush's climbable sides costs a polyhedron.
const MAX_LADDER_SIDES: usize = 16;
/// Limits the total of brush sides and leaf entries visited. Real maps stay below a million.
const MAX_REFERENCES: usize = 8_000_000;

pub fn read(lumps: &Lumps) -> Result<Vec<Vec<Solid>>, MapProblem> {
    let models = lumps.table::<Model>(Lump::Models)?;
    // The world must be there.
    models.get(0)?;
    let nodes = lumps.table::<Node>(Lump::Nodes)?;
    let mut reader = BrushReader {
        planes: lumps.table(Lump::Planes)?,
        // vbsp's `Leaves` sorts them by cluster, after which the nodes' indices are wrong.
        leaves: match lumps.version(Lump::Leaves) {
            0 => lumps.table_with_stride(Lump::Leaves, LEAF_V0_BYTES)?,
            _ => lumps.table(Lump::Leaves)?,
        },
        leaf_brushes: lumps.table(Lump::LeafBrushes)?,
        brushes: lumps.table(Lump::Brushes)?,
        sides: lumps.table(Lump::BrushSides)?,
        is_ladder: ladder_materials::read(lumps).unwrap_or_default(),
        visited: vec![false; nodes.len()],
        nodes,
        references: 0,
    };
    models.iter().map(|model| reader.model(model.head_node)).collect()
}

struct BrushReader<'a> {
    planes: RecordTable<'a, vbsp::data::Plane>,
    nodes: RecordTable<'a, Node>,
    leaves: RecordTable<'a, LeafV1>,
    leaf_brushes: RecordTable<'a, LeafBrush>,
    brushes: RecordTable<'a, Brush>,
    sides: RecordTable<'a, BrushSide>,
    /// For each record of texture info.
    is_ladder: Vec<bool>,
    visited: Vec<bool>,
    references: usize,
}

impl BrushReader<'_> {
    fn model(&mut self, head_node: i32) -> Result<Vec<Solid>, MapProblem> {
        let mut brushes = Vec::new();
        let mut pending = vec![head_node];
        while let Some(child) = pending.pop() {
            if let Ok(node) = usize::try_from(child) {
                pending.extend(self.nodes.get(node)?.children);
                if std::mem::replace(&mut self.visited[node], true) {
                    return Err(MapProblem::damaged(Lump::Nodes, format!("the tree loops at node {node}")));
                }
            } else {
                // A negative child is the bitwise complement of a leaf's index.
                let leaf = self.leaves.get(!child as usize)?;
                let count = leaf.leaf_brush_count.into();
                self.count_references(count)?;
                if count > 0 {
                    let entries = self.leaf_brushes.range(leaf.first_leaf_brush.into(), count)?;
                    brushes.extend(entries.map(|entry| entry.brush));
                }
            }
        }
        brushes.sort_unstable();
        brushes.dedup();
        let mut solids = Vec::with_capacity(brushes.len());
        for index in brushes {
            self.add_brush(index.into(), &mut solids)?;
        }
        Ok(solids)
    }

    /// Adds a brush if it has a volume, and a ladder for each side that can be climbed although the brush is none.
    fn add_brush(&mut self, index: usize, solids: &mut Vec<Solid>) -> Result<(), MapProblem> {
        let brush = self.brushes.get(index)?;
        let count = brush.num_brush_sides as usize;
        MapProblem::check_limit("sides on a brush", count, MAX_BRUSH_SIDES)?;
        self.count_references(count)?;
        let mut planes = Vec::with_capacity(count);
        let contents = Contents(brush.flags.bits());
        let mut climbable = Vec::new();
        for side in self.sides.range(brush.brush_side as usize, count)? {
            let plane = self.plane(side.plane.into())?;
            let has_ladder =
                side.bevel & 1 == 0 && self.is_ladder.get(side.texture_info as usize) == Some(&true);
            climbable.extend((has_ladder && !contents.intersects(Contents::LADDER)).then_some(plane));
            planes.push(plane);
        }
        solids.extend(Solid::from_sides(&planes, contents));
        solids.extend(
            climbable
                .into_iter()
                .take(MAX_LADDER_SIDES)
                .filter_map(|side| Solid::ladder_behind(&planes, side)),
        );
        Ok(())
    }

    fn plane(&self, index: usize) -> Result<Plane, MapProblem> {
        let record = self.planes.get(index)?;
        let plane = Plane { normal: to_vec3(record.normal), distance: record.dist };
        if (plane.normal.length() - 1.0).abs() < 0.01 && plane.distance.abs() <= 2.0 * COORDINATE_LIMIT {
            Ok(plane)
        } else {
            Err(MapProblem::damaged(Lump::Planes, format!("plane {index} has no valid normal and distance")))
        }
    }

    fn count_references(&mut self, count: usize) -> Result<(), MapProblem> {
        self.references += count;
        MapProblem::check_limit("references to brushes and their sides", self.references, MAX_REFERENCES)
    }
}
