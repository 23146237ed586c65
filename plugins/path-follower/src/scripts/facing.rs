//! Which way a vehicle's model faces, from its wheels and their names.

use fulcrum_protocol::prelude::*;

const FRONT: [&str; 9] = ["front", "fore", "fwd", "ft", "f", "fl", "fr", "lf", "rf"];
const REAR: [&str; 11] = ["rear", "back", "aft", "bk", "rl", "rr", "lr", "bl", "br", "lb", "rb"];
/// A direction whose cosine with one of the body's axes is above this is that axis.
const ALIGNED: f32 = 0.985;

/// A wheel's name, and its vertices in the body's frame.
pub(super) struct Shape<'a> {
    pub name: &'a str,
    pub points: Vec<Point3<f32>>,
}

impl Shape<'_> {
    /// The middle and the length of its shadow on a direction.
    pub fn span(&self, direction: &Vector3<f32>) -> [f32; 2] {
        let along = self.points.iter().map(|point| point.coords.dot(direction));
        let [low, high] =
            along.fold([f32::MAX, f32::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        [low + (high - low) / 2.0, high - low]
    }

    fn centre(&self) -> Vector3<f32> {
        Vector3::from_fn(|axis, _| self.span(&Vector3::ith(axis, 1.0))[0])
    }

    /// Whether one of `words` is in its name, as in "Wheel_FL", "wheelFront.L" or "rear left".
    fn is_named(&self, words: &[&str]) -> bool {
        let (mut spaced, mut last) = (String::new(), ' ');
        for letter in self.name.chars() {
            spaced.extend((last.is_lowercase() && letter.is_uppercase()).then_some(' '));
            spaced.push(letter.to_ascii_lowercase());
            last = letter;
        }
        let is_word =
            |part: &str, word: &&str| part == *word || (word.len() > 3 && part.contains(word));
        spaced
            .split(|letter: char| !letter.is_alphabetic())
            .any(|part| words.iter().any(|word| is_word(part, word)))
    }
}

/// From the vehicle's frame, where +Z is ahead and +Y is up, to the body's. `bulk` is the middle of the
/// whole model, which is above its wheels.
pub(super) fn find(wheels: &[Shape; 4], bulk: Vector3<f32>) -> UnitQuaternion<f32> {
    let centres = wheels.each_ref().map(Shape::centre);
    let middle = centres.iter().sum::<Vector3<f32>>() / 4.0;
    let normal = (centres[1] - centres[0]).cross(&(centres[2] - centres[0]));
    let up = match normal.iamax() {
        axis if axis == 1 || normal.norm() < 1e-6 => Vector3::y(),
        axis => Vector3::ith(axis, (bulk - middle)[axis].signum()),
    };
    // Towards two of the wheels from the other two.
    let towards = |is_chosen: [bool; 4]| {
        let chosen: Vec<_> =
            (0..4).filter(|&it| is_chosen[it]).map(|it| centres[it] - middle).collect();
        let [first, second] = chosen[..] else { return None };
        let way = (first + second - up * up.dot(&(first + second))).try_normalize(0.01)?;
        let axis = way.iamax();
        Some(if way[axis].abs() > ALIGNED { Vector3::ith(axis, way[axis].signum()) } else { way })
    };
    let named = |words| towards(wheels.each_ref().map(|wheel| wheel.is_named(words)));
    // A wheel is as long as it is high. Where that does not decide, +Z is ahead.
    let misfit = |ahead: &Vector3<f32>| {
        let oval = |wheel: &Shape| (wheel.span(ahead)[1] / wheel.span(&up)[1] - 1.0).abs();
        wheels.iter().map(oval).sum::<f32>() / 4.0
            - 0.15 * ahead.z.abs()
            - 0.01 * (ahead.z + 0.1 * ahead.sum())
    };
    let pairs = (1..4).filter_map(|other| towards([0, 1, 2, 3].map(|it| it == 0 || it == other)));
    let by_shape =
        || pairs.flat_map(|way| [way, -way]).min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
    match named(&FRONT[..]).or(named(&REAR[..]).map(|back| -back)).or_else(by_shape) {
        Some(ahead) if (ahead, up) != (Vector3::z(), Vector3::y()) => {
            UnitQuaternion::face_towards(&ahead, &up)
        }
        _ => UnitQuaternion::identity(),
    }
}
