//! A Fyrox game with a player of its own, which works a Fulcrum lever through a `Grabber`.
//!
//! Run it with `cargo run --release --example own_player`. Move the mouse to look, and drag the lever.

use fulcrum_lever::Lever;
use fulcrum_player::Grabber;
use fulcrum_protocol::{Wire, prelude::*};
use fyrox::{
    engine::executor::Executor,
    event::{DeviceEvent, Event},
    event_loop::EventLoop,
    resource::model::ModelResourceExtension,
    scene::{Scene, base::BaseBuilder, camera::CameraBuilder, pivot::PivotBuilder},
};
use std::error::Error;

/// The game's own player: a camera that looks about, unless the mouse is working a handle.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "ab6cada3-5851-4bc0-a21d-2103875cfcfc")]
struct Look {
    yaw: f32,
}

impl ScriptTrait for Look {
    fn on_os_event(&mut self, event: &Event<()>, ctx: &mut ScriptContext) -> GameResult {
        let camera = &mut ctx.scene.graph[ctx.handle];
        if let Event::DeviceEvent { event: DeviceEvent::MouseMotion { delta }, .. } = event
            && !camera.try_get_script().is_some_and(Grabber::is_dragging)
        {
            self.yaw -= delta.0 as f32 * 0.002;
            camera.set_rotation_y(self.yaw);
        }
        Ok(())
    }
}

/// The game's own script at the end of a wire.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "fecfd97f-92e3-4a72-9971-91481bc91e18")]
struct Report;

impl ScriptTrait for Report {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<fulcrum_protocol::Signal>(ctx.handle);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        _: &mut ScriptMessageContext,
    ) -> GameResult {
        if let Some(signal) = message.downcast_ref::<fulcrum_protocol::Signal>() {
            println!("{{\"lever\": {}}}", signal.value);
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut executor = Executor::new(Some(EventLoop::new()?));
    // A game would have the prefab in its own data folder.
    fulcrum::assets().install(&mut executor);
    executor.add_plugin(fulcrum_bodies::BodiesPlugin::default());
    executor.add_plugin(fulcrum_lever::LeverPlugin);

    let mut scene = Scene::new();
    CameraBuilder::new(
        BaseBuilder::new().with_script(Look::default()).with_script(Grabber::default()),
    )
    .build(&mut scene.graph);
    let target =
        PivotBuilder::new(BaseBuilder::new().with_script(Report)).build(&mut scene.graph).to_base();
    let prefab =
        fulcrum_assets::load_model(&executor.resource_manager, "data/prefabs/lever.rgs".as_ref())?;
    let lever = prefab.instantiate_at(
        &mut scene,
        Vector3::new(0.0, -0.42, 1.0),
        UnitQuaternion::identity(),
    );
    scene
        .graph
        .try_get_script_of_mut::<Lever>(lever)?
        .targets
        .push(Wire { target, input: String::new() });
    executor.scenes.add(scene);
    executor.run();
    Ok(())
}
