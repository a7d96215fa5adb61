//! Maps from specs and from code.
//!
//! A [`Spec`] is what a person writes, or what `maze` draws by lot. `puzzle` checks it, `layout`
//! gives each room its cells, and `rooms` draws them as a Hammer [`Source`]. `island` draws an arena
//! instead. A [`Scene`] is a map made in code, for tests. Any `.bsp` file from here has collision and
//! entities only, so tools can read it but a game cannot.

mod author_file;
mod dead_ends;
mod grid;
mod island;
mod layout;
mod maze;
mod puzzle;
mod rooms;
mod spec;

pub use author_file::is_untouched_author_file;
pub use spec::{
    ArenaSpec, ButtonSpec, DoorSpec, ItemSpec, MazeSpec, RoomSpec, Spec, Two, WallSpec, WeaponSpec,
};
use waysmith_level::InputError;
use waysmith_map::VmfBuilder;

/// What a spec comes to.
pub struct BuiltMap {
    /// The map.
    pub source: VmfBuilder,
    /// The text of its `MAP.toml`.
    pub author_file: String,
    /// For a maze, the spec with everything spelt out and each room's place filled in.
    pub spec: Option<Spec>,
    /// What the spec has that no player can use.
    pub warnings: Vec<String>,
}

/// Builds the map of a spec. The same spec always gives the same map.
pub fn build(spec: &Spec) -> Result<BuiltMap, InputError> {
    let profile = spec.profile()?;
    if let Some(arena) = &spec.arena {
        let (source, players) = island::draw(arena, &profile)?;
        return Ok(BuiltMap {
            source,
            author_file: author_file::of_arena(&profile, players),
            spec: None,
            warnings: Vec::new(),
        });
    }
    let mut spec = match &spec.maze {
        Some(maze) => maze::draw(maze, &profile)?,
        None => spec.clone(),
    };
    let puzzle = puzzle::Puzzle::of(&spec, &profile)?;
    let layout = layout::arrange(&puzzle)?;
    let source = rooms::draw(&puzzle, &layout, &profile)?;
    let author_file = author_file::of_maze(&puzzle, &layout, &profile);
    layout.write_into(&mut spec);
    Ok(BuiltMap { source, author_file, spec: Some(spec), warnings: dead_ends::of(&puzzle, &profile) })
}
