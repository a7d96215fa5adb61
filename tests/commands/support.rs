//! A temporary folder to run the commands in, and the small maps that many tests use.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use waysmith_level::Level;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_puzzlegen::BatchIndex;

pub const WAYPOINT_GEN: &str = env!("CARGO_BIN_EXE_waypoint-gen");
pub const WAYPOINT_EDIT: &str = env!("CARGO_BIN_EXE_waypoint-edit");
pub const PACK_EXPORT: &str = env!("CARGO_BIN_EXE_pack-export");
pub const PROP_HULLS: &str = env!("CARGO_BIN_EXE_prop-hulls");
pub const LEVEL_BUILD: &str = env!("CARGO_BIN_EXE_level-build");
pub const LEVEL_CHECK: &str = env!("CARGO_BIN_EXE_level-check");
pub const PDDL_GEN: &str = env!("CARGO_BIN_EXE_pddl-gen");
pub const PUZZLE_GEN: &str = env!("CARGO_BIN_EXE_puzzle-gen");
pub const BOT_PLAYTEST: &str = env!("CARGO_BIN_EXE_bot-playtest");
pub const BOT_MATCH: &str = env!("CARGO_BIN_EXE_bot-match");
pub const LEVEL_ROUTE: &str = env!("CARGO_BIN_EXE_level-route");
pub const LEVEL_VIEW: &str = env!("CARGO_BIN_EXE_level-view");

pub fn in_repository(path: &str) -> PathBuf {
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)).unwrap()
}

/// A JSON Schema of the repository's `schemas` folder.
pub fn schema(name: &str) -> Value {
    serde_json::from_slice(&fs::read(in_repository("schemas").join(name)).unwrap()).unwrap()
}

/// A room with one spawn.
pub fn room(length: i32) -> Scene {
    Scene::default().room(cuboid([0, 0, 0], [length, 512, 256])).point("info_player_deathmatch", [64, 64, 1])
}

/// Two rooms, a door and a button. The button's output is on a line of its own, and `far` has the goal.
pub const TWO_ROOMS: &str = r#"
goal = "far"
rooms = [{ name = "near" }, { name = "far" }]
spawns = [{ room = "near" }]
doors = [{ name = "gate", between = ["near", "far"] }]
buttons = [{ name = "opener", room = "near", opens = ["gate"] }]
weapons = [{ class = "weapon_crossbow", room = "far" }]
"#;

/// A temporary folder, which is the current one for the commands that are run in it. Its name has spaces.
pub struct TestDir(TempDir);

impl TestDir {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("test dir ").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Copies a folder of the repository.
    pub fn copy_from_repository(&self, folder: &str, name: &str) {
        let files =
            walkdir::WalkDir::new(in_repository(folder)).into_iter().map(|it| it.unwrap().into_path());
        for file in files.filter(|it| it.is_file()) {
            let relative = Path::new(name).join(file.strip_prefix(in_repository(folder)).unwrap());
            self.write(relative.to_str().unwrap(), fs::read(file).unwrap());
        }
    }

    pub fn write_map(&self, name: &str, scene: &Scene) {
        self.write(name, scene.to_bsp().unwrap());
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The bytes of every file below a folder, by their relative paths.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = walkdir::WalkDir::new(self.path(folder)).into_iter().map(|it| it.unwrap().into_path());
        let relative = |path: &Path| path.strip_prefix(self.path(folder)).unwrap().to_owned();
        paths.filter(|it| it.is_file()).map(|path| (relative(&path), fs::read(path).unwrap())).collect()
    }

    /// Replaces the first occurrence of a text, which the file must have.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{name} lacks {old}");
        self.write(name, self.text(name).replacen(old, new, 1));
    }

    /// Runs a command that must fail with status 2, print `words`, and change no file.
    #[track_caller]
    pub fn assert_refused(&self, command: &str, arguments: &str, words: &str) {
        let before = self.files("");
        let printed = self.run(command, arguments, 2);
        assert!(printed.contains(words), "{arguments}: {printed}");
        assert!(self.files("") == before, "{arguments} changed a file");
    }

    /// A folder with the example problem as `rooms.pddl`.
    pub fn with_example_problem() -> Self {
        let dir = Self::new();
        dir.write("rooms.pddl", fs::read(in_repository("examples/four-rooms.pddl")).unwrap());
        dir
    }

    /// A folder with what version 0.1 wrote for a map of two rooms, `m.vmf`.
    pub fn of_first_release() -> Self {
        let dir = Self::new();
        dir.copy_from_repository("fixtures/release-0.1", "");
        dir
    }

    /// Builds the thesis maze under a name.
    pub fn build_maze(&self, name: &str) {
        self.run_args(
            LEVEL_BUILD,
            &[in_repository("examples/thesis-maze/spec.toml").to_str().unwrap(), "-o", name],
            0,
        );
    }

    /// Builds [`TWO_ROOMS`] as a map, with `output` in place of its button's `gate,Open`.
    pub fn build_two_rooms(&self, name: &str, output: &str) {
        self.write("spec.toml", TWO_ROOMS);
        self.run_args(LEVEL_BUILD, &["spec.toml", "--force", "-o", name], 0);
        self.write(name, self.text(name).replace("gate,Open", output));
    }

    /// Builds [`TWO_ROOMS`] with a button whose output goes to an entity that does not exist, instead of to the door.
    pub fn build_miswired_rooms(&self, name: &str) {
        self.build_two_rooms(name, "siren,Open");
    }

    /// Runs `level-check --format json`, and validates the report against its schema.
    #[track_caller]
    pub fn check_report(&self, arguments: &str, status: i32) -> Value {
        let report = self.check_json(&format!("{arguments} --format json"), status);
        jsonschema::validate(&schema("check-report.schema.json"), &report).unwrap();
        report
    }

    /// Runs `level-check`, and parses the JSON that it prints.
    #[track_caller]
    pub fn check_json(&self, arguments: &str, status: i32) -> Value {
        let printed = self.run(LEVEL_CHECK, arguments, status);
        serde_json::Deserializer::from_str(&printed).into_iter().next().unwrap().unwrap()
    }

    /// Like [`Self::run_args`], with the arguments separated by spaces.
    #[track_caller]
    pub fn run(&self, command: &str, arguments: &str, status: i32) -> String {
        self.run_args(command, &Vec::from_iter(arguments.split(' ')), status)
    }

    /// A command that is to run in this folder, with the arguments separated by spaces.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    pub fn batch_index(&self, folder: &str) -> BatchIndex {
        serde_json::from_slice(&self.bytes(&format!("{folder}/index.json"))).unwrap()
    }

    pub fn level(&self, name: &str) -> Level {
        Level::from_json(&fs::read_to_string(self.path(name)).unwrap()).unwrap()
    }

    /// Runs a command that must succeed, with `input` as its standard input, and returns its standard output.
    pub fn run_with_input(&self, command: &str, arguments: &[&str], input: &[u8]) -> String {
        self.write("input", input);
        let input = fs::File::open(self.path("input")).unwrap();
        let output =
            Command::new(command).args(arguments).current_dir(self.0.path()).stdin(input).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Checks the exit status, and returns standard output followed by standard error.
    #[track_caller]
    pub fn run_args(&self, command: &str, arguments: &[&str], status: i32) -> String {
        let output = Command::new(command).args(arguments).current_dir(self.0.path()).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments:?}: {printed}");
        printed
    }
}

/// The severity and the code of each finding of a report's first map, as in `error soft-lock`.
pub fn findings(report: &Value) -> Vec<String> {
    let findings = report["maps"][0]["findings"].as_array().unwrap().iter();
    findings
        .map(|it| format!("{} {}", it["severity"].as_str().unwrap(), it["code"].as_str().unwrap()))
        .collect()
}
