//! The way of moving. It bids for the body while there is something to hang on.

use crate::{
    body::{Body, level},
    climbable::Held,
    cling::{Cling, Move},
    hang::Hang,
    vault::Vault,
};
use fulcrum_bodies::{lineage, velocity_at};
use fulcrum_protocol::{
    Award, Claim, Inputs, Intent, Mechanism, Priority, Probes, Stage, State, Step, Subscriptions,
    approach, mechanism, prelude::*, require,
};
use serde::{Deserialize, Serialize};

/// Metres a second at which arms can move the body, or throw it.
const FASTEST: f32 = 8.0;
/// Seconds over which a fling is averaged.
const FLING_TIME: f32 = 0.04;
/// Metres by which a hand must pull the body at an edge, to go over it without letting go.
const PULL_IN: f32 = 0.1;
/// Metres a second at which a jump leaves the face, and seconds until that can be caught again.
const PUSH_OFF: f32 = 2.5;
const SHY_TIME: f32 = 0.5;
/// Metres a step, beyond its velocity, by which the body has been teleported.
const LEAP: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum Way {
    #[default]
    Off,
    Hands(Hang),
    Walking(Cling),
    Over(Vault),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Climb {
    way: Way,
    /// The body's recent velocity over what it hangs on.
    fling: Vector3<f32>,
    /// The level direction from the body to the hand that last led.
    ahead: Vector3<f32>,
    shy_for: f32,
    /// Which hands have held on since before the last vault, and so are not climbing.
    is_spent: [bool; 2],
    /// Where the feet should be by the next step.
    expected: Point3<f32>,
}

mechanism! {
    /// Lets the rigid body that is its parent climb whatever has a Climbable. The body's origin is its feet.
    #[type_uuid(id = "91c7d3a8-4e60-4b1f-8a25-d07b6e3c5f94")]
    #[doc(alias = "climb provider", alias = "mantle")]
    pub struct Climber;
    settings {
        /// Metres a second with keys or a stick. At 0, only hands climb.
        #[reflect(display_name = "Speed (m/s)", min_value = 0.0, max_value = 10.0, step = 0.1)]
        speed: f32 = 1.5,
    }
    runtime {
        climb: Climb,
        intent: Intent,
        held: [Option<Held>; 2],
        is_claimed: bool,
        /// The thing and the velocity over it that it has bid with in this step.
        asked: (Handle<Node>, Vector3<f32>),
    }
}

impl Climber {
    /// Whether the body hangs on something, or is being pulled over its top.
    pub fn is_climbing(&self) -> bool {
        !matches!(self.climb.way, Way::Off)
    }

    /// The thing that it is on in this step, and its velocity over that.
    fn choose(
        &mut self,
        body: &Body,
        intent: &Intent,
        mut held: [Option<Held>; 2],
        seconds: f32,
    ) -> Option<(Handle<Node>, Vector3<f32>)> {
        let (climb, last) = (&mut self.climb, std::mem::take(&mut self.asked).0);
        for (held, is_spent) in held.iter_mut().zip(&mut climb.is_spent) {
            *is_spent &= held.is_some_and(|it| !it.is_new);
            held.take_if(|_| *is_spent);
        }
        let hang = if let Way::Hands(hang) = climb.way { Some(hang) } else { None };
        // An edge must be well below the eyes to be pulled over.
        let highest = intent.eye_height.unwrap_or(body.height) - 0.15;
        let is_aloft = || body.drop_from(body.feet, 0.05).is_none();
        let was = std::mem::take(&mut climb.way);
        let mut vault = match (was, Hang::follow(hang, body.graph, &held)) {
            (Way::Over(vault), _) => vault,
            (_, Some((hang, error))) => {
                let hands = held
                    .iter()
                    .flatten()
                    .map(|it| level(it.hand.pose * Point3::origin() + error - body.feet));
                climb.ahead = hands.sum::<Vector3<f32>>().try_normalize(0.1).unwrap_or(climb.ahead);
                let is_pulling_in = error.dot(&climb.ahead) > PULL_IN && is_aloft();
                match is_pulling_in
                    .then(|| Vault::plan(body, hang.thing, climb.ahead, highest))
                    .flatten()
                {
                    Some(vault) => vault,
                    None => {
                        let velocity =
                            body.short_of_walls((error / seconds).cap_magnitude(FASTEST), seconds);
                        climb.fling += (velocity - climb.fling) * approach(seconds, FLING_TIME);
                        climb.way = Way::Hands(hang);
                        return Some((hang.thing, velocity));
                    }
                }
            }
            (Way::Hands(hang), None) => match is_aloft()
                .then(|| Vault::plan(body, hang.thing, climb.ahead, highest))
                .flatten()
            {
                Some(vault) => vault,
                None => {
                    climb.shy_for = SHY_TIME;
                    return Some((hang.thing, std::mem::take(&mut climb.fling)));
                }
            },
            (Way::Walking(cling), None) if intent.jump => {
                climb.shy_for = SHY_TIME;
                return Some((
                    cling.thing,
                    (Vector3::y() * 0.6 - cling.inward(body.graph)) * PUSH_OFF,
                ));
            }
            (Way::Walking(_) | Way::Off, None) => {
                let may_catch = *self.speed > 0.0 && climb.shy_for == 0.0;
                let mut cling = match was {
                    Way::Walking(cling) => cling,
                    _ => may_catch.then(|| Cling::catch(body, intent.walk))??,
                };
                let velocity = match cling.step(body, intent.walk) {
                    Move::Go(share) => Ok(share * *self.speed),
                    Move::TopOut => {
                        Err(Vault::plan(body, cling.thing, cling.inward(body.graph), 0.9))
                    }
                    Move::LetGo => {
                        return matches!(was, Way::Walking(_)).then_some((last, Vector3::zeros()));
                    }
                };
                match velocity {
                    Err(Some(vault)) => vault,
                    _ => {
                        climb.way = Way::Walking(cling);
                        return Some((
                            cling.thing,
                            body.short_of_walls(velocity.unwrap_or_default(), seconds),
                        ));
                    }
                }
            }
        };
        (climb.is_spent, climb.fling) = ([true; 2], Vector3::zeros());
        let velocity = vault.step(body, seconds);
        climb.way = velocity.map_or(Way::Off, |_| Way::Over(vault));
        climb.shy_for = SHY_TIME;
        Some((vault.thing, velocity.unwrap_or_default()))
    }

    fn move_body(&mut self, step: &mut Step, body: Handle<Node>) {
        let (graph, (thing, over_it)) = (&mut *step.graph, self.asked);
        let feet = fulcrum_bodies::drawn_pose(graph, body) * Point3::origin();
        let moves = |node: &&Node| {
            node.cast().is_some_and(|it: &RigidBody| it.body_type() != RigidBodyType::Static)
        };
        let carrier = lineage(graph, thing).find(moves).map(|it| it.handle());
        let carrier = carrier.or_else(|| {
            Some(graph.find_component::<RigidBody>(graph.try_get_node(thing).ok()?.handle())?.0)
        });
        let (tangent, spin) = velocity_at(graph, carrier.unwrap_or_default(), feet);
        // On something that turns, the body goes along the chord of its arc.
        let velocity =
            UnitQuaternion::from_scaled_axis(spin * step.seconds / 2.0) * tangent + over_it;
        self.climb.expected = feet + velocity * step.seconds;
        if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(body) {
            body.set_lin_vel(velocity);
            body.set_ang_vel(Vector3::y() * spin.y);
            body.set_gravity_scale(0.0);
        }
    }
}

impl Mechanism for Climber {
    const NAME: &str = "Climber";
    const STAGE: Stage = Stage::Movement;

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        let speed = *self.speed;
        require(
            (0.0..=100.0).contains(&speed),
            format_args!("speed is {speed}. Set it between 0 and 100."),
        )?;
        require(
            Body::of(graph, graph[node].parent()).is_some(),
            "its parent is not a rigid body with a collider. Put it on a child of the player's body.",
        )
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("climbing", || self.is_climbing());
    }

    fn subscribe(messages: &mut Subscriptions) {
        messages.add::<Held>();
    }

    fn is_busy(&self) -> bool {
        true
    }

    fn hear(&mut self, message: &dyn ScriptMessagePayload, step: &mut Step) -> bool {
        if let Some(award) = message.downcast_ref::<Award>() {
            self.move_body(step, award.body);
        } else if let Some(held) = message.downcast_ref::<Held>() {
            self.held[held.hand.side as usize] = Some(*held);
        }
        self.is_claimed |= message.downcast_ref::<Claim>().is_some();
        self.intent = message.downcast_ref().copied().unwrap_or(self.intent);
        false
    }

    fn keep(&mut self, state: &mut State) {
        state.field("climb", &mut self.climb);
    }

    /// A reset leaves the player alone.
    fn restart(&mut self, _: &mut Step) {}

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        let node = step.graph[step.node].parent();
        let Some(body) = Body::of(step.graph, node).filter(|_| step.elapsed > 0.0) else { return };
        let (intent, held) = (std::mem::take(&mut self.intent), std::mem::take(&mut self.held));
        self.climb.shy_for = (self.climb.shy_for - step.seconds).max(0.0);
        let has_leapt = self.is_climbing()
            && (body.feet - self.climb.expected).norm() > LEAP + FASTEST * step.seconds;
        if std::mem::take(&mut self.is_claimed) || has_leapt {
            self.climb = Climb { is_spent: [true; 2], ..Climb::default() };
        } else if let Some(asked) = self.choose(&body, &intent, held, step.seconds) {
            self.asked = asked;
            step.bid(node, Priority::CLIMB);
        }
    }
}
