#include "comm/ucx/lists.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace weft::comm::ucx {
namespace {

/// UCX writes those that are left out as "^first,second".
struct List {
  explicit List(std::string_view text)
      : is_of_exceptions(text.empty() || text == "all" || text[0] == '^') {
    std::istringstream words(
        std::string(text == "all" ? "" : text.substr(text.starts_with('^') ? 1 : 0)));
    for (std::string name; std::getline(words, name, ',');) {
      names.push_back(name);
    }
  }

  [[nodiscard]] bool allows(const std::string& name) const {
    return (std::ranges::count(names, name) == 0) == is_of_exceptions;
  }

  bool is_of_exceptions;
  std::vector<std::string> names;
};

}  // namespace

std::string without_system_v(std::string_view users) {
  List list(users);
  if (list.is_of_exceptions) {
    list.names.emplace_back("sysv");
  } else {
    for (std::string& name : list.names) {
      if (name == "sm" || name == "shm") {
        name = "posix,cma";
      } else if (name == "mm") {
        name = "posix";
      }
    }
  }
  return fmt::format("{}{}", list.is_of_exceptions ? "^" : "", fmt::join(list.names, ","));
}

std::string with_rdma_ports(std::vector<std::string> cards, const std::vector<std::string>& ports,
                            std::string_view users) {
  const List list(users);
  std::ranges::copy_if(ports, std::back_inserter(cards),
                       [&](const std::string& port) { return list.allows(port); });
  return fmt::format("{}", fmt::join(cards, ","));
}

}  // namespace weft::comm::ucx
