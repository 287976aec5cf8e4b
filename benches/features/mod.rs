//! Reads the workloads of features.txt.

/// Each feature's name, whether its anchor circles, and its preset with about `live` sprites and nodes.
pub fn presets(live: usize) -> Vec<(&'static str, bool, String)> {
    let lines = || include_str!("features.txt").lines().filter(|line| !line.starts_with('#'));
    let mut words: Vec<_> = lines()
        .filter_map(|line| line.split_once(" = "))
        .rev()
        .map(|(word, text)| (word.into(), text.into()))
        .collect();
    words.extend(
        [50, 13, 10, 1].map(|part| (format!("$RATE/{part}"), (live as f64 / 1.5 / f64::from(part)).to_string())),
    );
    // A circling anchor covers 180 px in a mean life, and validation allows nothing closer.
    words.push(("$SPACING".into(), (180.0 / live as f64).max(0.05).to_string()));
    let workloads = lines().filter_map(|line| {
        let [name, anchor, layers] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else { return None };
        let layers = words.iter().fold(layers.to_owned(), |layers, (word, text)| layers.replace(word, text));
        Some((name, anchor == "circling", format!("(prewarm: true, layers: [{layers}])")))
    });
    workloads.collect()
}
