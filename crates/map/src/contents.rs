//! The engine's `CONTENTS_` flags, and the masks that are made of them.

use std::ops::{BitOr, BitOrAssign};

/// What a brush is made of, as the engine's bits. Also serves as a mask of what stops a trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contents(pub u32);

impl Contents {
    pub const EMPTY: Self = Self(0);
    /// Ordinary walls, including sky and nodraw.
    pub const SOLID: Self = Self(0x1);
    /// Glass.
    pub const WINDOW: Self = Self(0x2);
    /// Stops players but neither sight nor bullets.
    pub const GRATE: Self = Self(0x8);
    /// A liquid that is harder to rise in than water.
    pub const SLIME: Self = Self(0x10);
    pub const WATER: Self = Self(0x20);
    /// Stops sight and light, but nothing else.
    pub const OPAQUE: Self = Self(0x80);
    /// An invisible wall for players.
    pub const PLAYER_CLIP: Self = Self(0x1_0000);
    /// An invisible wall for other characters only.
    pub const NPC_CLIP: Self = Self(0x2_0000);
    /// Climbable, in games with brush ladders. Blocks nothing by itself.
    pub const LADDER: Self = Self(0x2000_0000);

    /// Everything that stops a player.
    pub const BLOCKS_PLAYER: Self = Self(0x0201_400B);
    /// Everything that cannot be seen through.
    pub const BLOCKS_SIGHT: Self = Self(0x6081);
    /// Everything that stops a bullet, and whatever else cannot be seen through.
    pub const BLOCKS_SHOTS: Self = Self(0x4600_4083);
    /// Everything that the use key does not reach through. Clips are not counted, because the engine
    /// also takes a near miss that has a clear line.
    pub const BLOCKS_USE: Self = Self(0x0200_400B);
    /// Everything that can be swum in.
    pub const LIQUID: Self = Self(0x30);

    /// Whether the two have a bit in common.
    pub const fn intersects(self, mask: Self) -> bool {
        self.0 & mask.0 != 0
    }
}

impl BitOr for Contents {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Contents {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
