#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

/// The events of a trace, which go alike to a journal and to LTTng. They are plain bytes, any value
/// of which can be read. An `id` ties several together, and is used again only after the last.
namespace weft::trace {

/// Nanoseconds on the node's monotonic clock.
using Time = std::int64_t;

inline Time time_of(std::chrono::steady_clock::time_point point) {
  return std::chrono::nanoseconds(point.time_since_epoch()).count();
}
inline Time now() { return time_of(std::chrono::steady_clock::now()); }

enum class Ending : std::uint8_t { succeeded, failed, skipped };

struct CallBegan {};
struct CallEnded {};

struct Built {
  enum class Origin : std::uint8_t { compiler, cache };

  Time start = 0;
  Origin origin = Origin::compiler;
  Ending ending = Ending::succeeded;
};

struct CommandQueued {
  enum class Kind : std::uint8_t { kernel, copy, fill, library, host, hint, migration };

  std::uint64_t id = 0;
  std::uint64_t queue = 0;  ///< A migration has none.
  std::uint64_t bytes = 0;
  std::array<std::uint64_t, 3> groups{};
  std::array<std::uint32_t, 3> group_shape{};
  Kind kind = Kind::kernel;
  std::array<char, 15> device{};
};

struct CommandBegan {
  std::uint64_t id = 0;
};

struct CommandEnded {
  std::uint64_t id = 0;
  Ending ending = Ending::succeeded;
};

/// What is sent on a route, from one rank to another and with one label, arrives in order.
struct MessageBegan {
  enum class Role : std::uint8_t { other, sends, receives };

  std::uint64_t id = 0;
  std::uint64_t route = 0;  ///< The same on both ranks.
  std::int32_t rank = 0;    ///< In the communicator, as is `peer`.
  std::int32_t peer = -1;
  std::int64_t label = -1;
  std::uint64_t bytes = 0;
  Role role = Role::other;
};

/// If it names a peer, that is who a receive has heard from, and the rest is what came.
struct MessageEnded {
  std::uint64_t id = 0;
  std::int64_t label = -1;
  std::uint64_t bytes = 0;
  std::int32_t peer = -1;
  Ending ending = Ending::succeeded;
};

using Facts = std::variant<CallBegan, CallEnded, Built, CommandQueued, CommandBegan, CommandEnded,
                           MessageBegan, MessageEnded>;

struct Event {
  Time time = 0;
  Facts facts;
  std::string_view name;  ///< Only in the first event of its subject. A kernel's may be mangled.
};

/// Only while `is_on()`. It takes no lock that any other code takes.
void emit(const Event& event) noexcept;

/// The API call that this thread is in, or null.
const char* current_call() noexcept;

template <class Enum>
const char* word_among(std::initializer_list<const char*> words, Enum value) {
  const auto index = static_cast<std::size_t>(value);
  return index < words.size() ? words.begin()[index] : "unknown";
}

inline const char* word_for(Ending ending) {
  return word_among({"succeeded", "failed", "skipped"}, ending);
}
inline const char* word_for(Built::Origin origin) {
  return word_among({"compiler", "cache"}, origin);
}
inline const char* word_for(CommandQueued::Kind kind) {
  return word_among({"kernel", "copy", "fill", "library", "host", "hint", "migration"}, kind);
}

/// Text in a field of fixed size, which is padded with zeros unless it is full.
inline std::string_view text_in(std::span<const char> field) {
  const std::string_view all(field.data(), field.size());
  return all.substr(0, all.find('\0'));
}
inline void store_text(std::string_view text, std::span<char> field) {
  text.copy(field.data(), field.size());
}

}  // namespace weft::trace
