//! A player's state between ticks, and the keys that drive it.

use glam::Vec3;
use waysmith_game::{Body, Hull, Modifiers};

/// The keys held during a tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct UserCommand {
    /// The direction in which the player looks, of unit length.
    pub view: Vec3,
    pub forward: bool,
    /// The speed that is asked for, if that is less than the game allows. Only bots and joysticks can do that.
    pub speed: Option<f32>,
    /// It must be released between two jumps.
    pub jump: bool,
    pub crouch: bool,
    pub sprint: bool,
    /// Lie down, in a game that allows it.
    pub prone: bool,
    /// The use key, as far as it mounts entity ladders.
    pub mount: bool,
}

/// A player between two ticks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Player {
    /// The middle of the underside of the hull.
    pub position: Vec3,
    /// In units per second.
    pub velocity: Vec3,
    pub on_ground: bool,
    /// Whether the hull is the crouched one.
    pub crouched: bool,
    /// A prone player also counts as crouched, and has a lower hull still.
    pub prone: bool,
    pub modifiers: Modifiers,
    /// A bit for each push trigger that acts once, and has.
    pub spent_pushes: u64,
    pub water: WaterLevel,
    /// The ladder that the player holds.
    pub grip: Option<Grip>,
    /// The health lost so far. This and the fields down to `teleports` accumulate until the caller resets
    /// them.
    pub damage: f32,
    /// The part of `damage` that falls have done.
    pub fall_damage: f32,
    /// Whether a lethal trigger has been touched.
    pub touched_hazard: bool,
    /// Whether a wall has been run into.
    pub touched_wall: bool,
    /// Whether the player has gone up a step, a steep slope, or any slope under a low ceiling.
    pub climbed: bool,
    /// Whether a trigger or a conveyor has swept the player away.
    pub was_pushed: bool,
    /// How often the player has been teleported.
    pub teleports: u32,
    /// The push of the triggers that were touched in the last tick.
    pub(super) push: Vec3,
    /// Air control is a quarter as strong on the way up.
    pub(super) rising_slowly: bool,
    pub(super) jump_held: bool,
    pub(super) air_jumped: bool,
    /// Seconds spent going down into a crouch, or coming up from one.
    pub(super) crouch_seconds: f32,
    /// Seconds for which the game keeps a jumping player crouched by itself.
    pub(super) tuck_seconds: f32,
    pub(super) water_jump: Option<WaterJump>,
    /// Seconds until the player can again get on or off an entity ladder.
    pub(super) glide_seconds: f32,
    /// Seconds until a catapult throws the player again.
    pub(super) launch_seconds: f32,
}

impl Player {
    pub fn hull(&self, body: &Body) -> Hull {
        if self.prone
            && let Some(hull) = body.prone_hull()
        {
            return hull;
        }
        body.hull(self.crouched)
    }
}

/// How a player holds a ladder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    /// On a ladder brush, whose side has this normal.
    Brush(Vec3),
    /// On the entity ladder with this index in [`ladder_lines`](crate::SharedCollision::ladder_lines).
    Line(usize),
}

/// How far up the water reaches. Swimming starts at the waist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum WaterLevel {
    #[default]
    Dry,
    /// Over the feet, which is enough to break a fall.
    Feet,
    /// Over the middle of the hull.
    Waist,
    Eyes,
}

/// The hop out of water over a rim, while it lasts.
#[derive(Clone, Copy, Debug)]
pub(super) struct WaterJump {
    pub velocity: Vec3,
    pub seconds_left: f32,
}
