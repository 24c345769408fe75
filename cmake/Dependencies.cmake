# Every library comes from the system; scripts/setup installs them on Debian and Ubuntu.

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(TBB REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
