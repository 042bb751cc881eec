#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

/// Each piece of a random kernel is both OpenCL C and a function that does the same. So the
/// expected result owes nothing to the compiler.
namespace weft::test {

using Word = std::uint32_t;

inline constexpr Word variable_count = 5;
inline constexpr Word array_length = 12;
inline constexpr Word deepest_nesting = 4;
inline constexpr Word counter_count = 4;
inline constexpr Word most_items = 1024;
inline constexpr Word input_length = 8 * most_items;
/// Each work-item owns this many words of each plane of the output.
inline constexpr Word plane_width = 4;
inline constexpr Word plane_count = 8;
inline constexpr Word plane_length = plane_width * most_items;

struct Memory {
  std::vector<Word> in;
  std::vector<Word> out;
  std::vector<Word> counters;
};

/// What a group's work-items have in common.
struct Shared {
  Memory& memory;
  Word total = 0;  ///< Work-items in the launch.
  Word size = 0;   ///< Work-items in the group.
  std::vector<Word> tile;
  Word tally = 0;
};

struct Item {
  Shared* shared = nullptr;
  Word id = 0;
  Word x = 0;
  Word y = 0;
  Word local_id = 0;
  Word local_x = 0;
  Word uniform = 0;  ///< Changes only where the whole group is together.
  Word cursor = 0;   ///< The id plus something uniform.
  std::array<Word, variable_count> variables{};
  std::array<Word, array_length> array{};
  std::array<Word, 2 * deepest_nesting> trips{};
  bool has_returned = false;
};

enum class Flow : std::uint8_t { next, break_, continue_, return_ };

template <class Signature>
struct Code {
  std::string text;
  std::function<Signature> run;
};

using Expression = Code<Word(const Item&)>;
using Statement = Code<Flow(Item&)>;
/// It may hold barriers, so it runs for all work-items of a group at once.
using GroupStatement = Code<void(std::vector<Item>&)>;

}  // namespace weft::test
