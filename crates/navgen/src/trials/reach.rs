//! What a graph ought to cover.

use glam::Vec3;
use petgraph::unionfind::UnionFind;
use waysmith_level::{Tag, Unplaced};
use waysmith_sim::{GroundProbe, MapWorld, Medium};

use crate::anchors::{Anchors, Choices, Purpose};
use crate::{GenerateError, GenerateInput, survey};

/// What players get to, as far as the survey alone tells.
pub struct SurveyedFloor {
    /// Places of dry floor, [`Reach::SPACING`] apart, each with a number that all share that walking joins.
    pub floor: Vec<(Vec3, usize)>,
    /// Each with the place where its player lands.
    pub spawns: Vec<(Unplaced, Vec3)>,
    /// Each with the place from which it is touched.
    pub pickups: Vec<(Unplaced, Vec3)>,
}

impl SurveyedFloor {
    /// In map units.
    pub const SPACING: f32 = 3.0 * survey::SPACING;

    /// Surveys the map. `field` is that of the source.
    pub fn of(source: GenerateInput, field: &MapWorld) -> Result<Self, GenerateError> {
        let mut anchors = Anchors::of_spawns(field, &Choices::resolve(field, source.author)?)?;
        let survey = survey::survey(field, anchors.spots(), &[])?;
        anchors.add_pickups(field, &survey);
        let (lattice, ground_probe) = (&survey.lattice, GroundProbe::new(field.world()));
        let mut parts = UnionFind::new(lattice.nodes.len());
        for node in lattice.ids() {
            lattice[node].neighbours().for_each(|next| _ = parts.union(node.index(), next.index()));
        }
        let floor = lattice.ids().filter(|node| *node < survey.first_beyond_boxes).filter_map(|id| {
            let (spot, is_sample) =
                (&lattice[id].spot, lattice[id].cell.rem_euclid([3, 3].into()) == [0, 0].into());
            (is_sample && spot.medium == Medium::Ground && ground_probe.has_floor_under_centre(spot))
                .then(|| (spot.position, parts.find(id.index())))
        });
        let those = |is_wanted: fn(&Tag) -> bool| {
            Vec::from_iter(anchors.placed.iter().filter_map(|anchor| match &anchor.purpose {
                Purpose::Tagged { tag, entity } if is_wanted(tag) => {
                    Some((entity.clone(), anchor.spot.position))
                }
                _ => None,
            }))
        };
        let (spawns, pickups) =
            (those(|tag| matches!(tag, Tag::Spawn { .. })), those(|tag| tag.pickup_class().is_some()));
        Ok(Self { floor: floor.collect(), spawns, pickups })
    }
}
