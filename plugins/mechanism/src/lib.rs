//! What runs Fulcrum's scripts: the schedule, wires, descriptions for tools, and saved state.
//! Import it from `fulcrum_protocol`.

mod clock;
mod description;
mod mechanism;
mod saving;
mod schedule;
mod step;
mod wires;

pub use clock::{Clock, set_step_length};
pub use description::{
    catalogue::{Conversion, Description, Entry, Face},
    editors::{register_enum, register_wires},
    form::{Form, Hinge},
    outline::{Outline, Outlined, Output, Preview, Review},
    probes::{Probes, Reading},
    rig::Rig,
    sketch::{Aim, Dial, Ink, Sketch, Track},
};
pub use mechanism::{Mechanism, Subscriptions, require, require_part};
pub use saving::{
    snapshot::Snapshot,
    state::{Keeper, Persistent, State},
};
pub use schedule::{
    arbiter::{Award, Priority},
    messages::{Restart, Turn},
    stage::{Phase, Stage},
};
pub use step::Step;
pub use wires::{
    inputs::{Inputs, Received, is_on},
    outlet::Outlet,
    signal::{Signal, Wire},
};

/// What the `mechanism!` macro and Fulcrum's own tools need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::{
        description::choices::{Choice, Choices, HasChoices, HasNoChoices, Setting},
        schedule::{
            conductor::Conductor,
            driver::{Attachment, Declared, Driver},
            order::loops,
        },
    };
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
