// weft-compiler reads one request from its standard input and writes one reply to its standard
// output. If it cannot, it says why on its standard error and fails.

#include <fmt/core.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <unistd.h>

#include <cstdlib>
#include <exception>

#include "base/file.hpp"
#include "compiler/worker/build.hpp"
#include "image/encoding.hpp"

/// Stands in for the initialisers of the back ends that are left out. See CMakeLists.txt.
extern "C" void weft_absent_back_end() {}

int main() try {
  using namespace weft;
  // A crash then names the source line, or the pass and the kernel, that was being compiled.
  llvm::setBugReportMsg("The kernel compiler crashed, which is a fault in Weft.\n");
  llvm::EnablePrettyStackTrace();

  const image::Request request = image::decode_request(read_all(STDIN_FILENO, "the request"));
  llvm::LLVMContext context;
  write_all(STDOUT_FILENO, encode(compiler::build(request, context)), "the reply");
  std::_Exit(EXIT_SUCCESS);  // Destructors would only keep the application waiting.
} catch (const std::exception& error) {
  fmt::print(stderr, "weft-compiler: {}\n", error.what());
  return EXIT_FAILURE;
}
