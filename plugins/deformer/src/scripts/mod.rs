//! The deformer in a Fyrox scene.

mod deformer;
mod hull;
mod original;
mod parts;
mod placing;
mod surfaces;

pub use deformer::{Deformer, Material};

use fulcrum_protocol::{Mechanism, prelude::*, register_enum, register_wires};
use std::sync::Arc;

/// Registers the [`Deformer`] script.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct DeformerPlugin;

impl Plugin for DeformerPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        context.serialization_context.script_constructors.add::<Deformer>(Deformer::NAME);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
        register_enum::<Material>(&editors);
    }
}
