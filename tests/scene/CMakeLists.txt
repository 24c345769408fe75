lambent_test(scene SOURCES scene_test.cpp LIBRARIES lambent_scene)
