//! Loose physics objects that come and go, and the makers that put them somewhere.

use std::collections::{BTreeMap, BTreeSet};

use waysmith_game::{EntityClass, EntityRole, Spawnflag};
use waysmith_map::{Bounds, Entity};

use super::graph::IoGraph;
use super::node::{IoNode, MoverPose};
use crate::connection::connections;
use crate::context::IoContext;
use crate::device::{DeviceInput, DeviceState, Mechanism};
use crate::filters::admits_boxes;
use crate::limit::IoLimitExceeded;
use crate::templates::members_of;

impl IoGraph<'_> {
    fn is_loose_object(&self, index: usize) -> bool {
        self.nodes[index].mechanism == Mechanism::Passive
            && EntityClass::of(&self.entities[index]).is_physical()
    }

    /// Models each maker that is the only source of some loose objects. They then appear at one place, as far from
    /// the maker as they lie from their template. It must come before the connections are read.
    pub fn link_makers(&mut self) -> Result<(), IoLimitExceeded> {
        let entities = self.entities;
        let mut makers = BTreeMap::<usize, Vec<usize>>::new();
        for (index, maker) in
            entities.iter().enumerate().filter(|(_, it)| EntityRole::of(it) == EntityRole::EntityMaker)
        {
            if let Some(template) = self.names.first(maker.text("entitytemplate")) {
                makers.entry(template).or_default().push(index);
            }
        }
        if makers.is_empty() {
            return Ok(());
        }
        let sent = entities.iter().flat_map(connections).map(|(.., connection)| connection);
        let sent = BTreeSet::from_iter(sent.map(|connection| (connection.target, connection.input)));
        let receivers = |is_meant: fn(&str) -> bool| {
            BTreeSet::from_iter(
                sent.iter()
                    .filter(|(_, input)| is_meant(input))
                    .flat_map(|(target, _)| self.names.all(target)),
            )
        };
        let spawning = receivers(|input| input == "forcespawn");
        let meddled_with = receivers(|input| !["forcespawn", "kill"].contains(&input));
        for (template, makers) in makers {
            let [maker] = makers[..] else { continue };
            let members = Vec::from_iter(members_of(&entities[template], &self.names));
            let is_only_source = EntityRole::of(&entities[template]) == EntityRole::Template
                && !Spawnflag::DontRemoveTemplateEntities.is_set(&entities[template])
                && !spawning.contains(&template);
            if is_only_source
                && is_plain_maker(&entities[maker])
                && !meddled_with.contains(&maker)
                && members.iter().all(|member| self.is_loose_object(*member))
            {
                self.link_maker(maker, template, &members)?;
            }
        }
        Ok(())
    }

    fn link_maker(
        &mut self,
        maker: usize,
        template: usize,
        members: &[usize],
    ) -> Result<(), IoLimitExceeded> {
        let relay = IoNode::new(Mechanism::Relay { once: false, deaf_for: 0.0 }, DeviceState::On);
        self.nodes[maker] = IoNode { entity: maker, ..relay };
        let [from, to] = [template, maker].map(|index| self.entities[index].placement());
        for &member in members {
            let placement = self.entities[member].placement().moved_with_parent(&from, &to);
            self.nodes[member].poses = vec![MoverPose::at_rest(DeviceState::On, placement)];
            self.add_wire(maker, "ontrigger", member, DeviceInput::Spawn)?;
        }
        if Spawnflag::SpawnsAtStart.is_set(&self.entities[maker]) {
            let start = self.add_node(maker, Mechanism::Start);
            self.add_wire(start, "start", maker, DeviceInput::Trigger)?;
        }
        Ok(())
    }

    /// Makes a switch of each loose object that is spawned or removed, and that may serve as a step or set a
    /// trigger off.
    pub fn switch_loose_objects(&mut self, context: &IoContext) {
        /// Nobody stands on anything thinner.
        const THINNEST_STEP: f32 = 12.0;
        let has_plates =
            self.entities.iter().any(|it| admits_boxes(&self.names, it) && connections(it).next().is_some());
        let killed = self.wires.iter().filter(|wire| wire.input == DeviceInput::Kill);
        let killed = BTreeSet::from_iter(killed.map(|wire| wire.to.index()));
        for (index, (entity, model)) in self.entities.iter().zip(context.model_bounds).enumerate() {
            let matters = if *model == Bounds::EMPTY {
                has_plates && context.profile.stock.is_hand_held(entity.text("model"))
            } else {
                has_plates || model.size().min_element() >= THINNEST_STEP
            };
            if matters
                && (self.nodes[index].templated || killed.contains(&index))
                && self.is_loose_object(index)
            {
                self.nodes[index].mechanism = Mechanism::Switch;
            }
        }
    }
}

/// Whether it spawns whenever it is told to, and lets what it spawns drop.
fn is_plain_maker(maker: &Entity) -> bool {
    let modelled_flags = EntityClass::of(maker).spawnflags(&[Spawnflag::SpawnsAtStart]);
    maker.number("spawnflags") as u32 & !modelled_flags == 0
        && maker.number("postspawnspeed") == 0.0
        && maker.text("parentname").is_empty()
}
