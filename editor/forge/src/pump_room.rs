//! The Pump Room: a maintenance job, made of prefabs and wires alone.

mod job;
mod process;

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN},
    mission::{label, sign},
    plant::{ROOM, SHAFT, VALVES},
    shape::Xyz,
};
use fulcrum_cable::Cable;
use fulcrum_lever::Lever;
use fulcrum_locks::Hasp;
use fulcrum_player::Socket;
use fulcrum_protocol::prelude::*;
use fulcrum_screw::{Size, Wrench};
use fyrox::{core::color::Color, scene::EnvironmentLightingSource};

/// Of the pump's flange, of the cabinet's door, and of what hangs on the back wall.
const PUMP: f32 = 1.2;
const DOOR: f32 = 2.69;
const WALL: f32 = ROOM[1] - 0.08;

struct Room<'a, 'b> {
    draft: &'a mut Draft<'b>,
    root: Handle<Node>,
}

pub fn write(forge: &mut Forge) -> Result {
    forge.scene("levels/pump_room.rgs", |draft, root| {
        let options = &mut *draft.scene.rendering_options;
        (options.environment_lighting_source, options.ambient_lighting_color) =
            (EnvironmentLightingSource::AmbientColor, Color::opaque(128, 130, 136));
        draft.prefab(root, "player", [0.4, 0.0, -1.9], 0.0)?;
        let mut room = Room { draft, root };
        room.building()?;
        room.cabinet()?;
        room.pump()?;
        room.tools()?;
        room.process()?;
        room.job()
    })
}

impl Room<'_, '_> {
    /// The node with a name, or with `parent/name`.
    fn find(&self, path: &str) -> Result<Handle<Node>> {
        let graph = &self.draft.scene.graph;
        let found = path
            .split('/')
            .try_fold(self.root, |parent, name| Some(graph.find_by_name(parent, name)?.0));
        Ok(found.ok_or_else(|| format!("the pump room has no '{path}'"))?)
    }

    /// Joins each of `sources`, as `node` or `node.output`, to a target, as `node` or `node.input`.
    fn join(&mut self, sources: &[&str], target: &str) -> Result {
        let (target, input) = target.split_once('.').unwrap_or((target, ""));
        sources.iter().try_for_each(|source| {
            let (source, output) = source
                .split_once('.')
                .map_or((*source, "targets".into()), |(node, it)| (node, format!("{it}_targets")));
            self.draft.wire((self.find(source)?, &output), (self.find(target)?, input))
        })
    }

    fn holder(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        position: Xyz,
        accepts: &[&str],
        distance: f32,
    ) -> Result<Handle<Node>> {
        let holder = self.draft.named(parent, "holder", name, position)?;
        let accepts = accepts.iter().map(|&it| it.into()).collect();
        self.draft
            .edit(holder, |it: &mut Socket| (*it.accepts, *it.distance) = (accepts, distance))?;
        Ok(holder)
    }

    fn building(&mut self) -> Result {
        let building = self.draft.pivot(self.root, "Building", ORIGIN);
        self.draft.prefab(building, "plant_room", ORIGIN, 0.0)?;
        for [x, z] in [[2.6, 1.3], [-2.6, 1.3], [0.0, -0.1]] {
            self.draft.prefab(building, "ceiling_light", [x, ROOM[2], z], 0.0)?;
        }
        for z in [-0.9, -1.9] {
            self.draft.prefab(building, "pressure_vessel", [3.4, 0.0, z], 0.0)?;
        }
        self.draft.prefab(building, "bench", [-3.58, 0.0, -1.5], -90.0)?;
        let words = [
            "Work order",
            "Pump P-101 has lost head. Change its impeller and its gasket.\nCover bolts: M16, 120 N·m, in a star, in passes of 36, 72 and 120.",
            "",
        ];
        sign(self.draft, building, [1.2, 2.15, ROOM[1] - 0.05], 0.0, words).map(drop)
    }

    fn cabinet(&mut self) -> Result {
        let group = self.draft.pivot(self.root, "Switchgear", ORIGIN);
        self.draft.prefab(group, "control_cabinet", [2.9, 0.0, DOOR + 0.255], 0.0)?;
        label(self.draft, group, "P-101 MOTOR CONTROL", [2.9, 1.8, DOOR - 0.002], [0.7, 0.09])?;
        for (name, words, position) in [
            ("Start", "START", [2.74, 1.3, DOOR]),
            ("Stop", "STOP", [2.52, 1.3, DOOR]),
            ("Help", "HINT", [-0.72, 1.46, PUMP + 0.1]),
        ] {
            let button = self.draft.named(group, "button", name, position)?;
            self.draft.turn(button, [-90.0, 0.0, 0.0]);
            label(
                self.draft,
                group,
                words,
                [position[0], position[1] + 0.09, position[2] - 0.002],
                [0.12, 0.05],
            )?;
        }
        self.draft.named(group, "lamp", "Running lamp", [2.63, 1.56, DOOR])?;
        let isolator = self.draft.named(group, "isolator", "Isolator", [3.18, 1.36, DOOR])?;
        label(self.draft, group, "ISOLATOR: UP IS ON", [3.18, 1.57, DOOR - 0.002], [0.36, 0.05])?;
        let hasp = self.draft.named(group, "hasp", "Hasp", [3.18, 1.14, DOOR - 0.035])?;
        self.draft.edit(hasp, |it: &mut Hasp| (*it.control, *it.position) = (isolator, 1.0))?;
        label(self.draft, group, "LOCKOUT", [1.95, 1.47, ROOM[1] - 0.004], [0.3, 0.08])?;
        self.holder(group, "Padlock hook", [1.95, 1.36, ROOM[1] - 0.05], &["padlock"], 0.12)?;
        self.draft.named(group, "padlock", "Padlock", [1.95, 1.36, ROOM[1] - 0.05]).map(drop)
    }

    fn pump(&mut self) -> Result {
        let group = self.draft.pivot(self.root, "Pump set", [0.0, 0.0, PUMP]);
        self.draft.prefab(group, "pump", ORIGIN, 0.0)?;
        self.draft.prefab(group, "pump_pipework", ORIGIN, 0.0)?;
        self.draft.named(group, "flange", "Flange", [0.0, SHAFT, 0.0])?;
        let own_gasket = self.find("Flange/Gasket")?;
        self.draft.node(own_gasket).set_enabled(false);
        self.draft.named(group, "worn_gasket", "Worn gasket", [0.0, SHAFT, 0.0])?;
        let shaft =
            self.holder(group, "Shaft", [0.0, SHAFT, 0.085], &["impeller", "worn impeller"], 0.14)?;
        self.draft.edit(shaft, |it: &mut Socket| *it.wanted = "impeller".into())?;
        self.draft.named(group, "worn_impeller", "Worn impeller", [0.0, SHAFT, 0.085])?;
        for (name, words, x) in
            [("Suction valve", "SUCTION", VALVES), ("Discharge valve", "DISCHARGE", -VALVES)]
        {
            let valve = self.draft.named(group, "valve_wheel", name, [x, SHAFT, 0.02])?;
            self.draft.edit(valve, |it: &mut Lever| *it.max = 540.0)?;
            label(self.draft, group, words, [x.signum() * 1.025, SHAFT, 0.09], [0.15, 0.05])?;
        }
        self.draft.named(group, "gauge", "Gauge", [0.0, SHAFT + 0.49, 0.17])?;
        self.draft.named(group, "readout", "Pressure readout", [0.0, SHAFT + 0.64, 0.15])?;
        label(self.draft, group, "P-101", [0.0, 0.55, 0.052], [0.3, 0.1])?;
        for index in 0..6 {
            let position = [0.82 - 0.1 * (index % 3) as f32, 1.51 - 0.1 * (index / 3) as f32, 0.0];
            self.holder(group, &format!("Rack {}", index + 1), position, &["screw"], 0.05)?;
        }
        self.holder(group, "Cover stand", [0.72, 0.8, 0.0], &["panel"], 0.2)?;

        self.draft.named(group, "ball_valve", "Drain valve", [-0.55, 0.96, 0.06])?;
        label(self.draft, group, "DRAIN", [-0.55, 0.88, 0.05], [0.12, 0.05])?;
        self.draft.named(group, "hose_socket", "Drain port", [-0.87, 0.96, 0.01])?;
        self.draft.prefab(group, "drain_tank", [-2.0, 0.0, 0.25], 0.0)?;
        let [inlet, hook] = [[-2.0, 0.42, -0.015], [-1.95, 1.42, 0.04]];
        self.draft.named(group, "hose_socket", "Tank inlet", inlet)?;
        self.holder(group, "Hose hook", hook, &["coupling"], 0.1)?;
        let hose = self.draft.named(group, "hose", "Hose", ORIGIN)?;
        self.draft.edit(hose, |it: &mut Cable| *it.length = 1.9)?;
        for (end, position) in [("Hose/First plug", inlet), ("Hose/Second plug", hook)] {
            let end = self.find(end)?;
            self.draft.node(end).set_position(position.into());
        }
        Ok(())
    }

    fn tools(&mut self) -> Result {
        let group = self.draft.pivot(self.root, "Tools", [-3.05, 0.0, WALL]);
        self.draft.prefab(group, "tool_board", [0.0, 0.0, 0.05], 0.0)?;
        label(self.draft, group, "TOOLS AND SPARES", [0.0, 1.8, 0.048], [0.7, 0.09])?;
        let hung = [
            ("wrench", "Wrench", [0.55, 1.5], "wrench"),
            ("torque_wrench", "Torque wrench", [0.55, 1.15], "wrench"),
            ("impeller", "New impeller", [-0.05, 1.3], "impeller"),
            ("gasket", "New gasket", [-0.42, 1.3], "gasket"),
        ];
        for (prefab, name, [x, y], kind) in hung {
            self.holder(group, &format!("{name} hook"), [x, y, 0.0], &[kind], 0.15)?;
            self.draft.named(group, prefab, name, [x, y, 0.0])?;
        }
        let wrench = self.find("Torque wrench")?;
        self.draft.edit(wrench, |it: &mut Wrench| {
            (*it.size, *it.torque, *it.torque_steps) =
                (Size::M16, 20.0, vec![20.0, 36.0, 72.0, 120.0, 160.0])
        })
    }
}
