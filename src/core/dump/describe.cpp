#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/units.hpp"
#include "core/dump/notes.hpp"

namespace weft::dump {
namespace {

/// These keep a dump readable, whatever the program has made.
constexpr std::size_t most_in_a_line = 4;
constexpr std::size_t most_in_a_section = 32;
constexpr std::size_t longest_name = 120;

/// Each kind of object that is counted, in the order of `Kind`.
constexpr std::array titles{"queues",  "buffers", "allocations", "address ranges of pools",
                            "kernels", "events",  "graphs",      "communicators",
                            "windows"};

using List = std::vector<const Note*>;

std::string name_of(const Note& note) {
  if (note.name.size() <= longest_name) {
    return note.name.empty() ? "an event" : note.name;
  }
  return note.name.substr(0, longest_name) + "...";
}

/// The first few of `notes`, each as `word` puts it.
std::string join_some(const List& notes, const auto& word) {
  std::string text;
  for (std::size_t index = 0; index < std::min(notes.size(), most_in_a_line); ++index) {
    text += (index == 0 ? "" : "; ") + word(*notes[index]);
  }
  return notes.size() > most_in_a_line
             ? fmt::format("{}; and {} more", text, notes.size() - most_in_a_line)
             : text;
}

class Description {
 public:
  Description(const Notes& notes, core::Clock::time_point now) : notes_(notes), now_(now) {
    for (const auto& [number, note] : notes) {
      by_kind_[note.kind].push_back(&note);
    }
    describe_objects();
    describe_queues();
    describe_threads();
    describe_messages();
  }

  std::vector<std::string> lines;

 private:
  template <class... Args>
  void say(fmt::format_string<Args...> format, Args&&... args) {
    lines.push_back(fmt::format(format, std::forward<Args>(args)...));
  }

  void section(const char* title, const auto& items, const auto& describe_one) {
    say("{}:{}", title, items.empty() ? " none" : "");
    std::size_t count = 0;
    for (const auto& item : items) {
      if (count++ == most_in_a_section) {
        say("  and {} more", items.size() - most_in_a_section);
        break;
      }
      describe_one(item);
    }
  }

  [[nodiscard]] double age_of(const Note& note) const {
    return std::max(0.0, std::chrono::duration<double>(now_ - note.since).count());
  }

  [[nodiscard]] List blockers_of(const Note& note) const {
    List blockers;
    for (const std::uint64_t number : note.after) {
      const auto found = notes_.find(number);
      if (found != notes_.end() && !found->second.is_done) {
        blockers.push_back(&found->second);
      }
    }
    return blockers;
  }

  [[nodiscard]] std::string name_of_queue(std::uint64_t number) const {
    const auto found = notes_.find(number);
    return found != notes_.end() ? found->second.name : "a queue";
  }

  /// Seen from `queue`, which then needs no mention.
  [[nodiscard]] std::string name_all(const List& events, std::uint64_t queue) const {
    return join_some(events, [&](const Note& event) {
      return event.queue == 0 || event.queue == queue
                 ? name_of(event)
                 : fmt::format("{} on {}", name_of(event), name_of_queue(event.queue));
    });
  }

  void describe_objects() {
    say("Live objects:");
    for (std::size_t index = 0; index < titles.size(); ++index) {
      const auto kind = static_cast<Kind>(index);
      List objects = by_kind_[kind];
      if (objects.empty()) {
        continue;
      }
      std::uint64_t bytes = 0;
      for (const Note* const object : objects) {
        bytes += object->bytes;
      }
      if (kind == Kind::event) {
        say("  events: {}, of which {} unfinished", objects.size(),
            std::ranges::count(objects, false, &Note::is_done));
      } else if (kind == Kind::graph) {
        say("  graphs: {}", objects.size());
      } else if (bytes == 0) {
        say("  {}: {} ({})", titles[index], objects.size(), join_some(objects, name_of));
      } else {
        std::ranges::sort(objects, std::greater(), &Note::bytes);
        say("  {}: {}, of {} in all ({})", titles[index], objects.size(), to_string(Size{bytes}),
            join_some(objects, [](const Note& object) {
              const std::string size = to_string(Size{object.bytes});
              return object.name.empty() ? size : fmt::format("{}, {}", object.name, size);
            }));
      }
    }
  }

  void describe_queues() {
    std::map<std::uint64_t, List> busy;
    for (const Note* const event : by_kind_[Kind::event]) {
      if (event->queue != 0 && !event->is_done) {
        busy[event->queue].push_back(event);
      }
    }
    section("Queues with unfinished commands", busy, [&](const auto& entry) {
      auto [queue, commands] = entry;
      say("  {} has {}:", name_of_queue(queue), commands.size());
      // Those behind another of the same queue would only repeat its story.
      std::erase_if(commands, [&](const Note* command) {
        return std::ranges::count(blockers_of(*command), command->queue, &Note::queue) != 0;
      });
      commands.resize(std::min(commands.size(), most_in_a_line));
      for (const Note* const command : commands) {
        describe_command(*command);
      }
    });
  }

  void describe_command(const Note& command) {
    if (const List blockers = blockers_of(command); !blockers.empty()) {
      say("    {} has waited {:.1f} s for {}", name_of(command), age_of(command),
          name_all(blockers, command.queue));
    } else if (command.is_running) {
      say("    {} has run for {:.1f} s", name_of(command), age_of(command));
    } else {
      say("    {} is with its device", name_of(command));
    }
  }

  void describe_threads() {
    std::set<pid_t> threads;
    List waits = by_kind_[Kind::wait];
    std::erase_if(waits, [&](const Note* wait) { return !threads.insert(wait->thread).second; });
    section("Threads that wait", waits, [&](const Note* wait) {
      const List events = blockers_of(*wait);
      say("  thread {} has waited {:.1f} s for {}", wait->thread, age_of(*wait),
          events.empty() ? name_of(*wait) : name_all(events, 0));
    });
  }

  void describe_messages() {
    List messages = by_kind_[Kind::message];
    std::erase_if(messages, [](const Note* message) { return message->is_done; });
    if (!messages.empty() || !by_kind_[Kind::communicator].empty()) {
      section("Unfinished communication", messages, [&](const Note* message) {
        say("  {}, for {:.1f} s", name_of(*message), age_of(*message));
      });
    }
  }

  const Notes& notes_;
  core::Clock::time_point now_;
  std::map<Kind, List> by_kind_;
};

}  // namespace

std::vector<std::string> describe(const Notes& notes, core::Clock::time_point now) {
  return Description(notes, now).lines;
}

}  // namespace weft::dump
