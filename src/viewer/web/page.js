// Draws the triangles that Dear ImGui has made on the server, and sends the input back.
// message.hpp describes what arrives, and remote_input.cpp what is sent.
"use strict";

const canvas = document.querySelector("canvas");
const query = `token=${encodeURIComponent(new URLSearchParams(location.search).get("token"))}`;
const tell = (text) => (document.getElementById("status").textContent = text);

class Painter {
  constructor(gl) {
    this.gl = gl;
    this.textures = new Map();
    this.lists = [];
    const program = gl.createProgram();
    const sources = [
      [gl.VERTEX_SHADER, `#version 300 es
        layout(location = 0) in vec2 place; layout(location = 1) in vec2 uv; layout(location = 2) in vec4 color;
        uniform vec2 size; out vec2 at; out vec4 tint;
        void main() { at = uv; tint = color; gl_Position = vec4((place / size * 2.0 - 1.0) * vec2(1, -1), 0, 1); }`],
      [gl.FRAGMENT_SHADER, `#version 300 es
        precision highp float; in vec2 at; in vec4 tint; uniform sampler2D picture; out vec4 shown;
        void main() { shown = tint * texture(picture, at); }`],
    ];
    for (const [stage, source] of sources) {
      const shader = gl.createShader(stage);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    this.sizeUniform = gl.getUniformLocation(program, "size");
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 20, 0);
    gl.vertexAttribPointer(1, 2, gl.FLOAT, false, 20, 8);
    gl.vertexAttribPointer(2, 4, gl.UNSIGNED_BYTE, true, 20, 16);
    for (const attribute of [0, 1, 2]) gl.enableVertexAttribArray(attribute);
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    gl.clearColor(0.075, 0.075, 0.075, 1);
  }

  async updateTexture({ id, width, height, top }, file) {
    const gl = this.gl;
    const asItIs = { colorSpaceConversion: "none", premultiplyAlpha: "none" };
    const part = await createImageBitmap(file, asItIs);
    if (!this.textures.has(id)) this.textures.set(id, { handle: gl.createTexture() });
    const texture = this.textures.get(id);
    const isWhole = part.height === height;
    // A band goes over the rough picture, which may have been smaller.
    let whole = isWhole ? part : null;
    if (!isWhole && (texture.whole.width !== width || texture.whole.height !== height)) {
      whole = await createImageBitmap(texture.whole, { ...asItIs, resizeWidth: width, resizeHeight: height });
    }
    gl.bindTexture(gl.TEXTURE_2D, texture.handle);
    if (whole) {
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, whole);
      texture.whole?.close();
      texture.whole = whole;
    }
    if (!isWhole) {
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, top, gl.RGBA, gl.UNSIGNED_BYTE, part);
      part.close();
    }
    const isShrunk = id > 1 && (width > canvas.width || height > canvas.height);
    if (isShrunk) gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, isShrunk ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR);
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
  }

  // A size of 0 means that the list is as it was.
  async updateLists(sizes, deflated) {
    const changed = await new Response(deflated.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
    let offset = 0;
    this.lists = sizes.map((size, i) => (size ? changed.slice(offset, (offset += size)) : this.lists[i]));
  }

  draw([width, height, density]) {
    const gl = this.gl;
    const pixels = [Math.round(width * density), Math.round(height * density)];
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    canvas.style.width = `${pixels[0] / density}px`;
    canvas.style.height = `${pixels[1] / density}px`;
    gl.viewport(0, 0, ...pixels);
    gl.uniform2f(this.sizeUniform, pixels[0] / density, pixels[1] / density);
    gl.disable(gl.SCISSOR_TEST);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.enable(gl.SCISSOR_TEST);
    for (const list of this.lists) {
      const [words, reals] = [new Uint32Array(list), new Float32Array(list)];
      const indices = 3 + 5 * words[0];
      const commands = indices + words[1];
      gl.bufferData(gl.ARRAY_BUFFER, words.subarray(3, indices), gl.STREAM_DRAW);
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, words.subarray(indices, commands), gl.STREAM_DRAW);
      for (let at = commands; at < words.length; at += 7) {
        const [left, top, right, bottom] = reals.slice(at, at + 4).map((side) => Math.round(side * density));
        const [texture, first, count] = words.subarray(at + 4, at + 7);
        if (right <= left || bottom <= top || !this.textures.has(texture)) continue;
        gl.scissor(left, pixels[1] - bottom, right - left, bottom - top);
        gl.bindTexture(gl.TEXTURE_2D, this.textures.get(texture).handle);
        gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 4 * first);
      }
    }
  }
}

const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
const painter = gl && new Painter(gl);
let socket = null;
let isDismissed = false;

function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function sendSize() {
  const side = (length) => Math.min(Math.max(length, 1), 8192);
  const [width, height] = [side(innerWidth), side(innerHeight)];
  const density = Math.min(Math.max(devicePixelRatio, 0.25), 8, Math.floor(16384 / Math.max(width, height)));
  send({ type: "size", width, height, density });
}

function save(name, file) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

async function receive(bytes) {
  const end = 4 + new DataView(bytes).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(bytes.slice(4, end)));
  const blob = ([offset, size]) => new Blob([new Uint8Array(bytes, end + offset, size)]);
  if (header.farewell) {
    isDismissed = true;
    socket.close();
    return tell(header.farewell);
  }
  if (!header.lists) return tell("");
  const textures = (header.textures ?? []).map((texture) => painter.updateTexture(texture, blob(texture.file)));
  await Promise.all([...textures, painter.updateLists(header.lists, blob(header.changed_lists))]);
  painter.draw(header.size);
  document.title = header.title;
  canvas.style.cursor = header.cursor;
  if (header.download) save(header.download.name, blob(header.download.file));
  if (header.clipboard) copy(header.clipboard);
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    prompt("The browser does not let this page copy, so copy it from here:", text);
  }
}

function connect() {
  const own = (socket = new WebSocket(`ws://${location.host}/socket?${query}`));
  let handled = Promise.resolve();
  own.binaryType = "arraybuffer";
  own.onopen = () => {
    send({ type: "hello" });
    sendSize();
  };
  own.onmessage = ({ data }) => {
    handled = handled.then(() => receive(data)).then(() => send({ type: "ack" }), () => own.close());
  };
  own.onclose = () =>
    handled.then(() => {
      if (isDismissed) return;
      tell("The connection is lost. Trying again…");
      setTimeout(connect, 1000);
    });
}

// The numbers are those of ui/input.hpp.
const keyCodes = {
  Space: 32, Escape: 256, Enter: 257, NumpadEnter: 257, Tab: 258, Backspace: 259, Insert: 260, Delete: 261,
  ArrowRight: 262, ArrowLeft: 263, ArrowDown: 264, ArrowUp: 265, Home: 268, End: 269, F1: 290,
  ShiftLeft: 340, ControlLeft: 341, MetaLeft: 341, ShiftRight: 344, ControlRight: 345, MetaRight: 345,
};

function sendText(text) {
  send({ type: "text", codes: [...text.slice(0, 4096)].map((letter) => letter.codePointAt(0)) });
}

function onKey(event) {
  if (socket?.readyState !== WebSocket.OPEN) return;
  const isDown = event.type === "keydown";
  const hasControl = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const place = keyCodes[event.code] ?? /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].charCodeAt(0);
  const key = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase().charCodeAt(0) : place;
  const types = isDown && !hasControl && [...event.key].length === 1;
  // Pasting is left to the browser, which alone may read the clipboard.
  if (hasControl && key === "V".charCodeAt(0)) return;
  if (types || place) event.preventDefault();
  if (place) {
    const modifiers = (event.shiftKey ? 1 : 0) | (hasControl ? 2 : 0) | (event.altKey ? 4 : 0);
    send({ type: "key", place, key, modifiers, action: !isDown ? 0 : event.repeat ? 2 : 1 });
  }
  if (types) sendText(event.key);
  // macOS reports no release of a key that went down with Command.
  if (!isDown && event.key === "Meta") send({ type: "blur" });
}

function onButton(event) {
  const button = [0, 2, 1][event.button];
  if (button === undefined) return;
  event.preventDefault();
  canvas.focus();
  send({ type: "button", button, down: event.type === "mousedown", x: event.clientX, y: event.clientY });
}

async function* filesIn(entry) {
  if (entry.isFile) return yield [entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))];
  const reader = entry.createReader();
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) {
    for (const inner of some) yield* filesIn(inner);
  }
}

async function onDrop(event) {
  event.preventDefault();
  // The items are gone after the first wait.
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const sources = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const drop = new Date().toISOString().replace(/\D+/g, "-").slice(0, -1);
  let count = 0;
  try {
    for (const [entry, alone] of sources) {
      for await (const [name, file] of entry ? filesIn(entry) : [[alone.name, alone]]) {
        tell(`Sending ${name}…`);
        const reply = await fetch(`/upload?${query}&${new URLSearchParams({ drop, name })}`, { method: "POST", body: file });
        if (!reply.ok) throw new Error(await reply.text());
        ++count;
      }
    }
    tell("");
    if (count > 0) send({ type: "drop", drop });
  } catch (error) {
    tell(`The files were not sent: ${error.message}`);
    setTimeout(() => isDismissed || tell(""), 8000);
  }
}

if (painter) {
  const notchesPer = [1 / 100, 1 / 3, 1];
  const listeners = {
    resize: sendSize,
    keydown: onKey,
    keyup: onKey,
    mousedown: onButton,
    mouseup: onButton,
    mousemove: (event) => send({ type: "pointer", x: event.clientX, y: event.clientY }),
    wheel: (event) => {
      event.preventDefault();
      send({ type: "wheel", notches: -event.deltaY * notchesPer[event.deltaMode] });
    },
    paste: (event) => {
      send({ type: "blur" }); // Dear ImGui takes no text while Ctrl is held.
      sendText(event.clipboardData.getData("text"));
    },
    blur: () => send({ type: "blur" }),
    contextmenu: (event) => event.preventDefault(),
    dragover: (event) => event.preventDefault(),
    drop: onDrop,
  };
  for (const [type, listener] of Object.entries(listeners)) addEventListener(type, listener, { passive: false });
  canvas.addEventListener("webglcontextlost", () => location.reload());
  connect();
} else {
  tell("The viewer needs a browser with WebGL 2.");
}
