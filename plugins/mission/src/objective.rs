//! The steps of a mission, and its end.

use fulcrum_protocol::{
    Description, Inputs, Mechanism, Outlet, Phase, Probes, Review, State, Step, Wire, mechanism,
    prelude::*,
};
use fyrox::scene::sound::Sound;

mechanism! {
    /// One step of a mission. Objectives under one parent are taken in their order in the World Viewer.
    /// It is done, for good, once every wire into it is on while it is the current one.
    #[type_uuid(id = "9dc44a44-cfab-4828-886c-462d385cc0c0")]
    pub struct Objective;
    settings {
        /// What the player is told to do. A word in braces, such as {grab}, becomes the button for that.
        text: String = "Say what to do.".into(),
        /// These get 1 once it is done. Open the way on from here, so that a resumed game finds it open.
        targets: Vec<Wire> = Vec::new(),
        /// These get 1 while it is the current objective.
        current_targets: Vec<Wire> = Vec::new(),
        /// Switch this off if a resumed game would undo the player's work, as it puts bolts back.
        /// It is then saved only together with a later objective.
        saves_progress: bool = true,
        /// Played when it is done.
        sound: Handle<Sound> = Handle::NONE,
    }
    saved {
        is_done: bool,
    }
    runtime {
        outlets: [Outlet; 2],
    }
}

impl Objective {
    /// Whether it has been done.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub(crate) fn complete(&mut self) {
        self.is_done = true;
    }

    pub(crate) fn undo(&mut self) {
        self.is_done = false;
    }
}

impl Mechanism for Objective {
    const NAME: &str = "Objective";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["done"];

    fn advise(&self, review: &mut Review) {
        if !review.is_wired && !review.is_unplaced {
            review.errors.push(
                "nothing is wired to it, so it can never be done. Wire a source to it.".into(),
            );
        }
        crate::sign::advise_on_words(review, &self.text);
    }

    // An earlier objective may be deleted or disabled, and sends no word of it.
    fn is_busy(&self) -> bool {
        !self.is_done
    }

    fn start(&mut self, step: &mut Step) {
        self.outlets =
            [&self.targets, &self.current_targets].map(|wires| Outlet::connect(step, wires));
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Mission", &["objective"]);
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("done", || self.is_done);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("is_done", &mut self.is_done);
    }

    /// Progress is undone only by a reset that is set to do that.
    fn restart(&mut self, _: &mut Step) {}

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let siblings = step
            .graph
            .try_get_node(step.graph[step.node].parent())
            .map_or(&[][..], |parent| parent.children());
        let objective = |&node: &Handle<Node>| {
            step.graph
                .try_get_script_of::<Self>(node)
                .ok()
                .filter(|_| step.graph[node].is_enabled())
        };
        let mut sides = siblings.splitn(2, |&sibling| sibling == step.node);
        let is_due = sides.next().into_iter().flatten().filter_map(objective).all(Self::is_done);
        let next = sides
            .next()
            .into_iter()
            .flatten()
            .find(|node| objective(node).is_some_and(|it| !it.is_done))
            .copied();
        if is_due
            && !self.is_done
            && inputs.values("done").reduce(f32::min).is_some_and(fulcrum_protocol::is_on)
        {
            self.is_done = true;
            step.play(*self.sound);
            next.into_iter().for_each(|next| step.wake(next));
        }
        self.outlets[0].send(step, &self.targets, self.is_done);
        self.outlets[1].send(step, &self.current_targets, is_due && !self.is_done);
    }
}

mechanism! {
    /// Ends the level some time after its input switches on.
    #[type_uuid(id = "94eadd0f-f881-4583-9a59-54d98e592d5e")]
    pub struct Finish;
    settings {
        /// What the player is told at the end.
        text: String = "Well done.".into(),
        /// Seconds that the player has to look round first.
        #[reflect(display_name = "Delay (s)", min_value = 0.0, max_value = 600.0, step = 0.5)]
        delay: f32 = 3.0,
    }
    saved {
        waited: Option<f32>,
    }
}

impl Finish {
    /// Whether the level is over.
    pub fn is_reached(&self) -> bool {
        self.waited.is_some_and(|waited| waited >= *self.delay)
    }

    pub(crate) fn undo(&mut self) {
        self.waited = None;
    }
}

impl Mechanism for Finish {
    const NAME: &str = "Finish";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &["finish"];

    fn advise(&self, review: &mut Review) {
        if !review.is_wired && !review.is_unplaced {
            review.errors.push(
                "nothing is wired to it, so the level never ends. Wire the last objective to it."
                    .into(),
            );
        }
    }

    fn is_busy(&self) -> bool {
        self.waited.is_some() && !self.is_reached()
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Mission", &["finish"]);
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("done", || self.is_reached());
    }

    fn keep(&mut self, state: &mut State) {
        state.field("waited", &mut self.waited);
    }

    /// Progress is undone only by a reset that is set to do that.
    fn restart(&mut self, _: &mut Step) {}

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let begun = (inputs.any_on("finish") == Some(true)).then_some(0.0);
        self.waited = self.waited.map(|waited| waited + step.elapsed).or(begun);
    }
}
