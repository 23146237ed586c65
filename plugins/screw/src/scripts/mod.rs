//! The scripts: scene in, model, scene out. Everything screws in along its own +Z.

mod fastener;
mod panel;
mod screw;
mod wrench;

pub use fastener::{Fastener, Head};
pub use panel::Panel;
pub use screw::{Screw, Size};
pub use wrench::Wrench;

use fulcrum_protocol::{Mechanism, prelude::*, register_enum, register_wires};
use std::sync::Arc;

/// Adds the [`Screw`], [`Fastener`], [`Panel`] and [`Wrench`] scripts.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct ScrewPlugin;

impl Plugin for ScrewPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts
            .add::<Screw>(Screw::NAME)
            .add::<Fastener>(Fastener::NAME)
            .add::<Panel>(Panel::NAME)
            .add::<Wrench>(Wrench::NAME);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
        register_enum::<Size>(&editors);
        register_enum::<Head>(&editors);
    }
}

/// What a wrench is, to the dock on a hex head.
const WRENCH_KIND: &str = "wrench";

fn about_z(degrees: f64) -> UnitQuaternion<f32> {
    UnitQuaternion::from_axis_angle(&Vector3::z_axis(), (degrees % 360.0).to_radians() as f32)
}

/// Degrees that `place` is turned about the +Z of `seat`.
fn twist_on(seat: &Isometry3<f32>, place: &Isometry3<f32>) -> f64 {
    let relative = seat.rotation.inverse() * place.rotation;
    f64::from(2.0 * relative.k.atan2(relative.w)).to_degrees()
}
