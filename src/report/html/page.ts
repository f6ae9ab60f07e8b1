// A page from templates/report that needs no other file and no network.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packageFile } from '../../core/package-root.js';

/** `scripts` share one scope, in this order. */
export function pageOf(template: string, scripts: string[], content: unknown): string {
  const script = scripts.map(asset).join('\n');
  // The page builds itself from text nodes. As a second line of defence, no other script may run and nothing may load.
  const scriptHash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'`;
  const data = JSON.stringify(content).replaceAll('<', '\\u003c');
  const parts = new Map([
    ['policy', `<meta http-equiv="Content-Security-Policy" content="${policy}" />`],
    ['style', `<style>${asset('report.css')}${asset('flame.css')}</style>`],
    ['data', `<script id="data" type="application/json">${data}</script>`],
    ['script', `<script>${script}</script>`],
  ]);
  return asset(template).replace(/<!-- (\w+) -->/g, (slot, name: string) => parts.get(name) ?? slot);
}

function asset(name: string): string {
  return readFileSync(packageFile('templates', 'report', name), 'utf8');
}
