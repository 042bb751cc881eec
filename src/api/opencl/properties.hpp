#pragma once

#include <vector>

#include "api/opencl/boundary.hpp"

namespace weft::opencl {

/// Calls `take(name, value)` for each pair in a list that ends with 0, and refuses a repeated name
/// with `code`. Returns a copy for queries, which is empty if there was no list.
template <class Property, class Take>
std::vector<Property> read_properties(const Property* list, cl_int code, Take take) {
  std::vector<Property> copy;
  if (list == nullptr) {
    return copy;
  }
  for (; list[0] != 0; list += 2) {
    for (std::size_t earlier = 0; earlier < copy.size(); earlier += 2) {
      require(copy[earlier] != list[0], code, "property {:#x} is given twice", list[0]);
    }
    take(list[0], list[1]);
    copy.insert(copy.end(), list, list + 2);
  }
  copy.push_back(0);
  return copy;
}

}  // namespace weft::opencl
