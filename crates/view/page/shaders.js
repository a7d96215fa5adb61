// The three programs: faces with their edges, lines, and dots. Lines and dots have their sizes in pixels.

const COMMON = `#version 300 es
precision highp float;
uniform mat4 view;
uniform vec4 eye;     // With w = 0, the direction to it.
uniform vec3 screen;  // Width, height, and map units for each pixel at w = 1.
uniform vec4 heights; // The lowest and highest that is shown, and the lowest and highest floor.
uniform vec3 manner;  // Lift, opacity, and 1 for edges or -1 for caps.

vec3 toEye(vec3 point) { return eye.xyz - point * eye.w; }
float grain(vec3 point) { return abs((view * vec4(point, 1)).w) * screen.z; }
bool isCut(float height) { return height < heights.x || height > heights.y; }

// Nearer along the line of sight, so that it stays on its pixel but clears the floor that it lies on.
vec4 lifted(vec3 point, float lift) {
  vec3 way = toEye(point);
  return view * vec4(point + normalize(way) * (eye.w > 0. ? min(lift, length(way) * .3) : lift), 1);
}
`;

const FACES = {
  attributes: [3, 3, 4],
  vertex: `${COMMON}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 colour;
out vec3 point;
flat out vec3 facing;
flat out vec4 paint;
void main() {
  point = position;
  facing = normal;
  paint = colour;
  gl_Position = lifted(position, manner.x + max(manner.z, 0.) * 2.5 * grain(position));
}`,
  fragment: `${COMMON}
in vec3 point;
flat in vec3 facing;
flat in vec4 paint;
out vec4 pixel;
void main() {
  vec3 change = fwidth(point);
  if (isCut(point.z) || (manner.z != 0. && dot(facing, toEye(point)) < -1e-3)) discard;
  if (paint.a < 1.) {
    pixel = vec4(paint.rgb * (.9 + .1 * facing.z), manner.z > 0. ? min(paint.a * 2.5, .8) : paint.a);
    return;
  }
  float storey = clamp((point.z - heights.z) / max(heights.w - heights.z, 256.), -.5, 1.);
  float light = (.66 + .26 * facing.z + .17 * dot(facing.xy, vec2(.45, -.89))) * (.8 + .35 * storey);
  vec2 toGrid = abs(fract(point.xy / 64. + .5) - .5) * 64. / max(change.xy, 1e-3);
  float grid = (1. - min(min(toGrid.x, toGrid.y), 1.)) * step(.7, facing.z) * (1. - smoothstep(2., 8., change.x));
  pixel = vec4(paint.rgb * light * (1. - .1 * grid), 1);
  if (manner.z < 0.) pixel = vec4(paint.rgb * 1.4, 1);
  if (manner.z > 0.) pixel = vec4(paint.rgb * .2, .5 * (1. - smoothstep(2., 30., grain(point))));
}`,
};

const STROKES = {
  attributes: [3, 3, 4, 3, 2],
  vertex: `${COMMON}
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 colour;
layout(location = 3) in vec3 pen; // Width, dashes, arrow.
layout(location = 4) in vec2 ends;
out vec2 place; // Pixels along and aside.
flat out vec4 paint;
flat out vec4 shape;
void main() {
  vec4 a = lifted(from, 8. + 3. * grain(from)), b = lifted(to, 8. + 3. * grain(to));
  float clearA = a.z + a.w, clearB = b.z + b.w;
  vec4 onNearPlane = mix(a, b, clearA / (clearA - clearB));
  if (clearA < 0.) a = onNearPlane;
  if (clearB < 0.) b = onNearPlane;
  vec2 way = (b.xy / b.w - a.xy / a.w) * screen.xy / 2. + 1e-4;
  float end = float(gl_VertexID / 2);
  float aside = (float(gl_VertexID % 2) * 2. - 1.) * (pen.x / 2. + 1. + 3.5 * pen.z);
  vec3 own = mix(a.xyz / a.w, b.xyz / b.w, end);
  own.xy += normalize(vec2(-way.y, way.x)) * aside * 2. / screen.xy;
  gl_Position = max(clearA, clearB) < 0. || (isCut(ends.x) && isCut(ends.y)) ? vec4(2, 2, 2, 1) : vec4(own, 1);
  place = vec2(end * length(way), aside);
  paint = colour;
  shape = vec4(pen, length(way));
}`,
  fragment: `${COMMON}
in vec2 place;
flat in vec4 paint;
flat in vec4 shape;
out vec4 pixel;
void main() {
  float head = min(9., shape.w), toTip = (shape.w + head) / 2. - place.x;
  float shaft = shape.y > 0. && fract(place.x / 9.) > .6 ? -1. : shape.x / 2.;
  float reach = shape.z > 0. && toTip > 0. && toTip < head ? shape.x / 2. + toTip * .38 : shaft;
  pixel = vec4(paint.rgb, paint.a * manner.y * clamp(reach + .5 - abs(place.y), 0., 1.));
}`,
};

const DOTS = {
  attributes: [3, 4, 2],
  vertex: `${COMMON}
layout(location = 0) in vec3 at;
layout(location = 1) in vec4 colour;
layout(location = 2) in vec2 look; // Radius and shape.
out vec2 place;
flat out vec4 paint;
flat out vec2 shape;
void main() {
  float radius = look.x * clamp(inversesqrt(grain(at) / 3.), .85, 1.7);
  place = (vec2(gl_VertexID % 2, gl_VertexID / 2) * 2. - 1.) * (radius + 2.5);
  vec4 middle = lifted(at, 10. + 2. * radius * grain(at));
  gl_Position = isCut(at.z) ? vec4(2, 2, 2, 1) : middle + vec4(place * 2. / screen.xy * middle.w, 0, 0);
  paint = colour;
  shape = vec2(radius, look.y);
}`,
  fragment: `${COMMON}
in vec2 place;
flat in vec4 paint;
flat in vec2 shape;
out vec4 pixel;
void main() {
  vec2 off = abs(place);
  float outside = (shape.y < 1.5 ? length(off) : shape.y < 2.5 ? max(off.x, off.y) : off.x + off.y) - shape.x;
  if (shape.y == 1.) outside = abs(outside + 1.2) - 1.2;
  vec3 colour = mix(paint.rgb, vec3(.05), clamp(outside + .5, 0., 1.));
  pixel = vec4(colour, paint.a * manner.y * clamp(1.6 - outside, 0., 1.));
}`,
};

export const SHADERS = { faces: FACES, strokes: STROKES, dots: DOTS };
