//! The proof that some steps lose the goal for good. Simulated players take the steps, and the level that they leave
//! behind must then be unsolvable, by the same standard as any other.

use glam::Vec3;
use waysmith_bots::{FailureCause, PlanExecutor};
use waysmith_level::{Activation, Aim, EntityRef, Level, LooseBox, Need, Tag, WaypointId, WaypointSet};
use waysmith_planner::{Action, Step};
use waysmith_puzzle::Optimism;
use waysmith_sim::SimulationSetup;

use super::no_plan;
use crate::context::CheckContext;
use crate::planning::PlannerQuery;
use crate::rules::guessed_ends;
use crate::wording::entity;

/// A player who is further from their last waypoint has been carried off.
const NEAR_WAYPOINT: f32 = 48.0;
/// How often the part of the level that players get to is widened, before it is taken to be the whole.
const MAX_WIDENINGS: usize = 4;

pub enum DeadEnd {
    Proved,
    /// With what may make it none.
    Doubtful(String),
    /// The steps end the game, or the goal can still be reached after them.
    Refuted,
}

impl DeadEnd {
    pub fn doubt(self) -> Option<String> {
        if let Self::Doubtful(doubt) = self { Some(doubt) } else { None }
    }
}

/// Boxes that go out of reach after the last step.
#[derive(Default)]
pub struct Loss<'a> {
    /// Indices into the level's boxes.
    pub boxes: &'a [usize],
    /// What must hold for that.
    pub needs: &'a [Need],
}

/// `query` must have been extracted from `level`.
pub struct DeadEndJudge<'a, 'c> {
    pub context: &'c CheckContext<'a>,
    pub level: &'c Level,
    pub query: &'c PlannerQuery,
    pub setup: &'c SimulationSetup<'a>,
    /// As they take the steps, players wait for nothing that takes so many seconds.
    pub deadline: f32,
}

impl DeadEndJudge<'_, '_> {
    pub fn judge(&self, steps: &[Step], loss: &Loss) -> DeadEnd {
        let context = self.context;
        let mut after = match self.level_after(steps, loss) {
            Ok(after) => after,
            Err(dead_end) => return dead_end,
        };
        let query = PlannerQuery::with_all_regions(&after, Optimism::Pessimistic);
        if query.is_solved(&context.budget.share(4)) {
            let has_shared_weapons =
                self.level.players.count > 1 && !self.query.model.puzzle.weapons.is_empty();
            return if has_shared_weapons { self.judge_by_puzzle() } else { DeadEnd::Refuted };
        }
        allow_throws(context, &mut after);
        let doubt = no_plan::doubt(context, &confined(&after, query.reach_of_anyone()))
            .unwrap_or_else(|limit| Some(format!("the search for a way on reached its {}", limit.flag())));
        doubt.or_else(|| guessed_ends::doubt_on_traps(context)).map_or(DeadEnd::Proved, DeadEnd::Doubtful)
    }

    /// A level cannot say who holds a weapon, so the one left behind arms everyone. The puzzle does say, and decides
    /// where nothing is unmodelled.
    fn judge_by_puzzle(&self) -> DeadEnd {
        let is_box = |label: &EntityRef| self.level.boxes.iter().any(|loose| loose.label == *label);
        let mut spots =
            self.context.blind_spots().live().filter(|spot| !spot.entity.as_ref().is_some_and(is_box));
        let mut of_entity_io = self.query.model.doubts.iter().filter(|doubt| !doubt.affects.is_empty());
        let doubt = spots
            .next()
            .map(|spot| spot.description.clone())
            .or(of_entity_io.next().map(ToString::to_string));
        doubt.map_or(DeadEnd::Proved, DeadEnd::Doubtful)
    }

    /// The level that starts as this one is after some steps.
    fn level_after(&self, steps: &[Step], loss: &Loss) -> Result<Level, DeadEnd> {
        let level = self.level;
        let mut executor = self.context.executor(self.setup, level, self.query);
        executor.simulation_mut().hurry_before(self.deadline);
        let mut outcome = steps.iter().try_for_each(|step| executor.perform(*step));
        executor.simulation_mut().hurry_before(f32::INFINITY);
        let mut needs = loss.needs.iter().filter_map(|need| level.states_needed(need));
        let in_the_way = needs.find(|(device, states)| !executor.simulation().has_arrived(*device, states));
        if outcome.is_ok() {
            outcome = executor.come_to_rest(steps.last().map_or(0, |step| step.player), loss.boxes);
        }
        match outcome {
            _ if !executor.simulation().fired_exits().is_empty() => return Err(DeadEnd::Refuted),
            Err(failure) if matches!(failure.cause, FailureCause::Death(_)) => return Err(DeadEnd::Refuted),
            Err(failure) => {
                return Err(DeadEnd::Doubtful(format!(
                    "a simulated player cannot take the steps: {}",
                    failure.message
                )));
            }
            Ok(()) => {}
        }
        if let Some((device, _)) = in_the_way {
            return Err(DeadEnd::Doubtful(format!(
                "{} may be in the way",
                entity(&level.devices[device.index()].label)
            )));
        }
        let puzzle = &self.query.model.puzzle;
        let taken = steps.iter().filter_map(|step| match step.action {
            Action::Take { weapon } => Some(puzzle.weapons[weapon].name.alias.as_str()),
            _ => None,
        });
        Ok(as_left_by(self.context, level, &executor, &Vec::from_iter(taken)))
    }
}

/// `taken` are the classes of the weapons that players went for.
fn as_left_by(context: &CheckContext, level: &Level, executor: &PlanExecutor, taken: &[&str]) -> Level {
    let (simulation, mut after) = (executor.simulation(), level.clone());
    if let Some(io) = simulation.entity_io() {
        (after.devices, after.wires) = io.as_loaded();
    }
    after.players.starts = executor.places().map(|(feet, last)| waypoint_at(level, feet, last)).collect();
    for (index, loose) in after.boxes.iter_mut().enumerate() {
        loose.waypoint = executor.waypoint_of_box(index);
        loose.starts_in = simulation.triggers_holding(index);
    }
    // Players have also picked up the weapons that they started on, or had no room to walk round.
    let mut passed = Vec::from_iter(level.players.starts.iter().map(|start| (*start, true)));
    for link in executor.taken_links().iter().map(|taken| taken.link) {
        let (from, to) = context.level.ends(link);
        passed.push((link.to, !context.has_room_to_pass(to, to - from)));
    }
    let weapons = passed.into_iter().flat_map(|(id, is_sure)| {
        let is_taken = move |tag: &&Tag| matches!(tag, Tag::Weapon { class, .. } if is_sure || taken.contains(&class.as_str()));
        level.waypoint(id).tags.iter().filter(is_taken)
    });
    for weapon in weapons {
        for start in &after.players.starts {
            let tags = &mut after.waypoints[start.index()].tags;
            if !tags.contains(weapon) {
                tags.push(weapon.clone());
            }
        }
    }
    after
}

fn waypoint_at(level: &Level, feet: Vec3, last: WaypointId) -> WaypointId {
    let distance = |id: &WaypointId| level.waypoint(*id).position.distance(feet);
    if distance(&last) <= NEAR_WAYPOINT {
        return last;
    }
    (0..level.waypoints.len() as u32).map(WaypointId).min_by_key(|id| distance(id).to_bits()).unwrap_or(last)
}

/// Replaces the doubt that a box may be thrown onto a plate by a step that does so from wherever a box lies. The
/// doubt would stand even with no box left, or for a plate that only shuts the way.
fn allow_throws(context: &CheckContext, level: &mut Level) {
    let is_followed = |entity: &usize| {
        let is_plain = |it: &LooseBox| it.device.is_none() && it.lifted_by.is_some() && it.waypoint.is_some();
        context.level.boxes.iter().any(|loose| loose.label.entity as usize == *entity && is_plain(loose))
    };
    let places = Vec::from_iter(level.boxes.iter().filter_map(|loose| loose.waypoint));
    for plate in context.map_world.object_triggers() {
        let control = &mut level.triggers[plate.trigger as usize];
        if !control.stray_objects || plate.has_strays || !plate.admitted.iter().all(is_followed) {
            continue;
        }
        control.stray_objects = false;
        for place in &places {
            let (by, aim) = (Activation::Box, Aim::along(Vec3::NEG_Z));
            level.waypoints[place.index()].tags.push(Tag::Trigger {
                trigger: plate.trigger,
                by,
                aim,
                from_outside: false,
                needs: Vec::new(),
            });
        }
    }
}

/// The level without the controls that no player gets to even optimistically, so that those cause no doubt.
/// `reached` is a part of what players get to.
fn confined(level: &Level, mut reached: WaypointSet) -> Level {
    for _ in 0..MAX_WIDENINGS {
        let mut confined = level.clone();
        for (waypoint, _) in
            confined.waypoints.iter_mut().zip(&reached).filter(|(_, is_reached)| !**is_reached)
        {
            waypoint.tags.retain(|tag| {
                !matches!(tag, Tag::Button { .. } | Tag::SeeButton { .. } | Tag::Trigger { .. })
            });
        }
        for link in
            confined.links.iter_mut().filter(|it| !reached[it.from.index()] && !reached[it.to.index()])
        {
            link.touches.clear();
        }
        let wider = PlannerQuery::with_all_regions(&confined, Optimism::Optimistic).reach_of_anyone();
        if wider.iter().zip(&reached).all(|(now, before)| *before || !now) {
            return confined;
        }
        reached = wider.iter().zip(&reached).map(|(now, before)| *now || *before).collect();
    }
    level.clone()
}
