//! Makes a model, or one part of it, into a mechanism. Everything goes on new nodes around it, so
//! exporting the model again disturbs nothing.

use crate::{
    commands::{add, commit, relink, select, set_shape},
    level::{Level, graph_mut},
    outcome::{NO_LEVEL, Outcome},
    shape::{form_of, own_meshes},
};
use fulcrum_bodies::{is_below, lineage, set_pose};
use fulcrum_models::{ModelPart, drawn_meshes};
use fulcrum_protocol::{Conversion, Rig, prelude::*};
use fyrox::scene::{
    base::BaseBuilder,
    collider::{Collider, ColliderShape},
    mesh::Mesh,
    pivot::PivotBuilder,
    rigidbody::RigidBodyBuilder,
};
use fyroxed_base::{Editor, command::Command};

/// The model or the part that a node stands for. A click may have picked its only mesh, or a mesh that
/// an optimiser has put below it with no name.
pub fn meant<'a>(graph: &'a Graph, mut node: &'a Node) -> &'a Node {
    while node.resource().is_some() && !node.is_resource_instance_root() {
        let parent = &graph[node.parent()];
        let is_nameless = node.name().is_empty()
            || node.name().starts_with('+')
            || node.name().ends_with("+blended");
        let is_all = parent.children().len() == 1 && parent.cast::<Mesh>().is_none();
        if parent.resource() != node.resource()
            || !(is_all || (is_nameless && !parent.is_resource_instance_root()))
        {
            break;
        }
        node = parent;
    }
    node
}

fn check_is_plain(graph: &Graph, model: &Node, takes_bodies: bool) -> Outcome {
    let name = model.name();
    let mounts =
        || lineage(graph, model.handle()).filter_map(|it| it.try_get_script::<ModelPart>());
    if mounts().any(|part| *part.node == model.handle()) {
        return Err(
            format!("'{name}' is a mechanism already. Undo that, or delete its mount").into()
        );
    }
    let is_mounted = |body| {
        lineage(graph, body)
            .take_while(|it| it.handle() != model.handle())
            .any(|it| it.has_script::<ModelPart>())
    };
    let mut bodies =
        graph.traverse_iter(model.handle()).filter(|(_, it)| it.cast::<RigidBody>().is_some());
    if !takes_bodies && bodies.any(|(body, _)| !is_mounted(body)) {
        return Err(format!("'{name}' has a rigid body already. Select a plain model").into());
    }
    Ok(())
}

/// With no conversion, it becomes solid scenery.
pub fn convert(editor: &mut Editor, conversion: Option<Conversion>) -> Outcome {
    let level = Level::of(editor).ok_or(NO_LEVEL)?;
    let picked = level.selected(|node| node.handle() != level.root);
    let model = meant(level.graph, picked.ok_or("select a mesh or a model first")?);
    check_is_plain(level.graph, model, conversion.is_some_and(|it| it.takes_bodies))?;
    let (name, model, part) =
        (model.name_owned(), model.handle(), ModelPart::of(level.graph, model.handle()));
    let others =
        part.as_ref().map_or(Vec::new(), |part| drawn_meshes(level.graph, *part.model).collect());
    let others: Vec<_> =
        others.into_iter().filter(|it| !is_below(level.graph, it.handle(), model)).collect();
    let own = own_meshes(level.graph, model);
    let meshes = own.iter().map(|mesh| mesh.handle()).collect();
    let form = form_of(level.graph, model, &own, &others)
        .ok_or_else(|| format!("'{name}' has no mesh. Select a mesh or a model"))?;
    let mut steps = match &part {
        Some(_) => free_from_scenery(level.graph, model),
        None => Vec::new(),
    };

    let graph = graph_mut(editor).ok_or(NO_LEVEL)?;
    let parent = part.as_ref().map_or(graph[model].parent(), |part| add_mount(graph, part));
    let mut root = match conversion.is_none_or(|it| it.is_body) {
        true => RigidBodyBuilder::new(BaseBuilder::new()).build_node(),
        false => PivotBuilder::new(BaseBuilder::new()).build_node(),
    };
    let file = name.rsplit('/').next().unwrap_or_default();
    root.set_name(if part.is_some() {
        &name
    } else {
        file.split_once('.').map_or(file, |(stem, _)| stem)
    });
    let root = graph.add_node(root);
    graph.link_nodes(root, parent);
    set_pose(graph, root, form.foot);
    graph.update_hierarchical_data_for_descendants(root);
    let mut rig = Rig::new(graph, root, model, &form);
    (rig.meshes, rig.is_part) = (meshes, part.is_some());
    let holder = match conversion {
        Some(conversion) => (conversion.build)(&mut rig),
        None => {
            rig.make_solid();
            root
        }
    };

    let space = graph[holder].global_transform();
    steps.push(relink(&graph[model], holder, &space));
    let mut top = root;
    if let Some(mut part) = part {
        // A bolt that was made before its hatch must now go with the hatch.
        let siblings = graph[graph[parent].parent()].children().iter().map(|&it| &graph[it]);
        let is_on_it = |it: &&Node| {
            it.try_get_script().is_some_and(|it: &ModelPart| it.is_inside(&part, graph))
        };
        steps.extend(siblings.filter(is_on_it).map(|mount| relink(mount, holder, &space)));
        *part.holder = holder;
        graph[parent].add_script(part);
        top = parent;
    }
    steps.insert(0, add(graph, top));
    steps.push(select(root));
    commit(editor, "Make the selection a mechanism", steps);
    Ok(())
}

/// A node for a part's mechanism to be below. It undoes the model's scale, which a body must not have.
/// It is not below another of the model's nodes, since the engine deletes those that an export lacks.
fn add_mount(graph: &mut Graph, part: &ModelPart) -> Handle<Node> {
    let model = graph[*part.node].resource();
    let is_host = |node: &&Node| node.handle() == *part.model || node.resource() != model;
    let host = lineage(graph, *part.node).find(is_host).map_or(*part.model, |host| host.handle());
    let mount = BaseBuilder::new().with_name(format!("{} mount", *part.name));
    let mount: Handle<Node> = PivotBuilder::new(mount).build(graph).to_base();
    graph.link_nodes(mount, host);
    let scale = graph.global_scale(host).map(|it| if it.is_normal() { it.recip() } else { 1.0 });
    graph[mount].set_scale(scale);
    graph.update_hierarchical_data_for_descendants(mount);
    mount
}

/// Takes a part's meshes out of the colliders of the bodies that it is in, or it would leave its shape behind.
fn free_from_scenery(graph: &Graph, part: Handle<Node>) -> Vec<Command> {
    let children = lineage(graph, part).flat_map(|node| node.children());
    let without_part = |collider: &Collider| {
        let ColliderShape::Trimesh(mut shape) = collider.shape().clone() else { return None };
        let freed = shape.sources.extract_if(.., |source| is_below(graph, source.0, part)).count();
        (freed > 0).then(|| set_shape(collider.handle(), ColliderShape::Trimesh(shape)))
    };
    children.filter_map(|&child| graph[child].cast()).filter_map(without_part).collect()
}
