//! Prints probes as one JSON object a line.

use crate::{
    names::Names,
    probe::{Moment, Probe, show},
};
use fulcrum_protocol::prelude::*;
use std::io::Write;

/// Reads every probe, and returns the line for `time`.
pub(crate) fn line(time: f64, probes: &mut [Probe], graph: &Graph, moment: &Moment) -> String {
    let entries = probes.iter_mut().map(|probe| {
        format!(
            ", {}: {}",
            serde_json::Value::from(probe.text.as_str()),
            show(probe.read(graph, moment).as_ref())
        )
    });
    format!(
        "{{\"t\": {}{}}}",
        serde_json::Value::from((time * 1e9).round() / 1e9),
        entries.collect::<String>()
    )
}

/// Prints probes on standard output after each drawn frame of a game that is being played.
#[derive(Debug, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
pub struct TracePlugin {
    #[visit(skip)]
    wanted: Vec<String>,
    #[visit(skip)]
    probes: Vec<Probe>,
    #[visit(skip)]
    scene: Handle<fyrox::scene::Scene>,
    #[visit(skip)]
    last_time: f32,
}

impl TracePlugin {
    /// A plugin for probes such as `player.position`. One that is not in the level gets a warning.
    pub fn new(probes: Vec<String>) -> Self {
        Self { wanted: probes, probes: Vec::new(), scene: Handle::NONE, last_time: 0.0 }
    }
}

impl Plugin for TracePlugin {
    fn before_rendering(&mut self, context: PluginContext) -> GameResult {
        let Some((handle, scene)) = context.scenes.pair_iter().next() else { return Ok(()) };
        let is_new = std::mem::replace(&mut self.scene, handle) != handle;
        self.probes.retain(|_| !is_new);
        for text in self.wanted.iter().filter(|_| is_new) {
            match Probe::new(text, &scene.graph, &Names::default()) {
                Ok((probe, _)) => self.probes.push(probe),
                Err(problem) => fyrox::core::log::Log::warn(format!("--trace {text}: {problem}")),
            }
        }
        let time = context.elapsed_time;
        let moment = Moment {
            seconds: time - std::mem::replace(&mut self.last_time, time),
            ..Moment::default()
        };
        if !self.probes.is_empty() && moment.seconds > 0.0 {
            // A reader that has gone away is no reason to stop the game.
            let _ = writeln!(
                std::io::stdout(),
                "{}",
                line(time.into(), &mut self.probes, &scene.graph, &moment)
            );
        }
        Ok(())
    }
}
