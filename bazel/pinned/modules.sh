# shellcheck shell=bash
# Makes stand-ins: thin Bazel modules over the pinned environments. They offer the
# labels of the Bazel Central Registry, so that both routes share the same BUILD files.

pinned_directory=$(dirname "${BASH_SOURCE[0]}")

# Bazel itself asks for these, though a C++ build uses almost nothing of them.
tool_modules=(apple_support buildozer platforms protobuf rules_cc rules_java
  rules_license rules_proto rules_python zlib)
library_modules=(abseil-cpp dlpack highway onetbb)
dev_modules=(google_benchmark googletest rapidcheck)

# new_module NAME [FOLDER]: a module in the current directory, with the files of
# standins/FOLDER. There, ".standin" in a name hides the file from pluck's own build.
new_module() {
  local file source=$pinned_directory/standins/${2:-$1}
  mkdir -p "$1"
  echo "module(name = \"$1\")" >"$1/MODULE.bazel"
  [[ $1 == rules_cc ]] || echo 'bazel_dep(name = "rules_cc")' >>"$1/MODULE.bazel"
  [[ ! -d $source ]] || cp -r "$source/." "$1"
  find "$1" -name '*.standin.bazel' | while read -r file; do
    mv "$file" "${file%.standin.bazel}.bazel"
  done
  touch "$1/WORKSPACE" "$1/BUILD.bazel"
}

# library_module NAME PREFIX ENTRY...: one over these entries of PREFIX/include.
library_module() {
  local entry
  new_module "$1"
  mkdir "$1/include"
  for entry in "${@:3}"; do ln -s "$2/include/$entry" "$1/include"; done
  cp "$pinned_directory/standins/prebuilt.bzl" "$1"
  echo "PREFIX = \"$2\"" >"$1/environment.bzl"
}

write_tool_modules() {
  local bazel_prefix name
  # `platforms` ships inside Bazel, which unpacks itself on its first run.
  bazel_prefix=$(environment bazel)
  (cd / && PATH=$bazel_prefix/bin:$PATH JAVA_HOME=$bazel_prefix/lib/jvm \
    "$bazel_prefix/bin/bazel-real" --output_user_root="$bazel_prefix/share/bazel" \
    --batch version >/dev/null 2>&1)
  cp -r "$bazel_prefix"/share/bazel/install/*/platforms/. platforms
  chmod -R u+w platforms
  rm platforms/BUILD

  for name in "${tool_modules[@]}" bazel_skylib; do new_module "$name"; done
  touch rules_cc/cc/{,common/}BUILD.bazel rules_python/python/BUILD.bazel
}

write_abseil_module() {
  local libraries package
  library_module abseil-cpp "$1" absl
  libraries=$(cd "$1/lib" && printf '%s\n' libabsl_*.so | sed -E 's/^lib(.*)\.so$/"\1",/')
  echo "ABSEIL_LIBRARIES = [$libraries]" >>abseil-cpp/environment.bzl
  for package in $(cd "$1/include" && echo absl/*/); do
    install -D -m 644 abseil-cpp/package.bazel "abseil-cpp/${package}BUILD.bazel"
  done
}

write_library_modules() {
  local prefix=$1 name
  write_abseil_module "$prefix"
  library_module highway "$prefix" hwy
  if [[ $2 == arm ]]; then
    for name in dlpack onetbb google_benchmark rapidcheck; do new_module $name none; done
    new_module googletest googletest_from_source
    ln -s /usr/src/googletest/googletest /usr/src/googletest/googlemock googletest/
    return
  fi
  library_module dlpack "$prefix" dlpack
  library_module onetbb "$prefix" oneapi tbb
  library_module google_benchmark "$prefix" benchmark
  library_module googletest "$prefix" gtest gmock
  library_module rapidcheck "$prefix" rapidcheck rapidcheck.h
}

# print_rc ROLE RESOLVER COMPILER MODULE_DIRECTORY
print_rc() {
  local name prefix names=("${library_modules[@]}") path=/usr/local/bin:/usr/bin:/bin
  prefix=$(environment libraries)
  [[ $1 == root ]] && names+=("${dev_modules[@]}")
  echo "startup --host_jvm_args=--enable-native-access=ALL-UNNAMED"
  echo "startup --host_jvm_args=--sun-misc-unsafe-memory-access=allow"
  echo "startup --max_idle_secs=900"
  echo "common --experimental_repository_disable_download"
  echo "build --disk_cache=$pluck_cache/actions --experimental_disk_cache_gc_max_size=5G"
  if [[ $3 == gcc ]]; then
    path=$prefix/bin:$path
    echo "common --repo_env=CC=$prefix/bin/gcc"
    # Only for the pinned compiler, so that a newer one's new warnings stop no build.
    [[ $1 != root ]] || echo 'build --per_file_copt=^//@-Werror'
  fi
  echo "common --repo_env=PATH=$path"
  echo "build --action_env=PATH=$path"
  if [[ $3 != arm ]]; then
    echo "common --repo_env=PLUCK_ONNX_PREFIX=$prefix"
    echo "common --repo_env=PLUCK_PYTHON=$prefix/bin/python"
  fi
  if [[ $2 == bzlmod ]]; then
    echo "common --noenable_workspace --lockfile_mode=off --registry=file://$4/no_registry"
    echo "common --check_direct_dependencies=off"
    for name in "${tool_modules[@]}" "${names[@]}"; do
      echo "common --override_module=$name=$4/$name"
    done
  else
    echo "common --noenable_bzlmod"
    for name in bazel_skylib platforms rules_cc rules_python "${names[@]}"; do
      echo "common --override_repository=$name=$4/$name"
    done
  fi
}

# pinned_rc ROLE RESOLVER COMPILER: prints the path of the rc file for them.
pinned_rc() {
  local kind=libraries prefix modules rc digest
  [[ $3 == arm ]] && kind=arm
  environment libraries >/dev/null || return 1
  prefix=$(environment $kind) || return 1
  digest=$(find "$pinned_directory" -type f -print0 | LC_ALL=C sort -z | xargs -0 cat | cksum)
  modules=$pluck_cache/modules-$kind-${digest%% *}
  rc=$modules/$1-$2-$3.bazelrc
  if [[ ! -e $rc ]]; then
    (
      set -e
      flock 9
      if [[ ! -e $modules/.complete ]]; then
        rm -rf "$modules"
        mkdir -p "$modules/no_registry"
        cd "$modules"
        write_tool_modules
        write_library_modules "$prefix" $kind
        touch .complete
      fi
      print_rc "$@" "$modules" >"$rc.new"
      mv "$rc.new" "$rc"
    ) 9>"$modules.lock"
  fi
  echo "$rc"
}
