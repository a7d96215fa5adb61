//! Reading a profile from TOML, and refusing values that no game has.

use std::ops::RangeInclusive;

use miette::Diagnostic;
use thiserror::Error;
use waysmith_files::{FormatError, line_and_column};
use xxhash_rust::xxh3::xxh3_64;

use super::Profile;

const FORMAT: u32 = 1;
const COPY_ONE: &str = "`waypoint-gen --print-profile --game GAME` prints a complete profile to start from";

/// Why a profile cannot be used.
#[derive(Debug, Error, Diagnostic)]
pub enum ProfileError {
    #[error("line {line}: {message}")]
    #[diagnostic(help("{COPY_ONE}"))]
    Syntax { line: usize, message: String },

    #[error("the profile has format {0}, and this release reads format {FORMAT}")]
    #[diagnostic(help("use the release of Waysmith that it was written for, or a later one"))]
    Format(u32),

    #[error("`{key}` is {value}, but must be from {} to {}", range.start(), range.end())]
    #[diagnostic(help("{COPY_ONE}"))]
    OutOfRange { key: &'static str, value: f32, range: RangeInclusive<f32> },

    #[error("`class` is `{0}`, but `[body]` does not have that class's figures")]
    #[diagnostic(help(
        "choose a class with --class instead, or remove the `class` line to use `[body]` as it is"
    ))]
    ClassDiffers(String),

    #[error("{message}")]
    #[diagnostic(help("change one of them"))]
    Conflict { message: &'static str, keys: &'static [&'static str] },

    #[error("there is no built-in profile for the game `{0}`")]
    #[diagnostic(help("choose one of {1}, or give your own with --profile"))]
    UnknownGame(String, String),

    #[error("{game} has no class `{class}`")]
    UnknownClass {
        game: String,
        class: String,
        #[help]
        remedy: String,
    },
}

impl ProfileError {
    /// Whether the value of a key, such as `server.gravity`, is out of range or in conflict with another.
    pub fn is_about(&self, key: &str) -> bool {
        match self {
            Self::OutOfRange { key: own, .. } => *own == key,
            Self::Conflict { keys, .. } => keys.contains(&key),
            Self::Syntax { .. }
            | Self::Format(_)
            | Self::ClassDiffers(_)
            | Self::UnknownGame(..)
            | Self::UnknownClass { .. } => false,
        }
    }
}

impl Profile {
    /// Reads the text of a profile.
    pub fn from_toml(text: &str) -> Result<Self, ProfileError> {
        let mut profile: Self = waysmith_files::from_toml(text, FORMAT).map_err(|error| match error {
            FormatError::Syntax(error) => ProfileError::Syntax {
                line: line_and_column(text, error.span().map_or(0, |span| span.start)).0,
                message: error.message().to_owned(),
            },
            FormatError::Version(format) => ProfileError::Format(format),
        })?;
        for name in profile.detect.markers.iter_mut().chain([&mut profile.id]).chain(&mut profile.class) {
            name.make_ascii_lowercase();
        }
        let profile = profile.validated()?;
        match profile.class.clone() {
            Some(class) if profile.clone().with_class(&class)?.fingerprint != profile.fingerprint => {
                Err(ProfileError::ClassDiffers(class))
            }
            _ => Ok(profile),
        }
    }

    /// The profile for one of the game's player classes.
    pub fn with_class(mut self, name: &str) -> Result<Self, ProfileError> {
        let Some((name, class)) = self.classes.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
        else {
            let known = self.classes.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            let remedy =
                if known.is_empty() { "leave out --class".into() } else { format!("choose one of {known}") };
            return Err(ProfileError::UnknownClass { game: self.name, class: name.into(), remedy });
        };
        let body = &mut self.body;
        body.run_speed = class.run_speed;
        body.standing_eye = class.standing_eye;
        body.health = class.health;
        body.air_jump_impulse = class.air_jump_impulse;
        body.weapons = class.weapons.clone();
        self.class = Some(name.clone());
        self.validated()
    }

    /// Normalises names, checks the values and updates the fingerprint. Call it after changing any field.
    pub fn validated(mut self) -> Result<Self, ProfileError> {
        let lists =
            self.entities.lists().into_iter().chain(self.teams.iter_mut().map(|team| &mut team.spawns));
        for class in lists.flatten() {
            class.make_ascii_lowercase();
        }
        let models = std::mem::take(&mut self.stock.models).into_iter();
        self.stock.models =
            models.map(|(path, model)| (path.to_ascii_lowercase().replace('\\', "/"), model)).collect();
        self.survival.lower_class_names();
        self.check_ranges()?;
        // From the values and not the text, so that comments and line endings change nothing.
        self.fingerprint = 0;
        self.fingerprint = xxh3_64(format!("{self:?}").as_bytes());
        Ok(self)
    }

    fn check_ranges(&self) -> Result<(), ProfileError> {
        let Self { server, body, fall, movement, .. } = self;
        let limits = [
            ("server.tick_seconds", server.tick_seconds, 0.005..=0.05),
            ("server.gravity", server.gravity, 50.0..=4000.0),
            ("server.friction", server.friction, 0.5..=20.0),
            ("server.stop_speed", server.stop_speed, 0.0..=500.0),
            ("server.acceleration", server.acceleration, 1.0..=1000.0),
            ("server.air_acceleration", server.air_acceleration, 0.0..=10_000.0),
            ("server.step_height", server.step_height, 1.0..=64.0),
            ("body.width", body.width, 20.0..=128.0),
            ("body.standing_height", body.standing_height, 24.0..=256.0),
            ("body.crouched_height", body.crouched_height, 20.0..=256.0),
            ("body.prone_height", body.prone_height.unwrap_or(body.crouched_height), 20.0..=256.0),
            ("body.standing_eye", body.standing_eye, 1.0..=256.0),
            ("body.crouched_eye", body.crouched_eye, 1.0..=256.0),
            ("body.crouch_seconds", body.crouch_seconds, 0.0..=2.0),
            ("body.air_crouch_lift", body.air_crouch_lift, 0.0..=256.0),
            ("body.run_speed", body.run_speed, 50.0..=1000.0),
            ("body.sprint_speed", body.sprint_speed.unwrap_or(body.run_speed), 50.0..=1000.0),
            ("body.sprint_seconds", body.sprint_seconds.unwrap_or(1.0), 0.1..=3600.0),
            ("body.sprint_recharge_seconds", body.sprint_recharge_seconds.unwrap_or(0.0), 0.0..=3600.0),
            ("body.jump_impulse", body.jump_impulse, 0.0..=1000.0),
            ("body.air_jump_impulse", body.air_jump_impulse.unwrap_or(0.0), 0.0..=1000.0),
            ("body.health", body.health, 1.0..=100_000.0),
            ("fall.safe_speed", fall.safe_speed, 0.0..=10_000.0),
            ("fall.percent", fall.percent, 0.0..=100.0),
            ("fall.percent_per_speed", fall.percent_per_speed, 0.0..=100.0),
            ("movement.leave_ground_speed", movement.leave_ground_speed, 0.0..=1000.0),
            ("movement.water_jump_reach", movement.water_jump_reach, 0.0..=128.0),
            ("movement.water_jump_impulse", movement.water_jump_impulse, 0.0..=1000.0),
            ("movement.tuck_seconds", movement.tuck_seconds, 0.0..=2.0),
            ("survival.air_seconds", self.survival.air_seconds, 0.0..=1e6),
            ("survival.drowning_damage", self.survival.drowning_damage, 0.0..=1e6),
            ("survival.suit_air_seconds", self.survival.suit_air_seconds, 0.0..=1e6),
            ("survival.healing", self.survival.healing.values().sum(), 0.0..=1e6),
            ("lifting.hand_mass", self.lifting.hand_mass, 0.0..=1e6),
            ("lifting.hand_size", self.lifting.hand_size, 0.0..=1e6),
            ("lifting.gun_mass", self.lifting.gun_mass, 0.0..=1e6),
        ];
        let densities = self.stock.densities.values().map(|density| ("stock.densities", *density, 0.0..=1e5));
        let models = self.stock.models.values().chain(&self.stock.door);
        let corners = models.flat_map(|model| model.min.into_iter().chain(model.max));
        let mut limits =
            limits.into_iter().chain(densities).chain(corners.map(|part| ("stock", part, -4096.0..=4096.0)));
        if let Some((key, value, range)) = limits.find(|(_, value, range)| !range.contains(value)) {
            return Err(ProfileError::OutOfRange { key, value, range });
        }
        let conflict = |message, keys: &'static [&'static str]| Err(ProfileError::Conflict { message, keys });
        if body.crouched_height + body.air_crouch_lift > body.standing_height {
            return conflict(
                "`body.crouched_height` plus `body.air_crouch_lift` is more than `body.standing_height`",
                &["body.crouched_height", "body.air_crouch_lift", "body.standing_height"],
            );
        }
        if body.sprint_speed.is_some_and(|sprint| sprint < body.run_speed) {
            return conflict(
                "`body.sprint_speed` is less than `body.run_speed`",
                &["body.sprint_speed", "body.run_speed"],
            );
        }
        if server.acceleration * body.run_speed < server.friction * server.stop_speed.max(body.run_speed) {
            return conflict(
                "`server.acceleration` is too low to reach `body.run_speed` against `server.friction` and \
                 `server.stop_speed`",
                &["server.acceleration", "body.run_speed", "server.friction", "server.stop_speed"],
            );
        }
        Ok(())
    }
}
