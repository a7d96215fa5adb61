//! A map with all that lies beside it, and its way to a level.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use miette::Result;
use waysmith_game::Profile;
use waysmith_level::{Level, WaypointGraph};
use waysmith_map::{Inventory, Map, PropModels};
use waysmith_navgen::{GenerateError, GenerateInput, Stage};
use waysmith_sim::MapWorld;

use crate::author::AuthorFile;
use crate::console;
use crate::files::about;

/// A map that is ready to be made into a level.
pub struct LoadedMap {
    pub path: PathBuf,
    pub name: String,
    pub fingerprint: u64,
    pub map: Map,
    pub models: PropModels,
    pub author: AuthorFile,
    pub hulls: Option<PathBuf>,
    /// If it was asked for, and the game's files are at hand.
    pub inventory: Option<Inventory>,
    pub profile: Profile,
    pub is_game_detected: bool,
    pub reading: Duration,
}

/// How long each stage took, in order.
pub type Timings = Vec<(&'static str, Duration)>;

impl LoadedMap {
    pub fn source(&self) -> GenerateInput<'_> {
        let Self { name, map, models, profile, .. } = self;
        GenerateInput {
            name,
            map,
            map_fingerprint: self.fingerprint,
            models,
            profile,
            author: &self.author.author,
        }
    }

    pub fn show(&self, stage: Stage) {
        console::show_activity(format!("{}: {}", self.name, stage_name(stage)));
    }

    /// With an error put in the file that it is about.
    pub fn outcome<T>(&self, result: Result<T, GenerateError>) -> Result<T> {
        match result {
            Err(GenerateError::Author(mistake)) => Err(self.author.showing(mistake)),
            result => about(&self.path, result),
        }
    }

    pub fn map_world(&self) -> Result<MapWorld<'_>> {
        self.outcome(self.source().world())
    }

    pub fn generate(&self) -> Result<(Level, Timings)> {
        self.generate_on(&WaypointGraph::default()).map(|(level, timings, _)| (level, timings))
    }

    /// Also says for each station of the base whether it was kept.
    pub fn generate_on(&self, base: &WaypointGraph) -> Result<(Level, Timings, Vec<bool>)> {
        let mut starts = Vec::new();
        let (level, kept) =
            self.outcome(waysmith_navgen::generate_on(self.source(), base, &mut |stage| {
                self.show(stage);
                starts.push((stage_name(stage), Instant::now()));
            }))?;
        let ends = starts.iter().skip(1).map(|(_, start)| *start).chain([Instant::now()]);
        let stages = starts.iter().zip(ends).map(|((name, start), end)| (*name, end - *start));
        let timings = std::iter::once(("read", self.reading)).chain(stages).collect();
        Ok((level, timings, kept.iter().map(Option::is_some).collect()))
    }
}

fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Collision => "collision",
        Stage::Survey => "survey",
        Stage::Waypoints => "waypoints",
        Stage::Walks => "walks",
        Stage::Moves => "moves",
        Stage::Tags => "tags",
        Stage::Sight => "sight",
    }
}
