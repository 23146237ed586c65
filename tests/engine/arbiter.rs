//! Who moves the player, how the world knows the player, and what a carried thing collides with.

use crate::{
    playtest::{V3, assert_near, v},
    stage,
};
use fulcrum_input::{Control, Input, Key};
use fulcrum_protocol::{
    Award, CARRIED, Grasp, Hand, Priority, Received, Side, Step, Wire, prelude::*,
};
use fulcrum_wiring::{Any, Zone};
use fyrox::scene::{
    Scene,
    base::BaseBuilder,
    collider::{BitMask, ColliderBuilder, InteractionGroups},
    pivot::PivotBuilder,
};

/// A game's own way of moving, as a plain script: it lifts the player at 3 m/s from step 60 to 89.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a90c4e17-58d2-4b6f-bc31-7e05d2f8a964")]
struct Winch {
    priority: i32,
    steps: u32,
    handed: Vec<V3>,
}

impl ScriptTrait for Winch {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<Award>(ctx.handle);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let body = ctx.scene.graph[ctx.handle].parent();
        if (60..90).contains(&self.steps) {
            Step::of(ctx).bid(body, Priority(self.priority));
        }
        self.steps += 1;
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if let Some(award) = message.downcast_ref::<Award>() {
            self.handed.extend(award.is_handed_over.then_some(award.velocity));
            let body = ctx.scene.graph[award.body].as_rigid_body_mut();
            body.set_lin_vel(v(0.0, 3.0, 0.0));
            body.set_gravity_scale(0.0);
        }
        Ok(())
    }
}

/// The player's height at each step, and the velocities that the winch was handed.
fn winched(priority: i32, flies: bool) -> (Vec<f32>, Vec<V3>) {
    let (mut engine, mut scene, input) = (stage::engine(), Scene::new(), Input::default());
    fulcrum::add_plugins(&mut engine, &input);
    stage::spawn(&engine, &mut scene, "apron", [0.0; 3]);
    let player = stage::spawn(&engine, &mut scene, "player", [0.0; 3]);
    let winch = BaseBuilder::new().with_script(Winch { priority, ..Winch::default() });
    let winch: Handle<Node> = PivotBuilder::new(winch).build(&mut scene.graph).to_base();
    scene.graph.link_nodes(winch, player);
    let seen = stage::run(engine, scene, 180, move |step, Scene { graph, .. }, _| {
        if step == 10 {
            input.lock().set(Control::Key(if flies { Key::F } else { Key::W }), 1.0);
        }
        (
            graph[player].global_position().y,
            graph.try_get_script_of::<Winch>(winch).unwrap().handed.clone(),
        )
    });
    (seen.iter().map(|it| it.0).collect(), seen[180].1.clone())
}

#[test]
fn the_highest_bid_has_the_body_and_velocity_is_handed_on_both_ways() {
    let (heights, handed) = winched(Priority::WALK.0 + 1, false);
    assert_eq!(handed.len(), 1);
    assert_near(handed[0].z, 2.2, 0.01);
    assert_near(heights[90] - heights[60], 1.5, 0.01);
    // Let go at 3 m/s, it rises by v² / 2g more, and falls back.
    let top = heights.iter().copied().reduce(f32::max).unwrap();
    assert_near(top - heights[90], 9.0 / (2.0 * 9.81), 0.04);
    assert_near(heights[180], heights[60], 0.01);

    for (priority, flies, wins) in [(-1, false, false), (50, true, false), (101, true, true)] {
        let (heights, handed) = winched(priority, flies);
        assert_eq!((heights[90] > 1.0, !handed.is_empty()), (wins, wins), "{priority}");
    }
}

#[test]
fn a_zone_knows_the_player_by_a_component_whatever_the_collision_groups() {
    for (prefab, filter, wanted) in [("crate", !CARRIED.0, 0.0), ("player", 0xff, 1.0)] {
        let (mut engine, mut scene) = (stage::engine(), Scene::new());
        fulcrum::add_plugins(&mut engine, &Input::default());
        let body = stage::spawn(&engine, &mut scene, prefab, [0.0; 3]);
        let graph = &mut scene.graph;
        for collider in graph.traverse_handle_iter(body).collect::<Vec<_>>() {
            if let Some(collider) = graph[collider].cast_mut::<fyrox::scene::collider::Collider>() {
                collider.set_collision_groups(InteractionGroups::new(
                    BitMask(u32::MAX),
                    BitMask(filter),
                ));
            }
        }
        let target = PivotBuilder::new(BaseBuilder::new().with_script(Any::default()))
            .build(graph)
            .to_base();
        let mut zone = Zone::default();
        *zone.targets = vec![Wire { target, input: String::new() }];
        PivotBuilder::new(BaseBuilder::new().with_script(zone)).build(graph);
        let seen = stage::run(engine, scene, 5, move |_, Scene { graph, .. }, _| {
            graph[target].scripts().flat_map(Received::all).find_map(|wire| wire.value)
        });
        assert_eq!(seen[5], Some(wanted), "{prefab}");
    }
}

/// A hand at the origin that is closed from step 5 to 19.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "27f8d1c6-0b94-4a73-85ce-d1a6394be702")]
struct Fist {
    steps: u32,
    #[visit(skip)]
    #[reflect(hidden)]
    grasp: Grasp,
}

impl ScriptTrait for Fist {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<fulcrum_protocol::Feedback>(ctx.handle);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let hand = Hand::new(ctx.handle, Side::Right, Isometry3::identity());
        self.grasp.update(&Step::of(ctx), hand, (5..20).contains(&self.steps).into());
        self.steps += 1;
        Ok(())
    }
}

#[test]
fn each_collider_of_a_carried_thing_gets_its_own_groups_back() {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    engine.add_plugin(fulcrum_bodies::BodiesPlugin::default());
    engine.add_plugin(fulcrum_carrying::CarryingPlugin);
    engine.add_plugin(fulcrum_player::PlayerPlugin::default());
    let graph = &mut scene.graph;
    let thing = stage::block(graph, [0.0; 3], Some(1.0));
    graph[thing].add_script(fulcrum_carrying::Carryable::default());
    let colliders = [0b10, 0b100].map(|bits| {
        let groups = InteractionGroups::new(BitMask(bits), BitMask(u32::MAX));
        let collider =
            ColliderBuilder::new(BaseBuilder::new()).with_collision_groups(groups).build(graph);
        graph.link_nodes(collider, thing);
        collider
    });
    PivotBuilder::new(BaseBuilder::new().with_script(Fist::default())).build(graph);
    let seen = stage::run(engine, scene, 25, move |_, Scene { graph, .. }, _| {
        colliders.map(|collider| graph[collider].collision_groups().memberships.0)
    });
    assert_eq!([seen[15], seen[25]], [[CARRIED.0; 2], [0b10, 0b100]]);
}
