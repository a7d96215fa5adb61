//! Which of a map's transitions players arrive by.
//!
//! Each piece of evidence adds to a transition's score, which is positive if it seems to lead back.

use glam::Vec3;
use itertools::Itertools;
use waysmith_game::Spawnflag;
use waysmith_level::{Arrival, EntityRef};
use waysmith_physics::BaseStates;
use waysmith_sim::MapWorld;

use super::map_names::name_in_game;
use super::transitions::{Exit, SAME_PLACE, Transition};

/// Nothing could ever fire its exits: they are there only because the game needs one to place the player by.
const STUB: i32 = 4;
/// Nothing fires its exits, but they have a name or can be enabled, so a connection may just be missing.
const IDLE: i32 = 2;
/// Mappers put the spawn where players arrive, to test the map.
const BY_THE_SPAWN: i32 = 3;
/// With this score a transition leads back, even if that leaves the map without a goal.
const LEADS_BACK: i32 = 3;
/// A smaller lead over another transition is a guess.
const CLEAR_LEAD: i32 = 2;

const NEAR_SPAWN: f32 = 512.0;
const FEW_STEPS: f32 = 128.0;

pub struct Ways {
    pub back: Option<Transition>,
    pub onward: Vec<Transition>,
    pub doubt: Option<String>,
    /// The landmark of a stub that nothing shows to be the way back, in a map that has no other.
    pub spare_landmark: Option<EntityRef>,
}

/// Tells the way back from the ways on. `spawn` is where a player starts who loads the map by its name.
pub fn divide(map_world: &MapWorld, all: Vec<Transition>, spawn: Option<Vec3>, has_other_goal: bool) -> Ways {
    let has_choice = all.len() > 1 || has_other_goal;
    let distance = |transition: &Transition| spawn.map_or(f32::INFINITY, |spawn| transition.distance(spawn));
    let nearest = all.iter().map(distance).fold(f32::INFINITY, f32::min);
    // If a stub leads back, a spawn by the only exit that works is for debugging.
    let is_stub =
        |transition: &Transition| transition.landmark.is_some() && idleness(map_world, transition) == STUB;
    let live = all.iter().filter(|transition| transition.is_live()).exactly_one().ok();
    let has_misleading_spawn = !has_other_goal
        && live.is_some_and(|live| {
            distance(live) <= NEAR_SPAWN && distance(live) == nearest && live.backwardness <= 0
        })
        && all.iter().any(is_stub);
    // So is one by an exit that names show to lead on, where they show another to lead back.
    let by_the_spawn =
        all.iter().find(|it| distance(it) == nearest && nearest <= NEAR_SPAWN).map(|it| it.backwardness);
    let is_outvoted = by_the_spawn.is_some_and(|own| {
        own < 0 && all.iter().any(|it| it.backwardness > 0 && it.backwardness - own >= LEADS_BACK)
    });
    let score = |transition: &Transition| {
        if is_outvoted {
            transition.backwardness * CLEAR_LEAD
        } else if has_misleading_spawn {
            transition.backwardness + idleness(map_world, transition)
        } else if has_choice {
            score_among_others(map_world, transition, distance(transition), nearest)
        } else {
            score_alone(map_world, transition, spawn)
        }
    };
    let mut scored =
        all.into_iter().map(|it| (score(&it), it)).sorted_by_key(|(score, _)| -score).collect_vec();

    let needed = if has_choice { CLEAR_LEAD } else { LEADS_BACK };
    let back = scored.first().is_some_and(|(score, _)| *score >= needed).then(|| scored.remove(0));
    if let Some((_, back)) = &back {
        scored.retain(|(_, other)| {
            !(back.is_beside(other) && (other.backwardness > 0 || other.map == back.map))
        });
    }
    let rival = scored.first().filter(|(score, rival)| match &back {
        Some((lead, _)) if *score > 0 && lead - score < CLEAR_LEAD => true,
        // Only the spawn speaks for the way back, and it may be for debugging.
        Some((_, back)) if back.is_live() && back.backwardness <= 0 => {
            rival.backwardness > back.backwardness || (!rival.is_live() && rival.backwardness >= 0)
        }
        Some(_) => false,
        None => *score >= CLEAR_LEAD,
    });
    let doubt = rival.map(|(_, rival)| format!("players may arrive by {}", rival.describe()));

    // Where all lead back, one of them is the way on after all, unless it can never fire.
    let mut onward = scored.into_iter().map(|(_, transition)| transition).collect_vec();
    let has_way_on = has_other_goal || onward.iter().any(|it| it.backwardness < LEADS_BACK);
    onward.retain(|it| it.backwardness < LEADS_BACK || (!has_way_on && it.is_live()));
    let spare = onward.iter().find(|it| back.is_none() && has_choice && is_stub(it) && it.backwardness >= 0);
    let spare_landmark = spare.and_then(|stub| stub.landmark.clone());
    Ways { back: back.map(|(_, back)| back), onward, doubt, spare_landmark }
}

/// The same where it is known how players arrive. Ways that they took on earlier visits lead on no more.
pub fn after(map_world: &MapWorld, all: Vec<Transition>, arrival: &Arrival, has_other_goal: bool) -> Ways {
    let is_named = |landmark: &EntityRef, name: &String| landmark.name.eq_ignore_ascii_case(name);
    let leads_back = |it: &Transition| {
        let is_to_map_before =
            it.map.as_ref().is_none_or(|map| name_in_game(map) == name_in_game(&arrival.from));
        it.landmark.as_ref().is_some_and(|own| is_named(own, &arrival.landmark))
            && (is_to_map_before || !it.is_live())
    };
    let (back, mut onward): (Vec<_>, Vec<_>) = all.into_iter().partition(leads_back);
    let back = back.into_iter().next().or_else(|| Transition::at_landmark(map_world, &arrival.landmark));
    onward.retain(|it| {
        let is_used = |own: &EntityRef| arrival.used_landmarks.iter().any(|name| is_named(own, name));
        let is_twin = back
            .as_ref()
            .is_some_and(|back| back.is_beside(it) && (it.backwardness > 0 || it.map == back.map));
        !it.landmark.as_ref().is_some_and(is_used) && !is_twin && !it.exits.is_empty()
    });
    let has_way_on = has_other_goal || onward.iter().any(|it| it.backwardness < LEADS_BACK);
    onward.retain(|it| it.backwardness < LEADS_BACK || (!has_way_on && it.is_live()));
    Ways { back, onward, doubt: None, spare_landmark: None }
}

/// A first map has only its way on, so it takes more to call an only exit the way back.
fn score_alone(map_world: &MapWorld, only: &Transition, spawn: Option<Vec3>) -> i32 {
    let Some(spawn) = spawn else { return only.backwardness + idleness(map_world, only) };
    if only.landmark.is_some() && only.distance(spawn) <= SAME_PLACE {
        let by_the_spawn = if is_steps_from(map_world, only, spawn) { CLEAR_LEAD } else { 0 };
        only.backwardness + idleness(map_world, only) + by_the_spawn
    } else if only.backwardness >= LEADS_BACK {
        only.backwardness
    } else {
        0
    }
}

/// `distance` is that from the spawn, and `nearest` the least of all transitions.
fn score_among_others(map_world: &MapWorld, transition: &Transition, distance: f32, nearest: f32) -> i32 {
    let is_nearest = distance.is_finite() && distance <= nearest * 1.5 + 64.0;
    let by_the_spawn = match (is_nearest, nearest <= NEAR_SPAWN) {
        (true, true) => BY_THE_SPAWN,
        (true, false) => 1,
        (false, true) => -1,
        (false, false) => 0,
    };
    // With nothing else to go by, an exit that cannot fire may as well be a leftover, or a broken way on.
    let is_borne_out = by_the_spawn == BY_THE_SPAWN || transition.backwardness > 0 || !nearest.is_finite();
    transition.backwardness + by_the_spawn + if is_borne_out { idleness(map_world, transition) } else { 0 }
}

/// The score of its exits being unable to fire.
fn idleness(map_world: &MapWorld, transition: &Transition) -> i32 {
    let is_stub = |exit: &Exit| {
        let entity = &map_world.shapes().map.entities[exit.entity];
        entity.text("targetname").is_empty() && Spawnflag::DisableTouch.is_set(entity)
    };
    if transition.is_live() {
        0
    } else if transition.exits.iter().all(is_stub) {
        STUB
    } else {
        IDLE
    }
}

/// Whether a player at the spawn has only a few steps to go to an exit, on level floor.
fn is_steps_from(map_world: &MapWorld, transition: &Transition, spawn: Vec3) -> bool {
    let world = map_world.world().based_on(BaseStates::Start);
    let knees = spawn + Vec3::Z * world.profile.server.step_height;
    let hull = world.profile.body.hull(false);
    transition.exits.iter().any(|exit| {
        let way = exit.nearest_point(knees) - knees;
        let short = way.with_z(0.0).move_towards(Vec3::ZERO, hull.half.x * 2.0);
        way.length() <= FEW_STEPS && way.z.abs() < hull.half.z && !world.sweep(hull, knees, short).hit()
    })
}
