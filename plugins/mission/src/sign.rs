//! Words on a board, in the terms of the device in use.

use crate::lettering;
use fulcrum_input::{Device, Devices, Input};
use fulcrum_protocol::{
    Description, Face, Ink, Inputs, Mechanism, PlaySpace, Review, Sketch, Step, mechanism,
    prelude::*, require,
};
use fyrox::{
    core::algebra::Matrix4,
    material::{Material, MaterialResource},
    scene::{
        base::BaseBuilder,
        mesh::{
            MeshBuilder,
            surface::{Surface, SurfaceBuilder, SurfaceData, SurfaceResource},
        },
    },
};

const FACE: &str = "Sign's face";

mechanism! {
    /// Shows words about this node, to be read from its -Z side.
    #[type_uuid(id = "34523b7e-59af-49e1-a5ef-ddba5cfe59e1")]
    pub struct Sign;
    settings {
        /// A few words, in large letters.
        title: String = "Title".into(),
        /// What it says. A word in braces, such as {grab}, {throw}, {walk} or {push}, becomes the control for that.
        text: String = "Hold {grab} on an orange handle.".into(),
        /// What it says instead to a player with tracked hands. Empty means the same.
        tracked_text: String = String::new(),
        /// Its width and height in metres. The letters are made as large as will fit.
        #[reflect(display_name = "Size (m)", min_value = 0.05, max_value = 50.0, step = 0.1)]
        size: Vector2<f32> = Vector2::new(1.2, 0.8),
    }
    runtime {
        /// The title and text that are on it now.
        shown: Option<[String; 2]>,
    }
}

pub(crate) fn advise_on_words(review: &mut Review, text: &str) {
    if let Some((word, _)) =
        Devices::default().describe(text).split_once('{').and_then(|(_, rest)| rest.split_once('}'))
    {
        review.warnings.push(format!("{{{word}}} is not a control, and is shown as it is. Use walk, push, or an action such as grab."));
    }
}

impl Mechanism for Sign {
    const NAME: &str = "Sign";

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(self.is_sound(), "a side of its size is not from 0.05 to 50 m. Set both so.")
    }

    fn advise(&self, review: &mut Review) {
        [&self.text, &self.tracked_text].into_iter().for_each(|text| advise_on_words(review, text));
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        sketch.cuboid(
            Ink::Guide,
            &graph[node].global_transform(),
            [-0.5, 0.5].map(|half| (*self.size * half).push(0.0)),
        );
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Mission", &["sign"]);
        let (sign, key) = (self.clone(), format!("{:?}", (&*self.title, &*self.text, *self.size)));
        let paint = Box::new(move || sign.face(&sign.words(&Devices::default())));
        description.face = self.is_sound().then_some(Face { key, paint });
    }

    fn run(&mut self, _: &mut Step, _: &Inputs) {}
}

impl Sign {
    fn is_sound(&self) -> bool {
        self.size.iter().all(|side| (0.05..=50.0).contains(side))
    }

    /// Its title and text, as a player with these devices reads them.
    pub fn words(&self, devices: &Devices) -> [String; 2] {
        let is_tracked = matches!(devices.device(), Device::Controllers | Device::Hands)
            && !self.tracked_text.is_empty();
        [&self.title, if is_tracked { &self.tracked_text } else { &self.text }]
            .map(|words| devices.describe(words))
    }

    /// A board with such words on it, in its node's space. None if its size is out of range.
    pub fn face(&self, words: &[String; 2]) -> Option<Surface> {
        let picture = self.is_sound().then(|| lettering::paint(words, *self.size))?;
        let mut material = Material::standard();
        material.bind("diffuseTexture", picture.clone());
        // So that it can be read in shade.
        material.bind("emissionTexture", picture);
        material.set_property("emissionStrength", Vector3::repeat(0.35));
        let quad = SurfaceData::make_quad(&Matrix4::new_nonuniform_scaling(&self.size.push(1.0)));
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(quad));
        Some(surface.with_material(MaterialResource::new_embedded(material)).build())
    }
}

/// Letters the nearest sign that is out of date. One a frame keeps a headset smooth.
pub(crate) fn letter_nearest(graph: &mut Graph, input: &Input) {
    let player =
        graph.linear_iter().find(|node| node.try_get_script_component::<PlaySpace>().is_some());
    let (eye, devices) =
        (player.map(|player| player.global_position()).unwrap_or_default(), input.lock());
    let stale = graph.pair_iter().filter_map(|(handle, node)| {
        let sign = node.try_get_script::<Sign>().filter(|sign| sign.is_sound())?;
        let words =
            Some(sign.words(&devices)).filter(|words| Some(words) != sign.shown.as_ref())?;
        Some(((node.global_position() - eye).norm(), handle, words, sign))
    });
    let Some((_, node, words, sign)) = stale.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    drop(devices);
    let Some(surface) = sign.face(&words) else { return };
    let face = graph[node]
        .children()
        .iter()
        .copied()
        .find(|&child| graph[child].name() == FACE)
        .unwrap_or_else(|| {
            let face =
                MeshBuilder::new(BaseBuilder::new().with_name(FACE).with_cast_shadows(false))
                    .build(graph);
            graph.link_nodes(face, node);
            face.to_base()
        });
    if let Some(face) = graph[face].cast_mut::<fyrox::scene::mesh::Mesh>() {
        face.clear_surfaces();
        face.add_surface(surface);
    }
    graph.update_hierarchical_data_for_descendants(face);
    graph[node]
        .try_get_script_mut::<Sign>()
        .into_iter()
        .for_each(|sign| sign.shown = Some(words.clone()));
}
