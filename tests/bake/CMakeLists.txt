# Embree's package accepts only its own major version, so none is asked for.
find_package(embree REQUIRED)

lambent_test(bake
  SOURCES binary_bvh_test.cpp build_plan_test.cpp embree_test.cpp sky_test.cpp bvh_test.cpp
  LIBRARIES lambent_test_baked_scene lambent_io embree TBB::tbb)
target_compile_definitions(bake_test PRIVATE LAMBENT_EMBREE_VERSION=${embree_VERSION_MAJOR})
