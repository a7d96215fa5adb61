//! `MAP.hulls`: the shapes of one map's models, for machines without the game's files.

use std::collections::BTreeMap;

use glam::Vec3;
use miette::Diagnostic;
use serde::{Deserialize, Serialize};
use thiserror::Error;
use waysmith_files::FormatError;

use super::{Model, PropModels, PropShape};
use crate::Polyhedron;
use crate::geometry::is_in_world;

const FORMAT: u32 = 1;
const MOST_FACES_OF_A_PIECE: usize = 4096;

/// Why a file of hulls cannot be used.
#[derive(Debug, Error, Diagnostic)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each case means")]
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

/// The models in a file of hulls.
#[derive(Default)]
pub struct SavedHulls {
    pub(super) models: BTreeMap<(String, PropShape), Model>,
}

#[derive(Deserialize)]
struct File {
    models: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    model: String,
    shape: PropShape,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mass: Option<f32>,
    pieces: Vec<Piece>,
}

#[derive(Default, Serialize, Deserialize)]
struct Piece {
    points: Vec<Vec3>,
    faces: Vec<Vec<usize>>,
}

impl Piece {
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
        (corners <= 3 * MOST_FACES_OF_A_PIECE).then_some(())?;
        let faces = self.faces.iter().map(|face| face.iter().map(point).collect());
        Some(Polyhedron { faces: faces.collect::<Option<_>>()? })
    }
}

impl SavedHulls {
    /// Reads the text of the file.
    pub fn from_json(text: &str) -> Result<Self, HullsError> {
        let model =
            |Entry { model, shape, mass, pieces }| match pieces.iter().map(Piece::polyhedron).collect() {
                Some(pieces) => Ok(((model, shape), Model { pieces, mass })),
                None => Err(HullsError::Damaged(model)),
            };
        let File { models } = waysmith_files::from_json(text, FORMAT).map_err(|error| match error {
            FormatError::Syntax(error) => HullsError::Syntax(error),
            FormatError::Version(format) => HullsError::Format(format),
        })?;
        Ok(Self { models: models.into_iter().map(model).collect::<Result<_, _>>()? })
    }

    /// The models that were found anywhere but in the map's own pakfile.
    pub fn of(models: &PropModels) -> Self {
        let unpacked = models.found.iter().filter(|(key, _)| !models.packed.contains(*key));
        Self { models: unpacked.map(|(key, model)| (key.clone(), model.clone())).collect() }
    }

    /// With the models of an earlier file too. Of one in both, the earlier shape stays only if this has no pieces,
    /// as when its `.phy` file cannot be read.
    pub fn keeping(mut self, earlier: &Self) -> Self {
        for (key, model) in &earlier.models {
            if self.models.get(key).is_none_or(|own| own.pieces.is_empty()) {
                self.models.insert(key.clone(), model.clone());
            }
        }
        self
    }

    /// Whether it has each model of the other, in the same shape.
    pub fn includes(&self, other: &Self) -> bool {
        other.models.iter().all(|(key, model)| self.models.get(key) == Some(model))
    }

    /// How many models there are.
    pub fn count(&self) -> usize {
        self.models.len()
    }

    /// The text of the file, with one model a line.
    pub fn to_json(&self) -> String {
        let line = |((model, shape), Model { pieces, mass }): (&(String, PropShape), &Model)| {
            let pieces = pieces.iter().map(Piece::of).collect();
            let entry = Entry { model: model.clone(), shape: *shape, mass: *mass, pieces };
            serde_json::to_string(&entry).expect("an entry has only string keys")
        };
        let lines: Vec<String> = self.models.iter().map(line).collect();
        format!("{{\"format\": {FORMAT}, \"models\": [\n{}\n]}}\n", lines.join(",\n"))
    }
}
