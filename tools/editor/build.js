// Bundles editor.js into the module that the workbench serves, under the licence notices of what it holds.

import { build } from "esbuild";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const TARGET = "../../solver/discant/server/workbench/static/editor.min.js";

function describe(name) {
  const { version, license } = JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8"));
  if (license !== "MIT") throw new Error(`${name} has the licence ${license}, but the header says MIT`);
  const notice = readFileSync(`node_modules/${name}/LICENSE`, "utf8");
  return {
    credit: `${name} ${version}: ${notice.match(/^Copyright.*/m)[0]}`,
    permission: notice.slice(notice.indexOf("Permission is hereby granted")).trim(),
  };
}

const { outputFiles, metafile } = await build({
  entryPoints: ["editor.js"],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2020",
  metafile: true,
  write: false,
});

const names = Object.entries(Object.values(metafile.outputs)[0].inputs)
  .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
  .flatMap(([path]) => path.match(/(?<=node_modules\/)(@[^/]+\/)?[^/]+/g) ?? []);
const packages = [...new Set(names)].sort().map(describe);
const header = [
  "/*! Discant's rule editor. Do not edit: run `npm ci && npm run build` in tools/editor.",
  "It bundles these packages, each under the MIT licence:",
  packages.map(({ credit }) => credit).join("\n"),
  packages[0].permission,
].join("\n\n");

mkdirSync(dirname(TARGET), { recursive: true });
writeFileSync(TARGET, `${header}\n*/\n${outputFiles[0].text}`);
