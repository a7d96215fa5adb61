//! Reducing regions and passages: merging strongly connected components, removing dominated steps, and
//! contracting the regions that players only pass through.

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;

use super::filter::compact;
use crate::model::{Fact, Name, Passage, Precondition, Puzzle, PuzzleControl, RegionId, Tools};

/// A region with more pairs of an entrance and an exit is not contracted.
const MAX_SHORTCUTS: usize = 64;

/// For each old region, the new region that it is part of, or `None` if it was removed.
pub type RegionMap = Vec<Option<RegionId>>;

fn is_free(passage: &Passage) -> bool {
    passage.precondition == Precondition::default()
        && !passage.bare_handed
        && !passage.is_doorway
        && passage.event.is_none()
        && passage.timed_run.is_none()
}

/// The regions that players start in or that the goal names.
fn required_regions(puzzle: &Puzzle) -> impl Iterator<Item = RegionId> {
    let in_goal = puzzle.goal.formula.facts().into_iter().filter_map(|fact| match fact {
        Fact::At(_, region) | Fact::BoxAt(_, region) => Some(region),
        _ => None,
    });
    puzzle.players.iter().map(|player| player.region).chain(in_goal)
}

fn region_graph<'a>(regions: usize, passages: impl Iterator<Item = &'a Passage>) -> DiGraph<(), ()> {
    let mut graph = DiGraph::new();
    for _ in 0..regions {
        graph.add_node(());
    }
    graph.extend_with_edges(passages.map(|passage| (passage.from as u32, passage.to as u32)));
    graph
}

/// Merges each strongly connected component of the free passages into one region, and drops unreachable
/// regions.
pub fn merge(puzzle: &mut Puzzle, region_map: &mut RegionMap) {
    let count = puzzle.regions.len();
    let graph = region_graph(count, puzzle.passages.iter());
    let mut search = Dfs::empty(&graph);
    for player in &puzzle.players {
        search.move_to(NodeIndex::new(player.region));
        while search.next(&graph).is_some() {}
    }
    let mut is_kept = search.discovered;
    // A box at the foot of a wall is in reach from its top.
    let climbs = puzzle.passages.iter().filter(|passage| !passage.on_boxes.is_empty() && is_kept[passage.to]);
    let also_kept = required_regions(puzzle).chain(climbs.map(|climb| climb.from)).collect_vec();
    is_kept.extend(also_kept);

    let free_passages = puzzle.passages.iter().filter(|passage| is_free(passage));
    let mut components = kosaraju_scc(&region_graph(count, free_passages));
    components.retain(|component| component.iter().any(|region| is_kept[region.index()]));
    components.sort_by_cached_key(|component| component.iter().min().copied());
    let mut new_ids = vec![None; count];
    for (id, component) in components.iter().enumerate() {
        for region in component {
            new_ids[region.index()] = Some(id);
        }
    }
    renumber_regions(puzzle, &new_ids, region_map);
    drop_dominated_steps(puzzle);
}

/// Gives each region its new id, in the puzzle and in `region_map`, and drops what lay in a removed region.
/// The regions are left without names.
pub fn renumber_regions(puzzle: &mut Puzzle, new_ids: &RegionMap, region_map: &mut RegionMap) {
    // Returns whether the region still exists.
    let renumber = |region: &mut RegionId| {
        let Some(id) = new_ids[*region] else { return false };
        *region = id;
        true
    };
    puzzle.regions = vec![Name::default(); new_ids.iter().flatten().max().map_or(0, |last| last + 1)];
    puzzle.passages.retain_mut(|passage| renumber(&mut passage.from) && renumber(&mut passage.to));
    puzzle.controls.retain_mut(|control| {
        let mut partners = control.lead_up.iter_mut().filter_map(|press| press.partner.as_mut());
        renumber(&mut control.region) && partners.all(renumber)
    });
    puzzle.plates.retain_mut(|plate| renumber(&mut plate.region));
    for player in &mut puzzle.players {
        renumber(&mut player.region);
    }
    let boxes = puzzle.boxes.iter_mut().map(|start| &mut start.region);
    let weapons = puzzle.weapons.iter_mut().map(|weapon| &mut weapon.region);
    for region in boxes.chain(weapons).chain(region_map) {
        *region = region.and_then(|old| new_ids[old]);
    }
    puzzle.goal.formula = puzzle.goal.formula.map_sorted(&|fact| match fact {
        Fact::At(player, region) => Fact::At(player, new_ids[region].unwrap_or_default()),
        Fact::BoxAt(box_id, region) => Fact::BoxAt(box_id, new_ids[region].unwrap_or_default()),
        other => other,
    });
}

/// Sorts the items by key, and keeps those that no other item with the same key dominates. Of two that
/// dominate each other, the earlier stays.
fn keep_undominated<T, Key: Ord>(
    items: &mut Vec<T>,
    key: impl Fn(&T) -> Key,
    dominates: impl Fn(&T, &T) -> bool,
) {
    items.sort_by_cached_key(&key);
    let mut kept: Vec<T> = Vec::new();
    for (_, group) in &std::mem::take(items).into_iter().chunk_by(&key) {
        for item in group {
            if !kept.iter().any(|other| dominates(other, &item)) {
                kept.retain(|other| !dominates(&item, other));
                kept.push(item);
            }
        }
        items.append(&mut kept);
    }
}

/// Whether `one` can be taken whenever the parallel passage `other` can.
fn passage_dominates(one: &Passage, other: &Passage) -> bool {
    let accepts_its_boxes =
        !other.on_boxes.is_empty() && other.on_boxes.iter().all(|box_id| one.on_boxes.contains(box_id));
    other.precondition.implies(&one.precondition)
        && (other.bare_handed || !one.bare_handed)
        && (other.is_doorway || !one.is_doorway || !is_free(other))
        && (one.timed_run.is_none() || one.timed_run == other.timed_run)
        && (one.on_boxes.is_empty() || accepts_its_boxes)
}

fn drop_dominated_steps(puzzle: &mut Puzzle) {
    puzzle.passages.retain(|passage| passage.from != passage.to || passage.event.is_some());
    // The simplest move comes first, so that it is the one that is kept.
    puzzle.passages.sort_by_key(|passage| passage.kind);
    keep_undominated(
        &mut puzzle.passages,
        |passage| (passage.from, passage.to, passage.event),
        passage_dominates,
    );
    // Buttons come before triggers, and `button9` before `button10`.
    let rank = |name: &Name| (name.is_trigger(), name.symbol.len(), name.symbol.clone());
    keep_undominated(
        &mut puzzle.controls,
        |control| (rank(&control.name), control.region),
        |one, other| {
            puzzle.events[one.event] == puzzle.events[other.event]
                && other.precondition.implies(&one.precondition)
                && [Tools::NONE, other.tool].contains(&one.tool)
                && (one.partner_regions().next().is_none()
                    || one.partner_regions().eq(other.partner_regions()))
                && one.lead_up.len() <= other.lead_up.len()
        },
    );
    keep_undominated(
        &mut puzzle.plates,
        |plate| (rank(&plate.name), plate.region),
        |one, other| other.precondition.implies(&one.precondition),
    );
}

/// What touches one region.
#[derive(Clone, Default)]
struct RegionSteps<'a> {
    entrances: Vec<&'a Passage>,
    exits: Vec<&'a Passage>,
    controls: Vec<&'a PuzzleControl>,
}

impl RegionSteps<'_> {
    /// Whether every visit to the region can be replaced by one step from a neighbour to a neighbour.
    fn is_contractible(&self) -> bool {
        let Self { entrances, exits, controls } = self;
        let is_plain = |passage: &&Passage| {
            passage.event.is_none() && passage.timed_run.is_none() && passage.on_boxes.is_empty()
        };
        let has_one_neighbour = entrances
            .iter()
            .map(|entrance| entrance.from)
            .chain(exits.iter().map(|exit| exit.to))
            .all_equal();
        let is_doorway = entrances.iter().all(is_plain)
            && entrances.iter().chain(exits).map(|passage| &passage.precondition).all_equal()
            && !has_one_neighbour;
        let is_ledge =
            exits.iter().all(|exit| exit.precondition == Precondition::default() && !exit.is_doorway)
                && (entrances.iter().all(|entrance| entrance.on_boxes.is_empty()) || has_one_neighbour);
        let fires_on_entry =
            |control: &&PuzzleControl| entrances.iter().any(|entrance| entrance.event == Some(control.event));
        (1..=MAX_SHORTCUTS).contains(&(entrances.len() * exits.len()))
            && exits.iter().all(is_plain)
            && controls.iter().all(fires_on_entry)
            && (is_doorway || is_ledge)
    }
}

/// Replaces each empty region that players only pass through, such as a ledge, a doorway or the inside of a
/// trigger, with a shortcut for each pair of an entrance and an exit.
pub fn contract(puzzle: &mut Puzzle, mut is_protected: Vec<bool>, region_map: &mut RegionMap) {
    let occupied = (puzzle.boxes.iter().filter_map(|start| start.region))
        .chain(puzzle.weapons.iter().filter_map(|weapon| weapon.region))
        .chain(puzzle.plates.iter().map(|plate| plate.region))
        .chain(puzzle.controls.iter().flat_map(PuzzleControl::partner_regions));
    for region in required_regions(puzzle).chain(occupied) {
        is_protected[region] = true;
    }
    let mut regions = vec![RegionSteps::default(); is_protected.len()];
    for passage in &puzzle.passages {
        regions[passage.to].entrances.push(passage);
        regions[passage.from].exits.push(passage);
    }
    for control in &puzzle.controls {
        regions[control.region].controls.push(control);
    }

    let mut is_removed = vec![false; regions.len()];
    let (mut shortcuts, mut moved_controls) = (Vec::new(), Vec::new());
    for (region, steps) in regions.iter().enumerate() {
        if is_protected[region] || !steps.is_contractible() {
            continue;
        }
        is_removed[region] = true;
        for (&entrance, &exit) in steps.entrances.iter().cartesian_product(&steps.exits) {
            // The neighbours' passages are changing, so they wait for the next round.
            is_protected[entrance.from] = true;
            is_protected[exit.to] = true;
            let precondition =
                exit.precondition.conditions.iter().fold(entrance.precondition.clone(), Precondition::and);
            let is_round_trip =
                entrance.from == exit.to && entrance.timed_run.is_none() && entrance.on_boxes.is_empty();
            let trigger = steps.controls.iter().find(|control| Some(control.event) == entrance.event);
            if is_round_trip && let Some(&trigger) = trigger {
                // Stepping into a trigger and back out is like pressing a button.
                moved_controls.push(PuzzleControl { region: exit.to, precondition, ..trigger.clone() });
            } else {
                shortcuts.push(Passage {
                    to: exit.to,
                    precondition,
                    bare_handed: entrance.bare_handed || exit.bare_handed,
                    kind: entrance.kind.max(exit.kind),
                    ..entrance.clone()
                });
            }
        }
    }
    puzzle.passages.extend(shortcuts);
    puzzle.controls.extend(moved_controls);
    renumber_regions(puzzle, &compact(&mut is_removed, |_, is_removed| !is_removed), region_map);
}
