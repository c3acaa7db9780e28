#include <string>

// The linker keeps the first copy of each function of a template. This file is optimised and linked first, so that the
// row loops do not get a copy from a file that is built without optimisation.
// NOLINTBEGIN(bugprone-std-namespace-modification): it adds nothing, and libstdc++ does the same before C++20.
template class std::basic_string<char>;
template class std::basic_string_view<char>;
// NOLINTEND(bugprone-std-namespace-modification)
