//! Packs: the navigation files that other programs' bots load.
//!
//! | Format | Loaded by | Read and written in | Made from a level in |
//! |---|---|---|---|
//! | `.way` | Botrix | [`way`] | `export/botrix` |
//! | `.rcw` | RCBot2 | [`rcw`] | `export/rcbot2` |
//! | `.nav` | The games' own bots, and NavBot | [`nav`] | `export/nav_mesh` |
//!
//! A [`Pack`] is a file in any of these formats, field for field. It can list its faults, be repaired, and be turned
//! into a format-neutral [`WaypointGraph`](waysmith_level::WaypointGraph), which [`convert`] writes in another format.
//! [`export()`] makes a pack from a level, with only the links that the target's bots can follow.

mod bot_params;
mod error;
mod export;
mod formats;
mod pack;
mod report;
mod stamp;
mod target;

pub use bot_params::BotParams;
pub use error::{PackError, ReadError};
pub use export::{build_pack, convert, export};
pub use formats::{GraphRepair, MAX_FILE_BYTES, PackFault, nav, rcw, way};
pub use pack::{Export, Pack};
pub use report::{ExportReport, Unusable};
pub use stamp::PackOrigin;
pub use target::PackTarget;
