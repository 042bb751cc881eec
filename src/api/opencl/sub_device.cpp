#include "api/opencl/sub_device.hpp"

#include <list>
#include <mutex>

#include "api/opencl/answer.hpp"
#include "core/sync.hpp"

namespace weft::opencl {
namespace {

using Properties = std::vector<cl_device_partition_property>;

struct SubDevice : _cl_device_id {
  Properties partition;
  cl_uint references = 0;
};

struct SubDevices {
  core::SpinLock lock;
  std::list<SubDevice> all;
};

SubDevices& sub_devices() {
  static auto* const table = new SubDevices;
  return *table;
}

cl_device_id make_part(cl_device_id parent, cl_uint share, const Properties& partition) {
  auto& [lock, all] = sub_devices();
  const std::scoped_lock hold(lock);
  auto part = std::ranges::find_if(all, [&](const SubDevice& old) {
    return old.references == 0 && old.parent == parent && old.share == share &&
           old.partition == partition;
  });
  if (part == all.end()) {
    part = all.insert(part, {{dispatch_table(), parent->core, parent, share}, partition});
  }
  part->references = 1;
  return &*part;
}

/// The compute units of each part. Fills `kept` with the whole of `list`.
std::vector<cl_uint> shares_for(cl_device_id device, const cl_device_partition_property* list,
                                Properties& kept) {
  require(list != nullptr, CL_INVALID_VALUE, "properties is null");
  require(most_parts_of(device) != 0, CL_INVALID_VALUE,
          "only a CPU device with several compute units can be divided");
  const cl_device_partition_property units = compute_units_of(device);
  if (list[0] == CL_DEVICE_PARTITION_EQUALLY) {
    require(list[1] > 0 && list[2] == 0, CL_INVALID_VALUE, "equal parts need one size above 0");
    require(list[1] < units,
            list[1] == units ? CL_DEVICE_PARTITION_FAILED : CL_INVALID_DEVICE_PARTITION_COUNT,
            "parts of {} compute units do not divide a device of {}", list[1], units);
    kept.assign(list, list + 3);
    return std::vector<cl_uint>(units / list[1], list[1]);  // NOLINT(*-braced-init-list)
  }
  require(list[0] == CL_DEVICE_PARTITION_BY_COUNTS, CL_INVALID_VALUE,
          "Weft divides a device equally or by counts, and not by {:#x}", list[0]);
  std::vector<cl_uint> shares;
  cl_device_partition_property left = units;
  for (const auto* count = list + 1; *count != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; ++count) {
    require(*count > 0 && *count <= left, CL_INVALID_DEVICE_PARTITION_COUNT,
            "a part asks for {} compute units, and {} are left", *count, left);
    left -= *count;
    shares.push_back(*count);
  }
  require(!shares.empty(), CL_INVALID_VALUE, "the list of counts is empty");
  kept.assign(list, list + shares.size() + 2);
  kept.push_back(0);
  return shares;
}

void count_reference(cl_device_id device, int change) {
  unwrap_device(device);
  if (device->parent != nullptr) {
    const std::scoped_lock hold(sub_devices().lock);
    cl_uint& references = static_cast<SubDevice*>(device)->references;
    require(references != 0 || change > 0, CL_INVALID_DEVICE,
            "the sub-device was released more often than it was retained");
    references += change;
  }
}

}  // namespace

bool is_sub_device(cl_device_id device) {
  auto& [lock, all] = sub_devices();
  const std::scoped_lock hold(lock);
  return std::ranges::any_of(all, [&](const SubDevice& part) { return &part == device; });
}

cl_uint compute_units_of(cl_device_id device) {
  return device->parent != nullptr ? device->share : device->core->limits().compute_units;
}

cl_uint most_parts_of(cl_device_id device) {
  const cl_uint units = compute_units_of(device);
  return device->core->kind() == core::DeviceKind::cpu && units > 1 ? units : 0;
}

Properties partition_of(cl_device_id device) {
  return device->parent != nullptr ? static_cast<SubDevice*>(device)->partition : Properties();
}

cl_uint references_to(cl_device_id device) {
  const std::scoped_lock hold(sub_devices().lock);
  return device->parent != nullptr ? static_cast<SubDevice*>(device)->references : 1;
}

}  // namespace weft::opencl

using namespace weft::opencl;

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property* properties,
                          cl_uint room, cl_device_id* parts, cl_uint* count) {
  return boundary(__func__, nullptr, [&] {
    unwrap_device(device);
    Properties partition;
    const std::vector<cl_uint> shares = shares_for(device, properties, partition);
    if (parts != nullptr) {
      require(room >= shares.size(), CL_INVALID_VALUE, "there are {} parts and num_devices is {}",
              shares.size(), room);
      std::ranges::transform(shares, parts,
                             [&](cl_uint share) { return make_part(device, share, partition); });
    }
    if (count != nullptr) {
      *count = shares.size();
    }
  });
}

cl_int clRetainDevice(cl_device_id device) {
  return boundary(__func__, nullptr, [&] { count_reference(device, 1); });
}

cl_int clReleaseDevice(cl_device_id device) {
  return boundary(__func__, nullptr, [&] { count_reference(device, -1); });
}
