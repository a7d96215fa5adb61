//! One finding for each cause. What else a cause keeps players from is listed in its finding.

use std::rc::Rc;

use glam::Vec3;
use waysmith_level::EntityRef;
use waysmith_navgen::inspect::{Gap, Obstruction};

use crate::words::{entity, list};
use crate::{Finding, Rule, Severity};

/// Like obstructions that are this near each other are one.
const ONE_PLACE: f32 = 384.0;

#[derive(Clone)]
pub enum Cause {
    /// By its index.
    Entity(u32),
    Gap(Rc<Gap>),
    Ladder(Vec3),
    /// A wall that takes a box, or a way for one team.
    Move(Vec3),
}

impl Cause {
    pub fn is(&self, other: &Self) -> bool {
        let is_near = |a: Vec3, b: Vec3| a.distance(b) <= ONE_PLACE;
        match (self, other) {
            (Self::Entity(a), Self::Entity(b)) => a == b,
            (Self::Move(a), Self::Move(b)) | (Self::Ladder(a), Self::Ladder(b)) => is_near(*a, *b),
            (Self::Gap(a), Self::Gap(b)) => {
                Rc::ptr_eq(a, b) || (a.obstruction == b.obstruction && is_near(a.nearest, b.nearest))
            }
            (Self::Gap(gap), Self::Ladder(at)) | (Self::Ladder(at), Self::Gap(gap)) => {
                let is_climb = matches!(gap.obstruction, Obstruction::Ladder | Obstruction::Ledge(_));
                is_climb && is_near(gap.nearest.with_z(0.0), at.with_z(0.0))
            }
            _ => false,
        }
    }
}

#[derive(Default)]
pub struct Causes {
    /// Each with the other entities that its cause cuts off.
    found: Vec<(Option<Cause>, Finding, Vec<EntityRef>)>,
}

impl Causes {
    pub fn add(&mut self, cause: Option<Cause>, finding: Finding) {
        self.found.push((cause, finding, Vec::new()));
    }

    /// Whether the cause has its finding, which then lists what else is `cut_off`.
    pub fn explains(&mut self, cause: &Cause, cut_off: Option<&EntityRef>) -> bool {
        let own =
            self.found.iter_mut().find(|(known, ..)| known.as_ref().is_some_and(|known| known.is(cause)));
        own.map(|(_, finding, others)| {
            others.extend(cut_off.filter(|it| !finding.entities.contains(it)).cloned())
        })
        .is_some()
    }

    /// For the root of a fault. If what follows from it has a finding, it goes into that.
    pub fn add_root(&mut self, cause: Cause, root: Finding) {
        let is_its = |known: &Cause| matches!(known, Cause::Gap(_)) && known.is(&cause);
        match self.found.iter_mut().find(|(known, ..)| known.as_ref().is_some_and(is_its)) {
            Some((_, finding, _)) => {
                finding.message += &format!(", and {}", root.message);
                finding.remedy = root.remedy;
                root.entities.into_iter().for_each(|entity| finding.involve(entity));
            }
            None => self.add(Some(cause), root),
        }
    }

    /// Whether a finding already has the entity among those involved.
    pub fn names(&self, label: &EntityRef) -> bool {
        self.found.iter().any(|(cause, finding, _)| cause.is_some() && finding.entities.contains(label))
    }

    pub fn into_findings(self) -> impl Iterator<Item = Finding> {
        self.found.into_iter().map(|(_, finding, others)| {
            let note = format!("out of reach for the same reason: {}", list(others.iter().map(entity)));
            finding.noting((!others.is_empty()).then_some(note)).involving(others)
        })
    }
}

/// A faulty key that keeps players from something is told once, in the finding of what they miss.
pub fn fold_roots(roots: &mut Vec<Finding>, consequences: &mut [Finding]) {
    let is_root =
        |code: Rule| matches!(code, Rule::MissingTarget | Rule::UnknownInput | Rule::TeleportIntoSolid);
    roots.retain(|root| {
        let tells_it = |it: &&mut Finding| {
            is_root(root.code) && it.mark == root.mark && it.code.severity() == Severity::Error
        };
        let consequence = consequences.iter_mut().find(tells_it);
        consequence.map(|finding| finding.remedy.clone_from(&root.remedy)).is_none()
    });
}
