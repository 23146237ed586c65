//! Puts a save into a fresh level, over two steps in which no time passes and no mechanism runs.
//!
//! In the first, the level's own scripts start, and what was spawned or enabled in play joins them.
//! In the second, those start too, and everything takes its state and its place. Physics then knows
//! where things are before the first real step, so no zone or wheel sees an empty world.

use super::{
    census::Census,
    matching::{self, Matches},
    record::{Moved, Record},
    state::{Keeper, State, for_each_handle},
};
use crate::prelude::*;
use fulcrum_bodies::{is_below, lineage, local_pose, set_local_pose};
use fyrox::{asset::manager::ResourceManager, scene::Scene};

/// Seconds: too short to move anything.
const INSTANT: f32 = 1e-5;
/// Metres and radians. A thing that has moved by less has only settled.
const SETTLING: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Next {
    Match,
    Start,
    States,
    Places,
    Play,
}

#[derive(Debug)]
pub(crate) struct Restoring {
    records: Vec<Record>,
    matches: Matches,
    next: Next,
    /// The nodes that were disabled in the level, and are enabled only so that their scripts start.
    woken: Vec<Handle<Node>>,
    /// The scene's own timestep.
    timestep: Option<Option<f32>>,
    misfits: Vec<String>,
}

impl Restoring {
    pub fn new(records: Vec<Record>) -> Self {
        let (matches, woken, timestep, misfits) = Default::default();
        Self { records, matches, next: Next::Match, woken, timestep, misfits }
    }

    pub fn is_over(&self) -> bool {
        self.next == Next::Play
    }

    pub fn hold_time(&mut self, graph: &mut Graph) {
        let dt = &mut graph.physics.integration_parameters.get_value_mut_silent().dt;
        self.timestep.get_or_insert(dt.replace(INSTANT));
    }

    fn found(&self) -> impl Iterator<Item = (&Record, Handle<Node>)> {
        self.records.iter().filter_map(|record| Some((record, *self.matches.get(&record.handle)?)))
    }

    /// Call it once all messages have been delivered, before each batch of scripts.
    pub fn before_scripts(
        &mut self,
        census: &Census,
        scene: &mut Scene,
        resources: &ResourceManager,
    ) {
        match self.next {
            Next::Match => {
                self.matches = matching::find(&self.records, scene, resources);
                self.report_lost_nodes();
                self.wake(census, &mut scene.graph);
                self.next = Next::Start;
            }
            Next::States => {
                self.give_states(&mut scene.graph);
                self.next = Next::Places;
            }
            _ => {}
        }
    }

    /// Call it at the end of a step. After the last, it returns what no longer fits.
    pub fn after_scripts(&mut self, graph: &mut Graph) -> Vec<String> {
        if self.next == Next::Start {
            self.next = Next::States;
            return Vec::new();
        }
        self.next = Next::Play;
        for &node in &self.woken {
            graph.try_get_node_mut(node).into_iter().for_each(|node| _ = node.set_enabled(false));
        }
        self.found().for_each(|(record, node)| place(graph, record, node, &self.matches));
        self.found().for_each(|(record, node)| launch(graph, record, node));
        std::mem::take(&mut self.misfits)
    }

    /// Even an instant of physics resolves contacts, so velocities are given again.
    pub fn finish(self, graph: &mut Graph) {
        self.found().for_each(|(record, node)| launch(graph, record, node));
        let dt = &mut graph.physics.integration_parameters.get_value_mut_silent().dt;
        if *dt == Some(INSTANT) {
            *dt = self.timestep.flatten();
        }
    }

    /// Names the topmost of the nodes that are gone.
    fn report_lost_nodes(&mut self) {
        let mut tops = fyrox::fxhash::FxHashMap::<_, &Record>::default();
        for record in self.records.iter().filter(|it| !self.matches.contains_key(&it.handle)) {
            let top = tops.get(&record.parent).copied().unwrap_or(record);
            tops.insert(record.handle, top);
            let text = format!("'{}' is no longer in the level.", top.name);
            if record.matters() && self.misfits.last() != Some(&text) {
                self.misfits.push(text);
            }
        }
    }

    fn wake(&mut self, census: &Census, graph: &mut Graph) {
        let needed = self.found().filter(|(record, _)| !record.scripts.is_empty());
        let needed: fyrox::fxhash::FxHashSet<_> =
            needed.flat_map(|(_, node)| lineage(graph, node)).map(|node| node.handle()).collect();
        let disabled = census.enabled().filter(|&(node, is_on)| !is_on && needed.contains(&node));
        self.woken = disabled.map(|(node, _)| node).collect();
        self.woken.iter().for_each(|&node| _ = graph[node].set_enabled(true));
    }

    fn give_states(&mut self, graph: &mut Graph) {
        for record in &self.records {
            let node = self.matches.get(&record.handle).copied().unwrap_or_default();
            let Ok(node) = graph.try_get_node_mut(node) else { continue };
            for (index, saved) in record.scripts.iter().enumerate() {
                let mut fields = saved.state.clone();
                for value in fields.values_mut() {
                    for_each_handle(value, &mut |handle| {
                        *handle = self.matches.get(handle).copied().unwrap_or_default()
                    });
                }
                let mut state = State::restoring(fields);
                let twins = record.scripts[..index].iter().filter(|it| it.id == saved.id).count();
                match node.scripts_mut().filter(|script| script.id() == saved.id).nth(twins) {
                    Some(script) => Keeper::persist(script, &mut state),
                    None => state.misfit("the node no longer has this script."),
                }
                let line = |problem| format!("{} '{}': {problem}", saved.name, record.name);
                self.misfits.extend(state.misfits.iter().map(line));
            }
        }
    }
}

fn place(graph: &mut Graph, record: &Record, node: Handle<Node>, matches: &Matches) {
    if !graph.is_valid_handle(node) || node == graph.get_root() {
        return;
    }
    let parent = record.new_parent.and_then(|parent| matches.get(&parent).copied());
    if let Some(parent) =
        parent.filter(|&it| graph.is_valid_handle(it) && !is_below(graph, it, node))
    {
        graph.link_nodes(node, parent);
    }
    record.enabled.into_iter().for_each(|is_enabled| _ = graph[node].set_enabled(is_enabled));
    record.scale.into_iter().for_each(|scale| graph[node].set_scale(scale));
    if let Some(Moved { from, mut to }) = record.moved {
        let has_settled = (to.translation.vector - from.translation.vector).norm() < SETTLING
            && to.rotation.angle_to(&from.rotation) < SETTLING;
        // What the designer has moved, and the player has not, stays where the designer put it.
        if !has_settled || local_pose(graph, node) == from {
            if (to.rotation.norm() - 1.0).abs() > 1e-3 {
                to.rotation.renormalize();
            }
            set_local_pose(graph, node, to);
        }
    }
}

/// Deletions wait until here, so that what was moved out of a deleted node is not lost with it.
fn launch(graph: &mut Graph, record: &Record, node: Handle<Node>) {
    if record.deleted && graph.is_valid_handle(node) && node != graph.get_root() {
        graph.remove_node(node);
    }
    if let (Some(saved), Ok(body)) = (record.body, graph.try_get_mut_of_type::<RigidBody>(node)) {
        match saved.loose {
            Some(true) => _ = body.set_body_type(RigidBodyType::Dynamic),
            Some(false) if body.body_type() == RigidBodyType::Dynamic => {
                body.set_body_type(RigidBodyType::Static);
            }
            _ => {}
        }
        body.set_lin_vel(saved.velocity);
        body.set_ang_vel(saved.spin);
    }
}
