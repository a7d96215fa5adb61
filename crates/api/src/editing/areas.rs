//! Turning a change of areas into entries of the file's `[[areas]]`.

use glam::Vec3;
use itertools::Itertools;
use waysmith_files::InputError;
use waysmith_level::{AreaConfig, ConfigDocument, Level, Place};
use waysmith_navgen::inspect::Inspector;

use super::change::AreaChange;
use crate::error::{EditError, Result};
use crate::loaded_map::LoadedMap;

pub fn locate(map: &LoadedMap, place: &Place) -> Result<Vec3> {
    match place {
        Place::Position(position) => Ok(*position),
        Place::Name(name) => Ok(Inspector::new(&map.map_world()?).entity_named(name)?.position),
    }
}

/// An *area* is an index into the level's areas, and an *entry* is an index into the file's.
pub struct AreaEditor<'a> {
    pub map: &'a LoadedMap,
    pub level: &'a Level,
    pub document: &'a mut ConfigDocument,
}

impl AreaEditor<'_> {
    /// Makes the change in the document, and returns its description.
    pub fn write(&mut self, change: &AreaChange) -> Result<String> {
        match change {
            AreaChange::Set { name, at } => self.set(name, at),
            AreaChange::Rename { name, to } => self.rename(name, to),
            AreaChange::Remove { name } => self.remove(name),
        }
    }

    fn set(&mut self, name: &str, at: &Place) -> Result<String> {
        locate(self.map, at)?;
        match self.entry_for_name(name) {
            Ok(entry) => self.document.merge_into_area(entry, at),
            Err(_) => {
                AreaConfig::check_name(name, 0..0)?;
                self.document.add_area(Some(name), at);
            }
        }
        Ok(format!("{at} is in {}", AreaConfig::normalised_name(name)))
    }

    fn rename(&mut self, name: &str, to: &str) -> Result<String> {
        AreaConfig::check_name(to, 0..0)?;
        let (old, new) = (AreaConfig::normalised_name(name), AreaConfig::normalised_name(to));
        if new != old && self.level.areas.iter().any(|area| area.name == new) {
            return Err(EditError::AreaNameTaken(new).into());
        }
        let entry = self.entry_for_name(name)?;
        self.document.name_area(entry, to);
        Ok(format!("{old} is now {new}"))
    }

    fn remove(&mut self, name: &str) -> Result<String> {
        let full_name = AreaConfig::normalised_name(name);
        if let Some(entry) = self.entry_named(name) {
            self.document.remove_area(entry);
            return Ok(format!("forgot {full_name}; its floor is divided and named as usual"));
        }
        let area = self.area_named(name)?;
        let Some(neighbour) = closest_neighbour(self.level, area) else {
            return Err(EditError::IsolatedArea(full_name).into());
        };
        let entry = self.entry_for_area(neighbour);
        self.document.merge_into_area(entry, &central_waypoint(self.level, area));
        Ok(format!("{full_name} is now part of {}", self.level.areas[neighbour].name))
    }

    fn entries(&self) -> &[AreaConfig] {
        &self.map.config_file().config().areas
    }

    fn entry_named(&self, name: &str) -> Option<usize> {
        let full_name = Some(AreaConfig::normalised_name(name));
        self.entries().iter().position(|entry| entry.full_name() == full_name)
    }

    fn area_named(&self, name: &str) -> Result<usize, InputError> {
        let full_name = AreaConfig::normalised_name(name);
        let names = self.level.areas.iter().map(|area| area.name.as_str());
        names.clone().position(|known| known == full_name).ok_or_else(|| {
            InputError::at(0..0, format!("no area is named `{name}`"), "`area list` shows them")
                .suggesting(&full_name, names)
        })
    }

    /// Fails if neither the file nor the level has an area of this name.
    fn entry_for_name(&mut self, name: &str) -> Result<usize, InputError> {
        match self.entry_named(name) {
            Some(entry) => Ok(entry),
            None => Ok(self.entry_for_area(self.area_named(name)?)),
        }
    }

    /// If the area has no entry, one is added with the area's name.
    fn entry_for_area(&mut self, area: usize) -> usize {
        let (level, name) = (self.level, &self.level.areas[area].name);
        let is_for_area = |entry: &AreaConfig| match entry.full_name() {
            Some(full_name) => full_name == *name,
            None => {
                let nearest = locate(self.map, entry.at.get_ref()).ok().and_then(|at| level.nearest(at));
                nearest.is_some_and(|id| level.waypoint(id).area as usize == area)
            }
        };
        if let Some(entry) = self.entries().iter().position(is_for_area) {
            return entry;
        }
        self.document.add_area(name.strip_prefix("area-"), &central_waypoint(level, area));
        self.entries().len()
    }
}

/// The waypoint nearest to an area's centroid, which is the likeliest to stay in the area when the map changes.
fn central_waypoint(level: &Level, area: usize) -> Place {
    let members = level.waypoints.iter().filter(|waypoint| waypoint.area as usize == area);
    let positions = members.map(|waypoint| waypoint.position).collect_vec();
    let centroid = positions.iter().sum::<Vec3>() / positions.len() as f32;
    Place::Position(
        positions.into_iter().min_by_key(|at| at.distance(centroid).to_bits()).unwrap_or_default(),
    )
}

/// The area that shares the most links with this one. Links that need something, such as an open door, count only if
/// there are no others.
fn closest_neighbour(level: &Level, area: usize) -> Option<usize> {
    let crossings = level.links.iter().filter_map(|link| {
        let [from, to] = [link.from, link.to].map(|end| level.waypoint(end).area as usize);
        let other = if from == area { to } else { from };
        ((from == area) != (to == area)).then_some((link.needs.is_empty(), other))
    });
    let scores = crossings.counts().into_iter().map(|((is_free, other), links)| (is_free, links, other));
    scores.max().map(|(_, _, other)| other)
}
