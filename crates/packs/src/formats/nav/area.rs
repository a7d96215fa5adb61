//! An area: one rectangle of a nav mesh. North is towards -y, and sides are numbered north, east, south, west.

use binrw::binrw;
use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_level::nearest_on_rectangle;

use super::layout::Layout;
use crate::formats::binary::CountedList;
use crate::formats::limits::is_in_world;

/// The attribute of an area with no room to stand.
pub const CROUCH: u32 = 0x1;
/// The attribute of an area in which bots jump.
pub const JUMP: u32 = 0x2;
/// The attribute of an area in which bots keep to their path, and do not steer round obstacles.
pub const PRECISE: u32 = 0x4;
/// The attribute of an area that bots enter only if there is no other way.
pub const AVOID: u32 = 0x80;
/// The attribute of an area in which bots do not hide.
pub(crate) const NO_HIDING: u32 = 0x200;
/// The attribute of an area through which hostages are not led.
pub const NO_HOSTAGES: u32 = 0x800;
/// The attributes that each game defines for itself.
const GAME_ATTRIBUTES: u32 = 0x07FF_0000;
/// The flag of an entry in a visibility list that makes bots look for enemies there.
pub const PARTLY_VISIBLE: u8 = 1;
/// The flag of an entry for an area of which no part is hidden.
pub const COMPLETELY_VISIBLE: u8 = 2;
/// The outward normal of each side.
pub const OUTWARDS: [Vec2; 4] = [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X];

#[binrw]
#[derive(Clone, Debug)]
pub(crate) struct HidingSpot {
    pub id: u32,
    pub position: [f32; 3],
    pub flags: u8,
}

impl HidingSpot {
    pub const IN_COVER: u8 = 1;
    pub const GOOD_FOR_SNIPING: u8 = 2;
    pub const IDEAL_FOR_SNIPING: u8 = 4;
}

/// A path across an area between two neighbours, and the hiding spots that come into view along it.
#[binrw]
#[derive(Clone, Debug)]
pub struct EncounterPath {
    /// An area's id, and the side that it lies on.
    pub from: (u32, u8),
    pub to: (u32, u8),
    /// Each spot's id, and how far along the path it is seen.
    pub spots: CountedList<1, (u32, u8)>,
}

/// An area through which enemies approach, then the area before it and the one after it, each with a kind of move.
pub(crate) type ApproachArea = (u32, (u32, u8), (u32, u8));

/// An area as it is stored. The fields that its version or game lacks are zero or empty.
#[binrw]
#[brw(import(version: u32, subversion: u32, layout: Layout))]
#[derive(Clone, Debug, Default)]
pub struct NavArea {
    /// Ids start at 1, since 0 stands for no area.
    pub id: u32,
    /// Bits such as [`CROUCH`].
    #[br(parse_with = read_attributes, args(version))]
    #[bw(map = |bits: &u32| bits.to_le_bytes()[..attribute_bytes(version)].to_vec())]
    pub attributes: u32,
    pub(crate) north_west: [f32; 3],
    pub(crate) south_east: [f32; 3],
    pub(crate) north_east_height: f32,
    pub(crate) south_west_height: f32,
    /// For each side, the ids of the areas that it leads to.
    pub(crate) connections: [CountedList<4, u32>; 4],
    pub(crate) hiding_spots: CountedList<1, HidingSpot>,
    #[brw(if(version <= 14))]
    pub(crate) legacy_approaches: CountedList<1, ApproachArea>,
    pub encounter_paths: CountedList<4, EncounterPath>,
    /// The index of its place's name plus 1, or 0 for none.
    #[brw(if(version >= 5))]
    pub place: u16,
    /// The ids of the ladders that lead up, and of those that lead down.
    #[brw(if(version >= 7))]
    pub(crate) ladders: [CountedList<4, u32>; 2],
    /// For each team, the seconds from the start of a round until it can be here.
    #[brw(if(version >= 8))]
    pub(crate) earliest_occupy_times: [f32; 2],
    /// The brightness at each corner, from 0 to 1.
    #[brw(if(version >= 11))]
    pub(crate) light: [f32; 4],
    #[brw(if(layout == Layout::Left4Dead))]
    pub(crate) director_data: [u8; 6],
    #[brw(if(layout == Layout::Left4Dead && subversion == 12))]
    pub(crate) extra_director_data: u32,
    /// The ids of the potentially visible areas, each with its flags.
    #[brw(if(version >= 16 || layout == Layout::Left4Dead))]
    pub visible: CountedList<4, (u32, u8)>,
    /// The id of the area whose list counts for whatever `visible` does not mention.
    #[brw(if(version >= 16 || layout == Layout::Left4Dead))]
    pub inherits_visibility_from: u32,
    #[brw(if(layout == Layout::CounterStrike))]
    pub(crate) approaches: CountedList<1, ApproachArea>,
    #[brw(if(layout == Layout::TeamFortress))]
    pub tf2_attributes: u32,
}

fn attribute_bytes(version: u32) -> usize {
    match version {
        ..=8 => 1,
        9..=12 => 2,
        _ => 4,
    }
}

#[binrw::parser(reader)]
fn read_attributes(version: u32) -> binrw::BinResult<u32> {
    let mut bytes = [0; 4];
    reader.read_exact(&mut bytes[..attribute_bytes(version)])?;
    Ok(u32::from_le_bytes(bytes))
}

/// The stretch of an area's edge over which a bot goes to another area.
#[derive(Clone, Copy, Debug)]
pub struct Portal {
    /// Its middle on the area that is left, and the nearest point on the area that is entered.
    pub ends: [Vec3; 2],
    /// The direction of travel across it.
    pub outwards: Vec2,
    /// Its length along the edge.
    pub width: f32,
}

/// The side of the first rectangle that the second lies on.
pub fn side_between([min, max]: [Vec2; 2], [other_min, other_max]: [Vec2; 2]) -> usize {
    let gaps = [min.y - other_max.y, other_min.x - max.x, other_min.y - max.y, min.x - other_max.x];
    // Rectangles that meet at a corner have two such sides. The lower number is taken.
    (0..4).rev().max_by(|a, b| gaps[*a].total_cmp(&gaps[*b])).unwrap_or(0)
}

impl NavArea {
    /// The corner of least x and y, and the opposite one.
    pub fn corners(&self) -> [Vec2; 2] {
        [self.north_west, self.south_east].map(|corner| Vec3::from(corner).xy())
    }

    /// The point of the area that is nearest to `point`, as seen from above.
    pub fn nearest(&self, point: Vec2) -> Vec3 {
        let heights =
            [self.north_west[2], self.north_east_height, self.south_east[2], self.south_west_height];
        nearest_on_rectangle(self.corners(), heights, point)
    }

    /// Cuts the area down to a rectangle within it, keeping its slope.
    pub fn shrink(&mut self, [min, max]: [Vec2; 2]) {
        let [north_west, north_east, south_east, south_west] =
            [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)].map(|corner| self.nearest(corner));
        self.north_west = north_west.into();
        self.south_east = south_east.into();
        self.north_east_height = north_east.z;
        self.south_west_height = south_west.z;
    }

    pub fn centre(&self) -> Vec3 {
        let [min, max] = self.corners();
        self.nearest(min.midpoint(max))
    }

    /// Whether the area has an id, and corners that could lie in a map.
    pub fn is_valid(&self) -> bool {
        let other_heights = [0.0, self.north_east_height, self.south_west_height];
        self.id != 0 && [self.north_west, self.south_east, other_heights].into_iter().all(is_in_world)
    }

    /// Each connection, as the side that it is listed under and the id of the area that it leads to.
    pub fn neighbours(&self) -> impl Iterator<Item = (usize, u32)> + Clone {
        self.connections.iter().enumerate().flat_map(|(side, ids)| ids.0.iter().map(move |id| (side, *id)))
    }

    /// The ids of the ladders that lead up from it, and of those that lead down.
    pub fn ladder_ids(&self) -> [&[u32]; 2] {
        self.ladders.each_ref().map(|ids| ids.0.as_slice())
    }

    /// The ids that the area's own list marks as visible, and the id of the area whose list it inherits.
    pub fn visibility(&self) -> (impl Iterator<Item = u32>, u32) {
        let visible = self.visible.0.iter().filter(|(_, flags)| *flags != 0);
        (visible.map(|(id, _)| *id), self.inherits_visibility_from)
    }

    /// The portal to another area, on the side that it is listed under or else lies on.
    pub fn portal_to(&self, other: &Self) -> Portal {
        let listed = self.neighbours().find(|(_, id)| *id == other.id);
        let side = listed.map_or_else(|| side_between(self.corners(), other.corners()), |(side, _)| side);
        let outwards = OUTWARDS[side];
        let ([min, max], [other_min, other_max]) = (self.corners(), other.corners());
        let (low, high) = (min.max(other_min), max.min(other_max));
        let edge = if outwards.element_sum() > 0.0 { max } else { min };
        let middle = self.nearest(Vec2::select(outwards.cmpeq(Vec2::ZERO), low.midpoint(high), edge));
        Portal {
            ends: [middle, other.nearest(middle.xy())],
            outwards,
            width: (high - low).dot(outwards.perp().abs()).max(0.0),
        }
    }

    pub(crate) fn without_game_data(&self) -> Self {
        let approaches = self.approaches.0.iter().chain(&self.legacy_approaches.0).copied().collect();
        let light = if self.light == [0.0; 4] { [1.0; 4] } else { self.light };
        Self { attributes: self.attributes & !GAME_ATTRIBUTES, approaches, light, ..self.clone() }
    }
}
