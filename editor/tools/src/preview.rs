//! Shows what a control and its wires do, by running the real scripts on a copy of the level.
//!
//! A node that changes is taken out of the level whole, and a stand-in is posed in its place. So
//! nothing of a preview can be saved, not even a mark that a value overrides its prefab.

use crate::level::{Blank, Level, graph_mut};
use fulcrum_protocol::{Output, PlaySpace, Preview as Move, prelude::*};
use fyrox::{
    core::task::TaskPool,
    engine::{ApplicationLoopController, Engine, EngineInitParams},
    graph::{NodeHandleMap, SceneGraphNode},
    scene::{Scene, light::BaseLight, mesh::Mesh},
};
use fyroxed_base::{Editor, FIXED_TIMESTEP};
use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
    sync::Arc,
};

pub struct Preview {
    engine: Engine,
    copy: Handle<Scene>,
    /// The editor's scene, and each of its nodes' copies.
    scene: Handle<Scene>,
    copies: NodeHandleMap<Node>,
    control: Handle<Node>,
    originals: HashMap<Handle<Node>, Node>,
    pub share: f32,
}

/// `control`, all that wires join it to either way, and all that is below those.
fn circuit(level: &Level, control: Handle<Node>) -> HashSet<Handle<Node>> {
    let wires: Vec<_> = level
        .nodes()
        .flat_map(|node| {
            node.scripts()
                .flat_map(Output::all)
                .flat_map(|output| output.wires)
                .map(|wire| [node.handle(), wire.target])
        })
        .collect();
    let (mut found, mut pending) = (HashSet::new(), vec![control]);
    while let Some(node) = pending.pop() {
        if level.graph.is_valid_handle(node) && found.insert(node) {
            pending.extend(level.graph[node].children());
            pending.extend(wires.iter().filter(|ends| ends.contains(&node)).flatten());
        }
    }
    found
}

impl Preview {
    pub fn start(editor: &Editor, control: Handle<Node>) -> Option<Self> {
        let (level, host) = (Level::of(editor)?, &editor.engine);
        let circuit = circuit(&level, control);
        let scene = level.open.scene;
        let (mut copy, copies) = host.scenes[scene].clone_ex(
            level.root,
            true,
            &mut |_, _| true,
            &mut |_, _| {},
            &mut |_, _, _| {},
        );
        for (original, &node) in copies.inner() {
            let node = &mut copy.graph[node];
            if !circuit.contains(original) {
                // A script that is removed still starts.
                node.scripts_mut().for_each(|script| *script = fyrox::script::Script::new(Blank));
            } else if node.try_get_script_component::<PlaySpace>().is_some() {
                node.set_enabled(false);
            }
        }
        copy.graph.physics.enabled.set_value_and_mark_modified(false);
        copy.graph.update_hierarchical_data();
        let mut engine = Engine::new(EngineInitParams {
            graphics_context_params: Default::default(),
            serialization_context: host.serialization_context.clone(),
            widget_constructors: host.widget_constructors.clone(),
            dyn_type_constructors: host.dyn_type_constructors.clone(),
            resource_manager: fyrox::asset::manager::ResourceManager::new(
                host.resource_manager.resource_io(),
                Arc::new(TaskPool::new()),
            ),
            task_pool: Arc::new(TaskPool::new()),
        })
        .ok()?;
        let copy = engine.scenes.add(copy);
        engine.register_scripted_scene(copy);
        let control = *copies.inner().get(&control)?;
        Some(Self { engine, copy, scene, copies, control, originals: HashMap::new(), share: 0.0 })
    }

    pub fn step(&mut self, editor: &mut Editor) {
        for scripted in &self.engine.script_processor.scripted_scenes {
            scripted.message_sender.send_to_target(self.control, Move(self.share));
        }
        let running = Cell::new(true);
        self.engine.update(
            FIXED_TIMESTEP,
            ApplicationLoopController::Headless { running: &running },
            &mut 0.0,
            Default::default(),
        );
        let Some(graph) = graph_mut(editor) else { return };
        for (&handle, &copy) in self.copies.inner() {
            let (Ok(copy), Ok(node)) = (
                self.engine.scenes[self.copy].graph.try_get_node(copy),
                graph.try_get_node_mut(handle),
            ) else {
                continue;
            };
            if !looks_like(node, copy) {
                self.originals
                    .entry(handle)
                    .or_insert_with(|| std::mem::replace(node, node.clone_box()));
                pose_like(node, copy);
            }
        }
        graph.update_hierarchical_data();
    }

    pub fn end(self, editor: &mut Editor) {
        let Ok(scene) = editor.engine.scenes.try_get_mut(self.scene) else { return };
        for (handle, original) in self.originals {
            std::mem::replace(&mut scene.graph[handle], original)
                .on_removed_from_graph(&mut scene.graph);
        }
        scene.graph.update_hierarchical_data();
    }
}

fn looks_like(node: &Node, copy: &Node) -> bool {
    let pose =
        |node: &Node| (node.local_transform().matrix(), node.is_enabled(), node.visibility());
    let light = |node: &Node| {
        node.component_ref::<BaseLight>().map(|light| (light.color(), light.intensity()))
    };
    fn materials(node: &Node) -> impl Iterator<Item = u64> {
        node.cast::<Mesh>()
            .into_iter()
            .flat_map(Mesh::surfaces)
            .map(|surface| surface.material().key())
    }
    copy.try_get_script_component::<PlaySpace>().is_some()
        || (pose(node) == pose(copy)
            && light(node) == light(copy)
            && materials(node).eq(materials(copy)))
}

fn pose_like(node: &mut Node, copy: &Node) {
    node.set_local_transform(copy.local_transform().clone());
    node.set_enabled(copy.is_enabled());
    node.set_visibility(copy.visibility());
    if let (Some(light), Some(copy)) =
        (node.component_mut::<BaseLight>(), copy.component_ref::<BaseLight>())
    {
        light.set_color(copy.color());
        light.set_intensity(copy.intensity());
    }
    if let (Some(mesh), Some(copy)) = (node.cast_mut::<Mesh>(), copy.cast::<Mesh>()) {
        for (surface, copy) in mesh.surfaces_mut().iter_mut().zip(copy.surfaces()) {
            surface.set_material(copy.material().clone());
        }
    }
}
