#pragma once

#include <span>
#include <string>
#include <vector>

/// How a command is used. Its --help, manual page and completion all come from this.
namespace weft::tools {

struct OptionUsage {
  std::vector<std::string> names;  ///< With their dashes.
  /// As it follows a name, so " FILE" or "=MODEL". `a|b` lists the legal values.
  std::string value;
  std::string help;
};

struct Usage {
  std::string command;    ///< Such as "weft cache clear".
  std::string arguments;  ///< Such as "[OPTION...] FILE".
  std::string summary;
  std::vector<OptionUsage> options;
  std::vector<std::string> notes;  ///< Paragraphs.
  std::vector<std::string> examples;
  std::vector<Usage> subcommands;

  [[nodiscard]] std::string last_word() const { return command.substr(command.rfind(' ') + 1); }
};

std::string help_text(const Usage& usage);

/// These two take each form of one command, the main one first.
std::string manual_page(std::span<const Usage> forms, std::span<const OptionUsage> environment);
std::string bash_completion(std::span<const Usage> forms);

}  // namespace weft::tools
