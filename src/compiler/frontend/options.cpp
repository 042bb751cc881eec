#include "compiler/frontend/options.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include "base/error.hpp"
#include "image/gpu_options.hpp"
#include "image/opencl_features.hpp"

namespace weft::frontend {
namespace {

constexpr std::string_view white_space = " \t\n\v\f\r";

constexpr auto passed_to_clang = std::to_array<std::string_view>({
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-single-precision-constant",
    "-cl-unsafe-math-optimizations",
    "-w",
    "-Werror",
});

/// Each either grants a freedom that Weft does not use, or asks for what Weft always does.
constexpr auto without_effect = std::to_array<std::string_view>({
    "-cl-kernel-arg-info",
    "-cl-no-signed-zeroes",  // As the specification spells it for the linker.
    "-cl-no-subgroup-ifp",
    "-cl-opt-disable",
});

bool is_one_of(std::span<const std::string_view> list, std::string_view word) {
  return std::ranges::find(list, word) != list.end();
}

bool is_one_of(std::string_view characters, char character) {
  return characters.find(character) != std::string_view::npos;
}

/// An apostrophe is text in a folder's name and in `-DC='a'`, so it quotes only a whole value.
bool opens_quote(std::string_view word, std::string_view rest) {
  const bool starts_value = word.empty() || (word.size() == 2 && word.starts_with('-'));
  const bool is_quote = rest.front() == '"' || (rest.front() == '\'' && starts_value);
  return is_quote && rest.find(rest.front(), 1) != std::string_view::npos;
}

void set_standard(Options& options, std::string_view name) {
  std::string standard(name);
  if (standard.starts_with("cl")) standard.replace(0, 2, "CL");
  if (standard == "CL2.0") {
    // Many programs ask for 2.0 and use nothing of it that 3.0 made optional.
    options.warnings += "warning: OpenCL C 2.0 is not supported; compiling as OpenCL C 3.0\n";
    standard = "CL3.0";
  }
  std::string legal;
  for (const auto& [major, minor] : image::opencl_c_versions) {
    const std::string supported = fmt::format("CL{}.{}", major, minor);
    if (standard == supported) {
      options.standard = standard;
      return;
    }
    legal += (legal.empty() ? "" : ", ") + supported;
  }
  fail(Cause::invalid_value, "'-cl-std={}' names no supported version; use one of {}", name, legal);
}

void limit_registers(Options& options, std::string_view word) {
  const std::string_view digits = word.substr(word.find('=') + 1);
  unsigned count = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), count);
  if (error != std::errc() || end != digits.end()) {
    fail(Cause::invalid_value, "option '{}' needs a number of registers", word);
  }
  options.gpu_options.push_back(fmt::format("{}={}", image::gpu_option::most_registers, count));
}

void relax_gpu_arithmetic(Options& options, bool rounds_correctly) {
  const auto has = [&](std::string_view flag) {
    return std::ranges::count(options.clang_arguments, flag) > 0;
  };
  const auto allow = [&](std::string_view freedom, bool is_allowed) {
    if (is_allowed) options.gpu_options.emplace_back(freedom);
  };
  const bool is_unsafe = has("-cl-fast-relaxed-math") || has("-cl-unsafe-math-optimizations");
  allow(image::gpu_option::fuse_anywhere, is_unsafe || has("-cl-mad-enable"));
  allow(image::gpu_option::rough_division, !rounds_correctly);
  allow(image::gpu_option::rough_roots, !rounds_correctly);
  allow(image::gpu_option::rough_math, is_unsafe);
}

}  // namespace

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char open_quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (open_quote == 0 && is_one_of(white_space, character)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (character == '\\' && at + 1 < text.size() && is_one_of("\"' \\", text[at + 1])) {
      words.back() += text[++at];
    } else if (open_quote != 0 && character == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && opens_quote(words.back(), text.substr(at))) {
      open_quote = character;
    } else {
      words.back() += character;
    }
  }
  if (open_quote != 0) fail(Cause::invalid_value, "option '{}' has an open quote", words.back());
  return words;
}

Options parse_options(std::string_view text) {
  Options options;
  bool enable_link_options = false;
  bool rounds_correctly = false;
  const std::vector<std::string> words = split_words(text);
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->starts_with("-D") || word->starts_with("-U") || word->starts_with("-I")) {
      const std::string flag = word->substr(0, 2);
      const bool is_joined = word->size() > flag.size();
      if (!is_joined && ++word == words.end()) {
        fail(Cause::invalid_value, "option '{}' needs a value", flag);
      }
      options.clang_arguments.push_back(flag);
      options.clang_arguments.push_back(word->substr(is_joined ? flag.size() : 0));
    } else if (constexpr std::string_view flag = "-cl-std="; word->starts_with(flag)) {
      set_standard(options, word->substr(flag.size()));
    } else if (word->starts_with("-cl-nv-maxrregcount=")) {
      limit_registers(options, *word);
    } else if (*word == "-cl-fp32-correctly-rounded-divide-sqrt") {
      rounds_correctly = true;
    } else if (*word == "-g") {
      options.keeps_lines = options.describes_variables = options.is_for_debugger = true;
    } else if (*word == "-gline-tables-only") {
      options.keeps_lines = true;
    } else if (*word == "-cl-denorms-are-zero") {
      options.flush_denormals = true;
    } else if (*word == "-cl-strict-aliasing") {
      options.strict_aliasing = true;
    } else if (*word == "-cl-uniform-work-group-size") {
      options.has_uniform_groups = true;
    } else if (*word == "-create-library") {
      options.create_library = true;
    } else if (*word == "-enable-link-options") {
      enable_link_options = true;
    } else if (is_one_of(passed_to_clang, *word)) {
      options.clang_arguments.push_back(*word);
    } else if (!is_one_of(without_effect, *word)) {
      fail(Cause::invalid_value, "unknown option '{}'", *word);
    }
  }
  if (enable_link_options && !options.create_library) {
    fail(Cause::invalid_value, "option '-enable-link-options' needs '-create-library'");
  }
  if (std::ranges::count(options.clang_arguments, "-w") > 0) options.warnings.clear();
  relax_gpu_arithmetic(options, rounds_correctly);
  return options;
}

}  // namespace weft::frontend
