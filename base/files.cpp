#include "base/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <unistd.h>

#include "base/input_error.hpp"

namespace c4 {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, Close>;

// NOLINTNEXTLINE(clang-analyzer-unix.Stream): File closes it, in a call the analyser skips
File open(const fs::path& path, const char* mode) { return File(std::fopen(path.c_str(), mode)); }

constexpr const char* draft_extension = ".c4lab-draft";

void write(const File& file, const fs::path& path, std::string_view bytes, Flush flush) {
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0 || (flush == Flush::to_disk && fsync(fileno(file.get())) != 0)) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
  }
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  const auto unreadable = [&] {
    const std::string cause = std::generic_category().message(errno);
    return InputError("cannot read {}: {}", path.string(), cause);
  };
  const auto too_large = [&] {
    return InputError("{} is larger than the limit of {} MB", path.string(), max_bytes >> 20U);
  };
  if (std::error_code unsized; fs::file_size(path, unsized) > max_bytes && !unsized) {
    throw too_large();
  }
  const File file = open(path, "rb");
  if (!file) {
    throw unreadable();
  }
  std::string bytes;
  std::array<char, 65536> block{};
  while (std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) {
      throw unreadable();
    }
    if (bytes.size() > max_bytes) {
      throw too_large();
    }
  }
  return bytes;
}

void replace_file(const fs::path& path, std::string_view bytes, Flush flush) {
  const fs::path draft = fmt::format("{}.{}{}", path.string(), getpid(), draft_extension);
  try {
    write(open(draft, "wb"), path, bytes, flush);
    fs::rename(draft, path);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
  // The rename is an entry of the folder. Some file systems cannot flush one, and need not.
  if (const File folder = open(fs::absolute(path).parent_path(), "r");
      folder && flush == Flush::to_disk) {
    fsync(fileno(folder.get()));
  }
}

bool is_draft(const fs::path& path) { return path.extension() == draft_extension; }

void write_file(const fs::path& path, std::string_view bytes) {
  write(open(path, "wb"), path, bytes, Flush::to_system);
}

void require_writable(const fs::path& path) {
  std::error_code unreachable;
  if (path.empty() || fs::is_directory(path, unreachable)) {
    throw InputError("cannot write {:?}: it is not the name of a file", path.string());
  }
  const fs::path folder = fs::absolute(path).parent_path() / "";
  if (access(fs::exists(path, unreachable) ? path.c_str() : folder.c_str(), W_OK) != 0) {
    const std::string cause = std::generic_category().message(errno);
    throw InputError("cannot write {}: {}", path.string(), cause);
  }
}

void append_to_file(const fs::path& path, std::string_view bytes, Flush flush) {
  write(open(path, "ab"), path, bytes, flush);
}

}  // namespace c4
