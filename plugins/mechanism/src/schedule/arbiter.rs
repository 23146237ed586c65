//! The movement arbiter: of all the ways of moving that bid for a body in a step, one gets it.

use crate::prelude::*;
use fyrox::script::ScriptMessageSender;

/// How strong a bid for a body is. A game's own way of moving can take any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority(pub i32);

impl Priority {
    /// The walker's.
    pub const WALK: Self = Self(0);
    /// The climber's.
    pub const CLIMB: Self = Self(50);
    /// The flyer's.
    pub const FLY: Self = Self(100);
    /// A teleport's, and that of the return to a checkpoint after a fall.
    pub const TELEPORT: Self = Self(1000);
}

/// A script message to the highest bidder, which should now move the body for this step.
#[derive(Clone, Copy, Debug, ScriptMessagePayload)]
#[non_exhaustive]
#[doc(alias = "locomotion")]
pub struct Award {
    /// The rigid body that was bid for.
    pub body: Handle<Node>,
    /// Its velocity in m/s, as the last owner and physics left it.
    pub velocity: Vector3<f32>,
    /// Whether it was not this bidder's in the last step. It then has its gravity back, and no spin.
    pub is_handed_over: bool,
}

#[derive(Debug)]
struct Lot {
    body: Handle<Node>,
    /// None until the first award.
    owner: Option<Handle<Node>>,
    bids: Vec<(Priority, Handle<Node>)>,
}

#[derive(Debug, Default)]
pub(crate) struct Arbiter(Vec<Lot>);

impl Arbiter {
    pub fn bid(&mut self, body: Handle<Node>, bidder: Handle<Node>, priority: Priority) {
        match self.0.iter_mut().find(|lot| lot.body == body) {
            Some(lot) => lot.bids.push((priority, bidder)),
            None => self.0.push(Lot { body, owner: None, bids: vec![(priority, bidder)] }),
        }
    }

    /// Of equal bids, the owner's wins, and then that of the node whose name sorts last.
    pub fn award(&mut self, graph: &mut Graph, sender: &ScriptMessageSender) {
        self.0.retain_mut(|Lot { body, owner, bids }| {
            let ranked = bids.drain(..).filter_map(|(priority, bidder)| {
                let name = graph.try_get_node(bidder).ok()?.name();
                Some((priority, Some(bidder) == *owner, name, bidder))
            });
            let winner = ranked.max().map_or(Handle::NONE, |(.., bidder)| bidder);
            let Ok(moved) = graph.try_get_mut_of_type::<RigidBody>(*body) else { return false };
            let is_handed_over = owner.replace(winner).is_some_and(|last| last != winner);
            if is_handed_over {
                moved.set_gravity_scale(1.0);
                moved.set_ang_vel(Vector3::zeros());
            }
            if winner.is_some() {
                let award = Award { body: *body, velocity: moved.lin_vel(), is_handed_over };
                sender.send_to_target(winner, award);
            }
            true
        });
    }
}
