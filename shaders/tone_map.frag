#version 330 core
// From linear light to the display, pixel for pixel. It is the twin of image/tone_map.cpp and
// image/agx.cpp, which explain the curves; a test holds the two within 1/255.

uniform sampler2D picture;  // The mean and the coverage.
uniform float gain;
uniform int tone_map;       // As ToneMap.
uniform bool transparent;
uniform int checker_size;

out vec4 color;

vec3 agx_grey(vec3 light) { return vec3(dot(light, vec3(0.21200535, 0.39218251, 0.39581214))); }

float agx_sigmoid(float light) {
  const float slope = 2.0 / 16.5;
  float stops = clamp(log2(max(light, 1e-10) / 0.18), -10.0, 6.5);
  float power = stops < 0.0 ? 3.0 : 3.25;
  float bend = exp2(power) - pow(slope * (stops < 0.0 ? 10.0 : 6.5), -power);
  float line = slope * stops;
  return 0.5 + line / pow(1.0 + bend * pow(max(abs(line), 1e-10), power), 1.0 / power);
}

vec3 agx(vec3 light) {
  const float inset = 0.2;
  vec3 muted = mix(light, agx_grey(light), inset);
  vec3 curved = vec3(agx_sigmoid(muted.r), agx_sigmoid(muted.g), agx_sigmoid(muted.b));
  return (curved - agx_grey(curved) * inset) / (1.0 - inset);
}

vec3 pbr_neutral(vec3 light) {
  const float fresnel = 0.04;
  const float knee = 0.8 - fresnel;
  float darkest = min(min(light.r, min(light.g, light.b)), 2.0 * fresnel);
  vec3 shifted = light - (darkest - darkest * darkest / (4.0 * fresnel));
  float peak = max(shifted.r, max(shifted.g, shifted.b));
  if (peak <= knee) return shifted;
  float new_peak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
  return mix(vec3(new_peak), shifted * (new_peak / peak), 1.0 / (0.15 * (peak - new_peak) + 1.0));
}

vec3 encode_srgb(vec3 light) {
  vec3 clipped = clamp(light, 0.0, 1.0);
  vec3 curved = 1.055 * pow(max(clipped, 1e-10), vec3(1.0 / 2.4)) - 0.055;
  return mix(curved, 12.92 * clipped, lessThanEqual(clipped, vec3(0.0031308)));
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 texel = texelFetch(picture, pixel, 0);
  float alpha = transparent ? texel.a : 1.0;
  vec3 light = clamp(texel.rgb / (alpha > 0.0 ? alpha : 1.0) * gain, 0.0, 1e20);
  vec3 shown = tone_map == 0 ? agx(light) : encode_srgb(tone_map == 1 ? pbr_neutral(light) : light);

  ivec2 square = pixel / checker_size;
  vec3 behind = vec3((square.x + square.y) % 2 == 0 ? 0.25 : 0.32);
  color = vec4(mix(behind, clamp(shown, 0.0, 1.0), alpha), 1.0);
}
