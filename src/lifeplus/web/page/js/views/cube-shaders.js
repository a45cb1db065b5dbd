/**
 * Each pixel walks its ray through the volume, cell by cell, until it meets a cube; an empty brick is crossed in one
 * step.
 * So the cost follows the pixels and the volume's side, and not the population. Coordinates are cells from its corner.
 */

export const BRICK_LEVEL = 3;

export const VERTEX_SHADER = `#version 300 es
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}`;

export const FRAGMENT_SHADER = `#version 300 es
precision highp float;
precision highp usampler3D;
uniform usampler3D states;
uniform usampler3D bricks;  // 0 where one is empty
uniform sampler2D palette;
uniform vec3 low, high;   // the walls
uniform vec3 cut;         // cells before this are not shown
uniform vec3 end;         // and there are none from this on, so no ray need walk there
uniform mat3 turn;        // its columns are right, down and ahead
uniform float focus;
uniform float inset;      // the gap round each cube
uniform vec2 screen;
uniform vec3 lineColour;
uniform vec4 wallColour;  // with its opacity
out vec4 pixel;

// Rounding must not let a ray slip between two cubes that touch.
const float SLACK = 1e-3;

float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float least(vec3 v) { return min(v.x, min(v.y, v.z)); }
float median(vec3 v) { return v.x + v.y + v.z - largest(v) - least(v); }

// The distances at which the ray enters and leaves the slab of each axis.
void slabs(vec3 eye, vec3 ray, vec3 from, vec3 to, out vec3 enters, out vec3 leaves) {
  vec3 a = (from - eye) / ray, b = (to - eye) / ray;
  enters = min(a, b);
  leaves = max(a, b);
}

// For a point on a box's surface, how far it is from an edge.
float fromEdge(vec3 point, vec3 from, vec3 to) {
  return median(min(abs(point - from), abs(point - to)));
}

float filled(vec3 cell) {
  bool inside = all(greaterThanEqual(cell, cut)) && all(lessThan(cell, end));
  return inside && texelFetch(states, ivec3(cell), 0).r > 0u ? 1.0 : 0.0;
}

// Where cubes are tiny their faces show no shape, so they are dimmed by the cells that lie towards the lamp.
float relief(vec3 cell) {
  float shadows = 0.0;
  for (float k = 0.0; k < 12.0; k++) {
    vec3 way = vec3(-0.35, -0.75, -0.6) + 0.4 * vec3(cos(2.4 * k), 0.0, sin(2.4 * k));
    shadows += filled(cell + round((2.0 + 0.4 * k) * (turn * normalize(way))));
  }
  return 1.1 - 0.55 * min(shadows / 3.0, 1.0);
}

vec3 lit(uint state, vec3 cell, vec3 point, vec3 face, float blur, float depth) {
  vec3 colour = mix(texelFetch(palette, ivec2(state, 0), 0).rgb, vec3(1.0), 0.1);
  float light = 0.6 + 0.52 * max(dot(face, turn * normalize(vec3(-0.35, -0.75, -0.6))), 0.0);
  float edge = 1.0 - smoothstep(0.02, 0.02 + blur, fromEdge(point, cell + inset, cell + 1.0 - inset));
  vec3 toward = point - cell - 0.5, u = abs(face.yzx) * sign(toward), v = abs(face.zxy) * sign(toward);
  float shadow = filled(cell + face + u) * dot(u, toward) + filled(cell + face + v) * dot(v, toward);
  colour *= light * (1.0 - (inset > 0.0 ? 0.2 : 0.6) * shadow) * (1.1 - 0.36 * depth) * (inset > 0.0 ? 1.0 : relief(cell));
  return mix(colour, vec3(0.42), edge * min(0.02 / blur, 0.6));
}

void main() {
  float span = length(high - low), unit = 2.0 / min(screen.x, screen.y) / focus;
  vec3 ray = normalize(turn * vec3((gl_FragCoord.xy - screen / 2.0) * vec2(unit, -unit), 1.0));
  ray = mix(ray, vec3(1e-6), lessThan(abs(ray), vec3(1e-6)));
  vec3 eye = (low + high) / 2.0 - 2.0 * span * turn[2], enters, leaves;
  pixel = vec4(0.0);

  slabs(eye, ray, low, high, enters, leaves);
  float near = largest(enters), far = least(leaves);
  if (near > far) return;
  vec3 back = eye + far * ray;
  float frame = 1.0 - smoothstep(0.5, 1.6, fromEdge(back, low, high) / (far * unit));
  float toLine = least(abs(back - round(back)) + step(leaves, vec3(far)));
  float grid = inset > 0.0 ? 1.0 - smoothstep(0.0, 1.5, toLine / (far * unit)) : 0.0;
  pixel = mix(vec4(wallColour.rgb, 1.0) * wallColour.a, vec4(lineColour, 1.0), max(0.7 * frame, 0.3 * grid));

  slabs(eye, ray, cut, end, enters, leaves);
  float exit = least(leaves);
  if (largest(enters) > exit || least(end - cut) <= 0.0) return;
  vec3 cell = clamp(floor(eye + largest(enters) * ray), cut, end - 1.0), heading = sign(ray);
  for (float left = end.x + end.y + end.z; left > 0.0; left--) {
    uint state = texelFetch(states, ivec3(cell), 0).r;
    if (state > 0u) {
      slabs(eye, ray, cell + inset, cell + 1.0 - inset, enters, leaves);
      float hit = largest(enters);
      if (hit <= least(leaves) + SLACK) {
        vec3 face = -heading * step(hit, enters);
        pixel = vec4(lit(state, cell, eye + hit * ray, face, 1.5 * hit * unit, hit / span - 1.5), 1.0);
        return;
      }
    }
    float side = texelFetch(bricks, ivec3(cell) >> ${BRICK_LEVEL}, 0).r > 0u ? 1.0 : float(1 << ${BRICK_LEVEL});
    vec3 first = side * floor(cell / side), last = first + side - 1.0;
    vec3 crossings = (first + side * max(heading, 0.0) - eye) / ray;
    if (least(crossings) >= exit) return;  // a brick may reach past the cells that are shown
    vec3 inside = clamp(floor(eye + least(crossings) * ray), max(first, cut), min(last, end - 1.0));
    cell = mix(inside, mix(first - 1.0, last + 1.0, max(heading, 0.0)), step(crossings, vec3(least(crossings))));
    if (any(lessThan(cell, cut)) || any(greaterThanEqual(cell, end))) return;
  }
}`;
