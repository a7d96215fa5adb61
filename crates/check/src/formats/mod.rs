//! A report as text, for people, as JSON, as SARIF, or as annotations for GitHub Actions.

mod common;
mod github;
mod human;
mod sarif;

pub use common::json;
pub use github::github;
pub use human::{human, human_answer, human_findings, human_summary, human_verdict};
pub use sarif::sarif;
