//! Keys and padlocks.
#![doc = include_str!("../README.md")]

mod hasp;
mod key;
mod switch;

pub use hasp::Hasp;
pub use key::Key;
pub use switch::KeySwitch;

use fulcrum_protocol::{Mechanism, prelude::*, register_wires};
use std::sync::Arc;

/// Adds the [`Key`], [`KeySwitch`] and [`Hasp`] scripts.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct LocksPlugin;

impl Plugin for LocksPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts.add::<Key>(Key::NAME).add::<KeySwitch>(KeySwitch::NAME).add::<Hasp>(Hasp::NAME);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
    }
}

/// What a key is, to docks.
const KEY_KIND: &str = "key";

/// A cut as docks compare it. It is never empty, which would mean any.
fn cut_key(cut: &str) -> String {
    format!("cut {}", cut.trim().to_lowercase().replace('|', "/"))
}
