# Each file drives the real window on an X server of its own. By hand, in this folder:
#   LAMBENT_PROGRAM=../../../build/lambent python3 -B -m unittest discover -p '*_test.py'
find_program(LAMBENT_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(job IN ITEMS desktop editing files haste navigation progress saving starting)
  add_test(NAME ViewerWindow.${job}
    COMMAND ${LAMBENT_SYSTEM_PYTHON} -B -m unittest --verbose ${job}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(ViewerWindow.${job} PROPERTIES
    ENVIRONMENT LAMBENT_PROGRAM=$<TARGET_FILE:lambent>
    SKIP_REGULAR_EXPRESSION "OK \\(skipped="
    TIMEOUT 600)
endforeach()
