//! A clear afternoon: the sky, the sun and the light that fills the shadows.

use crate::{
    Result,
    draft::{Draft, Forge},
};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::color::Color,
    scene::{
        EnvironmentLightingSource,
        base::BaseBuilder,
        light::{
            BaseLightBuilder,
            directional::{CsmOptions, DirectionalLightBuilder, FrustumSplitOptions},
        },
        skybox::SkyBoxBuilder,
    },
};
use std::io::Cursor;

const SIZE: u32 = 128;

fn colour(direction: Vector3<f32>) -> image::Rgb<u8> {
    let (horizon, zenith) = (Vector3::new(196.0, 204.0, 208.0), Vector3::new(58.0, 108.0, 176.0));
    image::Rgb(
        horizon
            .lerp(&zenith, direction.normalize().y.max(0.0).powf(0.55))
            .map(|channel: f32| channel as u8)
            .into(),
    )
}

pub fn write(forge: &mut Forge) -> Result {
    type Direction = fn(f32, f32) -> Vector3<f32>;
    let faces: [(&str, Direction); 3] = [
        ("side", |x, y| Vector3::new(x, -y, 1.0)),
        ("top", |x, y| Vector3::new(x, 1.0, y)),
        ("bottom", |_, _| -Vector3::y()),
    ];
    for (name, direction) in faces {
        let across = |pixel: u32| (pixel as f32 + 0.5) / SIZE as f32 * 2.0 - 1.0;
        let mut bytes = Cursor::new(Vec::new());
        image::RgbImage::from_fn(SIZE, SIZE, |x, y| colour(direction(across(x), across(y))))
            .write_to(&mut bytes, image::ImageFormat::Png)?;
        forge.write(&format!("textures/sky_{name}.png"), bytes.get_ref())?;
    }
    Ok(())
}

pub fn add_daylight(draft: &mut Draft, root: Handle<Node>) -> Result {
    let face = |name| draft.forge.load(&format!("textures/sky_{name}.png"));
    let sky = SkyBoxBuilder::from_texture(&face("side")?)
        .with_top(face("top")?)
        .with_bottom(face("bottom")?);
    draft.scene.set_skybox(Some(sky.build().map_err(|cause| format!("the sky: {cause:?}"))?));
    let options = &mut *draft.scene.rendering_options;
    (options.environment_lighting_source, options.ambient_lighting_color) =
        (EnvironmentLightingSource::AmbientColor, Color::opaque(150, 160, 178));

    let mut shadows = CsmOptions::default();
    shadows.split_options = FrustumSplitOptions::Absolute { far_planes: [4.0, 14.0, 50.0] };
    let light = BaseLightBuilder::new(BaseBuilder::new())
        .with_color(Color::opaque(255, 244, 224))
        .with_intensity(2.2)
        .with_scatter_enabled(false);
    let sun = draft.add(
        root,
        "Sun",
        [0.0, 8.0, 0.0],
        DirectionalLightBuilder::new(light).with_csm_options(shadows).build_node(),
    );
    draft.turn(sun, [-42.0, 28.0, 0.0]);
    Ok(())
}
