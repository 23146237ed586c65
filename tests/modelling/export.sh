#!/bin/bash
# Has Blender model and export the test machine, and the optimisers compress it. It needs npm.
set -euo pipefail
cd "$(dirname "$0")"
here=$PWD
fixtures=$here/../fixtures/machine/data/models
tools=${XDG_CACHE_HOME:-$HOME/.cache}/fulcrum/modelling
../../.ci/install blender python3-numpy
npm install --silent --prefix "$tools" gltfpack@1 @gltf-transform/cli@4 ktx2-encoder@0
cp ktx2.mjs "$tools"

# An FBX file names the folder that it was written in.
folder=$(mktemp -d -t machine.XXXX)
trap 'rm -r "$folder"' EXIT
cd "$folder"
# Blender takes the first Python on the path for its own.
PATH=/usr/bin:/bin blender --background --factory-startup --python-exit-code 1 --python "$here/machine.py" -- . >/dev/null
PATH=$tools/node_modules/.bin:$PATH
gltfpack -i machine.glb -o machine_packed.glb -cc -kn
gltfpack -i machine.glb -o machine_merged.glb -cz -ce khr -mi
gltf-transform draco machine.glb machine_draco.glb
gltf-transform webp machine.glb machine_webp.glb --lossless
node "$tools/ktx2.mjs" machine.glb machine_ktx2.glb >/dev/null
cp -r . "$fixtures"
