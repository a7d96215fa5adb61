//! What the mapper vouches for, where `level-check` cannot tell.

use schemars::JsonSchema;
use serde::Deserialize;

use super::place::Place;

/// One narrow claim about the map, with the mapper's reason.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "AssumptionKeys")]
#[schemars(with = "AssumptionKeys")]
pub struct MapAssumption {
    pub claim: Claim,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// An entity fires an output sooner or later, once a player is at a place. By default that is the entity's own.
    Fires { entity: Place, output: String, at: Option<Place> },
    /// A prop is no obstacle, or whatever is not modelled about an entity does not stop players.
    DoesNotBlock(Place),
    /// Players get from one place to another.
    Passage { from: Place, to: Place },
    /// Players begin the map with these weapons, items and global states.
    ArriveWith(Vec<String>),
}

/// One narrow claim, with a reason: `entity` and `fires`, `does_not_block`, `from` and `to`, or `arrive_with`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AssumptionKeys {
    /// Why it holds.
    reason: String,
    /// The entity that `fires`.
    entity: Option<Place>,
    /// An output that it fires sooner or later, such as `OnFoundPlayer`.
    fires: Option<String>,
    /// Where a player must have got to for that. The default is the entity's position.
    at: Option<Place>,
    /// A prop, the path of a model, or an entity that is not modelled, which does not stop players.
    does_not_block: Option<Place>,
    /// A place from which players get to `to`.
    from: Option<Place>,
    /// The place that they get to.
    to: Option<Place>,
    /// The classes of the weapons and items that players begin with, and the names of global states that are on.
    arrive_with: Option<Vec<String>>,
}

impl TryFrom<AssumptionKeys> for MapAssumption {
    type Error = &'static str;

    fn try_from(keys: AssumptionKeys) -> Result<Self, Self::Error> {
        let AssumptionKeys { reason, entity, fires, at, does_not_block, from, to, arrive_with } = keys;
        if reason.trim().is_empty() {
            return Err("this assumption gives no reason; say why it holds");
        }
        let claim = match (entity, fires, at, does_not_block, from, to, arrive_with) {
            (Some(entity), Some(output), at, None, None, None, None) => {
                Claim::Fires { entity, output: output.trim().into(), at }
            }
            (None, None, None, Some(place), None, None, None) => Claim::DoesNotBlock(place),
            (None, None, None, None, Some(from), Some(to), None) => Claim::Passage { from, to },
            (None, None, None, None, None, None, Some(things)) => {
                Claim::ArriveWith(things.iter().map(|thing| thing.trim().to_ascii_lowercase()).collect())
            }
            _ => {
                return Err(
                    "an assumption has one of: `entity` and `fires`, `does_not_block`, `from` and `to`, `arrive_with`",
                );
            }
        };
        Ok(Self { claim, reason: reason.trim().into() })
    }
}

impl Place {
    /// As a value of `MAP.toml`, with a position in whole units.
    pub fn to_toml(&self) -> String {
        match self {
            Self::Name(name) => toml::Value::from(name.as_str()).to_string(),
            Self::Position(at) => format!("{:?}", at.round().as_ivec3().to_array()),
        }
    }
}

impl Claim {
    /// The lines of `MAP.toml` that make it, with a reason for the mapper to replace.
    pub fn to_toml(&self) -> String {
        let text = |text: &str| toml::Value::from(text).to_string();
        let place = Place::to_toml;
        let keys = match self {
            Self::Fires { entity, output, at } => {
                let at = at.as_ref().map(|at| format!("\nat = {}", place(at))).unwrap_or_default();
                format!("entity = {}\nfires = {}{at}", place(entity), text(output))
            }
            Self::DoesNotBlock(own) => format!("does_not_block = {}", place(own)),
            Self::Passage { from, to } => format!("from = {}\nto = {}", place(from), place(to)),
            Self::ArriveWith(things) => format!("arrive_with = {}", toml::Value::from(things.clone())),
        };
        format!("[[assumptions]]\n{keys}\nreason = \"seen in the game\"")
    }
}

impl std::fmt::Display for Claim {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let thing = |place: &Place| match place {
            Place::Name(_) => place.to_string(),
            Place::Position(_) => format!("what is at {place}"),
        };
        match self {
            Self::Fires { entity, output, .. } => write!(out, "{} fires `{output}`", thing(entity)),
            Self::DoesNotBlock(place) => write!(out, "{} does not block the way", thing(place)),
            Self::Passage { from, to } => write!(out, "players get from {from} to {to}"),
            Self::ArriveWith(things) => write!(out, "players arrive with {}", things.join(" and ")),
        }
    }
}
