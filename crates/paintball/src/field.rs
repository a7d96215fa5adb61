//! Where a match is played: the links that each team may take, and the walls that stop sight and shots.

use fastrand::Rng;
use glam::Vec3;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use waysmith_game::Hull;
use waysmith_level::{
    Access, Level, Link, LinkKind, RoundState, RouteSearch, Routes, Skill, TEAMS, WaypointId,
};
use waysmith_map::Contents;
use waysmith_physics::World;

use crate::error::MatchError;

/// The width of a square of the map, and how much dearer a player may find it.
const SQUARE: f32 = 320.0;
const MOST_DISTASTE: f32 = 4.0;

pub struct Field<'a> {
    pub(crate) level: &'a Level,
    pub(crate) world: &'a World,
    /// In the order of [`TEAMS`].
    pub(crate) sides: [Side; 2],
}

/// The level as one team has it.
pub(crate) struct Side {
    pub spawns: Vec<WaypointId>,
    /// The largest part of the level in which the team can go back and forth.
    pub area: Vec<WaypointId>,
    /// The positions of those waypoints.
    pub places: Vec<Vec3>,
    index: RTree<GeomWithData<[f32; 3], WaypointId>>,
    steps: Vec<Vec<Step>>,
}

/// A link, with what a match needs of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub to: WaypointId,
    /// How far a player runs in the time that it takes.
    pub effort: f32,
    pub kind: LinkKind,
}

impl<'a> Field<'a> {
    /// `world` is the collision of the level's map.
    pub fn new(level: &'a Level, world: &'a World) -> Result<Self, MatchError> {
        let routes = Routes::new(level);
        Ok(Self {
            level,
            world,
            sides: [Side::new(level, &routes, TEAMS[0])?, Side::new(level, &routes, TEAMS[1])?],
        })
    }

    pub(crate) fn position(&self, id: WaypointId) -> Vec3 {
        self.level.waypoint(id).position
    }

    pub(crate) fn is_clear(&self, from: Vec3, to: Vec3, mask: Contents) -> bool {
        !self.world.trace(Hull::POINT, from, to - from, mask).hit()
    }

    /// The ground under a point of a straight walk, which may lead over a ridge or a dip.
    pub(crate) fn ground(&self, feet: Vec3) -> Vec3 {
        let reach = self.world.profile.body.crouched_height;
        let trace = self.world.trace(
            Hull::POINT,
            feet + Vec3::Z * reach,
            Vec3::NEG_Z * 2.0 * reach,
            Contents::BLOCKS_PLAYER,
        );
        if trace.hit() && !trace.started_solid { trace.end } else { feet }
    }

    /// The steps of a quick route, the last one first. Each `taste` finds other squares of the map dearer. If all took
    /// the very shortest route, the accidents of where waypoints lie would decide matches.
    pub(crate) fn route(&self, side: usize, from: WaypointId, to: WaypointId, taste: u64) -> Vec<Step> {
        let (mut search, goal) = (RouteSearch::sparse(), self.position(to));
        search.start_at(from.index(), None);
        while let Some((index, cost)) = search.settle().filter(|(index, _)| *index != to.index()) {
            for step in &self.sides[side].steps[index] {
                let feet = self.position(step.to);
                let square = (feet.truncate() / SQUARE).round().as_ivec2();
                let distaste = Rng::with_seed(taste ^ ((square.x as u64) << 32) ^ u64::from(square.y as u32))
                    .f32()
                    * MOST_DISTASTE;
                search.relax_with_heuristic(
                    step.to.index(),
                    cost + step.effort * (1.0 + distaste),
                    feet.distance(goal),
                    Some(*step),
                );
            }
        }
        search.path_back(to.index()).filter_map(|index| *search.data(index)?).collect()
    }
}

impl Side {
    fn new(level: &Level, routes: &Routes, team: u8) -> Result<Self, MatchError> {
        let state = RoundState::after_setup(level);
        let is_usable = |link: &Link| {
            let takes_skill = Skill::needed_for(link.kind, &link.technique).any(|skill| skill != Skill::Swim);
            !takes_skill
                && state.allows(link, Some(team))
                && state.access_to_all(&link.needs, Some(team)) <= Access::ByUse
        };
        let mut spawns =
            Vec::from_iter(level.spawns().filter(|(_, own)| *own == Some(team)).map(|(id, _)| id));
        let reached = routes.reachable_from(spawns.iter().copied(), is_usable);
        let parts = routes.components(is_usable).into_iter().filter(|part| reached[part[0].index()]);
        let mut area = parts.max_by_key(Vec::len).ok_or(MatchError::NoSpawns(team))?;
        area.sort();
        let leads_there = routes.leading_to(area.iter().copied(), is_usable);
        spawns.retain(|spawn| leads_there[spawn.index()]);

        let step = |link: &Link| {
            let slowness = match link.kind {
                LinkKind::Crouch => 3.0,
                LinkKind::Ladder | LinkKind::Lift | LinkKind::Swim => 1.5,
                _ => 1.0,
            };
            Step { to: link.to, effort: routes.length(link).max(1.0) * slowness, kind: link.kind }
        };
        let steps = routes.ids().map(|id| {
            routes.outgoing(id).iter().filter(|link| is_usable(link)).map(|link| step(link)).collect()
        });
        let places = Vec::from_iter(area.iter().map(|id| level.waypoint(*id).position));
        let index = RTree::bulk_load(
            places.iter().zip(&area).map(|(at, id)| GeomWithData::new(at.to_array(), *id)).collect(),
        );
        Ok(Self { spawns, steps: steps.collect(), area, places, index })
    }

    pub fn nearest(&self, point: Vec3) -> WaypointId {
        self.index.nearest_neighbor(point.to_array()).map_or(self.area[0], |entry| entry.data)
    }
}
