#pragma once

#include <any>
#include <optional>
#include <string>

namespace c4 {

/// While it lives, configs and commands can name something that no file holds: a function or a
/// network from Python. A function's name is NAME#ROLE#DIGEST, where the digest is of its answers.
class Loan {
 public:
  /// If the name is taken, it gets a number.
  Loan(const std::string& name, std::any thing);
  ~Loan();
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::string name_;
};

struct Lent {
  std::string name;
  std::any thing;
};

/// What is on loan under this name, or else under one that differs only in its digest.
std::optional<Lent> find_loan(const std::string& name);

/// Empty unless that is a thing of this type.
template <class Thing>
std::optional<Thing> borrow(const std::optional<std::string>& name) {
  const std::optional<Lent> found = name ? find_loan(*name) : std::nullopt;
  const Thing* thing = found ? std::any_cast<Thing>(&found->thing) : nullptr;
  return thing != nullptr ? std::optional(*thing) : std::nullopt;
}

inline std::string without_digest(const std::string& name) {
  return name.substr(0, name.rfind('#'));
}

/// A config may add /DIGEST to a function's name, for one that depends on the arm.
inline std::string loan_in(const std::string& name) {
  return name.substr(0, name.find('/', name.rfind('#')));
}

/// Whether both are of one function that gives the same answers, as far as the names tell.
bool is_same_function(const std::string& one, const std::string& other);

/// For people.
inline std::string bare_name(const std::string& name) { return name.substr(0, name.find('#')); }

}  // namespace c4
