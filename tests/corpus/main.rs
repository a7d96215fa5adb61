//! Real maps, checked by tools that share no code with this project. `docs/quality.md` says how to
//! run these tests.

mod areas;
mod campaigns;
mod checks;
mod classes;
mod edits;
#[path = "../../crates/navgen/tests/scenes/edits_at_random.rs"]
mod edits_at_random;
mod entity_io;
mod games;
mod graphs;
mod meshes;
mod objectives;
mod packs;
mod planted_faults;
mod playing;
mod proofs;
mod puzzles;
mod quality;
mod reading;
mod routes;
mod scenes;
mod sources;
mod support;
#[path = "../../crates/packs/tests/packs/way.rs"]
#[expect(dead_code, reason = "the tests of packs use the rest")]
mod way;
