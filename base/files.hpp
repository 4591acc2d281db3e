#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace c4 {

namespace fs = std::filesystem;

/// A path to an open folder, which stays true if the folder is renamed.
fs::path path_through(int descriptor);

/// For people: a path that begins so has the folder's present name instead.
std::string shown(const fs::path& path);

/// An error's text, with its path shown so.
std::string message_of(const std::exception& error);

/// Reads a file or pipe that the user named. Throws InputError if it cannot, or past the limit.
std::string read_file(const fs::path& path, std::size_t max_bytes);

/// A checksum of the bytes of these files, as text.
std::string digest_of(std::span<const std::string> files);

/// Whether what is written must outlive a power cut, or only the process.
enum class Flush : bool { to_system, to_disk };

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

/// A file is written under another name and then renamed, so a reader, a crash or a full disk finds
/// the old one or the new one. A failure throws std::system_error, which names the file.
class OutputFile {
 public:
  /// A name that the user gave may be a link to follow, or a pipe. One of our own is replaced.
  enum class Name : bool { own, users };

  OutputFile(fs::path path, Name name);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  /// Without this, the old file stays.
  void finish(Flush flush = Flush::to_disk);

 private:
  fs::path path_;
  fs::path target_;  // the path, after links
  fs::path draft_;   // empty if the target cannot be replaced
  std::unique_ptr<std::FILE, CloseFile> file_;
};

/// A whole OutputFile, with a name of our own or with the user's.
void replace_file(const fs::path& path, std::string_view bytes, Flush flush = Flush::to_disk);
void write_file(const fs::path& path, std::string_view bytes);

/// Whether this is what an OutputFile leaves behind if its process is killed.
bool is_draft(const fs::path& path);

/// Throws InputError if write_file() could not work, so that no long job is done in vain.
void require_writable(const fs::path& path);

void append_to_file(const fs::path& path, std::string_view bytes, Flush flush = Flush::to_system);

}  // namespace c4
