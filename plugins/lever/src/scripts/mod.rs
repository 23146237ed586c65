//! The scripts: scene in, model, scene out.

mod drawing;
mod joystick;
mod lever;
mod slider;

pub use joystick::Joystick;
pub use lever::{Lever, Style};
pub use slider::Slider;

use crate::{Felt, Spring, Travel, Tuning};
use fulcrum_bodies::is_below;
use fulcrum_protocol::{
    Holdable, Inputs, Mechanism, Preview, Step, prelude::*, register_enum, register_wires, require,
    require_part,
};
use fyrox::{
    core::uuid_provider,
    gui::inspector::editors::{
        collection::VecCollectionPropertyEditorDefinition,
        inherit::InheritablePropertyEditorDefinition,
    },
    scene::sound::Sound,
};
use std::sync::Arc;

uuid_provider!(Spring = "d52ce0ed-d255-4183-96c9-6e481ff006bc");

/// Adds the [`Lever`], [`Slider`] and [`Joystick`] scripts.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct LeverPlugin;

impl Plugin for LeverPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let scripts = &context.serialization_context.script_constructors;
        scripts
            .add::<Lever>(Lever::NAME)
            .add::<Slider>(Slider::NAME)
            .add::<Joystick>(Joystick::NAME);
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

/// The input that moves a control, from 0 at its lower stop to 1 at its upper.
const VALUE: &str = "value";
/// The input that locks a control while it is on.
const LOCK: &str = "lock";

/// Checks the nodes and the axis that every control has.
fn check_parts(
    graph: &Graph,
    own: Handle<Node>,
    part: Handle<Node>,
    handle: Handle<Node>,
    axis: Vector3<f32>,
) -> Result<(), String> {
    let part = require_part(graph, own, part, "part")?;
    require(
        graph.is_valid_handle(handle),
        "it has no handle. Add a node below its part, where a hand takes it, and assign that.",
    )?;
    require(
        is_below(graph, handle, part),
        "its handle does not move with its part. Make the handle a child of the part.",
    )?;
    require(axis.norm().is_normal(), "its axis has no length. Set one, such as (1, 0, 0).")
}

/// Points a holdable at a control's nodes.
fn describe(
    holdable: &mut Holdable,
    step: &Step,
    part: Handle<Node>,
    handle: Handle<Node>,
    reach: f32,
    breakaway: f32,
) {
    holdable.part = step.or_own(part);
    holdable.base = step.graph[holdable.part].parent();
    (holdable.handle, holdable.reach, holdable.two_handed) = (handle, reach, true);
    holdable.breakaway = (breakaway > 0.0).then_some(breakaway);
}

/// The mean of the hands' motions, or None if no hand is on the control.
fn mean(holdable: &Holdable, motions: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = motions.fold((0.0, 0.0), |(count, sum), motion| (count + 1.0, sum + motion));
    holdable.is_held().then_some(if count > 0.0 { sum / count } else { 0.0 })
}

/// The value that a message asks for, if it is a preview.
fn previewed(message: &dyn ScriptMessagePayload, tuning: &Tuning) -> Option<f32> {
    message.downcast_ref().map(|Preview(share)| tuning.min + share * (tuning.max - tuning.min))
}

/// Moves a control by its signals and its hands.
fn advance(
    travel: &mut Travel,
    tuning: &Tuning,
    step: &Step,
    inputs: &Inputs,
    is_locked: bool,
    hand: Option<f64>,
) -> Option<Felt> {
    // A control that feeds its own value back must not lose its overtravel or its momentum.
    if let Some(share) = inputs.changed(VALUE).filter(|&share| share != travel.normalized(tuning)) {
        *travel = Travel::at(tuning.min + share * (tuning.max - tuning.min), tuning);
    }
    if inputs.any_on(LOCK).unwrap_or(is_locked) {
        travel.halt();
        return None;
    }
    travel.step(tuning, step.elapsed, hand)
}

fn give_feedback(
    felt: Option<Felt>,
    holdable: &Holdable,
    step: &mut Step,
    click: Handle<Sound>,
    stop: Handle<Sound>,
) {
    let (strength, sound) = match felt {
        Some(Felt::Click) => (0.3, click),
        Some(Felt::Stop(strength)) => (strength, stop),
        None => return,
    };
    holdable.pulse(step, strength);
    step.play(sound);
}
