//! Explosions: the damage that they do to players, and the breakables that they are sure to break.

use std::collections::BTreeMap;

use waysmith_game::{ClassTrait, EntityClass, EntityRole, Spawnflag};
use waysmith_map::{Bounds, Entity};

use super::breakables;
use super::graph::IoGraph;
use super::node::IoNode;
use super::players::acting_node;
use crate::context::{IoContext, entity_ref};
use crate::device::{DeviceId, DeviceInput, DeviceState, Mechanism, Wire};
use crate::limit::IoLimitExceeded;

/// Walls are not known here, so only what is this near counts as exposed. For the rest there is a doubt.
const POINT_BLANK: f32 = 48.0;
/// With more pairs of an explosion and a breakable, there is only the doubt.
const MAX_PAIRS: usize = 1_000_000;

/// Its damage falls evenly to nothing at the radius.
#[derive(Clone, Copy)]
pub struct Blast {
    damage: f32,
    radius: f32,
}

impl Blast {
    /// That of an explosion, or of a breakable as it breaks.
    pub fn of(entity: &Entity) -> Option<Self> {
        let class = EntityClass::of(entity);
        let (damage, radius) = if class.has_trait(ClassTrait::Explodes) && !Spawnflag::NoDamage.is_set(entity)
        {
            (entity.number("imagnitude"), entity.number("iradiusoverride"))
        } else if class.role == EntityRole::Breakable {
            (
                entity.number("explodemagnitude").max(entity.number("explodedamage")),
                entity.number("exploderadius"),
            )
        } else {
            return None;
        };
        let radius = if radius > 0.0 { radius } else { 2.5 * damage };
        let stays_put = entity.text("parentname").is_empty();
        (damage > 0.0 && stays_put).then_some(Self { damage: damage.min(1e6), radius: radius.min(1e6) })
    }

    fn damage_at(self, distance: f32) -> f32 {
        self.damage * (1.0 - distance / self.radius)
    }
}

impl IoGraph<'_> {
    /// It must come after the connections are read.
    pub fn link_blasts(&mut self, context: &IoContext) -> Result<(), IoLimitExceeded> {
        let entities = self.entities;
        let blasts = Vec::from_iter(
            entities.iter().enumerate().filter_map(|(index, it)| Some((index, Blast::of(it)?))),
        );
        let is_frail = |index: &usize| {
            self.nodes[*index].mechanism == Mechanism::Breakable
                && breakables::yields_to_any_damage(&entities[*index], &self.names)
        };
        let mut frail = Vec::from_iter((0..entities.len()).filter(is_frail));
        if frail.len() * blasts.len() > MAX_PAIRS {
            frail.clear();
        }
        let fuses = self.add_fuses(blasts.iter().map(|(index, _)| *index));
        for (index, blast) in blasts {
            let (source, output) = match fuses.get(&index) {
                Some(fuse) => (*fuse, "ontrigger"),
                None if self.nodes[index].mechanism == Mechanism::Breakable => (index, "onbreak"),
                None => continue,
            };
            let Blast { damage, radius } = blast;
            let harm = Mechanism::Harm {
                damage,
                sets_health: false,
                radius: Some(radius),
                deadly: false,
                strips_suit: false,
            };
            let harm = self.add_node_of(index, acting_node(harm));
            self.add_wire(source, output, harm, DeviceInput::Trigger)?;
            let centre = entity_ref(&entities[index], index, context.model_bounds[index]).position;
            for &other in frail.iter().filter(|other| **other != index) {
                let (model, origin) = (context.model_bounds[other], entities[other].origin());
                let distance = Bounds { min: model.min + origin, max: model.max + origin }
                    .nearest(centre)
                    .distance(centre);
                // The game measures to the middle of some kinds, hence the margin.
                if distance <= POINT_BLANK
                    && blast.damage_at(distance) >= 2.0 * self.nodes[other].loaded.value
                {
                    self.add_wire(source, output, other, DeviceInput::Break)?;
                }
            }
        }
        Ok(())
    }

    /// Gives each explosion that gets any input a relay, which gets the same ones. Returns those by their entities.
    fn add_fuses(&mut self, blasts: impl Iterator<Item = usize>) -> BTreeMap<usize, usize> {
        let (mut fuses, mut by_doubt) = (BTreeMap::new(), BTreeMap::new());
        for index in blasts.filter(|it| EntityClass::of(&self.entities[*it]).has_trait(ClassTrait::Explodes))
        {
            let Some(&doubt) = self.unmodelled_nodes.get(&index) else { continue };
            let once = !Spawnflag::Repeatable.is_set(&self.entities[index]);
            let fuse = self
                .add_node_of(index, IoNode::new(Mechanism::Relay { once, deaf_for: 0.0 }, DeviceState::On));
            fuses.insert(index, fuse);
            by_doubt.insert(doubt, DeviceId(fuse as u32));
        }
        let copies = self
            .wires
            .iter()
            .filter_map(|wire| Some(Wire { to: *by_doubt.get(&wire.to.index())?, ..wire.clone() }));
        self.wires.extend(Vec::from_iter(copies));
        fuses
    }
}
