//! What can be climbed.

use crate::Climber;
use fulcrum_bodies::{bounds, lineage, mass, mount_all, pose};
use fulcrum_protocol::{
    Description, Hand, Holdable, Ink, Inputs, Mechanism, Motion, Outlet, PlaySpace, Review, Rig,
    Sketch, Step, Subscriptions, Wire, mechanism, prelude::*, require,
};
use fyrox::scene::collider::Collider;

/// Kilograms. A climber would drag a lighter loose thing about, and fly on it.
const LIGHTEST: f32 = 150.0;

/// Goes to every node below a hand's owner, in each step in which that hand holds on.
#[derive(Clone, Copy, Debug, ScriptMessagePayload)]
pub(crate) struct Held {
    pub thing: Handle<Node>,
    pub hand: Hand,
    pub is_new: bool,
}

mechanism! {
    /// Lets the player climb every collider at or below this node.
    #[type_uuid(id = "e2b6c4f1-7a35-4d08-9c1e-3f5a8d90b267")]
    #[doc(alias = "ladder", alias = "climb interactable")]
    pub struct Climbable;
    settings {
        /// These get 1 while a tracked hand holds it.
        targets: Vec<Wire> = Vec::new(),
        /// Whether it can be climbed. A wire into "allow" overrides this.
        allowed: bool = true,
    }
    runtime {
        #[component(include)]
        holdable: Holdable,
        outlet: Outlet,
    }
}

/// Whether a climbable thing stays put under a climber. A vehicle has its mass only once it has started.
pub(crate) fn bears_a_climber(graph: &Graph, thing: Handle<Node>) -> bool {
    lineage(graph, thing)
        .find_map(|node| mass(graph, node.handle()))
        .is_none_or(|it| it >= LIGHTEST)
}

impl Mechanism for Climbable {
    const NAME: &str = "Climbable";
    const INPUTS: &[&str] = &["allow"];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require(
            graph.find_component::<Collider>(node).is_some(),
            "it has no collider to hold on to. Put it on a rigid body, or above one.",
        )
    }

    fn advise(&self, review: &mut Review) {
        let (graph, node) = (review.graph, review.node);
        let mut nodes = graph.linear_iter();
        let has_player = nodes.any(|it| it.try_get_script_component::<PlaySpace>().is_some());
        if has_player && !graph.linear_iter().any(|it| it.has_script::<Climber>()) {
            review.warnings.push(
                "the player cannot climb. Add a child node to the player, with a Climber script."
                    .into(),
            );
        }
        if graph[node].script_count() == 1 && mass(graph, node).is_some_and(|it| it < LIGHTEST) {
            review.warnings.push(format!("it is loose and under {LIGHTEST} kg, so it cannot be climbed. Make it static, or heavier."));
        }
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let space = pose(graph, node);
        let Some([low, high]) = bounds(graph, node, &space.inverse().to_homogeneous()) else {
            return;
        };
        sketch.cuboid(Ink::Grip, &space.to_homogeneous(), [low, high]);
        let middle = space * Point3::from(low.lerp(&high, 0.5));
        sketch.arrow(Ink::Guide, middle, middle + Vector3::y() * 0.6, 0.15);
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Doors", &["ladder"]);
        description.convert("Something to climb", true, convert);
    }

    /// The engine warns of a message that nothing in the scene subscribes to.
    fn subscribe(messages: &mut Subscriptions) {
        messages.add::<Held>();
    }

    fn start(&mut self, step: &mut Step) {
        let node = step.node;
        self.holdable = Holdable {
            verb: "Climb",
            part: node,
            handle: node,
            reach: 0.08,
            two_handed: true,
            ..Holdable::default()
        };
        self.outlet = Outlet::connect(step, &self.targets);
        mount_all(step.graph, node);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let is_allowed = inputs.any_on("allow").unwrap_or(*self.allowed);
        self.holdable.motion = if is_allowed { Motion::Climb } else { Motion::None };
        self.holdable.holds.retain(|_| is_allowed && bears_a_climber(step.graph, step.node));
        for hold in &self.holdable.holds {
            step.send_down(
                hold.hand.owner,
                Held { thing: step.node, hand: hold.hand, is_new: hold.is_new },
            );
        }
        if self.holdable.holds.iter().any(|hold| hold.is_new) {
            self.holdable.pulse(step, 0.25);
        }
        self.outlet.send(step, &self.targets, self.holdable.is_held());
    }
}

fn convert(rig: &mut Rig) -> Handle<Node> {
    rig.make_solid();
    rig.script(rig.root, |_: &mut Climbable| {});
    rig.root
}
