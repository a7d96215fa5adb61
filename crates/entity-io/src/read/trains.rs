//! Trains: their tracks as devices store them, and where they stand at each node.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_game::{EntityRole, Spawnflag};
use waysmith_map::{Bounds, Entity, NameIndex, Placement};

use super::doors::travel_seconds;
use super::graph::IoGraph;
use super::node::{IoNode, MoverPose, PlayerInputs};
use super::tracks::{ALWAYS_SET, NEVER_SET, Tracks};
use crate::device::{Activation, DeviceInput, DeviceState, Mechanism};
use crate::limit::IoLimitExceeded;
use crate::motion::{Driving, TrackBranch, TrackLeg, TrackNode};

/// On a longer track a driver stops only at the ends.
const MAX_DRIVER_STOPS: usize = 8;
/// Without controls of its own, a train is driven from up to this far above it.
const DRIVER_HEADROOM: f32 = 72.0;

pub fn top_speed(train: &Entity) -> f32 {
    let speed = train.number_or("speed", 100.0);
    if EntityRole::of(train) == EntityRole::Train { train.number_or("startspeed", speed) } else { speed }
        .abs()
}

/// The part of the map's tracks that one train runs on.
struct Track<'a> {
    names: &'a NameIndex<'a>,
    /// The indices of its nodes' entities.
    entities: Vec<usize>,
    /// The inverse of `entities`.
    places: BTreeMap<usize, u32>,
    start: u32,
    top_speed: f32,
}

impl<'a> Track<'a> {
    /// `None` unless the train's target has the role.
    fn of(train: &Entity, role: EntityRole, tracks: &Tracks, names: &'a NameIndex<'a>) -> Option<Self> {
        let start =
            names.first(train.text("target")).filter(|node| EntityRole::of(names.entity(*node)) == role)?;
        let entities = tracks.around(start);
        let places = BTreeMap::from_iter(entities.iter().copied().zip(0..));
        Some(Self { names, start: places[&start], entities, places, top_speed: top_speed(train) })
    }

    fn entity(&self, place: u32) -> &Entity {
        self.names.entity(self.entities[place as usize])
    }

    fn leg(&self, from: u32, links: &BTreeMap<usize, usize>) -> Option<TrackLeg> {
        let to = *self.places.get(links.get(&self.entities[from as usize])?)?;
        let distance = self.entity(from).origin().distance(self.entity(to).origin());
        // A loop of nodes in one place must still take time.
        Some(TrackLeg { to, seconds: travel_seconds(distance, self.top_speed).max(0.01) })
    }

    fn speed_at(&self, place: u32) -> Option<f32> {
        Some(self.entity(place).number("speed").abs() / self.top_speed).filter(|share| *share > 0.0)
    }

    fn into_node(self, nodes: Vec<TrackNode>, poses: Vec<MoverPose>, driving: Option<Driving>) -> IoNode {
        let legs = nodes.iter().map_while(|node| node.next).map(|leg| leg.seconds).collect();
        let loops = nodes.last().and_then(|last| last.next).is_some_and(|leg| leg.to == 0);
        let mechanism = Mechanism::Train { legs, loops, nodes, driving };
        IoNode { poses, track: self.entities, ..IoNode::new(mechanism, DeviceState::Node(self.start)) }
    }
}

/// A train without a track stays where it was built.
fn stranded(train: &Entity) -> IoNode {
    let mechanism = Mechanism::Train { legs: Vec::new(), loops: false, nodes: Vec::new(), driving: None };
    let poses = vec![MoverPose::at_rest(DeviceState::Node(0), train.placement())];
    IoNode { poses, ..IoNode::new(mechanism, DeviceState::Node(0)) }
}

/// It rests where it starts and where its track ends. Its connections may add other stops.
pub fn track_train(train: &Entity, model: Bounds, tracks: &Tracks, names: &NameIndex) -> IoNode {
    let Some(track) = Track::of(train, EntityRole::PathNode, tracks, names) else { return stranded(train) };
    let driving = (!Spawnflag::NoUserControl.is_set(train)).then(|| Driving {
        reverses: !Spawnflag::ForwardOnly.is_set(train),
        stops_at_nodes: track.entities.len() <= MAX_DRIVER_STOPS,
    });
    let is_driven = driving.is_some() && !Spawnflag::Passable.is_set(train) && track.entities.len() > 1;
    let mut nodes =
        Vec::from_iter((0..track.entities.len() as u32).map(|place| path_node(&track, tracks, place)));
    // Only a train that nobody may drive takes the speeds of nodes.
    if driving.is_some() && !nodes.iter().any(|node| node.ends_control) {
        nodes.iter_mut().for_each(|node| node.speed = None);
    }
    let first_angles = starting_angles(train, heading(&track, &nodes, track.start));
    let turns = !Spawnflag::FixedOrientation.is_set(train) && train.text("orientationtype") != "0";
    let stops_everywhere = is_driven && driving.is_some_and(|driving| driving.stops_at_nodes);
    let pose = |(node, place): (&TrackNode, u32)| {
        let heading = heading(&track, &nodes, place);
        let angles = if turns && heading.xy() != Vec2::ZERO { facing(train, heading) } else { first_angles };
        let origin = track.entity(place).origin() + Vec3::Z * train.number("height");
        MoverPose {
            state: DeviceState::Node(place),
            placement: Placement { origin, angles, ..train.placement() },
            rests: stops_everywhere || place == track.start || node.next.is_none() || node.previous.is_none(),
        }
    };
    let poses = nodes.iter().zip(0..).map(pose).collect();
    let flags = nodes.iter().flat_map(|node| [node.disabled_by, node.branch.map(|branch| branch.flag)]);
    let has_set_flag = flags.flatten().any(|flag| flag == ALWAYS_SET);

    let mut node = track.into_node(nodes, poses, driving);
    node.loaded.reference = f32::from(u16::from(has_set_flag) << ALWAYS_SET);
    let controls = tracks.controls.get(&train.text("targetname").to_ascii_lowercase()).copied();
    let controls = controls.unwrap_or(Bounds { max: model.max + Vec3::Z * DRIVER_HEADROOM, ..model });
    node.player_inputs = PlayerInputs::of(&[(Activation::Use, is_driven)]).standing_in(Some(controls));
    node
}

fn path_node(track: &Track, tracks: &Tracks, place: u32) -> TrackNode {
    let has = |flag: Spawnflag| flag.is_set(track.entity(place));
    let branch = |leg| TrackBranch {
        leg: Some(leg),
        flag: if has(Spawnflag::Alternate) { ALWAYS_SET } else { NEVER_SET },
        backwards: has(Spawnflag::BranchReverse),
    };
    TrackNode {
        next: track.leg(place, &tracks.next),
        previous: track.leg(place, &tracks.previous),
        branch: track.leg(place, &tracks.alternate).map(branch),
        disabled_by: has(Spawnflag::Disabled).then_some(ALWAYS_SET),
        speed: track.speed_at(place),
        ends_control: has(Spawnflag::DisableTrain),
        ..TrackNode::default()
    }
}

/// The direction of the track at a node.
fn heading(track: &Track, nodes: &[TrackNode], place: u32) -> Vec3 {
    let offset = |leg: TrackLeg| track.entity(leg.to).origin() - track.entity(place).origin();
    let node = nodes[place as usize];
    node.next.map(offset).or(node.previous.map(|leg| -offset(leg))).unwrap_or_default()
}

fn facing(train: &Entity, heading: Vec3) -> Vec3 {
    let pitch = if Spawnflag::NoPitch.is_set(train) { 0.0 } else { -heading.z.atan2(heading.xy().length()) };
    // Adding zero turns −0 into 0.
    Vec3::new(pitch.to_degrees(), heading.xy().to_angle().to_degrees(), 0.0).round() + 0.0
}

/// The game turns a train to face its track as the map loads, even one that never turns afterwards.
fn starting_angles(train: &Entity, heading: Vec3) -> Vec3 {
    if Spawnflag::FixedOrientation.is_set(train) {
        train.placement().angles
    } else if train.number("wheels") > 0.0 {
        facing(train, heading)
    } else {
        Vec3::ZERO
    }
}

/// It goes only forwards, never turns, and has its centre on the corners.
pub fn corner_train(train: &Entity, model: Bounds, tracks: &Tracks, names: &NameIndex) -> IoNode {
    let Some(track) = Track::of(train, EntityRole::PathCorner, tracks, names) else { return stranded(train) };
    let centre = if model == Bounds::EMPTY { Vec3::ZERO } else { model.centre() };
    let (mut nodes, mut poses) = (Vec::new(), Vec::new());
    for place in 0..track.entities.len() as u32 {
        let (corner, wait) = (track.entity(place), track.entity(place).number("wait"));
        let waits_for_input = Spawnflag::WaitForRetrigger.is_set(corner);
        // A negative wait never ends, but the train does not wait where it starts.
        let next =
            track.leg(place, &tracks.next).filter(|_| wait >= 0.0 || waits_for_input || place == track.start);
        let halts = waits_for_input || next.is_none() || wait < 0.0;
        nodes.push(TrackNode {
            next,
            speed: track.speed_at(place),
            wait: wait.clamp(0.0, 1e6),
            halts,
            ..TrackNode::default()
        });
        poses.push(MoverPose {
            state: DeviceState::Node(place),
            placement: Placement { origin: corner.origin() - centre, ..train.placement() },
            rests: halts || wait > 0.0 || place == track.start,
        });
    }
    let speed = track.speed_at(track.start).unwrap_or(1.0);
    let mut node = track.into_node(nodes, poses, None);
    node.loaded.value = speed;
    node
}

impl IoGraph<'_> {
    /// Adds what a train does as it comes into the map.
    pub fn start_train(&mut self, index: usize) -> Result<(), IoLimitExceeded> {
        let (train, node) = (&self.entities[index], &self.nodes[index]);
        let DeviceState::Node(at) = node.loaded.state else { return Ok(()) };
        let Some(first) = node.track.get(at as usize).map(|first| &self.entities[*first]) else {
            return Ok(());
        };
        let mut inputs = Vec::new();
        if EntityRole::of(train) == EntityRole::CornerTrain {
            inputs.extend(train.text("targetname").is_empty().then_some((DeviceInput::Resume, None)));
        } else {
            let share = train.number("speed") / top_speed(train);
            if share != 0.0 {
                inputs.push((DeviceInput::Forward, (share != 1.0).then(|| share.to_string())));
            }
            let start = node.mechanism.track_node(at);
            if start.speed.is_some() || start.ends_control || first.get("onpass").is_some() {
                inputs.push((DeviceInput::Trigger, None));
            }
        }
        for (input, value) in inputs {
            let start = self.add_start_node(index)?;
            self.add_wire(start, "start", index, input)?.value = value;
        }
        Ok(())
    }
}
