lambent_test(viewer
  SOURCES building_test.cpp document_test.cpp navigation_test.cpp pacer_test.cpp session_test.cpp
  LIBRARIES lambent_viewer_model lambent_test_rendering)
add_dependencies(viewer_test lambent)
add_subdirectory(window)
