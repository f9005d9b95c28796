//! Ctrl-C leaves no temporary file behind.
//!
//! If the handler cannot be set, an interrupt still spoils no output, so the command goes on.

use fvf_files::Output;

/// The process ends by the signal itself, since only then does a shell's loop stop as well.
#[cfg(unix)]
pub(crate) fn clean_up_first() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    _ = std::thread::Builder::new().spawn(|| {
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
        for signal in &mut signals {
            Output::abandon_all(|| _ = emulate_default_handler(signal));
        }
    });
}

#[cfg(windows)]
pub(crate) fn clean_up_first() {
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    _ = ctrlc::set_handler(|| {
        Output::abandon_all(|| std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed()));
    });
}
