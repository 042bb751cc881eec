#include "tools/weftcc/mended_sources.hpp"

#include <set>

#include "base/file.hpp"
#include "tools/weftcc/launch_brackets.hpp"
#include "tools/weftcc/overlay.hpp"

namespace weft::weftcc {
namespace {

namespace fs = std::filesystem;

Words quoted_includes(const std::string& text) {
  Words names;
  for (const std::string& line : split_at('\n', text)) {
    const std::size_t open = line.find('"');
    if (open == std::string::npos) continue;
    std::string directive = line.substr(0, open);
    std::erase_if(directive, [](char character) { return character == ' ' || character == '\t'; });
    if (directive.ends_with("#include")) {
      names.push_back(line.substr(open + 1, line.find('"', open + 1) - open - 1));
    }
  }
  return names;
}

/// Returns an empty path if only the system's folders can have it.
fs::path find_header(const Invocation& call, const fs::path& beside, const std::string& name) {
  std::error_code missing;
  if (fs::is_regular_file(beside / name, missing)) return beside / name;
  for (const fs::path folder : call.include_folders()) {
    if (fs::is_regular_file(folder / name, missing)) return folder / name;
  }
  return {};
}

}  // namespace

Words mend_sources(Session& session, const std::string& source) {
  std::set<fs::path> seen;
  for (std::vector<fs::path> pending = {source}; !pending.empty();) {
    const fs::path path = std::move(pending.back());
    pending.pop_back();
    if (!fs::is_regular_file(path) || !seen.insert(fs::canonical(path)).second) continue;
    const std::string text = read_file(path);
    for (const std::string& name : quoted_includes(text)) {
      pending.push_back(find_header(session.call, path.parent_path(), name));
    }
    std::string mended = close_up_launch_brackets(text);
    if (mended != text) session.mended_texts.try_emplace(fs::canonical(path), std::move(mended));
  }
  Words flags;
  for (const auto& [path, text] : session.mended_texts) {
    append(flags, replace_text(session, path, text));
  }
  return flags;
}

Mends mend_after(Session& session, std::string_view errors, SourceTexts* in_memory) {
  Mends mends = mend_dialect(errors, [&](const std::string& name) -> std::string* {
    if (in_memory != nullptr && in_memory->contains(name)) return &in_memory->at(name);
    if (std::error_code missing; !fs::is_regular_file(name, missing)) return nullptr;
    return &session.mended_texts.try_emplace(fs::canonical(name), read_file(name)).first->second;
  });
  if (std::ranges::count(session.call.source_flags, "-w") != 0) mends.warnings.clear();
  return mends;
}

}  // namespace weft::weftcc
