//! Prints where things are on the screen, so that a script can click them by name.

use fulcrum_bodies::bounds;
use fulcrum_protocol::{Outlined, Sketch, prelude::*};
use fyrox::{
    core::algebra::Matrix4,
    engine::{ApplicationLoopController, GraphicsContext},
    gui::{scroll_viewer::ScrollViewer, text::Text},
};
use fyroxed_base::{Editor, plugin::EditorPlugin, scene::GameScene};
use serde_json::{Map, Value, json};

/// After each frame, one line of JSON. Places are pixels from the window's corner.
#[derive(Default)]
pub struct Trace {
    /// How long the last frame took, which tells it from the next.
    last_frame: f32,
}

impl EditorPlugin for Trace {
    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        let GraphicsContext::Initialized(graphics) = &editor.engine.graphics_context else {
            return;
        };
        let this_frame = graphics.renderer.get_statistics().pure_frame_time;
        if std::mem::replace(&mut self.last_frame, this_frame) == this_frame {
            return;
        }
        let ui = editor.engine.user_interfaces.first();
        let shown = ui.nodes().iter().filter(|widget| widget.is_globally_visible());
        let widgets = shown.filter_map(|widget| {
            let words = widget.cast::<Text>().map_or(widget.name().to_owned(), Text::text);
            let (area, middle) = (widget.screen_bounds(), widget.screen_bounds().center());
            let above = std::iter::successors(Some(widget), |it| ui.try_get_node(it.parent()).ok());
            let mut scrollers = above.filter(|it| it.cast::<ScrollViewer>().is_some());
            let is_seen = !words.is_empty()
                && widget.clip_bounds().contains(middle)
                && middle.y > 0.0
                && scrollers.all(|it| it.screen_bounds().contains(middle));
            is_seen.then(|| json!([words, middle.x, middle.y, area.w()]))
        });
        let widgets: Vec<_> = widgets.collect();
        let (entry, mut nodes) = (editor.scenes.current_scene_entry_ref(), Map::new());
        if let Some(open) = entry.controller.downcast_ref::<GameScene>() {
            let (graph, view) =
                (&editor.engine.scenes[open.scene].graph, editor.scene_viewer.frame_bounds(ui));
            let mut note = |name: String, place: Vector3<f32>| {
                let pixel = graph[open.camera_controller.camera]
                    .project(place, view.size)
                    .map(|pixel| pixel + view.position);
                nodes.entry(name).or_insert(
                    json!({ "pixel": pixel.map(|at| [at.x, at.y]), "position": place.as_slice() }),
                );
            };
            for (handle, node) in graph.traverse_iter(open.scene_content_root) {
                note(node.name().into(), node.global_position());
                let middle = || {
                    bounds(graph, handle, &Matrix4::identity())
                        .map(|[low, high]| low.lerp(&high, 0.5))
                };
                if let Some(middle) = node.is_mesh().then(middle).flatten() {
                    note(format!("{}.middle", node.name()), middle);
                } else if let Some(middle) = (node.script_count() > 0).then(middle).flatten() {
                    note(format!("{}/{}", graph[node.parent()].name(), node.name()), middle);
                }
                let mut sketch = Sketch::default();
                node.scripts()
                    .filter_map(Outlined::of)
                    .for_each(|outline| outline.sketch(graph, handle, &mut sketch));
                for aim in sketch.aims {
                    note(format!("{}.tip", node.name()), aim.tip.coords);
                }
                for dial in sketch.dials {
                    note(
                        format!("{}.{}", node.name(), dial.field),
                        dial.track.at(dial.value).coords,
                    );
                    note(format!("{}.0", node.name()), dial.track.at(0.0).coords);
                }
            }
        }
        let selected =
            entry.selection.as_graph().zip(entry.controller.downcast_ref::<GameScene>()).and_then(
                |(selection, open)| {
                    Some(
                        editor.engine.scenes[open.scene]
                            .graph
                            .try_get_node(*selection.nodes().first()?)
                            .ok()?
                            .name(),
                    )
                },
            );
        let frame: Value =
            json!({ "widgets": widgets, "nodes": nodes, "selected": selected, "path": entry.path });
        println!("{frame}");
    }

    /// This keeps the frames coming.
    fn is_in_preview_mode(&self, _: &Editor) -> bool {
        true
    }
}
