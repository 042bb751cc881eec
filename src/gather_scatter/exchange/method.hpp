#pragma once

#include "gather_scatter/exchange/exchange.hpp"

namespace weft::gs {

/// Collective. Where `method` leaves the choice open, it times both and keeps the faster.
std::unique_ptr<Exchange> open_exchange(const Parley& parley, const Plan& plan,
                                        comm::Method method);

}  // namespace weft::gs
