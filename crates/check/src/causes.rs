//! One finding for each root cause. Everything else that the cause cuts off is listed in that finding.

use std::rc::Rc;

use glam::Vec3;
use waysmith_files::list;
use waysmith_level::EntityRef;
use waysmith_navgen::inspect::{Gap, Obstruction};

use crate::wording::entity;
use crate::{Finding, Rule, Severity};

/// Obstructions of one kind that are this near each other count as one.
const MERGE_DISTANCE: f32 = 384.0;

#[derive(Clone)]
pub enum Cause {
    /// By its index in the entity lump.
    Entity(u32),
    Gap(Rc<Gap>),
    Ladder(Vec3),
    /// A link that needs a box, or that is for one team.
    Move(Vec3),
}

impl Cause {
    pub fn is_same_as(&self, other: &Self) -> bool {
        let is_near = |a: Vec3, b: Vec3| a.distance(b) <= MERGE_DISTANCE;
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

    /// Whether the cause already has a finding. If so, `cut_off` is added to it.
    pub fn explains(&mut self, cause: &Cause, cut_off: Option<&EntityRef>) -> bool {
        let own = self
            .found
            .iter_mut()
            .find(|(known, ..)| known.as_ref().is_some_and(|known| known.is_same_as(cause)));
        let Some((_, finding, others)) = own else { return false };
        if let Some(entity) = cut_off
            && !finding.entities.contains(entity)
        {
            others.push(entity.clone());
        }
        true
    }

    /// Adds a root cause. If its consequence already has a finding, the two are merged.
    pub fn add_root(&mut self, cause: Cause, root: Finding) {
        let is_same_gap = |known: &Cause| matches!(known, Cause::Gap(_)) && known.is_same_as(&cause);
        match self.found.iter_mut().find(|(known, ..)| known.as_ref().is_some_and(is_same_gap)) {
            Some((_, finding, _)) => {
                finding.message += &format!(", and {}", root.message);
                finding.remedy = root.remedy;
                for entity in root.entities {
                    finding.involve(entity);
                }
            }
            None => self.add(Some(cause), root),
        }
    }

    /// Whether a finding already has the entity among those involved.
    pub fn involves(&self, label: &EntityRef) -> bool {
        self.found.iter().any(|(cause, finding, _)| cause.is_some() && finding.entities.contains(label))
    }

    pub fn into_findings(self) -> impl Iterator<Item = Finding> {
        self.found.into_iter().map(|(_, finding, others)| {
            let note = format!("out of reach for the same reason: {}", list(others.iter().map(entity)));
            finding.with_notes((!others.is_empty()).then_some(note)).with_entities(others)
        })
    }
}

/// Drops the finding for a faulty key if an error about what it cuts off points at that key too.
pub fn merge_root_causes(roots: &mut Vec<Finding>, consequences: &mut [Finding]) {
    let is_root =
        |code: Rule| matches!(code, Rule::MissingTarget | Rule::UnknownInput | Rule::TeleportIntoSolid);
    roots.retain(|root| {
        let reports_it = |it: &&mut Finding| {
            is_root(root.code) && it.mark == root.mark && it.code.severity() == Severity::Error
        };
        let Some(consequence) = consequences.iter_mut().find(reports_it) else { return true };
        consequence.remedy.clone_from(&root.remedy);
        false
    });
}
