//! From a level to a puzzle.
//!
//! The [`circuit`] tells which devices matter. The level's [`ways`] list what players do to them, and
//! [`tables`] has the results, for which each deed is [`play`]ed until all has come to rest. States that pass
//! give [`dashes`]. That makes a [`draft`] with a region for each waypoint, which is then reduced.

mod circuit;
mod dashes;
mod doubts;
mod draft;
mod names;
mod play;
mod tables;
mod things;
mod ways;

use std::collections::BTreeSet;

pub use circuit::leaders;
use circuit::{Circuit, Devices};
pub use doubts::{Doubt, is_proved_unsolvable};
use draft::Draft;
use miette::Diagnostic;
pub use names::state_in;
use tables::Tables;
use thiserror::Error;
use ways::{Station, Way, Ways};
use waysmith_level::Level;
use waysmith_planner::reduce::{Homes, reduce, renumber};
use waysmith_planner::{Name, PassageKind, Puzzle, RegionId, Tools};

/// How to take what is not known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimism {
    /// It does nothing, and a run against time needs time to spare. Plans are for this.
    #[default]
    Cautious,
    /// It does whatever helps. Only a level that cannot be finished even so is unsolvable.
    Hopeful,
}

/// How to read a level.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExtractOptions {
    /// In place of the level's own number.
    pub players: Option<usize>,
    /// For what is not known.
    pub outlook: Optimism,
    /// Boxes stay even if no wall or plate has a use for them.
    pub keeps_boxes: bool,
    /// Regions stay even if players only pass through them, so that each waypoint in reach has a home.
    pub keeps_regions: bool,
    /// The game ends in the goal's area, and not wherever that is freely walked to from. If players start in that
    /// area, it ends at the goal itself.
    pub sets_goal_apart: bool,
}

/// A level has nowhere for players to begin.
#[derive(Debug, Error, Diagnostic)]
#[error("the level has no spawn")]
#[diagnostic(help("add one to the map, or give `starts` in its MAP.toml"))]
pub struct NoStart;

/// A level's puzzle, and how the two belong together.
#[derive(Clone, Debug)]
pub struct LevelPuzzle {
    /// Its goal always holds if the level has none.
    pub puzzle: Puzzle,
    /// For each waypoint, its region, unless it is out of reach or only passed through.
    pub homes: Vec<Option<RegionId>>,
    /// For each player, the index of its waypoint.
    pub starts: Vec<usize>,
    /// For each area, the region that has most of it.
    main_regions: Vec<Option<RegionId>>,
    /// What was left out.
    pub doubts: Vec<Doubt>,
}

impl LevelPuzzle {
    /// Reads a level.
    pub fn of(level: &Level, reading: ExtractOptions) -> Result<Self, NoStart> {
        let starts = things::starts(level, reading.players.unwrap_or(level.players.count as usize));
        starts.first().ok_or(NoStart)?;
        let circuit = Circuit::of(level, things::kit(level).has(Tools::BLOW), reading.outlook);
        let mut ways = ways::of(&circuit, &starts);
        let tabulate = |ways: &Ways, sticky| {
            Tables::new(&circuit, &ways.stimuli, &ways.arrival, starts.len() + 1, &sticky)
        };
        let mut tables = tabulate(&ways, BTreeSet::new());
        let doubts = doubts::all(&circuit, &tables);
        lift_tripwires(&mut ways, &tables);
        let mut runs = dashes::runs(level, &ways, &tables, starts.len(), reading.outlook);
        let mut granted = Devices::new();
        if reading.outlook == Optimism::Hopeful {
            tables = tabulate(&ways, runs.drain(..).flat_map(|run| run.uses).collect());
            let later = doubts::all(&circuit, &tables);
            granted.extend(doubts.iter().chain(&later).flat_map(|doubt| &doubt.affects));
        }
        let mut puzzle = things::placed(level, &starts);
        puzzle.name = names::plain(&format!("map {}", level.map));
        let draft = Draft { circuit: &circuit, tables: &tables, granted };
        draft.add_steps(&mut puzzle, &ways, runs);
        draft.add_wiring(&mut puzzle);
        draft.add_goal(&mut puzzle);
        if reading.sets_goal_apart {
            set_goal_apart(level, &mut puzzle, &ways.places);
        }
        let (puzzle, mut homes) = reduced(level, puzzle, &ways.places, reading);
        homes.truncate(level.waypoints.len());
        let starts = starts.into_iter().map(|(waypoint, _)| waypoint).collect();
        Ok(Self { puzzle, starts, main_regions: names::main_regions(level, &homes), homes, doubts })
    }

    /// The name of the region that has most of an area. One that no way leads to gets a region of its own.
    pub fn region_for(&mut self, level: &Level, area: usize) -> &Name {
        let regions = &mut self.puzzle.regions;
        let region = *self.main_regions[area].get_or_insert_with(|| {
            let mut taken = regions.iter().map(|region| region.symbol.clone()).collect();
            regions.push(Name::plain(names::of_area(&mut taken, &level.areas[area].name)));
            regions.len() - 1
        });
        &regions[region]
    }
}

/// A trigger that leaves nothing changed need not cut a room in two. Whoever wants it steps back into it.
fn lift_tripwires(ways: &mut Ways, tables: &Tables) {
    let is_idle =
        |event: &usize| tables.events[*event].iter().all(|change| change.variable == tables.devices.len());
    for Way { passage, asks, tripwire, .. } in
        ways.ways.iter_mut().filter(|way| matches!(way.passage.kind, PassageKind::Walk | PassageKind::Crouch))
    {
        if let Some((event, (name, lag))) =
            passage.event.take_if(|event| is_idle(event)).zip(tripwire.take_if(|_| passage.event.is_none()))
        {
            let (place, asks, team) = (passage.to, asks.clone(), passage.needs.team);
            ways.stations.push(Station {
                name,
                place,
                tool: Tools::NONE,
                asks,
                team,
                event,
                unloading: None,
                lag,
            });
        }
    }
}

/// Makes a step of each way into and out of it, so that no region is merged with it.
fn set_goal_apart(level: &Level, puzzle: &mut Puzzle, places: &[usize]) {
    let Some(end) = level.goal.as_ref().and_then(|goal| goal.waypoint) else { return };
    let is_in_area = |place: usize| level.waypoints[places[place]].area == level.waypoint(end).area;
    let is_area = !puzzle.players.iter().all(|player| is_in_area(player.region));
    let is_goal = |place: usize| if is_area { is_in_area(place) } else { places[place] == end.index() };
    puzzle.passages.iter_mut().for_each(|way| way.is_doorway |= is_goal(way.from) != is_goal(way.to));
}

/// Reduces the puzzle and names its regions. Ladders and the like part regions only where boxes matter.
fn reduced(level: &Level, fine: Puzzle, places: &[usize], reading: ExtractOptions) -> (Puzzle, Homes) {
    let ExtractOptions { keeps_boxes, keeps_regions, .. } = reading;
    let is_wanted = |homes: &Homes, count: usize| {
        let mut is_main = vec![keeps_regions; count];
        names::main_regions(level, homes).into_iter().flatten().for_each(|region| is_main[region] = true);
        is_main
    };
    let mut puzzle = fine.clone();
    puzzle.passages.iter_mut().for_each(|way| way.bare_handed = !way.on_boxes.is_empty());
    let mut homes = reduce(&mut puzzle, keeps_boxes, is_wanted);
    if !puzzle.boxes.is_empty() {
        puzzle = fine;
        homes = reduce(&mut puzzle, keeps_boxes, is_wanted);
    }
    let named = names::of_regions(level, places, &homes, puzzle.regions.len());
    let mut new = vec![None; named.len()];
    named.iter().enumerate().for_each(|(index, (region, _))| new[*region] = Some(index));
    renumber(&mut puzzle, &new, &mut homes);
    puzzle.regions = named.into_iter().map(|(_, name)| name).collect();
    (puzzle, homes)
}
