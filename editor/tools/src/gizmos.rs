//! Draws what each script says that it will do, and an arrow along every wire.

use crate::{
    aims::aims,
    level::{Level, outline},
    panel::Panel,
};
use fulcrum_bodies::{bounds, is_below};
use fulcrum_protocol::{Ink, Output, Sketch, prelude::*};
use fyrox::{
    core::{algebra::Matrix4, color::Color},
    engine::ApplicationLoopController,
    scene::debug::Line,
};
use fyroxed_base::{Editor, plugin::EditorPlugin};
use std::time::{Duration, Instant};

const WIRE: Color = Color::opaque(80, 255, 120);

fn colour(ink: Ink) -> Color {
    match ink {
        Ink::Limit => Color::WHITE,
        Ink::Grip => Color::opaque(255, 130, 30),
        Ink::Route => Color::opaque(255, 235, 0),
        Ink::Fault => Color::opaque(255, 20, 20),
        _ => Color::opaque(40, 210, 255),
    }
}

/// Where a wire meets a node: the middle of what is seen of it.
pub fn anchor(graph: &Graph, node: &Node) -> Point3<f32> {
    let middle =
        bounds(graph, node.handle(), &Matrix4::identity()).map(|[low, high]| low.lerp(&high, 0.5));
    middle.unwrap_or(node.global_position()).into()
}

/// An arch, so that it stands clear of the things that it joins. Its head is in the middle.
pub fn wire(sketch: &mut Sketch, from: Point3<f32>, to: Point3<f32>) {
    let rise = ((to - from).norm() * 0.2).clamp(0.1, 2.0);
    let along = |step: u8| {
        let share = f32::from(step) / 16.0;
        from.lerp(&to, share) + Vector3::y() * 4.0 * rise * share * (1.0 - share)
    };
    sketch.line(Ink::Guide, (0..=16).map(along));
    sketch.arrow(Ink::Guide, along(8), along(9), (rise * 0.35).min(0.3));
}

/// How a sketch is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Hidden by whatever is in front of it.
    Plain,
    OnTop,
    Wire,
}

/// Adds lines to this frame. The editor clears them before each `on_post_update`.
pub fn show(editor: &mut Editor, sketch: &Sketch, style: Style) {
    let Some(level) = Level::of(editor) else { return };
    let (scene, camera) = (level.open.scene, &level.graph[level.open.camera_controller.camera]);
    // The engine hides lines behind things. Shrunk towards the eye, they look the same and are in front.
    let share =
        if style != Style::Plain && camera.projection().is_perspective() { 0.1 } else { 1.0 };
    let eye = camera.global_position();
    for &(ink, ends) in &sketch.lines {
        let [begin, end] = ends.map(|end| eye.lerp(&end.coords, share));
        let color = if style == Style::Wire { WIRE } else { colour(ink) };
        editor.engine.scenes[scene].drawing_context.add_line(Line { begin, end, color });
    }
}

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
