//! Where the dents of one contact go. The number of points that a solver reports on a face, and how
//! it shares the push among them, are arbitrary. So only their extent counts.

use nalgebra::Vector3;

/// Radii along each side of the area that bears as much as one dent does.
const BEARING: f32 = 1.5;
/// Touches that fit in this many radii make one dent, in their middle.
const ONE_DENT: f32 = 1.8;
/// Radii between dents. Any nearer, and two would add up to more than the depth of either.
const APART: f32 = 1.1;

/// One point of contact, in the skin's frame.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// Where it is.
    pub place: Vector3<f32>,
    /// Into the skin, and as long as this point's part in the direction of the push.
    pub inward: Vector3<f32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Footprint {
    touches: Vec<Touch>,
    dents: Vec<Touch>,
}

impl Footprint {
    /// The dents that `touches` make, and the share of the blow or load that each bears.
    pub fn dents(&mut self, touches: impl Iterator<Item = Touch>, radius: f32) -> (&[Touch], f32) {
        self.touches.clear();
        self.touches.extend(touches);
        self.dents.clear();
        let places = self.touches.iter().map(|touch| touch.place);
        let [length, width] = extent(places.clone()).map(|side| side / radius);
        let [low, high] = crate::patch::enclose(places.map(Into::into));
        let middle = Vector3::from(low.midpoint(high));
        if length < ONE_DENT {
            let inward = self.touches.iter().map(|touch| touch.inward).sum();
            self.dents.push(Touch { place: middle, inward });
        } else {
            let out = |touch: &Touch| (touch.place - middle).norm_squared();
            self.touches.sort_unstable_by(|a, b| out(b).total_cmp(&out(a)));
            for touch in &self.touches {
                match self
                    .dents
                    .iter_mut()
                    .find(|dent| (dent.place - touch.place).norm() < APART * radius)
                {
                    Some(dent) => dent.inward += touch.inward,
                    None => self.dents.push(*touch),
                }
            }
        }
        let area = (length / BEARING).max(1.0) * (width / BEARING).max(1.0);
        (&self.dents, area.min(self.dents.len() as f32).recip())
    }
}

/// The distance between the places that are furthest apart, and their spread across that line.
fn extent(places: impl Iterator<Item = Vector3<f32>> + Clone) -> [f32; 2] {
    let length = span(places.clone());
    let along = length.try_normalize(0.0).unwrap_or_default();
    [length.norm(), span(places.map(|place| place - along * place.dot(&along))).norm()]
}

fn span(places: impl Iterator<Item = Vector3<f32>> + Clone) -> Vector3<f32> {
    let furthest = |from: Vector3<f32>| {
        let away = |place: &Vector3<f32>| (place - from).norm_squared();
        places.clone().max_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(from)
    };
    let end = furthest(places.clone().next().unwrap_or_default());
    furthest(end) - end
}
