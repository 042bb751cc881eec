// Turns and scales a photograph, with a linear filter.
__constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void bilinear(int width, int height, float cosine, float sine, __read_only image2d_t photo,
                       __global float4* out) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;

  float2 at = (float2)(x - width / 2, y - height / 2);
  float2 turned = (float2)(cosine * at.x - sine * at.y, sine * at.x + cosine * at.y);
  out[y * width + x] = read_imagef(photo, smooth, turned + convert_float2(get_image_dim(photo) / 2));
}
