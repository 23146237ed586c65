// Gives a .glb KTX2 textures: UASTC for the first, and ETC1S for the rest. gltfpack's npm build cannot.
import { NodeIO } from "@gltf-transform/core";
import { KHRTextureBasisu } from "@gltf-transform/extensions";
import { encodeToKTX2 } from "ktx2-encoder";
import sharp from "sharp";

async function imageDecoder(file) {
  const { data, info } = await sharp(file).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data: new Uint8Array(data), width: info.width, height: info.height };
}

const io = new NodeIO().registerExtensions([KHRTextureBasisu]);
const model = await io.read(process.argv[2]);
for (const [index, texture] of model.getRoot().listTextures().entries()) {
  const settings = { imageDecoder, isUASTC: index === 0, generateMipmap: true, qualityLevel: 255 };
  texture.setImage(await encodeToKTX2(texture.getImage(), settings)).setMimeType("image/ktx2");
}
model.createExtension(KHRTextureBasisu).setRequired(true);
await io.write(process.argv[3], model);
