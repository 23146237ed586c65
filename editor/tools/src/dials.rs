//! Drags a setting, such as a lever's limit, along its track in the view.

use crate::{
    commands::{commit, set},
    level::{CLICK_RADIUS, Level, outline},
};
use fulcrum_protocol::{Dial, Ink, Sketch, prelude::*};
use fyroxed_base::Editor;

/// A dial under the pointer. The level does not change until it is let go.
pub struct Drag {
    node: Handle<Node>,
    dial: Dial,
    value: f32,
}

impl Drag {
    /// The selection's dial at a pixel.
    pub fn at(level: &Level, pixel: Vector2<f32>) -> Option<Self> {
        let (node, mut sketch) =
            (level.selected(|node| outline(node).is_some())?, Sketch::default());
        outline(node)?.sketch(level.graph, node.handle(), &mut sketch);
        let miss = |dial: &Dial| {
            level.pixel(dial.track.at(dial.value)).map_or(f32::MAX, |at| (at - pixel).norm())
        };
        let dial = sketch.dials.into_iter().min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
        (miss(&dial) < CLICK_RADIUS).then_some(Self {
            node: node.handle(),
            dial,
            value: dial.value,
        })
    }

    /// Goes along the track, a degree or a centimetre at a time, to where it looks nearest to `pixel`.
    /// That works from any side, even with the track seen on edge.
    pub fn follow(&mut self, level: &Level, pixel: Vector2<f32>) {
        let Dial { track, range: [least, most], .. } = self.dial;
        let steps_in_unit = if track.arm.is_some() { 1.0 } else { 100.0 };
        let miss =
            |value: f32| level.pixel(track.at(value)).map_or(f32::MAX, |at| (at - pixel).norm());
        for _ in 0..1000 {
            let next = [-1.0, 1.0]
                .map(|step| ((self.value * steps_in_unit).round() + step) / steps_in_unit);
            let nearer = next
                .into_iter()
                .filter(|next| (least..=most).contains(next))
                .find(|&next| miss(next) < miss(self.value));
            let Some(nearer) = nearer else { return };
            self.value = nearer;
        }
    }

    pub fn describe(&self) -> String {
        let unit = if self.dial.track.arm.is_some() { "°" } else { " m" };
        format!("Drag to set {}: {}{unit}", self.dial.field, self.value)
    }

    pub fn sketch(&self, level: &Level, sketch: &mut Sketch) {
        let (track, place) = (&self.dial.track, self.dial.track.at(self.value));
        sketch.track(Ink::Grip, track, self.dial.value, self.value);
        sketch.line(Ink::Grip, [track.origin, place]);
        sketch.ball(Ink::Grip, place, level.pixel_size(place) * 10.0);
    }

    pub fn finish(self, editor: &Editor) {
        let node = Level::of(editor).and_then(|level| level.graph.try_get_node(self.node).ok());
        let change = node.and_then(|node| set(node, self.dial.field, |value| *value = self.value));
        if let Some(change) = change.filter(|_| self.value != self.dial.value) {
            commit(editor, format!("Set {}", self.dial.field), vec![change]);
        }
    }
}
