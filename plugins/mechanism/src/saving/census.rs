//! A level as it began, and how it differs from that now.

use super::{
    record::{Body, Moved, Record, ScriptRecord},
    state::{Keeper, State, for_each_handle},
};
use crate::{description::outline::Outlined, prelude::*};
use fulcrum_bodies::{local_pose, mass};
use fyrox::fxhash::{FxHashMap, FxHashSet};

#[derive(Clone, Debug)]
struct Member {
    handle: Handle<Node>,
    parent: Handle<Node>,
    name: String,
    id: Uuid,
    is_enabled: bool,
    is_loose: bool,
    pose: Isometry3<f32>,
    scale: Vector3<f32>,
}

/// Every node, parents first and children in their order.
#[derive(Clone, Debug)]
pub(crate) struct Census(Vec<Member>);

pub(crate) fn id_of(node: &Node) -> Uuid {
    node.instance_id().0
}

impl Census {
    pub fn take(graph: &Graph) -> Self {
        let (mut members, mut pending) = (Vec::new(), vec![graph.get_root()]);
        while let Some(handle) = pending.pop() {
            let node = &graph[handle];
            pending.extend(node.children().iter().rev());
            members.push(Member {
                handle,
                parent: node.parent(),
                name: node.name_owned(),
                id: id_of(node),
                is_enabled: node.is_enabled(),
                is_loose: node
                    .cast()
                    .is_some_and(|it: &RigidBody| it.body_type() == RigidBodyType::Dynamic),
                pose: local_pose(graph, handle),
                scale: **node.local_transform().scale(),
            });
        }
        Self(members)
    }

    /// A record of each node that has changed, and of those that such a record refers to.
    pub fn records(&self, graph: &mut Graph) -> Vec<Record> {
        let mut namesakes = FxHashMap::default();
        let mut ids = FxHashMap::<_, u32>::default();
        self.0.iter().for_each(|member| *ids.entry(member.id).or_default() += 1);
        let mut identify = |member: &Member| {
            let count = namesakes.entry((member.parent, member.name.clone())).or_insert(0);
            *count += 1;
            let Member { handle, parent, id, .. } = *member;
            let id = Some(id).filter(|id| ids.get(id) == Some(&1));
            Record {
                handle,
                parent,
                name: member.name.clone(),
                nth: *count - 1,
                id,
                ..Record::default()
            }
        };
        let mut records: Vec<_> =
            self.0.iter().map(|member| changes(graph, Some(member), identify(member))).collect();

        // Of what was added in play, only an instance of a prefab can be made again.
        let (old, mut spawned): (FxHashSet<_>, FxHashSet<_>) =
            (self.0.iter().map(|member| member.handle).collect(), Default::default());
        for member in Self::take(graph).0.iter().filter(|member| !old.contains(&member.handle)) {
            let (node, is_inside) = (&graph[member.handle], spawned.contains(&member.parent));
            let is_nested = is_inside && node.resource() == graph[member.parent].resource();
            let Some(prefab) = node.resource() else { continue };
            let is_root = node.is_resource_instance_root() && !is_nested;
            if is_inside || (is_root && old.contains(&member.parent)) {
                spawned.insert(member.handle);
                let prefab = is_root.then(|| prefab.resource_uuid());
                records.push(changes(graph, None, Record { prefab, id: None, ..identify(member) }));
            }
        }

        let mut needed = FxHashSet::default();
        for record in &mut records {
            needed.extend(record.new_parent);
            for value in record.scripts.iter_mut().flat_map(|script| script.state.values_mut()) {
                for_each_handle(value, &mut |handle| _ = needed.insert(*handle));
            }
        }
        records.reverse();
        records.retain(|record| {
            let is_needed = record.is_change() || needed.contains(&record.handle);
            needed.extend(is_needed.then_some(record.parent));
            is_needed
        });
        records.reverse();
        records
    }

    /// Whether a node was enabled when the level began.
    pub fn enabled(&self) -> impl Iterator<Item = (Handle<Node>, bool)> {
        self.0.iter().map(|member| (member.handle, member.is_enabled))
    }
}

/// Adds to `record` how its node differs from `first`. With none, it adds everything.
fn changes(graph: &mut Graph, first: Option<&Member>, mut record: Record) -> Record {
    let (pose, is_loose) = (local_pose(graph, record.handle), mass(graph, record.handle).is_some());
    let Ok(node) = graph.try_get_node_mut(record.handle) else {
        return Record { deleted: true, ..record };
    };
    fn if_new<T: PartialEq>(now: T, first: Option<T>) -> Option<T> {
        Some(now).filter(|now| Some(now) != first.as_ref())
    }
    record.new_parent = if_new(node.parent(), Some(record.parent));
    record.enabled = if_new(node.is_enabled(), first.map(|it| it.is_enabled));
    record.scale = if_new(**node.local_transform().scale(), first.map(|it| it.scale));
    let from = first.map(|it| it.pose);
    // A place that is infinitely far from every home is never taken for one that has only settled.
    let nowhere = Isometry3::translation(f32::MAX, 0.0, 0.0);
    record.moved = if_new(pose, from).map(|to| Moved { from: from.unwrap_or(nowhere), to });
    if let Some(body) = node.cast::<RigidBody>() {
        let loose = if_new(is_loose, first.map(|it| it.is_loose));
        record.body = (loose.is_some() || body.body_type() != RigidBodyType::Static)
            .then(|| Body { loose, velocity: body.lin_vel(), spin: body.ang_vel() });
    }
    for script in node.scripts_mut() {
        let mut state = State::saving();
        Keeper::persist(script, &mut state);
        if !state.fields.is_empty() {
            let name = Outlined::of(script).map_or("Script", |outline| outline.name()).into();
            record.scripts.push(ScriptRecord { id: script.id(), name, state: state.fields });
        }
    }
    record
}
