#include <cstdio>
#include <cstdlib>

#ifdef __x86_64__
namespace {

/// A build for a newer processor would die of an illegal instruction, with no word of why. This
/// runs before any code that could hold one.
[[gnu::constructor(101), gnu::target("arch=x86-64")]] void require_the_builds_processor() {
  const char* missing = nullptr;
  __builtin_cpu_init();
#ifdef __AVX512F__
  missing = __builtin_cpu_supports("avx512f") ? missing : "AVX-512";
#endif
#ifdef __AVX2__
  missing = __builtin_cpu_supports("avx2") ? missing : "AVX2";
#endif
  if (missing != nullptr) {
    static_cast<void>(std::fprintf(  // NOLINT(modernize-use-std-print)
        stderr, "c4lab: this build needs a processor with %s; build c4lab on this machine\n",
        missing));
    std::_Exit(1);
  }
}

}  // namespace
#endif
