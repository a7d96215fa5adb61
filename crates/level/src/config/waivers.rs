//! What the mapper has decided about `level-check`'s findings. The rule codes are validated by the checker.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::place::Place;

/// The level of each rule, by its code.
pub type RuleLevels = BTreeMap<Spanned<String>, RuleLevel>;

/// How a rule's findings are reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(rename_all = "kebab-case")]
pub enum RuleLevel {
    /// They are not reported.
    Allow,
    /// They are warnings.
    Warn,
    /// They are errors.
    Deny,
}

/// Accepts any letter case.
impl<'de> Deserialize<'de> for RuleLevel {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match String::deserialize(deserializer)?.to_ascii_lowercase().as_str() {
            "allow" => Ok(Self::Allow),
            "warn" => Ok(Self::Warn),
            "deny" => Ok(Self::Deny),
            other => Err(serde::de::Error::unknown_variant(other, &["allow", "warn", "deny"])),
        }
    }
}

/// Accepts findings. A finding is accepted if it matches all the keys that are given.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    /// The rule's code.
    #[schemars(with = "String")]
    pub rule: Spanned<String>,
    /// Why the finding is accepted.
    #[schemars(with = "String")]
    pub reason: Spanned<String>,
    /// The name of the map. A `*` at the end matches any remainder.
    pub map: Option<String>,
    /// The name of an entity that the finding lists, or a position near the finding's.
    pub at: Option<Place>,
    /// How near to the position `at` the finding must be, in map units. The default is 128.
    pub radius: Option<u32>,
    /// A part of the finding's message, such as the path of a missing file.
    pub text: Option<String>,
}
