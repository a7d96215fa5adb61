//! Telling when two wirings are one puzzle under other names: a layout is a coloured graph, a wiring adds
//! edges to it, and the two graphs are isomorphic.

use petgraph::algo::is_isomorphic_matching;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;
use waysmith_planner::{Fact, Formula, Precondition, Puzzle};
use xxhash_rust::xxh3::xxh3_64;

use super::{PuzzleLayout, Wiring};

/// Enough to take in what a wiring joins: a button, its doors, and their other buttons.
const ROUNDS_FOR_A_WIRING: usize = 3;

#[derive(Default)]
pub struct Shape {
    /// Nodes that a symmetry may swap have one colour.
    colours: Vec<u64>,
    edges: Vec<(usize, usize)>,
    buttons: Vec<usize>,
    doors: Vec<usize>,
}

/// The same on every platform.
fn mixed(a: u64, b: u64) -> u64 {
    xxh3_64([a, b].map(u64::to_le_bytes).as_flattened())
}

/// Each colour takes in those of its neighbours.
fn refined(colours: &[u64], edges: impl Iterator<Item = (usize, usize)>) -> Vec<u64> {
    let mut sums = vec![0u64; colours.len()];
    for (from, to) in edges {
        sums[from] = sums[from].wrapping_add(colours[to]);
        sums[to] = sums[to].wrapping_add(colours[from].rotate_left(29));
    }
    colours.iter().zip(sums).map(|(colour, sum)| mixed(*colour, sum)).collect()
}

fn kinds(colours: &[u64]) -> usize {
    FxHashSet::from_iter(colours).len()
}

/// The nodes of what a puzzle's steps refer to.
struct Nodes {
    regions: Vec<usize>,
    variables: Vec<usize>,
    /// For each variable that a wiring flips, the value in which it is open.
    open: Vec<Option<usize>>,
}

impl Shape {
    pub fn of(layout: &PuzzleLayout) -> Self {
        let (puzzle, mut shape) = (layout.puzzle(), Self::default());
        let mut open = vec![None; puzzle.variables.len()];
        layout.variables.iter().for_each(|(variable, value)| open[*variable] = Some(*value));
        let rewired = FxHashSet::from_iter(layout.events.iter().flatten());
        let others = puzzle.events.iter().enumerate().filter(|(event, _)| !rewired.contains(event));
        let touched = others
            .flat_map(|(_, event)| event)
            .flat_map(|change| change.reads.iter().map(|(read, _)| *read).chain([change.variable]));
        let fixed = FxHashSet::from_iter(touched.chain(puzzle.goal.tests.iter().map(|test| test.variable)));
        let is_fixed = |variable: usize| open[variable].is_none() || fixed.contains(&variable);
        let variables = (0..open.len())
            .map(|it| shape.node(format!("variable {:?}", is_fixed(it).then_some(it)), &[]))
            .collect();
        let regions = puzzle.regions.iter().map(|_| shape.node("region".into(), &[])).collect();
        let nodes = Nodes { regions, variables, open };
        shape.doors = layout.variables.iter().map(|(variable, _)| nodes.variables[*variable]).collect();
        shape.buttons = layout.buttons.iter().map(|_| shape.node("button".into(), &[])).collect();
        let boxes = shape.add_things(puzzle, &nodes);
        for way in &puzzle.passages {
            let label = format!("passage {:?}", (way.bare_handed, way.dash, way.event));
            let node = shape.step(label, way.from, &way.needs, &nodes);
            shape.edges.extend(
                way.on_boxes.iter().map(|load| (node, boxes[*load])).chain([(node, nodes.regions[way.to])]),
            );
        }
        for control in &puzzle.controls {
            let button = layout.events.iter().position(|events| events.contains(&control.event));
            let label = format!("control {:?}", (control.tool, button.is_none().then_some(control.event)));
            let node = shape.step(label, control.region, &control.needs, &nodes);
            shape.edges.extend(button.map(|button| (node, shape.buttons[button])));
        }
        for plate in &puzzle.plates {
            shape.step(plate.name.symbol.clone(), plate.region, &plate.needs, &nodes);
        }
        loop {
            let finer = refined(&shape.colours, shape.edges.iter().copied());
            if kinds(&std::mem::replace(&mut shape.colours, finer)) == kinds(&shape.colours) {
                return shape;
            }
        }
    }

    fn node(&mut self, label: String, parents: &[usize]) -> usize {
        self.edges.extend(parents.iter().map(|parent| (*parent, self.colours.len())));
        self.colours.push(xxh3_64(label.as_bytes()));
        self.colours.len() - 1
    }

    fn step(&mut self, label: String, region: usize, needs: &Precondition, nodes: &Nodes) -> usize {
        let step = self.node(format!("{label} {:?}", needs.team), &[nodes.regions[region]]);
        for test in &needs.tests {
            let values = test
                .values
                .iter()
                .map(|value| nodes.open[test.variable].map_or(*value, |open| (open == *value).into()));
            self.node(format!("test {:?}", Vec::from_iter(values)), &[step, nodes.variables[test.variable]]);
        }
        step
    }

    /// Also the goal. Returns the nodes of the boxes.
    fn add_things(&mut self, puzzle: &Puzzle, nodes: &Nodes) -> Vec<usize> {
        let mut thing = |label: String, region: Option<usize>| {
            self.node(label, region.map(|it| nodes.regions[it]).as_slice())
        };
        let boxes =
            Vec::from_iter(puzzle.boxes.iter().map(|it| thing(format!("box {:?}", it.tool), it.region)));
        let weapons = Vec::from_iter(
            puzzle.weapons.iter().map(|it| thing(format!("weapon {:?}", it.tools), it.region)),
        );
        let has_teams = puzzle.all_needs().any(|needs| needs.team.is_some());
        let players = puzzle.players.iter().map(|it| {
            thing(
                format!("player {:?}", (it.team.filter(|_| has_teams), puzzle.tools_of(it))),
                Some(it.region),
            )
        });
        let players = Vec::from_iter(players);
        self.edges.extend(
            puzzle.players.iter().zip(&players).filter_map(|(it, node)| Some((*node, boxes[it.carries?]))),
        );
        let mut open = vec![(&puzzle.goal.places, None)];
        while let Some((formula, parent)) = open.pop() {
            let (label, mut parents) = match formula {
                Formula::All(_) => ("all", vec![]),
                Formula::Any(_) => ("any", vec![]),
                Formula::Is(fact) | Formula::Not(fact) => match *fact {
                    Fact::At(player, region) => ("at", vec![players[player], nodes.regions[region]]),
                    Fact::BoxAt(load, region) => ("box-at", vec![boxes[load], nodes.regions[region]]),
                    Fact::Has(player, mark) => {
                        let marked = puzzle.weapons.iter().zip(&weapons).filter(|(it, _)| it.tools.has(mark));
                        ("has", marked.map(|(_, node)| *node).chain([players[player]]).collect())
                    }
                    Fact::Lies(weapon) => ("lies", vec![weapons[weapon]]),
                    Fact::Carries(player, load) => ("carries", vec![players[player], boxes[load]]),
                    Fact::Empty(player) => ("empty", vec![players[player]]),
                },
            };
            parents.extend(parent);
            let node = self.node(format!("{label} {}", matches!(formula, Formula::Not(_))), &parents);
            if let Formula::All(parts) | Formula::Any(parts) = formula {
                open.extend(parts.iter().map(|part| (part, Some(node))));
            }
        }
        boxes
    }

    fn wired(&self, wiring: &Wiring) -> (Vec<u64>, Vec<(usize, usize)>) {
        let all = self.buttons.iter().zip(&wiring.toggles);
        let mut wires = Vec::from_iter(
            all.flat_map(|(button, doors)| doors.iter().map(|door| (*button, self.doors[*door]))),
        );
        wires.sort_unstable();
        wires.dedup();
        let mut colours = self.colours.clone();
        wiring.open.iter().map(|door| self.doors[*door]).for_each(|door| colours[door] = !self.colours[door]);
        for _ in 0..ROUNDS_FOR_A_WIRING {
            colours = refined(&colours, self.edges.iter().chain(&wires).copied());
        }
        (colours, wires)
    }

    /// Equal for wirings that are alike, and seldom for others.
    pub fn signature(&self, wiring: &Wiring) -> u64 {
        self.wired(wiring).0.into_iter().fold(0, u64::wrapping_add)
    }

    pub fn are_alike(&self, one: &Wiring, other: &Wiring) -> bool {
        let graph = |wiring: &Wiring| {
            let ((colours, wires), mut graph) = (self.wired(wiring), DiGraph::<u64, ()>::new());
            colours.into_iter().for_each(|colour| _ = graph.add_node(colour));
            graph.extend_with_edges(
                self.edges.iter().chain(&wires).map(|(from, to)| (*from as u32, *to as u32)),
            );
            graph
        };
        one == other || is_isomorphic_matching(&graph(one), &graph(other), |a, b| a == b, |(), ()| true)
    }
}
