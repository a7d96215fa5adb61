//! A map that is open for editing: what the page is shown, the requests that it sends, and undo and redo.

use miette::{Result, miette};
use serde::{Deserialize, Serialize};
use waysmith_api::{Change, ChangeOutcome, EditRefusal, Editor, Level};
use waysmith_view::PageData;

use super::args::LevelViewArgs;
use super::page::{self, PageLayers};
use super::watch::FileWatch;
use crate::reader::Reader;
use crate::{console, summary};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PageRequest {
    Order(Change),
    Undo,
    Redo,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PageReply {
    /// The change was saved. The lines say what was done, and what else it has affected.
    Done(Vec<String>),
    Refused(EditRefusal),
    Failed(String),
}

#[derive(Serialize)]
pub struct ServedPage<'a> {
    scene: PageData<'a>,
    editing: SessionState<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SessionState<'a> {
    revision: u64,
    can_undo: bool,
    can_redo: bool,
    problem: Option<&'a str>,
}

/// The text of `MAP.toml`, or `None` if the map has none.
type ConfigText = Option<String>;

pub struct EditSession {
    args: LevelViewArgs,
    reader: Reader,
    watch: FileWatch,
    editor: Editor,
    layers: PageLayers,
    undo_stack: Vec<ConfigText>,
    redo_stack: Vec<ConfigText>,
    /// Why the files cannot be read at present, as during a compile. The last good level stays on show.
    problem: Option<String>,
    /// Increases whenever there is something new to show.
    revision: u64,
}

fn load(args: &LevelViewArgs, reader: &Reader) -> Result<(Editor, PageLayers)> {
    let map = reader.map_to_edit(&args.input)?;
    let (level, layers) = PageLayers::build(args, reader, &map, || Ok(map.generate()?))?;
    Ok((Editor::new(map, level), layers))
}

fn config_text(editor: &Editor) -> ConfigText {
    editor.map().config_file().text().map(String::from)
}

impl EditSession {
    pub fn open(args: LevelViewArgs) -> Result<Self> {
        let reader = page::reader(&args)?;
        let watch = FileWatch::new(&args.input, args.graph.as_deref());
        let (editor, layers) = load(&args, &reader)?;
        Ok(Self {
            args,
            reader,
            watch,
            editor,
            layers,
            undo_stack: Vec::new(),
            redo_stack: Vec::new(),
            problem: None,
            revision: 0,
        })
    }

    pub fn level(&self) -> &Level {
        self.editor.level()
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn page(&self) -> ServedPage<'_> {
        let editing = SessionState {
            revision: self.revision,
            can_undo: !self.undo_stack.is_empty(),
            can_redo: !self.redo_stack.is_empty(),
            problem: self.problem.as_deref(),
        };
        ServedPage { scene: self.layers.page_data(&self.args, self.level()), editing }
    }

    /// Reads the files again, if any has changed.
    pub fn refresh(&mut self) {
        if !self.watch.has_changed() {
            return;
        }
        self.watch = FileWatch::new(&self.args.input, self.args.graph.as_deref());
        self.revision += 1;
        match load(&self.args, &self.reader) {
            Ok((editor, layers)) => {
                // An undo would now discard what someone has typed into the file.
                if config_text(&editor) != config_text(&self.editor) {
                    self.undo_stack.clear();
                    self.redo_stack.clear();
                }
                console::say(&format!("reloaded {}", summary::overview(editor.level())));
                self.editor = editor;
                self.layers = layers;
                self.problem = None;
            }
            Err(error) => {
                console::report_error(&error);
                self.problem = Some(console::describe(&error));
            }
        }
    }

    /// `revision` is the one that the page was showing. A request about an older one is not carried out.
    pub fn handle(&mut self, request: PageRequest, revision: u64) -> PageReply {
        self.refresh();
        if self.problem.is_some() || revision != self.revision {
            return PageReply::Failed("the map's files have changed, so nothing was done".into());
        }
        self.carry_out(request).unwrap_or_else(|error| PageReply::Failed(console::describe(&error)))
    }

    fn carry_out(&mut self, request: PageRequest) -> Result<PageReply> {
        let before = config_text(&self.editor);
        let lines = match request {
            PageRequest::Order(change) => match self.editor.apply(&change)? {
                ChangeOutcome::Refused(refusal) => return Ok(PageReply::Refused(refusal)),
                ChangeOutcome::Saved { description, previous_level } => {
                    self.undo_stack.push(before);
                    self.redo_stack.clear();
                    [vec![description], summary::side_effects(&previous_level, self.level())].concat()
                }
            },
            PageRequest::Undo => {
                restore_last(&mut self.editor, &mut self.undo_stack, "undone")?;
                self.redo_stack.push(before);
                vec!["undone".into()]
            }
            PageRequest::Redo => {
                restore_last(&mut self.editor, &mut self.redo_stack, "redone")?;
                self.undo_stack.push(before);
                vec!["redone".into()]
            }
        };
        console::say(&lines.join("\n"));
        self.revision += 1;
        self.watch.accept_config_change();
        let (map, level) = (self.editor.map(), self.editor.level());
        if !self.layers.are_current(map) {
            (_, self.layers) = PageLayers::build(&self.args, &self.reader, map, || Ok(level.clone()))?;
        }
        Ok(PageReply::Done(lines))
    }
}

/// Saves the text on top of a stack, and pops it only if that succeeds.
fn restore_last(editor: &mut Editor, stack: &mut Vec<ConfigText>, participle: &str) -> Result<()> {
    let text = stack.last().ok_or_else(|| miette!("nothing can be {participle}"))?;
    editor.restore(text.clone())?;
    stack.pop();
    Ok(())
}
