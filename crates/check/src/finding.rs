//! One thing that is wrong, in the form that every output is made from.

use std::path::PathBuf;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_level::EntityRef;
use waysmith_map::{Excerpt, Mark};
use waysmith_puzzle::Replay;

use crate::words::printable;
use crate::{Rule, Severity};

/// A fault with one cause, or a limit of the check.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Finding {
    /// The rule's code.
    #[schemars(with = "String")]
    pub code: Rule,
    /// As the rule is set, and one less if there is a `doubt`.
    pub severity: Severity,
    /// What is wrong. Its wording may change.
    pub message: String,
    /// Where, in map units. What concerns the whole map is put at a spawn.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The console command that leads there.
    pub setpos: String,
    /// Those involved, the main one first.
    pub entities: Vec<EntityRef>,
    /// In an audit, the ids of the waypoints or areas involved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waypoints: Vec<u32>,
    /// More about it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What players do to get into it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plan: Vec<String>,
    /// What to do about it.
    pub remedy: String,
    /// Something that is not modelled, and that may make the finding wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// The name or path that it is about, where that identifies it better than its place does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The text file that it points into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line of that, counting from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The reason that its waiver gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waived_because: Option<String>,
    /// The key to point at. The default is the first entity's class name.
    #[serde(skip)]
    pub mark: Option<Mark>,
    /// The text there.
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
    /// Its steps as they are seen, in a [`review`](crate::review).
    #[serde(skip)]
    pub replay: Option<Replay>,
}

impl Finding {
    /// With its rule's own severity.
    pub fn new(code: Rule, position: Vec3, message: impl AsRef<str>, remedy: impl AsRef<str>) -> Self {
        // Adding 0 turns −0 into 0.
        let position =
            (position.map(|part| if part.is_finite() { part } else { 0.0 })).clamp_length_max(1e6).round()
                + 0.0;
        let (entities, notes, plan, doubt, subject, file, line, waived_because, mark, excerpt, replay) =
            Default::default();
        Self {
            code,
            severity: code.severity(),
            message: printable(message.as_ref()),
            position,
            setpos: waysmith_level::setpos(position),
            entities,
            waypoints: Vec::new(),
            notes,
            plan,
            remedy: printable(remedy.as_ref()),
            doubt,
            subject,
            file,
            line,
            waived_because,
            mark,
            excerpt,
            replay,
        }
    }

    pub(crate) fn involving(mut self, entities: impl IntoIterator<Item = EntityRef>) -> Self {
        entities.into_iter().for_each(|entity| self.involve(entity));
        self
    }

    pub(crate) fn involve(&mut self, entity: EntityRef) {
        const MOST_ENTITIES: usize = 100;
        if self.entities.len() < MOST_ENTITIES && !self.entities.contains(&entity) {
            self.mark.get_or_insert(Mark {
                entity: entity.entity as usize,
                key: "classname".into(),
                value: None,
            });
            self.entities.push(entity);
        }
    }

    pub(crate) fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes.into_iter().map(|note| printable(&note)));
        self
    }

    pub(crate) fn after(self, steps: impl IntoIterator<Item = String>) -> Self {
        Self { plan: steps.into_iter().map(|step| printable(&step)).collect(), ..self }
    }

    pub(crate) fn doubting(self, doubt: Option<String>) -> Self {
        let severity = if doubt.is_some() { self.code.severity().lowered() } else { self.severity };
        Self { severity, doubt: doubt.as_deref().map(printable).or(self.doubt), ..self }
    }

    pub(crate) fn about(self, subject: &str) -> Self {
        Self { subject: Some(printable(&subject.to_ascii_lowercase())), ..self }
    }

    pub(crate) fn marking(self, mark: Option<Mark>) -> Self {
        Self { mark: mark.or(self.mark), ..self }
    }

    /// Points into a text.
    pub fn show(&mut self, excerpt: Option<Excerpt>) {
        let file = excerpt.as_ref().and_then(|excerpt| excerpt.file.as_ref());
        self.file = file.map(|path: &PathBuf| path.display().to_string());
        self.line = file.and(excerpt.as_ref()).map(|excerpt| excerpt.line);
        self.excerpt = excerpt;
    }
}
