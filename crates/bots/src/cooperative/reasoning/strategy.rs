//! Choosing what to do next, from a fixed list of tactics. The order is that of the Botrix thesis: the goal,
//! a new area, a box for a wall, a test of a button. Moves that cannot be undone come last.

use std::collections::VecDeque;

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use waysmith_planner::{Action, Fact, Formula, Puzzle, RegionId, Step, Tools};

use super::beliefs::Beliefs;
use super::model::{Experiment, PlanScope};
use super::planning::{goal_of, solve, solve_blindly};
use crate::cooperative::action::BotAction;
use crate::cooperative::chat::{Meaning, Remark};

/// A button that is known to work this many doors is tested last.
const USUAL_DOORS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Goal,
    /// Explore without help, through passages that are already open.
    ExploreAlone,
    Explore,
    /// Explore beyond a drop with a box in hand, for the way back.
    ExploreWithBox,
    /// Test the causes that are not yet known to work their share of doors.
    TestLikely,
    Test,
}

#[derive(Clone, Copy)]
struct Tactic {
    purpose: Purpose,
    /// The tools for which weapons may be picked up. Unless it is none, boxes may be moved too.
    takes: Tools,
    is_risky: bool,
}

const ANY_TOOL: Tools = Tools(!0);
const TACTICS: [Tactic; 11] = {
    const fn safe(purpose: Purpose, takes: Tools) -> Tactic {
        Tactic { purpose, takes, is_risky: false }
    }
    [
        Tactic { purpose: Purpose::Goal, takes: ANY_TOOL, is_risky: true },
        safe(Purpose::ExploreAlone, Tools::NONE),
        safe(Purpose::Explore, Tools::NONE),
        safe(Purpose::Explore, Tools::GRAVITY_GUN),
        safe(Purpose::TestLikely, Tools::NONE),
        safe(Purpose::Test, Tools::NONE),
        safe(Purpose::ExploreWithBox, Tools::GRAVITY_GUN),
        safe(Purpose::Explore, ANY_TOOL),
        safe(Purpose::Test, ANY_TOOL),
        Tactic { purpose: Purpose::Explore, takes: ANY_TOOL, is_risky: true },
        Tactic { purpose: Purpose::Test, takes: ANY_TOOL, is_risky: true },
    ]
};

pub struct JointPlan {
    /// The remark that announces its purpose.
    pub proposal: Remark,
    /// Each action with the player who takes it.
    pub steps: VecDeque<(usize, BotAction)>,
    /// It may lead where there is no way back.
    pub is_risky: bool,
    experiment: Option<Experiment>,
}

/// The players that a plan can count on.
pub struct Participants<'a> {
    pub own: usize,
    /// Those who would take part, the planner included.
    pub willing: &'a [usize],
    /// The regions that others are exploring on their own. Until they get there, nothing may be pressed.
    pub claimed: &'a [RegionId],
}

/// One bot's memory of what need not be tried again.
#[derive(Default)]
pub struct Strategy {
    /// For each tactic, the revision of the beliefs and the players with which it last found no plan.
    failures: [Option<(u64, Vec<usize>)>; TACTICS.len()],
    /// Experiments that were carried out and taught nothing.
    futile: Vec<Experiment>,
    /// A revision of the beliefs, and the actions that have failed for no known reason since then.
    banned: (u64, Vec<BotAction>),
    /// The actions that a person has asked not to be taken.
    pub forbidden: Vec<BotAction>,
}

impl Strategy {
    pub fn plan(
        &mut self,
        beliefs: &Beliefs,
        participants: &Participants,
        random: &mut Rng,
    ) -> Option<JointPlan> {
        let is_complete = participants.willing.len() == beliefs.places.len();
        if self.banned.0 != beliefs.revision {
            self.banned = (beliefs.revision, Vec::new());
        }
        let stamp = Some((beliefs.revision, participants.willing.to_vec()));
        for (index, tactic) in TACTICS.into_iter().enumerate() {
            let is_worth_trying = participants.claimed.is_empty()
                && self.failures[index] != stamp
                && (is_complete || !tactic.is_risky);
            if tactic.purpose == Purpose::ExploreAlone || is_worth_trying {
                if let Some(plan) = self.attempt(tactic, beliefs, participants, random) {
                    return Some(plan);
                }
                self.failures[index].clone_from(&stamp);
            }
        }
        None
    }

    /// Forgets what has been tried.
    pub fn start_over(&mut self) {
        *self = Self { forbidden: std::mem::take(&mut self.forbidden), ..Self::default() };
    }

    pub fn ban(&mut self, action: BotAction) {
        self.banned.1.push(action);
    }

    /// Notes a finished plan whose experiment has left its question open.
    pub fn review(&mut self, plan: &JointPlan, beliefs: &Beliefs) {
        let is_open = |it: &Experiment| {
            beliefs.doors[it.door].experiments(1 << it.cause).any(|(_, causes)| causes == it.causes)
        };
        self.futile.extend(plan.experiment.filter(is_open));
    }

    fn attempt(
        &self,
        tactic: Tactic,
        beliefs: &Beliefs,
        participants: &Participants,
        random: &mut Rng,
    ) -> Option<JointPlan> {
        let own = [participants.own];
        let is_alone = tactic.purpose == Purpose::ExploreAlone;
        let players = if is_alone { &own } else { participants.willing };
        let moves_boxes = tactic.takes != Tools::NONE;
        let banned = &[&self.banned.1[..], &self.forbidden].concat();
        let mut model = || {
            beliefs.model(
                PlanScope { players, presses: !is_alone, moves_boxes, takes: tactic.takes, banned },
                random,
            )
        };
        let (mut puzzle, looks) = match tactic.purpose {
            Purpose::Goal if knows_goal(beliefs) => (model(), Vec::new()),
            Purpose::Goal => return None,
            Purpose::TestLikely | Purpose::Test => {
                let experiments = self.experiments(beliefs, tactic.purpose);
                if experiments.is_empty() {
                    return None;
                }
                let mut puzzle = model();
                let looks = beliefs.aim_at_experiments(&mut puzzle, &experiments);
                (puzzle, looks)
            }
            Purpose::ExploreAlone | Purpose::Explore | Purpose::ExploreWithBox => {
                let goal = frontier(beliefs, participants, players.len(), tactic.purpose)?;
                (Puzzle { goal: goal_of(goal), ..model() }, Vec::new())
            }
        };
        // A safe tactic plans again without each passage that turns out to have no way back.
        let (mut steps, is_risky) = loop {
            let steps = if looks.is_empty() { solve(&puzzle) } else { solve_blindly(&puzzle) }?;
            match beliefs.point_of_no_return(&puzzle, &steps) {
                Some(passage) if !tactic.is_risky => _ = puzzle.passages.remove(passage),
                found => break (steps, found.is_some()),
            }
        };
        let first_look = puzzle.controls.len() - looks.len();
        let experiment = match steps.last()?.action {
            Action::Press { control } if control >= first_look => {
                steps.pop();
                Some(looks[control - first_look])
            }
            _ => None,
        };
        let action =
            |step: &Step| (players[step.player], BotAction::of(step.action, &puzzle, beliefs.known_layout));
        let steps = VecDeque::from_iter(steps.iter().map(action));
        Some(JointPlan {
            proposal: proposal(tactic.purpose, &steps, experiment, beliefs),
            steps,
            is_risky,
            experiment,
        })
    }

    fn experiments(&self, beliefs: &Beliefs, purpose: Purpose) -> Vec<Experiment> {
        let doors = || beliefs.doors.iter().enumerate().filter(|(_, door_belief)| door_belief.is_known());
        let worked = doors().map(|(_, door_belief)| door_belief.certain(true)).collect_vec();
        let is_likely =
            |cause: usize| worked.iter().filter(|causes| *causes >> cause & 1 == 1).count() < USUAL_DOORS;
        let causes = beliefs.causes();
        let all = doors().flat_map(|(door, door_belief)| {
            door_belief.experiments(causes).map(move |(cause, causes)| Experiment { door, cause, causes })
        });
        all.filter(|it| (purpose == Purpose::Test || is_likely(it.cause)) && !self.futile.contains(it))
            .collect()
    }
}

/// Whether anyone has been to a region that the goal names, if it names any.
fn knows_goal(beliefs: &Beliefs) -> bool {
    let regions = beliefs.known_layout.blank.goal.formula.facts().into_iter().filter_map(|fact| match fact {
        Fact::At(_, region) | Fact::BoxAt(_, region) => Some(beliefs.is_visited[region]),
        _ => None,
    });
    regions.max().unwrap_or(true)
}

/// The goal that someone is in a region that is known of but not yet visited. `None` if there is no such
/// region.
fn frontier(
    beliefs: &Beliefs,
    participants: &Participants,
    players: usize,
    purpose: Purpose,
) -> Option<Formula> {
    let blank = &beliefs.known_layout.blank;
    let passages = blank
        .passages
        .iter()
        .filter(|passage| !beliefs.is_visited[passage.to] && !participants.claimed.contains(&passage.to));
    let is_wanted = |passage: &&_| {
        beliefs.knows_of(passage) && (purpose != Purpose::ExploreWithBox || !beliefs.is_two_way(passage))
    };
    let regions = passages.filter(is_wanted).map(|passage| passage.to).unique().collect_vec();
    if regions.is_empty() {
        return None;
    }
    let with_box = iproduct!(0..players, &regions, 0..blank.boxes.len()).map(|(player, region, load)| {
        Formula::All(vec![Formula::Is(Fact::At(player, *region)), Formula::Is(Fact::Carries(player, load))])
    });
    Some(if purpose == Purpose::ExploreWithBox {
        Formula::Any(with_box.collect())
    } else {
        Formula::someone_in(players, &regions)
    })
}

fn proposal(
    purpose: Purpose,
    steps: &VecDeque<(usize, BotAction)>,
    experiment: Option<Experiment>,
    beliefs: &Beliefs,
) -> Remark {
    let area = steps.iter().rev().find_map(|(_, action)| action.destination()).unwrap_or_default();
    match (purpose, experiment) {
        (Purpose::Goal, _) => Meaning::ProposeGoal.of([]),
        (Purpose::ExploreAlone, _) => Meaning::Exploring.of([area]),
        (_, Some(Experiment { cause, door, .. })) if cause < beliefs.known_layout.buttons => {
            Meaning::ProposeTest.of([cause, door])
        }
        (_, Some(Experiment { door, .. })) => Meaning::ProposeLook.of([door]),
        _ if steps.iter().any(|(_, action)| matches!(action, BotAction::Drop(_))) => {
            Meaning::ProposeBox.of([area])
        }
        _ => Meaning::ProposeExploring.of([area]),
    }
}
