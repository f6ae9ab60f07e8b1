import type { Reporter } from '../report/reporter.js';
import type { Console } from '../report/terminal/console.js';
import { TerminalReporter } from '../report/terminal/terminal.js';
import type { RunEvent } from '../events/events.js';
import { unpack, type PackedPasses } from '../events/passes.js';
import type { CommandOptions } from './option-table.js';

/** Several reporters as one. Each is closed, whatever happens to another. */
export class Reporters implements Reporter {
  readonly #all: Reporter[] = [];

  add(reporter: Reporter): void {
    this.#all.push(reporter);
  }

  async addFiles({ junit, html }: Pick<CommandOptions, 'junit' | 'html'>): Promise<void> {
    if (junit !== undefined) this.add(new (await import('../report/junit/junit-xml.js')).JUnitXmlReporter(junit));
    if (html !== undefined) this.add(new (await import('../report/html/html.js')).HtmlReporter(html));
  }

  /** With `json`, the console's lasting text must go to stderr. */
  async addStreams(reporter: CommandOptions['reporter'], console: Console, isLive: boolean): Promise<void> {
    const write = (text: string): void => void process.stdout.write(text);
    if (reporter === 'json') this.add(new (await import('../report/json.js')).JsonReporter(write));
    this.add(new TerminalReporter(console, isLive));
    const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY: summaryFile, GITHUB_WORKSPACE } = process.env;
    if (GITHUB_ACTIONS !== 'true') return;
    const { GitHubReporter } = await import('../report/github/github.js');
    const writeCommand = reporter === 'json' ? (text: string): void => void process.stderr.write(text) : write;
    this.add(new GitHubReporter({ write: writeCommand, summaryFile, workspace: GITHUB_WORKSPACE || process.cwd() }));
  }

  readonly onEvent = (event: RunEvent): void => {
    for (const reporter of this.#all) reporter.onEvent(event);
  };

  readonly onPasses = (passes: PackedPasses): void => {
    for (const reporter of this.#all) {
      if (reporter.onPasses) reporter.onPasses(passes);
      else for (const result of unpack(passes)) reporter.onEvent({ type: 'test-finished', result });
    }
  };

  async close(): Promise<void> {
    const closing = this.#all.splice(0).map(async (reporter) => reporter.close());
    const failure = (await Promise.allSettled(closing)).find((result) => result.status === 'rejected');
    if (failure) throw failure.reason;
  }
}
