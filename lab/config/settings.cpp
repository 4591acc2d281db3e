#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include <yaml-cpp/emitfromevents.h>
#include <yaml-cpp/yaml.h>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "lab/config/read.hpp"

namespace c4 {
namespace {

/// At a comma outside brackets, yaml-cpp 0.8 finds empty documents until memory runs out.
struct StallDetector final : YAML::EmitFromEvents {
  using EmitFromEvents::EmitFromEvents;

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (mark.pos == std::exchange(last_start, mark.pos)) {
      throw YAML::ParserException(mark, "a stray comma or other sign");
    }
  }

  int last_start = -1;
};

/// The documents that are not empty. Throws YAML::Exception for invalid text.
std::vector<YAML::Node> yaml_documents(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  YAML::Emitter unused;
  for (StallDetector detector(unused); parser.HandleNextDocument(detector);) {
  }
  std::vector<YAML::Node> documents;
  for (const YAML::Node& document : YAML::LoadAll(text)) {
    if (!document.IsNull()) {
      documents.push_back(document);
    }
  }
  return documents;
}

class Flattener {
 public:
  Flattener(std::string_view source, bool has_lines) : source_(source), has_lines_(has_lines) {}

  std::vector<Setting> flatten(const std::string& key, const YAML::Node& node) && {
    add(key, {.key = node, .value = node}, 0);
    return std::move(settings_);
  }

 private:
  /// Which map of each `<<` a key came through. The lowest outranks the others, and is empty for a
  /// key that is written in place.
  using Merges = std::vector<std::size_t>;

  struct Entry {
    YAML::Node key;
    YAML::Node value;
    Merges merges;
  };

  [[nodiscard]] std::string where(const YAML::Node& node) const {
    return has_lines_ ? fmt::format("{}, line {}", source_, node.Mark().line + 1) : source_;
  }

  /// Aliases can loop, or multiply a short file without end.
  void count_visit(const YAML::Node& node, int depth) {
    if (depth > 16 || ++visits_ > 100'000) {
      throw InputError("{}: the config is nested too deeply, or an alias refers to itself",
                       where(node));
    }
  }

  /// A map's own entries, and then those of the maps merged in with `<<` that it does not override.
  std::vector<Entry> entries(const YAML::Node& map, const Merges& merges, int depth) {
    std::vector<Entry> all;
    std::set<std::string> keys;
    std::vector<YAML::Node> merged;
    for (const auto& entry : map) {
      count_visit(entry.first, depth);
      if (!entry.first.IsScalar()) {
        throw InputError("{}: a key must be a plain word", where(entry.first));
      }
      if (!keys.insert(entry.first.Scalar()).second) {
        throw InputError("{}: duplicate key {}", where(entry.first), quote(entry.first.Scalar()));
      }
      if (entry.first.Scalar() != "<<") {
        all.push_back({.key = entry.first, .value = entry.second, .merges = merges});
      } else if (entry.second.IsSequence()) {
        append(merged, entry.second.as<std::vector<YAML::Node>>());
      } else {
        merged.push_back(entry.second);
      }
    }
    Merges through = merges;
    through.push_back(0);
    for (const YAML::Node& other : merged) {
      if (!other.IsMap()) {
        throw InputError("{}: << must merge a group of keys", where(map));
      }
      std::ranges::copy_if(
          entries(other, through, depth + 1), std::back_inserter(all),
          [&](const Entry& entry) { return keys.insert(entry.key.Scalar()).second; });
      ++through.back();
    }
    return all;
  }

  std::string plain_text(const Setting& list, const YAML::Node& item) {
    count_visit(item, 0);
    if (!item.IsScalar()) {
      throw InputError("{}: the list for {} may hold only plain values", list.where,
                       quote(list.key));
    }
    return item.Scalar();
  }

  std::string list_text(const Setting& outer, const YAML::Node& inner) {
    std::string text;
    for (const YAML::Node& item : inner) {
      text += (text.empty() ? "" : ", ") + plain_text(outer, item);
    }
    return '[' + text + ']';
  }

  void add(const std::string& key, const Entry& entry, int depth) {
    const YAML::Node& value = entry.value;
    if (value.IsMap() && value.size() > 0) {
      for (const Entry& inner : entries(value, entry.merges, depth)) {
        // Top-level keys that begin with x- are a place to keep anchors.
        if (!key.empty() || !inner.key.Scalar().starts_with("x-")) {
          add(key + (key.empty() ? "" : ".") + inner.key.Scalar(), inner, depth + 1);
        }
      }
      return;
    }
    Setting setting{.key = key, .is_list = value.IsSequence(), .where = where(entry.key)};
    if (value.IsScalar()) {
      setting.values.push_back(value.Scalar());
    }
    for (const YAML::Node& item : value) {
      const bool is_swept_list =
          item.IsSequence() && (('.' + key).find(".sweep.") != std::string::npos ||
                                ('.' + key).find(".tune.") != std::string::npos);
      setting.values.push_back(is_swept_list ? list_text(setting, item)
                                             : plain_text(setting, item));
    }
    keep(std::move(setting), entry.merges);
  }

  /// A key may come twice, dotted and nested, if one of them outranks the other.
  void keep(Setting setting, const Merges& merges) {
    const auto [place, is_new] = seen_.try_emplace(setting.key, settings_.size(), merges);
    auto& [index, rival] = place->second;
    if (is_new) {
      settings_.push_back(std::move(setting));
    } else if (merges == rival) {
      throw InputError("{}: duplicate key {}", setting.where, quote(setting.key));
    } else if (merges < rival) {
      settings_[index] = std::move(setting);
      rival = merges;
    }
  }

  std::string source_;
  bool has_lines_;
  int visits_ = 0;
  std::map<std::string, std::pair<std::size_t, Merges>> seen_;
  std::vector<Setting> settings_;
};

/// yaml-cpp would read these without complaint, as something that the user did not mean.
void refuse_misread_text(const std::string& yaml, std::string_view source) {
  if (yaml.find('\0') != std::string::npos) {
    throw InputError("{} is UTF-16 or is not text; save it as UTF-8", source);
  }
  std::istringstream lines(yaml);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::size_t start = line.find_first_not_of(" \t\r");
    if (start != std::string::npos && line[start] != '#' && line.find('\t') < start) {
      throw InputError("{}, line {}: a tab indents this line; YAML needs spaces", source, number);
    }
    if (line.find('\r') < line.find_last_not_of('\r') && start != std::string::npos) {
      throw InputError(
          "{}, line {}: a line ends in a lone carriage return; save it with LF or CRLF", source,
          number);
    }
  }
}

/// Text that is pasted from a web page has these, and the parser then fails somewhere else.
void blame_no_break_space(const std::string& yaml, std::string_view source) {
  std::istringstream lines(yaml);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (line.find("\u00A0") < line.find_first_of("#\"'")) {
      throw InputError("{}, line {}: this line has a no-break space; type a plain one", source,
                       number);
    }
  }
}

std::vector<Setting> parse_settings(const std::string& yaml, std::string_view source) {
  std::vector<YAML::Node> documents;
  try {
    documents = yaml_documents(yaml);
  } catch (const YAML::Exception& error) {
    throw InputError("{}, line {}: this is not valid YAML: {}", source, error.mark.line + 1,
                     error.msg);
  }
  if (documents.empty()) {
    throw InputError("{} is empty", source);
  }
  if (documents.size() > 1) {
    throw InputError("{}, line {}: a second YAML document starts here; a config is one", source,
                     documents[1].Mark().line + 1);
  }
  if (!documents[0].IsMap()) {
    throw InputError("{}, line {}: expected \"key: value\", with a space after the colon", source,
                     documents[0].Mark().line + 1);
  }
  return documents[0].size() == 0 ? std::vector<Setting>()
                                  : Flattener(source, true).flatten("", documents[0]);
}

}  // namespace

std::vector<Setting> read_settings(const std::string& yaml, std::string_view source) {
  refuse_misread_text(yaml, source);
  try {
    return parse_settings(yaml, source);
  } catch (const InputError&) {
    blame_no_break_space(yaml, source);
    throw;
  }
}

std::string settings_yaml(std::span<const Setting> settings) {
  YAML::Node map(YAML::NodeType::Map);
  for (const auto& [key, values, is_list, where, is_in_a_preset] : settings) {
    if (is_list) {
      YAML::Node list(YAML::NodeType::Sequence);
      list.SetStyle(YAML::EmitterStyle::Flow);
      for (const std::string& value : values) {
        list.push_back(value);
      }
      map[key] = list;
    } else {
      map[key] = values.empty() ? YAML::Node() : YAML::Node(values.front());
    }
  }
  return YAML::Dump(map) + '\n';
}

std::vector<Setting> read_override(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string key(trimmed(assignment.substr(0, equals)));
  if (equals == std::string_view::npos || key.empty()) {
    throw InputError("--set takes KEY=VALUE, not {}", quote(assignment));
  }
  const std::string value(trimmed(assignment.substr(equals + 1)));
  if (value.empty()) {
    return {{.key = key, .where = "--set"}};
  }
  // Anything else is taken as typed, so that a # or a colon needs no quotes.
  if (value.find_first_of("[{\"'") != 0) {
    return {{.key = key, .values = {value}, .where = "--set"}};
  }
  try {
    const std::vector<YAML::Node> documents = yaml_documents(value);
    if (documents.size() != 1) {
      throw InputError("--set: {} is more than one value", quote(value));
    }
    return Flattener("--set", false).flatten(key, documents[0]);
  } catch (const YAML::Exception& error) {
    throw InputError("--set: {} is not valid YAML: {}", quote(value), error.msg);
  }
}

}  // namespace c4
