//! The scripts, and the parts of the player that need the scene.

mod aim;
mod arc;
mod display;
mod grabber;
mod hud;
mod player;
mod props;
mod room;
mod teleport;
mod virtual_carry;
mod virtual_hand;

pub use grabber::Grabber;
pub use player::Player;
pub use props::{Carryable, Checkpoint, Socket};
pub use virtual_hand::HandControls;

use fulcrum_protocol::{Mechanism, prelude::*, register_wires};
use fyrox::gui::inspector::editors::{
    inherit::InheritablePropertyEditorDefinition, inspectable::InspectablePropertyEditorDefinition,
};
use std::sync::Arc;

/// Adds the [`Player`], [`Grabber`], [`Carryable`], [`Socket`] and [`Checkpoint`] scripts, and shows
/// the player's crosshair and prompt.
#[derive(Debug, Default, Visit, Reflect)]
#[reflect(non_cloneable)]
pub struct PlayerPlugin {
    #[visit(skip)]
    #[reflect(hidden)]
    hud: hud::Hud,
}

impl Plugin for PlayerPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts.add::<Player>("Player").add::<Grabber>("Grabber");
        scripts
            .add::<Carryable>(Carryable::NAME)
            .add::<Socket>(Socket::NAME)
            .add::<Checkpoint>(Checkpoint::NAME);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
        editors.insert(InspectablePropertyEditorDefinition::<display::Parts>::new());
        editors.insert(InheritablePropertyEditorDefinition::<display::Parts>::new());
        editors.insert(InheritablePropertyEditorDefinition::<Vec<String>>::new());
    }

    fn post_update(&mut self, context: &mut PluginContext) -> GameResult {
        self.hud.draw(context.user_interfaces);
        Ok(())
    }
}
