import { withModule } from '../../core/test-id.js';
import type { Attempt, JvmCompared } from '../../events/events.js';
import { jvmGroups, jvmHeadline, sideText } from '../jvm-groups.js';
import { cutText, visibleOutput, visibleText } from '../visible-text.js';
import type { PageData } from './html-data.js';

/** The whole of a failure on ART is with its test. */
const MAX_SIDE_CHARACTERS = 600;

export function pageComparison(event: JvmCompared): PageData['jvm'] {
  const side = (attempt: Attempt | undefined): string => cutText(visibleOutput(sideText(attempt)), MAX_SIDE_CHARACTERS);
  return {
    headline: jvmHeadline(event),
    causes: jvmGroups(event).map(({ title, advice, isExplained, members }) => ({
      title: visibleOutput(title),
      advice: advice && visibleOutput(advice),
      isExplained,
      tests: members.map(({ test, art, jvm }) => [
        visibleText(withModule(test.className, test)),
        visibleText(test.name),
        side(art),
        side(jvm),
      ]),
    })),
  };
}
