//! Keeps a mechanism on the part of a model that it was made from.

use crate::origin::{instance_root, source};
use fulcrum_bodies::{is_below, lineage, parent_transform, rigid_part, transform_of};
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector3},
        pool::Handle,
        reflect::prelude::*,
        type_traits::prelude::*,
        variable::InheritableVariable,
        visitor::prelude::*,
    },
    graph::{PrefabData, SceneGraph},
    plugin::error::GameResult,
    scene::{
        animation::AnimationPlayer,
        collider::{Collider, ColliderShape},
        graph::Graph,
        node::Node,
        rigidbody::RigidBody,
    },
    script::{ScriptContext, ScriptTrait},
};

/// The mount of a mechanism that was made from one part of a model. When the model is exported again
/// with that part moved, all that is below this node moves with it.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "2f0c7b5e-6d1a-4c83-b9e4-51a8d3f7c620")]
#[visit(optional)]
#[non_exhaustive]
pub struct ModelPart {
    /// The part's name in the model. If it has been renamed there, type its new name and open the level again.
    pub name: InheritableVariable<String>,
    /// The root of the model's instance.
    pub model: InheritableVariable<Handle<Node>>,
    /// The part's own node.
    pub node: InheritableVariable<Handle<Node>>,
    /// The node of the mechanism that the part is below.
    pub holder: InheritableVariable<Handle<Node>>,
    /// Where the part was in the model, when the mechanism was last fitted to it.
    #[reflect(read_only, display_name = "Fitted Position (file's units)", min_value = -1e9, max_value = 1e9)]
    fitted_position: InheritableVariable<Vector3<f32>>,
    /// How it was turned there.
    #[reflect(read_only, display_name = "Fitted Rotation (°)", min_value = -360.0, max_value = 360.0)]
    fitted_rotation: InheritableVariable<UnitQuaternion<f32>>,
    /// How it was scaled there.
    #[reflect(read_only, display_name = "Fitted Scale (ratio)", min_value = -1e9, max_value = 1e9)]
    fitted_scale: InheritableVariable<Vector3<f32>>,
}

impl ModelPart {
    /// For a node inside an imported model, with no holder yet. None for any other node, such as the
    /// model's root.
    pub fn of(graph: &Graph, node: Handle<Node>) -> Option<Self> {
        let model = instance_root(graph, node).filter(|&root| root != node)?;
        let mut part = Self::default();
        (*part.name, *part.model, *part.node) = (graph[node].name_owned(), model, node);
        part.remember(&part.exported(graph)?);
        Some(part)
    }

    /// Whether, in their model, this part is somewhere inside `other`.
    pub fn is_inside(&self, other: &Self, graph: &Graph) -> bool {
        let find =
            |model: &Graph, part| lineage(model, part).skip(1).any(|it| it.name() == *other.name);
        *self.model == *other.model && self.in_model(graph, find) == Some(true)
    }

    fn in_model<T>(
        &self,
        graph: &Graph,
        read: impl FnOnce(&Graph, Handle<Node>) -> T,
    ) -> Option<T> {
        let (model, _) = source(graph.try_get_node(*self.model).ok()?)?;
        let mut state = model.state();
        let model = state.data()?;
        Some(read(model.graph(), model.find_node_by_name(&self.name)?.0))
    }

    /// Where the part is in the model as that is now.
    fn exported(&self, graph: &Graph) -> Option<Matrix4<f32>> {
        let exported = self.in_model(graph, |model, part| model[part].global_transform())?;
        Some(transform_of(&exported).matrix())
    }

    fn fitted(&self) -> Matrix4<f32> {
        let turned = self.fitted_rotation.to_homogeneous();
        turned
            .prepend_nonuniform_scaling(&self.fitted_scale)
            .append_translation(&self.fitted_position)
    }

    fn remember(&mut self, exported: &Matrix4<f32>) {
        let place = transform_of(exported);
        (*self.fitted_position, *self.fitted_rotation, *self.fitted_scale) =
            (**place.position(), **place.rotation(), **place.scale());
    }

    pub(crate) fn check(&self, graph: &Graph) -> Result<(), String> {
        let Ok(model) = graph.try_get_node(*self.model) else {
            return Err("its model was deleted. Delete this node too.".into());
        };
        // A model that did not load is a problem of its own.
        if source(model).is_none() || self.exported(graph).is_some() {
            return Ok(());
        }
        Err(format!(
            "'{}' no longer has a part named '{}'. If it was renamed, give this node's script the new name and open the level again. Otherwise delete this node.",
            model.name(),
            *self.name
        ))
    }

    /// The part's node. One that has been renamed, or removed and restored, is found by its name.
    fn find_node(&self, graph: &Graph) -> Option<Handle<Node>> {
        let is_part = |node: &Node| {
            node.name() == *self.name && instance_root(graph, node.handle()) == Some(*self.model)
        };
        let known = graph.try_get_node(*self.node).ok().filter(|node| is_part(node));
        let found =
            || graph.traverse_iter(*self.model).map(|(_, node)| node).find(|it| is_part(it));
        known.or_else(found).map(|node| node.handle())
    }
}

impl ScriptTrait for ModelPart {
    /// The model's own animation of the part would fight the mechanism.
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        for child in graph.try_get_node(*self.model)?.children().to_vec() {
            let Ok(player) = graph.try_get_mut_of_type::<AnimationPlayer>(child) else { continue };
            let clips = player.animations_mut().get_value_mut_silent().iter_mut();
            for binding in clips.flat_map(|clip| clip.track_bindings_mut().values_mut()) {
                binding.enabled &= binding.target != *self.node;
            }
        }
        Ok(())
    }
}

fn is_near(a: &Matrix4<f32>, b: &Matrix4<f32>) -> bool {
    (a - b).amax() <= 1e-5 * a.amax()
}

/// Moves every mechanism as its part has moved. Global transforms must be current.
pub(crate) fn follow_all(graph: &mut Graph) {
    // Places in the world are all worked out first, since a mount may be on another part.
    let (mut places, mut changed) = (Vec::new(), Vec::new());
    for (mount, owner) in graph.traverse_iter(graph.get_root()) {
        let Some(mut part) = owner.try_get_script::<ModelPart>().cloned() else { continue };
        let (Some(exported), true) = (part.exported(graph), graph.is_valid_handle(*part.holder))
        else {
            continue;
        };
        let Some(node) = part.find_node(graph).filter(|&it| !is_below(graph, mount, it)) else {
            continue;
        };
        let [before, now] =
            [part.fitted(), exported].map(|it| graph[*part.model].global_transform() * it);
        let [from, to] = [before, now].map(|matrix| rigid_part(&matrix).to_homogeneous());
        let is_same = node == *part.node && is_near(&part.fitted(), &exported);
        let shift =
            if is_same { Matrix4::identity() } else { to * from.try_inverse().unwrap_or_default() };
        places
            .extend(owner.children().iter().map(|&it| (it, shift * graph[it].global_transform())));
        if !is_same {
            // The designer may have moved the mechanism, and the part with it.
            let was = graph
                .try_get_node(*part.node)
                .map_or(from, |it| rigid_part(&it.global_transform()).to_homogeneous());
            places.push((node, shift * was * to.try_inverse().unwrap_or_default() * now));
            let old = std::mem::replace(&mut *part.node, node);
            part.remember(&exported);
            changed.push((mount, part, old));
        }
    }
    if changed.is_empty() {
        return;
    }
    for (mount, part, old) in changed {
        if old != *part.node {
            graph.link_nodes(*part.node, *part.holder);
            release_from_colliders(graph, mount, *part.node);
            if graph.try_get_node(old).is_ok_and(|old| old.children().is_empty()) {
                graph.remove_node(old);
            }
        }
        if let Some(script) = graph[mount].try_get_script_mut() {
            *script = part;
        }
    }
    for (node, world) in places {
        let to_parent = parent_transform(graph, node).try_inverse().unwrap_or_default();
        *graph[node].local_transform_mut() = transform_of(&(to_parent * world));
        graph.update_hierarchical_data_for_descendants(node);
    }
}

/// A renamed part was new to the level, and so may have been made solid with the rest of its model.
fn release_from_colliders(graph: &mut Graph, mount: Handle<Node>, part: Handle<Node>) {
    let meshes: Vec<_> = graph.traverse_handle_iter(part).collect();
    let bodies = lineage(graph, mount).filter(|node| node.cast::<RigidBody>().is_some());
    for child in bodies.flat_map(|body| body.children().to_vec()).collect::<Vec<_>>() {
        if let Ok(collider) = graph.try_get_mut_of_type::<Collider>(child)
            && let ColliderShape::Trimesh(shape) = collider.shape_mut()
        {
            shape.sources.retain(|source| !meshes.contains(&source.0));
        }
    }
}
