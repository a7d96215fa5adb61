//! What a trial by simulated bots changes about a pack.
//!
//! An exporter knows several ways to write most links, such as a jump with an earlier or a later take-off. It numbers
//! them from 0, which is the way that the level has.

use std::collections::BTreeMap;

use waysmith_level::WaypointId;

/// A link of a level, or a connection between two patches of its floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LinkId {
    Waypoints(WaypointId, WaypointId),
    Patches(u32, u32),
}

/// What a link of a pack was made from. Several may be made from one link of the level.
#[derive(Clone, Copy, Debug)]
pub struct PackLink {
    pub id: LinkId,
    /// In how many ways it can be written.
    pub variants: u8,
    /// It is a walk with nothing special about it.
    pub is_plain: bool,
    /// It is such a walk through so wide an opening that it needs no trial of its own.
    pub is_obvious: bool,
    /// It is a fall that can be given another [`Correction::landing`].
    pub may_land_elsewhere: bool,
    /// The only team that can take it.
    pub team: Option<u8>,
    /// It is not to be corrected, because `MAP.toml` insists on it, it is shut until something is captured, or it only
    /// leads back from a take-off.
    pub is_exempt: bool,
}

impl PackLink {
    /// One that is no plain walk, is for any team, and can be written in one way.
    pub(crate) fn new(id: LinkId) -> Self {
        Self {
            id,
            variants: 1,
            is_plain: false,
            is_obvious: false,
            may_land_elsewhere: false,
            team: None,
            is_exempt: false,
        }
    }
}

/// How one link is to be written. The default is as the level has it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Correction {
    pub variant: u8,
    pub fate: Fate,
    /// The waypoint near which bots really land, at which the link is to end.
    pub landing: Option<WaypointId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    #[default]
    Kept,
    /// It is left out, unless it is the only way to somewhere that matters.
    Avoided,
    Dropped,
}

pub type Corrections = BTreeMap<LinkId, Correction>;
