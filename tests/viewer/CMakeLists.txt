lambent_test(viewer
  SOURCES document_test.cpp navigation_test.cpp session_test.cpp
  LIBRARIES lambent_viewer_model lambent_test_rendering)
add_dependencies(viewer_test lambent)
add_subdirectory(window)
