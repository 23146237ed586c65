//! Where the play space and the head are, relative to the player's body.

use fulcrum_input::{EYE_HEIGHT, Frame, Settings, Turning};
use fulcrum_protocol::{Footing, approach};
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector2, Vector3};
use serde::{Deserialize, Serialize};

/// Degrees above or below the horizon that a mouse or a stick can look.
const MOST_PITCH: f32 = 89.0;
/// Seconds over which the view catches up with a stair.
const STAIR_LAG: f32 = 0.1;
/// Metres from the eyes to the top of the head.
const CROWN: f32 = 0.1;

/// The way that a head faces, flattened to the ground. It holds when the head looks straight down.
pub fn level_forward(head: &Isometry3<f32>) -> Vector3<f32> {
    let (forward, up) = (head * Vector3::z(), head * Vector3::y());
    let facing = forward - up * forward.y;
    Vector3::new(facing.x, 0.0, facing.z).try_normalize(1e-6).unwrap_or_else(Vector3::z)
}

/// The play space in the body's frame, and the head in the play space.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rig {
    space: Isometry3<f32>,
    /// Degrees above the horizon, when no head is tracked.
    pitch: f32,
    /// Metres by which the view has yet to catch up with the body.
    trailing: f32,
    /// Metres from the feet to the top of the body.
    height: f32,
    tracked_head: Option<Isometry3<f32>>,
    snap_is_spent: bool,
    /// Metres by which the play space is below the feet.
    #[serde(default)]
    sunk: f32,
}

impl Default for Rig {
    fn default() -> Self {
        Self::new(Isometry3::identity(), &Isometry3::identity())
    }
}

impl Rig {
    /// A rig that takes up the poses of its nodes.
    pub fn new(mut space: Isometry3<f32>, head: &Isometry3<f32>) -> Self {
        space.translation.y = 0.0;
        let pitch = (head * Vector3::z()).y.clamp(-1.0, 1.0).asin().to_degrees();
        Self {
            space,
            pitch,
            trailing: 0.0,
            height: EYE_HEIGHT + CROWN,
            tracked_head: None,
            snap_is_spent: false,
            sunk: 0.0,
        }
    }

    /// The play space, in the body's frame.
    pub fn space(&self) -> Isometry3<f32> {
        Isometry3::translation(0.0, -self.trailing - self.sunk, 0.0) * self.space
    }

    /// The head, in the play space.
    pub fn head(&self) -> Isometry3<f32> {
        self.tracked_head.unwrap_or(Isometry3::new(
            Vector3::y() * (self.height - CROWN),
            Vector3::x() * -self.pitch.to_radians(),
        ))
    }

    /// Metres from the feet to the top of the body.
    pub fn height(&self) -> f32 {
        self.height
    }

    /// Takes this step's head, and turns by the mouse and the stick unless a hand has them. Returns
    /// whether the hands have jumped in the world.
    pub fn look(
        &mut self,
        frame: &Frame,
        settings: &Settings,
        is_free: bool,
        seconds: f32,
    ) -> bool {
        self.trailing *= 1.0 - approach(seconds, STAIR_LAG);
        self.tracked_head = frame.tracking.head;
        if frame.recentred || self.tracked_head.is_none() {
            self.space.translation.vector = Vector3::zeros();
        }
        let (pointer, stick) =
            if is_free { (frame.pointer, frame.stick) } else { Default::default() };
        if self.tracked_head.is_none() {
            let inverted = |look: Vector2<f32>, invert_y| {
                Vector2::new(look.x, if invert_y { -look.y } else { look.y })
            };
            // The square gives fine aim near the middle, and full speed at the edge.
            let by_stick = stick * stick.norm() * settings.pad.look_speed * seconds;
            let look = inverted(pointer, settings.mouse.invert_y)
                + inverted(by_stick, settings.pad.invert_y);
            self.pitch = (self.pitch + look.y).clamp(-MOST_PITCH, MOST_PITCH);
            self.turn(look.x);
            return false;
        }
        let snaps =
            settings.vr.turning == Turning::Snap && stick.x.abs() > 0.6 && !self.snap_is_spent;
        self.snap_is_spent = frame.stick.x.abs() > if self.snap_is_spent { 0.3 } else { 0.6 };
        if snaps {
            self.turn(settings.vr.snap_angle.copysign(stick.x));
        } else if settings.vr.turning == Turning::Smooth {
            self.turn(stick.x * settings.vr.turn_speed * seconds);
        }
        snaps || frame.recentred
    }

    /// Moves the play space across the body's frame.
    pub fn shift(&mut self, by: Vector3<f32>) {
        self.space.translation.vector += Vector3::new(by.x, 0.0, by.z);
    }

    /// Keeps the view steady while the walker lifts and resizes the body.
    pub fn follow(&mut self, footing: &Footing) {
        self.trailing = (self.trailing + footing.lift).clamp(-0.6, 0.6);
        self.height = footing.height;
    }

    /// Puts the play space this many metres below the feet.
    #[cfg(feature = "fyrox")]
    pub(crate) fn sink(&mut self, metres: f32) {
        self.sunk = metres;
    }

    /// Turns about the head, until that faces along `forward` in the body's frame.
    #[cfg(feature = "fyrox")]
    pub(crate) fn face(&mut self, forward: Vector3<f32>) {
        let now = level_forward(&(self.space * self.head()));
        self.turn(forward.cross(&now).y.atan2(forward.dot(&now)).to_degrees());
    }

    /// Turns to the right, about the head.
    fn turn(&mut self, degrees: f32) {
        if degrees != 0.0 {
            let head = self.space * self.head() * Point3::origin();
            self.space.append_rotation_wrt_point_mut(
                &UnitQuaternion::from_scaled_axis(Vector3::y() * -degrees.to_radians()),
                &head,
            );
            self.space.rotation.renormalize();
        }
    }
}
