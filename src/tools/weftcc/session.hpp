#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "image/request.hpp"
#include "tools/weftcc/dialect.hpp"
#include "tools/weftcc/invocation.hpp"
#include "tools/weftcc/toolkit.hpp"

namespace weft::weftcc {

/// What the steps of one build share. It owns their temporary files.
class Session {
 public:
  explicit Session(Invocation invocation);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const Invocation call;
  const Toolkit toolkit;
  SourceTexts mended_texts;  ///< Clang reads these in place of the files.

  /// A new path for an intermediate file, whose name ends with `name`.
  std::string temporary(std::string_view name);

  /// Fails unless `input` can be read, or if writing `output` or the rule would destroy it.
  void check_input(const Input& input, const std::string& output) const;
  /// Does nothing in a dry run.
  void write(const std::string& path, std::string_view bytes) const;

  /// Shows `command` if the user asked for that. Returns whether to go on and run it.
  [[nodiscard]] bool announce(const Words& command) const;
  /// Throws Stopped if the command fails.
  void run(const Words& command) const;
  /// Likewise, and returns its standard output.
  [[nodiscard]] std::string output_of(const Words& command) const;

  /// `request` with the command line's choices.
  [[nodiscard]] image::Request with_choices(image::Request request) const;
  /// Adds those, and runs Weft's compiler.
  [[nodiscard]] image::Reply try_kernels(image::Request request) const;
  /// Shows what the compiler said, and throws Stopped if it failed.
  void show(const image::Reply& reply) const;
  /// Does both.
  [[nodiscard]] image::Reply compile_kernels(image::Request request) const;

 private:
  std::filesystem::path folder_;
  int temporaries_ = 0;
};

/// For a build that failed. Its host pass may have succeeded, and make would take that one's object
/// for a good one.
void discard_object(const std::string& path);

}  // namespace weft::weftcc
