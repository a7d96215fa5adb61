//! The rules. `docs/rules.md` has the page of each, and is part of the program.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MANUAL: &str = include_str!("../../../docs/rules.md");

/// How much a finding counts. Only an error fails a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// Probably a mistake.
    Warning,
    /// It spoils the game.
    Error,
}

impl Severity {
    /// As it is shown.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }

    pub(crate) const fn lowered(self) -> Self {
        if matches!(self, Self::Error) { Self::Warning } else { Self::Note }
    }
}

macro_rules! rules {
    ($($rule:ident $code:literal $severity:ident,)*) => {
        /// What a finding is about. The codes are stable, and later releases may add more.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        #[expect(missing_docs, reason = "each has its page")]
        pub enum Rule {
            $(#[serde(rename = $code)] $rule,)*
        }

        impl Rule {
            /// In the order of the manual.
            pub const ALL: &[Self] = &[$(Self::$rule,)*];

            /// As users write it.
            pub const fn code(self) -> &'static str {
                match self { $(Self::$rule => $code,)* }
            }

            /// Unless a user decides otherwise.
            pub const fn severity(self) -> Severity {
                match self { $(Self::$rule => Severity::$severity,)* }
            }
        }
    };
}

rules! {
    GoalUnreachable "goal-unreachable" Error,
    SoftLock "soft-lock" Error,
    Pit "pit" Error,
    TimedDoor "timed-door" Error,
    BoxLost "box-lost" Error,
    TooFewPlayers "too-few-players" Error,
    NoSpawn "no-spawn" Error,
    SpawnInSolid "spawn-in-solid" Error,
    SpawnOverHazard "spawn-over-hazard" Error,
    SpawnCutOff "spawn-cut-off" Error,
    ObjectiveUnreachable "objective-unreachable" Error,
    ButtonUnreachable "button-unreachable" Warning,
    PickupUnreachable "pickup-unreachable" Warning,
    BrokenLadder "broken-ladder" Warning,
    TeleportIntoSolid "teleport-into-solid" Error,
    OutOfMap "out-of-map" Error,
    Leak "leak" Warning,
    UnevenTeams "uneven-teams" Warning,
    MissingTarget "missing-target" Warning,
    UnknownInput "unknown-input" Warning,
    StuckDoor "stuck-door" Warning,
    IdleButton "idle-button" Warning,
    Undecided "undecided" Warning,
    SearchLimit "search-limit" Warning,
    NotModelled "not-modelled" Note,
    UnknownShape "unknown-shape" Note,
    UnreadProps "unread-props" Warning,
    MissingInstance "missing-instance" Warning,
    MissingMaterial "missing-material" Warning,
    MissingModel "missing-model" Warning,
    MissingSound "missing-sound" Warning,
    UncheckedContent "unchecked-content" Note,
    StaleLevel "stale-level" Warning,
    UnfitEdit "unfit-edit" Warning,
    IdleEdit "idle-edit" Note,
    ForcedLink "forced-link" Warning,
    UnusedWaiver "unused-waiver" Warning,
    GoalGone "goal-gone" Error,
    NoLongerReachable "no-longer-reachable" Warning,
    SolutionChanged "solution-changed" Note,
    WrongMapVersion "wrong-map-version" Error,
    LoaderFault "loader-fault" Error,
    LoaderQuirk "loader-quirk" Warning,
    WaypointInSolid "waypoint-in-solid" Error,
    WaypointInAir "waypoint-in-air" Warning,
    ImpossibleLink "impossible-link" Error,
    WrongLinkFlag "wrong-link-flag" Warning,
    GraphIsland "graph-island" Warning,
    OneWayTrap "one-way-trap" Warning,
    UncoveredSpawn "uncovered-spawn" Error,
    UncoveredPickup "uncovered-pickup" Warning,
    UncoveredFloor "uncovered-floor" Warning,
}

impl Rule {
    /// By its code, in any letter case and with `_` for `-`.
    pub fn named(code: &str) -> Option<Self> {
        let code = code.trim().to_ascii_lowercase().replace('_', "-");
        Self::ALL.iter().copied().find(|rule| rule.code() == code)
    }

    /// Whether it is one of an audit. Those are listed last.
    pub(crate) fn is_of_graphs(self) -> bool {
        self >= Self::WrongMapVersion
    }

    /// What it finds, and what to do about that, in Markdown.
    pub fn page(self) -> &'static str {
        let is_own =
            |section: &'static str| section.strip_prefix("# ")?.strip_prefix(self.code())?.strip_prefix('\n');
        MANUAL.split("\n##").find_map(is_own).unwrap_or_default().trim()
    }

    /// The first line of its page.
    pub fn summary(self) -> &'static str {
        self.page().lines().next().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_has_a_page_that_states_its_severity_and_no_page_lacks_a_rule() {
        for rule in Rule::ALL {
            let stated = format!("\n\nDefault: {}.", rule.severity().name());
            assert!(rule.summary().ends_with('.') && rule.page().contains(&stated), "{rule:?}");
            assert_eq!(Rule::named(&rule.code().to_uppercase()), Some(*rule));
        }
        assert_eq!(MANUAL.matches("\n### ").count(), Rule::ALL.len());
    }
}
