//! A work glove as a skinned glTF file: a knitted back, a dipped palm and a ribbed cuff.

mod field;

use crate::glb::{self, Buffer, FLOAT, UNSIGNED_INT};
use field::{CUFF, Field};
use fulcrum_fingers::Joints;
use fulcrum_protocol::{Side, prelude::*};
use serde_json::{Value, json};
use std::io::Cursor;

const UNSIGNED_SHORT: u32 = 5123;
/// Metres along the hand that the picture covers, from the end of the cuff.
const PICTURE_LENGTH: f32 = 0.26;

fn name(joint: usize) -> String {
    let Some(digit) = Joints::TIPS.iter().position(|&tip| joint > 1 && joint <= tip) else {
        return ["Palm", "Wrist"][joint].into();
    };
    let bones: &[&str] = if digit == 0 {
        &["tip", "distal", "proximal", "metacarpal"]
    } else {
        &["tip", "distal", "intermediate", "proximal", "metacarpal"]
    };
    format!(
        "{} {}",
        ["Thumb", "Index", "Middle", "Ring", "Little"][digit],
        bones[Joints::TIPS[digit] - joint]
    )
}

/// The four bones that move a point, and the share of each. A finger is never pulled by its neighbour.
fn weights(field: &Field, point: Point3<f32>) -> [(usize, f32); 4] {
    let is_palm = |joint: usize| joint == Joints::WRIST || Joints::parent(joint) == Joints::WRIST;
    let digit = |joint: usize| Joints::TIPS.iter().position(|&tip| joint <= tip);
    let mut bones: Vec<_> = (1..Joints::COUNT)
        .filter(|it| !Joints::TIPS.contains(it))
        .map(|it| (it, field.bone(it, point)))
        .collect();
    bones.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (nearest, least) = bones[0];
    let in_web = bones.iter().any(|&(joint, distance)| is_palm(joint) && distance < least + 0.006);
    bones.retain(|&(joint, _)| is_palm(joint) || in_web || digit(joint) == digit(nearest));
    let softness = if in_web { 0.003 } else { 0.0015 };
    let shares: [_; 4] =
        std::array::from_fn(|it| (bones[it].0, ((least - bones[it].1) / softness).exp()));
    let total: f32 = shares.iter().map(|it| it.1).sum();
    shares.map(|(joint, share)| (joint, share / total))
}

/// Across: from the dipped palm to the back. Down: from the cuff to the fingertips.
fn picture() -> Vec<u8> {
    let colour = |x: u32, y: u32| {
        let (back, along) = (x as f32 / 128.0, y as f32 / 512.0 * PICTURE_LENGTH - CUFF - 0.004);
        let shade = |colour: [u8; 3], by: f32| colour.map(|it| (f32::from(it) * by) as u8);
        let wave = |value: f32| (value * std::f32::consts::TAU).sin();
        match (back, along) {
            (_, ..-0.0512) => [22, 26, 30],
            (_, ..-0.044) => [222, 216, 198],
            (_, ..-0.004) => shade([44, 104, 116], 0.92 + 0.08 * wave(along / 0.004)),
            (_, ..-0.001) => [34, 38, 44],
            (..0.5, _) => [74, 80, 90],
            (..0.53, _) => [48, 52, 60],
            (0.8.., 0.03..0.06) if wave(along / 0.012) > 0.2 => [44, 104, 116],
            _ => shade([226, 190, 96], 0.965 + 0.035 * wave(along / 0.0021)),
        }
    };
    let mut file = Cursor::new(Vec::new());
    let _ = image::RgbImage::from_fn(128, 512, |x, y| colour(x, y).into())
        .write_to(&mut file, image::ImageFormat::Png);
    file.into_inner()
}

pub fn encode(side: Side) -> Vec<u8> {
    let (field, mut buffer) = (Field::new(side), Buffer::default());
    let (points, indices) = field.mesh();
    let normals: Vec<_> = points.iter().map(|&it| field.normal(it)).collect();
    let weights: Vec<_> = points.iter().map(|&it| weights(&field, it)).collect();
    let uv = |index: usize| {
        let facing = |&(joint, share): &(usize, f32)| {
            let frame = &field.frames[joint];
            // The tips are dipped all round.
            let past = Joints::TIPS
                .contains(&(joint + 1))
                .then(|| frame.inverse_transform_point(&points[index]).z.max(0.0));
            share
                * (frame.inverse_transform_vector(&normals[index]).y
                    - 0.1
                    - 110.0 * past.unwrap_or(0.0))
        };
        // The stripes are on the back of the hand, and not of the thumb.
        let thumb: f32 =
            weights[index].iter().filter(|it| (2..=5).contains(&it.0)).map(|it| it.1).sum();
        let along = field.frames[Joints::WRIST].inverse_transform_point(&points[index]).z;
        [
            (0.5 + 0.45 * weights[index].iter().map(facing).sum::<f32>())
                .clamp(0.03, 0.97 - (0.5 * thumb).min(0.25)),
            (along + CUFF + 0.004) / PICTURE_LENGTH,
        ]
    };
    let tangent = |normal: &Vector3<f32>| {
        normal.cross(&Vector3::ith(normal.iamin(), 1.0)).normalize().push(1.0).data.0[0]
    };
    let mut floats = |numbers: Vec<f32>, count: usize, kind: &str, mut accessor: Value| {
        (accessor["componentType"], accessor["count"], accessor["type"]) =
            (FLOAT.into(), count.into(), kind.into());
        buffer.add(numbers.into_iter().map(f32::to_bits), accessor)
    };
    let count = points.len();
    let [low, high] = points
        .iter()
        .fold([points[0]; 2], |[low, high], it| [low.inf(it), high.sup(it)])
        .map(<[f32; 3]>::from);
    let mut attributes = json!({
        "POSITION": floats(points.iter().flat_map(|&it| <[f32; 3]>::from(it)).collect(), count, "VEC3", json!({ "min": low, "max": high })),
        "NORMAL": floats(normals.iter().flat_map(|&it| <[f32; 3]>::from(it)).collect(), count, "VEC3", json!({})),
        "TANGENT": floats(normals.iter().flat_map(tangent).collect(), count, "VEC4", json!({})),
        "TEXCOORD_0": floats((0..count).flat_map(uv).collect(), count, "VEC2", json!({})),
        "WEIGHTS_0": floats(weights.iter().flatten().map(|it| it.1).collect(), count, "VEC4", json!({})),
    });
    let binds = field.frames.iter().flat_map(|it| it.inverse().to_homogeneous().data.0).flatten();
    let binds = floats(binds.collect(), Joints::COUNT, "MAT4", json!({}));
    let pairs =
        weights.iter().flat_map(|it| [0, 2].map(|at| (it[at].0 | it[at + 1].0 << 16) as u32));
    attributes["JOINTS_0"] = buffer
        .add(pairs, json!({ "componentType": UNSIGNED_SHORT, "count": count, "type": "VEC4" }))
        .into();
    let indices = buffer.add(
        indices.iter().copied(),
        json!({ "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" }),
    );

    let bone = |joint: usize| {
        let parent = Some(Joints::parent(joint))
            .filter(|&it| it != joint)
            .map_or(Isometry3::identity(), |it| field.frames[it]);
        let local = parent.inv_mul(&field.frames[joint]);
        let mut node = json!({ "name": name(joint), "translation": local.translation.vector.data.0[0], "rotation": local.rotation.coords.data.0[0] });
        let children: Vec<_> =
            (0..Joints::COUNT).filter(|&it| it != joint && Joints::parent(it) == joint).collect();
        if !children.is_empty() {
            node["children"] = children.into();
        }
        node
    };
    let nodes: Vec<_> = (0..Joints::COUNT)
        .map(bone)
        .chain([json!({ "name": "Mesh", "mesh": 0, "skin": 0 })])
        .collect();
    let document = json!({
        "scenes": [{ "nodes": [Joints::WRIST, Joints::COUNT] }],
        "nodes": nodes,
        "skins": [{ "joints": Vec::from_iter(0..Joints::COUNT), "inverseBindMatrices": binds }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }],
        "materials": [{ "name": "Glove", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0, "roughnessFactor": 0.75 } }],
        "images": [{ "mimeType": "image/png", "bufferView": buffer.view(picture()) }],
        "textures": [{ "source": 0 }],
    });
    glb::file(document, buffer)
}
