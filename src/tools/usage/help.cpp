#include <fmt/format.h>

#include <sstream>

#include "tools/usage/usage.hpp"

namespace weft::tools {
namespace {

constexpr std::size_t width = 80;

std::string paragraph(const std::string& text, std::size_t indent) {
  std::string lines;
  std::size_t column = 0;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (column != 0 && column + 1 + word.size() > width) {
      lines += '\n';
      column = 0;
    }
    const std::size_t gap = column == 0 ? indent : 1;
    lines.append(gap, ' ') += word;
    column += gap + word.size();
  }
  return lines + '\n';
}

/// The help starts beside the term if there is room, and otherwise below it.
std::string entry(const std::string& term, const std::string& help, std::size_t indent) {
  const std::string start = "  " + term;
  std::string lines = paragraph(help, indent);
  return start.size() + 2 <= indent ? lines.replace(0, start.size(), start) : start + '\n' + lines;
}

}  // namespace

std::string help_text(const Usage& usage) {
  std::string text = fmt::format("Usage: {} {}\n\n{}", usage.command, usage.arguments,
                                 paragraph(usage.summary + '.', 0));
  if (!usage.subcommands.empty()) text += "\nSubcommands:\n";
  for (const Usage& subcommand : usage.subcommands) {
    text += entry(subcommand.last_word(), subcommand.summary, 12);
  }
  text += "\nOptions:\n";
  for (const OptionUsage& option : usage.options) {
    text +=
        entry(fmt::format("{}{}", fmt::join(option.names, ", "), option.value), option.help, 24);
  }
  for (const std::string& note : usage.notes) text += '\n' + paragraph(note, 0);
  if (!usage.examples.empty()) {
    text += fmt::format("\nExamples:\n  {}\n", fmt::join(usage.examples, "\n  "));
  }
  return text;
}

}  // namespace weft::tools
