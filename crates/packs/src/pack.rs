//! One interface to a file in any of the formats.

use waysmith_level::{Level, PlayerSize, WaypointGraph};

use crate::bot_game::BotGame;
use crate::bot_params::{self, BotParams};
use crate::error::ReadError;
use crate::formats::binary::field_text;
use crate::formats::nav::{self, Layout, NavFile};
use crate::formats::rcw::{self, RcwFile};
use crate::formats::smnav::{self, SmnavFile};
use crate::formats::way::{self, WayFile};
use crate::formats::{GraphRepair, PackFault};
use crate::report::ExportReport;
use crate::target::PackTarget;

/// A file as it is stored. Writing it back gives the same bytes.
#[derive(Clone, Debug)]
pub enum Pack {
    /// Botrix's waypoints.
    Way(WayFile),
    /// RCBot2's waypoints.
    Rcw(RcwFile),
    /// A nav mesh.
    Nav(NavFile),
    /// NavBot's nav mesh.
    Smnav(Box<SmnavFile>),
}

/// A pack that is ready to be saved.
pub struct Export {
    /// The contents of the file.
    pub bytes: Vec<u8>,
    /// The program that it is for.
    pub target: PackTarget,
    /// The problems that the program would have with it.
    pub faults: Vec<PackFault>,
    /// How it differs from what it was made from.
    pub report: ExportReport,
}

impl Pack {
    /// Parses a file, whose format is recognised by its first bytes.
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        if way::has_magic(bytes) {
            WayFile::read(bytes).map(Self::Way)
        } else if rcw::has_magic(bytes) {
            RcwFile::read(bytes).map(Self::Rcw)
        } else if nav::has_magic(bytes) {
            NavFile::read(bytes).map(Self::Nav)
        } else if smnav::has_magic(bytes) {
            SmnavFile::read(bytes).map(|file| Self::Smnav(Box::new(file)))
        } else {
            Err(ReadError::UnknownFormat)
        }
    }

    /// The contents of the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Way(way) => way.to_bytes(),
            Self::Rcw(rcw) => rcw.to_bytes(),
            Self::Nav(nav) => nav.to_bytes(),
            Self::Smnav(smnav) => smnav.to_bytes(),
        }
    }

    /// The program that the file is for.
    pub fn target(&self) -> PackTarget {
        match self {
            Self::Way(way) if way.is_2013() => PackTarget::Botrix2013,
            Self::Way(_) => PackTarget::Botrix,
            Self::Rcw(_) => PackTarget::Rcbot2,
            Self::Nav(nav) => PackTarget::Nav(nav.layout),
            Self::Smnav(_) => PackTarget::NavBot,
        }
    }

    /// A mesh in NavBot's format, for the map and the game of a level.
    pub fn for_navbot(mesh: &NavFile, level: &Level) -> Self {
        Self::Smnav(Box::new(SmnavFile::for_level(mesh, level)))
    }

    /// Whether it is a mesh with another game's data. `game` is the id of a profile.
    pub fn is_misread_by(&self, game: &str, player: &PlayerSize) -> bool {
        match self {
            Self::Way(_) | Self::Rcw(_) => false,
            Self::Nav(mesh) => ![Layout::Plain, Layout::of_game(game, player)].contains(&mesh.layout),
            Self::Smnav(file) => file.game().is_some_and(|own| own != BotGame::of(player)),
        }
    }

    /// Its areas, connections and ladders, if it is a nav mesh.
    pub fn mesh(&self) -> Option<&NavFile> {
        match self {
            Self::Way(_) | Self::Rcw(_) => None,
            Self::Nav(nav) => Some(nav),
            Self::Smnav(smnav) => Some(smnav.mesh()),
        }
    }

    /// How that program's bots follow the file, in a game whose players have this size.
    pub fn bot_params(&self, player: &PlayerSize) -> BotParams {
        match self {
            Self::Way(_) => bot_params::botrix_params(player),
            Self::Rcw(_) => BotParams::RCBOT2,
            Self::Nav(_) | Self::Smnav(_) => BotParams::NAV,
        }
    }

    /// Whether a link can say when to jump.
    pub fn has_timed_jumps(&self) -> bool {
        match self {
            Self::Way(_) => true,
            Self::Rcw(_) | Self::Nav(_) | Self::Smnav(_) => false,
        }
    }

    /// The problems that its loader would have with the file, on any map.
    pub fn faults(&self) -> Vec<PackFault> {
        match self {
            Self::Way(way) => way.faults(),
            Self::Rcw(rcw) => rcw.faults(),
            Self::Nav(nav) => nav.faults(),
            Self::Smnav(smnav) => smnav.faults(),
        }
    }

    /// Compares the header with a map's name and its size in bytes. If the file is for another map, returns a
    /// message that says so, and whether the loader refuses it for that.
    pub fn map_mismatch(&self, map: &str, size: Option<u32>) -> Option<(String, bool)> {
        let compare_name = |field: &[u8], is_refused| {
            let stored = field_text(field);
            (!stored.eq_ignore_ascii_case(map)).then(|| (format!("it names the map `{stored}`"), is_refused))
        };
        match self {
            Self::Way(way) if map.len() < way.map_name.len() => compare_name(&way.map_name, way.is_2013()),
            Self::Way(_) => None,
            Self::Rcw(rcw) => compare_name(&rcw.header.map_name, true),
            Self::Smnav(smnav) => compare_name(&smnav.header.map_name, false),
            Self::Nav(nav) => {
                let stored = nav.header.map_size;
                let size = size.filter(|size| *size != stored)?;
                Some((format!("it is for a map of {stored} bytes, and this one has {size}"), false))
            }
        }
    }

    /// A graph with one node for each valid waypoint or area of the file.
    pub fn stored_graph(&self, player: &PlayerSize) -> WaypointGraph {
        match self {
            Self::Way(way) => way.to_graph(player),
            Self::Rcw(rcw) => rcw.to_graph(player),
            Self::Nav(nav) => nav.to_area_graph(),
            Self::Smnav(smnav) => smnav.to_area_graph(),
        }
    }

    /// A graph whose edges a bot can follow in straight lines. For a nav mesh, that takes more nodes than areas.
    pub fn waypoint_graph(&self, player: &PlayerSize) -> WaypointGraph {
        self.mesh().map_or_else(|| self.stored_graph(player), |mesh| mesh.to_waypoint_graph(player))
    }

    /// Adds to the report of a conversion whatever the file holds that a [`WaypointGraph`] cannot.
    pub fn report_graph_losses(&self, player: &PlayerSize, report: &mut ExportReport) {
        match self {
            Self::Way(way) => way.report_graph_losses(report),
            Self::Rcw(rcw) => rcw.report_graph_losses(player, report),
            Self::Nav(nav) => nav.report_graph_losses(report),
            Self::Smnav(smnav) => smnav.report_graph_losses(report),
        }
    }

    /// A copy with the nodes and edges of `repair`, for the map that `donor` is for. The donor supplies the nodes
    /// that this pack lacks. Returns `None` if it is in another format.
    pub fn repaired(&self, donor: &Self, repair: &GraphRepair, player: &PlayerSize) -> Option<Self> {
        match (self, donor) {
            (Self::Way(way), Self::Way(donor)) => Some(Self::Way(way.repaired(donor, repair))),
            (Self::Rcw(rcw), Self::Rcw(donor)) => Some(Self::Rcw(rcw.repaired(donor, repair, player))),
            (Self::Nav(nav), Self::Nav(donor)) => Some(Self::Nav(nav.repaired(donor, repair))),
            (Self::Smnav(smnav), Self::Smnav(donor)) => {
                Some(Self::Smnav(Box::new(smnav.repaired(donor, repair))))
            }
            (Self::Way(_) | Self::Rcw(_) | Self::Nav(_) | Self::Smnav(_), _) => None,
        }
    }

    /// Serialises the pack, and completes the report with its numbers of waypoints and links.
    pub fn to_export(&self, report: ExportReport) -> Export {
        let graph = self.stored_graph(&PlayerSize::default());
        Export {
            bytes: self.to_bytes(),
            target: self.target(),
            faults: self.faults(),
            report: ExportReport { waypoints: graph.nodes.len(), links: graph.edges.len(), ..report },
        }
    }
}
