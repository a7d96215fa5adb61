//! Generates a level, which is a waypoint graph with areas and a nav mesh, from a map's collision and
//! entity I/O. The floor is first sampled densely, and then reduced to the few waypoints that a person would
//! place. Every link is proved by simulating the move.
//!
//! [`generate`] runs these stages, each in a private module:
//!
//! | Module | In | Out | Technique |
//! |---|---|---|---|
//! | `ends` | Spawns, exits and landmarks | The start, and the exits that lead on | Weighed evidence |
//! | `survey` | Collision, spawns | A lattice of walkable spots; link candidates | Tiled flood fill with hull sweeps |
//! | `anchors` | Entities, the lattice | The spots that must get a waypoint | |
//! | `sparsify` | The lattice, anchors, candidates | A sparse graph of proved links | Distance field, greedy cover, greedy spanner |
//! | `assemble` | The sparse graph | A level's waypoints, links, tags and doors | |
//! | `areas` | The level, the lattice | Named areas | Watershed, region merging |
//! | `navmesh` | The lattice, the areas | Rectangles and their connections | Greedy rectangle cover |
//! | `sight`, `hints` | The level | Visibility; stop, sniper, camper and flashlight hints | Ray casts |
//! | `edits` | The level, the edits in `MAP.toml` | The edited level | Local repair |
//! | `mode` | The level, the entities of the game mode | Objectives, round events, tactical spots, lanes | Penalised shortest paths, ray casts |
//!
//! [`inspect`] answers the questions that a level does not: why a place is out of reach, what lies beyond the
//! edge of the floor, and how well another program's graph fits the map. [`route`] finds one route without a level.

mod anchors;
mod areas;
mod assemble;
mod edits;
mod ends;
mod error;
mod floor_view;

mod hints;
mod input;
pub mod inspect;
mod level_build;
mod mode;
mod navmesh;
mod pipeline;
mod position_key;
pub mod route;
mod sight;
mod sparsify;
mod stage;
mod survey;

pub use error::GenerateError;
pub use input::{GENERATOR, GenerateInput};
pub use pipeline::{generate, generate_with_base};
pub use stage::Stage;
