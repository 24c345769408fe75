lambent_test(image
  SOURCES compare_test.cpp exposure_test.cpp tone_map_test.cpp
  LIBRARIES lambent_image)
