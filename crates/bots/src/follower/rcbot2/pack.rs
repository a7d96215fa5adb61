//! An `.rcw` as RCBot2 holds it: which waypoints a bot may use, and which it takes for an objective.

use glam::Vec3;
use itertools::Itertools;
use waysmith_game::{EntityRole, Hull};
use waysmith_level::{NodeFlag, ObjectiveKind, PlayerSize, TEAMS};
use waysmith_map::Contents;
use waysmith_packs::rcw::flags::{DOUBLE_JUMP, JUMP, UNREACHABLE, mask_of};
use waysmith_packs::rcw::{RcwFile, RcwWaypoint};
use waysmith_packs::{BotGame, BotParams};
use waysmith_physics::World;
use waysmith_sim::MapWorld;

use crate::follower::round::Round;
use crate::follower::trip::{Destination, Purpose};
use crate::follower::waypoint_index::{RouteTree, WaypointIndex};

const PARAMS: BotParams = BotParams::RCBOT2;
/// A control point of Team Fortress 2 takes the area number of the nearest waypoint with its flag within this distance.
const POINT_RANGE: f32 = 1024.0;
/// The area numbers that its bots attack.
const ATTACKED_AREAS: std::ops::RangeInclusive<u32> = 1..=7;

pub struct RcbotPack {
    pub waypoints: Vec<RcwWaypoint>,
    pub index: WaypointIndex,
    pub game: BotGame,
    player: PlayerSize,
    /// The flags of waypoints that no bot of this class goes to.
    barred: u32,
    /// The middle of each button that a bot may press for a lift.
    pub buttons: Vec<Vec3>,
}

impl RcbotPack {
    pub fn new(file: &RcwFile, map_world: &MapWorld) -> Self {
        let (player, mut waypoints) = (map_world.player(), file.waypoints.clone());
        let is_valid = |it: &RcwWaypoint| {
            it.used != 0 && it.flags & UNREACHABLE == 0 && Vec3::from(it.position).is_finite()
        };
        let valid = file.waypoints.iter().zip(0..).filter(|(waypoint, _)| is_valid(waypoint));
        let index = WaypointIndex::new(valid.map(|(waypoint, id)| (waypoint.position.into(), id)), map_world);
        for waypoint in &mut waypoints {
            waypoint.links.0.retain(|to| file.waypoints.get(*to as usize).is_some_and(is_valid));
        }
        let game = BotGame::of(&player);
        let is_scout = map_world.world().profile.body.air_jump_impulse.is_some();
        // Only soldiers and demomen take a rocket jump.
        let barred =
            if game == BotGame::TeamFortress { 1 << 10 | if is_scout { 0 } else { DOUBLE_JUMP } } else { 0 };
        let buttons =
            map_world.shapes().map.entities.iter().positions(|it| EntityRole::of(it) == EntityRole::Button);
        Self {
            waypoints,
            index,
            game,
            player,
            barred,
            buttons: buttons.map(|it| map_world.bounds(it).centre()).collect(),
        }
    }

    pub fn position(&self, id: u32) -> Vec3 {
        self.waypoints[id as usize].position.into()
    }

    pub fn mask(&self, flag: NodeFlag) -> u32 {
        mask_of(flag, &self.player)
    }

    /// The flags of the waypoints that a bot of this team does not go to.
    fn barred_for(&self, team: Option<u8>) -> u32 {
        let other_team =
            |team: u8| self.mask(if team == TEAMS[0] { NodeFlag::SecondTeam } else { NodeFlag::FirstTeam });
        self.barred | team.map_or(0, other_team)
    }

    fn opens_later(&self) -> u32 {
        self.mask(NodeFlag::OpensLater) | self.mask(NodeFlag::BombWall)
    }

    /// The waypoint at which a route from here begins.
    pub fn locate(&self, feet: Vec3, team: Option<u8>) -> Option<u32> {
        let unwanted = self.barred_for(team) | JUMP | self.opens_later();
        self.index
            .seen_from(feet + Vec3::Z * PARAMS.height, PARAMS.range)
            .find(|id| self.waypoints[*id as usize].flags & unwanted == 0)
    }

    /// A bot goes for most objectives only by a waypoint with the right flag, and then by nothing else.
    pub fn goal_of(&self, destination: Destination, team: Option<u8>) -> Option<u32> {
        let Purpose::Objective { kind, attacks: true, .. } = destination.purpose else {
            return self.locate(destination.feet, team);
        };
        let flag = match kind {
            ObjectiveKind::ControlPoint | ObjectiveKind::CaptureZone | ObjectiveKind::BombSite => {
                NodeFlag::Point
            }
            ObjectiveKind::Flag | ObjectiveKind::RescueZone => NodeFlag::Flag,
            ObjectiveKind::BombDispenser => NodeFlag::BombDispenser,
            ObjectiveKind::Cart
            | ObjectiveKind::Checkpoint
            | ObjectiveKind::Hostage
            | ObjectiveKind::EscapeZone
            | ObjectiveKind::BombTarget => return self.locate(destination.feet, team),
        };
        let is_numbered = kind == ObjectiveKind::ControlPoint && self.game == BotGame::TeamFortress;
        let near = self.index.within(destination.feet, if is_numbered { POINT_RANGE } else { PARAMS.range });
        let flags = |id: &u32| self.waypoints[*id as usize].flags;
        let goal = near
            .map(|(id, _)| id)
            .find(|id| flags(id) & self.mask(flag) != 0 && flags(id) & self.barred_for(team) == 0)?;
        let has_plain_way_in =
            || self.waypoints.iter().any(|it| it.used != 0 && it.flags == 0 && it.links.0.contains(&goal));
        (!is_numbered || (ATTACKED_AREAS.contains(&self.waypoints[goal as usize].area) && has_plain_way_in()))
            .then_some(goal)
    }

    /// The shortest routes over the waypoints that the bot may use, with the doors as `world` has them.
    pub fn routes(
        &self,
        start: u32,
        end: Option<u32>,
        team: Option<u8>,
        world: &World,
        without: Option<[u32; 2]>,
    ) -> RouteTree {
        let (barred, opens_later) = (self.barred_for(team), self.opens_later());
        RouteTree::grow(start, end, |from| {
            let line = move |to: u32| self.position(to) - self.position(from);
            let may_go = move |to: &u32| {
                let flags = self.waypoints[*to as usize].flags;
                let is_shut = || {
                    world.trace(Hull::POINT, self.position(from), line(*to), Contents::BLOCKS_PLAYER).hit()
                };
                flags & barred == 0
                    && without != Some([from, *to])
                    && (flags & opens_later == 0 || !is_shut())
            };
            self.waypoints[from as usize]
                .links
                .0
                .iter()
                .copied()
                .filter(may_go)
                .map(move |to| (to, line(to).length()))
        })
    }

    pub fn has_routes(&self, feet: Vec3, round: &Round, destinations: &[Destination]) -> Vec<bool> {
        let start = self.locate(feet, round.team);
        let routes = start.map(|start| self.routes(start, None, round.team, round.simulation.world(), None));
        let cost = |to: &Destination| {
            let goal = self.goal_of(*to, round.team)?;
            // From its last waypoint a bot runs straight on, which takes it up no ledge and through no door.
            let is_level = (self.position(goal).z - to.feet.z).abs() <= PARAMS.height + PARAMS.touch_height;
            let last_leg = to.feet + Vec3::Z * PARAMS.height - self.position(goal);
            let is_clear = !round
                .simulation
                .world()
                .trace(Hull::POINT, self.position(goal), last_leg, Contents::BLOCKS_PLAYER)
                .hit();
            routes.as_ref()?.cost(goal).filter(|_| is_level && is_clear)
        };
        destinations.iter().map(|to| cost(to).is_some()).collect()
    }
}
