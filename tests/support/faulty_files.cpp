// Loaded with LD_PRELOAD. FAULT=quota fails the closing of each written file, as NFS does when the
// quota is full. FAULT=no-locks refuses every lock, as Lustre may.
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

bool has_fault(std::string_view name) {
  const char* fault = std::getenv("FAULT");
  return fault != nullptr && fault == name;
}

int failure(int cause) {
  errno = cause;
  return -1;
}

}  // namespace

#pragma GCC visibility push(default)

extern "C" int faulty_close(std::FILE* file) __asm__("fclose");
extern "C" int faulty_control(int descriptor, int command, void* argument) __asm__("fcntl");

int faulty_close(std::FILE* file) {
  const bool is_written = (syscall(SYS_fcntl, fileno(file), F_GETFL) & O_ACCMODE) != O_RDONLY;
  const int result = reinterpret_cast<int (*)(std::FILE*)>(dlsym(RTLD_NEXT, "fclose"))(file);
  return is_written && has_fault("quota") ? failure(EDQUOT) : result;
}

int faulty_control(int descriptor, int command, void* argument) {
  if ((command == F_OFD_SETLK || command == F_OFD_GETLK) && has_fault("no-locks")) {
    return failure(ENOSYS);
  }
  return static_cast<int>(syscall(SYS_fcntl, descriptor, command, argument));
}

#pragma GCC visibility pop
