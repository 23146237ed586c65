//! A shape as a binary glTF file. Its paints are cells of one small texture, which any loader shows.
//! Ours gives it the shared surfaces instead, and lays those by its second UVs, which are in metres.

use crate::shape::{Paint, Shape};
use fyrox::core::algebra::Vector3;
use serde_json::{Value, json};
use std::{
    collections::{BTreeSet, HashMap},
    io::Cursor,
};

pub const FLOAT: u32 = 5126;
pub const UNSIGNED_INT: u32 = 5125;
const NEAREST: u32 = 9728;
/// Pixels along a side of a paint's cell, and the cells in the texture's one row.
const CELL: u32 = 4;
pub const CELLS: u32 = 32;

#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Adds a buffer view, and returns its index.
    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.views.push(
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start }),
        );
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    /// Adds a picture with each of `paints` in its own cell.
    fn palette(&mut self, paints: &BTreeSet<Paint>, colour: fn(Paint) -> [u8; 3]) -> Value {
        let cell = |x: u32| {
            paints
                .iter()
                .find(|&&paint| paint as u32 == x / CELL)
                .map_or([0; 3], |&paint| colour(paint))
        };
        let mut file = Cursor::new(Vec::new());
        let _ = image::RgbImage::from_fn(CELL * CELLS, CELL, |x, _| cell(x).into())
            .write_to(&mut file, image::ImageFormat::Png);
        json!({ "mimeType": "image/png", "bufferView": self.view(file.into_inner()) })
    }

    /// Adds an accessor, and returns its index.
    pub fn add(&mut self, words: impl Iterator<Item = u32>, mut accessor: Value) -> usize {
        accessor["bufferView"] = self.view(words.flat_map(u32::to_le_bytes)).into();
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn primitive(&mut self, shape: &Shape, glows: bool, material: usize) -> Value {
        let (mut vertices, mut known, mut indices) =
            (Vec::<[f32; 10]>::new(), HashMap::new(), Vec::new());
        for triangle in shape.0.iter().filter(|triangle| (triangle.paint == Paint::Glow) == glows) {
            let [a, b, c] = triangle.corners.map(|(point, _)| point);
            let across = (b - a).cross(&(c - a)).iamax();
            for (point, normal) in triangle.corners {
                // The engine makes tangents from these, so they must vary. They stay in the middle of the cell.
                let [u, v] =
                    [1, 2].map(|next| 0.5 + (point[(across + next) % 3] * 0.5).atan() * 0.07);
                // Courses of brick, and the grain of wood, lie level on an upright face.
                let [along, up] = [[2, 1], [0, 2], [0, 1]][across].map(|axis| point[axis]);
                let vertex = [
                    point.x,
                    point.y,
                    point.z,
                    normal.x,
                    normal.y,
                    normal.z,
                    (triangle.paint as u32 as f32 + u) / CELLS as f32,
                    // The texture repeats, so a whole number here is free to mark a bevel.
                    v + f32::from(triangle.is_edge),
                    along,
                    up,
                ];
                indices.push(*known.entry(vertex.map(f32::to_bits)).or_insert_with(|| {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                }));
            }
        }
        let points = || vertices.iter().map(|vertex| Vector3::from_row_slice(&vertex[..3]));
        let bounds = [points().reduce(|a, b| a.inf(&b)), points().reduce(|a, b| a.sup(&b))]
            .map(|corner| <[f32; 3]>::from(corner.unwrap_or_default()));
        let [position, normal, uv, metres] =
            [(0..3, "VEC3"), (3..6, "VEC3"), (6..8, "VEC2"), (8..10, "VEC2")].map(
                |(range, kind)| {
                    let words = vertices
                        .iter()
                        .flat_map(|vertex| &vertex[range.clone()])
                        .map(|number| number.to_bits());
                    self.add(
                        words,
                        json!({ "componentType": FLOAT, "count": vertices.len(), "type": kind }),
                    )
                },
            );
        (self.accessors[position]["min"], self.accessors[position]["max"]) =
            (json!(bounds[0]), json!(bounds[1]));
        let indices = self.add(
            indices.iter().copied(),
            json!({ "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" }),
        );
        json!({ "attributes": { "POSITION": position, "NORMAL": normal, "TEXCOORD_0": uv, "TEXCOORD_1": metres }, "indices": indices, "material": material })
    }
}

fn material(glows: bool) -> Value {
    json!({
        "name": if glows { "Glow" } else { "Paint" },
        "extras": { "fulcrumSurfaces": crate::surfaces::ids() },
        "emissiveFactor": vec![f32::from(glows); 3],
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicRoughnessTexture": { "index": 1 } },
    })
}

pub fn encode(shape: &Shape) -> Vec<u8> {
    let paints: BTreeSet<_> = shape.0.iter().map(|triangle| triangle.paint).collect();
    let glows: BTreeSet<_> = paints.iter().map(|&paint| paint == Paint::Glow).collect();
    let mut buffer = Buffer::default();
    let primitives: Vec<_> = glows
        .iter()
        .enumerate()
        .map(|(index, &glows)| buffer.primitive(shape, glows, index))
        .collect();
    let finish = |paint: Paint| {
        [0.0, paint.surface().2, paint.surface().1].map(|share| (share * 255.0) as u8)
    };
    let images =
        [buffer.palette(&paints, |paint| paint.surface().0), buffer.palette(&paints, finish)];
    let document = json!({
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "Mesh", "mesh": 0 }],
        "meshes": [{ "primitives": primitives }],
        "materials": glows.into_iter().map(material).collect::<Vec<_>>(),
        "images": images,
        "samplers": [{ "magFilter": NEAREST, "minFilter": NEAREST }],
        "textures": [{ "source": 0, "sampler": 0 }, { "source": 1, "sampler": 0 }],
    });
    file(document, buffer)
}

/// A whole file, from the parts of a document that `buffer` does not give.
pub fn file(parts: Value, buffer: Buffer) -> Vec<u8> {
    let mut document =
        json!({ "asset": { "version": "2.0", "generator": "fulcrum-forge" }, "scene": 0 });
    for (key, value) in parts.as_object().into_iter().flatten() {
        document[key] = value.clone();
    }
    document["buffers"] = json!([{ "byteLength": buffer.bytes.len() }]);
    (document["bufferViews"], document["accessors"]) =
        (buffer.views.into(), buffer.accessors.into());
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    [
        b"glTF",
        &word(2)[..],
        &word(28 + text.len() + buffer.bytes.len()),
        &word(text.len()),
        b"JSON",
        &text,
        &word(buffer.bytes.len()),
        b"BIN\0",
        &buffer.bytes,
    ]
    .concat()
}
