//! Animations and pictures: from the command line, and from the real window.

use crate::desk::*;
use constraint_labs_tests::{PENDULUM, lab, stderr};
use std::path::Path;
use std::process::{Command, Stdio};

/// A particle that crosses the view at a steady speed.
const STEADY: &str = "world.gravity = [0, 0, 0]\nparticle = [{ velocity = [1, 0, 0] }]\nrun = { dt = 0.01, duration = 1 }";

fn animate(folder: &Path, flags: &str) -> Command {
    std::fs::write(folder.join("steady.toml"), STEADY).unwrap();
    let mut command = lab("springs");
    command
        .current_dir(folder)
        .env_remove("DISPLAY")
        .args(["animate", "steady.toml"])
        .args(flags.split(' '));
    command
}

#[track_caller]
fn succeed(mut command: Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
}

/// Each frame's delay in hundredths of a second, and its pixels.
fn play(gif: &[u8]) -> Vec<(u16, Vec<Rgb>)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut shown, frames) = (Vec::new(), options.read_info(gif).unwrap().into_iter());
    let paint = |frame: gif::Frame| {
        shown.resize(frame.buffer.len() / 4, [0; 3]);
        for (pixel, &[r, g, b, alpha]) in shown.iter_mut().zip(frame.buffer.as_chunks().0) {
            *pixel = if alpha > 0 { [r, g, b] } else { *pixel };
        }
        (frame.delay, shown.clone())
    };
    frames.map(Result::unwrap).map(paint).collect()
}

fn pixels_of(png: &[u8]) -> Vec<Rgb> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

/// The mean column of the orange pixels, below the corner where the x axis has that colour too.
fn across(pixels: &[Rgb], width: usize) -> f64 {
    let columns: Vec<usize> =
        (100 * width..pixels.len()).filter(|&i| orange(pixels[i])).map(|i| i % width).collect();
    columns.iter().sum::<usize>() as f64 / columns.len() as f64
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_gif_and_numbered_frames_show_the_same_at_a_fixed_rate_of_simulated_time() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    succeed(animate(folder.path(), "--size 400x240 --view-only --fps 12 --out frames"));
    for out in ["frames", "a.gif", "a.gif"] {
        succeed(animate(
            folder.path(),
            &format!("--size 400x240 --view-only --fps 3 --speed 0.3 --out {out}"),
        ));
    }
    let frames = play(&read("a.gif"));
    assert_eq!(
        frames.iter().map(|frame| frame.0).collect::<Vec<_>>(),
        [33, 33, 34, 33, 33, 34, 33, 33, 34, 33]
    );
    assert_eq!(
        folder.path().join("frames").read_dir().unwrap().count(),
        10,
        "the two extra are gone"
    );
    let places: Vec<f64> = frames.iter().map(|frame| across(&frame.1, 400)).collect();
    let stride = (places[9] - places[0]) / 9.0;
    assert!(
        stride > 5.0 && places.windows(2).all(|two| (two[1] - two[0] - stride).abs() < 1.0),
        "{places:?}"
    );
    let exact = pixels_of(&read("frames/frame-00009.png"));
    assert!(
        exact
            .as_flattened()
            .iter()
            .zip(frames[9].1.as_flattened())
            .all(|(a, b)| a.abs_diff(*b) <= 9)
    );

    succeed(animate(folder.path(), "--size 640x360 --fps 2 --out plots"));
    let beside = pixels_of(&read("plots/frame-00001.png"));
    assert!(
        (0..beside.len()).filter(|&i| i % 640 > 400 && blue(beside[i])).count() > 40,
        "the plots' curves"
    );
}

#[test]
#[ignore = "needs a Vulkan driver and ffmpeg"]
fn a_video_is_made_by_ffmpeg_or_refused_without_it() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        succeed(animate(folder.path(), "--size 321x241 --fps 6 --out=-a:b.mp4"));
    }
    let mut probe = Command::new("ffprobe");
    probe.args("-v error -show_entries stream=width,duration,nb_frames -of csv=p=0".split(' '));
    let found = probe.arg(folder.path().join("-a:b.mp4")).output().unwrap().stdout;
    assert_eq!(String::from_utf8(found).unwrap().trim(), "320,1.000000,6");
    let refused = animate(folder.path(), "--out b.mp4").env("PATH", "").output().unwrap();
    assert!(refused.status.code() == Some(2) && stderr(&refused).contains("install ffmpeg"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2, "no draft is left");
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn six_hundred_frames_need_no_more_memory_than_sixty() {
    let folder = tempfile::tempdir().unwrap();
    let mut command =
        animate(folder.path(), "--size 400x240 --view-only --fps 50 --speed 0.08 --out frames");
    let mut lab = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut peak_at = |frame: u32| -> u64 {
        while !folder.path().join(format!("frames/frame-{frame:05}.png")).exists() {
            assert!(lab.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let status = std::fs::read_to_string(format!("/proc/{}/status", lab.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    };
    let (early, late) = (peak_at(60), peak_at(600));
    let _ = (lab.kill(), lab.wait());
    // Keeping them would take 155,000 kB.
    assert!(late < early + 5_000, "{early} kB, then {late} kB");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_window_records_its_run_and_a_picture_and_is_left_as_it_was() {
    let mut desk = Desk::open("linkage", Some(&PENDULUM.replace("= 0.1", "= 0.2")));
    desk.keys("space r");
    // The line that says "Saved" takes room from the view, so it must be there both times.
    let picture = pixels_of(&desk.write("ctrl+i", "view.png"));
    desk.xdo("sleep 1");
    let bob = |desk: &Desk| desk.find([256, 110, 880, 500], orange);
    let before = bob(&desk);
    assert!(before.len() > 50);
    let frames = play(&desk.write("ctrl+g", "swing.gif"));
    assert!(frames.len() == 5 && frames[0].1.len() == 960 * 540 && frames[0].1 != frames[4].1);
    desk.xdo("sleep 1");
    desk.wait_for("the view as it was", |desk| bob(desk) == before);
    assert!(
        picture.len() == 1600 * 1000
            && picture.iter().filter(|&&pixel| orange(pixel)).count() > before.len()
    );
}
