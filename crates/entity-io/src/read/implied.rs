//! Wires for what the engine does without any output.

use std::collections::BTreeMap;

use waysmith_map::leading_number;

use super::{Draft, classes};
use crate::IoLimitExceeded;
use crate::device::{DeviceInput, DeviceState, Mechanism};

type Outcome = Result<(), IoLimitExceeded>;

pub fn add(draft: &mut Draft) -> Outcome {
    for (index, entity) in draft.entities.iter().enumerate() {
        match draft.nodes[index].mechanism {
            Mechanism::Door { .. } => partners(draft, index)?,
            Mechanism::Breakable if classes::resists_shots(entity, &draft.names) => {
                let blow = draft.unprompted(index, "damage");
                draft.wire(blow, "damage", index, DeviceInput::Break)?;
            }
            Mechanism::Template => members(draft, index)?,
            Mechanism::Listener { .. } => branches(draft, index)?,
            Mechanism::Timer { .. } if !entity.starts_disabled() => {
                at_start(draft, index, DeviceInput::Enable)?
            }
            Mechanism::Train { .. } if entity.number("speed") != 0.0 => {
                at_start(draft, index, DeviceInput::Forward)?
            }
            _ => {}
        }
        if !entity.text("vscripts").is_empty() {
            draft.own_script(index, entity.text("vscripts"))?;
        }
    }
    draft.random_cases();
    stations(draft);
    children(draft)
}

fn at_start(draft: &mut Draft, entity: usize, input: DeviceInput) -> Outcome {
    let start = draft.add_node(entity, Mechanism::Start);
    draft.wire(start, "start", entity, input).map(drop)
}

/// The doors that move with one.
fn partners(draft: &mut Draft, door: usize) -> Outcome {
    let entity = &draft.entities[door];
    let is_prop = entity.class().starts_with("prop_");
    let keys: &[&str] = if is_prop { &["targetname", "slavename"] } else { &["chainstodoor"] };
    let mut others: Vec<usize> = keys.iter().flat_map(|key| draft.names.all(entity.text(key))).collect();
    others.retain(|other| *other != door && draft.entities[*other].class() == entity.class());
    for other in others {
        // A slave moves its master too, but a chain runs one way.
        let ways = [(door, other), (other, door)];
        let is_mutual = is_prop && !draft.entities[other].is_named(entity.text("targetname"));
        for (from, to) in ways.into_iter().take(1 + usize::from(is_mutual)) {
            draft.wire(from, "onopen", to, DeviceInput::Open)?;
            draft.wire(from, "onclose", to, DeviceInput::Close)?;
        }
    }
    Ok(())
}

fn members(draft: &mut Draft, template: usize) -> Outcome {
    const KEEPS_ORIGINALS: u32 = 1;
    let entity = &draft.entities[template];
    for slot in 1..=16 {
        for member in draft.names.all(entity.text(&format!("template{slot:02}"))) {
            draft.nodes[member].templated |= !entity.has_flag(KEEPS_ORIGINALS);
            draft.wire(template, "onentityspawned", member, DeviceInput::Spawn)?;
        }
    }
    Ok(())
}

fn branches(draft: &mut Draft, listener: usize) -> Outcome {
    for (bit, branch) in
        classes::watched_branches(&draft.entities[listener], &draft.names).into_iter().enumerate()
    {
        draft.nodes[listener].loaded.value += draft.nodes[branch].loaded.value * (1 << bit) as f32;
        draft.wire(branch, "raised", listener, DeviceInput::Add)?.value = Some(bit.to_string());
        draft.wire(branch, "lowered", listener, DeviceInput::Subtract)?.value = Some(bit.to_string());
    }
    Ok(())
}

/// A train rests at the nodes that stop it, and at any node if something else can.
fn stations(draft: &mut Draft) {
    for wire in &draft.wires {
        let is_halt = wire.input == DeviceInput::SetSpeed
            && wire.value.as_deref().is_none_or(|to| leading_number(to) == 0.0);
        let train = &mut draft.nodes[wire.to.index()];
        if matches!(train.mechanism, Mechanism::Train { .. })
            && (is_halt || matches!(wire.input, DeviceInput::Stop | DeviceInput::Toggle))
        {
            let node = wire.output.strip_prefix("onpass").filter(|_| wire.from == wire.to);
            let node = node.and_then(|node| node.parse().ok()).map(DeviceState::Node);
            train.poses.iter_mut().for_each(|pose| pose.rests |= node.is_none_or(|node| node == pose.state));
        }
    }
}

/// Whatever is removed takes its children with it.
fn children(draft: &mut Draft) -> Outcome {
    let mut children: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (child, entity) in draft.entities.iter().enumerate() {
        if let Some(parent) = draft.names.parent_of(entity) {
            children.entry(parent).or_default().push(child);
        }
    }
    let killed =
        draft.wires.iter().filter(|wire| wire.input == DeviceInput::Kill).map(|wire| wire.to.index());
    let fragile =
        children.keys().copied().filter(|parent| draft.nodes[*parent].mechanism == Mechanism::Breakable);
    let mut removed: Vec<usize> = killed.chain(fragile).collect();
    while let Some(parent) = removed.pop() {
        for child in children.remove(&parent).unwrap_or_default() {
            draft.wire(parent, "removed", child, DeviceInput::Kill)?;
            removed.push(child);
        }
    }
    Ok(())
}
