//! The scripts: scene in, model, scene out. Everything screws in along its own +Z.

mod fastener;
mod flange;
mod panel;
mod screw;
mod size;
mod wrench;

pub use fastener::{Fastener, Head};
pub use flange::Flange;
pub use panel::Panel;
pub use screw::Screw;
pub use size::Size;
pub use wrench::{Tip, Wrench};

use fulcrum_protocol::{Mechanism, prelude::*, register_enum, register_wires};
use std::sync::Arc;

/// Adds the [`Screw`], [`Fastener`], [`Panel`], [`Flange`] and [`Wrench`] scripts.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct ScrewPlugin;

impl Plugin for ScrewPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts
            .add::<Screw>(Screw::NAME)
            .add::<Fastener>(Fastener::NAME)
            .add::<Panel>(Panel::NAME)
            .add::<Flange>(Flange::NAME)
            .add::<Wrench>(Wrench::NAME);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
        register_enum::<Size>(&editors);
        register_enum::<Head>(&editors);
        register_enum::<Tip>(&editors);
    }
}

/// What the tools are, to sockets and to the dock on a head.
const TOOL_KINDS: [&str; 3] = ["wrench", "screwdriver", "power driver"];

/// The enabled Screws below a node.
fn screws_below(graph: &Graph, node: Handle<Node>) -> Vec<Handle<Node>> {
    let is_screw = |(_, it): &(_, &Node)| it.has_script::<Screw>() && it.is_globally_enabled();
    graph.traverse_iter(node).filter(is_screw).map(|(screw, _)| screw).collect()
}

fn about_z(degrees: f64) -> UnitQuaternion<f32> {
    UnitQuaternion::from_axis_angle(&Vector3::z_axis(), (degrees % 360.0).to_radians() as f32)
}

/// Degrees that `place` is turned about the +Z of `seat`.
fn twist_on(seat: &Isometry3<f32>, place: &Isometry3<f32>) -> f64 {
    let relative = seat.rotation.inverse() * place.rotation;
    f64::from(2.0 * relative.k.atan2(relative.w)).to_degrees()
}
