//! Whether a bot leads a plan, follows one, or is free.

use std::collections::VecDeque;

use crate::cooperative::action::BotAction;
use crate::cooperative::reasoning::JointPlan;

pub enum BotRole {
    Free,
    Leading(Leadership),
    Following {
        leader: usize,
        /// The actions that remain of the last order.
        queued: VecDeque<BotAction>,
        /// The leader has said to go on although there may be no way back.
        leader_insists: bool,
        /// The next action has been refused because there may be no way back.
        has_refused: bool,
    },
}

pub struct Leadership {
    pub plan: JointPlan,
    /// The players who have yet to agree to the plan.
    pub undecided: Vec<usize>,
    /// The next step has been ordered.
    pub has_ordered: bool,
    /// Something has happened that the plan did not foresee.
    pub must_replan: bool,
}
