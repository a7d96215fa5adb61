//! The command line of `level-check`.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use miette::Result;
use toml::Spanned;
use waysmith_check::Policy;
use waysmith_level::{Place, RuleLevel};

use crate::options::{CheckLimits, MapOptions};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ReportFormat {
    Human,
    Json,
    Sarif,
    Github,
}

/// Checks that maps can be finished, that nobody gets trapped, and that nothing in them is broken
///
/// The exit status is 0 without errors, 1 with any, 2 if something could not be checked, and 3 if a verdict is
/// unknown.
#[derive(Parser)]
#[command(name = "level-check", version)]
pub struct LevelCheckArgs {
    /// Maps (.bsp, .bsp.bz2 or .vmf), or folders of them
    #[arg(value_name = "PATH", required_unless_present = "explain")]
    pub paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "human", ignore_case = true)]
    pub format: ReportFormat,
    /// Count only the findings that are new since this JSON report, older map or folder of maps, and say what has changed
    #[arg(long, value_name = "PATH")]
    pub baseline: Option<PathBuf>,
    /// Rule levels and waivers for all maps [default: the nearest level-check.toml above each]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// In a folder, leave out the files and folders that match this pattern, such as "*_old.vmf" or "test/**"; may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
    /// Leave out a rule's findings; may be repeated
    #[arg(short = 'A', long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,
    /// Make a rule's findings warnings; may be repeated
    #[arg(short = 'W', long, value_name = "CODE", value_delimiter = ',')]
    warn: Vec<String>,
    /// Make a rule's findings errors; may be repeated. `warnings` stands for all rules that warn
    #[arg(short = 'D', long, value_name = "CODE", value_delimiter = ',')]
    deny: Vec<String>,
    /// Take solid props whose models are missing not to block the way; each report lists that as an assumption
    #[arg(long, conflicts_with_all = ["why", "graph"])]
    pub ignore_missing_models: bool,
    /// Only say whether players get to one place of one map, and if not, what is missing: an entity's name, or "x y z"
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true, conflicts_with_all = ["baseline", "config", "allow", "warn", "deny"])]
    pub why: Option<Place>,
    /// Audit this .way, .rcw, .nav or .smnav against the map, in place of checking the map itself
    #[arg(long, value_name = "FILE", conflicts_with = "why")]
    pub graph: Option<PathBuf>,
    /// Write a repaired copy of the graph to -o, and audit that
    #[arg(long, requires_all = ["graph", "output"])]
    pub fix: bool,
    /// Where --fix writes the repaired copy; the report goes to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace the output of --fix if it exists and differs
    #[arg(long, requires = "fix")]
    pub force: bool,
    /// Print a rule's page, or with no code, list the rules
    #[arg(long, value_name = "CODE", exclusive = true)]
    pub explain: Option<Option<String>>,
    #[command(flatten)]
    pub limits: CheckLimits,
    #[command(flatten)]
    pub map_options: MapOptions,
}

impl LevelCheckArgs {
    /// The rule levels of `--allow`, `--warn` and `--deny`. If a rule is named twice, the stricter level wins.
    pub fn policy(&self) -> Result<Policy> {
        let mut policy = Policy::default();
        for (codes, level) in
            [(&self.allow, RuleLevel::Allow), (&self.warn, RuleLevel::Warn), (&self.deny, RuleLevel::Deny)]
        {
            for code in codes {
                policy.set(&Spanned::new(0..0, code.clone()), level)?;
            }
        }
        Ok(policy)
    }
}
