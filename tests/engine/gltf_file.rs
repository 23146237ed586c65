//! Writes small glTF files.

use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub const FLOAT: u32 = 5126;
/// The corners of a square of side 1 in the XY plane, in the order of a fan that faces +Z.
pub const SQUARE: [[f32; 3]; 4] =
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

/// A document, and its one buffer.
pub struct Gltf {
    pub json: Value,
    pub bytes: Vec<u8>,
}

pub fn floats<const N: usize>(vectors: &[[f32; N]]) -> Vec<u8> {
    vectors.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect()
}

impl Gltf {
    pub fn empty() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" } }), bytes: Vec::new() }
    }

    /// With one node, "Square", whose mesh has positions and nothing else.
    pub fn square() -> Self {
        let mut file = Self::empty();
        let positions = file.vectors(&SQUARE);
        file.show("Square", json!({ "attributes": { "POSITION": positions }, "mode": 6 }));
        file
    }

    /// Adds to one of the document's lists, and returns the index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        list.as_array_mut().unwrap().push(item);
        list.as_array().unwrap().len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    pub fn accessor(
        &mut self,
        bytes: &[u8],
        component_type: u32,
        shape: &str,
        count: usize,
    ) -> usize {
        let view = self.view(bytes);
        self.add("accessors", json!({ "bufferView": view, "componentType": component_type, "type": shape, "count": count }))
    }

    pub fn vectors<const N: usize>(&mut self, vectors: &[[f32; N]]) -> usize {
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        self.accessor(&floats(vectors), FLOAT, &shape, vectors.len())
    }

    /// Adds a node with a mesh of one primitive, and returns the node's index.
    pub fn show(&mut self, name: &str, primitive: Value) -> usize {
        let mesh = self.add("meshes", json!({ "primitives": [primitive] }));
        self.add("nodes", json!({ "name": name, "mesh": mesh }))
    }

    /// Gives the first mesh a base colour texture.
    pub fn paint(&mut self, image: Value) {
        let source = self.add("images", image);
        let index = self.add("textures", json!({ "source": source }));
        let material =
            json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } });
        self.json["meshes"][0]["primitives"][0]["material"] =
            self.add("materials", material).into();
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [total, first, second] =
            [28 + text.len() + self.bytes.len(), text.len(), self.bytes.len()]
                .map(|it| (it as u32).to_le_bytes());
        [b"glTF\x02\0\0\0", &total[..], &first, b"JSON", &text, &second, b"BIN\0", &self.bytes]
            .concat()
    }

    /// The text of a `.gltf` file whose buffer is at `uri`.
    pub fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.bytes.len(), "uri": uri }]);
        json.to_string()
    }
}

/// Writes a file, with any folders that it is in.
pub fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let file = folder.join(name);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(&file, contents).unwrap();
    file
}
