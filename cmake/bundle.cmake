# Runs while a wheel is being installed into its staging folder.

# Copies the shared libraries that `binary` needs, but for the C and C++ runtimes, under the names it asks for.
function(bundle_libraries binary destination)
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${binary} RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+)\\.so")
  file(MAKE_DIRECTORY ${destination})
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(COPY_FILE ${library} ${destination}/${name})
  endforeach()
endfunction()

# The licence files of the library that lies in `folder`: a fetched source tree, or part of a system package.
function(find_licences folder result)
  file(GLOB found ${folder}/LICENSE* ${folder}/COPYING*)
  if(NOT found)
    file(REAL_PATH ${folder} folder)
    execute_process(COMMAND dpkg-query --search ${folder} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:,]+" owner "${owner}")
    file(GLOB found /usr/share/doc/${owner}/copyright)
    if(found)
      # Debian's notices refer to the common licences and do not repeat them.
      file(READ ${found} notice)
      string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" common "${notice}")
      file(GLOB found ${found} ${common})
    endif()
  endif()
  if(NOT found)
    execute_process(COMMAND rpm --query --licensefiles --file ${folder} OUTPUT_VARIABLE found ERROR_QUIET)
    string(REGEX MATCHALL "/usr/share/[^\n]+" found "${found}")
  endif()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# `libraries` lists each name, then its folder.
function(bundle_licences destination libraries)
  while(libraries)
    list(POP_FRONT libraries name folder)
    find_licences(${folder} licences)
    if(licences)
      file(COPY ${licences} DESTINATION ${destination}/${name} FOLLOW_SYMLINK_CHAIN)
    else()
      message(WARNING "No licence file of ${name} was found; add one before you distribute this wheel")
    endif()
  endwhile()
endfunction()
