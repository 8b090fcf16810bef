# shellcheck shell=bash
# Shared by the scripts in this folder.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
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
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq || echo "Some package lists could not be updated; trying with the rest." >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_tools() {
  need g++ cmake ninja-build pkg-config libtomlplusplus-dev libcli11-dev nlohmann-json3-dev libfmt-dev \
    libexpected-dev libhwy-dev libreaderwriterqueue-dev libxxhash-dev libsdl2-dev libsndfile1-dev libflac-dev \
    libvorbis-dev libopus-dev libmpg123-dev libebur128-dev libkissfft-dev libpugixml-dev libb64-dev \
    libfast-float-dev libcpp-httplib-dev
  command -v npm >/dev/null || need nodejs npm
}

need_node_modules() {
  cmake -P "$root/cmake/node_modules.cmake"
}

# Debian 12's Emscripten is too old for C++20, so this takes $EMSCRIPTEN, or else sets up conda-forge's.
use_emscripten() {
  local tools=$root/build/emscripten
  if [ -z "${EMSCRIPTEN:-}" ]; then
    if [ ! -d "$tools" ] && ! command -v micromamba >/dev/null; then
      echo "The web build needs micromamba, or EMSCRIPTEN set to the folder that holds Emscripten 3.1.58's emcc." >&2
      exit 1
    fi
    [ -d "$tools" ] || micromamba create -q -y -p "$tools" -c conda-forge emscripten=3.1.58 >/dev/null
    export EMSCRIPTEN=$tools/lib/emscripten-3.1.58 PATH=$tools/bin:$PATH
  fi
  PATH=$EMSCRIPTEN:$PATH
}

# configure PRESET [OPTION]...
configure() {
  local preset=$1
  shift
  cmake -S "$root" --preset "$preset" --log-level=WARNING "$@" >/dev/null
}

# configure_release [OPTION]...
configure_release() {
  local vorbis=$root/build/libraries/vorbis/usr/lib
  "$root/scripts/libraries" vorbis || {
    echo "Debian's source of libvorbis was not to be had, so this build uses the system's library." >&2
    vorbis=
  }
  configure release "-DATTACCA_OWN_VORBIS=$vorbis" "$@"
}

build_tests() {
  need_build_tools
  need libgtest-dev libgmock-dev
  configure_release -DATTACCA_BUILD_TESTS=ON -DATTACCA_STRICT=ON
  cmake --build "$root/build/release"
}

run_pytest() {
  need python3-pytest python3-numpy python3-soundfile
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

# build_sanitized PRESET TARGET...
build_sanitized() {
  need_build_tools
  need clang-22 libclang-rt-22-dev llvm-22 libgtest-dev libgmock-dev
  configure "$1"
  cmake --build "$root/build/$1" --target "${@:2}"
}

# The Debian mirror that this machine's apt uses.
debian_mirror() {
  [ -n "$(apt-get indextargets)" ] || as_root apt-get update -qq
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# private_apt FOLDER TYPE[:ARCHITECTURE] SUITE ARGUMENT...
# Runs apt-get in FOLDER against package lists of its own, which leaves the machine's as they are.
private_apt() {
  local folder=$1 lists
  lists=$(mktemp -d)
  mkdir -p "$folder" "$lists/"{state/partial,cache,parts}
  echo "${2%:*} [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $3 main" >"$lists/sources.list"
  local kind=$2
  shift 3
  local options=(-qq -o "Dir::Etc::SourceList=$lists/sources.list" -o "Dir::Etc::SourceParts=$lists/parts"
    -o "Dir::State::Lists=$lists/state" -o "Dir::Cache=$lists/cache" -o "APT::Sandbox::User=$(id -un)")
  # Without the machine's own list of what is installed, which may name versions that the suite lacks.
  options+=(-o Dir::State::status=/dev/null)
  [[ $kind != *:* ]] || options+=(-o "APT::Architecture=${kind#*:}" -o "APT::Architectures=${kind#*:}")
  apt-get "${options[@]}" update
  (cd "$folder" && apt-get "${options[@]}" "$@")
  rm -r "$lists"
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
