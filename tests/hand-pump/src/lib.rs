//! A hand pump: each press raises a pressure, which leaks away. `docs/new-mechanic.md` walks through it.

use fulcrum_protocol::{
    Description, Holdable, Ink, Inputs, Mechanism, Motion, Outlet, Probes, Sketch, State, Step,
    Subscriptions, Wire, approach, mechanism, prelude::*, register_enum, register_wires, require,
};
use std::sync::Arc;
use strum_macros::{AsRefStr, EnumString, VariantNames};

/// Metres from the node within which a hand presses it.
const REACH: f32 = 0.1;

/// How well a pump holds its pressure.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Visit,
    Reflect,
    TypeUuidProvider,
    AsRefStr,
    EnumString,
    VariantNames,
)]
#[type_uuid(id = "0b6f5a52-7d0c-4a55-a1f3-6f2d1c9e8b47")]
pub enum Seal {
    /// It loses none.
    #[default]
    Tight,
    /// It loses about two thirds in two seconds.
    Worn,
}

/// A script message of its own: a pump that is full sends it to its `relief`, which empties.
#[derive(Debug, ScriptMessagePayload)]
pub struct Vent;

mechanism! {
    /// Sends its pressure, from 0 to 1. A press raises that, and so does its "stroke" input.
    #[type_uuid(id = "e4c1b9a8-2f63-4d7e-90ab-53d8f7c6a210")]
    pub struct HandPump;
    settings {
        /// What its pressure drives.
        targets: Vec<Wire> = Vec::new(),
        /// How many presses fill it.
        #[reflect(min_value = 1.0, max_value = 100.0)]
        strokes: u32 = 4,
        /// How well it holds its pressure.
        seal: Seal = Seal::Tight,
        /// Another pump, which is emptied when this one is full.
        relief: Handle<Node> = Handle::NONE,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        outlet: Outlet,
        pressure: f32,
    }
}

impl Mechanism for HandPump {
    const NAME: &str = "Hand pump";
    const INPUTS: &[&str] = &["stroke"];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(*self.strokes > 0, "strokes is 0. Make it 1 or more.")
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        sketch.ball(Ink::Grip, graph[node].global_position().into(), REACH);
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Plumbing");
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("pressure", || self.pressure);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("pressure", &mut self.pressure);
    }

    fn subscribe(messages: &mut Subscriptions) {
        messages.add::<Vent>();
    }

    fn hear(&mut self, message: &dyn ScriptMessagePayload, _: &mut Step) -> bool {
        let is_vented = message.downcast_ref::<Vent>().is_some();
        if is_vented {
            self.pressure = 0.0;
        }
        is_vented
    }

    fn start(&mut self, step: &mut Step) {
        let (part, handle, motion) = (step.node, step.node, Motion::Press);
        self.holdable =
            Holdable { verb: "Pump", motion, part, handle, reach: REACH, ..Holdable::default() };
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn is_busy(&self) -> bool {
        *self.seal == Seal::Worn && self.pressure > 1e-4
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        if *self.seal == Seal::Worn {
            self.pressure *= 1.0 - approach(step.elapsed, 2.0);
        }
        let is_pressed = self.holdable.holds.iter().any(|hold| hold.is_new);
        if is_pressed || inputs.risen("stroke").next().is_some() {
            self.pressure = (self.pressure + 1.0 / *self.strokes as f32).min(1.0);
            self.holdable.pulse(step, self.pressure);
            if self.pressure == 1.0 {
                step.sender.send_to_target(*self.relief, Vent);
            }
        }
        self.outlet.send(step, &self.targets, self.pressure);
    }
}

/// Adds the [`HandPump`] script.
#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct HandPumpPlugin;

impl Plugin for HandPumpPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        context.serialization_context.script_constructors.add::<HandPump>(HandPump::NAME);
        Ok(())
    }

    fn register_property_editors(&self, editors: Arc<PropertyEditorDefinitionContainer>) {
        register_wires(&editors);
        register_enum::<Seal>(&editors);
    }
}
