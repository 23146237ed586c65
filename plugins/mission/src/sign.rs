//! Words on a board, in the terms of the device in use.

use crate::{
    board::{self, Board, Look, MOST_LETTERS},
    legibility::advise_on_letters,
    roster::Roster,
};
use fulcrum_input::{Device, Devices, Input};
use fulcrum_lettering::Align;
use fulcrum_protocol::{
    Description, Face, Ink, Inputs, Mechanism, Review, Sketch, Step, mechanism, prelude::*, require,
};
use fyrox::scene::mesh::surface::Surface;

/// It glows a little, so that it can be read in shade.
const LOOK: Look = Look {
    length: 640.0,
    ground: [34, 44, 52],
    inks: [[244, 200, 60], [240, 238, 228]],
    emphasis: 1.3,
    align: None,
    glow: 0.35,
};
/// The smallest letters that can be read: in pixels of its picture, and in metres.
const FEWEST_PIXELS: f32 = 11.0;
const SMALLEST_LETTER: f32 = 0.008;

mechanism! {
    /// Shows words about this node, to be read from its -Z side.
    #[type_uuid(id = "34523b7e-59af-49e1-a5ef-ddba5cfe59e1")]
    pub struct Sign;
    settings {
        /// A few words, in large letters.
        title: String = "Title".into(),
        /// What it says. A word in braces, such as {grab}, {throw}, {walk} or {push}, becomes the control for that.
        text: String = "Hold {grab} on an orange handle.".into(),
        /// What it says instead to a player with tracked hands. Empty means the same.
        tracked_text: String = String::new(),
        /// Its width and height in metres. The letters are made as large as will fit.
        #[reflect(display_name = "Size (m)", min_value = 0.05, max_value = 50.0, step = 0.1)]
        size: Vector2<f32> = Vector2::new(1.2, 0.8),
        /// Whether each line is in the middle.
        centred: bool = false,
    }
    runtime {
        /// The title and text that are on it now.
        shown: Option<[String; 2]>,
    }
}

impl Mechanism for Sign {
    const NAME: &str = "Sign";

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(self.is_sound(), "a side of its size is not from 0.05 to 50 m. Set both so.")
    }

    fn advise(&self, review: &mut Review) {
        advise_on_letters(review, &[&self.title, &self.text, &self.tracked_text]);
        let longer = [&self.text, &self.tracked_text]
            .into_iter()
            .max_by_key(|text| text.len())
            .unwrap_or(&self.text);
        let metres = self.size.y * review.graph.global_scale(review.node).y.abs();
        let is_long = [&self.title, longer].iter().any(|text| text.chars().count() > MOST_LETTERS)
            || {
                let board = self
                    .board(&[&self.title, longer].map(|words| Devices::default().describe(words)));
                board.letter_size < FEWEST_PIXELS || board.letter_share() * metres < SMALLEST_LETTER
            };
        if is_long {
            review.warnings.push("its text is too long to read at this size. Shorten it, enlarge the sign, or use two.".into());
        }
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        sketch.cuboid(
            Ink::Guide,
            &graph[node].global_transform(),
            [-0.5, 0.5].map(|half| (*self.size * half).push(0.0)),
        );
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Mission", &["sign", "label"]);
        let (sign, key) =
            (self.clone(), format!("{:?}", (&*self.title, &*self.text, *self.size, *self.centred)));
        let paint = Box::new(move || sign.face(&sign.words(&Devices::default())));
        description.face = self.is_sound().then_some(Face { key, paint });
    }

    fn run(&mut self, _: &mut Step, _: &Inputs) {}
}

impl Sign {
    fn is_sound(&self) -> bool {
        self.size.iter().all(|side| (0.05..=50.0).contains(side))
    }

    /// Its title and text, as a player with these devices reads them.
    pub fn words(&self, devices: &Devices) -> [String; 2] {
        let is_tracked = matches!(devices.device(), Device::Controllers | Device::Hands)
            && !self.tracked_text.is_empty();
        [&self.title, if is_tracked { &self.tracked_text } else { &self.text }]
            .map(|words| devices.describe(words))
    }

    /// A board with such words on it, in its node's space. None if its size is out of range.
    pub fn face(&self, words: &[String; 2]) -> Option<Surface> {
        self.is_sound().then(|| self.board(words).surface())?
    }

    fn board(&self, [title, text]: &[String; 2]) -> Board {
        let title = title.clone() + if title.is_empty() || text.is_empty() { "" } else { "\n" };
        // A label a few centimetres wide needs few pixels.
        let length = (self.size.max() * 2000.0).min(LOOK.length);
        let align = self.centred.then_some(Align::Center);
        Board::new(Look { length, align, ..LOOK }, [&title, text], *self.size)
    }
}

/// Letters the nearest sign that is out of date. One a frame keeps a headset smooth.
pub(crate) fn letter_nearest(graph: &mut Graph, roster: &Roster, input: &Input) {
    let eye = graph.try_get_node(roster.camera).map(|it| it.global_position()).unwrap_or_default();
    let devices = input.lock();
    let stale = roster.signs.iter().filter_map(|&node| {
        let sign = graph.try_get_script_of::<Sign>(node).ok().filter(|sign| sign.is_sound())?;
        let words =
            Some(sign.words(&devices)).filter(|words| Some(words) != sign.shown.as_ref())?;
        Some(((graph[node].global_position() - eye).norm(), node, words, sign))
    });
    let Some((_, node, words, sign)) = stale.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    drop(devices);
    let Some(surface) = sign.face(&words) else { return };
    board::hang(graph, node, surface);
    graph[node]
        .try_get_script_mut::<Sign>()
        .into_iter()
        .for_each(|sign| sign.shown = Some(words.clone()));
}
