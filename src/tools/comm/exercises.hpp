#pragma once

#include <memory>
#include <string_view>
#include <weft/comm.hpp>

namespace weft::tools {

/// A thread's part in a measurement.
struct Seat {
  comm::Communicator* world;  ///< Null for MPI's own exercise.
  int peer;
  bool leads;
  int thread;
  std::size_t bytes;
  bool echoes;  ///< In a ping-pong, each rank sends on the very bytes that it received.
};

/// One kind of operation, as `weft bench comm` repeats it. Making one is collective.
class Exercise {
 public:
  virtual ~Exercise() = default;

  /// One at a time.
  virtual void take_turns(std::size_t count) = 0;
  /// Many at once. The leader returns when all have taken effect.
  virtual void flood(std::size_t count) { take_turns(count); }
  /// Whether the data that has come since the last call is right.
  virtual bool check() = 0;
};

struct ExerciseKind {
  enum class Shape : std::uint8_t { ping_pong, one_sided, collective };

  std::string_view name;
  Shape shape;
  bool suits_threads;
  /// The size that it uses when it is asked for `bytes`.
  std::size_t (*size_for)(std::size_t bytes);
  std::unique_ptr<Exercise> (*make)(const Seat& seat);
};

const ExerciseKind& exercise_named(std::string_view name);

}  // namespace weft::tools
