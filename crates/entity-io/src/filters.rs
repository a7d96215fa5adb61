//! Whom a trigger's spawnflags and a filter entity let through.

use waysmith_game::{EntityClass, FilterTest, PLAYER_CLASS, Spawnflag};
use waysmith_map::{Entity, NameIndex};

/// How deep filters of filters are followed. They can name each other in a loop.
const DEEPEST_FILTER: u32 = 3;
const PLAYER_KILOGRAMS: f32 = 85.0;

/// Which players pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerFilter {
    All,
    Team(u8),
    Nobody,
    /// The filter is not modelled.
    Doubtful,
}

impl PlayerFilter {
    fn all_if(passes: bool) -> Self {
        if passes { Self::All } else { Self::Nobody }
    }

    fn negated(self) -> Self {
        match self {
            Self::All => Self::Nobody,
            Self::Nobody => Self::All,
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
            (Self::Doubtful, _) | (_, Self::Doubtful) => Self::Doubtful,
        }
    }

    /// The players that a filter entity passes.
    pub(crate) fn of_filter(names: &NameIndex, filter: &Entity) -> Self {
        Self::of_nested_filter(names, filter, 0)
    }

    fn of_nested_filter(names: &NameIndex, filter: &Entity, depth: u32) -> Self {
        let passes = match EntityClass::of(filter).filter {
            Some(FilterTest::Name) => Self::all_if(filter.text("filtername").eq_ignore_ascii_case("!player")),
            Some(FilterTest::Class) => {
                // Class names take wildcards as target names do.
                let player = Entity::default().with("targetname", PLAYER_CLASS);
                Self::all_if(player.is_named(filter.text("filterclass")))
            }
            Some(FilterTest::Mass) => Self::all_if(PLAYER_KILOGRAMS > filter.number("filtermass")),
            Some(FilterTest::Team(key)) => match filter.number(key) as u8 {
                team @ (2 | 3) => Self::Team(team),
                _ => Self::Doubtful,
            },
            Some(FilterTest::Multi) if depth < DEEPEST_FILTER => {
                let parts = (1..=5).filter_map(|slot| names.find(filter.text(&format!("filter0{slot}"))));
                let parts = parts.map(|part| Self::of_nested_filter(names, part, depth + 1));
                let needs_all = filter.number("filtertype") == 0.0;
                if needs_all {
                    parts.fold(Self::All, Self::and)
                } else {
                    parts.map(Self::negated).fold(Self::All, Self::and).negated()
                }
            }
            Some(FilterTest::Multi | FilterTest::DamageType) | None => Self::Doubtful,
        };
        if is_negated(filter) { passes.negated() } else { passes }
    }
}

pub fn is_negated(filter: &Entity) -> bool {
    filter.number("negated") == 1.0
}

/// The players that activate a trigger.
pub fn players_admitted(names: &NameIndex, trigger: &Entity) -> PlayerFilter {
    let has = |flag: Spawnflag| flag.is_set(trigger);
    let by_flags =
        (has(Spawnflag::Clients) || has(Spawnflag::Everything)) && !has(Spawnflag::OnlyClientsInVehicles);
    let filter = names.find(trigger.text("filtername"));
    PlayerFilter::all_if(by_flags)
        .and(filter.map_or(PlayerFilter::All, |it| PlayerFilter::of_filter(names, it)))
}

/// Whether some box may activate a trigger. A filter that picks one box is taken to pass them all.
pub fn admits_boxes(names: &NameIndex, trigger: &Entity) -> bool {
    let is_for_players = |filter: &Entity| {
        !is_negated(filter)
            && PlayerFilter::of_filter(names, filter) != PlayerFilter::Nobody
            && EntityClass::of(filter).filter != Some(&FilterTest::Mass)
    };
    (Spawnflag::PhysicsObjects.is_set(trigger) || Spawnflag::Everything.is_set(trigger))
        && !names.find(trigger.text("filtername")).is_some_and(is_for_players)
}
