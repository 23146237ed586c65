//! The places that a player comes back to.

use fulcrum_bodies::{Shape, pose, sweep};
use fulcrum_protocol::{
    Description, Ink, Inputs, Mechanism, Review, Sketch, State, Step, is_player, mechanism,
    prelude::*, require,
};

/// Tells the player where to come back to.
#[derive(Debug, ScriptMessagePayload)]
pub(super) struct Reached(pub Handle<Node>);

mechanism! {
    /// The place that a player who falls out of the level comes back to, once they have been near it
    /// or its input has switched on. Put it on the ground.
    #[type_uuid(id = "97345c14-4b13-4925-acf5-d9a97ce8420b")]
    pub struct Checkpoint;
    settings {
        /// Metres within which the player reaches it. At 0, only a signal does.
        #[reflect(display_name = "Radius (m)", min_value = 0.0, max_value = 100.0, step = 0.5)]
        radius: f32 = 2.0,
    }
    runtime {
        was_near: bool,
    }
}

impl Mechanism for Checkpoint {
    const NAME: &str = "Checkpoint";
    const INPUTS: &[&str] = &["reach"];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            (0.0..1e6).contains(&*self.radius),
            format_args!("radius is {}. Make it 0 or more.", *self.radius),
        )
    }

    fn advise(&self, review: &mut Review) {
        let name = review.graph[review.node].name();
        let is_namesake = |other: &&Node| other.name() == name && other.has_script::<Self>();
        if review.graph.linear_iter().filter(is_namesake).count() > 1 {
            let text =
                "another checkpoint has this name, and saved progress goes by it. Rename one.";
            review.warnings.push(text.into());
        }
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let centre = graph[node].global_position() + Vector3::y() * 0.03;
        sketch.circle(Ink::Guide, centre.into(), Vector3::y(), *self.radius);
    }

    fn is_busy(&self) -> bool {
        *self.radius > 0.0
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Mission", &["checkpoint"]);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("was_near", &mut self.was_near);
    }

    /// A reset leaves the player alone.
    fn restart(&mut self, _: &mut Step) {}

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let place = pose(step.graph, step.node);
        let is_near = self.is_busy()
            && sweep(step.graph, Shape::Ball(*self.radius), place, Vector3::zeros(), &|it| {
                is_player(step.graph, it)
            })
            .is_some();
        if (!std::mem::replace(&mut self.was_near, is_near) && is_near)
            || inputs.risen("reach").next().is_some()
        {
            step.sender.send_global(Reached(step.node));
        }
    }
}
