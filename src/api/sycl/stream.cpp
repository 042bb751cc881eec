// Turns what work-items have sent to a stream into text, each with its own format and its own line.

#include "api/sycl/stream.hpp"

#include <cstdio>
#include <cstring>
#include <iomanip>
#include <sstream>

#include "api/sycl/group.hpp"
#include "base/log.hpp"
#include "core/host_call.hpp"

namespace weft::sycl {
namespace {

using Item = abi::StreamItem;
using Count = std::uint64_t;

class Printer {
 public:
  void take(const Item& item) {
    Sender& sender = senders_[item.sender];
    format_.flags(sender.flags);
    format_.precision(sender.precision);
    format_.width(sender.width);
    const bool flushes = write(item, sender.unfinished);
    sender.flags = format_.flags();
    sender.precision = format_.precision();
    sender.width = format_.width();
    sender.text += std::move(format_).str();
    format_.str({});
    if (flushes) output_ += std::exchange(sender.text, {});
  }

  std::string finish() {
    for (const auto& [id, sender] : senders_) output_ += sender.text + sender.unfinished;
    return std::move(output_);
  }

 private:
  struct Sender {
    std::string text;
    std::string unfinished;  ///< A string's start, which cannot be padded until its end is known.
    std::ios::fmtflags flags = std::ios::dec;
    std::streamsize precision = 6;
    std::streamsize width = 0;
  };

  /// These two return whether it is a flush.
  bool write(const Item& item, std::string& unfinished) {
    const std::uint64_t value = item.value;
    const bool is_decimal = (format_.flags() & std::ios::dec) != 0;
    const unsigned spare_bits = 64 - (8 * std::clamp<unsigned>(item.bytes, 1, 8));
    switch (static_cast<Item::Kind>(item.kind)) {
      case Item::Kind::text:
      case Item::Kind::text_to_follow:
        unfinished.append(reinterpret_cast<const char*>(&value), std::min<unsigned>(item.bytes, 8));
        if (item.kind == static_cast<int>(Item::Kind::text)) {
          format_ << std::exchange(unfinished, {});
        }
        break;
      case Item::Kind::signed_number:
        is_decimal ? format_ << static_cast<std::int64_t>(value)
                   : format_ << (value << spare_bits >> spare_bits);
        break;
      case Item::Kind::unsigned_number:
        format_ << value;
        break;
      case Item::Kind::real:
        format_ << std::bit_cast<double>(value);
        break;
      case Item::Kind::pointer:
        format_ << reinterpret_cast<const void*>(value);
        break;
      case Item::Kind::precision:
        format_.precision(static_cast<int>(value));
        break;
      case Item::Kind::width:
        format_.width(static_cast<int>(value));
        break;
      case Item::Kind::manipulator:
        return manipulate(static_cast<::sycl::stream_manipulator>(value));
    }
    return false;
  }

  bool manipulate(::sycl::stream_manipulator how) {
    using enum ::sycl::stream_manipulator;
    using Change = std::ios_base& (*)(std::ios_base&);
    // With no destructor, since streams still print while the process exits.
    static constexpr std::pair<::sycl::stream_manipulator, Change> changes[] = {
        {dec, std::dec},           {hex, std::hex},
        {oct, std::oct},           {noshowbase, std::noshowbase},
        {showbase, std::showbase}, {noshowpos, std::noshowpos},
        {showpos, std::showpos},   {scientific, std::scientific},
        {fixed, std::fixed},       {defaultfloat, std::defaultfloat},
        {hexfloat, std::hexfloat}};
    for (const auto& [name, change] : changes) {
      if (name == how) change(format_);
    }
    if (how == endl) format_.put('\n');
    return how == endl || how == flush;
  }

  std::ostringstream format_;
  std::map<std::uint64_t, Sender> senders_;
  std::string output_;
};

void print(core::Buffer& memory) {
  bring(memory, core::host, {0, sizeof(Count)}, core::Access::read);
  const auto* const sent = reinterpret_cast<const Count*>(memory.address_in(core::host));
  const Count kept = std::min(*sent, (memory.size() - sizeof(Count)) / sizeof(Item));
  bring(memory, core::host, {sizeof(Count), kept * sizeof(Item)}, core::Access::read);
  Printer printer;
  for (const Item& item : std::span(reinterpret_cast<const Item*>(sent + 1), kept)) {
    printer.take(item);
  }
  const std::string text = printer.finish();
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  if (kept < *sent) tell_user("a kernel's stream overflowed. Give it a larger totalBufferSize");
}

}  // namespace

core::Command clear_stream(const BufferAccessor& stream) {
  return core::Fill{{.buffer = stream.memory}, {sizeof(Count), 1, 1}, {std::byte{0}}};
}

core::Command print_stream(const BufferAccessor& stream) {
  return core::host_call([memory = stream.memory] { print(*memory); });
}

extern "C" {

abi::Result weft_sycl_make_stream(abi::Object* group, std::size_t characters,
                                  const abi::Properties* properties, std::size_t* capacity,
                                  abi::Accessor** accessor) noexcept {
  return boundary([&] {
    // An item is often one character, and manipulators are items too.
    constexpr std::size_t most_characters = std::size_t{1} << 26;
    *capacity = (2 * std::min(characters, most_characters)) + 256;
    const abi::BufferSource source{.bytes = sizeof(Count) + (*capacity * sizeof(Item))};
    const auto buffer = make<Buffer>(std::make_shared<Storage>(source, abi::Properties{}));
    auto stream = make<BufferAccessor>(*buffer, abi::Access{.writes = true}, *properties, false);
    unwrap<Group>(group).streams.push_back(stream);
    *accessor = &stream.hand_over()->head;
  });
}

}  // extern "C"
}  // namespace weft::sycl
