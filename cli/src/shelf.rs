//! The folder of a batch: its index, the indices of its shards, and the progress of runs that were cut short.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, Result, miette};
use serde::{Deserialize, Serialize};
use waysmith_puzzle::{Entry, INDEX_FORMAT, Index, Progress, Shard};

use crate::files::{MOST_LEVEL_BYTES, read_text};
use crate::output;
use crate::puzzles::is_untouched;

const INDEX: &str = "index.json";
const TABLE: &str = "index.csv";

pub struct Shelf<'a> {
    pub folder: &'a Path,
    /// With no puzzles.
    pub head: Index,
    pub shard: Shard,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    /// Of the batch and of the release, since another may draw otherwise.
    fingerprint: String,
    progress: Progress,
}

impl Shelf<'_> {
    fn of_shard(&self, kind: &str) -> PathBuf {
        self.folder.join(format!("{kind}-{}-of-{}.json", self.shard.number, self.shard.of))
    }

    fn names(&self) -> Vec<String> {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let mut names = Vec::from_iter(entries.filter_map(|entry| entry.file_name().into_string().ok()));
        names.sort();
        names
    }

    fn shard_files(&self) -> Vec<String> {
        self.names()
            .into_iter()
            .filter(|name| name.starts_with("shard-") && name.ends_with(".json"))
            .collect()
    }

    fn indices(&self) -> Vec<String> {
        self.folder
            .join(INDEX)
            .is_file()
            .then(|| INDEX.to_owned())
            .into_iter()
            .chain(self.shard_files())
            .collect()
    }

    fn read(&self, name: &str) -> Result<Option<Index>> {
        let path = self.folder.join(name);
        let text = read_text(&path, 4 * MOST_LEVEL_BYTES)?;
        let index = serde_json::from_str::<Index>(text.trim_start_matches('\u{feff}')).ok();
        Ok(index.filter(|index| index.format == INDEX_FORMAT))
    }

    /// The puzzles of this batch that are there already, by their numbers. With `force`, another batch goes.
    pub fn stock(&self, force: bool) -> Result<BTreeMap<usize, Entry>> {
        let mut stock = BTreeMap::new();
        for name in self.indices() {
            match self.read(&name)? {
                Some(index) if index.fingerprint == self.head.fingerprint => {
                    stock.extend(
                        index
                            .puzzles
                            .into_iter()
                            .filter(|entry| self.is_sound(entry))
                            .map(|entry| (entry.number, entry)),
                    );
                }
                _ if force => {}
                Some(_) => return Err(output::refusal(&self.folder.join(name), "belongs to another batch")),
                None => {
                    return Err(output::refusal(
                        &self.folder.join(name),
                        "exists, and is no index that this release reads",
                    ));
                }
            }
        }
        Ok(stock)
    }

    fn is_sound(&self, entry: &Entry) -> bool {
        entry.wires.toggles.len() == self.head.buttons.len()
            && entry
                .wires
                .toggles
                .iter()
                .flatten()
                .chain(&entry.wires.open)
                .all(|door| *door < self.head.doors.len())
    }

    /// Removes what other batches have left. Their maps, and problems that someone has edited, are moved
    /// aside; returns where to.
    pub fn clear_others(&self) -> Result<Option<PathBuf>> {
        let mut aside = None;
        for name in self.indices() {
            let index = self.read(&name)?;
            if index.as_ref().is_some_and(|index| index.fingerprint == self.head.fingerprint) {
                continue;
            }
            let is_plain =
                |stem: &&str| stem.strip_prefix("puzzle-").is_some_and(|it| it.parse::<usize>().is_ok());
            for stem in index.iter().flat_map(|index| &index.puzzles).map(Entry::stem).filter(is_plain) {
                output::remove(&self.folder.join(format!("{stem}.plan.txt")))?;
                for name in [".pddl", ".domain.pddl", ".vmf", ".bsp", ".toml", ".hulls", ""]
                    .map(|end| format!("{stem}{end}"))
                {
                    self.clear(&name, &mut aside)?;
                }
            }
            output::remove(&self.folder.join(name))?;
        }
        Ok(aside)
    }

    fn clear(&self, name: &str, aside: &mut Option<PathBuf>) -> Result<()> {
        let path = self.folder.join(name);
        if !path.exists()
            || (name.ends_with(".pddl") && output::existing(&path)?.is_some_and(|old| is_untouched(&old)))
        {
            return output::remove(&path);
        }
        let fresh =
            || (1..).map(|number| self.folder.join(format!("replaced-{number}"))).find(|path| !path.exists());
        let aside = aside.get_or_insert_with(|| fresh().unwrap_or_default());
        fs::create_dir_all(&aside).and_then(|()| fs::rename(&path, aside.join(name))).map_err(|error| {
            miette!(help = "move it yourself", "{}: cannot be moved out of the way: {error}", path.display())
        })
    }

    fn stamp(&self) -> String {
        format!("{} {}", self.head.fingerprint, env!("CARGO_PKG_VERSION"))
    }

    /// What cannot be read is done again.
    pub fn progress(&self) -> Option<Progress> {
        let saved: Saved = serde_json::from_slice(&fs::read(self.of_shard("progress")).ok()?).ok()?;
        (saved.fingerprint == self.stamp()).then_some(saved.progress)
    }

    pub fn save(&self, progress: &Progress) -> Result<()> {
        let saved = Saved { fingerprint: self.stamp(), progress: progress.clone() };
        output::write(&self.of_shard("progress"), &serde_json::to_vec(&saved).into_diagnostic()?)
    }

    /// Enters this run's puzzles. Returns how many the index then has.
    pub fn enter(&self, puzzles: Vec<Entry>) -> Result<usize> {
        let mut index = Index { puzzles, ..self.head.clone() };
        if self.shard == Shard::WHOLE {
            self.write_index(&index)?;
        } else {
            output::write(&self.of_shard("shard"), index.to_json().into_diagnostic()?.as_bytes())?;
            // A shard that ends at the same time may write an index that lacks this one. Whichever writes
            // last looks again, and so sees both.
            let mut merged = Vec::new();
            while merged != self.shard_files() {
                merged = self.shard_files();
                index.puzzles = self.stock(false)?.into_values().collect();
                self.write_index(&index)?;
            }
        }
        output::remove(&self.of_shard("progress"))?;
        Ok(index.puzzles.len())
    }

    fn write_index(&self, index: &Index) -> Result<()> {
        let index = index.clone().ranked();
        output::write(&self.folder.join(TABLE), &index.to_csv().map_err(|error| miette!("{error}"))?)?;
        output::write(&self.folder.join(INDEX), index.to_json().into_diagnostic()?.as_bytes())
    }
}
