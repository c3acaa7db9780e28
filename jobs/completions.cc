#include "jobs/completions.h"

#include <fmt/core.h>

namespace reckon::jobs {
namespace {

// What may follow each command, and under "" what may come first.
std::map<std::string, std::string> NextWords(const Commands& commands) {
  std::map<std::string, std::string> next = {{"", " --version"}};
  for (const Command& command : commands) {
    const size_t space = command.path.find(' ');
    next[space == std::string::npos ? "" : command.path.substr(0, space)] += " " + command.path.substr(space + 1);
    std::string& own = next[command.path];
    for (const Option& option : command.options) {
      if (option.name.starts_with("--")) own += " " + option.name;
    }
  }
  for (auto& [path, words] : next) words += " --config --output --verbose --help";
  return next;
}

// Each script takes the words before the cursor that extend a known command, and offers what may follow that.
constexpr const char* kBash = R"sh(_reckon() {{
  local -A next=({})
  local path=reckon word
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    [[ -n ${{next[$path $word]:-}} ]] && path+=" $word"
  done
  mapfile -t COMPREPLY < <(compgen -W "${{next[$path]}}" -- "${{COMP_WORDS[COMP_CWORD]}}")
}}
complete -o default -F _reckon reckon
)sh";

constexpr const char* kZsh = R"sh(#compdef reckon
local -A next=({})
local known=reckon word
for word in "${{(@)words[2,CURRENT-1]}}"; do
  [[ -n ${{next[$known $word]}} ]] && known+=" $word"
done
compadd -- ${{=next[$known]}} || _files
)sh";

constexpr const char* kFish = R"sh(function __reckon_next
    set -l next {}
    set -l path reckon
    for word in (commandline -opc)[2..]
        contains -- "$path $word" $next; and set path "$path $word"
    end
    string split -n ' ' -- $next[(math (contains -i -- $path $next) + 1)]
end
complete -c reckon -a '(__reckon_next)'
)sh";

}  // namespace

std::string CompletionScript(Shell shell, const Commands& commands) {
  std::string table;
  for (const auto& [path, words] : NextWords(commands)) {
    const std::string key = path.empty() ? "reckon" : "reckon " + path;
    table += shell == Shell::kBash ? fmt::format(" ['{}']='{}'", key, words) : fmt::format(" '{}' '{}'", key, words);
  }
  return fmt::format(fmt::runtime(shell == Shell::kBash ? kBash : shell == Shell::kZsh ? kZsh : kFish), table);
}

}  // namespace reckon::jobs
