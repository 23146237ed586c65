//! What loading found out about a model, kept on its root node.

use fyrox::{
    core::algebra::Matrix3,
    resource::model::{Model, ModelResource},
    scene::{
        base::{Property, PropertyValue},
        node::Node,
    },
};
use serde::{Deserialize, Serialize};

const PROPERTY: &str = "Fulcrum import";

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Notes {
    /// Each is a cause and a remedy.
    warnings: Vec<String>,
    /// From the file's unit and axes to metres with +Y up, where those differ.
    pub to_metres: Option<Matrix3<f32>>,
}

impl Notes {
    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn keep_on(&self, root: &mut Node) {
        if let Some(text) = serde_json::to_string(self).ok().filter(|_| *self != Self::default()) {
            let value = PropertyValue::String(text);
            root.set_properties(vec![Property { name: PROPERTY.into(), value }]);
        }
    }

    pub fn of(model: &Model) -> Self {
        let graph = &model.get_scene().graph;
        match graph[graph.get_root()].find_first_property_ref(PROPERTY) {
            Some(Property { value: PropertyValue::String(text), .. }) => {
                serde_json::from_str(text).unwrap_or_default()
            }
            _ => Self::default(),
        }
    }
}

/// What was left out of a model as it loaded, such as a missing texture. Each is a cause and a remedy.
pub fn warnings(model: &ModelResource) -> Vec<String> {
    model.state().data().map(|model| Notes::of(model).warnings).unwrap_or_default()
}
