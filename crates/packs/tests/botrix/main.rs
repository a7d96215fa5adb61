//! Packs, exported and then read back byte by byte.

mod fittings;
mod graphs;
mod way;
