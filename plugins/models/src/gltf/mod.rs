//! Builds a graph from a glTF 2.0 file.

mod accessor;
mod animation;
mod buffers;
mod extensions;
mod lights;
mod limits;
mod materials;
mod meshes;
mod nodes;
mod schema;
mod source;
mod vertices;

use crate::surfaces::Surfaces;
use crate::{
    fault::{Fault, Result, damaged, quote},
    files::Files,
    names,
    notes::Notes,
    paint,
};
use buffers::Buffers;
use fyrox::scene::graph::Graph;
use materials::Materials;
use meshes::Meshes;
use schema::Document;
use serde_json::Value;

pub(crate) fn import(
    files: &Files,
    surfaces: &Surfaces,
    graph: &mut Graph,
    notes: &mut Notes,
) -> Result<()> {
    let file = files.read_model()?;
    let (text, chunk) = match file.get(..8) {
        Some(b"glTF\x01\0\0\0") => return Err(wrong_version("1.0")),
        Some([b'g', b'l', b'T', b'F', ..]) => {
            let glb = gltf::Glb::from_slice(&file).map_err(damaged)?;
            (glb.json, glb.bin)
        }
        _ => (file.as_slice().into(), None),
    };
    let document = parse(&text)?;
    extensions::check(&document, notes)?;
    limits::check(&document)?;
    let buffers = Buffers::new(&document, files, chunk.as_deref());
    let materials = Materials::read(&buffers, surfaces, notes)?;
    let nodes = nodes::build(&buffers, &mut Meshes::new(&buffers, materials, notes), graph)?;
    let player = animation::add_player(&document, graph);
    // Saved levels have these names, so nothing that Fyrox's own loader lacks may affect them.
    names::qualify(graph);
    let shared = names::number(graph);
    if shared > 0 && document.nodes.iter().any(|node| !node.name.is_empty()) {
        notes.warn(format!(
            "{shared} of its nodes have another's name, and are told apart by their order alone. Give any that you will move or wire a name of its own."
        ));
    }
    let blended: Vec<_> = nodes.iter().map(|&node| paint::choose_passes(graph, node)).collect();
    animation::add_clips(&buffers, &nodes, &blended, player, graph)?;
    lights::add(&document, &nodes, graph)
}

fn wrong_version(version: &str) -> Fault {
    Fault(format!("it is glTF {}, and only 2.0 is read. Export it as glTF 2.0.", quote(version)))
}

fn parse(text: &[u8]) -> Result<Document> {
    let mut json: Value =
        serde_json::from_str(&encoding_rs::UTF_8.decode(text).0).map_err(damaged)?;
    match json["asset"]["version"].as_str() {
        Some(version) if version.starts_with("2.") => {}
        Some(version) => return Err(wrong_version(version)),
        None => return Err(damaged("it has no glTF version")),
    }
    tidy(&mut json);
    serde_json::from_value(json).map_err(damaged)
}

/// The specification lets an integer be written as 1.0 or 1e3, and some exporters write null for what is absent.
fn tidy(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(properties) => {
            properties.retain(|_, value| !value.is_null());
            properties.values_mut().for_each(tidy)
        }
        Value::Number(number) if number.is_f64() => {
            let is_whole = |real: &f64| real.fract() == 0.0 && (0.0..1e15).contains(real);
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *number = (whole as u64).into();
            }
        }
        _ => {}
    }
}
