#pragma once

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace c4 {

/// While it lives, this thread treats denormal floats as zero. The Adam moments of unused weights
/// decay into that range, where x86 processors can be a hundred times slower.
class [[maybe_unused]] FlushDenormals {
#ifdef __x86_64__
 public:
  FlushDenormals() { _mm_setcsr(previous_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushDenormals() { _mm_setcsr(previous_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  unsigned previous_ = _mm_getcsr();
#endif
};

}  // namespace c4
