//! Changing a map's `MAP.toml`, for `waypoint-edit` and for the page. A change is tried on the map before it is saved.

mod areas;

pub use areas::AreaOrder;
use glam::Vec3;
use itertools::Itertools;
use miette::{Result, miette};
use serde::{Deserialize, Serialize};
use waysmith_files::encode_like;
use waysmith_level::{ConfigDocument, Edit, EditFailure, EditOutcome, Level, Place};
use waysmith_navgen::inspect;

use crate::author::{AuthorFile, MOST_BYTES, unplaced};
use crate::files::name_of;
use crate::loaded_map::LoadedMap;
use crate::{output, summary};

/// One change to the file.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    Edit(Edit),
    /// The edit of this number, counting from 1.
    Forget(usize),
    Area(AreaOrder),
}

/// Why the map does not allow a change.
#[derive(Serialize)]
pub struct Refusal {
    pub message: String,
    pub remedy: &'static str,
    pub misfit: EditFailure,
}

/// The file's text, if there is a file.
pub type Version = Option<String>;

/// A map with the level that its file gives.
pub struct Workbench {
    pub map: LoadedMap,
    pub level: Level,
}

impl Workbench {
    pub fn new(map: LoadedMap) -> Result<Self> {
        Ok(Self { level: map.generate()?.0, map })
    }

    pub fn version(&self) -> Version {
        version_of(&self.map.author)
    }

    pub fn locate(&self, place: &Place) -> Result<Vec3> {
        match place {
            Place::Position(position) => Ok(*position),
            Place::Name(name) => {
                inspect::entity_named(&self.map.map_world()?, name).map(|it| it.position).map_err(unplaced)
            }
        }
    }

    /// Returns what was done, and a line for each thing that has gone wrong by it.
    pub fn carry_out(&mut self, order: &Order) -> Result<Result<Vec<String>, Refusal>> {
        let file = &self.map.author;
        let mut document = ConfigDocument::new(&file.text).map_err(|mistake| file.showing(mistake))?;
        let done = self.write(order, &mut document)?;
        let (file, level) = self.try_out(Some(document.text()))?;
        if let Some(refusal) = self.refusal(order, &level)? {
            return Ok(Err(refusal));
        }
        if let Order::Edit(edit) = order
            && let Some(index) = self.map.author.author.edits.iter().position(|old| old.get_ref() == edit)
            && (&self.level.waypoints, &self.level.links, &self.level.boxes)
                == (&level.waypoints, &level.links, &level.boxes)
        {
            return Err(miette!(
                help = "`list` shows the edits",
                "{edit}: that is edit {} already",
                index + 1
            ));
        }
        let harm = harm(&self.level, &level);
        self.save(file, level)?;
        Ok(Ok(std::iter::once(done).chain(harm).collect()))
    }

    pub fn go_back_to(&mut self, version: Version) -> Result<()> {
        let (file, level) = self.try_out(version)?;
        self.save(file, level)
    }

    fn write(&self, order: &Order, document: &mut ConfigDocument) -> Result<String> {
        let edits = &self.map.author.author.edits;
        match order {
            Order::Edit(edit) => {
                edit.check().map_err(|(message, help)| miette!(help = help, "{message}"))?;
                document.add_edit(edit);
                Ok(format!("edit {}: {edit}", edits.len() + 1))
            }
            Order::Forget(number) => {
                let edit = edits.get(number.wrapping_sub(1)).ok_or_else(|| {
                    let all = summary::count(edits.len(), "edit");
                    miette!(help = "`list` shows the edits", "there is no such edit: the map has {all}")
                })?;
                document.remove_edit(number - 1);
                Ok(format!("forgot edit {number}: {}", edit.get_ref()))
            }
            Order::Area(order) => order.write(self, document),
        }
    }

    fn try_out(&mut self, version: Version) -> Result<(AuthorFile, Level)> {
        let usual = || self.map.path.with_file_name(name_of(&self.map.path) + ".toml");
        let path = self.map.author.path.clone().unwrap_or_else(usual);
        if version.as_ref().is_some_and(|text| text.len() as u64 > MOST_BYTES) {
            return Err(miette!(help = "forget some edits", "{}: it would be over 1 MiB", path.display()));
        }
        let file = version.map(|text| AuthorFile::new(text, path)).transpose()?.unwrap_or_default();
        let present = std::mem::replace(&mut self.map.author, file);
        let level = self.map.generate();
        let file = std::mem::replace(&mut self.map.author, present);
        Ok((file, level?.0))
    }

    fn refusal(&self, order: &Order, level: &Level) -> Result<Option<Refusal>> {
        let unmatched = |level: &Level| level.omissions.unmatched_areas.len();
        let (subject, outcome) = match (order, level.edits.last()) {
            (Order::Edit(edit), Some(outcome)) if outcome.misfit != Some(EditFailure::Forced) => {
                // That error suggests the name that was meant.
                let mut names =
                    edit.places().into_iter().filter(|_| outcome.misfit == Some(EditFailure::NoEntity));
                names.try_for_each(|place| self.locate(place).map(drop))?;
                (edit.to_string(), outcome)
            }
            (Order::Area(_), _) if unmatched(level) > unmatched(&self.level) => (
                "the area".into(),
                &EditOutcome { misfit: Some(EditFailure::Unreached), ..EditOutcome::default() },
            ),
            _ => return Ok(None),
        };
        let Some((misfit, (fault, remedy))) = outcome.misfit.zip(outcome.fault()) else { return Ok(None) };
        let remedy = if misfit.is_idle() { "check the place" } else { remedy };
        Ok(Some(Refusal { message: format!("{subject}: {fault}"), remedy, misfit }))
    }

    fn save(&mut self, file: AuthorFile, level: Level) -> Result<()> {
        let on_disk = AuthorFile::of_map(&self.map.path)?;
        if version_of(&on_disk) != self.version() {
            let name = name_of(&self.map.path);
            return Err(miette!(
                help = "make the edit again",
                "{name}.toml: something else has just changed it"
            ));
        }
        if let Some(path) = file.path.as_ref().or(on_disk.path.as_ref()) {
            // Changing this file is the very thing that was asked for.
            let (output, old) = (output::to(path, true).updated_in_place(), waysmith_files::existing(path)?);
            match file.path {
                Some(_) => output::write(output, &encode_like(&old.unwrap_or_default(), &file.text))?,
                None => output::remove(output)?,
            }
        }
        (self.map.author, self.level) = (file, level);
        Ok(())
    }
}

pub fn version_of(file: &AuthorFile) -> Version {
    file.path.as_ref().map(|_| file.text.clone())
}

fn harm(before: &Level, after: &Level) -> Vec<String> {
    let is_known =
        |new: &EditOutcome| before.edits.iter().any(|old| (&old.edit, old.misfit) == (&new.edit, new.misfit));
    let new = (0..after.edits.len()).filter(|index| !is_known(&after.edits[*index]));
    let losses = after.edits.iter().enumerate().flat_map(|(index, outcome)| {
        let is_new = |loss: &&String| !before.edits.iter().any(|old| old.lost.contains(loss));
        outcome.lost.iter().filter(is_new).map(move |loss| summary::loss(after, index, loss))
    });
    let (known, mut cut_off) = (summary::cut_off(before), summary::cut_off(after));
    cut_off.retain(|line| !known.contains(line));
    let [had, has] = [before, after].map(|level| level.links.iter().counts_by(|link| link.kind.name()));
    let lost = ["lift", "climb", "ladder", "teleport", "push"].into_iter().filter_map(|kind| {
        let fewer = had.get(kind)?.checked_sub(has.get(kind).copied().unwrap_or(0)).filter(|it| *it > 0)?;
        Some(format!("  warning: that leaves {} fewer", summary::count(fewer, &format!("{kind} link"))))
    });
    new.filter_map(|index| summary::misfit(after, index)).chain(losses).chain(lost).chain(cut_off).collect()
}
