// The one step that looks at all the positions of a lesson.

#include "nn/eigen/pass.hpp"

namespace c4::eigen {
namespace {

enum Inputs : std::uint8_t { numbers, running_mean, running_variance, lessons_seen, gain, shift };

/// What a step normalises by, for each channel.
struct Statistics {
  Eigen::ArrayXf mean, scale;

  Statistics(const Step& step, const Pass& pass) {
    const auto array = [&](int input) {
      return pass.weights().array(step.inputs[input]).col(0).array();
    };
    if (const Eigen::ArrayXXd* totals = pass.totals(step, Way::forward)) {
      mean = mean_of(*totals).cast<float>();
      scale = variance_of(*totals).cast<float>();
    } else {
      mean = array(running_mean);
      scale = array(running_variance);
    }
    scale = (scale + step.numbers[0]).sqrt().inverse();
  }

  // The totals' columns are the count, the sum and the sum of squares.
  static Eigen::ArrayXd mean_of(const Eigen::ArrayXXd& totals) {
    return totals.col(1) / totals.col(0);
  }
  static Eigen::ArrayXd variance_of(const Eigen::ArrayXXd& totals) {
    return ((totals.col(2) / totals.col(0)) - mean_of(totals).square()).max(0);
  }
};

Index channels_of(const Step& step, const Pass& pass) {
  return pass.weights().array(step.inputs[gain]).size();
}

/// For each channel: the count, the sum of `one`, and the sum of `one` times `other`, each less its
/// offset.
Eigen::ArrayXXd moments(const Batch& one, const Eigen::ArrayXf& one_offset, const Batch& other,
                        const Eigen::ArrayXf& other_offset) {
  const Index channels = one_offset.size();
  Eigen::ArrayXXf sums = Eigen::ArrayXXf::Zero(channels, 3);
  sums.col(0) = static_cast<float>(in_columns_of(channels, one).cols());
  float* __restrict const firsts = sums.col(1).data();
  float* __restrict const seconds = sums.col(2).data();
  for (Index start = 0; start < one.size(); start += channels) {
    const float* __restrict const x = one.data() + start;
    const float* __restrict const y = other.data() + start;
    for (Index i = 0; i < channels; ++i) {
      firsts[i] += x[i] - one_offset[i];
      seconds[i] += (x[i] - one_offset[i]) * (y[i] - other_offset[i]);
    }
  }
  return sums.cast<double>();
}

/// The moments of the errors, and of the errors times the normalised inputs.
Eigen::ArrayXXd error_moments(const Step& step, const Pass& pass, const Statistics& statistics) {
  Eigen::ArrayXXd sums = moments(pass.error(step), Eigen::ArrayXf::Zero(statistics.mean.size()),
                                 pass.output(step.inputs[numbers]), statistics.mean);
  sums.col(2) *= statistics.scale.cast<double>();
  return sums;
}

Eigen::ArrayXXd tally(const Step& step, const Pass& pass, Way way) {
  if (way == Way::backward) {
    return error_moments(step, pass, Statistics(step, pass));
  }
  // Floats are exact enough about a number that is near the mean, and doubles about zero.
  const Batch in = pass.output(step.inputs[numbers]);
  const Eigen::ArrayXf near = in.col(0).head(channels_of(step, pass));
  Eigen::ArrayXXd sums = moments(in, near, in, near);
  const Eigen::ArrayXd offset = near.cast<double>();
  sums.col(2) += offset * ((2 * sums.col(1)) + (sums.col(0) * offset));
  sums.col(1) += sums.col(0) * offset;
  return sums;
}

void keep_running_statistics(const Step& step, const Eigen::ArrayXXd& totals, Weights& weights) {
  const auto follow = [&](int input, const Eigen::ArrayXd& latest) {
    Batch running = weights.array(step.inputs[input]);
    running += step.numbers[1] * (latest.cast<float>().matrix() - running);
  };
  follow(running_mean, Statistics::mean_of(totals));
  follow(running_variance, Statistics::variance_of(totals) * totals.col(0) / (totals.col(0) - 1));
  weights.array(step.inputs[lessons_seen])(0, 0) += 1;
}

void batch_norm_forward(const Step& step, Pass& pass) {
  const Statistics statistics(step, pass);
  const Eigen::ArrayXf factor =
      statistics.scale * pass.weights().array(step.inputs[gain]).col(0).array();
  const float* const bias = pass.weights().array(step.inputs[shift]).data();
  const Batch in = pass.output(step.inputs[numbers]);
  float* const outs = pass.output(step).data();
  const float floor = floor_of(step);
  for (Index start = 0, channels = factor.size(); start < in.size(); start += channels) {
    const float* __restrict const x = in.data() + start;
    float* __restrict const out = outs + start;
    for (Index i = 0; i < channels; ++i) {
      out[i] = std::max(((x[i] - statistics.mean[i]) * factor[i]) + bias[i], floor);
    }
  }
}

void batch_norm_backward(const Step& step, Pass& pass) {
  const Statistics statistics(step, pass);
  const Index channels = channels_of(step, pass);
  const Eigen::ArrayXXd* const totals = pass.totals(step, Way::backward);
  const Eigen::ArrayXXd own =
      totals != nullptr ? pass.tally : error_moments(step, pass, statistics);
  for (const auto& [input, column] : {std::pair(shift, 1), std::pair(gain, 2)}) {
    if (pass.wants_error(step.inputs[input])) {
      pass.summed_error_of(step.inputs[input]).col(0).array() += own.col(column).cast<float>();
    }
  }
  if (!pass.wants_error(step.inputs[numbers])) {
    return;
  }
  // Each input also moves the mean and the variance that the others are normalised by.
  const auto mean_of = [&](int column) -> Eigen::ArrayXf {
    if (totals == nullptr) {
      return Eigen::ArrayXf::Zero(channels);
    }
    return (totals->col(column) / totals->col(0)).cast<float>();
  };
  const Eigen::ArrayXf mean = mean_of(1);
  const Eigen::ArrayXf along = mean_of(2) * statistics.scale;
  const Eigen::ArrayXf factor =
      statistics.scale * pass.weights().array(step.inputs[gain]).col(0).array();
  const Batch in = pass.output(step.inputs[numbers]);
  const float* const errors = pass.error(step).data();
  auto [below, adds] = pass.error_of(step.inputs[numbers]);
  for (Index start = 0; start < in.size(); start += channels) {
    const float* __restrict const x = in.data() + start;
    const float* __restrict const error = errors + start;
    float* __restrict const sums = below.data() + start;
    for (Index i = 0; i < channels; ++i) {
      const float more =
          factor[i] * (error[i] - mean[i] - ((x[i] - statistics.mean[i]) * along[i]));
      sums[i] = adds ? sums[i] + more : more;
    }
  }
}

constexpr Pooling pooling{.tally = tally, .keep = keep_running_statistics};

}  // namespace

const Operation batch_norm{.forward = batch_norm_forward,
                           .backward = batch_norm_backward,
                           .pooling = &pooling,
                           .takes_relu = true};

const Operation frozen_batch_norm{
    .forward = batch_norm_forward, .backward = batch_norm_backward, .takes_relu = true};

}  // namespace c4::eigen
