//! The order of a step. Each line ends before the next begins.
//!
//! ```text
//! mend poses        `BodiesPlugin::update`
//! devices           `InputPlugin` and `XrPlugin`
//! player and hands  every plain script's `on_update`, and the messages that those send
//! controls          `Stage::Controls`
//! wiring            `Stage::Wiring`
//! movers and tools  `Stage::Followers`
//! movement          `Stage::Movement`, and then the arbiter gives the body to the highest bid
//! drawing           `Stage::Drawing`
//! physics           `bodies` hands over what was moved, and Rapier steps
//! ```
//!
//! Wires come before stages: a script also waits for every script that is wired to it. So a lever
//! whose lock is worked by a gate runs after that gate, and `order` works out where.

/// The earliest point in a step at which a mechanism runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// What hands or physics work: levers, fasteners, buttons, zones and vehicles.
    #[default]
    Controls,
    /// Logic, in dependency order.
    Wiring,
    /// What follows from those: movers, fitted tools and sockets.
    Followers,
    /// Ways of moving the player make their bids.
    Movement,
    /// What is only drawn, once everything has moved.
    Drawing,
}

/// Three of the [`Stage`]s. Unlike that, this list cannot grow.
#[derive(Clone, Copy, Debug)]
pub enum Phase {
    /// [`Stage::Wiring`].
    Wiring = 0,
    /// [`Stage::Controls`].
    Mechanics = 2,
    /// [`Stage::Followers`].
    Following = 6,
}

impl Phase {
    pub(crate) const fn stage(self) -> Stage {
        match self {
            Self::Mechanics => Stage::Controls,
            Self::Wiring => Stage::Wiring,
            Self::Following => Stage::Followers,
        }
    }
}
