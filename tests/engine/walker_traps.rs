//! Ground and bodies that could trap a walker, or let it do what it should not.

use crate::{playtest::*, walker::stairs};

fn player_at(position: V3) -> Playtest {
    Playtest::default().spawn("player", format!("prefab = 'player', position = {}", xyz(position)))
}

#[test]
fn light_boxes_are_not_pressed_through_a_wall() {
    for (count, sprint) in [(1, false), (1, true), (2, false)] {
        let test = Playtest::new().spawn("wall", "box = [4, 3, 0.1], position = [0, 1.5, 2]");
        let test = (0..count).fold(test, |test, index| {
            test.spawn(
                &format!("box{index}"),
                format!(
                    "box = [1, 0.6, 0.3], position = [0, 0.3, {}], body = 'dynamic'",
                    1.2 - 0.4 * index as f32
                ),
            )
        });
        let trace = test
            .at(0.0, format!("move = [0, 1], sprint = {sprint}"))
            .run(4.0, &["box0.position.z"]);
        assert_near(trace.number(4.0, "box0.position.z"), 1.95 - 0.15, 0.01);
    }
}

#[test]
fn at_rest_in_the_air_against_a_wall_it_falls_freely_and_so_does_one_who_hovered_there() {
    for (test, falls_from) in [
        (player_at(V3::y() * 20.0), 0.0),
        (
            player_at(V3::y() * 20.0)
                .at(0.0, "keys = { f = true }")
                .at(0.1, "keys = { f = false }")
                .at(9.0, "keys = { f = true }"),
            9.0,
        ),
    ] {
        let trace = test
            .spawn("wall", "box = [4, 60, 1], position = [0, 0, 0.746]")
            .run(falls_from + 1.0, &["player.position"]);
        let wanted = V3::y() * (20.0 - GRAVITY / 2.0);
        assert_close(trace.vector(falls_from + 1.0, "player.position"), wanted, 0.15);
    }
}

#[test]
fn it_stops_and_turns_back_in_a_gully() {
    let trace = player_at(v(0.0, 0.3, 0.0))
        .spawn("near", "box = [40, 0.2, 20], position = [0, 8.61, 5.087], rotation = [-60, 0, 0]")
        .spawn("far", "box = [40, 0.2, 20], position = [0, 8.61, -5.087], rotation = [60, 0, 0]")
        .at(1.0, "move = [1, 0]")
        .at(1.5, "move = [0, 0]")
        .at(2.5, "move = [-1, 0]")
        .run(3.0, &["player.velocity.x"]);
    for (time, speed) in [(1.4, -2.2), (2.0, 0.0), (3.0, 2.2)] {
        assert_near(trace.number(time, "player.velocity.x"), speed, 0.05);
    }
}

#[test]
fn it_gets_out_of_a_crack_and_up_narrow_stairs() {
    let crack = player_at(v(0.0, 2.0, 0.0))
        .spawn("near", "box = [4, 2, 2], position = [0, 1, 0]")
        .spawn("far", "box = [4, 2, 20], position = [0, 1, 11.4]")
        .at(0.0, "move = [0, 0.3]");
    for (test, top) in
        [(crack, 2.0), (stairs(Playtest::new(), 0.3, 0.2, 6).at(0.0, "move = [0, 1]"), 1.8)]
    {
        let end = test.run(7.0, &["player.position"]).vector(7.0, "player.position");
        assert!(end.z > 2.5 && (end.y - top).abs() < 0.01, "{end:?}");
    }
}

#[test]
fn a_run_up_adds_no_height_on_a_steep_bank() {
    for degrees in [50.0f32, 60.0, 75.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let centre = xyz(v(0.0, 4.0 * sin - 0.1 * cos, 2.0 + 4.0 * cos + 0.1 * sin));
        let trace = Playtest::new()
            .spawn(
                "bank",
                format!("box = [8, 0.2, 10], position = {centre}, rotation = [-{degrees}, 0, 0]"),
            )
            .at(0.0, "move = [0, 1], sprint = true")
            .at(0.35, "jump = true")
            .run(2.0, &["player.position.y"]);
        assert_near(trace.highest([0.0, 2.0], "player.position.y"), 0.5, 0.03);
    }
}

#[test]
fn hopping_at_a_heavy_box_does_not_move_it() {
    let test = Playtest::new()
        .spawn("box", "box = [1, 1, 1], position = [0, 0.5, 1.5], body = 'dynamic', mass = 60")
        .at(0.0, "move = [0, 1], sprint = true");
    let test = (1..50).fold(test, |test, tenth| {
        test.at(tenth as f32 / 10.0, format!("jump = {}", tenth % 2 == 1))
    });
    assert_near(test.run(5.0, &["box.position.z"]).number(5.0, "box.position.z"), 1.5, 0.01);
}

#[test]
fn it_rides_cargo_and_rides_far_from_the_origin() {
    for (x, has_crate) in [(0.0, true), (500.0, false), (2900.0, false)] {
        let mut test = player_at(v(x, if has_crate { 0.9 } else { 0.4 }, 0.0))
            .spawn(
                "deck",
                format!("box = [20, 0.2, 6], position = [{x}, 0.3, 0], body = 'kinematic'"),
            )
            .change(1.0, "deck", "velocity = [0.3, 0, 0]");
        if has_crate {
            test = test.spawn(
                "crate",
                "box = [1, 0.5, 1], position = [0, 0.65, 0], body = 'dynamic', mass = 30",
            );
        }
        let trace = test.run(11.0, &["player.position.x", "deck.position.x"]);
        assert_near(
            trace.number(11.0, "player.position.x"),
            trace.number(11.0, "deck.position.x"),
            0.02,
        );
    }
}

#[test]
fn what_is_carried_arrives_with_a_teleported_player() {
    let thing = v(0.0, 0.15, 1.0);
    let test = Playtest::new()
        .spawn("it", format!("prefab = 'crate', position = {}", xyz(thing)))
        .spawn("wall", "box = [40, 10, 0.2], position = [0, 5, 3]");
    for test in
        [test.clone().take(0.3, "right", thing), test.aim(thing).at(0.3, "mouse = { left = true }")]
    {
        let trace = test
            .change(1.5, "player", "position = [0, 0, 30]")
            .run(2.0, &["it.position", "it.held"]);
        assert!(trace.flag(2.0, "it.held"));
        assert_close(
            trace.vector(1.6, "it.position"),
            trace.vector(1.4, "it.position") + V3::z() * 30.0,
            0.05,
        );
    }
}
