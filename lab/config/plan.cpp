#include "lab/config/plan.hpp"

#include "lab/config/gpu_objection.hpp"

namespace c4 {

Plan make_plan(const ConfigSource& source, RunKind kind) {
  const Outline outline = expand(source, kind);
  Resolved resolved = resolve(outline);
  check(resolved, outline, source.is_stored);
  share_objections(resolved.plan.arms);
  return std::move(resolved.plan);
}

Plan read_plan(const std::string& yaml, std::string_view source) {
  const std::vector<Setting> settings = read_settings(yaml, source);
  return make_plan({.settings = settings, .is_stored = true}, kind_of(settings));
}

}  // namespace c4
