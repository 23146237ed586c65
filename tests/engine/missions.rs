//! Objectives, resets, and the ways in which The Yard could be lost.

use crate::playtest::{Playtest, assert_close, assert_near, v};
use fulcrum_input::{Action, Control, Devices, PadButton, PadFamily};
use fulcrum_mission::{Resume, Standing};
use fyrox::graph::SceneGraph;

fn new_yard() -> Playtest {
    Playtest::default().with("level = 'data/levels/yard.rgs'").with("every = 0.5")
}

fn yard(done: &[&str], checkpoint: &str) -> Playtest {
    new_yard().with(format!("resume = {{ done = {done:?}, checkpoint = '{checkpoint}' }}"))
}

#[test]
fn deleting_the_current_objective_lets_the_next_be_done() {
    let trace = Playtest::default()
        .spawn("mission", "position = [0, 0, 0]")
        .spawn("first", "prefab = 'objective', parent = 'mission'")
        .spawn("second", "prefab = 'objective', parent = 'mission'")
        .change(0.1, "second", "signal = 1")
        .change(0.3, "first", "delete = true")
        .run(0.5, &["second.done"]);
    assert_eq!([0.25, 0.35].map(|time| trace.flag(time, "second.done")), [false, true]);
}

#[test]
fn only_an_objective_moves_the_place_that_a_fallen_player_comes_back_to() {
    let before_the_ride = ["Unbolt", "Switch on", "Cave in", "Set the points"];
    for (done, home) in [(&[][..], v(0.0, 0.0, 0.0)), (&before_the_ride, v(36.0, 0.0, 216.0))] {
        let trace = new_yard()
            .with(format!("resume.done = {done:?}"))
            .change(0.5, "Player", "position = [36, 0, 217]")
            .change(1.0, "Player", "position = [0, -200, 0]")
            .run(1.5, &["Player.position"]);
        assert_close(trace.vector(1.5, "Player.position"), home, 0.05);
    }
}

#[test]
fn bolts_that_a_resumed_game_puts_back_are_saved_only_with_the_next_objective() {
    let mut engine = crate::stage::engine();
    fulcrum::add_plugins(&mut engine, &Default::default());
    for (done, saved) in [(1, 0), (2, 2)] {
        let mut level =
            fulcrum_assets::load_level(&engine, "data/levels/yard.rgs".as_ref()).unwrap();
        let mut resume = Resume::default();
        resume.done = ["Unbolt", "Switch on"][..done].iter().map(|&name| name.into()).collect();
        resume.apply(&mut level.graph);
        assert_eq!(Standing::of(&level.graph).resume.done, resume.done[..saved]);
    }
}

#[test]
fn objectives_go_in_order_and_one_that_is_already_met_is_done_when_its_turn_comes() {
    let trace = Playtest::default()
        .spawn("mission", "position = [0, 0, 0]")
        .spawn("first", "prefab = 'objective', parent = 'mission'")
        .spawn("second", "prefab = 'objective', parent = 'mission', set = { 'objective.targets' = 'end', 'objective.current_targets' = 'hint' }")
        .spawn("end", "prefab = 'finish', set = { 'finish.delay' = 1 }")
        .meter("hint")
        .change(0.2, "second", "signal = 1")
        .change(1.0, "first", "signal = 1")
        .change(1.2, "first", "signal = 0")
        .run(2.5, &["first.done", "second.done", "end.done", "hint.rises"]);
    let at = |time| ["first.done", "second.done", "end.done"].map(|probe| trace.flag(time, probe));
    assert_eq!(
        [0.9, 1.02, 1.95, 2.05].map(at),
        [[false; 3], [true, true, false], [true, true, false], [true; 3]]
    );
    assert_eq!(trace.number(2.5, "hint.rises"), 0.0);
}

#[test]
fn current_targets_are_on_from_when_an_objective_is_due_until_it_is_done() {
    let trace = Playtest::default()
        .spawn("mission", "position = [0, 0, 0]")
        .spawn("first", "prefab = 'objective', parent = 'mission'")
        .spawn("second", "prefab = 'objective', parent = 'mission', set = { 'objective.current_targets' = 'hint' }")
        .meter("hint")
        .change(0.2, "first", "signal = 1")
        .change(0.4, "second", "signal = 1")
        .run(0.5, &["hint.value"]);
    assert_eq!(
        [0.2, 0.21, 0.4, 0.41].map(|time| trace.number(time, "hint.value")),
        [0.0, 1.0, 1.0, 0.0]
    );
}

#[test]
fn an_objective_that_is_done_stays_in_the_progress_when_it_is_disabled() {
    let mut engine = crate::stage::engine();
    fulcrum::add_plugins(&mut engine, &Default::default());
    let mut level = fulcrum_assets::load_level(&engine, "data/levels/yard.rgs".as_ref()).unwrap();
    let (graph, mut resume) = (&mut level.graph, Resume::default());
    resume.done = vec!["Unbolt".into(), "Switch on".into()];
    resume.apply(graph);
    let objective = graph.find_handle_by_name_from_root("Switch on");
    graph[objective].set_enabled(false);
    graph.update_hierarchical_data();
    assert_eq!(Standing::of(graph).resume.done, resume.done);
}

#[test]
fn a_wrench_that_is_thrown_over_the_wall_and_balls_that_are_lost_come_back() {
    let trace = new_yard()
        .change(0.5, "Wrench", "position = [40, 5, 0]")
        .change(0.5, "Ball 1", "position = [0, -50, 0]")
        .change(3.0, "Tools/Reset", "signal = 1")
        .change(3.0, "Rack/Reset", "signal = 1")
        .run(4.0, &["Wrench.position", "Ball 1.position"]);
    for probe in ["Wrench.position", "Ball 1.position"] {
        assert_close(trace.vector(4.0, probe), trace.vector(0.5, probe), 0.03);
    }
}

#[test]
fn the_hoist_works_again_after_a_reset_at_the_top_and_with_its_lever_pulled_first() {
    let trace = yard(&["Unbolt", "Switch on"], "Hoist yard")
        .change(3.0, "Valve wheel", "signal = 1")
        .change(8.0, "Hoist/Reset", "signal = 1")
        .change(16.0, "Hoist/Lever", "signal = 1")
        .change(17.0, "Valve wheel", "signal = 1")
        .run(45.0, &["Weight.position", "Cave in.done", "Gate.value"]);
    assert!(trace.vector(7.5, "Weight.position").y > 4.0 && !trace.flag(16.0, "Cave in.done"));
    assert!(trace.flag(30.0, "Cave in.done") && trace.number(45.0, "Gate.value") == 1.0);
    assert_close(trace.vector(45.0, "Weight.position"), trace.vector(3.0, "Weight.position"), 0.7);
}

#[test]
fn a_cart_that_is_sent_up_the_siding_comes_back_when_the_points_are_set_and_takes_the_main_line() {
    let trace = yard(&["Unbolt", "Switch on", "Cave in"], "Depot")
        .change(1.0, "Throttle", "signal = 1")
        .change(15.0, "Points", "signal = 1")
        .change(20.0, "Throttle", "signal = 0")
        .change(21.0, "Throttle", "signal = 1")
        .run(90.0, &["Rail cart.position"]);
    assert_close(trace.vector(14.0, "Rail cart.position"), v(5.0, -0.1, 75.0), 1.0);
    assert_close(trace.vector(20.0, "Rail cart.position"), v(0.0, 0.0, 52.0), 0.1);
    assert_close(trace.vector(90.0, "Rail cart.position"), v(40.0, -0.1, 207.0), 1.0);
}

#[test]
fn a_player_in_the_trough_of_the_hoist_can_jump_out() {
    let trace = yard(&["Unbolt", "Switch on"], "Hoist yard")
        .change(0.1, "Weight", "delete = true")
        .change(0.2, "Player", "position = [0, 0.4, 24.3]")
        .at(1.0, "move = [1, 0]")
        .at(1.5, "jump = true")
        .run(2.5, &["Player.position"]);
    assert!(trace.vector(1.5, "Player.position").x.abs() < 0.7);
    assert!(trace.vector(2.5, "Player.position").x.abs() > 0.8);
}

#[test]
fn flight_comes_only_with_the_target_and_is_still_there_in_a_resumed_game() {
    let done = ["Unbolt", "Switch on", "Cave in", "Set the points", "Ride", "Hit the target"];
    for count in [5, 6] {
        let trace = yard(&done[..count], "Station yard")
            .at(0.5, "keys = { f = true }")
            .run(1.0, &["Player.flying", "Player.position"]);
        assert_eq!(trace.flag(1.0, "Player.flying"), count == 6);
        assert_near(trace.vector(0.0, "Player.position").z, 216.0, 0.01);
    }
}

#[test]
fn a_toggled_grip_holds_from_one_press_to_the_next_and_a_left_handed_pad_swaps_its_sticks() {
    let trace = Playtest::new()
        .with("settings = { pad = { toggle_grip = true, left_handed = true } }")
        .spawn("lever", "prefab = 'lever', position = [0, 1.35, 1.5]")
        .at(0.2, "pad = { right_trigger = true }")
        .at(0.3, "pad = { right_trigger = false, left_stick = [0, -1] }")
        .at(1.5, "pad = { right_trigger = true, left_stick = [0, 0] }")
        .run(2.0, &["lever.held", "lever.value"]);
    assert!(
        trace.flag(1.4, "lever.held")
            && !trace.flag(2.0, "lever.held")
            && trace.number(2.0, "lever.value") == 45.0
    );
}

#[test]
fn words_name_the_controls_of_the_device_in_use_and_other_braces_stay() {
    let (mut devices, text) = (Devices::default(), "{grab}, { Jump }, {walk}, {{nothing} {");
    assert_eq!(devices.describe(text), "Left mouse, Space, W A S D, {{nothing} {");
    devices.set(Control::Pad(PadButton::South), 1.0);
    devices.settings.bind(Action::Grab, Control::Pad(PadButton::South));
    for (family, words) in [
        (PadFamily::Xbox, "A, RT"),
        (PadFamily::PlayStation, "Cross, R2"),
        (PadFamily::Unmapped, "Button 288, Button 289"),
    ] {
        devices.pad_family = family;
        assert_eq!(devices.describe("{grab}, {jump}"), words);
    }
}
