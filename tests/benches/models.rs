//! Loading a large model, with this project's loader and with the engine's own.

use crate::{
    alternate,
    gltf_file::{Gltf, write},
    heap, report_sizes, row,
};
use fyrox::{
    core::futures::executor::block_on, engine::executor::Executor, resource::model::Model,
};
use serde_json::json;
use std::{
    path::Path,
    time::{Duration, Instant},
};

/// Squares along each side of a rippled sheet, for 500,000 triangles.
const SIDE: u32 = 500;

/// With normals, UVs and a material, as Blender exports it.
fn sheet() -> Vec<u8> {
    let grid = || {
        (0..=SIDE).flat_map(|row| {
            (0..=SIDE).map(move |column| [column, row].map(|it| it as f32 / SIDE as f32))
        })
    };
    let mut file = Gltf::empty();
    let attributes = json!({
        "POSITION": file.vectors(&grid().map(|[x, z]| [x, 0.01 * (40.0 * x).sin(), z]).collect::<Vec<_>>()),
        "NORMAL": file.vectors(&grid().map(|_| [0.0, 1.0, 0.0]).collect::<Vec<_>>()),
        "TEXCOORD_0": file.vectors(&grid().collect::<Vec<_>>()),
    });
    (file.json["accessors"][0]["min"], file.json["accessors"][0]["max"]) =
        (json!([0, -0.01, 0]), json!([1, 0.01, 1]));
    let firsts = (0..SIDE).flat_map(|row| (0..SIDE).map(move |column| row * (SIDE + 1) + column));
    let corners =
        firsts.flat_map(|first| [0, SIDE + 1, 1, 1, SIDE + 1, SIDE + 2].map(|it| first + it));
    let corners: Vec<_> = corners.flat_map(u32::to_le_bytes).collect();
    let indices = file.accessor(&corners, 5125, "SCALAR", corners.len() / 4);
    let material = file.add("materials", json!({}));
    file.show(
        "Sheet",
        json!({ "attributes": attributes, "indices": indices, "material": material }),
    );
    file.glb()
}

/// Seconds, the most bytes held while it loaded, and the bytes held afterwards.
fn load(file: &Path, is_ours: bool) -> [f64; 3] {
    let (mut engine, mut assets) = (Executor::new(None), fulcrum::assets());
    let path = assets.find("".as_ref(), file).unwrap();
    assets.install(&mut engine);
    if is_ours {
        engine.add_plugin(fulcrum_models::ModelsPlugin::default());
    }
    engine.resource_manager.update_or_load_registry();
    let (before, began, mut most) = (heap::bytes_held(), Instant::now(), 0);
    let request = engine.resource_manager.request::<Model>(path);
    while request.is_loading() {
        most = most.max(heap::bytes_held());
        std::thread::sleep(Duration::from_micros(20));
    }
    let (seconds, _model) = (began.elapsed().as_secs_f64(), block_on(request).unwrap());
    [seconds, (most - before) as f64, (heap::bytes_held() - before) as f64]
}

pub fn run() {
    fyrox::core::log::Log::set_log_info(false);
    let folder = tempfile::tempdir().unwrap();
    let file = write(folder.path(), "sheet.glb", sheet());
    let measure =
        |which: usize| alternate(|| load(&file, true)[which], || load(&file, false)[which]);
    row("500,000-triangle .glb / Fyrox's loader: time", measure(0), (1e3, "ms"), Some(1.2));
    report_sizes("The same: most memory while loading", measure(1), 1.2);
    report_sizes("The same: memory afterwards", measure(2), 1.2);
}
