//! The level that vehicles are tested on: a Fyrox terrain of rolling hills.

use crate::{
    Result,
    draft::{Forge, ORIGIN},
};
use fulcrum_protocol::prelude::*;
use fyrox::scene::{
    base::BaseBuilder,
    collider::{ColliderShape, GeometrySource},
    terrain::{Terrain, TerrainBuilder},
};

/// It is 256 m square about the origin, with slopes of up to 13°.
pub fn write(forge: &mut Forge) -> Result {
    forge.scene("../tests/fixtures/hills.rgs", |draft, root| {
        draft.scene.set_skybox(None);
        let body = draft.body(root, "Hills", RigidBodyType::Static);
        let builder = TerrainBuilder::new(BaseBuilder::new())
            .with_width_chunks(0..1)
            .with_length_chunks(0..1)
            .with_chunk_size(Vector2::repeat(256.0));
        let terrain = draft.add(
            body,
            "Terrain",
            [-128.0, 0.0, -128.0],
            builder
                .with_height_map_size(Vector2::repeat(67))
                .with_mask_size(Vector2::repeat(2))
                .build_node(),
        );
        draft.scene.graph.try_get_mut_of_type::<Terrain>(terrain)?.for_each_height_map_pixel(
            |height, place| {
                *height =
                    2.5 * ((place.x - 128.0) / 16.0).sin() + 2.5 * ((place.y - 128.0) / 16.0).sin();
            },
        );
        draft.collider(body, ORIGIN, ColliderShape::heightfield(GeometrySource(terrain)), 0.0);
        Ok(())
    })
}
