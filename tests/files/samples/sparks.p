sparks
- Delay -
active: true
lowMin: 100
lowMax: 100
- Duration -
lowMin: 1000
lowMax: 1000
- Count -
min: 0
max: 200
- Emission -
lowMin: 0
lowMax: 0
highMin: 80
highMax: 80
relative: false
scalingCount: 2
scaling0: 1
scaling1: 0.25
timelineCount: 2
timeline0: 0
timeline1: 1
- Life -
lowMin: 0
lowMax: 0
highMin: 600
highMax: 1200
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
independent: true
- Life Offset -
active: false
independent: false
- X Offset -
active: true
lowMin: 5
lowMax: 15
highMin: 0
highMax: 0
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
- Y Offset -
active: true
lowMin: 20
lowMax: 20
highMin: 0
highMax: 0
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
- Spawn Shape -
shape: square
- Spawn Width -
lowMin: 0
lowMax: 0
highMin: 30
highMax: 30
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
- Spawn Height -
lowMin: 0
lowMax: 0
highMin: 10
highMax: 10
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
- X Scale -
lowMin: 4
lowMax: 4
highMin: 24
highMax: 32
relative: false
scalingCount: 2
scaling0: 1
scaling1: 0
timelineCount: 2
timeline0: 0
timeline1: 1
- Y Scale -
active: false
- Velocity -
active: true
lowMin: 20
lowMax: 20
highMin: 150
highMax: 200
relative: false
scalingCount: 2
scaling0: 1
scaling1: 0.2
timelineCount: 2
timeline0: 0
timeline1: 0.5
- Angle -
active: true
lowMin: 40
lowMax: 80
highMin: 200
highMax: 240
relative: true
scalingCount: 2
scaling0: 0
scaling1: 1
timelineCount: 2
timeline0: 0
timeline1: 1
- Rotation -
active: true
lowMin: 10
lowMax: 10
highMin: 90
highMax: 90
relative: false
scalingCount: 2
scaling0: 0
scaling1: 1
timelineCount: 2
timeline0: 0
timeline1: 1
- Wind -
active: true
lowMin: 0
lowMax: 0
highMin: 30
highMax: 30
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
- Gravity -
active: true
lowMin: 0
lowMax: 0
highMin: -90
highMax: -90
relative: false
scalingCount: 2
scaling0: 0
scaling1: 1
timelineCount: 2
timeline0: 0
timeline1: 1
- Tint -
colorsCount: 3
colors0: 1.0
colors1: 0.6
colors2: 0.2
timelineCount: 1
timeline0: 0.0
- Transparency -
lowMin: 0
lowMax: 0
highMin: 1
highMax: 1
relative: false
scalingCount: 2
scaling0: 1
scaling1: 0
timelineCount: 2
timeline0: 0
timeline1: 1
- Options -
attached: false
continuous: true
aligned: true
additive: true
behind: false
premultipliedAlpha: false
spriteMode: single
- Image Paths -
C:\art\sheet.png
