// The enumerations that the library shares. Built programs hold their numbers, so they only grow.
#pragma once

#define SYCL_BACKEND_EXT_WEFT_CPU 1

namespace sycl {

/// Weft's platforms have the first two. The others are for programs that compare with them.
enum class backend { ext_weft_cpu, ext_oneapi_cuda, opencl, ext_oneapi_level_zero, ext_oneapi_hip };

enum class errc {
  success,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch,
};

enum class aspect {
  cpu,
  gpu,
  accelerator,
  custom,
  emulated,
  host_debuggable,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_atomic_host_allocations,
  usm_shared_allocations,
  usm_atomic_shared_allocations,
  usm_system_allocations,
  ext_intel_pci_address,
  ext_intel_device_info_uuid,
  ext_intel_max_mem_bandwidth,
  ext_intel_free_memory,
  ext_intel_memory_clock_rate,
  ext_intel_memory_bus_width,
  ext_intel_matrix,
  ext_oneapi_native_assert,
  ext_oneapi_bfloat16_math_functions,
  ext_oneapi_ballot_group,
  ext_oneapi_fixed_size_group,
  ext_oneapi_opportunistic_group,
  ext_oneapi_tangle_group,
  ext_oneapi_graph,
  ext_oneapi_limited_graph,
  ext_oneapi_fragment,
  ext_oneapi_chunk,
  ext_oneapi_tangle,
  // No device has these, but programs ask.
  ext_intel_device_id,
  ext_intel_gpu_eu_count,
  ext_intel_gpu_eu_simd_width,
  ext_intel_gpu_slices,
  ext_intel_gpu_subslices_per_slice,
  ext_intel_gpu_eu_count_per_subslice,
  ext_intel_gpu_hw_threads_per_eu,
  ext_oneapi_cubemap_seamless_filtering,
  ext_oneapi_mipmap,
  ext_oneapi_mipmap_anisotropy,
  ext_oneapi_mipmap_level_reference,
  ext_oneapi_external_memory_import,
  ext_oneapi_external_semaphore_import,
  ext_intel_legacy_image,
  // Every device has those from here on.
  ext_oneapi_bindless_images,
  ext_oneapi_bindless_images_shared_usm,
  ext_oneapi_bindless_images_1d_usm,
  ext_oneapi_bindless_images_2d_usm,
  ext_oneapi_bindless_images_sample_1d_usm,
  ext_oneapi_bindless_images_sample_2d_usm,
  ext_oneapi_bindless_images_gather,
  ext_oneapi_bindless_sampled_image_fetch_1d,
  ext_oneapi_bindless_sampled_image_fetch_1d_usm,
  ext_oneapi_bindless_sampled_image_fetch_2d,
  ext_oneapi_bindless_sampled_image_fetch_2d_usm,
  ext_oneapi_bindless_sampled_image_fetch_3d,
  ext_oneapi_image_array,
  ext_oneapi_cubemap,
  ext_oneapi_unique_addressing_per_dim,
};

enum class bundle_state { input, object, executable };

enum class stream_manipulator {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat,
};

namespace usm {
enum class alloc { host, device, shared, unknown };
}

namespace ext::oneapi {
enum class peer_access { access_supported, atomics_supported };
}

namespace info {

enum class device_type { cpu, gpu, accelerator, custom, automatic, host, all };
enum class local_mem_type { none, local, global };
enum class global_mem_cache_type { none, read_only, read_write };
enum class execution_capability { exec_kernel, exec_native_kernel };
enum class event_command_status { submitted, running, complete };

enum class partition_property {
  no_partition,
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain,
};

enum class partition_affinity_domain {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable,
};

enum class fp_config {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float,
};

}  // namespace info
}  // namespace sycl
