//! What blows and loads do to a deformer, and what it does in return.

use crate::playtest::{END_RATES, GRAVITY, Playtest, RATES, V3, assert_close, assert_near, v, xyz};
use fyrox::core::algebra::UnitQuaternion;

/// Yield force in newtons, and hardening in newtons a metre, as the manual gives them.
const SHEET_METAL: [f32; 2] = [1000.0, 20_000.0];
const CLAY: [f32; 2] = [100.0, 4000.0];
const ARMOUR: [f32; 2] = [20_000.0, 400_000.0];

/// The depth at which the work done is the blow's energy, less the 4 mm that springs back.
fn depth_for(joules: f32, [force, hardening]: [f32; 2]) -> f32 {
    ((force * force + 2.0 * hardening * (joules - force * 0.002).max(0.0)).sqrt() - force)
        / hardening
}

/// A 2 m cube whose near face is at z = 0, and whose top is at y = 2.
fn block(rate: u32, set: &str) -> Playtest {
    let keys =
        format!("box = [2, 2, 2], position = [0, 1, 1], scripts = ['deformer'], set = {{ {set} }}");
    Playtest::default().rate(rate).spawn("block", keys)
}

fn shoot(test: Playtest, mass: f32, speed: f32) -> Playtest {
    test.spawn("ball", format!("sphere = 0.1, body = 'dynamic', mass = {mass}, position = [0, 1, -0.15], velocity = [0, 0, {speed}]"))
}

fn load(test: Playtest, shape: &str, mass: f32) -> Playtest {
    test.spawn("load", format!("{shape}, body = 'dynamic', mass = {mass}, position = [0, 2.1, 1]"))
}

#[test]
fn depth_follows_the_energy_and_the_material_at_every_rate() {
    for (material, strength, speed) in
        [("sheet_metal", SHEET_METAL, 6.0), ("clay", CLAY, 3.0), ("armour", ARMOUR, 20.0)]
    {
        let wanted = depth_for(2.5 * speed * speed, strength);
        for rate in RATES {
            let trace =
                shoot(block(rate, &format!("'deformer.material' = '{material}'")), 5.0, speed)
                    .run(0.3, &["block.deepest"]);
            assert_near(trace.number(0.3, "block.deepest"), wanted, 0.03 * wanted);
        }
    }
}

#[test]
fn a_short_drop_dents_by_its_height_wherever_in_a_step_it_lands() {
    for (mass, height) in [(90.0, 0.01), (90.0, 0.02), (40.0, 0.03), (20.0, 0.05)] {
        let wanted = depth_for(mass * GRAVITY * height, SHEET_METAL);
        for rate in RATES {
            let keys = format!(
                "box = [0.6, 0.6, 0.6], body = 'dynamic', mass = {mass}, position = [0, {}, 1]",
                2.3 + height
            );
            let trace = block(rate, "").spawn("crate", keys).run(1.0, &["block.deepest"]);
            assert_near(trace.number(1.0, "block.deepest"), wanted, 0.05 * wanted);
        }
    }
}

#[test]
fn a_light_touch_leaves_no_mark_and_a_huge_blow_stops_at_max_depth() {
    assert_eq!(
        shoot(block(90, ""), 5.0, 0.7).run(1.0, &["block.deepest"]).number(1.0, "block.deepest"),
        0.0
    );
    let trace =
        shoot(block(90, "'deformer.max_depth' = 0.12"), 500.0, 30.0).run(1.0, &["block.deepest"]);
    assert_near(trace.number(1.0, "block.deepest"), 0.12, 1e-5);
}

#[test]
fn a_heavy_load_sinks_until_it_is_borne_whatever_its_shape_and_the_rate() {
    let wanted = (250.0 * GRAVITY - SHEET_METAL[0]) / SHEET_METAL[1];
    for (shape, rate) in ["sphere = 0.1", "box = [0.2, 0.2, 0.2]"]
        .into_iter()
        .flat_map(|shape| [(shape, 60), (shape, 144)])
    {
        let trace = load(block(rate, ""), shape, 250.0).run(8.0, &["block.deepest"]);
        assert_near(trace.number(5.0, "block.deepest"), wanted, 0.05 * wanted);
        assert_near(trace.number(8.0, "block.deepest"), trace.number(5.0, "block.deepest"), 5e-4);
    }
}

#[test]
fn a_load_just_under_the_yield_rests_for_ever_and_leaves_no_mark() {
    for (shape, rate) in [("sphere = 0.1", 60), ("box = [0.2, 0.2, 0.2]", 144)] {
        let trace = load(block(rate, "").at(1.0, "hitch = 0.25").with("every = 30"), shape, 90.0)
            .run(60.0, &["block.deepest"]);
        assert_eq!(trace.number(60.0, "block.deepest"), 0.0);
    }
}

#[test]
fn the_same_blow_makes_the_same_dent_on_a_moved_turned_or_scaled_object() {
    let wanted = depth_for(90.0, SHEET_METAL);
    for (degrees, scale) in [
        (0.0, v(1.0, 1.0, 1.0)),
        (180.0, v(1.0, 1.0, 1.0)),
        (57.0, v(4.0, 2.0, 0.25)),
        (120.0, v(-0.5, 3.0, 2.0)),
    ] {
        let (turn, centre) = (
            UnitQuaternion::from_scaled_axis(V3::y() * f32::to_radians(degrees)),
            v(40.0, 1.5, -7.0),
        );
        let size = v(2.0, 2.0, 1.0).component_div(&scale.abs());
        let block = format!(
            "box = {}, scale = {}, position = {}, rotation = [0, {degrees}, 0], scripts = ['deformer']",
            xyz(size),
            xyz(scale),
            xyz(centre)
        );
        let ball = format!(
            "sphere = 0.1, body = 'dynamic', mass = 5, position = {}, velocity = {}",
            xyz(centre + turn * v(0.0, 0.0, -0.62)),
            xyz(turn * V3::z() * 6.0)
        );
        let trace = Playtest::default()
            .with("every = 1")
            .spawn("block", block)
            .spawn("ball", ball)
            .run(0.1, &["block.vertices"]);
        for (before, after) in
            trace.list(0.0, "block.vertices").iter().zip(trace.list(0.1, "block.vertices"))
        {
            let reach = (before.component_mul(&scale) - v(0.0, 0.0, -0.5)).norm() / 0.5;
            let share = (1.0 - reach * reach).max(0.0).powi(2);
            assert_close((after - before).component_mul(&scale), V3::z() * wanted * share, 0.003);
        }
    }
}

#[test]
fn a_ball_comes_to_rest_in_the_hollow_of_a_static_or_kinematic_body_of_any_shape() {
    for (shape, body) in
        [("box = [2, 2, 2]", "static"), ("sphere = 1", "static"), ("box = [2, 2, 2]", "kinematic")]
    {
        let velocity = if body == "kinematic" { ", velocity = [0, 0.2, 0]" } else { "" };
        let trace = Playtest::default()
            .spawn("block", format!("{shape}, body = '{body}', position = [0, 1, 0], scripts = ['deformer']{velocity}"))
            .spawn("ball", "sphere = 0.1, body = 'dynamic', mass = 20, position = [0, 2.3, 0], velocity = [0, -6, 0]")
            .run(4.0, &["ball.position", "block.position", "block.deepest"]);
        let depth = trace.number(4.0, "block.deepest");
        assert!(depth > 0.12, "{depth}");
        let above = trace.vector(4.0, "ball.position") - trace.vector(4.0, "block.position");
        assert_near(above.y, 1.1 - depth, 0.012);
        assert!(above.xz().norm() < 0.1);
    }
}

#[test]
fn a_dynamic_body_dents_by_the_energy_that_the_two_do_not_keep_and_its_collider_stays() {
    let trace = Playtest::default()
        .spawn("box", "box = [1, 1, 1], body = 'dynamic', mass = 15, position = [0, 3, 0], scripts = ['deformer']")
        .spawn("ball", "sphere = 0.1, body = 'dynamic', mass = 5, position = [0, 3, -0.7], velocity = [0, 0, 8]")
        .run(0.2, &["box.deepest", "box.position", "ball.position"]);
    // The reduced mass is 5 * 15 / 20.
    assert_near(trace.number(0.2, "box.deepest"), depth_for(0.5 * 3.75 * 64.0, SHEET_METAL), 0.003);
    assert_near(
        (trace.vector(0.2, "box.position") - trace.vector(0.2, "ball.position")).z,
        0.6,
        0.02,
    );
}

#[test]
fn a_dropped_barrel_and_a_crashed_vehicle_dent_themselves() {
    let trace = Playtest::default()
        .spawn("barrel", "prefab = 'barrel', position = [0, 2, 0], rotation = [90, 0, 0]")
        .spawn("standing", "prefab = 'barrel', position = [3, 0, 0]")
        .spawn("cart", "prefab = 'cart', position = [20, 0, 0], velocity = [0, 0, 6]")
        .spawn("idle", "prefab = 'cart', position = [30, 0, 0]")
        .spawn("wall", "box = [4, 2, 1], position = [20, 1, 3]")
        .run(2.0, &["barrel.deepest", "standing.deepest", "cart.deepest", "idle.deepest"]);
    assert!(trace.number(2.0, "barrel.deepest") > 0.05 && trace.number(2.0, "cart.deepest") > 0.05);
    assert_eq!(
        (trace.number(2.0, "standing.deepest"), trace.number(2.0, "idle.deepest")),
        (0.0, 0.0)
    );
}

#[test]
fn a_barrel_that_is_dropped_upright_dents_as_it_lands_and_no_more_as_it_stands() {
    // It weighs 21 kg, and its rim is 0.58 m across. A dent of radius 0.3 m bears for 0.45 m each way.
    let share = (0.45f32 / 0.58).powi(2);
    for height in [0.2, 0.25, 0.35, 0.6] {
        let depths = RATES.map(|rate| {
            let trace = Playtest::default()
                .rate(rate)
                .spawn("barrel", format!("prefab = 'barrel', position = [0, {height}, 0]"))
                .run(2.0, &["barrel.deepest"]);
            assert_eq!(trace.number(2.0, "barrel.deepest"), trace.number(0.6, "barrel.deepest"));
            trace.number(2.0, "barrel.deepest")
        });
        // Rapier may tilt it as it lands, which takes up to a fifth of the energy to other points.
        let [least, most] =
            [0.8, 1.03].map(|part| depth_for(part * 21.0 * GRAVITY * height * share, SHEET_METAL));
        assert!(
            depths.iter().all(|depth| (least..most).contains(depth)),
            "{depths:?} from {height} m"
        );
        assert_near(depths[4], depths[0], 0.1 * depths[0]);
    }
}

#[test]
fn loads_on_the_shipped_clay_and_barrel_sink_as_far_as_their_weight_asks_at_every_rate() {
    for (prefab, top, shape, mass, [force, hardening]) in [
        ("clay_block", 0.5, "sphere = 0.1", 45.0, CLAY),
        ("clay_block", 0.5, "box = [0.2, 0.2, 0.2]", 30.0, CLAY),
        ("barrel", 1.03, "box = [0.3, 0.3, 0.3]", 150.0, SHEET_METAL),
        ("barrel", 1.03, "box = [0.3, 0.3, 0.3]", 100.0, SHEET_METAL),
    ] {
        let wanted = ((mass * GRAVITY - force) / hardening).max(0.0);
        for rate in RATES {
            let trace = Playtest::default()
                .rate(rate)
                .spawn("soft", format!("prefab = '{prefab}'"))
                .spawn(
                    "load",
                    format!("{shape}, body = 'dynamic', mass = {mass}, position = [0, {top}, 0]"),
                )
                .run(4.0, &["soft.deepest"]);
            assert_near(trace.number(4.0, "soft.deepest"), wanted, 0.03 * wanted);
        }
    }
}

#[test]
fn a_glancing_blow_dents_by_its_speed_into_the_surface_alone() {
    let wanted = depth_for(90.0, SHEET_METAL);
    for rate in RATES {
        let trace = block(rate, "")
            .spawn("ball", "sphere = 0.1, body = 'dynamic', mass = 5, position = [-0.3, 1, -0.3], velocity = [6, 0, 6]")
            .run(0.5, &["block.deepest"]);
        assert_near(trace.number(0.5, "block.deepest"), wanted, 0.03 * wanted);
    }
}

#[test]
fn a_box_slides_over_a_whole_or_repaired_surface_as_it_does_with_no_deformer() {
    let end = |scripts: &str, is_dented_first: bool| {
        let mut test = Playtest::default()
            .spawn(
                "slab",
                format!("box = [8, 1, 2], position = [0, 0.5, 0], scripts = [{scripts}]"),
            )
            .spawn(
                "box",
                "box = [0.4, 0.4, 0.4], body = 'dynamic', mass = 30, position = [-3.5, 1.2, 0]",
            )
            .change(1.0, "box", "velocity = [4, 0, 0]");
        if is_dented_first {
            test = test
                .spawn("ball", "sphere = 0.1, body = 'dynamic', mass = 5, position = [3.5, 1.15, 0], velocity = [0, -6, 0]")
                .change(0.5, "slab", "signal = 1");
        }
        test.run(3.0, &["box.position"]).vector(3.0, "box.position")
    };
    let plain = end("", false);
    assert!(plain.x > -3.0);
    assert_close(end("'deformer'", false), plain, 0.01);
    assert_close(end("'deformer'", true), plain, 0.01);
}

#[test]
fn it_signals_its_damage_and_is_repaired_at_once_or_gradually() {
    for seconds in [0.0, 2.0] {
        let trace = shoot(
            block(
                90,
                &format!("'deformer.targets' = 'meter', 'deformer.repair_seconds' = {seconds}"),
            ),
            5.0,
            6.0,
        )
        .meter("meter")
        .with("every = 0.5")
        .change(1.0, "block", "signal = 1, input = 'repair'")
        .run(3.5, &["meter.value", "block.vertices", "block.normals"]);
        let damage = depth_for(90.0, SHEET_METAL) / 0.2;
        assert_near(trace.number(1.0, "meter.value"), damage, 0.01);
        assert_near(
            trace.number(2.0, "meter.value"),
            if seconds > 0.0 { damage / 2.0 } else { 0.0 },
            0.01,
        );
        for probe in ["block.vertices", "block.normals"] {
            assert!(
                trace.list(1.0, probe) != trace.list(0.0, probe)
                    && trace.list(3.5, probe) == trace.list(0.0, probe)
            );
        }
    }
}

#[test]
fn what_lies_in_a_hollow_is_lifted_by_a_repair() {
    let trace = block(90, "")
        .spawn("ball", "sphere = 0.05, body = 'dynamic', mass = 20, position = [0, 2.2, 1], velocity = [0, -7, 0]")
        .change(5.0, "block", "signal = 1")
        .run(6.0, &["ball.position.y"]);
    assert!(trace.number(5.0, "ball.position.y") < 1.9);
    assert_near(trace.number(6.0, "ball.position.y"), 2.05, 0.005);
}

#[test]
fn a_harder_swing_of_the_hammer_dents_deeper_sounds_louder_and_is_felt_more() {
    let [soft, hard] = [0.3, 0.1].map(|seconds| {
        let trace = Playtest::new()
            .spawn("hammer", "prefab = 'hammer', position = [-0.3, 1, 0.3], rotation = [0, 90, 0]")
            .spawn("panel", "prefab = 'panel', position = [-0.3, 0, 1]")
            .at(0.0, "right_hand = [-0.3, 1, 0.3], right_grip = 1")
            .hand(0.5, "right", v(-0.3, 1.0, 0.3))
            .hand(0.5 + seconds, "right", v(-0.3, 1.0, 1.1))
            .run(1.5, &["panel.deepest", "panel.gain", "panel.playing", "player.right_haptic"]);
        assert!(!trace.flag(0.5, "panel.playing") && trace.flag(1.5, "panel.playing"));
        [
            trace.number(1.5, "panel.deepest"),
            trace.number(1.5, "panel.gain"),
            trace.highest([0.55, 1.5], "player.right_haptic"),
        ]
    });
    assert!(
        soft.iter().zip(hard).all(|(&soft, hard)| soft > 0.0 && hard > 1.5 * soft),
        "{soft:?} {hard:?}"
    );
}

#[test]
fn a_deformer_that_cannot_work_says_why_once() {
    for (keys, words) in [
        ("scripts = ['deformer']", "not part of a rigid body"),
        ("box = [1, 1, 1], scripts = ['deformer'], set = { 'deformer.radius' = 0 }", "radius is 0"),
    ] {
        Playtest::default()
            .spawn("odd", keys)
            .run_with_warnings(0.5, &[])
            .assert_one_warning(&["Deformer 'odd'", words]);
    }
}

#[test]
fn a_box_slides_over_a_dented_sheet_as_far_as_friction_says() {
    for (rate, x, size) in
        END_RATES.into_iter().flat_map(|it| [(it, 0.0, 0.7), (it, 0.3, 0.4), (it, 0.55, 0.15)])
    {
        let test = Playtest::default()
            .rate(rate)
            .spawn("sheet", "prefab = 'panel', position = [0, 1, -1.2], rotation = [90, 0, 0]");
        let test = test.spawn("ball", "sphere = 0.1, body = 'dynamic', mass = 10, position = [0, 1.2, 0], velocity = [0, -3, 0]");
        let test = test.spawn(
            "it",
            format!(
                "box = [{size}, 0.1, {size}], body = 'dynamic', mass = 5, position = [9, 1, 0]"
            ),
        );
        let test = test.change(1.0, "ball", "delete = true").change(
            1.2,
            "it",
            format!("position = [{x}, 1.061, -0.4]"),
        );
        let trace = test
            .change(2.0, "it", "velocity = [0, 0, 3.5]")
            .run(3.0, &["sheet.deepest", "it.position", "it.up.y"]);
        assert!(
            trace.number(1.0, "sheet.deepest") > 0.02 && trace.lowest([2.0, 3.0], "it.up.y") > 0.99
        );
        assert_close(
            trace.vector(3.0, "it.position"),
            v(x, 1.06, -0.4 + 3.5 * 3.5 / (2.0 * 0.8 * GRAVITY)),
            0.04,
        );
    }
}
