// A wheel's libraries are built with a newer compiler than many systems' libstdc++ is from. A
// second libstdc++ in one process would crash, so they use the system's, and this adds the little
// that they need beyond GCC 12's. See cmake/wheel.cmake.

#include <exception>
#include <ios>
#include <string>

#include <cxxabi.h>

// NOLINTBEGIN: the names are the library's
template void std::string::_M_replace_cold(char*, std::size_t, const char*, std::size_t,
                                           std::size_t);

namespace std {
void ios_base_library_init() {}
}  // namespace std

extern "C" [[noreturn]] void __cxa_call_terminate(void* exception) noexcept {
  abi::__cxa_begin_catch(exception);
  std::terminate();
}

static const std::ios_base::Init standard_streams;
// NOLINTEND
