//! The one list of commands, which the menus, the buttons, the keys and the shortcut sheet all read.

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

pub struct About {
    pub group: &'static str,
    pub label: &'static str,
    pub icon: Icon,
    pub keys: &'static [KeyboardShortcut],
}

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

macro_rules! commands {
    ($($group:literal { $($name:ident $label:literal $icon:ident $($modifiers:ident + $key:ident)*;)* })*) => {
        /// Something that the user can ask the editor to do.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command {
            $($(#[doc = $label] $name,)*)*
        }

        impl Command {
            /// Every command, in the order of the menus.
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];
        }

        const ABOUT: &[About] = &[$($(About {
            group: $group,
            label: $label,
            icon: Icon::$icon,
            keys: &[$(KeyboardShortcut::new($modifiers, Key::$key)),*],
        },)*)*];
    };
}

commands! {
    "File" {
        New "New" FilePlus CTRL + N;
        Open "Open…" FolderOpen CTRL + O;
        AddFile "Add a file as layers…" Download CTRL + I;
        PreviousFile "Previous file in the folder" ArrowLeft NONE + PageUp;
        NextFile "Next file in the folder" ArrowRight NONE + PageDown;
        ImportOptions "Import options…" SlidersHorizontal;
        Save "Save" Save CTRL + S;
        SaveAs "Save as…" Save CTRL_SHIFT + S;
        Export "Export…" Upload CTRL + E;
        Quit "Quit" X CTRL + Q;
    }
    "Edit" {
        Undo "Undo" Undo2 CTRL + Z;
        Redo "Redo" Redo2 CTRL_SHIFT + Z CTRL + Y;
        Cut "Cut layer" Scissors CTRL + X;
        Copy "Copy layer as RON" Copy CTRL + C;
        Paste "Paste layer" ClipboardPaste CTRL + V;
        Delete "Delete" Trash2 NONE + Delete NONE + Backspace;
        SelectAll "Select all points" Scan CTRL + A;
        ToggleCorner "Corner or smooth point" Triangle NONE + C;
        NewStroke "Start a new stroke" Plus NONE + Enter;
        NewSeed "New seed" Dices NONE + R;
    }
    "Layer" {
        AddParticles "Add particles" Sparkles NONE + Num1;
        AddStreak "Add streak" Wind NONE + Num2;
        AddPath "Add path" Spline NONE + Num3;
        AddClip "Add clip…" Film NONE + Num4;
        Duplicate "Duplicate layer" Copy CTRL + D;
        Rename "Rename layer" Pencil NONE + F2;
        Hide "Hide layer" EyeOff NONE + H;
        Solo "Solo layer" Focus NONE + S;
        Raise "Bring forward" ArrowUp CTRL + ArrowUp;
        Lower "Send backward" ArrowDown CTRL + ArrowDown;
        DeleteLayer "Delete layer" Trash2 SHIFT + Delete;
    }
    "Tools" {
        SelectTool "Select" MousePointer2 NONE + V;
        PenTool "Pen" PenTool NONE + P;
        FreehandTool "Freehand" Signature NONE + B;
        CheckpointTool "Checkpoints" Flag NONE + K;
        TraceTool "Try tracing" Pointer NONE + T;
        LeadTool "Lead with the pointer" Hand NONE + D;
    }
    "View" {
        Fit "Fit" Maximize NONE + F;
        ActualSize "Actual size" ZoomIn NONE + Num0;
        Grid "Grid" Grid3x3 NONE + G;
        Snap "Snap to grid" Magnet SHIFT + G;
        Checker "Checker background" LayoutGrid;
        Wireframe "Wireframe" Triangle NONE + W;
        ExportFrame "Export area" Crop NONE + E;
        OnionSkin "Onion skin" Ghost NONE + O;
        SheetView "Clip sheet" Image SHIFT + O;
        Reference "Reference image…" Image;
        LightTheme "Light theme" Sun;
        Shortcuts "Shortcuts" Keyboard NONE + F1;
    }
    "Play" {
        PlayPause "Play or pause" Play NONE + Space;
        Rewind "Go to the start" SkipBack NONE + Home;
        StepBack "Previous frame" StepBack NONE + Comma;
        StepForward "Next frame" StepForward NONE + Period;
        Repeat "Repeat when finished" Repeat NONE + L;
    }
}

impl Command {
    pub(super) fn about(self) -> &'static About {
        &ABOUT[self as usize]
    }

    pub(super) fn groups() -> impl Iterator<Item = &'static [Self]> {
        Self::ALL.chunk_by(|a, b| a.about().group == b.about().group)
    }

    pub(super) fn keys_text(self, ctx: &egui::Context) -> String {
        self.about().keys.first().map(|keys| ctx.format_shortcut(keys)).unwrap_or_default()
    }

    /// Takes this frame's shortcuts out of the input. While text is typed, only file commands are taken.
    pub(super) fn from_keys(ctx: &egui::Context) -> Vec<Self> {
        let (typing, mut pressed) = (ctx.text_edit_focused(), Vec::new());
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let command = match event {
                    egui::Event::Copy => Some(Self::Copy),
                    egui::Event::Cut => Some(Self::Cut),
                    egui::Event::Key { key, pressed: true, modifiers, .. } => {
                        let matches = |keys: &KeyboardShortcut| {
                            keys.logical_key == *key && modifiers.matches_exact(keys.modifiers)
                        };
                        Self::ALL.iter().copied().find(|command| command.about().keys.iter().any(matches))
                    }
                    _ => None,
                };
                let taken = command.filter(|command| !typing || command.about().group == "File");
                pressed.extend(taken);
                taken.is_none()
            });
        });
        pressed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_key() {
        let keys: Vec<_> = ABOUT.iter().flat_map(|about| about.keys).collect();
        for (index, key) in keys.iter().enumerate() {
            assert!(!keys[..index].contains(key), "{key:?}");
        }
    }
}
