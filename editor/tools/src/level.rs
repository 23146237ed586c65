//! The level that is open, as the tools need it.

use crate::outcome::{NO_LEVEL, Outcome};
use fulcrum_bodies::lineage;
use fulcrum_protocol::{Outline, Outlined, prelude::*};
use fyrox::{core::futures::executor::block_on, resource::model::Model};
use fyrox::{core::math::ray::Ray, scene::mesh::Mesh};
use fyroxed_base::{
    Editor,
    camera::{PickMethod, PickingOptions},
    scene::GameScene,
};
use std::path::Path;

/// Pixels by which a click may miss a point.
pub const CLICK_RADIUS: f32 = 14.0;

pub struct Level<'a> {
    pub graph: &'a Graph,
    /// The editor's own nodes are not below this.
    pub root: Handle<Node>,
    pub selected: &'a [Handle<Node>],
    pub open: &'a GameScene,
}

pub fn outline(node: &Node) -> Option<&dyn Outline> {
    node.scripts().find_map(Outlined::of)
}

impl<'a> Level<'a> {
    /// None while no scene is open, or a user interface is.
    pub fn of(editor: &'a Editor) -> Option<Self> {
        let entry = editor.scenes.current_scene_entry_ref();
        let open = entry.controller.downcast_ref::<GameScene>()?;
        let selected = entry.selection.as_graph().map_or(&[][..], |selection| selection.nodes());
        let graph = &editor.engine.scenes[open.scene].graph;
        Some(Self { graph, root: open.scene_content_root, selected, open })
    }

    pub fn nodes(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.graph.traverse_iter(self.root).map(|(_, node)| node)
    }

    /// The nearest node, at or above the first that is selected, that is `wanted`.
    pub fn selected(&self, wanted: impl Fn(&Node) -> bool) -> Option<&'a Node> {
        lineage(self.graph, *self.selected.first()?).find(|node| wanted(node))
    }

    pub fn view_size(&self) -> Vector2<f32> {
        self.open.camera_controller.screen_size
    }

    pub fn ray(&self, pixel: Vector2<f32>) -> Ray {
        let ray = self.graph[self.open.camera_controller.camera].make_ray(pixel, self.view_size());
        Ray::new(ray.origin, ray.dir.normalize())
    }

    /// Where a point is in the view, unless it is behind the camera.
    pub fn pixel(&self, point: Point3<f32>) -> Option<Vector2<f32>> {
        self.graph[self.open.camera_controller.camera].project(point.coords, self.view_size())
    }

    /// Metres that one pixel covers at `point`.
    pub fn pixel_size(&self, point: Point3<f32>) -> f32 {
        let up = self.graph[self.open.camera_controller.camera].up_vector().normalize();
        let pixels =
            self.pixel(point).zip(self.pixel(point + up * 0.01)).map(|(a, b)| (a - b).norm());
        0.01 / pixels.unwrap_or(1.0).max(1e-3)
    }

    /// A name like `name` that no node has yet, so that playtests and problems can tell them apart.
    pub fn free_name(&self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name} {number}"));
        let mut names = [name.to_owned()].into_iter().chain(numbered);
        names.find(|name| self.nodes().all(|node| node.name() != name)).unwrap_or_default()
    }
}

pub fn graph_mut(editor: &mut Editor) -> Option<&mut Graph> {
    let scene = Level::of(editor)?.open.scene;
    Some(&mut editor.engine.scenes[scene].graph)
}

/// The mesh that is seen at a pixel, and the point on it. With `scenery_only`, mechanisms are looked through.
pub fn mesh_at(
    editor: &mut Editor,
    pixel: Vector2<f32>,
    scenery_only: bool,
) -> Option<(Handle<Node>, Vector3<f32>)> {
    let open = editor.scenes.current_scene_entry_mut().controller.downcast_mut::<GameScene>()?;
    let graph = &editor.engine.scenes[open.scene].graph;
    let is_mechanism = |node| lineage(graph, node).any(|node| node.script_count() > 0);
    let options = PickingOptions {
        cursor_pos: pixel,
        editor_only: false,
        filter: Some(&mut |handle, node| {
            // Left to itself, the editor picks the root of a prefab before any mesh in it.
            graph.has_component::<Mesh>(handle)
                && node.global_visibility()
                && !(scenery_only && is_mechanism(handle))
        }),
        ignore_back_faces: true,
        use_picking_loop: false,
        method: PickMethod::PRECISE_HULL_RAY_TEST,
        settings: &editor.settings.selection,
    };
    open.camera_controller.pick(graph, options).map(|hit| (hit.node, hit.position))
}

/// Where a thing that is put at a pixel stands: on the scenery there, or else at height 0.
pub fn ground_at(editor: &mut Editor, pixel: Vector2<f32>) -> Option<Vector3<f32>> {
    const FURTHEST: f32 = 300.0;
    let ray = Level::of(editor)?.ray(pixel);
    let to_plane =
        Some(-ray.origin.y / ray.dir.y).filter(|metres| (0.0..FURTHEST).contains(metres));
    let point = mesh_at(editor, pixel, true)
        .map(|(_, point)| point)
        .or(to_plane.map(|metres| ray.get_point(metres)))?;
    Some(point.map(|metres| (metres * 1000.0).round() / 1000.0))
}

/// Makes an instance of a prefab, as a child of the graph's root.
pub fn instantiate(editor: &mut Editor, file: &Path) -> Outcome<Handle<Node>> {
    let prefab = block_on(editor.engine.resource_manager.request::<Model>(file))
        .map_err(|cause| format!("{}: {cause}", file.display()))?;
    let scene = Level::of(editor).ok_or(NO_LEVEL)?.open.scene;
    Ok(fulcrum_models::instantiate(&prefab, &mut editor.engine.scenes[scene]))
}

/// A script that does nothing.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "5c1d8e27-93ab-4d60-b7f4-0a6e3d2c9f18")]
pub struct Blank;

impl ScriptTrait for Blank {}
