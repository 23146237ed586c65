"""Writes a glTF file of square panels in a grid, each facing -Z with a material of its own."""

import base64
import io
import json
import struct

from PIL import Image

SIDE, PITCH, COLUMNS = 0.3, 0.42, 9
CORNERS = [(SIDE / 2 * x, SIDE / 2 * y, 0) for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
UVS = [(0, 0), (0, 1), (1, 1), (1, 0)]


def uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


class Panels:
    def __init__(self):
        lists = ("nodes", "meshes", "materials", "textures", "images", "accessors", "bufferViews", "buffers", "skins")
        self.document = {"asset": {"version": "2.0"}, **{name: [] for name in lists}}
        self.document["samplers"] = [{"magFilter": 9728, "minFilter": 9728}]
        self.places = {}

    def add(self, kind, item):
        self.document[kind].append(item)
        return len(self.document[kind]) - 1

    def accessor(self, vectors, letter="f"):
        data = b"".join(struct.pack(f"<{len(vector)}{letter}", *vector) for vector in vectors)
        buffer = self.add("buffers", {"uri": uri(data), "byteLength": len(data)})
        view = self.add("bufferViews", {"buffer": buffer, "byteLength": len(data)})
        shape = "SCALAR" if len(vectors[0]) == 1 else f"VEC{len(vectors[0])}"
        kind = {"f": 5126, "H": 5123}[letter]
        return self.add("accessors", {"bufferView": view, "componentType": kind, "count": len(vectors), "type": shape})

    def texture(self, *rows, **more):
        image, file = Image.new("RGBA", (len(rows[0]), len(rows))), io.BytesIO()
        image.putdata([(*colour, 255)[:4] for row in rows for colour in row])
        image.save(file, "PNG")
        source = self.add("images", {"uri": uri(file.getvalue())})
        return {"index": self.add("textures", {"source": source, "sampler": 0}), **more}

    def primitive(self, colour=(1, 1, 1, 1), texture=None, attributes=None, is_reversed=False, **material):
        finish = {"baseColorFactor": colour, "metallicFactor": 0, **({"baseColorTexture": texture} if texture else {})}
        vertices = {"POSITION": CORNERS, "NORMAL": [(0, 0, -1)] * 4, "TEXCOORD_0": UVS, **(attributes or {})}
        corners = [(0,), (1,), (2,), (0,), (2,), (3,)]
        return {
            "attributes": {name: self.accessor(it, "H" if "JOINTS" in name else "f") for name, it in vertices.items()},
            "indices": self.accessor(corners[:: -1 if is_reversed else 1], "H"),
            "material": self.add("materials", {"pbrMetallicRoughness": finish, **material}),
        }

    def show(self, name, *primitives, **node):
        row, column = divmod(len(self.places), COLUMNS)
        self.places[name] = ((COLUMNS // 2 - column) * PITCH, 2.9 - row * PITCH, 0)
        mesh = self.add("meshes", {"primitives": primitives})
        self.add("nodes", {"name": name, "mesh": mesh, "translation": self.places[name], **node})

    def write(self, path):
        path.write_text(json.dumps(self.document))
