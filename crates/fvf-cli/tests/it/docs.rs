//! The commands that the manual shows.
//!
//! Each page runs from top to bottom in a folder that holds a copy of `samples/`. In an `sh` block
//! every `fvf` command must succeed. In a `console` block it must print the lines that follow it,
//! where a line may end in `...` to leave something out. An `sh no-run` block is skipped.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, in_workspace};

/// A command's arguments as a shell would get them, and the output that the page shows.
struct Example {
    arguments: String,
    output: Vec<String>,
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(in_workspace(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let docs = files("docs").filter(|path| path.extension().is_some_and(|it| it == "md"));
    docs.chain(["README.md", "ARCHITECTURE.md"].map(in_workspace))
}

fn examples(page: &str) -> Vec<Example> {
    let example = |text: &str| {
        let mut lines = text.lines();
        let command = lines.next()?;
        let arguments = (command.strip_prefix("fvf "))
            .or_else(|| command.strip_prefix("cargo run --release -- "))?;
        Some(Example { arguments: arguments.into(), output: lines.map(String::from).collect() })
    };
    let mut found = Vec::new();
    for block in page.replace("\\\n", "").split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", body) => found.extend(body.lines().filter_map(example)),
            ("console", body) => {
                found.extend(format!("\n{body}").split("\n$ ").filter_map(example));
            }
            _ => {}
        }
    }
    found
}

fn run(page: &Path, folder: &Folder, Example { arguments, output }: &Example) {
    let script = format!("exec 2>&1; NO_COLOR=1 \"$0\" {arguments}");
    let result = folder.shell(&script).output().unwrap();
    let printed = String::from_utf8_lossy(&result.stdout);
    let context = format!("{}: fvf {arguments}\n{printed}", page.display());
    assert!(result.status.success() || !output.is_empty(), "{context}");

    let mut lines = printed.lines().map(str::trim);
    for shown in output.iter().map(|line| line.trim()) {
        let is_shown = |line: &str| match shown.strip_suffix("...") {
            Some(start) => line.starts_with(start),
            None => line == shown,
        };
        assert!(lines.any(is_shown), "no `{shown}` from {context}");
    }
}

#[test]
fn every_command_runs_and_prints_what_its_page_shows() {
    let mut count = 0;
    for page in pages() {
        let folder = Folder::new();
        for sample in files("samples").filter(|path| path.is_file()) {
            let name = format!("samples/{}", sample.file_name().unwrap().display());
            folder.write(&name, fs::read(sample).unwrap());
        }
        let examples = examples(&fs::read_to_string(&page).unwrap());
        examples.iter().for_each(|example| run(&page, &folder, example));
        count += examples.len();
    }
    assert!(count > 40, "only {count} commands were found");
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let starts = text.split("](").skip(1).chain(text.split("src=\"").skip(1));
        let targets = starts.filter_map(|rest| rest.split([')', '#', '"']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            let path = page.parent().unwrap().join(target);
            assert!(path.exists(), "{} links to {target}", page.display());
        }
    }
}
