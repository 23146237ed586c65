//! The hand that is drawn follows the player's fingers, and closes on what it holds.

use crate::{devices::Device, playtest::*, stage};
use fulcrum_bodies::pose;
use fulcrum_fingers::Joints;
use fulcrum_input::{Controller, Input};
use fulcrum_protocol::{Side, Snapshot, prelude::*};
use fyrox::scene::{Scene, mesh::Mesh};

const HAND: V3 = V3::new(0.0, 1.2, 0.4);
const JOINTS: &str = "player.right_joints";

fn curls(trace: &Trace, time: f32) -> [f32; 5] {
    let joints = trace.list(time, JOINTS);
    Joints(std::array::from_fn(|joint| Point3::from(joints[joint]))).curls()
}

/// Requires that no joint is over 3 mm into a shape, and that the tips of the thumb and the middle finger are within 5 mm of it.
#[track_caller]
fn assert_closed_on(joints: &[V3], outside: impl Fn(V3) -> f32) {
    let gap = |joint: usize| outside(joints[joint]) - Joints::RADII[joint];
    let gaps: Vec<_> = (0..Joints::COUNT).map(gap).collect();
    assert!(gaps.iter().all(|&gap| gap > -0.003), "{gaps:?}");
    assert!([5, 15].iter().all(|&tip| gaps[tip] < 0.005), "{gaps:?}");
}

#[test]
fn a_controller_makes_a_point_a_fist_a_pinch_and_a_thumb_up() {
    let test = Playtest::new().hand(0.0, "right", HAND);
    let test = test
        .at(0.3, "right_grip = 1")
        .at(0.6, "right_trigger = 1")
        .at(0.9, "right_thumb_up = true")
        .at(1.2, "right_thumb_up = false, right_grip = 0");
    let trace = test.run(1.5, &[JOINTS]);
    let shape = |time| curls(&trace, time).map(|curl| curl > 0.5);
    assert_eq!(shape(0.29), [false; 5]);
    assert_eq!(shape(0.59), [true, false, true, true, true]);
    assert_eq!(shape(0.89), [true; 5]);
    assert_eq!(shape(1.19), [false, true, true, true, true]);
    let pinch = trace.list(1.5, JOINTS);
    assert!((pinch[5] - pinch[10]).norm() < 0.02 && !shape(1.5)[2]);
    // A man's hand is 19 cm from the wrist to the tip of the middle finger.
    let open = trace.list(0.29, JOINTS);
    assert_near(
        [1, 12, 13, 14, 15].windows(2).map(|it| (open[it[0]] - open[it[1]]).norm()).sum(),
        0.19,
        0.01,
    );
}

#[test]
fn either_hand_closes_on_balls_and_boxes_with_no_set_up_and_stays_on_them() {
    for (side, size) in
        ["left", "right"].into_iter().flat_map(|it| [0.03, 0.06, 0.1].map(|size| (it, size)))
    {
        let probe = format!("player.{side}_joints");
        let hold = |shape: String| {
            let keys = format!(
                "{shape}, body = 'dynamic', mass = 0.3, position = {}, scripts = ['carryable']",
                xyz(HAND)
            );
            let test = Playtest::new()
                .spawn("it", keys)
                .hand(0.0, side, HAND)
                .at(0.0, format!("{side}_grip = 1"));
            let trace = test
                .hand(0.3, side, HAND)
                .hand(1.0, side, HAND + v(0.5, 0.3, 0.0))
                .run(0.8, &[&probe, "it.position"]);
            let middle = trace.vector(0.8, "it.position");
            trace.list(0.8, &probe).iter().map(|joint| joint - middle).collect::<Vec<_>>()
        };
        assert_closed_on(&hold(format!("sphere = {}", size / 2.0)), |point| {
            point.norm() - size / 2.0
        });
        assert_closed_on(&hold(format!("box = [{size}, 0.12, {size}]")), |point| {
            let beyond = point.abs() - v(size / 2.0, 0.06, size / 2.0);
            beyond.sup(&V3::zeros()).norm() + beyond.max().min(0.0)
        });
    }
}

#[test]
fn a_band_round_a_ball_is_not_taken_for_the_thing_itself() {
    for offset in [0.0, 0.03, 0.05, 0.08] {
        let hand = HAND - V3::x() * offset;
        let test =
            Playtest::new().spawn("it", format!("prefab = 'ball', position = {}", xyz(HAND)));
        let trace = test
            .hand(0.0, "right", hand)
            .at(0.0, "right_grip = 1")
            .run(0.5, &[JOINTS, "it.position"]);
        // The ball's radius is 6 cm, and its band stands 6 mm proud.
        let palm =
            (trace.list(0.5, JOINTS)[Joints::PALM] - trace.vector(0.5, "it.position")).norm();
        assert!((0.07..0.095).contains(&palm), "{palm} at {offset}");
    }
}

#[test]
fn it_eases_on_to_a_handle_and_off_it() {
    let test = Playtest::new().spawn("it", "prefab = 'lever', position = [0, 0.8, 0.4]");
    let beside = test.place("it").handle + v(0.07, 0.0, 0.0);
    let trace = test
        .hand(0.0, "right", beside)
        .at(0.2, "right_grip = 1")
        .at(0.6, "right_grip = 0")
        .run(1.0, &[JOINTS]);
    let wrists: Vec<_> =
        (1..90).map(|step| trace.list(step as f32 / 90.0, JOINTS)[Joints::WRIST]).collect();
    let whole = (wrists[45] - wrists[0]).norm();
    assert!(whole > 0.03 && wrists.windows(2).all(|it| (it[1] - it[0]).norm() < whole / 3.0));
    assert_close(wrists[88], wrists[0], 1e-3);
}

#[test]
fn a_fingertip_chooses_one_of_several_buttons_2_cm_apart() {
    for (chosen, pointing) in (0..3)
        .flat_map(|it| ["right_grip = 1", "right_curl = [1, 0, 1, 1, 1]"].map(|keys| (it, keys)))
    {
        let test = (0..3).fold(Playtest::new(), |test, index| {
            let place =
                format!("position = [{}, 1.2, 0.6], rotation = [-90, 0, 0]", 0.02 * index as f32);
            test.spawn(
                &format!("b{index}"),
                format!("prefab = 'button', scale = [0.2, 0.2, 0.2], {place}"),
            )
        });
        let away = HAND - V3::z() * 0.1;
        let test = test.hand(0.0, "right", away).at(0.0, pointing).hand(0.3, "right", away);
        let tip = test.run(0.3, &[JOINTS]).list(0.3, JOINTS)[10] - away;
        let on = test.place(&format!("b{chosen}")).handle - tip;
        let probes = ["b0.held", "b1.held", "b2.held"];
        let trace =
            test.hand(0.5, "right", on - V3::z() * 0.1).hand(1.0, "right", on).run(1.2, &probes);
        assert_eq!(
            probes.map(|it| trace.count([0.0, 1.2], it) > 0),
            [0, 1, 2].map(|it| it == chosen),
            "{pointing}"
        );
    }
}

#[test]
fn a_tool_arrives_the_right_way_round_in_either_hand_however_it_lay() {
    for (tool, side) in
        ["hammer", "wrench", "ratchet"].into_iter().flat_map(|it| [(it, "left"), (it, "right")])
    {
        for lie in ["[90, 0, 0]", "[170, 40, 10]"] {
            let test = Playtest::new().spawn(
                "it",
                format!("prefab = '{tool}', position = [0, 1.2, 0.7], rotation = {lie}"),
            );
            let handle = test.place("it").handle;
            let test = test.hand(0.0, side, handle).at(0.0, format!("{side}_grip = 1"));
            let trace = test.run(0.6, &["it.position", "it.handle", "it.up", "it.forward"]);
            // Its head is above the thumb, and faces the way that the knuckles do.
            let shaft = match tool {
                "hammer" => trace.vector(0.6, "it.up"),
                _ => {
                    (trace.vector(0.6, "it.position") - trace.vector(0.6, "it.handle")).normalize()
                }
            };
            assert_close(shaft, V3::y(), 0.1);
            assert_close(trace.vector(0.6, "it.forward"), V3::z(), 0.02);
        }
    }
}

#[test]
fn a_second_hand_goes_to_the_second_grip() {
    let test = Playtest::new().spawn("it", format!("prefab = 'hammer', position = {}", xyz(HAND)));
    let test = test.hand(0.0, "right", HAND).at(0.0, "right_grip = 1").take(
        0.4,
        "left",
        HAND + v(0.05, 0.2, 0.0),
    );
    let trace = test.run(0.8, &["player.left_hand", "it.position", "it.up"]);
    let on_shaft = trace.vector(0.8, "it.position") + trace.vector(0.8, "it.up") * 0.2;
    assert_close(trace.vector(0.8, "player.left_hand"), on_shaft, 0.005);
}

#[test]
fn a_mouse_or_a_pad_shows_a_glove_on_the_handle_as_a_setting() {
    for (device, is_on) in Device::BOTH.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let test = Playtest::new().with(format!("settings.game.glove = {is_on}"));
        let test = test.spawn("it", "prefab = 'lever', position = [0, 1, 1.2]");
        let test = device
            .work(test.clone(), test.place("it").handle, [0.0, -0.5])
            .at(1.0, device.grab(false));
        let visible = "player/Right hand.visible";
        let trace = test.run(1.2, &[visible, JOINTS, "it.handle"]);
        assert_eq!([0.25, 0.9, 1.2].map(|time| trace.flag(time, visible)), [false, is_on, false]);
        let palm = trace.list(0.9, JOINTS)[Joints::PALM];
        assert_eq!((palm - trace.vector(0.9, "it.handle")).norm() < 0.08, is_on);
    }
}

#[test]
fn a_released_level_gets_one_glove_on_each_hand_and_a_save_does_not_add_another() {
    let play = |saved: Option<Snapshot>| {
        let level = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/format_1/levels/workshop.rgs");
        let (mut engine, input) = (stage::engine(), Input::default());
        let mut assets = fulcrum::assets();
        let path = assets.find("".as_ref(), level.as_ref()).unwrap();
        assets.install(&mut engine);
        fulcrum::add_plugins(&mut engine, &input);
        let mut scene = fulcrum_assets::load_level(&engine, &path).unwrap();
        saved.into_iter().for_each(|saved| saved.restore(&mut scene.graph));
        let mut saves = stage::run(engine, scene, 40, move |step, Scene { graph, .. }, _| {
            let (mut devices, mut controller) = (input.lock(), Controller::default());
            (controller.pose, controller.grip, controller.trigger) = (Some(HAND.into()), 1.0, 1.0);
            devices.tracking.head = Some(Isometry3::translation(0.0, 1.7, 0.0));
            devices.tracking.controllers[1] = Some(controller);
            if step < 40 {
                return None;
            }
            let meshes = graph.linear_iter().filter_map(|node| node.cast::<Mesh>());
            let skins: Vec<_> =
                meshes.flat_map(|it| it.surfaces()).filter(|it| !it.bones.is_empty()).collect();
            assert_eq!(skins.len(), 2);
            let hand = graph.find_handle_by_name_from_root("Right hand");
            let fist = Joints::curled(Side::Right, [1.0; 5]).moved(&pose(graph, hand));
            let is_at_a_joint = |&bone: &Handle<Node>| {
                fist.0
                    .iter()
                    .any(|joint| (graph[bone].global_position() - joint.coords).norm() < 1e-3)
            };
            assert_eq!(skins.iter().filter(|it| it.bones.iter().all(is_at_a_joint)).count(), 1);
            assert_eq!(Snapshot::take_misfits(graph), Vec::<String>::new());
            Snapshot::take(graph)
        });
        saves.remove(40).unwrap()
    };
    play(Some(play(None)));
}

#[test]
fn a_games_own_hand_is_posed_by_its_bones_names_and_a_missing_bone_is_named() {
    let glove =
        std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../data/models/glove_right.glb"))
            .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let with_names = |names: &[(&str, &str)]| {
        let mut file = glove.clone();
        for (old, new) in names {
            let (old, new) = (format!("{old:?}"), format!("{new:?}"));
            let at = file.windows(old.len()).position(|it| it == old.as_bytes()).unwrap();
            file[at..at + old.len()].copy_from_slice(format!("{new:0$}", old.len()).as_bytes());
        }
        let path = folder.path().join("own.glb");
        std::fs::write(&path, file).unwrap();
        let own = format!("prefab = '{}', parent = 'player/Right hand'", path.display());
        Playtest::new().spawn("own", own).hand(0.0, "right", HAND).at(0.0, "right_trigger = 1")
    };
    let numbered = [
        ("Index metacarpal", "Spare"),
        ("Index proximal", "HandIndex1"),
        ("Index intermediate", "HandIndex2"),
        ("Index distal", "HandIndex3"),
        ("Index tip", "Nail"),
    ];
    let trace = with_names(&numbered).run(0.3, &[JOINTS, "own/HandIndex3.position"]);
    assert_close(trace.vector(0.3, "own/HandIndex3.position"), trace.list(0.3, JOINTS)[9], 1e-3);
    with_names(&[("Ring distal", "Bone")])
        .run_with_warnings(0.1, &[])
        .assert_one_warning(&["right glove", "ring3"]);
}

#[test]
fn a_finger_that_is_pushed_through_a_button_is_drawn_on_its_cap() {
    let test = Playtest::new()
        .spawn("it", "prefab = 'button', position = [0, 1.2, 0.6], rotation = [-90, 0, 0]");
    let test = test.hand(0.0, "right", v(0.03, 1.15, 0.3)).at(0.0, "right_curl = [1, 0, 1, 1, 1]");
    let trace =
        test.hand(0.5, "right", v(0.03, 1.15, 0.52)).run(0.7, &[JOINTS, "it.handle", "it.held"]);
    assert!(trace.flag(0.7, "it.held"));
    assert_near(trace.list(0.7, JOINTS)[10].z, trace.vector(0.7, "it.handle").z, 0.003);
}

#[test]
fn it_turns_about_a_bar_with_the_wrist_and_stays_so_through_a_flicker() {
    let test = Playtest::new().spawn("it", "prefab = 'lever', position = [0, 0.8, 0.4]");
    let handle = test.place("it").handle;
    let test = test
        .take(0.2, "right", handle)
        .at(0.4, "right_hand_rotation = [0, 0, 0]")
        .at(0.6, "right_hand_rotation = [0, 40, 0]");
    let trace = test.at(0.7, "right_tracked = false").run(0.8, &[JOINTS]);
    let [taken, turned, unseen] =
        [0.39, 0.69, 0.8].map(|time| trace.list(time, JOINTS)[Joints::WRIST] - handle);
    assert_near(taken.xz().angle(&turned.xz()).to_degrees(), 40.0, 3.0);
    assert_close(unseen, turned, 1e-4);
}
