//! Symbols that are the objects' own names.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::Puzzle;

/// The words that PDDL and the domains have a use for.
const RESERVED: &str = "and or not imply exists forall when either define domain problem object number start end over all at \
    bot area weapon box plate device state skill team button door gravity-gun shooting breaking clock finished is has carry \
    empty able gives loaded starter bystander toggle between wall physcannon move fall by-hand in-team on-plate box-at \
    weapon-at button-at can-move can-shoot sniper-weapon take-weapon carry-box carry-box-far drop-box climb-box push-button \
    shoot-button lies taken lacks skilled unloaded nowhere has-run";

impl Puzzle {
    /// Gives each object its label as its symbol, if PDDL allows that name. Any other keeps its symbol, with `-x` after
    /// it while that is taken.
    pub fn use_labels_as_symbols(&mut self) {
        let mut taken = BTreeSet::from_iter(RESERVED.split_whitespace().map(str::to_owned));
        taken.extend(self.variables.iter().flat_map(|variable| variable.values.clone()));
        let mut wishes = Vec::new();
        self.for_each_name(|name| {
            let prefix =
                if name.symbol.starts_with("area-") && !name.label.is_empty() { "area-" } else { "" };
            wishes.push((name.symbol.clone(), format!("{prefix}{}", name.label.to_ascii_lowercase())));
        });
        let mut renamed = BTreeMap::new();
        for (old, wish) in &wishes {
            let is_valid = wish.starts_with(|letter: char| letter.is_ascii_lowercase())
                && wish.bytes().all(|letter| letter.is_ascii_alphanumeric() || b"-_".contains(&letter));
            if is_valid && !renamed.contains_key(old) && taken.insert(wish.clone()) {
                renamed.insert(old.clone(), wish.clone());
            }
        }
        for (old, _) in wishes {
            let mut symbol = old.clone();
            while !renamed.contains_key(&old) && renamed.values().any(|other| *other == symbol) {
                symbol += "-x";
            }
            renamed.entry(old).or_insert(symbol);
        }
        // The values of the window are made of the old symbols of the devices that it mentions.
        let mentions = Vec::from_iter(self.variables.iter().map(|variable| variable.name.mentions.clone()));
        self.for_each_name(|name| name.symbol.clone_from(&renamed[&name.symbol]));
        for (variable, mentions) in self.variables.iter_mut().zip(mentions) {
            variable.name.mentions = mentions;
        }
        for plate in self.boxes.iter_mut().filter_map(|start| start.plate.as_mut()) {
            *plate = renamed.get(plate).unwrap_or(plate).clone();
        }
    }
}
