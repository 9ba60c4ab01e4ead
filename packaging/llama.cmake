# Read by CMake inside llama.cpp's build. Its Python binding forces the large "common" library on and never loads it;
# an ordinary variable outranks that setting.
set(LLAMA_BUILD_COMMON OFF)
