use waysmith_planner::Limit;

use crate::context::CheckContext;
use crate::{Finding, Rule};

/// The finding for a question that a search gave up on.
pub fn out_of_budget(context: &CheckContext, rule: Rule, question: &str, limit: Limit) -> Finding {
    let message = format!("{question} is not known: the search reached its {}", limit.flag());
    Finding::new(rule, context.default_position(), message, format!("raise {}", limit.flag()))
}
