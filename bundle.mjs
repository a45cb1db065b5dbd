/**
 * Builds the player's script with esbuild. The result is kept in the repository, so that installing needs no Node.
 * With `--check`, it only checks that the kept file is current.
 *
 * The lab's modules keep their state in module variables, and find their elements when they load. So each
 * `<lifeplus-player>` must run them afresh. They are bundled first, as the body of a function. That function is then
 * bundled with the element and with the modules that all players on a page share.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join, posix, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const WEB = fileURLToPath(new URL("src/lifeplus/web", import.meta.url));
const BUNDLE = join(WEB, "player.bundle.js");

/** Each element gives its modules a host of its own in place of this module. */
const HOST = "page/js/host.js";
const REPLACED = { "page/js/net/connection.js": "player/js/session.js" };
/** Paths that begin with one of these run once for the whole page. A shared module must not import any other kind. */
const SHARED = ["player/js/engine/", "player/js/slices.js", "page/js/views/cube-painter.js", "page/js/words/"];

async function built(options) {
  const common = { absWorkingDir: WEB, bundle: true, write: false, charset: "utf8", logLevel: "warning" };
  return (await build({ ...common, ...options })).outputFiles[0].text;
}

/** Returns CommonJS code that runs one player's modules, and the paths of the shared modules that it requires. */
async function modulesOfOnePlayer() {
  const required = new Set();
  function resolve({ path, resolveDir }) {
    const name = posix.join(...relative(WEB, resolveDir).split(sep), path);
    if (name === HOST) return { path: name, external: true };
    if (!SHARED.some((start) => name.startsWith(start))) return { path: join(WEB, REPLACED[name] ?? name) };
    required.add(name);
    return { path: name, external: true };
  }
  const plugin = { name: "player", setup: ({ onResolve }) => onResolve({ filter: /./ }, resolve) };
  const code = await built({ entryPoints: ["./player/js/main.js"], format: "cjs", plugins: [plugin] });
  return { code, shared: [...required].sort() };
}

const { code, shared } = await modulesOfOnePlayer();
const style = await built({ entryPoints: ["player/player.css"], minify: true });
// A module's namespace is copied into a plain object, so that calling into it goes through no getter.
const contents = `
  import { define } from "./player/js/element.js";
  ${shared.map((path, k) => `import * as shared${k} from "./${path}";`).join("\n")}
  const shared = { ${shared.map((path, k) => `"${path}": { ...shared${k} }`)} };

  function load(host) {
    const module = {};
    const require = (path) => (path === "${HOST}" ? host : shared[path]);
    { ${code} }
    return module.exports;
  }

  export function install(markup, cellColours) {
    define(markup, ${JSON.stringify(style)} + cellColours, load);
  }`;
const script = await built({
  stdin: { contents, resolveDir: WEB },
  format: "iife",
  globalName: "player",
  minify: true,
});

if (!process.argv.includes("--check")) {
  writeFileSync(BUNDLE, script);
} else if (readFileSync(BUNDLE, "utf8") !== script) {
  console.error(`${relative(".", BUNDLE)} is out of date. Run make bundle.`);
  process.exitCode = 1;
}
