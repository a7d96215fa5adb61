//! The entry point for questions. Its other methods are with their subjects.

use waysmith_files::InputError;
use waysmith_level::{EntityRef, Goal, TEAMS};
use waysmith_sim::MapWorld;

use crate::anchors::{self, ResolvedConfig};
use crate::ends::Ends;
use crate::input::GenerateInput;
use crate::mode;

/// Answers questions about one map. It is only a reference, and costs nothing to make.
#[derive(Clone, Copy)]
pub struct Inspector<'a> {
    pub(super) map_world: &'a MapWorld<'a>,
}

impl<'a> Inspector<'a> {
    pub fn new(map_world: &'a MapWorld<'a>) -> Self {
        Self { map_world }
    }

    /// The entity that a user means by a targetname. It is an error if entities in different places have it.
    pub fn entity_named(self, name: &str) -> Result<EntityRef, InputError> {
        anchors::entity_named(self.map_world, name, 0..0)
    }

    /// Where the game starts the players, and what may finish the map. This needs no survey.
    pub fn ends(self, input: GenerateInput) -> Result<Ends, InputError> {
        Ok(ResolvedConfig::new(self.map_world, input)?.ends)
    }

    /// Whether one team attacks and the other only defends, as in a map with bomb sites, hostages or one cart.
    pub fn is_attack_and_defence(self) -> bool {
        let sites = mode::read(self.map_world).sites;
        let takes_any = |team: &&u8| sites.iter().any(|site| site.objective.teams.contains(team));
        TEAMS.iter().filter(takes_any).count() == 1
    }

    /// The goal that a level would have if no floor were found.
    pub fn goal(self, input: GenerateInput) -> Result<Option<Goal>, InputError> {
        Ok(ResolvedConfig::new(self.map_world, input)?.goal(self.map_world, |_| false))
    }
}
