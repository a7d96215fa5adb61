//! Reading a spec for the commands that take one.

use std::path::{Path, PathBuf};

use miette::{Report, Result, miette};
use waysmith_files::InputError;
use waysmith_mapgen::{Spec, is_untouched_config};
use waysmith_puzzlegen::SpecMap;

use crate::console;
use crate::output::INPUTS;

const MAX_SPEC_BYTES: u64 = 1 << 20;

pub fn is_spec(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// The name of the map that a spec stands for.
pub fn name_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem[..stem.to_ascii_lowercase().trim_end_matches(".spec").len()].to_owned()
}

pub struct SpecFile {
    path: PathBuf,
    text: String,
    pub spec: Spec,
}

impl SpecFile {
    pub fn read(path: &Path) -> Result<Self> {
        let text = INPUTS.read_text(path, MAX_SPEC_BYTES)?;
        if is_untouched_config(&text) {
            let help = "give the spec that the map was built from";
            return Err(miette!(
                help = help,
                "{}: this is a built map's own MAP.toml, not a spec",
                path.display()
            ));
        }
        let spec = Spec::from_toml(&text).map_err(|error| error.in_file(path, &text))?;
        Ok(Self { path: path.into(), text, spec })
    }

    /// Shows an error at its place in the file.
    pub fn located(&self, error: InputError) -> Report {
        error.in_file(&self.path, &self.text).into()
    }

    /// Builds its map, and prints the warnings.
    pub fn build(&self) -> Result<SpecMap> {
        let map = SpecMap::build(&self.spec).map_err(|error| self.located(error))?;
        for warning in map.warnings() {
            console::say(&format!("warning: {}: {warning}", self.path.display()));
        }
        Ok(map)
    }
}
