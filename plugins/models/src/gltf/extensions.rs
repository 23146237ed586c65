//! Which extensions are read, and what is said of the rest.

use super::schema::Document;
use crate::{
    fault::{Fault, Result, quote},
    notes::Notes,
};

const READ: [&str; 11] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// The export setting that leaves an extension out.
fn remedy(extension: &str) -> &'static str {
    match extension {
        "KHR_materials_pbrSpecularGlossiness" => "with metallic-roughness materials",
        "KHR_materials_variants" => "with material variants turned off",
        "KHR_animation_pointer" => "with animation pointers turned off",
        _ if extension.contains("_texture_") => "with its images as PNG, JPEG, WebP or KTX2",
        _ if extension.contains("_materials_") => "with plain metallic-roughness materials",
        _ if extension.contains("_lights_") => "with punctual lights only, or with none",
        _ if extension.contains("compression") => "with Draco, meshopt or no compression",
        _ => "with that extension turned off",
    }
}

pub(super) fn check(document: &Document, notes: &mut Notes) -> Result<()> {
    let is_unknown = |name: &&String| !READ.contains(&name.as_str());
    if let Some(name) = document.extensions_required.iter().find(is_unknown) {
        let (remedy, name) = (remedy(name), quote(name));
        return Err(Fault(format!("it requires {name}, which is not read. Export it {remedy}.")));
    }
    let ignored: Vec<_> = document.extensions_used.iter().filter(is_unknown).cloned().collect();
    if !ignored.is_empty() {
        notes.warn(format!(
            "it is shown without {}, which is optional and is not read.",
            quote(ignored.join(", "))
        ));
    }
    Ok(())
}
