//! What to do next. The order is that of the Botrix thesis: the goal, a new area, a box for a wall, a test of a button.
//! What cannot be undone waits until all that has been tried.

use std::collections::VecDeque;

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use waysmith_planner::{Action, Fact, Formula, Puzzle, RegionId, Step, Tools};

use super::beliefs::Beliefs;
use super::model::{Means, Question};
use super::planning::{goal_of, solve, solve_blindly};
use crate::cooperative::chat::{Meaning, Remark};
use crate::cooperative::deed::Deed;

/// A button that is known to work so many doors is tested last.
const USUAL_DOORS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Goal,
    /// Alone, and by ways that are open.
    Stroll,
    Explore,
    /// With a box in hand, for the way back.
    ExploreLaden,
    TestLikely,
    Test,
}

#[derive(Clone, Copy)]
struct Tactic {
    aim: Aim,
    /// With any, boxes are moved too.
    takes: Tools,
    is_daring: bool,
}

const ANY: Tools = Tools(!0);
const TACTICS: [Tactic; 11] = {
    const fn safe(aim: Aim, takes: Tools) -> Tactic {
        Tactic { aim, takes, is_daring: false }
    }
    [
        Tactic { aim: Aim::Goal, takes: ANY, is_daring: true },
        safe(Aim::Stroll, Tools::NONE),
        safe(Aim::Explore, Tools::NONE),
        safe(Aim::Explore, Tools::GRAVITY),
        safe(Aim::TestLikely, Tools::NONE),
        safe(Aim::Test, Tools::NONE),
        safe(Aim::ExploreLaden, Tools::GRAVITY),
        safe(Aim::Explore, ANY),
        safe(Aim::Test, ANY),
        Tactic { aim: Aim::Explore, takes: ANY, is_daring: true },
        Tactic { aim: Aim::Test, takes: ANY, is_daring: true },
    ]
};

pub struct Plan {
    /// What it is for.
    pub proposal: Remark,
    /// Each with its player.
    pub steps: VecDeque<(usize, Deed)>,
    /// It may lead where there is no way back.
    pub is_daring: bool,
    question: Option<Question>,
}

/// Who is there to plan for.
pub struct Company<'a> {
    pub own: usize,
    /// Itself included.
    pub willing: &'a [usize],
    /// Where others are bound on their own. Until they are there, nothing may be pressed.
    pub claimed: &'a [RegionId],
}

/// What need not be tried again.
#[derive(Default)]
pub struct Strategy {
    /// For each tactic, the revision of the beliefs and the players with which it had no plan.
    dead_ends: [Option<(u64, Vec<usize>)>; TACTICS.len()],
    /// Questions whose plans taught nothing.
    futile: Vec<Question>,
    /// What has failed for no known reason, at a revision.
    banned: (u64, Vec<Deed>),
}

impl Strategy {
    pub fn plan(&mut self, beliefs: &Beliefs, company: &Company, random: &mut Rng) -> Option<Plan> {
        let is_complete = company.willing.len() == beliefs.places.len();
        if self.banned.0 != beliefs.revision {
            self.banned = (beliefs.revision, Vec::new());
        }
        TACTICS.into_iter().enumerate().find_map(|(index, tactic)| {
            let (stamp, is_stroll) =
                (Some((beliefs.revision, company.willing.to_vec())), tactic.aim == Aim::Stroll);
            let is_open = company.claimed.is_empty()
                && self.dead_ends[index] != stamp
                && (is_complete || !tactic.is_daring);
            (is_stroll || is_open).then_some(())?;
            self.attempt(tactic, beliefs, company, random).or_else(|| {
                self.dead_ends[index] = stamp;
                None
            })
        })
    }

    pub fn ban(&mut self, deed: Deed) {
        self.banned.1.push(deed);
    }

    /// When all its steps have been taken.
    pub fn review(&mut self, plan: &Plan, beliefs: &Beliefs) {
        let is_open = |it: &Question| {
            beliefs.doors[it.door].questions(1 << it.cause).any(|(_, causes)| causes == it.causes)
        };
        self.futile.extend(plan.question.filter(is_open));
    }

    fn attempt(
        &self,
        tactic: Tactic,
        beliefs: &Beliefs,
        company: &Company,
        random: &mut Rng,
    ) -> Option<Plan> {
        let (own, is_stroll) = ([company.own], tactic.aim == Aim::Stroll);
        let players = if is_stroll { &own } else { company.willing };
        let (moves_boxes, banned) = (tactic.takes != Tools::NONE, &self.banned.1);
        let mut model = || {
            beliefs.model(
                Means { players, presses: !is_stroll, moves_boxes, takes: tactic.takes, banned },
                random,
            )
        };
        let (mut puzzle, looks) = match tactic.aim {
            Aim::Goal => (knows_goal(beliefs).then(model)?, Vec::new()),
            Aim::TestLikely | Aim::Test => {
                let questions = self.questions(beliefs, tactic.aim);
                let mut puzzle = questions.first().map(|_| model())?;
                let looks = beliefs.ask(&mut puzzle, &questions);
                (puzzle, looks)
            }
            aim => {
                let goal = frontier(beliefs, company, players.len(), aim)?;
                (Puzzle { goal: goal_of(goal), ..model() }, Vec::new())
            }
        };
        let (mut steps, is_daring) = loop {
            let steps = if looks.is_empty() { solve(&puzzle) } else { solve_blindly(&puzzle) }?;
            match beliefs.point_of_no_return(&puzzle, &steps) {
                Some(passage) if !tactic.is_daring => _ = puzzle.passages.remove(passage),
                found => break (steps, found.is_some()),
            }
        };
        let first_look = puzzle.controls.len() - looks.len();
        let question = match steps.last()?.action {
            Action::Press { control } if control >= first_look => {
                steps.pop().map(|_| looks[control - first_look])
            }
            _ => None,
        };
        let deed = |step: &Step| (players[step.player], Deed::of(step.action, &puzzle, beliefs.known_layout));
        let steps = VecDeque::from_iter(steps.iter().map(deed));
        Some(Plan { proposal: proposal(tactic.aim, &steps, question, beliefs), steps, is_daring, question })
    }

    fn questions(&self, beliefs: &Beliefs, aim: Aim) -> Vec<Question> {
        let doors = || beliefs.doors.iter().enumerate().filter(|(_, door_belief)| door_belief.is_known());
        let worked = doors().map(|(_, door_belief)| door_belief.certain(true)).collect_vec();
        let is_likely =
            |cause: usize| worked.iter().filter(|causes| *causes >> cause & 1 == 1).count() < USUAL_DOORS;
        let causes = beliefs.causes();
        let all = doors().flat_map(|(door, door_belief)| {
            door_belief.questions(causes).map(move |(cause, causes)| Question { door, cause, causes })
        });
        all.filter(|it| (aim == Aim::Test || is_likely(it.cause)) && !self.futile.contains(it)).collect()
    }
}

/// Someone must have been there.
fn knows_goal(beliefs: &Beliefs) -> bool {
    let regions = beliefs.known_layout.blank.goal.places.facts().into_iter().filter_map(|fact| match fact {
        Fact::At(_, region) | Fact::BoxAt(_, region) => Some(beliefs.is_visited[region]),
        _ => None,
    });
    regions.max().unwrap_or(true)
}

/// That someone is where nobody has been, if any such place is known.
fn frontier(beliefs: &Beliefs, company: &Company, players: usize, aim: Aim) -> Option<Formula> {
    let blank = &beliefs.known_layout.blank;
    let ways =
        blank.passages.iter().filter(|way| !beliefs.is_visited[way.to] && !company.claimed.contains(&way.to));
    let is_wanted =
        |way: &&_| beliefs.knows_of(way) && (aim != Aim::ExploreLaden || !beliefs.is_two_way(way));
    let regions = ways.filter(is_wanted).map(|way| way.to).unique().collect_vec();
    regions.first()?;
    let laden = iproduct!(0..players, &regions, 0..blank.boxes.len()).map(|(player, region, load)| {
        Formula::All(vec![Formula::Is(Fact::At(player, *region)), Formula::Is(Fact::Carries(player, load))])
    });
    Some(if aim == Aim::ExploreLaden {
        Formula::Any(laden.collect())
    } else {
        Formula::someone_in(players, &regions)
    })
}

fn proposal(
    aim: Aim,
    steps: &VecDeque<(usize, Deed)>,
    question: Option<Question>,
    beliefs: &Beliefs,
) -> Remark {
    let area = steps.iter().rev().find_map(|(_, deed)| deed.destination()).unwrap_or_default();
    match (aim, question) {
        (Aim::Goal, _) => Meaning::ProposeGoal.of([]),
        (Aim::Stroll, _) => Meaning::Exploring.of([area]),
        (_, Some(Question { cause, door, .. })) if cause < beliefs.known_layout.buttons => {
            Meaning::ProposeTest.of([cause, door])
        }
        (_, Some(Question { door, .. })) => Meaning::ProposeLook.of([door]),
        _ if steps.iter().any(|(_, deed)| matches!(deed, Deed::Drop(_))) => Meaning::ProposeBox.of([area]),
        _ => Meaning::ProposeExploring.of([area]),
    }
}
