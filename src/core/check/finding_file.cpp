#include "core/check/finding_file.hpp"

#include <fmt/core.h>

#include <charconv>
#include <concepts>

namespace weft::check {
namespace {

void visit(auto& coder, std::uint32_t& number) { coder(number); }

void visit(auto& coder, WorkItem& item) {
  for (auto* ids : {&item.global, &item.local, &item.group}) {
    for (std::uint64_t& id : *ids) {
      coder(id);
    }
  }
}

template <class T>
void visit(auto& coder, std::optional<T>& part);

void visit(auto& coder, Deed& deed) {
  for (std::string* text : {&deed.what, &deed.kernel, &deed.file, &deed.function}) {
    coder(*text);
  }
  coder(deed.line);
  visit(coder, deed.item);
}

template <class T>
void visit(auto& coder, std::optional<T>& part) {
  unsigned is_there = part.has_value();
  coder(is_there);
  if (is_there != 0) {
    visit(coder, part ? *part : part.emplace());
  }
}

/// Passes `coder` each field after the count, to write or to fill in.
void visit(auto& coder, Finding& finding) {
  auto fault = static_cast<std::uint8_t>(finding.fault);
  coder(fault);
  finding.fault = static_cast<Fault>(fault);
  visit(coder, finding.deed);
  visit(coder, finding.other);
  coder(finding.allocation);
  coder(finding.detail);
  visit(coder, finding.rank);
}

struct Encoder {
  void operator()(const std::string& text) { (bytes += text.substr(0, text.find('\0'))) += '\0'; }
  void operator()(std::uint64_t number) { (*this)(std::to_string(number)); }

  std::string bytes;
};

struct Decoder {
  void operator()(std::string& text) {
    const std::size_t end = rest.find('\0');
    is_sound &= end != std::string_view::npos;
    text = rest.substr(0, end);
    rest.remove_prefix(is_sound ? end + 1 : rest.size());
  }
  void operator()(std::unsigned_integral auto& number) {
    std::string text;
    (*this)(text);
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    is_sound &= stop == end && error == std::errc();
  }

  std::string_view rest;
  bool is_sound = true;
};

}  // namespace

std::string encode_count(std::uint64_t count) { return fmt::format("{:020}", count) + '\0'; }

std::string encode(const Finding& finding) {
  Encoder encoder{encode_count(finding.count)};
  Finding copy = finding;
  visit(encoder, copy);
  return std::move(encoder.bytes);
}

std::optional<Finding> decode_finding(std::string_view bytes) {
  Decoder decoder{bytes};
  Finding finding;
  decoder(finding.count);
  visit(decoder, finding);
  if (!decoder.is_sound || !decoder.rest.empty() || finding.fault > Fault::leak) {
    return std::nullopt;
  }
  return finding;
}

}  // namespace weft::check
