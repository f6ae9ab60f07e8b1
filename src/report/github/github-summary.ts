// The job summary. Text from tests appears only escaped, inside HTML blocks of one line, where Markdown has no effect.
import { fullTestName } from '../../core/test-id.js';
import type { JvmCompared, RunFinished, Shard, TestResult } from '../../events/events.js';
import { describeAttempt, tellingAttempt } from '../describe-attempt.js';
import { firstNames, jvmGroups, jvmHeadline, type JvmGroup } from '../jvm-groups.js';
import { coverageTable, profileTable } from '../measured-tables.js';
import { cutText, visibleOutput, visibleText } from '../visible-text.js';

const MAX_DETAIL_CHARACTERS = 4000;
const MAX_LINE_CHARACTERS = 300;
const MAX_CAUSES = 100;
const MAX_NAMES_OF_A_CAUSE = 20;
const CLOSING_BYTES = 200;

export interface SummaryFacts {
  finished: Pick<RunFinished, 'totals'> & Partial<RunFinished>;
  shard: Shard | undefined;
  notices: string[];
  comparison?: JvmCompared;
  /** The first of the failing and flaky tests; the totals tell how many there were. */
  results: TestResult[];
}

/** Empty if not even the totals fit in `maxBytes`. */
export function jobSummary(facts: SummaryFacts, maxBytes: number): string {
  let summary = heading(facts);
  let bytesLeft = maxBytes - CLOSING_BYTES - Buffer.byteLength(summary);
  if (bytesLeft < 0) return '';
  const add = (block: string): boolean => {
    bytesLeft -= Buffer.byteLength(block);
    if (bytesLeft >= 0) summary += block;
    return bytesLeft >= 0;
  };
  const { totals, stopped, coverage, profile } = facts.finished;
  if (coverage) add(tableBlock(coverageTable(coverage)));
  if (profile) add(tableBlock(profileTable(profile)));
  for (const notice of [
    ...(coverage?.shortfalls ?? []),
    ...facts.notices,
    ...(stopped === undefined ? [] : [stopped]),
  ]) {
    add(`<blockquote><code>${html(cutText(visibleOutput(notice), MAX_DETAIL_CHARACTERS))}</code></blockquote>\n\n`);
  }
  if (facts.comparison && add(`**${jvmHeadline(facts.comparison)}**\n\n`)) {
    const groups = jvmGroups(facts.comparison);
    const rest = groups.length - groups.slice(0, MAX_CAUSES).filter((group) => add(causeBlock(group))).length;
    add(`${rest > 0 ? `${rest} more groups did not fit here.\n\n` : ''}---\n\n`);
  }
  let unlisted = totals.failed + totals.crashed + totals.timedOut + totals.flaky;
  for (const result of facts.results) if (add(resultBlock(result))) unlisted--;
  if (unlisted > 0)
    summary += `${unlisted} more failing or flaky tests did not fit here. The run's reports have them all.\n\n`;
  return summary;
}

function heading({ finished: { totals, status, durationMs }, shard }: SummaryFacts): string {
  const outcome =
    status === 0 ? '✅ artrun passed' : status === undefined ? '❌ artrun did not finish' : '❌ artrun failed';
  const columns = {
    Passed: totals.passed,
    Failed: totals.failed,
    Crashed: totals.crashed,
    'Timed out': totals.timedOut,
    Skipped: totals.skipped,
    'Not run': totals.notRun,
    Flaky: totals.flaky,
    Time: durationMs === undefined ? '' : `${(durationMs / 1000).toFixed(1)} s`,
  };
  const rows = [Object.keys(columns), Object.keys(columns).map(() => '--:'), Object.values(columns)];
  const table = rows.map((cells) => `| ${cells.join(' | ')} |\n`).join('');
  return `\n### ${outcome}${shard ? ` (shard ${shard.index}/${shard.count})` : ''}\n\n${table}\n`;
}

function tableBlock([titles = [], ...rows]: string[][]): string {
  const row = (tag: string, cells: string[]): string => {
    const texts = cells.map((cell) => html(cutText(visibleText(cell), MAX_LINE_CHARACTERS)));
    const first = tag === 'td' ? `<code>${texts.shift()}</code>` : texts.shift();
    return `<tr><${tag} align="left">${first}</${tag}>${texts.map((text) => `<${tag} align="right">${text}</${tag}>`).join('')}</tr>`;
  };
  return `<table>${row('th', titles)}${rows.map((cells) => row('td', cells)).join('')}</table>\n\n`;
}

function causeBlock(group: JvmGroup): string {
  const text = (plain: string): string => html(cutText(visibleOutput(plain), MAX_DETAIL_CHARACTERS));
  const advice = group.advice === undefined ? '' : `<br><code>${text(group.advice)}</code>`;
  const title = `<b>${group.members.length}</b> <code>${text(group.title)}</code>${advice}`;
  return `<details><summary>${title}</summary><code>${text(firstNames(group, MAX_NAMES_OF_A_CAUSE))}</code></details>\n\n`;
}

function resultBlock(result: TestResult): string {
  const attempt = tellingAttempt(result);
  const { message, details } = describeAttempt(attempt);
  const outcome = result.verdict === 'passed' ? 'flaky' : result.verdict.replace('-', ' ');
  const line = (text: string): string => `<code>${html(cutText(text, MAX_LINE_CHARACTERS))}</code>`;
  const where = result.device === undefined ? '' : ` on ${line(visibleText(result.device))}`;
  const headline = visibleOutput(message).split('\n', 1)[0];
  const title = `<b>${outcome}</b> ${line(visibleText(fullTestName(result)))}${where}${headline ? `<br>${line(headline)}` : ''}`;
  const blocks = [details, attempt.stdout, attempt.stderr].map((text) =>
    text ? `<pre>${html(cutText(visibleOutput(text), MAX_DETAIL_CHARACTERS))}</pre>` : '',
  );
  return `<details><summary>${title}</summary>${blocks.join('')}</details>\n\n`;
}

function html(text: string): string {
  return text.replace(/[&<>`|\r\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}
