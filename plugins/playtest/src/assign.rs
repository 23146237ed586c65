//! Sets a script's inspector fields from the file.

use crate::{
    file::{Fault, Number, Numbers, Table, Triple, at, read},
    names::{Names, unknown},
};
use fulcrum_protocol::{
    Wire,
    internal::{Choice, Choices},
    prelude::*,
};
use fyrox::{core::color::Color, engine::SerializationContext, scene::sound::Sound};
use std::any::TypeId;
use toml::Value;

/// A name as a playtest writes it. "Path follower" and "PathFollower" are both `path_follower`.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The UUID of the registered script with this name.
pub(crate) fn script_id(scripts: &SerializationContext, name: &str) -> Result<Uuid, String> {
    let scripts = scripts.script_constructors.map();
    let found = scripts.iter().find(|(_, script)| plain(&script.name) == plain(name));
    found.map(|(id, _)| *id).ok_or_else(|| {
        unknown(
            "script",
            name,
            scripts.values().map(|script| script.name.to_lowercase().replace(' ', "_")),
        )
    })
}

/// Applies `"script.field" = value` to every such script on `nodes`.
pub(crate) fn assign(
    graph: &mut Graph,
    names: &Names,
    scripts: &SerializationContext,
    nodes: &[Handle<Node>],
    table: &Table,
) -> Result<(), Fault> {
    for (key, value) in table {
        // Without quotes, TOML reads `lever.min = 1` as a table.
        let entries = match (key.get_ref().split_once('.'), value) {
            (Some((script, field)), _) => vec![(script, field, value)],
            (None, Value::Table(fields)) => fields
                .iter()
                .map(|(field, value)| (key.get_ref().as_str(), field.as_str(), value))
                .collect(),
            _ => {
                return Err(at(
                    key,
                    format_args!("write '{key}' as \"script.field\", such as \"lever.min\"."),
                ));
            }
        };
        for (script, field, value) in entries {
            let id = script_id(scripts, script).map_err(|problem| at(key, problem))?;
            let place = |node: Handle<Node>| {
                Some((node, graph[node].scripts().position(|script| script.id() == id)?))
            };
            let owners: Vec<_> = nodes.iter().filter_map(|&node| place(node)).collect();
            if owners.is_empty() {
                return Err(at(
                    key,
                    format_args!(
                        "this node has no {script} script. Add it with scripts = [\"{script}\"]."
                    ),
                ));
            }
            for (node, index) in owners {
                set_field(graph, names, node, index, field, value)
                    .map_err(|problem| at(key, format_args!("{script}.{field}: {problem}")))?;
            }
        }
    }
    Ok(())
}

fn set_field(
    graph: &mut Graph,
    names: &Names,
    node: Handle<Node>,
    index: usize,
    field: &str,
    value: &Value,
) -> Result<(), String> {
    let (mut kind, mut known) = (None, Vec::new());
    if let Some(script) = graph[node].script(index) {
        script.fields_ref(&mut |fields| {
            known = fields.iter().map(|field| field.name.to_owned()).collect()
        });
        script.field(field, &mut |field| {
            field.into_iter().for_each(|field| field.as_any(&mut |any| kind = Some(any.type_id())))
        });
    }
    let choices = graph[node].script(index).and_then(|it| it.query_component_ref::<Choices>());
    let mut value = Some(match choices.and_then(|Choices(of)| of(field)) {
        Some(choice) => variant(&choice, value)?,
        None => {
            convert(graph, names, kind.ok_or_else(|| unknown("setting", field, known))?, value)?
        }
    });
    if let Some(script) = graph[node].script_mut(index) {
        script.field_mut(field, &mut |field| {
            drop(field.zip(value.take()).map(|(field, value)| field.set(value)))
        });
    }
    Ok(())
}

fn convert(
    graph: &Graph,
    names: &Names,
    kind: TypeId,
    value: &Value,
) -> Result<Box<dyn Reflect>, String> {
    let node = |value: &Value| {
        read::<String>(value).and_then(|name| {
            if name.is_empty() { Ok(Handle::NONE) } else { names.find(graph, &name) }
        })
    };
    let number = |value: &Value| read(value).map(Number::get);
    let wire = |value: &Value| {
        let whole = node(value).map(|target| Wire { target, input: String::new() });
        match value.as_str().and_then(|text| text.rsplit_once('.')) {
            Some((name, input)) if whole.is_err() => {
                Ok(Wire { target: names.find(graph, name)?, input: input.into() })
            }
            _ => whole,
        }
    };
    macro_rules! by_type {
        ($($type:ty => $result:expr,)*) => {
            $(if kind == TypeId::of::<$type>() { return $result.map(|value: $type| Box::new(value) as Box<dyn Reflect>); })*
        };
    }
    by_type! {
        f32 => number(value),
        u32 => number(value).map(|number| number as u32),
        i32 => number(value).map(|number| number as i32),
        usize => number(value).map(|number| number as usize),
        f64 => read(value).map(|Number(number)| number),
        Vector2<f32> => read(value).map(|Numbers(pair): Numbers<2>| pair.into()),
        bool => read(value),
        String => read(value),
        Vector3<f32> => read(value).map(Triple::vector),
        Color => read(value).map(|Numbers([red, green, blue]): Triple| Color::opaque(red as u8, green as u8, blue as u8)),
        Handle<Node> => node(value),
        Handle<Sound> => node(value).map(|node| node.transmute()),
        Vec<f32> => list(value, number),
        Vec<String> => list(value, read),
        Vec<Handle<Node>> => list(value, node),
        Vec<Wire> => list(value, wire),
    }
    Err("a playtest cannot set this. Set it in a prefab, and spawn that.".into())
}

/// One item may stand for a list of one.
fn list<T>(value: &Value, item: impl Fn(&Value) -> Result<T, String>) -> Result<Vec<T>, String> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(item).collect()
}

fn variant(choice: &Choice, value: &Value) -> Result<Box<dyn Reflect>, String> {
    let name: String = read(value)?;
    let found = choice.names.iter().find(|variant| plain(variant) == plain(&name));
    found.and_then(|variant| (choice.parse)(variant)).ok_or_else(|| {
        format!("there is no choice '{name}'. Use one of: {}.", choice.names.join(", "))
    })
}
