format: 1
precision: int8
array: 2x4x4
mean: [123.675, 116.28, 103.53]
std: [58.395, 57.12, 57.375]
bgr: true
max-bram: 100
name: stored
nodes:
  Conv_1: {precision: int16}
