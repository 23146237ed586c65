//! The nodes that are looked at in each frame, so that the whole scene need not be.

use crate::{Objective, Readout, Sign};
use fulcrum_protocol::{PlaySpace, prelude::*};

/// Frames after which it looks again anyway, since one node may have gone as another came.
const LONGEST: u32 = 100;

#[derive(Debug, Default)]
pub(crate) struct Roster {
    pub signs: Vec<Handle<Node>>,
    pub readouts: Vec<Handle<Node>>,
    pub objectives: Vec<Handle<Node>>,
    pub camera: Handle<Node>,
    pub frame: u32,
    nodes: u32,
}

impl Roster {
    pub fn refresh(&mut self, graph: &Graph) {
        self.frame = self.frame.wrapping_add(1);
        if self.nodes == graph.node_count() && !self.frame.is_multiple_of(LONGEST) {
            return;
        }
        *self = Self { frame: self.frame, nodes: graph.node_count(), ..Self::default() };
        for (handle, node) in graph.pair_iter().filter(|(_, node)| node.script_count() > 0) {
            self.signs.extend(node.has_script::<Sign>().then_some(handle));
            self.readouts.extend(node.has_script::<Readout>().then_some(handle));
            self.objectives.extend(node.has_script::<Objective>().then_some(handle));
            if let Some(space) = node.try_get_script_component::<PlaySpace>() {
                self.camera = space.camera;
            }
        }
    }
}
