#include "runtime/runtime.hpp"

#include "base/config.hpp"

namespace weft::runtime {

Runtime::Runtime() : compiler_(config()) {}

Runtime& Runtime::instance() {
  // Never destroyed, since applications release objects from their own static destructors.
  static auto* const runtime = new Runtime;
  return *runtime;
}

}  // namespace weft::runtime
