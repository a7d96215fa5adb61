//! What a batch's folder holds, and which of that is as Waysmith wrote it.
//!
//! Problems and indices have stamps. The table and the plans have no room for one, but follow from an index, which
//! also lists the checksums of maps.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use miette::Result;
use waysmith_files::{FileError, Origin, Stamp, decode, has_text, hash_of_lines};
use waysmith_puzzlegen::{BatchEntry, BatchIndex, INDEX_FORMAT};
use xxhash_rust::xxh3::xxh3_64;

use super::{INDEX, SHARED_DOMAIN, TABLE};
use crate::puzzles::plan_text;

/// After a puzzle's stem. The last is that of a folder with a lump.
const ENDINGS: [&str; 8] = [".pddl", ".domain.pddl", ".plan.txt", ".vmf", ".bsp", ".toml", ".hulls", ""];

#[derive(Default)]
pub struct Contents {
    names: Vec<String>,
    /// Of this run's batch, by their numbers.
    entries: BTreeMap<usize, BatchEntry>,
    /// The untouched indices of this run's batch.
    own_indices: BTreeSet<String>,
    /// The checksums of the indices, tables and plans that are ours, of any batch, by their names.
    checksums: HashMap<String, Vec<u64>>,
    /// There is another batch, or an index that someone has edited, and that is to go.
    pub is_replaced: bool,
}

fn is_index(name: &str) -> bool {
    name == INDEX || (name.starts_with("shard-") && name.ends_with(".json"))
}

/// That of the puzzle whose file it is.
fn number_in(name: &str) -> Option<usize> {
    let rest = name.strip_prefix("puzzle-")?;
    ENDINGS
        .iter()
        .find_map(|ending| rest.strip_suffix(ending).filter(|digits| digits.len() >= 4)?.parse().ok())
}

/// Its name and its checksum, as an index lists a map or a file that goes with one.
pub fn listing_of_map(name: &Path, bytes: &[u8]) -> (String, String) {
    let name = name.to_string_lossy().replace('\\', "/");
    let checksum = if name.ends_with(".bsp") || name.ends_with(".lmp") {
        xxh3_64(bytes)
    } else {
        xxh3_64(&Vec::from_iter(bytes.iter().copied().filter(|byte| *byte != b'\r')))
    };
    (name, format!("{checksum:016x}"))
}

fn hash_of_table(index: &BatchIndex) -> u64 {
    hash_of_lines(&decode(&index.clone().ranked().to_csv().unwrap_or_default()))
}

impl Contents {
    /// `shown` is the folder as the user spelt it. Unless it `is_forced`, it fails on what only `--force` replaces.
    pub fn read(folder: &Path, shown: &Path, head: &BatchIndex, is_forced: bool) -> Result<Self> {
        let listing = folder.read_dir().into_iter().flatten().flatten();
        let mut names = Vec::from_iter(listing.filter_map(|entry| entry.file_name().into_string().ok()));
        names.sort();
        let (mut this, table) = (Self::default(), waysmith_files::existing(&folder.join(TABLE))?);
        let table = table.map(|table| hash_of_lines(&decode(&table)));
        for name in names.iter().filter(|name| is_index(name)) {
            let Some(bytes) = waysmith_files::existing(&folder.join(name))? else { continue };
            let Err(what_it_is) = this.add_index(name, &bytes, table, head) else { continue };
            if !is_forced {
                return Err(FileError::refused(&shown.join(name), what_it_is).into());
            }
            this.is_replaced = true;
        }
        let has_no_index = this.own_indices.is_empty() && !this.is_replaced;
        if let Some(name) = names.iter().find(|name| has_no_index && number_in(name).is_some()) {
            if !is_forced {
                return Err(FileError::refused(
                    &shown.join(name),
                    "exists, and no index says which batch it is of",
                )
                .into());
            }
            this.is_replaced = true;
        }
        if !is_forced && table.is_some_and(|table| !this.is_ours(TABLE, table)) {
            return Err(FileError::refused(&shown.join(TABLE), waysmith_files::SOMEONES_WORK).into());
        }
        Ok(Self { names, ..this })
    }

    /// The error says why it is no index of this batch.
    fn add_index(
        &mut self,
        name: &str,
        bytes: &[u8],
        table: Option<u64>,
        head: &BatchIndex,
    ) -> Result<(), &'static str> {
        let text = decode(bytes);
        let index =
            serde_json::from_str::<BatchIndex>(&text).ok().filter(|index| index.format == INDEX_FORMAT);
        let index = index.ok_or("exists, and is no index that this release reads")?;
        let own_table = hash_of_table(&index);
        // Version 0.1 wrote no stamp. Its table says the same, so an edit of either shows.
        let is_of_first_release = || {
            index.to_json().is_ok_and(|json| has_text(bytes, &json))
                && (name != INDEX || table.is_none_or(|table| table == own_table))
        };
        if !Stamp::Json.is_intact(bytes) && !is_of_first_release() {
            return Err("exists, and someone has edited it or its table");
        }

        let mut add = |name: String, checksum| self.checksums.entry(name).or_default().push(checksum);
        add(name.into(), hash_of_lines(&text));
        add(TABLE.into(), own_table);
        for entry in &index.puzzles {
            if let Some(plan) = &entry.plan {
                add(format!("{}.plan.txt", entry.stem()), hash_of_lines(&plan_text(plan)));
            }
        }
        if index.fingerprint != head.fingerprint {
            return Err("belongs to another batch");
        }
        self.own_indices.insert(name.into());
        for mut entry in index.puzzles.into_iter().filter(|entry| is_sound(entry, head)) {
            // Traps and maps may have been added to the whole batch after its shards ran.
            if let Some(known) = self.entries.remove(&entry.number) {
                entry.maps.extend(known.maps);
                if known.has_trap.is_some() {
                    (entry.has_trap, entry.trap) = (known.has_trap, known.trap);
                }
            }
            self.entries.insert(entry.number, entry);
        }
        Ok(())
    }

    fn is_ours(&self, name: &str, checksum: u64) -> bool {
        self.checksums.get(name).is_some_and(|known| known.contains(&checksum))
    }

    pub fn origin_of(&self, name: &Path, bytes: &[u8]) -> Origin {
        if name.extension().is_some_and(|ending| ending == "pddl") {
            return Origin::ours_if(Stamp::Pddl.is_intact(bytes));
        }
        let (name, checksum) = listing_of_map(name, bytes);
        let entry = name.split('/').next().and_then(number_in).and_then(|number| self.entry(number));
        let is_listed = entry.is_some_and(|entry| entry.maps.get(&name) == Some(&checksum));
        Origin::ours_if(is_listed || self.is_ours(&name, hash_of_lines(&decode(bytes))))
    }

    pub fn entry(&self, number: usize) -> Option<&BatchEntry> {
        self.entries.get(&number)
    }

    pub fn entries(&self) -> impl Iterator<Item = &BatchEntry> {
        self.entries.values()
    }

    pub fn has_traps(&self) -> bool {
        self.entries().any(|entry| entry.has_trap.is_some())
    }

    /// The names of the files that must go.
    pub fn of_other_batches(&self) -> impl Iterator<Item = &String> {
        let goes = |name: &&String| match number_in(name) {
            Some(number) => self.entry(number).is_none_or(|own| name.split('.').next() != Some(own.stem())),
            None if *name == SHARED_DOMAIN => self.entries.is_empty(),
            None => is_index(name) && !self.own_indices.contains(*name),
        };
        self.names.iter().filter(|_| self.is_replaced).filter(goes)
    }
}

/// An index may come from anywhere, and its names become paths.
fn is_sound(entry: &BatchEntry, head: &BatchIndex) -> bool {
    let mut doors = entry.wires.toggles.iter().flatten().chain(&entry.wires.open);
    let is_its_file = |name: &str| name.ends_with(".pddl") && number_in(name) == Some(entry.number);
    entry.wires.toggles.len() == head.buttons.len()
        && doors.all(|door| *door < head.doors.len())
        && is_its_file(&entry.problem)
        && (entry.domain == SHARED_DOMAIN || is_its_file(&entry.domain))
}
