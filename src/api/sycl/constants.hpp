#pragma once

#include <map>

#include "api/sycl/boundary.hpp"
#include "image/request.hpp"

namespace weft::sycl {

class KernelId;

/// The specialisation constants that a command group or a bundle has set.
class Constants {
 public:
  [[nodiscard]] bool empty() const { return values_.empty(); }
  void set(const abi::Constant& constant, const void* value);
  /// Leaves `value` as it is if none was set.
  void get(const abi::Constant& constant, void* value) const;
  /// Takes those of `other` that this lacks.
  void merge(const Constants& other) { values_.insert(other.values_.begin(), other.values_.end()); }
  /// Those that `kernel` reads.
  [[nodiscard]] std::vector<image::Specialisation> for_kernel(const KernelId& kernel) const;

 private:
  struct Value {
    abi::Constant constant;
    std::string bytes;
  };

  std::map<const void*, Value> values_;  ///< By their identities.
};

bool reads(const KernelId& kernel, const abi::Constant& constant);

}  // namespace weft::sycl
