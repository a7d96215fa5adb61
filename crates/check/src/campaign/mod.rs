//! What one map of a campaign hands on to the next.
//!
//! An [`Outline`] has a map's exits and landmarks, by which a folder is linked up. The check of a [`Visit`] ends in a
//! [`Departure`], from which the next visit is made.

mod belongings;
mod departure;
mod outline;

use waysmith_level::Arrival;

pub use self::belongings::Belongings;
pub use self::departure::Departure;
pub(crate) use self::departure::EndOfPlay;
pub use self::outline::Outline;

/// One time that players are in a map of a campaign. The default is that of a map which none before leads to.
#[derive(Clone, Debug, Default)]
pub struct Visit {
    pub(crate) arrival: Option<Arrival>,
    pub(crate) belongings: Belongings,
}

impl Visit {
    /// Whether players have been in the map before.
    pub fn is_repeat(&self) -> bool {
        self.arrival.as_ref().is_some_and(|arrival| !arrival.used_landmarks.is_empty())
    }

    /// `used_landmarks` are those by which players have entered or left the map before.
    pub fn after(departure: &Departure, used_landmarks: Vec<String>) -> Self {
        let Departure { from, landmark, offset, belongings, .. } = departure.clone();
        let may_bring_more = !belongings.is_complete || !belongings.missable.is_empty();
        Self { arrival: Some(Arrival { from, landmark, offset, used_landmarks, may_bring_more }), belongings }
    }
}
