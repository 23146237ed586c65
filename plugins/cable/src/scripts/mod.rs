//! The scripts: scene in, rope, scene out.

mod cable;
mod plug;
mod tube;

pub use cable::Cable;
pub use plug::Plug;

use fulcrum_protocol::{Mechanism, prelude::*, register_wires};
use std::sync::Arc;

/// Adds the [`Cable`] and [`Plug`] scripts.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct CablePlugin;

impl Plugin for CablePlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts.add::<Cable>(Cable::NAME).add::<Plug>(Plug::NAME);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
    }
}
