//! Checking maps as `level-check` does: the `check` crate's findings, under the policies and baselines on disk.

mod baselines;
mod checker;
mod findings;
mod policy_files;

pub use checker::{CheckOptions, CheckedMap, Checker};
pub use policy_files::PolicyFiles;
