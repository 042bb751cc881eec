// OPT: build --target sm_90 --emit ptx -cl-std=CL3.0

// CHECK-LABEL: .entry {{.*}}samples
// CHECK: tex.2d.v4.f32.f32
kernel void samples(read_only image2d_t image, sampler_t sampler, global float4* out, float2 at) {
  *out = read_imagef(image, sampler, at);
}

// CHECK-LABEL: .entry {{.*}}sums
// CHECK: shfl.sync.idx.b32
kernel void sums(global uint* out) { out[get_global_id(0)] = sub_group_non_uniform_reduce_add(*out); }
