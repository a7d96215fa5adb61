//! Builds a maze that has been laid out: the [`shell`] with its doors, the rooms' [`contents`], and the [`signs`] on
//! both. They share the [`dimensions`] of cells.

mod contents;
mod dimensions;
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
    shell::doors(&mut vmf, spec, layout);
    let shafts = contents::buttons(&mut vmf, spec, layout)?;
    contents::items(&mut vmf, spec, layout, profile)?;
    contents::lights(&mut vmf, spec, layout);
    shell::walls(&mut vmf, spec, layout);
    shell::baffles(&mut vmf, spec, layout);
    shell::floors_and_ceilings(&mut vmf, spec, layout, &shafts);
    Ok(vmf)
}
