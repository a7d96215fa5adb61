//! A level together with what it was drawn from.

use waysmith_game::Profile;
use waysmith_level::{Level, WaypointGraph, WaypointId};
use waysmith_physics::World;
use waysmith_sim::{GroundProbe, MapWorld};

use crate::anchors::{Anchors, AreaWish, Choices, Purpose};
use crate::assemble::{self, Assembled, ProvedTag};
use crate::sparsify::{self, Clearance, PointId, Thinned};
use crate::survey::{self, NodeId, Survey};
use crate::{GenerateError, GenerateInput, Stage, areas, navmesh};

/// The level has no areas, sight, floor or hints at first.
pub struct LevelBuild {
    pub level: Level,
    pub survey: Survey,
    pub thinned: Thinned,
    pub anchors: Anchors,
    /// By waypoint.
    pub points: Vec<PointId>,
    /// By waypoint.
    pub nodes: Vec<NodeId>,
    /// By anchor.
    pub homes: Vec<Option<WaypointId>>,
    pub proved: Vec<ProvedTag>,
    /// By link.
    barred: Vec<bool>,
    /// By node, the index of the waypoint whose area it is in.
    owners: Vec<u32>,
}

impl LevelBuild {
    pub fn generate(
        source: GenerateInput,
        field: &MapWorld,
        choices: &Choices,
        base: &WaypointGraph,
        on_stage: &mut dyn FnMut(Stage),
    ) -> Result<Self, GenerateError> {
        on_stage(Stage::Survey);
        let mut anchors = Anchors::of_spawns(field, choices)?;
        let survey = survey::survey(field, anchors.spots(), &[])?;
        let (clearance, ()) = rayon::join(
            || Clearance::new(&GroundProbe::new(field.world()), &survey.lattice, &survey.zones),
            || anchors.add_the_rest(field, &survey, choices),
        );
        anchors.add_base(field, base);
        let thinned = sparsify::thin(field, &survey, clearance, &anchors.placed, on_stage);
        on_stage(Stage::Tags);
        Ok(Self::assemble(source, field, survey, thinned, anchors))
    }

    pub fn assemble(
        source: GenerateInput,
        field: &MapWorld,
        survey: Survey,
        thinned: Thinned,
        anchors: Anchors,
    ) -> Self {
        let Assembled { level, points, nodes, barred, homes, proved } =
            assemble::level(source, field, &survey, &thinned.graph, &anchors);
        Self { level, survey, thinned, anchors, points, nodes, homes, proved, barred, owners: Vec::new() }
    }

    pub fn assign_areas(&mut self, wishes: &[AreaWish], profile: &Profile) {
        let Self { level, survey, thinned, nodes, barred, .. } = self;
        self.owners = areas::assign(level, areas::Ground { survey, thinned, nodes }, barred, wishes, profile);
    }

    /// The areas must be assigned.
    pub fn draw_floor(&mut self, world: &World) {
        let area = |owner: &u32| self.level.waypoints.get(*owner as usize).map_or(0, |it| it.area);
        let area_of = Vec::from_iter(self.owners.iter().map(area));
        (self.level.floor, self.level.ladders) = navmesh::mesh(world, self, &area_of);
    }

    /// What became of each station of the base.
    pub fn waypoints_of(&self, base: &WaypointGraph) -> Vec<Option<WaypointId>> {
        let mut kept = vec![None; base.stations.len()];
        for (anchor, home) in self.anchors.placed.iter().zip(&self.homes) {
            if let Purpose::Kept { station, .. } = anchor.purpose {
                kept[station] = *home;
            }
        }
        kept
    }
}
