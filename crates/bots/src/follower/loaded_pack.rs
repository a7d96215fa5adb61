//! A pack of any format as its program holds it, and the questions that all followers answer.

use glam::Vec3;
use waysmith_level::{EdgeMove, Level};
use waysmith_map::Bounds;
use waysmith_packs::{BotParams, Pack};
use waysmith_sim::{MapWorld, SimulationSetup, Spot};

use super::body::Body;
use super::botrix::{self, BotrixPack, DeletedLinks};
use super::mesh::{self, MeshPack};
use super::rcbot2::{self, RcbotPack};
use super::round::Round;
use super::trip::{Destination, TripLog};
use super::waypoint_index::WaypointIndex;

/// A pack as its program holds it once a map has started.
pub struct LoadedPack {
    follower: Follower,
    /// The ids of the valid waypoints or areas, in the order of the nodes of the pack's graph.
    ids: Vec<u32>,
    params: BotParams,
}

enum Follower {
    Botrix(BotrixPack),
    Rcbot2(RcbotPack),
    Mesh(MeshPack),
}

impl LoadedPack {
    /// The `level` tells mesh bots what their game would: which floor lies in a doorway or in a spawn room.
    pub fn of(pack: &Pack, map_world: &MapWorld, level: &Level) -> Self {
        let player = map_world.player();
        let follower = match pack {
            Pack::Way(way) => Follower::Botrix(BotrixPack::new(way, map_world)),
            Pack::Rcw(rcw) => Follower::Rcbot2(RcbotPack::new(rcw, map_world)),
            Pack::Nav(mesh) => Follower::Mesh(MeshPack::new(mesh, None, map_world, level)),
            Pack::Smnav(file) => Follower::Mesh(MeshPack::new(file.mesh(), Some(file), map_world, level)),
        };
        let ids = pack.stored_graph(&player).nodes.iter().map(|node| node.id).collect();
        Self { follower, ids, params: pack.bot_params(&player) }
    }

    fn waypoints(&self) -> Option<&WaypointIndex> {
        match &self.follower {
            Follower::Botrix(pack) => Some(&pack.index),
            Follower::Rcbot2(pack) => Some(&pack.index),
            Follower::Mesh(_) => None,
        }
    }

    /// Whether an item with this origin is bound to a waypoint.
    pub fn serves(&self, origin: Vec3) -> bool {
        self.waypoints().is_some_and(|it| {
            it.seeing(origin, Bounds::around([origin]), self.params.item_range).next().is_some()
        })
    }

    /// The graph's node for the nearest waypoint that is seen from a point, within the bots' range.
    pub fn nearest_seen(&self, eye: Vec3) -> Option<usize> {
        self.waypoints()?.seen_from(eye, self.params.range).find_map(|id| self.ids.binary_search(&id).ok())
    }

    /// For each destination, whether a bot that starts here would find a route to it.
    pub(super) fn has_routes(&self, start: &Spot, round: &Round, destinations: &[Destination]) -> Vec<bool> {
        match &self.follower {
            Follower::Botrix(pack) => pack.has_routes(start.eye(round.simulation.world()), destinations),
            Follower::Rcbot2(pack) => pack.has_routes(start.position, round, destinations),
            Follower::Mesh(pack) => pack.has_routes(start.position, round, destinations),
        }
    }

    /// Makes a trip. Botrix's bots share what they have `deleted`.
    pub(super) fn travel(
        &self,
        mut body: Body,
        round: &Round,
        to: Destination,
        deleted: &mut DeletedLinks,
    ) -> TripLog {
        let outcome = match &self.follower {
            Follower::Botrix(pack) => botrix::travel(pack, &mut body, to, deleted),
            Follower::Rcbot2(pack) => rcbot2::travel(pack, &mut body, to),
            Follower::Mesh(pack) => mesh::travel(pack, &mut body, round, to),
        };
        body.into_log(outcome)
    }

    /// The route that a bot would take between two waypoints or areas.
    pub(super) fn route(&self, [start, end]: [u32; 2], round: &Round) -> Option<Vec<u32>> {
        match &self.follower {
            Follower::Botrix(pack) => pack.routes(start, Some(end), &DeletedLinks::default()).route(end),
            Follower::Rcbot2(pack) => {
                pack.routes(start, Some(end), round.team, round.simulation.world(), None).route(end)
            }
            Follower::Mesh(pack) => pack.route_between([start, end], round),
        }
    }

    /// Whether mesh bots always have a better way between the ends of a link, so that no route of theirs has it.
    pub(super) fn passes_by(&self, link: [u32; 2], rounds: &[Round]) -> bool {
        let Follower::Mesh(pack) = &self.follower else { return false };
        rounds.iter().all(|round| pack.route_between(link, round).is_none_or(|route| route != link))
    }

    /// Follows one route, and plans no other.
    pub(super) fn follow(&self, mut body: Body, round: &Round, route: &[u32]) -> TripLog {
        body.allow_time_for(0.0);
        let outcome = match &self.follower {
            Follower::Botrix(pack) => botrix::try_route(pack, &mut body, route),
            Follower::Rcbot2(pack) => rcbot2::try_route(pack, &mut body, route),
            Follower::Mesh(pack) => mesh::try_route(pack, &mut body, round, route),
        };
        body.into_log(outcome)
    }

    /// Where the feet of a bot are that stands at a waypoint, or in the middle of an area.
    pub(super) fn feet_at(&self, id: u32) -> Vec3 {
        match &self.follower {
            Follower::Botrix(pack) => pack.position(id) - Vec3::Z * self.params.height,
            Follower::Rcbot2(pack) => pack.position(id) - Vec3::Z * self.params.height,
            Follower::Mesh(pack) => pack.centre_of(id),
        }
    }
}

/// Whether a waypoint bot at an edge's start gets to its end, either from rest or arriving at a run, with whatever only
/// obstructs out of the way. `ends` are nodes of the pack's graph. A `motion` replaces what the pack says of the edge.
pub fn can_take(
    pack: &LoadedPack,
    setup: &SimulationSetup,
    spot: Spot,
    ends: [usize; 2],
    motion: Option<&EdgeMove>,
) -> bool {
    let link = ends.map(|end| pack.ids[end]);
    let ahead = (pack.feet_at(link[1]) - spot.position).with_z(0.0).normalize_or_zero();
    let speeds = &setup.profile().body;
    speeds.sprint_speed.into_iter().chain([speeds.run_speed, 0.0]).any(|speed| {
        let mut body = Body::new(setup.start_frozen(), spot, None, 0);
        body.allow_time_for(0.0);
        let arrives_sprinting = speed > speeds.run_speed;
        body.player.velocity = ahead * speed;
        match &pack.follower {
            Follower::Botrix(pack) => botrix::can_take(pack, &mut body, link, motion, arrives_sprinting),
            Follower::Rcbot2(pack) => rcbot2::can_take(pack, &mut body, link, motion, arrives_sprinting),
            Follower::Mesh(_) => false,
        }
    })
}
