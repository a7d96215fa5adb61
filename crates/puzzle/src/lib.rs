//! From a level to a planning task, and from plans back to the level.
//!
//! [`LevelPuzzle::of`] extracts a [`Puzzle`](waysmith_planner::Puzzle) from a level. Each entity that can
//! affect a route becomes a state variable, and waypoints between which players move freely become one
//! region. Whatever is not modelled is listed as a [`Doubt`]. Plans are sought in the pessimistic puzzle and
//! proofs of unsolvability in the optimistic one; see [`Optimism`].
//!
//! A [`PlanMapper`] turns a plan's steps into routes over the level's links, and a [`Replay`] holds those for
//! display.

mod extract;
mod leaves;
mod passage_kind;
mod plan_mapper;
mod replay;

pub use extract::{
    Doubt, ExtractOptions, LevelPuzzle, NoStart, Optimism, describe_entity, devices_driven_by_map, is_key,
    is_proved_unsolvable,
};
pub use leaves::{first_coupled_leaves, first_leaves};
pub use passage_kind::passage_kind;
pub use plan_mapper::{PlanMapper, RoutedPress};
pub use replay::{Replay, ReplayLink, ReplayStep};
