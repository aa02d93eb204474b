# shellcheck shell=bash
# Thin Bazel modules over the pinned environments. They offer the labels of the
# Bazel Central Registry, so that both routes share the same BUILD files.

pinned_directory=$(dirname "${BASH_SOURCE[0]}")

# new_module NAME: starts a module in the current directory.
new_module() {
  mkdir -p "$1"
  echo "module(name = \"$1\")" >"$1/MODULE.bazel"
  touch "$1/WORKSPACE" "$1/BUILD.bazel"
}

# library MODULE TARGET PREFIX 'HEADER...' 'LIBRARY...'
library() {
  local entry flags=
  mkdir -p "$1/include"
  for entry in $4; do ln -sfn "$3/include/$entry" "$1/include/$entry"; done
  for entry in $5; do flags+="\"-l$entry\", "; done
  if [[ -n $flags ]]; then
    flags="\"-L$3/lib\", \"-Wl,-rpath,$3/lib\", \"-Wl,--push-state,--as-needed\", $flags\"-Wl,--pop-state\""
  fi
  cat >>"$1/BUILD.bazel" <<EOF
cc_library(
    name = "$2",
    hdrs = glob(["include/**"]),
    includes = ["include"],
    linkopts = [$flags],
    visibility = ["//visibility:public"],
)
EOF
}

# forward FILE RULE...: a .bzl file that hands each rule to the native one.
forward() {
  local file=$1 rule
  shift
  mkdir -p "$(dirname "$file")"
  touch "$(dirname "$file")/BUILD.bazel"
  for rule in "$@"; do
    printf 'def %s(**kwargs):\n    native.%s(**kwargs)\n' "$rule" "$rule"
  done >"$file"
}

# Bazel itself asks for these, though a C++ build uses almost nothing of them.
tool_modules=(apple_support buildozer platforms protobuf rules_cc rules_java
  rules_license rules_proto rules_python zlib)
library_modules=(abseil-cpp dlpack highway onetbb)
dev_modules=(google_benchmark googletest rapidcheck)

write_tool_modules() {
  local bazel_prefix name
  bazel_prefix=$(environment bazel)
  for name in "${tool_modules[@]}" bazel_skylib; do new_module "$name"; done
  forward rules_cc/cc/defs.bzl cc_library cc_binary cc_test cc_import \
    cc_toolchain cc_toolchain_suite
  for name in cc_library cc_binary cc_test; do forward "rules_cc/cc/$name.bzl" $name; done
  forward rules_python/python/defs.bzl py_library py_binary py_test py_runtime
  printf 'def bzl_library(name, **kwargs):\n    native.filegroup(name = name)\n' \
    >bazel_skylib/bzl_library.bzl

  # `platforms` ships inside Bazel, which unpacks itself on its first run.
  (cd / && PATH=$bazel_prefix/bin:$PATH JAVA_HOME=$bazel_prefix/lib/jvm \
    "$bazel_prefix/bin/bazel-real" --output_user_root="$bazel_prefix/share/bazel" \
    --batch version >/dev/null 2>&1)
  rm platforms/BUILD.bazel
  cp -r "$bazel_prefix"/share/bazel/install/*/platforms/. platforms
  chmod -R u+w platforms
  # Its root package loads a licence rule, and one constraint is all that we need.
  cat >platforms/BUILD <<'EOF'
package(default_visibility = ["//visibility:public"])
constraint_setting(name = "incompatible_setting")
constraint_value(name = "incompatible", constraint_setting = ":incompatible_setting")
EOF
  cat >platforms/MODULE.bazel <<'EOF'
module(name = "platforms")
use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")
EOF
}

write_abseil_module() {
  local libraries package target targets
  libraries=$(cd "$1/lib" && ls libabsl_*.so | sed 's/^lib//; s/\.so$//')
  library abseil-cpp abseil "$1" absl "$libraries"
  while read -r package targets; do
    mkdir -p "abseil-cpp/absl/$package"
    for target in $targets; do
      echo "alias(name = \"$target\", actual = \"//:abseil\", visibility = [\"//visibility:public\"])"
    done >"abseil-cpp/absl/$package/BUILD.bazel"
  done <"$pinned_directory/abseil_labels.txt"
}

write_library_modules() {
  local prefix=$1 name
  for name in "${library_modules[@]}" "${dev_modules[@]}"; do new_module "$name"; done
  write_abseil_module "$prefix"
  library highway hwy "$prefix" hwy hwy
  if [[ $2 == arm ]]; then
    # There is no prebuilt GoogleTest for Arm, so Debian's sources are built.
    ln -s /usr/src/googletest/googletest /usr/src/googletest/googlemock googletest/
    cat >googletest/BUILD.bazel <<'EOF'
cc_library(
    name = "gtest",
    srcs = ["googletest/src/gtest-all.cc", "googlemock/src/gmock-all.cc"],
    copts = ["-O0", "-w"],
    includes = ["googletest", "googletest/include", "googlemock", "googlemock/include"],
    linkopts = ["-pthread"],
    textual_hdrs = glob(["*/include/**", "*/src/*"]),
    visibility = ["//visibility:public"],
)
cc_library(
    name = "gtest_main",
    srcs = ["googlemock/src/gmock_main.cc"],
    visibility = ["//visibility:public"],
    deps = [":gtest"],
)
EOF
    return
  fi
  library dlpack dlpack "$prefix" dlpack ""
  library onetbb tbb "$prefix" "oneapi tbb" tbb
  library google_benchmark benchmark "$prefix" benchmark "benchmark pthread"
  library googletest gtest "$prefix" "gtest gmock" "gmock gtest pthread"
  library googletest gtest_main "$prefix" "gtest gmock" "gmock_main gmock gtest pthread"
  library rapidcheck rapidcheck "$prefix" "rapidcheck rapidcheck.h" rapidcheck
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
  local kind=libraries prefix modules rc
  [[ $3 == arm ]] && kind=arm
  environment libraries >/dev/null || return 1
  prefix=$(environment $kind) || return 1
  modules=$pluck_cache/modules-$kind-$(cat "$pinned_directory"/*.{sh,txt} | cksum | cut -d' ' -f1)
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
