//! The error of building a [`MapWorld`](super::MapWorld).

use miette::Diagnostic;
use thiserror::Error;
use waysmith_entity_io::IoLimitExceeded;

/// Why a map cannot be put in play.
#[derive(Debug, Error, Diagnostic)]
pub enum WorldError {
    #[error("more than {0} entities move or come and go")]
    #[diagnostic(help("that is far beyond what the game can run; check the entity lump"))]
    TooManyMovers(usize),

    #[error(transparent)]
    #[diagnostic(transparent)]
    EntityIo(#[from] IoLimitExceeded),
}
