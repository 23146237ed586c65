//! A document's animations, as clips of one `AnimationPlayer`.

use super::{
    buffers::Buffers,
    schema::{Document, KeySampler},
};
use crate::fault::{Limit, Result, damaged, item};
use fyrox::{
    core::{
        algebra::{Quaternion, UnitQuaternion, Vector4},
        math::curve::{Curve, CurveKey, CurveKeyKind},
        pool::Handle,
    },
    generic_animation::{
        container::{TrackDataContainer, TrackValueKind},
        track::{Track, TrackBinding},
        value::{ValueBinding, ValueType},
    },
    graph::SceneGraph,
    scene::{
        animation::{Animation, AnimationPlayer, AnimationPlayerBuilder},
        base::BaseBuilder,
        graph::Graph,
        mesh::Mesh,
        node::Node,
    },
};

/// The engine's curves have neither glTF's splines nor spherical interpolation, so those become
/// straight pieces: this many for a spline, and one for each 10° of a turn.
const SPLINE_PIECES: usize = 16;
const MOST_RADIANS: f32 = 0.175;

/// Seconds, and up to four numbers.
type Key = (f32, Vector4<f32>);

pub(super) fn add_player(document: &Document, graph: &mut Graph) -> Handle<Node> {
    if document.animations.is_empty() {
        return Handle::NONE;
    }
    AnimationPlayerBuilder::new(BaseBuilder::new().with_name("AnimationPlayer"))
        .build(graph)
        .to_base()
}

/// `blended` has the child, if any, that draws some of each node's surfaces.
pub(super) fn add_clips(
    buffers: &Buffers,
    nodes: &[Handle<Node>],
    blended: &[Option<Handle<Node>>],
    player: Handle<Node>,
    graph: &mut Graph,
) -> Result<()> {
    let mut key_count = 0;
    for (index, source) in buffers.document.animations.iter().enumerate() {
        let (mut clip, mut end) = (Animation::default(), 0.0);
        clip.set_name(source.name.clone().unwrap_or_else(|| format!("Animation {index}")));
        for channel in &source.channels {
            let Some(target) = channel.target.node else { continue };
            let node = *item(nodes, target, "node")?;
            let sampler = item(&source.samplers, channel.sampler, "sampler")?;
            let bindings = bindings(&channel.target.path, &graph[node]);
            for (at, (binding, kind)) in bindings.iter().enumerate() {
                let mut keys = read_keys(buffers, sampler, at, bindings.len())?;
                if *kind == TrackValueKind::UnitQuaternion && sampler.interpolation != "STEP" {
                    keys = along_arcs(&keys);
                }
                key_count += keys.len() as u64;
                Limit::KEYS.check(key_count)?;
                end = keys.last().map_or(end, |&(time, _)| time.max(end));
                let twin = blended[target].filter(|_| *kind == TrackValueKind::Real);
                for node in twin.into_iter().chain([node]) {
                    let data = curves(&keys, *kind, sampler.interpolation == "STEP");
                    clip.add_track_with_binding(
                        TrackBinding::new(node),
                        Track::new(data, binding.clone()),
                    );
                }
            }
        }
        clip.set_time_slice(0.0..end);
        if let Ok(player) = graph.try_get_mut_of_type::<AnimationPlayer>(player) {
            player.animations_mut().add(clip);
        }
    }
    Ok(())
}

/// What a channel sets: one value, or each shape key's weight.
fn bindings(path: &str, node: &Node) -> Vec<(ValueBinding, TrackValueKind)> {
    let weight = |shape| {
        let name = format!("blend_shapes[{shape}].weight").into();
        (ValueBinding::Property { name, value_type: ValueType::F32 }, TrackValueKind::Real)
    };
    match (path, node.cast::<Mesh>()) {
        ("translation", _) => vec![(ValueBinding::Position, TrackValueKind::Vector3)],
        ("scale", _) => vec![(ValueBinding::Scale, TrackValueKind::Vector3)],
        ("rotation", _) => vec![(ValueBinding::Rotation, TrackValueKind::UnitQuaternion)],
        ("weights", Some(mesh)) => (0..mesh.blend_shapes().len()).map(weight).collect(),
        _ => Vec::new(),
    }
}

/// The keys of the value at `lane`, of the `lanes` that the sampler has.
fn read_keys(
    buffers: &Buffers,
    sampler: &KeySampler,
    lane: usize,
    lanes: usize,
) -> Result<Vec<Key>> {
    let count = buffers.accessor(sampler.input)?.count;
    let times = buffers.vectors::<1>(sampler.input, count)?.into_flattened();
    // A spline's key has a slope on each side of its value.
    let parts = if sampler.interpolation == "CUBICSPLINE" { 3 } else { 1 };
    let values = buffers.vectors::<4>(sampler.output, count * parts * lanes)?;
    if !times.iter().chain(values.as_flattened()).all(|number| number.is_finite()) {
        return Err(damaged("an animation's key is not a number"));
    }
    let value =
        |key: usize, part: usize| Vector4::from(values[(key * parts + part) * lanes + lane]);
    let mut keys = Vec::new();
    for (key, &time) in times.iter().enumerate() {
        keys.push((time, value(key, parts / 2)));
        let Some(next) = times.get(key + 1).filter(|_| parts == 3) else { continue };
        keys.extend((1..SPLINE_PIECES).map(|piece| {
            let (t, span) = (piece as f32 / SPLINE_PIECES as f32, next - time);
            let ends = value(key, 1).lerp(&value(key + 1, 1), t * t * (3.0 - 2.0 * t));
            let slopes = value(key, 2) * (1.0 - t) - value(key + 1, 0) * t;
            (time + span * t, ends + slopes * span * t * (1.0 - t))
        }));
    }
    Ok(keys)
}

/// Rotations, each on the same side as the one before, and near enough to it to go straight.
fn along_arcs(keys: &[Key]) -> Vec<Key> {
    let mut arcs: Vec<Key> = Vec::new();
    for &(time, value) in keys {
        let mut to = value.try_normalize(0.0).unwrap_or(Vector4::w());
        if let Some(&(then, from)) = arcs.last() {
            to *= from.dot(&to).signum();
            let [start, end] =
                [from, to].map(|it| UnitQuaternion::new_unchecked(Quaternion::from(it)));
            let pieces = (start.angle_to(&end) / MOST_RADIANS).ceil();
            let shares = (1..pieces as usize).map(|piece| piece as f32 / pieces);
            arcs.extend(shares.map(|it| (then + (time - then) * it, start.slerp(&end, it).coords)));
        }
        arcs.push((time, to));
    }
    arcs
}

fn curves(keys: &[Key], kind: TrackValueKind, is_stepped: bool) -> TrackDataContainer {
    let mut data = TrackDataContainer::new(kind);
    // The engine's weights are percentages.
    let scale = if kind == TrackValueKind::Real { 100.0 } else { 1.0 };
    let join = if is_stepped { CurveKeyKind::Constant } else { CurveKeyKind::Linear };
    for (component, curve) in data.curves_mut().iter_mut().enumerate() {
        let key =
            |&(time, value): &Key| CurveKey::new(time, value[component] * scale, join.clone());
        *curve = Curve::from(keys.iter().map(key).collect::<Vec<_>>());
    }
    data
}
