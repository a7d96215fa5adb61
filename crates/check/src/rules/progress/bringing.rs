//! Plans that work only for players who bring a weapon from an earlier map.

use waysmith_level::Level;
use waysmith_planner::Step;
use waysmith_puzzle::Optimism;

use super::witness::Witness;
use crate::campaign::Belongings;
use crate::context::CheckContext;
use crate::finding::Finding;
use crate::planning::PlannerQuery;
use crate::report::{Assumption, AssumptionKind};
use crate::rule::Rule;
use crate::wording::quoted;

/// A level whose players have one more weapon, and how its plan went.
pub struct Armed {
    pub level: Level,
    pub witness: Witness,
    /// That they could have missed the weapon, if the map that has it is known.
    pub finding: Option<Finding>,
}

/// The first weapon whose plan works or, if none does, the first that gives a plan at all.
pub fn with_a_weapon(
    context: &CheckContext,
    level: &Level,
    run: impl Fn(&Level, &PlannerQuery, &[Step]) -> Witness,
) -> Option<Armed> {
    let (profile, mut first) = (context.input.profile, None);
    for class in context.belongings.possible_weapons(profile).filter(|_| level.players.may_arrive_armed) {
        let level = Belongings::armed_with(level, profile, class);
        let query = PlannerQuery::new(&level, Optimism::Pessimistic);
        let Ok(Some(plan)) = query.plan(&context.budget.share(2)) else { continue };
        let mut witness = run(&level, &query, &plan);
        let finding = context.belongings.missable.get(class).map(|map| missable(context, class, map));
        if witness.setback.is_none() {
            let message = format!("players bring {class}, or a weapon as good");
            witness.assumptions.push(Assumption::new(AssumptionKind::Equipment, message));
            return Some(Armed { level, witness, finding });
        }
        first.get_or_insert(Armed { level, witness, finding: None });
    }
    first
}

fn missable(context: &CheckContext, class: &str, map: &str) -> Finding {
    let message =
        format!("the goal needs a weapon, and players can leave {} without its {class}", quoted(map));
    let remedy = "put the weapon where nobody gets past it, or put another one into this map";
    let doubt = (!context.belongings.is_complete)
        .then(|| "they may have one from a map that was not followed".into());
    Finding::new(Rule::MissablePickup, context.default_position(), message, remedy)
        .with_subject(class)
        .with_doubt(doubt)
}
