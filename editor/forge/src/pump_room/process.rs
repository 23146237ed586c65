//! How the plant behaves: the motor's contactor, the valves, and the pressure in the casing, in bar.

use super::{PUMP, Room};
use crate::{Result, draft::ORIGIN, plant::SHAFT};
use fulcrum_protocol::prelude::*;
use fulcrum_wiring::{All, Any, Delay, Latch, Not, Product, Ramp, Range, Speaker, Sum, Threshold};

/// From the header tank, and what the pump adds.
const STATIC_HEAD: f32 = 2.0;
const PUMP_HEAD: f32 = 2.5;

impl Room<'_, '_> {
    /// A node of logic, with wires from `sources` into its main input.
    pub(super) fn gate<T: ScriptTrait + Default>(
        &mut self,
        name: &str,
        sources: &[&str],
        set: impl FnOnce(&mut T),
    ) -> Result {
        let node = self.draft.pivot(self.find("Process")?, name, ORIGIN);
        self.draft.script(node, set);
        self.join(sources, name)
    }

    pub(super) fn plain<T: ScriptTrait + Default>(
        &mut self,
        name: &str,
        sources: &[&str],
    ) -> Result {
        self.gate(name, sources, |_: &mut T| {})
    }

    pub(super) fn range(&mut self, name: &str, source: &str, [low, high]: [f32; 2]) -> Result {
        self.gate(name, &[source], |it: &mut Range| (*it.low, *it.high) = (low, high))
    }

    fn hum(&mut self, sound: &str, volume: f32, source: &str) -> Result {
        let node = self.draft.sound(self.find("Process")?, sound)?.to_base();
        self.draft.script(node, |it: &mut Speaker| (*it.loops, *it.volume) = (true, volume));
        self.join(&[source], &format!("Sound of {sound}"))
    }

    pub(super) fn process(&mut self) -> Result {
        self.draft.pivot(self.root, "Process", [0.0, SHAFT, PUMP + 0.6]);
        self.plain::<Threshold>("Isolated", &["Isolator"])?;
        self.plain::<Not>("Powered", &["Isolated"])?;
        self.gate("Running", &["Start"], |it: &mut Latch| *it.starts_on = true)?;
        self.join(&["Stop", "Isolated"], "Running.reset")?;
        self.join(&["Running"], "Running lamp")?;
        self.plain::<Not>("Stopped", &["Running"])?;
        self.gate("Was running", &["Running"], |it: &mut Delay| *it.seconds = 0.2)?;
        self.gate("Motor speed", &["Running"], |it: &mut Ramp| {
            (*it.start, *it.rise, *it.fall) = (1.0, 0.8, 0.4)
        })?;
        self.hum("pump", 0.6, "Motor speed")?;

        for side in ["Suction", "Discharge"] {
            let valve = format!("{side} valve");
            self.gate(&format!("{side} shut"), &[&valve], |it: &mut Threshold| {
                (*it.on, *it.off) = (0.97, 0.93)
            })?;
            self.range(&format!("{side} open"), &valve, [0.0, 0.1])?;
        }
        self.plain::<All>("Both shut", &["Suction shut", "Discharge shut"])?;
        self.plain::<Not>("Connected", &["Both shut"])?;
        self.plain::<Not>("Fed", &["Suction shut"])?;
        self.gate("Drain open", &["Drain valve"], |it: &mut Threshold| {
            (*it.on, *it.off) = (0.3, 0.1)
        })?;
        self.plain::<Not>("Drain shut", &["Drain open"])?;
        self.plain::<All>("Hose on", &["Hose", "Drain port"])?;
        self.plain::<Any>("Vented", &["Drain open", "Flange.slack"])?;
        self.plain::<Not>("Tight", &["Vented"])?;
        self.plain::<All>("Trapped", &["Both shut", "Tight"])?;

        self.gate("Static head", &["Connected"], |it: &mut Product| *it.factor = STATIC_HEAD)?;
        self.gate("Pump head", &["Running", "Fed"], |it: &mut Product| *it.factor = PUMP_HEAD)?;
        self.plain::<Sum>("Total head", &["Static head", "Pump head"])?;
        self.gate("Pressure", &["Total head"], |it: &mut Ramp| {
            (*it.start, *it.rise, *it.fall) = (STATIC_HEAD + PUMP_HEAD, 1.5, 0.5)
        })?;
        self.join(&["Trapped"], "Pressure.hold")?;
        self.join(&["Pressure"], "Pressure readout")?;
        self.gate("Needle's share", &["Pressure"], |it: &mut Product| *it.factor = 1.0 / 6.0)?;
        self.join(&["Needle's share"], "Gauge")?;
        self.range("Empty", "Pressure", [0.0, 0.05])?;
        self.plain::<Not>("Under pressure", &["Empty"])?;
        self.range("At duty", "Pressure", [4.0, 6.0])?;
        self.plain::<All>("Draining", &["Drain open", "Under pressure"])?;
        self.hum("rush", 0.5, "Draining")
    }
}
