#include "api/sycl/constants.hpp"

#include <algorithm>
#include <cstring>

#include "api/sycl/group.hpp"

namespace weft::sycl {
namespace {

Constants& constants_of(abi::Object* holder) {
  auto* const group = as<Group>(holder);
  return group != nullptr ? group->own_constants() : unwrap<Bundle>(holder).constants;
}

}  // namespace

void Constants::set(const abi::Constant& constant, const void* value) {
  values_[constant.identity] = {constant, {static_cast<const char*>(value), constant.bytes}};
}

void Constants::get(const abi::Constant& constant, void* value) const {
  if (const auto found = values_.find(constant.identity); found != values_.end()) {
    std::memcpy(value, found->second.bytes.data(), constant.bytes);
  }
}

std::vector<image::Specialisation> Constants::for_kernel(const KernelId& kernel) const {
  std::vector<image::Specialisation> found;
  for (const auto& [identity, value] : values_) {
    if (reads(kernel, value.constant)) found.push_back({value.constant.key, value.bytes});
  }
  // Addresses change from run to run, and the kernel cache should not.
  std::ranges::sort(found, {}, &image::Specialisation::key);
  return found;
}

bool reads(const KernelId& kernel, const abi::Constant& constant) {
  const auto is_among = [&](const std::vector<std::string>& keys, const Unit& reader) {
    return std::ranges::count(keys, constant.key) != 0 &&
           (reader.is(constant.unit) || !is_private_to_its_file(constant.key));
  };
  return is_among(kernel.source().constants, kernel.unit) ||
         std::ranges::any_of(kernel.unit.providers().units, [&](Unit* unit) {
           return is_among(unit->library()->constants, *unit);
         });
}

extern "C" {

abi::Result weft_sycl_set_constant(abi::Object* holder, const abi::Constant* constant,
                                   const void* value) noexcept {
  return boundary([&] { constants_of(holder).set(*constant, value); });
}

abi::Result weft_sycl_get_constant(abi::Object* holder, const abi::Constant* constant,
                                   void* value) noexcept {
  return boundary([&] { constants_of(holder).get(*constant, value); });
}

abi::Result weft_sycl_has_constant(abi::Object* bundle, const abi::Constant* constant,
                                   bool* has) noexcept {
  return boundary([&] {
    *has = std::ranges::any_of(unwrap<Bundle>(bundle).kernels,
                               [&](const KernelId* kernel) { return reads(*kernel, *constant); });
  });
}

}  // extern "C"
}  // namespace weft::sycl
