//! What happened in a match.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Serialize;

use crate::attacks::Weapon;
use crate::tally::Tally;

/// How one match went.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Outcome {
    /// With this seed and these agents, `level-view --match` shows it.
    pub seed: u64,
    /// Of teams 2 and 3.
    pub agents: [String; 2],
    /// The team's number. Null for a draw.
    pub winner: Option<u8>,
    pub ending: Ending,
    /// The time in the match.
    pub seconds: f32,
    /// Of teams 2 and 3.
    pub scores: [i64; 2],
    #[serde(skip)]
    pub(crate) tallies: [Tally; 2],
    #[serde(skip)]
    pub(crate) hits: Vec<Hit>,
    #[serde(skip)]
    pub(crate) forfeit: Option<Forfeit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// A team has no lives left.
    Elimination,
    /// Time ran out, and the scores decided.
    Time,
    /// An agent failed, in this match or in an earlier one.
    Forfeit,
}

/// A life that was taken from an enemy.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// The attacker's.
    pub side: usize,
    /// The feet of the attacker, and of the enemy.
    pub ends: [Vec3; 2],
}

#[derive(Clone, Debug)]
pub struct Forfeit {
    pub side: usize,
    /// A clause that follows the agent's name.
    pub reason: String,
}

/// A match turn by turn, for the page.
#[derive(Clone, Debug, Serialize)]
pub struct MatchRecord {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// What an agent did wrong, if one did.
    pub forfeit: Option<String>,
    pub turn_seconds: f32,
    /// The team of each player.
    pub teams: Vec<u8>,
    pub turns: Vec<Turn>,
}

/// The players as a turn begins, and its attacks.
#[derive(Clone, Debug, Serialize)]
pub struct Turn {
    /// `None` for a player who is out.
    pub players: Vec<Option<Pose>>,
    /// Of each team.
    pub lives: [u64; 2],
    pub attacks: Vec<Strike>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Pose {
    pub feet: Vec3,
    pub yaw: f32,
    pub is_crouched: bool,
}

/// A shot, a blow, or a grenade that goes off.
#[derive(Clone, Debug, Serialize)]
pub struct Strike {
    pub player: usize,
    pub weapon: Weapon,
    /// The attacker's feet.
    pub from: Vec3,
    pub to: Vec3,
    pub hits: Vec<usize>,
}

impl Outcome {
    pub(crate) fn forfeit_message(&self) -> Option<String> {
        let Forfeit { side, reason } = self.forfeit.as_ref()?;
        let (agent, team) = (&self.agents[*side], waysmith_level::TEAMS[*side]);
        Some(format!(
            "`{agent}` of team {team} forfeits, {} s into the match with seed {}: {reason}",
            self.seconds, self.seed
        ))
    }
}
