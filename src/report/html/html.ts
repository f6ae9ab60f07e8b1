// `--html FILE`: one page that needs no other file and no network.
import type { RunEvent } from '../../events/events.js';
import { HtmlModel } from './html-model.js';
import { pageOf } from './page.js';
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
    const page = pageOf('report.html', ['elements.js', 'flame.js', 'report.js'], this.#model.data);
    writeReportFile(this.#file, '--html', page);
  }
}
