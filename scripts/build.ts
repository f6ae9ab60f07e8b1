// Bundles the CLI and the API into dist/. With --types, as when packing, it writes the API's declarations too.
import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';

const sources = [...globSync('src/**/*.ts').sort(), 'package-lock.json', 'scripts/build.ts'];
const buildId = sources.reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256')).digest('hex');

const common: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  write: false,
  logLevel: 'warning',
  define: { 'process.env.ARTRUN_BUILD_ID': JSON.stringify(buildId.slice(0, 16)), 'import.meta.url': 'sourceUrl' },
};
/** src/core/package-root.ts finds the package from its own place. */
const sourceUrl = (bundleUrl: string): string =>
  `const sourceUrl = new URL('../src/core/package-root.ts', ${bundleUrl}).href;`;
const commonJsUrl = sourceUrl(`require('node:url').pathToFileURL(__filename)`);

async function bundle(outfile: string, options: BuildOptions): Promise<void> {
  const { outputFiles = [] } = await build({ ...common, ...options, outfile });
  for (const { path, text } of outputFiles) {
    // src/cli/bin.ts reads a bundle as Latin-1, and esbuild leaves regular expressions as they are.
    const contents = text.replace(
      /[\u0080-\uffff]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    // By rename, so that an artrun that is starting meanwhile reads one version or the other.
    writeFileSync(`${path}.${process.pid}`, contents);
    renameSync(`${path}.${process.pid}`, path);
  }
}

/** As src/cli/bin.ts loads it. */
const cachedScript: BuildOptions = {
  format: 'cjs',
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'linked',
  // A script from the code cache has no loader for import().
  supported: { 'dynamic-import': false },
  banner: { js: `(function (module, require, __filename) {${commonJsUrl}` },
  footer: { js: '})' },
};

/** Every run needs these. Any other library is a script of its own, since even unused code slows the start. */
const IN_MAIN_SCRIPT = /^(node:|@devicefarmer\/adbkit\/|(yargs-parser|fastest-levenshtein|picocolors)$)/;
const libraries = new Set<string>();
const scriptOf = (library: string): string => `./libraries/${library.replace(/\W/g, '-')}.cjs`;
/** On both sides of the gap, so that a default import arrives as it would without one. */
const reexport = (name: string): string =>
  `export * from '${name}'; import * as all from '${name}'; export default Reflect.get(all, 'default');`;
const librariesApart: Plugin = {
  name: 'libraries apart',
  setup(bundler) {
    bundler.onResolve({ filter: /./, namespace: 'library' }, ({ path }) => ({ path, external: true }));
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, importer }) =>
      !importer.startsWith(resolve('src')) || IN_MAIN_SCRIPT.test(path) ? undefined : { path, namespace: 'library' },
    );
    bundler.onLoad({ filter: /./, namespace: 'library' }, ({ path }) => {
      libraries.add(path);
      return { contents: reexport(scriptOf(path)) };
    });
  },
};

mkdirSync('dist/libraries', { recursive: true });
await bundle('dist/cli.cjs', { ...cachedScript, entryPoints: ['./src/cli/main.ts'], plugins: [librariesApart] });
await Promise.all(
  [...libraries].map((name) =>
    bundle(`dist/${scriptOf(name)}`, { ...cachedScript, stdin: { contents: reexport(name), resolveDir: '.' } }),
  ),
);
await bundle('dist/artrun.cjs', {
  entryPoints: ['src/cli/bin.ts'],
  format: 'cjs',
  banner: { js: `#!/usr/bin/env node\n${commonJsUrl}` },
});
chmodSync('dist/artrun.cjs', 0o755);
await bundle('dist/index.js', {
  entryPoints: ['src/index.ts'],
  format: 'esm',
  banner: {
    js: `import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url); ${sourceUrl('import.meta.url')}`,
  },
});
if (process.argv.includes('--types'))
  await execa('tsc', ['-p', 'tsconfig.types.json'], { preferLocal: true, stdio: 'inherit' });
