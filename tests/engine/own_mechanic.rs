//! A mechanic from another crate has all that Fulcrum's own have, by adding its one plugin.

use crate::{
    playtest::{Playtest, assert_near, example, v},
    stage,
};
use fulcrum_protocol::{
    Inputs, Mechanism, Outlined, Sketch, Snapshot, Step, mechanism, prelude::*,
};
use fyrox::scene::{Scene, base::BaseBuilder, pivot::PivotBuilder};
use hand_pump::{HandPump, HandPumpPlugin};

fn pump(set: &str) -> Playtest {
    Playtest::new()
        .in_example("pump_game")
        .meter("out")
        .spawn("bay", "position = [0, 0, 0]")
        .spawn("it", format!("scripts = ['hand_pump'], parent = 'bay', position = [0, 1.7, 0.6], set = {{ hand_pump.targets = 'out', {set} }}"))
}

#[test]
fn a_hand_a_mouse_and_a_pad_work_it() {
    let by_hand = pump("").hand(0.0, "left", v(0.3, 1.7, 0.6)).hand(0.3, "left", v(0.0, 1.7, 0.6));
    let by_mouse = pump("").at(0.2, "mouse = { left = true }");
    let by_pad = pump("").at(0.2, "pad = { right_trigger = true }");
    for test in [by_hand, by_mouse, by_pad] {
        assert_eq!(test.run(0.5, &["out.value"]).number(0.5, "out.value"), 0.25);
    }
}

#[test]
fn it_has_its_own_probe_choices_message_save_and_reset() {
    let trace = pump("hand_pump.seal = 'worn', hand_pump.strokes = 1, hand_pump.relief = 'other'")
        .spawn("other", "scripts = ['hand_pump'], position = [5, 0, 0]")
        .spawn("reset", "scripts = ['reset'], parent = 'bay'")
        .change(0.1, "other", "signal = 1")
        .change(0.5, "it", "signal = 1")
        .reload(1.5)
        .change(2.6, "reset", "signal = 1")
        .run(2.7, &["it.pressure", "other.pressure"]);
    assert_eq!([0.4, 0.6].map(|time| trace.number(time, "other.pressure")), [0.25, 0.0]);
    assert_near(trace.number(2.51, "it.pressure"), (-1.0f32).exp(), 2e-3);
    assert_eq!(trace.number(2.7, "it.pressure"), 0.0);
}

#[test]
fn it_has_its_check_its_gizmo_and_its_palette_entry() {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Default::default());
    engine.add_plugin(HandPumpPlugin);
    stage::spawn(&engine, &mut scene, "player", [0.0; 3]);
    let mut pump = HandPump::default();
    *pump.strokes = 0;
    let base = BaseBuilder::new().with_name("Bilge").with_script(pump);
    let node = PivotBuilder::new(base).build(&mut scene.graph).to_base();
    let folder = tempfile::tempdir().unwrap();
    stage::save(&mut scene, &folder.path().join("level.rgs"));
    let output =
        example("pump_game").arg("check").arg(folder.path().join("level.rgs")).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("error: Hand pump 'Bilge': strokes is 0"),
        "{output:?}"
    );

    let script = engine
        .serialization_context
        .script_constructors
        .try_create(&HandPump::type_uuid())
        .unwrap();
    let (outline, mut sketch) = (Outlined::of(&script).unwrap(), Sketch::default());
    outline.sketch(&scene.graph, node, &mut sketch);
    assert!(
        !sketch.lines.is_empty()
            && sketch.lines.iter().all(|(_, [end, _])| (end.coords.norm() - 0.1).abs() < 1e-5)
    );
    assert_eq!(
        outline.description().palette.iter().map(|it| it.group).collect::<Vec<_>>(),
        ["Plumbing"]
    );
}

mechanism! {
    /// Knows nothing of saved games: it has only `saved` fields, and works the rest out when it starts.
    #[type_uuid(id = "c83e5b20-4d19-47fa-9e67-2b1f0a8d5c34")]
    pub struct Odometer;
    settings {}
    saved {
        steps: u32,
    }
    runtime {
        twice: u32,
    }
}

impl Mechanism for Odometer {
    const NAME: &str = "Odometer";

    fn start(&mut self, _: &mut Step) {
        self.twice = 2 * self.steps;
    }

    fn is_busy(&self) -> bool {
        true
    }

    fn run(&mut self, _: &mut Step, _: &Inputs) {
        (self.steps, self.twice) = (self.steps + 1, self.twice + 2);
    }
}

#[test]
fn saved_fields_go_into_a_save_with_no_code() {
    let play = |snapshot: Option<Snapshot>| {
        let (mut engine, mut scene) = (stage::engine(), Scene::new());
        engine.add_plugin(fulcrum_bodies::BodiesPlugin::default());
        let node = PivotBuilder::new(BaseBuilder::new().with_script(Odometer::default()))
            .build(&mut scene.graph);
        snapshot.into_iter().for_each(|snapshot| snapshot.restore(&mut scene.graph));
        stage::run(engine, scene, 10, move |_, Scene { graph, .. }, _| {
            (graph[node].try_get_script::<Odometer>().unwrap().twice, Snapshot::take(graph))
        })
        .remove(10)
    };
    let (twice, snapshot) = play(None);
    // Two of the next ten steps go on restoring it.
    assert_eq!((twice, play(snapshot).0), (20, 36));
}

#[test]
fn a_missing_bodies_plugin_is_reported() {
    let (sender, log) = std::sync::mpsc::channel();
    fyrox::core::log::Log::add_listener(sender);
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    engine.add_plugin(HandPumpPlugin);
    PivotBuilder::new(BaseBuilder::new().with_script(HandPump::default())).build(&mut scene.graph);
    stage::run(engine, scene, 5, |_, _, _| ());
    assert_eq!(
        log.try_iter().filter(|line| line.content.contains("has no BodiesPlugin")).count(),
        1
    );
}
