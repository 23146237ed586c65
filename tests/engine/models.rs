//! Small models in the formats that designers import.

use serde_json::json;

/// A glTF car whose wheels are 0.8 m cubes, squashed, each exported with other axes.
pub fn export_gltf(folder: &std::path::Path) -> String {
    let corners: Vec<[f32; 3]> =
        (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 })).collect();
    let faces: [u16; 36] = [
        0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6,
        1, 3, 5, 3, 7, 5,
    ];
    let bytes = corners
        .iter()
        .flatten()
        .flat_map(|number| number.to_le_bytes())
        .chain(faces.into_iter().flat_map(u16::to_le_bytes));
    std::fs::write(folder.join("car.bin"), bytes.collect::<Vec<_>>()).unwrap();
    let half = 0.5f32.sqrt();
    let model = json!({
        "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0, 1, 2, 3, 4] }],
        "nodes": [
            { "name": "Hull", "mesh": 0, "translation": [0, 0.9, 0], "scale": [1.4, 0.5, 3] },
            { "name": "A", "mesh": 0, "translation": [0.9, 0.4, 1.1], "scale": [0.2, 0.8, 0.8] },
            { "name": "B", "mesh": 0, "translation": [-0.9, 0.4, -1.1], "scale": [0.8, 0.8, 0.2], "rotation": [0, half, 0, half] },
            { "name": "C", "mesh": 0, "translation": [-0.9, 0.4, 1.1], "scale": [0.8, 0.2, 0.8], "rotation": [0, 0, half, half] },
            { "name": "D", "mesh": 0, "translation": [0.9, 0.4, -1.1], "scale": [0.8, 0.8, 0.2], "rotation": [0, -half, 0, half] },
        ],
        "materials": [{}],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 2 }, "indices": 1, "material": 0 }] }],
        "buffers": [{ "uri": "car.bin", "byteLength": 168 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 96 }, { "buffer": 0, "byteOffset": 96, "byteLength": 72 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3", "min": [-0.5, -0.5, -0.5], "max": [0.5, 0.5, 0.5] },
            { "bufferView": 1, "componentType": 5123, "count": 36, "type": "SCALAR" },
            { "bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC2" },
        ],
    });
    std::fs::write(folder.join("car.gltf"), model.to_string()).unwrap();
    folder.join("car.gltf").display().to_string()
}

/// The same car as text FBX, with one wheel turned by a pre-rotation, as exporters often do.
pub fn export_fbx(folder: &std::path::Path) -> String {
    let parts = [
        ("Hull", "0,0.9,0", "1.4,0.5,3", "Lcl Rotation", "0,0,0"),
        ("A", "0.9,0.4,1.1", "0.2,0.8,0.8", "Lcl Rotation", "0,0,0"),
        ("B", "-0.9,0.4,-1.1", "0.8,0.8,0.2", "PreRotation", "0,90,0"),
        ("C", "-0.9,0.4,1.1", "0.8,0.2,0.8", "Lcl Rotation", "0,0,90"),
        ("D", "0.9,0.4,-1.1", "0.8,0.8,0.2", "Lcl Rotation", "0,-90,0"),
    ];
    let corners =
        (0..8).flat_map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { "-0.5" } else { "0.5" }));
    let corners = corners.collect::<Vec<_>>().join(",");
    let (mut objects, mut links) = (String::new(), String::new());
    for (id, (name, place, scale, turn, degrees)) in (1..).zip(parts) {
        objects += &format!(
            r#"Geometry: 10{id}, "Geometry::", "Mesh" {{
                Vertices: *24 {{
                    a: {corners}
                }}
                PolygonVertexIndex: *24 {{
                    a: 0,2,3,-2,4,5,7,-7,0,1,5,-5,2,6,7,-4,0,4,6,-3,1,3,7,-6
                }}
            }}
            Model: {id}, "Model::{name}", "Mesh" {{
                Properties70: {{
                    P: "Lcl Translation", "Vector", "", "A",{place}
                    P: "Lcl Scaling", "Vector", "", "A",{scale}
                    P: "{turn}", "Vector", "", "A",{degrees}
                }}
            }}
            "#
        );
        links += &format!("C: \"OO\",{id},0\nC: \"OO\",10{id},{id}\n");
    }
    let text = format!(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nObjects: {{\n{objects}}}\nConnections: {{\n{links}}}\n"
    );
    std::fs::write(folder.join("car.fbx"), text).unwrap();
    folder.join("car.fbx").display().to_string()
}
