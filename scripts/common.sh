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
    libvorbis-dev libopusfile-dev libmpg123-dev
}

# configure PRESET [OPTION]...
configure() {
  local preset=$1
  shift
  cmake -S "$root" --preset "$preset" --log-level=WARNING "$@" >/dev/null
}
