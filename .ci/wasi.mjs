// Runs a WebAssembly test binary under Node, with the checkout as its only folder.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { WASI } from "node:wasi";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, env: process.env, preopens: { [root]: root } });
// Rust's standard library names these, which Debian's C library lacks. Each reports a failure.
const env = { realpath: () => 0, pthread_join: () => 1, pthread_detach: () => 1 };
const imports = { ...wasi.getImportObject(), env };
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), imports);
process.exitCode = wasi.start(instance);
