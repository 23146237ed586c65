//! Draws what each script says that it will do, and an arrow along every wire.

use crate::{
    aims::aims,
    level::{Level, outline},
    lines::{Style, anchor, show, wire},
    panel::Panel,
};
use fulcrum_bodies::{bounds, is_below};
use fulcrum_protocol::{Ink, Output, Sketch, prelude::*};
use fyrox::{core::algebra::Matrix4, engine::ApplicationLoopController};
use fyroxed_base::{Editor, plugin::EditorPlugin};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Gizmos {
    shapes: Sketch,
    /// Of the selection, and of paths, which dip into the ground between their waypoints.
    raised: Sketch,
    wires: Sketch,
    drawn_at: Option<Instant>,
}

impl EditorPlugin for Gizmos {
    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        // After a slow frame the editor catches up with many ticks at once, and shows only the last.
        let is_stale = self.drawn_at.is_none_or(|then| then.elapsed() > Duration::from_millis(5));
        // A previewed node is away from its rest pose, and its script does not know it.
        let is_previewing = editor.plugins.try_get().is_some_and(Panel::is_previewing);
        if let Some(level) = Level::of(editor).filter(|_| is_stale && !is_previewing) {
            *self = Self::of(&level);
        }
        show(editor, &self.shapes, Style::Plain);
        show(editor, &self.raised, Style::OnTop);
        show(editor, &self.wires, Style::Wire);
    }
}

impl Gizmos {
    fn of(level: &Level) -> Self {
        let (graph, [mut shapes, mut raised, mut wires]) = (level.graph, <[Sketch; 3]>::default());
        for node in
            level.nodes().filter(|node| node.script_count() > 0 && node.is_globally_enabled())
        {
            let here = node.handle();
            let is_selected = level
                .selected
                .iter()
                .any(|&picked| is_below(graph, picked, here) || is_below(graph, here, picked));
            let mut own = Sketch::default();
            outline(node).inspect(|outline| outline.sketch(graph, here, &mut own));
            for line in own.lines {
                match line.0 {
                    _ if is_selected => raised.lines.push(line),
                    Ink::Route | Ink::Fault => raised.lines.push(line),
                    // The reach of every handle at once would hide the level.
                    Ink::Grip => {}
                    _ => shapes.lines.push(line),
                }
            }
            let limits = own.dials.iter().map(|dial| (Ink::Limit, dial.track.at(dial.value)));
            let tips = aims(node, own.aims).into_iter().map(|aim| (Ink::Guide, aim.tip));
            for (ink, place) in limits.chain(tips).filter(|_| is_selected) {
                for pixels in [3.0, 7.0] {
                    raised.ball(ink, place, level.pixel_size(place) * pixels);
                }
            }
            if bounds(graph, here, &Matrix4::identity()).is_none() && node.children().is_empty() {
                shapes.cuboid(
                    Ink::Guide,
                    &node.global_transform(),
                    [-0.04, 0.04].map(Vector3::repeat),
                );
            }
            let targets = node.scripts().flat_map(Output::all).flat_map(|output| output.wires);
            for target in targets.filter_map(|wire| graph.try_get_node(wire.target).ok()) {
                wire(&mut wires, anchor(graph, node), anchor(graph, target));
            }
        }
        Self { shapes, raised, wires, drawn_at: Some(Instant::now()) }
    }
}
