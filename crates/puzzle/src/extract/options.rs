//! The choices in extracting a puzzle.

/// What to assume about whatever is not modelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimism {
    /// Unmodelled entities do nothing, and a timed run needs time to spare. A plan for this puzzle works in
    /// the level.
    #[default]
    Pessimistic,
    /// Unmodelled entities do whatever helps, and runners cut corners. A level is unsolvable only if this
    /// puzzle is.
    Optimistic,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ExtractOptions {
    /// Overrides the level's number of players.
    pub players: Option<usize>,
    pub optimism: Optimism,
    /// Keeps the boxes that no wall or plate has a use for.
    pub keeps_boxes: bool,
    /// Keeps the regions that players only pass through, so that every reachable waypoint has one.
    pub keeps_regions: bool,
    /// Gives the goal's area a region of its own, even if players walk into it freely. If they all start in
    /// that area, the goal's waypoint gets the region.
    pub sets_goal_apart: bool,
}
