//! What a script needs of the engine in one step.

use crate::{prelude::*, schedule::messages::Wake};
use fyrox::{
    core::log::Log,
    scene::sound::{Sound, Status},
    script::{RoutingStrategy, ScriptMessageSender},
};

/// One script's view of one step, the same in `on_update` and in `on_message`.
pub struct Step<'a> {
    /// The scene. Its global transforms are those at the start of the step.
    pub graph: &'a mut Graph,
    /// For messages, which arrive later in this step.
    pub sender: &'a ScriptMessageSender,
    /// The node that the script is on.
    pub node: Handle<Node>,
    /// The timestep: the length of this step.
    #[doc(alias = "dt", alias = "timestep")]
    pub seconds: f32,
    /// The time that the script has yet to account for: `seconds`, or 0 if something has made it
    /// run again in the same step.
    pub elapsed: f32,
}

impl<'a> Step<'a> {
    /// The step of a script that is being started or updated.
    pub fn of(ctx: &'a mut ScriptContext) -> Self {
        Self::new(&mut ctx.scene.graph, ctx.message_sender, ctx.handle, ctx.dt)
    }

    /// The step of a script that has been sent a message.
    pub fn of_message(ctx: &'a mut ScriptMessageContext) -> Self {
        Self::new(&mut ctx.scene.graph, ctx.message_sender, ctx.handle, ctx.dt)
    }

    fn new(
        graph: &'a mut Graph,
        sender: &'a ScriptMessageSender,
        node: Handle<Node>,
        tick: f32,
    ) -> Self {
        let seconds = graph
            .physics
            .integration_parameters
            .dt
            .filter(|&seconds| seconds > 0.0)
            .unwrap_or(tick);
        Self { graph, sender, node, seconds, elapsed: seconds }
    }

    /// `node`, or the script's own node where a setting leaves it unassigned.
    pub fn or_own(&self, node: Handle<Node>) -> Handle<Node> {
        if node.is_some() { node } else { self.node }
    }

    /// Sends a message to `root` and to every node below it.
    pub fn send_down(&self, root: Handle<Node>, message: impl ScriptMessagePayload) {
        self.sender.send_hierarchical(root, RoutingStrategy::Down, message);
    }

    /// Makes the mechanism on `node` run in this step, after something has changed its state.
    pub fn wake(&self, node: Handle<Node>) {
        self.sender.send_to_target(node, Wake);
    }

    /// Plays a sound node from its start. An unassigned one is silent.
    pub fn play(&mut self, sound: Handle<Sound>) {
        if let Ok(sound) = self.graph.try_get_mut(sound) {
            sound.set_playback_time(0.0);
            sound.play();
        }
    }

    /// Keeps a machine's sound looping while `pace` is above 0. At 1 it has its own pitch, and slower it is lower.
    pub fn play_running(&mut self, sound: Handle<Sound>, pace: f32) {
        let Ok(sound) = self.graph.try_get_mut(sound) else { return };
        let (is_playing, pitch) =
            (sound.status() == Status::Playing, f64::from(0.5 + pace.min(2.0) / 2.0));
        if pace > 0.0 && !(is_playing && (sound.pitch() - pitch).abs() < 0.005) {
            sound.set_looping(true);
            sound.set_pitch(pitch);
            sound.play();
        } else if pace <= 0.0 && is_playing {
            sound.pause();
        }
    }

    /// Logs one line that names the node, such as "Lever 'Brake': min (50) is above max (45)."
    pub fn warn(&self, script: &str, problem: &str) {
        let name = self.graph.try_get_node(self.node).map_or("", |node| node.name());
        Log::warn(format!("{script} '{name}': {problem}"));
    }
}
