#include "api/sycl/kernel_id.hpp"

#include <fmt/ranges.h>

#include <charconv>

#include "api/sycl/units.hpp"
#include "base/demangle.hpp"

namespace weft::sycl {
namespace {

/// A program that sets a new value for every launch would otherwise keep them all.
constexpr std::size_t most_variants = 64;

std::string_view between(std::string_view text, std::string_view open, char close) {
  const std::size_t start = text.find(open);
  if (start == std::string_view::npos) return text;
  text.remove_prefix(start + open.size());
  return text.substr(0, text.rfind(close));
}

}  // namespace

std::string KernelId::title() const {
  const std::string name = demangle(source().name);
  const std::string_view given = between(name, "Key<", '>');
  const bool is_unnamed = given.ends_with('}') || given.find("$_") != std::string_view::npos;
  return std::string(is_unnamed ? between(source().place, "= ", ']') : given);
}

bool KernelId::is_same_as(const KernelId& other) const {
  return this == &other ||
         (source().key == other.source().key && !is_private_to_its_file(source().key));
}

std::string KernelId::why_it_cannot_run_on(const Device& device) const {
  for (const std::uint32_t each : source().aspects) {
    if (!device.has(static_cast<aspect>(each))) {
      return fmt::format("its device_has attribute names aspect number {}, which the device lacks",
                         each);
    }
  }
  const std::uint32_t lanes = source().required_sub_group_size;
  if (lanes != 0 && lanes != ::sycl::detail::sub_group_lanes) {
    return fmt::format("it requires sub-groups of {}, and the device's have {}", lanes,
                       ::sycl::detail::sub_group_lanes);
  }
  if (const auto& shape = signature.required_group_shape;
      shape && !device.can_hold({(*shape)[0], (*shape)[1], (*shape)[2]})) {
    return fmt::format(
        "it requires work-groups of {}, and the device's have at most {} work-items",
        fmt::join(shape->rend() - source().required_dimensions, shape->rend(), " x "),
        device.most_group_items());
  }
  return {};
}

std::shared_ptr<const core::Kernel> KernelId::code_for(Device& device, const Constants& constants) {
  std::vector<image::Specialisation> values = constants.for_kernel(*this);
  std::string variant;
  for (const auto& [key, value] : values) variant.append(key).append("=").append(value);
  const std::scoped_lock hold(mutex_);
  const std::pair wanted{&device, std::move(variant)};
  if (const auto found = loaded_.find(wanted); found != loaded_.end()) return found->second;
  if (const std::string why = why_it_cannot_run_on(device); !why.empty()) {
    refuse(errc::kernel_not_supported, "kernel '{}' cannot run on {}: {}", title(),
           device.core.name(), why);
  }
  if (loaded_.size() >= most_variants) loaded_.clear();
  auto code = unit.load(*this, device.core, std::move(values));
  return loaded_[wanted] = std::move(code);
}

Answer KernelId::ask(std::string_view name, Object* other) {
  if (name == "name") return signature.name.c_str();
  if (name == "runs_on") return why_it_cannot_run_on(unwrap<Device>(other)).empty();
  return Object::ask(name, other);
}

bool is_private_to_its_file(std::string_view key) {
  // A mangled identifier is its length and then its letters, and a static one has an L before that.
  for (std::size_t at = 0; at < key.size();) {
    std::size_t length = 0;
    const auto [end, error] = std::from_chars(key.data() + at, key.data() + key.size(), length);
    if (error != std::errc()) {
      ++at;
      continue;
    }
    const std::string_view rest = key.substr(end - key.data());
    if (rest.starts_with("_GLOBAL__N") || (at > 0 && key[at - 1] == 'L')) return true;
    const bool is_identifier =
        length <= rest.size() && !rest.starts_with('_') && !rest.starts_with('E');
    at = (end - key.data()) + (is_identifier ? length : 0);
  }
  return false;
}

}  // namespace weft::sycl
