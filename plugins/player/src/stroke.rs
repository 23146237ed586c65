//! Turns a push on the screen into travel along a handle's path.

use nalgebra::{Vector2, Vector3};
use serde::{Deserialize, Serialize};

/// Seconds without a push after which a stroke is over.
const PAUSE: f32 = 0.15;
/// A push that has veered this far from the stroke's line begins a new one: the cosine of 55°.
const VEER: f32 = 0.57;

/// The way to push, as `[right, up]`, to move a handle along `travel`, which is given as `[right,
/// up, away]` from the eye. Travel that is edge-on barely shows, so there "away" counts as "up".
pub fn screen_direction(travel: Vector3<f32>) -> Vector2<f32> {
    let edge_on = (1.0 - travel.x.abs()).powi(2);
    Vector2::new(travel.x, travel.y + 2.0 * edge_on * travel.z)
        .try_normalize(1e-6)
        .unwrap_or_else(Vector2::y)
}

/// One push of a mouse or a stick. A handle's path bends on the screen as it moves, but a push that
/// goes straight on must not slow or turn back. So the way that it began is kept while it lasts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stroke {
    line: Option<Vector2<f32>>,
    /// The line that a wheel's stroke began on.
    first_line: Option<Vector2<f32>>,
    /// The latest pushes, each flipped to point along the line.
    recent: Vector2<f32>,
    paused_for: f32,
}

impl Stroke {
    /// How far `push` moves the handle. `direction` is the [`screen_direction`] of its path now.
    /// Something that `goes_round` keeps turning under a push that circles, or that is lifted and
    /// made again.
    pub fn travel(
        &mut self,
        push: Vector2<f32>,
        direction: Vector2<f32>,
        goes_round: bool,
        seconds: f32,
    ) -> f32 {
        if push == Vector2::zeros() {
            self.paused_for += seconds;
            if self.paused_for > PAUSE {
                let line = self.first_line.filter(|_| goes_round);
                *self = Self { line, first_line: line, ..Self::default() };
            }
            return 0.0;
        }
        self.paused_for = 0.0;
        let line = self.line.get_or_insert(direction);
        self.recent = self.recent * (1.0 - fulcrum_protocol::approach(seconds, 0.05))
            + push * push.dot(line).signum();
        if self.recent.dot(line) < VEER * self.recent.norm() {
            (*line, self.recent, self.first_line) = (direction, Vector2::zeros(), None);
        } else if goes_round {
            self.first_line.get_or_insert(*line);
            *line = self.recent.try_normalize(1e-9).unwrap_or(*line);
        }
        push.dot(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handle_is_pushed_the_way_that_it_moves_or_up_to_send_it_away() {
        assert_eq!(screen_direction(Vector3::x()), Vector2::x());
        assert_eq!(screen_direction(-Vector3::y()), -Vector2::y());
        assert_eq!(screen_direction(Vector3::z()), Vector2::y());
        assert!(screen_direction(Vector3::new(0.0, -0.707, 0.707)).y > 0.99);
        assert!(screen_direction(Vector3::new(0.707, 0.0, 0.707)).x > 0.95);
    }

    #[test]
    fn a_steady_push_keeps_a_wheel_turning_one_way() {
        let (mut stroke, mut angle) = (Stroke::default(), 0.0f32);
        for _ in 0..200 {
            angle += stroke.travel(
                Vector2::x() * 0.1,
                Vector2::new(angle.cos(), -angle.sin()),
                true,
                0.01,
            );
        }
        assert!((angle - 20.0).abs() < 1e-3, "{angle}");
    }

    #[test]
    fn a_mouse_that_circles_turns_a_wheel_round_with_it() {
        let (mut stroke, mut angle) = (Stroke::default(), 0.0f32);
        for step in 0..400 {
            let tangent = |angle: f32| Vector2::new(angle.cos(), -angle.sin());
            angle += stroke.travel(tangent(step as f32 * 0.05) * 0.06, tangent(angle), true, 0.01);
        }
        assert!((angle - 400.0 * 0.06).abs() < 1.5, "{angle}");
    }
}
