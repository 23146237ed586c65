//! The scripts, and the parts of the player that need the scene.

mod aim;
mod arc;
mod checkpoint;
mod crouch;
mod display;
mod distance_grab;
mod glove;
mod grabber;
mod hand_controls;
mod hud;
mod player;
mod room;
mod signs;
mod solid_hand;
mod teleport;
mod virtual_carry;
mod virtual_hand;

pub use checkpoint::Checkpoint;
pub use fulcrum_carrying::{Carryable, Socket};
pub use grabber::Grabber;
pub use hand_controls::HandControls;
pub use player::Player;

use fulcrum_carrying::CarryingPlugin;
use fulcrum_protocol::{Mechanism, prelude::*};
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
        scripts.add::<Checkpoint>(Checkpoint::NAME);
        CarryingPlugin.register(context)
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        editors.insert(InspectablePropertyEditorDefinition::<display::Parts>::new());
        editors.insert(InheritablePropertyEditorDefinition::<display::Parts>::new());
        CarryingPlugin.register_property_editors(editors);
    }

    fn post_update(&mut self, context: &mut PluginContext) -> GameResult {
        self.hud.draw(context.user_interfaces);
        Ok(())
    }
}
