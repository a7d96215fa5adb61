//! Builds maps from specs.
//!
//! A person writes a [`Spec`], or `maze` generates a random one. `resolve` checks it, `layout` gives each room its
//! cells on a grid, and `rooms` builds the brushes. `island` generates an outdoor arena instead. Both get their
//! `entities` from one place, and the result is a [`VmfBuilder`] with the text of a `MAP.toml`.

mod config;
mod entities;
mod grid;
mod island;
mod layout;
mod maze;
mod resolve;
mod resolved;
mod rooms;
mod spec;
mod warnings;

pub use config::is_untouched_config;
pub use maze::{MazeDraw, MazeGenerator, MazeWishes};
use spec::unspanned;
pub use spec::{
    ArenaSpec, ButtonGroupSpec, ButtonSpec, Clue, DoorSpec, ItemSpec, KeySpec, LiftSpec, MazeSpec,
    OneWaySpec, PlateSpec, RoomSpec, SpawnSpec, Spec, Two, WallSpec, WeaponSpec, Weight, WindowSpec,
    WirableNames,
};
use waysmith_files::InputError;
use waysmith_map::VmfBuilder;

pub struct BuiltMap {
    pub vmf: VmfBuilder,
    /// The text of its `MAP.toml`.
    pub config_text: String,
    /// For a maze, the spec with everything spelt out and each room's place filled in.
    pub spec: Option<Spec>,
    /// The parts of the spec that no player can use.
    pub warnings: Vec<String>,
}

/// Builds the map of a spec. The same spec always gives the same map.
pub fn build(spec: &Spec) -> Result<BuiltMap, InputError> {
    let profile = spec.profile()?;
    if let Some(arena) = &spec.arena {
        let (vmf, players) = island::generate(arena, &profile)?;
        return Ok(BuiltMap {
            vmf,
            config_text: config::for_arena(&profile, players),
            spec: None,
            warnings: Vec::new(),
        });
    }
    let mut spec = match MazeGenerator::new(spec)? {
        Some(generator) => generator.own_maze()?,
        None => spec.clone(),
    };
    let resolved = resolve::resolve(&spec, &profile)?;
    let layout = layout::arrange(&resolved)?;
    for (room, cells) in spec.rooms.iter_mut().zip(&layout.cells) {
        room.at.get_or_insert(unspanned(Two(cells[0].to_array())));
    }
    Ok(BuiltMap {
        vmf: rooms::build(&resolved, &layout, &profile)?,
        config_text: config::for_maze(&resolved, &layout, &profile),
        spec: Some(spec),
        warnings: warnings::unusable_parts(&resolved, &profile),
    })
}
