//! What a batch directory holds, and which of that is as Waysmith wrote it.
//!
//! Problems and indexes have stamps. The CSV file and the plans have no room for one, but can be derived from
//! an index, which also lists the checksums of maps.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use waysmith_files::{FileError, Origin, SOMEONES_WORK, Stamp, decode, existing, has_text, hash_of_lines};
use xxhash_rust::xxh3::xxh3_64;

use super::names::{CSV, INDEX, SHARED_DOMAIN, is_index, plan_file, puzzle_number};
use crate::batch::{BatchEntry, BatchIndex, INDEX_FORMAT};

#[derive(Default)]
pub struct DirContents {
    names: Vec<String>,
    /// The puzzles of this run's batch, by their numbers.
    entries: BTreeMap<usize, BatchEntry>,
    /// The untouched indexes of this run's batch.
    own_indexes: BTreeSet<String>,
    /// By file name, the checksums that an untouched index, CSV file or plan may have, of any batch.
    checksums: HashMap<String, Vec<u64>>,
    /// The folder has another batch or an edited index, which a forced run replaces.
    pub is_replaced: bool,
}

/// The text of a plan's file, with one step a line.
pub fn plan_text(steps: &[String]) -> String {
    steps.iter().flat_map(|step| [step, "\n"]).collect()
}

/// The name and checksum under which an index lists a map or its companion. Text ignores carriage returns.
pub fn map_listing(name: &Path, bytes: &[u8]) -> (String, String) {
    let name = waysmith_files::slashed(name);
    let checksum = if name.ends_with(".bsp") || name.ends_with(".lmp") {
        xxh3_64(bytes)
    } else {
        xxh3_64(&Vec::from_iter(bytes.iter().copied().filter(|byte| *byte != b'\r')))
    };
    (name, format!("{checksum:016x}"))
}

impl DirContents {
    /// Unless `is_forced`, it fails if the folder holds anything that the batch of `header` may not replace.
    /// `shown` is the folder as the user spelt it.
    pub fn read(
        folder: &Path,
        shown: &Path,
        header: &BatchIndex,
        is_forced: bool,
    ) -> Result<Self, FileError> {
        let listing = folder.read_dir().into_iter().flatten().flatten();
        let mut names = Vec::from_iter(listing.filter_map(|entry| entry.file_name().into_string().ok()));
        names.sort();
        let csv_hash = existing(&folder.join(CSV))?.map(|csv| hash_of_lines(&decode(&csv)));
        let mut contents = Self::default();
        for name in names.iter().filter(|name| is_index(name)) {
            let Some(bytes) = existing(&folder.join(name))? else { continue };
            if let Err(reason) = contents.add_index(name, &bytes, csv_hash, header) {
                if !is_forced {
                    return Err(FileError::refused(&shown.join(name), reason));
                }
                contents.is_replaced = true;
            }
        }
        if contents.own_indexes.is_empty()
            && !contents.is_replaced
            && let Some(name) = names.iter().find(|name| puzzle_number(name).is_some())
        {
            if !is_forced {
                let reason = "exists, and no index says which batch it is of";
                return Err(FileError::refused(&shown.join(name), reason));
            }
            contents.is_replaced = true;
        }
        if !is_forced && csv_hash.is_some_and(|hash| !contents.is_ours(CSV, hash)) {
            return Err(FileError::refused(&shown.join(CSV), SOMEONES_WORK));
        }
        Ok(Self { names, ..contents })
    }

    /// `csv_hash` is that of the folder's CSV file, if it has one. The error says why the file is not an
    /// untouched index of this run's batch.
    fn add_index(
        &mut self,
        name: &str,
        bytes: &[u8],
        csv_hash: Option<u64>,
        header: &BatchIndex,
    ) -> Result<(), &'static str> {
        let text = decode(bytes);
        let index: BatchIndex = waysmith_files::from_json(&text, INDEX_FORMAT)
            .map_err(|_| "exists, and is not an index that this release reads")?;
        // Deriving the CSV is costly, and needless once another index has accounted for the file.
        let unexplained_csv = csv_hash.filter(|hash| !self.is_ours(CSV, *hash));
        let explained_csv = unexplained_csv
            .filter(|hash| index.to_csv().is_ok_and(|csv| hash_of_lines(&decode(&csv)) == *hash));
        // Version 0.1 wrote no stamp. Its CSV file repeats the index, so an edit of either shows.
        let is_of_first_release = || {
            index.to_json().is_ok_and(|json| has_text(bytes, &json))
                && (name != INDEX || explained_csv == unexplained_csv)
        };
        if !Stamp::Json.is_intact(bytes) && !is_of_first_release() {
            return Err("exists, and someone has edited it or its table");
        }

        let mut add = |name: String, checksum| self.checksums.entry(name).or_default().push(checksum);
        add(name.into(), hash_of_lines(&text));
        if let Some(hash) = explained_csv {
            add(CSV.into(), hash);
        }
        for entry in &index.puzzles {
            if let Some(plan) = &entry.plan {
                add(plan_file(entry.stem()), hash_of_lines(&plan_text(plan)));
            }
        }
        if index.fingerprint != header.fingerprint {
            return Err("belongs to another batch");
        }
        self.own_indexes.insert(name.into());
        for mut entry in index.puzzles.into_iter().filter(|entry| is_valid(entry, header)) {
            // Traps and maps may have been added to the whole batch after its shards ran.
            if let Some(known) = self.entries.remove(&entry.number) {
                entry.maps.extend(known.maps);
                if known.has_trap.is_some() {
                    entry.has_trap = known.has_trap;
                    entry.trap = known.trap;
                }
            }
            self.entries.insert(entry.number, entry);
        }
        Ok(())
    }

    fn is_ours(&self, name: &str, checksum: u64) -> bool {
        self.checksums.get(name).is_some_and(|known| known.contains(&checksum))
    }

    /// Who wrote a file of the folder. `name` is relative to the folder.
    pub fn origin_of(&self, name: &Path, bytes: &[u8]) -> Origin {
        if name.extension().is_some_and(|extension| extension == "pddl") {
            return Origin::ours_if(Stamp::Pddl.is_intact(bytes));
        }
        let (name, checksum) = map_listing(name, bytes);
        let entry = name.split('/').next().and_then(puzzle_number).and_then(|number| self.entry(number));
        let is_listed = entry.is_some_and(|entry| entry.maps.get(&name) == Some(&checksum));
        Origin::ours_if(is_listed || self.is_ours(&name, hash_of_lines(&decode(bytes))))
    }

    pub fn entry(&self, number: usize) -> Option<&BatchEntry> {
        self.entries.get(&number)
    }

    pub fn entries(&self) -> impl Iterator<Item = &BatchEntry> {
        self.entries.values()
    }

    /// The names of the files that a replaced batch leaves behind.
    pub fn obsolete_files(&self) -> impl Iterator<Item = &String> {
        let is_obsolete = |name: &str| match puzzle_number(name) {
            Some(number) => self.entry(number).is_none_or(|own| name.split('.').next() != Some(own.stem())),
            None if name == SHARED_DOMAIN => self.entries.is_empty(),
            None => is_index(name) && !self.own_indexes.contains(name),
        };
        self.names.iter().filter(move |name| self.is_replaced && is_obsolete(name))
    }
}

/// An index may come from anywhere, and its numbers are used as indices and its names as paths.
fn is_valid(entry: &BatchEntry, header: &BatchIndex) -> bool {
    let mut doors = entry.wires.toggles.iter().flatten().chain(&entry.wires.open);
    let is_own_file = |name: &str| name.ends_with(".pddl") && puzzle_number(name) == Some(entry.number);
    entry.wires.toggles.len() == header.buttons.len()
        && doors.all(|door| *door < header.doors.len())
        && is_own_file(&entry.problem)
        && (entry.domain == SHARED_DOMAIN || is_own_file(&entry.domain))
}
