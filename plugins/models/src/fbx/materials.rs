//! An FBX file's Phong materials and their textures, read as Blender reads them.

use super::document::{Document, child, id, number, numbers, text};
use crate::{
    fault::Result,
    files::Files,
    look::Released,
    notes::Notes,
    paint::{Alpha, Layer, Paint, Slot},
    picture::{Picture, check_sizes},
};
use draco_io::fbx_node::{FbxNode as Record, FbxProperty as Value};
use fyrox::{
    core::{
        algebra::{Matrix2x3, Vector3},
        color::Color,
    },
    graph::SceneGraph,
    material::MaterialResource,
    resource::texture::TextureResource,
    scene::{graph::Graph, mesh::Mesh},
};
use std::collections::{BTreeMap, HashMap};

/// Parts of the names, in lower case, that modelling tools give a material's texture slots.
const SLOTS: [(Slot, &[&str]); 6] = [
    (Slot::Occlusion, &["ambientcolor", "ambient_color"]),
    (Slot::Colour, &["diffusecolor", "diffuse_color", "base_color", "basecolor", "texmap_diffuse"]),
    (Slot::Metal, &["metal", "reflectionfactor", "texmap_reflection"]),
    (Slot::Roughness, &["roughness", "shininess"]),
    (Slot::Normal, &["normal", "bump"]),
    (Slot::Emission, &["emissive", "emit_color"]),
];

fn slots<'a>(document: &Document<'a>, material: &Record) -> Vec<(Slot, &'a Record)> {
    let textures = document.inputs(material, "Texture").filter_map(|(texture, property)| {
        let property = property.to_lowercase();
        let is_named = |names: &[&str]| names.iter().any(|name| property.contains(name));
        Some((SLOTS.iter().find(|(_, names)| is_named(names))?.0, texture))
    });
    textures.collect()
}

fn file_name(texture: &Record) -> String {
    let names = ["RelativeFilename", "FileName"].into_iter().filter_map(|it| child(texture, it));
    names.map(|name| text(name, 0)).find(|name| !name.is_empty()).unwrap_or("").replace('\\', "/")
}

/// An FBX file often names a texture by where it was on the modeller's computer.
fn read_texture(name: &str, files: &Files) -> Result<Vec<u8>> {
    let base = name.rsplit('/').next().unwrap_or(name);
    let above = (0..files.model.components().count()).map(|levels| "../".repeat(levels) + base);
    let places: Vec<_> = [name.to_owned()].into_iter().chain(above).collect();
    files
        .read_beside(&places)
        .or_else(|fault| files.read_beside(&[files.search(base).ok_or(fault)?]))
}

/// By their files' names.
fn textures(
    document: &Document,
    files: &Files,
    notes: &mut Notes,
) -> Result<HashMap<String, TextureResource>> {
    // Of the textures that share an embedded file, only one has its contents.
    let mut sources = BTreeMap::new();
    for (_, texture) in document.objects("Material").flat_map(|material| slots(document, material))
    {
        let embedded = document.inputs(texture, "Video").find_map(|(video, _)| {
            // A text file may split it into several strings.
            let pieces = child(video, "Content")?.properties.iter().map(|piece| match piece {
                Value::Raw(bytes) => bytes.as_slice(),
                _ => &[],
            });
            Some(pieces.collect::<Vec<_>>()).filter(|it| it.iter().any(|piece| !piece.is_empty()))
        });
        let source: &mut Option<_> = sources.entry(file_name(texture)).or_default();
        *source = source.take().or(embedded);
    }
    let mut pictures = Vec::new();
    for (name, embedded) in sources.into_iter().filter(|(name, _)| !name.is_empty()) {
        let beside = || read_texture(&name, files).map(Into::into);
        match embedded.map_or_else(beside, |pieces| Ok(pieces.concat().into())) {
            Ok(bytes) => pictures.push(Picture { name, bytes }),
            Err(fault) => notes.warn(format!("a texture is left out: {fault}")),
        }
    }
    check_sizes(pictures.iter())?;
    let decoded = pictures.into_iter().filter_map(|picture| {
        let texture = picture.decode(Default::default()).map_err(|warning| notes.warn(warning));
        Some((picture.name, texture.ok()?))
    });
    Ok(decoded.collect())
}

/// The engine turns V over, so a transform of the file's UVs is turned with it.
fn transform(texture: &Record) -> Matrix2x3<f32> {
    let [u, v] = numbers(texture, "Scaling").unwrap_or([1.0; 2]);
    let [x, y] = numbers(texture, "Translation").unwrap_or([0.0; 2]);
    Matrix2x3::new(u, 0.0, x, 0.0, v, 1.0 - v - y)
}

/// By their ids.
pub(super) fn read(
    document: &Document,
    files: &Files,
    notes: &mut Notes,
) -> Result<HashMap<i64, MaterialResource>> {
    let textures = textures(document, files, notes)?;
    // Other tools write a reflection factor that is not metalness.
    let is_blenders = document.section("Creator").is_some_and(|it| text(it, 0).contains("Blender"));
    let read = |material: &Record| {
        let layers = slots(document, material).into_iter().filter_map(|(slot, source)| {
            let texture = textures.get(&file_name(source))?.clone();
            Some(Layer { slot, texture, uses_second_uvs: false, transform: transform(source) })
        });
        let layers: Vec<_> = layers.collect();
        // A texture takes the place of its property's value.
        let mapped = |slot| layers.iter().any(|layer| layer.slot == slot).then_some(1.0);
        let stated = numbers(material, "DiffuseColor").unwrap_or([1.0; 3]);
        let [red, green, blue] = mapped(Slot::Colour).map_or(stated, |one| [one; 3]);
        let opacity = number(material, "Opacity").filter(|&it| it > 0.0).unwrap_or(1.0);
        let shininess = number(material, "Shininess").or(number(material, "ShininessExponent"));
        let roughness = (1.0 - shininess.unwrap_or(0.0).max(0.0).sqrt() / 10.0).max(0.0);
        let metallic = number(material, "ReflectionFactor").filter(|_| is_blenders).unwrap_or(0.0);
        let emission = Vector3::from(numbers(material, "EmissiveColor").unwrap_or([0.0; 3]))
            * number(material, "EmissiveFactor").unwrap_or(1.0);
        let [r, g, b] = stated.map(|share| (share * 255.0) as u8);
        let released = Released {
            colour: Color::opaque(r, g, b),
            metallic: mapped(Slot::Metal).unwrap_or(0.0),
            roughness: 1.0,
            glow: Vector3::repeat(2.0 * mapped(Slot::Emission).unwrap_or(0.0)),
        };
        let paint = Paint {
            colour: [red, green, blue, opacity],
            metallic: mapped(Slot::Metal).unwrap_or(metallic),
            roughness: mapped(Slot::Roughness).unwrap_or(roughness),
            emission: mapped(Slot::Emission).map_or(emission, Vector3::repeat),
            normal_scale: 1.0,
            occlusion: 1.0,
            alpha: if opacity < 1.0 { Alpha::Blended } else { Alpha::Masked(0.5) },
            layers,
            ..Paint::default()
        };
        (id(material), paint.material(released))
    };
    Ok(document.objects("Material").map(read).collect())
}

/// The engine makes a node for each model in the file's order, and a surface for each of its materials.
pub(super) fn assign(
    document: &Document,
    materials: &HashMap<i64, MaterialResource>,
    graph: &mut Graph,
) {
    let paint = Paint { colour: [1.0; 4], roughness: 1.0, normal_scale: 1.0, ..Paint::default() };
    let released =
        Released { colour: Color::WHITE, metallic: 0.0, roughness: 1.0, glow: Vector3::zeros() };
    let plain = paint.material(released);
    for (model, node) in document.objects("Model").zip(graph.linear_iter_mut().skip(1)) {
        let own: Vec<_> =
            document.inputs(model, "Material").map(|(it, _)| &materials[&id(it)]).collect();
        let surfaces = node.cast_mut::<Mesh>().into_iter().flat_map(Mesh::surfaces_mut);
        for (surface, material) in
            surfaces.zip(own.into_iter().cycle().chain(std::iter::repeat(&plain)))
        {
            surface.set_material(material.clone());
        }
    }
}
