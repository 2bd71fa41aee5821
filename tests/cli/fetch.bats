# Fetching, against a channel of the test's own on loopback.
load ../helpers
load ../checkout

setup() {
  [[ -d $ROOT/.toolchain/rattler ]] || skip_without_tool "nothing was fetched, so py-rattler is not here"
  channel=$BATS_TEST_TMPDIR/channel
  mkdir "$channel"
  "$PYTHON" "$ROOT/tests/support/channel.py" "$channel" >/dev/null 2>&1 3>&- &
  server=$!
  wait_for test -s "$channel/url"
  CONDA_FORGE_MIRROR=$(<"$channel/url")
  export CONDA_FORGE_MIRROR NO_PROXY=127.0.0.1 no_proxy=127.0.0.1
  enter_copy
  rm -f .toolchain/bats
}

teardown() { [[ -z ${server-} ]] || kill "$server" 2>/dev/null || true; }

fetch_bats() { "$PYTHON" scripts/lab fetched bats; }

@test "a fetch says what and how large, and the next one stays off the network" {
  prints 'Fetching bats from conda-forge \(1 MB\)' fetch_bats
  prints 'Bats 1.13.0' .toolchain/bats/bin/bats
  rm "$channel/requests"
  run -0 fetch_bats
  [[ ! -e $channel/requests ]]
}

@test "two fetches at once download once, and both succeed" {
  touch "$channel/stall"
  fetch_bats >first.log 2>&1 3>&- &
  local first=$!
  wait_for grep -q tar.bz2 "$channel/requests"
  fetch_bats >second.log 2>&1 3>&- &
  local second=$!
  wait_for grep -q 'Waiting for another make, which is fetching bats' second.log
  rm "$channel/stall"
  wait "$first"
  wait "$second"
  prints '^1$' grep -c tar.bz2 "$channel/requests"
}

@test "a killed fetch installs nothing, and the next one is whole" {
  touch "$channel/stall"
  setsid "$PYTHON" scripts/lab fetched bats >/dev/null 2>&1 3>&- &
  local fetch=$!
  wait_for grep -q tar.bz2 "$channel/requests"
  kill -KILL -- "-$fetch"
  [[ ! -e .toolchain/bats ]]
  rm "$channel/stall"
  run -0 fetch_bats
  prints 'Bats 1.13.0' .toolchain/bats/bin/bats
  silently find .toolchain -name '*partial*'
}

@test "with no network it says so in one line" {
  kill "$server"
  wait "$server" || true
  one_clear_line 'cannot fetch bats from conda-forge .*check the network' fetch_bats
  [[ ! -e .toolchain/bats ]]
}

@test "a server that is busy for a moment is asked again" {
  touch "$channel/busy"
  run -0 fetch_bats
  prints 'Bats 1.13.0' .toolchain/bats/bin/bats
}

@test "a server that falls silent ends the fetch, and a slow one does not" {
  export FETCH_TIMEOUT=1
  touch "$channel/stall"
  fails_with 'cannot fetch bats from conda-forge' timeout 200 "$PYTHON" scripts/lab fetched bats
  mv "$channel"/{stall,slow}
  run -0 fetch_bats
}

@test "a CUDA 12 driver does not stop the fetch of a package for CUDA 13" {
  CONDA_OVERRIDE_CUDA=12.4 run -0 fetch_bats
  prints 'Bats 1.13.0' .toolchain/bats/bin/bats
}

@test "a package that does not suit the machine is not blamed on the network" {
  rm -f .toolchain/cmake
  one_clear_line 'cannot fetch cmake .*__glibc >=99' "$PYTHON" scripts/lab fetched cmake
  lacks network
}
