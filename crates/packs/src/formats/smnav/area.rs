//! Areas, their off-mesh links and ladders, and how they correspond to those of a `.nav`.

use binrw::binrw;
use glam::Vec3;

use crate::bot_game::BotGame;
use crate::formats::binary::CountedList;
use crate::formats::nav::{AVOID, CROUCH, HidingSpot, NO_HIDING, NavArea, NavLadder, PRECISE};

/// The attributes that mean the same as in a `.nav`: those up to "stand", but for "jump".
const SHARED_ATTRIBUTES: u32 = CROUCH | PRECISE | AVOID | NO_HIDING | 0x478;

/// The kinds of off-mesh link.
pub mod move_type {
    pub const WALK: u32 = 1;
    pub const TELEPORT: u32 = 2;
    pub const BLAST_JUMP: u32 = 3;
    pub const DOUBLE_JUMP: u32 = 4;
    pub const GAP_JUMP: u32 = 5;
    pub const JUMP_UP: u32 = 6;
    pub const DROP: u32 = 7;
    pub const GRAPPLE: u32 = 8;
    pub const CATAPULT: u32 = 9;
    pub const STRAFE_JUMP: u32 = 10;
    pub const PUSH_LADDER: u32 = 11;
    /// The bot is put at the end by a cheat.
    pub const CHEAT: u32 = 12;
}

/// A one-way move that leaves an area.
#[binrw]
#[derive(Clone, Copy, Debug)]
pub struct OffMeshLink {
    /// The id of the area that it leads to.
    pub to: u32,
    /// See [`move_type`].
    pub kind: u32,
    pub start: [f32; 3],
    pub end: [f32; 3],
}

/// An area as it is stored.
#[binrw]
#[brw(import(game_words: usize))]
#[derive(Clone, Debug)]
pub struct SmnavArea {
    pub id: u32,
    pub attributes: u32,
    corners: [[f32; 3]; 2],
    /// North-east and south-west.
    other_heights: [f32; 2],
    pub(super) connections: [CountedList<4, u32>; 4],
    hiding_spots: CountedList<4, HidingSpot>,
    pub(super) place: u32,
    pub(super) ladders: [CountedList<4, u32>; 2],
    earliest_occupy_times: [f32; 2],
    light: [f32; 4],
    pub off_mesh_links: CountedList<8, OffMeshLink>,
    /// What the game adds, such as the teams that are kept out.
    #[br(count = game_words)]
    pub game_data: Vec<u32>,
}

impl SmnavArea {
    /// The attribute of an area that NavBot does not block when a door in it is closed.
    pub const NEVER_BLOCKED: u32 = 0x800;

    /// The index of the word that keeps teams out in a game, and the bit for each team.
    fn team_bits(game: BotGame) -> (usize, [u32; 2]) {
        match game {
            BotGame::TeamFortress => (1, [1, 2]),
            BotGame::DayOfDefeat => (0, [1, 2]),
            BotGame::CounterStrike => (0, [2, 4]),
            BotGame::HalfLife => (0, [0, 0]),
        }
    }

    /// For each of the two teams, whether it is kept out.
    pub fn barred_teams(&self, game: BotGame) -> [bool; 2] {
        let (word, bits) = Self::team_bits(game);
        bits.map(|bit| self.game_data.get(word).is_some_and(|data| data & bit != 0))
    }

    /// Keeps the first team out, or the second.
    pub(crate) fn bar_team(&mut self, game: BotGame, team: usize) {
        let (word, bits) = Self::team_bits(game);
        if let Some(data) = self.game_data.get_mut(word) {
            *data |= bits[team];
        }
    }

    pub(super) fn from_nav(area: &NavArea, game_words: usize) -> Self {
        Self {
            id: area.id,
            attributes: area.attributes & SHARED_ATTRIBUTES,
            corners: [area.north_west, area.south_east],
            other_heights: [area.north_east_height, area.south_west_height],
            connections: area.connections.clone(),
            hiding_spots: area.hiding_spots.0.iter().cloned().collect(),
            place: 0,
            ladders: area.ladders.clone(),
            earliest_occupy_times: area.earliest_occupy_times,
            light: [1.0; 4],
            off_mesh_links: CountedList::default(),
            game_data: vec![0; game_words],
        }
    }

    pub(super) fn to_nav(&self) -> NavArea {
        NavArea {
            id: self.id,
            attributes: self.attributes & SHARED_ATTRIBUTES,
            north_west: self.corners[0],
            south_east: self.corners[1],
            north_east_height: self.other_heights[0],
            south_west_height: self.other_heights[1],
            connections: self.connections.clone(),
            hiding_spots: self.hiding_spots.0.iter().cloned().collect(),
            ladders: self.ladders.clone(),
            earliest_occupy_times: self.earliest_occupy_times,
            light: self.light,
            ..NavArea::default()
        }
    }
}

/// Where an area joins a ladder.
#[binrw]
#[derive(Clone, Debug)]
pub(super) struct LadderLanding {
    pub area: u32,
    is_at_bottom: u8,
    point: [f32; 3],
}

/// A ladder as it is stored.
#[binrw]
#[derive(Clone, Debug)]
pub struct SmnavLadder {
    pub id: u32,
    width: f32,
    pub top: [f32; 3],
    pub bottom: [f32; 3],
    entity_origin: [f32; 3],
    length: f32,
    /// The side that a brush faces, or that the climber of an entity looks to.
    side: u32,
    /// 0 for a brush, and 1 for an entity.
    pub kind: u32,
    pub(super) landings: CountedList<1, LadderLanding>,
}

impl SmnavLadder {
    /// How far above its area a landing's point is.
    const LANDING_HEIGHT: f32 = 9.0;

    pub(super) fn from_nav(ladder: &NavLadder) -> Self {
        let landing = |area: u32, is_at_bottom: bool| {
            let end = Vec3::from(if is_at_bottom { ladder.bottom } else { ladder.top });
            let height = (end.z + Self::LANDING_HEIGHT).min(ladder.top[2] - 1.0).max(ladder.bottom[2] + 1.0);
            LadderLanding { area, is_at_bottom: is_at_bottom.into(), point: end.with_z(height).into() }
        };
        let tops = ladder.top_areas.into_iter().map(|area| landing(area, false));
        let landings = [landing(ladder.bottom_area, true)].into_iter().chain(tops);
        Self {
            id: ladder.id,
            width: ladder.width,
            top: ladder.top,
            bottom: ladder.bottom,
            entity_origin: [0.0; 3],
            length: ladder.length,
            side: ladder.facing,
            kind: 0,
            landings: landings.filter(|landing| landing.area != 0).collect(),
        }
    }

    /// Makes it the ladder of an entity, whose climbers move along a line that lies `offset` from the wall.
    pub(crate) fn make_entity(&mut self, offset: Vec3) {
        let [top, bottom] = [(self.top, 18.0), (self.bottom, 9.0)]
            .map(|(end, rise)| Vec3::from(end) + offset + Vec3::Z * rise);
        (self.top, self.bottom, self.length) = (top.into(), bottom.into(), top.distance(bottom));
        self.entity_origin = top.midpoint(bottom).into();
        (self.kind, self.side, self.width) = (1, (self.side + 2) % 4, 16.0);
        for landing in &mut self.landings.0 {
            landing.point = (Vec3::from(landing.point) + offset).into();
        }
    }

    /// A `.nav` has room for one area at the bottom and four at the top.
    pub(super) fn to_nav(&self) -> NavLadder {
        let at = |bottom: bool| {
            self.landings.0.iter().filter(move |it| (it.is_at_bottom != 0) == bottom).map(|it| it.area)
        };
        let mut tops = at(false);
        NavLadder {
            id: self.id,
            width: self.width,
            top: self.top,
            bottom: self.bottom,
            length: self.length,
            facing: (self.side % 4 + if self.kind == 1 { 2 } else { 0 }) % 4,
            is_dangling: 0,
            top_areas: std::array::from_fn(|_| tops.next().unwrap_or(0)),
            bottom_area: at(true).next().unwrap_or(0),
        }
    }
}
