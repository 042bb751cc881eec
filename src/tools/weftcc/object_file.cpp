#include "tools/weftcc/object_file.hpp"

#include <ar.h>
#include <elf.h>

#include <charconv>
#include <cstring>
#include <filesystem>

#include "base/error.hpp"
#include "base/file.hpp"
#include "image/encoding.hpp"

namespace weft::weftcc {
namespace {

constexpr std::string_view thin_archive_magic = "!<thin>\n";

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    fail(Cause::invalid_image, "it is damaged or cut short");
  }
  return bytes.substr(offset, size);
}

template <class Record>
Record load(std::string_view bytes, std::uint64_t index = 0) {
  Record record;
  const std::string_view own = slice(bytes, index * sizeof record, sizeof record);
  std::memcpy(&record, own.data(), own.size());
  return record;
}

std::string_view text_at(std::string_view table, std::uint64_t offset, char end = '\0') {
  const std::string_view rest = slice(table, offset, table.size() - offset);
  return rest.substr(0, rest.find(end));
}

std::uint64_t number_in(std::string_view digits) {
  std::uint64_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

/// `ld -r` joins the sections of several objects, with zeros between.
void add_images(std::string_view section, DeviceCode& code) {
  for (std::size_t at = section.find_first_not_of('\0'); at != std::string_view::npos;
       at = section.find_first_not_of('\0', at + code.images.back().size())) {
    code.images.emplace_back(slice(section, at, image::size_of_image(section.substr(at))));
  }
}

void add_symbols(std::string_view symbols, std::string_view names, DeviceCode& code) {
  for (std::size_t index = 0; index < symbols.size() / sizeof(Elf64_Sym); ++index) {
    const auto symbol = load<Elf64_Sym>(symbols, index);
    const std::string_view name = text_at(names, symbol.st_name);
    if (name.starts_with(registration_prefix)) {
      (symbol.st_shndx == SHN_UNDEF ? code.needed : code.defined).emplace(name);
    } else if (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL &&
               name.find(stub_prefix) != std::string_view::npos) {
      code.stubs.emplace_back(name);
    }
  }
}

DeviceCode read_object(std::string_view bytes) {
  if (!bytes.starts_with(ELFMAG)) return {};
  const auto header = load<Elf64_Ehdr>(bytes);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_type != ET_REL) return {};
  const std::string_view table = slice(bytes, header.e_shoff, bytes.size() - header.e_shoff);
  const auto section = [&](std::uint64_t index) { return load<Elf64_Shdr>(table, index); };
  const auto contents = [&](const Elf64_Shdr& of) {
    return slice(bytes, of.sh_offset, of.sh_size);
  };
  // Numbers too large for the header are in the first section's record.
  const std::uint64_t count = header.e_shnum != 0 ? header.e_shnum : section(0).sh_size;
  const std::string_view names =
      contents(section(header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : section(0).sh_link));

  DeviceCode code;
  for (std::uint64_t index = 0; index < count; ++index) {
    const Elf64_Shdr next = section(index);
    if (next.sh_type == SHT_SYMTAB) {
      add_symbols(contents(next), contents(section(next.sh_link)), code);
    } else if (text_at(names, next.sh_name) == "__nv_relfatbin") {
      add_images(contents(next), code);
    }
  }
  return code;
}

std::vector<DeviceCode> read_archive(std::string_view bytes, const std::filesystem::path& folder) {
  const bool is_thin = bytes.starts_with(thin_archive_magic);
  std::vector<DeviceCode> members;
  std::string_view long_names;
  for (std::uint64_t at = SARMAG; at < bytes.size();) {
    const auto header = load<ar_hdr>(bytes.substr(at));
    at += sizeof header;
    const std::string_view name(header.ar_name, sizeof header.ar_name);
    const bool is_table =
        name.starts_with("/ ") || name.starts_with("//") || name.starts_with("/S");
    if (is_thin && !is_table) {
      std::string_view path = text_at(long_names, number_in(name.substr(1)), '\n');
      if (path.ends_with('/')) path.remove_suffix(1);
      members.push_back(read_object(read_file(folder / path)));
      continue;
    }
    const std::string_view member =
        slice(bytes, at, number_in({header.ar_size, sizeof header.ar_size}));
    at += member.size() + (member.size() % 2);
    if (name.starts_with("//")) long_names = member;
    if (!is_table) members.push_back(read_object(member));
  }
  return members;
}

}  // namespace

std::vector<DeviceCode> find_device_code(std::string_view bytes, const std::string& path) try {
  if (bytes.starts_with(ARMAG) || bytes.starts_with(thin_archive_magic)) {
    return read_archive(bytes, std::filesystem::path(path).parent_path());
  }
  return {read_object(bytes)};
} catch (const Error& error) {
  fail(error.cause(), "cannot link '{}': {}", path, error.what());
}

}  // namespace weft::weftcc
