//! The eyes' cameras in a scene, and the camera that they stand in for.

use fulcrum_input::EYE_HEIGHT;
use fulcrum_protocol::{PlaySpace, prelude::*};
use fyrox::scene::{
    Scene, SceneContainer,
    base::BaseBuilder,
    camera::{Camera, CameraBuilder, Exposure},
};

pub(crate) struct Cameras {
    pub scene: Handle<Scene>,
    pub replaced: Handle<Camera>,
    pub eyes: [Handle<Camera>; 2],
}

fn player_in(graph: &Graph) -> Option<PlaySpace> {
    graph
        .linear_iter()
        .find_map(|node| node.try_get_script_component::<PlaySpace>())
        .filter(|space| graph.is_valid_handle(space.node))
        .copied()
}

impl Cameras {
    pub fn add(scenes: &mut SceneContainer) -> Option<Self> {
        scenes.pair_iter_mut().filter(|(_, scene)| *scene.enabled).find_map(
            |(scene, Scene { graph, .. })| {
                let players = player_in(graph)
                    .and_then(|space| graph.try_get_of_type::<Camera>(space.camera).ok());
                let draws_window = |camera: &&Camera| {
                    camera.is_enabled()
                        && camera.is_globally_enabled()
                        && camera.render_target().is_none()
                };
                let camera = players.or_else(|| {
                    graph.linear_iter().filter_map(|node| node.cast::<Camera>()).find(draws_window)
                })?;
                let replaced = camera.handle().transmute();
                let exposure = match camera.exposure() {
                    // Each eye would adapt by itself.
                    Exposure::Auto { .. } => Exposure::default(),
                    manual => manual,
                };
                let mut eye =
                    CameraBuilder::new(BaseBuilder::new()).with_exposure(exposure).build_camera();
                eye.set_environment(camera.environment_map());
                eye.set_color_grading_lut(camera.color_grading_lut());
                eye.set_color_grading_enabled(camera.color_grading_enabled());
                *eye.render_mask = *camera.render_mask;
                let mut eyes: [Handle<Camera>; 2] =
                    [(); 2].map(|()| graph.add_node(Node::new(eye.clone())).transmute());
                // The engine draws cameras in the order of their handles.
                eyes.sort_by_key(|camera| camera.index());
                for (camera, name) in eyes.into_iter().zip(["Left eye", "Right eye"]) {
                    graph[camera].set_name(name);
                }
                Some(Self { scene, replaced, eyes })
            },
        )
    }

    /// Gives the scene its own camera back.
    pub fn remove(self, scenes: &mut SceneContainer) {
        let Ok(Scene { graph, .. }) = scenes.try_get_mut(self.scene) else { return };
        if let Ok(camera) = graph.try_get_mut(self.replaced) {
            camera.set_enabled(true);
        }
        for camera in self.eyes {
            if graph.is_valid_handle(camera) {
                graph.remove_node(camera);
            }
        }
    }

    pub fn exist(&self, scenes: &SceneContainer) -> bool {
        let all = [self.replaced, self.eyes[0], self.eyes[1]];
        scenes.try_get(self.scene).is_ok_and(|scene| {
            *scene.enabled && all.iter().all(|&camera| scene.graph.is_valid_handle(camera))
        })
    }

    /// The player's play space. Without one, it is level, and under the scene's own camera.
    pub fn play_space(&self, graph: &Graph) -> Isometry3<f32> {
        let player =
            player_in(graph).filter(|space| space.camera == self.replaced.to_base::<Node>());
        let node = &graph[player.map_or(self.replaced.to_base(), |space| space.node)];
        let heading = node.side_vector();
        let floor =
            node.global_position() - Vector3::y() * if player.is_some() { 0.0 } else { EYE_HEIGHT };
        Isometry3::new(floor, Vector3::y() * (-heading.z).atan2(heading.x))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_eyes_have_one_fixed_exposure() {
        let adapting = Exposure::Auto { min_luminance: 0.1, max_luminance: 9.0 };
        for (own, wanted) in [(adapting, 1.0), (Exposure::Manual(2.0), 2.0)] {
            let (mut engine, mut scene) =
                (fyrox::engine::executor::Executor::new(None), Scene::new());
            CameraBuilder::new(BaseBuilder::new()).with_exposure(own).build(&mut scene.graph);
            let scene = engine.scenes.add(scene);
            let eyes = Cameras::add(&mut engine.scenes).unwrap().eyes;
            let exposures = eyes.map(|eye| engine.scenes[scene].graph[eye].exposure());
            assert_eq!(exposures, [Exposure::Manual(wanted); 2]);
        }
    }
}
