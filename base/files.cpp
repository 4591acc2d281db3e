#include "base/files.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>
#include <vector>

#include <crc32c/crc32c.h>
#include <unistd.h>

#include "base/input_error.hpp"

namespace c4 {
namespace {

using File = std::unique_ptr<std::FILE, CloseFile>;

// NOLINTNEXTLINE(clang-analyzer-unix.Stream): File closes it, in a call the analyser skips
File open_stream(const fs::path& path, const char* mode) {
  return File(std::fopen(path.c_str(), mode));
}

constexpr std::string_view open_files = "/proc/self/fd/";
constexpr const char* draft_extension = ".c4lab-draft";

void require_written(bool has_worked, const fs::path& path) {
  if (!has_worked) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot write " + shown(path));
  }
}

void write_bytes(const File& file, const fs::path& path, std::string_view bytes) {
  require_written(file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size(),
                  path);
}

/// NFS reports a full quota only when the file is closed.
void close_written(File file, const fs::path& path, Flush flush) {
  require_written(std::fflush(file.get()) == 0 &&
                      (flush == Flush::to_system || fsync(fileno(file.get())) == 0) &&
                      std::fclose(file.release()) == 0,
                  path);
}

bool is_our_output(const fs::path& path) {
  std::error_code unreachable;
  return fs::equivalent(path, "/dev/stdout", unreachable) ||
         fs::equivalent(path, "/dev/stderr", unreachable);
}

/// Also where the last link leads to a file that is yet to be made.
fs::path after_links(fs::path path) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links && fs::is_symlink(path); ++links) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

/// Not so a pipe, a device, or a file in a folder that is closed to us.
bool can_be_replaced(const fs::path& path) {
  return !fs::exists(path) ||
         (fs::is_regular_file(path) && !is_our_output(path) &&
          access(fs::absolute(after_links(path)).parent_path().c_str(), W_OK) == 0);
}

}  // namespace

fs::path path_through(int descriptor) { return fmt::format("{}{}", open_files, descriptor); }

std::string shown(const fs::path& path) {
  std::string text = path.string();
  if (text.starts_with(open_files)) {
    const std::string link = text.substr(0, text.find('/', open_files.size()));
    std::error_code closed;
    const fs::path folder = fs::read_symlink(link, closed);
    const std::string nearby = fs::proximate(folder, closed).string();
    text.replace(0, link.size(), closed || nearby.starts_with("..") ? folder.string() : nearby);
  }
  return text;
}

std::string message_of(const std::exception& error) {
  const auto* fault = dynamic_cast<const fs::filesystem_error*>(&error);
  return fault != nullptr
             ? fmt::format("cannot use {}: {}", shown(fault->path1()), fault->code().message())
             : error.what();
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  const auto unreadable = [&] {
    const std::string cause = std::generic_category().message(errno);
    return InputError("cannot read {}: {}", shown(path), cause);
  };
  const auto too_large = [&] {
    return InputError("{} is larger than the limit of {} MB", shown(path), max_bytes >> 20U);
  };
  if (std::error_code unsized; fs::file_size(path, unsized) > max_bytes && !unsized) {
    throw too_large();
  }
  const File file = open_stream(path, "rb");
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

OutputFile::OutputFile(fs::path path, Name name) : path_(std::move(path)) {
  if (name == Name::own || can_be_replaced(path_)) {
    static std::atomic<int> drafts = 0;
    target_ = name == Name::own ? path_ : after_links(path_);
    draft_ = target_.parent_path() / fmt::format("{}-{}{}", getpid(), ++drafts, draft_extension);
  }
  file_ = draft_.empty() ? open_stream(path_, is_our_output(path_) ? "ab" : "wb")
                         : open_stream(draft_, "wb");
  require_written(file_ != nullptr, path_);
  if (std::error_code missing; name == Name::users && fs::is_regular_file(target_, missing)) {
    fs::permissions(draft_, fs::status(target_).permissions(), missing);
  }
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void OutputFile::write(std::string_view bytes) { write_bytes(file_, path_, bytes); }

void OutputFile::finish(Flush flush) {
  close_written(std::move(file_), path_, draft_.empty() ? Flush::to_system : flush);
  if (draft_.empty()) {
    return;
  }
  require_written(std::rename(draft_.c_str(), target_.c_str()) == 0, path_);
  draft_.clear();
  // The rename is an entry of the folder. Some file systems cannot flush one, and need not.
  if (const File folder = open_stream(fs::absolute(target_).parent_path(), "r");
      folder && flush == Flush::to_disk) {
    fsync(fileno(folder.get()));
  }
}

std::string digest_of(std::span<const std::string> files) {
  std::uint32_t checksum = 0;
  std::vector<char> bytes(1U << 16U);
  for (const std::string& name : files) {
    for (std::ifstream file(name, std::ios::binary); file;) {
      file.read(bytes.data(), std::ssize(bytes));
      checksum = crc32c::Extend(checksum, reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                file.gcount());
    }
  }
  return fmt::format("{:08x}", checksum);
}

void replace_file(const fs::path& path, std::string_view bytes, Flush flush) {
  OutputFile file(path, OutputFile::Name::own);
  file.write(bytes);
  file.finish(flush);
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path, OutputFile::Name::users);
  file.write(bytes);
  file.finish();
}

bool is_draft(const fs::path& path) { return path.extension() == draft_extension; }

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
  File file = open_stream(path, "ab");
  write_bytes(file, path, bytes);
  close_written(std::move(file), path, flush);
}

}  // namespace c4
