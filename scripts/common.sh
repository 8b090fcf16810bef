# shellcheck shell=bash
# Shared by the scripts in this folder.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
sources=$root/build/sources

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# On a terminal, asks before doing what needs root. ATTACCA_YES=1 answers in advance.
confirm() {
  local answer
  echo "$1" >&2
  [ -t 0 ] && [ -z "${ATTACCA_YES:-}" ] || return 0
  read -r -p "Go on? [y/N] " answer || true
  [[ ${answer,,} == y* ]] || { echo "Nothing was installed. docs/building.md shows how to build with CMake alone." >&2 && exit 1; }
}

# Installs whichever of these Debian packages are missing.
need() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here, so make sure that you have the equivalents of: $*" >&2
    return
  fi
  local package missing=()
  for package; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  confirm "This will install, with apt-get as root: ${missing[*]}"
  as_root apt-get update -qq || echo "Some package lists could not be updated; trying with the rest." >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_version NAME OLDEST COMMAND...
need_version() {
  local found
  found=$("${@:3}" 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)*' | sed -n 1p) || true
  printf '%s\n' "$2" "${found:-0}" | sort -VC && return
  echo "Attacca needs $1 $2 or later, but '$3' is ${found:+version }${found:-not on the path}. See docs/building.md." >&2
  exit 1
}

need_build_tools() {
  need_version GCC 16 g++ -dumpfullversion
  need_version CMake 4.4 cmake --version
  need_version Node.js 26 node --version
  need ninja-build pkg-config libtomlplusplus-dev libcli11-dev nlohmann-json3-dev libhwy-dev libreaderwriterqueue-dev \
    libxxhash-dev libsdl2-dev libsndfile1-dev libflac-dev libvorbis-dev libopus-dev libmpg123-dev libebur128-dev \
    libkissfft-dev libpugixml-dev libb64-dev libfast-float-dev libcpp-httplib-dev
}

need_node_modules() {
  cmake -P "$root/cmake/node_modules.cmake"
}

# configure PRESET [OPTION]...
configure() {
  local preset=$1
  shift
  cmake -S "$root" --preset "$preset" --log-level=WARNING -Wno-author "-DATTACCA_SOURCES=$sources" "$@" >/dev/null
}

build_tests() {
  need_build_tools
  need libgtest-dev libgmock-dev
  configure release -DATTACCA_BUILD_TESTS=ON -DATTACCA_STRICT=ON
  cmake --build "$root/build/release"
}

run_pytest() {
  need python3-pytest python3-numpy python3-soundfile python3-jsonschema
  /usr/bin/python3 -B -m pytest -q -p no:cacheprovider "$@"
}

# Needs what scripts/lint sets up. It gives way to any other work.
run_clang_tidy() {
  nice -n 19 run-clang-tidy-22 -quiet -hide-progress -p "$root/build/lint" -j "$(nproc)" "^$root/(?!build/|bench/peer_libraries)"
}

run_in_browser() {
  need chromium
  need_node_modules
  node --test "$@"
}

# Firefox keeps its audio suspended without a sound device, so it gets a sound server of its own that plays to nowhere.
run_in_firefox() (
  need firefox-esr pulseaudio
  folder=$(mktemp -d)
  HOME=$folder XDG_RUNTIME_DIR=$folder pulseaudio -n --exit-idle-time=-1 --log-level=0 -L "module-null-sink rate=48000 norewinds=1" \
    -L "module-native-protocol-unix auth-anonymous=1 socket=$folder/socket" 2>/dev/null &
  trap 'kill $!; wait; rm -r "$folder"' EXIT
  PULSE_SERVER=unix:$folder/socket ATTACCA_BROWSER=firefox run_in_browser --test-concurrency=1 "$@"
)

# build_sanitized PRESET TARGET...
build_sanitized() {
  need_build_tools
  need clang-22 libclang-rt-22-dev llvm-22 libc++-22-dev libc++abi-22-dev libgtest-dev libgmock-dev
  # Debian's GoogleTest does not link with libc++.
  [ "$1" != realtime ] || "$root/scripts/sources" googletest
  configure "$1"
  cmake --build "$root/build/$1" --target "${@:2}"
}

# The Debian mirror that this machine's apt uses.
debian_mirror() {
  [ -n "$(apt-get indextargets)" ] || as_root apt-get update -qq
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# private_apt FOLDER TYPE SUITE ARGUMENT...
# Runs apt-get in FOLDER against package lists of its own, which leaves the machine's as they are.
private_apt() {
  local folder=$1 lists
  lists=$(mktemp -d)
  mkdir -p "$folder" "$lists/"{state/partial,cache,parts}
  echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $3 main" >"$lists/sources.list"
  shift 3
  local options=(-qq -o "Dir::Etc::SourceList=$lists/sources.list" -o "Dir::Etc::SourceParts=$lists/parts"
    -o "Dir::State::Lists=$lists/state" -o "Dir::Cache=$lists/cache" -o "APT::Sandbox::User=$(id -un)")
  # Without the machine's own list of what is installed, which may name versions that the suite lacks.
  options+=(-o Dir::State::status=/dev/null)
  apt-get "${options[@]}" update
  (cd "$folder" && apt-get "${options[@]}" "$@")
  rm -r "$lists"
}

# need_debian_root FOLDER SUITE [PACKAGE]...
# Makes a Debian system in FOLDER that holds only these packages, unless it is there.
need_debian_root() {
  local folder=$1 suite=$2 packages architectures
  packages=$(IFS=, && echo "${*:3}")
  need bubblewrap
  [ "$(cat "$folder/.packages" 2>/dev/null)" != "$suite $packages" ] || return 0
  need mmdebstrap
  confirm "This will put Debian $suite in $folder, with mmdebstrap as root${packages:+, and in it: ${*:3}}"
  mkdir -p "$(dirname "$folder")"
  as_root rm -rf "$folder"
  architectures=$(dpkg --print-architecture)
  [[ $packages != *:arm64* ]] || architectures+=,arm64
  # mmdebstrap does not inherit this machine's apt settings.
  as_root mmdebstrap --quiet --variant=apt "--architectures=$architectures" ${packages:+"--include=$packages"} \
    --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --aptopt="$(apt-config dump Acquire::Check-Valid-Until Acquire::Check-Date Acquire::Retries; echo '// end')" \
    "$suite" "$folder" "$(debian_mirror)" >&2
  as_root chown -R "$(id -u):$(id -g)" "$folder"
  echo "$suite $packages" >"$folder/.packages"
}

# exec_in_root FOLDER [BWRAP_OPTION]... COMMAND...
# The command sees that system, with the checkout, /tmp and the working folder as they are outside.
exec_in_root() {
  local folders=(--bind "$1" / --dev /dev --proc /proc --bind /tmp /tmp --bind "$root" "$root")
  [ "$PWD" = / ] || folders+=(--bind "$PWD" "$PWD")
  exec bwrap --die-with-parent "${folders[@]}" "${@:2}"
}

peers=$root/build/peers

# Debian 12 has no miniaudio, so the benchmark takes its header from Debian unstable.
fetch_miniaudio() {
  [ ! -d "$peers/miniaudio" ] || return 0
  private_apt "$peers" deb sid download libminiaudio-dev
  dpkg-deb -x "$peers"/libminiaudio-dev_*.deb "$peers/miniaudio"
}

# Godot writes its own C header.
fetch_godot_header() {
  local folder=$root/build/godot-header
  [ ! -f "$folder/gdextension_interface.h" ] || return 0
  mkdir -p "$folder"
  (cd "$folder" && "$root/scripts/godot" --headless --quiet --dump-gdextension-interface)
}
