//! What can be told of a part from its shape: is it a wheel, a plate or a rod, and which way is out?

use crate::prelude::*;
use fyrox::core::{
    algebra::{Matrix3, Rotation3},
    math::ray::Ray,
};

/// Metres. No side of a box is shorter.
const THINNEST: f32 = 0.01;

type Triangle = [Point3<f32>; 3];

/// The shape of a model or a part, in world space. Axes are numbered as those of `frame`.
#[non_exhaustive]
pub struct Form {
    /// The middle and the axes of the box that fits it best.
    pub frame: Isometry3<f32>,
    /// That box's full sizes.
    pub size: Vector3<f32>,
    /// Upright, facing as it does, and under its middle.
    pub foot: Isometry3<f32>,
    /// Its full sizes along the axes of `foot`.
    pub upright_size: Vector3<f32>,
    /// Its surface.
    pub triangles: Vec<Triangle>,
    /// Its own origin, in `frame`, unless that is far from it. A modeller puts that on a hinge.
    pub origin: Option<Point3<f32>>,
    /// Away from the rest of its model. Zero if it is the whole.
    pub outward: Vector3<f32>,
}

fn area([a, b, c]: &Triangle) -> f32 {
    (b - a).cross(&(c - a)).norm() / 2.0
}

fn middle([a, b, c]: &Triangle) -> Vector3<f32> {
    (a.coords + b.coords + c.coords) / 3.0
}

/// The box with these axes that is about the triangles: its frame and its full sizes.
fn fit(triangles: &[Triangle], axes: UnitQuaternion<f32>) -> (Isometry3<f32>, Vector3<f32>) {
    let points = triangles.as_flattened().iter().map(|point| axes.inverse() * point.coords);
    let [low, high] = points
        .map(|it| [it; 2])
        .reduce(|[low, high], [it, _]| [low.inf(&it), high.sup(&it)])
        .unwrap_or_default();
    (Isometry3::from_parts((axes * low.lerp(&high, 0.5)).into(), axes), high - low)
}

/// The principal axes of the surface, for a part whose rotation was applied before it was exported.
fn principal_axes(triangles: &[Triangle]) -> UnitQuaternion<f32> {
    let total = triangles.iter().map(area).sum::<f32>().max(f32::MIN_POSITIVE);
    let centre = triangles.iter().map(|it| middle(it) * area(it)).sum::<Vector3<f32>>() / total;
    let spread = |triangle: &Triangle| {
        let square = |point: Vector3<f32>| (point - centre) * (point - centre).transpose();
        let corners: Matrix3<f32> = triangle.iter().map(|corner| square(corner.coords)).sum();
        (corners + square(middle(triangle)) * 9.0) * area(triangle) / total
    };
    let spread: Matrix3<f32> = triangles.iter().map(spread).sum();
    let Some(eigen) = spread.try_symmetric_eigen(f32::EPSILON, 100) else {
        return Default::default();
    };
    let [x, y] = [0, 1].map(|axis| eigen.eigenvectors.column(axis).into_owned());
    Rotation3::from_basis_unchecked(&[x, y, x.cross(&y)]).into()
}

/// The way out of a model for the part in a box: mostly, that of the faces which the `rest` does not cover.
fn outward(frame: &Isometry3<f32>, size: &Vector3<f32>, rest: &[Triangle]) -> Vector3<f32> {
    const FAR: f32 = 1000.0;
    let faces = (0..3)
        .flat_map(|axis| [-0.5, 0.5].map(|side| Vector3::ith(axis, side * size[axis].max(1e-4))));
    let is_open = |face: &Vector3<f32>| {
        let ray =
            Ray::new((frame * Point3::from(face * 0.99)).coords, frame * face.normalize() * FAR);
        rest.iter()
            .all(|triangle| ray.triangle_intersection(&triangle.map(|it| it.coords)).is_none())
    };
    // Where that does not decide, each triangle pushes, as a charge would.
    let push = |triangle: &Triangle| {
        let away = frame.translation.vector - middle(triangle);
        away * area(triangle) / (away.norm_squared() + area(triangle)).max(1e-12).powf(1.5)
    };
    let pushed = rest.iter().map(push).sum::<Vector3<f32>>().try_normalize(0.0).unwrap_or_default();
    faces.filter(is_open).map(|face| frame * face.normalize()).sum::<Vector3<f32>>() + pushed * 0.4
}

impl Form {
    /// Of a part whose node is at `place`. `others` are the rest of its model. None if it has no triangles.
    pub fn new(
        place: Isometry3<f32>,
        triangles: Vec<Triangle>,
        others: &[Triangle],
    ) -> Option<Self> {
        triangles.first()?;
        // Importers often turn a model's own axes.
        let ahead = place * Vector3::x();
        let upright = UnitQuaternion::from_scaled_axis(Vector3::y() * (-ahead.z).atan2(ahead.x));
        let (standing, upright_size) = fit(&triangles, upright);
        let volume = |size: &Vector3<f32>| size.add_scalar(0.01 * size.max()).product();
        let turned = [place.rotation, principal_axes(&triangles)].map(|axes| fit(&triangles, axes));
        let (frame, size) = turned.into_iter().fold((standing, upright_size), |best, next| {
            if volume(&next.1) < 0.9 * volume(&best.1) { next } else { best }
        });
        let origin = frame.inverse_transform_point(&place.translation.vector.into());
        Some(Self {
            frame,
            size: size.map(|metres| metres.max(THINNEST)),
            foot: standing * Isometry3::translation(0.0, -upright_size.y / 2.0, 0.0),
            upright_size: upright_size.map(|metres| metres.max(THINNEST)),
            origin: Some(origin)
                .filter(|it| (it.coords.abs() - size / 2.0).max() < 0.15 * size.max()),
            outward: outward(&frame, &size, others),
            triangles,
        })
    }

    /// The middle of its box.
    pub fn centre(&self) -> Point3<f32> {
        self.frame.translation.vector.into()
    }

    /// Its axes, from that of its shortest side to that of its longest.
    pub fn axes_by_length(&self) -> [usize; 3] {
        let mut axes = [0, 1, 2];
        axes.sort_by(|&a, &b| self.size[a].total_cmp(&self.size[b]));
        axes
    }

    /// The way along an axis that leads out of the model. With none, that is up, or else towards -Z.
    pub fn out(&self, axis: usize) -> Vector3<f32> {
        let way = self.frame * Vector3::ith(axis, 1.0);
        let usual = self.foot * Vector3::new(0.01, 1.0, -0.1);
        way * way.dot(&(self.outward + usual * 1e-4)).signum()
    }

    /// The middle of the face of its box that is on the outside, along an axis.
    pub fn outer_end(&self, axis: usize) -> Point3<f32> {
        self.centre() + self.out(axis) * self.size[axis] / 2.0
    }

    /// Each vertex's place along an axis from the middle, outwards, and its distance from that axis.
    pub fn profile(&self, axis: usize) -> impl Iterator<Item = [f32; 2]> + Clone {
        let (way, centre) = (self.out(axis), self.centre());
        self.triangles.as_flattened().iter().map(move |point| {
            let offset = point - centre;
            [offset.dot(&way), offset.cross(&way).norm()]
        })
    }

    /// How far it reaches from an axis.
    pub fn radius(&self, axis: usize) -> f32 {
        self.profile(axis).map(|[_, radius]| radius).fold(THINNEST / 2.0, f32::max)
    }

    /// The axis that it is round about, as a wheel, a knob or a hexagonal head is.
    pub fn round_axis(&self) -> Option<usize> {
        let excess = |axis: usize| {
            let narrower = self.size[(axis + 1) % 3].min(self.size[(axis + 2) % 3]);
            2.0 * self.radius(axis) / narrower
        };
        // A hexagon has 1.15, and a square 1.41.
        (0..3)
            .map(|axis| (excess(axis), axis))
            .filter(|it| it.0 < 1.25)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|it| it.1)
    }

    /// Whether it is broad and thin.
    pub fn is_plate(&self) -> bool {
        let [thin, middle, long] = self.axes_by_length().map(|axis| self.size[axis]);
        thin < 0.35 * middle && middle > 0.3 * long
    }

    /// Of two axes, the more nearly vertical. The second, if both are level.
    pub fn steeper(&self, first: usize, second: usize) -> usize {
        if self.out(first).y.abs() > self.out(second).y.abs() + 0.2 { first } else { second }
    }

    /// Where its own origin is along an axis, if that is near one end.
    pub fn origin_at_end(&self, axis: usize) -> Option<f32> {
        self.origin.map(|origin| origin[axis]).filter(|along| along.abs() > 0.25 * self.size[axis])
    }

    /// How a plate swings open, outwards, on the edge that its origin is on, or else on an upright edge.
    pub fn hinge(&self) -> Hinge {
        let [thin, middle, long] = self.axes_by_length();
        let along = match [middle, long].map(|axis| self.origin_at_end(axis).is_some()) {
            [true, false] => long,
            [false, true] => middle,
            _ => self.steeper(middle, long),
        };
        let across = middle + long - along;
        let marked = self.origin.filter(|_| self.origin_at_end(across).is_some());
        let mut pivot = marked.unwrap_or(Vector3::ith(across, -self.size[across] / 2.0).into());
        pivot[along] = 0.0;
        let far =
            self.frame * Vector3::ith(across, -0.42 * self.size[across] * pivot[across].signum());
        Hinge {
            pivot: self.frame * pivot,
            axis: far.cross(&self.out(thin)).normalize(),
            handle: self.outer_end(thin) + far,
            is_marked: marked.is_some(),
        }
    }
}

/// How a plate swings.
#[non_exhaustive]
pub struct Hinge {
    /// A point on the hinge.
    pub pivot: Point3<f32>,
    /// A positive turn about this opens it.
    pub axis: Vector3<f32>,
    /// Near the far edge, on the outside.
    pub handle: Point3<f32>,
    /// Whether the modeller put the origin there.
    pub is_marked: bool,
}
