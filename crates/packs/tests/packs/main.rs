//! Packs, exported and then read back, and files that are put together byte by byte.

mod fittings;
mod graphs;
mod meshes;
mod puzzle_mod;
mod rcbot;
mod support;
mod variants;
mod way;
