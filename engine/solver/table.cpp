#include "engine/solver/table.hpp"

#include <cerrno>
#include <cstring>
#include <system_error>

#include <sys/mman.h>

namespace c4::solver {

Table::Table(std::size_t bytes) {
  // Mapped, so that pages cost nothing until a search touches them.
  const std::size_t count = std::max<std::size_t>(1, bytes / sizeof(Bucket));
  void* memory = mmap(nullptr, count * sizeof(Bucket), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot make the solver's table");
  }
  buckets_ = {static_cast<Bucket*>(memory), count};
#ifdef __linux__
  madvise(memory, buckets_.size_bytes(), MADV_HUGEPAGE);
#endif
}

Table::~Table() { munmap(buckets_.data(), buckets_.size_bytes()); }

void Table::clear() { std::memset(static_cast<void*>(buckets_.data()), 0, buckets_.size_bytes()); }

}  // namespace c4::solver
