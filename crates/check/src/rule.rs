//! The list of rules. `docs/rules.md` has a section for each, and is compiled in for `--explain`.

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
    /// The map is broken for players.
    Error,
}

impl Severity {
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

/// What a rule is about. `docs/rules.md` has a heading for each group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleGroup {
    /// Whether the goal can be reached, and whether it can be lost.
    Progress,
    /// The way from one map of a folder to the next.
    Campaign,
    /// Spawns, pickups, ladders and the like, and whether players can reach them.
    Places,
    EntityIo,
    /// What the check could not take into account.
    Limits,
    /// Missing materials, models and sounds.
    Content,
    /// The level file, edits, waivers and assumptions that belong to the map.
    Files,
    /// Differences from a baseline, which therefore never excuses them.
    Changes,
    /// Faults of another program's graph. An audit runs only these rules, and a check of a map none of them.
    Audit,
}

macro_rules! rules {
    ($($rule:ident $code:literal $severity:ident $group:ident,)*) => {
        /// A kind of finding. The codes are stable, and later releases may add more.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub enum Rule {
            $(#[serde(rename = $code)] $rule,)*
        }

        impl Rule {
            /// In the order of the manual, which is also the order of findings of one severity.
            pub const ALL: &[Self] = &[$(Self::$rule,)*];

            /// The name in reports, waivers and options, such as `soft-lock`.
            pub const fn code(self) -> &'static str {
                match self { $(Self::$rule => $code,)* }
            }

            /// The default, which options and `level-check.toml` can override.
            pub const fn severity(self) -> Severity {
                match self { $(Self::$rule => Severity::$severity,)* }
            }

            pub const fn group(self) -> RuleGroup {
                match self { $(Self::$rule => RuleGroup::$group,)* }
            }
        }
    };
}

rules! {
    GoalUnreachable "goal-unreachable" Error Progress,
    SoftLock "soft-lock" Error Progress,
    Pit "pit" Error Progress,
    TimedDoor "timed-door" Error Progress,
    BoxLost "box-lost" Error Progress,
    TooFewPlayers "too-few-players" Error Progress,
    BrokenExit "broken-exit" Error Progress,
    BlockedWay "blocked-way" Error Progress,
    Skip "skip" Warning Progress,
    UnpairedLandmark "unpaired-landmark" Error Campaign,
    BadArrival "bad-arrival" Error Campaign,
    MissablePickup "missable-pickup" Error Campaign,
    NextMapMissing "next-map-missing" Note Campaign,
    NoSpawn "no-spawn" Error Places,
    SpawnInSolid "spawn-in-solid" Error Places,
    SpawnOverHazard "spawn-over-hazard" Error Places,
    SpawnCutOff "spawn-cut-off" Error Places,
    ObjectiveUnreachable "objective-unreachable" Error Places,
    ButtonUnreachable "button-unreachable" Warning Places,
    PickupUnreachable "pickup-unreachable" Warning Places,
    BrokenLadder "broken-ladder" Warning Places,
    TeleportIntoSolid "teleport-into-solid" Error Places,
    OutOfMap "out-of-map" Error Places,
    Leak "leak" Warning Places,
    UnevenTeams "uneven-teams" Warning Places,
    MissingTarget "missing-target" Warning EntityIo,
    UnknownInput "unknown-input" Warning EntityIo,
    StuckDoor "stuck-door" Warning EntityIo,
    IdleButton "idle-button" Warning EntityIo,
    Undecided "undecided" Warning Limits,
    SearchLimit "search-limit" Warning Limits,
    NotModelled "not-modelled" Note Limits,
    UnknownShape "unknown-shape" Note Limits,
    UnreadProps "unread-props" Warning Limits,
    MissingInstance "missing-instance" Warning Limits,
    MissingMaterial "missing-material" Warning Content,
    MissingModel "missing-model" Warning Content,
    MissingSound "missing-sound" Warning Content,
    UncheckedContent "unchecked-content" Note Content,
    StaleLevel "stale-level" Warning Files,
    UnfitEdit "unfit-edit" Warning Files,
    IdleEdit "idle-edit" Note Files,
    ForcedLink "forced-link" Warning Files,
    UnusedWaiver "unused-waiver" Warning Files,
    UnfitAssumption "unfit-assumption" Warning Files,
    UnusedAssumption "unused-assumption" Warning Files,
    WorseVerdict "worse-verdict" Error Changes,
    GoalGone "goal-gone" Error Changes,
    NoLongerReachable "no-longer-reachable" Warning Changes,
    SolutionChanged "solution-changed" Note Changes,
    WrongMapVersion "wrong-map-version" Error Audit,
    LoaderFault "loader-fault" Error Audit,
    LoaderQuirk "loader-quirk" Warning Audit,
    WaypointInSolid "waypoint-in-solid" Error Audit,
    WaypointInAir "waypoint-in-air" Warning Audit,
    ImpossibleLink "impossible-link" Error Audit,
    WrongLinkFlag "wrong-link-flag" Warning Audit,
    GraphIsland "graph-island" Warning Audit,
    OneWayTrap "one-way-trap" Warning Audit,
    UncoveredSpawn "uncovered-spawn" Error Audit,
    UncoveredPickup "uncovered-pickup" Warning Audit,
    UncoveredFloor "uncovered-floor" Warning Audit,
}

impl Rule {
    /// Looks a rule up by its code, in any letter case and with `_` for `-`.
    pub fn named(code: &str) -> Option<Self> {
        let code = code.trim().to_ascii_lowercase().replace('_', "-");
        Self::ALL.iter().copied().find(|rule| rule.code() == code)
    }

    /// Whether it runs only if it is given a level by name.
    pub const fn is_optional(self) -> bool {
        matches!(self, Self::Skip)
    }

    /// Its section of the manual, in Markdown.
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
            let default = if rule.is_optional() { "off" } else { rule.severity().name() };
            let stated = format!("\n\nDefault: {default}.");
            assert!(rule.summary().ends_with('.') && rule.page().contains(&stated), "{rule:?}");
            assert_eq!(Rule::named(&rule.code().to_uppercase()), Some(*rule));
        }
        assert_eq!(MANUAL.matches("\n### ").count(), Rule::ALL.len());
    }

    #[test]
    fn the_rules_under_each_heading_of_the_manual_are_one_group() {
        let mut groups = Vec::new();
        for section in MANUAL.split("\n## ").skip(1) {
            let rules = section.lines().filter_map(|line| Rule::named(line.strip_prefix("### ")?));
            let own = Vec::from_iter(rules.map(Rule::group));
            assert!(own.iter().all(|group| *group == own[0]) && !groups.contains(&own[0]), "{own:?}");
            groups.push(own[0]);
        }
    }
}
