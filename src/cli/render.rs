use std::path::{Path, PathBuf};

use clap::Args;
use image::{ImageFormat, ImageReader};

use super::arguments::{self, Overwrite, Variation};
use super::{open, print_notes, protect_sources};
use crate::bake::describe_crop;
use crate::base::error::Result;
use crate::base::limits::{IMAGE_SIDE, check_pixel_memory};
use crate::formats::output::{OutputTransaction, PendingFile, is_named_output_replaceable};
use crate::formats::stream_png;
use crate::raster::{self, TextureSizes, Textures, View};
use crate::{Color, DrawList, Player};

#[derive(Args)]
pub struct Render {
    file: PathBuf,
    /// The time, in seconds
    #[arg(long, value_name = "T", value_parser = arguments::seconds)]
    at: f64,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Image pixels for each effect pixel
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = arguments::scale)]
    scale: f32,
    /// Use this size with the origin at the centre, in place of fitting the content
    #[arg(long, value_name = "WxH", value_parser = arguments::size)]
    size: Option<[u32; 2]>,
    /// Draw over this colour, in place of transparency
    #[arg(long, value_name = "RRGGBB", value_parser = arguments::color)]
    background: Option<Color>,
    #[command(flatten)]
    variation: Variation,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let opened = open(&self.file)?;
        protect_sources(&self.output, &self.file, &opened)?;
        let draw = || {
            let texture_bytes = TextureSizes::read(opened.effect.preset())?.total_bytes();
            let (mut player, mut list) = (Player::new(&self.variation.apply(&opened.effect)?), DrawList::new());
            player.seek(self.at);
            player.draw(&mut list);
            let bounds = list.bounds();
            let view = View::new(self.size, bounds, self.scale);
            let [width, height] = view.size.map(u64::from);
            IMAGE_SIDE.check(width.max(height)).map_err(|error| error.within("the frame's size"))?;
            check_pixel_memory(texture_bytes + width * height * 4)
                .map_err(|error| error.within("the frame and its textures"))?;
            print_notes(&self.file, self.size.and_then(|_| describe_crop(&view, bounds)).as_slice());
            raster::render(&list, &Textures::default(), &view, self.background)
        };
        let image = draw().map_err(|error| error.in_file(&self.file))?;
        let file =
            PendingFile::encode(&self.output, |writer| stream_png(writer, image.dimensions().into(), [Ok(&image)]))?;
        let mut transaction = OutputTransaction::default();
        transaction.add(file, is_named_output_replaceable(&self.output, is_png));
        transaction.commit(self.overwrite.force)
    }
}

fn is_png(path: &Path) -> bool {
    let reader = std::fs::File::open(path)
        .and_then(|file| ImageReader::new(std::io::BufReader::new(file)).with_guessed_format());
    reader.is_ok_and(|reader| reader.format() == Some(ImageFormat::Png))
}
