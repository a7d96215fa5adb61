//! A scratch folder to run the commands in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use waysmith_level::Level;
use waysmith_map::testing::{Scene, cuboid};

pub const WAYPOINT_GEN: &str = env!("CARGO_BIN_EXE_waypoint-gen");
pub const WAYPOINT_EDIT: &str = env!("CARGO_BIN_EXE_waypoint-edit");
pub const PACK_EXPORT: &str = env!("CARGO_BIN_EXE_pack-export");
pub const PROP_HULLS: &str = env!("CARGO_BIN_EXE_prop-hulls");
pub const LEVEL_BUILD: &str = env!("CARGO_BIN_EXE_level-build");
pub const LEVEL_CHECK: &str = env!("CARGO_BIN_EXE_level-check");
pub const PDDL_GEN: &str = env!("CARGO_BIN_EXE_pddl-gen");
pub const PUZZLE_GEN: &str = env!("CARGO_BIN_EXE_puzzle-gen");
pub const BOT_PLAYTEST: &str = env!("CARGO_BIN_EXE_bot-playtest");
pub const LEVEL_VIEW: &str = env!("CARGO_BIN_EXE_level-view");

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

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

    /// Copies a folder of the repository.
    pub fn put_all(&self, folder: &str, name: &str) {
        let files =
            walkdir::WalkDir::new(in_repository(folder)).into_iter().map(|it| it.unwrap().into_path());
        for file in files.filter(|it| it.is_file()) {
            let own = Path::new(name).join(file.strip_prefix(in_repository(folder)).unwrap());
            self.put(own.to_str().unwrap(), fs::read(file).unwrap());
        }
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

    /// The bytes of every file below a folder, by their paths from it.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = walkdir::WalkDir::new(self.path(folder)).into_iter().map(|it| it.unwrap().into_path());
        let own = |path: &Path| path.strip_prefix(self.path(folder)).unwrap().to_owned();
        paths.filter(|it| it.is_file()).map(|path| (own(&path), fs::read(path).unwrap())).collect()
    }

    /// Replaces a text that the file must have.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{name} lacks {old}");
        self.put(name, self.text(name).replacen(old, new, 1));
    }

    /// Runs a command that must fail with status 2, say this, and change no file.
    #[track_caller]
    pub fn refuses(&self, command: &str, arguments: &str, words: &str) {
        let before = self.files("");
        let said = self.line(command, arguments, 2);
        assert!(said.contains(words), "{arguments}: {said}");
        assert!(self.files("") == before, "{arguments} changed a file");
    }

    /// With what version 0.1 wrote for a map of two rooms, `m.vmf`.
    pub fn of_first_release() -> Self {
        let desk = Self::new();
        desk.put_all("fixtures/release-0.1", "");
        desk
    }

    /// Builds the thesis maze under a name.
    pub fn put_maze(&self, name: &str) {
        self.run(
            LEVEL_BUILD,
            &[in_repository("examples/thesis-maze/spec.toml").to_str().unwrap(), "-o", name],
            0,
        );
    }

    /// Builds [`TWO_ROOMS`] as a source, with another text in place of its button's `gate,Open`.
    pub fn put_rooms(&self, name: &str, output: &str) {
        self.put("spec.toml", TWO_ROOMS);
        self.run(LEVEL_BUILD, &["spec.toml", "--force", "-o", name], 0);
        self.put(name, self.text(name).replace("gate,Open", output));
    }

    /// The same with a door that is sent nothing, and an output to an entity that does not exist.
    pub fn put_miswired_rooms(&self, name: &str) {
        self.put_rooms(name, "siren,Open");
    }

    /// What `level-check` prints as JSON, which must meet its schema.
    #[track_caller]
    pub fn report(&self, arguments: &str, status: i32) -> Value {
        let report = self.json(&format!("{arguments} --format json"), status);
        jsonschema::validate(&crate::generated_files::schema("check-report.schema.json"), &report).unwrap();
        report
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, status: i32) -> Value {
        let said = self.line(LEVEL_CHECK, arguments, status);
        serde_json::Deserializer::from_str(&said).into_iter().next().unwrap().unwrap()
    }

    /// The same as `run`, for arguments without spaces in them.
    #[track_caller]
    pub fn line(&self, command: &str, arguments: &str, status: i32) -> String {
        self.run(command, &Vec::from_iter(arguments.split(' ')), status)
    }

    pub fn level(&self, name: &str) -> Level {
        Level::from_json(&fs::read_to_string(self.path(name)).unwrap()).unwrap()
    }

    /// Returns standard output.
    pub fn run_with_input(&self, command: &str, arguments: &[&str], input: &[u8]) -> String {
        self.put("input", input);
        let input = fs::File::open(self.path("input")).unwrap();
        let output =
            Command::new(command).args(arguments).current_dir(self.0.path()).stdin(input).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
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

/// `severity code` of each finding of the first map.
pub fn findings(report: &Value) -> Vec<String> {
    let findings = report["maps"][0]["findings"].as_array().unwrap().iter();
    findings
        .map(|it| format!("{} {}", it["severity"].as_str().unwrap(), it["code"].as_str().unwrap()))
        .collect()
}
