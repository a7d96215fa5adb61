//! `MAP.toml`: what the mapper has decided about a map. It refers to positions and entity names and never to ids, so
//! it survives a recompile. The doc comments of its types are the descriptions in its JSON schema.

mod arrival;
mod assumption;
mod document;
mod edit;
mod map_config;
mod place;
mod waivers;

pub use arrival::Arrival;
pub use assumption::{Claim, MapAssumption};
pub use document::ConfigDocument;
pub use edit::{Edit, LinkEdit};
pub use map_config::{AreaConfig, ExtraClasses, MAX_AREA_NAME_BYTES, MapConfig, ServerSettings};
pub use place::Place;
pub use waivers::{RuleLevel, RuleLevels, Waiver};
