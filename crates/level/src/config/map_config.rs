//! The keys of `MAP.toml`, and parsing them.

use std::collections::BTreeSet;
use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;
use waysmith_files::{InputError, TomlKind};

use super::arrival::Arrival;
use super::assumption::MapAssumption;
use super::edit::{Edit, with_lower_case_keywords};
use super::place::Place;
use super::waivers::{RuleLevel, RuleLevels, Waiver};
use crate::model::{Area, MAX_PLAYERS};

pub(super) const MAP_TOML: TomlKind = TomlKind {
    format: 1,
    top_level_keys: &["format", "game", "class", "players", "player_names", "starts", "goal"],
    manual: "docs/map-toml.md",
};
/// The most bytes in an area's name, its `area-` prefix included.
pub const MAX_AREA_NAME_BYTES: usize = 64;

/// What the mapper has decided about a map. Every key is optional.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(title = "MAP.toml")]
pub struct MapConfig {
    /// The version of this file format: 1.
    pub format: Option<u32>,
    /// The id of a built-in game profile, such as `hl2dm`.
    #[schemars(with = "Option<String>")]
    pub game: Option<Spanned<String>>,
    /// The player's class, in a game with classes.
    #[schemars(with = "Option<String>")]
    pub class: Option<Spanned<String>>,
    /// The number of players, from 1 to 128. The default is the number of starts, or 1.
    #[schemars(with = "Option<u32>")]
    pub players: Option<Spanned<u32>>,
    /// What plans and chat call the players, in their order. The default is Ada, Bruno and so on.
    #[schemars(with = "Vec<String>")]
    pub player_names: Vec<Spanned<String>>,
    /// Where the players start, instead of at the map's spawns: one place for each player, or one for all.
    #[schemars(with = "Vec<Place>")]
    pub starts: Vec<Spanned<Place>>,
    /// Where the players must get to. The default is the level exit that is furthest from the first spawn.
    #[schemars(with = "Option<Place>")]
    pub goal: Option<Spanned<Place>>,
    /// Areas to name, split or merge.
    pub areas: Vec<AreaConfig>,
    /// Changes to the generated graph. Each applies to the result of those before it.
    #[schemars(with = "Vec<Edit>")]
    pub edits: Vec<Spanned<Edit>>,
    /// Entity classes to add to those that the game's profile lists.
    pub classes: ExtraClasses,
    /// Settings in which the server differs from the game's profile.
    pub server: ServerSettings,
    /// For `level-check`: the level of each rule, by its code. That is `allow`, `warn` or `deny`.
    #[schemars(with = "std::collections::BTreeMap<String, RuleLevel>")]
    pub rules: RuleLevels,
    /// For `level-check`: findings that are accepted.
    pub waivers: Vec<Waiver>,
    /// For `level-check`: what the mapper vouches for.
    #[schemars(with = "Vec<MapAssumption>")]
    pub assumptions: Vec<Spanned<MapAssumption>>,
    /// No key of the file: the check of a campaign sets it.
    #[serde(skip)]
    pub arrival: Option<Arrival>,
}

/// An area, identified by a place in it. Two entries in the same area split it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AreaConfig {
    /// Its name, of letters, digits, `-` and `_`. The level has it in lower case and with the prefix `area-`, in at
    /// most 64 characters.
    #[schemars(with = "Option<String>")]
    pub name: Option<Spanned<String>>,
    /// A place on or above its floor.
    #[schemars(with = "Place")]
    pub at: Spanned<Place>,
    /// Places in other areas, which are merged into this one.
    #[serde(default)]
    #[schemars(with = "Vec<Place>")]
    pub merge: Vec<Spanned<Place>>,
}

/// Lists of entity class names. A `*` at the end of a name matches any remainder.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ExtraClasses {
    /// Physics objects that can be carried and stood on.
    pub boxes: Vec<String>,
    /// Weapon pickups.
    pub weapons: Vec<String>,
    /// Ammunition pickups.
    pub ammo: Vec<String>,
    /// Pickups that restore health.
    pub health: Vec<String>,
    /// Pickups that restore armor.
    pub armor: Vec<String>,
    /// Any other pickups, such as keys.
    pub items: Vec<String>,
}

/// Overrides for the `[server]` table of the game's profile.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ServerSettings {
    /// The length of one tick, in seconds.
    #[schemars(with = "Option<f32>")]
    pub tick_seconds: Option<Spanned<f32>>,
    /// The downward acceleration, in units per second squared: `sv_gravity`.
    #[schemars(with = "Option<f32>")]
    pub gravity: Option<Spanned<f32>>,
    /// The ground friction: `sv_friction`.
    #[schemars(with = "Option<f32>")]
    pub friction: Option<Spanned<f32>>,
    /// The speed below which friction stops weakening, in units per second: `sv_stopspeed`.
    #[schemars(with = "Option<f32>")]
    pub stop_speed: Option<Spanned<f32>>,
    /// The acceleration factor on the ground: `sv_accelerate`.
    #[schemars(with = "Option<f32>")]
    pub acceleration: Option<Spanned<f32>>,
    /// The acceleration factor in the air: `sv_airaccelerate`.
    #[schemars(with = "Option<f32>")]
    pub air_acceleration: Option<Spanned<f32>>,
    /// The highest step that a player walks up: `sv_stepsize`.
    #[schemars(with = "Option<f32>")]
    pub step_height: Option<Spanned<f32>>,
}

impl MapConfig {
    /// Parses the text of the file, and checks whatever can be checked without the map.
    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        let config: Self = MAP_TOML.read(&with_lower_case_keywords(text))?;
        config.check_players()?;
        config.check_player_names()?;
        config.check_area_names()?;
        for edit in &config.edits {
            edit.get_ref().check().map_err(|(message, help)| InputError::at(edit.span(), message, help))?;
        }
        Ok(config)
    }

    /// The number of players, with its default applied.
    pub fn player_count(&self) -> u32 {
        self.players.as_ref().map_or(self.starts.len().max(1) as u32, |count| *count.get_ref())
    }

    /// A text that changes with the places, names and edits, but not with comments or layout.
    pub fn fingerprint(&self) -> String {
        let places =
            |places: &[Spanned<Place>]| places.iter().map(|at| at.get_ref().clone()).collect::<Vec<_>>();
        let areas = self.areas.iter().map(|area| (area.full_name(), area.at.get_ref(), places(&area.merge)));
        let goal = places(self.goal.as_slice());
        let edits = String::from_iter(self.edits.iter().map(|edit| format!("{:?}", edit.get_ref())));
        let names = String::from_iter(self.player_names.iter().map(|name| format!(" {name}")));
        format!(
            "{:?}{edits}{names}",
            (self.player_count(), places(&self.starts), goal, areas.collect::<Vec<_>>())
        )
    }

    fn check_players(&self) -> Result<(), InputError> {
        let (count, starts) = (self.player_count(), self.starts.len());
        let span = self.players.as_ref().map(Spanned::span).or(self.starts.last().map(Spanned::span));
        let error =
            |message: String, help| Err(InputError::at(span.clone().unwrap_or_default(), message, help));
        if !(1..=MAX_PLAYERS).contains(&count) {
            error(format!("there must be from 1 to {MAX_PLAYERS} players"), "change the number")
        } else if starts > 1 && starts != count as usize {
            let message = format!("`players` is {count}, but there are {starts} starts");
            error(message, "give one start for each player, or one for all")
        } else {
            Ok(())
        }
    }

    fn check_player_names(&self) -> Result<(), InputError> {
        let mut seen = BTreeSet::new();
        for name in &self.player_names {
            let text = name.get_ref().trim();
            if !text.contains(char::is_alphanumeric)
                || text.len() > MAX_AREA_NAME_BYTES
                || text.contains(char::is_control)
            {
                let help = format!("write from 1 to {MAX_AREA_NAME_BYTES} letters");
                return Err(InputError::at(name.span(), "this is no name for a player", help));
            }
            if !seen.insert(text.to_lowercase()) {
                return Err(InputError::at(name.span(), "two players have this name", "rename one"));
            }
        }
        Ok(())
    }

    fn check_area_names(&self) -> Result<(), InputError> {
        let mut seen = BTreeSet::new();
        for name in self.areas.iter().filter_map(|area| area.name.as_ref()) {
            AreaConfig::check_name(name.get_ref(), name.span())?;
            if !seen.insert(AreaConfig::normalised_name(name.get_ref())) {
                let help = "to make one area of two, put the second place in the first one's `merge`";
                return Err(InputError::at(name.span(), "two areas have this name", help));
            }
        }
        Ok(())
    }
}

impl AreaConfig {
    /// The area's name as the level has it.
    pub fn full_name(&self) -> Option<String> {
        self.name.as_ref().map(|name| Self::normalised_name(name.get_ref()))
    }

    /// Checks that planners and bots can use a name. `span` is where the mapper wrote it.
    pub fn check_name(name: &str, span: Range<usize>) -> Result<(), InputError> {
        let name = Self::normalised_name(name);
        let has_valid_letters =
            name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
        if has_valid_letters && name != "area-" && name.len() <= MAX_AREA_NAME_BYTES {
            return Ok(());
        }
        let help = format!("use up to {MAX_AREA_NAME_BYTES} of a to z, digits, `-` and `_`");
        Err(InputError::at(span, "planners and bots cannot use this name", help))
    }

    /// A name as the level has it: in lower case, and with the prefix `area-`.
    pub fn normalised_name(name: &str) -> String {
        let name = name.trim().to_ascii_lowercase();
        format!("area-{}", Area::short_name(&name))
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use miette::Diagnostic;

    use super::*;

    /// The text that the error points at, and its help.
    fn error(text: &str) -> (&str, String) {
        let error = MapConfig::from_toml(text).unwrap_err();
        (&text[error.span.clone()], error.help().unwrap().to_string())
    }

    #[test]
    fn a_place_is_a_name_or_a_position_in_any_usual_spelling() {
        let text = r#"starts = ["Spawn 1", [1, -2, 3.5], "1 -2 3.5", "setpos 1 -2 3.5;setang 0 90 0", "7"]"#;
        let starts: Vec<Place> =
            MapConfig::from_toml(text).unwrap().starts.into_iter().map(Spanned::into_inner).collect();
        let position = Place::Position(vec3(1.0, -2.0, 3.5));
        let names = ["Spawn 1", "7"].map(|name| Place::Name(name.into()));
        assert_eq!(
            starts,
            [names[0].clone(), position.clone(), position.clone(), position, names[1].clone()]
        );
    }

    #[test]
    fn a_misspelt_key_is_marked_and_the_right_one_suggested() {
        assert_eq!(error("gaol = 'exit'"), ("gaol", "did you mean `goal`?".into()));
        assert_eq!(error("Players = 2"), ("Players", "did you mean `players`?".into()));
        assert_eq!(error("[server]\nsv_gravity = 2"), ("sv_gravity", "did you mean `gravity`?".into()));
        assert_eq!(error("[[area]]\nat = 'x'"), ("area", "did you mean `areas`?".into()));
        assert!(error("[server]\ngoal = 'exit'").1.contains("above the first"));
        assert!(error("colour = 2").1.contains("`starts`"));
    }

    #[test]
    fn wrong_values_are_marked() {
        assert_eq!(error("goal = [1, 2]").0, "[1, 2]");
        assert_eq!(error("goal = [1, 2, nan]").0, "[1, 2, nan]");
        assert_eq!(error("players = 0").0, "0");
        assert_eq!(error("[[edits]]\ndo = 'tag'\nat = 'x'\ntag = 'sniper'").0, "[[edits]]");
        assert_eq!(
            error("[[edits]]\ndo = 'link'\nfrom = 'x'\nto = 'y'\nforced = true").1,
            "did you mean `force`?"
        );
        assert_eq!(error("players = 3\nstarts = ['a', 'b']").0, "3");
        assert_eq!(error("format = 2\nnew_key = 1").0, "2");
        assert_eq!(error("[[areas]]\nname = 'a) (b'\nat = 'x'").0, "'a) (b'");
        assert_eq!(
            error("areas = [{name = 'hall', at = 'x'}, {name = 'Area-Hall', at = 'y'}]").0,
            "'Area-Hall'"
        );
    }

    #[test]
    fn comments_and_line_endings_leave_the_fingerprint_alone() {
        let fingerprint = |text| MapConfig::from_toml(text).unwrap().fingerprint();
        assert_eq!(fingerprint("goal = 'a'"), fingerprint("# the end\r\ngoal  =  \"a\"\r\n"));
        let edit = "[[edits]]\ndo = 'Tag'\nat = 'x'\ntag = 'STOP'";
        assert_eq!(fingerprint(edit), fingerprint("edits = [{ do = 'tag', at = 'x', tag = 'stop' }]"));
        assert_ne!(fingerprint("goal = 'a'"), fingerprint("goal = 'b'"));
    }
}
