//! The distances by which each program's bots follow their graphs.

use waysmith_level::PlayerSize;

use crate::bot_game::BotGame;

/// How a program's bots find and reach waypoints. Lengths are in map units.
#[derive(Clone, Copy, Debug)]
pub struct BotParams {
    /// How far above the feet a waypoint's position is stored.
    pub height: f32,
    /// A bot has reached a waypoint when it is within this horizontal distance, and within `touch_height`.
    pub touch_radius: f32,
    /// The vertical distance, up or down, from which a waypoint is no longer reached.
    pub touch_height: f32,
    /// A bot finds a waypoint that it sees within this distance.
    pub range: f32,
    /// A bot fetches an item that has a waypoint within this distance.
    pub item_range: f32,
}

/// A Botrix bot looks up its nearest waypoint again when it is further than this from its current one.
pub const BOTRIX_RANGE: f32 = 256.0;

impl BotParams {
    pub const RCBOT2: Self =
        Self { height: 32.0, touch_radius: 48.0, touch_height: 72.0, range: 400.0, item_range: 400.0 };

    /// The games' own bots count as being on an area that is up to 120 units below them.
    pub(crate) const NAV: Self =
        Self { height: 0.0, touch_radius: 25.0, touch_height: 120.0, range: 50.0, item_range: 64.0 };
}

/// The values in Botrix's configuration for a game whose players have this size.
pub fn botrix_params(player: &PlayerSize) -> BotParams {
    let (height, touch_radius, touch_height) =
        if is_tf2(player) { (68.0, 12.25, 70.0) } else { (64.0, 9.0, 56.0) };
    BotParams { height, touch_radius, touch_height, range: BOTRIX_RANGE, item_range: 100.0 }
}

/// How far above the feet Botrix stores a waypoint under a low ceiling, so that it stays in open space.
pub fn botrix_crouched_height(player: &PlayerSize) -> f32 {
    if is_tf2(player) { 48.0 } else { 36.0 }
}

/// The height from which bots take a fall to be harmful.
pub fn safe_fall(player: &PlayerSize) -> f32 {
    if is_tf2(player) { 269.0 } else { 185.0 }
}

/// Botrix has one set of values for Team Fortress 2 and one for all other games.
pub fn is_tf2(player: &PlayerSize) -> bool {
    BotGame::of(player) == BotGame::TeamFortress
}
