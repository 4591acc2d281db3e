#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/names.hpp"

/// What `bench` measures. All of it runs on the CPU, through the code that the commands use.
namespace c4 {

/// Does a piece of work, and returns how many moves, games or nodes that was.
using Work = std::function<std::uint64_t()>;

struct Timing {
  double calls = 0;
  double units = 0;
  double seconds = 0;
  double multiply_adds = 0;  ///< of networks, on the calling thread

  [[nodiscard]] double per_second() const { return units / seconds; }
  [[nodiscard]] double seconds_per_call() const { return seconds / calls; }
};

/// Calls each equally often and in turn, so that all meet the same machine, until the last has had
/// so many seconds.
std::vector<Timing> time_in_turns(const std::vector<Work>& works, double seconds);

enum class BenchPart : std::uint8_t {
  engine,
  inference,
  learners,
  normal,
  genetic,
  match,
  solver,
  scaling
};
inline constexpr Names<BenchPart, 8> bench_part_names{
    {"engine", "inference", "learners", "normal", "genetic", "match", "solver", "scaling"}};

struct BenchSettings {
  double seconds = 1;  ///< for each measurement, at least
  int threads = 1;     ///< for those that can use several
};

/// Multiply-adds a second, against those of a dense matrix product that took turns with the work.
struct MatrixShare {
  double matrix_rate = 0;
  double made = 0;
  double if_dense = 0;  ///< with the zeros that were skipped counted too, so it can pass 1
};

/// Against the same work at its usual size.
struct Growth {
  double work = 0;
  double time = 0;
};

struct Measurement {
  std::string name;
  std::string unit;
  Timing timing;
  int threads = 1;
  bool is_one_job = false;  ///< whether the time of a call means something to a user
  std::optional<MatrixShare> share;
  std::optional<double> speed_up;  ///< over one thread
  std::optional<Growth> growth;
};

std::vector<Measurement> measure(BenchPart part, const BenchSettings& settings);

}  // namespace c4
