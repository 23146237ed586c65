//! The result as xAPI 1.0.3 statements, in the order of their times.

use super::{Report, files::Attempt};
use fulcrum_protocol::prelude::*;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::{collections::HashMap, io, time::Duration};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

struct Statements<'a> {
    report: &'a Report,
    attempt: &'a Attempt,
    job: String,
    /// Each with its second of play.
    list: Vec<(f64, Value)>,
}

/// xAPI allows no finer than hundredths.
fn duration(seconds: f64) -> String {
    format!("PT{seconds:.2}S")
}

fn rounded(number: f32) -> f64 {
    (f64::from(number) * 1000.0).round() / 1000.0
}

impl Statements<'_> {
    fn activity(&self, id: &str, kind: &str, name: &str, description: &str) -> Value {
        let text = |text: &str| json!({ &self.report.language: text });
        let mut definition = json!({ "type": format!("http://adlnet.gov/expapi/activities/{kind}"), "name": text(name) });
        if !description.is_empty() {
            definition["description"] = text(description);
        }
        json!({ "objectType": "Activity", "id": id, "definition": definition })
    }

    fn extension(&self, name: &str) -> String {
        format!("{}/extensions/{name}", self.report.site)
    }

    fn add(&mut self, time: f64, verb: &str, object: Value, result: Option<Value>) {
        let Self { report, attempt, .. } = *self;
        let moment = attempt.began + Duration::try_from_secs_f64(time.min(1e9)).unwrap_or_default();
        // A statement keeps its identifier each time that the file is written, so importing two drafts adds nothing twice.
        let mark = fyrox::fxhash::hash64(&(verb, object["id"].as_str(), time.to_bits())) >> 2;
        let mut statement = json!({
            "id": Uuid::from_u128(attempt.id.as_u128() ^ u128::from(mark)).to_string(),
            "actor": {
                "objectType": "Agent",
                "name": attempt.trainee,
                "account": { "homePage": report.site, "name": attempt.trainee },
            },
            "verb": { "id": format!("http://adlnet.gov/expapi/verbs/{verb}"), "display": { "en": verb } },
            "context": {
                "registration": attempt.id.to_string(),
                "platform": "Fulcrum",
                "extensions": { self.extension("mode"): report.mode },
            },
            "timestamp": humantime::format_rfc3339_millis(moment).to_string(),
        });
        if object["id"] != self.job {
            statement["context"]["contextActivities"] =
                json!({ "parent": [{ "objectType": "Activity", "id": self.job }] });
        }
        statement["object"] = object;
        result.into_iter().for_each(|result| statement["result"] = result);
        self.list.push((time, statement));
    }

    fn add_steps_and_mistakes(&mut self) {
        let (report, mut namesakes) = (self.report, HashMap::new());
        for step in &report.steps {
            let count = *namesakes.entry(&step.name).and_modify(|count| *count += 1).or_insert(1);
            let id =
                format!("{}/steps/{}/{count}", self.job, utf8_percent_encode(&step.name, RESERVED));
            let object = self.activity(&id, "objective", &step.name, &step.text);
            if let Some([time, taken]) = step.done {
                let hinted = json!({ self.extension("hinted"): step.is_hinted });
                self.add(time, "passed", object, Some(json!({ "success": true, "duration": duration(taken), "extensions": hinted })));
            } else if report.is_over() && !step.is_optional {
                self.add(
                    report.seconds,
                    "failed",
                    object,
                    Some(json!({ "success": false, "duration": duration(0.0) })),
                );
            }
        }
        for (index, mistake) in report.mistakes.iter().enumerate() {
            let id =
                format!("{}/mistakes/{}", self.job, utf8_percent_encode(&mistake.name, RESERVED));
            let object = self.activity(&id, "interaction", &mistake.name, &mistake.message);
            let extensions = json!({ self.extension("penalty"): rounded(mistake.penalty), self.extension("grave"): mistake.is_grave });
            // Two of one name may be made in one step, and each needs its own identifier.
            let time = mistake.time - 1e-9 * (index + 1) as f64;
            self.add(
                time,
                "interacted",
                object,
                Some(json!({ "success": false, "extensions": extensions })),
            );
        }
    }
}

/// With `is_last`, the attempt has ended, finished or not.
pub(super) fn write(report: &Report, attempt: &Attempt, is_last: bool) -> io::Result<Vec<u8>> {
    let job = format!("{}/jobs/{}", report.site, utf8_percent_encode(&attempt.level, RESERVED));
    let mut statements = Statements { report, attempt, job, list: Vec::new() };
    let (job, end) =
        (statements.activity(&statements.job, "simulation", &report.title, ""), report.seconds);
    statements.add(0.0, "initialized", job.clone(), None);
    statements.add_steps_and_mistakes();
    let torques = report.torques.iter().map(|it| {
        json!({ "bolt": it.name, "torque": rounded(it.torque), "min": rounded(it.range[0]), "max": rounded(it.range[1]), "outcome": it.verdict() })
    });
    let mut whole = json!({
        "duration": duration(end),
        "score": { "scaled": rounded(report.score() / 100.0), "raw": rounded(report.score()), "min": 0, "max": 100 },
        "extensions": { statements.extension("torques"): Vec::from_iter(torques), statements.extension("hints"): report.hints },
    });
    if report.is_finished {
        statements.add(
            end,
            "completed",
            job.clone(),
            Some(json!({ "completion": true, "duration": duration(end) })),
        );
    }
    if report.is_over() {
        whole["success"] = report.is_passed().into();
        statements.add(
            end,
            if report.is_passed() { "passed" } else { "failed" },
            job.clone(),
            Some(whole),
        );
        whole = json!({ "duration": duration(end) });
    } else {
        whole["completion"] = false.into();
    }
    statements.add(end, if is_last { "terminated" } else { "progressed" }, job, Some(whole));
    statements.list.sort_by(|a, b| a.0.max(0.0).total_cmp(&b.0.max(0.0)));
    Ok(serde_json::to_vec_pretty(&Vec::from_iter(statements.list.iter().map(|it| &it.1)))?)
}
