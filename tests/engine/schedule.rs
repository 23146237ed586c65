//! Wires settle in dependency order within a step, and follow nodes that come and go.

use crate::{playtest::*, stage};
use fulcrum_protocol::{Received, Signal, Wire, prelude::*};
use fulcrum_wiring::{All, Any, Impact, Latch, Not};
use fyrox::scene::collider::Collider;
use fyrox::scene::{Scene, base::BaseBuilder, pivot::PivotBuilder};
use proptest::{
    collection::vec,
    prelude::*,
    sample::Index,
    test_runner::{RngAlgorithm, TestRng, TestRunner},
};

fn gate(test: Playtest, name: &str, script: &str, targets: &[impl std::fmt::Debug]) -> Playtest {
    test.spawn(name, format!("scripts = ['{script}'], set = {{ {script}.targets = {targets:?} }}"))
}

#[test]
fn random_circuits_equal_a_direct_evaluation_in_every_step() {
    const SOURCES: usize = 3;
    // Each gate has a kind, inputs from among the nodes before it, and a place in the scene.
    let gates = vec((0..3usize, vec(any::<Index>(), 1..5), any::<u16>()), 5..40);
    let steps = vec(vec(0..=4u8, SOURCES), 12);
    let config = ProptestConfig {
        cases: 12,
        failure_persistence: None,
        max_shrink_iters: 30,
        ..Default::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&(gates, steps), |(gates, steps)| {
        let sources = (0..SOURCES).map(|index| (1, Vec::new(), index as u16 * 30_000));
        let gates = gates.iter().enumerate().map(|(index, (kind, inputs, place))| {
            (*kind, inputs.iter().map(|it| it.index(SOURCES + index)).collect(), *place)
        });
        let nodes: Vec<(usize, Vec<usize>, u16)> = sources.chain(gates).collect();
        let mut order: Vec<_> = (0..nodes.len()).collect();
        order.sort_by_key(|&node| nodes[node].2);
        let mut test = Playtest::default().rate(100);
        for &node in &order {
            let fed = (0..nodes.len()).filter(|&other| nodes[other].1.contains(&node));
            let targets: Vec<_> =
                fed.map(|it| format!("n{it}")).chain([format!("m{node}")]).collect();
            test = gate(
                test.meter(&format!("m{node}")),
                &format!("n{node}"),
                ["all", "any", "not"][nodes[node].0],
                &targets,
            );
        }
        for (step, values) in steps.iter().enumerate() {
            for (source, &value) in values.iter().enumerate() {
                let signal = format!("signal = {}", f32::from(value) / 4.0);
                test =
                    test.change((step + 1) as f32 / 100.0 - 0.001, &format!("n{source}"), signal);
            }
        }
        let probes: Vec<_> =
            order.iter().flat_map(|it| [format!("m{it}.value"), format!("m{it}.rises")]).collect();
        let trace = test.run(0.2, &probes.iter().map(String::as_str).collect::<Vec<_>>());

        let evaluate = |sources: &[u8]| {
            let mut values: Vec<_> = sources.iter().map(|&it| f32::from(it) / 4.0).collect();
            for (kind, inputs, _) in &nodes[SOURCES..] {
                let [low, high] = [f32::min, f32::max]
                    .map(|pick| inputs.iter().map(|&it| values[it]).reduce(pick).unwrap());
                values.push([low, high, 1.0 - high][*kind]);
            }
            values
        };
        let (mut before, mut rises) = (evaluate(&[0; SOURCES]), vec![0.0; nodes.len()]);
        for (step, sources) in steps.iter().enumerate() {
            let (values, time) = (evaluate(sources), (step + 2) as f32 / 100.0);
            for node in 0..nodes.len() {
                // A glitch within a step would be one rise too many.
                rises[node] += f32::from(before[node] <= 0.5 && values[node] > 0.5);
                let read =
                    ["value", "rises"].map(|probe| trace.number(time, &format!("m{node}.{probe}")));
                prop_assert_eq!(read, [values[node], rises[node]], "node {} at {}", node, time);
            }
            before = values;
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_and_not_a_is_never_on_through_a_long_chain_or_within_a_loop() {
    for (length, feedback) in [(0, false), (60, false), (3, true)] {
        let mut test = gate(Playtest::default().meter("out"), "a", "any", &["all", "link0"]);
        for link in 0..length {
            test = gate(test, &format!("link{link}"), "any", &[format!("link{}", link + 1)]);
        }
        test = gate(test, &format!("link{length}"), "not", &["all"]);
        test = gate(test, "all", "all", &["latch"]);
        test = gate(test, "latch", "latch", &["out", "a"][..1 + usize::from(feedback)]);
        let trace = test
            .change(0.1, "a", "signal = 1")
            .change(0.2, "a", "signal = 0")
            .run(0.3, &["out.value"]);
        assert_eq!(trace.highest([0.0, 0.3], "out.value"), 0.0, "{length}");
    }
}

#[test]
fn a_control_that_is_driven_through_gates_passes_it_on_in_the_same_step() {
    let test = Playtest::default()
        .meter("out")
        .spawn("last", "prefab = 'lever', set = { lever.targets = 'out' }")
        .spawn("first", "prefab = 'lever', position = [1, 0, 0], set = { lever.targets = 'not' }");
    let trace = gate(test, "not", "not", &["last"])
        .change(0.1, "first", "signal = 0.25")
        .run(0.2, &["first.normalized", "out.value"]);
    let inverted: Vec<_> =
        trace.numbers([0.0, 0.2], "first.normalized").iter().map(|it| 1.0 - it).collect();
    assert_eq!(
        (trace.numbers([0.0, 0.2], "out.value"), trace.number(0.2, "out.value")),
        (inverted, 0.75)
    );
}

#[test]
fn two_outputs_of_one_screw_into_one_gate_are_two_wires() {
    for (tightness, wanted) in [(0.5, [0.0, 1.0]), (1.0, [1.0; 2])] {
        let both = "['all', 'any']";
        let test = Playtest::default().meter("all_out").meter("any_out").spawn(
            "screw",
            format!("prefab = 'screw', set = {{ screw.start_tightness = {tightness}, screw.seated_targets = {both}, screw.tight_targets = {both} }}"),
        );
        let probes = ["all_out.value", "any_out.value"];
        let trace = gate(gate(test, "all", "all", &["all_out"]), "any", "any", &["any_out"])
            .run(0.1, &probes);
        assert_eq!(probes.map(|probe| trace.number(0.1, probe)), wanted);
    }
}

#[test]
fn a_deleted_source_stops_counting() {
    let test = Playtest::new()
        .meter("out")
        .spawn("source", "prefab = 'lever', position = [3, 1, 0], set = { lever.start = 45, lever.targets = ['it.lock', 'any', 'lamp'] }")
        .spawn("lamp", "prefab = 'lamp'")
        .spawn("it", "prefab = 'lever', position = [0, 1, 0.6]");
    let test = gate(test, "any", "any", &["out"]);
    let place = test.place("it");
    let probes = ["it.value", "out.value", "lamp.intensity"];
    let trace = test
        .take(0.3, "right", place.handle)
        .circle("right", &place, [0.3, 0.5], [0.0, 10.0])
        .change(0.6, "source", "delete = true")
        .circle("right", &place, [0.7, 1.0], [10.0, 30.0])
        .run(1.1, &probes);
    assert_eq!(probes.map(|probe| trace.number(0.59, probe)), [0.0, 1.0, 1.0]);
    assert_eq!([probes[1], probes[2]].map(|probe| trace.number(0.61, probe)), [0.0; 2]);
    assert_near(trace.number(1.1, "it.value"), 20.0, 0.5);
}

#[test]
fn a_node_that_is_enabled_again_gets_the_present_values() {
    let test = Playtest::default()
        .meter("wired")
        .meter("sent")
        .spawn("switch", "scripts = ['enable'], set = { enable.nodes = ['wired', 'sent'] }");
    let probes = ["wired.value", "sent.value"];
    let trace = gate(test, "source", "any", &["wired"])
        .change(0.1, "source", "signal = 1")
        .change(0.2, "source", "signal = 0.25")
        .change(0.2, "sent", "signal = 0.75")
        .change(0.3, "switch", "signal = 1")
        .run(0.4, &probes);
    assert_eq!(
        [0.29, 0.35].map(|time| probes.map(|probe| trace.number(time, probe))),
        [[0.0; 2], [0.25, 0.75]]
    );
}

#[test]
fn a_script_with_a_bad_setting_comes_back_when_that_is_mended() {
    let test = Playtest::new()
        .meter("out")
        .spawn("it", "prefab = 'lever', position = [0, 1, 0.6], set = { lever.targets = 'out' }");
    let place = test.place("it");
    let trace = test
        .change(0.1, "it", "set = { lever.min = 50 }, signal = 1")
        .change(0.3, "it", "set = { lever.min = -45 }")
        .take(0.6, "right", place.turned(45.0))
        .circle("right", &place, [0.6, 1.0], [45.0, -45.0])
        .run_with_warnings(1.1, &["out.value"]);
    trace.assert_one_warning(&["Lever 'it'", "above max"]);
    assert_eq!([0.25, 0.35].map(|time| trace.number(time, "out.value")), [0.5, 1.0]);
    assert_near(trace.number(1.1, "out.value"), 0.0, 0.01);
}

/// A game's own plain script, which passes signals on. With no input, it switches on at its fifth step.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "6d2b0f84-1c57-4e39-a8d6-b94e70c3f512")]
struct Plain {
    targets: Vec<Wire>,
    steps: Option<u32>,
}

impl ScriptTrait for Plain {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<Signal>(ctx.handle);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        if let Some(steps) = &mut self.steps {
            *steps += 1;
            self.targets
                .iter()
                .for_each(|it| it.send(ctx.message_sender, ctx.handle, f32::from(*steps >= 5)));
        }
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if let Some(signal) = message.downcast_ref::<Signal>() {
            self.targets
                .iter()
                .for_each(|it| it.send(ctx.message_sender, ctx.handle, signal.value));
        }
        Ok(())
    }
}

fn wires(targets: &[Handle<Node>]) -> Vec<Wire> {
    targets.iter().map(|&target| Wire { target, input: String::new() }).collect()
}

fn node(graph: &mut Graph, script: impl ScriptTrait) -> Handle<Node> {
    PivotBuilder::new(BaseBuilder::new().with_script(script)).build(graph).to_base()
}

fn received(graph: &Graph, node: Handle<Node>) -> Vec<f32> {
    graph[node].scripts().flat_map(Received::all).filter_map(|wire| wire.value).collect()
}

macro_rules! wired {
    ($script:ty, $targets:expr) => {{
        let mut script = <$script>::default();
        *script.targets = wires($targets);
        script
    }};
}

#[test]
fn a_games_own_plain_scripts_take_their_place_in_the_order() {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Default::default());
    let graph = &mut scene.graph;
    let out = node(graph, Any::default());
    let latch = node(graph, wired!(Latch, &[out]));
    let all = node(graph, wired!(All, &[latch]));
    let chain =
        (0..10).fold(all, |next, _| node(graph, Plain { targets: wires(&[next]), steps: None }));
    let not = node(graph, wired!(Not, &[chain]));
    let a = node(graph, wired!(Any, &[all, not]));
    node(graph, Plain { targets: wires(&[a]), steps: Some(0) });
    let seen = stage::run(engine, scene, 8, move |_, Scene { graph, .. }, _| {
        [all, out].map(|it| received(graph, it))
    });
    assert_eq!([&seen[4][0][..], &seen[5][0]], [[0.0, 1.0], [1.0, 0.0]]);
    assert_eq!(seen[8][1], [0.0]);
}

#[test]
fn an_impact_feels_a_blow_and_no_resting_load() {
    // A fall of 0.3 m ends at 2.4 m/s, and one of 5 cm at 1 m/s. The impact asks for 1.5.
    for (fall, load, is_hit) in [(0.3, 0.0, true), (0.05, 0.0, false), (0.0, 30.0, false)] {
        let (mut engine, mut scene) = (stage::engine(), Scene::new());
        fulcrum::add_plugins(&mut engine, &Default::default());
        let graph = &mut scene.graph;
        let out = node(graph, Any::default());
        let plate = stage::block(graph, [0.0, -0.1, 0.0], None);
        let collider = graph[plate].children()[0];
        graph[collider].add_script(wired!(Impact, &[out]));
        stage::block(graph, [0.0, 0.1 + fall, 0.0], Some(1.0));
        if load > 0.0 {
            stage::block(graph, [0.0, 0.3, 0.0], Some(load));
        }
        // With no friction the light block would shoot out, and the heavy one fall.
        let colliders = graph.linear_iter_mut().filter_map(|node| node.cast_mut::<Collider>());
        colliders.for_each(|collider| _ = collider.set_friction(0.8));
        let seen = stage::run(engine, scene, 60, move |_, Scene { graph, .. }, _| {
            received(graph, out) == [1.0]
        });
        assert_eq!(seen.contains(&true), is_hit, "{fall} m, {load} kg");
    }
}
