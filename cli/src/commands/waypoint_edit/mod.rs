//! `waypoint-edit`: makes one change to a map's `MAP.toml`, or lists what is there.

mod args;
mod listings;
mod place_arg;

use std::process::ExitCode;

pub(super) use args::WaypointEditArgs;
use args::{AreaAction, EditAction, LinkArgs, OnePlace, TwoPlaces};
use miette::{Result, miette};
use place_arg::PlaceArg;
use waysmith_api::{AreaChange, Change, ChangeOutcome, EditRefusal, Editor};
use waysmith_level::{Aim, Edit, Level, LinkEdit};

use crate::console::{self, Status};
use crate::reader::Reader;
use crate::summary;

pub fn main() -> ExitCode {
    console::exit(WaypointEditArgs::of_process().and_then(run))
}

fn run(WaypointEditArgs { map, action, map_options }: WaypointEditArgs) -> Result<Status> {
    let reader = Reader::new(&map_options)?;
    console::start_progress(1);
    let map = reader.map_to_edit(&map)?;
    let level = map.generate()?;
    let mut editor = Editor::new(map, level);

    let level = editor.level();
    let place = |at: OnePlace| at.place.resolve(level);
    let optional = |place: Option<PlaceArg>| place.map(|place| place.resolve(level)).transpose();
    let change = match action {
        EditAction::Add(at) => Change::Edit(Edit::Add { at: place(at)? }),
        EditAction::Move(TwoPlaces { from, to }) => {
            Change::Edit(Edit::Move { from: from.resolve(level)?, to: to.resolve(level)? })
        }
        EditAction::Remove(at) => Change::Edit(Edit::Remove { at: place(at)? }),
        EditAction::Link(link) => Change::Edit(Edit::Link(link_edit(link, level)?)),
        EditAction::Unlink { ends: TwoPlaces { from, to }, both_ways } => {
            Change::Edit(Edit::Unlink { from: from.resolve(level)?, to: to.resolve(level)?, both_ways })
        }
        EditAction::Tag { at, tag, aim, target } => {
            let aim = match aim.try_into() {
                Ok(angles) => Some(Aim(angles)),
                Err(_) if tag.is_aimed() && target.is_none() => at.place.aim(),
                Err(_) => None,
            };
            Change::Edit(Edit::Tag { at: place(at)?, tag, aim, target: optional(target)? })
        }
        EditAction::Untag { at, tag } => Change::Edit(Edit::Untag { at: place(at)?, tag }),
        EditAction::Box { at, size } => Change::Edit(Edit::Box { at: place(at)?, size }),
        EditAction::NoBox(at) => Change::Edit(Edit::NoBox { at: place(at)? }),
        EditAction::KeepOut { at, to, radius } => {
            Change::Edit(Edit::KeepOut { at: place(at)?, to: optional(to)?, radius })
        }
        EditAction::Seed(at) => Change::Edit(Edit::Seed { at: place(at)? }),
        EditAction::Area(AreaAction::Set { name, at }) => {
            Change::Area(AreaChange::Set { name, at: place(at)? })
        }
        EditAction::Area(AreaAction::Rename { name, new_name }) => {
            Change::Area(AreaChange::Rename { name, to: new_name })
        }
        EditAction::Area(AreaAction::Remove { name }) => Change::Area(AreaChange::Remove { name }),
        EditAction::Forget { number } => Change::Forget(number),
        EditAction::Undo => Change::Forget(level.edits.len()),
        EditAction::Area(AreaAction::List) => return print(&listings::areas(level)),
        EditAction::List => return print(&listings::edits(level)),
        EditAction::Info(at) => {
            let nearest = level.nearest(editor.locate(&place(at)?)?);
            return print(&nearest.map(|id| listings::waypoint(level, id)).unwrap_or_default());
        }
    };
    apply(&mut editor, &change)
}

fn print(lines: &[String]) -> Result<Status> {
    console::answer(lines)?;
    Ok(Status::Done)
}

fn apply(editor: &mut Editor, change: &Change) -> Result<Status> {
    match editor.apply(change)? {
        ChangeOutcome::Saved { description, previous_level } => {
            let level = editor.level();
            let mut lines = vec![description, format!("  {}", summary::graph_size(level))];
            lines.extend(summary::side_effects(&previous_level, level));
            if level.waypoints.len() != previous_level.waypoints.len() {
                lines.push("  note: ids have changed; positions and names still hold".into());
            }
            if let Some(path) = editor.map().config_file().path() {
                lines.push(format!("  wrote {}", path.display()));
            }
            console::say(&lines.join("\n"));
            Ok(Status::Done)
        }
        ChangeOutcome::Refused(EditRefusal { message, remedy, .. }) => {
            console::report_error(&miette!(help = remedy, "{message}; nothing was saved"));
            Ok(Status::No)
        }
    }
}

fn link_edit(link: LinkArgs, level: &Level) -> Result<LinkEdit> {
    let LinkArgs { ends, both_ways, kind, jump_at, sprint, flashlight, force, door } = link;
    let (from, to) = (ends.from.resolve(level)?, ends.to.resolve(level)?);
    Ok(LinkEdit { from, to, both_ways, kind, jump_at, sprint, flashlight, force, door })
}
