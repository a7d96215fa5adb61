//! The names and classes that a map's outputs give to players, and what filters then make of them.
//!
//! A name is no device. Each renaming switches the filters and triggers that tell names apart.

use std::collections::BTreeSet;

use waysmith_game::{EntityClass, FilterTest, PLAYER_CLASS, Profile};
use waysmith_map::{Entity, NameIndex};

use crate::changes::Changes;
use crate::connection::{Connection, connections};
use crate::filters::{Candidate, PlayerFilter, by_flags, filter_named};

/// With more, a filter that tests a name or a class is in doubt.
const MAX_ALIASES: usize = 256;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Alias {
    /// It replaces the class, and not the name.
    is_class: bool,
    text: String,
}

impl Alias {
    /// What a connection calls its target from then on.
    pub fn given_by(connection: &Connection) -> Option<Self> {
        let (key, text) = connection.parameter.split_once(' ').filter(|_| connection.input == "addoutput")?;
        let is_class = key.eq_ignore_ascii_case("classname");
        (is_class || key.eq_ignore_ascii_case("targetname"))
            .then(|| Self { is_class, text: text.to_ascii_lowercase() })
    }

    fn verdict(&self, names: &NameIndex, filter: &Entity, player: Candidate) -> PlayerFilter {
        let candidate = if self.is_class {
            Candidate { class: &self.text, ..player }
        } else {
            Candidate { name: &self.text, ..player }
        };
        PlayerFilter::of_candidate(names, filter, candidate, 0)
    }
}

/// The players that a filter passes under some name.
pub struct Admission {
    pub players: PlayerFilter,
    /// Whether they pass before any renaming.
    pub at_first: bool,
    /// The renamings that may change that, each with whether they pass afterwards.
    pub after: Vec<(Alias, bool)>,
}

impl Admission {
    fn fixed(players: PlayerFilter) -> Self {
        Self { players, at_first: true, after: Vec::new() }
    }
}

#[derive(Clone, Default)]
pub struct Aliases {
    given: BTreeSet<Alias>,
    changes: Changes,
    has_teams: bool,
}

impl Aliases {
    pub fn of(entities: &[Entity], changes: Changes, profile: &Profile) -> Self {
        let mut aliases = Self { given: BTreeSet::new(), changes, has_teams: !profile.teams.is_empty() };
        // The second round finds those that are given to a player who has one already.
        for _ in 0..2 {
            for (.., connection) in entities.iter().flat_map(connections) {
                if let Some(alias) = Alias::given_by(&connection)
                    && (is_player_target(connection.target) || aliases.has(connection.target))
                {
                    aliases.given.insert(alias);
                }
            }
        }
        aliases
    }

    /// Whether a player may come to have this name.
    pub fn has(&self, name: &str) -> bool {
        !self.given.is_empty()
            && self.given.contains(&Alias { is_class: false, text: name.to_ascii_lowercase() })
    }

    pub fn of_filter(&self, names: &NameIndex, filter: &Entity) -> Admission {
        let parts = (1..=5).map(|slot| filter.text(&format!("filter0{slot}")));
        if parts.chain([filter.text("targetname")]).any(|name| self.changes.concern(name)) {
            return Admission::fixed(PlayerFilter::Doubtful);
        }
        let player = Candidate { has_team: self.has_teams, ..Candidate::PLAYER };
        let first = PlayerFilter::of_candidate(names, filter, player, 0);
        let test = EntityClass::of(filter).filter;
        if !matches!(test, Some(FilterTest::Name | FilterTest::Class | FilterTest::Multi)) {
            return Admission::fixed(first);
        }
        let of_kind = |is_class| self.given.iter().filter(move |alias| alias.is_class == is_class);
        let may_mix =
            test == Some(&FilterTest::Multi) && [false, true].iter().all(|it| of_kind(*it).next().is_some());
        if self.given.len() > MAX_ALIASES || may_mix {
            return Admission::fixed(PlayerFilter::Doubtful);
        }
        let Some(telling) = self.given.iter().find(|alias| alias.verdict(names, filter, player) != first)
        else {
            return Admission::fixed(first);
        };
        let players =
            if first == PlayerFilter::Nobody { telling.verdict(names, filter, player) } else { first };
        let mut after = Vec::new();
        for alias in of_kind(telling.is_class) {
            let verdict = alias.verdict(names, filter, player);
            if verdict == PlayerFilter::Doubtful || ![players, PlayerFilter::Nobody].contains(&verdict) {
                return Admission::fixed(PlayerFilter::Doubtful);
            }
            after.push((alias.clone(), verdict == players));
        }
        Admission { players, at_first: first == players, after }
    }

    pub fn of_trigger(&self, names: &NameIndex, trigger: &Entity) -> Admission {
        let by_flags = by_flags(trigger);
        match filter_named(names, trigger.text("filtername")) {
            Some(filter) if by_flags == PlayerFilter::All => self.of_filter(names, filter),
            _ => Admission::fixed(by_flags),
        }
    }
}

/// Whether the target of a connection is a player, or may be one.
pub fn is_player_target(target: &str) -> bool {
    ["!activator", "!player", "!pvsplayer", PLAYER_CLASS].iter().any(|word| target.eq_ignore_ascii_case(word))
}
