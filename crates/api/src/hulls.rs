//! Saving the collision shapes of a map's models in `MAP.hulls`, for machines that lack the game's files.

use std::collections::BTreeSet;
use std::path::Path;

use waysmith_files::{Backup, Origin, OutputFile, Stamp, count, decode, existing, has_text, resolved};
use waysmith_map::{Map, SavedHulls};
use waysmith_physics::props_needed;

use crate::error::Result;
use crate::loaded_map::LoadedMap;

/// What a file of hulls should hold for a map, given what it holds now.
pub struct HullsUpdate {
    /// The new contents.
    pub hulls: SavedHulls,
    /// The file's present contents, if it exists and is a file of hulls.
    pub earlier: Option<SavedHulls>,
    /// The paths of the models that the map needs and that were not found.
    pub missing_models: BTreeSet<String>,
    /// A sentence for each part of the map whose props are unknown or whose models were not found.
    pub gaps: Vec<String>,
    is_own_file: bool,
}

impl HullsUpdate {
    /// The models in the file at `path` are kept, unless `drops_unused` is set and all of the map could be read.
    pub fn new(map: &LoadedMap, path: &Path, drops_unused: bool) -> Result<Self> {
        let needed = props_needed(map.map(), map.profile()).into_iter();
        let missing_models = needed.filter(|prop| !map.models().has(prop)).map(|prop| prop.model).collect();
        let gaps = gaps(map.map(), &missing_models);
        let found = SavedHulls::of(map.models());
        let earlier = existing(path)?.and_then(|old| SavedHulls::from_json(&decode(&old)).ok());
        // Another map of this name may share the file, and a part of this one that could not be read may have props.
        let hulls = match &earlier {
            Some(earlier) if !drops_unused || !gaps.is_empty() => found.merged_with(earlier),
            _ => found,
        };
        let is_own_file = map.hulls_path().is_some_and(|input| resolved(input) == resolved(path));
        Ok(Self { hulls, earlier, missing_models, gaps, is_own_file })
    }

    /// Whether the file already has every model.
    pub fn adds_nothing(&self) -> bool {
        self.earlier.as_ref().is_some_and(|earlier| earlier.includes(&self.hulls))
    }

    /// Writes the file, which may be the one that the map was loaded with. `output` must have the path given to `new`.
    pub fn save(&self, output: OutputFile) -> Result<Option<Backup>> {
        let origin = |old: &[u8]| origin_of(old, self.earlier.as_ref(), &self.hulls);
        let mut output = output.stamped(Stamp::Json).recognised_by(&origin);
        if self.is_own_file {
            output = output.updated_in_place();
        }
        Ok(output.write(self.hulls.to_json().as_bytes())?)
    }
}

/// Who wrote the file that `new` is to replace. `earlier` is what its bytes parse to.
fn origin_of(bytes: &[u8], earlier: Option<&SavedHulls>, new: &SavedHulls) -> Origin {
    let Some(earlier) = earlier else { return Origin::Other("exists, and is not a file of hulls") };
    // Version 0.1 wrote no stamp.
    if !has_text(bytes, &earlier.to_json()) {
        Origin::ours_if(Stamp::Json.is_intact(bytes))
    } else if new.includes(earlier) {
        Origin::Waysmith
    } else {
        Origin::EarlierRelease
    }
}

fn gaps(map: &Map, missing_models: &BTreeSet<String>) -> Vec<String> {
    let mut gaps = Vec::new();
    if let Some(first) = missing_models.first() {
        gaps.push(format!("{} not found, such as {first}", count(missing_models.len(), "model")));
    }
    if let Some(first) = map.missing_instances.first() {
        let (instances, file) = (count(map.missing_instances.len(), "instance"), first.text("file"));
        gaps.push(format!("{instances} not found, such as `{file}`, whose props are unknown"));
    }
    if let Some(version) = map.unread_prop_version {
        gaps.push(waysmith_map::unread_props_message(version));
    }
    gaps
}
