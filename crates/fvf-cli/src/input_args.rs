//! The options that say how to read a FILE.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use fvf::draw::{IndexType, Primitive};
use fvf_files::raw::{RawIndices, RawMesh, RawStream, Recipe, Word, parse_integer};
use fvf_files::scene::Handedness;
use fvf_files::{Input, InputFormat};

use crate::failure::{Failure, Result};
use crate::layout_arg::LayoutArg;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct InputArgs {
    /// Read FILE by a recipe, which can give several streams and meshes
    #[arg(long, value_name = "FILE.toml", conflicts_with = "RawArgs")]
    pub(crate) recipe: Option<PathBuf>,

    /// The data is right-handed, as in XNA or OpenGL, so do not mirror it
    #[arg(long)]
    right_handed: bool,

    /// An .sdkmesh_anim file for the model. Give it once for each clip [default: the one that has
    /// the model's name]
    #[arg(long, value_name = "FILE")]
    animation: Vec<PathBuf>,

    /// The rate of animation in a .x input and in a .x output [default: what the input states or its
    /// keys suggest, or else 4800]
    #[arg(long, value_name = "N", value_parser = rate)]
    ticks_per_second: Option<f64>,
    #[command(flatten)]
    raw: RawArgs,
}

/// Each is `None` unless the user gave it.
#[derive(clap::Args)]
#[command(next_help_heading = "Raw input (numbers are decimal or 0x hexadecimal)")]
pub(crate) struct RawArgs {
    /// What a vertex is: an FVF code or flags, an element list, pasted C, or @file
    #[arg(long)]
    pub(crate) layout: Option<LayoutArg>,

    /// Where the first vertex starts [default: 0]
    #[arg(long, value_name = "BYTES", value_parser = integer::<usize>)]
    pub(crate) offset: Option<usize>,

    /// From one vertex to the next [default: the layout's size]
    #[arg(long, value_name = "BYTES", value_parser = integer::<usize>)]
    pub(crate) stride: Option<usize>,

    /// How many vertices [default: all that fit]
    #[arg(long, value_name = "N", value_parser = integer::<usize>)]
    pub(crate) count: Option<usize>,

    /// The file with the indices [default: FILE, once any index option is given]
    #[arg(long, value_name = "FILE")]
    pub(crate) indices: Option<PathBuf>,

    /// Where the first index starts [default: 0]
    #[arg(long, value_name = "BYTES", value_parser = integer::<usize>)]
    pub(crate) index_offset: Option<usize>,

    /// How many indices [default: all that fit]
    #[arg(long, value_name = "N", value_parser = integer::<usize>)]
    pub(crate) index_count: Option<usize>,

    /// The width of an index [default: u16]
    #[arg(long, value_name = "TYPE", ignore_case = true, value_parser = word::<IndexType>())]
    pub(crate) index_type: Option<IndexType>,

    /// What is added to each index [default: 0]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = integer::<i32>)]
    pub(crate) base_vertex: Option<i32>,

    /// How the vertices join up [default: triangles]
    #[arg(long, value_name = "KIND", ignore_case = true, value_parser = word::<Primitive>())]
    pub(crate) primitive: Option<Primitive>,
}

fn integer<T: TryFrom<i128>>(text: &str) -> std::result::Result<T, &'static str> {
    parse_integer(text).ok_or("expected a whole number in range, such as 1024 or 0x400")
}

fn rate(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|rate: &f64| rate.is_normal() && *rate > 0.0)
        .ok_or("expected a number above 0")
}

pub(crate) fn folder(text: &str) -> std::result::Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

pub(crate) fn word<T: Word + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::WORDS.iter().map(|&(word, _)| word))
        .map(|word| T::from_word(&word).expect("one of the words"))
}

impl RawArgs {
    /// The indices, if any index option is given.
    pub(crate) fn indices(&self) -> Option<RawIndices> {
        let is_given = self.indices.is_some()
            || self.index_offset.or(self.index_count).is_some()
            || self.index_type.is_some()
            || self.base_vertex.is_some();
        is_given.then(|| RawIndices {
            file: self.indices.clone(),
            offset: self.index_offset.unwrap_or_default(),
            count: self.index_count,
            ty: self.index_type.unwrap_or_default(),
            base_vertex: self.base_vertex.unwrap_or_default(),
        })
    }

    fn mesh(&self) -> Result<Option<RawMesh>> {
        let Self { offset, stride, count, primitive, .. } = *self;
        let indices = self.indices();
        let Some(layout) = &self.layout else {
            if offset.or(stride).or(count).is_some() || indices.is_some() || primitive.is_some() {
                return Err(Failure::Usage("the raw input options need --layout".into()));
            }
            return Ok(None);
        };
        Ok(Some(RawMesh {
            streams: vec![RawStream { file: None, offset: offset.unwrap_or_default(), stride }],
            count,
            primitive: primitive.unwrap_or_default(),
            indices,
            ..RawMesh::new(layout.parse()?)
        }))
    }
}

impl InputArgs {
    /// The files that the options name, which no output may replace.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let layout = self.raw.layout.as_ref().and_then(LayoutArg::file).map(PathBuf::from);
        self.recipe.iter().chain(&self.animation).cloned().chain(layout).collect()
    }
    /// Parses the layout or the recipe, once for any number of files.
    pub(crate) fn reader(&self) -> Result<Reader> {
        let recipe = match &self.recipe {
            Some(path) => Some(Recipe::open(path)?),
            None => self.raw.mesh()?.map(Recipe::from),
        };
        let Self { right_handed, ticks_per_second, .. } = *self;
        let animations = self.animation.clone();
        Ok(Reader { recipe, are_patches: false, right_handed, ticks_per_second, animations })
    }
}

/// Reads files as the options say.
pub(crate) struct Reader {
    pub(crate) recipe: Option<Recipe>,
    /// Whether raw indices name control points, whatever primitive the recipe has.
    pub(crate) are_patches: bool,
    right_handed: bool,
    ticks_per_second: Option<f64>,
    animations: Vec<PathBuf>,
}

impl Reader {
    pub(crate) fn open(&self, path: &Path) -> Result<Input> {
        let adapt = |recipe: Recipe| if self.are_patches { recipe.into_points() } else { recipe };
        let mut input = match &self.recipe {
            Some(recipe) => Input::with_recipe(path, adapt(recipe.clone()))?,
            None if InputFormat::of(path) == Some(InputFormat::Recipe) => {
                Input::of_recipe(path, adapt(Recipe::open(path)?))?
            }
            None => Input::open(path)?,
        };
        if self.right_handed {
            input = input.with_handedness(Handedness::Right);
        }
        if let Some(rate) = self.ticks_per_second {
            input = input.with_ticks_per_second(rate);
        }
        Ok(if self.animations.is_empty() {
            input
        } else {
            input.with_animations(self.animations.clone())
        })
    }
}
