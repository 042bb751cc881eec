#include <fmt/format.h>

#include "base/version.hpp"
#include "tools/usage/usage.hpp"

namespace weft::tools {
namespace {

/// Keeps what roff would take for a request or turn into typography, so that it can be pasted.
std::string literal(const std::string& text) {
  std::string escaped = "\\&";
  for (const char character : text) {
    escaped += character == '\\'   ? "\\e"
               : character == '-'  ? "\\-"
               : character == '\'' ? "\\(aq"
               : character == '`'  ? "\\(ga"
               : character == '~'  ? "\\(ti"
                                   : std::string(1, character);
  }
  return escaped;
}

std::string entries(std::span<const OptionUsage> options) {
  std::string text;
  for (const OptionUsage& option : options) {
    text += fmt::format(".TP\n\\fB{}\\fI{}\\fR\n{}\n",
                        literal(fmt::format("{}", fmt::join(option.names, ", "))),
                        literal(option.value), literal(option.help));
  }
  return text;
}

std::string synopsis(const Usage& usage) {
  return fmt::format("\\fB{}\\fR {}\n", literal(usage.command), literal(usage.arguments));
}

std::string description(const Usage& usage) {
  std::string text = literal(usage.summary) + ".\n";
  for (const std::string& note : usage.notes) text += ".PP\n" + literal(note) + '\n';
  if (!usage.examples.empty()) {
    text += ".PP\n.RS\n.nf\n";
    for (const std::string& example : usage.examples) text += literal(example) + '\n';
    text += ".fi\n.RE\n";
  }
  return text + entries(usage.options);
}

std::string subsection(const Usage& usage) {
  std::string text = fmt::format(".SS \"{}\"\n{}.PP\n{}", literal(usage.command), synopsis(usage),
                                 description(usage));
  for (const Usage& subcommand : usage.subcommands) text += subsection(subcommand);
  return text;
}

}  // namespace

std::string manual_page(std::span<const Usage> forms, std::span<const OptionUsage> environment) {
  const Usage& main = forms.front();
  const bool is_compiler = main.command == "weftcc";
  std::string text =
      fmt::format(".TH {} 1 \"\" \"Weft {}\"\n.nh\n.ad l\n.SH NAME\n{} \\- {}\n",
                  is_compiler ? "WEFTCC" : "WEFT", version(), main.command, literal(main.summary));
  text += ".SH SYNOPSIS\n";
  for (const Usage& form : forms) text += synopsis(form) + ".br\n";
  text += ".SH DESCRIPTION\n" + description(main);
  for (const Usage& subcommand : main.subcommands) text += subsection(subcommand);
  for (const Usage& form : forms.subspan(1)) text += subsection(form);
  return text + fmt::format(
                    ".SH ENVIRONMENT\n{}.SH SEE ALSO\n\\fB{}\\fR(1), and the manual in "
                    "\\fIshare/doc/weft\\fR of the installation.\n",
                    entries(environment), is_compiler ? "weft" : "weftcc");
}

}  // namespace weft::tools
