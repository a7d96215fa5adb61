//! The index of a batch, which is written as `index.json` and `index.csv`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::measures::Measures;
use super::playtest::PlayedDifficulty;
use super::request::BatchRequest;
use super::source::Design;
use crate::wirings::Wiring;

/// The version of `index.json` that is written.
pub const INDEX_FORMAT: u32 = 1;

/// The index of a batch of puzzles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BatchIndex {
    /// The version of this file format.
    pub format: u32,
    /// A hash of the layout and the request. It is the same for all shards of a batch.
    pub fingerprint: String,
    /// The options that the batch was made with.
    pub request: BatchRequest,
    /// The symbols of the buttons, in the order in which wirings list them.
    pub buttons: Vec<String>,
    /// The symbols of the doors, in the order of their numbers.
    pub doors: Vec<String>,
    /// The puzzles, in the order of their numbers. Some are missing until every shard has run.
    pub puzzles: Vec<BatchEntry>,
}

/// One puzzle of a batch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BatchEntry {
    /// The puzzle's number, from 1.
    pub number: usize,
    /// The path of its PDDL problem, relative to the batch directory.
    pub problem: String,
    /// The path of its PDDL domain, relative to the batch directory.
    pub domain: String,
    /// Its wiring, in the form that `--wirings` and `--apply` take. It is empty for a maze.
    pub wiring: String,
    /// The same with the names of the buttons and doors, which those options take too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub named_wiring: Option<String>,
    /// Its wiring as lists of doors.
    #[serde(flatten)]
    pub wires: Wiring,
    /// The length of the shortest plan, unless there is none. With `--quick`, that of the plan that was found.
    pub steps: Option<usize>,
    /// With `--quick`, a number of steps that no plan is below.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_steps: Option<usize>,
    /// How many steps of that plan press a button.
    pub presses: Option<usize>,
    /// The shortest plan, as PDDL actions.
    pub plan: Option<Vec<String>>,
    /// What that plan asks of the players.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measures: Option<Measures>,
    /// In an unsolvable puzzle, how many areas some player can get to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explorable: Option<usize>,
    /// Whether players can make the goal unreachable, if that was asked and could be decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub has_trap: Option<bool>,
    /// A shortest sequence of steps after which the goal is unreachable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trap: Option<Vec<String>>,
    /// How bots have fared, if that was asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played: Option<PlayedDifficulty>,
    /// The files that `--maps` has written for it, by their paths, each with a checksum that shows an edit.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub maps: BTreeMap<String, String>,
    /// For a maze, the text of its spec.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
}

impl BatchEntry {
    pub fn design(&self) -> Design {
        match self.spec.clone() {
            Some(spec) => Design::Maze { spec, draw: Default::default() },
            None => Design::Wiring(self.wires.clone()),
        }
    }

    pub(crate) fn is_of(&self, design: &Design) -> bool {
        self.spec.as_deref() == design.spec() && design.wiring().is_none_or(|wiring| *wiring == self.wires)
    }

    /// The name of the puzzle's files, without an extension.
    pub fn stem(&self) -> &str {
        self.problem.trim_end_matches(".pddl")
    }
}

impl BatchIndex {
    /// A copy of this index with other puzzles.
    pub fn with_puzzles(&self, puzzles: Vec<BatchEntry>) -> Self {
        let Self { format, fingerprint, request, buttons, doors, .. } = self;

        Self {
            format: *format,
            fingerprint: fingerprint.clone(),
            request: request.clone(),
            buttons: buttons.clone(),
            doors: doors.clone(),
            puzzles,
        }
    }

    /// Stores in each puzzle that bots have played its rank among those of this index.
    pub fn ranked(mut self) -> Self {
        let ranks = self.ranks();
        for (entry, rank) in self.puzzles.iter_mut().zip(ranks) {
            if let Some(played) = &mut entry.played {
                played.rank = rank;
            }
        }
        self
    }

    /// Each puzzle's rank by the steps that bots took, from 1, or 0 if they have not played it. A tie goes to
    /// the earlier.
    fn ranks(&self) -> Vec<usize> {
        let steps =
            self.puzzles.iter().enumerate().filter_map(|(index, entry)| Some((entry.played?.steps, index)));
        let mut played = Vec::from_iter(steps);
        played.sort();
        let mut ranks = vec![0; self.puzzles.len()];
        for ((_, index), rank) in played.into_iter().zip(1..) {
            ranks[index] = rank;
        }
        ranks
    }

    /// Writes one puzzle on each line, so that the file diffs well.
    pub fn to_json(&self) -> serde_json::Result<String> {
        let head = serde_json::to_string(&self.with_puzzles(Vec::new()))?;
        let lines = self.puzzles.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
        Ok(format!("{}\n{}\n]}}\n", head.trim_end_matches("]}"), lines.join(",\n")))
    }

    /// One row for each puzzle. The ranks are those of [`Self::ranked`], whether or not they have been
    /// stored.
    pub fn to_csv(&self) -> csv::Result<Vec<u8>> {
        let mut table = csv::Writer::from_writer(Vec::new());
        // A table is told for ours by being what its index gives, so an index without measures has no columns for them.
        let measured = usize::from(self.puzzles.iter().any(|entry| entry.measures.is_some()));
        let more = ["handovers", "undos", "depth", "wrong_choices", "walking", "min_steps", "named_wiring"]
            .repeat(measured);
        let columns = [
            "number",
            "problem",
            "wiring",
            "steps",
            "presses",
            "explorable",
            "has_trap",
            "plan",
            "trap",
            "played_finished",
            "played_steps",
            "played_rank",
        ];
        table.write_record(columns.iter().chain(&more))?;
        for (entry, rank) in self.puzzles.iter().zip(self.ranks()) {
            // A spreadsheet takes what begins with a dash for a formula.
            let wiring = if entry.wiring.starts_with('-') {
                format!(" {}", entry.wiring)
            } else {
                entry.wiring.clone()
            };
            let [plan, trap] =
                [&entry.plan, &entry.trap].map(|steps| steps.as_ref().map(|steps| steps.join(" ")));
            let BatchEntry { number, problem, steps, presses, explorable, has_trap, .. } = entry;
            let played =
                entry.played.map_or([None; 3], |played| [played.finished, played.steps, rank].map(Some));
            let measures = entry.measures.map_or([None; 5], |it| {
                [Some(it.handovers), Some(it.undos), Some(it.depth), it.wrong_choices, Some(it.walking)]
            });
            let more = vec![(measures, entry.min_steps, &entry.named_wiring); measured];
            table.serialize((
                number, problem, wiring, steps, presses, explorable, has_trap, plan, trap, played, more,
            ))?;
        }
        table.into_inner().map_err(|error| error.into_error().into())
    }
}
