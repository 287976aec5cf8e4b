//! Sheets that nothing here can open, held to the rules of their engines' loaders.

use crate::support::Folder;

/// One frame whose canvas is 64x48, with its origin at the centre and a 20x30 picture at (10, 4).
fn worked_example() -> Folder {
    let folder = Folder::new();
    folder.write_image("art.png", [20, 30], |_, _| [9, 9, 9, 255]);
    let frame = r#"(region: (width: 20, height: 30), offset: (10, 4), hold: 2, event: "hit")"#;
    let clip = format!(r#"texture: "art.png", pivot: (32, 24), frame_rate: 12, frames: [{frame}]"#);
    folder.write("clip.ron", format!(r#"(layers: [(name: "burst", kind: Clip({clip}))])"#));
    folder
}

#[test]
fn libgdx_counts_its_offsets_from_the_bottom() {
    let folder = worked_example();
    assert!(folder.export("clip.ron --format libgdx --premultiplied -o fx.atlas").contains("frame events"));
    let region = |index| {
        format!("burst\nindex:{index}\nbounds:1,1,20,30\noffsets:10,14,64,48\nmicroseconds:83333\nblend:1,771\n")
    };
    let page = "fx.png\nsize:22,32\nformat:RGBA8888\nfilter:Linear,Linear\nrepeat:none\npma:true\nblendMode:normal\n";
    assert_eq!(folder.read("fx.atlas"), format!("{page}{}{}", region(0), region(1)));
    folder.write_image("art.png", [20, 30], |_, _| [200, 100, 50, 128]);
    folder.export("clip.ron --format libgdx --premultiplied -o étoile.atlas");
    assert!(folder.read("étoile.atlas").starts_with("ue9toile.png\n"));
    assert_eq!(folder.image("ue9toile.png")[(5, 5)].0, [100, 50, 25, 128]);
}

#[test]
fn godot_states_the_whole_margin() {
    let folder = worked_example();
    folder.export("clip.ron --format godot -o fx.tres");
    let frame = r#"{"duration":1.0,"texture":SubResource("f0")}"#;
    let wanted = format!(
        r#"[gd_resource type="SpriteFrames" load_steps=3 format=3]
        [ext_resource type="Texture2D" path="fx.png" id="1"]
        [sub_resource type="AtlasTexture" id="f0"]
        atlas = ExtResource("1") region = Rect2(1, 1, 20, 30) margin = Rect2(10, 4, 44, 18)
        [resource] animations = [{{"frames": [{frame}, {frame}], "loop": true, "name": &"burst", "speed": 12.0}}]
        metadata/events = {{"burst": {{0: "hit"}}}}"#
    );
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(bare(&folder.read("fx.tres")), bare(&wanted));
}

#[test]
fn cocos_measures_from_the_centre_with_y_up() {
    let folder = worked_example();
    folder.export("clip.ron --format cocos -o fx.plist");
    let read = |name| as_json(&plist::Value::from_file(folder.path(name)).unwrap());
    let frame = &read("fx.plist")["frames"]["fx_0000.png"];
    let geometry =
        ["spriteOffset", "spriteSourceSize", "textureRect"].map(|key| frame[key].as_str().unwrap().to_owned());
    assert_eq!(geometry, ["{-12,5}", "{64,48}", "{{1,1},{20,30}}"]);
    let file = read("fx.animations.plist");
    let burst = &file["animations"]["burst"];
    assert_eq!(file["properties"], serde_json::json!({"format": 2, "spritesheets": ["fx.plist"]}));
    assert_eq!(burst["delayPerUnit"], 1.0 / 12.0);
    let first = serde_json::json!({"delayUnits": 1.0, "notification": {"event": "hit"}, "spriteframe": "fx_0000.png"});
    assert_eq!((&burst["frames"][0], &burst["frames"][1]["notification"]), (&first, &serde_json::json!({})));
}

pub fn as_json(value: &plist::Value) -> serde_json::Value {
    match value {
        plist::Value::Dictionary(keys) => keys.iter().map(|(key, value)| (key.clone(), as_json(value))).collect(),
        plist::Value::Array(values) => values.iter().map(as_json).collect(),
        plist::Value::String(text) => text.as_str().into(),
        plist::Value::Real(number) => (*number).into(),
        plist::Value::Boolean(flag) => (*flag).into(),
        other => other.as_signed_integer().into(),
    }
}

#[test]
fn formats_with_no_pivot_centre_their_frames_on_the_origin_and_unroll_directions() {
    let folder = Folder::new();
    folder.write_clip(r#"labels: [(name: "go", first: 3, last: 7, direction: PingPong)]"#);
    folder.export("clip.ron --format libgdx -o fx.atlas");
    let atlas = folder.read("fx.atlas");
    let numbers = |region: &str, key: &str| -> Vec<i32> {
        let line = region.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        line.split(',').map(|number| number.parse().unwrap()).collect()
    };
    let placed = atlas.split("\ngo\n").skip(1).map(|region| {
        let (bounds, offsets) = (numbers(region, "bounds:"), numbers(region, "offsets:"));
        (bounds[2], offsets[0] - offsets[2] / 2, offsets[3] / 2 - offsets[1] - bounds[3])
    });
    assert_eq!(placed.collect::<Vec<_>>(), [3, 4, 5, 6, 7, 6, 5, 4].map(|number| (number, -3, -number)));
}
