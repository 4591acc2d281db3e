#include "lab/commands/command.hpp"

#include "base/keys/registry.hpp"
#include "engine/notation.hpp"
#include "lab/commands/board_choice.hpp"
#include "lab/job/memory.hpp"

namespace c4 {

std::vector<Command> library_commands() {
#define C4_COMMAND(name) C4_KIND(Command, name##_command)
  const std::vector all{
      C4_COMMAND(experiment), C4_COMMAND(train),   C4_COMMAND(tune),     C4_COMMAND(resume),
      C4_COMMAND(status),     C4_COMMAND(report),  C4_COMMAND(init),     C4_COMMAND(compare),
      C4_COMMAND(tournament), C4_COMMAND(rate),    C4_COMMAND(grade),    C4_COMMAND(exploit),
      C4_COMMAND(harden),     C4_COMMAND(move),    C4_COMMAND(evaluate), C4_COMMAND(export),
      C4_COMMAND(photo),      C4_COMMAND(solve),   C4_COMMAND(replay),   C4_COMMAND(sample),
      C4_COMMAND(book),       C4_COMMAND(devices), C4_COMMAND(bench),    C4_COMMAND(show),
      C4_COMMAND(perft),      C4_COMMAND(keys)};
#undef C4_COMMAND
  return mapped(all, with_board_flags);
}

Reply Command::reply(Context& context) const try {
  return run(context);
} catch (const Json::exception& error) {
  throw InputError("one of the run's JSON files is damaged: {}", error.what());
}

void Parameter::set(std::span<const std::string> values, std::string_view called) const try {
  std::ranges::for_each(values, read);
} catch (const InputError& error) {
  // These say themselves which of many values is at fault.
  const bool is_named = keys != nullptr || (takes == Takes::any_number && !name.starts_with("--"));
  throw is_named ? error : InputError("{}: {}", called, error.what());
}

void Outcome::attempt(const std::function<void()>& write) try {
  write();
} catch (const std::system_error&) {
  failure = std::current_exception();
}

Json Reply::as_json(Context& context) const {
  for (const std::string& warning : warnings) {
    context.warn(warning);
  }
  for (const std::string& caveat : caveats) {
    context.handle(Message{Message::Kind::caveat, caveat});
  }
  Json whole = outcome.is_stopped ? joined(json, {{"stopped", true}}) : json;
  for (const auto& [kind, line] : context.remarks()) {
    if (Json& list = whole[kind == Message::Kind::note ? "notes" : "warnings"];
        !contains(list, Json(line))) {
      list.push_back(line);
    }
  }
  return whole;
}

std::string Reply::as_text() const {
  return lines("Caveat: ", caveats) + text + lines("Warning: ", warnings);
}

std::function<fs::path(const fs::path&)> output_file(std::vector<std::string> endings) {
  static constexpr std::string_view formats =
      " .avif .bmp .bz2 .csv .doc .docx .eps .feather .gif .gz .h5 .heic .htm .html .ipynb .jpeg"
      " .jpg .json .jsonl .md .npy .npz .ods .odt .onnx .parquet .pdf .pkl .png .pptx .ps .pt .pth"
      " .py .safetensors .sqlite .svg .tar .tex .tif .tiff .toml .tsv .webp .xls .xlsx .xml .xz"
      " .yaml .yml .zip .zst ";
  return [endings = std::move(endings)](const fs::path& path) {
    require_writable(path);
    const std::string ending = lower_case(path.extension().string());
    if (formats.find(' ' + ending + ' ') != std::string_view::npos && !contains(endings, ending)) {
      throw InputError("{} would not be a {} file; end its name in {}", quote(path.string()),
                       ending, fmt::join(endings, " or "));
    }
    return path;
  };
}

Game parse_open_position(std::string_view text) {
  const Game game = parse_position(text);
  require_playing(game);
  return game;
}

Parameter seed_parameter(std::uint64_t& seed) {
  return parameter("--seed", seed, "Seeds every random choice", whole(0));
}

Parameter threads_parameter(int& threads) {
  return parameter("--threads", threads, "Threads to use; 0 is one a core", whole(0, max_threads));
}

Parameter start_parameter(Game& start) {
  return parameter("--from", start, "Cover only what follows this position", parse_open_position,
                   "POSITION");
}

Parameter memory_parameter(int& megabytes, const char* help) {
  const auto parse = [](std::string_view text) {
    return whole(1, std::min(std::lround(memory_available()) >> 20U, 262'144L))(text);
  };
  return parameter("--memory", megabytes, help, parse, "MB");
}

Workers command_workers(int threads, const Context& context) {
  return Workers(threads_or_all_cores(threads), context.owns_process ? nullptr : &context.stop);
}

}  // namespace c4
