//! Letters the level's signs as their settings change. The lettering is the editor's, and is never saved.

use crate::level::Level;
use fulcrum_bodies::{pose, set_pose};
use fulcrum_input::Devices;
use fulcrum_mission::Sign;
use fulcrum_protocol::prelude::*;
use fyrox::{
    engine::ApplicationLoopController,
    scene::{Scene, base::BaseBuilder, mesh::MeshBuilder},
};
use fyroxed_base::{Editor, plugin::EditorPlugin};
use std::collections::HashMap;

/// The words on a sign, and its size.
type Lettering = ([String; 2], Vector2<f32>);
/// A sign, and the open scene that it is in.
type Place = (Handle<Scene>, Handle<Node>);

#[derive(Default)]
pub struct Signs {
    devices: Devices,
    /// For each sign, the node that shows it.
    faces: HashMap<Place, (Handle<Node>, Lettering)>,
}

impl Signs {
    fn lettering(devices: &Devices, node: &Node) -> Option<Lettering> {
        let sign = node.try_get_script::<Sign>();
        let sign = sign.filter(|_| node.is_globally_enabled() && node.global_visibility())?;
        Some((sign.words(devices), *sign.size))
    }
}

impl EditorPlugin for Signs {
    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        self.faces.retain(|&(scene, sign), (face, shown)| {
            let Ok(Scene { graph, .. }) = editor.engine.scenes.try_get_mut(scene) else {
                return false;
            };
            let now = graph.try_get_node(sign).ok();
            let is_true =
                now.and_then(|node| Self::lettering(&self.devices, node)).as_ref() == Some(shown);
            if !is_true {
                graph.remove_node(*face);
            }
            is_true
        });
        let Some(level) = Level::of(editor) else { return };
        let (scene, camera) = (level.open.scene, level.open.camera_controller.camera);
        // One a tick keeps the editor answering while a level opens.
        let new = level.nodes().find_map(|node| {
            let sign = node.try_get_script::<Sign>();
            let sign = sign.filter(|_| !self.faces.contains_key(&(scene, node.handle())))?;
            let lettering = Self::lettering(&self.devices, node)?;
            Some((node.handle(), sign.face(&lettering.0)?, lettering))
        });
        let graph = &mut editor.engine.scenes[scene].graph;
        if let Some((sign, surface, lettering)) = new {
            let face = MeshBuilder::new(BaseBuilder::new().with_cast_shadows(false));
            let face = face.with_surfaces(vec![surface]).build(graph).to_base();
            // Anywhere else, it would be selected or would take the clicks that are meant for a gizmo.
            graph.link_nodes(face, camera);
            self.faces.insert((scene, sign), (face, lettering));
        }
        for (&(_, sign), &(face, _)) in self.faces.iter().filter(|((own, _), _)| *own == scene) {
            let scale = graph.global_scale(sign);
            set_pose(graph, face, pose(graph, sign));
            graph[face].set_scale(scale);
            graph.update_hierarchical_data_for_descendants(face);
        }
    }
}
