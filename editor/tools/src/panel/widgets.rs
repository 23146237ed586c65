//! The widgets of the Fulcrum window.

use crate::{connections::Connection, wiring::Prompt};
use fulcrum_check::{Problem, Severity};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::uuid::Uuid,
    gui::{
        BuildContext, HorizontalAlignment, Orientation, Thickness, UiNode, UserInterface,
        VerticalAlignment,
        brush::Brush,
        button::{ButtonBuilder, ButtonMessage},
        dock::DockingManagerMessage,
        formatted_text::WrapMode,
        grid::{Column, GridBuilder, Row},
        menu::MenuItemMessage,
        message::{MessageDirection, UiMessage},
        scroll_bar::{ScrollBarBuilder, ScrollBarMessage},
        scroll_viewer::ScrollViewerBuilder,
        stack_panel::StackPanelBuilder,
        text::{TextBuilder, TextMessage},
        utils::make_simple_tooltip,
        widget::{WidgetBuilder, WidgetMessage},
        window::{WindowAlignment, WindowBuilder, WindowMessage, WindowTitle},
        wrap_panel::WrapPanelBuilder,
    },
};
use fyroxed_base::{Editor, menu::create_menu_item};

/// More rows than this would slow the editor, and help nobody.
const MOST_ROWS: usize = 100;

#[derive(Clone)]
pub enum Request {
    Wire,
    Waypoints,
    Part,
    Remove(Connection),
    Answer(String),
    Preview(f32),
    Show(Handle<Node>),
}

#[derive(Default)]
pub struct Widgets {
    window: Handle<UiNode>,
    menu_item: Handle<UiNode>,
    /// The wire button, the waypoint button, the slider and the part button.
    tools: [Handle<UiNode>; 4],
    prompt: Handle<UiNode>,
    answer_row: Handle<UiNode>,
    heading: Handle<UiNode>,
    problem_list: Handle<UiNode>,
    wire_list: Handle<UiNode>,
    /// The two buttons of each wire.
    wire_buttons: Vec<(Handle<UiNode>, Request)>,
    wires: Vec<Connection>,
    answers: Vec<(Handle<UiNode>, Request)>,
    rows: Vec<(Handle<UiNode>, Request)>,
    shown: Option<(Prompt, [bool; 4])>,
    listed: Option<Vec<Problem>>,
    has_opened: bool,
}

fn spaced() -> WidgetBuilder {
    WidgetBuilder::new().with_margin(Thickness::uniform(2.0))
}

fn text(widget: WidgetBuilder, words: &str, context: &mut BuildContext) -> Handle<UiNode> {
    TextBuilder::new(widget).with_text(words).with_wrap(WrapMode::Word).build(context).to_base()
}

fn button(widget: WidgetBuilder, words: &str, context: &mut BuildContext) -> Handle<UiNode> {
    let width = 20.0 + 7.0 * words.chars().count() as f32;
    ButtonBuilder::new(widget.with_width(width).with_height(24.0))
        .with_text(words)
        .build(context)
        .to_base()
}

/// Puts `new` in place of `old` below `parent`.
fn replace(
    ui: &UserInterface,
    parent: Handle<UiNode>,
    old: &mut Vec<(Handle<UiNode>, Request)>,
    new: Vec<(Handle<UiNode>, Request)>,
) {
    old.iter().for_each(|&(widget, _)| ui.send(widget, WidgetMessage::Remove));
    new.iter().for_each(|&(widget, _)| ui.send(widget, WidgetMessage::LinkWith(parent)));
    *old = new;
}

impl Widgets {
    pub fn build(editor: &mut Editor) -> Self {
        let ui = editor.engine.user_interfaces.first_mut();
        let context = &mut ui.build_ctx();
        let mut tipped = |column, tip| {
            spaced().on_column(column).with_tooltip(make_simple_tooltip(context, tip))
        };
        let (wire, waypoints, part, slider) = (
            tipped(0, "Click a source and then a target, in the view or in the World Viewer."),
            tipped(1, "Select a path, and then click the ground to lead it on."),
            tipped(
                2,
                "Click one part of a model to select it, and then choose from Create > Fulcrum > Make the selection.",
            ),
            tipped(
                4,
                "Select a lever, a slider or a screw, and drag this to move it and all that is wired to it.",
            ),
        );
        let slider = ScrollBarBuilder::new(slider.with_name("Preview slider"))
            .with_min(0.0)
            .with_max(1.0)
            .with_step(0.1);
        let tools = [
            button(wire, "Wire", context),
            button(waypoints, "Waypoints", context),
            slider.build(context).to_base(),
            button(part, "Pick a part", context),
        ];
        let label = TextBuilder::new(
            spaced().on_column(3).with_vertical_alignment(VerticalAlignment::Center),
        )
        .with_vertical_text_alignment(VerticalAlignment::Center)
        .with_text("Preview");
        let toolbar = GridBuilder::new(
            WidgetBuilder::new().with_children(tools).with_child(label.build(context)),
        )
        .add_row(Row::strict(28.0))
        .add_columns(vec![
            Column::auto(),
            Column::auto(),
            Column::auto(),
            Column::auto(),
            Column::stretch(),
        ])
        .build(context);
        let prompt = text(spaced().on_row(1), "", context);
        let answer_row = WrapPanelBuilder::new(WidgetBuilder::new().on_row(2))
            .with_orientation(Orientation::Horizontal)
            .build(context)
            .to_base();
        let heading = text(spaced(), "", context);
        let problem_list = StackPanelBuilder::new(WidgetBuilder::new()).build(context).to_base();
        let wire_list = WrapPanelBuilder::new(WidgetBuilder::new())
            .with_orientation(Orientation::Horizontal)
            .build(context)
            .to_base();
        let lists = WidgetBuilder::new().with_children([wire_list, heading, problem_list]);
        let scroller = ScrollViewerBuilder::new(WidgetBuilder::new().on_row(3))
            .with_content(StackPanelBuilder::new(lists).build(context))
            .with_horizontal_scroll_allowed(false);
        let content = WidgetBuilder::new()
            .with_child(toolbar)
            .with_children([prompt, answer_row])
            .with_child(scroller.build(context));
        let content = GridBuilder::new(content)
            .add_rows(vec![Row::auto(), Row::auto(), Row::auto(), Row::stretch()])
            .add_column(Column::stretch())
            .build(context);
        let window = WindowBuilder::new(
            WidgetBuilder::new().with_name("Fulcrum tools").with_width(540.0).with_height(208.0),
        )
        .with_title(WindowTitle::text("Fulcrum tools"))
        .with_tab_label("Fulcrum")
        .with_content(content)
        .open(false)
        .build(context);
        let menu_item =
            create_menu_item("Fulcrum tools and problems", Uuid::new_v4(), Vec::new(), context);
        ui.send(editor.menu.utils_menu.menu, MenuItemMessage::AddItem(menu_item));
        ui.send(editor.docking_manager, DockingManagerMessage::AddFloatingWindow(window));
        let (window, menu_item) = (window.to_base(), menu_item.to_base());
        Self {
            window,
            menu_item,
            tools,
            prompt,
            answer_row,
            heading,
            problem_list,
            wire_list,
            ..Self::default()
        }
    }

    /// Over the editor's log and audio panel, which a level designer needs least.
    fn open(&self, editor: &Editor) {
        let alignment = WindowAlignment::Relative {
            relative_to: editor.root_grid.to_base(),
            horizontal_alignment: HorizontalAlignment::Right,
            vertical_alignment: VerticalAlignment::Bottom,
            margin: Thickness::uniform(2.0),
        };
        editor.engine.user_interfaces.first().send(
            self.window,
            WindowMessage::Open { alignment, modal: false, focus_content: false },
        );
    }

    pub fn request(&self, message: &UiMessage, editor: &Editor) -> Option<Request> {
        let source = message.destination();
        if let Some(MenuItemMessage::Click) = message.data().filter(|_| source == self.menu_item) {
            self.open(editor);
        } else if let Some(&ScrollBarMessage::Value(share)) = message.data() {
            let is_dragged = source == self.tools[2]
                && message.direction() == MessageDirection::FromWidget
                && message.flags == 0;
            return is_dragged.then_some(Request::Preview(share));
        } else if let Some(ButtonMessage::Click) = message.data() {
            let tools = [
                (self.tools[0], Request::Wire),
                (self.tools[1], Request::Waypoints),
                (self.tools[3], Request::Part),
            ];
            let mut buttons =
                tools.iter().chain(&self.answers).chain(&self.rows).chain(&self.wire_buttons);
            return buttons
                .find(|(button, _)| *button == source)
                .map(|(_, request)| request.clone());
        }
        None
    }

    pub fn is_on_slider(&self, message: &UiMessage, editor: &Editor) -> bool {
        editor.engine.user_interfaces.first().is_node_child_of(message.destination(), self.tools[2])
    }

    pub fn reset_slider(&self, editor: &Editor) {
        editor.engine.user_interfaces.first().send_with_flags(
            self.tools[2],
            1,
            ScrollBarMessage::Value(0.0),
        );
    }

    pub fn update(&mut self, editor: &mut Editor, prompt: Prompt, usable: [bool; 4]) {
        // The editor's own windows have their places once a level is open.
        if usable[0] && !std::mem::replace(&mut self.has_opened, true) {
            self.open(editor);
        }
        let state = Some((prompt, usable));
        let Some(((words, answers), _)) = state.as_ref().filter(|_| state != self.shown) else {
            return;
        };
        let ui = editor.engine.user_interfaces.first_mut();
        ui.send(self.prompt, TextMessage::Text(words.clone()));
        self.tools
            .iter()
            .zip(usable)
            .for_each(|(&tool, is_usable)| ui.send(tool, WidgetMessage::Enabled(is_usable)));
        let answer = |choice: &String| {
            (
                button(spaced(), &choice.replace('_', " "), &mut ui.build_ctx()),
                Request::Answer(choice.clone()),
            )
        };
        let buttons = answers.iter().map(answer).collect();
        replace(ui, self.answer_row, &mut self.answers, buttons);
        self.shown = state;
    }

    pub fn list_wires(&mut self, editor: &mut Editor, wires: Vec<Connection>) {
        if self.wires == wires {
            return;
        }
        let ui = editor.engine.user_interfaces.first_mut();
        let row = |wire: &Connection| {
            let context = &mut ui.build_ctx();
            let words = text(
                spaced().with_foreground(Brush::solid(120, 255, 150).into()),
                &wire.text,
                context,
            );
            let tip = make_simple_tooltip(context, "Selects the node at the other end.");
            let show = ButtonBuilder::new(spaced().with_width(430.0).with_tooltip(tip))
                .with_content(words);
            [
                (show.build(context).to_base(), Request::Show(wire.other)),
                (button(spaced(), "Remove", context), Request::Remove(wire.clone())),
            ]
        };
        let buttons = wires.iter().take(MOST_ROWS).flat_map(row).collect();
        replace(ui, self.wire_list, &mut self.wire_buttons, buttons);
        self.wires = wires;
    }

    pub fn list(&mut self, editor: &mut Editor, problems: Vec<Problem>) {
        if self.listed.as_ref() == Some(&problems) {
            return;
        }
        let ui = editor.engine.user_interfaces.first_mut();
        let heading = match problems.len() {
            0 => "Problems: none".into(),
            count => format!("Problems: {count}. Click one to select its node."),
        };
        ui.send(self.heading, TextMessage::Text(heading));
        let row = |problem: &Problem| {
            let ink = if problem.severity == Severity::Error {
                Brush::solid(255, 150, 140)
            } else {
                Brush::solid(255, 220, 120)
            };
            let words = text(
                spaced().with_foreground(ink.into()),
                &problem.to_string(),
                &mut ui.build_ctx(),
            );
            (
                ButtonBuilder::new(spaced())
                    .with_content(words)
                    .build(&mut ui.build_ctx())
                    .to_base(),
                Request::Show(problem.node),
            )
        };
        let rows = problems.iter().take(MOST_ROWS).map(row).collect();
        replace(ui, self.problem_list, &mut self.rows, rows);
        self.listed = Some(problems);
    }
}
