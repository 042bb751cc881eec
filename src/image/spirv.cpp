#include "image/spirv.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"

namespace weft::image {
namespace {

constexpr std::uint32_t magic = 0x07230203;
constexpr std::size_t header_words = 5;

enum Opcode : std::uint8_t {
  type_bool = 20,
  type_int = 21,
  type_float = 22,
  spec_constant_true = 48,
  spec_constant_false = 49,
  spec_constant = 50,
  decorate = 71,
};
constexpr std::uint32_t spec_id_decoration = 1;

/// After the opcode, the type and the result.
constexpr std::size_t first_value_word = 3;

std::uint32_t opcode_of(std::uint32_t first_word) { return first_word & 0xffff; }
std::size_t length_of(std::uint32_t first_word) { return first_word >> 16; }

std::vector<std::uint32_t> read_words(std::string_view bytes) {
  std::vector<std::uint32_t> words(bytes.size() / 4);
  if (bytes.size() % 4 != 0 || words.size() < header_words) {
    fail(Cause::invalid_value, "{} bytes cannot be a SPIR-V module", bytes.size());
  }
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] == __builtin_bswap32(magic)) {
    for (std::uint32_t& word : words) word = __builtin_bswap32(word);
  }
  if (words[0] != magic) fail(Cause::invalid_value, "this does not start as a SPIR-V module does");
  return words;
}

}  // namespace

SpirvModule::SpirvModule(std::string_view bytes) : words_(read_words(bytes)) {
  // Decorations come before types, and a type before its constants.
  std::map<std::uint32_t, std::uint32_t> ids;
  std::map<std::uint32_t, Constant> types;
  for (std::size_t at = header_words; at < words_.size(); at += length_of(words_[at])) {
    const std::size_t length = length_of(words_[at]);
    if (length == 0 || length > words_.size() - at) {
      fail(Cause::invalid_value, "the SPIR-V module is damaged or cut short at word {}", at);
    }
    const auto word = [&](std::size_t index) { return index < length ? words_[at + index] : 0; };
    const std::uint32_t opcode = opcode_of(words_[at]);
    if (opcode == decorate && word(2) == spec_id_decoration) {
      ids[word(1)] = word(3);
    } else if (opcode >= type_bool && opcode <= type_float) {
      types[word(1)] = {.bytes = std::clamp(word(2) / 8, 1U, 8U),
                        .is_signed = opcode == type_int && word(3) != 0};
    } else if (opcode >= spec_constant_true && opcode <= spec_constant && ids.contains(word(2))) {
      Constant constant = types[word(1)];
      constant.instruction = at;
      if (opcode != spec_constant || length == first_value_word + ((constant.bytes + 3) / 4)) {
        constants_.emplace(ids[word(2)], constant);
      }
    }
  }
}

std::size_t SpirvModule::size_of_constant(std::uint32_t id) const {
  const auto found = constants_.find(id);
  return found != constants_.end() ? found->second.bytes : 0;
}

void SpirvModule::specialise(std::uint32_t id, std::span<const std::byte> value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, value.data(), value.size());
  for (auto [entry, end] = constants_.equal_range(id); entry != end; ++entry) {
    const auto [at, bytes, is_signed] = entry->second;
    if (opcode_of(words_[at]) != spec_constant) {
      words_[at] += (bits != 0 ? spec_constant_true : spec_constant_false) - opcode_of(words_[at]);
      continue;
    }
    const std::size_t spare = 64 - (8 * value.size());
    const std::uint64_t wide = is_signed ? static_cast<std::int64_t>(bits << spare) >> spare : bits;
    std::memcpy(words_.data() + at + first_value_word, &wide, (bytes + 3) / 4 * 4);
  }
}

std::string SpirvModule::bytes() const {
  return {reinterpret_cast<const char*>(words_.data()), words_.size() * 4};
}

}  // namespace weft::image
