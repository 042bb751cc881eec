#pragma once

#include <vector>

/// The cases of a program. planted_test.py says how their faults are marked.
namespace weft::planted {

/// Makes its mistake if `bug` is set. Returns whether its answer is right.
using Case = bool (*)(bool bug);

bool add(const char* name, Case body);

/// `value(0)` to `value(count - 1)`.
template <class T = int, class Function>
std::vector<T> table(int count, Function value) {
  std::vector<T> values(count);
  for (int i = 0; i < count; ++i) values[i] = value(i);
  return values;
}

inline std::vector<int> counting(int count, int first = 0, int step = 1) {
  return table(count, [=](int i) { return first + i * step; });
}

inline std::vector<int> same(int count, int value) { return counting(count, value, 0); }

}  // namespace weft::planted

/// A program with a fault, and its corrected twin.
#define FAULTY(name)                                                           \
  static bool name##_case(bool bug);                                           \
  static const bool name##_is_listed = weft::planted::add(#name, name##_case); \
  static bool name##_case(bool bug)

/// A program that only looks as if it had a fault.
#define CORRECT(name)                                                \
  static bool name##_case();                                         \
  static const bool name##_is_listed =                               \
      weft::planted::add(#name, [](bool) { return name##_case(); }); \
  static bool name##_case()
