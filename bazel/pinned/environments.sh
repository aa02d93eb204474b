# shellcheck shell=bash
# The pinned conda-forge environments. Sourced by bazelw and the scripts in .ci.

pluck_cache=${PLUCK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pluck}

conda_architecture() { uname -m | sed 's/^x86_//'; }

# Prints what the environment $1 holds.
environment_packages() {
  case $1 in
    # Alone, because it pins an Abseil and a protobuf of its own.
    bazel) echo bazel=7.7.1 ;;
    # Later oneTBB builds need a newer libstdc++ than Debian 12's Python loads.
    # The sysroot is the glibc of manylinux_2_28.
    libraries)
      echo gxx=12 "sysroot_linux-$(conda_architecture)=2.28" binutils libhwy=1.4 tbb-devel=2022.0 libabseil=20260526 \
        gtest=1.17 gmock=1.17 benchmark=1.9 dlpack=1.3 libonnx=1.22 rapidcheck \
        onnxruntime-cpp=1.24.2 python=3.12 nanobind=2.12 numpy=2 ml_dtypes \
        hypothesis pytest patchelf
      ;;
    # The oldest Highway and Abseil that pluck supports.
    arm) echo --platform linux-aarch64 libhwy=1.3 libabseil=20260107 ;;
    # The libraries whose arrays Python takes. This PyTorch is a tenth the size of PyPI's.
    inputs) echo python=3.12 pytorch-cpu=2 jax pandas polars pyarrow pytest hypothesis ;;
    # Unlike Debian's, it skips the libraries' headers, and so takes a third of the time.
    tidy) echo clang-tools=22 clang=22 ;;
    # Only for its ggml, a peer of the race, which needs none of its dependencies.
    ggml) echo --no-deps 'llama.cpp=*=cpu*' ;;
    # These have no pins, so delete them from the cache to get later ones.
    newest_gcc) echo gxx ;;
    newest_clang) echo clangxx ;;
    free_threaded) echo python-freethreading pip ;;
    old_python) echo python=3.10 pip ;;
    # The C and C++ runtimes of RHEL 8.
    old_system) echo "sysroot_linux-$(conda_architecture)=2.28" libstdcxx-ng=8.5 libgcc-ng=8.5 zlib ;;
    buildifier) echo buildifier=8.5 ;;
  esac
}

find_installer() {
  command -v micromamba || command -v mamba || command -v conda
}

# The path holds a hash of the pins, so a change of pins makes a new environment.
environment_path() {
  echo "$pluck_cache/$1-$(environment_packages "$1" | cksum | cut -d' ' -f1)"
}

has_environment() {
  [[ -e $(environment_path "$1")/.complete ]]
}

# Prints the prefix of the environment $1, installing it first if need be.
environment() {
  local prefix
  prefix=$(environment_path "$1")
  if ! has_environment "$1"; then
    mkdir -p "$pluck_cache"
    (
      flock 9
      has_environment "$1" && exit 0
      echo "bazelw: installing the '$1' environment in $prefix" >&2
      rm -rf "$prefix"
      read -ra packages < <(environment_packages "$1")
      "$(find_installer)" create --yes --quiet --prefix "$prefix" \
        --override-channels --channel conda-forge "${packages[@]}" >&2 &&
        touch "$prefix/.complete"
    ) 9>"$prefix.lock" || return 1
  fi
  echo "$prefix"
}

# python_environment NAME PACKAGE...: prints the prefix of a virtual environment
# of the pinned Python, with the newest of those packages from PyPI.
python_environment() {
  local base prefix
  base=$(environment libraries) || return 1
  prefix=$base-$1
  [[ -e $prefix/bin/pip ]] || "$base/bin/python" -m venv "$prefix" >&2 || return 1
  # With no network, what is already installed will do.
  "$prefix/bin/pip" install --quiet --upgrade "${@:2}" >&2 ||
    "$prefix/bin/pip" install --quiet --no-index "${@:2}" >&2 || return 1
  echo "$prefix"
}
