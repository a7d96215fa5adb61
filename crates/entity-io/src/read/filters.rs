//! Whom a trigger or a filter lets through.

use waysmith_map::{Entity, Names};

/// Each level can hold five filters, and filters can name each other.
const DEEPEST_FILTER: u32 = 3;

/// Which of the players pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerFilter {
    /// Every one.
    All,
    /// Those of one team.
    Team(u8),
    /// None.
    Nobody,
    /// That cannot be told.
    Doubtful,
}

impl PlayerFilter {
    fn when(passes: bool) -> Self {
        if passes { Self::All } else { Self::Nobody }
    }

    fn negated(self) -> Self {
        match self {
            Self::All | Self::Nobody => Self::when(self == Self::Nobody),
            // Two teams play: 2 and 3.
            Self::Team(team) => Self::Team(team ^ 1),
            Self::Doubtful => self,
        }
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nobody, _) | (_, Self::Nobody) => Self::Nobody,
            (Self::All, rest) | (rest, Self::All) => rest,
            (Self::Team(_), Self::Team(_)) if self != other => Self::Nobody,
            (Self::Team(_), Self::Team(_)) => self,
            _ => Self::Doubtful,
        }
    }
}

/// Which players set a trigger off.
pub fn admission(names: &Names, trigger: &Entity) -> PlayerFilter {
    const PLAYERS_OR_EVERYTHING: u32 = 1 | 64;
    const ONLY_IN_VEHICLES: u32 = 32;
    let is_for_drivers = trigger.has_flag(ONLY_IN_VEHICLES) && trigger.class() != "trigger_teleport";
    PlayerFilter::when(trigger.has_flag(PLAYERS_OR_EVERYTHING) && !is_for_drivers).and(
        names
            .find(trigger.text("filtername"))
            .map_or(PlayerFilter::All, |filter| of_filter(names, filter, 0)),
    )
}

/// Whether a box may set a trigger off. Which box it must be is not told apart.
pub fn admits_boxes(names: &Names, trigger: &Entity) -> bool {
    const OBJECTS_OR_EVERYTHING: u32 = 8 | 64;
    let is_for_players = |filter: &Entity| {
        filter.number("negated") != 1.0
            && of_filter(names, filter, 0) != PlayerFilter::Nobody
            && filter.class() != "filter_activator_mass_greater"
    };
    trigger.has_flag(OBJECTS_OR_EVERYTHING)
        && !names.find(trigger.text("filtername")).is_some_and(is_for_players)
}

pub fn of_filter(names: &Names, filter: &Entity, depth: u32) -> PlayerFilter {
    const PLAYER_KILOGRAMS: f32 = 85.0;
    let team = |key| match filter.number(key) as u8 {
        team @ (2 | 3) => PlayerFilter::Team(team),
        _ => PlayerFilter::Doubtful,
    };
    let passes = match filter.class() {
        "filter_activator_name" => {
            PlayerFilter::when(filter.text("filtername").eq_ignore_ascii_case("!player"))
        }
        "filter_activator_class" => PlayerFilter::when(
            Entity::default().with("targetname", "player").is_named(filter.text("filterclass")),
        ),
        "filter_activator_mass_greater" => PlayerFilter::when(PLAYER_KILOGRAMS > filter.number("filtermass")),
        "filter_activator_team" => team("filterteam"),
        "filter_activator_tfteam" => team("teamnum"),
        "filter_multi" if depth < DEEPEST_FILTER => {
            let slots = (1..=5).filter_map(|slot| names.find(filter.text(&format!("filter0{slot}"))));
            let parts = slots.map(|part| of_filter(names, part, depth + 1));
            match filter.number("filtertype") == 0.0 {
                true => parts.fold(PlayerFilter::All, PlayerFilter::and),
                false => {
                    parts.map(PlayerFilter::negated).fold(PlayerFilter::All, PlayerFilter::and).negated()
                }
            }
        }
        _ => PlayerFilter::Doubtful,
    };
    if filter.number("negated") == 1.0 { passes.negated() } else { passes }
}
