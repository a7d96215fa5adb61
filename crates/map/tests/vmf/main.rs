//! Reading `.vmf` files, against what Valve's compiler makes of them.

mod brushes;
mod instances;
mod leaks;
mod support;
mod text;
