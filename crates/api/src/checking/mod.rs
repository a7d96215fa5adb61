//! Checking maps as `level-check` does: the `check` crate's findings, under the policies and baselines on disk.

mod baselines;
mod campaigns;
mod checker;
mod exclusions;
mod findings;
mod policy_files;

pub use campaigns::Campaign;
pub use checker::{CheckOptions, CheckedMap, Checker};
pub use exclusions::is_excluded;
pub use policy_files::PolicyFiles;
