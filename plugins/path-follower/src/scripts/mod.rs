//! The scripts: scene in, models, scene out.

mod clutter;
mod facing;
mod follower;
mod journey;
mod path;
mod path_outline;
mod road;
mod rolling;
mod wheels;

pub use follower::{Drive, PathFollower};
pub use journey::Mode;
pub use path::{Path, Waypoint};

use fulcrum_protocol::{Mechanism, prelude::*, register_enum, register_wires};
use std::sync::Arc;

/// Adds the [`PathFollower`], [`Path`] and [`Waypoint`] scripts.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct PathFollowerPlugin;

impl Plugin for PathFollowerPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts
            .add::<PathFollower>(PathFollower::NAME)
            .add::<Path>(Path::NAME)
            .add::<Waypoint>(Waypoint::NAME);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
        register_enum::<Mode>(&editors);
        register_enum::<Drive>(&editors);
    }
}
