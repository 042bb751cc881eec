#include <fmt/format.h>

#include <algorithm>

#include "tools/usage/usage.hpp"

namespace weft::tools {
namespace {

/// It walks the words so far, to learn the subcommand and whether a value or a program is due.
/// Where it offers nothing, the shell offers files.
constexpr std::string_view script =
    R"(# Completion of {name}, for bash, and for zsh after bashcompinit.

_{name}_describe() {{
  case $1 in
{commands}    *) return 1 ;;
  esac
}}

_{name}_value() {{
  case $1 in
{values}    *) return 1 ;;
  esac
}}

_{name}() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} command={name} place word
  local options subcommands takes_program choices
  COMPREPLY=()
  _{name}_describe "$command"
  for ((place = 1; place < COMP_CWORD; ++place)); do
    word=${{COMP_WORDS[place]}}
    if _{name}_describe "$command $word"; then
      command+=" $word"
    elif _{name}_value "$command $word"; then
      [[ ${{COMP_WORDS[place + 1]}} == = ]] && ((++place))
      if ((++place >= COMP_CWORD)); then
        COMPREPLY=($(compgen -W "$choices" -- "${{current#=}}"))
        return
      fi
    elif [[ $takes_program && $word != -* ]]; then
      return
    fi
  done
  if [[ $current == -* ]]; then
    COMPREPLY=($(compgen -W "$options" -- "$current"))
  elif [[ ! $takes_program ]]; then
    COMPREPLY=($(compgen -W "$subcommands" -- "$current"))
  elif [[ $current != [./~]* && $current != */* ]]; then
    COMPREPLY=($(compgen -c -- "$current"))
  fi
}}

complete -o default -F _{name} {name}
)";

/// The branches of the script's two `case` statements.
struct Branches {
  std::string commands;
  std::string values;
};

std::string choices_in(std::string value) {
  if (value.find('|') == std::string::npos) return "";
  if (value.ends_with(",...")) value.resize(value.size() - 4);
  std::ranges::replace(value, '|', ' ');
  return value.substr(1);
}

void add_branches(Branches& branches, const Usage& usage, std::vector<std::string> options) {
  for (const OptionUsage& option : usage.options) {
    for (const std::string& name : option.names) {
      options.push_back(name);
      if (!option.value.starts_with(' ')) continue;
      branches.values += fmt::format("    '{} {}') choices='{}' ;;\n", usage.command, name,
                                     choices_in(option.value));
    }
  }
  std::vector<std::string> subcommands;
  for (const Usage& subcommand : usage.subcommands) {
    subcommands.push_back(subcommand.last_word());
    add_branches(branches, subcommand, {});
  }
  const bool takes_program = usage.arguments.find("PROGRAM") != std::string::npos;
  branches.commands +=
      fmt::format("    '{}') options='{}' subcommands='{}' takes_program={} ;;\n", usage.command,
                  fmt::join(options, " "), fmt::join(subcommands, " "), takes_program ? "yes" : "");
}

}  // namespace

std::string bash_completion(std::span<const Usage> forms) {
  Branches branches;
  std::vector<std::string> switches;  // Each chooses another form.
  for (const Usage& form : forms.subspan(1)) {
    switches.push_back(form.last_word());
    add_branches(branches, form, {});
  }
  add_branches(branches, forms.front(), switches);
  return fmt::format(script, fmt::arg("name", forms.front().command),
                     fmt::arg("commands", branches.commands), fmt::arg("values", branches.values));
}

}  // namespace weft::tools
