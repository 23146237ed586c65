//! The one material of all the shipped models. Sharing it lets a level's scenery be drawn in a few calls.

use crate::shader::surfaces_shader;
use fyrox::{
    asset::manager::ResourceManager,
    core::{parking_lot::Mutex, uuid::Uuid},
    material::{Material, MaterialResource},
    resource::texture::Texture,
};
use serde_json::Value;
use std::collections::HashMap;

const BINDINGS: [&str; 2] = ["diffuseTexture", "tileTexture"];

pub(crate) struct Surfaces {
    resources: ResourceManager,
    made: Mutex<HashMap<[Uuid; 2], MaterialResource>>,
}

impl Surfaces {
    pub fn new(resources: ResourceManager) -> Self {
        Self { resources, made: Mutex::default() }
    }

    /// `ids` lists the textures' UUIDs. None if it does not, or if the project lacks one of them.
    pub fn material(&self, ids: &Value) -> Option<MaterialResource> {
        let ids = ids.as_array()?.iter().map(|id| id.as_str()?.parse().ok());
        let ids: [Uuid; 2] = ids.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let mut made = self.made.lock();
        if let Some(material) = made.get(&ids) {
            return Some(material.clone());
        }
        let mut material = Material::from_shader(surfaces_shader(false));
        for (binding, id) in BINDINGS.into_iter().zip(ids) {
            let path = self.resources.state().uuid_to_resource_path(id)?;
            material.bind(binding, self.resources.try_request::<Texture>(path)?);
        }
        Some(made.entry(ids).or_insert(MaterialResource::new_embedded(material)).clone())
    }
}
