//! A level's links, one after another. A player keeps its speed from walk to walk, and comes to a halt before any other
//! move, since that was proved from rest.

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{Level, Link, LinkKind, WaypointId};
use waysmith_map::Bounds;
use waysmith_physics::{Player, UserCommand};

use super::Simulation;
use crate::ground_probe::{GroundProbe, Medium, Spot};
use crate::proof::pilot::{self, Gaze, MovePlan};
use crate::proof::{MoveEffort, search, spot_of};

const LONGEST_MOVE_SECONDS: f32 = 15.0;
/// Long enough for a door that opens to a touch.
const PATIENCE_SECONDS: f32 = 3.0;
/// A runner turns to the next waypoint from this near.
const PASSING: f32 = 10.0;
/// One that halts is content with this.
const ON_THE_SPOT: f32 = 2.5;

impl Simulation<'_> {
    /// One who is at rest on a waypoint.
    pub fn player_on(&self, level: &Level, id: WaypointId) -> Player {
        let Spot { position, is_low, medium } = spot_of(level.waypoint(id));
        let climber = (medium == Medium::Ladder).then(|| self.world.climber_at(position)).flatten();
        climber.unwrap_or_else(|| self.world.player_at(position, is_low))
    }

    /// Brakes, and shuffles onto a point of the floor.
    pub fn halt_at(&mut self, player: &mut Player, point: Vec3) {
        let end = self.now + PATIENCE_SECONDS;
        while self.now < end && player.on_ground && player.grip.is_none() && self.ride.is_none() {
            let (offset, velocity) = ((point - player.position).xy(), player.velocity.xy());
            let (error, is_still) = (offset * 8.0 - velocity, velocity.length() < 1.0);
            if is_still && offset.length() <= ON_THE_SPOT {
                return;
            }
            let (view, forward) = (error.normalize_or_zero().extend(0.0), is_still || error.length() > 40.0);
            self.tick(player, UserCommand { view, forward, ..UserCommand::default() });
        }
    }

    /// A few steps towards a point, as far as the floor goes. Returns whether there was room for any.
    pub fn edge_towards(&mut self, player: &mut Player, point: Vec3) -> bool {
        let next = player.position + (point - player.position).with_z(0.0).clamp_length_max(8.0);
        let (before, floor) =
            (player.position, GroundProbe::new(&self.world).spot_below(next + Vec3::Z, 8.0));
        floor.into_iter().for_each(|floor| self.halt_at(player, floor.position));
        before.distance(player.position) > ON_THE_SPOT
    }

    /// Any link but a ride or a climb. Returns whether the player got to its end.
    pub fn take(&mut self, player: &mut Player, level: &Level, link: &Link, hurries: bool) -> bool {
        let [from, to] = [link.from, link.to].map(|end| spot_of(level.waypoint(end)));
        self.focus_on(player);
        if link.kind == LinkKind::Walk && !link.scrapes && self.run_to(player, to.position, hurries) {
            return true;
        }
        self.halt_at(player, from.position);
        let plan = MovePlan::of(link.kind, link.technique);
        let here = Spot { position: player.position, ..from };
        // The player is not exactly where the link was proved from, so a move may take other timing.
        let other = (!link.kind.is_on_foot() && !pilot::fly(&self.world, &here, &to, &plan).arrived)
            .then(|| search::leap(&self.world, &here, &to, link.technique.via, MoveEffort::AllOut))
            .flatten();
        self.fly(player, &to, &other.map_or(plan, |proof| MovePlan::of(proof.kind, proof.technique)))
    }

    /// Onto a box that fills a space, and from there to the link's end.
    pub fn climb(&mut self, player: &mut Player, level: &Level, link: &Link, step: Bounds) -> bool {
        let [from, to] = [link.from, link.to].map(|end| spot_of(level.waypoint(end)));
        let top =
            Spot { position: step.centre().with_z(step.max.z + 0.04), is_low: false, medium: Medium::Ground };
        self.halt_at(player, from.position);
        self.step = Some(step);
        self.focus_on(player);
        let is_up = [(from, top), (top, to)].into_iter().all(|(start, end)| {
            self.halt_at(player, start.position);
            self.wait_until(player, 0.3, |_| false);
            let proof = search::leap(
                &self.world,
                &Spot { position: player.position, ..start },
                &end,
                None,
                MoveEffort::AllOut,
            );
            proof.is_some_and(|proof| self.fly(player, &end, &MovePlan::of(proof.kind, proof.technique)))
        });
        self.step = None;
        self.focus_on(player);
        is_up
    }

    /// It pushes against any drift to the side.
    fn run_to(&mut self, player: &mut Player, point: Vec3, sprint: bool) -> bool {
        let (speed, mut nearest) = (self.world.profile.body.run_speed, (f32::MAX, self.now));
        while let offset = point - player.position
            && (offset.xy().length() > PASSING || !player.on_ground)
        {
            nearest = if offset.length() < nearest.0 - 1.0 { (offset.length(), self.now) } else { nearest };
            if self.now > nearest.1 + PATIENCE_SECONDS || player.touched_hazard {
                return false;
            }
            let wanted = offset.xy().normalize_or_zero() * 2.0 * speed.max(player.velocity.xy().length());
            let view = (wanted - player.velocity.xy()).normalize_or_zero().extend(0.0);
            self.tick(player, UserCommand { view, forward: true, sprint, ..UserCommand::default() });
        }
        (point.z - player.position.z).abs() <= 2.0 * self.world.profile.server.step_height
    }

    fn fly(&mut self, player: &mut Player, to: &Spot, plan: &MovePlan) -> bool {
        let (gaze, tick) = (Gaze::at(&self.world, to), self.world.profile.server.tick_seconds);
        (player.teleports, player.was_pushed, player.damage) = Default::default();
        for now in (0u16..).map(|ticks| f32::from(ticks) * tick).take_while(|now| *now < LONGEST_MOVE_SECONDS)
        {
            let input = plan.input(&self.world, now, gaze.view(player, plan.via(player)));
            self.tick(player, input);
            if player.touched_hazard || player.damage >= self.world.profile.body.health {
                return false;
            } else if plan.via(player).is_none() && pilot::has_reached(&self.world, player, to) {
                return true;
            }
        }
        false
    }
}
