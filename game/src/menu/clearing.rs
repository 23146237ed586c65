//! Finds room for a panel before the eyes. It goes by what is drawn, since not all of that is solid.

use fulcrum_bodies::is_below;
use fulcrum_protocol::prelude::*;

/// Metres. Nearer than this, text is hard to focus on, so another direction is tried.
const COMFORTABLE: f32 = 0.6;
const NEAREST: f32 = 0.15;
/// Degrees to the left of straight ahead, in the order that they are tried.
const TURNS: [f32; 7] = [0.0, 30.0, -30.0, 60.0, -60.0, 100.0, -100.0];

type Triangle = [Point3<f32>; 3];

/// Every drawn triangle that may come within `reach` of `eye`'s origin, in its frame.
pub(super) fn triangles_near(
    graph: &Graph,
    eye: &Isometry3<f32>,
    reach: f32,
    but: [Handle<Node>; 2],
) -> Vec<Triangle> {
    let mut near = Vec::new();
    for mesh in fulcrum_models::drawn_meshes(graph, graph.get_root()) {
        let to_eye = eye.inverse().to_homogeneous() * mesh.global_transform();
        let is_far = !mesh
            .local_bounding_box()
            .transform(&to_eye)
            .is_intersects_sphere(Vector3::zeros(), reach);
        if is_far || but.iter().any(|&node| node.is_some() && is_below(graph, mesh.handle(), node))
        {
            continue;
        }
        fulcrum_models::for_each_triangle(graph, mesh, |corners| {
            let [a, b, c] = corners.map(|corner| eye.inverse_transform_point(&corner));
            if a.inf(&b).inf(&c).coords.max() < reach && a.sup(&b).sup(&c).coords.min() > -reach {
                near.push([a, b, c]);
            }
        });
    }
    near
}

/// The least z of the part of a triangle that is in a pyramid along +Z. `slope` is its half-width and half-height at 1.
fn depth_in_view(triangle: Triangle, slope: Vector2<f32>) -> Option<f32> {
    let sides =
        [[1.0, 0.0, slope.x], [-1.0, 0.0, slope.x], [0.0, 1.0, slope.y], [0.0, -1.0, slope.y]]
            .map(Vector3::from);
    if sides.iter().any(|inwards| triangle.iter().all(|corner| corner.coords.dot(inwards) < 0.0)) {
        return None;
    }
    let clipped = sides.iter().fold(triangle.to_vec(), |outline, inwards| {
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let kept = edges.flat_map(|(from, to)| {
            let [a, b] = [from, to].map(|corner| corner.coords.dot(inwards));
            [(a >= 0.0).then_some(*from), (a * b < 0.0).then(|| from.lerp(to, a / (a - b)))]
        });
        kept.flatten().collect()
    });
    clipped.iter().map(|corner| corner.z).reduce(f32::min)
}

/// The turn about Y and the distance, up to `wanted`, at which nothing comes between the eyes and a panel.
pub(super) fn find(
    triangles: &[Triangle],
    slope: Vector2<f32>,
    wanted: f32,
) -> (UnitQuaternion<f32>, f32) {
    let mut best = (UnitQuaternion::identity(), NEAREST);
    for turn in
        TURNS.map(|degrees| UnitQuaternion::from_scaled_axis(Vector3::y() * degrees.to_radians()))
    {
        let depths = triangles
            .iter()
            .filter_map(|it| depth_in_view(it.map(|corner| turn.inverse() * corner), slope));
        let clear = depths.map(|depth| depth * 0.9).fold(wanted, f32::min);
        if clear > best.1 {
            best = (turn, clear);
        }
        if clear >= COMFORTABLE {
            break;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wall(z: f32) -> Triangle {
        [[-50.0, -50.0, z], [50.0, -50.0, z], [0.0, 50.0, z]].map(Point3::from)
    }

    #[test]
    fn a_panel_comes_before_a_wall_and_turns_from_one_that_is_too_near() {
        let find = |walls: &[Triangle]| find(walls, Vector2::repeat(0.4), 1.6);
        assert_eq!(find(&[wall(-0.2), wall(3.0)]), (UnitQuaternion::identity(), 1.6));
        let (turn, distance) = find(&[wall(1.0)]);
        assert!(turn.angle() == 0.0 && (0.8..1.0).contains(&distance), "{distance}");
        let (turn, distance) = find(&[wall(0.3)]);
        let corners = [-0.4, 0.4].map(|x| turn * Vector3::new(x, 0.0, 1.0) * distance);
        assert!(
            distance >= COMFORTABLE && corners.iter().all(|corner| corner.z < 0.3),
            "{corners:?}"
        );
    }
}
