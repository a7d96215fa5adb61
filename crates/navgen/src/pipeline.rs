//! The pipeline, from the input to the sealed level.

use waysmith_level::{EdgeMove, GraphEdge, GraphNode, Level, WaypointGraph, WaypointId};
use xxhash_rust::xxh3::Xxh3;

use crate::anchors::ResolvedConfig;
use crate::error::GenerateError;
use crate::input::GenerateInput;
use crate::level_build::LevelBuild;
use crate::stage::Stage;
use crate::{edits, hints, mode, sight};

/// Generates the level, on the current rayon pool. The result does not depend on the pool's size.
/// `on_stage` is called as each stage begins.
pub fn generate(input: GenerateInput, on_stage: &mut dyn FnMut(Stage)) -> Result<Level, GenerateError> {
    generate_with_base(input, &WaypointGraph::default(), on_stage).map(|(level, _)| level)
}

/// Generates the level as [`generate`] does, but keeps the nodes, flags and edges of the `base` graph wherever
/// a player can use them. Also returns the waypoint that each node of `base` became, if any.
pub fn generate_with_base(
    input: GenerateInput,
    base: &WaypointGraph,
    on_stage: &mut dyn FnMut(Stage),
) -> Result<(Level, Vec<Option<WaypointId>>), GenerateError> {
    on_stage(Stage::Collision);
    let mut map_world = input.unedited_map_world()?;
    let config = ResolvedConfig::new(&map_world, input)?;
    let mut build = LevelBuild::generate(input, &map_world, &config, base, on_stage)?;

    on_stage(Stage::Sight);
    let has_edits = !input.config.edits.is_empty();
    let world = map_world.world();
    let eyes = sight::eyes(world, &build.level.waypoints);
    let areas_and_mesh = || {
        build.assign_areas(&config.areas, input.profile);
        // Edits change the floor, and build the mesh themselves.
        if !has_edits {
            build.build_nav_mesh(&map_world);
        }
    };
    let ((), sight) = rayon::join(areas_and_mesh, || sight::table(world, &eyes));
    build.level.sight = sight;
    hints::add(&mut build.level, &map_world);
    if has_edits {
        build = edits::apply(input, &mut map_world, &config, build)?;
    }
    mode::add(&mut build.level, &map_world);

    let imported = build.imported_waypoints(base);
    let mut fingerprint = input.fingerprint();
    if !base.nodes.is_empty() {
        fingerprint += &format!("+{:08x}", graph_hash(base));
    }
    build.level.set_fingerprint(&fingerprint);
    Ok((build.level, imported))
}

/// A hash of a graph's values. It is the same on every platform, and no Rust name is part of it.
fn graph_hash(graph: &WaypointGraph) -> u32 {
    let mut hasher = Xxh3::new();
    let mut write = |words: &[u32]| {
        for word in words {
            hasher.update(&word.to_le_bytes());
        }
    };
    write(&[graph.nodes.len() as u32]);
    for GraphNode { id, feet, flags, aim, radius, objective: _ } in &graph.nodes {
        write(&[*id, radius.to_bits(), flags.iter().fold(0, |bits, flag| bits | 1 << *flag as u32)]);
        write(&feet.to_array().map(f32::to_bits));
        write(&aim.map_or([u32::MAX; 2], |aim| aim.0.map(f32::to_bits)));
    }
    for GraphEdge { ends, motion } in &graph.edges {
        let EdgeMove {
            jump_at,
            jumps_twice,
            crouches,
            sprints,
            stops_first,
            climbs_ladder,
            climbs_box,
            rides_lift,
            is_off_mesh: _,
            passes_door,
            breaks,
            hurts,
            is_dark,
        } = *motion;
        write(&ends.map(|end| end as u32));
        write(&[jump_at.map_or(u32::MAX, f32::to_bits)]);
        write(&[jumps_twice, crouches, sprints, stops_first, climbs_ladder, climbs_box].map(u32::from));
        write(&[rides_lift, passes_door, breaks, hurts, is_dark].map(u32::from));
    }
    hasher.digest() as u32
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use waysmith_level::NodeFlag;

    use super::*;

    #[test]
    fn a_base_graph_has_another_hash_after_any_change() {
        let graph = WaypointGraph {
            nodes: vec![GraphNode::default(), GraphNode { id: 1, feet: Vec3::X, ..GraphNode::default() }],
            edges: vec![GraphEdge { ends: [0, 1], motion: EdgeMove::default() }],
        };
        let changes: [fn(&mut WaypointGraph); 5] = [
            |graph| graph.nodes[1].feet.z = 0.5,
            |graph| graph.nodes[0].flags = [NodeFlag::Stop].into(),
            |graph| graph.edges[0].ends.reverse(),
            |graph| graph.edges[0].motion.jump_at = Some(0.0),
            |graph| graph.edges[0].motion.crouches = true,
        ];
        for change in changes {
            let mut changed = graph.clone();
            change(&mut changed);
            assert_ne!(graph_hash(&changed), graph_hash(&graph), "{changed:?}");
        }
    }
}
