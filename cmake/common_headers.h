// The library headers that most files include. The compiler and clang-tidy each parse them once, and not for every
// file.
#ifndef RECKON_COMMON_HEADERS_H
#define RECKON_COMMON_HEADERS_H

#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#endif
