//! The examples in `--help` work, and every shell gets its completions.

use crate::Desk;
use constraint_labs_tests::{LABS, stderr, stdout};

const COMMANDS: [&str; 8] =
    ["run", "sweep", "find-dt", "compare", "screenshot", "animate", "scenes", "completions"];

#[test]
fn the_examples_run() {
    for lab in LABS {
        let desk = Desk::new();
        for name in ["coarse", "fine"] {
            assert!(
                desk.run(&format!("{lab} run --duration 0.1 --csv {name}.csv")).status.success()
            );
        }
        for command in COMMANDS {
            let help = stdout(&desk.run(&format!("{lab} {command} --help")));
            let examples = help.lines().skip_while(|line| !line.starts_with("Example")).skip(1);
            let examples: Vec<_> = examples.map(|line| line.split('>').next().unwrap()).collect();
            assert!(!examples.is_empty(), "{lab} {command} has no example");
            for example in examples {
                assert!(example.starts_with(&format!("  {lab} {command} ")), "{example}");
                // Figures are slow to draw in a debug build, and the same in every lab.
                let draws = lab == LABS[0] || !example.contains("--out");
                let shorter = match command {
                    "screenshot" | "animate" => continue, // they need a graphics adapter
                    _ if !draws => continue,
                    "run" | "sweep" => "--duration 0.02",
                    "find-dt" => "--duration 0.02 --max-steps 100",
                    _ => "",
                };
                let output = desk.run(&format!("{example} {shorter}"));
                assert!(output.status.success(), "{example}: {}", stderr(&output));
            }
        }
    }
}

#[test]
fn completions_know_every_command() {
    let desk = Desk::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = stdout(&desk.run(&format!("linkage completions {shell}")));
        for word in COMMANDS.into_iter().chain(["linkage", "integrator"]) {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_command_and_a_flag() {
    let desk = Desk::new();
    desk.save("bead.bash", desk.run("bead completions bash").stdout);
    for (words, wanted) in [("bead sw", "sweep"), ("bead run --int", "--integrator")] {
        let (count, last) = (words.matches(' ').count(), words.rsplit(' ').next().unwrap());
        let script = format!(
            "source bead.bash; COMP_WORDS=({words}); COMP_CWORD={count}; \
             _bead bead {last} ''; echo ${{COMPREPLY[*]}}"
        );
        let mut bash = std::process::Command::new("bash");
        let output = bash.current_dir(desk.path()).args(["-c", &script]).output().unwrap();
        assert_eq!(stdout(&output).trim(), wanted, "{}", stderr(&output));
    }
}
