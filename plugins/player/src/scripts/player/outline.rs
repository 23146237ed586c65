//! What the player says of itself to tools and to saves.

use super::Player;
use crate::{level_forward, scripts::glove::Bones};
use fulcrum_bodies::pose;
use fulcrum_protocol::{
    Description, Ink, Outline, Persistent, Probes, Reading, Review, Side, Sketch, State, prelude::*,
};

impl Outline for Player {
    fn name(&self) -> &'static str {
        "Player"
    }

    /// It passes signals on to its children, and a flyer takes these.
    fn inputs(&self) -> &'static [&'static str] {
        &["allow_flight", "forbid_flight"]
    }

    fn review(&self, review: &mut Review) {
        review.errors.extend(self.check(review.graph, review.node).err());
        let rigs = Side::BOTH.map(|side| Bones::find(review.graph, self.parts.hand(side), side));
        let models =
            Side::BOTH.into_iter().filter_map(|side| Bones::check(self.glove(side)?, side).err());
        review.warnings.extend(models);
        review.warnings.extend(rigs.into_iter().flatten().filter_map(Result::err));
    }

    fn sketch(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let feet = pose(graph, node) * Point3::new(0.0, 0.05, 0.0);
        sketch.arrow(Ink::Guide, feet, feet + level_forward(&pose(graph, *self.head)), 0.2);
    }

    fn readings(&self, graph: &Graph, node: Handle<Node>, probes: &mut Probes) {
        let (space, head) = (pose(graph, *self.space), pose(graph, *self.head));
        probes.offer("forward", || space * Vector3::z());
        probes.offer("up", || space * Vector3::y());
        probes.offer("origin", || space.translation.vector);
        probes.offer("head", || head.translation.vector);
        probes.offer("gaze", || head * Vector3::z());
        for (name, hand) in ["left_hand", "right_hand"].into_iter().zip(self.state.drawn_hands) {
            probes.offer(name, || (pose(graph, node) * hand).translation.vector);
        }
        for (side, name) in ["left_joints", "right_joints"].into_iter().enumerate() {
            probes.offer(name, || {
                // What it holds has moved since it was drawn.
                let hand = self
                    .state
                    .on_thing(graph, side)
                    .1
                    .unwrap_or(pose(graph, node) * self.state.drawn_hands[side]);
                Reading::List(
                    self.state.gloves[side].joints().moved(&hand).0.map(Into::into).into(),
                )
            });
        }
        probes.offer("grounded", || self.is_grounded());
        probes.offer("flying", || self.is_flying());
        probes.offer("fade", || self.fade());
        probes.offer("vignette", || self.vignette());
    }

    fn description(&self) -> Description {
        let mut description = Description::default();
        description.prefabs("Mission", &["player"]);
        description
    }
}

impl Persistent for Player {
    fn persist(&mut self, state: &mut State) {
        state.field("checkpoint", &mut self.play_space.checkpoint);
        state.field("fall_back_to", &mut self.checkpoint);
        let own = &mut self.state;
        state.field("rig", &mut own.rig);
        state.field("grasps", &mut own.grasps);
        state.field("hands", &mut own.hands);
        state.field("solid_hands", &mut own.solid_hands);
        state.field("distance_grabs", &mut own.distance_grabs);
        state.field("signs", &mut own.signs);
        state.field("were_bare", &mut own.were_bare);
        state.field("crouch", &mut own.crouch);
        state.field("virtual_hand", &mut own.virtual_hand);
        state.field("other_virtual_hand", &mut own.other_virtual_hand);
        state.field("teleport", &mut own.teleport);
        state.field("is_grounded", &mut own.is_grounded);
        state.field("is_flying", &mut own.is_flying);
        state.field("both_triggers_were_pulled", &mut own.both_triggers_were_pulled);
        state.field("blink", &mut own.blink);
    }
}
