//! A document's materials and their textures.

use super::{
    buffers::Buffers,
    schema::{Document, Material, Sampler, Texture, TextureUse},
};
use crate::{
    fault::{Result, damaged, item},
    look::Released,
    notes::Notes,
    paint::{Alpha, Layer, Paint, Slot},
    picture::{Picture, check_sizes},
    surfaces::Surfaces,
};
use fyrox::{
    core::algebra::{Matrix2x3, Vector3, Vector4},
    material::MaterialResource,
    resource::texture::{
        TextureImportOptions, TextureMagnificationFilter as Magnify,
        TextureMinificationFilter as Minify, TextureResource, TextureWrapMode as Wrap,
    },
};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A texture is an image and a sampler.
type Key = (usize, Option<usize>);

pub(super) struct Materials<'a> {
    document: &'a Document,
    surfaces: &'a Surfaces,
    textures: HashMap<Key, TextureResource>,
    /// By the material's index, and whether the primitive has vertex colours.
    made: HashMap<(Option<usize>, bool), MaterialResource>,
}

impl Material {
    fn layers(&self) -> impl Iterator<Item = (Slot, &TextureUse)> {
        let layers = [
            (Slot::Colour, &self.pbr_metallic_roughness.base_color_texture),
            (Slot::Normal, &self.normal_texture),
            (Slot::MetalAndRoughness, &self.pbr_metallic_roughness.metallic_roughness_texture),
            (Slot::Emission, &self.emissive_texture),
            (Slot::Occlusion, &self.occlusion_texture),
        ];
        layers.into_iter().filter_map(|(slot, used)| Some((slot, used.as_ref()?)))
    }

    /// The sets of UVs that go in a vertex's two places, and which place the normal map uses.
    pub fn uv_sets(&self) -> ([u32; 2], usize) {
        let used: BTreeSet<_> = self.layers().map(|(_, used)| used.uv_set()).collect();
        let mut sets = used.iter().copied().chain((0..2).filter(|set| !used.contains(set)));
        let mut sets = [sets.next(), sets.next()].map(Option::unwrap_or_default);
        sets.sort_unstable();
        (sets, self.normal_texture.as_ref().is_some_and(|map| map.uv_set() == sets[1]).into())
    }
}

impl TextureUse {
    fn uv_set(&self) -> u32 {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord)
    }

    fn transform(&self) -> Matrix2x3<f32> {
        let transform = &self.extensions.transform;
        let ((sin, cos), [u, v], [x, y]) =
            (transform.rotation.sin_cos(), transform.scale, transform.offset);
        Matrix2x3::new(cos * u, sin * v, x, -sin * u, cos * v, y)
    }
}

impl Texture {
    fn key(&self) -> Option<Key> {
        let extended = self.extensions.webp.as_ref().or(self.extensions.ktx2.as_ref());
        Some((extended.map(|it| it.source).or(self.source)?, self.sampler))
    }
}

impl Sampler {
    /// The numbers are OpenGL's.
    fn options(&self) -> TextureImportOptions {
        let wrap = |mode| match mode {
            33071 => Wrap::ClampToEdge,
            33648 => Wrap::MirroredRepeat,
            _ => Wrap::Repeat,
        };
        let minify = match self.min_filter {
            9728 => Minify::Nearest,
            9729 => Minify::Linear,
            9984 => Minify::NearestMipMapNearest,
            9985 => Minify::LinearMipMapNearest,
            9986 => Minify::NearestMipMapLinear,
            _ => Minify::LinearMipMapLinear,
        };
        let magnify = if self.mag_filter == 9728 { Magnify::Nearest } else { Magnify::Linear };
        TextureImportOptions::default()
            // Drivers blur a texture that is filtered anisotropically, whatever else is asked.
            .with_anisotropy(if magnify == Magnify::Nearest { 1.0 } else { 16.0 })
            .with_minification_filter(minify)
            .with_magnification_filter(magnify)
            .with_s_wrap_mode(wrap(self.wrap_s))
            .with_t_wrap_mode(wrap(self.wrap_t))
    }
}

/// None if its file cannot be read.
fn picture<'a>(
    buffers: &'a Buffers,
    index: usize,
    notes: &mut Notes,
) -> Result<Option<Picture<'a>>> {
    let image = item(&buffers.document.images, index, "image")?;
    let file = image.uri.clone().filter(|uri| !uri.starts_with("data:"));
    let name = file.or(image.name.clone()).unwrap_or_else(|| format!("image {index}"));
    let bytes = match (&image.uri, image.buffer_view) {
        (Some(uri), _) => buffers.at_uri(uri).map(Into::into),
        (None, Some(view)) => Ok(buffers.view(view)?.into()),
        (None, None) => return Err(damaged(format_args!("image {index} has no data"))),
    };
    let bytes = bytes.map_err(|fault| notes.warn(format!("a texture is left out: {fault}")));
    Ok(bytes.ok().map(|bytes| Picture { name, bytes }))
}

impl<'a> Materials<'a> {
    pub fn read(buffers: &'a Buffers, surfaces: &'a Surfaces, notes: &mut Notes) -> Result<Self> {
        let (document, mut keys) = (buffers.document, BTreeSet::new());
        for (_, used) in document.materials.iter().flat_map(Material::layers) {
            keys.extend(item(&document.textures, used.index, "texture")?.key());
        }
        let mut pictures = BTreeMap::new();
        for image in keys.iter().map(|&(image, _)| image).collect::<BTreeSet<_>>() {
            pictures.extend(picture(buffers, image, notes)?.map(|picture| (image, picture)));
        }
        check_sizes(keys.iter().filter_map(|(image, _)| pictures.get(image)))?;
        let mut textures = HashMap::new();
        for (image, sampler) in keys {
            let options = match sampler {
                Some(index) => item(&document.samplers, index, "sampler")?.options(),
                None => Sampler::default().options(),
            };
            match pictures.get(&image).map(|picture| picture.decode(options)) {
                Some(Ok(texture)) => drop(textures.insert((image, sampler), texture)),
                Some(Err(warning)) => notes.warn(warning),
                None => {}
            }
        }
        Ok(Self { document, surfaces, textures, made: HashMap::new() })
    }

    pub fn description(&self, index: Option<usize>) -> Result<Material> {
        let listed = index.map(|index| item(&self.document.materials, index, "material"));
        Ok(listed.transpose()?.cloned().unwrap_or_default())
    }

    pub fn get(
        &mut self,
        index: Option<usize>,
        has_vertex_colours: bool,
    ) -> Result<MaterialResource> {
        if let Some(made) = self.made.get(&(index, has_vertex_colours)) {
            return Ok(made.clone());
        }
        let material = self.description(index)?;
        // A model that has been through another program has lost the UVs that those need.
        let is_forged = self.document.asset.generator == "fulcrum-forge";
        if let Some(shared) =
            is_forged.then(|| self.surfaces.material(&material.extras["fulcrumSurfaces"])).flatten()
        {
            return Ok(shared);
        }
        let (pbr, ([_, second_set], _)) = (&material.pbr_metallic_roughness, material.uv_sets());
        let layers = material.layers().filter_map(|(slot, used)| {
            let texture = self.textures.get(&self.document.textures[used.index].key()?)?.clone();
            let uses_second_uvs = used.uv_set() == second_set;
            Some(Layer { slot, texture, uses_second_uvs, transform: used.transform() })
        });
        let layers: Vec<_> = layers.collect();
        // Without its pattern, the whole surface would glow.
        let has_lost_pattern = material.emissive_texture.is_some()
            && layers.iter().all(|layer| layer.slot != Slot::Emission);
        let strength =
            material.extensions.emission.emissive_strength * f32::from(!has_lost_pattern);
        let paint = Paint {
            colour: pbr.base_color_factor,
            metallic: pbr.metallic_factor,
            roughness: pbr.roughness_factor,
            emission: Vector3::from(material.emissive_factor) * strength,
            normal_scale: material.normal_texture.as_ref().map_or(1.0, |map| map.scale),
            occlusion: material.occlusion_texture.as_ref().map_or(1.0, |map| map.strength),
            alpha: match material.alpha_mode.as_str() {
                "MASK" => Alpha::Masked(material.alpha_cutoff),
                "BLEND" => Alpha::Blended,
                _ => Alpha::Opaque,
            },
            is_two_sided: material.double_sided,
            is_unlit: material.extensions.unlit.is_some(),
            has_vertex_colours,
            layers,
        };
        let made = match is_forged {
            true => paint.for_engine_shader(),
            false => paint.material(Released {
                colour: Vector4::from(paint.colour).into(),
                metallic: paint.metallic,
                roughness: paint.roughness,
                glow: paint.emission,
            }),
        };
        self.made.insert((index, has_vertex_colours), made.clone());
        Ok(made)
    }
}
