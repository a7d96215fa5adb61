//! A map whose wiring is replaced, in copies or in `.lmp` files.

use std::path::{Path, PathBuf};

use miette::{Result, miette};
use waysmith_level::Level;
use waysmith_map::{MapFile, is_source};
use waysmith_planner::{Budget, PddlTask, Solver};
use waysmith_puzzle::{ExtractOptions, LevelPuzzle};
use waysmith_puzzlegen::{PuzzleLayout, WirableParts, Wiring};

use crate::author::in_place;
use crate::console;
use crate::files::{HULLS_EXTENSION, about, read_ascii};
use crate::input::{Input, Reader};
use crate::loaded_map::LoadedMap;

const MOST_WIRINGS_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Form {
    /// A copy of the map
    Copy,
    /// An entity lump, to lie beside the compiled map
    Lmp,
}

pub struct Playable<'a> {
    reader: &'a Reader,
    path: &'a Path,
    file: MapFile,
    map: Box<LoadedMap>,
    level: Level,
    panel: WirableParts,
    reading: ExtractOptions,
}

/// Of a problem, or else of the map or level file at the path. Only a map is playable.
pub fn layout_of<'a>(
    reader: &'a Reader,
    path: &'a Path,
    problem: Option<PddlTask>,
    players: Option<usize>,
) -> Result<(Option<Playable<'a>>, PuzzleLayout)> {
    if let Some(task) = problem {
        return Ok((None, about(path, PuzzleLayout::of_problem(&task))?));
    }
    let reading = ExtractOptions { players, ..ExtractOptions::default() };
    match reader.input(path)? {
        Input::Map(map) => Playable::new(reader, path, map, reading).map(|(map, layout)| (Some(map), layout)),
        Input::Level(level) => {
            crate::puzzles::check_goal(path, &level)?;
            Ok((None, about(path, about(path, WirableParts::of(&level))?.layout(&level, reading))?))
        }
    }
}

pub fn read_wirings(layout: &PuzzleLayout, file: &Path) -> Result<Vec<Wiring>> {
    let text = read_ascii(file, MOST_WIRINGS_BYTES)?;
    let wirings = layout.read(&text).map_err(|mistake| in_place(file, &text, mistake))?;
    if wirings.is_empty() {
        console::say(&format!("warning: {} has no wiring in it", file.display()));
    }
    Ok(wirings)
}

impl<'a> Playable<'a> {
    fn new(
        reader: &'a Reader,
        path: &'a Path,
        map: Box<LoadedMap>,
        reading: ExtractOptions,
    ) -> Result<(Self, PuzzleLayout)> {
        let (level, _) = map.generate()?;
        crate::puzzles::check_goal(path, &level)?;
        let (file, panel) = (MapFile::read(path)?, about(path, WirableParts::of(&level))?);
        let mut this = Self { reader, path, file, map, level, panel, reading };
        let probed = this
            .panel
            .has_unproved_doors(&this.level)
            .then(|| this.level_with(&this.panel.probe(&this.level)))
            .transpose()?;
        let layout = about(path, this.panel.layout(probed.as_ref().unwrap_or(&this.level), reading))?;
        Ok((this, layout))
    }

    /// It changes with anything that goes into the files of a wiring.
    pub fn fingerprint(&self) -> String {
        format!("{} {} {}", self.map.source().fingerprint(), self.file.checksum(), self.map.author.checksum())
    }

    /// That of a copy.
    pub fn extension(&self) -> &'static str {
        if is_source(self.path) { "vmf" } else { "bsp" }
    }

    pub fn lump_name(&self) -> Result<String> {
        let refusal = || {
            miette!(
                help = "give the compiled map, or write a copy",
                "{}: a Hammer source has no lumps",
                self.path.display()
            )
        };
        (self.extension() == "bsp").then(|| self.file.next_lump_name()).ok_or_else(refusal)
    }

    fn bytes(&self, wiring: &Wiring, form: Form) -> Result<Vec<u8>> {
        let (map, edits) = (&self.map.map, self.panel.edits(&self.level, &self.map.map, wiring));
        Ok(if form == Form::Copy {
            self.file.edited_copy(map, &edits)?
        } else {
            self.file.edited_lump(map, &edits)?
        })
    }

    pub fn map_with(&self, wiring: &Wiring) -> Result<LoadedMap> {
        self.reader.variant(self.path, self.bytes(wiring, Form::Copy)?)
    }

    fn level_with(&self, wiring: &Wiring) -> Result<Level> {
        Ok(self.map_with(wiring)?.generate()?.0)
    }

    /// Reads the changed map as any other. Returns the steps of its shortest plan: `None` if it has none, and
    /// an error inside if that is not decided.
    pub fn read_back(
        &self,
        wiring: &Wiring,
        budget: &Budget,
    ) -> Result<Result<Option<usize>, waysmith_planner::Limit>> {
        let level = self.level_with(wiring)?;
        if self.panel.wiring_in(&level).as_ref() != Some(wiring) {
            let help =
                "look for other entities that work its doors, and for doors that start open by an old flag";
            return Err(miette!(
                help = help,
                "{}: a copy does not read back with the wiring that it was given",
                self.path.display()
            ));
        }
        let model = about(self.path, LevelPuzzle::of(&level, self.reading))?;
        Ok(Solver::new(&model.puzzle).shortest(budget).map(|verdict| verdict.plan().map(|plan| plan.len())))
    }

    /// What to write for a wiring: the map or lump, and beside a copy the files that the map has beside it.
    pub fn files(&self, wiring: &Wiring, form: Form, path: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let mut files = vec![(path.to_owned(), self.bytes(wiring, form)?)];
        let companions = [(&self.map.author.path, "toml"), (&self.map.hulls, HULLS_EXTENSION)];
        for (source, extension) in companions.into_iter().filter(|_| form == Form::Copy) {
            let bytes = source.as_deref().map(waysmith_files::existing).transpose()?.flatten();
            files.extend(bytes.map(|bytes| (path.with_extension(extension), bytes)));
        }
        Ok(files)
    }
}
