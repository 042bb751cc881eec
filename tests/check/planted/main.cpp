// With a case's name, runs that case with its fault. With none, runs them all without.

#include <cstdio>
#include <map>
#include <string>

#include "cases.hpp"

namespace weft::planted {
namespace {

std::map<std::string, Case>& cases() {
  static std::map<std::string, Case> all;
  return all;
}

}  // namespace

bool add(const char* name, Case body) { return cases().emplace(name, body).second; }

}  // namespace weft::planted

int main(int argc, char** argv) {
  using weft::planted::cases;
  if (argc > 1) {
    cases().at(argv[1])(true);
    return 0;  // Whatever the answer, so that only `weft check` can make the run fail.
  }
  for (const auto& [name, body] : cases()) {
    std::printf("%s %s\n", name.c_str(), body(false) ? "right" : "wrong");
    std::fflush(stdout);
  }
}
