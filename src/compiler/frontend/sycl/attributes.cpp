#include "compiler/frontend/sycl/attributes.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "compiler/frontend/sycl/tokens.hpp"

namespace weft::frontend::sycl {
namespace {

/// `vec_type_hint` is not among them, since it would change nothing.
constexpr auto kernel_attributes = std::to_array<std::string_view>(
    {"reqd_work_group_size", "work_group_size_hint", "reqd_sub_group_size", "device_has"});

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, token) != words.end();
}

class Rewriter {
 public:
  explicit Rewriter(std::string_view source)
      : source_(source), tokens_(tokens_of(source)), partners_(tokens_.size(), none) {
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (is_one_of(tokens_[at], {"(", "[", "{"})) {
        open.push_back(at);
      } else if (is_one_of(tokens_[at], {")", "]", "}"}) && !open.empty()) {
        partners_[at] = open.back();
        partners_[open.back()] = at;
        open.pop_back();
      }
    }
  }

  std::string run() {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (!opens_attributes(at)) continue;
      read_attributes(at);
      at = partners_[at];
    }
    std::string result;
    std::size_t copied = 0;
    for (const auto& [at, replacement] : replacements_) {
      const std::size_t start = tokens_[at].data() - source_.data();
      result.append(source_, copied, start - copied).append(replacement);
      copied = start + tokens_[at].size();
    }
    return result.append(source_, copied);
  }

 private:
  static constexpr std::size_t none = -1;

  /// Empty outside the source.
  [[nodiscard]] std::string_view token(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at] : std::string_view();
  }

  [[nodiscard]] bool opens_attributes(std::size_t at) const {
    return token(at) == "[" && token(at + 1) == "[" && partners_[at] != none;
  }

  /// The token that annotations go before, for the attributes that start at `start`.
  [[nodiscard]] std::size_t place_for(std::size_t start) const {
    for (std::size_t at = start - 1; at < start; --at) {
      const std::size_t open = partners_[at];
      if (token(at) == "]" && opens_attributes(open)) {
        at = open;
      } else if (token(at) == ")" && open != none) {
        if (is_one_of(token(open - 1), {"operator", "requires"})) break;
        if (!is_one_of(token(open - 1), {"noexcept", "throw", "__attribute__", "alignas"})) {
          return open;
        }
        at = open - 1;
      } else if (!is_one_of(token(at), {"const", "volatile", "&", "noexcept", "mutable",
                                        "constexpr", "static"})) {
        break;
      }
    }
    return start;
  }

  void read_attributes(std::size_t start) {
    const std::size_t end = partners_[start + 1];
    const std::string_view common_space = token(start + 2) == "using" ? token(start + 3) : "";
    std::string annotations;
    for (std::size_t at = start + 2; at < end; ++at) {
      if (token(at) != "(") continue;
      const std::size_t name = at - 1;
      const bool has_space = common_space.empty() && token(name - 1) == ":";
      const std::size_t first = has_space ? name - 3 : name;
      at = partners_[at];
      if (is_one_of(has_space ? token(first) : common_space, {"sycl", "intel"}) &&
          std::ranges::count(kernel_attributes, token(name)) != 0) {
        annotations += annotation_for(name, at);
        for (std::size_t each = first; each <= at; ++each) replacements_[each].clear();
      }
    }
    if (annotations.empty()) return;
    const std::size_t place = place_for(start);
    replacements_.try_emplace(place, tokens_[place]).first->second.insert(0, annotations);
  }

  /// On one line. `close` ends the arguments that follow `name`.
  [[nodiscard]] std::string annotation_for(std::size_t name, std::size_t close) const {
    std::string text = " [[clang::annotate(\"";
    text.append(annotation_prefix).append(tokens_[name]).append(close > name + 2 ? "\"," : "\"");
    for (std::size_t at = name + 2; at < close; ++at) {
      if (tokens_[at].data() != tokens_[at - 1].data() + tokens_[at - 1].size()) text += ' ';
      text += tokens_[at];
    }
    return text + ")]]";
  }

  std::string_view source_;
  std::vector<std::string_view> tokens_;
  std::vector<std::size_t> partners_;  ///< Of each bracket.
  std::map<std::size_t, std::string> replacements_;
};

/// Most files have none, and searching is far quicker than splitting.
bool may_have_attributes(std::string_view source) {
  return std::ranges::any_of(kernel_attributes, [&](std::string_view name) {
    return source.find(name) != std::string_view::npos;
  });
}

}  // namespace

std::string annotate_attributes(std::string_view source) {
  return may_have_attributes(source) ? Rewriter(source).run() : std::string(source);
}

}  // namespace weft::frontend::sycl
