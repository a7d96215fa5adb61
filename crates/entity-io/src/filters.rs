//! Whom a trigger's spawnflags and a filter entity let through.

use waysmith_game::{
    ClassTrait, EntityClass, EntityRole, FilterTest, PLAYER_CLASS, Spawnflag, TouchEffect, WORLD_CLASS,
    class_in_play,
};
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

    pub(crate) fn and(self, other: Self) -> Self {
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
        Self::of_candidate(names, filter, Candidate::PLAYER, 0)
    }

    /// What a filter entity makes of a candidate. `depth` counts the filters that it is part of.
    pub(crate) fn of_candidate(names: &NameIndex, filter: &Entity, candidate: Candidate, depth: u32) -> Self {
        // Class names take wildcards as target names do.
        let matches = |text: &str, key: &str| {
            let pattern = filter.text(key);
            let is_unnamed_match = text.is_empty() && matches!(pattern, "" | "*");
            Self::all_if(is_unnamed_match || Entity::default().with("targetname", text).is_named(pattern))
        };
        let passes = match EntityClass::of(filter).filter {
            Some(FilterTest::Name) if filter.text("filtername").eq_ignore_ascii_case("!player") => {
                Self::all_if(candidate.is_player)
            }
            Some(FilterTest::Name) => matches(candidate.name, "filtername"),
            Some(FilterTest::Class) => matches(candidate.class, "filterclass"),
            Some(FilterTest::Mass) => {
                candidate.mass.map_or(Self::Doubtful, |mass| Self::all_if(mass > filter.number("filtermass")))
            }
            Some(FilterTest::Team(key)) => match filter.number(key) as u8 {
                team if !candidate.has_team => Self::all_if(team == 0),
                team @ (2 | 3) => Self::Team(team),
                _ => Self::Doubtful,
            },
            Some(FilterTest::Multi) if depth < DEEPEST_FILTER => {
                let parts =
                    (1..=5).filter_map(|slot| filter_named(names, filter.text(&format!("filter0{slot}"))));
                let parts = parts.map(|part| Self::of_candidate(names, part, candidate, depth + 1));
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

/// What filters can test of whoever they are asked about.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub name: &'a str,
    pub class: &'a str,
    /// In kilograms, if it is known.
    pub mass: Option<f32>,
    pub is_player: bool,
    pub has_team: bool,
}

impl<'a> Candidate<'a> {
    pub const PLAYER: Self =
        Self { name: "", class: PLAYER_CLASS, mass: Some(PLAYER_KILOGRAMS), is_player: true, has_team: true };

    pub fn of(entity: &'a Entity, mass: Option<f32>) -> Self {
        Self {
            name: entity.text("targetname"),
            class: class_in_play(entity.class()),
            mass,
            is_player: false,
            has_team: false,
        }
    }
}

/// The game ignores a filter's name if the first entity that has it is no filter.
pub fn filter_named<'a>(names: &NameIndex<'a>, name: &str) -> Option<&'a Entity> {
    let may_be_filter = |entity: &&Entity| {
        let class = EntityClass::of(entity);
        class.role == EntityRole::Filter || class.may_do_anything()
    };
    names.find(name).filter(may_be_filter)
}

/// What a player's damage filter refuses.
#[derive(Clone, Copy, Default)]
pub(crate) struct RefusedDamage {
    /// It is sure to refuse falls.
    pub falls: bool,
    /// It may refuse more than that.
    pub others: bool,
}

impl RefusedDamage {
    pub fn by(names: &NameIndex, filter_name: &str) -> Self {
        const FALL: f32 = 32.0;
        /// The world deals the damage of a fall, and has no name.
        const WORLD: Candidate =
            Candidate { name: "", class: WORLD_CLASS, mass: None, is_player: false, has_team: false };
        let Some(filter) = filter_named(names, filter_name) else { return Self::default() };
        if EntityClass::of(filter).filter == Some(&FilterTest::DamageType) {
            let names_falls = filter.number("damagetype") == FALL;
            return Self {
                falls: names_falls == is_negated(filter),
                others: !(names_falls && is_negated(filter)),
            };
        }
        Self {
            falls: PlayerFilter::of_candidate(names, filter, WORLD, 0) == PlayerFilter::Nobody,
            others: true,
        }
    }
}

pub fn is_negated(filter: &Entity) -> bool {
    filter.number("negated") != 0.0
}

/// The players that a trigger's spawnflags admit.
pub fn by_flags(trigger: &Entity) -> PlayerFilter {
    let has = |flag: Spawnflag| flag.is_set(trigger);
    // A teleport skips the step in which the other triggers turn this flag into that for clients.
    let implies_clients =
        has(Spawnflag::OnlyClientsOnFoot) && EntityClass::of(trigger).touch != TouchEffect::Teleport;
    let is_for_clients = has(Spawnflag::Clients) || has(Spawnflag::Everything) || implies_clients;
    PlayerFilter::all_if(is_for_clients && !has(Spawnflag::OnlyClientsInVehicles))
}

fn by_filter(names: &NameIndex, trigger: &Entity, candidate: Candidate) -> PlayerFilter {
    let filter = filter_named(names, trigger.text("filtername"));
    filter.map_or(PlayerFilter::All, |filter| PlayerFilter::of_candidate(names, filter, candidate, 0))
}

/// The players that activate a trigger, as long as nothing has renamed them.
pub fn players_admitted(names: &NameIndex, trigger: &Entity) -> PlayerFilter {
    by_flags(trigger).and(by_filter(names, trigger, Candidate::PLAYER))
}

/// Whether a trigger's filter passes an entity that is no player. `None` if that is not known.
pub fn passes_filter(
    names: &NameIndex,
    trigger: &Entity,
    entity: &Entity,
    mass: Option<f32>,
) -> Option<bool> {
    match by_filter(names, trigger, Candidate::of(entity, mass)) {
        PlayerFilter::All => Some(true),
        PlayerFilter::Nobody => Some(false),
        PlayerFilter::Team(_) | PlayerFilter::Doubtful => None,
    }
}

/// Whether a physics object sets a trigger off. `None` if that is not known.
pub fn admits_object(
    names: &NameIndex,
    trigger: &Entity,
    object: &Entity,
    mass: Option<f32>,
) -> Option<bool> {
    let has = |flag: Spawnflag| flag.is_set(trigger);
    let class = EntityClass::loose_object(object);
    let is_debris = class.has_flag(object, Spawnflag::Debris);
    let is_noticed =
        !is_debris || has(Spawnflag::TouchesDebris) || class.has_flag(object, Spawnflag::TouchesTriggers);
    let passes = passes_filter(names, trigger, object, mass);
    let is_pushable = has(Spawnflag::Pushables) && EntityClass::of(object).has_trait(ClassTrait::Pushed);
    if has(Spawnflag::PhysicsObjects) || has(Spawnflag::Everything) || is_pushable {
        return if is_noticed { passes } else { Some(false) };
    }
    // In some games the flag for debris admits it by itself.
    if is_debris && has(Spawnflag::TouchesDebris) { passes.filter(|passes| !passes) } else { Some(false) }
}

/// Whether some box may activate a trigger. [`admits_object`] says which.
pub fn admits_boxes(names: &NameIndex, trigger: &Entity) -> bool {
    let is_only_for_players = |filter: &Entity| {
        !is_negated(filter)
            && match EntityClass::of(filter).filter {
                Some(FilterTest::Name) => filter.text("filtername").eq_ignore_ascii_case("!player"),
                Some(FilterTest::Class) => filter.text("filterclass").eq_ignore_ascii_case(PLAYER_CLASS),
                Some(FilterTest::Team(key)) => filter.number(key) != 0.0,
                _ => false,
            }
    };
    let flags =
        [Spawnflag::PhysicsObjects, Spawnflag::Pushables, Spawnflag::Everything, Spawnflag::TouchesDebris];
    flags.iter().any(|flag| flag.is_set(trigger))
        && !filter_named(names, trigger.text("filtername")).is_some_and(is_only_for_players)
}
