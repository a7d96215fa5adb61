//! A scratch folder to run the commands in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use waysmith_build::{Scene, cuboid};
use waysmith_level::Level;

pub const WAYPOINT_GEN: &str = env!("CARGO_BIN_EXE_waypoint-gen");
pub const PACK_EXPORT: &str = env!("CARGO_BIN_EXE_pack-export");
pub const PROP_HULLS: &str = env!("CARGO_BIN_EXE_prop-hulls");
pub const LEVEL_BUILD: &str = env!("CARGO_BIN_EXE_level-build");
pub const PDDL_GEN: &str = env!("CARGO_BIN_EXE_pddl-gen");
pub const PUZZLE_GEN: &str = env!("CARGO_BIN_EXE_puzzle-gen");
pub const LEVEL_VIEW: &str = env!("CARGO_BIN_EXE_level-view");

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub fn room(length: i32) -> Scene {
    Scene::default().room(cuboid([0, 0, 0], [length, 512, 256])).point("info_player_deathmatch", [64, 64, 1])
}

pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("a desk ").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn put_map(&self, name: &str, scene: &Scene) {
        self.put(name, scene.to_bsp().unwrap());
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Builds the thesis maze under a name.
    pub fn put_maze(&self, name: &str) {
        self.run(
            LEVEL_BUILD,
            &[in_repository("examples/thesis-maze/spec.toml").to_str().unwrap(), "-o", name],
            0,
        );
    }

    /// The same as `run`, for arguments without spaces in them.
    #[track_caller]
    pub fn line(&self, command: &str, arguments: &str, status: i32) -> String {
        self.run(command, &Vec::from_iter(arguments.split(' ')), status)
    }

    pub fn level(&self, name: &str) -> Level {
        Level::from_json(&fs::read_to_string(self.path(name)).unwrap()).unwrap()
    }

    /// Checks the exit status, and returns standard output followed by standard error.
    #[track_caller]
    pub fn run(&self, command: &str, arguments: &[&str], status: i32) -> String {
        let output = Command::new(command).args(arguments).current_dir(self.0.path()).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments:?}: {said}");
        said
    }
}
