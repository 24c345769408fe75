lambent_test(kernel
  SOURCES divisor_test.cpp geometry_test.cpp lights_test.cpp materials_test.cpp media_test.cpp sampling_test.cpp
          texture_test.cpp
  LIBRARIES lambent_test_baked_scene lambent_test_chi_square)
