//! Packs: the navigation files that other programs' bots load.
//!
//! | Format | Loaded by | Read and written in | Made from a level in |
//! |---|---|---|---|
//! | `.way` | Botrix | [`way`] | `export/botrix` |
//! | `.rcw` | RCBot2 | [`rcw`] | `export/rcbot2` |
//! | `.nav` | The games' own bots | [`nav`] | `export/nav_mesh` |
//! | `.smnav` | NavBot | [`smnav`] | `export/navbot` |
//!
//! A [`Pack`] is a file in any of these formats, field for field. It can list its faults, be repaired, and be turned
//! into a format-neutral [`WaypointGraph`](waysmith_level::WaypointGraph), which [`convert`] writes in another format.
//! [`build_pack`] makes a pack from a level, with only the links that the target's bots can follow. It takes
//! [`Corrections`], by which whoever tries the pack has a link written in another way, or left out.

mod bot_game;
mod bot_params;
mod error;
mod export;
mod formats;
mod pack;
mod report;
mod stamp;
mod target;

pub use bot_game::BotGame;
pub use bot_params::BotParams;
pub use error::{PackError, ReadError};
pub use export::{
    BuiltPack, Correction, Corrections, Fate, LinkId, PackLink, build_pack, convert, convert_mesh, export,
    is_under_lift, sparsify_for_rcbot2,
};
pub use formats::{GraphRepair, MAX_FILE_BYTES, PackFault, nav, rcw, smnav, way};
pub use pack::{Export, Pack};
pub use report::{ExportReport, Unusable};
pub use stamp::{PackOrigin, untried};
pub use target::PackTarget;
