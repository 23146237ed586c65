//! Seeded random play in each level, and reloading. With `--long`, it is an hour of each and 100 reloads.
//! A number is the first seed.

#[path = "../benches/heap.rs"]
#[allow(dead_code, reason = "the benchmarks use the rest")]
mod heap;
mod invariants;
mod monkey;
mod solidity;
#[path = "../engine/stage.rs"]
#[allow(dead_code, reason = "the other tests use the rest")]
mod stage;

use fulcrum_input::Input;
use fulcrum_protocol::{prelude::*, set_step_length};
use fyrox::{core::log::Log, engine::executor::Executor};
use monkey::Monkey;

const RATE: u32 = 90;
/// Bytes by which the heap may differ from one look to a later one. Pools and queues keep their largest size.
const SLACK: usize = 1 << 20;

fn engine(input: &Input) -> Executor {
    let mut engine = stage::engine();
    fulcrum::add_plugins(&mut engine, input);
    engine
}

fn play(level: &str, seed: u64, seconds: u32) {
    let input = Input::default();
    let (engine, steps) = (engine(&input), seconds * RATE);
    let scene = fulcrum_assets::load_level(&engine, level.as_ref()).unwrap();
    let (mut monkey, mut settled) = (Monkey::new(seed, input, steps), 0);
    let (mut solidity, mut seconds) = (solidity::Solidity::default(), 0.0);
    let (listener, log) = std::sync::mpsc::channel();
    Log::add_listener(listener);
    stage::run(engine, scene, steps, move |step, scene, _| {
        // `bodies` mends these before they can be seen.
        let mended = log.try_iter().find(|line| line.content.contains("not a number"));
        assert_eq!(mended.map(|line| line.content), None, "at step {step} of seed {seed}");
        let limits = if step % 10 == 5 { invariants::check(&scene.graph) } else { Ok(()) };
        (limits.and_then(|()| solidity.check(&scene.graph, seconds)))
            .unwrap_or_else(|fault| panic!("at step {step} of seed {seed}: {fault}"));
        seconds = monkey.act(&mut scene.graph).unwrap_or(1.0 / RATE as f32);
        set_step_length(scene, seconds);
        if step == steps / 3 {
            settled = heap::bytes_held();
        } else if step == steps {
            let growth = heap::bytes_held() as i64 - settled as i64;
            println!("{monkey}; the heap grew by {growth} bytes over the last two thirds");
            assert!(growth < SLACK as i64 && monkey.has_tried_everything());
        }
    });
}

#[derive(Debug, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
struct Reloader {
    level: String,
    reloads: u32,
    steps: u32,
    #[visit(skip)]
    held: Vec<usize>,
}

impl Plugin for Reloader {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        (*context.lag, self.steps) = (2.5 * context.dt, self.steps + 1);
        if self.steps % 30 != 1 {
            return Ok(());
        }
        self.held.push(heap::bytes_held());
        // As the game does. The engine's `clear` would leave each scene's sounds behind.
        let old: Vec<_> = context.scenes.pair_iter().map(|(scene, _)| scene).collect();
        old.into_iter().for_each(|scene| context.scenes.remove(scene));
        let mut scene =
            fulcrum_assets::Loader::of_plugin(context).level(self.level.as_ref()).unwrap();
        set_step_length(&mut scene, 1.0 / RATE as f32);
        context.scenes.add(scene);
        if let [_, _, _, settled, .., last] = self.held[..]
            && self.held.len() > self.reloads as usize
        {
            let each = (last as i64 - settled as i64) / (self.held.len() as i64 - 4);
            println!(
                "{} reloads of {}: the heap grew by {each} bytes for each, of {last}",
                self.reloads, self.level
            );
            assert!(each < 4096);
            *context.lag = 0.0;
            context.loop_controller.exit();
        }
        Ok(())
    }
}

fn main() {
    let is_long = std::env::args().any(|argument| argument == "--long");
    // Deleted nodes are warned of, as they should be.
    Log::enable_writing_to_stdout(false);
    let first_seed = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1);
    for (seed, name) in (first_seed..).zip(["workshop", "yard", "pump_room"]) {
        let level = format!("data/levels/{name}.rgs");
        play(&level, seed, if is_long { 3600 } else { 180 });
        let mut engine = engine(&Input::default());
        // The engine keeps an unused asset for a minute of its own ticks, so each of those is a second.
        engine.set_desired_update_rate(1.0);
        engine.set_throttle_frame_interval(usize::MAX);
        engine.resource_manager.update_or_load_registry();
        engine.add_plugin(Reloader {
            level,
            reloads: if is_long { 100 } else { 10 },
            steps: 0,
            held: Vec::with_capacity(128),
        });
        engine.run();
    }
}
