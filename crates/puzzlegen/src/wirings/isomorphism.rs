//! Tells when two wirings are the same puzzle under other names.
//!
//! A layout is a coloured directed graph, a wiring adds edges to it, and two wirings are equivalent if their
//! graphs are isomorphic. No canonical form is computed. Colour refinement
//! gives a hash that equivalent wirings share, and only wirings with equal hashes are compared by VF2.
//!
//! The hash also assigns wirings to shards. So the labels here, and the `Debug` text in them, decide which
//! puzzles a seed gives, and must not change.

use petgraph::algo::is_isomorphic_matching;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;
use waysmith_planner::{Fact, Formula, Precondition, Puzzle, RegionId};
use xxhash_rust::xxh3::xxh3_64;

use super::layout::PuzzleLayout;
use super::wiring::Wiring;
use crate::colour_refinement::{refine, stable_colours};

/// Enough rounds of refinement for a button's colour to depend on its doors, and on their other buttons.
const ROUNDS_PER_WIRING: usize = 3;

/// A layout as a graph with a node for each of its objects, steps and conditions.
#[derive(Default)]
pub struct LayoutGraph {
    /// The colour of each node. Nodes that an automorphism may swap have the same.
    colours: Vec<u64>,
    edges: Vec<(usize, usize)>,
    button_nodes: Vec<usize>,
    door_nodes: Vec<usize>,
}

impl LayoutGraph {
    pub fn new(layout: &PuzzleLayout) -> Self {
        let mut builder = LayoutGraphBuilder::new(layout);
        builder.add_players_and_items();
        builder.add_goal();
        builder.add_steps();
        let graph = builder.graph;
        Self { colours: stable_colours(graph.colours, &graph.edges), ..graph }
    }

    /// Adds a node with an edge from each of `parents`.
    fn add_node(&mut self, label: &str, parents: impl IntoIterator<Item = usize>) -> usize {
        let node = self.colours.len();
        self.colours.push(xxh3_64(label.as_bytes()));
        self.edges.extend(parents.into_iter().map(|parent| (parent, node)));
        node
    }

    /// A hash that is equal for equivalent wirings, and seldom for others.
    pub fn invariant_hash(&self, wiring: &Wiring) -> u64 {
        let (colours, _) = self.with_wiring(wiring);
        colours.into_iter().fold(0, u64::wrapping_add)
    }

    pub fn are_equivalent(&self, one: &Wiring, other: &Wiring) -> bool {
        let whole_graph = |wiring: &Wiring| {
            let (colours, wires) = self.with_wiring(wiring);
            let mut graph = DiGraph::<u64, ()>::new();
            for colour in colours {
                graph.add_node(colour);
            }
            graph.extend_with_edges(
                self.edges.iter().chain(&wires).map(|(from, to)| (*from as u32, *to as u32)),
            );
            graph
        };
        one == other
            || is_isomorphic_matching(&whole_graph(one), &whole_graph(other), |a, b| a == b, |(), ()| true)
    }

    /// The refined colours under a wiring, and the edges that it adds.
    fn with_wiring(&self, wiring: &Wiring) -> (Vec<u64>, Vec<(usize, usize)>) {
        let mut wires = Vec::new();
        for (button, doors) in self.button_nodes.iter().zip(&wiring.toggles) {
            wires.extend(doors.iter().map(|door| (*button, self.door_nodes[*door])));
        }
        wires.sort_unstable();
        wires.dedup();
        let mut colours = self.colours.clone();
        for door in &wiring.open {
            let node = self.door_nodes[*door];
            colours[node] = !self.colours[node];
        }
        for _ in 0..ROUNDS_PER_WIRING {
            colours = refine(&colours, self.edges.iter().chain(&wires));
        }
        (colours, wires)
    }
}

/// Each of its lists gives the nodes of the puzzle's list of the same name.
struct LayoutGraphBuilder<'a> {
    layout: &'a PuzzleLayout,
    puzzle: &'a Puzzle,
    graph: LayoutGraph,
    variables: Vec<usize>,
    regions: Vec<usize>,
    boxes: Vec<usize>,
    weapons: Vec<usize>,
    players: Vec<usize>,
}

impl<'a> LayoutGraphBuilder<'a> {
    /// Adds the variables, regions and buttons.
    fn new(layout: &'a PuzzleLayout) -> Self {
        let puzzle = layout.puzzle();
        // A variable that anything but a wiring touches gets a colour of its own.
        let mut fixed =
            FxHashSet::from_iter(puzzle.goal.conditions.iter().map(|condition| condition.variable));
        for (_, event) in puzzle.events.iter().enumerate().filter(|(id, _)| layout.button_of(*id).is_none()) {
            for effect in event {
                fixed.insert(effect.variable);
                fixed.extend(effect.reads.iter().map(|(read, _)| *read));
            }
        }
        let mut graph = LayoutGraph::default();
        let mut variables = Vec::new();
        for variable in 0..puzzle.variables.len() {
            let is_fixed = layout.door_of(variable).is_none() || fixed.contains(&variable);
            variables.push(graph.add_node(&format!("variable {:?}", is_fixed.then_some(variable)), []));
        }
        let regions = puzzle.regions.iter().map(|_| graph.add_node("region", [])).collect();
        graph.door_nodes = layout.door_variables.iter().map(|door| variables[door.variable]).collect();
        graph.button_nodes = layout.buttons.iter().map(|_| graph.add_node("button", [])).collect();
        Self {
            layout,
            puzzle,
            graph,
            variables,
            regions,
            boxes: Vec::new(),
            weapons: Vec::new(),
            players: Vec::new(),
        }
    }

    fn add_players_and_items(&mut self) {
        let puzzle = self.puzzle;
        let mut add_in = |label: String, region: Option<RegionId>| {
            self.graph.add_node(&label, region.map(|id| self.regions[id]))
        };
        for start in &puzzle.boxes {
            self.boxes.push(add_in(format!("box {:?}", start.tool), start.region));
        }
        for weapon in &puzzle.weapons {
            self.weapons.push(add_in(format!("weapon {:?}", weapon.tools), weapon.region));
        }
        let teams_matter = puzzle.teams_matter();
        for player in &puzzle.players {
            let team = if teams_matter { player.team } else { None };
            self.players
                .push(add_in(format!("player {:?}", (team, puzzle.tools_of(player))), Some(player.region)));
        }
        for (player, node) in puzzle.players.iter().zip(&self.players) {
            if let Some(box_id) = player.carries {
                self.graph.edges.push((*node, self.boxes[box_id]));
            }
        }
    }

    /// Adds the syntax tree of the goal's formula.
    fn add_goal(&mut self) {
        let mut open = vec![(&self.puzzle.goal.formula, None)];
        while let Some((formula, parent)) = open.pop() {
            let (label, arguments, parts) = match formula {
                Formula::All(parts) => ("all", Vec::new(), &parts[..]),
                Formula::Any(parts) => ("any", Vec::new(), &parts[..]),
                Formula::Is(fact) | Formula::Not(fact) => {
                    let (label, arguments) = self.label_and_arguments(*fact);
                    (label, arguments, &[][..])
                }
            };
            let is_negated = matches!(formula, Formula::Not(_));
            let node =
                self.graph.add_node(&format!("{label} {is_negated}"), arguments.into_iter().chain(parent));
            open.extend(parts.iter().map(|part| (part, Some(node))));
        }
    }

    fn label_and_arguments(&self, fact: Fact) -> (&'static str, Vec<usize>) {
        let Self { players, regions, boxes, weapons, .. } = self;
        match fact {
            Fact::At(player, region) => ("at", vec![players[player], regions[region]]),
            Fact::BoxAt(box_id, region) => ("box-at", vec![boxes[box_id], regions[region]]),
            Fact::Has(player, marker) => {
                let marked =
                    self.puzzle.weapons.iter().zip(weapons).filter(|(weapon, _)| weapon.tools.has(marker));
                ("has", marked.map(|(_, node)| *node).chain([players[player]]).collect())
            }
            Fact::Untaken(weapon) => ("lies", vec![weapons[weapon]]),
            Fact::Carries(player, box_id) => ("carries", vec![players[player], boxes[box_id]]),
            Fact::EmptyHanded(player) => ("empty", vec![players[player]]),
        }
    }

    /// Adds the passages, controls and plates.
    fn add_steps(&mut self) {
        let puzzle = self.puzzle;
        for passage in &puzzle.passages {
            let label = format!("passage {:?}", (passage.bare_handed, passage.timed_run, passage.event));
            let node = self.add_step(&label, passage.from, &passage.precondition);
            self.graph.edges.extend(passage.on_boxes.iter().map(|box_id| (node, self.boxes[*box_id])));
            self.graph.edges.push((node, self.regions[passage.to]));
        }
        for control in &puzzle.controls {
            let button = self.layout.button_of(control.event);
            let label = format!("control {:?}", (control.tool, button.is_none().then_some(control.event)));
            let node = self.add_step(&label, control.region, &control.precondition);
            if let Some(button) = button {
                self.graph.edges.push((node, self.graph.button_nodes[button]));
            }
        }
        for plate in &puzzle.plates {
            self.add_step(&plate.name.symbol, plate.region, &plate.precondition);
        }
    }

    fn add_step(&mut self, label: &str, region: RegionId, precondition: &Precondition) -> usize {
        let step = self.graph.add_node(&format!("{label} {:?}", precondition.team), [self.regions[region]]);
        for condition in &precondition.conditions {
            // For a door that is rewired, 1 is open and 0 is closed, however its variable numbers them.
            let door = self.layout.door_of(condition.variable).map(|door| self.layout.door_variables[door]);
            let normalised =
                |value: &usize| door.map_or(*value, |door| usize::from(*value == door.open_value));
            let values = Vec::from_iter(condition.values.iter().map(normalised));
            self.graph.add_node(&format!("test {values:?}"), [step, self.variables[condition.variable]]);
        }
        step
    }
}
