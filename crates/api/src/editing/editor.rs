//! Trying a change on the map, and saving it.

use glam::Vec3;
use waysmith_files::{OutputFile, encode_like, existing};
use waysmith_level::{ConfigDocument, Edit, EditFailure, EditOutcome, Level, Place};

use super::areas::{AreaEditor, locate};
use super::change::{Change, ChangeOutcome, EditRefusal};
use crate::config::{ConfigFile, MAX_TOML_BYTES};
use crate::error::{EditError, Result};
use crate::loaded_map::LoadedMap;
use crate::paths::{CONFIG_EXTENSION, name_of};

/// Changes a map's waypoints and areas by editing its `MAP.toml`, whose comments and layout are kept.
pub struct Editor {
    map: LoadedMap,
    level: Level,
}

impl Editor {
    /// `level` must be what the map [generates](LoadedMap::generate).
    pub fn new(map: LoadedMap, level: Level) -> Self {
        Self { map, level }
    }

    /// The map, with the `MAP.toml` that was last saved.
    pub fn map(&self) -> &LoadedMap {
        &self.map
    }

    /// The level with all saved changes.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The position of a place. A name must identify one entity.
    pub fn locate(&self, place: &Place) -> Result<Vec3> {
        locate(&self.map, place)
    }

    /// Generates the level with a change, and saves the change if it fits the map.
    pub fn apply(&mut self, change: &Change) -> Result<ChangeOutcome> {
        let file = self.map.config_file();
        let mut document =
            ConfigDocument::new(file.text().unwrap_or_default()).map_err(|error| file.locate(error))?;
        let description = self.write(change, &mut document)?;
        let (file, level) = self.generate_with(Some(document.text()))?;
        if let Some(refusal) = self.refusal(change, &level)? {
            return Ok(ChangeOutcome::Refused(refusal));
        }
        if let Change::Edit(edit) = change {
            self.check_is_new(edit, &level)?;
        }
        let previous_level = Box::new(self.save(file, level)?);
        Ok(ChangeOutcome::Saved { description, previous_level })
    }

    /// Saves an earlier [text](ConfigFile::text) of `MAP.toml`, to undo or redo a change. `None` removes the file.
    pub fn restore(&mut self, text: Option<String>) -> Result<()> {
        let (file, level) = self.generate_with(text)?;
        self.save(file, level).map(drop)
    }

    /// Makes the change in the document, and returns its description.
    fn write(&self, change: &Change, document: &mut ConfigDocument) -> Result<String> {
        let edits = &self.map.config_file().config().edits;
        match change {
            Change::Edit(edit) => {
                edit.check().map_err(|(message, remedy)| EditError::Invalid {
                    message: message.to_string(),
                    remedy: remedy.to_string(),
                })?;
                document.add_edit(edit);
                Ok(format!("edit {}: {edit}", edits.len() + 1))
            }
            Change::Forget(number) => {
                let edit = edits.get(number.wrapping_sub(1)).ok_or(EditError::NoSuchEdit(edits.len()))?;
                document.remove_edit(number - 1);
                Ok(format!("forgot edit {number}: {}", edit.get_ref()))
            }
            Change::Area(change) => AreaEditor { map: &self.map, level: &self.level, document }.write(change),
        }
    }

    /// The level that another text of `MAP.toml` would give. The editor is left as it was.
    fn generate_with(&mut self, text: Option<String>) -> Result<(ConfigFile, Level)> {
        let path = match self.map.config_file().path() {
            Some(path) => path.to_owned(),
            None => self.map.path.with_file_name(format!("{}.{CONFIG_EXTENSION}", name_of(&self.map.path))),
        };
        let file = match text {
            Some(text) if text.len() as u64 > MAX_TOML_BYTES => return Err(EditError::TooLarge(path).into()),
            Some(text) => ConfigFile::parse(text, path)?,
            None => ConfigFile::default(),
        };
        let saved = std::mem::replace(&mut self.map.config_file, file);
        let level = self.map.generate();
        let file = std::mem::replace(&mut self.map.config_file, saved);
        Ok((file, level?))
    }

    /// `level` is the one with the change.
    fn refusal(&self, change: &Change, level: &Level) -> Result<Option<EditRefusal>> {
        let unmatched_areas = |level: &Level| level.omissions.unmatched_areas.len();
        let (subject, outcome) = match (change, level.edits.last()) {
            (Change::Edit(edit), Some(outcome)) if outcome.misfit != Some(EditFailure::Forced) => {
                if outcome.misfit == Some(EditFailure::NoEntity) {
                    // The error for an unknown name is more helpful: it suggests the one that was meant.
                    for place in edit.places() {
                        self.locate(place)?;
                    }
                }
                (edit.to_string(), outcome)
            }
            (Change::Area(_), _) if unmatched_areas(level) > unmatched_areas(&self.level) => (
                "the area".into(),
                &EditOutcome { misfit: Some(EditFailure::Unreached), ..EditOutcome::default() },
            ),
            _ => return Ok(None),
        };
        let (Some(misfit), Some((fault, remedy))) = (outcome.misfit, outcome.problem()) else {
            return Ok(None);
        };
        let remedy = if misfit.is_no_op() { "check the place" } else { remedy };
        Ok(Some(EditRefusal { message: format!("{subject}: {fault}"), remedy, misfit }))
    }

    /// Fails if the file already has the edit, and `level`, which has it twice, is no different.
    fn check_is_new(&self, edit: &Edit, level: &Level) -> Result<(), EditError> {
        let edits = &self.map.config_file().config().edits;
        let Some(index) = edits.iter().position(|old| old.get_ref() == edit) else { return Ok(()) };
        let old = &self.level;
        if (&old.waypoints, &old.links, &old.boxes) == (&level.waypoints, &level.links, &level.boxes) {
            return Err(EditError::Duplicate(Box::new(edit.clone()), index + 1));
        }
        Ok(())
    }

    /// Returns the previous level.
    fn save(&mut self, file: ConfigFile, level: Level) -> Result<Level> {
        let on_disk = ConfigFile::of_map(&self.map.path, &self.map.inputs)?;
        if on_disk.text() != self.map.config_file().text() {
            return Err(EditError::ChangedOnDisk(name_of(&self.map.path)).into());
        }
        if let Some(path) = file.path().or(on_disk.path()) {
            // It is forced, since changing this hand-written file is exactly what was asked for.
            let output = OutputFile::new(path, true, &self.map.inputs).updated_in_place();
            match file.text() {
                Some(text) => output.write(&encode_like(&existing(path)?.unwrap_or_default(), text))?,
                None => output.remove()?,
            };
        }
        self.map.config_file = file;
        Ok(std::mem::replace(&mut self.level, level))
    }
}
