//! What the editor needs to know of a script to offer it in its palette, and to place it.

use super::rig::Rig;
use crate::prelude::*;
use fyrox::scene::mesh::surface::Surface;

/// A script's part in the editor. Tools ask a new script for the palette, and a placed one for the rest.
#[derive(Default)]
#[non_exhaustive]
pub struct Description {
    /// Its entries in the palette, which is the Fulcrum group of the Create menu.
    pub palette: Vec<Entry>,
    /// How a designer's own model is made into it.
    pub conversion: Option<Conversion>,
    /// If its node's children are the points of a route: the prefab that each is made of.
    pub point_prefab: Option<&'static str>,
    /// The name of the setting that takes such a route, if it follows one.
    pub route_setting: Option<&'static str>,
    /// Nodes that move on its body, as wheels do, and so are left out of the body's collider.
    pub moving_parts: Vec<Handle<Node>>,
    /// What it makes for itself in play, and the editor should show.
    pub face: Option<Face>,
}

impl Description {
    /// Lists prefabs of `data/prefabs`, by their files' stems, in a group of the palette.
    pub fn prefabs(&mut self, group: &'static str, stems: &[&'static str]) {
        self.palette.extend(stems.iter().map(|&stem| Entry {
            group,
            prefab: Some(stem),
            is_hung: false,
        }));
    }

    /// As [`prefabs`](Self::prefabs), for those that hang on their origin, and so are put above the ground.
    pub fn hung_prefabs(&mut self, group: &'static str, stems: &[&'static str]) {
        self.palette.extend(stems.iter().map(|&stem| Entry {
            group,
            prefab: Some(stem),
            is_hung: true,
        }));
    }

    /// Lists the script itself, on a node of its own, in a group of the palette.
    pub fn bare_node(&mut self, group: &'static str) {
        self.palette.push(Entry { group, prefab: None, is_hung: true });
    }

    /// Lists it under "Make the selection". `build` returns the node that the model is to be below.
    /// With `is_body`, the rig's root is a rigid body.
    pub fn convert(
        &mut self,
        label: &'static str,
        is_body: bool,
        build: fn(&mut Rig) -> Handle<Node>,
    ) {
        self.conversion = Some(Conversion { label, is_body, takes_bodies: false, build });
    }
}

/// One item of the palette.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The submenu that it is in.
    pub group: &'static str,
    /// The stem of its prefab's file. None stands for the script on a node of its own.
    pub prefab: Option<&'static str>,
    /// Whether it is put above the ground.
    pub is_hung: bool,
}

/// One item of "Make the selection".
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// Its text in the menu, such as "A lever".
    pub label: &'static str,
    /// Whether the rig's root is a rigid body.
    pub is_body: bool,
    /// Whether the model may have rigid bodies already.
    pub takes_bodies: bool,
    /// Builds the nodes, and returns the one that the model is to be below.
    pub build: fn(&mut Rig) -> Handle<Node>,
}

/// A surface in a node's own space, such as a sign's lettering.
pub struct Face {
    /// It is painted again only when this changes.
    pub key: String,
    /// Makes it.
    pub paint: Box<dyn Fn() -> Option<Surface>>,
}
