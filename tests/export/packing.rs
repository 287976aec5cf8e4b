use image::{Rgba, RgbaImage};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use streakline::bake::{Packing, Place, pack};

/// Left, top, right and bottom, with `border` more on each side.
fn edges(place: &Place, border: u32) -> [i64; 4] {
    let ([x, y], [width, height], border) = (place.corner.map(i64::from), place.size.map(i64::from), i64::from(border));
    [x - border, y - border, x + width + border, y + height + border]
}

fn area(pages: &[RgbaImage]) -> u32 {
    pages.iter().map(|page| page.width() * page.height()).sum()
}

#[test]
fn neighbours_do_not_bleed() {
    let colors = [[255, 0, 0, 255], [0, 0, 255, 255]];
    let pictures = colors.map(|color| RgbaImage::from_pixel(16, 16, Rgba(color)));
    let sheet = pack(&pictures, &Packing { extrude: 1, padding: 2, ..Packing::default() }, true).unwrap();
    for (place, color) in sheet.places.iter().zip(colors) {
        assert_eq!(place.size, [16, 16]);
        let [left, top, right, bottom] = edges(place, 1).map(|edge| u32::try_from(edge).unwrap());
        assert!((top..bottom).all(|y| (left..right).all(|x| sheet.pages[0][(x, y)].0 == color)));
    }
    assert_eq!(area(&sheet.pages), 18 * (18 + 2 + 18));
}

#[test]
fn transparent_pixels_take_their_neighbours_colour_unless_premultiplied() {
    let picture = [RgbaImage::from_fn(5, 1, |x, _| Rgba(if x % 4 == 0 { [200, 100, 50, 128] } else { [0; 4] }))];
    let page = |premultiplied| {
        let packing = Packing { extrude: 0, premultiplied, ..Packing::default() };
        pack(&picture, &packing, true).unwrap().pages.remove(0).into_raw()
    };
    assert_eq!(page(false)[..12], [200, 100, 50, 128, 200, 100, 50, 0, 0, 0, 0, 0]);
    assert_eq!(page(true)[..8], [200, 100, 50, 128, 0, 0, 0, 0]);
}

#[test]
fn packing_is_tight_for_few_pictures_and_for_thousands() {
    for (count, smallest, spread) in [(120, 18, 239), (5000, 4, 24)] {
        let side = |index: u32, step: u32| smallest + index * step % spread;
        let pictures: Vec<_> = (0..count).map(|index| RgbaImage::new(side(index, 2), side(index, 7))).collect();
        let sheet =
            pack(&pictures, &Packing { padding: 0, extrude: 0, largest_page: Some(2048), ..Packing::default() }, true)
                .unwrap();
        let used = f64::from(area(&pictures)) / f64::from(area(&sheet.pages));
        assert!(used > 0.9, "{used}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn pictures_keep_their_distance_within_their_pages(
        sizes in prop::collection::vec((1..40u32, 1..40u32), 1..400),
        (padding, extrude, largest_page, power_of_two) in (0..4u32, 0..3u32, 64..300u32, any::<bool>()),
    ) {
        let color = |index: usize| Rgba([index as u8, (index >> 8) as u8, 9, 255]);
        let pictures: Vec<_> = sizes.iter().enumerate().map(|(index, size)| RgbaImage::from_pixel(size.0, size.1, color(index))).collect();
        let sheet = pack(&pictures, &Packing { padding, extrude, largest_page: Some(largest_page), power_of_two, premultiplied: false }, false).unwrap();
        for side in sheet.pages.iter().flat_map(|page| [page.width(), page.height()]) {
            prop_assert!(side <= largest_page && (side.is_power_of_two() || !power_of_two));
        }
        for (index, place) in sheet.places.iter().enumerate() {
            let ([left, top, right, bottom], page) = (edges(place, extrude), &sheet.pages[place.page]);
            prop_assert_eq!([page[(left as u32, top as u32)], page[(right as u32 - 1, bottom as u32 - 1)]], [color(index); 2]);
            for other in sheet.places[..index].iter().filter(|other| other.page == place.page) {
                let other = edges(other, extrude + padding);
                prop_assert!(right <= other[0] || left >= other[2] || bottom <= other[1] || top >= other[3]);
            }
        }
    }
}
