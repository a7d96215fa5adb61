//! The agents and rules of a match, as `bot-match` and `level-view` take them.

use std::path::Path;

use miette::{Result, miette};
use waysmith_paintball::{Agent, Rules};

use crate::output::INPUTS;

const MAX_RULES_BYTES: u64 = 1 << 20;

/// `list` is `A,B`.
pub fn agents(list: &str) -> Result<[Agent; 2]> {
    let names = Vec::from_iter(list.split(','));
    let [first, second] = names[..] else {
        let help = "give two with one comma between them, as in heuristic,basic; put a command that has a comma into a script";
        return Err(miette!(help = help, "`{list}` is not two agents"));
    };
    Ok([Agent::named(first)?, Agent::named(second)?])
}

pub fn rules(path: Option<&Path>) -> Result<Rules> {
    let Some(path) = path else { return Ok(Rules::default()) };
    let text = INPUTS.read_text(path, MAX_RULES_BYTES)?;
    Ok(Rules::from_toml(&text).map_err(|error| error.in_file(path, &text))?)
}
