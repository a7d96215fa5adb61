//! Batches: many wirings of one layout that all meet a request.
//!
//! A [`request`] allows a [`space`] of wirings. The [`search`] proposes some, and an [`evaluator`] solves
//! each and checks it against the request, unless [`bounds`] show that none can meet it. The [`generator`] is
//! the interface, and turns the accepted wirings into the entries of an [`index`].
//!
//! The search advances in rounds whose results do not depend on the number of threads. Its [`progress`]
//! between two rounds is all that is needed to resume it.

mod bounds;
mod evaluator;
mod generator;
mod index;
mod playtest;
mod progress;
mod rejection;
mod request;
mod search;
mod shard;
mod space;

pub use generator::Batch;
pub use index::{BatchEntry, BatchIndex, INDEX_FORMAT};
pub use playtest::PlayedDifficulty;
pub use progress::{AcceptedWiring, BatchProgress};
pub use rejection::{BatchError, Rejection};
pub use request::{BatchRequest, BatchStrategy, PlayRequest, Range};
pub use shard::Shard;
