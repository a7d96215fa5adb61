//! Real maps, checked by tools that share no code with this project. `docs/quality.md` says how to
//! run these tests.

mod packs;
mod proofs;
mod quality;
mod reading;
mod support;
