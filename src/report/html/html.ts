// `--html FILE`: one page that needs no other file and no network.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packageFile } from '../../core/package-root.js';
import type { RunEvent } from '../../events/events.js';
import { HtmlModel } from './html-model.js';
import { claimReportFile, writeReportFile } from '../report-file.js';
import type { Reporter } from '../reporter.js';

export class HtmlReporter implements Reporter {
  readonly #file: string;
  readonly #model = new HtmlModel();

  constructor(file: string) {
    this.#file = file;
    claimReportFile(file, '--html');
  }

  onEvent(event: RunEvent): void {
    this.#model.add(event);
  }

  close(): void {
    const script = asset('report.js');
    // The page builds itself from text nodes. As a second line of defence, no other script may run and nothing may load.
    const scriptHash = createHash('sha256').update(script).digest('base64');
    const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'`;
    const data = JSON.stringify(this.#model.data).replaceAll('<', '\\u003c');
    const parts = new Map([
      ['policy', `<meta http-equiv="Content-Security-Policy" content="${policy}" />`],
      ['style', `<style>${asset('report.css')}</style>`],
      ['data', `<script id="data" type="application/json">${data}</script>`],
      ['script', `<script>${script}</script>`],
    ]);
    const page = asset('report.html').replace(/<!-- (\w+) -->/g, (slot, name: string) => parts.get(name) ?? slot);
    writeReportFile(this.#file, '--html', page);
  }
}

function asset(name: string): string {
  return readFileSync(packageFile('templates', 'report', name), 'utf8');
}
