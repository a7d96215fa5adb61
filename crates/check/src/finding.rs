//! A finding, in the form from which every output format is made.

use std::path::PathBuf;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_level::EntityRef;
use waysmith_map::Site;
use waysmith_map::{EntityKey, Excerpt};
use waysmith_puzzle::Replay;

use crate::wording::printable;
use crate::{Rule, Severity};

/// A fault with one cause, or a limit of the check.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Finding {
    /// The rule's code.
    #[schemars(with = "String")]
    pub code: Rule,
    /// The rule's level, or one step less severe if there is a `doubt`.
    pub severity: Severity,
    /// What is wrong. Its wording may change.
    pub message: String,
    /// Where, in map units. A finding about the whole map is placed at a spawn.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The console command that puts a player there.
    pub setpos: String,
    /// The entities involved, the main one first.
    pub entities: Vec<EntityRef>,
    /// In an audit, the ids of the waypoints or areas involved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waypoints: Vec<u32>,
    /// Further details.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The steps that lead players into the fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plan: Vec<String>,
    /// What to do about it.
    pub remedy: String,
    /// Something unmodelled that may make the finding wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// For an unknown verdict, the lines of `MAP.toml` that would settle this doubt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled_by: Option<String>,
    /// The name or path that it is about, where that identifies it better than its place does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The text file that it points into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line of that file, counting from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The reason that its waiver gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waived_because: Option<String>,
    /// The index of the assumption of `MAP.toml` that it is about.
    #[serde(skip)]
    pub assumption: Option<usize>,
    /// The entity whose random pick leaves the verdict unknown.
    #[serde(skip)]
    pub random_pick: Option<EntityRef>,
    /// The key to point at. The default is the first entity's class name.
    #[serde(skip)]
    pub mark: Option<EntityKey>,
    /// Where the source has the world brush that it is about.
    #[serde(skip)]
    pub brush: Option<Site>,
    /// The lines of the map around the `mark`.
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
    /// The plan for the viewer to play, in a [`review`](crate::review).
    #[serde(skip)]
    pub replay: Option<Replay>,
}

impl Finding {
    /// The finding gets its rule's default severity.
    pub fn new(code: Rule, position: Vec3, message: impl AsRef<str>, remedy: impl AsRef<str>) -> Self {
        // Adding 0 turns −0 into 0.
        let position =
            (position.map(|part| if part.is_finite() { part } else { 0.0 })).clamp_length_max(1e6).round()
                + 0.0;
        Self {
            code,
            severity: code.severity(),
            message: printable(message.as_ref()),
            position,
            setpos: waysmith_level::setpos(position),
            entities: Vec::new(),
            waypoints: Vec::new(),
            notes: Vec::new(),
            plan: Vec::new(),
            remedy: printable(remedy.as_ref()),
            doubt: None,
            settled_by: None,
            assumption: None,
            random_pick: None,
            subject: None,
            file: None,
            line: None,
            waived_because: None,
            mark: None,
            brush: None,
            excerpt: None,
            replay: None,
        }
    }

    pub(crate) fn with_entities(mut self, entities: impl IntoIterator<Item = EntityRef>) -> Self {
        for entity in entities {
            self.involve(entity);
        }
        self
    }

    pub(crate) fn involve(&mut self, entity: EntityRef) {
        const MAX_ENTITIES: usize = 100;
        if self.entities.len() < MAX_ENTITIES && !self.entities.contains(&entity) {
            self.mark.get_or_insert(EntityKey {
                entity: entity.entity as usize,
                key: "classname".into(),
                value: None,
            });
            self.entities.push(entity);
        }
    }

    pub(crate) fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes.into_iter().map(|note| printable(&note)));
        self
    }

    pub(crate) fn after(self, steps: impl IntoIterator<Item = String>) -> Self {
        Self { plan: steps.into_iter().map(|step| printable(&step)).collect(), ..self }
    }

    /// A doubt lowers the severity by one step.
    pub(crate) fn with_doubt(self, doubt: Option<String>) -> Self {
        let severity = if doubt.is_some() { self.code.severity().lowered() } else { self.severity };
        Self { severity, doubt: doubt.as_deref().map(printable).or(self.doubt), ..self }
    }

    pub(crate) fn with_subject(self, subject: &str) -> Self {
        Self { subject: Some(printable(&subject.to_ascii_lowercase())), ..self }
    }

    pub(crate) fn with_mark(self, mark: Option<EntityKey>) -> Self {
        Self { mark: mark.or(self.mark), ..self }
    }

    /// Sets the excerpt, and the file and line that it comes from.
    pub fn show(&mut self, excerpt: Option<Excerpt>) {
        let file = excerpt.as_ref().and_then(|excerpt| excerpt.file.as_ref());
        self.file = file.map(|path: &PathBuf| waysmith_files::slashed(path));
        self.line = file.and(excerpt.as_ref()).map(|excerpt| excerpt.line);
        self.excerpt = excerpt;
    }
}
