#include "web/page.hpp"

#include <algorithm>
#include <new>
#include <vector>

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <zlib.h>

#include "base/json.hpp"
#include "nn/onnx/module.hpp"

namespace c4::embedded {
std::string_view play_board_style();
std::string_view play_body();
std::string_view play_engine();
std::string_view play_runtime();
std::string_view play_runtime_wasm();
std::string_view play_script();
std::string_view play_style();
std::string_view play_wasm();
std::string_view play_worker();
}  // namespace c4::embedded

namespace c4 {
namespace {

constexpr std::string_view page = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;
  script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; style-src 'unsafe-inline'">
<link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'%3E%3Ccircle cx='1' cy='1' r='1' fill='%23e5383b'/%3E%3C/svg%3E">
<title>Connect Four</title>
<style>{style}{board_style}</style>
</head>
<body>
{body}<script type="application/json" id="players">{players}</script>
{models}<script type="text/plain" id="wasm">{wasm}</script>
<script type="text/plain" id="runtime">{runtime}</script>
<script type="text/plain" id="runtime-wasm">{runtime_wasm}</script>
<script type="text/plain" id="worker">{worker}</script>
<script id="engine">{engine}</script>
<script>{script}</script>
</body>
</html>
)";

/// web/play/packing.ts undoes this and the next.
std::string packed(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string deflated(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(deflated.data()), &size,
               reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK) {
    throw std::bad_alloc();
  }
  return absl::Base64Escape(std::string_view(deflated).substr(0, size));
}

/// Every float's first byte, then every second, and so on: only the exponents compress, and only
/// when they lie together. A model file's length is a whole number of floats.
std::string in_planes(std::string_view file) {
  std::string planes;
  for (std::size_t first = 0; first < sizeof(float); ++first) {
    for (std::size_t i = first; i < file.size(); i += sizeof(float)) {
      planes += file[i];
    }
  }
  return planes;
}

/// The page cannot put weights into a graph, so that is done here.
Model ready_to_run(const Model& model) {
  if (!model.architecture.graph) {
    return model;
  }
  return {.architecture = graph_architecture(absl::Base64Escape(onnx_module().encode(model)), {},
                                             model.architecture.heads())};
}

std::string write_page(std::span<const PagePlayer> players) {
  Json entries = Json::array();
  std::vector<const Model*> stored;
  std::string models;
  for (const auto& [name, spec, about, is_exported, ratings, scale] : players) {
    Json entry{{"name", name},
               {"kind", spec.kind},
               {"level", spec.level},
               {"options", spec.options},
               {"blunder", spec.blunder},
               {"about", about},
               {"scale", scale},
               {"isExported", is_exported}};
    for (const auto& [level, rating] : ratings) {
      entry["ratings"][std::to_string(level)] = rating;
    }
    if (spec.model) {
      const std::size_t index =
          std::ranges::find_if(stored, [&](const Model* model) { return *model == *spec.model; }) -
          stored.begin();
      entry["model"] = index;
      if (index == stored.size()) {
        stored.push_back(spec.model.get());
        models += fmt::format("<script type=\"text/plain\" id=\"model-{}\"{}>{}</script>\n", index,
                              spec.model->architecture.graph ? " data-graph" : "",
                              packed(in_planes(encode_model(ready_to_run(*spec.model)))));
      }
    }
    entries.push_back(entry);
  }
  const bool has_graphs = std::ranges::any_of(
      stored, [](const Model* model) { return model->architecture.graph.has_value(); });
  return fmt::format(
      page, fmt::arg("runtime", has_graphs ? embedded::play_runtime() : ""),
      fmt::arg("runtime_wasm", has_graphs ? packed(embedded::play_runtime_wasm()) : ""),
      fmt::arg("players", json_for_script(entries)), fmt::arg("models", models),
      fmt::arg("body", embedded::play_body()), fmt::arg("style", embedded::play_style()),
      fmt::arg("board_style", embedded::play_board_style()),
      fmt::arg("engine", embedded::play_engine()), fmt::arg("worker", embedded::play_worker()),
      fmt::arg("wasm", packed(embedded::play_wasm())), fmt::arg("script", embedded::play_script()));
}

}  // namespace
}  // namespace c4

const c4::PageModule* c4lab_page_module() {
  static constexpr c4::PageModule module{c4::write_page};
  return &module;
}
