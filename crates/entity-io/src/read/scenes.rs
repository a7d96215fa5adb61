//! Scenes: which can play, what follows each, and the triggers that their actors walk into.

use std::collections::BTreeMap;

use glam::Vec3;
use waysmith_game::{EntityRole, Spawnflag};
use waysmith_map::{Bounds, Entity, NameIndex};

use super::graph::IoGraph;
use super::node::IoNode;
use super::touchers::admits_character;
use crate::context::IoContext;
use crate::device::{DeviceInput, DeviceState, Mechanism, Wire};
use crate::limit::IoLimitExceeded;

/// The cues of a scene come in the order of their numbers, this many seconds apart.
const CUE_SPACING: f32 = 0.1;
/// With more pairs of a scene and a trigger, no actor is followed into a trigger.
const MAX_PAIRS: usize = 1_000_000;
/// The body of a character who stands at the origin.
const BODY: Bounds = Bounds { min: Vec3::new(-13.0, -13.0, 0.0), max: Vec3::new(13.0, 13.0, 72.0) };

pub fn scene(entity: &Entity) -> IoNode {
    let once = match EntityRole::of(entity) {
        EntityRole::Scene => Spawnflag::OnceOnly.is_set(entity),
        _ => !Spawnflag::Repeatable.is_set(entity),
    };
    IoNode::new(Mechanism::Scene { once }, DeviceState::On)
}

/// How long after the first cue an output such as `OnTrigger3` fires.
pub fn cue_delay(output: &str) -> f32 {
    let number: u8 = output.trim_start_matches(|it: char| !it.is_ascii_digit()).parse().unwrap_or(1);
    f32::from(number.clamp(1, 16) - 1) * CUE_SPACING
}

/// A sequence that loops its action goes on until it is cancelled.
pub fn never_ends(entity: &Entity) -> bool {
    entity.number("m_bloopactionsequence") != 0.0
}

/// Where a scene takes its actor, and whether on foot.
fn destination(names: &NameIndex, scene: &Entity) -> Option<(Vec3, bool)> {
    const TELEPORT: i32 = 4;
    match (EntityRole::of(scene), scene.number("m_fmoveto") as i32) {
        (EntityRole::Schedule, _) if matches!(scene.number("schedule") as i32, 1 | 2) => {
            Some((names.find(scene.text("goalent"))?.origin(), true))
        }
        (EntityRole::Sequence, manner @ 1..=TELEPORT) => Some((scene.origin(), manner != TELEPORT)),
        _ => None,
    }
}

fn touches_body(volume: Bounds, feet: Vec3) -> bool {
    volume.touches(&Bounds { min: BODY.min + feet, max: BODY.max + feet })
}

impl IoGraph<'_> {
    pub fn link_scenes(&mut self, context: &IoContext) -> Result<(), IoLimitExceeded> {
        let entities = self.entities;
        let makers = ["npctargetname", "npctype"].map(|key| NameIndex::by_key(entities, key));
        let actors_may_arrive = self.may_follow_another_map();
        let mut kills = BTreeMap::<usize, Vec<Wire>>::new();
        for wire in self.wires.iter().filter(|wire| wire.input == DeviceInput::Kill) {
            kills.entry(wire.to.index()).or_default().push(wire.clone());
        }
        let mut scenes_of = BTreeMap::<usize, Vec<usize>>::new();
        for (index, scene) in entities.iter().enumerate() {
            let name = match EntityRole::of(scene) {
                EntityRole::Sequence | EntityRole::Schedule => scene.text("m_iszentity"),
                // The speaker of a sentence.
                EntityRole::Scene if let Some(speaker) = scene.get("entity") => speaker,
                _ => continue,
            };
            let actors = [&self.names, &self.classes].map(|index| index.all(name)).concat();
            let is_made = makers.iter().any(|makers| makers.first(name).is_some());
            let is_absent = actors.iter().all(|actor| self.nodes[*actor].templated);
            // One that the map lacks altogether may come along from the map before.
            let comes_otherwise =
                is_made || name.starts_with('!') || (actors.is_empty() && actors_may_arrive);
            if is_absent && !comes_otherwise {
                self.nodes[index].loaded.held = true;
                for actor in &actors {
                    self.add_wire(*actor, "spawned", index, DeviceInput::Enable)?;
                }
            }
            if let [actor] = actors[..] {
                scenes_of.entry(actor).or_default().push(index);
                for kill in kills.get(&actor).into_iter().flatten().filter(|_| !comes_otherwise) {
                    let wire = self.add_wire(kill.from.index(), &kill.output, index, DeviceInput::Disable)?;
                    *wire = Wire { to: wire.to, input: wire.input, ..kill.clone() };
                }
            }
            if scene.text("targetname").is_empty() {
                let start = self.add_start_node(index)?;
                self.add_wire(start, "start", index, DeviceInput::Trigger)?;
            }
            if let Some(next) = self.names.first(scene.text("m_isznextscript")).filter(|_| !never_ends(scene))
            {
                self.add_wire(index, "oncompletion", next, DeviceInput::Trigger)?;
            }
        }
        self.link_walks(&scenes_of, context)
    }

    /// An actor touches the triggers at its destination. With one walk to make, it also touches those on its way.
    fn link_walks(
        &mut self,
        scenes_of: &BTreeMap<usize, Vec<usize>>,
        context: &IoContext,
    ) -> Result<(), IoLimitExceeded> {
        const STRIDE: f32 = 16.0;
        let entities = self.entities;
        let is_trigger = |index: &usize| matches!(self.nodes[*index].mechanism, Mechanism::Trigger { .. });
        let triggers = Vec::from_iter((0..entities.len()).filter(is_trigger));
        if triggers.len() * scenes_of.values().map(Vec::len).sum::<usize>() > MAX_PAIRS {
            return Ok(());
        }
        for (actor, scenes) in scenes_of {
            let actor = &entities[*actor];
            let walks = Vec::from_iter(
                scenes.iter().filter_map(|it| Some((*it, destination(&self.names, &entities[*it])?))),
            );
            for &trigger in &triggers {
                if walks.is_empty() || admits_character(&self.names, &entities[trigger], actor) != Some(true)
                {
                    continue;
                }
                let (model, origin) = (context.model_bounds[trigger], entities[trigger].origin());
                let volume = Bounds { min: model.min + origin, max: model.max + origin };
                for &(scene, (end, is_on_foot)) in &walks {
                    let strides = (actor.origin().distance(end) / STRIDE).clamp(1.0, 1024.0).ceil();
                    let mut way =
                        (0..strides as u16).map(|it| actor.origin().lerp(end, f32::from(it) / strides));
                    let stays = touches_body(volume, end);
                    if stays || (is_on_foot && walks.len() == 1 && way.any(|feet| touches_body(volume, feet)))
                    {
                        self.link_walk(scene, trigger, stays)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn link_walk(&mut self, scene: usize, trigger: usize, stays: bool) -> Result<(), IoLimitExceeded> {
        self.add_wire(scene, "oncue", trigger, DeviceInput::Touch)?;
        if !stays {
            self.add_wire(scene, "oncue", trigger, DeviceInput::Leave)?.delay = CUE_SPACING;
        }
        Ok(())
    }
}
