//! A reader of `.way` files that shares no code with the crate, and a model of how Botrix binds entities to waypoints.

use glam::Vec3;

pub const DOOR_LINK: u16 = 0x100;

pub struct Point {
    pub eye: Vec3,
    pub flags: u16,
    pub argument: u32,
}

pub struct Way {
    pub points: Vec<Point>,
    /// From, to, flags and argument.
    pub links: Vec<(u32, u32, u16, u16)>,
    pub visibility: Vec<u8>,
}

pub fn read(bytes: &[u8]) -> Way {
    let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
    assert_eq!((&bytes[..4], word(68), word(76)), (&b"BtxW"[..], 1, 3));
    let count = word(72) as usize;
    let point = |at: usize| Point {
        eye: Vec3::from([0, 4, 8].map(|axis| f32::from_bits(word(at + axis)))),
        flags: word(at + 12) as u16,
        argument: word(at + 15),
    };
    let mut way = Way {
        points: (0..count).map(|id| point(80 + 19 * id)).collect(),
        links: Vec::new(),
        visibility: Vec::new(),
    };
    let mut at = 80 + 19 * count;
    for from in 0..count as u32 {
        let records = (0..word(at) as usize).map(|link| at + 4 + 8 * link);
        way.links
            .extend(records.map(|at| (from, word(at), word(at + 4) as u16, (word(at + 4) >> 16) as u16)));
        at += 4 + 8 * word(at) as usize;
    }
    assert_eq!((word(at), bytes.len()), (0, at + 4 + count * count.div_ceil(8)));
    way.visibility = bytes[at + 4..].to_vec();
    way
}

impl Way {
    /// The waypoints that Botrix would bind to an entity at this origin, nearest first.
    pub fn near(&self, origin: Vec3, is_seen: impl Fn(Vec3) -> bool) -> Vec<u32> {
        let distance = |id: &u32| self.points[*id as usize].eye.distance(origin);
        let is_near = |id: &u32| distance(id) < 100.0 && is_seen(self.points[*id as usize].eye);
        let mut near: Vec<u32> = (0..self.points.len() as u32).filter(is_near).collect();
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        near
    }

    /// The ends of the links that lead through the door of this number.
    pub fn through(&self, door: u8) -> Vec<[u32; 2]> {
        let links = self.links.iter().filter(|link| link.2 & DOOR_LINK != 0 && link.3 as u8 == door);
        links.map(|link| [link.0, link.1]).collect()
    }
}
