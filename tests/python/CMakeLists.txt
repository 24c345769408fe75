# Tests that use the Python package or NumPy. Each file is one test of ctest's.
file(GLOB files CONFIGURE_DEPENDS *_test.py)
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME python.${name} COMMAND ${Python_EXECUTABLE} -B ${file} -v)
  set_tests_properties(python.${name} PROPERTIES LABELS python SKIP_RETURN_CODE 77 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;LAMBENT_PROGRAM=$<TARGET_FILE:lambent>;LAMBENT_BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()
