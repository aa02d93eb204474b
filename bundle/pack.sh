# shellcheck shell=bash
# pack.sh ARCHIVE BINARY PLACE [FILE PLACE]...: see bundle.bzl.
set -euo pipefail
archive=$1 binary=$2 binary_place=$3
name=$(basename "$archive" .tar.gz)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/$name

shift
while (($#)); do
  install -D -m 644 "$1" "$tree/$2"
  shift 2
done
chmod 755 "$tree/$binary_place"

# A program that was linked against CMake's build asks for this name.
if [[ $binary_place == *.so ]]; then ln -s "${binary_place##*/}" "$tree/$binary_place.0"; fi

# The C and C++ runtimes are the host's: a process can have only one of each.
libraries=$(ldd "$binary" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so|ld-linux/ { print $3 }')

# A build from the registry has them all inside it, and needs no patchelf.
if [[ -n $libraries ]]; then
  mkdir -p "$tree/lib"
  xargs -d '\n' install -m 755 -t "$tree/lib" <<<"$libraries"
  # shellcheck disable=SC2016
  patchelf --set-rpath '$ORIGIN/../lib' "$tree/$binary_place" "$tree"/lib/*.so*
fi
tar --create --gzip --sort=name --mtime=@0 --owner=0 --group=0 --file="$archive" -C "$work" "$name"
