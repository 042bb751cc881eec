#include "core/check/order/footprint.hpp"

namespace weft::check {

void hand_in(const core::Task& /*task*/, Footprint&& /*footprint*/) {}

}  // namespace weft::check
