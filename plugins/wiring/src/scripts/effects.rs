//! Targets that show or sound a signal, or switch nodes by it.

use super::VALUE;
use fulcrum_bodies::is_below;
use fulcrum_protocol::{
    Description, Inputs, Mechanism, Phase, State, Step, is_on, mechanism, prelude::*, require,
    require_part,
};
use fyrox::{
    core::color::Color,
    material::{MaterialResource, MaterialResourceExtension},
    scene::{animation::AnimationPlayer, light::BaseLight, mesh::Mesh, sound::Sound},
};

mechanism! {
    /// Glows as brightly as its signal says.
    #[type_uuid(id = "794fc46a-fda5-4203-847f-058dc322ceac")]
    pub struct Lamp;
    settings {
        /// The meshes and lights at or below this node glow. Unassigned, it is the lamp's own node.
        part: Handle<Node> = Handle::NONE,
        /// Its colour when it is on.
        color: Color = Color::opaque(70, 255, 110),
        /// The intensity of its lights at a signal of 1.
        #[reflect(display_name = "Intensity (×)", min_value = 0.0, max_value = 50.0, step = 0.1)]
        intensity: f32 = 1.0,
    }
    runtime {
        materials: Vec<MaterialResource>,
        lights: Vec<Handle<Node>>,
        brightness: f32,
    }
}

impl Mechanism for Lamp {
    const NAME: &str = "Lamp";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &[VALUE];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require_part(graph, node, *self.part, "part").map(drop)
    }

    fn start(&mut self, step: &mut Step) {
        self.materials.clear();
        self.lights = step.graph.traverse_handle_iter(step.or_own(*self.part)).collect();
        for &node in &self.lights {
            let Ok(mesh) = step.graph.try_get_mut_of_type::<Mesh>(node) else { continue };
            // Every instance of a model shares its materials.
            for surface in mesh.surfaces_mut() {
                surface.set_material(surface.material().deep_copy_as_embedded());
                self.materials.push(surface.material().clone());
            }
        }
        self.lights.retain(|&node| step.graph.has_component::<BaseLight>(node));
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Effects", &["lamp"]);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("brightness", &mut self.brightness);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        self.brightness =
            inputs.changed(VALUE).map_or(self.brightness, |value| value.clamp(0.0, 1.0));
        for material in &self.materials {
            if let Some(material) = material.state().data() {
                material.set_property(
                    "diffuseColor",
                    Color::BLACK.lerp(*self.color, 0.3 + 0.7 * self.brightness),
                );
                material.set_property("emissionStrength", Vector3::repeat(self.brightness));
            }
        }
        for &node in &self.lights {
            if let Ok(light) = step.graph.try_get_mut_of_type::<BaseLight>(node) {
                light.set_color(*self.color);
                light.set_intensity(*self.intensity * self.brightness);
                light.set_visibility(self.brightness > 0.0);
            }
        }
    }
}

mechanism! {
    /// Plays a sound by its signal.
    #[type_uuid(id = "0bd4dc35-f7ca-4e53-9fe8-63dcdf07f005")]
    pub struct Speaker;
    settings {
        /// The sound node. Unassigned, it is this node.
        sound: Handle<Sound> = Handle::NONE,
        /// If set, it loops, as loudly as the signal says. Otherwise it plays once each time the signal switches on.
        loops: bool = false,
        /// The sound's gain at a signal of 1.
        #[reflect(display_name = "Volume (×)", min_value = 0.0, max_value = 4.0, step = 0.1)]
        volume: f32 = 1.0,
    }
}

impl Mechanism for Speaker {
    const NAME: &str = "Speaker";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &[VALUE];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        let sound = require_part(graph, node, self.sound.to_base(), "sound")?;
        require(graph.has_component::<Sound>(sound), "it has no sound. Assign a Sound node.")
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Effects", &["bell"]);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let node = step.or_own(self.sound.to_base());
        let Ok(sound) = step.graph.try_get_mut_of_type::<Sound>(node) else { return };
        let level = inputs.values(VALUE).fold(0.0, f32::max).min(1.0);
        sound.set_looping(*self.loops);
        sound.set_gain(*self.volume * if *self.loops { level } else { 1.0 });
        match *self.loops {
            true if level > 0.0 => sound.play(),
            true => sound.stop(),
            false if inputs.risen(VALUE).next().is_some() => step.play(node.transmute()),
            false => {}
        }
    }
}

mechanism! {
    /// Scrubs an animation: 0 is the start of the clip, and 1 is its end.
    #[type_uuid(id = "2a28ef85-8e67-43eb-8fff-77606488fdfd")]
    pub struct Animation;
    settings {
        /// An animation player, or an imported model that has one. Unassigned, it is this node.
        part: Handle<Node> = Handle::NONE,
        /// The name of the clip. Empty means the first.
        clip: String = String::new(),
    }
    runtime {
        share: f32,
    }
}

impl Animation {
    /// The player's node, and the place of the clip in it.
    fn find(&self, graph: &Graph, node: Handle<Node>) -> Result<(Handle<Node>, usize), String> {
        let root = require_part(graph, node, *self.part, "part")?;
        let (node, player) = graph
            .find_component::<AnimationPlayer>(root)
            .ok_or("there is no animation player at or below its part. Assign one.")?;
        let names = || player.animations().iter().map(|clip| clip.name());
        let index =
            names().position(|name| self.clip.trim().is_empty() || name == self.clip.trim());
        index.map(|index| (node, index)).ok_or_else(|| {
            format!(
                "there is no clip '{}'. Use one of: {}.",
                *self.clip,
                names().collect::<Vec<_>>().join(", ")
            )
        })
    }
}

impl Mechanism for Animation {
    const NAME: &str = "Animation";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &[VALUE];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        self.find(graph, node).map(drop)
    }

    fn keep(&mut self, state: &mut State) {
        state.field("share", &mut self.share);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        self.share = inputs.changed(VALUE).map_or(self.share, |value| value.clamp(0.0, 1.0));
        if let Ok((node, index)) = self.find(step.graph, step.node)
            && let Ok(player) = step.graph.try_get_mut_of_type::<AnimationPlayer>(node)
            && let Some(clip) = player.animations_mut().get_value_mut_silent().iter_mut().nth(index)
        {
            let time = clip.time_slice().start + clip.length() * self.share;
            clip.set_enabled(true).set_loop(false).set_speed(0.0).set_time_position(time);
        }
    }
}

mechanism! {
    /// Enables nodes while its signal is on. A disabled node is not drawn, does not collide and does not run.
    /// It gets the present values of its wires when it is enabled again.
    #[type_uuid(id = "1a6899cc-c3e5-4fd3-9587-53111fb9b2fd")]
    pub struct Enable;
    settings {
        /// The nodes that it switches, with everything below them.
        nodes: Vec<Handle<Node>> = Vec::new(),
        /// Whether it disables them instead while its signal is on.
        inverted: bool = false,
    }
}

impl Mechanism for Enable {
    const NAME: &str = "Enable";
    const PHASE: Phase = Phase::Wiring;
    const INPUTS: &[&str] = &[VALUE];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        require(
            !self.nodes.iter().any(|&switched| is_below(graph, node, switched)),
            "it would disable itself for good. Move it out from under the nodes that it switches.",
        )
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Logic");
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let is_enabled = inputs.values(VALUE).any(is_on) != *self.inverted;
        for &node in self.nodes.iter() {
            if let Ok(node) = step.graph.try_get_node_mut(node) {
                node.set_enabled(is_enabled);
            }
        }
    }
}
