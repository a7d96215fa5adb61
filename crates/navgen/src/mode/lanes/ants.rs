//! Ant search. Ants walk the [floor grid](super::floor_grid) at random, drawn by the scent of the goal, by open floor and
//! by the pheromone of those that have arrived. A short walk leaves more of it, and all of it fades, so a colony settles
//! on one wide trail. Each new colony shuns the trails of the colonies before it.

use fastrand::Rng;
use itertools::Itertools;
use waysmith_level::{RouteSearch, WaypointSet};

use super::Journey;
use super::floor_grid::FloorGrid;

const COLONIES: usize = 12;
const GENERATIONS: usize = 6;
const ANTS: usize = 8;
/// The share of the pheromone that is left after a generation.
const PERSISTENCE: f32 = 0.6;
/// A step that loses this much ground is half as likely.
const HALF_LIKELY_LOSS: f32 = 24.0;
/// How many steps to each side of a trail later colonies shun, and how much dearer a step is there for each trail.
const SHUNNED_STEPS: usize = 3;
const AVERSION: f32 = 0.6;
/// The waypoints that are this near to a trail make its band.
const BAND_REACH: f32 = 200.0;

struct Colony<'a> {
    grid: &'a FloorGrid,
    starts: &'a [usize],
    /// For each cell, the factor by which earlier trails make a step into it dearer.
    aversion: &'a [f32],
    /// A wavefront from the goal: what the rest of the way costs from each cell.
    scent: Vec<f32>,
    pheromone: Vec<f32>,
}

pub fn bands(journey: &Journey, longest: f32) -> Vec<WaypointSet> {
    let (grid, mut random) = (FloorGrid::new(journey), Rng::with_seed(1));
    let [starts, ends] = [journey.starts, journey.ends]
        .map(|ids| ids.iter().filter_map(|id| grid.cell_at(journey, *id)).collect_vec());
    let (mut aversion, mut bands) = (vec![1.0; grid.cells.len()], Vec::new());
    for _ in 0..COLONIES {
        let (scent, pheromone) = (wavefront(&grid, &ends, &aversion), vec![1.0; grid.cells.len()]);
        let mut colony = Colony { grid: &grid, starts: &starts, aversion: &aversion, scent, pheromone };
        let Some(trail) = colony.settle((longest / 8.0) as usize, &mut random) else { break };
        let is_near = |feet| trail.iter().any(|cell| grid.cells[*cell].distance(feet) <= BAND_REACH);
        bands.push(journey.level.waypoints.iter().map(|waypoint| is_near(waypoint.position)).collect());
        let mut shunned = trail;
        for _ in 0..SHUNNED_STEPS {
            shunned = shunned
                .iter()
                .flat_map(|cell| grid.next[*cell].iter().map(|(next, _)| *next).chain([*cell]))
                .unique()
                .collect();
        }
        for cell in shunned {
            aversion[cell] += AVERSION;
        }
    }
    bands
}

fn wavefront(grid: &FloorGrid, ends: &[usize], aversion: &[f32]) -> Vec<f32> {
    let mut before = vec![Vec::new(); grid.cells.len()];
    for (cell, steps) in grid.next.iter().enumerate() {
        for (next, length) in steps {
            before[*next].push((cell, length * aversion[*next]));
        }
    }
    let mut search = RouteSearch::dense(grid.cells.len());
    for end in ends {
        search.start_at(*end, ());
    }
    while let Some((cell, cost)) = search.settle() {
        for (other, step) in &before[cell] {
            search.relax(*other, cost + step, ());
        }
    }
    (0..grid.cells.len()).map(|cell| search.cost(cell).unwrap_or(f32::INFINITY)).collect()
}

impl Colony<'_> {
    /// The best walk of any ant.
    fn settle(&mut self, max_steps: usize, random: &mut Rng) -> Option<Vec<usize>> {
        let mut best: Option<(Vec<usize>, f32)> = None;
        for _ in 0..GENERATIONS {
            let walks = (0..ANTS).filter_map(|_| self.walk(max_steps, random)).collect_vec();
            for pheromone in &mut self.pheromone {
                *pheromone = 1.0 + (*pheromone - 1.0) * PERSISTENCE;
            }
            for (walk, cost) in walks {
                let merit = self.scent[walk[0]] / cost.max(1.0);
                for cell in &walk {
                    self.pheromone[*cell] += merit * merit;
                }
                if best.as_ref().is_none_or(|(_, least)| cost < *least) {
                    best = Some((walk, cost));
                }
            }
        }
        Some(best?.0)
    }

    /// An ant's way without its loops, and what that costs. `None` if the ant gets lost.
    fn walk(&self, max_steps: usize, random: &mut Rng) -> Option<(Vec<usize>, f32)> {
        let mut walk = vec![(random.choice(self.starts).copied()?, 0.0)];
        for _ in 0..max_steps {
            let (cell, cost) = walk[walk.len() - 1];
            if self.scent[cell] == 0.0 {
                return Some((walk.into_iter().map(|(cell, _)| cell).collect(), cost));
            }
            let appeal = |(next, length): &(usize, f32)| {
                let loss =
                    (length * self.aversion[*next] + self.scent[*next] - self.scent[cell]) / HALF_LIKELY_LOSS;
                self.pheromone[*next] * self.grid.next[*next].len().min(8) as f32 / (1.0 + loss * loss * loss)
            };
            let steps = &self.grid.next[cell];
            let mut lot = random.f32() * steps.iter().map(appeal).sum::<f32>();
            let (next, length) = *steps.iter().find(|step| {
                lot -= appeal(step);
                lot <= 0.0
            })?;
            match walk.iter().position(|(visited, _)| *visited == next) {
                Some(earlier) => walk.truncate(earlier + 1),
                None => walk.push((next, cost + length * self.aversion[next])),
            }
        }
        None
    }
}
