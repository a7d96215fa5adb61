//! Orders about areas, as entries of the file's `[[areas]]`.

use glam::Vec3;
use itertools::Itertools;
use miette::{Result, miette};
use serde::Deserialize;
use waysmith_files::InputError;
use waysmith_level::{AreaChoice, ConfigDocument, Level, Place};

use super::Workbench;
use crate::author::unplaced;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum AreaOrder {
    /// The area at a place gets a new name, or becomes part of the one that has it.
    Set {
        name: String,
        at: Place,
    },
    Rename {
        name: String,
        to: String,
    },
    /// A name of the author's is forgotten, and any other area joins its closest neighbour.
    Remove {
        name: String,
    },
}

impl AreaOrder {
    /// Returns what was done.
    pub(super) fn write(&self, bench: &Workbench, document: &mut ConfigDocument) -> Result<String> {
        let (level, choices) = (&bench.level, &bench.map.author.author.areas);
        let (Self::Set { name, .. } | Self::Rename { name, .. } | Self::Remove { name }) = self;
        let full = AreaChoice::in_full(name);
        let area = level.areas.iter().position(|area| area.name == full);
        let known = || {
            let mistake =
                InputError::at(0..0, format!("no area is named `{name}`"), "`area list` shows them");
            let names = level.areas.iter().map(|area| area.name.as_str());
            area.ok_or_else(|| unplaced(mistake.suggesting(&full, names)))
        };
        let chosen = choices.iter().position(|choice| choice.full_name().as_ref() == Some(&full));
        match (self, chosen) {
            (Self::Set { at, .. }, _) => {
                bench.locate(at)?;
                match chosen.or_else(|| area.map(|area| entry_of(bench, area, document))) {
                    Some(entry) => document.merge_into_area(entry, at),
                    None => document.add_area(Some(checked(name)?), at),
                }
                Ok(format!("{at} is in {full}"))
            }
            (Self::Rename { to, .. }, _) => {
                let new = AreaChoice::in_full(checked(to)?);
                if level.areas.iter().any(|area| area.name == new && area.name != full) {
                    return Err(miette!(
                        help = "`area set` makes one area of two",
                        "another area is named {new}"
                    ));
                }
                let entry = chosen.map_or_else(|| known().map(|area| entry_of(bench, area, document)), Ok)?;
                document.name_area(entry, to);
                Ok(format!("{full} is now {new}"))
            }
            (Self::Remove { .. }, Some(entry)) => {
                document.remove_area(entry);
                Ok(format!("forgot {full}; its floor is divided and named as usual"))
            }
            (Self::Remove { .. }, None) => {
                let heir = closest_neighbour(level, known()?).ok_or_else(|| {
                    miette!(help = "keep out of it instead", "{full} has no neighbour to become part of")
                })?;
                let entry = entry_of(bench, heir, document);
                document.merge_into_area(entry, &heart_of(level, known()?));
                Ok(format!("{full} is now part of {}", level.areas[heir].name))
            }
        }
    }
}

fn checked(name: &str) -> Result<&str> {
    AreaChoice::check_name(name, 0..0).map(|()| name).map_err(unplaced)
}

/// The index of the area's entry, which is added if there is none, and has the area's name.
fn entry_of(bench: &Workbench, area: usize, document: &mut ConfigDocument) -> usize {
    let (level, choices) = (&bench.level, &bench.map.author.author.areas);
    let name = &level.areas[area].name;
    let lies_in_it = |choice: &AreaChoice| {
        let nearest = bench.locate(choice.at.get_ref()).ok().and_then(|at| level.nearest(at));
        nearest.is_some_and(|id| level.waypoint(id).area as usize == area)
    };
    let is_its_own =
        |choice: &AreaChoice| choice.full_name().map_or_else(|| lies_in_it(choice), |it| it == *name);
    choices.iter().position(is_its_own).unwrap_or_else(|| {
        document.add_area(name.strip_prefix("area-"), &heart_of(level, area));
        choices.len()
    })
}

/// The waypoint nearest to its middle, which is the likeliest to stay in it when the map changes.
fn heart_of(level: &Level, area: usize) -> Place {
    let own =
        level.waypoints.iter().filter(|it| it.area as usize == area).map(|it| it.position).collect_vec();
    let middle = own.iter().sum::<Vec3>() / own.len() as f32;
    Place::Position(own.into_iter().min_by_key(|at| at.distance(middle).to_bits()).unwrap_or_default())
}

/// The one that most links lead to or come from. Those that need something count least.
fn closest_neighbour(level: &Level, area: usize) -> Option<usize> {
    let beyond = level.links.iter().filter_map(|link| {
        let [from, to] = [link.from, link.to].map(|end| level.waypoint(end).area as usize);
        ((from == area) != (to == area)).then(|| (link.needs.is_empty(), from + to - area))
    });
    beyond.counts().into_iter().map(|((is_free, other), links)| (is_free, links, other)).max().map(|it| it.2)
}
