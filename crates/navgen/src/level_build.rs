//! A level under construction, together with the intermediate results that later stages need.

use waysmith_game::Profile;
use waysmith_level::{Level, WaypointGraph, WaypointId};
use waysmith_sim::{GroundProbe, MapWorld};

use crate::anchors::{AnchorKind, Anchors, AreaRequest, ResolvedConfig};
use crate::assemble::{self, LevelIndex};
use crate::error::GenerateError;
use crate::floor_view::FloorView;
use crate::input::GenerateInput;
use crate::sparsify::{self, Clearance, Sparsified};
use crate::stage::Stage;
use crate::survey::Survey;
use crate::{areas, navmesh};

pub struct LevelBuild {
    /// It has no areas, sight table, nav mesh or hints at first.
    pub level: Level,
    pub survey: Survey,
    pub sparse: Sparsified,
    pub anchors: Anchors,
    pub index: LevelIndex,
    /// For each lattice node, the index of the waypoint whose watershed basin it is in.
    basins: Vec<u32>,
}

impl LevelBuild {
    /// Runs the stages from the survey to assembly.
    pub fn generate(
        input: GenerateInput,
        map_world: &MapWorld,
        config: &ResolvedConfig,
        base: &WaypointGraph,
        on_stage: &mut dyn FnMut(Stage),
    ) -> Result<Self, GenerateError> {
        on_stage(Stage::Survey);
        let surveyed = survey_from_spawns(map_world, config)?;
        Ok(Self::from_survey(input, map_world, config, base, surveyed, on_stage))
    }

    /// Runs the stages after the survey, up to assembly.
    pub fn from_survey(
        input: GenerateInput,
        map_world: &MapWorld,
        config: &ResolvedConfig,
        base: &WaypointGraph,
        (survey, mut anchors): (Survey, Anchors),
        on_stage: &mut dyn FnMut(Stage),
    ) -> Self {
        let (clearance, ()) = rayon::join(
            || Clearance::new(&GroundProbe::new(map_world.world()), &survey.lattice, &survey.zones),
            || anchors.add_entities(map_world, &survey, config),
        );
        anchors.add_base_graph(map_world, base);
        let sparse = sparsify::sparsify(map_world, &survey, clearance, &anchors, on_stage);
        on_stage(Stage::Tags);
        Self::assemble(input, map_world, survey, sparse, anchors)
    }

    pub fn assemble(
        input: GenerateInput,
        map_world: &MapWorld,
        survey: Survey,
        sparse: Sparsified,
        anchors: Anchors,
    ) -> Self {
        let (level, index) = assemble::level(input, map_world, &survey, &sparse.graph, &anchors);
        Self { level, survey, sparse, anchors, index, basins: Vec::new() }
    }

    pub fn assign_areas(&mut self, requests: &[AreaRequest], profile: &Profile) {
        let floor = floor_view(&self.survey, &self.sparse, &self.index);
        self.basins = areas::assign(&mut self.level, floor, &self.index.is_link_barred, requests, profile);
    }

    /// Must follow [`assign_areas`](Self::assign_areas), since no rectangle spans two areas.
    pub fn build_nav_mesh(&mut self, map_world: &MapWorld) {
        let area = |waypoint: &u32| self.level.waypoints.get(*waypoint as usize).map_or(0, |it| it.area);
        let node_areas = Vec::from_iter(self.basins.iter().map(area));
        let floor = floor_view(&self.survey, &self.sparse, &self.index);
        (self.level.floor, self.level.ladders) = navmesh::build(map_world, &self.level, floor, &node_areas);
    }

    /// For each node of the base graph, the waypoint that it became.
    pub fn imported_waypoints(&self, base: &WaypointGraph) -> Vec<Option<WaypointId>> {
        let mut waypoints = vec![None; base.nodes.len()];
        for (anchor, waypoint) in self.anchors.placed.iter().zip(&self.index.anchor_waypoints) {
            if let AnchorKind::Imported { node, .. } = anchor.kind {
                waypoints[node] = *waypoint;
            }
        }
        waypoints
    }
}

pub fn survey_from_spawns(
    map_world: &MapWorld,
    config: &ResolvedConfig,
) -> Result<(Survey, Anchors), GenerateError> {
    let anchors = Anchors::at_spawns(map_world, config)?;
    Ok((Survey::run(map_world, anchors.spots(), &[], config.has_goal())?, anchors))
}

fn floor_view<'a>(survey: &'a Survey, sparse: &'a Sparsified, index: &'a LevelIndex) -> FloorView<'a> {
    FloorView {
        survey,
        clearance: &sparse.clearance,
        reached: &sparse.reached,
        waypoint_nodes: &index.waypoint_nodes,
    }
}
