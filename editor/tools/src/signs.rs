//! Shows the faces that scripts make for themselves in play, such as a sign's lettering. They are the
//! editor's, and are never saved.

use crate::level::{Level, outline};
use fulcrum_bodies::{pose, set_pose};
use fulcrum_protocol::{Face, prelude::*};
use fyrox::{
    engine::ApplicationLoopController,
    scene::{Scene, base::BaseBuilder, mesh::MeshBuilder},
};
use fyroxed_base::{Editor, plugin::EditorPlugin};
use std::collections::HashMap;

/// A sign, and the open scene that it is in.
type Place = (Handle<Scene>, Handle<Node>);

#[derive(Default)]
pub struct Signs {
    /// For each sign, the node that shows it, and the key of its face.
    faces: HashMap<Place, (Handle<Node>, String)>,
}

fn face_of(node: &Node) -> Option<Face> {
    outline(node)
        .filter(|_| node.is_globally_enabled() && node.global_visibility())?
        .description()
        .face
}

impl EditorPlugin for Signs {
    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        self.faces.retain(|&(scene, sign), (face, shown)| {
            let Ok(Scene { graph, .. }) = editor.engine.scenes.try_get_mut(scene) else {
                return false;
            };
            let now = graph.try_get_node(sign).ok();
            let is_true = now.and_then(face_of).is_some_and(|face| face.key == *shown);
            if !is_true {
                graph.remove_node(*face);
            }
            is_true
        });
        let Some(level) = Level::of(editor) else { return };
        let (scene, camera) = (level.open.scene, level.open.camera_controller.camera);
        // One a tick keeps the editor answering while a level opens.
        let new = level.nodes().find_map(|node| {
            let is_new = !self.faces.contains_key(&(scene, node.handle()));
            let Face { key, paint } = Some(node).filter(|_| is_new).and_then(face_of)?;
            Some((node.handle(), paint()?, key))
        });
        let graph = &mut editor.engine.scenes[scene].graph;
        if let Some((sign, surface, key)) = new {
            let face = MeshBuilder::new(BaseBuilder::new().with_cast_shadows(false));
            let face = face.with_surfaces(vec![surface]).build(graph).to_base();
            // Anywhere else, it would be selected or would take the clicks that are meant for a gizmo.
            graph.link_nodes(face, camera);
            self.faces.insert((scene, sign), (face, key));
        }
        for (&(_, sign), &(face, _)) in self.faces.iter().filter(|((own, _), _)| *own == scene) {
            let scale = graph.global_scale(sign);
            set_pose(graph, face, pose(graph, sign));
            graph[face].set_scale(scale);
            graph.update_hierarchical_data_for_descendants(face);
        }
    }
}
