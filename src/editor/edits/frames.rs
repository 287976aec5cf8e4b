//! Changes to a clip's frames, with labels staying on their pictures.

use std::ops::RangeInclusive;

use crate::clip::{Clip, Label};

/// The frame number at which each picture starts, and then the number after the last.
pub fn starts(clip: &Clip) -> Vec<u32> {
    let after = clip.frames.iter().scan(1, |next, frame| {
        *next += frame.hold;
        Some(*next)
    });
    std::iter::once(1).chain(after).collect()
}

/// The index of the picture that holds frame `number`.
pub fn picture_at(starts: &[u32], number: u32) -> usize {
    starts.partition_point(|&start| start <= number).clamp(1, starts.len().max(2) - 1) - 1
}

/// Rebuilds the frames from `order`, which lists old pictures with their new holds, and moves the labels to match.
/// `moved` pictures leave their labels unless they land in or beside them, or the label is theirs alone.
fn rearrange(clip: &mut Clip, order: &[(usize, u32)], moved: Option<&RangeInclusive<usize>>) {
    let (old_starts, old_count) = (starts(clip), clip.frame_count());
    let old = std::mem::take(&mut clip.frames);
    clip.frames = order.iter().map(|&(picture, hold)| crate::clip::Frame { hold, ..old[picture].clone() }).collect();
    let (new_starts, new_count) = (starts(clip), clip.frame_count());
    clip.labels.retain_mut(|label| {
        let (first, last) = label.range(old_count);
        let members = picture_at(&old_starts, first)..=picture_at(&old_starts, last);
        let is_member = |place: &usize| order.get(*place).is_some_and(|entry| members.contains(&entry.0));
        let stayed = |place: &usize| is_member(place) && moved.is_none_or(|moved| !moved.contains(&order[*place].0));
        let ends = |test: &dyn Fn(&usize) -> bool| (0..order.len()).find(test).zip((0..order.len()).rfind(test));
        let Some((mut from, mut to)) = ends(&stayed).or_else(|| ends(&is_member)) else { return false };
        from -= (0..from).rev().take_while(is_member).count();
        to += (to + 1..).take_while(is_member).count();
        // A label that starts or ends part of the way through a hold still does.
        let late = if order[from].0 == *members.start() { first - old_starts[*members.start()] } else { 0 };
        let early = if order[to].0 == *members.end() { old_starts[members.end() + 1] - 1 - last } else { 0 };
        label.first = new_starts[from] + late.min(order[from].1 - 1);
        let end = (new_starts[to + 1] - 1 - early.min(order[to].1 - 1)).max(label.first);
        label.last = (label.last.is_some() || end != new_count).then_some(end);
        true
    });
    forget_missing_label(clip);
}

fn present_order(clip: &Clip) -> Vec<(usize, u32)> {
    clip.frames.iter().map(|frame| frame.hold).enumerate().collect()
}

pub fn delete(clip: &mut Clip, pictures: RangeInclusive<usize>) {
    let mut order = present_order(clip);
    order.drain(pictures);
    rearrange(clip, &order, None);
}

pub fn duplicate(clip: &mut Clip, pictures: RangeInclusive<usize>) {
    let (mut order, after) = (present_order(clip), pictures.end() + 1);
    let copies = order[pictures.clone()].to_vec();
    // Each copy counts as its picture, so one that crosses a label's end must follow its own original.
    let crosses_label = pictures.clone().count() > 1 && !clip.labels.is_empty() && !within_labels(clip, &pictures);
    if crosses_label {
        pictures.rev().for_each(|picture| order.insert(picture, order[picture]));
    } else {
        order.splice(after..after, copies);
    }
    rearrange(clip, &order, None);
}

/// Whether each label holds all of `pictures` or none.
fn within_labels(clip: &Clip, pictures: &RangeInclusive<usize>) -> bool {
    let (starts, count) = (starts(clip), clip.frame_count());
    let inner = starts[*pictures.start()] + 1..starts[pictures.end() + 1];
    clip.labels
        .iter()
        .map(|label| label.range(count))
        .all(|(first, last)| !inner.contains(&first) && !inner.contains(&(last + 1)))
}

pub fn set_holds(clip: &mut Clip, pictures: RangeInclusive<usize>, hold: impl Fn(u32) -> u32) {
    let mut order = present_order(clip);
    order[pictures].iter_mut().for_each(|entry| entry.1 = hold(entry.1).max(1));
    rearrange(clip, &order, None);
}

/// Moves `pictures` to just before the picture now at `before`, and gives their new place.
pub fn reorder(clip: &mut Clip, pictures: RangeInclusive<usize>, before: usize) -> RangeInclusive<usize> {
    let mut order = present_order(clip);
    let taken: Vec<_> = order.drain(pictures.clone()).collect();
    let (count, at) =
        (taken.len(), if before > *pictures.end() { before - taken.len() } else { before.min(*pictures.start()) });
    order.splice(at..at, taken);
    rearrange(clip, &order, Some(&pictures));
    at..=at + count - 1
}

/// Labels `pictures`, or with none the frames after the last label. Gives the label's index.
pub fn add_label(clip: &mut Clip, pictures: Option<RangeInclusive<usize>>) -> usize {
    let (starts, count) = (starts(clip), clip.frame_count());
    let free =
        clip.labels.iter().map(|label| label.range(count).1 + 1).max().filter(|&first| first <= count).unwrap_or(1);
    let (first, last) =
        pictures.map_or((free, count), |pictures| (starts[*pictures.start()], starts[pictures.end() + 1] - 1));
    let name =
        (clip.labels.len() + 1..).map(|number| format!("label {number}")).find(|name| clip.find_label(name).is_none());
    clip.labels.push(Label { name: name.unwrap_or_default(), first, last: Some(last), ..Label::default() });
    clip.labels.len() - 1
}

pub fn rename_label(clip: &mut Clip, index: usize, name: &str) {
    if clip.label.as_ref() == Some(&clip.labels[index].name) {
        clip.label = Some(name.into());
    }
    clip.labels[index].name = name.into();
}

pub fn delete_label(clip: &mut Clip, index: usize) {
    clip.labels.remove(index);
    forget_missing_label(clip);
}

fn forget_missing_label(clip: &mut Clip) {
    clip.label = clip.label.take().filter(|name| clip.find_label(name).is_some());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clip::Frame;

    /// Pictures `a` to `f`, told apart by their events, with labels on `ab`, `c` and `def`.
    fn clip() -> Clip {
        let label = |name: &str, first, last| Label { name: name.into(), first, last, ..Label::default() };
        let frames = ('a'..='f').map(|letter| Frame { event: Some(letter.into()), ..Frame::default() });
        Clip {
            frames: frames.collect(),
            labels: vec![label("x", 1, Some(2)), label("y", 3, Some(3)), label("z", 4, None)],
            ..Clip::default()
        }
    }

    fn shown(edit: impl FnOnce(&mut Clip)) -> Vec<String> {
        let mut clip = clip();
        edit(&mut clip);
        let letter = |number| clip.frames[clip.picture_of(number).unwrap()].event.clone().unwrap();
        clip.labels
            .iter()
            .map(|label| label.range(clip.frame_count()))
            .map(|(first, last)| (first..=last).map(letter).collect())
            .collect()
    }

    #[test]
    fn labels_stay_on_their_pictures() {
        assert_eq!(shown(|clip| delete(clip, 0..=0)), ["b", "c", "def"]);
        assert_eq!(shown(|clip| delete(clip, 1..=3)), ["a", "ef"]);
        assert_eq!(shown(|clip| set_holds(clip, 1..=1, |_| 3)), ["abbb", "c", "def"]);
        assert_eq!(shown(|clip| duplicate(clip, 0..=1)), ["abab", "c", "def"]);
        assert_eq!(shown(|clip| duplicate(clip, 1..=2)), ["abb", "cc", "def"]);
        assert_eq!(shown(|clip| _ = reorder(clip, 2..=2, 6)), ["ab", "c", "def"]);
        assert_eq!(shown(|clip| _ = reorder(clip, 3..=3, 6)), ["ab", "c", "efd"]);
        assert_eq!(shown(|clip| _ = reorder(clip, 0..=0, 4)), ["b", "c", "daef"]);
    }
}
