//! What can be asked of an editor, and its answers. The viewer's page sends and receives these as JSON.

use serde::{Deserialize, Serialize};
use waysmith_level::{Edit, EditFailure, Level, Place};

/// One change to a `MAP.toml`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// Adds an edit of the waypoints, after all others.
    Edit(Edit),
    /// Removes the edit of this number, counting from 1.
    Forget(usize),
    /// Changes the file's `[[areas]]`.
    Area(AreaChange),
}

/// A change to the areas. A name may be given with or without its prefix `area-`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum AreaChange {
    /// Names the area at a place, or merges it into the area that already has the name.
    Set {
        /// The name that the area is to have.
        name: String,
        /// A place in the area.
        at: Place,
    },
    /// Gives an area another name.
    Rename {
        /// Its present name.
        name: String,
        /// Its new name.
        to: String,
    },
    /// Forgets a name that the file gives, or merges any other area into its closest neighbour.
    Remove {
        /// The area's name.
        name: String,
    },
}

/// The result of trying a valid [`Change`] on the map.
#[derive(Debug)]
pub enum ChangeOutcome {
    /// The change fits, and has been saved.
    Saved {
        /// One line that says what was done.
        description: String,
        /// The level before the change, for finding out what else it has affected.
        previous_level: Box<Level>,
    },
    /// The change does not fit the map, and nothing was saved.
    Refused(EditRefusal),
}

/// Why a change does not fit the map.
#[derive(Debug, Serialize)]
pub struct EditRefusal {
    /// The change and what is wrong with it.
    pub message: String,
    /// What to try instead.
    pub remedy: &'static str,
    /// The kind of failure.
    pub misfit: EditFailure,
}
