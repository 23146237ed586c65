//! Builds a graph from an FBX file. The engine's importer makes the nodes, meshes and animation, as
//! saved levels expect. The unit, the axes and the materials are read here.

mod document;
mod materials;

use crate::{
    fault::{Fault, Limit, Result, damaged, quote},
    files::Files,
    io::Overlay,
    notes::Notes,
};
use document::{Document, number};
use draco_io::{FbxDecodeLimits, FbxReadOptions, FbxReader};
use fyrox::{
    asset::{io::ResourceIo, manager::ResourceManager},
    core::{SafeLock, algebra::Matrix3, parking_lot::Mutex},
    resource::fbx::{error::FbxError, load_to_scene},
    scene::Scene,
};
use std::{io::Cursor, path::Path, sync::Arc};

const OLDEST_VERSION: u32 = 7000;

pub(crate) fn import(
    files: &Files,
    io: &Arc<dyn ResourceIo>,
    resources: &ResourceManager,
    scene: &mut Scene,
    notes: &mut Notes,
) -> Result<()> {
    let mut file = files.read_model()?;
    if file.starts_with("\u{feff}".as_bytes()) {
        file.drain(..3);
    }
    let options = FbxReadOptions::default()
        .with_limits(FbxDecodeLimits::default().with_max_blob_bytes(1 << 30));
    let mut reader = FbxReader::new_with_options(Cursor::new(&file), options).map_err(refusal)?;
    if reader.version() < OLDEST_VERSION {
        return Err(Fault("it is FBX 6, which is too old. Export it as FBX 2011 or later.".into()));
    }
    let records = reader.read_nodes().map_err(refusal)?;
    let document = Document::new(&records);
    Limit::NODES.check(document.objects("Model").count() as u64)?;
    Limit::DEPTH.check(document.depth())?;
    Limit::TRIANGLES.check(document.triangles())?;
    let materials = materials::read(&document, files, notes)?;
    notes.to_metres = to_metres(&document).filter(|&matrix| matrix != Matrix3::identity());

    hide_textures(&mut file);
    let file = Mutex::new(Some(file));
    let io = Overlay { inner: io.clone(), read: move |_: &Path| file.safe_lock().take() };
    let options = Default::default();
    pollster::block_on(load_to_scene(scene, resources.clone(), &io, files.model, &options))
        .map_err(unreadable)?;
    materials::assign(&document, &materials, &mut scene.graph);
    Ok(())
}

/// The engine also fails on some sound files.
fn unreadable(cause: FbxError) -> Fault {
    if matches!(cause, FbxError::Io(_)) {
        return damaged("it ends early");
    }
    Fault(format!("Fyrox cannot read this kind of FBX ({}). Export it as glTF.", quote(cause)))
}

fn refusal(cause: std::io::Error) -> Fault {
    match cause.kind() {
        std::io::ErrorKind::OutOfMemory => Fault(format!(
            "it is too large ({cause}). Simplify it, or split it into several files."
        )),
        _ => damaged(cause),
    }
}

/// The engine would look for them in every folder above the model, and panics on one that it cannot
/// decode. It skips a texture that has no record of this name.
fn hide_textures(file: &mut [u8]) {
    for at in memchr::memmem::find_iter(file, "RelativeFilename").collect::<Vec<_>>() {
        file[at] = b'_';
    }
}

/// None for a file that states no unit or axes, or that states impossible ones.
fn to_metres(document: &Document) -> Option<Matrix3<f32>> {
    let settings = document.section("GlobalSettings")?;
    let mut matrix = Matrix3::zeros();
    for (row, name) in ["CoordAxis", "UpAxis", "FrontAxis"].into_iter().enumerate() {
        let column = number(settings, name).map_or(row, |axis| axis as usize);
        *matrix.get_mut((row, column))? =
            number(settings, &format!("{name}Sign")).unwrap_or(1.0).signum();
    }
    // The factor is centimetres in a unit.
    let matrix = matrix * (number(settings, "UnitScaleFactor").unwrap_or(100.0) / 100.0).abs();
    Some(matrix).filter(|matrix| matrix.determinant().is_normal())
}
