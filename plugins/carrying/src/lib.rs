//! Things to carry, and sockets to put them in. They work with any player that offers a hand.

mod carryable;
mod grip_point;
mod socket;

pub use carryable::Carryable;
pub use grip_point::GripPoint;
pub use socket::Socket;

use fulcrum_protocol::{Mechanism, prelude::*, register_wires};
use fyrox::gui::inspector::editors::inherit::InheritablePropertyEditorDefinition;
use std::sync::Arc;

/// Adds the [`Carryable`], [`GripPoint`] and [`Socket`] scripts. `PlayerPlugin` does so too, and a game may have both.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct CarryingPlugin;

impl Plugin for CarryingPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        // The engine panics at a script that is added twice.
        if !scripts.map().contains_key(&Carryable::type_uuid()) {
            scripts.add::<Carryable>(Carryable::NAME).add::<Socket>(Socket::NAME);
            scripts.add::<GripPoint>(GripPoint::NAME);
        }
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
        editors.insert(InheritablePropertyEditorDefinition::<Vec<String>>::new());
    }
}
