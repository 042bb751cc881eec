#include "core/poller.hpp"

namespace weft::core {

std::atomic<Poller*> Poller::installed = nullptr;

}  // namespace weft::core
