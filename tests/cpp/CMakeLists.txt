winze_find_or_fetch(GTest https://github.com/google/googletest/archive/refs/tags/v1.15.2.tar.gz)

# One program for each folder, named test_<folder>.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS entries)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(sources)
    add_executable(test_${folder} ${sources})
    target_compile_options(test_${folder} PRIVATE -O0)
    target_include_directories(test_${folder} PRIVATE .)
    target_link_libraries(test_${folder} PRIVATE winze hwy::hwy GTest::gmock GTest::gtest_main)
    add_test(NAME ${folder} COMMAND test_${folder})
  endif()
endforeach()

if(TARGET test_io)
  target_link_libraries(test_io PRIVATE winze::io)
endif()
