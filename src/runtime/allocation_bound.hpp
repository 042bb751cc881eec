#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <variant>

#include "core/address_table.hpp"
#include "core/executable_graph.hpp"

namespace weft::runtime {

/// Keeps core::Launch::largest_allocation_bytes true in one executable graph, whose kernels may
/// come upon memory that was allocated after their nodes were made. All its nodes are `Operation`s.
template <class Operation>
class AllocationBound {
 public:
  /// OpenCL knows which kernels use only buffers, and gives those a bound of 0.
  enum class Kernels : std::uint8_t { all, with_a_bound };

  /// For before each launch. It does nothing unless the largest allocation has changed.
  void raise_in(core::ExecutableGraph& graph, Kernels kernels = Kernels::all) {
    const std::uint64_t largest = core::AddressTable::instance().largest_bytes();
    if (std::exchange(bytes_, largest) == largest) {
      return;
    }
    graph.revise([&](const core::Operation& before) -> std::shared_ptr<const core::Operation> {
      const auto* const launch = std::get_if<core::Launch>(&before.command);
      if (launch == nullptr || launch->largest_allocation_bytes >= largest ||
          (launch->largest_allocation_bytes == 0 && kernels == Kernels::with_a_bound)) {
        return nullptr;
      }
      auto revised = std::make_shared<Operation>(static_cast<const Operation&>(before));
      std::get<core::Launch>(revised->command).largest_allocation_bytes = largest;
      return revised;
    });
  }

  /// For when the graph has taken operations from elsewhere.
  void forget() { bytes_ = 0; }

 private:
  std::uint64_t bytes_ = 0;  ///< That every kernel allows for.
};

}  // namespace weft::runtime
