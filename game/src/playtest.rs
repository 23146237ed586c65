//! The `playtest` command.

use std::{io::Write, path::PathBuf, process::ExitCode};

pub(crate) fn run(files: &[PathBuf], is_traced: bool, flush_log: &dyn Fn()) -> ExitCode {
    let mut worst = 0;
    for file in files {
        let outcome = fulcrum_playtest::run(file, crate::assets(), is_traced, crate::add_plugins);
        flush_log();
        worst = worst.max(match outcome {
            Ok(outcome) => {
                let (held, all) =
                    (outcome.expectations - outcome.failures.len(), outcome.expectations);
                let summary = format!("{}: {held} of {all} expectations held", file.display());
                let report = outcome.failures.iter().chain([&summary]);
                // A trace has standard output to itself. A reader may stop early, as `head` does.
                let mut out = std::io::stdout().lock();
                let _ = outcome.trace.iter().try_for_each(|line| writeln!(out, "{line}"));
                report.for_each(|line| {
                    drop(if is_traced {
                        writeln!(std::io::stderr(), "{line}")
                    } else {
                        writeln!(out, "{line}")
                    })
                });
                u8::from(held < all)
            }
            Err(bad_file) => {
                eprintln!("{bad_file}");
                2
            }
        });
    }
    worst.into()
}
