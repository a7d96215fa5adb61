//! `MAP.hulls`: the collision models of one map's props, for machines without the game's files.

use std::collections::BTreeMap;

use glam::Vec3;
use miette::Diagnostic;
use serde::{Deserialize, Serialize};
use thiserror::Error;
use waysmith_files::FormatError;

use super::collision::CollisionModel;
use super::phy::MAX_PIECE_TRIANGLES;
use super::prop::PropShape;
use crate::Polyhedron;
use crate::geometry::is_in_world;

const FORMAT: u32 = 1;

/// Why a `.hulls` file cannot be used.
#[derive(Debug, Error, Diagnostic)]
pub enum HullsError {
    #[error("not a valid file of hulls: {0}")]
    #[diagnostic(help("save it again with prop-hulls --force"))]
    Syntax(serde_json::Error),

    #[error("the file of hulls has format {0}, and this release reads format {FORMAT}")]
    #[diagnostic(help("use a later release of Waysmith, or save it again with prop-hulls --force"))]
    Format(u32),

    #[error("the shape of {0} is damaged")]
    #[diagnostic(help("save the file again with prop-hulls --force"))]
    Damaged(String),
}

/// The contents of a `.hulls` file.
#[derive(Default)]
pub struct SavedHulls {
    pub(super) models: BTreeMap<(String, PropShape), CollisionModel>,
}

#[derive(Deserialize)]
struct HullsFile {
    models: Vec<SavedModel>,
}

#[derive(Serialize, Deserialize)]
struct SavedModel {
    model: String,
    shape: PropShape,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mass: Option<f32>,
    pieces: Vec<IndexedPolyhedron>,
}

#[derive(Default, Serialize, Deserialize)]
struct IndexedPolyhedron {
    points: Vec<Vec3>,
    faces: Vec<Vec<usize>>,
}

impl IndexedPolyhedron {
    fn of(polyhedron: &Polyhedron) -> Self {
        let (mut points, mut indices) = (Vec::new(), BTreeMap::new());
        let mut index_of = |point: &Vec3| {
            *indices.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
                points.push(*point);
                points.len() - 1
            })
        };
        let faces = polyhedron.faces.iter().map(|face| face.iter().map(&mut index_of).collect()).collect();
        Self { points, faces }
    }

    fn polyhedron(&self) -> Option<Polyhedron> {
        let point = |index: &usize| self.points.get(*index).copied().filter(|point| is_in_world(*point));
        let corners: usize = self.faces.iter().map(Vec::len).sum();
        if corners > 3 * MAX_PIECE_TRIANGLES {
            return None;
        }
        let faces = self.faces.iter().map(|face| face.iter().map(point).collect());
        Some(Polyhedron { faces: faces.collect::<Option<_>>()? })
    }
}

impl SavedHulls {
    pub fn from_json(text: &str) -> Result<Self, HullsError> {
        let model = |SavedModel { model, shape, mass, pieces }| match pieces
            .iter()
            .map(IndexedPolyhedron::polyhedron)
            .collect()
        {
            Some(pieces) => Ok(((model, shape), CollisionModel { pieces, mass })),
            None => Err(HullsError::Damaged(model)),
        };
        let HullsFile { models } = waysmith_files::from_json(text, FORMAT).map_err(|error| match error {
            FormatError::Syntax(error) => HullsError::Syntax(error),
            FormatError::Version(format) => HullsError::Format(format),
        })?;
        Ok(Self { models: models.into_iter().map(model).collect::<Result<_, _>>()? })
    }

    /// Adds the models of an earlier file. For a model in both, the earlier shape wins only if the new one has no
    /// pieces, as when its `.phy` file cannot be read.
    pub fn merged_with(mut self, earlier: &Self) -> Self {
        for (key, model) in &earlier.models {
            if self.models.get(key).is_none_or(|own| own.pieces.is_empty()) {
                self.models.insert(key.clone(), model.clone());
            }
        }
        self
    }

    /// Whether it has every model of `other`, with the same shape.
    pub fn includes(&self, other: &Self) -> bool {
        other.models.iter().all(|(key, model)| self.models.get(key) == Some(model))
    }

    pub fn count(&self) -> usize {
        self.models.len()
    }

    /// The text of the file, with one model a line.
    pub fn to_json(&self) -> String {
        let line =
            |((model, shape), CollisionModel { pieces, mass }): (&(String, PropShape), &CollisionModel)| {
                let pieces = pieces.iter().map(IndexedPolyhedron::of).collect();
                let entry = SavedModel { model: model.clone(), shape: *shape, mass: *mass, pieces };
                serde_json::to_string(&entry).expect("an entry has only string keys")
            };
        let lines: Vec<String> = self.models.iter().map(line).collect();
        format!("{{\"format\": {FORMAT}, \"models\": [\n{}\n]}}\n", lines.join(",\n"))
    }
}
