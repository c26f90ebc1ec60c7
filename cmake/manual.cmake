# cmake -D GRAFT=PROGRAM -D OUTPUT=FILE -P manual.cmake writes the manual page from the program's own help.

# Appends a section that shows the help as it is laid out.
function(add_help title)
  execute_process(COMMAND ${GRAFT} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  set(help "${help}" PARENT_SCOPE)
  string(REPLACE "\\" "\\e" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(REPLACE "'" "\\(aq" help "${help}")
  string(REPLACE "\n." "\n\\&." help "${help}")
  set(page "${page}.SH ${title}\n.nf\n${help}.fi\n" PARENT_SCOPE)
endfunction()

set(page ".TH GRAFT 1\n.SH NAME\ngraft \\- explore and compare semantics that are written as graph rules\n")
add_help(DESCRIPTION)
string(REGEX MATCH "\nCommands:(\n [^\n]+)+" commands "${help}")
string(REGEX MATCHALL "\n  [a-z]+" commands "${commands}")
foreach(command ${commands})
  string(STRIP "${command}" command)
  string(TOUPPER "graft ${command}" title)
  add_help("${title}" ${command})
endforeach()
file(WRITE "${OUTPUT}" "${page}.SH SEE ALSO\nThe full manual is in share/doc/graft, below the same prefix as this page.\n")
