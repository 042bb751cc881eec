#pragma once

#include <map>
#include <mutex>

#include "api/sycl/constants.hpp"
#include "api/sycl/platform.hpp"
#include "core/kernel.hpp"

namespace weft::sycl {

class Unit;

/// A kernel of one source file. It lasts as long as the process, and is a device image too.
class KernelId final : public Object {
 public:
  KernelId(Unit& unit, const image::Kernel& signature) : unit(unit), signature(signature) {}

  Answer ask(std::string_view name, Object* other) override;
  [[nodiscard]] const image::SyclKernel& source() const { return *signature.sycl; }
  /// For messages.
  [[nodiscard]] std::string title() const;
  /// Several files may have a kernel of a header that they share.
  [[nodiscard]] bool is_same_as(const KernelId& other) const;
  /// Empty if it can.
  [[nodiscard]] std::string why_it_cannot_run_on(const Device& device) const;
  /// Builds and loads it at the first call for each device and set of values.
  std::shared_ptr<const core::Kernel> code_for(Device& device, const Constants& constants);

  Unit& unit;
  const image::Kernel& signature;

 private:
  std::mutex mutex_;
  std::map<std::pair<const Device*, std::string>, std::shared_ptr<const core::Kernel>> loaded_;
};

/// Whether a key names something with internal linkage, which other files may name alike.
bool is_private_to_its_file(std::string_view key);

}  // namespace weft::sycl
