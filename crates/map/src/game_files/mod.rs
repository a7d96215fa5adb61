//! Finding a file the way the game does: in the folders and VPK archives of its search paths, in order.
//!
//! [`game_info`] reads the search paths, and [`roots`] works out where they start, with the help of [`steam`].
//! [`mounts`] turns them into a list of [`folders`] and [`vpk`] archives, in which [`lookup`] finds files.

mod folders;
mod game_info;
mod lookup;
mod mounts;
mod roots;
mod steam;
mod vpk;
mod warning;

pub use folders::find_ignoring_case;
pub use lookup::GameFiles;
pub use warning::GameWarning;
