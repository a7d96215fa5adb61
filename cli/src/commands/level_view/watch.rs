//! Whether a map's files may have changed. The page asks twice a second, so nothing needs to run in between.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use waysmith_map::MapFile;

use crate::files::name_of;

/// Of each file that is there.
type Stamps = Vec<(PathBuf, u64, Option<SystemTime>)>;

pub struct Watch {
    map: PathBuf,
    others: Vec<PathBuf>,
    stamps: Stamps,
}

impl Watch {
    /// From now on.
    pub fn new(map: &Path, graph: Option<&Path>) -> Self {
        let instances = MapFile::read(map).map(|file| file.instances()).unwrap_or_default();
        let others = instances.into_iter().chain(graph.map(Path::to_owned)).collect();
        let watch = Self { map: map.into(), others, stamps: Vec::new() };
        Self { stamps: watch.stamps_now(), ..watch }
    }

    pub fn has_changed(&self) -> bool {
        self.stamps != self.stamps_now()
    }

    /// After a write of our own. A change to any other file is still noticed.
    pub fn accept_author_file(&mut self) {
        let is_it =
            |(path, ..): &(PathBuf, _, _)| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        self.stamps.retain(|stamp| !is_it(stamp));
        self.stamps.extend(self.stamps_now().into_iter().filter(is_it));
        self.stamps.sort();
    }

    /// Its `MAP.toml`, hulls and lump files all begin with its name.
    fn stamps_now(&self) -> Stamps {
        let name = name_of(&self.map).to_lowercase();
        let is_its_own = |path: &PathBuf| {
            let file = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let rest = file.strip_prefix(&name).unwrap_or_default();
            [".toml", ".hulls"].contains(&rest) || rest.ends_with(".lmp")
        };
        let beside = self.map.with_file_name(".").read_dir().into_iter().flatten().flatten();
        let paths = beside.map(|entry| entry.path()).filter(is_its_own);
        let stamp = |path: PathBuf| path.metadata().ok().map(|file| (path, file.len(), file.modified().ok()));
        let mut stamps =
            Vec::from_iter(paths.chain([self.map.clone()]).chain(self.others.clone()).filter_map(stamp));
        stamps.sort();
        stamps
    }
}
