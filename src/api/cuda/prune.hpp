#pragma once

#include <vector>

namespace weft::cuda {

/// For before each addition to a list whose entries go stale unseen. Doubling the room after a pass
/// keeps passes rare.
template <class T, class Predicate>
void prune_if_full(std::vector<T>& list, Predicate is_stale) {
  if (list.size() == list.capacity()) {
    std::erase_if(list, is_stale);
    list.reserve(2 * list.size());
  }
}

}  // namespace weft::cuda
