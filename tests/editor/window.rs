//! The real program in a real window, driven by xdotool.

use std::path::Path;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use streakline::Effect;
use streakline::preset::Kind;

/// There is one pointer and one keyboard.
static SCREEN: Mutex<()> = Mutex::new(());

fn take_screen() -> MutexGuard<'static, ()> {
    SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Window {
    program: Child,
    id: String,
}

fn xdotool(arguments: &[&str]) -> String {
    let output = Command::new("xdotool").args(arguments).output().expect("xdotool is installed");
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

#[track_caller]
fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl Window {
    fn open(folder: &Path, file: Option<&str>) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_streakline"));
        let program = command
            .args(file)
            .current_dir(folder)
            .env("XDG_DATA_HOME", folder)
            .env_remove("WAYLAND_DISPLAY")
            .spawn()
            .unwrap();
        let search =
            ["search", "--all", "--onlyvisible", "--pid", &program.id().to_string(), "--name", " - Streakline"];
        let id = wait_for("the window", || Some(xdotool(&search)).filter(|id| !id.is_empty()));
        xdotool(&["windowmove", &id, "0", "0", "windowfocus", "--sync", &id]);
        Self { program, id }
    }

    fn act(&self, arguments: &[&str]) {
        xdotool(arguments);
        std::thread::sleep(Duration::from_millis(600));
    }

    fn click(&self, (x, y): (u32, u32)) {
        self.act(&["mousemove", &x.to_string(), &y.to_string()]);
        self.act(&["click", "1"]);
    }

    #[track_caller]
    fn wait_for_title(&self, title: &str) {
        wait_for(title, || (xdotool(&["getwindowname", &self.id]) == format!("{title} - Streakline")).then_some(()));
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.program.kill().unwrap();
        self.program.wait().unwrap();
    }
}

fn empty_preset() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("fx.ron"), "(layers: [])").unwrap();
    folder
}

#[test]
#[ignore = "needs an X display and xdotool"]
fn a_clicked_path_with_a_streak_on_it_saves_and_reopens() {
    let (_screen, folder) = (take_screen(), empty_preset());
    let window = Window::open(folder.path(), Some("fx.ron"));
    window.act(&["key", "p"]);
    [(400, 400), (600, 200), (900, 450)].into_iter().for_each(|place| window.click(place));
    window.act(&["key", "2"]);
    window.wait_for_title("* fx.ron");
    window.act(&["key", "ctrl+s"]);
    window.wait_for_title("fx.ron");
    drop(window);

    let file = folder.path().join("fx.ron");
    let (first_save, effect) = (std::fs::read(&file).unwrap(), Effect::load(&file).unwrap());
    let [path, streak] = &effect.preset().layers[..] else { panic!("{effect:?}") };
    let (Kind::Path(strokes), Kind::Streak(_)) = (&path.kind, &streak.kind) else { panic!("{effect:?}") };
    let points = &strokes.strokes[0].points;
    assert_eq!(
        points.iter().map(|&point| (point - points[0]).round().into()).collect::<Vec<(f32, f32)>>(),
        [(0.0, 0.0), (200.0, -200.0), (500.0, 50.0)]
    );
    assert_eq!(streak.follow.as_ref().unwrap().path, path.name);

    let window = Window::open(folder.path(), Some("fx.ron"));
    window.wait_for_title("fx.ron");
    let written = file.metadata().unwrap().modified().unwrap();
    window.act(&["key", "ctrl+s"]);
    wait_for("the second save", || (file.metadata().unwrap().modified().unwrap() != written).then_some(()));
    assert_eq!(std::fs::read(&file).unwrap(), first_save);
}

#[test]
#[ignore = "needs an X display and xdotool"]
fn work_is_offered_back_after_a_kill() {
    let (_screen, folder) = (take_screen(), empty_preset());
    let window = Window::open(folder.path(), Some("fx.ron"));
    window.act(&["key", "1"]);
    let shelters = || std::fs::read_dir(folder.path().join("streakline/recovery")).into_iter().flatten().flatten();
    wait_for("the autosave", || shelters().find(|shelter| shelter.path().join("effect.ron").exists()));
    drop(window);

    let window = Window::open(folder.path(), None);
    window.act(&["key", "Return"]);
    window.wait_for_title("* fx.ron");
    window.act(&["key", "ctrl+s"]);
    window.wait_for_title("fx.ron");
    assert!(matches!(Effect::load(folder.path().join("fx.ron")).unwrap().preset().layers[0].kind, Kind::Particles(_)));
    wait_for("the autosave to go", || shelters().next().is_none().then_some(()));
}

#[test]
#[ignore = "needs an X display and xdotool"]
fn a_paused_untouched_editor_sleeps() {
    let (_screen, folder) = (take_screen(), empty_preset());
    let window = Window::open(folder.path(), None);
    window.act(&["mousemove", "600", "300", "key", "space"]);
    // The thread that draws is never woken: a count, which a busy machine does not change.
    let wakings = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", window.program.id())).unwrap();
        status.lines().filter(|line| line.contains("ctxt_switches")).collect::<String>()
    };
    wait_for("two seconds of sleep", || {
        let before = wakings();
        std::thread::sleep(Duration::from_secs(2));
        (wakings() == before).then_some(())
    });
}
