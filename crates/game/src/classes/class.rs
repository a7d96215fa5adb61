//! All that the entity table says of one class.

use std::collections::BTreeMap;

use waysmith_map::Entity;

use super::columns::{
    ClassFamily, ClassTrait, Coverage, EntityRole, FilterTest, InputEffect, OtherInputs, OutputEffect,
    TouchEffect,
};
use super::influence::{Influence, Onset, Reach};
use super::marks::Marks;
use super::mode_role::ModeRole;
use super::row::Row;
use super::solid::SolidRule;
use super::spawnflags::{FlagBits, Spawnflag};
use crate::profile::Profile;

/// The merged rows of the entity table that match one class name. The default is a class with no row.
///
/// Names of inputs and outputs are in lower case throughout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntityClass {
    pub coverage: Coverage,
    pub family: ClassFamily,
    pub role: EntityRole,
    pub mode: Option<ModeRole>,
    pub touch: TouchEffect,
    /// `None` for a filter whose test is not modelled, and for any other class.
    pub filter: Option<&'static FilterTest>,
    pub(super) onset: Onset,
    /// A clause that says what is not modelled, where its influences do not say that well.
    pub why: Option<&'static str>,
    /// The key whose value it runs as a console command.
    pub command_key: Option<&'static str>,
    /// Whether a row has its whole name.
    pub is_listed: bool,
    pub(super) may: Option<&'static [Influence]>,
    pub(super) reach: Option<&'static Reach>,
    pub(super) marks: Marks,
    acts: Option<&'static SolidRule>,
    traits: Vec<ClassTrait>,
    solid: Option<&'static SolidRule>,
    flags: FlagBits,
    inputs: Option<&'static [String]>,
    on_input: BTreeMap<&'static str, InputEffect>,
    other_inputs: OtherInputs,
    outputs: BTreeMap<&'static str, &'static OutputEffect>,
}

impl EntityClass {
    /// Overrides the columns that a row has. The caller follows its `like` and `base`.
    pub(super) fn merge(&mut self, row: &'static Row) {
        self.coverage = row.coverage.unwrap_or(self.coverage);
        self.family = row.family.unwrap_or(self.family);
        self.role = row.role.unwrap_or(self.role);
        self.mode = row.mode.or(self.mode);
        self.touch = row.touch.unwrap_or(self.touch);
        self.filter = row.filter.as_ref().or(self.filter);
        self.onset = row.when.unwrap_or(self.onset);
        self.why = row.why.as_deref().or(self.why);
        self.command_key = row.command_key.as_deref().or(self.command_key);
        self.may = row.may.as_deref().or(self.may);
        self.reach = row.reach.as_ref().or(self.reach);
        self.marks.merge(row);
        self.acts = row.acts.as_ref().or(self.acts);
        self.traits.extend(&row.traits);
        self.solid = row.solid.as_ref().or(self.solid);
        for (bit, (flag, _)) in &row.flags.0 {
            self.flags.define(*bit, *flag);
        }
        self.inputs = row.inputs.as_deref().or(self.inputs);
        self.on_input.extend(row.on_input.iter().map(|(name, effect)| (name.as_str(), *effect)));
        self.other_inputs = row.other_inputs.unwrap_or(self.other_inputs);
        self.outputs.extend(row.outputs.iter().map(|(name, effect)| (name.as_str(), effect)));
    }

    /// A spawnflag that a column tests but the class lacks.
    pub(super) fn undefined_flag(&self) -> Option<Spawnflag> {
        let mut tested = self.solid.into_iter().chain(self.acts).flat_map(SolidRule::tested_flags);
        tested.find(|flag| self.flags.bit(*flag).is_none())
    }

    /// Whether an entity's keys and spawnflags let it have the influences of its class.
    pub fn acts(&self, entity: &Entity, profile: &Profile) -> bool {
        self.acts.is_none_or(|rule| rule.holds(entity, &self.flags, profile))
    }

    /// Whether the physics simulation moves it, unless it is frozen.
    pub fn is_physical(&self) -> bool {
        matches!(self.family, ClassFamily::PhysicsProp | ClassFamily::PhysicsBrush)
    }

    pub fn has_trait(&self, wanted: ClassTrait) -> bool {
        self.traits.contains(&wanted)
    }

    /// Whether an entity of this class blocks players, or holds water, while it is there.
    /// A loose object does not, because players push it aside.
    pub fn is_solid(&self, entity: &Entity, profile: &Profile) -> bool {
        self.solid.is_some_and(|rule| rule.holds(entity, &self.flags, profile))
    }

    /// Whether an entity has a spawnflag set. False if this class lacks the flag.
    pub fn has_flag(&self, entity: &Entity, flag: Spawnflag) -> bool {
        self.flags.is_set(flag, entity)
    }

    /// The value of the `spawnflags` key with these flags set. Those that the class lacks are left out.
    pub fn spawnflags(&self, flags: &[Spawnflag]) -> u32 {
        flags.iter().filter_map(|flag| self.flags.bit(*flag)).fold(0, |bits, bit| bits | bit)
    }

    /// The inputs that it accepts besides every entity's, the usual ones first. `None` if they are not known.
    pub fn inputs(&self) -> Option<&'static [String]> {
        self.inputs
    }

    /// What an input does, if that is not left to the role.
    pub fn input_effect(&self, input: &str) -> Option<InputEffect> {
        self.on_input.get(input).copied()
    }

    pub fn other_inputs(&self) -> OtherInputs {
        if self.coverage == Coverage::Inert { OtherInputs::Inert } else { self.other_inputs }
    }

    /// The outputs for which it is known when they fire.
    pub fn modelled_outputs(&self) -> impl Iterator<Item = &'static str> {
        let is_modelled = |effect: &OutputEffect| {
            !matches!(
                effect,
                OutputEffect::Inert | OutputEffect::Unmodelled | OutputEffect::Combat | OutputEffect::Awaited
            )
        };
        self.outputs.iter().filter(move |(_, effect)| is_modelled(effect)).map(|(name, _)| *name)
    }

    /// When an output fires, if the row lists it or its beginning with a `*`. Any other output is unmodelled.
    pub fn output_effect(&self, output: &str) -> Option<&'static OutputEffect> {
        let begins_it = |name: &str| name.strip_suffix('*').is_some_and(|start| output.starts_with(start));
        let by_beginning =
            || self.outputs.iter().rfind(|(name, _)| begins_it(name)).map(|(_, effect)| effect);
        self.outputs.get(output).or_else(by_beginning).copied()
    }
}
