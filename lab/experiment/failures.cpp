#include "lab/experiment/failures.hpp"

#include "base/ranks.hpp"

namespace c4 {
namespace {

std::string unfinished_jobs(const Plan& plan, const fs::path& folder) {
  std::vector<std::string> names;
  for (const JobId job : jobs_of(plan)) {
    if (read_job(plan, folder, job).status != RunStatus::finished) {
      names.push_back(job_folder(plan, folder, job));
    }
  }
  return names.empty() ? "a job" : listed(names);
}

}  // namespace

void Failures::add_job(JobId job, const std::exception& error) {
  ++failed_jobs_;
  const std::string message = message_of(error);
  if (plan_.is_study() || this_launch().rank > 0) {
    context_.warn(attributed(job_folder(plan_, folder_.path(), job), message));
  }
  // A caller from Python must get its own exception back, also from a study.
  const bool has_diverged = message.find(has_diverged_words) != std::string::npos;
  if (!plan_.is_study() || (!has_diverged && !context_.owns_process)) {
    end_the_run();
  }
}

void Failures::add_jobs_of_another_rank(int count) {
  failed_jobs_ += count;
  if (count > 0 && !plan_.is_study()) {
    context_.stop = true;
  }
}

void Failures::end_the_run() {
  std::call_once(has_cause_, [&] { cause_ = std::current_exception(); });
  context_.stop = true;
}

std::pair<RunState, std::exception_ptr> Failures::outcome() const {
  const auto failed = [&](const std::string& what, std::string_view remedy) {
    const std::string error =
        fmt::format("{} `{}` {}", what, context_.call("resume", folder_.name()), remedy);
    return std::pair(RunState{RunStatus::failed, error},
                     std::make_exception_ptr(std::runtime_error(error)));
  };
  try {
    if (cause_) {
      std::rethrow_exception(cause_);
    }
  } catch (const std::system_error& error) {
    return failed(message_of(error) + ". The run has stopped, and no checkpoint was harmed;",
                  "goes on with it");
  } catch (const std::exception& error) {
    return {{RunStatus::failed, error.what()}, cause_};
  }
  if (failed_jobs_ > 0) {
    return failed(counted(failed_jobs_, "job") + " failed, and the comparisons leave that out.",
                  "tries again with the same settings");
  }
  if (context_.stop) {
    return {{RunStatus::stopped}, nullptr};
  }
  return failed(fmt::format("files of {} went missing while the run went on.",
                            unfinished_jobs(plan_, folder_.path())),
                "makes them again");
}

}  // namespace c4
