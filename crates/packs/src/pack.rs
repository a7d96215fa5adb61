//! A file of any of the three formats, and what can be asked of them all.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use waysmith_level::{EdgeMove, GraphEdge, GraphNode, PlayerSize, WaypointGraph};

use crate::nav::NavFile;
use crate::rcw::RcwFile;
use crate::way::WayFile;
use crate::{Export, ExportReport, PackTarget, ReadError, nav, rcw, way};

/// A file as it is stored. Writing it back gives the same bytes.
#[derive(Clone, Debug)]
pub enum Pack {
    /// Botrix's.
    Way(WayFile),
    /// RCBot2's.
    Rcw(RcwFile),
    /// A mesh.
    Nav(NavFile),
}

/// Something in a file that its loader trips over.
#[derive(Clone, Debug, PartialEq)]
pub struct PackFault {
    /// It refuses the file, misreads it or crashes, or its bots stand still.
    pub is_grave: bool,
    /// The numbers in the file make no sense, so that it cannot be converted or followed.
    pub is_damage: bool,
    /// What it is, and what comes of it.
    pub words: String,
    /// The ids of the waypoints or areas that have it.
    pub ids: Vec<u32>,
}

/// Collects those that any waypoint has.
#[derive(Default)]
pub(crate) struct Faults(pub Vec<PackFault>);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Weight {
    Damage,
    Grave,
    Slight,
}

impl Faults {
    pub fn of_file(&mut self, applies: bool, weight: Weight, words: impl ToString) {
        let (is_grave, is_damage) = (weight != Weight::Slight, weight == Weight::Damage);
        self.0.extend(applies.then(|| PackFault {
            is_grave,
            is_damage,
            words: words.to_string(),
            ids: Vec::new(),
        }));
    }

    pub fn of_each(&mut self, ids: impl Iterator<Item = u32>, weight: Weight, words: &str) {
        let ids = ids.dedup().collect_vec();
        self.of_file(!ids.is_empty(), weight, words);
        self.0
            .last_mut()
            .filter(|_| !ids.is_empty())
            .into_iter()
            .for_each(|fault| fault.ids.clone_from(&ids));
    }
}

/// How a format's bots go by its waypoints. Lengths are map units.
#[derive(Clone, Copy, Debug)]
pub struct BotParams {
    /// Of a stored position above the feet.
    pub height: f32,
    /// A waypoint is reached from this far off in plan.
    pub touch_radius: f32,
    /// And from less than this above or below.
    pub touch_height: f32,
    /// A bot finds a waypoint that it sees within this.
    pub range: f32,
    /// And fetches an item that has one within this.
    pub item_range: f32,
}

/// A repaired graph, made of a pack's own waypoints and those of another of its kind that fill its gaps.
#[derive(Clone, Debug, Default)]
pub struct GraphRepair {
    /// For each waypoint, its id in the pack and in the other. It has at least one.
    pub points: Vec<[Option<u32>; 2]>,
    /// Between those.
    pub legs: Vec<GraphEdge>,
    /// The pairs of them that see each other.
    pub sight: Vec<[usize; 2]>,
}

impl Pack {
    /// Its format is told by its first bytes.
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        if bytes.starts_with(way::MAGIC) {
            WayFile::read(bytes).map(Self::Way)
        } else if rcw::has_magic(bytes) {
            RcwFile::read(bytes).map(Self::Rcw)
        } else if bytes.starts_with(&nav::MAGIC) {
            NavFile::read(bytes).map(Self::Nav)
        } else {
            Err(ReadError::Foreign)
        }
    }

    /// The file.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Way(way) => way.to_bytes(),
            Self::Rcw(rcw) => rcw.to_bytes(),
            Self::Nav(nav) => nav.to_bytes(),
        }
    }

    /// Whom it is for.
    pub fn target(&self) -> PackTarget {
        match self {
            Self::Way(way) if way.is_of_2013() => PackTarget::Botrix2013,
            Self::Way(_) => PackTarget::Botrix,
            Self::Rcw(_) => PackTarget::Rcbot2,
            Self::Nav(nav) => PackTarget::Nav(nav.layout),
        }
    }

    /// Those of its bots, if they are of a size.
    pub fn habits(&self, player: &PlayerSize) -> BotParams {
        match self {
            Self::Way(_) => way::habits(player),
            Self::Rcw(_) => rcw::HABITS,
            Self::Nav(_) => nav::HABITS,
        }
    }

    /// Whether a link can say when to jump.
    pub fn has_timed_jumps(&self) -> bool {
        matches!(self, Self::Way(_))
    }

    /// Whatever its loader would trip over, whichever map it is for.
    pub fn faults(&self) -> Vec<PackFault> {
        match self {
            Self::Way(way) => way.faults(),
            Self::Rcw(rcw) => rcw.faults(),
            Self::Nav(nav) => nav.faults(),
        }
    }

    /// How it says that it is for another map than one of this name and size, and whether it is refused for that.
    pub fn mismatch(&self, map: &str, size: Option<u32>) -> Option<(String, bool)> {
        let named = |own: String, is_refused| {
            (!own.eq_ignore_ascii_case(map)).then(|| (format!("it names the map `{own}`"), is_refused))
        };
        match self {
            Self::Way(way) if map.len() < way.name.len() => {
                named(crate::bytes::text(&way.name), way.is_of_2013())
            }
            Self::Way(_) => None,
            Self::Rcw(rcw) => named(crate::bytes::text(&rcw.header.map), true),
            Self::Nav(nav) => size.filter(|size| *size != nav.header.map_size).map(|size| {
                (format!("it is for a map of {} bytes, and this one has {size}", nav.header.map_size), false)
            }),
        }
    }

    /// A station for each of its waypoints or areas that makes sense.
    pub fn outline(&self, player: &PlayerSize) -> WaypointGraph {
        match self {
            Self::Way(way) => way.sketch(player),
            Self::Rcw(rcw) => rcw.sketch(player),
            Self::Nav(nav) => nav.outline(),
        }
    }

    /// The same, except that a mesh gets stations that straight lines lead between.
    pub fn sketch(&self, player: &PlayerSize) -> WaypointGraph {
        if let Self::Nav(nav) = self { nav.routes(player) } else { self.outline(player) }
    }

    /// Adds what its sketch lacks to the report of a conversion.
    pub fn tell_unsketched(&self, player: &PlayerSize, report: &mut ExportReport) {
        match self {
            Self::Way(way) => way.tell_unsketched(report),
            Self::Rcw(rcw) => rcw.tell_unsketched(player, report),
            Self::Nav(nav) => nav.tell_unsketched(report),
        }
    }

    /// A copy with the waypoints and links of a patchwork, that is for the map which `filler` is for.
    /// `None` if that is of another format.
    pub fn mended(&self, filler: &Self, patchwork: &GraphRepair, player: &PlayerSize) -> Option<Self> {
        match (self, filler) {
            (Self::Way(way), Self::Way(filler)) => Some(Self::Way(way.mended(filler, patchwork))),
            (Self::Rcw(rcw), Self::Rcw(filler)) => Some(Self::Rcw(rcw.mended(filler, patchwork, player))),
            (Self::Nav(nav), Self::Nav(filler)) => Some(Self::Nav(nav.mended(filler, patchwork))),
            _ => None,
        }
    }

    /// Its bytes, with its counts in the report.
    pub fn finish(&self, report: ExportReport) -> Export {
        let WaypointGraph { stations, legs } = self.outline(&PlayerSize::default());
        Export {
            bytes: self.to_bytes(),
            target: self.target(),
            faults: self.faults(),
            report: ExportReport { waypoints: stations.len(), links: legs.len(), ..report },
        }
    }
}

/// Leaves out the links that a loader would: those to nowhere or to their own start, and all but the first of twins.
pub(crate) fn sketch_of(
    stations: Vec<GraphNode>,
    links: impl Iterator<Item = ([u32; 2], EdgeMove)>,
) -> WaypointGraph {
    let indices = FxHashMap::from_iter(stations.iter().enumerate().rev().map(|(index, it)| (it.id, index)));
    let mut seen = FxHashSet::default();
    let legs =
        links.filter(|(ids, _)| ids[0] != ids[1] && seen.insert(*ids)).filter_map(|([from, to], motion)| {
            Some(GraphEdge { ends: [*indices.get(&from)?, *indices.get(&to)?], motion })
        });
    WaypointGraph { legs: legs.collect(), stations }
}
