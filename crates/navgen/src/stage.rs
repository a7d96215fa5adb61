//! Progress reports.

/// The stages of [`generate`](crate::generate), in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Tracing entity I/O, and building the collision index.
    Collision,
    /// Flood-filling the floor.
    Survey,
    /// Placing waypoints.
    Waypoints,
    /// Proving walks and swims.
    Walks,
    /// Proving jumps, drops and the other moves.
    Moves,
    /// Proving tags.
    Tags,
    /// Tracing sight between waypoints, while areas and the nav mesh are built.
    Sight,
}
