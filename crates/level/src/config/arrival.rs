//! How players come into a map, where the map before is at hand to tell.

use glam::Vec3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arrival {
    /// The name of the map before.
    pub from: String,
    /// The name of the landmark that both maps have.
    pub landmark: String,
    /// From that landmark to the player's feet, if the way through the map before is known.
    pub offset: Option<Vec3>,
    /// The landmarks by which players have entered or left this map on earlier visits.
    pub used_landmarks: Vec<String>,
    /// Players may bring weapons besides those that they are sure to have.
    pub may_bring_more: bool,
}
