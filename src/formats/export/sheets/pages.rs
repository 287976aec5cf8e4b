//! Packs frames on new pages, and encodes each page a band of rows at a time.

use super::{Page, SheetFormat, StagedSheet};
use crate::bake::{Container, Flipbook, Packing, PagePainter, Progress, SizePlan};
use crate::base::error::Result;
use crate::formats::export::{Destination, Job, Parcel, PreviewImage};
use crate::formats::stream_png;
use crate::raster::PixelEncoding;

const BAND_ROWS: u32 = 64;
/// Phones and browsers may not load a texture with a longer side.
const PORTABLE_SIDE: u32 = 4096;

impl SheetFormat {
    /// `draw` gives the frames that `plan` has measured, with `encoding`.
    pub(super) fn stage_new_pages(
        &self,
        (plan, encoding): (&SizePlan, PixelEncoding),
        draw: impl FnOnce(Container) -> Result<Flipbook>,
        job: &Job,
        destination: &Destination,
        parcel: &mut Parcel,
    ) -> Result<StagedSheet> {
        let packing = &Packing { premultiplied: encoding.premultiplied, ..job.options.packing };
        let container = Container::Sheet { packing, one_page: self.one_page };
        let _reservation = plan.check(container)?.reserve();
        let Flipbook { images, animations } = draw(container)?;
        let sizes: Vec<_> = images.iter().map(|image| image.dimensions().into()).collect();
        let layout = packing.lay_out(&sizes, self.one_page).map_err(|error| plan.add_advice(error, container))?;
        let pages: Vec<_> =
            layout.page_sizes.iter().enumerate().map(|(index, &size)| self.name_page(parcel, index, size)).collect();
        if let Some(Page { size: [width, height], .. }) =
            pages.iter().find(|page| page.size.iter().any(|&side| side > PORTABLE_SIDE))
        {
            parcel.note(format!("its page is {width}x{height}, and some devices load no more than {PORTABLE_SIDE} px a side; --scale makes it smaller"));
        }
        let painters = PagePainter::create_all(&images, &layout.places, &layout.page_sizes, packing);
        let (stride, mut previews) = (PreviewImage::choose_stride(layout.page_sizes.iter().copied()), Vec::new());
        let stage_page = |index: usize| {
            let (painter, size) = (&painters[index], pages[index].size);
            let mut preview = destination.is_dry_run.then(|| PreviewImage::new(size, stride));
            let bands = (0..size[1]).step_by(BAND_ROWS as usize).map(|top| {
                job.progress.go_on()?;
                let band = painter.paint_rows(top..(top + BAND_ROWS).min(size[1]));
                preview.iter_mut().for_each(|preview| preview.copy_band(top, &band));
                Ok(band)
            });
            Ok((destination.stage_companion(&pages[index].image, |writer| stream_png(writer, size, bands))?, preview))
        };
        Progress::default().in_order(
            pages.len(),
            rayon::current_num_threads() * 4,
            stage_page,
            |(file, preview)| {
                parcel.staged.push(file);
                previews.extend(preview);
                Ok(())
            },
        )?;
        Ok(StagedSheet { animations, places: layout.places, pages, previews, encoding, region_names: Vec::new() })
    }
}
