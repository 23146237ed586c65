//! A scene that is being put together.

use crate::{
    Result, glb,
    ledger::{Ledger, identify, uuid_for},
    shape::{Shape, Xyz, rotation},
};
use fulcrum_bodies::lineage;
use fulcrum_protocol::{Output, Wire, prelude::*};
use fyrox::{
    asset::{Resource, TypedResourceData, manager::ResourceManager, untyped::ResourceKind},
    core::{algebra::Matrix4, futures::executor::block_on},
    material::{Material, MaterialResource},
    resource::model::{Model, ModelResourceExtension},
    scene::{
        Scene,
        base::{Base, BaseBuilder, SceneNodeId},
        collider::{ColliderBuilder, ColliderShape},
        mesh::{
            MeshBuilder, RenderPath,
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
        },
        pivot::PivotBuilder,
        rigidbody::RigidBodyBuilder,
        sound::{Sound, SoundBuilder},
    },
};

pub const ORIGIN: Xyz = [0.0; 3];

/// Nodes that released prefabs have gained, by when they were added. Saved games find a level's nodes by
/// identifiers that are made from their order, so each lot is counted by itself.
const LATE_NODES: [(&str, &[&str]); 2] =
    [("late", &["Climber", "Case", "Tray", "Grip", "Second grip"]), ("later", &[RUNNING_SOUND])];
const RUNNING_SOUND: &str = "Running sound";

pub struct Forge {
    ledger: Ledger,
    resources: ResourceManager,
}

impl Forge {
    pub fn open(resources: ResourceManager) -> Result<Self> {
        let ledger = Ledger::open()?;
        identify("data/shaders/veil.shader")?;
        Ok(Self { ledger, resources })
    }

    pub fn write(&mut self, path: &str, bytes: &[u8]) -> Result {
        self.ledger.write(&format!("data/{path}"), bytes)
    }

    pub fn load<T: TypedResourceData>(&self, path: &str) -> Result<Resource<T>> {
        let path = format!("data/{path}");
        if !self.resources.state().resource_registry.lock().is_registered(path.as_ref()) {
            self.resources.update_or_load_registry();
        }
        block_on(self.resources.request::<T>(&path))
            .map_err(|cause| format!("{path}: {cause}").into())
    }

    /// Writes `prefabs/NAME.rgs`. `build` gets the root, which is named as the file is.
    pub fn prefab(
        &mut self,
        name: &str,
        build: impl FnOnce(&mut Draft, Handle<Node>) -> Result,
    ) -> Result {
        self.scene(&format!("prefabs/{name}.rgs"), |draft, root| {
            build(draft, root)?;
            let root = draft.scene.graph.get_root();
            draft.scene.graph[root]
                .set_name(name[..1].to_uppercase() + &name[1..].replace('_', " "));
            Ok(())
        })
    }

    pub fn scene(
        &mut self,
        path: &str,
        build: impl FnOnce(&mut Draft, Handle<Node>) -> Result,
    ) -> Result {
        let mut draft = Draft { forge: self, scene: Scene::new() };
        let root = draft.scene.graph.get_root();
        build(&mut draft, root)?;
        let mut scene = draft.scene;
        let lot_of =
            |node: &Node| LATE_NODES.iter().position(|(_, names)| names.contains(&node.name()));
        let lots = scene
            .graph
            .pair_iter()
            .map(|(handle, _)| lineage(&scene.graph, handle).find_map(lot_of));
        let (lots, mut counts) = (Vec::from_iter(lots), [0; LATE_NODES.len()]);
        for ((handle, node), lot) in scene.graph.pair_iter_mut().zip(lots) {
            let early = Handle::<Node>::new(
                handle.index() - counts.iter().sum::<u32>(),
                handle.generation(),
            );
            let name = lot.map_or(format!("{path} {early}"), |lot| {
                counts[lot] += 1;
                format!("{path} {} {}", LATE_NODES[lot].0, counts[lot] - 1)
            });
            let base: &mut Base = node;
            base.set_field("instance_id", Box::new(SceneNodeId(uuid_for(&name))), &mut |_| {});
        }
        let mut visitor = Visitor::new();
        scene.save("Scene", &mut visitor)?;
        self.write(path, visitor.save_ascii_to_string().as_bytes())
    }
}

pub struct Draft<'a> {
    pub forge: &'a mut Forge,
    pub scene: Scene,
}

impl Draft<'_> {
    pub fn node(&mut self, node: Handle<Node>) -> &mut Node {
        &mut self.scene.graph[node]
    }

    pub fn add(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        position: Xyz,
        node: Node,
    ) -> Handle<Node> {
        let node = self.scene.graph.add_node(node);
        self.place(node, parent, position);
        self.node(node).set_name(name);
        node
    }

    pub fn pivot(&mut self, parent: Handle<Node>, name: &str, position: Xyz) -> Handle<Node> {
        self.add(parent, name, position, PivotBuilder::new(BaseBuilder::new()).build_node())
    }

    pub fn turn(&mut self, node: Handle<Node>, degrees: Xyz) -> Handle<Node> {
        self.node(node).set_rotation(rotation(degrees));
        node
    }

    /// Writes `models/NAME.glb`, and puts an instance of it below `parent`.
    pub fn model(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        shape: Shape,
    ) -> Result<Handle<Node>> {
        let path = format!("models/{name}.glb");
        self.forge.write(&path, &glb::encode(&shape))?;
        self.instance(parent, &path, ORIGIN)
    }

    /// An instance of a prefab, turned by `heading` degrees about Y.
    pub fn prefab(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        position: Xyz,
        heading: f32,
    ) -> Result<Handle<Node>> {
        let node = self.instance(parent, &format!("prefabs/{name}.rgs"), position)?;
        Ok(self.turn(node, [0.0, heading, 0.0]))
    }

    /// Adds `sounds/NAME.wav`, stopped.
    pub fn sound(&mut self, parent: Handle<Node>, name: &str) -> Result<Handle<Sound>> {
        let buffer = self.forge.load(&format!("sounds/{name}.wav"))?;
        let sound = SoundBuilder::new(BaseBuilder::new())
            .with_buffer(Some(buffer))
            .with_radius(2.0)
            .with_gain(0.7)
            .build_node();
        Ok(self.add(parent, &format!("Sound of {name}"), ORIGIN, sound).transmute())
    }

    /// Adds the sound that a machine makes while it moves. In a released prefab, add it last.
    pub fn running_sound(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        gain: f32,
    ) -> Result<Handle<Sound>> {
        let sound = self.sound(parent, name)?;
        self.scene.graph[sound].set_name(RUNNING_SOUND);
        self.scene.graph[sound].set_gain(gain);
        Ok(sound)
    }

    /// Adds a sound that loops from the start.
    pub fn ambient_sound(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        position: Xyz,
        gain: f32,
    ) -> Result {
        let sound = self.sound(parent, name)?;
        let sound = &mut self.scene.graph[sound];
        sound.set_position(position.into());
        sound.set_gain(gain);
        sound.set_looping(true);
        sound.play();
        Ok(())
    }

    pub fn body(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        body_type: RigidBodyType,
    ) -> Handle<Node> {
        self.add(parent, name, ORIGIN, body(body_type))
    }

    /// Makes the scene's root a rigid body, and returns it.
    pub fn root_body(&mut self, body_type: RigidBodyType) -> Handle<Node> {
        let old_root = self.scene.graph.get_root();
        self.scene.graph.change_root_node(body(body_type));
        self.scene.graph.remove_node(old_root);
        self.scene.graph.get_root()
    }

    /// A collider of `density` kg/m³. Bodies have no mass of their own.
    pub fn collider(
        &mut self,
        body: Handle<Node>,
        position: Xyz,
        shape: ColliderShape,
        density: f32,
    ) -> Handle<Node> {
        let collider = ColliderBuilder::new(BaseBuilder::new())
            .with_shape(shape)
            .with_friction(0.8)
            .with_density(Some(density));
        self.add(body, "Collider", position, collider.build_node())
    }

    pub fn solid_box(
        &mut self,
        body: Handle<Node>,
        position: Xyz,
        [x, y, z]: Xyz,
        density: f32,
    ) -> Handle<Node> {
        self.collider(body, position, ColliderShape::cuboid(x / 2.0, y / 2.0, z / 2.0), density)
    }

    /// Static boxes, each given by its middle and its size. Each is a body of its own, since physics
    /// does not mirror a collider's offset.
    pub fn boxes(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        boxes: &[(Xyz, Xyz)],
    ) -> Handle<Node> {
        let group = self.pivot(parent, name, ORIGIN);
        for &(position, size) in boxes {
            let body = self.add(group, "Slab", position, body(RigidBodyType::Static));
            self.solid_box(body, ORIGIN, size, 1.0);
        }
        group
    }

    /// Marks where a hand holds `parent`, with its thumb along +Y turned by `degrees`.
    pub fn grip(
        &mut self,
        parent: Handle<Node>,
        position: Xyz,
        degrees: Xyz,
        length: f32,
        is_second: bool,
    ) {
        let node = self.pivot(parent, if is_second { "Second grip" } else { "Grip" }, position);
        self.turn(node, degrees);
        self.script(node, |it: &mut fulcrum_carrying::GripPoint| {
            (*it.length, *it.second_hand) = (length, is_second)
        });
    }

    /// Adds a script with the defaults that `set` leaves.
    pub fn script<T: ScriptTrait + Default>(
        &mut self,
        node: Handle<Node>,
        set: impl FnOnce(&mut T),
    ) {
        let mut script = T::default();
        set(&mut script);
        self.node(node).add_script(script);
    }

    /// Changes the script of a prefab's instance.
    pub fn edit<T: ScriptTrait>(&mut self, node: Handle<Node>, set: impl FnOnce(&mut T)) -> Result {
        self.node(node)
            .try_get_script_mut()
            .map(set)
            .ok_or_else(|| format!("the node has no {}", std::any::type_name::<T>()).into())
    }

    /// An instance of a prefab, with a name of its own.
    pub fn named(
        &mut self,
        parent: Handle<Node>,
        prefab: &str,
        name: &str,
        position: Xyz,
    ) -> Result<Handle<Node>> {
        let node = self.prefab(parent, prefab, position, 0.0)?;
        self.node(node).set_name(name);
        Ok(node)
    }

    /// Adds a wire to the `output` of the script on `source`.
    pub fn wire(
        &mut self,
        (source, output): (Handle<Node>, &str),
        (target, input): (Handle<Node>, &str),
    ) -> Result {
        let script = self.node(source).script_mut(0).ok_or("a wire's source has no script")?;
        let found = Output::all(script).into_iter().find(|it| it.field == output);
        let mut wires = found.ok_or_else(|| format!("a wire's source has no {output}"))?.wires;
        wires.push(Wire { target, input: input.into() });
        script.set_field(output, Box::new(wires), &mut |_| {});
        Ok(())
    }

    /// The first node at or below `root` that has a `T`.
    pub fn below<T: ScriptTrait>(&self, root: Handle<Node>) -> Result<Handle<Node>> {
        let found = self.scene.graph.find_first_by_script::<T>(root).map(|(node, _)| node);
        found.ok_or_else(|| format!("there is no {}", std::any::type_name::<T>()).into())
    }

    /// A ball that is kept in the scene itself, and drawn by its material's forward pass.
    pub fn unlit_ball(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        position: Xyz,
        radius: f32,
        material: Material,
    ) -> Handle<Node> {
        let ball = SurfaceResource::new_ok(
            uuid_for(&format!("{name} mesh")),
            ResourceKind::Embedded,
            SurfaceData::make_sphere(12, 12, radius, &Matrix4::identity()),
        );
        let surface = SurfaceBuilder::new(ball).with_material(MaterialResource::new_ok(
            uuid_for(name),
            ResourceKind::Embedded,
            material,
        ));
        let mesh = MeshBuilder::new(BaseBuilder::new().with_cast_shadows(false))
            .with_surfaces(vec![surface.build()]);
        self.add(parent, name, position, mesh.with_render_path(RenderPath::Forward).build_node())
    }

    pub fn without_shadows(&mut self, root: Handle<Node>) {
        for node in self.scene.graph.traverse_handle_iter(root).collect::<Vec<_>>() {
            self.node(node).set_cast_shadows(false);
        }
    }

    pub fn instance(
        &mut self,
        parent: Handle<Node>,
        path: &str,
        position: Xyz,
    ) -> Result<Handle<Node>> {
        let node = self.forge.load::<Model>(path)?.instantiate(&mut self.scene);
        self.place(node, parent, position);
        Ok(node)
    }

    fn place(&mut self, node: Handle<Node>, parent: Handle<Node>, position: Xyz) {
        self.scene.graph.link_nodes(node, parent);
        self.node(node).set_position(position.into());
    }
}

fn body(body_type: RigidBodyType) -> Node {
    let builder =
        RigidBodyBuilder::new(BaseBuilder::new()).with_body_type(body_type).with_mass(0.0);
    builder.with_ccd_enabled(body_type == RigidBodyType::Dynamic).with_ang_damping(0.3).build_node()
}

/// Wires to the main input of each of `targets`.
pub fn wires(targets: &[Handle<Node>]) -> Vec<Wire> {
    targets.iter().map(|&target| Wire { target, input: String::new() }).collect()
}
