//! A spec with rooms, whose buttons can be given other doors.

use waysmith_mapgen::{Spec, WirableNames};
use waysmith_planner::{Name, Puzzle};
use waysmith_puzzle::ExtractOptions;

use super::spec_map::SpecMap;
use crate::wirings::{PuzzleLayout, WirableParts, Wiring};

pub struct RewirableSpec {
    spec: Spec,
    /// In the order of the layout's.
    names: WirableNames,
    pub(crate) options: ExtractOptions,
}

impl RewirableSpec {
    /// Also returns the puzzle that its buttons and doors are part of. The spec must build.
    pub fn new(spec: Spec, name: &str, options: ExtractOptions) -> miette::Result<(Self, PuzzleLayout)> {
        // The level has no links through a door that nothing opens, so every button gets every door.
        let all = spec.wirable();
        let toggles = vec![Vec::from_iter(0..all.doors.len()); all.buttons.len()];
        let level = SpecMap::build(&spec.rewired(&all, &toggles, &spec.open_doors(&all)))?.level(name)?;
        let layout =
            WirableParts::named(&level, &all).layout_with(&level, options, Puzzle::use_labels_as_symbols)?;
        let labels = |names: &[Name]| names.iter().map(|name| name.label.clone()).collect();
        let names = WirableNames { buttons: labels(&layout.buttons), doors: labels(&layout.doors) };
        Ok((Self { spec, names, options }, layout))
    }

    pub fn with(&self, wiring: &Wiring) -> Spec {
        self.spec.rewired(&self.names, &wiring.toggles, &wiring.open)
    }

    pub(crate) fn text(&self) -> String {
        self.spec.to_toml()
    }
}
