//! A level for the tests of courses: a job in several languages, which is done by walking forwards.

use crate::{
    Result,
    draft::{Forge, ORIGIN},
    mission::sign,
    sky::add_daylight,
};
use fulcrum_mission::{Finish, Job, Mistake, Objective};
use fulcrum_wiring::Zone;

pub fn write(forge: &mut Forge) -> Result {
    std::fs::create_dir_all("tests/fixtures/course/data/levels")?;
    forge.scene("../tests/fixtures/course/data/levels/first.rgs", |draft, root| {
        draft.prefab(root, "player", [0.0, 0.0, -3.0], 0.0)?;
        draft.prefab(root, "floor", ORIGIN, 0.0)?;
        add_daylight(draft, root)?;
        let text = "关闭阀门并检查压力表的读数。バルブを閉じて、圧力を確認します。\nZavřete šoupátko. Κλείστε τη βαλβίδα.";
        sign(draft, root, [-1.0, 1.6, -1.2], 0.0, ["Задвижка", text, ""])?;
        let job = draft.pivot(root, "Job", ORIGIN);
        draft.script(job, |_: &mut Job| {});
        let (step, mistake) = (draft.prefab(job, "objective", ORIGIN, 0.0)?, draft.prefab(job, "mistake", ORIGIN, 0.0)?);
        draft.edit(step, |it: &mut Objective| *it.text = "请一直向前走，直到越过地面上的那条线为止，然后在原地等待下一步的指示。".into())?;
        draft.edit(mistake, |it: &mut Mistake| *it.message = "Μην πατάτε τη γραμμή.".into())?;
        for (target, z) in [(mistake, -1.0), (step, 1.0)] {
            let zone = draft.prefab(root, "zone", [0.0, 1.0, z], 0.0)?;
            draft.edit(zone, |it: &mut Zone| *it.size = [12.0, 2.0, 1.0].into())?;
            draft.wire((zone, "targets"), (target, ""))?;
        }
        let finish = draft.prefab(job, "finish", ORIGIN, 0.0)?;
        draft.edit(finish, |it: &mut Finish| (*it.delay, *it.next_level) = (0.2, "pump_room".into()))?;
        draft.wire((step, "targets"), (finish, ""))
    })
}
