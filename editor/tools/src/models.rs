//! Keeps each open level in step with its models, and gives a new instance its file's unit.

use crate::level::Level;
use fulcrum_protocol::prelude::*;
use fyrox::{asset::event::ResourceEvent, engine::ApplicationLoopController, scene::Scene};
use fyroxed_base::{Editor, Message, plugin::EditorPlugin};
use std::{
    collections::HashSet,
    sync::mpsc::{Receiver, channel},
};

#[derive(Default)]
pub struct Models {
    events: Option<Receiver<ResourceEvent>>,
    /// The scenes that are in step.
    fresh: HashSet<Handle<Scene>>,
    /// A model has been loaded again, and the engine passes that on to the scenes in its next update.
    is_reloading: bool,
    has_changed: bool,
}

impl EditorPlugin for Models {
    fn on_start(&mut self, editor: &mut Editor) {
        let (sender, events) = channel();
        editor.engine.resource_manager.state().event_broadcaster.add(sender);
        self.events = Some(events);
    }

    fn on_sync_to_model(&mut self, _: &mut Editor) {
        self.has_changed = true;
    }

    fn on_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        if std::mem::take(&mut self.is_reloading) {
            self.fresh.clear();
        }
        for event in self.events.iter().flat_map(Receiver::try_iter) {
            self.is_reloading |= matches!(event, ResourceEvent::Reloaded(_));
        }
        let Some(Level { open, .. }) = Level::of(editor) else { return };
        let (scene, is_dragging) = (open.scene, open.preview_instance.is_some());
        let graph = &mut editor.engine.scenes[scene].graph;
        if self.fresh.insert(scene) {
            fulcrum_models::refresh(graph);
            editor.message_sender.send(Message::ForceSync);
        }
        if std::mem::take(&mut self.has_changed) || is_dragging {
            let roots = graph.pair_iter().filter(|(_, node)| node.is_resource_instance_root());
            for root in roots.map(|(root, _)| root).collect::<Vec<_>>() {
                fulcrum_models::apply_unit(graph, root);
            }
            graph.update_hierarchical_data();
            fulcrum_models::show_mirrored(graph);
        }
    }

    /// This keeps the editor updating.
    fn is_in_preview_mode(&self, _: &Editor) -> bool {
        self.is_reloading || self.has_changed
    }
}
