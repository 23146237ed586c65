//! A signal as a number with a unit.

use crate::{
    board::{self, Board, Look},
    legibility::advise_on_letters,
    roster::Roster,
};
use fulcrum_lettering::Align;
use fulcrum_protocol::{
    Description, Face, Ink, Inputs, Mechanism, Phase, Probes, Review, Sketch, State, Step,
    mechanism, prelude::*, require,
};
use fyrox::scene::mesh::surface::Surface;

const LOOK: Look = Look {
    length: 192.0,
    ground: [10, 22, 16],
    inks: [[120, 255, 150], [120, 255, 150]],
    emphasis: 1.7,
    align: Some(Align::Right),
    glow: 1.0,
};
/// Frames between letterings. Digits that changed faster could not be read.
const PAUSE: u32 = 4;

mechanism! {
    /// Shows its signal as a number, to be read from this node's -Z side.
    #[type_uuid(id = "7c94e0a2-5b1d-4638-bf07-a3d6c8219e45")]
    pub struct Readout;
    settings {
        /// What follows the number, such as "bar".
        unit: String = "bar".into(),
        /// Digits after the point.
        #[reflect(display_name = "Decimals (count)", min_value = 0.0, max_value = 6.0, step = 1.0)]
        decimals: u32 = 1,
        /// The signal is multiplied by this.
        #[reflect(display_name = "Scale (×)", min_value = -1000000.0, max_value = 1000000.0, step = 1.0)]
        scale: f32 = 1.0,
        /// This is then added.
        #[reflect(display_name = "Offset (its unit)", min_value = -1000000.0, max_value = 1000000.0, step = 1.0)]
        offset: f32 = 0.0,
        /// Its width and height in metres.
        #[reflect(display_name = "Size (m)", min_value = 0.01, max_value = 50.0, step = 0.01)]
        size: Vector2<f32> = Vector2::new(0.2, 0.07),
    }
    runtime {
        signal: f32,
        /// The number and the unit that are on it now.
        shown: Option<[String; 2]>,
    }
}

impl Readout {
    /// The number that it shows.
    fn value(&self) -> f64 {
        let unit = 10f64.powi((*self.decimals).min(6) as i32);
        // Adding 0 takes the sign from a negative zero.
        (f64::from(self.signal * *self.scale + *self.offset) * unit).round() / unit + 0.0
    }

    fn words(&self) -> [String; 2] {
        [
            format!("{:.*}", (*self.decimals).min(6) as usize, self.value()),
            format!("\u{a0}{}", self.unit.trim()).trim_end().into(),
        ]
    }

    fn is_sound(&self) -> bool {
        self.size.iter().all(|side| (0.01..=50.0).contains(side))
    }

    fn face(&self, [number, unit]: &[String; 2]) -> Option<Surface> {
        self.is_sound().then(|| Board::new(LOOK, [number, unit], *self.size).surface())?
    }
}

impl Mechanism for Readout {
    const NAME: &str = "Readout";
    const PHASE: Phase = Phase::Following;
    const INPUTS: &[&str] = &["value"];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(self.is_sound(), "a side of its size is not from 0.01 to 50 m. Set both so.")
    }

    fn advise(&self, review: &mut Review) {
        advise_on_letters(review, &[&self.unit]);
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        sketch.cuboid(
            Ink::Guide,
            &graph[node].global_transform(),
            [-0.5, 0.5].map(|half| (*self.size * half).push(0.0)),
        );
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Effects", &["readout"]);
        let (readout, key) = (self.clone(), format!("{:?}", (self.words(), *self.size)));
        let paint = Box::new(move || readout.face(&readout.words()));
        description.face = self.is_sound().then_some(Face { key, paint });
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("shown", || self.value() as f32);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("signal", &mut self.signal);
    }

    fn run(&mut self, _: &mut Step, inputs: &Inputs) {
        self.signal = inputs.changed("value").unwrap_or(self.signal);
    }
}

/// Letters one that is out of date. They take turns.
pub(crate) fn letter_next(graph: &mut Graph, roster: &Roster) {
    if !roster.frame.is_multiple_of(PAUSE) {
        return;
    }
    let (count, turn) = (roster.readouts.len(), (roster.frame / PAUSE) as usize);
    let stale = (0..count).find_map(|index| {
        let node = roster.readouts[(turn + index) % count];
        let readout = graph.try_get_script_of::<Readout>(node).ok()?;
        let words = Some(readout.words()).filter(|words| Some(words) != readout.shown.as_ref())?;
        Some((node, readout.face(&words)?, words))
    });
    if let Some((node, surface, words)) = stale {
        board::hang(graph, node, surface);
        graph[node]
            .try_get_script_mut::<Readout>()
            .into_iter()
            .for_each(|it| it.shown = Some(words.clone()));
    }
}
