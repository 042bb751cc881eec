#include <array>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "tools/trace/forged_journal.hpp"
#include "tools/trace/merge.hpp"

/// Any bytes make valid JSON: as a whole journal, and as the records of two nodes.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace weft::trace;
  const std::string_view input(data, size);
  ForgedJournal here(0, "here", 0);
  ForgedJournal there(1, "there", 1000);
  here.bytes += input.substr(0, size / 2);
  there.bytes += input.substr(size / 2);
  const std::array<JournalText, 3> journals{{{"", input}, {"", here.bytes}, {"", there.bytes}}};
  std::string json;
  merge(journals, WallTime(), [&](std::string_view text) { json += text; });
  if (!nlohmann::json::accept(json)) {
    std::abort();
  }
  return 0;
}
