//! What another program's graph should cover: the floor, spawns and pickups that the survey reaches.

use glam::{IVec2, Vec3};
use petgraph::unionfind::UnionFind;
use waysmith_level::{Tag, UnplacedEntity};
use waysmith_sim::{GroundProbe, Medium};

use super::inspector::Inspector;
use crate::anchors::{AnchorKind, ResolvedConfig};
use crate::error::GenerateError;
use crate::input::GenerateInput;
use crate::level_build::survey_from_spawns;
use crate::survey::{self, Survey};

/// One lattice cell in so many along each axis is a sample.
const SAMPLE_PERIOD: i32 = 3;

/// What players can reach, according to the survey alone.
pub struct SurveyedFloor {
    /// Samples of the dry floor that takes no box to reach. Two have the same number if a player
    /// can walk from one to the other.
    pub floor: Vec<(Vec3, usize)>,
    /// Each spawn, with the position at which its player lands.
    pub spawns: Vec<(UnplacedEntity, Vec3)>,
    /// Each pickup, with the position from which it is picked up.
    pub pickups: Vec<(UnplacedEntity, Vec3)>,
}

impl SurveyedFloor {
    /// The distance between samples, in map units.
    pub const SPACING: f32 = SAMPLE_PERIOD as f32 * survey::SPACING;
}

impl Inspector<'_> {
    /// Surveys the map without generating a level. `input` must be the one that the map world was built from.
    pub fn surveyed_floor(self, input: GenerateInput) -> Result<SurveyedFloor, GenerateError> {
        let map_world = self.map_world;
        let config = ResolvedConfig::new(map_world, input)?;
        let (survey, mut anchors) = survey_from_spawns(map_world, &config)?;
        anchors.add_pickups(map_world, &survey);

        let (mut spawns, mut pickups) = (Vec::new(), Vec::new());
        for anchor in anchors.placed {
            let AnchorKind::Entity { tag, entity } = anchor.kind else { continue };
            if matches!(tag, Tag::Spawn { .. }) {
                spawns.push((entity, anchor.spot.position));
            } else if tag.pickup_class().is_some() {
                pickups.push((entity, anchor.spot.position));
            }
        }
        Ok(SurveyedFloor { floor: samples(&GroundProbe::new(map_world.world()), &survey), spawns, pickups })
    }
}

fn samples(probe: &GroundProbe, survey: &Survey) -> Vec<(Vec3, usize)> {
    let lattice = &survey.lattice;
    let mut components = UnionFind::new(lattice.nodes.len());
    for node in lattice.ids() {
        for next in lattice[node].neighbours() {
            components.union(node.index(), next.index());
        }
    }
    lattice
        .ids()
        .filter(|id| *id < survey.first_beyond_boxes)
        .filter(|id| lattice[*id].cell.rem_euclid(IVec2::splat(SAMPLE_PERIOD)) == IVec2::ZERO)
        .filter(|id| {
            lattice[*id].spot.medium == Medium::Ground && probe.has_floor_under_centre(&lattice[*id].spot)
        })
        .map(|id| (lattice[id].spot.position, components.find(id.index())))
        .collect()
}
