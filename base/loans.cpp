#include "base/loans.hpp"

#include <algorithm>
#include <list>
#include <mutex>

#include "base/lists.hpp"
#include "base/text.hpp"

namespace c4 {
namespace {

std::mutex loans_mutex;

/// Never destroyed, since what Python has lent cannot be freed after its interpreter has gone.
std::list<Lent>& all_loans() {
  static auto* const loans = new std::list<Lent>;
  return *loans;
}

}  // namespace

Loan::Loan(const std::string& name, std::any thing) {
  const std::scoped_lock lock(loans_mutex);
  name_ = unlike(mapped(all_loans(), &Lent::name), name);
  all_loans().push_back({.name = name_, .thing = std::move(thing)});
}

Loan::~Loan() {
  std::list<Lent> ended;  // freed after the lock, since that may wait for Python's
  const std::scoped_lock lock(loans_mutex);
  ended.splice(ended.end(), all_loans(), std::ranges::find(all_loans(), name_, &Lent::name));
}

bool is_same_function(const std::string& one, const std::string& other) {
  const auto digest = [](const std::string& name) {
    const std::string end = name.substr(name.find_last_of("#/") + 1);
    return end.substr(0, end.find_first_of(" \""));  // without the number that it got, or a quote
  };
  // It is empty if the function failed. Up to the release 8380665, it was a checksum of the code.
  const auto is_unknown = [](const std::string& text) {
    return text.find_first_not_of("0123456789abcdef") == std::string::npos;
  };
  return without_digest(one) == without_digest(other) &&
         (digest(one) == digest(other) || is_unknown(digest(one)) || is_unknown(digest(other)));
}

std::optional<Lent> find_loan(const std::string& name) {
  const std::scoped_lock lock(loans_mutex);
  auto found = std::ranges::find(all_loans(), loan_in(name), &Lent::name);
  if (found == all_loans().end()) {
    found = std::ranges::find(all_loans(), without_digest(name),
                              [](const Lent& each) { return without_digest(each.name); });
  }
  return found == all_loans().end() ? std::nullopt : std::optional(*found);
}

}  // namespace c4
