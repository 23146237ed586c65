//! The steps of the job, and the mistakes that can be made in it.

use super::Room;
use crate::Result;
use fulcrum_mission::{Finish, Group, Job, Mistake, Objective};
use fulcrum_protocol::prelude::*;
use fulcrum_wiring::{All, Latch, Not};

/// Its name, its text, the sources that must all be on, and its parts. A name of `Group/Step` is in a group of any order.
type Step = (&'static str, &'static str, &'static [&'static str], &'static [&'static str]);

const OPTIONAL: &str = "Try to start";
const STEPS: &[Step] = &[
    ("Stop the pump", "Stop the pump.", &["Stopped"], &["Stop"]),
    ("Isolate", "Turn the isolator off.", &["Isolated"], &["Isolator"]),
    ("Lock out", "Hang the padlock on the isolator's hasp.", &["Hasp"], &["Padlock", "Hasp"]),
    (OPTIONAL, "Press Start, to prove that the motor is dead.", &["Start"], &[]),
    (
        "Close the valves/Close the discharge",
        "Close the discharge valve.",
        &["Discharge shut"],
        &["Discharge valve"],
    ),
    (
        "Close the valves/Close the suction",
        "Close the suction valve.",
        &["Suction shut"],
        &["Suction valve"],
    ),
    (
        "Connect the hose",
        "Connect the hose to the drain.",
        &["Hose on"],
        &["Hose/Second plug", "Drain port"],
    ),
    (
        "Drain",
        "Open the drain, and watch the pressure fall to zero.",
        &["Empty"],
        &["Drain valve", "Pressure readout"],
    ),
    (
        "Unbolt",
        "Loosen the six bolts with the wrench, rack them, and take the cover off.",
        &["Cover place"],
        &["Wrench", "Cover"],
    ),
    ("Change the parts/Change the impeller", "Change the impeller.", &["Shaft"], &["New impeller"]),
    ("Change the parts/Change the gasket", "Change the gasket.", &["Gasket seat"], &["New gasket"]),
    ("Refit", "Put the cover back, and run each bolt in by hand.", &["Flange.seated"], &["Cover"]),
    (
        "First pass",
        "Set the torque wrench to 36 N·m with {use}. Tighten each bolt in a star, until it clicks.",
        &["One pass"],
        &["Torque wrench"],
    ),
    ("Second pass", "Do the star again at 72 N·m.", &["Two passes"], &[]),
    ("Third pass", "Do the star again at 120 N·m.", &["Three passes"], &[]),
    ("Close the drain", "Close the drain.", &["Drain shut"], &["Drain valve"]),
    ("Unlock", "Take the padlock off.", &["Unlocked"], &["Padlock"]),
    ("Open the suction", "Open the suction valve.", &["Suction open"], &["Suction valve"]),
    ("Switch on", "Turn the isolator on.", &["Powered"], &["Isolator"]),
    ("Start the pump", "Start the pump.", &["Running"], &["Start"]),
    (
        "Open the discharge",
        "Open the discharge valve.",
        &["Discharge open", "At duty"],
        &["Discharge valve"],
    ),
];

/// Its name, its message, its penalty (100 is grave), and its sources: that which makes it, while, and unless.
const MISTAKES: &[(&str, &str, f32, [&str; 3])] = &[
    (
        "Isolated under load",
        "The isolator was opened with the motor running. Stop it first.",
        10.0,
        ["Isolated", "Was running", ""],
    ),
    ("Run dry", "The pump ran with its suction shut.", 10.0, ["Suction shut", "Running", ""]),
    (
        "Spill",
        "The casing was drained on to the floor. Connect the hose first.",
        15.0,
        ["Draining", "", "Hose on"],
    ),
    (
        "No lockout",
        "The bolts were slack with no padlock on the isolator.",
        30.0,
        ["Flange.slack", "", "Hasp"],
    ),
    (
        "Opened under pressure",
        "The casing was open under pressure.",
        100.0,
        ["Flange.slack", "Under pressure", ""],
    ),
    ("Out of order", "The bolts were not tightened in a star.", 10.0, ["Flange.order", "", ""]),
    ("Pass left out", "A bolt was tightened past the present pass.", 10.0, ["Flange.skip", "", ""]),
    (
        "Overtightened",
        "A bolt was tightened past its range. Stop at the click.",
        15.0,
        ["Flange.over", "", ""],
    ),
];

impl Room<'_, '_> {
    pub(super) fn job(&mut self) -> Result {
        let job = self.draft.pivot(self.root, "Job", [0.0, 2.2, 1.0]);
        self.draft.script(job, |it: &mut Job| {
            (*it.title, *it.language, *it.hint_penalty) = ("Change the impeller of pump P-101".into(), "en".into(), 2.0);
            // Its mistakes say which orders are wrong.
            *it.early_penalty = 0.0;
            *it.brief = "Change the impeller and the gasket of pump P-101, and bring it back into service. The work order is on the wall.".into();
        });
        self.join(&["Help"], "Job")?;
        for (name, count) in [("One pass", 1.0), ("Two passes", 2.0), ("Three passes", 3.0)] {
            self.range(name, "Flange.pass", [count, 3.0])?;
        }
        self.plain::<Not>("Unlocked", &["Hasp"])?;
        self.plain::<Latch>("Has been open", &["Cover place"])?;
        self.plain::<All>("Star is shown", &["Has been open", "Job.guided"])?;
        self.join(&["Star is shown"], "Flange.guide")?;
        STEPS.iter().try_for_each(|step| self.step(job, step))?;
        let finish = self.draft.named(job, "finish", "Finish", [0.0; 3])?;
        self.draft.edit(finish, |it: &mut Finish| *it.text = "P-101 is back in service.".into())?;
        self.join(&["Open the discharge"], "Finish")?;

        let list = self.draft.pivot(self.root, "Mistakes", [0.0, 2.5, 1.0]);
        for &(name, message, penalty, sources) in MISTAKES {
            let (node, is_grave) =
                (self.draft.named(list, "mistake", name, [0.0; 3])?, penalty == 100.0);
            self.draft.edit(node, |it: &mut Mistake| {
                (*it.message, *it.penalty, *it.grave) =
                    (message.into(), if is_grave { 0.0 } else { penalty }, is_grave);
                *it.lasts = true;
            })?;
            for (source, input) in
                sources.into_iter().zip(["made", "while", "unless"]).filter(|it| !it.0.is_empty())
            {
                self.join(&[source], &format!("{name}.{input}"))?;
            }
        }
        Ok(())
    }

    fn step(&mut self, job: Handle<Node>, &(path, text, sources, parts): &Step) -> Result {
        let (group, name) = path.split_once('/').unwrap_or(("Job", path));
        let parent = self.find(group).unwrap_or_else(|_| {
            let node = self.draft.pivot(job, group, [0.0; 3]);
            self.draft.script(node, |_: &mut Group| {});
            node
        });
        let (node, parts) = (
            self.draft.named(parent, "objective", name, [0.0; 3])?,
            parts.iter().map(|part| self.find(part)),
        );
        let parts = parts.collect::<Result<_>>()?;
        self.draft.edit(node, |it: &mut Objective| {
            (*it.text, *it.parts, *it.optional) = (text.into(), parts, name == OPTIONAL)
        })?;
        self.join(sources, name)
    }
}
