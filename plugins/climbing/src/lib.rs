//! Climbing: hand over hand in a headset, or by walking into it with keys or a pad. Put a
//! [`Climbable`] on what is to be climbed, and a [`Climber`] on a child of the player's body.

mod body;
mod climbable;
mod climber;
mod cling;
mod hang;
mod vault;

pub use climbable::Climbable;
pub use climber::Climber;

use fulcrum_protocol::{Mechanism, prelude::*, register_wires};
use std::sync::Arc;

/// Adds the [`Climbable`] and [`Climber`] scripts.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct ClimbingPlugin;

impl Plugin for ClimbingPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts.add::<Climbable>(Climbable::NAME).add::<Climber>(Climber::NAME);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
    }
}
