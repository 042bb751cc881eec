#include "api/sycl/group.hpp"

#include <algorithm>

#include "api/sycl/launch.hpp"
#include "base/round_up.hpp"
#include "core/check/session.hpp"

namespace weft::sycl {

Answer Group::ask(std::string_view name, Object* other) { return target->device.ask(name, other); }

void Group::need(BufferAccessor& accessor) {
  require(accessor.kind != abi::Access::Kind::host, errc::invalid,
          "a command group cannot use an accessor that is for the host");
  if (has(accessor)) return;
  core::Device& device = target->device.core;
  const std::uint32_t alignment = device.limits().buffer_alignment;
  require(accessor.view.offset % alignment == 0, errc::invalid,
          "the sub-buffer starts {} bytes into its buffer, and {} needs a multiple of {}",
          accessor.view.offset, device.name(), alignment);
  if (device.place() == core::host) accessor.show_to_host();
  work.accessors.emplace_back(&accessor);
}

void Group::need(Bundle& given) {
  require(given.context == target->context, errc::invalid,
          "the kernel bundle belongs to another context than the queue's");
  require(constants_.empty(), errc::invalid,
          "a command group cannot both set specialisation constants and use a kernel bundle");
  bundle = &given;
}

bool Group::has(const Accessor& accessor) const {
  const auto is_it = [&](const Ref<BufferAccessor>& each) { return each.get() == &accessor; };
  return std::ranges::any_of(work.accessors, is_it) || std::ranges::any_of(streams, is_it);
}

std::uint64_t Group::reserve_local(std::size_t bytes, std::size_t alignment) {
  constexpr std::size_t beyond_any_device = std::size_t{1} << 48;
  alignment = std::max<std::size_t>(alignment, 16);  // Programs read arrays as vectors.
  const std::uint64_t offset = round_up(local_bytes, alignment);
  local_bytes = offset + std::min(bytes, beyond_any_device);
  if (check::is_on()) local_parts.push_back({offset, bytes});
  return offset;
}

void Group::begin(Work::Kind kind) {
  require(work.kind == Work::Kind::empty, errc::runtime,
          "a command group can have only one kernel, host task or memory operation");
  work.kind = kind;
}

Constants& Group::own_constants() {
  require(!bundle, errc::invalid,
          "this command group's specialisation constants are those of its kernel bundle");
  return constants_;
}

Ref<Object> Group::submit(const abi::Properties* properties) {
  if (work.kernel != nullptr) complete_launch(*this);
  if (work.steps.empty()) work.steps.emplace_back(core::Marker{});
  return target->submit(std::move(work), properties);
}

extern "C" {

abi::Result weft_sycl_open(abi::Object* target, abi::Object** group) noexcept {
  return boundary([&] { *group = make<Group>(unwrap<Target>(target)).hand_over(); });
}

abi::Result weft_sycl_require(abi::Object* group, abi::Object* need) noexcept {
  return boundary([&] {
    auto& described = unwrap<Group>(group);
    if (need == nullptr) return;  // An accessor that was given no buffer.
    if (auto* const event = as<Event>(need)) return described.need(*event);
    if (auto* const accessor = as<BufferAccessor>(need)) return described.need(*accessor);
    if (auto* const bundle = as<Bundle>(need)) described.need(*bundle);
  });
}

abi::Result weft_sycl_barrier(abi::Object* group, bool follows_all) noexcept {
  return boundary([&] {
    auto& described = unwrap<Group>(group);
    described.begin(Work::Kind::barrier);
    described.work.ordering = {.after_all_earlier = follows_all, .before_all_later = true};
  });
}

abi::Result weft_sycl_submit(abi::Object* group, const abi::Properties* properties,
                             abi::Object** result) noexcept {
  return boundary([&] { *result = unwrap<Group>(group).submit(properties).hand_over(); });
}

}  // extern "C"
}  // namespace weft::sycl
