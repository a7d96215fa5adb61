//! Validation of a level that was read from a file, so that other code can index with its ids unchecked.

use glam::Vec3;
use waysmith_entity_io::DeviceId;
use waysmith_game::Modifiers;

use super::error::LevelError;
use crate::model::{Control, GameMode, Level, MAX_PLAYERS, Need, Tag, WaypointId};

/// Twice as far as a map's own coordinates may go, since parts of it can be moved.
const COORDINATE_LIMIT: f32 = 131_072.0;
const NO_SUCH_WAYPOINT: &str = "names a waypoint that does not exist";
const NO_SUCH_AREA: &str = "is in an area that does not exist";
const NO_SUCH_ID: &str = "names something that does not exist";
const OUTSIDE_WORLD: &str = "lies outside the world";

/// Fails with `fault` at the first item of the named list that is not valid.
fn check_all<T>(
    list: &'static str,
    items: &[T],
    fault: &'static str,
    is_valid: impl Fn(&T) -> bool,
) -> Result<(), LevelError> {
    match items.iter().position(|item| !is_valid(item)) {
        Some(index) => Err(LevelError::Invalid { list, index, fault }),
        None => Ok(()),
    }
}

fn is_in_world(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(COORDINATE_LIMIT)).all()
}

fn are_indices_of<T>(indices: &[u32], list: &[T]) -> bool {
    indices.iter().all(|index| (*index as usize) < list.len())
}

impl Level {
    pub(super) fn validate(&self) -> Result<(), LevelError> {
        self.check_graph()?;
        self.check_floor()?;
        self.check_sight()?;
        self.check_mode()?;
        self.check_entities()
    }

    fn has_waypoints(&self, ids: &[WaypointId]) -> bool {
        ids.iter().all(|id| id.index() < self.waypoints.len())
    }

    fn has_devices(&self, ids: &[DeviceId]) -> bool {
        ids.iter().all(|id| id.index() < self.devices.len())
    }

    fn are_valid_needs(&self, needs: &[Need]) -> bool {
        needs.iter().all(|need| match need {
            Need::Door { door, .. } => are_indices_of(&[*door], &self.doors),
            Need::Break { device } | Need::Device { device, .. } => self.has_devices(&[*device]),
            Need::Box { boxes, at, .. } => are_indices_of(boxes, &self.boxes) && is_in_world(*at),
            Need::Team { .. } => true,
        })
    }

    fn is_valid_tag(&self, tag: &Tag) -> bool {
        match tag {
            Tag::Button { button, needs, .. } | Tag::SeeButton { button, needs, .. } => {
                are_indices_of(&[*button], &self.buttons) && self.are_valid_needs(needs)
            }
            Tag::Trigger { trigger, needs, .. } => {
                are_indices_of(&[*trigger], &self.triggers) && self.are_valid_needs(needs)
            }
            Tag::Box { index } => are_indices_of(&[*index], &self.boxes),
            Tag::Wait { device } => self.has_devices(&[*device]),
            Tag::Spawn { .. }
            | Tag::Weapon { .. }
            | Tag::Ammo { .. }
            | Tag::Health { .. }
            | Tag::Armor { .. }
            | Tag::Item { .. }
            | Tag::HealthCharger { .. }
            | Tag::ArmorCharger { .. }
            | Tag::Objective { .. }
            | Tag::Exit { .. }
            | Tag::Goal
            | Tag::Sniper { .. }
            | Tag::Camper { .. }
            | Tag::Stop
            | Tag::Claimed { .. }
            | Tag::Crouch
            | Tag::Ladder
            | Tag::Water => true,
        }
    }

    fn check_graph(&self) -> Result<(), LevelError> {
        check_all("waypoints", &self.waypoints, OUTSIDE_WORLD, |waypoint| is_in_world(waypoint.position))?;
        check_all("waypoints", &self.waypoints, NO_SUCH_AREA, |waypoint| {
            are_indices_of(&[waypoint.area], &self.areas)
        })?;
        check_all("waypoints", &self.waypoints, NO_SUCH_ID, |waypoint| {
            waypoint.tags.iter().all(|tag| self.is_valid_tag(tag))
        })?;
        check_all("links", &self.links, NO_SUCH_WAYPOINT, |link| self.has_waypoints(&[link.from, link.to]))?;
        let is_valid_time = |at: Option<f32>| at.is_none_or(|seconds| (0.0..=25.0).contains(&seconds));
        check_all("links", &self.links, "has a jump that is not within its first 25 seconds", |link| {
            is_valid_time(link.technique.jump_at) && is_valid_time(link.technique.air_jump_at)
        })?;
        check_all("links", &self.links, NO_SUCH_ID, |link| {
            let is_valid_ride = link.ride.as_ref().is_none_or(|ride| {
                self.has_devices(&[ride.device])
                    && are_indices_of(&ride.buttons, &self.buttons)
                    && are_indices_of(&ride.call_buttons, &self.buttons)
                    && are_indices_of(&ride.triggers, &self.triggers)
            });
            is_valid_ride
                && self.are_valid_needs(&link.needs)
                && are_indices_of(&link.touches, &self.triggers)
        })?;
        check_all("links", &self.links, "has a gravity or a speed that is out of range", |link| {
            let Modifiers { gravity, speed, .. } = link.technique.modifiers;
            gravity.abs() <= Modifiers::LIMIT && (0.0..=Modifiers::LIMIT).contains(&speed)
        })?;
        check_all("links", &self.links, OUTSIDE_WORLD, |link| {
            link.take_off.into_iter().chain(link.technique.via).all(is_in_world)
        })
    }

    fn check_floor(&self) -> Result<(), LevelError> {
        check_all("floor", &self.floor, OUTSIDE_WORLD, |patch| {
            patch.bounds.iter().chain(&patch.heights).all(|side| (*side as f32).abs() <= COORDINATE_LIMIT)
                && patch.min().cmplt(patch.max()).all()
        })?;
        check_all("floor", &self.floor, NO_SUCH_ID, |patch| {
            are_indices_of(&[patch.area], &self.areas)
                && are_indices_of(&patch.to, &self.floor)
                && are_indices_of(&patch.jumps, &self.floor)
                && self.are_valid_needs(&patch.needs)
                && patch.nooks.iter().all(|corner| *corner < 4)
        })?;
        check_all("ladders", &self.ladders, OUTSIDE_WORLD, |ladder| {
            is_in_world(ladder.bottom) && is_in_world(ladder.top)
        })?;
        check_all("ladders", &self.ladders, NO_SUCH_ID, |ladder| are_indices_of(&ladder.patches, &self.floor))
    }

    fn check_mode(&self) -> Result<(), LevelError> {
        let GameMode { objectives, tracks, spawn_rooms, lockers, setup_gates, events, spots, lanes, .. } =
            &self.mode;
        check_all("mode.objectives", objectives, NO_SUCH_WAYPOINT, |it| self.has_waypoints(&it.waypoints))?;
        check_all("mode.objectives", objectives, OUTSIDE_WORLD, |it| {
            it.bounds.into_iter().chain([it.label.position]).all(is_in_world)
        })?;
        check_all("mode.tracks", tracks, OUTSIDE_WORLD, |track| {
            track.nodes.iter().copied().all(is_in_world)
        })?;
        check_all("mode.tracks", tracks, NO_SUCH_ID, |track| {
            track.checkpoints.iter().all(|(id, node)| {
                are_indices_of(&[*id], objectives) && are_indices_of(&[*node], &track.nodes)
            })
        })?;
        check_all("mode.spawn_rooms", spawn_rooms, OUTSIDE_WORLD, |it| {
            it.bounds.into_iter().all(is_in_world)
        })?;
        check_all("mode.lockers", lockers, NO_SUCH_WAYPOINT, |it| self.has_waypoints(&[it.waypoint]))?;
        check_all("mode.setup_gates", setup_gates, NO_SUCH_ID, |id| are_indices_of(&[*id], &self.doors))?;
        check_all("mode.events", events, NO_SUCH_ID, |event| {
            event.capture.is_none_or(|(id, _)| are_indices_of(&[id], objectives))
                && event.changes.iter().all(|(device, _)| self.has_devices(&[*device]))
        })?;
        check_all("mode.lanes", lanes, NO_SUCH_ID, |lane| {
            self.has_waypoints(&lane.waypoints)
                && self.has_waypoints(&[lane.via])
                && are_indices_of(lane.objective.as_slice(), objectives)
        })?;
        check_all("mode.spots", spots, OUTSIDE_WORLD, |spot| is_in_world(spot.watches))?;
        check_all("mode.spots", spots, NO_SUCH_ID, |spot| {
            self.has_waypoints(&[spot.waypoint]) && are_indices_of(spot.objective.as_slice(), objectives)
        })
    }

    fn check_sight(&self) -> Result<(), LevelError> {
        check_all("sight", &self.sight, NO_SUCH_WAYPOINT, |ranges| {
            self.has_waypoints(ranges.as_flattened())
        })?;
        check_all("sight", &self.sight, "is not in ascending order", |ranges| {
            ranges.as_flattened().is_sorted()
        })?;
        if self.sight.len() > self.waypoints.len() {
            let index = self.waypoints.len();
            return Err(LevelError::Invalid { list: "sight", index, fault: NO_SUCH_WAYPOINT });
        }
        Ok(())
    }

    fn check_entities(&self) -> Result<(), LevelError> {
        check_all("doors", &self.doors, NO_SUCH_ID, |door| {
            self.has_devices(&[door.device])
                && are_indices_of(&door.buttons, &self.buttons)
                && are_indices_of(&door.triggers, &self.triggers)
                && self.has_waypoints(door.sides.as_slice().as_flattened())
        })?;
        let is_valid = |control: &Control| {
            self.has_devices(&[control.device])
                && self.has_waypoints(&control.waypoints)
                && are_indices_of(&control.unknowns, &self.unknowns)
                && (control.effects.iter()).all(|effect| {
                    self.has_devices(&[effect.device]) && are_indices_of(effect.door.as_slice(), &self.doors)
                })
        };
        check_all("buttons", &self.buttons, NO_SUCH_ID, is_valid)?;
        check_all("triggers", &self.triggers, NO_SUCH_ID, is_valid)?;
        check_all("boxes", &self.boxes, NO_SUCH_WAYPOINT, |loose| {
            self.has_waypoints(loose.waypoint.as_slice())
        })?;
        check_all("boxes", &self.boxes, NO_SUCH_ID, |loose| {
            self.has_devices(loose.device.as_slice())
                && are_indices_of(&loose.starts_in, &self.triggers)
                && are_indices_of(&loose.refused_by, &self.triggers)
        })?;
        check_all("wires", &self.wires, NO_SUCH_ID, |wire| self.has_devices(&[wire.from, wire.to]))?;
        check_all("unknowns", &self.unknowns, NO_SUCH_ID, |unknown| {
            self.has_devices(&[unknown.device]) && self.has_devices(&unknown.affects)
        })?;
        check_all("players", &[&self.players], "has a count or a speed that no game has", |players| {
            let speeds = [Some(players.speed), players.hop_speed, players.sprint.map(|it| it.run_speed)];
            (1..=MAX_PLAYERS).contains(&players.count)
                && speeds.into_iter().flatten().all(|speed| speed >= 1.0)
                && players.sprint.is_none_or(|sprint| sprint.seconds > 0.0 && sprint.recharge_seconds >= 0.0)
        })?;
        check_all("players.starts", &self.players.starts, NO_SUCH_WAYPOINT, |start| {
            self.has_waypoints(&[*start])
        })?;
        check_all("goal", self.goal.as_slice(), NO_SUCH_ID, |goal| {
            self.has_waypoints(goal.waypoint.as_slice()) && self.has_devices(goal.device.as_slice())
        })
    }
}
