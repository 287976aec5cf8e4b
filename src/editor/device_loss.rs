//! Notices when the GPU device is lost, after which the window cannot draw.

use std::sync::{Arc, OnceLock};

use eframe::egui;
use eframe::egui_wgpu::RenderState;

/// Shared by the device's callback, the editor and the code that opened the window.
#[derive(Clone, Debug, Default)]
pub struct DeviceLoss {
    cause: Arc<OnceLock<String>>,
    report: Arc<OnceLock<String>>,
}

impl DeviceLoss {
    pub(super) fn watch(&self, state: &RenderState, ctx: &egui::Context) {
        let (cause, ctx) = (self.cause.clone(), ctx.clone());
        state.device.set_device_lost_callback(move |reason, message| {
            _ = cause.set(if message.is_empty() { format!("{reason:?}") } else { message });
            ctx.request_repaint();
        });
    }

    /// Whether the device has been lost.
    pub(super) fn has_happened(&self) -> bool {
        self.cause.get().is_some()
    }

    /// Records what became of the user's work.
    pub(super) fn set_outcome(&self, outcome: &str) {
        self.cause.get().inspect(|cause| {
            _ = self.report.set(format!("the GPU device was lost ({cause}), so the editor has closed. {outcome}"))
        });
    }

    /// What to tell the user, once the editor has dealt with the loss.
    pub fn report(&self) -> Option<&str> {
        self.report.get().map(String::as_str)
    }
}
