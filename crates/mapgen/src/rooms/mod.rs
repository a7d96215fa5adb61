//! Builds a maze that has been laid out: the [`shell`], the [`fittings`] in its openings, the [`buttons`] on its walls,
//! the [`contents`] on its floors, and the [`signs`] and [`clues`] on those. They share the [`dimensions`] of cells.

mod buttons;
mod clues;
mod contents;
mod dimensions;
mod fittings;
mod shell;
mod signs;

pub use dimensions::floor_centre;
use waysmith_files::InputError;
use waysmith_game::Profile;
use waysmith_map::VmfBuilder;

use crate::layout::RoomLayout;
use crate::resolved::ResolvedSpec;

pub fn build(spec: &ResolvedSpec, layout: &RoomLayout, profile: &Profile) -> Result<VmfBuilder, InputError> {
    let mut vmf = VmfBuilder::default();
    // The level numbers doors and buttons in the map's order, so those of the spec go first.
    fittings::doors(&mut vmf, spec, layout);
    let buttons::PlacedButtons { shafts, mut mounts } = buttons::place(&mut vmf, spec, layout)?;
    fittings::others(&mut vmf, spec, layout, profile);
    mounts.extend(contents::items(&mut vmf, spec, layout, profile)?);
    clues::draw(&mut vmf, spec, layout, &mounts);
    contents::lights(&mut vmf, spec, layout);
    shell::walls(&mut vmf, spec, layout);
    shell::baffles(&mut vmf, spec, layout);
    shell::floors_and_ceilings(&mut vmf, spec, layout, &shafts);
    Ok(vmf)
}

fn no_space(spec: &ResolvedSpec, room: usize, what: &str) -> InputError {
    let message = format!("{} has no space for all its {what}", spec.room_list([room]));
    InputError::at(spec.rooms[room].span.clone(), message, "give it a larger `size`, such as [3, 2]")
}
