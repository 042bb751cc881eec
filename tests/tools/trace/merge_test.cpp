#include "tools/trace/merge.hpp"

#include <gmock/gmock.h>

#include "tools/trace/forged_journal.hpp"

namespace weft::trace {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Role = MessageBegan::Role;

constexpr Time microsecond = 1000;
constexpr Time second = 1'000'000'000;

class Merging : public testing::Test {
 protected:
  Report merged(const auto&... journals) {
    const std::array texts{JournalText{"forged", journals.bytes}...};
    return merge(texts, std::nullopt, [&](std::string_view text) { json += text; });
  }

  std::string json;
};

void add_message(ForgedJournal& journal, Role role, int rank, Time time, const char* name) {
  journal.add(time, MessageBegan{.id = 1, .rank = rank, .peer = 1 - rank, .role = role}, name);
  journal.add(time, MessageEnded{.id = 1});
}

void add_call(ForgedJournal& journal, Time start, Time end, const std::string& name) {
  journal.add(start, CallBegan{}, name);
  journal.add(end, CallEnded{});
}

TEST_F(Merging, MessagesBothWaysSetAClockThatIsWrong) {
  ForgedJournal here(0, "here", 0);
  ForgedJournal there(1, "there", 0);
  constexpr Time ahead = 5 * second;
  add_message(here, Role::sends, 0, 0, "ping");
  add_message(there, Role::receives, 1, ahead + (10 * microsecond), "heard");
  add_message(there, Role::sends, 1, ahead + (20 * microsecond), "pong");
  add_message(here, Role::receives, 0, 30 * microsecond, "answered");

  EXPECT_THAT(merged(here, there).remarks, ElementsAre(HasSubstr("clocks to within 10.0 us")));
  EXPECT_THAT(json, ContainsRegex(R"("ts":10\.000,[^{]*"heard")"));
}

TEST_F(Merging, WithoutMessagesNodesGoByTheirWallClocks) {
  ForgedJournal here(0, "here", 100 * second);
  ForgedJournal there(1, "there", 40 * second);
  add_call(here, second, 2 * second, "first");
  add_call(there, 62 * second, 63 * second, "next");

  EXPECT_THAT(merged(here, there).remarks, ElementsAre(HasSubstr("as good as their wall clocks")));
  EXPECT_THAT(json, ContainsRegex(R"("ts":1000000\.000,[^{]*"next")"));
}

TEST_F(Merging, CommandsThatOverlapTakeNoMoreTracksThanTheyNeed) {
  ForgedJournal journal(-1, "here", 0);
  for (std::uint64_t id = 0; id < 100; ++id) {
    journal.add(0, CommandQueued{.id = id, .queue = 4}, "kernel");
    journal.add(id * 100, CommandBegan{id});
    journal.add((id * 100) + 250, CommandEnded{id});
  }

  EXPECT_EQ(merged(journal).slices, 100);
  EXPECT_THAT(json, HasSubstr("queue 4 (3)"));
  EXPECT_THAT(json, Not(HasSubstr("queue 4 (4)")));
}

TEST_F(Merging, WhatAThreadWasWritingWhenItDiedHidesNoLaterEvent) {
  ForgedJournal journal(-1, "here", 0);
  journal.bytes.append(24, '\0');
  journal.append(RecordHead{.bytes = 24});
  journal.bytes.append("half a n");
  add_call(journal, 10, 20, "later");

  EXPECT_THAT(merged(journal).remarks, IsEmpty());
  EXPECT_THAT(json, HasSubstr("later"));
}

TEST_F(Merging, AJournalThatIsCutShortKeepsItsStartAndSaysSo) {
  ForgedJournal journal(-1, "here", 0);
  add_call(journal, 10, 20, "whole");
  journal.add(30, CallBegan{}, "a name that is cut");
  journal.bytes.pop_back();

  const Report report = merged(journal);
  EXPECT_EQ(report.slices, 1);
  EXPECT_THAT(report.remarks, ElementsAre(HasSubstr("is damaged")));
}

TEST_F(Merging, TheTableAddsUpTheRowsThatItHasNoRoomFor) {
  ForgedJournal journal(-1, "here", 0);
  for (int call = 1; call <= 10; ++call) {
    add_call(journal, call * second, (call * second) + (call * microsecond),
             fmt::format("call\x1b{}", call));
  }

  const std::string table = merged(journal).table;
  EXPECT_THAT(table, ContainsRegex("Bytes\n +call +call\\?10 +1 +10.0 us"));
  EXPECT_THAT(table, ContainsRegex(R"(\(3 others\) +3 +6.00 us +2.00 us +3.00 us$)"));
}

}  // namespace
}  // namespace weft::trace
