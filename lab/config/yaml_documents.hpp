#pragma once

#include <string>
#include <vector>

#include <yaml-cpp/yaml.h>

namespace c4 {

/// The documents that are not empty. Throws YAML::Exception for invalid text.
std::vector<YAML::Node> yaml_documents(const std::string& text);

}  // namespace c4
