//! Builds a playtest's scene.

use crate::{
    assign::{assign, script_id},
    file::{Body, Fault, File, Spawn, Triple, at, rotation},
    names::{Names, unknown},
};
use fulcrum_assets::{Assets, Loader, load_model};
use fulcrum_bodies::is_below;
use fulcrum_protocol::{Outlined, prelude::*};
use fyrox::{
    core::{algebra::Matrix4, color::Color},
    material::{Material, MaterialResource},
    scene::{
        Scene,
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape, ConvexPolyhedronShape, GeometrySource},
        mesh::{
            MeshBuilder,
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
        },
        pivot::PivotBuilder,
        rigidbody::RigidBodyBuilder,
        transform::Transform,
    },
};
use std::{
    collections::HashMap,
    f32::consts::PI,
    path::{Path, PathBuf},
};
use toml::Spanned;

const FLOOR: Vector3<f32> = Vector3::new(6000.0, 2.0, 6000.0);
const FRICTION: f32 = 0.8;

/// The engine's path for each file that a playtest names.
pub(crate) struct Files(HashMap<PathBuf, PathBuf>);

impl Files {
    pub fn find(file: &File, folder: &Path, assets: &mut Assets) -> Result<Self, Fault> {
        let mut found = HashMap::new();
        let levels = assets.built_in_names("data/levels", "rgs").join(".rgs and data/levels/");
        let levels = format!(" The game's levels are data/levels/{levels}.rgs.");
        let models = file.spawn.iter().filter_map(|spawn| spawn.get_ref().model.as_ref());
        for path in file.level.iter().chain(models) {
            if !found.contains_key(path.get_ref()) {
                let missing = || {
                    let wanted = path.get_ref().display();
                    let hint = if file.level.as_ref() == Some(path) { &levels[..] } else { "" };
                    at(
                        path,
                        format_args!(
                            "there is no file '{wanted}' beside the playtest or in the game.{hint}"
                        ),
                    )
                };
                found.insert(
                    path.get_ref().clone(),
                    assets.find(folder, path.get_ref()).ok_or_else(missing)?,
                );
            }
        }
        let shipped = assets.built_in_names("data/prefabs", "rgs");
        for prefab in file.spawn.iter().filter_map(|spawn| spawn.get_ref().prefab.as_ref()) {
            let name = prefab.get_ref();
            let path = if shipped.contains(name) {
                format!("data/prefabs/{name}.rgs")
            } else {
                name.clone()
            };
            if !found.contains_key(Path::new(name)) {
                found.insert(
                    name.into(),
                    assets
                        .find(folder, path.as_ref())
                        .ok_or_else(|| at(prefab, unknown("prefab or file", name, &shipped)))?,
                );
            }
        }
        Ok(Self(found))
    }
}

pub(crate) fn build(file: &File, files: &Files, engine: &Loader) -> Result<(Scene, Names), Fault> {
    let mut scene = match &file.level {
        Some(level) => engine
            .clone()
            .level(&files.0[level.get_ref()])
            .map_err(|cause| at(level, format_args!("{}: {cause}", level.get_ref().display())))?,
        None => floor(),
    };
    let (mut names, mut spawned) = (Names::default(), Vec::new());
    for entry in &file.spawn {
        let node = create(entry, files, engine, &mut scene)?;
        for script in &entry.get_ref().scripts {
            let id = script_id(engine.scripts(), script.get_ref())
                .map_err(|problem| at(script, problem))?;
            let count = scene.graph[node].script_count();
            // The engine can only add a script whose type is known here.
            scene.graph[node].add_script(crate::meter::Meter::default());
            if let Some((placeholder, script)) = scene.graph[node]
                .script_mut(count)
                .zip(engine.scripts().script_constructors.try_create(&id))
            {
                *placeholder = script;
            }
        }
        if !entry.get_ref().points.is_empty()
            && !scene.graph[node]
                .scripts()
                .filter_map(Outlined::of)
                .any(|it| it.description().point_prefab.is_some())
        {
            return Err(at(entry, "points go with prefab = \"path\". Remove them."));
        }
        for (index, point) in entry.get_ref().points.iter().enumerate() {
            let waypoint =
                PivotBuilder::new(BaseBuilder::new().with_name(format!("Waypoint {}", index + 1)))
                    .build(&mut scene.graph);
            scene.graph[waypoint].set_position(point.vector());
            scene.graph.link_nodes(waypoint, node);
        }
        if let Some(name) = &entry.get_ref().name {
            scene.graph[node].set_name(name.get_ref());
            if names.spawned.insert(name.get_ref().clone(), node).is_some() {
                return Err(at(name, format_args!("two spawns are named '{name}'. Rename one.")));
            }
        }
        spawned.push((entry, node, scene.graph.traverse_handle_iter(node).collect::<Vec<_>>()));
    }
    let graph = &mut scene.graph;
    for (entry, node, own_nodes) in spawned {
        let spawn = entry.get_ref();
        if let Some(name) = &spawn.parent {
            let parent = names.find(graph, name.get_ref()).map_err(|problem| at(name, problem))?;
            if is_below(graph, parent, node) {
                return Err(at(
                    name,
                    "this would make the node its own ancestor. Choose another parent.",
                ));
            }
            graph.link_nodes(node, parent);
        }
        place(graph, node, spawn.position, spawn.rotation, spawn.velocity, spawn.spin)
            .map_err(|problem| at(entry, problem))?;
        assign(graph, &names, engine.scripts(), &own_nodes, &spawn.set)?;
    }
    graph.update_hierarchical_data();
    names.remember_searches();
    Ok((scene, names))
}

/// Sets whichever of a node's pose and motion are given.
pub(crate) fn place(
    graph: &mut Graph,
    node: Handle<Node>,
    position: Option<Triple>,
    degrees: Option<Triple>,
    velocity: Option<Triple>,
    spin: Option<Triple>,
) -> Result<(), &'static str> {
    if let Some(position) = position {
        graph[node].set_position(position.vector());
    }
    if let Some(degrees) = degrees {
        graph[node].set_rotation(rotation(degrees.vector()));
    }
    if velocity.is_some() || spin.is_some() {
        let body = graph
            .try_get_mut_of_type::<RigidBody>(node)
            .ok()
            .filter(|body| body.body_type() != RigidBodyType::Static);
        let body = body
            .ok_or("only a dynamic or kinematic body can have a velocity or a spin. Set body.")?;
        body.set_lin_vel(velocity.map_or(body.lin_vel(), Triple::vector));
        body.set_ang_vel(spin.map_or(body.ang_vel(), |spin| spin.vector().map(f32::to_radians)));
    }
    Ok(())
}

fn floor() -> Scene {
    let mut scene = Scene::new();
    let floor = solid(&mut scene.graph, Body::Static, 1.0, Shape::Box(FLOOR));
    scene.graph[floor].set_name("floor");
    scene.graph[floor].set_position_xyz(0.0, -FLOOR.y / 2.0, 0.0);
    scene
}

enum Shape {
    Box(Vector3<f32>),
    Sphere(f32),
    Model(Handle<Node>),
}

fn create(
    entry: &Spanned<Spawn>,
    files: &Files,
    engine: &Loader,
    scene: &mut Scene,
) -> Result<Handle<Node>, Fault> {
    let spawn = entry.get_ref();
    let shapes = [spawn.cuboid.is_some(), spawn.sphere.is_some(), spawn.model.is_some()]
        .into_iter()
        .filter(|&given| given)
        .count();
    let sizes = spawn
        .cuboid
        .iter()
        .flat_map(|size| size.0)
        .chain([spawn.sphere, spawn.mass].into_iter().flatten().map(|number| number.get()));
    let scale = spawn.scale.map_or(Vector3::repeat(1.0), Triple::vector);
    if shapes + usize::from(spawn.prefab.is_some()) > 1 {
        return Err(at(entry, "give only one of prefab, box, sphere and model."));
    } else if shapes == 0 && (spawn.body.is_some() || spawn.mass.is_some()) {
        return Err(at(entry, "body and mass go with a box, a sphere or a model. Remove them."));
    } else if sizes.chain(scale.abs().iter().copied()).any(|size| size < 1e-4) {
        return Err(at(entry, "sizes, scale and mass must be at least 0.0001."));
    }
    let mut instantiate = |written: &Path| {
        let model = load_model(engine.resources(), &files.0[written])
            .map_err(|cause| at(entry, format_args!("{}: {cause}", written.display())))?;
        let node = fulcrum_models::instantiate(&model, scene);
        let own = scene.graph[node].local_transform();
        let scale = match fulcrum_models::is_model(written) {
            true => scale_of_model(own, scale),
            false => own.scale().component_mul(&scale),
        };
        scene.graph[node].set_scale(scale);
        Ok(node)
    };
    // The engine ignores the scale of a rigid body, so it goes into the shape.
    let shape = match (&spawn.prefab, spawn.cuboid, spawn.sphere, &spawn.model) {
        (Some(prefab), ..) => return instantiate(prefab.get_ref().as_ref()),
        (.., Some(model)) => Shape::Model(instantiate(model.get_ref())?),
        (_, Some(size), ..) => Shape::Box(size.vector()),
        (_, _, Some(radius), _) => Shape::Sphere(radius.get()),
        _ => {
            let node: Handle<Node> =
                PivotBuilder::new(BaseBuilder::new()).build(&mut scene.graph).to_base();
            scene.graph[node].set_scale(scale);
            return Ok(node);
        }
    };
    let is_model = matches!(shape, Shape::Model(_));
    let body = solid_scaled(
        &mut scene.graph,
        spawn.body.unwrap_or(Body::Static),
        spawn.mass.map_or(1.0, |mass| mass.get()),
        shape,
        scale,
    );
    if !is_model {
        scene.graph[body].set_scale(scale);
    }
    Ok(body)
}

/// The scale that makes a model's root, which has its file's unit and axes, `wanted` times as large.
fn scale_of_model(root: &Transform, wanted: Vector3<f32>) -> Vector3<f32> {
    let (unit, axes) = (**root.scale(), root.rotation().to_rotation_matrix().into_inner());
    // Such a playtest converts the unit itself.
    if (wanted - unit).amax() < 1e-6 {
        return unit;
    }
    unit.component_mul(&(axes.component_mul(&axes).transpose() * wanted))
}

fn solid(graph: &mut Graph, body: Body, mass: f32, shape: Shape) -> Handle<Node> {
    solid_scaled(graph, body, mass, shape, Vector3::repeat(1.0))
}

/// A body with a mesh and colliders that fit it once its node has `scale`.
fn solid_scaled(
    graph: &mut Graph,
    body: Body,
    mass: f32,
    shape: Shape,
    scale: Vector3<f32>,
) -> Handle<Node> {
    let mut mesh = |data| {
        // The engine's white shows no shape in daylight.
        let mut paint = Material::standard();
        paint.set_property("diffuseColor", Color::opaque(60, 125, 135));
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(data))
            .with_material(MaterialResource::new_embedded(paint))
            .build();
        MeshBuilder::new(BaseBuilder::new().with_name("Mesh"))
            .with_surfaces(vec![surface])
            .build(graph)
            .to_base()
    };
    let (drawn, colliders, volume) = match shape {
        Shape::Box(size) => {
            let half = size.component_mul(&scale).abs() / 2.0;
            (
                mesh(SurfaceData::make_cube(Matrix4::new_nonuniform_scaling(&size))),
                vec![ColliderShape::cuboid(half.x, half.y, half.z)],
                Some(8.0 * half.product()),
            )
        }
        Shape::Sphere(radius) => {
            let scaled = radius * scale.abs().max();
            (
                mesh(SurfaceData::make_sphere(32, 32, radius, &Matrix4::identity())),
                vec![ColliderShape::ball(scaled)],
                Some(4.0 / 3.0 * PI * scaled.powi(3)),
            )
        }
        Shape::Model(root) => {
            let meshes = fulcrum_models::drawn_meshes(graph, root)
                .filter(|mesh| !mesh.surfaces().is_empty())
                .map(|mesh| GeometrySource(mesh.handle()));
            let colliders = match body {
                Body::Dynamic => meshes
                    .map(|geometry_source| {
                        ColliderShape::Polyhedron(ConvexPolyhedronShape { geometry_source })
                    })
                    .collect(),
                _ => vec![ColliderShape::trimesh(meshes.collect())],
            };
            (root, colliders, None)
        }
    };
    // Where the volume is known, the colliders have the mass. Otherwise the body has it, and they
    // have just enough to give it an inertia.
    let mut base = BaseBuilder::new().with_child(drawn);
    for shape in colliders {
        let collider = ColliderBuilder::new(BaseBuilder::new().with_name("Collider"))
            .with_shape(shape)
            .with_friction(FRICTION);
        base = base.with_child(
            collider.with_density(Some(volume.map_or(1e-3, |volume| mass / volume))).build(graph),
        );
    }
    let body_type = match body {
        Body::Static => RigidBodyType::Static,
        Body::Dynamic => RigidBodyType::Dynamic,
        Body::Kinematic => RigidBodyType::KinematicVelocityBased,
    };
    let builder = RigidBodyBuilder::new(base)
        .with_body_type(body_type)
        .with_mass(if volume.is_some() { 0.0 } else { mass });
    builder
        .with_ccd_enabled(body_type == RigidBodyType::Dynamic)
        .with_can_sleep(body_type == RigidBodyType::Dynamic)
        .build(graph)
        .to_base()
}
