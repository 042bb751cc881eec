// OPT: --ptx -o /dev/stdout -arch=sm_80

// PTX for any driver takes that driver's own objects.
// CHECK-LABEL: .entry samples(
// CHECK: tex.1d.v4.u32.s32
// CHECK: tex.2d.v4.f32.f32
// CHECK: tex.3d.v4.f32.f32
// CHECK: tex.a1d.v4.f32.f32
// CHECK: tex.acube.v4.f32.f32
// CHECK: tld4.g.2d.v4.f32.f32
// CHECK-NOT: ld.global
extern "C" __global__ void samples(cudaTextureObject_t texture, volatile float* out, float x) {
  *out = tex1Dfetch<int>(texture, 3);
  *out = tex2D<float>(texture, x, 1);
  *out = tex3D<float2>(texture, x, 1, 2).y;
  *out = tex1DLayered<float>(texture, x, 2);
  *out = texCubemapLayered<float>(texture, x, 1, 2, 3);
  *out = tex2Dgather<float4>(texture, x, 1, 1).w;
}

// CHECK-LABEL: .entry surfaces(
// CHECK: suld.b.1d.b8.trap
// CHECK: sust.b.a2d.b8.clamp
// CHECK: suld.b.3d.v4.b32.zero
// CHECK: sust.b.2d.v4.b32.trap
extern "C" __global__ void surfaces(cudaSurfaceObject_t surface, int x) {
  surf2DLayeredwrite(surf1Dread<char>(surface, x), surface, x, 1, 2, cudaBoundaryModeClamp);
  surf2Dwrite(surf3Dread<float4>(surface, x, 1, 2, cudaBoundaryModeZero), surface, x, 1);
}
