//! The mission. Each stage opens from its objective, so a resumed game finds the way clear.

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN, wires},
    industry::TOWER_DECK,
    mission::{reset_post, sign, signpost},
    railway::{MAIN_LINE, SIDING, curve, ground},
    shape::Xyz,
    site::{TOWER, add_site},
};
use fulcrum_flyer::Flyer;
use fulcrum_lever::Lever;
use fulcrum_mission::{Finish, Objective};
use fulcrum_path_follower::{Mode, PathFollower};
use fulcrum_player::Checkpoint;
use fulcrum_protocol::{Wire, prelude::*};
use fulcrum_screw::Panel;
use fulcrum_wiring::{Button, Impact, Speaker, Threshold, Zone};

/// Builds the stages in turn, and lists their objectives.
struct Yard<'a, 'b> {
    draft: &'a mut Draft<'b>,
    root: Handle<Node>,
    mission: Handle<Node>,
}

pub fn write(forge: &mut Forge) -> Result {
    forge.scene("levels/yard.rgs", |draft, root| {
        let mission = draft.pivot(root, "Mission", ORIGIN);
        let player = draft.prefab(root, "player", ORIGIN, 0.0)?;
        let flyer = draft.below::<Flyer>(player)?;
        draft.edit(flyer, |flyer: &mut Flyer| *flyer.allowed = false)?;
        let mut yard = Yard { draft, root, mission };
        yard.gatehouse()?;
        yard.hoist()?;
        yard.railway()?;
        yard.range(player)?;
        yard.tower()?;
        add_site(draft, root)
    })
}

impl Yard<'_, '_> {
    fn objective(
        &mut self,
        name: &str,
        position: Xyz,
        text: &str,
        targets: Vec<Wire>,
    ) -> Result<Handle<Node>> {
        let node = self.draft.prefab(self.mission, "objective", position, 0.0)?;
        self.draft.node(node).set_name(name);
        self.draft.edit(node, |objective: &mut Objective| {
            (*objective.text, *objective.targets) = (text.into(), targets)
        })?;
        Ok(node)
    }

    fn named(
        &mut self,
        parent: Handle<Node>,
        prefab: &str,
        name: &str,
        position: Xyz,
        heading: f32,
    ) -> Result<Handle<Node>> {
        let node = self.draft.prefab(parent, prefab, position, heading)?;
        self.draft.node(node).set_name(name);
        Ok(node)
    }

    /// It is reached by the last objective so far, so no short cut can save a player beyond a shut door.
    fn checkpoint(&mut self, name: &str, position: Xyz) -> Result {
        let node = self.named(self.root, "checkpoint", name, position, 0.0)?;
        self.draft.edit(node, |checkpoint: &mut Checkpoint| *checkpoint.radius = 0.0)?;
        let last = self.draft.node(self.mission).children().last().copied().unwrap_or_default();
        self.draft.edit(last, |objective: &mut Objective| objective.targets.extend(wires(&[node])))
    }

    /// A lever on a pedestal that must be pulled most of the way.
    fn lever(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        [x, y, z]: Xyz,
        objective: Handle<Node>,
    ) -> Result {
        self.draft.prefab(parent, "pedestal", [x, y, z], 0.0)?;
        let lever = self.named(parent, "lever", name, [x, y + 0.9, z], 0.0)?;
        self.draft.edit(lever, |lever: &mut Lever| {
            (*lever.start, *lever.spring, *lever.targets) =
                (-45.0, fulcrum_lever::Spring::ToNearestEnd, wires(&[objective]))
        })
    }

    fn gatehouse(&mut self) -> Result {
        let stage = self.draft.pivot(self.root, "Gatehouse", ORIGIN);
        let door = self.draft.prefab(stage, "door", [0.0, 0.0, 10.0], 0.0)?;
        let lamp = self.draft.prefab(stage, "lamp", [0.0, 2.68, 9.85], 0.0)?;
        let hatch = self.draft.prefab(stage, "hatch", [-3.4, 1.35, 9.55], 0.0)?;
        let power = self.named(stage, "button", "Power", [-3.4, 1.35, 9.76], 0.0)?;
        self.draft.turn(power, [-90.0, 0.0, 0.0]);
        let hum = self.draft.sound(hatch, "motor")?;
        self.draft.scene.graph[hum].set_radius(1.0);
        self.draft.script(hum.to_base(), |speaker: &mut Speaker| {
            (*speaker.loops, *speaker.volume) = (true, 0.3)
        });
        let unbolt = self.objective(
            "Unbolt",
            [-3.4, 1.4, 9.0],
            "The door has no power. Unbolt the hatch beside it with the wrench.",
            Vec::new(),
        )?;
        self.draft.edit(unbolt, |objective: &mut Objective| *objective.saves_progress = false)?;
        let switch_on = self.objective(
            "Switch on",
            [-3.4, 1.4, 9.0],
            "Press the power button behind the hatch.",
            wires(&[door, lamp, hum.to_base()]),
        )?;
        self.draft.edit(hatch, |panel: &mut Panel| *panel.targets = wires(&[unbolt]))?;
        self.draft.edit(power, |button: &mut Button| *button.targets = wires(&[switch_on]))?;

        let tools = self.draft.pivot(stage, "Tools", [-5.2, 0.0, 9.3]);
        self.draft.prefab(tools, "counter", ORIGIN, 0.0)?;
        let wrench = self.draft.prefab(tools, "wrench", [0.5, 0.93, -0.05], 0.0)?;
        self.draft.turn(wrench, [90.0, 0.0, 0.0]);
        self.draft.prefab(tools, "reset", [-0.55, 0.9, 0.05], 0.0)?;
        sign(
            self.draft,
            stage,
            [-5.2, 1.75, 9.8],
            0.0,
            [
                "Four tight bolts",
                "Hold {grab} to pick up the wrench, and look at a bolt to fit it. Move {push} to turn it anticlockwise until the bolt drops out.\nReset brings the wrench back.",
                "Grip the wrench and put its jaw on a bolt. Turn it anticlockwise until the bolt drops out.\nReset brings the wrench back.",
            ],
        )?;
        signpost(
            self.draft,
            stage,
            [1.9, 0.0, 4.0],
            20.0,
            [
                "The Yard",
                "The beacon on the far tower is out. Get there, and light it.\nWalk with {walk}.",
                "",
            ],
        )
    }

    fn hoist(&mut self) -> Result {
        let stage = self.draft.pivot(self.root, "Hoist works", ORIGIN);
        self.checkpoint("Hoist yard", [0.0, 0.0, 13.0])?;
        self.draft.prefab(stage, "hoist", [0.0, 0.0, 35.0], 0.0)?;
        let gate = self.draft.prefab(stage, "gate", [0.0, 0.0, 38.0], 0.0)?;
        let objective = self.objective(
            "Cave in",
            [0.0, 2.0, 37.0],
            "The gate is welded shut. Hoist the weight, and drop it down the chute.",
            wires(&[gate]),
        )?;
        let caved = self.draft.below::<Threshold>(gate)?;
        self.draft.edit(caved, |threshold: &mut Threshold| {
            threshold.targets.extend(wires(&[objective]))
        })?;
        signpost(
            self.draft,
            stage,
            [-4.6, 0.0, 23.9],
            -20.0,
            [
                "Hoist",
                "Hold {grab} on the wheel, and move {push} to wind the weight to the top.\nThen pull the lever to let it go.",
                "Grip the wheel, and wind it clockwise until the weight is at the top.\nThen pull the lever to let it go.",
            ],
        )
    }

    fn path(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        places: &[Vector2<f32>],
    ) -> Result<Handle<Node>> {
        let path = self.named(parent, "path", name, ORIGIN, 0.0)?;
        for (index, &place) in places.iter().enumerate() {
            self.named(
                path,
                "waypoint",
                &format!("Waypoint {}", index + 1),
                ground(place).into(),
                0.0,
            )?;
        }
        Ok(path)
    }

    fn railway(&mut self) -> Result {
        let stage = self.draft.pivot(self.root, "Railway", ORIGIN);
        self.checkpoint("Depot", [0.0, 0.0, 44.0])?;
        let siding = self.path(stage, "Siding", &curve(SIDING, 7.0))?;
        let main_line = self.path(stage, "Main line", &curve(MAIN_LINE, 7.0))?;
        let train = self.draft.pivot(stage, "Train", ORIGIN);
        let cart = self.draft.prefab(train, "rail_cart", [0.0, 0.0, 52.0], 0.0)?;
        let reset = reset_post(self.draft, train, [2.6, 0.0, 50.0], 0.0)?;
        let lamp = self.draft.prefab(stage, "lamp", [-2.6, 0.7, 47.85], 0.0)?;
        // A cart that was sent to the buffers must come back, or it would cross the grass to the main line.
        let targets =
            [wires(&[lamp, reset]), vec![Wire { target: cart, input: "switch".into() }]].concat();
        let points = self.objective(
            "Set the points",
            [-2.6, 1.0, 48.0],
            "Go through the gate, and pull the lever that sets the points.",
            targets,
        )?;
        self.lever(stage, "Points", [-2.6, 0.0, 48.0], points)?;
        signpost(
            self.draft,
            stage,
            [-3.9, 0.0, 48.2],
            -15.0,
            [
                "Points",
                "As they lie, the track ends at the buffers. Pull the lever for the main line.\nThen climb on the cart, and push its throttle.",
                "",
            ],
        )?;
        self.draft.edit(cart, |follower: &mut PathFollower| {
            (*follower.path, *follower.other_path, *follower.mode, *follower.recovers) =
                (siding, main_line, Mode::Once, true);
        })?;
        let ride = self.objective(
            "Ride",
            [40.0, 1.0, 207.0],
            "Ride the cart over the hills to the station.",
            Vec::new(),
        )?;
        let station = self.named(stage, "zone", "Station", [36.0, 2.0, 224.0], 0.0)?;
        self.draft.edit(station, |zone: &mut Zone| {
            (*zone.size, *zone.targets) = (Vector3::new(44.0, 8.0, 40.0), wires(&[ride]))
        })
    }

    fn range(&mut self, player: Handle<Node>) -> Result {
        let stage = self.draft.pivot(self.root, "Range", ORIGIN);
        self.checkpoint("Station yard", [36.0, 0.0, 216.0])?;
        let rack = self.draft.pivot(stage, "Rack", [35.0, 0.0, 222.0]);
        self.draft.prefab(rack, "counter", ORIGIN, 0.0)?;
        for index in 0..5 {
            self.named(
                rack,
                "ball",
                &format!("Ball {}", index + 1),
                [0.6 - 0.22 * index as f32, 0.96, 0.0],
                0.0,
            )?;
        }
        self.draft.prefab(rack, "reset", [-0.6, 0.9, 0.06], 0.0)?;
        signpost(
            self.draft,
            stage,
            [36.9, 0.0, 222.0],
            20.0,
            [
                "Range",
                "Hold {grab} to pick up a ball. Hold {throw} to aim, and let go of it to throw.\nReset brings the balls back.",
                "Grip a ball, swing your arm, and open your hand to throw.\nReset brings the balls back.",
            ],
        )?;
        let path = self.named(stage, "path", "Target's run", [30.0, 0.0, 225.5], 0.0)?;
        for x in [0.0, 10.0] {
            self.draft.prefab(path, "waypoint", [x, 0.0, 0.0], 0.0)?;
        }
        let target = self.draft.prefab(stage, "moving_target", [30.0, 0.0, 225.5], 90.0)?;
        self.draft.edit(target, |follower: &mut PathFollower| {
            (*follower.path, *follower.max_speed, *follower.recovers) = (path, 1.2, true)
        })?;
        let hit = self.objective(
            "Hit the target",
            [35.0, 2.0, 225.0],
            "Earn your wings: hit the moving target with a ball.",
            wires(&[player]),
        )?;
        let face = self.draft.below::<Impact>(target)?;
        self.draft.edit(face, |impact: &mut Impact| *impact.targets = wires(&[hit]))?;
        signpost(
            self.draft,
            stage,
            [32.9, 0.0, 222.0],
            -20.0,
            [
                "Flight",
                "Once the target is hit, press {fly} to fly. {up} climbs, {down} sinks and {sprint} boosts.\nPress {fly} again to land.",
                "Once the target is hit, grip the handle behind your head. Hold the trigger, and move that hand the way you want to go.",
            ],
        )
    }

    fn tower(&mut self) -> Result {
        let deck = [TOWER[0], TOWER[1] + TOWER_DECK, TOWER[2]];
        let stage = self.draft.pivot(self.root, "Tower top", deck);
        let fly =
            self.objective("Fly", deck, "Fly to the top of the red and white tower.", Vec::new())?;
        self.checkpoint("Tower deck", [deck[0], deck[1], deck[2] - 1.5])?;
        let top = self.draft.prefab(stage, "zone", [0.0, 2.5, 0.0], 0.0)?;
        self.draft.edit(top, |zone: &mut Zone| {
            (*zone.size, *zone.targets) = (Vector3::new(10.0, 5.0, 10.0), wires(&[fly]))
        })?;
        let beacon = self.draft.prefab(stage, "lamp", [0.0, 7.6, 3.2], 0.0)?;
        self.draft.turn(beacon, [90.0, 0.0, 0.0]);
        self.draft.node(beacon).set_uniform_scale(22.0);
        let (lamp, finish) = (
            self.draft.prefab(stage, "lamp", [0.0, 2.4, 2.7], 0.0)?,
            self.draft.prefab(self.root, "finish", deck, 0.0)?,
        );
        self.draft.edit(finish, |finish: &mut Finish| {
            *finish.text = "The beacon is lit, and The Yard is open again.".into()
        })?;
        let light = self.objective(
            "Light the beacon",
            deck,
            "Throw the last switch.",
            wires(&[beacon, lamp, finish]),
        )?;
        sign(self.draft, stage, [0.0, 1.8, 2.66], 0.0, ["Beacon", "Pull the lever.", ""])?;
        self.lever(stage, "Last switch", [0.0, 0.0, 1.6], light)
    }
}
