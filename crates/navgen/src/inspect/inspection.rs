//! A generated level that keeps its survey, and the simple spatial queries on it.

use std::collections::VecDeque;

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::{Hull, Modifiers};
use waysmith_level::{Level, WaypointGraph, WaypointId};
use waysmith_map::{Bounds, Contents};
use waysmith_physics::BaseStates;
use waysmith_sim::{GroundProbe, JumpReach, MapWorld, ModifierSource};

use super::bare_survey::BareSurvey;
use super::crossings::DeadlyLink;
use crate::anchors::{free_position_near, resting_spot};
use crate::ends::Ends;
use crate::input::GenerateInput;
use crate::level_build::LevelBuild;
use crate::stage::Stage;
use crate::survey::{Lattice, NodeId, SPACING, Survey};

/// A level together with the dense survey that it was made from.
pub struct Inspection<'a> {
    /// It has no sight table, nav mesh, hints or fingerprint.
    pub level: Level,
    /// What [`Self::cut_deadly_links`] has taken out of the level.
    pub deadly_links: Vec<DeadlyLink>,
    pub ends: Ends,
    pub(super) map_world: &'a MapWorld<'a>,
    pub(super) survey: Survey,
    /// For each waypoint, its lattice node.
    pub(super) waypoint_nodes: Vec<NodeId>,
    /// For each lattice node, the nearest waypoint that can be walked to from it.
    nearest_waypoints: Vec<Option<WaypointId>>,
    pub(super) falls_under_terrain: Vec<Vec3>,
}

impl<'a> BareSurvey<'a> {
    /// Generates the level as players meet it: of the edits in `MAP.toml`, only the marks on boxes count.
    /// `input` must be the one that was surveyed.
    pub fn with_level(self, input: GenerateInput, on_stage: &mut dyn FnMut(Stage)) -> Inspection<'a> {
        let Self { map_world, config, survey, anchors } = self;
        let base = WaypointGraph::default();
        let mut build =
            LevelBuild::from_survey(input, map_world, &config, &base, (survey, anchors), on_stage);
        build.assign_areas(&config.areas, input.profile);
        Inspection {
            nearest_waypoints: nearest_waypoints(&build.survey.lattice, &build.index.waypoint_nodes),
            level: build.level,
            deadly_links: Vec::new(),
            ends: config.ends,
            map_world,
            survey: build.survey,
            waypoint_nodes: build.index.waypoint_nodes,
            falls_under_terrain: build.sparse.falls_under_terrain,
        }
    }
}

/// A breadth-first search from all waypoints at once.
fn nearest_waypoints(lattice: &Lattice, waypoint_nodes: &[NodeId]) -> Vec<Option<WaypointId>> {
    let mut nearest = vec![None; lattice.nodes.len()];
    let mut open = VecDeque::from_iter(waypoint_nodes.iter().copied().zip((0..).map(WaypointId)));
    while let Some((node, waypoint)) = open.pop_front() {
        if nearest[node.index()].is_none() {
            nearest[node.index()] = Some(waypoint);
            let unvisited = lattice[node].neighbours().filter(|next| nearest[next.index()].is_none());
            open.extend(unvisited.map(|next| (next, waypoint)));
        }
    }
    nearest
}

impl<'a> Inspection<'a> {
    pub(super) fn probe(&self) -> GroundProbe<'a> {
        GroundProbe::new(self.map_world.world())
    }

    /// The nearest waypoint that can be walked to from a node.
    pub(super) fn waypoint_of(&self, node: NodeId) -> Option<WaypointId> {
        self.nearest_waypoints[node.index()]
    }

    /// For each waypoint, the square units of floor that are nearest to it.
    pub fn floor_areas(&self) -> Vec<f32> {
        let mut areas = vec![0.0; self.waypoint_nodes.len()];
        for waypoint in self.nearest_waypoints.iter().flatten() {
            areas[waypoint.index()] += SPACING.powi(2);
        }
        areas
    }

    /// Whether a player can be at a waypoint in every state of the doors and lifts.
    pub fn is_always_free(&self, id: WaypointId) -> bool {
        self.survey.zones.is_unconditional(self.waypoint_nodes[id.index()])
    }

    /// The sampled floor within a box that belongs to a waypoint: each position, with that waypoint.
    pub fn floor_within(&self, bounds: Bounds) -> impl Iterator<Item = (Vec3, WaypointId)> {
        let lattice = &self.survey.lattice;
        lattice.within(bounds).filter_map(|node| Some((lattice[node].spot.position, self.waypoint_of(node)?)))
    }

    /// Where a player who is put at a point comes to rest.
    pub fn floor_below(&self, point: Vec3) -> Option<Vec3> {
        resting_spot(&self.probe(), point).map(|spot| spot.position)
    }

    /// The waypoint of the floor on which a player who is put at a point comes to rest.
    pub fn waypoint_below(&self, point: Vec3) -> Option<WaypointId> {
        let probe = self.probe();
        self.waypoint_of(self.survey.node_under(&probe, &resting_spot(&probe, point)?)?)
    }

    /// Modifiers that are at least as good as any that the map gives.
    pub fn best_modifiers(&self) -> Modifiers {
        self.survey.modifiers.best()
    }

    /// The best modifiers that players may have at a position, and the index of an entity that gives them. `None` if
    /// nothing beats having none, and players may have none.
    pub fn modifiers_at(&self, feet: Vec3) -> Option<(Modifiers, usize)> {
        let sets = &self.survey.modifiers;
        let node = self.survey.lattice.within(Bounds::around([feet]).grown(Vec3::ONE)).next()?;
        let reach = |modifiers: &Modifiers| {
            let jump = JumpReach::under(&self.map_world.world().profile, *modifiers);
            (jump.height.to_bits(), jump.width.to_bits(), *modifiers == Modifiers::NONE)
        };
        let best = sets.at(node).into_iter().max_by_key(reach).filter(|best| *best != Modifiers::NONE)?;
        let gives_it = |source: &&ModifierSource| {
            Modifiers::NONE.after(source.change).of_movement() != Modifiers::NONE
                && best.after(source.change).of_movement() == best
        };
        Some((best, sets.sources.all.iter().find(gives_it)?.entity))
    }

    /// Whether a crouched player has room at a point, with every door out of the way.
    pub fn has_room(&self, point: Vec3) -> bool {
        free_position_near(self.map_world.world(), self.probe().crouched, point, 4.0).is_some()
    }

    /// Whether a player who walks straight at a volume touches it, with the doors as they are at the start.
    pub fn can_walk_into(&self, feet: Vec3, volume: Bounds) -> bool {
        let (probe, world) = (self.probe(), self.map_world.world().based_on(BaseStates::Start));
        let end = world
            .sweep(probe.crouched, feet + Vec3::Z * probe.step, (volume.nearest(feet) - feet).with_z(0.0))
            .end;
        let middle = end.with_z(feet.z + probe.standing.half.z);
        Bounds::around([middle]).grown(probe.standing.half).touches(&volume)
    }

    /// Whether any part of a volume is clear of what always stops players.
    pub fn has_room_in(&self, volume: Bounds) -> bool {
        const SAMPLES: u8 = 8;
        let share = |step: u8| (f32::from(step) + 0.5) / f32::from(SAMPLES);
        let shares =
            (0..SAMPLES).flat_map(|x| (0..SAMPLES).flat_map(move |y| (0..SAMPLES).map(move |z| [x, y, z])));
        let mut points = shares.map(|steps| volume.min + volume.size() * Vec3::from(steps.map(share)));
        points.any(|point| self.map_world.world().fits(Hull::POINT, point))
    }

    /// Whether a player who is put at a point comes to rest inside the map.
    pub fn has_floor(&self, point: Vec3) -> bool {
        self.floor_below(point).is_some() && !self.map_world.world().is_outside(point)
    }

    /// Whether nothing that always stops players lies between two points.
    pub fn is_line_free(&self, from: Vec3, to: Vec3) -> bool {
        !self.map_world.world().sweep(Hull::POINT, from, to - from).hit()
    }

    /// Whether two standing players can shoot at each other, with every door out of the way.
    pub fn is_in_sight(&self, feet: [Vec3; 2]) -> bool {
        let world = self.map_world.world().based_on(BaseStates::Clear);
        let [from, to] = feet.map(|feet| feet + Vec3::Z * world.profile.body.standing_eye);
        !world.trace(Hull::POINT, from, to - from, Contents::BLOCKS_SHOTS).hit()
    }

    /// The distance between the walls to the left and right of a point, up to `limit`.
    pub fn width_at(&self, point: Vec3, heading: Vec3, limit: f32) -> f32 {
        let left = heading.xy().perp().normalize_or_zero().extend(0.0) * limit;
        let wall_distance =
            |ray: Vec3| self.map_world.world().sweep(Hull::POINT, point, ray).fraction * limit;
        (wall_distance(left) + wall_distance(-left)).min(limit)
    }
}
