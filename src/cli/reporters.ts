// The reporters that a command's options ask for.
import type { Sink } from '../events/sink.js';
import { sinkOf, type Reporter } from '../report/reporter.js';
import type { Console } from '../report/terminal/console.js';
import { TerminalReporter, type LiveRun } from '../report/terminal/terminal.js';
import type { CommandOptions, Options } from './option-table.js';

export async function fileSinks(options: Options, projectFolder: string): Promise<Sink[]> {
  const { junit, html } = options;
  if (junit !== undefined || html !== undefined)
    (await import('./report-paths.js')).checkReportPaths(options, projectFolder);
  const reporters: Reporter[] = [];
  if (junit !== undefined) reporters.push(new (await import('../report/junit/junit-xml.js')).JUnitXmlReporter(junit));
  if (html !== undefined) reporters.push(new (await import('../report/html/html.js')).HtmlReporter(html));
  return reporters.map(sinkOf);
}

/** With `json`, the console's lasting text must go to stderr. A saved run has no `live`. */
export async function streamSinks(
  { reporter, showFailed }: CommandOptions,
  console: Console,
  live?: LiveRun,
): Promise<Sink[]> {
  const reporters: Reporter[] = [];
  const write = (text: string): void => void process.stdout.write(text);
  if (reporter === 'json') reporters.push(new (await import('../report/json.js')).JsonReporter(write));
  reporters.push(new TerminalReporter(console, live, showFailed));
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY: summaryFile, GITHUB_WORKSPACE } = process.env;
  if (GITHUB_ACTIONS === 'true') {
    const { GitHubReporter } = await import('../report/github/github.js');
    const writeCommand = reporter === 'json' ? (text: string): void => void process.stderr.write(text) : write;
    reporters.push(
      new GitHubReporter({ write: writeCommand, summaryFile, workspace: GITHUB_WORKSPACE || process.cwd() }),
    );
  }
  return reporters.map(sinkOf);
}
