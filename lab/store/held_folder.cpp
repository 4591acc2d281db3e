#include "lab/store/held_folder.hpp"

#include <cerrno>
#include <ctime>
#include <mutex>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/input_error.hpp"
#include "lab/store/run_folder.hpp"

namespace c4 {

// The lock is the kernel's, on the file `.lock`. Where a file system has no locks, that file itself
// is the token: its owner touches it, and a newcomer replaces it, which the owner then notices.
struct HeldFolder::Handle {
  fs::path name;
  int folder = -1;
  int lock = -1;
  bool is_locked = true;     // false on a file system that has no locks
  bool was_removed = false;  // the lock file, at any time
  std::mutex mutex;

  ~Handle() {
    close(lock);
    close(folder);
  }

  void open_lock() { lock = openat(folder, lock_file_name, O_RDWR | O_CREAT | O_CLOEXEC, 0666); }

  [[nodiscard]] bool take_lock() const {
    struct flock whole_file{.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(lock, F_OFD_SETLK, &whole_file) == 0;
  }

  /// Whether the lock file is still ours. One that was only tidied away is made again.
  bool has_own_lock() {
    const std::scoped_lock guard(mutex);
    struct stat own{};
    struct stat present{};
    const bool is_present = fstatat(folder, lock_file_name, &present, 0) == 0;
    was_removed |= !is_present;
    if (was_removed && faccessat(folder, config_file_name, F_OK, 0) != 0) {
      return false;  // it went with the rest
    }
    if (is_present) {
      return fstat(lock, &own) == 0 && own.st_ino == present.st_ino;
    }
    close(lock);
    open_lock();
    return lock >= 0 && (take_lock() || !is_locked);
  }
};

HeldFolder::HeldFolder(const fs::path& folder, Role role) : handle_(std::make_shared<Handle>()) {
  handle_->name = shown(folder);
  handle_->folder = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (handle_->folder >= 0) {
    handle_->open_lock();
  }
  if (handle_->lock < 0) {
    const std::string cause = std::generic_category().message(errno);
    throw InputError("cannot lock {}: {}", handle_->name.string(), cause);
  }
  if (role == Role::owner && !handle_->take_lock()) {
    if (errno == EAGAIN || errno == EACCES) {
      throw InputError("another process is already running in {}", handle_->name.string());
    }
    handle_->is_locked = false;
  }
}

fs::path HeldFolder::path() const {
  if (!handle_->has_own_lock()) {
    throw std::runtime_error(fmt::format(
        "the folder {} was deleted, or another run has taken it over, so this one has stopped",
        handle_->name.string()));
  }
  if (!handle_->is_locked) {
    futimens(handle_->lock, nullptr);  // the sign of life that is_held() looks for
  }
  return path_through(handle_->folder);
}

fs::path HeldFolder::name() const {
  const fs::path held = path_through(handle_->folder);
  std::error_code gone;
  return fs::equivalent(handle_->name, held, gone) ? handle_->name : fs::path(shown(held));
}

bool HeldFolder::is_locked() const { return handle_->is_locked; }

void HeldFolder::take_over() {
  if (!handle_->is_locked) {
    unlinkat(handle_->folder, lock_file_name, 0);
    const int former = handle_->lock;
    handle_->open_lock();
    close(former);
  }
}

bool HeldFolder::is_held(const fs::path& folder) {
  const int lock = open((folder / lock_file_name).c_str(), O_RDONLY | O_CLOEXEC);
  if (lock < 0) {
    return false;
  }
  constexpr int longest_silence = 60;
  struct flock whole_file{.l_type = F_RDLCK, .l_whence = SEEK_SET};
  struct stat file{};
  const bool held =
      fcntl(lock, F_OFD_GETLK, &whole_file) == 0
          ? whole_file.l_type != F_UNLCK
          : fstat(lock, &file) == 0 && std::time(nullptr) - file.st_mtime < longest_silence;
  close(lock);
  return held;
}

}  // namespace c4
