// Ray-marches the Mandelbulb, one work-item for each pixel. It is written as for a GPU: short
// vectors, and nested loops that neighbouring work-items leave at different times.

#define BOUND 1.2f    // The fractal lies within this sphere...
#define TOUCH 0.001f  // ...and a ray this close to it has hit.

float2 eighth_power(float2 z) {
  for (int i = 0; i < 3; ++i) z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y);
  return z;
}

// x estimates the distance from `point` to the fractal. y is its orbit's nearest approach to the
// origin, which is small in crevices.
float2 probe(float3 point) {
  float3 z = point;
  float radius = length(z), slope = 1, nearest = radius;
  for (int i = 0; i < 5 && radius < 4; ++i) {
    const float cube = radius * radius * radius;
    slope = 8 * cube * cube * radius * slope + 1;
    const float ring = length(z.xz) + 1e-9f;
    const float2 polar = eighth_power((float2)(z.y, ring));
    const float2 azimuth = eighth_power(z.xz / ring);
    z = point + (float3)(polar.y * azimuth.x, polar.x, polar.y * azimuth.y);
    radius = length(z);
    nearest = fmin(nearest, radius);
  }
  return (float2)(0.5f * log(radius) * radius / slope, nearest);
}

// How far the ray goes before it hits, or 0 if it never does.
float march(float3 origin, float3 ray) {
  const float middle = -dot(origin, ray);
  const float half_chord = sqrt(fmax(middle * middle - dot(origin, origin) + BOUND * BOUND, 0));
  for (float t = middle - half_chord; t < middle + half_chord;) {
    const float gap = probe(origin + t * ray).x;
    if (gap < TOUCH) return t;
    t += gap;
  }
  return 0;
}

float3 normal_at(float3 point) {
  const float2 e = (float2)(0.5f * TOUCH, 0);
  const float3 beside =
      (float3)(probe(point + e.xyy).x, probe(point + e.yxy).x, probe(point + e.yyx).x);
  return normalize(beside - probe(point).x);
}

// A soft shadow: the closer a ray to the light passes the fractal, the less light there is.
float sunlight_at(float3 point, float3 sun) {
  float light = 1;
  for (float t = 0.01f; t < 1 && light > 0.01f;) {
    const float gap = probe(point + t * sun).x;
    light = fmin(light, 16 * gap / t);
    t += clamp(gap, 0.005f, 0.2f);
  }
  return fmax(light, 0);
}

float3 shade(float3 point, float3 ray) {
  const float3 sun = normalize((float3)(-0.55f, 0.7f, -0.5f));
  const float3 normal = normal_at(point);
  const float nearest = probe(point).y;
  const float open = smoothstep(0.5f, 1.1f, nearest);
  const float3 paint = mix((float3)(0.03f, 0.25f, 0.35f), (float3)(0.95f, 0.48f, 0.14f),
                           smoothstep(0.68f, 0.92f, nearest));
  const float direct = fmax(dot(normal, sun), 0) * sunlight_at(point + 2 * TOUCH * normal, sun);
  const float gloss = pown(fmax(dot(normal, normalize(sun - ray)), 0), 32);
  const float rim = pown(clamp(1 + dot(normal, ray), 0.0f, 1.0f), 3);
  const float3 sky = (float3)(0.25f, 0.36f, 0.55f) * (0.65f + 0.35f * normal.y) * open;
  return paint * (direct * (float3)(2.0f, 1.75f, 1.4f) + sky) + direct * gloss +
         rim * open * (float3)(0.1f, 0.2f, 0.35f);
}

// The camera is at `eye` and looks at the origin. `right` and `up` are the steps of one pixel.
kernel void render(float3 eye, float3 right, float3 up, global uchar4* picture,
                   global float* depths) {
  const float2 size = (float2)(get_global_size(0), get_global_size(1));
  const float2 pixel = (float2)(get_global_id(0), get_global_id(1)) - 0.5f * size;
  const float3 ray = normalize(pixel.x * right - pixel.y * up - eye);
  const float depth = march(eye, ray);

  const float3 backdrop = (float3)(0.03f, 0.06f, 0.12f) * exp(-3 * length(pixel) / size.y);
  const float3 light = depth > 0 ? shade(eye + depth * ray, ray) : backdrop;
  const float3 colour = sqrt(1 - exp(-1.3f * light));

  const size_t index = get_global_id(1) * get_global_size(0) + get_global_id(0);
  picture[index] = convert_uchar4_sat_rte(255 * (float4)(colour, 1));
  depths[index] = depth;
}
