#include <string>

// The linker keeps the first copy of each function of a template. This file is optimised and linked first, so that the
// row loops do not get a copy from a file that is built without optimisation.
template class std::basic_string<char>;
template class std::basic_string_view<char>;
