//! Polling a map's files for changes. The page asks twice a second, so nothing needs to run in between.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use waysmith_api::paths::{CONFIG_EXTENSION, HULLS_EXTENSION, name_of};
use waysmith_map::MapFile;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FileState {
    path: PathBuf,
    length: u64,
    modified: Option<SystemTime>,
}

impl FileState {
    fn of(path: PathBuf) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self { path, length: metadata.len(), modified: metadata.modified().ok() })
    }

    fn is_config(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(CONFIG_EXTENSION))
    }
}

pub struct FileWatch {
    map: PathBuf,
    /// The map's instances, and the graph.
    others: Vec<PathBuf>,
    /// Sorted, with one for each file that exists.
    known: Vec<FileState>,
}

impl FileWatch {
    pub fn new(map: &Path, graph: Option<&Path>) -> Self {
        let mut others = MapFile::read(map).map(|file| file.inclusion().instances).unwrap_or_default();
        others.extend(graph.map(Path::to_owned));
        let mut watch = Self { map: map.into(), others, known: Vec::new() };
        watch.known = watch.poll();
        watch
    }

    pub fn has_changed(&self) -> bool {
        self.known != self.poll()
    }

    /// Ignores the editor's own write of `MAP.toml`. A change to any other file is still noticed.
    pub fn accept_config_change(&mut self) {
        self.known.retain(|file| !file.is_config());
        self.known.extend(self.poll().into_iter().filter(FileState::is_config));
        self.known.sort();
    }

    /// The folder is listed each time, since `MAP.toml`, `MAP.hulls` and lump files may come and go.
    fn poll(&self) -> Vec<FileState> {
        let name = name_of(&self.map).to_lowercase();
        let belongs_to_map = |path: &PathBuf| {
            let file = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let rest = file.strip_prefix(&name).unwrap_or_default();
            matches!(rest.strip_prefix('.'), Some(CONFIG_EXTENSION | HULLS_EXTENSION))
                || rest.ends_with(".lmp")
        };
        let entries = self.map.with_file_name(".").read_dir().into_iter().flatten().flatten();
        let paths = entries.map(|entry| entry.path()).filter(belongs_to_map);
        let paths = paths.chain([self.map.clone()]).chain(self.others.clone());
        let mut states = Vec::from_iter(paths.filter_map(FileState::of));
        states.sort();
        states
    }
}
