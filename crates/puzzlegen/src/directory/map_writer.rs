//! The files that make a puzzle of a batch playable.

use std::path::{Path, PathBuf};

use waysmith_mapgen::Spec;
use waysmith_planner::{Budget, Solver};

use super::error::Result;
use crate::batch::Design;
use crate::rewirable_map::{MapForm, RewirableMap};
use crate::specs::{RewirableSpec, SPEC_EXTENSION, SpecError, SpecMap};

#[derive(Clone, Copy)]
pub enum MapWriter<'a> {
    /// Each wiring goes into a map.
    Rewired(&'a RewirableMap<'a>, MapForm),
    /// Each wiring goes into a spec, which is built.
    Rebuilt(&'a RewirableSpec),
    /// Each maze is built.
    Mazes,
}

impl MapWriter<'_> {
    /// Changes with anything that goes into the files, besides the design.
    pub(super) fn fingerprint(self) -> String {
        match self {
            Self::Rewired(map, form) => format!("{} {form:?}", map.fingerprint()),
            Self::Rebuilt(spec) => xxhash_rust::xxh3::xxh3_64(spec.text().as_bytes()).to_string(),
            Self::Mazes => "mazes".into(),
        }
    }

    pub(super) fn files(self, stem: &Path, design: &Design) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let spec = match (self, design) {
            (Self::Rewired(map, form), Design::Wiring(wiring)) => {
                let name = match form {
                    MapForm::Copy => stem.with_extension(map.extension()),
                    MapForm::Lmp => stem.join(map.lump_name()?),
                };
                return Ok(map.with(wiring)?.files(form, &name)?);
            }
            (Self::Rebuilt(spec), Design::Wiring(wiring)) => spec.with(wiring),
            _ => Spec::from_toml(design.spec().unwrap_or_default()).map_err(SpecError::from)?,
        };
        let mut files =
            SpecMap::build(&spec).map_err(SpecError::from)?.map_files(&stem.with_extension("vmf"));
        files.push((stem.with_extension(SPEC_EXTENSION), spec.to_toml().into_bytes()));
        Ok(files)
    }

    /// Whether the map, read back, has a shortest plan of so many steps. A maze's puzzle was read from its map in the
    /// first place.
    pub(super) fn has_steps(self, design: &Design, steps: Option<usize>, budget: &Budget) -> Result<bool> {
        Ok(match (self, design) {
            (Self::Rewired(map, _), Design::Wiring(wiring)) => {
                map.with(wiring)?.read_back(budget)? == Ok(steps)
            }
            (Self::Rebuilt(spec), Design::Wiring(wiring)) => {
                let task = SpecMap::build(&spec.with(wiring))
                    .map_err(SpecError::from)?
                    .task("spec", spec.options)?;
                Solver::new(task.puzzle()).shortest_plan(budget).map(|it| it.plan().map(|plan| plan.len()))
                    == Ok(steps)
            }
            _ => true,
        })
    }
}
