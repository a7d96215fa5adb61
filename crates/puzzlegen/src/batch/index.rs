//! `index.json` and `index.csv`: what a batch holds.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_planner::{Limit, PddlTask, Step};

use super::judge::presses;
use super::playtest::playtest;
use super::{Batch, BatchRequest, PlayedDifficulty};
use crate::Wiring;

/// The version of `index.json` that is written.
pub const INDEX_FORMAT: u32 = 1;

/// A batch of puzzles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BatchIndex {
    /// The version of this file format.
    pub format: u32,
    /// A hash of the layout and the request. Shards of one batch have the same.
    pub fingerprint: String,
    /// What was asked for.
    pub request: BatchRequest,
    /// The symbols of the buttons, in the order in which wirings list them.
    pub buttons: Vec<String>,
    /// The symbols of the doors, in the order of their numbers.
    pub doors: Vec<String>,
    /// By their numbers. Some are missing until every shard has run.
    pub puzzles: Vec<BatchEntry>,
}

/// One puzzle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BatchEntry {
    /// From 1.
    pub number: usize,
    /// The path of its problem, from the batch's folder.
    pub problem: String,
    /// The same of its domain.
    pub domain: String,
    /// As `--wirings` and `--apply` take it.
    pub wiring: String,
    /// The same, taken apart.
    #[serde(flatten)]
    pub wires: Wiring,
    /// The length of the shortest plan, unless there is none.
    pub steps: Option<usize>,
    /// How many steps of that plan press a button.
    pub presses: Option<usize>,
    /// That plan.
    pub plan: Option<Vec<String>>,
    /// In an unsolvable puzzle, how many areas some player can get to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explorable: Option<usize>,
    /// Whether the goal can be lost, if that was asked and could be decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub has_trap: Option<bool>,
    /// A shortest way to lose it. The last step cannot be undone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trap: Option<Vec<String>>,
    /// How bots have fared, if that was asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played: Option<PlayedDifficulty>,
    /// The files that `--maps` has written for it, by their paths, each with a checksum that shows an edit.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub maps: BTreeMap<String, String>,
}

impl BatchEntry {
    /// The name of the puzzle's files, without an extension.
    pub fn stem(&self) -> &str {
        self.problem.trim_end_matches(".pddl")
    }
}

impl Batch<'_> {
    /// With no puzzles yet.
    pub fn index(&self) -> BatchIndex {
        let [buttons, doors] = [&self.layout.buttons, &self.layout.doors]
            .map(|all| all.iter().map(|it| it.symbol.clone()).collect());
        let (format, fingerprint) = (INDEX_FORMAT, self.fingerprint());
        BatchIndex { format, fingerprint, request: self.request.clone(), buttons, doors, puzzles: Vec::new() }
    }

    /// The puzzle in a place of the batch.
    pub fn entry(
        &self,
        place: usize,
        wiring: &Wiring,
        wants_trap: bool,
    ) -> Result<(BatchEntry, PddlTask), Limit> {
        let (layout, task) = (self.layout, self.layout.task(wiring));
        let spell = |plan: &Vec<Step>| task.spell(&layout.steps_for(&task, plan));
        let (plan, explorable, trap) = self.with_judge(|judge| {
            // A puzzle that has been begun is finished, or a short time limit would allow none.
            judge.budget.deadline = None;
            let budget = judge.budget.clone();
            let plan = judge.shortest(wiring)?.plan();
            let explorable = plan.is_none().then(|| judge.explorable(wiring)).transpose()?;
            let trap =
                (wants_trap && plan.is_some()).then(|| judge.wired(wiring).trap(&budget).ok()).flatten();
            Ok((plan, explorable, trap))
        })?;
        let stem =
            format!("puzzle-{:0width$}", place + 1, width = self.request.count.to_string().len().max(4));
        let entry = BatchEntry {
            number: place + 1,
            problem: format!("{stem}.pddl"),
            domain: if task.misfit().is_some() {
                format!("{stem}.domain.pddl")
            } else {
                "domain.pddl".into()
            },
            wiring: layout.text(wiring),
            wires: wiring.clone(),
            steps: plan.as_ref().map(Vec::len),
            presses: plan.as_deref().map(presses),
            plan: plan.as_ref().map(spell),
            explorable,
            has_trap: trap.as_ref().map(Option::is_some),
            trap: trap.flatten().as_ref().map(spell),
            played: self.request.played.and_then(|asked| playtest(task.puzzle(), asked.games)),
            maps: BTreeMap::new(),
        };
        Ok((entry, task))
    }
}

impl BatchIndex {
    /// The same batch's index, with other entries.
    pub fn with_puzzles(&self, puzzles: Vec<BatchEntry>) -> Self {
        let Self { format, fingerprint, request, buttons, doors, .. } = self;
        let (fingerprint, buttons, doors) = (fingerprint.clone(), buttons.clone(), doors.clone());
        Self { format: *format, fingerprint, request: request.clone(), buttons, doors, puzzles }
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

    /// Each puzzle's rank by the steps that bots took, from 1, or 0 if they have not played it. A tie goes to the earlier.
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

    /// With one puzzle a line, so that it diffs well.
    pub fn to_json(&self) -> serde_json::Result<String> {
        let head = serde_json::to_string(&self.with_puzzles(Vec::new()))?;
        let lines = self.puzzles.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
        Ok(format!("{}\n{}\n]}}\n", head.trim_end_matches("]}"), lines.join(",\n")))
    }

    /// One row for each puzzle. The ranks are those of [`Self::ranked`], whether or not they have been stored.
    pub fn to_csv(&self) -> csv::Result<Vec<u8>> {
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record([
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
        ])?;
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
            let played = entry.played.map_or([None; 3], |it| [it.finished, it.steps, rank].map(Some));
            table.serialize((
                number, problem, wiring, steps, presses, explorable, has_trap, plan, trap, played,
            ))?;
        }
        table.into_inner().map_err(|error| error.into_error().into())
    }
}
