// Public reports that cannot be redistributed, so they are read from beside the checkout where they exist.
import { createReadStream, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { packageFile } from '../../../src/core/package-root.js';
import { readCrashes } from '../../../src/crash/read/read.js';
import { labelsOf } from './support.js';

const folder = packageFile('..', 'shared', 'crash-samples');
const samples = existsSync(folder) ? readdirSync(folder).filter((name) => !/\.(json|md)$/.test(name)) : [];
const read = (name) => readCrashes(createReadStream(join(folder, name)));

describe.skipIf(samples.length === 0)('public samples', () => {
  test.each(samples)('%s', async (name) => {
    const expected = JSON.parse(readFileSync(join(folder, name.replace(/\.\w+$/, '.expected.json')), 'utf8'));
    expect((await read(name)).map(labelsOf)).toEqual(expected.crashes);
  });

  test.each([
    ['large-stack-full.log', 'stack-overflow'],
    ['large-stack-excerpt.log', 'stack-overflow'],
    ['tombstone-a8-unity-stack-overflow.txt', 'stack-overflow'],
    ['pb-a16-null-deref.pb', 'null-dereference'],
    ['pb-a15-checkjni-segv.pb', 'null-dereference'],
    ['pb-a13-bluetooth-abort.pb', 'abort'],
    ['long-variant-a15-pending-exception.log', 'jni-error'],
    ['threadtime-grepped-jni-error.log', 'jni-error'],
    ['threadtime-a10-x86_64-sigill.log', 'illegal-instruction'],
    ['tombstone-a12-tagged-address.txt', 'unknown'],
    ['tombstone-a11-x86-segv.txt', 'unknown'],
    ['sigbus-reporter-format.txt', 'unknown'],
  ])('%s ends with a crash of kind %s', async (name, kind) => {
    expect((await read(name)).at(-1).diagnosis.kind).toBe(kind);
  });
});
