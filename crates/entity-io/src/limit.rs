//! The error for a map whose entity I/O is too large to analyse.

use miette::Diagnostic;
use thiserror::Error;

#[derive(Debug, Error, Diagnostic)]
#[error("the entity I/O has more than {limit} {what}")]
#[diagnostic(help("that is far beyond what the game can run; look for a wildcard that matches too much"))]
pub struct IoLimitExceeded {
    what: &'static str,
    limit: usize,
}

impl IoLimitExceeded {
    pub(crate) fn check(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit { Err(Self { what, limit }) } else { Ok(()) }
    }
}
