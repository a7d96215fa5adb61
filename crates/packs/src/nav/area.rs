//! One rectangle of a mesh. North is towards less y, and sides are numbered north, east, south, west.

use binrw::binrw;
use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_level::on_rectangle;

use super::Layout;
use crate::bytes::{List, is_in_world};

/// The attribute of an area with no room to stand.
pub const CROUCH: u32 = 0x1;
pub(crate) const JUMP: u32 = 0x2;
/// The attributes whose meaning is each game's own.
const OF_GAMES: u32 = 0x07FF_0000;
const OUTWARDS: [Vec2; 4] = [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X];

#[binrw]
#[derive(Clone, Debug)]
pub(crate) struct HidingSpot {
    pub id: u32,
    pub position: [f32; 3],
    pub flags: u8,
}

/// A way through an area, and the hiding spots that are seen along it.
#[binrw]
#[derive(Clone, Debug)]
pub(crate) struct Encounter {
    pub from: (u32, u8),
    pub to: (u32, u8),
    pub spots: List<1, (u32, u8)>,
}

/// An area, the one before it with how that is left, and the one after it likewise.
pub(crate) type Approach = (u32, (u32, u8), (u32, u8));

/// Its record. Fields that its version or game lacks are empty.
#[binrw]
#[brw(import(version: u32, subversion: u32, layout: Layout))]
#[derive(Clone, Debug, Default)]
pub struct Area {
    /// 0 stands for none.
    pub id: u32,
    #[br(parse_with = read_attributes, args(version))]
    #[bw(map = |bits: &u32| bits.to_le_bytes()[..attribute_bytes(version)].to_vec())]
    /// Bits such as [`CROUCH`].
    pub attributes: u32,
    pub(crate) north_west: [f32; 3],
    pub(crate) south_east: [f32; 3],
    pub(crate) north_east_height: f32,
    pub(crate) south_west_height: f32,
    pub(crate) connections: [List<4, u32>; 4],
    pub(crate) hiding_spots: List<1, HidingSpot>,
    #[brw(if(version <= 14))]
    pub(crate) early_approaches: List<1, Approach>,
    pub(crate) encounters: List<4, Encounter>,
    #[brw(if(version >= 5))]
    pub(crate) place: u16,
    /// Up, and down.
    #[brw(if(version >= 7))]
    pub(crate) ladders: [List<4, u32>; 2],
    /// By team, the seconds until it can be there.
    #[brw(if(version >= 8))]
    pub(crate) earliest: [f32; 2],
    #[brw(if(version >= 11))]
    pub(crate) light: [f32; 4],
    #[brw(if(layout == Layout::Left4Dead))]
    pub(crate) for_the_director: [u8; 6],
    #[brw(if(layout == Layout::Left4Dead && subversion == 12))]
    pub(crate) more_for_the_director: u32,
    #[brw(if(version >= 16 || layout == Layout::Left4Dead))]
    pub(crate) visible: List<4, (u32, u8)>,
    /// The area whose list counts where its own says nothing.
    #[brw(if(version >= 16 || layout == Layout::Left4Dead))]
    pub(crate) sees_as: u32,
    #[brw(if(layout == Layout::CounterStrike))]
    pub(crate) approaches: List<1, Approach>,
    #[brw(if(layout == Layout::TeamFortress))]
    pub(crate) fortress_attributes: u32,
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

/// Where a bot goes from one area to another.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// The middle of it, on each of the two.
    pub ends: [Vec3; 2],
    /// The way that leads over it.
    pub outwards: Vec2,
    /// Along the edge.
    pub width: f32,
}

/// The side of one rectangle that another lies on.
pub fn side_between([min, max]: [Vec2; 2], [other_min, other_max]: [Vec2; 2]) -> usize {
    let gaps = [min.y - other_max.y, other_min.x - max.x, other_min.y - max.y, min.x - other_max.x];
    // Two that meet at a corner have two such sides, and the first is as good as the other.
    (0..4).rev().max_by(|a, b| gaps[*a].total_cmp(&gaps[*b])).unwrap_or(0)
}

impl Area {
    /// Its corners of least and of greatest x and y.
    pub fn span(&self) -> [Vec2; 2] {
        [self.north_west, self.south_east].map(|corner| Vec3::from(corner).xy())
    }

    /// Its point that is nearest to another, as seen from above.
    pub fn nearest(&self, point: Vec2) -> Vec3 {
        on_rectangle(
            self.span(),
            [self.north_west[2], self.north_east_height, self.south_east[2], self.south_west_height],
            point,
        )
    }

    /// Cuts it down to a part of itself.
    pub fn shrink(&mut self, [min, max]: [Vec2; 2]) {
        let corners =
            [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)].map(|corner| self.nearest(corner));
        (self.north_west, self.south_east) = (corners[0].into(), corners[2].into());
        (self.north_east_height, self.south_west_height) = (corners[1].z, corners[3].z);
    }

    /// Its middle.
    pub fn centre(&self) -> Vec3 {
        self.nearest(self.span()[0].midpoint(self.span()[1]))
    }

    /// Whether its numbers make sense.
    pub fn is_sound(&self) -> bool {
        self.id != 0
            && [self.north_west, self.south_east, [0.0, self.north_east_height, self.south_west_height]]
                .into_iter()
                .all(is_in_world)
    }

    /// The ids of those that it leads to, each with the side that it is listed under.
    pub fn neighbours(&self) -> impl Iterator<Item = (usize, u32)> + Clone {
        self.connections.iter().enumerate().flat_map(|(side, ids)| ids.0.iter().map(move |id| (side, *id)))
    }

    /// The ids of those that its own list has as visible, and of the area whose list counts besides.
    pub fn sight(&self) -> (impl Iterator<Item = u32>, u32) {
        (self.visible.0.iter().filter(|(_, bits)| *bits != 0).map(|(id, _)| *id), self.sees_as)
    }

    /// To another, over the side that it is listed under or else lies on.
    pub fn crossing(&self, other: &Self) -> Crossing {
        let listed = self.neighbours().find(|(_, id)| *id == other.id);
        let side = listed.map_or_else(|| side_between(self.span(), other.span()), |(side, _)| side);
        let ([min, max], [other_min, other_max], outwards) = (self.span(), other.span(), OUTWARDS[side]);
        let (low, high) = (min.max(other_min), max.min(other_max));
        let edge = if outwards.element_sum() > 0.0 { max } else { min };
        let own = self.nearest(Vec2::select(outwards.cmpeq(Vec2::ZERO), low.midpoint(high), edge));
        Crossing {
            ends: [own, other.nearest(own.xy())],
            outwards,
            width: (high - low).dot(outwards.perp().abs()).max(0.0),
        }
    }

    pub(super) fn without_game_data(&self) -> Self {
        let approaches = self.approaches.0.iter().chain(&self.early_approaches.0).copied().collect();
        let light = if self.light == [0.0; 4] { [1.0; 4] } else { self.light };
        Self { attributes: self.attributes & !OF_GAMES, approaches, light, ..self.clone() }
    }
}
