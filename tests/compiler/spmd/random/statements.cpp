#include "compiler/spmd/random/statements.hpp"

#include <fmt/core.h>

#include <utility>

namespace weft::test {
namespace {

/// A statement that always goes on to the next.
Statement plain(std::string text, const std::function<void(Item&)>& run) {
  return {std::move(text) + "\n", [=](Item& item) {
            run(item);
            return Flow::next;
          }};
}

Statement assignment(Dice& dice) {
  const Word n = dice.below(variable_count);
  const Expression value = expression(dice);
  if (dice.below(4) == 0) {
    return plain(fmt::format("v{} = {};", n, value.text),
                 [=](Item& item) { item.variables[n] = value.run(item); });
  }
  return plain(fmt::format("v{0} = v{0} * 3u + {1};", n, value.text),
               [=](Item& item) { item.variables[n] = (item.variables[n] * 3) + value.run(item); });
}

Statement array_store(Dice& dice) {
  const Expression index = dice.below(2) ? expression(dice, 0) : uniform_expression(dice);
  const Expression value = expression(dice, 1);
  return plain(fmt::format("array[{} % {}u] = {};", index.text, array_length, value.text),
               [=](Item& item) { item.array[index.run(item) % array_length] = value.run(item); });
}

/// Each plane has its own way to share its words out among the work-items.
Statement output(Dice& dice) {
  struct Way {
    const char* pattern;
    void (*write)(Word* plane, const Item& item, Word value);
  };
  static constexpr std::array<Way, plane_count - 1> ways{{
      {"{}[id] += {};", [](Word* plane, const Item& item, Word v) { plane[item.id] += v; }},
      {"{}[(int)id * 3 + 1] = {};",
       [](Word* plane, const Item& item, Word v) { plane[(item.id * 3) + 1] = v; }},
      {"{}[total - 1u - id] = {};",
       [](Word* plane, const Item& item, Word v) { plane[item.shared->total - 1 - item.id] = v; }},
      {"{}[id ^ 5u] ^= {};",
       [](Word* plane, const Item& item, Word v) { plane[item.id ^ 5] ^= v; }},
      {"((global uint2*){})[id] += (uint2)({}, id);",
       [](Word* plane, const Item& item, Word v) {
         plane[2 * item.id] += v;
         plane[(2 * item.id) + 1] += item.id;
       }},
      {"((global uchar*){})[id] = (uchar){};",
       [](Word* plane, const Item& item, Word v) {
         reinterpret_cast<std::uint8_t*>(plane)[item.id] = v;
       }},
      {"{}[(id + 7u) % total] = {};",
       [](Word* plane, const Item& item, Word v) {
         plane[(item.id + 7) % item.shared->total] = v;
       }},
  }};
  const Word way = dice.below(ways.size());
  const Word start = (way + 1) * plane_length;
  const Expression value = expression(dice, 1);
  return plain(
      fmt::format(fmt::runtime(ways[way].pattern), fmt::format("(out + {})", start), value.text),
      [=](Item& item) { ways[way].write(&item.shared->memory.out[start], item, value.run(item)); });
}

Statement count(Dice& dice) {
  const Expression value = expression(dice, 0);
  return plain(fmt::format("atomic_add(counters + {0} % {1}u, {0});", value.text, counter_count),
               [=](Item& item) {
                 item.shared->memory.counters[value.run(item) % counter_count] += value.run(item);
               });
}

Statement jump(Dice& dice, const char* keyword, Flow flow) {
  const Expression test = condition(dice);
  return {fmt::format("if ({}) {};\n", test.text, keyword),
          [=](Item& item) { return test.run(item) ? flow : Flow::next; }};
}

Statement branch(Dice& dice, Word depth, bool in_loop, bool may_return) {
  const Expression test = condition(dice);
  const Statement yes = statements(dice, depth + 1, in_loop, may_return);
  const Statement no =
      dice.below(2) ? statements(dice, depth + 1, in_loop, may_return) : plain("", [](Item&) {});
  return {fmt::format("if ({}) {{\n{}}} else {{\n{}}}\n", test.text, yes.text, no.text),
          [=](Item& item) { return (test.run(item) ? yes : no).run(item); }};
}

Statement choice(Dice& dice, Word depth, bool may_return) {
  const Expression selector = dice.below(3) ? expression(dice, 0) : uniform_expression(dice);
  const Statement falls = assignment(dice);
  const Statement second = statements(dice, depth + 1, false, may_return);
  const Statement other = assignment(dice);
  return {fmt::format("switch ({} % 6u) {{\ncase 0: {}case 1: case 4: {{\n{}}} break;\ncase 2: "
                      "break;\ndefault: {}}}\n",
                      selector.text, falls.text, second.text, other.text),
          [=](Item& item) {
            const Word chosen = selector.run(item) % 6;
            if (chosen == 0) falls.run(item);
            if (chosen == 0 || chosen == 1 || chosen == 4) return second.run(item);
            return chosen == 2 ? Flow::next : other.run(item);
          }};
}

Statement loop(Dice& dice, Word depth, bool may_return) {
  const Expression bound = dice.below(2) ? expression(dice, 0) : uniform_expression(dice);
  const Statement body = statements(dice, depth + 1, true, may_return);
  return {fmt::format("for (trip{0} = 0; trip{0} < {1} % 5u; trip{0}++) {{\n{2}}}\n", depth,
                      bound.text, body.text),
          [=](Item& item) {
            for (Word& trip = item.trips[depth] = 0; trip < bound.run(item) % 5; ++trip) {
              const Flow flow = body.run(item);
              if (flow == Flow::break_) break;
              if (flow == Flow::return_) return flow;
            }
            return Flow::next;
          }};
}

Statement loop_with_two_entries(Dice& dice, Word depth) {
  const Word label = dice.word();
  const Expression test = condition(dice);
  const Statement first = assignment(dice);
  const Statement second = assignment(dice);
  return plain(fmt::format("trip{0} = 0;\nif ({2}) goto middle{1};\ndo {{\n{3}middle{1}: {4}}} "
                           "while (++trip{0} < 1u + v0 % 4u);",
                           depth, label, test.text, first.text, second.text),
               [=](Item& item) {
                 item.trips[depth] = 0;
                 bool skips = test.run(item) != 0;
                 do {
                   if (!std::exchange(skips, false)) first.run(item);
                   second.run(item);
                 } while (++item.trips[depth] < 1 + (item.variables[0] % 4));
               });
}

Statement statement(Dice& dice, Word depth, bool in_loop, bool may_return) {
  const Word roll = dice.below(depth + 1 < deepest_nesting ? 18 - (2 * depth) : 10);
  if (roll < 2 && in_loop)
    return roll ? jump(dice, "break", Flow::break_) : jump(dice, "continue", Flow::continue_);
  if (roll == 2 && may_return) return jump(dice, "return", Flow::return_);
  if (roll == 3) return array_store(dice);
  if (roll == 4) return dice.below(3) ? output(dice) : count(dice);
  if (roll == 5) return output(dice);
  if (roll < 10) return assignment(dice);
  if (roll == 13) return choice(dice, depth, may_return);
  if (roll == 15) return loop_with_two_entries(dice, depth);
  return roll % 2 ? loop(dice, depth, may_return) : branch(dice, depth, in_loop, may_return);
}

}  // namespace

Statement statements(Dice& dice, Word depth, bool in_loop, bool may_return) {
  std::vector<Statement> list(1 + dice.below(3));
  std::string text;
  for (Statement& each : list) {
    each = statement(dice, depth, in_loop, may_return);
    text += each.text;
  }
  return {text, [=](Item& item) {
            for (const Statement& each : list) {
              if (const Flow flow = each.run(item); flow != Flow::next) return flow;
            }
            return Flow::next;
          }};
}

}  // namespace weft::test
