//! Other programs' graph formats.

pub mod botrix;
