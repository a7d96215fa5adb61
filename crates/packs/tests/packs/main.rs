//! Tests of the exporters, whose packs are read back, and of the readers, on files that are built byte by byte.

mod botrix_2013;
mod botrix_entities;
mod botrix_graphs;
mod formats;
mod game_modes;
mod nav_mesh;
mod navbot;
mod rcbot2;
mod support;
mod way;
