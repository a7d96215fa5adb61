//! Runs the stages of the extraction.

use std::collections::BTreeSet;

use miette::Diagnostic;
use thiserror::Error;
use waysmith_level::Level;
use waysmith_planner::{Name, Puzzle, RegionId, RegionMap, Tools, reduce, renumber_regions};

use super::builder::PuzzleBuilder;
use super::causal_graph::{CausalGraph, DeviceSet};
use super::doubts::{Doubt, list_doubts};
use super::options::{ExtractOptions, Optimism};
use super::place_graph::PlaceGraph;
use super::tables::IoTables;
use super::timed_runs::{find_missed_rides, find_timed_runs};
use super::{fates, initial_state, names, personal, races};

#[derive(Debug, Error, Diagnostic)]
#[error("the level has no spawn")]
#[diagnostic(help("add one to the map, or give `starts` in its MAP.toml"))]
pub struct NoStart;

/// A level's puzzle, and how the two correspond.
#[derive(Clone, Debug)]
pub struct LevelPuzzle {
    /// If the level has no goal, the puzzle's goal always holds.
    pub puzzle: Puzzle,
    /// The region of each waypoint, or `None` if it is out of reach or only passed through.
    pub waypoint_regions: Vec<Option<RegionId>>,
    /// The index of the waypoint at which each player starts.
    pub(crate) starts: Vec<usize>,
    /// For each area, the region that has most of its waypoints.
    main_regions: Vec<Option<RegionId>>,
    pub doubts: Vec<Doubt>,
}

impl LevelPuzzle {
    pub fn of(level: &Level, options: ExtractOptions) -> Result<Self, NoStart> {
        let starts =
            initial_state::start_points(level, options.players.unwrap_or(level.players.count as usize));
        if starts.is_empty() {
            return Err(NoStart);
        }
        let optimism = options.optimism;
        let is_armed = initial_state::starting_tools(level, optimism).has(Tools::BREAKING)
            && !personal::may_be_disarmed(level);
        let causal_graph = CausalGraph::new(level, is_armed, optimism);
        let mut places = PlaceGraph::new(&causal_graph, &starts);
        personal::require_weapon_devices(level, &mut places, starts.len(), optimism);
        // A trigger holds at most all players, the boxes that start in it, and one more.
        let max_occupants =
            starts.len() + level.boxes.iter().filter(|it| !it.starts_in.is_empty()).count() + 1;
        let tabulate = |places: &PlaceGraph, lasting_states| {
            let mut tables = IoTables::new(
                &causal_graph,
                &places.stimuli,
                &places.initial_stimulus,
                max_occupants,
                &lasting_states,
            );
            races::note_possible_races(&causal_graph, places, &mut tables, starts.len());
            tables
        };
        let mut tables = tabulate(&places, BTreeSet::new());
        let mut doubts = list_doubts(&causal_graph, &tables);
        let by_name =
            if starts.len() > 1 { personal::depending_on_names(&causal_graph) } else { DeviceSet::new() };
        doubts.extend(by_name.iter().map(|device| Doubt {
            entity: names::describe_entity(&level.devices[device.index()].label),
            cause: "it depends on a player's name or damage filter, which is followed for one player only",
            affects: vec![*device],
            device: Some(*device),
        }));
        if optimism == Optimism::Pessimistic {
            places.edges.retain(|edge| edge.requirements.iter().all(|it| !by_name.contains(&it.device)));
        }
        let fateful =
            BTreeSet::from_iter(fates::fateful_devices(level).flat_map(|it| places.stimuli.resetting(it)));
        let tagged_controls = places.controls.len();
        places.turn_triggers_into_controls(|event| {
            tables.only_opens_window(event) && !fateful.contains(&event)
        });
        if optimism == Optimism::Pessimistic {
            let races = races::add_events(&causal_graph, &mut places, tagged_controls, &tables, starts.len());
            if !races.is_empty() {
                tables = tabulate(&places, BTreeSet::new());
                places
                    .controls
                    .extend(races.into_iter().filter(|race| tables.decisive_races.contains(&race.event)));
            }
        }
        let start_places = Vec::from_iter(starts.iter().map(|start| start.waypoint));
        let mut runs = find_timed_runs(level, &places, &tables, &start_places, optimism);
        let (mut unconstrained, mut missed_rides) = (DeviceSet::new(), BTreeSet::new());
        if optimism == Optimism::Optimistic {
            // A transient state that some run can use is taken to stay available, so the runs themselves are
            // not needed.
            missed_rides = find_missed_rides(&runs, &tables);
            tables = tabulate(&places, runs.drain(..).flat_map(|run| run.transient_states).collect());
            let further_doubts = list_doubts(&causal_graph, &tables);
            unconstrained.extend(doubts.iter().chain(&further_doubts).flat_map(|doubt| &doubt.affects));
        }

        let mut puzzle = initial_state::players_and_items(level, &starts, optimism);
        puzzle.name = names::to_symbol(&format!("map {}", level.map));
        let builder =
            PuzzleBuilder { causal_graph: &causal_graph, tables: &tables, unconstrained, missed_rides };
        builder.add_steps(&mut puzzle, &places, &runs);
        builder.add_variables(&mut puzzle, &runs);
        fates::split_steps(level, &places, &tables, optimism, &mut puzzle);
        builder.place_boxes(&mut puzzle);
        let starts = puzzle.players.iter().map(|player| player.region).collect();
        builder.add_goal(&mut puzzle);
        if options.sets_goal_apart {
            set_goal_apart(level, &mut puzzle, &places.waypoints);
        }
        let (mut puzzle, mut region_map) = reduce_with_ladders(level, puzzle, options);
        name_regions(level, &mut puzzle, &mut region_map, &places.waypoints);
        names::label_objects(level, &mut puzzle);
        region_map.truncate(level.waypoints.len());
        Ok(Self {
            puzzle,
            starts,
            main_regions: names::main_regions(level, &region_map),
            waypoint_regions: region_map,
            doubts,
        })
    }

    /// The name of the region that has most of an area. An unreachable area is given a new, isolated region.
    pub fn region_for(&mut self, level: &Level, area: usize) -> &Name {
        let regions = &mut self.puzzle.regions;
        let region = *self.main_regions[area].get_or_insert_with(|| {
            let mut taken = regions.iter().map(|region| (region.symbol.clone(), 1)).collect();
            regions.push(Name::plain(names::area_symbol(&mut taken, &level.areas[area].name)));
            regions.len() - 1
        });
        &regions[region]
    }
}

/// Marks the passages into and out of the goal as doorways, so that reduction merges nothing with it.
fn set_goal_apart(level: &Level, puzzle: &mut Puzzle, place_waypoints: &[usize]) {
    let Some(goal) = level.goal.as_ref().and_then(|goal| goal.waypoint) else { return };
    let is_in_goal_area =
        |place: usize| level.waypoints[place_waypoints[place]].area == level.waypoint(goal).area;
    let all_start_there = puzzle.players.iter().all(|player| is_in_goal_area(player.region));
    let is_goal = |place: usize| {
        if all_start_there { place_waypoints[place] == goal.index() } else { is_in_goal_area(place) }
    };
    for passage in &mut puzzle.passages {
        passage.is_doorway |= is_goal(passage.from) != is_goal(passage.to);
    }
}

/// Ladders, water and teleports separate regions only because no box can be carried along them. So the puzzle
/// is first reduced without that restriction, and reduced again with it if any box turns out to matter.
fn reduce_with_ladders(level: &Level, mut unreduced: Puzzle, options: ExtractOptions) -> (Puzzle, RegionMap) {
    let protected_regions = |region_map: &RegionMap, count: usize| {
        let mut is_protected = vec![options.keeps_regions; count];
        for region in names::main_regions(level, region_map).into_iter().flatten() {
            is_protected[region] = true;
        }
        is_protected
    };
    let mut relaxed = unreduced.clone();
    for passage in &mut relaxed.passages {
        passage.bare_handed = !passage.on_boxes.is_empty();
    }
    let region_map = reduce(&mut relaxed, options.keeps_boxes, protected_regions);
    if relaxed.boxes.is_empty() {
        return (relaxed, region_map);
    }
    let region_map = reduce(&mut unreduced, options.keeps_boxes, protected_regions);
    (unreduced, region_map)
}

/// Names the regions after their areas, and puts them in the order of those.
fn name_regions(level: &Level, puzzle: &mut Puzzle, region_map: &mut RegionMap, place_waypoints: &[usize]) {
    let named = names::region_names(level, place_waypoints, region_map, puzzle.regions.len());
    let mut new_ids = vec![None; named.len()];
    for (id, (region, _)) in named.iter().enumerate() {
        new_ids[*region] = Some(id);
    }
    renumber_regions(puzzle, &new_ids, region_map);
    puzzle.regions = named.into_iter().map(|(_, name)| name).collect();
}
