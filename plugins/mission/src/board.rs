//! Words on a flat board in the world. A render target would have no mipmaps, and would shimmer.

use fulcrum_lettering::{Align, Block, Style};
use fulcrum_protocol::prelude::*;
use fyrox::{
    asset::untyped::ResourceKind,
    core::algebra::Matrix4,
    material::{Material, MaterialResource},
    resource::texture::{
        CompressionOptions, TextureImportOptions, TextureResource, TextureResourceExtension,
    },
    scene::{
        base::BaseBuilder,
        mesh::{
            Mesh, MeshBuilder,
            surface::{Surface, SurfaceBuilder, SurfaceData, SurfaceResource},
        },
    },
};
use image::{Rgba, RgbaImage};

const FACE: &str = "Sign's face";
/// Letters beyond this many are left off.
pub(crate) const MOST_LETTERS: usize = 2000;

/// How a kind of board looks.
pub(crate) struct Look {
    /// Pixels along the longer side.
    pub length: f32,
    pub ground: [u8; 3],
    /// Of the first words, which are bold, and of the rest.
    pub inks: [[u8; 3]; 2],
    /// How much larger the first words are.
    pub emphasis: f32,
    pub align: Option<Align>,
    /// How brightly it shines of itself.
    pub glow: f32,
}

pub(crate) struct Board {
    look: Look,
    metres: Vector2<f32>,
    pixels: Vector2<f32>,
    block: Block,
    /// Pixels to the em of its smaller letters.
    pub letter_size: f32,
}

impl Board {
    /// Makes the letters as large as will fit.
    pub fn new(look: Look, words: [&str; 2], metres: Vector2<f32>) -> Self {
        let pixels = (metres / metres.max() * look.length).map(|side| side.max(16.0).round());
        let room = pixels.add_scalar(-2.0 * margin(pixels));
        let [first, rest] = words.map(|part| part.chars().take(MOST_LETTERS).collect::<String>());
        let size = room.y / 1.25 / if first.is_empty() { 1.0 } else { look.emphasis };
        let spans = [
            (&*first, Style::new(size * look.emphasis, look.inks[0]).bold()),
            (&*rest, Style::new(size, look.inks[1])),
        ];
        let block = Block::fitted(&spans, room.into(), look.align);
        Self { look, metres, pixels, letter_size: size * block.scale(), block }
    }

    /// The share of the board's height that its smaller letters have.
    pub fn letter_share(&self) -> f32 {
        self.letter_size / self.pixels.y
    }

    /// It is in its node's space, and is read from -Z.
    pub fn surface(&self) -> Option<Surface> {
        let [red, green, blue] = self.look.ground;
        let mut picture = RgbaImage::from_pixel(
            self.pixels.x as u32,
            self.pixels.y as u32,
            Rgba([red, green, blue, 255]),
        );
        self.block.draw(&mut picture, margin(self.pixels));
        // The engine's quad has its first row at the bottom.
        image::imageops::flip_vertical_in_place(&mut picture);
        // The engine makes mipmaps only for a file.
        let mut file = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut file, image::ImageFormat::Bmp).ok()?;
        let options =
            TextureImportOptions::default().with_compression(CompressionOptions::NoCompression);
        let picture = TextureResource::load_from_memory(
            Uuid::new_v4(),
            ResourceKind::Embedded,
            file.get_ref(),
            options,
        )
        .ok()?;
        let mut material = Material::standard();
        material.bind("diffuseTexture", picture.clone());
        material.bind("emissionTexture", picture);
        material.set_property("emissionStrength", Vector3::repeat(self.look.glow));
        let quad = SurfaceData::make_quad(&Matrix4::new_nonuniform_scaling(&self.metres.push(1.0)));
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(quad));
        Some(surface.with_material(MaterialResource::new_embedded(material)).build())
    }
}

fn margin(pixels: Vector2<f32>) -> f32 {
    pixels.min() * 0.07
}

/// Shows `surface` on `node`, in place of what it showed before.
pub(crate) fn hang(graph: &mut Graph, node: Handle<Node>, surface: Surface) {
    let known = graph[node].children().iter().copied().find(|&child| graph[child].name() == FACE);
    let face = known.unwrap_or_else(|| {
        let face = MeshBuilder::new(BaseBuilder::new().with_name(FACE).with_cast_shadows(false))
            .build(graph);
        graph.link_nodes(face, node);
        face.to_base()
    });
    if let Some(face) = graph[face].cast_mut::<Mesh>() {
        face.clear_surfaces();
        face.add_surface(surface);
    }
    graph.update_hierarchical_data_for_descendants(face);
}
