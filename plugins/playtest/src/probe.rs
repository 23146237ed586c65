//! Reads one quantity of one node.

use crate::names::{Names, unknown};
use fulcrum_bodies::pose;
use fulcrum_models::drawn;
use fulcrum_protocol::{
    Dock, Holdable, Outlined, PlaySpace, Probes, Reading, Received, prelude::*,
};
use fyrox::scene::{
    light::BaseLight,
    sound::{Sound, Status},
};

/// A reading as JSON. It is null once the node has been deleted.
pub(crate) fn show(reading: Option<&Reading>) -> String {
    serde_json::to_string(&reading).unwrap_or_default()
}

/// What the last step left, besides the scene.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    pub seconds: f32,
    /// The strength of the pulse that went to the left hand, the right hand and the pad.
    pub pulses: [f32; 3],
}

struct Subject<'a> {
    graph: &'a Graph,
    node: Handle<Node>,
    moment: &'a Moment,
    last_position: Vector3<f32>,
}

impl<'a> Subject<'a> {
    /// For a hole, that of the fastener that is in it. Otherwise the first at or below the node.
    fn holdable(&self) -> Option<&'a Holdable> {
        let node = &self.graph[self.node];
        let hole = node.try_get_script_component::<Dock>().filter(|dock| {
            dock.is_round
                && dock.is_filled(self.graph)
                && node.try_get_script_component::<Holdable>().is_none()
        });
        let start = hole.map_or(self.node, |dock| dock.occupant);
        self.graph
            .find_map(start, &mut |node| node.try_get_script_component::<Holdable>())
            .map(|(_, holdable)| holdable)
    }

    fn pulse(&self, device: usize) -> Option<Reading> {
        self.graph[self.node].try_get_script_component::<PlaySpace>()?;
        Some(self.moment.pulses[device].into())
    }

    fn ask_scripts(&self, node: &Node, probes: &mut Probes) -> bool {
        let outlines = node.scripts().filter_map(Outlined::of);
        outlines.for_each(|outline| outline.readings(self.graph, node.handle(), probes));
        probes.reading.is_some()
    }

    /// The node's own scripts answer first, then the engine, and then the scripts below the node.
    fn ask(&self, probes: &mut Probes) {
        if self.ask_scripts(&self.graph[self.node], probes) {
            return;
        }
        let wanted = probes.wanted;
        for (name, read) in ANY_NODE.iter().filter(|(name, _)| wanted.is_none_or(|it| it == *name))
        {
            read(self).into_iter().for_each(|reading| probes.offer(name, || reading));
        }
        // Of several controls, these two have always meant the last.
        if matches!(wanted, Some("value" | "normalized")) {
            self.graph.traverse_iter(self.node).any(|(_, node)| self.ask_scripts(node, probes));
        } else if probes.reading.is_none() {
            self.graph.find(self.node, &mut |node| self.ask_scripts(node, probes));
        }
    }

    /// The highest value on the wires into the node's main input.
    fn signal(&self) -> Option<f32> {
        self.graph[self.node].scripts().find_map(|script| {
            let main = *Outlined::of(script)?.inputs().first()?;
            let wires = Received::all(script).filter(|wire| wire.input == main);
            Some(wires.filter_map(|wire| wire.value).reduce(f32::max).unwrap_or(0.0))
        })
    }

    fn velocity(&self) -> Vector3<f32> {
        match self.graph[self.node].cast::<RigidBody>() {
            Some(body) if body.body_type() != RigidBodyType::Static => body.lin_vel(),
            _ => {
                (self.graph[self.node].global_position() - self.last_position)
                    / self.moment.seconds.max(1e-9)
            }
        }
    }
}

fn vector(vector: Vector3<f32>) -> Reading {
    Reading::Vector(vector.into())
}

type Reader = fn(&Subject) -> Option<Reading>;

/// The probes that need no particular script. Each gives None for a node that has no such quantity.
const ANY_NODE: &[(&str, Reader)] = {
    use Reading::{Flag, Number};
    &[
        ("position", |it| Some(vector(it.graph[it.node].global_position()))),
        ("velocity", |it| Some(vector(it.velocity()))),
        ("forward", |it| Some(vector(pose(it.graph, it.node) * Vector3::z()))),
        ("up", |it| Some(vector(pose(it.graph, it.node) * Vector3::y()))),
        ("enabled", |it| Some(Flag(it.graph[it.node].is_globally_enabled()))),
        ("visible", |it| Some(Flag(it.graph[it.node].global_visibility()))),
        ("playing", |it| {
            Some(Flag(it.graph.find_component::<Sound>(it.node)?.1.status() == Status::Playing))
        }),
        ("gain", |it| Some(Number(it.graph.find_component::<Sound>(it.node)?.1.gain()))),
        ("intensity", |it| {
            Some(Number(it.graph.find_component::<BaseLight>(it.node)?.1.intensity()))
        }),
        ("held", |it| Some(Flag(it.holdable()?.is_held()))),
        ("handle", |it| Some(vector(it.holdable()?.handle_position(it.graph).coords))),
        ("pivot", |it| Some(vector(it.holdable()?.geometry(it.graph).pivot.coords))),
        ("axis", |it| Some(vector(*it.holdable()?.geometry(it.graph).axis))),
        ("filled", |it| {
            Some(Flag(it.graph[it.node].try_get_script_component::<Dock>()?.is_filled(it.graph)))
        }),
        ("left_haptic", |it| it.pulse(0)),
        ("right_haptic", |it| it.pulse(1)),
        ("rumble", |it| it.pulse(2)),
        ("signal", |it| it.signal().map(Number)),
        ("low", |it| drawn(it.graph, it.node).corners.map(|[low, _]| vector(low))),
        ("high", |it| drawn(it.graph, it.node).corners.map(|[_, high]| vector(high))),
        ("triangles", |it| Some(Number(drawn(it.graph, it.node).triangles as f32))),
        ("textured", |it| Some(Number(drawn(it.graph, it.node).textured as f32))),
    ]
};

const PARTS: [&str; 4] = ["x", "y", "z", "length"];

#[derive(Clone, Debug)]
pub(crate) struct Probe {
    pub text: String,
    node: Handle<Node>,
    /// Where the node's name ends in `text`, and then the probe's.
    ends: [usize; 2],
    /// An index into [`PARTS`].
    part: Option<usize>,
    last_position: Vector3<f32>,
}

impl Probe {
    /// Parses `NAME.WHAT`, and returns it with a first reading.
    pub fn new(text: &str, graph: &Graph, names: &Names) -> Result<(Self, Reading), String> {
        let malformed =
            || format!("write the probe '{text}' as NAME.WHAT, such as 'player.position'.");
        let (rest, last) = text.rsplit_once('.').ok_or_else(malformed)?;
        let part = PARTS.iter().position(|part| *part == last);
        let (name, what) = if part.is_some() {
            rest.rsplit_once('.').ok_or_else(malformed)?
        } else {
            (rest, last)
        };
        let node = names.find(graph, name)?;
        let last_position = graph[node].global_position();
        let ends = [name.len(), name.len() + 1 + what.len()];
        let mut probe = Self { text: text.into(), node, ends, part: None, last_position };
        let reading = probe.read(graph, &Moment::default()).ok_or_else(|| {
            let mut offered = Probes::default();
            Subject { graph, node, moment: &Moment::default(), last_position }.ask(&mut offered);
            unknown(&format!("probe on '{name}' called"), what, offered.names)
        })?;
        if part.is_some() && !matches!(reading, Reading::Vector(_)) {
            return Err(format!("'{rest}' is not a vector. Remove '.{last}'."));
        }
        probe.part = part;
        let reading = probe.pick(reading);
        Ok((probe, reading))
    }

    /// Finds its node in a level that has been built afresh.
    pub fn follow(&mut self, graph: &Graph, names: &Names) {
        self.node = names.find(graph, &self.text[..self.ends[0]]).unwrap_or_default();
    }

    fn pick(&self, reading: Reading) -> Reading {
        match (reading, self.part) {
            (Reading::Vector(vector), Some(part)) => {
                Reading::Number(vector.get(part).copied().unwrap_or(Vector3::from(vector).norm()))
            }
            (reading, _) => reading,
        }
    }

    /// Lets a step go by unread. A velocity is measured from the step before.
    pub fn skip(&mut self, graph: &Graph) {
        self.last_position =
            graph.try_get_node(self.node).map_or(self.last_position, |node| node.global_position());
    }

    /// Call it, or [`skip`](Self::skip), once after every step. None if the node has been deleted.
    pub fn read(&mut self, graph: &Graph, moment: &Moment) -> Option<Reading> {
        let position = graph.try_get_node(self.node).ok()?.global_position();
        let last_position = std::mem::replace(&mut self.last_position, position);
        let mut probes = Probes::named(&self.text[self.ends[0] + 1..self.ends[1]]);
        Subject { graph, node: self.node, moment, last_position }.ask(&mut probes);
        probes.reading.map(|reading| self.pick(reading))
    }
}
