//! The rules of xAPI 1.0.3, part two, for statements that are sent to a learning record store. Each is marked with its section.

use fyrox::core::uuid::Uuid;
use serde_json::Value;
use std::collections::HashSet;

/// 2.2: no property but those that the specification lists, in their case.
#[track_caller]
fn assert_keys(object: &Value, required: &str, optional: &str) {
    let keys = object.as_object().unwrap();
    assert!(
        required.split_whitespace().all(|key| keys.contains_key(key)),
        "{object} lacks one of: {required}"
    );
    assert!(
        keys.keys().all(|key| required
            .split_whitespace()
            .chain(optional.split_whitespace())
            .any(|it| it == key)),
        "{object}"
    );
}

/// 2.2: an IRI has a scheme, and RFC 3987 allows none of these characters.
#[track_caller]
fn assert_iri(iri: &str) {
    let (scheme, rest) = iri.split_once(':').unwrap();
    assert!(
        scheme.bytes().all(|it| it.is_ascii_alphabetic()) && !scheme.is_empty() && !rest.is_empty(),
        "{iri}"
    );
    assert!(!iri.contains(|it: char| it.is_control() || " <>\"{}|\\^`".contains(it)), "{iri}");
    assert!(
        rest.split('%')
            .skip(1)
            .all(|it| it.len() >= 2 && it.bytes().take(2).all(|it| it.is_ascii_hexdigit())),
        "{iri}"
    );
}

/// 4.4: in the standard form, and of variant 2 of RFC 4122.
#[track_caller]
fn assert_uuid(value: &Value) {
    let id = Uuid::parse_str(value.as_str().unwrap()).unwrap();
    assert!(id.hyphenated().to_string() == *value && id.as_bytes()[8] >> 6 == 0b10, "{value}");
}

/// 4.2: its keys are RFC 5646 tags, and its values are strings.
fn assert_language_map(map: &Value) {
    for (tag, text) in map.as_object().unwrap() {
        let is_part = |part: &str| {
            (2..=8).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphanumeric())
        };
        assert!(tag.split('-').all(is_part) && text.is_string(), "{map}");
    }
}

/// 2.2: no null or empty value, but in extensions. 4.1: their keys are IRIs.
fn assert_filled(value: &Value) {
    match value {
        Value::Null => panic!("a null"),
        Value::Array(items) => items.iter().for_each(assert_filled),
        Value::Object(fields) => {
            assert!(!fields.is_empty());
            for (key, value) in fields {
                match key.as_str() {
                    "extensions" => {
                        value.as_object().unwrap().keys().for_each(|key| assert_iri(key))
                    }
                    _ => assert_filled(value),
                }
            }
        }
        _ => {}
    }
}

/// 2.4.4.1.
fn assert_activity(activity: &Value) {
    assert_keys(activity, "id", "objectType definition");
    assert_iri(activity["id"].as_str().unwrap());
    assert_eq!(activity["objectType"], "Activity");
    if let Some(definition) = activity.get("definition") {
        assert_keys(definition, "", "name description type moreInfo extensions");
        assert_iri(definition["type"].as_str().unwrap());
        ["name", "description"]
            .iter()
            .filter_map(|key| definition.get(key))
            .for_each(assert_language_map);
    }
}

/// 2.4.5, and 4.6: a duration is ISO 8601, and no finer than a hundredth of a second.
fn assert_result(result: &Value) {
    assert_keys(result, "", "score success completion response duration extensions");
    assert!(
        ["success", "completion"].iter().filter_map(|key| result.get(key)).all(Value::is_boolean)
    );
    if let Some(duration) = result.get("duration") {
        let seconds =
            duration.as_str().unwrap().strip_prefix("PT").unwrap().strip_suffix('S').unwrap();
        let (whole, part) = seconds.split_once('.').unwrap_or((seconds, "0"));
        assert!(
            whole.parse::<u32>().is_ok() && part.parse::<u8>().is_ok() && part.len() <= 2,
            "{duration}"
        );
    }
    if let Some(score) = result.get("score") {
        assert_keys(score, "", "scaled raw min max");
        let [scaled, raw, min, max] =
            ["scaled", "raw", "min", "max"].map(|key| score[key].as_f64().unwrap());
        assert!(
            (-1.0..=1.0).contains(&scaled) && min < max && (min..=max).contains(&raw),
            "{score}"
        );
    }
}

pub fn assert_valid(statements: &[Value]) {
    let (mut ids, mut times) = (HashSet::new(), Vec::new());
    for statement in statements {
        assert_filled(statement);
        // 2.4. `stored` and `authority` are the store's to set.
        assert_keys(
            statement,
            "actor verb object",
            "id result context timestamp version attachments",
        );
        assert_uuid(&statement["id"]);
        assert!(
            ids.insert(statement["id"].as_str()),
            "a store refuses a batch that has one id twice"
        );
        // 2.4.2: exactly one identifier.
        assert_keys(&statement["actor"], "account", "objectType name");
        assert_keys(&statement["actor"]["account"], "homePage name", "");
        assert_iri(statement["actor"]["account"]["homePage"].as_str().unwrap());
        assert!(
            statement["actor"]["account"]["name"].is_string()
                && statement["actor"]["objectType"] == "Agent"
        );
        // 2.4.3.
        assert_keys(&statement["verb"], "id", "display");
        assert_iri(statement["verb"]["id"].as_str().unwrap());
        assert_language_map(&statement["verb"]["display"]);
        assert_activity(&statement["object"]);
        statement.get("result").into_iter().for_each(assert_result);
        // 2.4.6.
        let context = &statement["context"];
        assert_keys(
            context,
            "",
            "registration instructor team contextActivities revision platform language statement extensions",
        );
        assert_uuid(&context["registration"]);
        if let Some(activities) = context.get("contextActivities") {
            assert_keys(activities, "", "parent grouping category other");
            activities["parent"].as_array().unwrap().iter().for_each(assert_activity);
        }
        // 4.5.
        times.push(humantime::parse_rfc3339(statement["timestamp"].as_str().unwrap()).unwrap());
    }
    assert!(!statements.is_empty() && times.is_sorted());
}
