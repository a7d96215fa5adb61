//! Checks on a level that was read from a file, so that no id in it can be out of range.

use glam::Vec3;

use crate::{Control, DeviceId, Level, LevelError, MOST_PLAYERS, Need, Tag, WaypointId};

/// Twice as far as a map's own coordinates may go, since parts of it can be moved.
const COORDINATE_LIMIT: f32 = 131_072.0;
const NO_SUCH_WAYPOINT: &str = "names a waypoint that does not exist";
const NO_SUCH_THING: &str = "names something that does not exist";
const OUTSIDE: &str = "lies outside the world";

fn each<T>(
    list: &'static str,
    items: &[T],
    fault: &'static str,
    holds: impl Fn(&T) -> bool,
) -> Result<(), LevelError> {
    let index = items.iter().position(|item| !holds(item));
    index.map_or(Ok(()), |index| Err(LevelError::Invalid { list, index, fault }))
}

fn is_in_world(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(COORDINATE_LIMIT)).all()
}

fn are_in<T>(indices: &[u32], list: &[T]) -> bool {
    indices.iter().all(|index| (*index as usize) < list.len())
}

impl Level {
    pub(crate) fn check(&self) -> Result<(), LevelError> {
        self.check_graph()?;
        self.check_sight()?;
        self.check_fittings()
    }

    fn has_waypoints(&self, ids: &[WaypointId]) -> bool {
        ids.iter().all(|id| id.index() < self.waypoints.len())
    }

    fn has_devices(&self, ids: &[DeviceId]) -> bool {
        ids.iter().all(|id| id.index() < self.devices.len())
    }

    fn can_meet(&self, needs: &[Need]) -> bool {
        needs.iter().all(|need| match need {
            Need::Door { door, .. } => are_in(&[*door], &self.doors),
            Need::Break { device } | Need::Device { device, .. } => self.has_devices(&[*device]),
            Need::Box { boxes, at } => are_in(boxes, &self.boxes) && is_in_world(*at),
            Need::Team { .. } => true,
        })
    }

    fn is_valid_tag(&self, tag: &Tag) -> bool {
        match tag {
            Tag::Button { button, needs, .. } | Tag::SeeButton { button, needs, .. } => {
                are_in(&[*button], &self.buttons) && self.can_meet(needs)
            }
            Tag::Trigger { trigger, needs, .. } => {
                are_in(&[*trigger], &self.triggers) && self.can_meet(needs)
            }
            Tag::Box { index } => are_in(&[*index], &self.boxes),
            Tag::Wait { device } => self.has_devices(&[*device]),
            _ => true,
        }
    }

    fn check_graph(&self) -> Result<(), LevelError> {
        const NO_SUCH_AREA: &str = "is in an area that does not exist";
        each("waypoints", &self.waypoints, OUTSIDE, |at| is_in_world(at.position))?;
        each("waypoints", &self.waypoints, NO_SUCH_AREA, |at| are_in(&[at.area], &self.areas))?;
        each("waypoints", &self.waypoints, NO_SUCH_THING, |at| {
            at.tags.iter().all(|tag| self.is_valid_tag(tag))
        })?;
        each("links", &self.links, NO_SUCH_WAYPOINT, |link| self.has_waypoints(&[link.from, link.to]))?;
        let is_timely = |at: Option<f32>| at.is_none_or(|seconds| (0.0..=25.0).contains(&seconds));
        each("links", &self.links, "has a jump that is not within its first 25 seconds", |link| {
            is_timely(link.technique.jump_at) && is_timely(link.technique.air_jump_at)
        })?;
        each("links", &self.links, NO_SUCH_THING, |link| {
            let can_ride = link.ride.as_ref().is_none_or(|ride| {
                self.has_devices(&[ride.device])
                    && are_in(&ride.buttons, &self.buttons)
                    && are_in(&ride.call_buttons, &self.buttons)
                    && are_in(&ride.triggers, &self.triggers)
            });
            can_ride && self.can_meet(&link.needs) && are_in(&link.touches, &self.triggers)
        })?;
        each("links", &self.links, OUTSIDE, |link| link.take_off.is_none_or(is_in_world))?;
        each("floor", &self.floor, OUTSIDE, |patch| {
            patch.bounds.iter().chain(&patch.heights).all(|side| (*side as f32).abs() <= COORDINATE_LIMIT)
                && patch.min().cmplt(patch.max()).all()
        })?;
        each("floor", &self.floor, NO_SUCH_THING, |patch| {
            are_in(&[patch.area], &self.areas)
                && are_in(&patch.to, &self.floor)
                && are_in(&patch.jumps, &self.floor)
                && patch.nooks.iter().all(|corner| *corner < 4)
        })?;
        each("ladders", &self.ladders, OUTSIDE, |ladder| {
            is_in_world(ladder.bottom) && is_in_world(ladder.top)
        })?;
        each("ladders", &self.ladders, NO_SUCH_THING, |ladder| are_in(&ladder.patches, &self.floor))
    }

    fn check_sight(&self) -> Result<(), LevelError> {
        each("sight", &self.sight, NO_SUCH_WAYPOINT, |ranges| self.has_waypoints(ranges.as_flattened()))?;
        each("sight", &self.sight, "is not in ascending order", |ranges| ranges.as_flattened().is_sorted())?;
        if self.sight.len() > self.waypoints.len() {
            let index = self.waypoints.len();
            return Err(LevelError::Invalid { list: "sight", index, fault: NO_SUCH_WAYPOINT });
        }
        Ok(())
    }

    fn check_fittings(&self) -> Result<(), LevelError> {
        each("doors", &self.doors, NO_SUCH_THING, |door| {
            self.has_devices(&[door.device])
                && are_in(&door.buttons, &self.buttons)
                && are_in(&door.triggers, &self.triggers)
                && self.has_waypoints(door.sides.as_slice().as_flattened())
        })?;
        let is_valid = |control: &Control| {
            self.has_devices(&[control.device])
                && self.has_waypoints(&control.waypoints)
                && are_in(&control.unknowns, &self.unknowns)
                && (control.effects.iter()).all(|effect| {
                    self.has_devices(&[effect.device]) && are_in(effect.door.as_slice(), &self.doors)
                })
        };
        each("buttons", &self.buttons, NO_SUCH_THING, is_valid)?;
        each("triggers", &self.triggers, NO_SUCH_THING, is_valid)?;
        each("boxes", &self.boxes, NO_SUCH_WAYPOINT, |loose| self.has_waypoints(loose.waypoint.as_slice()))?;
        each("wires", &self.wires, NO_SUCH_THING, |wire| self.has_devices(&[wire.from, wire.to]))?;
        each("unknowns", &self.unknowns, NO_SUCH_THING, |unknown| {
            self.has_devices(&[unknown.device]) && self.has_devices(&unknown.affects)
        })?;
        each("players", &[&self.players], "has a count or a speed that no game has", |players| {
            (1..=MOST_PLAYERS).contains(&players.count) && players.speed >= 1.0
        })?;
        each("players.starts", &self.players.starts, NO_SUCH_WAYPOINT, |start| {
            self.has_waypoints(&[*start])
        })?;
        each("goal", self.goal.as_slice(), NO_SUCH_THING, |goal| {
            self.has_waypoints(goal.waypoint.as_slice()) && self.has_devices(goal.device.as_slice())
        })
    }
}
