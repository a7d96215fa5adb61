//! `MAP.toml`: what a map's author has decided. It is tied to positions and entity names, so that it
//! survives a recompile.

mod document;
mod edit;
mod place;
mod waivers;

use std::ops::Range;

pub use document::ConfigDocument;
pub use edit::{Edit, LinkEdit};
pub use place::{Place, coordinates, setpos};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;
pub use waivers::{RuleLevel, RuleLevels, Waiver};
pub use waysmith_files::{InputError, TomlKind};

const DIALECT: TomlKind = TomlKind {
    format: 1,
    top_level_keys: &["format", "game", "class", "players", "starts", "goal"],
    manual: "docs/map-toml.md",
};
/// The most that a map is played by.
pub const MOST_PLAYERS: u32 = 128;
/// In bytes, with its `area-`.
pub const LONGEST_AREA_NAME: usize = 64;

/// The author's file. Every key may be left out.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(title = "MAP.toml")]
pub struct MapConfig {
    /// The version of this file format: 1.
    pub format: Option<u32>,
    /// The id of a built-in profile, such as `hl2dm`.
    #[schemars(with = "Option<String>")]
    pub game: Option<Spanned<String>>,
    /// The player's class, in a game with classes.
    #[schemars(with = "Option<String>")]
    pub class: Option<Spanned<String>>,
    /// How many play. The default is the number of starts, or 1.
    #[schemars(with = "Option<u32>")]
    pub players: Option<Spanned<u32>>,
    /// Where players begin, in place of the map's spawns: one place for each, or one for all.
    #[schemars(with = "Vec<Place>")]
    pub starts: Vec<Spanned<Place>>,
    /// Where they must get to. The default is the level's exit.
    #[schemars(with = "Option<Place>")]
    pub goal: Option<Spanned<Place>>,
    /// Names and merges of areas.
    pub areas: Vec<AreaChoice>,
    /// Changes to the generated graph. Each applies to the result of those before it.
    #[schemars(with = "Vec<Edit>")]
    pub edits: Vec<Spanned<Edit>>,
    /// Classes of entity that the game's profile does not know.
    pub classes: ExtraClasses,
    /// Settings in which the server differs from the game's profile.
    pub server: ServerSettings,
    /// For `level-check`: `allow`, `warn` or `deny`, by the rule's code.
    #[schemars(with = "std::collections::BTreeMap<String, RuleLevel>")]
    pub rules: RuleLevels,
    /// For `level-check`: findings that are accepted.
    pub waivers: Vec<Waiver>,
}

/// An area, picked by a place in it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AreaChoice {
    /// Letters, digits, `-` and `_`. It is put in lower case, after `area-`.
    #[schemars(with = "Option<String>")]
    pub name: Option<Spanned<String>>,
    /// A place on or above its floor.
    #[schemars(with = "Place")]
    pub at: Spanned<Place>,
    /// Places in other areas that become part of it.
    #[serde(default)]
    #[schemars(with = "Vec<Place>")]
    pub merge: Vec<Spanned<Place>>,
}

/// Class names. A `*` at the end matches any remainder.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ExtraClasses {
    /// Loose objects that can be carried and stood on.
    pub boxes: Vec<String>,
    /// Weapons.
    pub weapons: Vec<String>,
    /// Ammunition.
    pub ammo: Vec<String>,
    /// What heals.
    pub health: Vec<String>,
    /// What gives armor.
    pub armor: Vec<String>,
    /// Anything else that is picked up by touch, such as keys.
    pub items: Vec<String>,
}

/// The keys of a profile's `[server]`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ServerSettings {
    /// The length of one tick.
    #[schemars(with = "Option<f32>")]
    pub tick_seconds: Option<Spanned<f32>>,
    /// `sv_gravity`.
    #[schemars(with = "Option<f32>")]
    pub gravity: Option<Spanned<f32>>,
    /// `sv_friction`.
    #[schemars(with = "Option<f32>")]
    pub friction: Option<Spanned<f32>>,
    /// `sv_stopspeed`.
    #[schemars(with = "Option<f32>")]
    pub stop_speed: Option<Spanned<f32>>,
    /// `sv_accelerate`.
    #[schemars(with = "Option<f32>")]
    pub acceleration: Option<Spanned<f32>>,
    /// `sv_airaccelerate`.
    #[schemars(with = "Option<f32>")]
    pub air_acceleration: Option<Spanned<f32>>,
    /// `sv_stepsize`.
    #[schemars(with = "Option<f32>")]
    pub step_height: Option<Spanned<f32>>,
}

impl MapConfig {
    /// Reads the text of the file.
    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        let author: Self = DIALECT.read(&edit::with_words_in_lower_case(text))?;
        author.check_players()?;
        author.check_area_names()?;
        for edit in &author.edits {
            edit.get_ref().check().map_err(|(message, help)| InputError::at(edit.span(), message, help))?;
        }
        Ok(author)
    }

    /// How many play.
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
        format!("{:?}{edits}", (self.player_count(), places(&self.starts), goal, areas.collect::<Vec<_>>()))
    }

    fn check_players(&self) -> Result<(), InputError> {
        let (count, starts) = (self.player_count(), self.starts.len());
        let span = self.players.as_ref().map(Spanned::span).or(self.starts.last().map(Spanned::span));
        let mistake =
            |message: String, help| Err(InputError::at(span.clone().unwrap_or_default(), message, help));
        if !(1..=MOST_PLAYERS).contains(&count) {
            mistake(format!("there must be from 1 to {MOST_PLAYERS} players"), "change the number")
        } else if starts > 1 && starts != count as usize {
            let message = format!("`players` is {count}, but there are {starts} starts");
            mistake(message, "give one start for each player, or one for all")
        } else {
            Ok(())
        }
    }

    fn check_area_names(&self) -> Result<(), InputError> {
        let mut seen = std::collections::BTreeSet::new();
        for name in self.areas.iter().filter_map(|area| area.name.as_ref()) {
            AreaChoice::check_name(name.get_ref(), name.span())?;
            if !seen.insert(AreaChoice::in_full(name.get_ref())) {
                let help = "to make one area of two, put the second place in the first one's `merge`";
                return Err(InputError::at(name.span(), "two areas have this name", help));
            }
        }
        Ok(())
    }
}

impl AreaChoice {
    /// The name as the level has it.
    pub fn full_name(&self) -> Option<String> {
        self.name.as_ref().map(|name| Self::in_full(name.get_ref()))
    }

    /// Whether a name, as a person has written it at `span`, can be used.
    pub fn check_name(name: &str, span: Range<usize>) -> Result<(), InputError> {
        let name = Self::in_full(name);
        let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
        if is_plain && name != "area-" && name.len() <= LONGEST_AREA_NAME {
            return Ok(());
        }
        let help = format!("use up to {LONGEST_AREA_NAME} of a to z, digits, `-` and `_`");
        Err(InputError::at(span, "planners and bots cannot use this name", help))
    }

    /// As the level has a name that a person has written.
    pub fn in_full(name: &str) -> String {
        let name = name.trim().to_ascii_lowercase();
        format!("area-{}", crate::Area::short(&name))
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use miette::Diagnostic;

    use super::*;

    /// The marked text and the help.
    fn mistake(text: &str) -> (&str, String) {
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
        assert_eq!(mistake("gaol = 'exit'"), ("gaol", "did you mean `goal`?".into()));
        assert_eq!(mistake("Players = 2"), ("Players", "did you mean `players`?".into()));
        assert_eq!(mistake("[server]\nsv_gravity = 2"), ("sv_gravity", "did you mean `gravity`?".into()));
        assert_eq!(mistake("[[area]]\nat = 'x'"), ("area", "did you mean `areas`?".into()));
        assert!(mistake("[server]\ngoal = 'exit'").1.contains("above the first"));
        assert!(mistake("colour = 2").1.contains("`starts`"));
    }

    #[test]
    fn wrong_values_are_marked() {
        assert_eq!(mistake("goal = [1, 2]").0, "[1, 2]");
        assert_eq!(mistake("goal = [1, 2, nan]").0, "[1, 2, nan]");
        assert_eq!(mistake("players = 0").0, "0");
        assert_eq!(mistake("[[edits]]\ndo = 'tag'\nat = 'x'\ntag = 'sniper'").0, "[[edits]]");
        assert_eq!(
            mistake("[[edits]]\ndo = 'link'\nfrom = 'x'\nto = 'y'\nforced = true").1,
            "did you mean `force`?"
        );
        assert_eq!(mistake("players = 3\nstarts = ['a', 'b']").0, "3");
        assert_eq!(mistake("format = 2\nnew_key = 1").0, "2");
        assert_eq!(mistake("[[areas]]\nname = 'a) (b'\nat = 'x'").0, "'a) (b'");
        assert_eq!(
            mistake("areas = [{name = 'hall', at = 'x'}, {name = 'Area-Hall', at = 'y'}]").0,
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
