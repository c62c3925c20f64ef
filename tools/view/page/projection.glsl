#version 300 es
// The greatest intensity along each pixel's ray. NiiVue runs it in place of its slice shader, over the whole pane.
precision highp float;
uniform highp sampler3D volume;
uniform mat4 toTexture; // from the screen and the depth, each from -1 to 1
in vec3 texPos;
out vec4 color;

void main() {
  vec3 middle = (toTexture * vec4(2.0 * texPos.xy - 1.0, 0.0, 1.0)).xyz;
  vec3 ray = toTexture[2].xyz;
  ray += 1e-7 * vec3(equal(ray, vec3(0.0)));
  vec3 a = -middle / ray, b = (1.0 - middle) / ray, enters = min(a, b), leaves = max(a, b);
  float near = max(max(enters.x, enters.y), max(enters.z, -1.0));
  float far = min(min(leaves.x, leaves.y), min(leaves.z, 1.0));
  float stride = 0.8 / length(ray * vec3(textureSize(volume, 0))), greatest = 0.0;
  for (float depth = near; depth < far && greatest < 1.0; depth += stride)
    greatest = max(greatest, textureLod(volume, middle + depth * ray, 0.0).r);
  color = vec4(vec3(greatest), 1.0);
}
