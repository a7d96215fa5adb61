//! The fewest regions and passages.

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;

use super::{Homes, compact};
use crate::{Fact, Name, Passage, Precondition, Puzzle, PuzzleControl, RegionId, Tools};

fn is_free(way: &Passage) -> bool {
    way.needs == Precondition::default()
        && !way.bare_handed
        && !way.is_doorway
        && way.event.is_none()
        && way.dash.is_none()
}

/// The regions that players start in, and those that the goal names.
fn fixed(puzzle: &Puzzle) -> impl Iterator<Item = RegionId> {
    let named = puzzle.goal.places.facts().into_iter().filter_map(|fact| match fact {
        Fact::At(_, region) | Fact::BoxAt(_, region) => Some(region),
        _ => None,
    });
    puzzle.players.iter().map(|player| player.region).chain(named)
}

fn graph_of<'a>(regions: usize, ways: impl Iterator<Item = &'a Passage>) -> DiGraph<(), ()> {
    let mut graph = DiGraph::new();
    (0..regions).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(ways.map(|way| (way.from as u32, way.to as u32)));
    graph
}

/// Joins the regions between which players go to and fro freely, and drops those that nothing leads to.
pub fn merge(puzzle: &mut Puzzle, homes: &mut Homes) {
    let count = puzzle.regions.len();
    let all = graph_of(count, puzzle.passages.iter());
    let mut search = Dfs::empty(&all);
    for start in puzzle.players.iter().map(|player| player.region) {
        search.move_to(NodeIndex::new(start));
        while search.next(&all).is_some() {}
    }
    // A box at the foot of a wall is in reach from its top.
    let feet = puzzle.passages.iter().filter(|way| !way.on_boxes.is_empty() && search.discovered[way.to]);
    let others = fixed(puzzle).chain(feet.map(|way| way.from)).collect_vec();
    search.discovered.extend(others);
    let mut groups = kosaraju_scc(&graph_of(count, puzzle.passages.iter().filter(|way| is_free(way))));
    groups.retain(|group| group.iter().any(|region| search.discovered[region.index()]));
    groups.sort_by_cached_key(|group| group.iter().min().copied());
    let mut new = vec![None; count];
    for (index, group) in groups.iter().enumerate() {
        group.iter().for_each(|region| new[region.index()] = Some(index));
    }
    renumber(puzzle, &new, homes);
    drop_needless(puzzle);
}

/// Gives each region its new index, and leaves them without names.
pub fn renumber(puzzle: &mut Puzzle, new: &Homes, homes: &mut Homes) {
    let moves = |region: &mut RegionId| new[*region].map(|home| *region = home).is_some();
    puzzle.regions = vec![Name::default(); new.iter().flatten().max().map_or(0, |last| last + 1)];
    puzzle.passages.retain_mut(|way| moves(&mut way.from) && moves(&mut way.to));
    puzzle.controls.retain_mut(|control| moves(&mut control.region));
    puzzle.plates.retain_mut(|plate| moves(&mut plate.region));
    puzzle.players.iter_mut().for_each(|player| _ = moves(&mut player.region));
    let boxes = puzzle.boxes.iter_mut().map(|load| &mut load.region);
    let places = boxes.chain(puzzle.weapons.iter_mut().map(|weapon| &mut weapon.region)).chain(homes);
    places.for_each(|place| *place = place.and_then(|region| new[region]));
    puzzle.goal.places = puzzle.goal.places.renamed(&|fact| match fact {
        Fact::At(player, region) => Fact::At(player, new[region].unwrap_or_default()),
        Fact::BoxAt(load, region) => Fact::BoxAt(load, new[region].unwrap_or_default()),
        other => other,
    });
}

/// Of items with one key, keeps those that no other makes needless.
fn keep_best<T, Key: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> Key, outdoes: impl Fn(&T, &T) -> bool) {
    items.sort_by_cached_key(&key);
    let mut best: Vec<T> = Vec::new();
    for (_, group) in &std::mem::take(items).into_iter().chunk_by(&key) {
        for item in group {
            if !best.iter().any(|other| outdoes(other, &item)) {
                best.retain(|other| !outdoes(&item, other));
                best.push(item);
            }
        }
        items.append(&mut best);
    }
}

fn drop_needless(puzzle: &mut Puzzle) {
    puzzle.passages.retain(|way| way.from != way.to || way.event.is_some());
    // The plainest move comes first, and so names the passage.
    puzzle.passages.sort_by_key(|way| way.kind);
    keep_best(
        &mut puzzle.passages,
        |way| (way.from, way.to, way.event),
        |one, other| {
            let takes_boxes =
                !other.on_boxes.is_empty() && other.on_boxes.iter().all(|load| one.on_boxes.contains(load));
            other.needs.imply(&one.needs)
                && (other.bare_handed || !one.bare_handed)
                && (other.is_doorway || !one.is_doorway || !is_free(other))
                && (one.dash.is_none() || one.dash == other.dash)
                && (one.on_boxes.is_empty() || takes_boxes)
        },
    );
    let rank = |name: &Name| (name.symbol.starts_with("trigger"), name.symbol.len(), name.symbol.clone());
    keep_best(
        &mut puzzle.controls,
        |control| (rank(&control.name), control.region),
        |one, other| {
            let is_alike = puzzle.events[one.event] == puzzle.events[other.event];
            is_alike && other.needs.imply(&one.needs) && [Tools::NONE, other.tool].contains(&one.tool)
        },
    );
    keep_best(
        &mut puzzle.plates,
        |plate| (rank(&plate.name), plate.region),
        |one, other| other.needs.imply(&one.needs),
    );
}

/// Replaces each empty region that players only pass through, such as a ledge, a doorway or the inside of a
/// trigger, with passages from before it to behind it.
pub fn bypass(puzzle: &mut Puzzle, mut stays: Vec<bool>, homes: &mut Homes) {
    let things =
        puzzle.boxes.iter().map(|load| load.region).chain(puzzle.weapons.iter().map(|weapon| weapon.region));
    let plates = puzzle.plates.iter().map(|plate| plate.region);
    fixed(puzzle).chain(things.flatten()).chain(plates).for_each(|region| stays[region] = true);
    let (mut entrances, mut exits, mut controls) = (Vec::new(), Vec::new(), vec![Vec::new(); stays.len()]);
    [&mut entrances, &mut exits].into_iter().for_each(|lists| lists.resize(stays.len(), Vec::new()));
    for way in &puzzle.passages {
        entrances[way.to].push(way);
        exits[way.from].push(way);
    }
    puzzle.controls.iter().for_each(|control| controls[control.region].push(control));

    let (mut goes, mut ways, mut presses) = (vec![false; stays.len()], Vec::new(), Vec::new());
    for region in 0..stays.len() {
        if stays[region] || !is_thoroughfare(&entrances[region], &exits[region], &controls[region]) {
            continue;
        }
        goes[region] = true;
        for (entrance, exit) in entrances[region].iter().cartesian_product(&exits[region]) {
            // Their passages are changing, so the neighbours wait for the next round.
            (stays[entrance.from], stays[exit.to]) = (true, true);
            let needs = exit.needs.tests.iter().fold(entrance.needs.clone(), Precondition::and);
            match controls[region].iter().find(|control| Some(control.event) == entrance.event) {
                Some(control)
                    if entrance.from == exit.to
                        && entrance.dash.is_none()
                        && entrance.on_boxes.is_empty() =>
                {
                    presses.push(PuzzleControl { region: exit.to, needs, ..(*control).clone() });
                }
                _ => {
                    let (bare_handed, kind) =
                        (entrance.bare_handed || exit.bare_handed, entrance.kind.max(exit.kind));
                    ways.push(Passage { to: exit.to, needs, bare_handed, kind, ..(*entrance).clone() });
                }
            }
        }
    }
    puzzle.passages.extend(ways);
    puzzle.controls.extend(presses);
    renumber(puzzle, &compact(&mut goes, |_, goes| !goes), homes);
}

fn is_thoroughfare(entrances: &[&Passage], exits: &[&Passage], controls: &[&PuzzleControl]) -> bool {
    const MOST_PAIRS: usize = 64;
    let is_plain = |way: &&Passage| way.event.is_none() && way.dash.is_none() && way.on_boxes.is_empty();
    let neighbours = entrances.iter().map(|way| way.from).chain(exits.iter().map(|way| way.to));
    let is_doorway = entrances.iter().all(is_plain)
        && entrances.iter().chain(exits).map(|way| &way.needs).all_equal()
        && !neighbours.clone().all_equal();
    let is_ledge = exits.iter().all(|way| way.needs == Precondition::default() && !way.is_doorway)
        && (entrances.iter().all(|way| way.on_boxes.is_empty()) || neighbours.clone().all_equal());
    let is_tripwire = |control: &&PuzzleControl| entrances.iter().any(|way| way.event == Some(control.event));
    (1..=MOST_PAIRS).contains(&(entrances.len() * exits.len()))
        && exits.iter().all(is_plain)
        && controls.iter().all(is_tripwire)
        && (is_doorway || is_ledge)
}
