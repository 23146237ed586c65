//! Reads one quantity of one node.

use crate::{
    meter::Meter,
    names::{Names, unknown},
};
use fulcrum_bodies::pose;
use fulcrum_deformer::Deformer;
use fulcrum_lever::{Joystick, Lever, Slider};
use fulcrum_mission::{Finish, Objective};
use fulcrum_models::drawn;
use fulcrum_path_follower::PathFollower;
use fulcrum_player::Player;
use fulcrum_protocol::{Dock, Holdable, Outlined, Received, prelude::*};
use fulcrum_screw::{Fastener, Panel, Screw, Wrench};
use fulcrum_wiring::Mover;
use fyrox::scene::{
    light::BaseLight,
    mesh::{
        Mesh,
        buffer::{VertexAttributeUsage, VertexReadTrait},
    },
    sound::{Sound, Status},
};
use serde::Serialize;
use std::fmt;

/// What a probe reads.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Reading {
    Flag(bool),
    Number(f32),
    Vector([f32; 3]),
    List(Vec<[f32; 3]>),
    /// The node has been deleted.
    Gone,
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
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
    /// The script on the node, or else the first below it.
    fn script<T: ScriptTrait>(&self) -> Option<&'a T> {
        self.graph
            .find_map(self.node, &mut |node| node.try_get_script::<T>())
            .map(|(_, script)| script)
    }

    fn own<T: ScriptTrait>(&self) -> Option<&'a T> {
        self.graph[self.node].try_get_script()
    }

    /// For a screw, that of the fastener that is in it, or else of the one that it began with.
    fn holdable(&self) -> Option<&'a Holdable> {
        let start = self
            .own::<Screw>()
            .and_then(Screw::fastener)
            .filter(|&node| self.graph.is_valid_handle(node))
            .unwrap_or(self.node);
        self.graph
            .find_map(start, &mut |node| node.try_get_script_component::<Holdable>())
            .map(|(_, holdable)| holdable)
    }

    /// Reads a control on the node itself, or else on a node below it.
    fn control(&self, read: impl Fn(&Node) -> Option<f32>) -> Option<Reading> {
        self.graph.traverse_iter(self.node).find_map(|(_, node)| read(node)).map(Reading::Number)
    }

    /// The player's play space, or else the node.
    fn facing(&self) -> Isometry3<f32> {
        pose(self.graph, self.own::<Player>().map_or(self.node, |player| *player.space))
    }

    /// The positions or normals of a deformer's surfaces as they are drawn, in the node's own space.
    fn surface(&self, usage: VertexAttributeUsage) -> Option<Reading> {
        let (mut list, to_node) =
            (Vec::new(), self.graph[self.node].global_transform().try_inverse()?);
        let meshes = self.script::<Deformer>()?.meshes().iter();
        for mesh in meshes.filter_map(|&mesh| self.graph.try_get_of_type::<Mesh>(mesh).ok()) {
            let matrix = to_node * mesh.global_transform();
            let for_normals = matrix.try_inverse()?.transpose();
            for surface in mesh.surfaces() {
                let data = surface.data_ref().data_ref();
                list.extend(data.vertex_buffer.iter().map(|vertex| -> [f32; 3] {
                    let value = vertex.read_3_f32(usage).unwrap_or_default();
                    match usage {
                        VertexAttributeUsage::Position => {
                            matrix.transform_point(&value.into()).into()
                        }
                        _ => (for_normals * value.push(0.0))
                            .xyz()
                            .try_normalize(0.0)
                            .unwrap_or_default()
                            .into(),
                    }
                }));
            }
        }
        Some(Reading::List(list))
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

fn value_of(node: &Node) -> Option<f32> {
    (node.try_get_script().map(Lever::value))
        .or_else(|| node.try_get_script().map(Slider::value))
        .or_else(|| {
            node.try_get_script().map(|screw: &Screw| screw.helix().value(&screw.thread()) as f32)
        })
        .or_else(|| node.try_get_script().map(Mover::position))
        .or_else(|| node.try_get_script().map(Meter::value))
}

fn normalized_of(node: &Node) -> Option<f32> {
    (node.try_get_script().map(Lever::normalized))
        .or_else(|| node.try_get_script().map(Slider::normalized))
        .or_else(|| {
            node.try_get_script().map(|screw: &Screw| screw.helix().normalized(&screw.thread()))
        })
        .or_else(|| node.try_get_script().map(Mover::position))
}

type Reader = fn(&Subject) -> Option<Reading>;

/// Each reader gives None for a node that has no such quantity.
const PROBES: &[(&str, Reader)] = {
    use Reading::{Flag, Number};
    &[
        ("position", |it| Some(vector(it.graph[it.node].global_position()))),
        ("velocity", |it| Some(vector(it.velocity()))),
        ("forward", |it| Some(vector(it.facing() * Vector3::z()))),
        ("up", |it| Some(vector(it.facing() * Vector3::y()))),
        ("enabled", |it| Some(Flag(it.graph[it.node].is_globally_enabled()))),
        ("visible", |it| Some(Flag(it.graph[it.node].global_visibility()))),
        ("playing", |it| {
            Some(Flag(it.graph.find_component::<Sound>(it.node)?.1.status() == Status::Playing))
        }),
        ("gain", |it| Some(Number(it.graph.find_component::<Sound>(it.node)?.1.gain()))),
        ("deepest", |it| Some(Number(it.script::<Deformer>()?.depth()))),
        ("damage", |it| Some(Number(it.script::<Deformer>()?.damage()))),
        ("vertices", |it| it.surface(VertexAttributeUsage::Position)),
        ("normals", |it| it.surface(VertexAttributeUsage::Normal)),
        ("intensity", |it| {
            Some(Number(it.graph.find_component::<BaseLight>(it.node)?.1.intensity()))
        }),
        ("value", |it| it.control(value_of)),
        ("normalized", |it| it.control(normalized_of)),
        ("done", |it| {
            it.own().map(Objective::is_done).or(it.own().map(Finish::is_reached)).map(Flag)
        }),
        ("rises", |it| Some(Number(it.own::<Meter>()?.rises() as f32))),
        ("lean", |it| Some(vector(it.script::<Joystick>()?.value().push(0.0)))),
        ("held", |it| Some(Flag(it.holdable()?.is_held()))),
        ("handle", |it| Some(vector(it.holdable()?.handle_position(it.graph).coords))),
        ("pivot", |it| Some(vector(it.holdable()?.geometry(it.graph).pivot.coords))),
        ("axis", |it| {
            Some(vector(
                it.own::<Screw>()
                    .map(|_| it.facing() * Vector3::z())
                    .or(it.holdable().map(|held| *held.geometry(it.graph).axis))?,
            ))
        }),
        ("depth", |it| {
            it.script().map(|screw: &Screw| Number(screw.helix().depth(&screw.thread()) as f32))
        }),
        ("seated", |it| {
            it.script().map(|screw: &Screw| Flag(screw.helix().is_seated(&screw.thread())))
        }),
        ("tightness", |it| {
            it.script().map(|screw: &Screw| Number(screw.helix().tightness(&screw.thread())))
        }),
        ("free", |it| {
            it.own::<Panel>()
                .map(Panel::is_off)
                .or(it.script::<Screw>().map(|screw| screw.fastener().is_none()))
                .or(it.own::<Fastener>().map(|it| it.hole().is_none()))
                .map(Flag)
        }),
        ("fitted", |it| Some(Flag(it.own::<Wrench>()?.is_fitted()))),
        ("clockwise", |it| Some(Flag(it.own::<Wrench>()?.drives_clockwise()))),
        ("filled", |it| {
            Some(Flag(it.graph[it.node].try_get_script_component::<Dock>()?.is_filled(it.graph)))
        }),
        ("speed", |it| Some(Number(it.script::<PathFollower>()?.speed().abs()))),
        ("waypoint", |it| Some(Number(it.script::<PathFollower>()?.waypoints_passed() as f32))),
        ("finished", |it| Some(Flag(it.script::<PathFollower>()?.is_finished()))),
        ("head", |it| Some(vector(pose(it.graph, *it.own::<Player>()?.head).translation.vector))),
        ("gaze", |it| Some(vector(pose(it.graph, *it.own::<Player>()?.head) * Vector3::z()))),
        ("origin", |it| it.own::<Player>().map(|_| vector(it.facing().translation.vector))),
        ("grounded", |it| Some(Flag(it.own::<Player>()?.is_grounded()))),
        ("flying", |it| Some(Flag(it.own::<Player>()?.is_flying()))),
        ("fade", |it| Some(Number(it.own::<Player>()?.fade()))),
        ("vignette", |it| Some(Number(it.own::<Player>()?.vignette()))),
        ("left_haptic", |it| it.own::<Player>().map(|_| Number(it.moment.pulses[0]))),
        ("right_haptic", |it| it.own::<Player>().map(|_| Number(it.moment.pulses[1]))),
        ("rumble", |it| it.own::<Player>().map(|_| Number(it.moment.pulses[2]))),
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
    reader: Reader,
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
        let subject = Subject { graph, node, moment: &Moment::default(), last_position };
        let offered =
            || PROBES.iter().filter_map(|&(name, reader)| Some((name, reader, reader(&subject)?)));
        let (_, reader, reading) = offered().find(|(name, ..)| *name == what).ok_or_else(|| {
            unknown(&format!("probe on '{name}' called"), what, offered().map(|(name, ..)| name))
        })?;
        if part.is_some() && !matches!(reading, Reading::Vector(_)) {
            return Err(format!("'{rest}' is not a vector. Remove '.{last}'."));
        }
        let mut probe = Self { text: text.into(), node, reader, part, last_position };
        let reading = probe.read(graph, &Moment::default());
        Ok((probe, reading))
    }

    /// Lets a step go by unread. A velocity is measured from the step before.
    pub fn skip(&mut self, graph: &Graph) {
        self.last_position =
            graph.try_get_node(self.node).map_or(self.last_position, |node| node.global_position());
    }

    /// Call it, or [`skip`](Self::skip), once after every step.
    pub fn read(&mut self, graph: &Graph, moment: &Moment) -> Reading {
        let Ok(node) = graph.try_get_node(self.node) else { return Reading::Gone };
        let last_position = std::mem::replace(&mut self.last_position, node.global_position());
        match ((self.reader)(&Subject { graph, node: self.node, moment, last_position }), self.part)
        {
            (Some(Reading::Vector(vector)), Some(part)) => {
                Reading::Number(vector.get(part).copied().unwrap_or(Vector3::from(vector).norm()))
            }
            (reading, _) => reading.unwrap_or(Reading::Gone),
        }
    }
}
