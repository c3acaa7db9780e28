# Writes the files under FOLDER to OUTPUT as the C array that console/pages.cc declares.
file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/*")
set(entries "")
foreach(name ${names})
  file(SIZE "${FOLDER}/${name}" size)
  file(READ "${FOLDER}/${name}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "{\"/${name}\", \"${escaped}\", ${size}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include <stddef.h>
const struct BuiltFile { const char* path; const char* bytes; size_t size; } reckon_built_files[] = {
${entries}{NULL, NULL, 0}};
")
