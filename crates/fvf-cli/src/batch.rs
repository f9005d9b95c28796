//! `fvf convert` for many files at once.

use std::fs;
use std::path::{Path, PathBuf};

use fvf_files::OutputFormat;
use fvf_files::batch::{Batch, Job, Select};
use rayon::prelude::*;

use crate::console;
use crate::failure::{Failure, Result};
use crate::output_args::Conversion;
use crate::progress::Progress;

/// Converts every file that `inputs` stand for into `folder`, going on past those that fail.
pub(crate) fn run(conversion: &Conversion<'_>, inputs: &[PathBuf], folder: &Path) -> Result {
    let select = if conversion.reader.recipe.is_some() { Select::All } else { Select::Models };
    let Batch { jobs, errors } = Batch::new(inputs, select, folder, conversion.format);
    let unlisted = errors.len();
    errors.into_iter().for_each(|error| _ = Failure::from(error).report());
    if jobs.is_empty() {
        return Err(Failure::new("there is no model to convert").with_help(
            "name recipes one by one; files of no known format need --layout or --recipe",
        ));
    }
    create_folder(folder)?;

    let progress = Progress::counting(jobs.len(), "files");
    let fails = |job: &&Job| {
        let result = convert(conversion, job);
        progress.advance(1);
        progress.above(|| match result {
            Ok(notes) => {
                let name = job.input.display();
                notes.iter().for_each(|note| console::note(format_args!("{name}: {note}")));
                false
            }
            Err(failure) => {
                failure.report();
                true
            }
        })
    };
    let failed: Vec<_> = if conversion.format == OutputFormat::X {
        // Their textures compete for names in the folder, and the first model must always win.
        jobs.iter().filter(fails).collect()
    } else {
        // One file to a task, since their sizes differ a thousandfold.
        jobs.par_iter().with_max_len(1).filter(fails).collect()
    };
    drop(progress);

    let (done, all) = (jobs.len() - failed.len(), jobs.len());
    console::tell(format_args!("converted {done} of {all} files into {}", folder.display()));
    failed.iter().for_each(|job| console::tell(format_args!("failed: {}", job.input.display())));
    if failed.is_empty() && unlisted == 0 { Ok(()) } else { Err(Failure::Reported) }
}

fn convert(conversion: &Conversion<'_>, Job { input, output }: &Job) -> Result<Vec<String>> {
    output.parent().map(create_folder).transpose()?;
    let mut notes = conversion.run(
        input,
        output,
        conversion.supplies().then_some(&|scene| conversion.supply(scene)),
        &|_| (),
    )?;
    if output.file_stem() != input.file_stem() {
        notes.push(format!("written as {}, since its name is taken", output.display()));
    }
    Ok(notes)
}

fn create_folder(folder: &Path) -> Result {
    fs::create_dir_all(folder).map_err(|error| {
        Failure::new(format!("cannot create the folder {}: {error}", folder.display()))
    })
}
