//! The logic of a keypad. Its keys are Buttons, each wired to the input of its name.

use super::RESET;
use fulcrum_protocol::{
    Description, Ink, Inputs, Mechanism, Outlet, Phase, Probes, Sketch, State, Step, Wire,
    mechanism, prelude::*, require,
};

/// A signal holds no more digits exactly.
const MOST_DIGITS: usize = 7;
const KEYS: usize = 12;

mechanism! {
    /// Takes digits, and compares them with its code when "enter" is pressed. "reset" locks it again.
    #[type_uuid(id = "96f4d2b0-7a58-4e13-bc69-0f3a8d5e71c4")]
    pub struct Keypad;
    settings {
        /// These get 1 once the code has been entered.
        targets: Vec<Wire> = Vec::new(),
        /// These get 1 from a wrong entry until the next key.
        wrong_targets: Vec<Wire> = Vec::new(),
        /// These get the number that is being typed.
        typed_targets: Vec<Wire> = Vec::new(),
        /// These get each number that is entered, such as a setpoint.
        entered_targets: Vec<Wire> = Vec::new(),
        /// Up to 7 digits. With none, any entry is right.
        code: String = "1234".into(),
    }
    saved {
        typed: String,
        entered: f32,
        is_open: bool,
        is_wrong: bool,
    }
    runtime {
        outlets: [Outlet; 4],
    }
}

impl Keypad {
    fn number(&self) -> f32 {
        self.typed.parse().unwrap_or(0.0)
    }

    fn press(&mut self, key: &str) {
        self.is_wrong = false;
        match key {
            "clear" => self.typed.clear(),
            "enter" if self.typed.is_empty() => {}
            "enter" => {
                self.is_wrong = !["", &self.typed].contains(&self.code.trim());
                self.is_open |= !self.is_wrong;
                self.entered = self.number();
                self.typed.clear();
            }
            digit if self.typed.len() < MOST_DIGITS => self.typed += digit,
            _ => {}
        }
    }
}

impl Mechanism for Keypad {
    const NAME: &str = "Keypad";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] =
        &[RESET, "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "clear", "enter"];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        let code = self.code.trim();
        require(
            code.len() <= MOST_DIGITS && code.bytes().all(|digit| digit.is_ascii_digit()),
            format_args!(
                "its code '{code}' cannot be typed. Use up to {MOST_DIGITS} of the digits 0 to 9."
            ),
        )
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let key = |digit: char| graph.find_by_name(node, &format!("Key {digit}"));
        sketch.line(
            Ink::Guide,
            self.code
                .chars()
                .take(MOST_DIGITS)
                .filter_map(key)
                .map(|(_, key)| key.global_position().into()),
        );
    }

    fn start(&mut self, step: &mut Step) {
        self.outlets =
            [&self.targets, &self.wrong_targets, &self.typed_targets, &self.entered_targets]
                .map(|wires| Outlet::connect(step, wires));
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Controls", &["keypad"]);
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("value", || self.number());
        probes.offer("open", || self.is_open);
        probes.offer("wrong", || self.is_wrong);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("typed", &mut self.typed);
        state.field("entered", &mut self.entered);
        state.field("is_open", &mut self.is_open);
        state.field("is_wrong", &mut self.is_wrong);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let mut down = Self::INPUTS[1..=KEYS].iter().filter(|key| inputs.any_on(key) == Some(true));
        // Two keys at once are a slip of the finger.
        if let (Some(key), None) = (down.next(), down.next())
            && inputs.risen(key).next().is_some()
        {
            self.press(key);
        }
        self.is_open &= inputs.any_on(RESET) != Some(true);
        let typed = self.number();
        self.outlets[0].send(step, &self.targets, self.is_open);
        self.outlets[1].send(step, &self.wrong_targets, self.is_wrong);
        self.outlets[2].send(step, &self.typed_targets, typed);
        self.outlets[3].send(step, &self.entered_targets, self.entered);
    }
}
