#include <fmt/core.h>

#include <algorithm>

#include "compiler/spmd/random/statements.hpp"

namespace weft::test {
namespace {

using Group = std::vector<Item>;

constexpr const char* barrier = "barrier(CLK_LOCAL_MEM_FENCE);\n";

void for_living(Group& group, const std::function<void(Item&)>& run) {
  for (Item& item : group) {
    if (!item.has_returned) run(item);
  }
}

/// The value of a uniform expression, or 0 if every work-item has returned.
Word in_any(const Group& group, const Expression& uniform) {
  const auto living = std::ranges::find(group, false, &Item::has_returned);
  return living == group.end() ? 0 : uniform.run(*living);
}

GroupStatement apart(Dice& dice, bool may_return) {
  const Statement body = statements(dice, 0, false, may_return);
  return {body.text, [=](Group& group) {
            for_living(group,
                       [&](Item& item) { item.has_returned = body.run(item) == Flow::return_; });
          }};
}

GroupStatement advance(Dice& dice) {
  const Expression step = uniform_expression(dice);
  return {fmt::format("cursor += {0} % 3u;\nuniform = uniform * 5u + {0};\n", step.text),
          [=](Group& group) {
            for_living(group, [&](Item& item) {
              item.cursor += step.run(item) % 3;
              item.uniform = (item.uniform * 5) + step.run(item);
            });
          }};
}

GroupStatement exchange(Dice& dice) {
  const Expression value = expression(dice, 1);
  const Expression distance = dice.below(2) ? expression(dice, 0) : uniform_expression(dice);
  const Word n = dice.below(variable_count);
  return {
      fmt::format("tile[local_id] = {1};\n{0}v{2} += tile[(local_id + {3} % 64u) % size];\n{0}",
                  barrier, value.text, n, distance.text),
      [=](Group& group) {
        for_living(group, [&](Item& item) { item.shared->tile[item.local_id] = value.run(item); });
        for_living(group, [&](Item& item) {
          item.variables[n] +=
              item.shared->tile[(item.local_id + (distance.run(item) % 64)) % item.shared->size];
        });
      }};
}

/// The pattern of a tree reduction, where only the start of each row has work.
GroupStatement prefix(Dice& dice) {
  const bool is_one_item = dice.below(3) == 0;
  const Word end = 2 + dice.below(30);
  return {fmt::format("{0}if ((int)local_x {1} (int)(uniform % {2}u) - 1) tile[local_id] += "
                      "v1;\n{0}v2 ^= tile[local_id];\n",
                      barrier, is_one_item ? "==" : "<", end),
          [=](Group& group) {
            for_living(group, [&](Item& item) {
              const Word bound = item.uniform % end;
              Word& cell = item.shared->tile[item.local_id];
              if (is_one_item ? item.local_x + 1 == bound : item.local_x + 1 < bound)
                cell += item.variables[1];
              item.variables[2] ^= cell;
            });
          }};
}

GroupStatement tally(Dice& dice) {
  const Expression value = expression(dice, 0);
  return {fmt::format("atomic_add(&tally, {1});\n{0}uniform += tally;\n{0}", barrier, value.text),
          [=](Group& group) {
            for_living(group, [&](Item& item) { item.shared->tally += value.run(item); });
            for_living(group, [&](Item& item) { item.uniform += item.shared->tally; });
          }};
}

GroupStatement sometimes(Dice& dice, Word depth, bool may_return) {
  const Expression test = uniform_expression(dice);
  const GroupStatement body = group_statements(dice, depth + 1, may_return);
  return {fmt::format("if ({} % 3u) {{\n{}}}\n", test.text, body.text), [=](Group& group) {
            if (in_any(group, test) % 3) body.run(group);
          }};
}

GroupStatement repeat(Dice& dice, Word depth, bool may_return) {
  const Word n = deepest_nesting + depth;
  const Expression bound = uniform_expression(dice);
  const Expression goes_on{
      "", [=](const Item& item) -> Word { return item.trips[n] < bound.run(item) % 4; }};
  const GroupStatement body = group_statements(dice, depth + 1, may_return);
  return {fmt::format("for (trip{0} = 0; trip{0} < {1} % 4u; trip{0}++) {{\n{2}}}\n", n, bound.text,
                      body.text),
          [=](Group& group) {
            for_living(group, [&](Item& item) { item.trips[n] = 0; });
            while (in_any(group, goes_on)) {
              body.run(group);
              for_living(group, [&](Item& item) { ++item.trips[n]; });
            }
          }};
}

GroupStatement group_statement(Dice& dice, Word depth, bool may_return) {
  const Word roll = dice.below(depth < 2 ? 10 : 7);
  if (roll == 0) return advance(dice);
  if (roll >= 7)
    return roll == 7 ? sometimes(dice, depth, may_return) : repeat(dice, depth, may_return);
  if (roll < 3 || !dice.uses_groups()) return apart(dice, may_return);
  if (roll == 3) return tally(dice);
  return roll == 4 ? prefix(dice) : exchange(dice);
}

}  // namespace

GroupStatement group_statements(Dice& dice, Word depth, bool may_return) {
  std::vector<GroupStatement> list(depth == 0 ? 3 : 1 + dice.below(3));
  std::string text;
  for (GroupStatement& each : list) {
    each = group_statement(dice, depth, may_return);
    text += each.text;
  }
  return {text, [=](Group& group) {
            for (const GroupStatement& each : list) each.run(group);
          }};
}

}  // namespace weft::test
