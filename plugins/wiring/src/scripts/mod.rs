//! The scripts: scene in, rule, scene out.

mod arithmetic;
mod counting;
mod effects;
mod gates;
mod gauge;
mod impact;
mod keypad;
mod memory;
mod mover;
mod sources;

pub use arithmetic::{Product, Range, Sum};
pub use counting::{Counter, Ramp, Timer};
pub use effects::{Animation, Enable, Lamp, Speaker};
pub use gates::{All, Any, Not, Remap, Threshold};
pub use gauge::Gauge;
pub use impact::Impact;
pub use keypad::Keypad;
pub use memory::{Delay, Latch, Sequence};
pub use mover::Mover;
pub use sources::{Button, Watch, Zone};

use fulcrum_protocol::{Mechanism, prelude::*, register_enum, register_wires};
use std::sync::Arc;

/// The name of the main input of everything that has only one.
const VALUE: &str = "value";
const RESET: &str = "reset";

/// Adds every source, gate and effect.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct WiringPlugin;

impl Plugin for WiringPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        macro_rules! add {
            ($($script:ty),*) => { $(context.serialization_context.script_constructors.add::<$script>(<$script>::NAME);)* };
        }
        add!(Button, Zone, Impact, Keypad);
        add!(Range, Sum, Product, Counter, Timer, Ramp);
        add!(All, Any, Not, Threshold, Remap, Latch, Delay, Sequence);
        add!(Mover, Gauge, Animation, Lamp, Speaker, Enable);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
        register_enum::<Watch>(&editors);
    }
}
