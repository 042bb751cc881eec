#include "tools/weftcc/nvrtc/serve.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "image/encoding.hpp"
#include "tools/weftcc/cccl.hpp"
#include "tools/weftcc/flags.hpp"
#include "tools/weftcc/mended_sources.hpp"
#include "tools/weftcc/nvrtc/options.hpp"
#include "tools/weftcc/overlay.hpp"
#include "tools/weftcc/process.hpp"

namespace weft::weftcc::nvrtc {
namespace {

namespace fs = std::filesystem;

/// Where Clang finds the headers that are in memory.
constexpr std::string_view memory_folder = "/weft-nvrtc";

/// Copies `file` to disk, so that messages still give its own name and lines.
std::string write_out(Session& session, const image::SourceFile& file) {
  const std::string_view text = without_byte_order_mark(file.text);
  const std::string path = session.temporary("source.cu");
  replace_file(path, fmt::format("#line 1 {}\n{}", in_quotes(file.name), text));
  return path;
}

/// NVRTC's own flags come before the user's, whose headers must not hide those in memory.
Invocation invocation_for(const image::Request& request, const Options& options) {
  Invocation call = options.call;
  call.goal = Goal::cubin;
  Words flags;
  if (!request.headers.empty()) {
    flags = {fmt::format("-iquote{}", memory_folder), fmt::format("-I{}", memory_folder)};
  }
  if (options.searches_beside_source) {
    flags.push_back("-iquote" + ("." / fs::path(request.source->name).parent_path()).string());
  }
  if (options.has_move_and_forward) flags.emplace_back("-D__NV_BUILTIN_MOVE_FORWARD");
  if (options.has_initializer_list) flags.emplace_back("-D__NV_BUILTIN_INITIALIZER_LIST");
  if (options.defaults_to_device) flags.emplace_back("-includedetail/nvrtc_default_device.h");
  call.source_flags = flags + call.source_flags;
  hide_other_toolkits(call);
  return call;
}

/// Of a rule for make, as Clang writes one.
Words prerequisites_in(const std::string& rule) {
  Words files(1);
  for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const std::string_view pair = std::string_view(rule).substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++at];
    } else if (rule[at] != ' ' && rule[at] != '\n' && pair != "\\\n") {
      files.back() += rule[at];
    } else if (!files.back().empty()) {
      files.emplace_back();
    }
  }
  files.pop_back();
  return files;
}

bool reads_clock(std::string_view text) {
  return text.find("__TIME") != std::string_view::npos ||
         text.find("__DATE__") != std::string_view::npos;
}

/// Notes the files that Clang read, and where a new one would take the place of one of them.
void note_dependencies(const Words& files, const Words& command, image::Reply& reply) {
  Words folders;
  Words first_choices;
  for (const std::string& flag : command) {
    for (const std::string_view prefix : {"-iquote", "-I", "-isystem"}) {
      if (!flag.starts_with(prefix)) continue;
      folders.push_back((fs::path(flag.substr(prefix.size())) / "").lexically_normal());
      if (prefix != "-isystem") first_choices.push_back(folders.back());
    }
  }
  for (const std::string& file : files) {
    if (!fs::is_regular_file(file)) continue;  // It is in memory.
    const std::string text = read_file(file);
    reply.dependencies.push_back({file, content_hash(text)});
    reply.cacheable &= !reads_clock(text);
    const std::string path = fs::path(file).lexically_normal();
    for (const std::string& folder : folders) {
      if (!path.starts_with(folder)) continue;
      for (const std::string& other : first_choices) {
        const std::string rival = other + path.substr(folder.size());
        if (std::error_code none; !fs::exists(rival, none)) reply.dependencies.push_back({rival});
      }
    }
  }
}

/// What one run of Clang left.
struct Attempt {
  Words command;
  std::string source;  ///< Its path.
  std::string rule;    ///< Likewise.
  std::optional<std::string> bitcode;
  std::string log;
};

Attempt run_clang(Session& session, const image::Request& request, const SourceTexts& texts) {
  std::vector<Alias> headers;
  for (const image::SourceFile& header : request.headers) {
    const fs::path path = (fs::path(memory_folder) / header.name).lexically_normal();
    headers.push_back({path, write_out(session, {header.name, texts.at(header.name)})});
  }
  const std::string& name = request.source->name;
  Attempt attempt = {.source = write_out(session, {name, texts.at(name)}),
                     .rule = session.temporary("rule.d")};
  // Names that lead out of the folder are only found if it exists.
  headers.push_back({fs::path(memory_folder) / ".source", attempt.source});

  attempt.command = passes_for(session, attempt.source, "").device +
                    overlay_flags(session, headers) + mended_cccl_for_nvrtc(session) +
                    Words{"-MD", "-MF", attempt.rule, "-MT", "x", "-emit-llvm", "-c", "-o", "-"};
  Captured run = capture(attempt.command);
  if (run.status == 0) attempt.bitcode = std::move(run.output);
  attempt.log = std::move(run.errors);
  return attempt;
}

image::Reply compile(const image::Request& request, const Options& options) {
  Session session(invocation_for(request, options));
  image::Reply reply = {.cacheable = !reads_clock(request.source->text + request.options)};
  SourceTexts texts = {{request.source->name, request.source->text}};
  for (const image::SourceFile& header : request.headers) {
    texts.try_emplace(header.name, mend_cccl_for_nvrtc(header.text));
    reply.cacheable &= !reads_clock(header.text);
  }

  Attempt attempt = run_clang(session, request, texts);
  while (!attempt.bitcode) {
    const Mends mends = mend_after(session, attempt.log, &texts);
    if (!mends.are_any) break;
    reply.log += mends.warnings;
    attempt = run_clang(session, request, texts);
  }
  reply.log += attempt.log;
  if (!attempt.bitcode) {
    reply.log += advice_on_cccl(reply.log);
    return reply;
  }

  Words files = prerequisites_in(read_file(attempt.rule));
  std::erase_if(files, [&](const std::string& file) {
    return fs::path(file).parent_path() == fs::path(attempt.source).parent_path();
  });
  note_dependencies(files, attempt.command, reply);

  const Invocation& call = session.call;
  image::Request next = session.with_choices(
      {.stage = call.stage(), .cuda = {{*attempt.bitcode, call.compute_capability()}}});
  if (call.keeps_lines) {  // For gdb to list.
    for (const auto& [name, text] : texts) next.headers.push_back({name, text});
  }
  next.gpu = call.gpu_target();
  if (!call.stores_ptx) next.listing = image::Listing::ptx_module;  // No sm_N was named.
  reply.listing = encode(next);
  reply.verdict = image::Verdict::built;
  return reply;
}

image::Reply answer(const image::Request& request) {
  auto verdict = image::Verdict::bad_options;
  try {
    const Options options = parse_options(split_at('\0', request.options));
    verdict = image::Verdict::failed;
    return compile(request, options);
  } catch (const Error& error) {
    return {.verdict = verdict, .log = fmt::format("nvrtc: error: {}\n", error.what())};
  }
}

}  // namespace

void serve() {
  const image::Request request = image::decode_request(read_all(STDIN_FILENO, "the request"));
  if (!request.source) fail(Cause::invalid_value, "the request has no source");
  write_file("-", encode(answer(request)));
}

}  // namespace weft::weftcc::nvrtc
