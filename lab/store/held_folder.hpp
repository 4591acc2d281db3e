#pragma once

#include <memory>

#include "base/files.hpp"

namespace c4 {

inline constexpr const char* lock_file_name = ".lock";

/// A run's folder and the right to write in it. It is held by a handle, so the run follows it if it
/// is renamed, and never takes a new folder of the same name for it. The kernel frees it however
/// its process ends. Copies share the handle.
class HeldFolder {
 public:
  /// The other ranks write in the folder that rank 0 has locked.
  enum class Role : bool { owner, guest };

  /// Throws InputError if it has an owner already.
  explicit HeldFolder(const fs::path& folder, Role role = Role::owner);

  /// A path through the handle, to use at once. Throws if the folder was deleted, or is no longer
  /// this run's.
  [[nodiscard]] fs::path path() const;
  [[nodiscard]] fs::path operator/(const fs::path& name) const { return path() / name; }

  /// For people: as it was named, or where it has moved to.
  [[nodiscard]] fs::path name() const;

  /// False on a file system that has no locks.
  [[nodiscard]] bool is_locked() const;

  /// Without locks, makes any other process that runs here stop. Call it before the first write.
  void take_over();

  /// Asks without taking it, so that asking never turns a starting run away.
  static bool is_held(const fs::path& folder);

 private:
  struct Handle;
  std::shared_ptr<Handle> handle_;
};

}  // namespace c4
