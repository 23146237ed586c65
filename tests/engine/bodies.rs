//! Rigid bodies keep their true rotation near a half turn, and their true mass.

use crate::{playtest::*, stage};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::algebra::Matrix4,
    scene::{
        collider::{ColliderShape, ConvexPolyhedronShape, GeometrySource},
        mesh::surface::SurfaceData,
    },
};

/// Metres that the ball goes in a step, and so may sink into a wall by.
const ONE_STEP: f32 = 6.0 / 90.0;

/// Where a ball that is fired along +Z at `x` comes to rest against whatever is in its way.
fn stopping_point(test: Playtest, x: f32) -> f32 {
    let test = test.spawn(
        "ball",
        format!("sphere = 0.1, body = 'dynamic', position = [{x}, 0.1, 0], velocity = [0, 0, 6]"),
    );
    test.run(2.0, &["ball.position.z"]).highest([0.0, 2.0], "ball.position.z")
}

#[test]
fn a_wall_at_exactly_a_half_turn_collides_where_it_is_drawn() {
    for rotation in ["[0, 180, 0]", "[180, 0, 0]", "[0, 0, 180]", "[0, -180, 0]"] {
        for x in [-9.0, 9.0] {
            let test = Playtest::default().spawn(
                "wall",
                format!("box = [20, 4, 0.2], position = [0, 1, 4], rotation = {rotation}"),
            );
            assert_near(stopping_point(test, x), 3.8, ONE_STEP);
        }
    }
}

#[test]
fn a_wall_that_is_teleported_to_a_half_turn_collides_there() {
    let test = Playtest::default().spawn("wall", "box = [20, 4, 0.2], position = [0, 1, 40]");
    assert_near(
        stopping_point(
            test.change(0.1, "wall", "position = [0, 1, 4], rotation = [0, 180, 0]"),
            9.0,
        ),
        3.8,
        ONE_STEP,
    );
}

#[test]
fn a_body_that_spins_a_thousand_turns_never_jumps_by_a_degree() {
    // Neither speed divides a turn evenly, so every angle is met.
    for (body, spin) in [("kinematic", v(0.0, 1801.0, 0.0)), ("dynamic", v(1201.0, 0.0, 1343.0))] {
        let test = Playtest::default().spawn(
            "top",
            format!("sphere = 0.5, body = '{body}', position = [4000, 0, 0], spin = {}", xyz(spin)),
        );
        let trace = test.run(200.0, &["top.forward", "top.up"]);
        let step = fyrox::core::algebra::UnitQuaternion::from_scaled_axis(
            spin.map(f32::to_radians) / 90.0,
        );
        for probe in ["top.forward", "top.up"] {
            let worst = trace
                .vectors([0.0, 200.0], probe)
                .windows(2)
                .map(|pair| (step * pair[0] - pair[1]).norm())
                .fold(0.0, f32::max);
            assert!(worst.to_degrees() < 1.0, "a {body} body jumped by {}°", worst.to_degrees());
        }
    }
}

#[test]
fn a_dynamic_body_placed_or_teleported_at_a_half_turn_stays_there() {
    let test = Playtest::default()
        .spawn(
            "placed",
            "box = [1, 1, 1], body = 'dynamic', position = [0, 0.5, 0], rotation = [0, 180, 0]",
        )
        .spawn("moved", "box = [1, 1, 1], body = 'dynamic', position = [3, 0.5, 0]")
        .change(3.0, "moved", "position = [9, 2, 0], rotation = [0, 180, 0]");
    let trace = test.run(6.0, &["placed.forward", "moved.forward", "moved.position"]);
    assert!(
        trace
            .vectors([0.0, 6.0], "placed.forward")
            .iter()
            .all(|forward| (forward + V3::z()).norm() < 0.005)
    );
    assert_close(trace.vector(3.3, "moved.forward"), -V3::z(), 0.002);
    assert_close(trace.vector(6.0, "moved.position"), v(9.0, 0.5, 0.0), 0.02);
}

#[test]
fn a_loose_body_below_a_moving_one_is_not_moved_twice() {
    let test = Playtest::default()
        .spawn(
            "truck",
            "box = [1, 1, 1], body = 'kinematic', position = [5, 1, 0], velocity = [0, 0, 2]",
        )
        .spawn(
            "dropped",
            "box = [0.2, 0.2, 0.2], body = 'dynamic', parent = 'truck', position = [-3, -0.9, 0]",
        );
    assert_close(
        test.run(2.0, &["dropped.position"]).vector(2.0, "dropped.position"),
        v(2.0, 0.1, 0.0),
        0.01,
    );
}

#[test]
fn the_mass_of_a_body_with_a_mesh_collider_is_its_volume_times_its_density_and_is_what_physics_uses()
 {
    for is_convex in [true, false] {
        let (mut engine, mut scene) = (stage::engine(), fyrox::scene::Scene::new());
        engine.add_plugin(fulcrum_bodies::BodiesPlugin::default());
        let block = Matrix4::new_nonuniform_scaling(&v(0.2, 0.4, 0.5)).append_translation(&V3::x());
        let body = stage::solid_mesh(&mut scene.graph, SurfaceData::make_cube(block));
        let [mesh, collider] = *scene.graph[body].children() else { panic!() };
        let collider = scene.graph[collider].as_collider_mut();
        collider.set_density(Some(500.0));
        if is_convex {
            let geometry_source = GeometrySource(mesh);
            collider
                .set_shape(ColliderShape::Polyhedron(ConvexPolyhedronShape { geometry_source }));
        }
        let rigid = scene.graph[body].as_rigid_body_mut();
        rigid.set_body_type(RigidBodyType::Dynamic);
        rigid.set_mass(3.0);
        rigid.set_gravity_scale(0.0);
        let readings = stage::run(engine, scene, 6, move |step, scene, _| {
            let rigid = scene.graph[body].as_rigid_body_mut();
            if step == 3 {
                rigid.apply_impulse(V3::z() * 46.0);
            }
            (rigid.lin_vel().z, fulcrum_bodies::mass(&scene.graph, body).unwrap())
        });
        assert_near(readings[6].1, 0.2 * 0.4 * 0.5 * 500.0 + 3.0, 0.05);
        assert_near(readings[6].0, 46.0 / readings[6].1, 1e-3);
    }
}
