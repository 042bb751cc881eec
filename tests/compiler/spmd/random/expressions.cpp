#include "compiler/spmd/random/expressions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace weft::test {
namespace {

using Signed = std::int32_t;

struct Operator {
  const char* pattern;
  Word (*apply)(Word, Word);
};

constexpr auto arithmetic = std::to_array<Operator>({
    {"({} + {})", [](Word a, Word b) { return a + b; }},
    {"({} - {})", [](Word a, Word b) { return a - b; }},
    {"({} * {})", [](Word a, Word b) { return a * b; }},
    {"({} ^ {})", [](Word a, Word b) { return a ^ b; }},
    {"({} & {})", [](Word a, Word b) { return a & b; }},
    {"({} >> {})", [](Word a, Word b) { return a >> (b % 32); }},
    {"min({}, {})", [](Word a, Word b) { return std::min(a, b); }},
    {"rotate({}, {})", [](Word a, Word b) { return std::rotl(a, static_cast<int>(b % 32)); }},
    {"({1} ? {0} / {1} : 7u)", [](Word a, Word b) { return b ? a / b : 7; }},
    {"({1} ? {0} % {1} : 7u)", [](Word a, Word b) { return b ? a % b : 7; }},
    {"(uint)((int){} / ((int)({} % 9u) * 2 - 6 | 2))",
     [](Word a, Word b) -> Word { return Signed(a) / ((Signed(b % 9) * 2 - 6) | 2); }},
    {"(uint)((((ulong){} << 20) + 1) / ({} + 1ul))",
     [](Word a, Word b) -> Word {
       return ((std::uint64_t{a} << 20) + 1) / (b + std::uint64_t{1});
     }},
    {"(uint)((float)({} & 1023u) * 0.25f + (float)({} & 255u))",
     [](Word a, Word b) { return ((a & 1023) / 4) + (b & 255); }},
    {"(uint)fmax((double){} * 0.5, (double){})", [](Word a, Word b) { return std::max(a / 2, b); }},
    {"(uint)(short)({} + (uchar){})",
     [](Word a, Word b) -> Word { return static_cast<std::int16_t>(a + (b & 255)); }},
    {"as_uint(as_uchar4({}).wzyx | (uchar4)((uchar){}))",
     [](Word a, Word b) { return __builtin_bswap32(a) | ((b & 255) * 0x01010101); }},
    {"((uint4)({0}, 1u, 2u, {1}) * 3u)[{1} & 3u]",
     [](Word a, Word b) { return 3 * std::array{a, 1U, 2U, b}[b & 3]; }},
});

constexpr auto comparisons = std::to_array<Operator>({
    {"({} < {})", [](Word a, Word b) -> Word { return a < b; }},
    {"({} == {})", [](Word a, Word b) -> Word { return a == b; }},
    {"({} <= {})", [](Word a, Word b) -> Word { return a <= b; }},
    {"({} > {})", [](Word a, Word b) -> Word { return a > b; }},
    {"((int){} < (int){} - 3)", [](Word a, Word b) -> Word { return Signed(a) < Signed(b) - 3; }},
});

constexpr auto connectives = std::to_array<Operator>({
    {"({} && {})", [](Word a, Word b) -> Word { return a && b; }},
    {"({} || {})", [](Word a, Word b) -> Word { return a || b; }},
    {"({} && !{})", [](Word a, Word b) -> Word { return a && !b; }},
});

Expression apply(const Operator& operation, const Expression& left, const Expression& right) {
  return {fmt::format(fmt::runtime(operation.pattern), left.text, right.text),
          [=](const Item& item) { return operation.apply(left.run(item), right.run(item)); }};
}

Expression constant(Word value) {
  return {fmt::format("{}u", value), [=](const Item&) { return value; }};
}

Expression modulo(const Expression& value, Word end) {
  return apply({"({} % {})", [](Word a, Word b) { return a % b; }}, value, constant(end));
}

Expression field(const char* name, Word Item::* member) {
  return {name, [=](const Item& item) { return item.*member; }};
}

Expression any_id(Dice& dice) {
  const std::array ids{field("id", &Item::id),
                       field("x", &Item::x),
                       field("y", &Item::y),
                       field("cursor", &Item::cursor),
                       field("local_id", &Item::local_id),
                       field("local_x", &Item::local_x)};
  return ids[dice.below(dice.uses_groups() ? 6 : 4)];
}

/// Reads with each of the patterns of addresses that the vectoriser tells apart.
Expression load(Dice& dice) {
  const Expression id = any_id(dice);
  const Word k = 1 + dice.below(5);
  const auto read = [&](const char* pattern, Word (*index)(Word, Word)) -> Expression {
    return {fmt::format(fmt::runtime(pattern), id.text, k),
            [=](const Item& item) { return item.shared->memory.in.at(index(id.run(item), k)); }};
  };
  switch (dice.below(11)) {
    case 0:
      return read("in[(int){} + {}]", [](Word i, Word k) { return i + k; });
    case 1:
      return read("in[{} * {}u + 1u]", [](Word i, Word k) { return (i * k) + 1; });
    case 2:
      return read("in[8000 - (long){} * {}]", [](Word i, Word k) { return 8000 - (i * k); });
    case 3:
      return read("({0} >= {1}u ? in[{0} - {1}u] : in[0])",
                  [](Word i, Word k) { return i >= k ? i - k : 0; });
    case 4:
      return read("in[min({}, {}u * 20u)]", [](Word i, Word k) { return std::min(i, k * 20); });
    case 5:
      return read("in[{} % ({}u + 20u)]", [](Word i, Word k) { return i % (k + 20); });
    case 6:
      return read("in[{} / ({}u + 20u)]", [](Word i, Word k) { return i / (k + 20); });
    case 7:
      return read("((global const uint4*)in)[{}].z", [](Word i, Word) { return (4 * i) + 2; });
    case 8:
      return read("vload3(0, in + {} * {}u).y", [](Word i, Word k) { return (i * k) + 1; });
    case 9:
      return {fmt::format("(uint)((global const uchar*)in)[{} * {}u]", id.text, k),
              [=](const Item& item) {
                const Word byte = id.run(item) * k;
                return (item.shared->memory.in.at(byte / 4) >> (8 * (byte % 4))) & 255;
              }};
    default: {
      const Expression index = modulo(expression(dice, 0), input_length);
      return {fmt::format("in[{}]", index.text),
              [=](const Item& item) { return item.shared->memory.in.at(index.run(item)); }};
    }
  }
}

Expression leaf(Dice& dice) {
  switch (dice.below(10)) {
    case 0:
      return constant(dice.below(2) ? dice.below(40) : dice.word());
    case 1:
      return uniform_expression(dice);
    case 2:
      return any_id(dice);
    case 3:
    case 4:
      return load(dice);
    case 5: {
      const Expression index =
          modulo(dice.below(2) ? leaf(dice) : uniform_expression(dice), array_length);
      return {fmt::format("array[{}]", index.text),
              [=](const Item& item) { return item.array[index.run(item)]; }};
    }
    case 6: {
      const Word n = dice.below(2 * deepest_nesting);
      return {fmt::format("trip{}", n), [=](const Item& item) { return item.trips[n]; }};
    }
    default: {
      const Word n = dice.below(variable_count);
      return {fmt::format("v{}", n), [=](const Item& item) { return item.variables[n]; }};
    }
  }
}

}  // namespace

Expression uniform_expression(Dice& dice) {
  const Word index = dice.below(64);
  const Expression input{fmt::format("in[{}]", index),
                         [=](const Item& item) { return item.shared->memory.in[index]; }};
  const Expression state = field("uniform", &Item::uniform);
  return dice.one_of(std::array{input, state, apply(dice.one_of(arithmetic), state, input)});
}

Expression expression(Dice& dice, Word depth) {
  if (depth == 0 || dice.below(4) == 0) return leaf(dice);
  const Expression left = expression(dice, depth - 1);
  const Expression right = expression(dice, depth - 1);
  return apply(dice.one_of(arithmetic), left, right);
}

Expression condition(Dice& dice) {
  const Operator comparison = dice.one_of(comparisons);
  const auto compare = [&](const Expression& left, Word end) {
    return apply(comparison, left, modulo(uniform_expression(dice), end));
  };
  switch (dice.below(6)) {
    case 0:
      return compare(modulo(uniform_expression(dice), 3), 3);
    case 1:
      return compare(any_id(dice), 40);
    case 2: {
      const Expression left = condition(dice);
      const Expression right = condition(dice);
      return apply(dice.one_of(connectives), left, right);
    }
    default:
      return compare(modulo(expression(dice, 1), 7), 7);
  }
}

}  // namespace weft::test
