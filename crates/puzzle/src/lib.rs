//! A level as a state space.
//!
//! A [`Puzzle`] is plain data. It is read from a `bots-domain` problem or taken from a level, and a [`Task`]
//! pairs it with the PDDL that says the same. A [`Solver`] finds plans and traps, and a [`Game`] plays them.

mod batch;
mod director;
mod extract;
mod game;
mod goal;
mod leaves;
mod model;
mod pddl;
mod reduce;
mod replay;
mod rules;
mod search;
mod wirings;
mod words;

pub use batch::{
    Batch, Entry, Fault, Found, INDEX_FORMAT, Index, PlayRequest, Played, Playtester, Progress, Range,
    Request, Shard, Shortfall, Strategy,
};
pub use director::Director;
pub use extract::{Doubt, Model, NoStart, Outlook, Reading};
pub use game::Game;
pub use goal::{Fact, Formula, Goal};
pub use leaves::first_leaves;
pub use model::{
    Change, Control, Crate, Dash, Event, EventId, Name, Needs, Passage, Plate, Player, Puzzle, RegionId,
    Test, Tools, Variable, VariableId, Weapon,
};
pub use pddl::{Errand, NoSuchName, PlanFault, Task};
pub use replay::{Beat, Leg, Replay};
pub use rules::{Action, Step};
pub use search::{Budget, Limit, Proof, Solver, Verdict, WorkLimit};
pub use wirings::{Layout, NoLayout, Panel, Wiring};
pub use words::tell;
