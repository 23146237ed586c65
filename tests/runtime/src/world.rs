//! What a test tells the runtime. Each cue is a line of JSON, whose keys replace those of [`World`].
//! Two keys act once:
//!
//! - `events`: session states by name, `instance_loss`, `recentre` or `new_mask`, to be sent in order.
//! - `fail`: a map from a call's name, or `*`, to an `XrResult` and how many calls are to give it.

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use openxr::sys::{self, Result as Code};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::{BTreeMap, VecDeque};

/// A position, a quaternion with its real part last, and `XrSpaceLocationFlags`.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Tracked([f32; 3], [f32; 4], pub(crate) u64);

impl Tracked {
    pub(crate) fn pose(self) -> Isometry3<f32> {
        let rotation = UnitQuaternion::new_unchecked(Quaternion::from(self.1));
        Isometry3::from_parts(self.0.into(), rotation)
    }
}

/// The runtime and its devices. Poses are in the stage.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct World {
    /// Counts the cues, so that a test can tell which a frame has seen.
    pub cue: u32,
    /// The runtime's.
    pub name: String,
    /// Those that are offered.
    pub extensions: Vec<String>,
    /// The swapchain formats, by their GL numbers.
    pub formats: Vec<i64>,
    /// Major and minor.
    pub least_opengl: [u16; 2],
    /// Pixels of each eye.
    pub size: [u32; 2],
    /// Frames a second.
    pub rate: f64,
    /// Periods that pass with no frame, after each.
    pub missed: u32,
    /// Whether the session goes to READY, and once begun to FOCUSED, with no cue.
    pub is_eager: bool,
    /// The head.
    pub head: Tracked,
    /// Left and right.
    pub hands: [Tracked; 2],
    /// Each eye's left, right, up and down, in radians.
    pub fields_of_view: [[f32; 4]; 2],
    /// The triangles that each eye's lens hides, on its image plane.
    pub hidden: [Vec<[[f32; 2]; 3]>; 2],
    /// The origin of the local space.
    pub local: Tracked,
    /// Whether anything can be located in the stage.
    pub has_stage: bool,
    /// The controllers' interaction profile.
    pub profile: String,
    /// A profile whose bindings are refused.
    pub refused_profile: String,
    /// By their full paths. One that is not here reads 0.
    pub inputs: BTreeMap<String, f32>,
    /// Whether ending a frame leaves a GL error, and one that is found fails a swapchain's call.
    pub is_careless_with_gl: bool,
    /// Whether a frame with depth is refused, though its swapchain was made.
    pub refuses_depth: bool,
    /// A call that never returns.
    pub hangs_in: String,
    /// If not empty, the next frame's images are written to files whose names start with this.
    pub capture: String,
}

#[derive(Default)]
pub(crate) struct Script {
    pub world: World,
    pub events: VecDeque<String>,
    failures: BTreeMap<String, (i32, u32)>,
    merged: Map<String, Value>,
    lines_read: usize,
}

impl Script {
    pub fn read(&mut self) {
        let text = std::fs::read_to_string(std::env::var_os("SCRIPTED_CUES").unwrap()).unwrap();
        for line in text.split_inclusive('\n').skip(self.lines_read).filter(|it| it.ends_with('\n'))
        {
            let mut cue: Map<String, Value> = serde_json::from_str(line).unwrap();
            let events = cue.remove("events").map(|it| Vec::<String>::deserialize(it).unwrap());
            self.events.extend(events.into_iter().flatten());
            if let Some(failures) = cue.remove("fail") {
                self.failures = BTreeMap::deserialize(failures).unwrap();
            }
            self.merged.append(&mut cue);
            self.world = World::deserialize(&self.merged).unwrap();
            self.lines_read += 1;
        }
    }

    pub fn take_failure(&mut self, call: &str) -> Option<sys::Result> {
        // Even a dead runtime lets go of its handles.
        let is_meant = |name: &str| name == call || (name == "*" && !call.starts_with("xrDestroy"));
        let (_, (code, left)) =
            self.failures.iter_mut().find(|(name, it)| is_meant(name) && it.1 > 0)?;
        *left -= 1;
        crate::report(serde_json::json!({ "failed": call }));
        Some(Code::from_raw(*code))
    }
}
