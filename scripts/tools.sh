# shellcheck shell=bash
# Finds or fetches the tools that the other scripts need. Source it from the repository's root.

cache=${PODIUM_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/podium-tools}

# conda_env NAME PACKAGE... prints the folder of a conda-forge environment, and makes it on first use.
conda_env() {
  local name=$1 manager
  shift
  if [ "$(cat "$cache/$name/.packages" 2>/dev/null)" != "$*" ]; then
    manager=$(command -v micromamba || command -v mamba || command -v conda) || {
      echo "fetching $* needs micromamba, mamba or conda on PATH" >&2
      return 1
    }
    rm -rf "${cache:?}/$name"
    mkdir -p "$cache"
    # One at a time, since they share the manager's cache of packages.
    flock "$cache/lock" "$manager" create --yes --quiet --prefix "$cache/$name" --channel conda-forge "$@" >&2 || return 1
    echo "$*" >"$cache/$name/.packages"
  fi
  echo "$cache/$name"
}

# use_cuda_headers points cgo at CUDA 12's headers and stub library: gorgonia.org/cu does not build with 13's.
use_cuda_headers() {
  local root
  for root in "${CUDA_HOME:-}" /usr/local/cuda /usr/local/cuda-12* ""; do
    grep -qs 'define CUDA_VERSION 12' "$root/include/cuda.h" && break
  done
  if [ -z "$root" ]; then
    root=$(conda_env cuda-headers cuda-version=12.9 cuda-cudart-dev cuda-driver-dev)/targets/x86_64-linux || return 1
  fi
  export CGO_CFLAGS="-O2 -I$root/include -Wno-deprecated-declarations" CGO_LDFLAGS="-L$root/lib/stubs -L$root/lib64/stubs"
}

# use_portable_gcc makes cgo link against glibc 2.17, so that its programs run on systems older than this one.
use_portable_gcc() {
  local root sysroot
  root=$(conda_env portable-gcc gcc_impl_linux-64=13 sysroot_linux-64=2.17) || return 1
  sysroot=$root/x86_64-conda-linux-gnu/sysroot
  # conda's own specs would write the environment's path into each program.
  "$root/bin/x86_64-conda-linux-gnu-gcc" -dumpspecs >"$root/plain.specs"
  # gorgonia.org/cu names this system's headers and libraries, which must come after the old ones.
  export CC="$root/bin/x86_64-conda-linux-gnu-gcc -specs=$root/plain.specs -idirafter /usr/include -L$sysroot/usr/lib64 -L$sysroot/lib64"
}
