# Runs at install time, for lambent_bundle: copies the shared libraries that `program` needs, and
# the licences of those and of the files that are `built_in`.

function(install_notice file)
  get_filename_component(name "${file}" NAME)
  execute_process(COMMAND dpkg-query --search "*/${name}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(EXISTS "/usr/share/doc/${package}/copyright")
    file(REAL_PATH "/usr/share/doc/${package}/copyright" notice)
    file(INSTALL "${notice}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${notices}" RENAME "${package}.txt")
  endif()
endfunction()

# The C library belongs with the system's loader, and these others with its drivers.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so" "^lib(GL|OpenGL|X|xcb|wayland)")

foreach(library IN LISTS libraries)
  set(destination "${folder}")
  if(library MATCHES "/lib(stdc\\+\\+|gcc_s)\\.so")
    set(destination "${runtime}")
  endif()
  if(destination STREQUAL "")
    continue()
  endif()
  # Under the name that the loader asks for, since a wheel cannot hold links.
  get_filename_component(name "${library}" NAME)
  file(REAL_PATH "${library}" real)
  file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${destination}" RENAME "${name}")
  install_notice("${real}")
endforeach()

foreach(file IN LISTS built_in)
  install_notice("${file}")
endforeach()
