//! A shape as a binary glTF file, with one mesh that has a primitive for each paint.

use crate::shape::{Paint, Shape};
use fyrox::core::algebra::Vector3;
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Adds an accessor, and returns its index.
    fn add(&mut self, words: impl Iterator<Item = u32>, mut accessor: Value) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(words.flat_map(u32::to_le_bytes));
        accessor["bufferView"] = self.views.len().into();
        self.views.push(
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start }),
        );
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn primitive(&mut self, shape: &Shape, paint: Paint, material: usize) -> Value {
        let (mut vertices, mut known, mut indices) =
            (Vec::<[f32; 8]>::new(), HashMap::new(), Vec::new());
        for triangle in shape.0.iter().filter(|triangle| triangle.paint == paint) {
            // There are no textures, but the engine makes its tangents from these coordinates.
            let [a, b, c] = triangle.corners.map(|(point, _)| point);
            let across = (b - a).cross(&(c - a)).iamax();
            for (point, normal) in triangle.corners {
                let vertex = [
                    point.x,
                    point.y,
                    point.z,
                    normal.x,
                    normal.y,
                    normal.z,
                    point[(across + 1) % 3] * 50.0,
                    point[(across + 2) % 3] * 50.0,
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
        let [position, normal, uv] =
            [(0..3, "VEC3"), (3..6, "VEC3"), (6..8, "VEC2")].map(|(range, kind)| {
                let words = vertices
                    .iter()
                    .flat_map(|vertex| &vertex[range.clone()])
                    .map(|number| number.to_bits());
                self.add(
                    words,
                    json!({ "componentType": FLOAT, "count": vertices.len(), "type": kind }),
                )
            });
        (self.accessors[position]["min"], self.accessors[position]["max"]) =
            (json!(bounds[0]), json!(bounds[1]));
        let indices = self.add(
            indices.iter().copied(),
            json!({ "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" }),
        );
        json!({ "attributes": { "POSITION": position, "NORMAL": normal, "TEXCOORD_0": uv }, "indices": indices, "material": material })
    }
}

fn material(paint: Paint) -> Value {
    let (colour, metallic, roughness) = paint.surface();
    // glTF's factor is linear, but the engine reads it as sRGB. These models are for the engine.
    let [red, green, blue] = colour.map(|channel| f32::from(channel) / 255.0);
    let glow = f32::from(paint == Paint::Glow);
    json!({
        "name": format!("{paint:?}"),
        "emissiveFactor": [glow, glow, glow],
        "pbrMetallicRoughness": { "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": metallic, "roughnessFactor": roughness },
    })
}

pub fn encode(shape: &Shape) -> Vec<u8> {
    let paints: BTreeSet<_> = shape.0.iter().map(|triangle| triangle.paint).collect();
    let mut buffer = Buffer::default();
    let primitives: Vec<_> = paints
        .iter()
        .enumerate()
        .map(|(index, &paint)| buffer.primitive(shape, paint, index))
        .collect();
    let document = json!({
        "asset": { "version": "2.0", "generator": "fulcrum-forge" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "Mesh", "mesh": 0 }],
        "meshes": [{ "primitives": primitives }],
        "materials": paints.into_iter().map(material).collect::<Vec<_>>(),
        "buffers": [{ "byteLength": buffer.bytes.len() }],
        "bufferViews": buffer.views,
        "accessors": buffer.accessors,
    });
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
