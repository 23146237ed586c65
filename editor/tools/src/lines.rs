//! Draws a sketch's lines in the view.

use crate::level::Level;
use fulcrum_bodies::bounds;
use fulcrum_protocol::{Ink, Sketch, prelude::*};
use fyrox::{
    core::{algebra::Matrix4, color::Color},
    scene::debug::Line,
};
use fyroxed_base::Editor;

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
