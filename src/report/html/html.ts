// `--html FILE`: one page that needs no other file and no network.
import { dirname } from 'node:path';
import type { RunEvent } from '../../events/events.js';
import { HtmlModel } from './html-model.js';
import { pageOf } from './page.js';
import { claimReportFile, writeReportFile } from '../report-file.js';
import type { Reporter } from '../reporter.js';

export class HtmlReporter implements Reporter {
  readonly #file: string;
  readonly #model: HtmlModel;

  constructor(file: string) {
    this.#file = file;
    this.#model = new HtmlModel(dirname(file));
    claimReportFile(file, '--html');
  }

  onEvent(event: RunEvent): void {
    this.#model.add(event);
  }

  close(): void {
    const page = pageOf('report.html', ['elements.js', 'flame.js', 'report.js'], this.#model.data);
    writeReportFile(this.#file, '--html', page);
  }
}
