//! The scripts: scene in, model, scene out.

mod control;
mod door;
mod drawing;
mod joystick;
mod lever;
mod slider;
mod solid;

pub use door::Door;
pub use joystick::Joystick;
pub use lever::{Lever, Style};
pub use slider::Slider;

use crate::Spring;
use fulcrum_protocol::{Mechanism, prelude::*, register_enum, register_wires};
use fyrox::{
    core::uuid_provider,
    gui::inspector::editors::{
        collection::VecCollectionPropertyEditorDefinition,
        inherit::InheritablePropertyEditorDefinition,
    },
};
use std::sync::Arc;

uuid_provider!(Spring = "d52ce0ed-d255-4183-96c9-6e481ff006bc");

/// Adds the [`Lever`], [`Slider`], [`Joystick`] and [`Door`] scripts.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct LeverPlugin;

impl Plugin for LeverPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts
            .add::<Lever>(Lever::NAME)
            .add::<Slider>(Slider::NAME)
            .add::<Joystick>(Joystick::NAME)
            .add::<Door>(Door::NAME);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
        editors.insert(VecCollectionPropertyEditorDefinition::<f32>::new());
        editors.insert(InheritablePropertyEditorDefinition::<Vec<f32>>::new());
        register_enum::<Spring>(&editors);
        register_enum::<Style>(&editors);
    }
}
