# Every library comes from the system; scripts/setup installs them on Debian and Ubuntu.

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp>=5.2)
pkg_check_modules(blosc REQUIRED IMPORTED_TARGET blosc>=1.16)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
# Its version numbers tell libjpeg-turbo from the original libjpeg, which cannot decode to RGBA.
pkg_check_modules(jpeg REQUIRED IMPORTED_TARGET libjpeg>=2.1 libjpeg<6)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)
# Its name depends on whether Meson or CMake built it.
pkg_search_module(spng REQUIRED IMPORTED_TARGET spng>=0.7 libspng>=0.7)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(tiff REQUIRED IMPORTED_TARGET libtiff-4>=4.5)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

find_path(NANOVDB_INCLUDE_DIR nanovdb/NanoVDB.h REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
