#include "gather_scatter/local/device_folds.hpp"

#include <array>
#include <cstring>
#include <mutex>

#include "comm/delivery/staging.hpp"
#include "comm/error.hpp"
#include "comm/messages/reduction.hpp"
#include "gather_scatter/tuning.hpp"
#include "runtime/runtime.hpp"

namespace weft::gs {
namespace {

using comm::Reduction;

/// Most batches have some dozens of rows.
constexpr std::uint32_t group_items = 64;

/// A group for each batch. It folds in the host's order, so it gives the host's bits.
constexpr std::string_view fold_source = R"(
typedef struct { uint ins, outs, width, rows, first; } Batch;

T sum_of(T a, T b) { return (Wrapping)a + (Wrapping)b; }
T product_of(T a, T b) { return (Wrapping)a * (Wrapping)b; }
T min_of(T a, T b) { return b < a ? b : a; }
T max_of(T a, T b) { return a < b ? b : a; }
T common_prefix_of(Wrapping a, Wrapping b) {
  while (a != b && a != 0 && b != 0) {
    if (a < b) b /= 2; else a /= 2;
  }
  return a != 0 ? a : b;
}

kernel void fold(global const Batch* batches, global const uint* indices, global const T* from,
                 ulong from_stride, global T* to, ulong to_stride, ulong fields) {
  const Batch batch = batches[get_group_id(0)];
  const uint outs = batch.outs != 0 ? batch.outs : batch.ins;
  const uint first_out = batch.outs != 0 ? batch.ins : 0;
  for (uint item = get_local_id(0); item < batch.rows * batch.width; item += get_local_size(0)) {
    global const uint* row = indices + batch.first + item / batch.width * (first_out + outs);
    const ulong lane = item % batch.width;
    for (ulong field = 0; field < fields; ++field) {
      T result = batch.ins > 0 ? from[(row[0] + lane) * from_stride + field] : NEUTRAL;
      for (uint in = 1; in < batch.ins; ++in) {
        result = COMBINE(result, from[(row[in] + lane) * from_stride + field]);
      }
      for (uint out = 0; out < outs; ++out) {
        to[(row[first_out + out] + lane) * to_stride + field] = result;
      }
    }
  }
}
)";

std::string options_for(comm::Scalar scalar, Reduction reduction) {
  struct Words {
    const char *type, *wrapping, *least, *most;
  };
  static constexpr auto by_scalar = std::to_array<Words>({
      {"int", "uint", "INT_MIN", "INT_MAX"},
      {"uint", "uint", "0", "UINT_MAX"},
      {"long", "ulong", "LONG_MIN", "LONG_MAX"},
      {"ulong", "ulong", "0", "ULONG_MAX"},
      {"float", "float", "-FLT_MAX", "FLT_MAX"},
      {"double", "double", "-DBL_MAX", "DBL_MAX"},
  });
  const Words& words = by_scalar.at(static_cast<std::size_t>(scalar));
  const char* const neutral = reduction == Reduction::min       ? words.most
                              : reduction == Reduction::max     ? words.least
                              : reduction == Reduction::product ? "1"
                                                                : "0";
  return fmt::format("-DT={} -DWrapping={} -DCOMBINE={}_of -DNEUTRAL={}", words.type,
                     words.wrapping, comm::name_of(reduction), neutral);
}

std::shared_ptr<const core::Kernel> build(core::Device& device, const std::string& options) {
  image::Request request{.source = {{"gather_scatter.cl", std::string(fold_source)}},
                         .options = options};
  device.aim(request);
  const image::Reply reply = runtime::Runtime::instance().compile(request);
  if (reply.verdict != image::Verdict::built) {
    comm::refuse(comm::Fault::system, "cannot build the kernel of a gather-scatter for {}: {}",
                 device.name(), reply.log);
  }
  return device.load(reply.image, {}).kernels.front();
}

}  // namespace

DeviceFolds::DeviceFolds(core::Device& device, const Plan& plan)
    : device_(device), slots_(device.allocate((plan.slots() + 1) * tuning::most_slot_bytes)) {
  for (const Tables& tables : plan.tables) {
    for (const Table* const table : {&tables.pack, &tables.interior, &tables.unpack}) {
      if (!table->batches.empty()) {
        tables_[table] = {upload(std::as_bytes(std::span(table->batches))),
                          upload(std::as_bytes(std::span(table->indices)))};
      }
    }
  }
}

core::Allocation DeviceFolds::upload(std::span<const std::byte> bytes) const {
  core::Allocation memory = device_.allocate(bytes.size());
  const auto copy = std::make_shared<comm::Operation>();
  comm::stage_in(bytes.data(), comm::SegmentList({memory.get(), bytes.size(), &device_}),
                 copy->ending());
  copy->result();
  return memory;
}

std::shared_ptr<const core::Kernel> DeviceFolds::kernel_for(comm::Scalar scalar,
                                                            Reduction reduction) const {
  using Key = std::tuple<core::Device*, comm::Scalar, Reduction>;
  static auto& mutex = *new std::mutex;
  static auto& kernels = *new std::map<Key, std::shared_ptr<const core::Kernel>>;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const core::Kernel>& kernel = kernels[{&device_, scalar, reduction}];
  if (!kernel) {
    kernel = build(device_, options_for(scalar, reduction));
  }
  return kernel;
}

void DeviceFolds::run(const std::shared_ptr<const core::Kernel>& kernel, const Table& table,
                      const Pass& pass, comm::Sequel sequel) const {
  const image::Kernel& signature = kernel->signature();
  core::Launch launch{
      .kernel = kernel,
      .grid = {.group_count = {table.batches.size(), 1, 1}, .group_shape = {group_items, 1, 1}},
      .arguments = core::Launch::Arguments(signature.argument_bytes),
      .largest_allocation_bytes = device_.limits().memory_bytes};
  const auto set_arguments = [&](const auto&... values) {
    auto argument = signature.arguments.begin();
    (std::memcpy(&launch.arguments[argument++->offset], &values, sizeof values), ...);
  };
  const Copy& copy = tables_.at(&table);
  set_arguments(copy.batches.get(), copy.indices.get(), pass.from.start, pass.from.stride,
                pass.to.start, pass.to.stride, pass.fields);
  comm::run_on(device_, std::move(launch), std::move(sequel));
}

}  // namespace weft::gs
