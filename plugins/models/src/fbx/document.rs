//! Finds things in the records of an FBX file.

use draco_io::fbx_node::{FbxNode as Record, FbxProperty as Value};
use std::collections::HashMap;

pub(super) struct Document<'a> {
    sections: &'a [Record],
    /// For each object, those that are connected to it, in order, and to which of its properties.
    inputs: HashMap<i64, Vec<(&'a Record, &'a str)>>,
}

fn integer(value: &Value) -> Option<i64> {
    match *value {
        Value::I16(value) => Some(value.into()),
        Value::I32(value) => Some(value.into()),
        Value::I64(value) => Some(value),
        _ => None,
    }
}

pub(super) fn id(object: &Record) -> i64 {
    object.properties.first().and_then(integer).unwrap_or(-1)
}

pub(super) fn text(record: &Record, index: usize) -> &str {
    match record.properties.get(index) {
        Some(Value::String(text)) => text,
        _ => "",
    }
}

pub(super) fn child<'a>(record: &'a Record, name: &str) -> Option<&'a Record> {
    record.children.iter().find(|child| child.name == name)
}

/// The values of one of an object's named properties.
pub(super) fn numbers<const N: usize>(object: &Record, name: &str) -> Option<[f32; N]> {
    let properties = &child(object, "Properties70")?.children;
    let values =
        properties.iter().find(|property| text(property, 0) == name)?.properties.get(4..)?;
    let real = |value: &Value| match *value {
        Value::F32(value) => Some(value),
        Value::F64(value) => Some(value as f32),
        _ => integer(value).map(|value| value as f32),
    };
    values.iter().filter_map(real).take(N).collect::<Vec<_>>().try_into().ok()
}

pub(super) fn number(object: &Record, name: &str) -> Option<f32> {
    numbers(object, name).map(|[value]| value)
}

impl<'a> Document<'a> {
    pub fn new(sections: &'a [Record]) -> Self {
        let mut document = Self { sections, inputs: HashMap::new() };
        let objects: HashMap<_, _> = document.records("Objects").map(|it| (id(it), it)).collect();
        for link in document.records("Connections") {
            let [from, to] = [1, 2].map(|at| link.properties.get(at).and_then(integer));
            if let Some((&from, to)) = from.and_then(|from| objects.get(&from)).zip(to) {
                document.inputs.entry(to).or_default().push((from, text(link, 3)));
            }
        }
        document
    }

    pub fn section(&self, name: &str) -> Option<&'a Record> {
        self.sections.iter().find(|section| section.name == name)
    }

    fn records(&self, section: &str) -> impl Iterator<Item = &'a Record> + use<'a> {
        self.section(section).into_iter().flat_map(|section| &section.children)
    }

    pub fn objects(&self, kind: &'static str) -> impl Iterator<Item = &'a Record> + use<'a> {
        self.records("Objects").filter(move |object| object.name == kind)
    }

    /// The objects of a kind that are connected to `object`, and to which of its properties.
    pub fn inputs(
        &self,
        object: &Record,
        kind: &'static str,
    ) -> impl Iterator<Item = (&'a Record, &'a str)> + use<'_, 'a> {
        self.inputs
            .get(&id(object))
            .into_iter()
            .flatten()
            .copied()
            .filter(move |(it, _)| it.name == kind)
    }

    /// Nodes one inside another. A loop counts as more than the limit.
    pub fn depth(&self) -> u64 {
        let mut generation: HashMap<_, _> = self.objects("Model").map(|it| (id(it), it)).collect();
        let mut depth = 0;
        while !generation.is_empty() && depth <= crate::fault::Limit::DEPTH.most {
            let children = generation.values().flat_map(|model| self.inputs(model, "Model"));
            (generation, depth) = (children.map(|(it, _)| (id(it), it)).collect(), depth + 1);
        }
        depth
    }

    /// The engine makes a copy of a mesh for each node that uses it.
    pub fn triangles(&self) -> u64 {
        let count = |mesh: &Record| match child(mesh, "PolygonVertexIndex")?.properties.first()? {
            // The last corner of a polygon is negative.
            Value::I32Array(corners) => {
                let polygons = corners.iter().filter(|&&corner| corner < 0).count();
                Some(corners.len().saturating_sub(2 * polygons) as u64)
            }
            _ => None,
        };
        let counts: HashMap<_, _> =
            self.objects("Geometry").map(|it| (id(it), count(it))).collect();
        let used = self.objects("Model").flat_map(|model| self.inputs(model, "Geometry"));
        used.filter_map(|(mesh, _)| counts[&id(mesh)]).sum()
    }
}
