#include <set>
#include <string_view>

#include <c10/util/ScopeExit.h>

#include "train/torch/card.hpp"
#include "train/torch/stacked_population.hpp"

namespace c4 {
namespace {

/// Views and allocations, and operations that only call others. Any other counts as a launch.
bool launches_nothing_itself(std::string_view name) {
  static const std::set<std::string_view> names{
      "_reshape_alias", "_to_copy",  "_unsafe_view", "alias",      "as_strided",    "clone",
      "contiguous",     "detach",    "empty",        "empty_like", "empty_strided", "expand",
      "flatten",        "narrow",    "reshape",      "select",     "slice",         "to",
      "transpose",      "unsqueeze", "view",         "zeros",      "zeros_like"};
  constexpr std::string_view prefix = "aten::";
  return name.starts_with(prefix) ? names.contains(name.substr(prefix.size()))
                                  : !name.starts_with("c4lab::");
}

/// Whether an operation needs its result on the host, or the size of that.
bool waits(std::string_view name) {
  static const std::set<std::string_view> names{
      Card::wait_name,       "aten::item",  "aten::is_nonzero", "aten::nonzero",
      "aten::masked_select", "aten::index", "aten::equal"};
  return names.contains(name);
}

thread_local LaunchCount counted_so_far;
thread_local const at::RecordFunction* being_counted = nullptr;  // what it calls is part of it

std::unique_ptr<at::ObserverContext> on_entry(const at::RecordFunction& call) {
  if (being_counted == nullptr && !launches_nothing_itself(call.name())) {
    being_counted = &call;
    ++(waits(call.name()) ? counted_so_far.waits : counted_so_far.launches);
    // A sum can take two: one to convert its numbers or clear its counters.
    counted_so_far.launches += std::string_view(call.name()) == "aten::sum" ? 1 : 0;
  }
  return nullptr;
}

void on_return(const at::RecordFunction& call, at::ObserverContext* /*none*/) {
  being_counted = being_counted == &call ? nullptr : being_counted;
}

}  // namespace

LaunchCount count_launches(const std::function<void()>& work) {
  counted_so_far = {};
  const at::CallbackHandle handle =
      at::addThreadLocalCallback(at::RecordFunctionCallback(on_entry, on_return));
  const auto removal = c10::make_scope_exit([&] { at::removeCallback(handle); });
  work();
  return counted_so_far;
}

}  // namespace c4
