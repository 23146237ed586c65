//! Runs the tracker before the scripts of each step, and again after them.

use crate::{launch::Launch, tracker::Tracker};
use fyrox::{
    core::{pool::Handle, reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    graph::SceneGraph,
    plugin::{Plugin, PluginContext, error::GameResult},
    scene::{Scene, base::BaseBuilder, graph::Graph, node::Node, pivot::PivotBuilder},
    script::{
        ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptMessageSender, ScriptTrait,
    },
};
use std::{collections::HashMap, fmt};

/// Keeps the rotation of every rigid body true. Every game with a Fulcrum plugin needs it once.
#[derive(Default, Visit, Reflect)]
#[reflect(non_cloneable)]
pub struct BodiesPlugin {
    #[visit(skip)]
    #[reflect(hidden)]
    scenes: HashMap<Handle<Scene>, Tracker>,
    /// For each of those, the node that has [`AfterScripts`].
    #[visit(skip)]
    #[reflect(hidden)]
    keepers: HashMap<Handle<Scene>, Handle<Node>>,
    /// The scenes whose scripts go on until their schedule says that they are done.
    #[visit(skip)]
    #[reflect(hidden)]
    scheduled: Vec<Handle<Scene>>,
}

#[doc(hidden)]
impl BodiesPlugin {
    /// The identifier of the script that it adds to each running scene.
    pub fn helper_script() -> Uuid {
        AfterScripts::type_uuid()
    }

    /// From now on, each step of this scene ends with [`end_schedule`](Self::end_schedule).
    pub fn wait_for_schedule(&mut self, scene: Handle<Scene>) {
        self.scheduled.push(scene);
    }

    pub fn end_schedule(&self, scene: Handle<Scene>, sender: &ScriptMessageSender) {
        if let Some(&keeper) = self.keepers.get(&scene) {
            sender.send_to_target(keeper, PassesLeft(PASSES));
        }
    }
}

impl fmt::Debug for BodiesPlugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("BodiesPlugin")
    }
}

impl Plugin for BodiesPlugin {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        self.scenes.retain(|&scene, _| context.scenes.is_valid_handle(scene));
        self.keepers.retain(|&scene, _| context.scenes.is_valid_handle(scene));
        self.scheduled.retain(|&scene| context.scenes.is_valid_handle(scene));
        for (handle, scene) in context.scenes.pair_iter_mut().filter(|(_, scene)| *scene.enabled) {
            let graph = &mut scene.graph;
            let tracker = self.scenes.entry(handle).or_insert_with(|| {
                self.keepers.insert(handle, AfterScripts::install(graph));
                // A scene that was built by code has no global transforms until its first step is over.
                graph.update_hierarchical_data();
                Tracker::new(graph)
            });
            tracker.read(graph);
            tracker.write(graph, false);
        }
        Ok(())
    }
}

/// The engine has no hook between scripts and physics. Messages are delivered there, in order, so
/// one that is passed on often enough comes last.
#[derive(Default, Clone, Debug, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "ad8a2c32-fca8-4501-b922-b6cf459a8912")]
pub(crate) struct AfterScripts {
    #[visit(skip)]
    #[reflect(hidden)]
    pub launch: Launch,
}

#[derive(Debug, ScriptMessagePayload)]
struct PassesLeft(u8);

/// A game's own scripts may pass a message on this often, and still move a body in time.
const PASSES: u8 = 32;

impl AfterScripts {
    const NODE: &str = "Fulcrum bodies";

    fn install(graph: &mut Graph) -> Handle<Node> {
        // The script is not registered, so a scene saved in play comes back with the bare node.
        let node = match graph.find_by_name_from_root(Self::NODE) {
            Some((node, _)) => node,
            None => {
                PivotBuilder::new(BaseBuilder::new().with_name(Self::NODE)).build(graph).to_base()
            }
        };
        if !graph[node].has_script::<Self>() {
            graph[node].add_script(Self::default());
        }
        node
    }
}

impl ScriptTrait for AfterScripts {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<PassesLeft>(ctx.handle);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let plugin = ctx.plugins.of_type_ref::<BodiesPlugin>();
        if !plugin.is_some_and(|plugin| plugin.scheduled.contains(&ctx.scene_handle)) {
            ctx.message_sender.send_to_target(ctx.handle, PassesLeft(PASSES));
        }
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        match message.downcast_ref() {
            Some(PassesLeft(0)) => {
                let plugin = ctx.plugins.of_type_mut::<BodiesPlugin>();
                if let Some(tracker) =
                    plugin.and_then(|plugin| plugin.scenes.get_mut(&ctx.scene_handle))
                {
                    tracker.write(&mut ctx.scene.graph, true);
                    self.launch.record(&ctx.scene.graph, tracker.bodies(), ctx.dt);
                }
            }
            Some(PassesLeft(left)) => {
                ctx.message_sender.send_to_target(ctx.handle, PassesLeft(left - 1))
            }
            None => {}
        }
        Ok(())
    }
}
