//! The built-in profiles and the built-in entity table.

mod classes;
mod one_home;
mod profiles;
