# Runs at install time. Copies the libraries that the module and the command need into the package, with
# their licences where the system has them. They get names of their own, so that no other package's oneTBB or
# libpng is taken for them, or they for it. The libraries that every Linux has are left out.
set(package $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/yoke)
file(GET_RUNTIME_DEPENDENCIES MODULES ${module} EXECUTABLES ${command} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|stdc\\+\\+|gcc_s|z))\\.so")

function(patch file)
  execute_process(COMMAND ${patchelf} ${ARGN} ${file} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${package}/lib)
file(MAKE_DIRECTORY ${package}/lib)
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  string(REGEX REPLACE "\\.so" "-yoke.so" own_name ${name})
  file(REAL_PATH ${library} real)
  file(COPY_FILE ${real} ${package}/lib/${own_name})
  patch(${package}/lib/${own_name} --set-soname ${own_name})
  list(APPEND renames --replace-needed ${name} ${own_name})
  list(APPEND copies ${package}/lib/${own_name})

  execute_process(COMMAND dpkg-query --search ${real} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  if(EXISTS /usr/share/doc/${owner}/copyright)
    file(COPY_FILE /usr/share/doc/${owner}/copyright ${package}/lib/${owner}.copyright)
  endif()
endforeach()

function(point_at_copies file folder)
  if(renames)
    patch(${file} ${renames})
    patch(${file} --force-rpath --set-rpath ${folder})
  endif()
endfunction()

cmake_path(GET module FILENAME module_name)
point_at_copies(${package}/${module_name} [[$ORIGIN/lib]])
point_at_copies(${package}/bin/yoke [[$ORIGIN/../lib]])
foreach(copy IN LISTS copies)
  point_at_copies(${copy} [[$ORIGIN]])
endforeach()
