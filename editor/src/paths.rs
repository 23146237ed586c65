//! Draws each path as the line that a vehicle will take, so a designer sees it change with a waypoint.

use fulcrum_path_follower::{Path, PathFollower};
use fyrox::{
    core::{algebra::Vector3, color::Color},
    engine::ApplicationLoopController,
    graph::SceneGraph,
    scene::debug::Line,
};
use fyroxed_base::{Editor, plugin::EditorPlugin, scene::GameScene};

const ORANGE: Color = Color::opaque(255, 140, 0);
/// Clear of the ground that the waypoints are on.
const RAISED: Vector3<f32> = Vector3::new(0.0, 0.1, 0.0);

pub struct PathLines;

impl EditorPlugin for PathLines {
    // The editor has cleared its lines by now.
    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        let controller = &editor.scenes.current_scene_entry_ref().controller;
        let Some(open) = controller.downcast_ref::<GameScene>() else { return };
        let scene = &mut editor.engine.scenes[open.scene];
        let (graph, lines) = (&scene.graph, &mut scene.drawing_context);
        for (handle, path) in graph.pair_iter().filter(|(_, node)| node.has_script::<Path>()) {
            let mut followers =
                graph.linear_iter().filter_map(|node| node.try_get_script::<PathFollower>());
            let follower =
                followers.find(|follower| *follower.path == handle).cloned().unwrap_or_default();
            let mut draw = |begin, end| lines.add_line(Line { begin, end, color: ORANGE });
            for (index, ends) in
                Path::line(graph, handle, *follower.arrival_radius).windows(2).enumerate()
            {
                let (from, to) = (ends[0] + RAISED, ends[1] + RAISED);
                draw(from, to);
                if index % 8 == 4 {
                    let barb = (to - from).cross(&Vector3::y()) / 2.0;
                    draw(from + barb, to);
                    draw(from - barb, to);
                }
            }
            for &waypoint in path.children() {
                let place = graph[waypoint].global_position();
                draw(place, place + Vector3::y());
            }
        }
    }
}
