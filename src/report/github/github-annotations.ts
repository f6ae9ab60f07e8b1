// The workflow commands that put a failure on its source line.
import { fullTestName, shortTestName } from '../../core/test-id.js';
import type { TestResult } from '../../events/events.js';
import { describeAttempt, tellingAttempt } from '../describe-attempt.js';
import type { SourceLocation } from '../source-location.js';
import { cutText, visibleOutput, visibleText } from '../visible-text.js';
import { defuseWorkflowCommands } from '../workflow-text.js';

/** GitHub's runner cuts an annotation at 4,096 characters. */
const MAX_MESSAGE_CHARACTERS = 3500;
const MAX_TITLE_CHARACTERS = 200;

export type Level = 'error' | 'warning';

export function testAnnotation(level: Level, result: TestResult, location: SourceLocation | undefined): string {
  const { message, details } = describeAttempt(tellingAttempt(result));
  const outcome = result.verdict === 'passed' ? 'is flaky' : result.verdict.replace('-', ' ');
  const title = cutText(
    `${shortTestName(result)} ${outcome}${result.device ? ` on ${result.device}` : ''}`,
    MAX_TITLE_CHARACTERS,
  );
  const text = [details.includes(message) ? '' : message, details].filter(Boolean).join('\n');
  // The job's log shows only the message, so that names the test too.
  return annotation(level, `${fullTestName(result)}\n${text}`, { ...location, title });
}

export function annotation(
  level: Level,
  message: string,
  properties: Record<string, string | number | undefined>,
): string {
  const pairs = Object.entries(properties).flatMap(([key, value]) =>
    value === undefined
      ? []
      : `${key}=${percentEncoded(defuseWorkflowCommands(visibleText(String(value))), /[%\r\n:,]/g)}`,
  );
  const text = defuseWorkflowCommands(cutText(visibleOutput(message), MAX_MESSAGE_CHARACTERS));
  return `::${level} ${pairs.join(',')}::${percentEncoded(text, /[%\r\n]/g)}\n`;
}

function percentEncoded(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}
