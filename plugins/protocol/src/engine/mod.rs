//! The part of the protocol that lives in a Fyrox scene.

mod carry;
mod clock;
mod dock;
mod editors;
mod grasp;
mod holdable;
mod inputs;
mod mechanism;
mod outline;
mod signal;
mod sketch;
mod step;

pub use carry::{CARRIED, Carry, is_carrier, make_carrier};
pub use clock::{Clock, set_step_length};
pub use dock::{Dock, Fit};
pub use editors::{register_enum, register_wires};
pub use grasp::Grasp;
pub use holdable::{Geometry, Grip, Hand, Hold, Holdable, Motion};
pub use inputs::{Inputs, Received, is_on};
#[doc(hidden)]
pub use mechanism::Driver;
pub use mechanism::{Mechanism, Phase, Restart, require, require_part};
pub use outline::{Outline, Outlined, Output, Preview, Review};
pub use signal::{Outlet, Signal, Wire};
pub use sketch::{Aim, Dial, Ink, Sketch, Track};
pub use step::Step;

use crate::{Claim, Feedback, Footing, Intent};
use fyrox::{core::pool::Handle, scene::node::Node, script::ScriptMessagePayload};

impl ScriptMessagePayload for Claim {}
impl ScriptMessagePayload for Feedback {}
impl ScriptMessagePayload for Footing {}
impl ScriptMessagePayload for Intent {}

/// A component of the player's script: tells a headset where to put its eyes.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlaySpace {
    /// The node whose frame tracked poses are measured in.
    pub node: Handle<Node>,
    /// The player's camera, which a headset's eyes replace.
    pub camera: Handle<Node>,
    /// The checkpoint that the player reached last.
    pub checkpoint: Handle<Node>,
}

/// The engine's names that nearly every script needs.
pub mod prelude {
    pub use fyrox::{
        core::{
            algebra::{Isometry3, Point3, UnitQuaternion, Vector2, Vector3},
            pool::Handle,
            reflect::prelude::*,
            type_traits::prelude::*,
            variable::InheritableVariable,
            visitor::prelude::*,
        },
        graph::SceneGraph,
        gui::inspector::editors::PropertyEditorDefinitionContainer,
        plugin::{Plugin, PluginContext, PluginRegistrationContext, error::GameResult},
        scene::{
            graph::Graph,
            node::Node,
            rigidbody::{RigidBody, RigidBodyType},
        },
        script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
    };
}
