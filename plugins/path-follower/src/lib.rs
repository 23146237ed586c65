//! A four-wheeled vehicle, and a driver that follows a route.
#![cfg_attr(feature = "fyrox", doc = include_str!("../README.md"))]

mod chassis;
mod driver;
mod route;

pub use chassis::{Chassis, Controls, Ground, Motion, Tuning as ChassisTuning, Wheel};
pub use driver::{Driver, Situation, Tuning as DriverTuning};
pub use route::{Point, Route};

#[cfg(feature = "fyrox")]
mod scripts;
#[cfg(feature = "fyrox")]
pub use scripts::{Drive, Mode, Path, PathFollower, PathFollowerPlugin, Waypoint};
