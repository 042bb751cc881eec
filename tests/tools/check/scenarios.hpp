#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

/// A program of scenarios runs those that its arguments name. A comment such as "here: NAME" marks
/// the line at which a test expects a fault.
inline std::map<std::string, void (*)()>& scenarios() {
  static std::map<std::string, void (*)()> all;
  return all;
}

#define SCENARIO(name)                                                    \
  static void name();                                                     \
  static const bool has_##name = scenarios().emplace(#name, name).second; \
  static void name()

#define MUST(condition)                                                   \
  if (!(condition)) {                                                     \
    std::fprintf(stderr, "line %d: %s is false\n", __LINE__, #condition); \
    std::exit(99);                                                        \
  }

inline int run_scenarios(int count, char** words) {
  for (int index = 1; index < count; ++index) {
    scenarios().at(words[index])();
  }
  return 0;
}
