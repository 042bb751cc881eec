#include "runtime/language.hpp"

#include <array>
#include <atomic>

namespace weft::runtime {
namespace {

std::array<std::atomic<Language*>, 2> languages{};

}  // namespace

Language* Language::find(Name name) { return languages.at(static_cast<std::size_t>(name)); }

void Language::enrol(Name name, Language& language) {
  languages.at(static_cast<std::size_t>(name)) = &language;
}

}  // namespace weft::runtime
