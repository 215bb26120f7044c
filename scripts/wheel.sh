#!/usr/bin/env bash
# Makes a wheel in build/wheel/ that carries its libraries, for $PYTHON or python3. Arguments go to CMake.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

tools=$PWD/build/wheel-tools
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Debian's GraphicsMagick also links a display and codecs, some under the GPL, for formats that we refuse.
# Copies of the libraries that need those get one small library in their place.
omit_unused_libraries() {
  local name needed replacements=()
  mkdir "$work/libraries"
  for needed in libX11.so.6 libXext.so.6 libheif.so.1 libjbig.so.0 libwmflite-0.2.so.7; do
    replacements+=(--replace-needed "$needed" libomitted.so)
  done
  for name in libGraphicsMagick-Q16.so.3 libtiff.so.6; do
    cp "$(cc -print-file-name=$name)" "$work/libraries"
    patchelf "${replacements[@]}" "$work/libraries/$name"
  done
  nm --dynamic --undefined-only --just-symbols "$work"/libraries/* | grep -E '^(_?X|heif_|jbg_|wmf_)' | sort -u |
    sed 's/.*/__attribute__((weak)) void &(void) { __builtin_abort(); }/' >"$work/unreachable.c"
  cc -shared -fPIC -Wl,-soname,libomitted.so -o "$work/libraries/libomitted.so" python/wheel/omitted.c "$work/unreachable.c"
}

# Debian's copyright file of each library that is bundled or compiled in.
add_licences() {
  local unpacked=$1 file package folder
  local packages=(libcli11-dev libflatbuffers-dev libopenblas-dev nlohmann-json3-dev pybind11-dev)
  for file in "$unpacked"/nngen_cpp.libs/*; do
    file=$(basename "$file" | sed -E 's/-[0-9a-f]{8}\././')
    [[ $file == libomitted.so ]] || packages+=("$(dpkg-query --search "*/$file" | grep -v -e -cross: | cut -d: -f1)")
  done
  folder=$(echo "$unpacked"/*.dist-info)/licenses
  for package in "${packages[@]}"; do
    cp "/usr/share/doc/$package/copyright" "$folder/$package"
  done
  cp /usr/share/common-licenses/GPL-3 "$folder"  # libgomp's exception refers to it.
}

install_packages "${build_packages[@]}" python3-venv
"${PYTHON:-python3}" -m venv --clear "$tools"
export PATH=$tools/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1
pip install --quiet auditwheel==6.8.2 patchelf==0.19.3.0 wheel==0.48.0

CMAKE_ARGS="$*" pip wheel --quiet --no-deps --wheel-dir "$work/plain" .
omit_unused_libraries
LD_LIBRARY_PATH=$work/libraries auditwheel repair --zip-compression-level 0 --wheel-dir "$work/repaired" \
  "$work"/plain/*.whl 2>"$work/log" || { cat "$work/log" >&2; exit 1; }
wheel unpack --dest "$work/unpacked" "$work"/repaired/*.whl >/dev/null
add_licences "$work"/unpacked/*
rm -rf build/wheel
mkdir build/wheel
wheel pack --dest-dir build/wheel "$work"/unpacked/*
