//! What `check` says of a model.

use fyrox::{engine::executor::Executor, scene::Scene};
use std::path::Path;

/// Metres. Few things that a level is made of have their longest side outside this.
const LIKELY_SIZES: [f32; 2] = [0.02, 30.0];

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Its size and contents, and then any warnings.
pub(super) fn describe(file: &Path) -> Result<Vec<String>, String> {
    let (mut engine, mut assets, mut scene) = (Executor::new(None), crate::assets(), Scene::new());
    let path = assets.find(Path::new(""), file);
    let path = path.ok_or_else(|| format!("there is no file '{}' here.", file.display()))?;
    assets.install(&mut engine);
    engine.add_plugin(fulcrum_models::ModelsPlugin::default());
    let model = fulcrum_assets::load_model(&engine.resource_manager, &path)
        .map_err(|cause| format!("{}: {cause}", file.display()))?;
    let root = fulcrum_models::instantiate(&model, &mut scene);
    let drawn = fulcrum_models::drawn(&scene.graph, root);
    let size = drawn.corners.map(|[low, high]| high - low).unwrap_or_default();
    let summary = format!(
        "{:.3} m wide, {:.3} m high and {:.3} m deep, with {}, {} and {}",
        size.x,
        size.y,
        size.z,
        counted(drawn.triangles, "triangle"),
        counted(drawn.materials, "material"),
        counted(drawn.textures, "texture"),
    );
    let mut warnings = fulcrum_models::warnings(&model);
    warnings.extend(match size.max() {
        _ if drawn.triangles == 0 => Some("nothing in it is drawn. Export it with its meshes.".into()),
        longest if longest > LIKELY_SIZES[1] => Some(format!(
            "it is {longest:.0} m long, which looks like a wrong unit. If it was modelled in centimetres or millimetres, export it with a scale of 0.01 or 0.001."
        )),
        longest if longest < LIKELY_SIZES[0] => Some(format!(
            "it is only {:.2} mm long, which looks like a wrong unit. If it should be larger, export it in metres, with a scale of 1.",
            longest * 1000.0
        )),
        _ => None,
    });
    Ok([summary]
        .into_iter()
        .chain(warnings.iter().map(|text| format!("warning: {text}")))
        .collect())
}
