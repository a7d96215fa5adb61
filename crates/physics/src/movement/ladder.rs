//! Climbing. A brush ladder is a wall that turns forward motion upwards; an entity ladder is a rail
//! that the game puts the player on and takes the player off.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_map::Contents;

use super::Tick;
use super::player::{Grip, Player};
use crate::ladders::LadderLine;
use crate::world::World;

const CLIMB_SPEED: f32 = 200.0;
/// How near a ladder brush must be to be held.
const BRUSH_REACH: f32 = 2.0;

/// How near to the end of a line counts as being at it.
const END_REACH: f32 = 16.0;
/// The use key also finds a line that is this far behind the player.
const BEHIND_REACH: f32 = 8.0;
/// About how long the game takes to put a player on a line or off it.
const GLIDE_SECONDS: f32 = 0.2;
const COS_15_DEGREES: f32 = 0.966;
const COS_60_DEGREES: f32 = 0.5;

impl World {
    /// A player who hangs on a ladder at this position, if there is one.
    pub fn climber_at(&self, position: Vec3) -> Option<Player> {
        let mut player = self.player_at(position, false);
        let hull = self.profile.body.hull(player.crouched);
        let is_on = |index: &usize| self.ladder_lines[*index].nearest(position).distance(position) < 1.0;
        let on_line = self.ladder_line_near(position, LadderLine::MOUNT_REACH).filter(is_on);
        let mut sides = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]
            .into_iter()
            .filter(|_| !self.ladder_faces.is_empty());
        let on_brush = || sides.find_map(|side| self.ladder_brush(hull, position, side));
        player.grip = Some(on_line.map(Grip::Line).or_else(on_brush)?);
        Some(player)
    }

    fn ladder_brush(&self, hull: Hull, position: Vec3, towards: Vec3) -> Option<Grip> {
        let ladder = self.trace(hull, position, towards * BRUSH_REACH, Contents::LADDER);
        let is_first =
            || ladder.fraction <= self.sweep(hull, position, towards * BRUSH_REACH).fraction + 0.01;
        (ladder.normal.xy() != Vec2::ZERO && is_first()).then_some(Grip::Brush(ladder.normal))
    }
}

impl Tick<'_> {
    /// Makes the whole move of a player on a ladder, and says whether the player was on one.
    pub(super) fn climb(&mut self) -> bool {
        self.player.glide_seconds -= self.seconds;
        self.player.grip = match self.player.grip {
            Some(Grip::Brush(normal)) => self.world.ladder_brush(self.hull(), self.player.position, -normal),
            None if self.command.forward && !self.player.prone => self.mount(),
            held => held,
        };
        match self.player.grip {
            Some(Grip::Brush(normal)) => self.climb_brush(normal),
            Some(Grip::Line(index)) => self.climb_line(&self.world.ladder_lines[index]),
            None => return false,
        }
        // Both kinds of ladder undo what a trigger has done to the player's gravity.
        self.player.modifiers.gravity = 1.0;
        self.find_ground();
        true
    }

    fn mount(&mut self) -> Option<Grip> {
        let (position, view) = (self.player.position, self.command.view);
        if !self.world.ladder_faces.is_empty()
            && let Some(grip) = self.world.ladder_brush(self.hull(), position, view)
        {
            return Some(grip);
        }
        let reach = if self.command.mount { LadderLine::USE_REACH } else { LadderLine::MOUNT_REACH };
        let index =
            self.world.ladder_line_near(position, reach).filter(|_| self.player.glide_seconds <= 0.0)?;
        let line = &self.world.ladder_lines[index];
        let point = line.nearest(position);
        let walks_at_it =
            (point - position).with_z(0.0).normalize_or_zero().dot(self.heading()) >= COS_15_DEGREES;
        let looks_along = |end: Vec3, other: Vec3| {
            end.distance(position) <= END_REACH && (other - end).normalize().dot(view) >= COS_60_DEGREES
        };
        let is_seen_from = |height: f32| {
            let start = position + Vec3::Z * height;
            !self.world.sweep(Hull::POINT, start, point - start).hit()
        };
        let wants = if self.command.mount {
            (point - position).dot(self.heading()) >= -BEHIND_REACH
                && (is_seen_from(0.0) || is_seen_from(self.hull().half.z))
        } else {
            walks_at_it || looks_along(line.bottom, line.top) || looks_along(line.top, line.bottom)
        };
        if !wants || !self.world.fits(self.hull(), point) {
            return None;
        }
        // The game glides the player there without collision.
        self.player.position = point;
        self.player.glide_seconds = GLIDE_SECONDS;
        Some(Grip::Line(index))
    }

    fn wish_velocity(&self) -> Vec3 {
        if self.command.forward { self.command.view * CLIMB_SPEED } else { Vec3::ZERO }
    }

    fn climb_brush(&mut self, normal: Vec3) {
        if self.command.jump && !self.player.jump_held {
            self.player.velocity = normal * 270.0;
            self.player.grip = None;
        } else {
            let wish = self.wish_velocity();
            let (outwards, up) = (wish.dot(normal), normal.cross(Vec3::Z.cross(normal).normalize()));
            self.player.velocity = wish - normal * outwards - up * outwards;
            if self.player.on_ground && outwards > 0.0 {
                self.player.velocity += normal * CLIMB_SPEED;
            }
        }
        self.player.on_ground = false;
        self.slide_move();
    }

    fn climb_line(&mut self, line: &LadderLine) {
        let (position, view) = (self.player.position, self.command.view);
        if self.command.jump && !self.player.jump_held {
            self.leave_line(view * CLIMB_SPEED + Vec3::Z * if view.z >= 0.0 { 50.0 } else { 0.0 });
            self.slide_move();
            return;
        }
        self.player.velocity = Vec3::ZERO;
        if !self.command.forward {
            return;
        }
        let axis = (line.top - line.bottom).normalize();
        // Looking level climbs; it takes a clear look downwards to descend.
        let direction = if view.dot(axis) > -0.25 { axis } else { -axis };
        let next = line.nearest(position + direction * CLIMB_SPEED * self.seconds);
        let is_at_end = position.distance(line.top).min(position.distance(line.bottom)) <= END_REACH;
        let wants_off = is_at_end
            && self.player.glide_seconds <= 0.0
            && (view.dot(axis).abs() < COS_60_DEGREES || next.distance(position) < 0.1);
        if wants_off && let Some(point) = self.dismount_point(line) {
            self.player.position = point;
            self.leave_line(Vec3::ZERO);
            return;
        }
        self.player.position = self.sweep(position, next - position).end;
    }

    fn leave_line(&mut self, velocity: Vec3) {
        self.player.velocity = velocity;
        self.player.grip = None;
        self.player.on_ground = false;
        self.player.glide_seconds = GLIDE_SECONDS;
    }

    fn dismount_point(&self, line: &LadderLine) -> Option<Vec3> {
        let facing =
            |point: &Vec3| (*point - self.player.position).normalize_or_zero().dot(self.command.view);
        let is_offered = |point: &Vec3| {
            point.distance(self.player.position) <= LadderLine::DISMOUNT_REACH
                && facing(point) >= COS_60_DEGREES
                && self.world.fits(self.hull(), *point)
        };
        let points = line.dismounts.iter().map(|point| *point + Vec3::Z);
        points.filter(is_offered).max_by(|a, b| facing(a).total_cmp(&facing(b)))
    }
}
