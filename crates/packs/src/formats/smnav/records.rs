//! The records that tie a mesh to the map's entities, and the waypoints that are hints for tactics.

use binrw::binrw;
use glam::Vec3;
use waysmith_level::EntityRef;

use crate::formats::binary::{CountedList, field_text};

/// A string with its closing NUL.
pub(super) type Text = CountedList<8, u8>;

pub(super) fn text(string: &str) -> Text {
    string.bytes().chain([0]).collect()
}

/// A reference to an entity, which is found by its class and then by its name or its centre.
/// Elevators store the centre after the name, and other records before it.
#[binrw]
#[brw(import(has_centre_last: bool))]
#[derive(Clone, Debug, Default)]
pub struct EntityLink {
    is_present: u8,
    #[br(if(is_present != 0))]
    #[bw(if(*is_present != 0))]
    class: Text,
    #[br(if(is_present != 0 && !has_centre_last))]
    #[bw(if(*is_present != 0 && !has_centre_last))]
    centre_before: [f32; 3],
    #[br(if(is_present != 0))]
    #[bw(if(*is_present != 0))]
    has_name: u8,
    #[br(if(has_name != 0))]
    #[bw(if(*has_name != 0))]
    name: Text,
    #[br(if(is_present != 0 && has_centre_last))]
    #[bw(if(*is_present != 0 && has_centre_last))]
    centre_after: [f32; 3],
}

impl EntityLink {
    /// It has no name, since several entities may share one and the centre tells them apart.
    pub(crate) fn to(entity: &EntityRef) -> Self {
        let centre = entity.position.into();
        Self {
            is_present: 1,
            class: text(&entity.class),
            centre_before: centre,
            centre_after: centre,
            ..Self::default()
        }
    }

    /// The class and the centre of the entity, if there is one.
    pub fn target(&self) -> Option<(String, Vec3)> {
        let centre = if self.centre_before == [0.0; 3] { self.centre_after } else { self.centre_before };
        (self.is_present != 0).then(|| (field_text(&self.class.0), centre.into()))
    }
}

/// A test of an entity's state.
#[binrw]
#[derive(Clone, Debug, Default)]
pub struct Condition {
    #[brw(args(false))]
    pub entity: EntityLink,
    pub kind: u32,
    pub number: i32,
    pub amount: f32,
    pub point: [f32; 3],
    pub is_inverted: u8,
}

impl Condition {
    pub const ALWAYS: u32 = 0;
    pub const IS_UNLOCKED: u32 = 4;
    /// The number is the state: 0 for open, and 1 for closed.
    pub const HAS_TOGGLE_STATE: u32 = 6;
}

/// A box whose areas are blocked for a team while a condition holds.
#[binrw]
#[derive(Clone, Debug)]
pub struct Volume {
    pub id: u32,
    pub origin: [f32; 3],
    /// Relative to the origin.
    pub corners: [[f32; 3]; 2],
    pub team: i32,
    pub condition: Condition,
}

/// A task that a bot does first on entering an area whose centre is in a box, while a condition holds.
#[binrw]
#[derive(Clone, Debug)]
pub struct Prerequisite {
    #[brw(args(false))]
    pub target: EntityLink,
    pub condition: Condition,
    pub id: u32,
    pub origin: [f32; 3],
    /// Relative to the origin.
    pub corners: [[f32; 3]; 2],
    pub task: u32,
    pub goal: [f32; 3],
    pub amount: f32,
    pub team: i32,
}

impl Prerequisite {
    /// The task of going to the target and using it.
    pub const USE: u32 = 4;

    pub fn applies_to(&self, centre: Vec3) -> bool {
        let offset = centre - Vec3::from(self.origin);
        offset.cmpge(self.corners[0].into()).all() && offset.cmple(self.corners[1].into()).all()
    }
}

/// How an elevator is started, and how its floor is told.
pub mod elevator_type {
    pub const BY_TOUCH: u32 = 1;
    pub const DOOR: u32 = 2;
    pub const LINEAR_MOVER: u32 = 3;
    pub const TRAIN: u32 = 4;
}

/// A lift. Bots take it from each of its floors to each other.
#[binrw]
#[derive(Clone, Debug)]
pub struct Elevator {
    pub id: u32,
    pub team: i32,
    /// See [`elevator_type`].
    pub kind: u32,
    /// The platform is at a floor when its centre is this near to the floor's position.
    pub floor_distance: f32,
    #[brw(args(true))]
    pub platform: EntityLink,
    pub floors: CountedList<8, ElevatorFloor>,
}

#[binrw]
#[derive(Clone, Debug)]
pub struct ElevatorFloor {
    /// The button that starts the lift from here.
    #[brw(args(true))]
    pub use_button: EntityLink,
    #[brw(args(true))]
    pub call_button: EntityLink,
    /// The id of the area on the platform.
    pub area: u32,
    pub position: [f32; 3],
    /// Where bots wait, and where they get off to.
    pub wait_position: [f32; 3],
    pub buttons_are_shot: u8,
    pub toggle_state: i32,
}

/// A place to defend, snipe or build at. It is no part of any route.
#[binrw]
#[brw(import(game_words: usize))]
#[derive(Clone, Debug)]
pub struct HintWaypoint {
    pub id: u32,
    pub position: [f32; 3],
    /// Pitch, yaw and roll.
    pub aims: [[f32; 3]; 4],
    pub aim_count: u32,
    pub flags: u32,
    pub team: i32,
    pub radius: f32,
    pub links: CountedList<8, u32>,
    /// What the game adds, such as the control point and the kind of building.
    #[br(count = game_words)]
    pub game_data: Vec<i32>,
}

impl HintWaypoint {
    pub const DEFEND: u32 = 1;
    pub const SNIPE: u32 = 2;
}
