//! Poses a rigged hand. Only its bones' names and places count, so they may have any axes.

use fulcrum_bodies::{is_below, lineage, rigid_part, set_local_pose};
use fulcrum_fingers::Joints;
use fulcrum_protocol::{Side, prelude::*};
use fyrox::{core::algebra::Matrix4, resource::model::ModelResource, scene::mesh::Mesh};

const DIGITS: [&[&str]; 5] = [&["thumb"], &["index"], &["middle"], &["ring"], &["little", "pinky"]];

#[derive(Clone, Debug)]
struct Bone {
    node: Handle<Node>,
    joint: usize,
    /// Its transform in its joint's frame.
    offset: Matrix4<f32>,
    /// The nearest bone above it, if any, and the transform from that, or from the hand, to its parent.
    above: (Option<usize>, Matrix4<f32>),
}

#[derive(Clone, Debug)]
pub(in crate::scripts) struct Bones {
    side: Side,
    bones: Vec<Bone>,
}

/// The joint that a name stands for: OpenXR's, as in "index_proximal", or a numbered one, as in "RightHandIndex1".
fn joint_named(name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    let has = |word: &str| name.contains(word);
    let Some(digit) = DIGITS.iter().position(|words| words.iter().any(|word| has(word))) else {
        return has("palm").then_some(Joints::PALM);
    };
    let number =
        name.split(|it: char| !it.is_ascii_digit()).find_map(|it| it.parse::<usize>().ok());
    let from_tip = match number {
        _ if has("tip") || name.ends_with("end") => 0,
        _ if has("distal") => 1,
        _ if has("intermediate") => 2,
        _ if has("proximal") => 2 + usize::from(digit > 0),
        _ if has("metacarpal") => 3 + usize::from(digit > 0),
        Some(number @ 1..=4) => 4 - number,
        _ => return None,
    };
    Some(Joints::TIPS[digit] - from_tip)
}

/// From a node's space to that of `top`, which is above it.
fn up_to(graph: &Graph, node: Handle<Node>, top: Handle<Node>) -> Matrix4<f32> {
    let below = lineage(graph, node).take_while(|it| it.handle() != top);
    below.fold(Matrix4::identity(), |inner, it| it.local_transform().matrix() * inner)
}

impl Bones {
    /// Those of the first visible child of `hand` that has a skinned mesh. None if there is no such child.
    pub fn find(graph: &Graph, hand: Handle<Node>, side: Side) -> Option<Result<Self, String>> {
        let is_skinned = |node: &Node| {
            node.cast::<Mesh>()
                .is_some_and(|it| it.surfaces().iter().any(|it| !it.bones.is_empty()))
        };
        let shown =
            graph.try_get_node(hand).ok()?.children().iter().filter(|&&it| graph[it].visibility());
        let model =
            shown.copied().find(|&it| graph.traverse_iter(it).any(|(_, node)| is_skinned(node)))?;
        Some(Self::of(graph, hand, model, side))
    }

    /// Whether a model's bones could be posed. One that has not loaded is reported elsewhere.
    pub fn check(model: &ModelResource, side: Side) -> Result<(), String> {
        let mut model = model.state();
        let Some(graph) = model.data().map(|it| &it.get_scene().graph) else { return Ok(()) };
        Self::of(graph, graph.get_root(), graph.get_root(), side).map(drop)
    }

    fn of(
        graph: &Graph,
        hand: Handle<Node>,
        model: Handle<Node>,
        side: Side,
    ) -> Result<Self, String> {
        let mut nodes = [None; Joints::COUNT];
        for (handle, node) in
            graph.traverse_iter(model).filter(|(_, node)| node.cast::<Mesh>().is_none())
        {
            joint_named(node.name())
                .into_iter()
                .for_each(|joint| _ = nodes[joint].get_or_insert(handle));
        }
        let place = |node| up_to(graph, node, hand).transform_point(&Point3::origin());
        let mut rest = Joints([Point3::origin(); Joints::COUNT]);
        for (tip, words) in Joints::TIPS.into_iter().zip(DIGITS) {
            for (joint, number) in (tip - 3..tip).zip(1..) {
                let missing = || {
                    format!(
                        "its {} glove has no bone named as '{}{number}' is. Name each finger's three bones so.",
                        if side == Side::Left { "left" } else { "right" },
                        words[0]
                    )
                };
                rest.0[joint] = place(nodes[joint].ok_or_else(missing)?);
            }
            rest.0[tip] =
                nodes[tip].map_or(rest.0[tip - 1] + (rest.0[tip - 1] - rest.0[tip - 2]), place);
        }
        let [thumb, little] = [2, 22].map(|joint| nodes[joint].unwrap_or_default());
        let wrist = lineage(graph, thumb)
            .map(|it| it.handle())
            .find(|&it| is_below(graph, little, it))
            .unwrap_or(model);
        (nodes[Joints::WRIST], rest.0[Joints::WRIST]) = (Some(wrist), place(wrist));
        nodes[Joints::PALM].take_if(|palm| is_below(graph, wrist, *palm));
        for (joint, knuckle) in
            Joints::TIPS[1..].iter().map(|tip| (tip - 4, tip - 3)).chain([(Joints::PALM, 12)])
        {
            rest.0[joint] =
                nodes[joint].map_or(rest.0[Joints::WRIST].lerp(&rest.0[knuckle], 0.3), place);
        }

        let frames = rest.frames(side);
        let used: Vec<_> = nodes
            .into_iter()
            .enumerate()
            .filter_map(|(joint, node)| Some((joint, node?)))
            .collect();
        let bone = |&(joint, node): &(usize, Handle<Node>)| {
            let above = lineage(graph, node)
                .skip(1)
                .find_map(|it| used.iter().position(|used| used.1 == it.handle()));
            Bone {
                node,
                joint,
                offset: frames[joint].inverse().to_homogeneous() * up_to(graph, node, hand),
                above: (
                    above,
                    up_to(graph, graph[node].parent(), above.map_or(hand, |it| used[it].1)),
                ),
            }
        };
        Ok(Self { side, bones: used.iter().map(bone).collect() })
    }

    /// Puts each bone at its joint, in the frame of the hand's node.
    pub fn pose(&self, graph: &mut Graph, joints: &Joints) {
        let frames = joints.frames(self.side);
        let placed = |bone: &Bone| frames[bone.joint].to_homogeneous() * bone.offset;
        for bone in &self.bones {
            let parent =
                bone.above.0.map_or(bone.above.1, |it| placed(&self.bones[it]) * bone.above.1);
            if let Some(to_parent) = parent.try_inverse() {
                set_local_pose(graph, bone.node, rigid_part(&(to_parent * placed(bone))));
            }
        }
    }
}
