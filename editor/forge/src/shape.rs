//! Low-polygon solids, and the palette that they are painted in. Sizes are in metres.

use fyrox::core::algebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use std::{f32::consts::TAU, ops::Add};

pub type Xyz = [f32; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum_macros::EnumIter)]
pub enum Paint {
    /// Only what a hand can take has this colour.
    Grip,
    Machine,
    Dark,
    Steel,
    Brass,
    Cream,
    Hazard,
    Red,
    Wood,
    Clay,
    Concrete,
    Paving,
    PavingDark,
    Grass,
    Glove,
    Glow,
    Brick,
    Glass,
    Gravel,
    Heath,
    Pine,
    /// Of hills that are far away.
    Haze,
    Rubber,
    /// Of pumps and motors.
    Blue,
    /// Of water pipes.
    Green,
    Rust,
    Plaster,
    Cabinet,
}

impl Paint {
    /// Its sRGB colour, how metallic it is, and how rough.
    pub fn surface(self) -> ([u8; 3], f32, f32) {
        match self {
            Self::Grip => ([240, 104, 24], 0.0, 0.5),
            Self::Machine => ([44, 104, 116], 0.1, 0.55),
            Self::Dark => ([48, 54, 62], 0.1, 0.7),
            Self::Steel => ([168, 176, 184], 0.45, 0.42),
            Self::Brass => ([196, 158, 78], 0.45, 0.42),
            Self::Cream => ([222, 216, 198], 0.0, 0.7),
            Self::Hazard => ([226, 186, 48], 0.0, 0.7),
            Self::Red => ([178, 48, 42], 0.0, 0.6),
            Self::Wood => ([150, 116, 80], 0.0, 0.85),
            Self::Clay => ([176, 122, 98], 0.0, 0.8),
            Self::Concrete => ([168, 162, 150], 0.0, 0.95),
            Self::Paving => ([124, 126, 126], 0.0, 0.95),
            Self::PavingDark => ([114, 117, 119], 0.0, 0.95),
            Self::Grass => ([98, 122, 84], 0.0, 1.0),
            Self::Brick => ([146, 82, 64], 0.0, 0.9),
            Self::Glass => ([70, 102, 128], 0.3, 0.3),
            Self::Gravel => ([142, 134, 118], 0.0, 1.0),
            Self::Heath => ([126, 134, 88], 0.0, 1.0),
            Self::Pine => ([52, 92, 72], 0.0, 1.0),
            Self::Haze => ([122, 146, 156], 0.0, 1.0),
            Self::Rubber => ([34, 35, 38], 0.0, 0.85),
            Self::Blue => ([36, 78, 140], 0.1, 0.45),
            Self::Green => ([46, 112, 74], 0.1, 0.5),
            Self::Rust => ([112, 66, 42], 0.1, 0.95),
            Self::Plaster => ([206, 204, 194], 0.0, 0.9),
            Self::Cabinet => ([184, 188, 186], 0.1, 0.5),
            Self::Glove => ([196, 200, 204], 0.0, 0.8),
            Self::Glow => ([255, 244, 200], 0.0, 1.0),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub paint: Paint,
    /// Anticlockwise from outside, each with its normal.
    pub corners: [(Point3<f32>, Vector3<f32>); 3],
    /// Whether it is part of a bevel, where paint wears off.
    pub is_edge: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Shape(pub Vec<Triangle>);

/// Degrees about the fixed X, then Y, then Z axis.
pub fn rotation([x, y, z]: Xyz) -> UnitQuaternion<f32> {
    UnitQuaternion::from_euler_angles(x.to_radians(), y.to_radians(), z.to_radians())
}

impl Shape {
    pub fn at(self, position: Xyz) -> Self {
        self.moved(Vector3::from(position).into())
    }

    pub fn turned(self, degrees: Xyz) -> Self {
        self.moved(Isometry3::rotation(rotation(degrees).scaled_axis()))
    }

    /// Scaled along each axis.
    pub fn stretched(mut self, by: Xyz) -> Self {
        let by = Vector3::from(by);
        for (point, normal) in self.0.iter_mut().flat_map(|triangle| &mut triangle.corners) {
            (point.coords, *normal) =
                (point.coords.component_mul(&by), normal.component_div(&by).normalize());
        }
        self
    }

    /// Stands something that was made along +Z up along +Y.
    pub fn upright(self) -> Self {
        self.turned([-90.0, 0.0, 0.0])
    }

    /// A copy at each of `positions`.
    pub fn at_each(self, positions: impl IntoIterator<Item = Xyz>) -> Self {
        positions.into_iter().map(|position| self.clone().at(position)).sum()
    }

    /// A copy at each corner of a rectangle in the XY plane.
    pub fn at_corners(self, x: f32, y: f32) -> Self {
        self.at_each([[x, y, 0.0], [-x, y, 0.0], [x, -y, 0.0], [-x, -y, 0.0]])
    }

    /// Itself, and a copy at each equal share of a turn about Z.
    pub fn around(self, count: u32) -> Self {
        (0..count)
            .map(|index| self.clone().turned([0.0, 0.0, 360.0 * index as f32 / count as f32]))
            .sum()
    }

    fn moved(mut self, by: Isometry3<f32>) -> Self {
        for (point, normal) in self.0.iter_mut().flat_map(|triangle| &mut triangle.corners) {
            (*point, *normal) = (by * *point, by * *normal);
        }
        self
    }

    /// Adds a convex face, wound to agree with its normals.
    fn face(&mut self, paint: Paint, corners: &[(Point3<f32>, Vector3<f32>)]) {
        for pair in corners[1..].windows(2) {
            let (a, b, c) = (corners[0], pair[0], pair[1]);
            let facing = (b.0 - a.0).cross(&(c.0 - a.0));
            if facing.norm() > 1e-12 {
                self.0.push(Triangle {
                    paint,
                    is_edge: false,
                    corners: if facing.dot(&a.1) > 0.0 { [a, b, c] } else { [a, c, b] },
                });
            }
        }
    }

    fn flat_face(&mut self, paint: Paint, points: &[Vector3<f32>], normal: Vector3<f32>) {
        self.face(
            paint,
            &points.iter().map(|&point| (point.into(), normal.normalize())).collect::<Vec<_>>(),
        );
    }
}

impl Add for Shape {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl std::iter::Sum for Shape {
    fn sum<I: Iterator<Item = Self>>(shapes: I) -> Self {
        shapes.fold(Self::default(), Add::add)
    }
}

/// One convex face that looks upwards.
pub fn facet(paint: Paint, corners: &[Vector3<f32>]) -> Shape {
    let (mut shape, normal) =
        (Shape::default(), (corners[1] - corners[0]).cross(&(corners[2] - corners[0])));
    shape.flat_face(paint, corners, normal * normal.y.signum());
    shape
}

/// A box about the origin, with its edges bevelled in proportion to its thinnest side.
pub fn block(paint: Paint, size: Xyz) -> Shape {
    let half = Vector3::from(size) / 2.0;
    let bevel = (half.min() * 0.3).min(0.02);
    // The corner with these signs, on the face across `axis`.
    let point = |signs: Vector3<f32>, axis: usize| {
        (half.add_scalar(-bevel) + Vector3::ith(axis, bevel)).component_mul(&signs)
    };
    let mut shape = Shape::default();
    for axis in 0..3 {
        let [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
        let signs = |a: f32, b: f32, c: f32| {
            Vector3::ith(axis, a) + Vector3::ith(next, b) + Vector3::ith(last, c)
        };
        for a in [1.0, -1.0] {
            shape.flat_face(
                paint,
                &[(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
                    .map(|(b, c)| point(signs(a, b, c), axis)),
                signs(a, 0.0, 0.0),
            );
            for b in [1.0, -1.0] {
                shape.flat_face(
                    paint,
                    &[(1.0, axis), (-1.0, axis), (-1.0, next), (1.0, next)]
                        .map(|(c, face)| point(signs(a, b, c), face)),
                    signs(a, b, 0.0),
                );
                for corner in
                    [signs(a, b, 1.0), signs(a, b, -1.0)].into_iter().filter(|_| axis == 0)
                {
                    shape.flat_face(paint, &[0, 1, 2].map(|face| point(corner, face)), corner);
                }
            }
        }
    }
    shape.0.iter_mut().for_each(|triangle| triangle.is_edge = triangle.corners[0].1.amax() < 0.9);
    shape
}

/// A plain box whose faces are grids of squares, about `cell` wide, so that it dents evenly.
pub fn grid_box(paint: impl Fn(Vector3<f32>) -> Paint, size: Xyz, cell: f32) -> Shape {
    let (size, mut shape) = (Vector3::from(size), Shape::default());
    let cells = size.map(|length| (length / cell).ceil());
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0.5), (axis, -0.5)]) {
        let [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
        for (row, column) in (0..cells[next] as u32)
            .flat_map(|row| (0..cells[last] as u32).map(move |column| (row, column)))
        {
            let corner = |(down, across): (f32, f32)| {
                let along = |axis: usize, index: f32| Vector3::ith(axis, index / cells[axis] - 0.5);
                (Vector3::ith(axis, side)
                    + along(next, row as f32 + down)
                    + along(last, column as f32 + across))
                .component_mul(&size)
            };
            let corners = [(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)].map(corner);
            shape.flat_face(paint(corner((0.5, 0.5))), &corners, Vector3::ith(axis, side));
        }
    }
    shape
}

/// An outline of `[radius, z]`, rising along its outside, turned about Z. Under 9 sides are flat.
pub fn lathe(paint: Paint, sides: u32, outline: &[[f32; 2]]) -> Shape {
    let mut shape = Shape::default();
    for (pair, side) in
        outline.windows(2).flat_map(|pair| (0..sides).map(move |side| (pair, side as f32)))
    {
        let around = |[radius, z]: [f32; 2], side: f32| {
            let (sin, cos) = (side * TAU / sides as f32).sin_cos();
            Vector3::new(radius * cos, radius * sin, z)
        };
        let normal = |edge: f32| {
            around(
                [pair[1][1] - pair[0][1], pair[0][0] - pair[1][0]],
                if sides < 9 { side + 0.5 } else { edge },
            )
            .normalize()
        };
        shape.face(
            paint,
            &[(0, side), (0, side + 1.0), (1, side + 1.0), (1, side)]
                .map(|(end, edge)| (around(pair[end], edge).into(), normal(edge))),
        );
    }
    shape
}

/// A bevelled cylinder or prism along Z.
pub fn drum(paint: Paint, sides: u32, radius: f32, [from, to]: [f32; 2]) -> Shape {
    let bevel = (radius.min(to - from) * 0.15).min(0.01);
    lathe(
        paint,
        sides,
        &[
            [0.0, from],
            [radius - bevel, from],
            [radius, from + bevel],
            [radius, to - bevel],
            [radius - bevel, to],
            [0.0, to],
        ],
    )
}

pub fn rod(paint: Paint, radius: f32, span: [f32; 2]) -> Shape {
    drum(paint, 16, radius, span)
}

/// A rod along Z with ridges like a thread's.
pub fn threaded(paint: Paint, radius: f32, pitch: f32, [from, to]: [f32; 2]) -> Shape {
    let count = (2.0 * (to - from) / pitch).round() as u32;
    let ridges = (0..=count).map(|index| {
        [
            radius - pitch * 0.5 * ((index + 1) % 2) as f32,
            from + (to - from) * index as f32 / count as f32,
        ]
    });
    lathe(
        paint,
        12,
        &[[0.0, from]].into_iter().chain(ridges).chain([[0.0, to]]).collect::<Vec<_>>(),
    )
}

fn arc(centre: f32, radius: f32, share_of_turn: f32, segments: u32) -> Vec<[f32; 2]> {
    let angles =
        (0..=segments).map(|index| (index as f32 / segments as f32 * share_of_turn - 0.25) * TAU);
    angles.map(|angle| [centre + radius * angle.cos(), radius * angle.sin()]).collect()
}

pub fn ball(paint: Paint, radius: f32) -> Shape {
    let mut shape = lathe(paint, 16, &arc(0.0, radius, 0.5, 10));
    shape
        .0
        .iter_mut()
        .flat_map(|triangle| &mut triangle.corners)
        .for_each(|(point, normal)| *normal = point.coords.normalize());
    shape
}

/// A torus about Z.
pub fn ring(paint: Paint, radius: f32, thickness: f32) -> Shape {
    lathe(paint, 32, &arc(radius, thickness / 2.0, 1.0, 8))
}

/// A rim with spokes and a hub, about Z.
pub fn wheel(radius: f32, spokes: u32) -> Shape {
    let spoke = block(Paint::Steel, [radius, 0.022, 0.012]).at([radius / 2.0, 0.0, 0.0]);
    ring(Paint::Grip, radius, 0.03)
        + spoke.around(spokes).turned([0.0, 0.0, -90.0])
        + rod(Paint::Dark, 0.035, [-0.018, 0.02])
        + drum(Paint::Brass, 6, 0.015, [-0.03, 0.0])
}

/// A plate that lies behind z = 0, with a rivet in each corner.
pub fn plate(width: f32, height: f32, depth: f32) -> Shape {
    block(Paint::Machine, [width, height, depth]).at([0.0, 0.0, depth / 2.0])
        + drum(Paint::Steel, 6, 0.006, [-0.004, 0.002])
            .at_corners(width / 2.0 - 0.014, height / 2.0 - 0.014)
}

/// The same, lying on y = 0.
pub fn foot(width: f32, length: f32, height: f32) -> Shape {
    plate(width, length, height).turned([90.0, 0.0, 0.0]).at([0.0, height, 0.0])
}
