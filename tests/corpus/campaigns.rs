//! Maps with an exit, most of them from released games. `docs/quality.md` has the results.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use glam::Vec3;
use itertools::Itertools;
use serde_json::Value;
use waysmith_api::Loader;
use waysmith_navgen::inspect::Inspector;

use crate::support::{corpus, expected_faults};

/// Labels give one of several spawns that stand together, or one of two triggers that adjoin.
const SAME_PLACE: f32 = 128.0;

/// A row of the corpus's `expected.tsv`, which is model-labelled.
struct Label(BTreeMap<String, String>);

impl Label {
    fn all() -> Vec<Self> {
        let text = std::fs::read_to_string(corpus().join("campaigns/expected.tsv")).unwrap();
        let mut rows = text.lines().map(|row| row.split('\t').map(String::from));
        let columns = Vec::from_iter(rows.next().unwrap());
        rows.map(|row| Self(columns.iter().cloned().zip(row).collect())).collect()
    }

    fn file(&self) -> &str {
        &self.0["file"]
    }

    fn path(&self) -> PathBuf {
        corpus().join("campaigns").join(self.file())
    }

    fn is_near(&self, column: &str, position: Vec3) -> bool {
        let numbers = Vec::from_iter(self.0[column].split(' ').map(|number| number.parse().unwrap()));
        Vec3::from_slice(&numbers).distance(position) <= SAME_PLACE
    }

    fn is_goal(&self, position: Vec3, map: Option<&str>) -> bool {
        let is_named = |exit: &str| match exit {
            "finale" | "command" => map.is_none(),
            _ => map.is_some_and(|map| map.eq_ignore_ascii_case(exit)),
        };
        self.is_near("exit_at", position) && self.0["exit"].split('|').any(is_named)
    }

    fn is_start_of(&self, visit: &Value) -> bool {
        position(&visit["start"]).is_some_and(|start| self.is_near("start", start))
    }

    fn is_goal_of(&self, visit: &Value) -> bool {
        position(&visit["goal"]).is_some_and(|goal| self.is_goal(goal, visit["goal"]["map"].as_str()))
    }
}

#[track_caller]
fn assert_share(what: &str, wrong: &[&str], total: usize, percent: usize) {
    println!("{what}: {} of {total}; not {wrong:?}", total - wrong.len());
    assert!(100 * (total - wrong.len()) >= percent * total, "{what}");
}

/// This generates no level, so it is the one to run while the choice is tuned.
#[test]
#[ignore = "needs the corpus"]
fn the_game_and_the_ends_follow_from_the_entities() {
    let labels = Label::all();
    let (mut wrong_starts, mut wrong_goals) = (Vec::new(), Vec::new());
    for label in &labels {
        let map = Loader::default().open_map(label.path()).unwrap();
        // A mod is taken for the game that it is built on.
        let game = waysmith_game::Profile::named(&label.0["game"]).map_or("hl2".into(), |profile| profile.id);
        assert_eq!(map.profile().id, game, "{}", label.file());

        let map_world = map.map_world().unwrap();
        let ends = Inspector::new(&map_world).ends(map.input()).unwrap();
        let (start, goal) = (ends.start.as_ref(), ends.endings.first());
        let doubts = (start.and_then(|start| start.doubt.as_ref()), &ends.doubt);
        println!("{}: players stand at {:?} {doubts:?}", label.file(), start.map(|start| start.origin));
        if !start.is_some_and(|start| label.is_near("start", start.label.position)) {
            wrong_starts.push(label.file());
        }
        if !goal.is_some_and(|goal| label.is_goal(goal.label.position, goal.map.as_deref())) {
            wrong_goals.push(label.file());
        }
    }
    assert_share("the labelled start", &wrong_starts, labels.len(), 90);
    assert_share("the labelled goal", &wrong_goals, labels.len(), 95);
}

fn errors(map: &Value) -> Vec<&str> {
    let errors = map["findings"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
    errors.map(|it| it["code"].as_str().unwrap()).collect()
}

fn position(end: &Value) -> Option<Vec3> {
    serde_json::from_value::<[f32; 3]>(end["position"].clone()).ok().map(Vec3::from)
}

#[test]
#[ignore = "needs the corpus"]
fn no_map_that_can_be_finished_is_unsolvable_and_only_real_faults_are_errors() {
    let labels = Label::all();
    let (mut wrong_starts, mut wrong_goals, mut verdicts) = (Vec::new(), Vec::new(), BTreeMap::new());
    for label in &labels {
        let mut command = Command::new(env!("CARGO_BIN_EXE_level-check"));
        let output = command.arg(label.path()).args(["--format=json", "--time-limit=600"]).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let map = &report["maps"][0];
        let verdict = map["verdict"].as_str().unwrap_or_else(|| panic!("{}: {report}", label.file()));
        *verdicts.entry(verdict.to_owned()).or_insert(0) += 1;
        if label.0["finishable"] != "unsure" {
            assert_ne!(verdict, "unsolvable", "{}", label.file());
        }
        if label.0["finishable"] == "shipped" {
            assert_eq!(errors(map), expected_faults(&label.path()), "{}", label.file());
        }
        if !label.is_start_of(map) {
            wrong_starts.push(label.file());
        }
        if !label.is_goal_of(map) {
            wrong_goals.push(label.file());
        }
    }
    println!("verdicts: {verdicts:?}");
    assert_share("the labelled start", &wrong_starts, labels.len(), 90);
    assert_share("the labelled goal", &wrong_goals, labels.len(), 95);
}

#[test]
#[ignore = "needs the corpus"]
fn most_maps_of_a_campaign_are_solvable_from_the_right_start_to_the_right_exit() {
    let labels = Vec::from_iter(Label::all().into_iter().filter(|label| {
        label.0["game"] != "portal" && ["shipped", "traced"].contains(&label.0["finishable"].as_str())
    }));
    let mut maps = Vec::new();
    for folder in labels.iter().map(|label| label.path().with_file_name("")).unique() {
        let mut command = Command::new(env!("CARGO_BIN_EXE_level-check"));
        command.arg(folder).args(["--format=json", "--ignore-missing-models", "--time-limit=600"]);
        let report: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        maps.extend(report["maps"].as_array().unwrap().iter().cloned());
    }
    let mut others = Vec::new();
    for label in &labels {
        let map = maps.iter().find(|map| Path::new(map["path"].as_str().unwrap()) == label.path()).unwrap();
        assert_ne!(map["verdict"], "unsolvable", "{}", label.file());
        if label.0["finishable"] == "shipped" {
            assert_eq!(errors(map), expected_faults(&label.path()), "{}", label.file());
        }
        let mut visits = [map].into_iter().chain(map["later_visits"].as_array().into_iter().flatten());
        let is_solved = map["verdict"] == "solvable"
            && label.is_start_of(map)
            && visits.any(|visit| label.is_goal_of(visit));
        if !is_solved {
            others.push(label.file());
        }
    }
    assert_share("solvable", &others, labels.len(), 70);
}
