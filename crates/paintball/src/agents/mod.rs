//! Who decides for the players: one of the paper's three agents, or a program.

mod basic;
mod heuristic;
mod program;
mod random;
mod tactics;

use std::path::{Path, PathBuf};

use waysmith_files::closest_name;

use crate::error::MatchError;
use crate::protocol::{Action, Observation, Start};

const BUILT_IN: [(&str, Agent); 3] =
    [("random", Agent::Random), ("basic", Agent::Basic), ("heuristic", Agent::Heuristic)];

#[derive(Clone, Debug)]
pub enum Agent {
    Random,
    Basic,
    Heuristic,
    /// It is started once for each player of each match.
    Program {
        command_line: String,
        program: PathBuf,
        arguments: Vec<String>,
    },
}

/// An agent at work for one player.
pub trait Mind {
    /// An error says why the agent forfeits.
    fn act(&mut self, observation: &Observation) -> Result<Action, String>;
}

impl Agent {
    /// `name` is that of a built-in agent, or a command line.
    pub fn named(name: &str) -> Result<Self, MatchError> {
        let name = name.trim();
        if let Some((_, agent)) = BUILT_IN.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            return Ok(agent);
        }
        let is_file = Path::new(name).is_file();
        // On Windows a backslash parts folders, and escapes nothing.
        let escaped = if cfg!(windows) { name.replace('\\', "\\\\") } else { name.into() };
        let words = if is_file { vec![name.into()] } else { shlex::split(&escaped).unwrap_or_default() };
        if let Some((first, arguments)) = words.split_first()
            && let Ok(program) = which::which(first).or_else(|_| which::which(Path::new(".").join(first)))
        {
            return Ok(Self::Program { command_line: name.into(), program, arguments: arguments.to_vec() });
        }
        let remedy = match closest_name(name, BUILT_IN.map(|(known, _)| known)) {
            _ if is_file => {
                format!("make it executable, or name its interpreter too, as in \"python3 {name}\"")
            }
            Some(known) => format!("did you mean `{known}`?"),
            None => "give random, basic, heuristic, or a command such as \"python3 agent.py\"".into(),
        };
        Err(MatchError::NoSuchAgent { name: name.into(), remedy })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Random => "random",
            Self::Basic => "basic",
            Self::Heuristic => "heuristic",
            Self::Program { command_line, .. } => command_line,
        }
    }

    pub(crate) fn start<'a>(&self, start: Start<'a>) -> Box<dyn Mind + 'a> {
        match self {
            Self::Random => Box::new(random::RandomMind::new(start)),
            Self::Basic => Box::new(basic::BasicMind::new(start)),
            Self::Heuristic => Box::new(heuristic::HeuristicMind::new(start)),
            Self::Program { program, arguments, .. } => {
                Box::new(program::ProgramMind::new(program, arguments, start))
            }
        }
    }
}
