//! What every command shares: help, completions and exit statuses.

use crate::support::Folder;

#[test]
fn every_help_has_examples() {
    let folder = Folder::new();
    let (help, _) = folder.run(&["--help"], 0);
    let list = help.split_once("Commands:\n").unwrap().1.split_once("\n\n").unwrap().0;
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for name in names.filter(|&name| !name.is_empty() && name != "help") {
        let (help, _) = folder.run(&[name, "--help"], 0);
        assert!(help.contains(&format!("Examples:\n  fvf {name} ")), "{help}");
    }
}

#[test]
fn wrong_usage_has_status_2() {
    for args in [&[][..], &["explode"], &["completions", "bash", "--threads", "0"]] {
        let (out, err) = Folder::new().run(args, 2);
        assert_eq!(out, "");
        assert!(err.contains("--help"), "{err}");
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Folder::new().run(&["completions", shell], 0).0.contains("threads"));
    }
}
