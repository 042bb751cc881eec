#include <fmt/core.h>

#include <cstdlib>

#include "runtime/kernel_cache.hpp"
#include "tools/commands.hpp"

namespace weft::tools {

int print_cache() {
  const runtime::KernelCache cache(config());
  const auto [entries, size] = cache.usage();
  fmt::print("Folder    {}\n",
             cache.path().empty() ? "none: set HOME or WEFT_CACHE_DIR" : cache.path());
  fmt::print("Programs  {}\n", entries);
  fmt::print("Size      {}\n", to_string(size));
  fmt::print("Limit     {}\n", to_string(cache.limit()));
  return EXIT_SUCCESS;
}

int clear_cache() {
  const runtime::KernelCache cache(config());
  const auto [entries, size] = cache.usage();
  cache.clear();
  fmt::print("Removed {} program{} ({}).\n", entries, entries == 1 ? "" : "s", to_string(size));
  return EXIT_SUCCESS;
}

}  // namespace weft::tools
