//! Batches: many puzzles from one [`source`] that all meet a request.
//!
//! A [`request`] allows a [`space`] of wirings or mazes. The [`search`] proposes some, and an [`evaluator`] solves
//! each, takes its [`measures`] and checks it against the request, unless [`bounds`] show that none can meet it. The
//! [`generator`] is the interface, and turns the accepted ones into the entries of an [`index`].
//!
//! The search advances in rounds whose results do not depend on the number of threads. Its [`progress`]
//! between two rounds is all that is needed to resume it.

mod bounds;
mod elements;
mod evaluator;
mod generator;
mod index;
mod measures;
mod playtest;
mod progress;
mod rejection;
mod request;
mod search;
mod shard;
mod solution;
mod source;
mod space;

pub use generator::Batch;
pub use index::{BatchEntry, BatchIndex, INDEX_FORMAT};
pub use measures::{Measure, Measures, correlations};
pub use playtest::PlayedDifficulty;
pub use progress::{AcceptedDesign, BatchProgress};
pub use rejection::{BatchError, Rejection};
pub use request::{BatchRequest, BatchStrategy, Objective, PlayRequest, Range};
pub use shard::Shard;
pub use source::{BatchSource, Design, WiringSolver};
