//! What makes a level a mission: signs, objectives, a finish and resets.

mod lettering;
mod objective;
mod reset;
mod sign;
mod standing;

pub use objective::{Finish, Objective};
pub use reset::Reset;
pub use sign::Sign;
pub use standing::{Resume, Standing};

use fulcrum_input::Input;
use fulcrum_protocol::{Mechanism, prelude::*, register_wires};
use std::sync::Arc;

/// Adds the [`Sign`], [`Objective`], [`Finish`] and [`Reset`] scripts, and letters the signs.
#[derive(Debug, Default, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
pub struct MissionPlugin {
    #[visit(skip)]
    input: Input,
}

impl MissionPlugin {
    /// A plugin whose signs name the controls of `input`.
    pub fn new(input: Input) -> Self {
        Self { input }
    }
}

impl Plugin for MissionPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts.add::<Sign>(Sign::NAME).add::<Objective>(Objective::NAME);
        scripts.add::<Finish>(Finish::NAME).add::<Reset>(Reset::NAME);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
    }

    fn before_rendering(&mut self, context: PluginContext) -> GameResult {
        context
            .scenes
            .iter_mut()
            .for_each(|scene| sign::letter_nearest(&mut scene.graph, &self.input));
        Ok(())
    }
}
