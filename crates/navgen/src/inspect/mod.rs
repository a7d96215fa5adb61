//! What the survey knows and a level does not say, for a checker.
//!
//! `arrivals` looks at the places where the game puts a player, `edges` at what lies over the floor's
//! borders, `pits` at whether a dead end really is one, and `ladders` at both ends of each. A [`GapFinder`]
//! searches from a place that is out of reach back to the floor that is not, over `crossings`.

mod arrivals;
mod gaps;
mod ladders;
mod obstacles;
mod out_of_bounds;
mod pits;

use std::collections::VecDeque;

pub use arrivals::{Fit, SpawnCheck, SpawnFault, Teleporter, spawns, teleporters};
pub use gaps::{Gap, GapFinder};
use glam::{Vec3, Vec3Swizzles};
pub use ladders::{FaultyLadder, LadderFault};
pub use obstacles::Obstruction;
pub use out_of_bounds::{BoxSink, Outside, WayOut};
pub use pits::Pit;
use waysmith_game::{Hull, Profile};
use waysmith_level::{EntityRef, InputError, Level, MapConfig, WaypointGraph, WaypointId};
use waysmith_map::{Bounds, Contents};
use waysmith_physics::BaseStates;
use waysmith_sim::{GroundProbe, JumpEnvelope, MapWorld};

use crate::anchors::{self, Choices};
use crate::survey::{NodeId, Survey};
use crate::{GenerateError, GenerateInput, LevelBuild, Stage};

/// A map that has been surveyed.
pub struct Inspection<'a> {
    /// Without its sight, floor, hints and fingerprint.
    pub level: Level,
    field: &'a MapWorld<'a>,
    survey: Survey,
    /// By waypoint.
    nodes: Vec<NodeId>,
    /// For each node, the nearest waypoint that can be walked to from it.
    owners: Vec<Option<WaypointId>>,
    falls_under_terrain: Vec<Vec3>,
}

/// What a player's best jump does, in map units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JumpReach {
    /// The highest ledge that it gets onto.
    pub height: f32,
    /// No gap in level ground that is wider is crossed.
    pub width: f32,
}

impl JumpReach {
    /// Of a profile's player.
    pub fn of(profile: &Profile) -> Self {
        let (envelope, body) = (JumpEnvelope::new(profile, true), &profile.body);
        // Gravity acts for half a tick before the first move.
        let height = (envelope.rise - body.jump_impulse * profile.server.tick_seconds / 2.0).floor();
        Self { height, width: (envelope.reach(0.0) + body.width).ceil() }
    }
}

/// The entity that an author or a user means by a name.
pub fn entity_named(field: &MapWorld, name: &str) -> Result<EntityRef, InputError> {
    anchors::named(field, name, 0..0)
}

/// Whether a level of this map would have a goal.
pub fn has_goal(field: &MapWorld, author: &MapConfig) -> Result<bool, InputError> {
    Ok(Choices::resolve(field, author)?.goal(field, Vec3::ZERO).is_some())
}

/// Whether an exit is the one that the map is entered by.
pub fn leads_back(field: &MapWorld, exit: &EntityRef, start: Vec3) -> bool {
    anchors::leads_back(field, exit, start)
}

impl<'a> Inspection<'a> {
    /// Generates the level as [`generate`](crate::generate) does, but as players meet it: of the edits, only the
    /// marks on boxes count. `field` is that of the source.
    pub fn new(
        source: GenerateInput,
        field: &'a MapWorld<'a>,
        on_stage: &mut dyn FnMut(Stage),
    ) -> Result<Self, GenerateError> {
        let choices = Choices::resolve(field, source.author)?;
        let mut build = LevelBuild::generate(source, field, &choices, &WaypointGraph::default(), on_stage)?;
        build.assign_areas(&choices.areas, source.profile);
        let LevelBuild { level, survey, thinned, nodes, .. } = build;
        let mut owners = vec![None; survey.lattice.nodes.len()];
        let mut open = VecDeque::from_iter(nodes.iter().copied().zip((0..).map(WaypointId)));
        while let Some((node, owner)) = open.pop_front() {
            if owners[node.index()].is_none() {
                owners[node.index()] = Some(owner);
                let new = survey.lattice[node].neighbours().filter(|next| owners[next.index()].is_none());
                open.extend(new.map(|next| (next, owner)));
            }
        }
        Ok(Self { level, field, survey, nodes, owners, falls_under_terrain: thinned.falls_under_terrain })
    }

    fn ground_probe(&self) -> GroundProbe<'a> {
        GroundProbe::new(self.field.world())
    }

    /// For each waypoint, the square units of floor that are nearest to it.
    pub fn floor_areas(&self) -> Vec<f32> {
        let mut areas = vec![0.0; self.nodes.len()];
        self.owners.iter().flatten().for_each(|owner| areas[owner.index()] += crate::survey::SPACING.powi(2));
        areas
    }

    /// Whether a player can be at a waypoint wherever the doors and lifts stand.
    pub fn is_always_free(&self, id: WaypointId) -> bool {
        self.survey.zones.is_free(self.nodes[id.index()])
    }

    /// The floor within a box that has a waypoint, each place with that.
    pub fn floor_within(&self, space: Bounds) -> impl Iterator<Item = (Vec3, WaypointId)> {
        let lattice = &self.survey.lattice;
        lattice
            .within(space)
            .filter_map(|node| Some((lattice[node].spot.position, self.owners[node.index()]?)))
    }

    /// Where a player lands from a point.
    pub fn floor_below(&self, point: Vec3) -> Option<Vec3> {
        anchors::arrival(&self.ground_probe(), point).map(|spot| spot.position)
    }

    /// The waypoint of the floor that a player lands on from a point.
    pub fn waypoint_below(&self, point: Vec3) -> Option<WaypointId> {
        let ground_probe = self.ground_probe();
        self.owners[self.survey.node_under(&ground_probe, &anchors::arrival(&ground_probe, point)?)?.index()]
    }

    /// Whether a crouched player has room at a point, with every door out of the way.
    pub fn has_room(&self, point: Vec3) -> bool {
        anchors::room_near(self.field.world(), self.ground_probe().crouched, point, 4.0).is_some()
    }

    /// Whether a player who is put at a point comes to rest inside the map.
    pub fn has_floor(&self, point: Vec3) -> bool {
        self.floor_below(point).is_some() && !self.field.world().is_outside(point)
    }

    /// Whether nothing that always stops players lies between two points.
    pub fn is_line_free(&self, from: Vec3, to: Vec3) -> bool {
        !self.field.world().sweep(Hull::POINT, from, to - from).hit()
    }

    /// Whether players at two places can shoot at each other.
    pub fn is_in_sight(&self, feet: [Vec3; 2]) -> bool {
        let world = self.field.world().based_on(BaseStates::Clear);
        let [from, to] = feet.map(|feet| feet + Vec3::Z * world.profile.body.standing_eye);
        !world.trace(Hull::POINT, from, to - from, Contents::BLOCKS_SHOTS).hit()
    }

    /// The room between the walls on either side of a way that passes a point, up to `most`.
    pub fn width_at(&self, point: Vec3, heading: Vec3, most: f32) -> f32 {
        let aside = heading.xy().perp().normalize_or_zero().extend(0.0) * most;
        let room = |side: Vec3| self.field.world().sweep(Hull::POINT, point, side).fraction * most;
        (room(aside) + room(-aside)).min(most)
    }
}
