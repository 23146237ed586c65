//! What makes a level a mission or a job: signs, steps, mistakes, a finish, resets, and the result.

mod board;
mod finish;
mod group;
mod guide;
mod job;
mod legibility;
mod mistake;
mod objective;
mod order;
mod readout;
mod report;
mod reset;
mod roster;
mod sign;
mod standing;

pub use finish::Finish;
pub use group::Group;
pub use job::{Job, Mode, Request};
pub use mistake::Mistake;
pub use objective::Objective;
pub use readout::Readout;
pub use report::{Report, Reporter};
pub use reset::Reset;
pub use sign::Sign;
pub use standing::{Resume, Standing};

use fulcrum_input::Input;
use fulcrum_protocol::{Mechanism, prelude::*, register_enum, register_wires};
use fyrox::{fxhash::FxHashMap, scene::Scene};
use std::{panic::AssertUnwindSafe, sync::Arc};

/// Adds this crate's scripts, letters the signs, and shows the way to the current step.
#[derive(Debug, Default, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
pub struct MissionPlugin {
    #[visit(skip)]
    input: Input,
    /// The plugin was released as unwind-safe. These are only caches.
    #[visit(skip)]
    scenes: AssertUnwindSafe<FxHashMap<Handle<Scene>, (roster::Roster, guide::Guide)>>,
}

impl MissionPlugin {
    /// A plugin whose signs name the controls of `input`.
    pub fn new(input: Input) -> Self {
        Self { input, scenes: Default::default() }
    }
}

impl Plugin for MissionPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts.add::<Sign>(Sign::NAME).add::<Readout>(Readout::NAME);
        scripts.add::<Objective>(Objective::NAME).add::<Group>(Group::NAME);
        scripts.add::<Job>(Job::NAME).add::<Mistake>(Mistake::NAME);
        scripts.add::<Finish>(Finish::NAME).add::<Reset>(Reset::NAME);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
        register_enum::<Mode>(&editors);
    }

    fn before_rendering(&mut self, context: PluginContext) -> GameResult {
        self.scenes.retain(|&scene, _| context.scenes.is_valid_handle(scene));
        for (handle, Scene { graph, .. }) in context.scenes.pair_iter_mut() {
            let (roster, guide) = self.scenes.entry(handle).or_default();
            roster.refresh(graph);
            sign::letter_nearest(graph, roster, &self.input);
            readout::letter_next(graph, roster);
            guide.show(graph, roster, context.elapsed_time);
        }
        Ok(())
    }
}
