//! A tracked head: real steps, walls, turning and comfort.

use crate::{playtest::*, walker::stairs};

fn stepping_to(test: Playtest, head: &str) -> Trace {
    let test = test.at(0.5, "head = [0, 1.7, 0]").at(2.5, format!("head = {head}"));
    test.run(
        3.0,
        &["player.position", "player.head", "player.origin", "player.fade", "player/Veil.visible"],
    )
}

#[test]
fn the_body_follows_real_steps_and_the_room_stays_still() {
    let trace = stepping_to(Playtest::new(), "[1, 1.6, 2]");
    assert_close(trace.vector(3.0, "player.position"), v(1.0, 0.0, 2.0), 0.003);
    assert!(trace.vectors([0.0, 3.0], "player.origin").iter().all(|origin| origin.norm() < 0.001));
    assert_close(
        stepping_to(stairs(Playtest::new(), 0.2, 0.3, 2), "[0, 1.7, 2]").vector(3.0, "player.head"),
        v(0.0, 2.1, 2.0),
        0.005,
    );
}

#[test]
fn the_bodys_height_follows_the_head() {
    for (height, gets_under) in [(1.0, true), (1.7, false)] {
        let test = Playtest::new()
            .spawn("beam", "box = [4, 1, 0.3], position = [0, 1.8, 2]")
            .at(0.0, format!("head = [0, {height}, 0], move = [0, 1]"));
        assert_eq!(
            test.run(2.0, &["player.position.z"]).number(2.0, "player.position.z") > 3.0,
            gets_under
        );
    }
}

#[test]
fn leaning_over_a_table_does_not_push_the_player_back() {
    for top in [0.45, 0.9] {
        let trace = stepping_to(
            Playtest::new()
                .spawn("table", format!("box = [2, {top}, 1], position = [0, {}, 1]", top / 2.0)),
            "[0, 1.3, 1]",
        );
        assert_close(trace.vector(3.0, "player.head"), v(0.0, 1.3, 1.0), 0.005);
        assert!(
            trace.vector(3.0, "player.position").z < 0.26
                && trace.highest([0.0, 3.0], "player.fade") == 0.0
        );
    }
}

#[test]
fn walking_bodily_into_a_wall_fades_the_view_and_never_gets_through() {
    let wall = Playtest::new().spawn("wall", "box = [8, 3, 0.1], position = [0, 1.5, 1]");
    let trace = stepping_to(wall.clone(), "[0, 1.7, 4]");
    assert!(
        trace.number(0.8, "player.fade") == 0.0
            && trace.number(3.0, "player.fade") > 0.99
            && trace.flag(3.0, "player/Veil.visible")
    );
    assert!(trace.vectors([0.0, 3.0], "player.head").iter().all(|head| head.z < 0.95));
    let leap = wall
        .at(0.5, "head = [0, 1.7, 0]")
        .at(0.5, "head = [0, 1.7, 3]")
        .at(1.0, "head = [0, 1.7, 3]")
        .at(1.5, "head = [0, 1.7, 2.5]");
    let trace = leap.run(2.0, &["player.head.z", "player.fade"]);
    assert!(
        trace.highest([0.0, 2.0], "player.head.z") < 0.95
            && trace.number(2.0, "player.fade") == 0.0
    );
}

#[test]
fn snap_and_smooth_turns_pivot_about_the_head() {
    for (turning, degrees) in [("snap", 30f32), ("smooth", 120.0)] {
        let test = Playtest::new()
            .with(format!("settings.vr.turning = '{turning}'"))
            .at(0.0, "head = [0.6, 1.7, 0.4]")
            .at(0.5, "turn = 1")
            .at(1.5, "turn = 0");
        let trace = test.run(2.0, &["player.head", "player.forward"]);
        assert!(
            trace
                .vectors([0.0, 2.0], "player.head")
                .iter()
                .all(|head| (head - v(0.6, 1.7, 0.4)).norm() < 0.002)
        );
        assert_close(
            trace.vector(2.0, "player.forward"),
            v(-degrees.to_radians().sin(), 0.0, degrees.to_radians().cos()),
            1e-3,
        );
    }
}

#[test]
fn a_recentre_faces_forward_where_the_player_stands_and_adds_no_velocity() {
    let test = Playtest::new()
        .with("settings.vr.seated = true")
        .at(0.5, "head = [0, 1.1, 0], head_rotation = [0, 0, 0]")
        .at(1.0, "head = [0.5, 1.0, 0.3], head_rotation = [0, 70, 0]");
    let trace = test
        .at(1.5, "recentre = true")
        .run(2.0, &["player.head", "player.gaze", "player.velocity.length"]);
    assert_close(trace.vector(0.4, "player.head"), v(0.0, 1.7, 0.0), 1e-3);
    assert_close(trace.vector(2.0, "player.head"), v(0.5, 1.7, 0.3), 0.003);
    assert_close(trace.vector(2.0, "player.gaze"), V3::z(), 1e-4);
    assert_eq!(trace.highest([1.2, 2.0], "player.velocity.length"), 0.0);
}

#[test]
fn losing_focus_stops_the_player() {
    let trace = Playtest::new()
        .at(0.0, "head = [0, 1.7, 0], move = [0, 1]")
        .at(1.0, "focused = false, jump = true")
        .run(2.0, &["player.position"]);
    assert_close(trace.vector(2.0, "player.position"), V3::z() * 2.2, 0.01);
}

#[test]
fn the_vignette_follows_speed_if_it_is_on() {
    for strength in [0.0, 0.8] {
        let test = Playtest::new()
            .with(format!("settings.vr.vignette = {strength}"))
            .at(0.0, "head = [0, 1.7, 0], move = [0, 0.5]")
            .at(1.5, "move = [0, 1]")
            .at(3.0, "move = [0, 0]");
        let trace = test.run(4.5, &["player.vignette"]);
        for (time, share) in [(1.5, 0.5), (3.0, 1.0), (4.5, 0.0)] {
            assert_near(trace.number(time, "player.vignette"), strength * share, 0.01);
        }
    }
}

#[test]
fn a_teleport_goes_where_its_arc_lands_only_if_that_could_be_walked_on() {
    let teleport = |test: Playtest| {
        let test = test
            .with("settings.vr.teleport = true")
            .at(0.0, "left_hand = [0, 1.25, 0]")
            .at(0.5, "move = [0, 1]")
            .at(1.0, "move = [0, 0]");
        let trace = test.run(1.5, &["player.position", "player/Arc.visible"]);
        assert!(
            trace.flag(0.9, "player/Arc.visible")
                && trace.vector(1.0, "player.position").norm() < 0.001
        );
        trace.vector(1.5, "player.position")
    };
    assert_close(teleport(Playtest::new()), V3::z() * 8.0 * (2.0 * 1.25 / GRAVITY).sqrt(), 0.03);
    for obstacle in [
        "box = [4, 3, 0.2], position = [0, 1.5, 2]",
        "box = [4, 0.2, 6], position = [0, 0, 3], rotation = [-55, 0, 0]",
        "box = [4, 0.2, 3], position = [0, 1.3, 4.5]",
    ] {
        assert_close(teleport(Playtest::new().spawn("obstacle", obstacle)), V3::zeros(), 0.001);
    }
}

#[test]
fn a_lobbed_teleport_clears_a_counter_but_goes_neither_over_a_wall_nor_on_top_of_it() {
    for (size, goes) in
        [([4.0, 1.0, 0.2], true), ([4.0, 2.5, 0.2], false), ([4.0, 2.5, 5.0], false)]
    {
        let middle = [0.0, size[1] / 2.0, 2.0 + size[2] / 2.0];
        let trace = Playtest::new()
            .with("settings.vr.teleport = true")
            .spawn("wall", format!("box = {size:?}, position = {middle:?}"))
            .at(0.0, "left_hand = [0, 1.25, 0], left_hand_rotation = [-66, 0, 0]")
            .at(0.5, "move = [0, 1]")
            .at(1.0, "move = [0, 0]")
            .run(1.5, &["player.position"]);
        assert_eq!(trace.vector(1.5, "player.position").z > 1.0, goes, "{size:?}");
    }
}

#[test]
fn a_head_that_rises_into_a_ceiling_sees_nothing_until_it_is_down_again() {
    for (ceiling, thickness, seconds) in
        [(1.3, 0.02, 1.0), (1.9, 0.02, 0.01), (2.2, 0.5, 1.0), (3.0, 0.02, 1.0)]
    {
        for flies in [false, true] {
            let slab = format!(
                "box = [6, {thickness}, 6], position = [0, {}, 4]",
                ceiling + thickness / 2.0
            );
            let trace = Playtest::new()
                .spawn("ceiling", slab)
                .at(0.0, "head = [0, 1, 0]")
                .at(1.0, "head = [0, 1, 3]")
                .at(1.1, format!("head = [0, 1, 3], keys = {{ f = {flies} }}"))
                .at(1.2 + seconds, "head = [0.2, 3.6, 3]")
                .at(2.5, "head = [0.2, 3.6, 3]")
                .at(3.0, "head = [0, 1, 3]")
                .run(3.1, &["player.head.y", "player.fade", "player.flying"]);
            let [heights, fades] =
                ["player.head.y", "player.fade"].map(|it| trace.numbers([0.0, 3.1], it));
            // The corners of an eye's near plane are this far from it.
            let above = heights.iter().zip(&fades).filter(|(height, _)| **height > ceiling - 0.045);
            assert_eq!(above.map(|(_, fade)| *fade).reduce(f32::min), Some(1.0), "{ceiling} m");
            assert_eq!(
                (trace.number(3.1, "player.fade"), trace.flag(3.1, "player.flying")),
                (0.0, flies)
            );
        }
    }
}

#[test]
fn after_a_fall_a_headset_is_on_the_checkpoint_and_faces_its_way() {
    let trace = Playtest::new()
        .spawn("mark", "prefab = 'checkpoint', position = [1, 0, 1], rotation = [0, 90, 0]")
        .at(0.0, "head = [0.4, 1.6, -0.3], head_rotation = [20, -140, 0]")
        .change(0.5, "player", "position = [0, -200, 0]")
        .run(1.0, &["player.head", "player.gaze"]);
    assert_close(trace.vector(1.0, "player.head"), v(1.0, 1.6, 1.0), 0.01);
    let gaze = trace.vector(1.0, "player.gaze");
    assert_close(v(gaze.x, 0.0, gaze.z).normalize(), v(1.0, 0.0, 0.0), 0.001);
}
