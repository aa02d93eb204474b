# What .ci/run and .ci/release share: the machine's packages, and the counting of steps.

packages=(binutils clang clang-format-14 cmake g++ g++-aarch64-linux-gnu git googletest
  lld make pkg-config python3-dev python3-venv qemu-user)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  as_root=$([[ $EUID == 0 ]] || echo sudo)
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}" >/dev/null
fi

passed=0 failed=0
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# Each Bazel test counts once, and so does a step that has none.
step() {
  local start=$SECONDS status=0 passes failures
  echo "== $*"
  "$@" >"$log" 2>&1 || status=$?
  passes=$(grep -cE '^//.* PASSED in ' "$log")
  failures=$(grep -cE '^//.* (FAILED|TIMEOUT)( in | TO BUILD)' "$log")
  if ((status == 0)); then
    passed=$((passed + (passes > 0 ? passes : 1)))
  else
    grep -vE '^\[[0-9,]+ / [0-9,]+\]' "$log" | tail -n 150
    passed=$((passed + passes)) failed=$((failed + (failures > 0 ? failures : 1)))
  fi
  echo "   exit status $status after $((SECONDS - start)) s"
}

finish() {
  ./bazelw shutdown
  echo "$passed passed, $failed failed"
  ((failed == 0))
}
