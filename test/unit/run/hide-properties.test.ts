import { expect, test } from 'vitest';
import { hideProperties } from '../../../src/execute/art/hide-properties.js';

test("a crash report's command line loses its properties, and nothing else changes", () => {
  const report = (line) => `ABI: 'arm64'\n${line}\npid: 7, tid: 7\nAbort message: 'use -Dfoo'\n`;
  for (const start of ['Cmdline: dalvikvm64 -Xmx1k', 'Cmd line: dalvikvm64']) {
    expect(hideProperties(report(`${start} -Da=one two -Db=3 -cp x`))).toBe(report(`${start} [properties hidden]`));
  }
});
