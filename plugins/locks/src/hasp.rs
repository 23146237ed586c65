//! Where a padlock locks a control out.

use fulcrum_protocol::{
    Description, Dock, Ink, Inputs, Mechanism, Outlet, Outlined, Phase, Probes, Reading, Review,
    Sketch, Step, Wire, mechanism, prelude::*, require,
};
use fyrox::scene::sound::Sound;

/// The share of a control's travel within which its holes line up with the hasp's.
const LINED_UP: f32 = 0.05;

mechanism! {
    /// Takes a padlock while its control is in position, and then locks that control until the padlock is taken off.
    #[type_uuid(id = "6e05c8d4-1a73-4b2f-9d86-f4b2a79c3e10")]
    pub struct Hasp;
    settings {
        /// These get 1 while a padlock is on it.
        targets: Vec<Wire> = Vec::new(),
        /// The lever, wheel, slider or door that it locks.
        control: Handle<Node> = Handle::NONE,
        /// Where the control must be, from 0 at its lower stop to 1 at its upper.
        #[reflect(display_name = "Position (0 to 1)", min_value = 0.0, max_value = 1.0, step = 0.1)]
        position: f32 = 0.0,
        /// The kind of thing that locks it.
        accepts: String = "padlock".into(),
        /// Metres from this node within which a padlock goes on.
        #[reflect(display_name = "Distance (m)", min_value = 0.01, max_value = 1.0, step = 0.01)]
        distance: f32 = 0.12,
        /// Played when a padlock goes on.
        click_sound: Handle<Sound> = Handle::NONE,
    }
    runtime {
        #[component(include)]
        dock: Dock,
        lock: [Wire; 1],
        outlets: [Outlet; 2],
        was_filled: Option<bool>,
    }
}

impl Hasp {
    /// Where its control is, if that can be locked.
    fn control_position(&self, graph: &Graph) -> Option<f32> {
        let scripts = graph.try_get_node(*self.control).ok()?.scripts().filter_map(Outlined::of);
        let mut probes = Probes::named("normalized");
        scripts
            .filter(|it| it.inputs().contains(&"lock"))
            .for_each(|it| it.readings(graph, *self.control, &mut probes));
        if let Reading::Number(share) = probes.reading? { Some(share) } else { None }
    }
}

impl Mechanism for Hasp {
    const NAME: &str = "Hasp";
    const PHASE: Phase = Phase::Following;

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            (0.0..=1.0).contains(&*self.position),
            "its position is not from 0 to 1. Set it so.",
        )
    }

    fn advise(&self, review: &mut Review) {
        if !review.is_unplaced && self.control_position(review.graph).is_none() {
            review.errors.push("it locks nothing. Assign the root of a lever, a wheel, a slider or a door as its control.".into());
        }
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let place = graph[node].global_position().into();
        sketch.ball(Ink::Guide, place, *self.distance);
        if let Ok(control) = graph.try_get_node(*self.control) {
            sketch.arrow(Ink::Limit, place, control.global_position().into(), 0.03);
        }
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Controls", &["hasp", "lockable_isolator"]);
        description.prefabs("Things", &["padlock"]);
    }

    fn start(&mut self, step: &mut Step) {
        self.dock = Dock {
            seat: step.node,
            kinds: vec![(*self.accepts).clone()],
            distance: *self.distance,
            ..Dock::default()
        };
        self.lock = [Wire { target: *self.control, input: "lock".into() }];
        self.outlets = [&self.targets, &self.lock[..]].map(|wires| Outlet::connect(step, wires));
    }

    /// Its control sends it no word.
    fn is_busy(&self) -> bool {
        true
    }

    fn run(&mut self, step: &mut Step, _: &Inputs) {
        let is_filled = self.dock.is_filled(step.graph);
        let is_lined_up = self
            .control_position(step.graph)
            .is_none_or(|share| (share - *self.position).abs() <= LINED_UP);
        self.dock.seat = if is_filled || is_lined_up { step.node } else { Handle::NONE };
        if self.was_filled.replace(is_filled) == Some(false) && is_filled {
            step.play(*self.click_sound);
        }
        self.outlets[0].send(step, &self.targets, is_filled);
        if self.control.is_some() {
            self.outlets[1].send(step, &self.lock, is_filled);
        }
    }
}
